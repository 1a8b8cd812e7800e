//! The `formats` preview: whether it may be used, its types, bit access and `@flags` (chapter 20).

use std::rc::Rc;

use binade_softfloat::catalogue::{Format, OPERATIONS};

use super::body::BodyChecker;
use super::intrinsic::check_arity;
use super::{Checker, Result, catalogue};
use crate::diagnostic::Diagnostic;
use crate::program::Preview;
use crate::source::Span;
use crate::syntax::ast::{Argument, Mode, Name};
use crate::typed::{Builtin, NodeId, NodeKind, Provided, Ty, format_named};

/// The preview's intrinsics that are not in the catalogue, each with its number of arguments.
const OWN: [(&str, usize); 3] = [("@to_bits", 1), ("@from_bits", 2), ("@flags", 1)];

/// Some stand more than once. Conversions to spelled-out layouts are left out.
pub fn intrinsic_names() -> impl Iterator<Item = String> {
    let operations = OPERATIONS.iter().filter(|operation| operation.target.is_none());
    (OWN.iter().map(|own| own.0.to_owned()))
        .chain(operations.map(|operation| format!("@{}", operation.name)))
        .chain(Format::named().map(|(name, _)| format!("@to_{name}")))
}

pub fn is_intrinsic(name: &str) -> bool {
    OWN.iter().any(|own| own.0 == name) || catalogue::exists(&name[1..])
}

impl Checker<'_> {
    pub(super) fn note_preview(&mut self, span: Span) {
        let is_newer = self.beyond_rue.is_none_or(|known| known.file < span.file);
        if is_newer && !self.sources[span.file].in_std {
            self.beyond_rue = Some(span);
        }
    }
}

impl BodyChecker<'_, '_> {
    /// Whether what stands at `span` may go beyond Rue (20.1:1). If so, it is taken to do that.
    pub fn may_use_preview(&mut self, span: Span) -> bool {
        let may = self.checker.preview == Preview::Formats || self.module.path.in_std;
        if may {
            self.checker.note_preview(span);
        }
        may
    }

    /// 20.2:1
    pub fn preview_type(&mut self, name: &Name) -> Option<Ty> {
        let format = format_named(&name.text)?;
        self.may_use_preview(name.span).then(|| self.checker.types.of_format(format))
    }

    /// `None` if the preview is off, or has no such intrinsic.
    pub fn preview_intrinsic(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Option<NodeId>> {
        if !is_intrinsic(&name.text) || !self.may_use_preview(name.span) {
            return Ok(None);
        }
        let Some(&(own, arity)) = OWN.iter().find(|own| own.0 == &*name.text) else {
            return self.catalogued(name, arguments, span).map(Some);
        };
        check_arity(name, (arity, arity), arguments.len(), span)?;
        arguments.iter().try_for_each(|argument| self.check_mode(argument, Mode::Value))?;
        let (builtin, operand, result) = match own {
            // 20.5:1
            "@to_bits" => {
                let operand = self.infer(arguments[0].value)?;
                let ty = self.resolve(self.term(operand), arguments[0].span)?;
                (Builtin::ToBits, operand, self.encoding_type(ty, &arguments[0], span)?)
            }
            // 20.5:2
            "@from_bits" => {
                let ty = self.type_argument(&arguments[0], span)?;
                let encoding = self.encoding_type(ty, &arguments[0], span)?;
                (Builtin::FromBits, self.expect_type(arguments[1].value, encoding, "20.5:2")?, ty)
            }
            _ => {
                let operand = self.infer(arguments[0].value)?;
                (Builtin::Flags, operand, self.checker.types.provided(Provided::Flags))
            }
        };
        Ok(Some(self.push_typed(NodeKind::Builtin(builtin, Rc::new([operand])), result, span)))
    }

    fn encoding_type(&mut self, ty: Ty, argument: &Argument, call: Span) -> Result<Ty> {
        if ty.is_float() || self.types().is_preview_format(ty) {
            return Ok(self.checker.types.of_encoding(ty));
        }
        Err(self.expects(call, "20.5:3", "a float or another format", argument.span, Some(ty)))
    }

    /// The error for the operand of `@flags`, which is no float operation (20.4:5).
    pub fn has_no_flags(&self, operand: NodeId) -> Diagnostic {
        let message = "intrinsic '@flags' expects a float operation";
        Diagnostic::new("E0702", "20.4:5", self.span(operand), message)
            .help("write the operation itself inside it, as in `@flags(a / b)`")
    }
}
