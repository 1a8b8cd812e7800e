//! The value of a number, once its type is known.

use binade_softfloat::catalogue::{self, Error, Outcome};
use binade_softfloat::{EngineOnly, Env, Flags};

use super::body::BodyChecker;
use super::operator::cannot_negate;
use super::{Evaluated, Failure, Result, Value};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::eval::{Datum, Event, Float};
use crate::source::Span;
use crate::typed::{IntTy, Literal, Operation, Origin, Ty};

impl BodyChecker<'_, '_> {
    pub fn literal_value(&mut self, literal: &Literal, ty: Ty, span: Span) -> Result<Evaluated> {
        let sign = |negative| if negative { "-" } else { "" };
        let text = match (literal, ty.as_int()) {
            (&Literal::Integer { negative, magnitude }, Some(int)) => {
                let value = if negative { -i128::from(magnitude) } else { magnitude.into() };
                return Ok(Value { ty, word: integer_word(int, negative, value, span)? }.into());
            }
            // 3.12:11
            (Literal::Integer { negative, magnitude }, None) => {
                format!("{}{magnitude}", sign(*negative))
            }
            (Literal::Float { negative, digits }, _) => [sign(*negative), digits].concat(),
        };
        self.float_value(text, ty, span)
    }

    /// Rounds once, whatever the behaviour of the run (3.12:9, 20.3:1). Ties go to even, so that is
    /// the same as rounding and then negating (3.12:10a).
    fn round(&self, text: &str, ty: Ty) -> std::result::Result<Outcome, Error> {
        let parse = self.types().essentials(ty).parse;
        parse.apply(EngineOnly(Env::IEEE), &[catalogue::Value::Text(text)])
    }

    fn float_value(&mut self, text: String, ty: Ty, span: Span) -> Result<Evaluated> {
        let outcome = self.round(&text, ty).map_err(|error| {
            Diagnostic::new("E9101", "C:1", span, format!("this literal cannot be read: {error}"))
        })?;
        let (&[catalogue::Value::Bits(bits)], false) =
            (outcome.values(), outcome.flags.contains(Flags::OVERFLOW))
        else {
            return Err(self.too_large(&text, ty, span).into());
        };
        let (call, tracer) = (self.types().essentials(ty).parse, &mut self.checker.store.tracer);
        let origin = tracer.is_active().then(Origin::default);
        if origin.is_some() {
            tracer.push(Event {
                operation: Operation::Literal(text),
                call: Some(call),
                env: Env::IEEE,
                operands: Vec::new(),
                results: vec![Datum::Float(Float {
                    format: call.format(),
                    bits,
                    origin: origin.clone(),
                })],
                flags: outcome.flags,
                span,
                clause: "3.12:9",
                compile_time: true,
            });
        }
        if !self.types().is_aggregate(ty) {
            return Ok(Evaluated { value: Value { ty, word: bits.0[0] }, origin });
        }
        let size = self.types().size(ty);
        let address = self.checker.reserve(size, span)?;
        self.checker.store.write(address, size, bits);
        self.checker.store.tracer.set_memory(address, origin);
        Ok(Value { ty, word: address }.into())
    }

    fn too_large(&self, text: &str, ty: Ty, span: Span) -> Diagnostic {
        let (name, written) = (self.types().name(ty), abbreviate(self.text(span)));
        let message = format!("type mismatch: expected finite {name} literal, found {written}");
        let (clause, fault) = match ty.as_float() {
            Some(_) => ("3.12:10", "this rounds to infinity"),
            None => ("20.3:3", "this overflows"),
        };
        let fits = |wider: Outcome| !wider.flags.contains(Flags::OVERFLOW);
        let help = if self.round(text, Ty::F64).is_ok_and(fits) {
            "an f64 can hold it".to_owned()
        } else {
            format!("for an infinity, write `std.math.inf({name})`")
        };
        Diagnostic::new("E0206", clause, span, message).saying(fault).help(help)
    }
}

/// 3.1:4
pub fn integer_word(ty: IntTy, negated: bool, value: i128, span: Span) -> Result<u64> {
    if negated && !ty.is_signed() {
        return Err(cannot_negate(ty.name(), span).into());
    }
    ty.word(value).ok_or_else(|| {
        let message = format!("literal {value} is out of range for type {}", ty.name());
        let error = Diagnostic::new("E0800", "3.1:4", span, message);
        Failure::from(error.help(format!("the range is {} to {}", ty.min(), ty.max())))
    })
}
