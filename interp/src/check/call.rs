//! Calls of functions and methods (§4.10, §6.4).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Result;
use super::body::BodyChecker;
use super::comptime::Purpose;
use super::function::{FunctionId, Request};
use super::infer::Shape;
use super::name::{Member, is_type_constructor};
use crate::diagnostic::Diagnostic;
use crate::layout::counted;
use crate::source::Span;
use crate::syntax::ast::{Argument, ExprId, ExprKind, Mode, Name};
use crate::typed::{Builtin, NodeId, NodeKind, Ty, TyKind};

impl BodyChecker<'_, '_> {
    pub fn call(&mut self, callee: ExprId, arguments: &[Argument], span: Span) -> Result<NodeId> {
        let member = match &self.ast[callee].kind {
            ExprKind::Name(name) => match (self.item(self.module, name)?, &*name.text) {
                (Some(function @ Member::Function(_)), _) => Some(function),
                (_, "print") => return self.print(Builtin::Print, name, arguments, span),
                (_, "println") => return self.print(Builtin::Println, name, arguments, span),
                _ => return Err(self.undefined_function(name).into()),
            },
            ExprKind::Field { base, name } => {
                let base = self.infer(*base)?;
                let Some(namespace) = self.take_namespace(base)? else {
                    return self.method(base, name, arguments, span);
                };
                match namespace.as_type() {
                    Some(ty) => return self.associated(ty, name, arguments, span),
                    None => Some(
                        self.module_member(namespace.as_module().expect("it is not a type"), name)?,
                    ),
                }
            }
            _ => self.infer(callee).map(|_| None)?,
        };
        match member {
            Some(Member::Function(function)) => self.call_function(function, None, arguments, span),
            _ => Err(Diagnostic::new(
                "E0202",
                "4.10:2",
                self.ast[callee].span,
                "undefined function: this is a value",
            )
            .into()),
        }
    }

    fn undefined_function(&self, name: &Name) -> Diagnostic {
        if is_type_constructor(&name.text) {
            return Diagnostic::unsupported(name.span, format!("`{name}`"));
        }
        let error =
            Diagnostic::new("E0202", "4.10:2", name.span, format!("undefined function `{name}`"));
        match Ty::builtin(&name.text) {
            Some(_) => error
                .help("convert with `@intCast`, `@int_to_float`, `@float_to_int` or `@float_cast`"),
            None if super::intrinsic::names(self.checker.preview).contains(&format!("@{name}")) => {
                error.fix(name.span, format!("@{name}"))
            }
            None => error.suggest(&name.text, self.item_names().chain(["print", "println"])),
        }
    }

    /// 2.5:4
    fn print(
        &mut self,
        builtin: Builtin,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<NodeId> {
        check_count(&name.text, 1, arguments, span)?;
        self.check_mode(&arguments[0], Mode::Value)?;
        let text = self.infer(arguments[0].value)?;
        if !self.constrain(text, super::infer::Class::String) {
            return Err(self
                .wrong_kind(text, "a string", "3.11:3")
                .help("print a number with `@dbg(x)`, or make text of it with `@to_string(x)`")
                .into());
        }
        Ok(self.push_typed(NodeKind::Builtin(builtin, Rc::new([text])), Ty::UNIT, span))
    }

    /// The function `name` of a struct, which must be a method exactly if `is_method`.
    fn struct_function(&self, ty: Ty, name: &Name, is_method: bool) -> Result<FunctionId> {
        let (owner, functions) = (self.types().name(ty), self.checker.struct_functions.get(&ty));
        let error =
            |code, clause, message: String| Diagnostic::new(code, clause, name.span, message);
        let Some(&function) = functions.and_then(|functions| functions.get(&name.text)) else {
            let (code, what) =
                if is_method { ("E0411", "method") } else { ("E0412", "associated function") };
            let known =
                functions.into_iter().flat_map(|functions| functions.keys().map(|name| &**name));
            return Err(error(code, "6.4:4", format!("no {what} named `{name}` on {owner}"))
                .suggest(&name.text, known)
                .into());
        };
        match (is_method, self.checker.functions[function.0].syntax.is_method()) {
            (false, true) => Err(error(
                "E0414",
                "6.4:6",
                format!("`{name}` is a method: call it on a value of {owner}"),
            )
            .into()),
            (true, false) => Err(error(
                "E0415",
                "6.4:6",
                format!("`{name}` is an associated function: call it as `{owner}.{name}(...)`"),
            )
            .into()),
            _ => Ok(function),
        }
    }

    /// `T.name(arguments)`.
    fn associated(
        &mut self,
        ty: Ty,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<NodeId> {
        match self.types().kind(ty) {
            TyKind::Enum { .. }
                if arguments.is_empty()
                    && self.types().fields(ty, self.variant_index(ty, name)?).is_empty() =>
            {
                let message =
                    format!("the variant `{name}` has no payload, and is written without `()`");
                Err(Diagnostic::new("E0207", "6.3:4", span, message).into())
            }
            TyKind::Enum { .. } => self.variant(ty, name, arguments, span),
            _ if ty == Ty::STRBUF => {
                Err(Diagnostic::unsupported(name.span, "the functions of StrBuf").into())
            }
            _ => self.call_function(self.struct_function(ty, name, false)?, None, arguments, span),
        }
    }

    /// `receiver.name(arguments)`.
    fn method(
        &mut self,
        receiver: NodeId,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<NodeId> {
        if let Some((ty, _)) = self.struct_of(receiver) {
            return self.call_function(
                self.struct_function(ty, name, true)?,
                Some(receiver),
                arguments,
                span,
            );
        }
        let (shape, is_string) = (self.shape(receiver), self.is_string(receiver));
        let is_slice =
            matches!(shape, Shape::Known(ty) if matches!(self.types().kind(ty), TyKind::Slice(_)));
        // 3.7:4, 7.2:2
        if &*name.text == "len" && (is_string || is_slice) {
            check_count("len", 0, arguments, span)?;
            return Ok(self.push_typed(
                NodeKind::Builtin(Builtin::Length, Rc::new([receiver])),
                Ty::U64,
                span,
            ));
        }
        if is_string {
            return Err(
                Diagnostic::unsupported(name.span, "methods of strings other than `len`").into()
            );
        }
        let message =
            format!("method call on non-struct type {}", self.describe(self.term(receiver)));
        let error = Diagnostic::new("E0413", "6.4:5", name.span, message);
        Err(match shape {
            _ if super::intrinsic::keeps_float_type(&format!("@{name}")) => {
                error.fix(span, format!("@{name}({})", self.text(self.span(receiver))))
            }
            Shape::Array(_, length) if &*name.text == "len" => {
                error.help(format!("an array's length is part of its type: here {length}"))
            }
            _ if shape.is_float() || shape.is_integer() => error
                .help("numbers have no methods: look in `std.math`, as in `std.math.fabs(f64, x)`"),
            _ => error,
        }
        .into())
    }

    /// 4.10:4
    pub fn check_mode(&self, argument: &Argument, parameter: Mode) -> Result<()> {
        let value = self.text(self.ast[argument.value].span);
        let (code, message, mended) = match (parameter, argument.mode) {
            (Mode::Inout, Mode::Inout) | (Mode::Borrow, Mode::Borrow) => return Ok(()),
            (Mode::Inout, _) => (
                "E0431",
                "the argument of an `inout` parameter needs the keyword `inout`",
                format!("inout {value}"),
            ),
            (Mode::Borrow, _) => (
                "E0432",
                "the argument of a `borrow` parameter needs the keyword `borrow`",
                format!("borrow {value}"),
            ),
            (_, Mode::Value) => return Ok(()),
            _ => ("E0209", "this argument is passed by value, and takes no mode", value.to_owned()),
        };
        Err(Diagnostic::new(code, "4.10:4", argument.span, message)
            .fix(argument.span, mended)
            .into())
    }

    fn call_function(
        &mut self,
        function: FunctionId,
        receiver: Option<NodeId>,
        arguments: &[Argument],
        span: Span,
    ) -> Result<NodeId> {
        let syntax = Rc::clone(&self.checker.functions[function.0].syntax);
        let parameters = &syntax.parameters[usize::from(receiver.is_some())..];
        let has_types = parameters.iter().any(|parameter| parameter.mode == Mode::Comptime)
            && arguments.len() < parameters.len();
        check_count(&syntax.name.text, parameters.len(), arguments, span).map_err(|error| {
            error.label(syntax.name.span, "declared here").help_if(
                has_types.then_some(
                    "`comptime` arguments, types too, are written out, as in `f(f64, x)`",
                ),
            )
        })?;

        let mut known = Vec::new();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            self.check_mode(argument, parameter.mode)?;
            if parameter.mode == Mode::Comptime {
                let ty = self
                    .checker
                    .within(function, &known, |mut callee, _| callee.parameter_type(parameter))?;
                let node = self.expect_type(argument.value, ty, "3.11:3")?;
                known.push(self.take_value(node, Purpose::Argument)?);
            }
        }
        let blamed =
            self.request.filter(|_| self.module.path.in_std).map_or(span, |outer| outer.span);
        let request =
            Request { span: blamed, depth: self.request.map_or(0, |outer| outer.depth) + 1 };
        let callee = self.checker.instance(function, known.into(), Some(request))?;
        let instance = &self.checker.instances[callee.0 as usize];
        let (types, result) = (Rc::clone(&instance.parameters), instance.result);

        let mut passed = Vec::from_iter(
            receiver
                .map(|receiver| self.receiver(receiver, syntax.parameters[0].mode))
                .transpose()?,
        );
        for (parameter, argument) in
            parameters.iter().zip(arguments).filter(|pair| pair.0.mode != Mode::Comptime)
        {
            passed.push((parameter.mode, self.argument(argument, types[passed.len()])?));
        }
        self.check_exclusive(&passed)?;
        Ok(self.push_typed(NodeKind::Call(callee, passed.into()), result, span))
    }

    /// 6.4:3
    fn receiver(&mut self, receiver: NodeId, mode: Mode) -> Result<(Mode, NodeId)> {
        let is_place = match mode {
            Mode::Inout => self.mutable_root(receiver)?.is_some(),
            Mode::Borrow => {
                self.body.root_variable(receiver).is_some()
                    || matches!(self.body[receiver].kind, NodeKind::Constant(_))
            }
            _ => true,
        };
        if !is_place {
            let error = Diagnostic::new(
                "E0425",
                "6.4:3",
                self.span(receiver),
                "this method borrows its receiver, which must be a place",
            );
            return Err(error.help("give the value a name with `let` first").into());
        }
        Ok((mode, receiver))
    }

    fn argument(&mut self, argument: &Argument, ty: Ty) -> Result<NodeId> {
        let (node, place) = match *self.types().kind(ty) {
            TyKind::Slice(element) => self.slice_argument(argument.value, ty, element)?,
            _ => self.expect_type(argument.value, ty, "3.11:3").map(|node| (node, node))?,
        };
        if argument.mode == Mode::Inout && self.mutable_root(place)?.is_none() {
            let error = Diagnostic::new(
                "E0425",
                "4.10:5",
                argument.span,
                "an `inout` argument must be a place",
            );
            return Err(error
                .help("pass a `let mut` variable, or a field or element of one")
                .into());
        }
        Ok(node)
    }

    /// A slice that is passed on, or a whole array (7.2:1). Gives the slice, and what it is made of.
    fn slice_argument(
        &mut self,
        value: ExprId,
        slice: Ty,
        element: Ty,
    ) -> Result<(NodeId, NodeId)> {
        let node = self.infer(value)?;
        let (wanted, is_array) = match self.shape(node) {
            Shape::Array(_, length) => {
                let element = self.known(element);
                (self.inference.term(Shape::Array(element, length)), true)
            }
            _ => (self.known(slice), false),
        };
        self.coerce(node, super::body::Expected { term: wanted, clause: "3.11:3" })?;
        let whole = NodeKind::Builtin(Builtin::Slice, Rc::new([node]));
        Ok((if is_array { self.push_typed(whole, slice, self.span(node)) } else { node }, node))
    }

    /// 4.10:6
    fn check_exclusive(&self, passed: &[(Mode, NodeId)]) -> Result<()> {
        let mut lent = FxHashMap::default();
        for &(mode, node) in
            passed.iter().filter(|argument| matches!(argument.0, Mode::Inout | Mode::Borrow))
        {
            let Some(root) = self.body.lent_variable(node) else { continue };
            let name = &self.body[root].name;
            let (code, message, first) = match (lent.insert(root, (mode, node)), mode) {
                (None | Some((Mode::Borrow, _)), Mode::Borrow) | (None, _) => continue,
                (Some((Mode::Inout, first)), Mode::Inout) => {
                    ("E0426", format!("`{name}` is passed `inout` twice in one call"), first)
                }
                (Some((_, first)), _) => (
                    "E0430",
                    format!("`{name}` is passed both `borrow` and `inout` in one call"),
                    first,
                ),
            };
            return Err(Diagnostic::new(code, "4.10:6", self.span(node), message)
                .label(self.span(first), "first lent here")
                .into());
        }
        Ok(())
    }
}

fn check_count(
    name: &str,
    expected: usize,
    arguments: &[Argument],
    span: Span,
) -> std::result::Result<(), Diagnostic> {
    if arguments.len() == expected {
        return Ok(());
    }
    Err(Diagnostic::new(
        "E0207",
        "4.10:3",
        span,
        format!(
            "`{name}` expects {}, found {}",
            counted(expected as u64, "argument"),
            arguments.len()
        ),
    ))
}
