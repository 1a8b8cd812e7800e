//! The entry point of the catalogue. It is compiled for a few words, and never for a format.

use super::operations::Entry;
use super::{
    Call, Encoded, Error, Format, Outcome, Printed, Value, decimal, double_double, elementary,
    kernels,
};
use crate::binary::{Arithmetic, Pairs};
use crate::datum::Datum;
use crate::engine::Scalar;
use crate::runtime::Chosen;
use crate::word::{Uint, Widest, Word};
use crate::{Behavior, BinaryFormat, Decoded, EngineOnly, Env, Flags, Notation, Tie};

/// Evaluates an expression with a word that every listed format fits.
macro_rules! in_word {
    ($formats:expr, $word:ident => $body:expr) => {
        if $formats.iter().all(|format| format.fits::<u64>()) {
            type $word = u64;
            $body
        } else if $formats.iter().all(|format| format.fits::<u128>()) {
            type $word = u128;
            $body
        } else {
            type $word = crate::word::Widest;
            $body
        }
    };
}
pub(super) use in_word;

/// Evaluates a `Result` with the engine of a format, or fails if the format has none.
macro_rules! with_engine {
    ($format:expr, $engine:ident => $body:expr) => {
        match $format {
            Format::Binary(format) => super::run::in_word!([format], W => {
                let $engine = crate::runtime::Chosen::<W>::engine(format);
                $body
            }),
            Format::Decimal(format) => super::decimal::with_engine!(format, $engine => $body),
            Format::DoubleDouble(format) => {
                super::double_double::with_engine!(format, $engine => $body)
            }
            Format::Integer(_) | Format::Packed(_) => Err(Error::Unsupported),
        }
    };
}
pub(super) use with_engine;

#[inline(always)]
pub(super) fn bits(word: impl Uint) -> Value<'static> {
    Value::Bits(Encoded::from_word(word))
}

#[inline(always)]
pub(super) fn single((word, flags): (impl Uint, Flags)) -> Outcome {
    Outcome::new([bits(word)], flags)
}

#[inline(always)]
pub(super) fn plain(value: Value<'static>) -> Outcome {
    Outcome::new([value], Flags::NONE)
}

/// The operands of a call, sorted by kind, each kind in its order.
#[derive(Default)]
pub(super) struct Operands<'a> {
    pub encodings: [Encoded; 3],
    pub slices: [&'a [Encoded]; 2],
    pub truths: [bool; 2],
    pub count: i64,
    pub text: &'a str,
}

impl Call {
    fn sort<'a>(&self, values: &[Value<'a>], operands: &mut Operands<'a>) -> Result<(), Error> {
        if !values.iter().map(Value::kind).eq(self.operation.operands.iter().copied()) {
            return Err(Error::Operands);
        }
        let width = self.format.width();
        for (index, value) in values.iter().enumerate() {
            match *value {
                Value::Bits(bits) if bits.fits(width) => operands.encodings[index] = bits,
                Value::Slice(slice) if slice.iter().all(|bits| bits.fits(width)) => {
                    operands.slices[index..].fill(slice)
                }
                Value::Natural(natural) => operands.encodings[0] = natural,
                Value::Truth(truth) => operands.truths[index.min(1)] = truth,
                Value::Count(count) => operands.count = count,
                Value::Text(text) => operands.text = text,
                _ => return Err(Error::Encoding),
            }
        }
        (operands.slices[0].len() == operands.slices[1].len()).ok_or(Error::Lengths)
    }

    pub(super) fn run(
        &self,
        env: &Env,
        may_use_host: bool,
        values: &[Value<'_>],
    ) -> Result<Outcome, Error> {
        let operands = &mut Operands::default();
        self.sort(values, operands)?;
        match (self.operation.entry, &self.format) {
            (Entry::Convert, _) => self.convert(&operands.encodings[0], env),
            (Entry::Arithmetic(operation), Format::Binary(format)) if may_use_host => {
                Ok(arithmetic(operation, format, operands, env))
            }
            (Entry::Arithmetic(operation), Format::Binary(format)) => {
                Ok(arithmetic(operation, format, operands, EngineOnly(env)))
            }
            (
                Entry::RemainderQuotient { .. }
                | Entry::Augmented(_)
                | Entry::Sum(_)
                | Entry::ScaledProduct(_),
                Format::Binary(format),
            ) => {
                in_word!([format], W => self.run_binary::<W>(format, operands, env))
            }
            (Entry::Decimal(entry), _) => decimal::run(self, entry, operands, env),
            (Entry::DoubleDouble(entry), _) => double_double::run(self, entry, operands, env),
            (Entry::Elementary(entry), _) => elementary::run(self, entry, operands, env),
            (Entry::Kernel(entry), _) => kernels::run(self, entry, operands, env),
            (_, format) => {
                with_engine!(format, engine => self.run_shared(engine, operands, may_use_host, env))
            }
        }
    }

    fn convert(&self, operand: &Encoded, env: &Env) -> Result<Outcome, Error> {
        Ok(match (&self.format, &self.target) {
            (Format::Binary(source), Format::Binary(target)) => in_word!([source, target], W => {
                let target = Chosen::<W>::engine(target);
                single(Chosen::<W>::engine(source).convert(operand.word(), target, env))
            }),
            (source, &Format::Integer(integer)) => with_engine!(source, source => {
                let (outcome, flags) = source.to_int::<Widest>(operand.word(), integer, env);
                let bits = integer.settle(outcome, env.invalid_integer);
                Ok(single((bits & Widest::ones(integer.width), flags)))
            })?,
            (&Format::Integer(integer), target) => with_engine!(target, target => {
                Ok(single(target.convert_integer(operand.word::<Widest>(), integer, env)))
            })?,
            (Format::Binary(source), Format::Packed(packed)) => {
                let (code, flags) =
                    packed.encode(Chosen::<Widest>::engine(source), operand.word(), env);
                single((u64::from(code), flags))
            }
            (Format::Packed(packed), Format::Binary(target)) => {
                single(packed.decode(operand.0[0] as u16, Chosen::<Widest>::engine(target), env))
            }
            (source, target) => {
                let import = |datum: &Datum| {
                    let outcome =
                        with_engine!(target, target => Ok(single(target.import(datum, env))));
                    let flags = outcome.map_or(Flags::NONE, |outcome| outcome.flags);
                    (outcome, flags)
                };
                let (outcome, flags) =
                    with_engine!(source, source => Ok(source.export(operand.word(), env, import)))?;
                let mut outcome = outcome?;
                outcome.flags = flags;
                outcome
            }
        })
    }

    #[inline(never)]
    fn run_binary<W: Word>(
        &self,
        format: &BinaryFormat,
        operands: &Operands<'_>,
        env: &Env,
    ) -> Result<Outcome, Error> {
        let engine = Chosen::<W>::engine(format);
        let (left, right) = (operands.encodings[0].word(), operands.encodings[1].word());
        let pairs = &Pairs {
            count: operands.slices[0].len(),
            get: &|index| operands.slices.map(|slice| slice[index].word()),
        };
        Ok(match self.operation.entry {
            Entry::RemainderQuotient { nearest } => {
                let ((remainder, quotient), flags) = engine.remainder(left, right, nearest, env);
                Outcome::new([bits(remainder), Value::Natural(quotient.into())], flags)
            }
            Entry::Augmented(operation) => {
                let (pair, flags) = engine.augmented(operation, left, right, env);
                Outcome::new(pair.map(bits), flags)
            }
            Entry::Sum(term) => single(engine.sum(term, pairs, env)),
            Entry::ScaledProduct(term) => {
                let ((value, scale), flags) = engine.scaled_product(term, pairs, env);
                Outcome::new([bits(value), Value::Count(scale)], flags)
            }
            _ => return Err(Error::Unsupported),
        })
    }

    /// Runs an operation that every family has.
    #[inline(never)]
    fn run_shared<E: Scalar>(
        &self,
        engine: E,
        operands: &Operands<'_>,
        may_use_host: bool,
        env: &Env,
    ) -> Result<Outcome, Error> {
        let first = operands.encodings[0];
        let [left, right, third] = operands.encodings.each_ref().map(Encoded::word::<E::Word>);
        let printed = |notation| {
            plain(Value::Printed(Printed {
                format: self.format,
                bits: first,
                notation,
                rounding: env.rounding,
            }))
        };
        let places = u32::try_from(operands.count)
            .ok()
            .filter(|&places| places <= 1_000_000)
            .ok_or(Error::Places);
        Ok(match self.operation.entry {
            Entry::Arithmetic(operation) => single(engine.arithmetic_anywhere(
                operation,
                [left, right, third],
                may_use_host,
                env,
            )),
            Entry::Remainder { nearest } => single(engine.remainder(left, right, nearest, env)),
            Entry::Compare { signaling, accepts: None } => {
                let (ordering, flags) = engine.compare(left, right, signaling, env);
                Outcome::new([Value::Ordering(ordering)], flags)
            }
            Entry::Compare { signaling, accepts: Some(accepts) } => {
                let (holds, flags) = engine.test(left, right, signaling, accepts, env);
                Outcome::new([Value::Truth(holds)], flags)
            }
            Entry::TotalCmp { magnitude } => plain(Value::Ordering(Some(engine.total_cmp(
                left,
                right,
                magnitude,
                env.total_order,
            )))),
            Entry::MinMax(operation) => single(engine.min_max(left, right, operation, env)),
            Entry::RoundToIntegral => single(engine.round_to_integral(left, env)),
            Entry::Round => {
                let [negative, sticky] = operands.truths;
                single(engine.round_exact(negative, &mut { first.0 }, operands.count, sticky, env))
            }
            Entry::ScaleB => single(engine.scale_b(left, operands.count, env)),
            Entry::LogB => single(engine.log_b(left, env)),
            Entry::Next { down } => single(engine.next(left, down, env)),
            Entry::Neg => plain(bits(engine.negate(left))),
            Entry::Abs => plain(bits(engine.with_sign(left, false))),
            Entry::CopySign => plain(bits(engine.with_sign(left, engine.is_negative(right)))),
            Entry::Payload => plain(bits(engine.payload(left))),
            Entry::FromPayload { signaling } => {
                plain(bits(engine.nan_with_payload(left, signaling)))
            }
            Entry::Classify => plain(Value::Class(engine.classify(left))),
            Entry::IsCanonical => plain(Value::Truth(engine.is_canonical(left))),
            Entry::IsSignNegative => plain(Value::Truth(engine.is_negative(left))),
            Entry::Decode => {
                let (exponent, natural) = match engine.decode(left) {
                    Decoded::Finite { exponent, significand, .. } => (exponent, significand),
                    Decoded::Nan { payload, .. } => (0, payload),
                    _ => (0, [0; 8]),
                };
                let (class, sign) =
                    (Value::Class(engine.classify(left)), Value::Truth(engine.is_negative(left)));
                Outcome::new(
                    [class, sign, Value::Count(exponent.into()), Value::Natural(Encoded(natural))],
                    Flags::NONE,
                )
            }
            Entry::Parse => single(engine.parse(operands.text, env).map_err(Error::Parse)?),
            Entry::Print => printed(Notation::Shortest(Tie::Even)),
            Entry::PrintFixed => printed(Notation::Fixed(places?)),
            Entry::PrintScientific => printed(Notation::Scientific(places?)),
            Entry::PrintExact => printed(Notation::Exact),
            Entry::PrintHex => printed(Notation::Hex),
            _ => return Err(Error::Unsupported),
        })
    }
}

fn arithmetic(
    operation: Arithmetic,
    format: &BinaryFormat,
    operands: &Operands<'_>,
    behavior: impl Behavior,
) -> Outcome {
    let [Encoded(a), Encoded(b), Encoded(c)] = operands.encodings;
    let (limbs, flags) = match operation {
        Arithmetic::Add => format.add_with(a, b, behavior),
        Arithmetic::Sub => format.sub_with(a, b, behavior),
        Arithmetic::Mul => format.mul_with(a, b, behavior),
        Arithmetic::Div => format.div_with(a, b, behavior),
        Arithmetic::Sqrt => format.sqrt_with(a, behavior),
        Arithmetic::MulAdd => format.mul_add_with(a, b, c, behavior),
    };
    Outcome::new([Value::Bits(Encoded(limbs))], flags)
}
