//! `match` and its patterns (§4.7).

use super::body::{Binding, BodyChecker, Expected};
use super::control::Alternatives;
use super::infer::{Class, Shape, Term};
use super::item::distinct;
use super::{Result, Value, exhaustive};
use crate::diagnostic::Diagnostic;
use crate::layout::counted;
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, ExprId, Mode, PatternKind};
use crate::typed::{Arm, LocalId, NodeId, NodeKind, Pattern, Ty, TyKind};

impl BodyChecker<'_, '_> {
    pub fn match_arms(
        &mut self,
        scrutinee: ExprId,
        arms: &[(ast::Pattern, ExprId)],
        expected: Option<Expected>,
        span: Span,
    ) -> Result<NodeId> {
        let scrutinee = self.infer(scrutinee)?;
        let keyword = Span { end: self.span(scrutinee).end, ..span };
        // From here on, `ty` is `i32` for any integer type that is still open.
        let ty = match self.shape(scrutinee) {
            Shape::Known(ty)
                if ty == Ty::BOOL
                    || ty.as_int().is_some()
                    || matches!(self.types().kind(ty), TyKind::Enum { .. }) =>
            {
                ty
            }
            Shape::Open(_) if self.constrain(scrutinee, Class::Integer) => Ty::I32,
            shape => {
                let message =
                    format!("cannot match on type {}", self.describe(self.term(scrutinee)));
                let hint = shape.is_float().then_some("compare floats with `if`");
                return Err(Diagnostic::new("E0602", "4.7:5", self.span(scrutinee), message)
                    .help_if(hint)
                    .into());
            }
        };
        if arms.is_empty() {
            return Err(Diagnostic::new("E0601", "4.7:7", keyword, "this match has no arms").into());
        }

        let mut patterns = Vec::new();
        for (pattern, _) in arms {
            let mut bindings = Vec::new();
            let checked = self.pattern(pattern, self.term(scrutinee), &mut bindings)?;
            distinct(
                "E0484",
                "4.7:9",
                "binding",
                bindings.iter().map(|&local| &self.body[local].name),
            )?;
            patterns.push((checked, bindings));
        }
        if let Some(missing) =
            exhaustive::missing(patterns.iter().map(|pattern| &pattern.0), ty, self.types())
        {
            let error = Diagnostic::new(
                "E0600",
                "4.7:6",
                keyword,
                format!("match is not exhaustive: `{missing}` has no arm"),
            );
            return Err(error.help(format!("add an arm `{missing} => ...`")).into());
        }

        let known = self.settle_for_pruning(scrutinee)?;
        let mut alternatives = Alternatives::new(expected, "4.7:8");
        let mut checked = Vec::new();
        for ((pattern, bindings), (written, body)) in patterns.into_iter().zip(arms) {
            if known.is_some_and(|value| !checked.is_empty() || !self.matches(&pattern, value)) {
                continue;
            }
            let body = self.in_scope(|this| {
                bindings.iter().for_each(|&local| {
                    this.bind(&this.body[local].name.clone(), Binding::Variable(local))
                });
                alternatives.check(this, *body)
            })?;
            checked.push(Arm { pattern, span: written.span, body });
        }
        let term = alternatives.term(self);
        Ok(self.push(NodeKind::Match(scrutinee, checked.into()), term, span))
    }

    /// Checks a pattern against the type `term`, and adds the variables that it binds to `bindings`.
    fn pattern(
        &mut self,
        pattern: &ast::Pattern,
        term: Term,
        bindings: &mut Vec<LocalId>,
    ) -> Result<Pattern> {
        let shape = self.shape_of_term(term);
        let found = match &pattern.kind {
            PatternKind::Wildcard => return Ok(Pattern::Any(None)),
            PatternKind::Binding(name) => {
                let local = self.variable(name.clone(), Mode::Value, term);
                self.resolve_variable(local)?;
                bindings.push(local);
                return Ok(Pattern::Any(Some(local)));
            }
            &PatternKind::Bool(value) if shape == Shape::Known(Ty::BOOL) => {
                return Ok(Pattern::Value(value.into()));
            }
            PatternKind::Bool(_) => "bool".to_owned(),
            &PatternKind::Integer { negative, magnitude } if shape.is_integer() => {
                return Ok(Pattern::Value(if negative {
                    -i128::from(magnitude)
                } else {
                    magnitude.into()
                }));
            }
            PatternKind::Integer { .. } => "integer".to_owned(),
            PatternKind::Variant { ty, name, payload } => {
                let ty = self.enum_in_pattern(*ty)?;
                if shape == Shape::Known(ty) {
                    return self.variant_pattern(ty, name, payload, pattern.span, bindings);
                }
                self.types().name(ty)
            }
        };
        let message = format!("type mismatch: expected {}, found {found}", self.describe(term));
        Err(Diagnostic::new("E0206", "4.7:8", pattern.span, message).into())
    }

    fn enum_in_pattern(&mut self, written: ExprId) -> Result<Ty> {
        let span = self.ast[written].span;
        self.path_type(written)?
            .filter(|&ty| matches!(self.types().kind(ty), TyKind::Enum { .. }))
            .ok_or_else(|| {
                let error = Diagnostic::new(
                    "E0421",
                    "6.3:3",
                    span,
                    format!("unknown enum type `{}`", self.text(span)),
                );
                error
                    .suggest(
                        self.text(span),
                        self.names_in_scope().filter(|name| *name != self.text(span)),
                    )
                    .into()
            })
    }

    fn variant_pattern(
        &mut self,
        ty: Ty,
        name: &ast::Name,
        payload: &[ast::Pattern],
        span: Span,
        bindings: &mut Vec<LocalId>,
    ) -> Result<Pattern> {
        let variant = self.variant_index(ty, name)?;
        let types: Vec<Ty> =
            self.types().fields(ty, variant).iter().map(|field| field.ty).collect();
        if payload.is_empty() {
            return Ok(Pattern::Variant(variant, vec![Pattern::Any(None); types.len()]));
        }
        if payload.len() != types.len() {
            let message = format!(
                "the variant `{name}` has {}, and the pattern {}",
                counted(types.len() as u64, "value"),
                payload.len()
            );
            return Err(Diagnostic::new("E0207", "4.7:8", span, message).into());
        }
        let part = |(pattern, ty)| {
            let term = self.known(ty);
            limits::with_stack(|| self.pattern(pattern, term, bindings))
        };
        Ok(Pattern::Variant(variant, payload.iter().zip(types).map(part).collect::<Result<_>>()?))
    }

    /// Whether a value that is known at compile time matches `pattern` (4.14:9).
    fn matches(&self, pattern: &Pattern, value: Value) -> bool {
        let part = |ty, offset: u32| Value {
            ty,
            word: self.checker.store.word_at(self.types(), ty, value.word + u64::from(offset)),
        };
        match (pattern, self.types().kind(value.ty)) {
            (Pattern::Variant(variant, payload), &TyKind::Enum { tag, .. }) => {
                let mut parts = payload.iter().zip(self.types().fields(value.ty, *variant));
                part(Ty::int(tag), 0).word == *variant as u64
                    && parts.all(|(pattern, field)| {
                        limits::with_stack(|| self.matches(pattern, part(field.ty, field.offset)))
                    })
            }
            (Pattern::Value(wanted), _) => *wanted as u64 == value.word,
            _ => true,
        }
    }
}
