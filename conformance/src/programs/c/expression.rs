//! Translates a checked program into C.
//!
//! C leaves the order of evaluation open, so all that has an effect or can trap becomes a statement.
//! What remains is a pure expression. Float arithmetic stays in those, whole, for the optimiser to work on.

use binade_interp::Program;
use binade_interp::typed::{
    Arm, Body, LocalId, Mode, NodeId, NodeKind, Pattern, Ty, TyKind, Value,
};

use super::types::Declarations;
use crate::programs::generated::check::parse;

/// A piece of C, or the reason that there can be none.
pub type Translated<T = String> = Result<T, &'static str>;

/// One function, as it is translated.
pub struct Function<'a, 'd> {
    pub declarations: &'d mut Declarations<'a>,
    pub body: &'a Body,
    /// Every variable is declared at the top, so that an expression may outlive its block.
    variables: String,
    statements: String,
    names: usize,
    /// The number in the labels of each enclosing loop.
    loops: Vec<usize>,
}

/// The C source of `program`.
///
/// # Errors
///
/// Says why, if it does something that would test only the support code.
pub fn translate(program: &Program) -> Translated {
    let (mut declarations, mut prototypes, mut definitions) =
        (Declarations::new(program), String::new(), String::new());
    for (id, body) in program.bodies() {
        let (variables, statements, loops) = Default::default();
        let mut function = Function {
            declarations: &mut declarations,
            body,
            variables,
            statements,
            names: 0,
            loops,
        };
        let mut locals: Vec<String> = (0..body.locals.len() as u32)
            .map(|index| function.declaration(LocalId(index)))
            .collect();
        function.variables =
            locals.drain(body.parameter_count..).map(|local| local + ";\n").collect();
        let parameters = if locals.is_empty() { "void".to_owned() } else { locals.join(", ") };
        let signature = format!(
            "OPAQUE {} function{}({parameters})",
            function.declarations.name(body[body.root()].ty),
            id.0
        );
        function.leave_with(Some(body.root()))?;
        prototypes += &format!("{signature};\n");
        definitions +=
            &format!("\n{signature} {{\n{}{}}}\n", function.variables, function.statements);
    }
    let main = format!("\nint main(void) {{ return function{}() & 255; }}\n", program.main().0);
    Ok([
        "#include <math.h>\n",
        include_str!("support.h"),
        &declarations.text,
        &prototypes,
        &definitions,
        &main,
    ]
    .concat())
}

impl Function<'_, '_> {
    fn declaration(&mut self, local: LocalId) -> String {
        format!("{} {}", self.declarations.name(self.body[local].ty), self.variable(local))
    }

    fn variable(&self, local: LocalId) -> String {
        if self.body[local].mode == Mode::Inout {
            format!("(*v{})", local.0)
        } else {
            format!("v{}", local.0)
        }
    }

    pub fn emit(&mut self, statement: impl AsRef<str>) {
        self.statements.extend([statement.as_ref(), "\n"]);
    }

    pub fn temporary(&mut self, ty: Ty) -> String {
        self.names += 1;
        self.variables += &format!("{} t{};\n", self.declarations.name(ty), self.names);
        format!("t{}", self.names)
    }

    /// Evaluates `value` now, into a new variable.
    pub fn keep(&mut self, ty: Ty, value: &str) -> String {
        let kept = self.temporary(ty);
        self.emit(format!("{kept} = {value};"));
        kept
    }

    /// The value of `node`, kept from what is evaluated after it if that assigns (4.0:2).
    fn lasting(&mut self, node: NodeId, later: &[NodeId]) -> Translated {
        let value = self.value(node)?;
        Ok(if later.iter().any(|&later| self.body[later].writes) {
            self.keep(self.body[node].ty, &value)
        } else {
            value
        })
    }

    pub fn operands(&mut self, nodes: &[NodeId]) -> Translated<Vec<String>> {
        nodes
            .iter()
            .enumerate()
            .map(|(index, &node)| self.lasting(node, &nodes[index + 1..]))
            .collect()
    }

    /// Evaluates `node` and, if it has a value, writes that between `before` and a semicolon.
    pub fn deliver(&mut self, before: &str, node: NodeId) -> Translated<()> {
        let value = self.value(node)?;
        if self.body[node].ty != Ty::NEVER {
            self.emit(format!("{before} {value};"));
        }
        Ok(())
    }

    fn leave_with(&mut self, value: Option<NodeId>) -> Translated<()> {
        let Some(value) = value else {
            self.emit("return 0;");
            return Ok(());
        };
        self.deliver("return", value)
    }

    /// Emits the statements that `node` needs, and gives a pure expression for its value. That of a
    /// place can be assigned to.
    pub fn value(&mut self, node: NodeId) -> Translated {
        let (body, ty) = (self.body, self.body[node].ty);
        let mut children = Vec::new();
        body[node].kind.for_each_child(|child| children.push(child));
        let is_strict = match body[node].kind {
            NodeKind::Binary(op, ..) => !op.is_logical(),
            ref other => matches!(
                other,
                NodeKind::Array(_)
                    | NodeKind::Repeat(_)
                    | NodeKind::Record(..)
                    | NodeKind::Builtin(..)
                    | NodeKind::Call(..)
            ),
        };
        if is_strict && children.iter().any(|&child| body[child].ty == Ty::NEVER) {
            return self.operands(&children).map(|_| self.temporary(ty));
        }
        Ok(match body[node].kind {
            NodeKind::Constant(word) => self.constant(node, Value { ty, word }),
            NodeKind::Local(local) => self.variable(local),
            NodeKind::Field(base, index) => format!("{}.m0_{index}", self.value(base)?),
            NodeKind::Index(base, index) => {
                let (array, index) = (self.value(base)?, self.value(index)?);
                let checked =
                    format!("binade_index({index}, {})", self.length(&array, body[base].ty));
                format!("{array}.e[{}]", self.keep(Ty::U64, &checked))
            }
            NodeKind::Array(_) => {
                self.aggregate(ty, (0..).map(|index| format!("e[{index}]")), &children)?
            }
            NodeKind::Record(variant, ref fields) => {
                let record = self.aggregate(
                    ty,
                    fields.iter().map(|(index, _)| format!("m{variant}_{index}")),
                    &children,
                )?;
                if let TyKind::Enum { .. } = self.declarations.program.types().kind(ty) {
                    self.emit(format!("{record}.tag = {variant};"));
                }
                record
            }
            NodeKind::Repeat(element) => {
                let (element, array, index) =
                    (self.value(element)?, self.temporary(ty), self.temporary(Ty::U64));
                self.emit(format!(
                    "for ({index} = 0; {index} < {}; {index}++) {array}.e[{index}] = {element};",
                    self.length(&array, ty)
                ));
                array
            }
            NodeKind::Unary(op, operand) => self.unary(op, operand)?,
            NodeKind::Binary(op, left, right) => self.binary(op, left, right)?,
            NodeKind::Builtin(builtin, _) => self.builtin(builtin, &children, ty)?,
            NodeKind::Call(callee, ref arguments) => {
                let argument = |(index, &(mode, node)): (usize, &(Mode, NodeId))| match mode {
                    Mode::Inout => self.value(node).map(|place| format!("&{place}")),
                    _ => self.lasting(node, &children[index + 1..]),
                };
                let arguments =
                    arguments.iter().enumerate().map(argument).collect::<Translated<Vec<_>>>()?;
                self.keep(ty, &format!("function{}({})", callee.0, arguments.join(", ")))
            }
            NodeKind::Block(ref statements, tail) => {
                statements.iter().try_for_each(|&statement| self.value(statement).map(drop))?;
                match tail
                    .map(|tail| self.value(tail).map(|value| (body[tail].ty, value)))
                    .transpose()?
                {
                    Some((own, value)) if own == ty => value,
                    _ if ty == Ty::UNIT => "0".to_owned(),
                    _ => self.temporary(ty),
                }
            }
            NodeKind::If(ref branches, otherwise) => self.if_chain(branches, otherwise, ty)?,
            NodeKind::Match(scrutinee, ref arms) => self.match_arms(scrutinee, arms, ty)?,
            _ => self.statement(node).map(|()| "0".to_owned())?,
        })
    }

    /// A float that the program wrote as a decimal literal is left for the C compiler to read.
    fn constant(&mut self, node: NodeId, value: Value) -> String {
        let program = self.declarations.program;
        let written =
            program.sources().text(self.body[node].span).replace(['(', ')', '_', ' '], "");
        let is_literal = written.contains(['.', 'e', 'E'])
            && written.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
        if is_literal && value.ty.as_float().is_some() && parse(value.ty, &written) == Some(value) {
            return format!("({written}{})", if value.ty == Ty::F32 { "f" } else { "" });
        }
        if !program.types().is_aggregate(value.ty) {
            return self.declarations.scalar(value);
        }
        let place = self.temporary(value.ty);
        self.statements += &self.declarations.initialise(&place, value);
        place
    }

    fn aggregate(
        &mut self,
        ty: Ty,
        members: impl Iterator<Item = String>,
        values: &[NodeId],
    ) -> Translated {
        let whole = self.temporary(ty);
        members
            .zip(values)
            .try_for_each(|(member, &value)| self.deliver(&format!("{whole}.{member} ="), value))?;
        Ok(whole)
    }

    /// The length of the array, slice or string `value`.
    pub fn length(&self, value: &str, ty: Ty) -> String {
        let fixed = self.declarations.program.types().elements(ty).and_then(|(_, length)| length);
        fixed.map_or_else(|| format!("{value}.length"), |length| length.to_string())
    }

    fn if_chain(
        &mut self,
        branches: &[(NodeId, NodeId)],
        otherwise: Option<NodeId>,
        ty: Ty,
    ) -> Translated {
        let result = self.temporary(ty);
        for &(condition, body) in branches {
            let condition = self.value(condition)?;
            self.emit(format!("if ({condition}) {{"));
            self.deliver(&format!("{result} ="), body)?;
            self.emit("} else {");
        }
        otherwise.into_iter().try_for_each(|body| self.deliver(&format!("{result} ="), body))?;
        self.emit("}".repeat(branches.len()));
        Ok(if ty == Ty::UNIT { "0".to_owned() } else { result })
    }

    fn match_arms(&mut self, scrutinee: NodeId, arms: &[Arm], ty: Ty) -> Translated {
        let (result, value) = (self.temporary(ty), self.value(scrutinee)?);
        for arm in arms {
            let mut bindings = String::new();
            let test = self.pattern(&arm.pattern, &value, &mut bindings);
            self.emit(format!("if ({test}) {{ {bindings}"));
            self.deliver(&format!("{result} ="), arm.body)?;
            self.emit("} else {");
        }
        self.emit("}".repeat(arms.len()));
        Ok(result)
    }

    fn pattern(&self, pattern: &Pattern, value: &str, bindings: &mut String) -> String {
        match pattern {
            Pattern::Any(local) => {
                bindings.extend(local.map(|local| format!("{} = {value}; ", self.variable(local))));
                "1".to_owned()
            }
            Pattern::Value(wanted) => format!("(uint64_t){value} == {:#x}u", *wanted as u64),
            Pattern::Variant(variant, payload) => {
                let part = |(index, part)| {
                    format!(
                        " && {}",
                        self.pattern(part, &format!("{value}.m{variant}_{index}"), bindings)
                    )
                };
                format!(
                    "{value}.tag == {variant}{}",
                    payload.iter().enumerate().map(part).collect::<String>()
                )
            }
        }
    }

    /// What has the type `()` or `!`, and no value to give.
    fn statement(&mut self, node: NodeId) -> Translated<()> {
        let innermost = self.loops.last().copied().unwrap_or_default();
        match self.body[node].kind {
            NodeKind::Let(local, value) => {
                self.deliver(&format!("{} =", self.variable(local)), value)?
            }
            NodeKind::Assign(place, None, value) => {
                let (stored, place) = (self.lasting(value, &[place])?, self.value(place)?);
                self.statements.extend(
                    (self.body[value].ty != Ty::NEVER).then(|| format!("{place} = {stored};\n")),
                );
            }
            NodeKind::Assign(place, Some(op), value) => {
                let (ty, place) = (self.body[place].ty, self.value(place)?);
                let (old, operand) = (self.keep(ty, &place), self.value(value)?);
                let new = self.apply(op, ty, &old, &operand)?;
                self.emit(format!("{place} = {new};"));
            }
            NodeKind::Loop(condition, body) => {
                self.emit("for (;;) {");
                let condition =
                    condition.map_or(Ok("1".to_owned()), |condition| self.value(condition))?;
                self.emit(format!("if (!{condition}) break;"));
                self.loop_body(body)?;
            }
            NodeKind::For(local, array, body) => {
                let (ty, array, index) =
                    (self.body[array].ty, self.lasting(array, &[body])?, self.temporary(Ty::U64));
                let (length, variable) = (self.length(&array, ty), self.variable(local));
                self.emit(format!("for ({index} = 0; {index} < {length}; {index}++) {{ {variable} = {array}.e[{index}];"));
                self.loop_body(body)?;
            }
            NodeKind::Return(value) => self.leave_with(value)?,
            NodeKind::Break => self.emit(format!("goto after{innermost};")),
            NodeKind::Continue => self.emit(format!("goto next{innermost};")),
            _ => unreachable!("`value` handles the rest, and checking leaves no literal"),
        }
        Ok(())
    }

    fn loop_body(&mut self, body: NodeId) -> Translated<()> {
        self.names += 1;
        self.loops.push(self.names);
        self.value(body)?;
        let number = self.loops.pop().expect("it was pushed above");
        self.emit(format!("next{number}:; }} after{number}:;"));
        Ok(())
    }
}
