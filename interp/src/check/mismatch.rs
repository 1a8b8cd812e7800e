//! Making types agree, and saying why they do not.

use super::body::{BodyChecker, Expected, Phase};
use super::infer::{Clash, Class, Shape, Term};
use super::{Failure, Result};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::typed::{Literal, NodeId, NodeKind, Ty};

impl BodyChecker<'_, '_> {
    fn unify(
        &mut self,
        expected: Term,
        found: Term,
        float_expected: bool,
    ) -> std::result::Result<(), Clash> {
        self.inference.unify(expected, found, float_expected, &self.checker.types)
    }

    /// Whether `node` can have a type of `class`, which it then must.
    pub fn constrain(&mut self, node: NodeId, class: Class) -> bool {
        let term = self.open(class);
        self.has_type(node, Ty::NEVER) || self.unify(term, self.term(node), false).is_ok()
    }

    /// `node` goes to a destination of the expected type (3.11:3, 3.12:11a).
    pub fn coerce(&mut self, node: NodeId, expected: Expected) -> Result<()> {
        self.make_agree(node, expected, true)
    }

    /// `node` is one of several alternatives or elements, of which `so_far` is the type. `!` agrees
    /// with any (3.4:3).
    pub fn join(
        &mut self,
        so_far: &mut Option<Term>,
        node: NodeId,
        clause: &'static str,
    ) -> Result<()> {
        match *so_far {
            _ if self.has_type(node, Ty::NEVER) => {}
            Some(term) => self.make_agree(node, Expected { term, clause }, false)?,
            None => *so_far = Some(self.term(node)),
        }
        Ok(())
    }

    fn make_agree(
        &mut self,
        mut node: NodeId,
        expected: Expected,
        float_expected: bool,
    ) -> Result<()> {
        if self.has_type(node, Ty::NEVER) {
            return Ok(());
        }
        let Err(clash) = self.unify(expected.term, self.term(node), float_expected) else {
            return Ok(());
        };
        while let NodeKind::Block(_, Some(tail)) = self.body[node].kind {
            node = tail;
        }
        let is_operation =
            matches!(self.body[node].kind, NodeKind::Binary(..) | NodeKind::Unary(..));
        let phase = if is_operation { self.phase } else { Phase::Body };
        let mut error = self.clash(&clash, expected, self.term(node), self.span(node), phase);
        if let (Clash(wanted, Shape::Open(Class::Float)), NodeKind::Literal(_)) =
            (&clash, &self.body[node].kind)
            && wanted.is_integer()
        {
            error = Diagnostic::new("E0206", "3.12:11", error.span(), error.message.clone());
        }
        Err(self.advise(error, &clash, node))
    }

    /// Two operands share one type, which this gives (4.2:2, 4.3:2).
    ///
    /// An integer literal beside a float is left alone until `last_chance`, because a later use may
    /// yet make it a float (3.12:11a). If none does, it is an integer (3.12:14a).
    pub fn share_type(
        &mut self,
        [left, right]: [NodeId; 2],
        span: Span,
        clause: &'static str,
        last_chance: bool,
    ) -> Result<Term> {
        let (left_term, right_term) = (self.term(left), self.term(right));
        let undecided = Shape::Open(Class::IntegerLiteral);
        match (self.shape(left), self.shape(right)) {
            (_, Shape::Known(Ty::NEVER)) => return Ok(left_term),
            (Shape::Known(Ty::NEVER), _) => return Ok(right_term),
            (float, other) if float.is_float() && other == undecided && !last_chance => {
                return Ok(left_term);
            }
            (other, float) if float.is_float() && other == undecided && !last_chance => {
                return Ok(right_term);
            }
            _ => {}
        }
        let Err(clash) = self.unify(left_term, right_term, false) else { return Ok(left_term) };
        let phase = if last_chance { self.nodes[right.0 as usize].phase } else { self.phase };
        let [left_type, right_type] = [left_term, right_term].map(|term| self.describe(term));
        let error =
            self.clash(&clash, Expected { term: left_term, clause }, right_term, span, phase);
        let error = error.label(self.span(left), left_type).label(self.span(right), right_type);
        // Advise changing the integer, whichever side it is on.
        Err(match clash {
            Clash(integer, float) if integer.is_integer() && float.is_float() => {
                self.advise(error, &Clash(float, integer), left)
            }
            _ => self.advise(error, &clash, right),
        })
    }

    fn clash(
        &mut self,
        &Clash(wanted, had): &Clash,
        expected: Expected,
        found: Term,
        span: Span,
        phase: Phase,
    ) -> Diagnostic {
        let (expected_type, found_type) = (self.describe(expected.term), self.describe(found));
        let mismatch = format!("type mismatch: expected {expected_type}, found {found_type}");
        let is_number = |shape: Shape| shape.is_float() || shape.is_integer();
        match (wanted, had) {
            _ if wanted.is_float() && had.is_float() && phase != Phase::Body => {
                let message = format!(
                    "compile-time floats have different types: {expected_type} and {found_type}"
                );
                Diagnostic::new("E1200", "3.12:49", span, message)
            }
            _ if wanted.is_float() && had.is_float() => {
                Diagnostic::new("E0206", "3.12:13", span, mismatch)
            }
            _ if is_number(wanted) && is_number(had) && wanted.is_float() != had.is_float() => {
                Diagnostic::new("E0206", "3.12:14", span, mismatch)
            }
            (Shape::Array(..), Shape::Array(..)) => Diagnostic::new(
                "E0901",
                "3.5:3",
                span,
                format!("array length mismatch: expected {expected_type}, found {found_type}"),
            ),
            _ => Diagnostic::new("E0206", expected.clause, span, mismatch).help_if(
                (expected_type == found_type)
                    .then_some("these are two definitions of one name, and so two types"),
            ),
        }
    }

    /// Adds the conversion that would give `node` the wanted type.
    fn advise(&mut self, error: Diagnostic, &Clash(wanted, had): &Clash, node: NodeId) -> Failure {
        let span = self.span(node);
        let is_whole = self.shape(node) == had;
        let intrinsic = match (&self.body[node].kind, is_whole) {
            (_, false) => return error.into(),
            (&NodeKind::Literal(Literal::Integer { negative, magnitude }), _)
                if wanted.is_float() =>
            {
                return error
                    .fix(span, format!("{}{magnitude}.0", if negative { "-" } else { "" }))
                    .into();
            }
            _ if wanted.is_float() && had.is_float() => "@float_cast",
            _ if wanted.is_float() && had.is_integer() => "@int_to_float",
            _ if wanted.is_integer() && had.is_float() => "@float_to_int",
            _ if wanted.is_integer() && had.is_integer() => "@intCast",
            _ if wanted == Shape::Known(Ty::BOOL) && had.is_integer() => {
                return error.fix(span, format!("{} != 0", self.text(span))).into();
            }
            (NodeKind::Block(statements, None), _) if !statements.is_empty() => {
                return error
                    .help("a block's value is its last expression, written without a `;`")
                    .into();
            }
            _ => return error.into(),
        };
        error.fix(span, format!("{intrinsic}({})", self.text(span))).into()
    }

    /// A type mismatch in which no one type is expected.
    pub fn wrong_kind(&mut self, node: NodeId, wanted: &str, clause: &'static str) -> Diagnostic {
        let message =
            format!("type mismatch: expected {wanted}, found {}", self.describe(self.term(node)));
        Diagnostic::new("E0206", clause, self.span(node), message)
    }
}
