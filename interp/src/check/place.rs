//! Variables and assignment (chapter 5).

use super::Result;
use super::body::{Binding, BodyChecker, Expected, Phase};
use super::infer::{Shape, Term};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{BinaryOp, ExprId, ExprKind, Mode, Name};
use crate::typed::{LocalId, NodeId, NodeKind, Ty, TyKind};

impl BodyChecker<'_, '_> {
    /// The node of a `let`, unless it only names a type or a module (4.14:12).
    pub fn let_statement(
        &mut self,
        mode: Mode,
        name: Option<&Name>,
        ty: Option<ExprId>,
        value: ExprId,
        span: Span,
    ) -> Result<Option<NodeId>> {
        let expected = match ty {
            Some(written) => {
                let ty = self.written_type(written)?;
                Some(Expected { term: self.known(ty), clause: "3.11:3" })
            }
            None => None,
        };
        let value = self.check(value, expected)?;
        if let Some(known) = self.take_namespace(value)? {
            name.into_iter().for_each(|name| self.bind(name, Binding::Known(known)));
            return Ok(None);
        }
        let term = expected.map_or(self.term(value), |expected| expected.term);
        let local = self.declare(name.unwrap_or(&Name { text: "_".into(), span }), mode, term);
        self.locals[local.0 as usize].comptime_value = (self.phase != Phase::Body).then_some(value);
        let own_type = if self.has_type(value, Ty::NEVER) { Ty::NEVER } else { Ty::UNIT };
        Ok(Some(self.push_typed(NodeKind::Let(local, value), own_type, span)))
    }

    pub fn assignment(
        &mut self,
        written: ExprId,
        op: Option<BinaryOp>,
        value: ExprId,
        span: Span,
    ) -> Result<NodeId> {
        let place = self.infer(written)?;
        if self.mutable_root(place)?.is_none() {
            let error =
                Diagnostic::new("E0424", "5.2:3", self.span(place), "invalid assignment target");
            return Err(match (&self.ast[written].kind, &self.body[place].kind) {
                (ExprKind::Name(name), NodeKind::Constant(_)) => Diagnostic::new(
                    "E0203",
                    "5.2:2",
                    name.span,
                    format!("cannot assign to immutable constant `{name}`"),
                ),
                _ => error.help("only a variable, or a field or element of one, can be assigned"),
            }
            .into());
        }
        if self.is_slice(self.term(place)) {
            let error =
                Diagnostic::new("E0424", "20.6:2", self.span(place), "invalid assignment target");
            return Err(error.help("a slice cannot be assigned whole: assign its elements").into());
        }
        let value = match op {
            None => {
                self.check(value, Some(Expected { term: self.term(place), clause: "3.11:3" }))?
            }
            // It is typed as `place = place op value` (5.2:4).
            Some(op) => {
                let value = self.infer(value)?;
                self.operation(op, [place, value], span)?;
                value
            }
        };
        Ok(self.push_typed(NodeKind::Assign(place, op, value), Ty::UNIT, span))
    }

    fn is_slice(&mut self, term: Term) -> bool {
        let shape = self.shape_of_term(term);
        matches!(shape, Shape::Known(ty) if matches!(self.types().kind(ty), TyKind::Slice(_)))
    }

    /// The variable of which `place` is a part, which must be mutable. `None` if it is no place.
    pub fn mutable_root(&mut self, place: NodeId) -> Result<Option<LocalId>> {
        let Some(root) = self.body.root_variable(place) else { return Ok(None) };
        // A copy of a slice is a read-only view, even in a `let mut` (7.2:1).
        let is_slice = self.is_slice(self.locals[root.0 as usize].term);
        let mode = match self.body[root].mode {
            Mode::Mutable if is_slice => Mode::Borrow,
            mode => mode,
        };
        let (name, span) = (&self.body[root].name, self.span(place));
        let error = match mode {
            Mode::Mutable | Mode::Inout => return Ok(Some(root)),
            Mode::Borrow => Diagnostic::new(
                "E0428",
                "6.1:5",
                span,
                format!("cannot mutate `{name}`, which is borrowed"),
            )
            .help("to change the caller's value, declare the parameter `inout`"),
            Mode::Value | Mode::Comptime => {
                let is_parameter = (root.0 as usize) < self.body.parameter_count;
                let copy = format!("work on a copy: `let mut {name} = {name};`");
                let help = match &*name.text {
                    "self" => "declare the receiver `mut self` or `inout self`".to_owned(),
                    _ if is_parameter => format!("declare the parameter `inout`, or {copy}"),
                    _ => format!("declare it with `let mut {name}`"),
                };
                Diagnostic::new(
                    "E0203",
                    "5.2:2",
                    span,
                    format!("cannot assign to immutable variable `{name}`"),
                )
                .help(help)
            }
        };
        Err(error.label(name.span, "declared here").into())
    }
}
