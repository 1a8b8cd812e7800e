//! Blocks, branches and loops (§4.5 to §4.9).

use std::rc::Rc;

use super::Result;
use super::body::{BodyChecker, Expected};
use super::infer::{Class, Shape, Term};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{ExprId, Mode, Name, Statement};
use crate::typed::{NodeId, NodeKind, Ty};

/// The type of a choice among alternatives, as they are checked one by one.
pub struct Alternatives {
    expected: Option<Expected>,
    clause: &'static str,
    so_far: Option<Term>,
}

impl Alternatives {
    pub fn new(expected: Option<Expected>, clause: &'static str) -> Alternatives {
        Alternatives { expected, clause, so_far: None }
    }

    pub fn check(&mut self, checker: &mut BodyChecker, body: ExprId) -> Result<NodeId> {
        let node = checker.check(body, self.expected)?;
        checker.join(&mut self.so_far, node, self.clause).map(|()| node)
    }

    /// It is `!` if every alternative is.
    pub fn term(self, checker: &mut BodyChecker) -> Term {
        self.so_far.unwrap_or_else(|| checker.known(Ty::NEVER))
    }
}

impl BodyChecker<'_, '_> {
    pub fn block(
        &mut self,
        statements: &[Statement],
        tail: Option<ExprId>,
        expected: Option<Expected>,
        span: Span,
    ) -> Result<NodeId> {
        let mut nodes = Vec::with_capacity(statements.len());
        for statement in statements {
            nodes.extend(match *statement {
                Statement::Let { mode, ref name, ty, value, span } => {
                    self.let_statement(mode, name.as_ref(), ty, value, span)?
                }
                Statement::Assign { place, op, value, span } => {
                    Some(self.assignment(place, op, value, span)?)
                }
                Statement::Expression(expression) => Some(self.infer(expression)?),
            });
        }
        let tail = tail.map(|tail| self.check(tail, expected)).transpose()?;
        let term = match tail {
            Some(tail) => self.term(tail),
            // 3.4:2
            None if nodes.iter().any(|&node| self.has_type(node, Ty::NEVER)) => {
                self.known(Ty::NEVER)
            }
            None => self.known(Ty::UNIT),
        };
        Ok(self.push(NodeKind::Block(nodes.into(), tail), term, span))
    }

    pub fn if_chain(
        &mut self,
        branches: &[(ExprId, ExprId)],
        mut otherwise: Option<ExprId>,
        expected: Option<Expected>,
        span: Span,
    ) -> Result<NodeId> {
        let unit = self.known(Ty::UNIT);
        let mut alternatives = match otherwise {
            Some(_) => Alternatives::new(expected, "4.6:3"),
            None => Alternatives {
                expected: Some(Expected { term: unit, clause: "4.6:3" }),
                clause: "4.6:3",
                so_far: Some(unit),
            },
        };
        let mut nodes = Vec::new();
        for &(condition, body) in branches {
            let condition = self.expect_type(condition, Ty::BOOL, "4.6:2")?;
            match self
                .settle_for_pruning(condition)?
                .map(|value| (value.word != 0, self.discard(condition)))
            {
                Some((true, ())) => {
                    otherwise = Some(body);
                    break;
                }
                Some((false, ())) => {}
                None => nodes.push((condition, alternatives.check(self, body)?)),
            }
        }
        let otherwise = otherwise.map(|body| alternatives.check(self, body)).transpose()?;
        let term = alternatives.term(self);
        Ok(self.push(NodeKind::If(nodes.into(), otherwise), term, span))
    }

    /// Checks the body of a loop, and says whether it has a `break`.
    fn loop_body(&mut self, body: ExprId) -> Result<(NodeId, bool)> {
        self.loops.push(false);
        let body = self.infer(body)?;
        Ok((body, self.loops.pop() == Some(true)))
    }

    /// `while` (4.8:1) or `loop` (4.8:2).
    pub fn repetition(
        &mut self,
        condition: Option<ExprId>,
        body: ExprId,
        span: Span,
    ) -> Result<NodeId> {
        let condition = condition
            .map(|condition| self.expect_type(condition, Ty::BOOL, "3.11:3"))
            .transpose()?;
        let (body, breaks) = self.loop_body(body)?;
        let ty = if condition.is_some() || breaks { Ty::UNIT } else { Ty::NEVER };
        Ok(self.push_typed(NodeKind::Loop(condition, body), ty, span))
    }

    /// 4.8:3
    pub fn for_each(
        &mut self,
        name: Option<&Name>,
        array: ExprId,
        body: ExprId,
        span: Span,
    ) -> Result<NodeId> {
        let array = self.infer(array)?;
        let Some(element) = self.element_of(array) else {
            return Err(match self.shape(array) {
                Shape::Open(Class::String) | Shape::Known(Ty::STR | Ty::STRBUF) => {
                    Diagnostic::unsupported(self.span(array), "iterating over a string")
                }
                _ => self.wrong_kind(array, "an array or a slice", "4.8:7"),
            }
            .into());
        };
        let local =
            self.declare(name.unwrap_or(&Name { text: Rc::from("_"), span }), Mode::Value, element);
        let (body, _) = self.loop_body(body)?;
        Ok(self.push_typed(NodeKind::For(local, array, body), Ty::UNIT, span))
    }

    /// 4.9:1
    pub fn return_from(&mut self, value: Option<ExprId>, span: Span) -> Result<NodeId> {
        let value = match (value, self.result) {
            (Some(value), Some(result)) => Some(self.expect_type(value, result, "3.11:3")?),
            (None, Some(result)) if result != Ty::UNIT => {
                let message =
                    format!("type mismatch: expected {}, found ()", self.types().name(result));
                return Err(Diagnostic::new("E0206", "3.11:3", span, message).into());
            }
            // Outside a function, `return` is refused as not evaluable.
            _ => None,
        };
        Ok(self.push_typed(NodeKind::Return(value), Ty::NEVER, span))
    }

    pub fn break_out(&mut self, value: Option<ExprId>, span: Span) -> Result<NodeId> {
        let Some(breaks) = self.loops.last_mut() else {
            return Err(Diagnostic::new("E0500", "4.8:5", span, "`break` outside of loop").into());
        };
        *breaks = true;
        if value.is_some() {
            let error = Diagnostic::new("E0502", "4.8:6", span, "`break` cannot carry a value");
            return Err(error
                .help("assign the value to a variable declared before the loop")
                .into());
        }
        Ok(self.push_typed(NodeKind::Break, Ty::NEVER, span))
    }

    pub fn continue_loop(&mut self, span: Span) -> Result<NodeId> {
        if self.loops.is_empty() {
            return Err(
                Diagnostic::new("E0501", "4.8:5", span, "`continue` outside of loop").into()
            );
        }
        Ok(self.push_typed(NodeKind::Continue, Ty::NEVER, span))
    }
}
