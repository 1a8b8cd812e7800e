//! Typing operators, and the rules on their operands (§4.2 to §4.4).

use super::Result;
use super::body::{BodyChecker, Phase};
use super::infer::{Class, Shape, Term};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{BinaryOp, ExprId, Mode, Name, Step, UnaryOp};
use crate::typed::{NodeId, NodeKind, Ty, TyKind};

/// A chain keeps its result so far in a variable after this many operations, so that no typed tree
/// is much deeper than its brackets.
const OPERATIONS_IN_ONE_TREE: usize = 32;

/// The clause that says what the operands of `op` must be.
pub fn operand_clause(op: BinaryOp) -> &'static str {
    match op {
        _ if op.is_arithmetic() => "4.2:2",
        _ if op.is_comparison() => "4.3:2",
        _ if op.is_logical() => "4.4:3",
        _ => "4.3a:3",
    }
}

impl BodyChecker<'_, '_> {
    pub fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> Result<NodeId> {
        // `-128` is an i8 although 128 is not (3.1:4).
        if op == UnaryOp::Negate
            && let Some(number) = self.number(operand, true, span)
        {
            return Ok(number);
        }
        let operand = self.infer(operand)?;
        let term = if op == UnaryOp::Not { self.known(Ty::BOOL) } else { self.term(operand) };
        Ok(self.push(NodeKind::Unary(op, operand), term, span))
    }

    pub fn chain(&mut self, first: ExprId, steps: &[Step]) -> Result<NodeId> {
        let mut left = self.infer(first)?;
        let mut partial_results = Vec::new();
        for (index, &Step { op, right, span }) in steps.iter().enumerate() {
            if index > 0 && index % OPERATIONS_IN_ONE_TREE == 0 {
                let (term, span) = (self.term(left), self.span(left));
                let local = self.variable(Name { text: "".into(), span }, Mode::Value, term);
                partial_results.push(self.push_typed(NodeKind::Let(local, left), Ty::UNIT, span));
                left = self.push(NodeKind::Local(local), term, span);
            }
            let right = self.infer(right)?;
            let term = self.operation(op, [left, right], span)?;
            left = self.push(NodeKind::Binary(op, left, right), term, span);
        }
        if partial_results.is_empty() {
            return Ok(left);
        }
        Ok(self.push(
            NodeKind::Block(partial_results.into(), Some(left)),
            self.term(left),
            self.span(left),
        ))
    }

    /// The type of `left op right`.
    pub fn operation(&mut self, op: BinaryOp, operands: [NodeId; 2], span: Span) -> Result<Term> {
        if op.is_logical() {
            return Ok(self.known(Ty::BOOL));
        }
        // `x % 2` and `x << 1` are wrong whatever the other operand is, so say that first.
        if let Some(&float) = operands.iter().find(|&&operand| self.shape(operand).is_float()) {
            self.allow_on_floats(op, float, span, self.phase)?;
        }
        let shared = self.share_type(operands, span, operand_clause(op), false)?;
        if op == BinaryOp::Add && self.shape_of_term(shared) == Shape::Open(Class::String) {
            let buffer = self.known(Ty::STRBUF);
            self.coerce(operands[0], super::body::Expected { term: buffer, clause: "3.7:3" })?;
        }
        Ok(if op.is_comparison() { self.known(Ty::BOOL) } else { shared })
    }

    fn allow_on_floats(
        &mut self,
        op: BinaryOp,
        float: NodeId,
        span: Span,
        phase: Phase,
    ) -> Result<()> {
        let ty = self.describe(self.term(float));
        match op {
            BinaryOp::Rem => {
                let code = if phase == Phase::Body { "E0206" } else { "E1200" };
                let message = "`%` is not defined on floats: use `std.math.rem`";
                let call = format!(
                    "write `std.math.rem({}, a, b)`, in a function body",
                    if ty == "float" { "f64" } else { &ty }
                );
                Err(Diagnostic::new(code, "3.12:25", span, message).help(call).into())
            }
            _ if op.is_arithmetic() || op.is_comparison() => Ok(()),
            _ => Err(no_bits(&op, &ty, span, phase).into()),
        }
    }

    /// Checks the operands of `op`, whose types are now known.
    pub fn check_binary(
        &mut self,
        op: BinaryOp,
        operands: [NodeId; 2],
        span: Span,
        phase: Phase,
    ) -> Result<()> {
        for operand in operands {
            let ty = self.body[operand].ty;
            let (allowed, wanted) = match op {
                _ if ty == Ty::NEVER => continue,
                _ if op.is_logical() => (ty == Ty::BOOL, "bool"),
                _ if ty.is_float() => {
                    return self.allow_on_floats(op, operand, span, phase);
                }
                _ if op.is_equality() => (
                    ty != Ty::MODULE && !matches!(self.types().kind(ty), TyKind::Slice(_)),
                    "a value that can be compared",
                ),
                BinaryOp::Add if ty.is_string() => {
                    (ty == Ty::STRBUF, "a StrBuf or a string literal")
                }
                _ if op.is_arithmetic() || op.is_comparison() => {
                    (ty.as_int().is_some(), "a number")
                }
                _ => (ty.as_int().is_some(), "an integer"),
            };
            if !allowed {
                let logical = [
                    (BinaryOp::BitAnd, "on bool, write `&&`"),
                    (BinaryOp::BitOr, "on bool, write `||`"),
                    (BinaryOp::BitXor, "on bool, write `!=`"),
                ];
                let hint =
                    logical.iter().find(|hint| ty == Ty::BOOL && hint.0 == op).map(|hint| hint.1);
                return Err(self
                    .wrong_kind(operand, wanted, operand_clause(op))
                    .help_if(hint)
                    .into());
            }
        }
        Ok(())
    }

    pub fn check_unary(
        &mut self,
        op: UnaryOp,
        operand: NodeId,
        span: Span,
        phase: Phase,
    ) -> Result<()> {
        let ty = self.body[operand].ty;
        let error = match (op, ty.as_int()) {
            _ if ty == Ty::NEVER => return Ok(()),
            (UnaryOp::Negate, Some(int)) if !int.is_signed() => cannot_negate(int.name(), span),
            (UnaryOp::Negate, _) if ty.is_number() => return Ok(()),
            (UnaryOp::Negate, _) => self.wrong_kind(operand, "a number", "4.2:2"),
            _ if ty.is_float() => no_bits(&op, &self.types().name(ty), span, phase),
            (UnaryOp::Not, _) if ty == Ty::BOOL => return Ok(()),
            (UnaryOp::Not, int) => self
                .wrong_kind(operand, "bool", "4.4:3")
                .help_if(int.map(|_| "to invert an integer's bits, write `~`")),
            (UnaryOp::Complement, Some(_)) => return Ok(()),
            (UnaryOp::Complement, None) => self.wrong_kind(operand, "an integer", "4.3a:3"),
        };
        Err(error.into())
    }
}

pub fn cannot_negate(ty: &str, span: Span) -> Diagnostic {
    Diagnostic::new(
        "E0801",
        "4.2:15",
        span,
        format!("cannot apply unary operator `-` to the unsigned type {ty}"),
    )
}

fn no_bits(op: &dyn std::fmt::Display, ty: &str, span: Span, phase: Phase) -> Diagnostic {
    let code = if phase == Phase::Constant { "E1200" } else { "E0206" };
    Diagnostic::new(
        code,
        "3.12:25b",
        span,
        format!("type mismatch: `{op}` is not defined on {ty}, which is not an integer"),
    )
    .help_if(
        (op.to_string() == "^")
            .then_some("for a power, multiply, or in the formats preview call `@pow`"),
    )
}
