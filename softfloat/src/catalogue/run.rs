//! The entry point of the catalogue. It is compiled for a few words, and never for a format.

use super::operations::Entry;
use super::{Call, Encoded, Error, Format, Outcome, Printed, Value};
use crate::binary::{Arithmetic, Number, Pairs};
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

fn bits(word: impl Uint) -> Value<'static> {
    Value::Bits(Encoded::from_word(word))
}

fn single((word, flags): (impl Uint, Flags)) -> Outcome {
    Outcome::new([bits(word)], flags)
}

fn plain(value: Value<'static>) -> Outcome {
    Outcome::new([value], Flags::NONE)
}

/// The operands of a call, sorted by kind, each kind in its order.
#[derive(Default)]
struct Operands<'a> {
    encodings: [Encoded; 3],
    slices: [&'a [Encoded]; 2],
    truths: [bool; 2],
    count: i64,
    text: &'a str,
}

impl Call {
    fn sort<'a>(&self, values: &[Value<'a>]) -> Result<Operands<'a>, Error> {
        if !values.iter().map(Value::kind).eq(self.operation.operands.iter().copied()) {
            return Err(Error::Operands);
        }
        let (mut operands, width) = (Operands::default(), self.format.width());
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
        if operands.slices[0].len() == operands.slices[1].len() {
            Ok(operands)
        } else {
            Err(Error::Lengths)
        }
    }

    pub(super) fn run(
        &self,
        env: &Env,
        may_use_host: bool,
        values: &[Value<'_>],
    ) -> Result<Outcome, Error> {
        let operands = &self.sort(values)?;
        match (self.operation.entry, &self.format) {
            (Entry::Convert, _) => self.convert(&operands.encodings[0], env),
            (Entry::Arithmetic(operation), Format::Binary(format)) if may_use_host => {
                Ok(arithmetic(operation, format, operands, env))
            }
            (Entry::Arithmetic(operation), Format::Binary(format)) => {
                Ok(arithmetic(operation, format, operands, EngineOnly(env)))
            }
            (_, Format::Binary(format)) => {
                in_word!([format], W => self.run_in::<W>(format, operands, env))
            }
            _ => Err(Error::Unsupported),
        }
    }

    fn convert(&self, operand: &Encoded, env: &Env) -> Result<Outcome, Error> {
        Ok(match (&self.format, &self.target) {
            (Format::Binary(source), Format::Binary(target)) => in_word!([source, target], W => {
                let target = Chosen::<W>::engine(target);
                single(Chosen::<W>::engine(source).convert(operand.word(), target, env))
            }),
            (Format::Binary(source), &Format::Integer(integer)) => in_word!([source], W => {
                let source = Chosen::<W>::engine(source);
                let (outcome, flags) = source.to_int::<Widest>(operand.word(), integer, env);
                let bits = integer.settle(outcome, env.invalid_integer);
                single((bits & Widest::ones(integer.width), flags))
            }),
            (&Format::Integer(integer), Format::Binary(target)) => in_word!([target], W => {
                let bits: Widest = operand.word();
                single(Chosen::<W>::engine(target).convert_integer(bits, integer, env))
            }),
            (Format::Binary(source), Format::Packed(packed)) => {
                let (code, flags) =
                    packed.encode(Chosen::<Widest>::engine(source), operand.word(), env);
                single((u64::from(code), flags))
            }
            (Format::Packed(packed), Format::Binary(target)) => {
                single(packed.decode(operand.0[0] as u16, Chosen::<Widest>::engine(target), env))
            }
            _ => return Err(Error::Unsupported),
        })
    }

    #[inline(never)]
    fn run_in<W: Word>(
        &self,
        format: &BinaryFormat,
        operands: &Operands<'_>,
        env: &Env,
    ) -> Result<Outcome, Error> {
        let (engine, first) = (Chosen::<W>::engine(format), operands.encodings[0]);
        let (left, right): (W, W) = (first.word(), operands.encodings[1].word());
        let pairs = &Pairs {
            count: operands.slices[0].len(),
            get: &|index| operands.slices.map(|slice| slice[index].word()),
        };
        let printed = |notation| {
            plain(Value::Printed(Printed {
                format: *format,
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
            Entry::Arithmetic(_) | Entry::Convert => return Err(Error::Unsupported),
            Entry::Remainder { nearest } => match engine.remainder(left, right, nearest, env) {
                ((remainder, _), flags) if self.operation.results.len() == 1 => {
                    single((remainder, flags))
                }
                ((remainder, quotient), flags) => {
                    Outcome::new([bits(remainder), Value::Natural(quotient.into())], flags)
                }
            },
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
                single(
                    engine.deliver(
                        Number::from_limbs(negative, &first.0, operands.count, sticky),
                        env,
                    ),
                )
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
            Entry::Augmented(operation) => {
                let (pair, flags) = engine.augmented(operation, left, right, env);
                Outcome::new(pair.map(bits), flags)
            }
            Entry::Sum(term) => single(engine.sum(term, pairs, env)),
            Entry::ScaledProduct(term) => {
                let ((value, scale), flags) = engine.scaled_product(term, pairs, env);
                Outcome::new([bits(value), Value::Count(scale)], flags)
            }
            Entry::Parse => single(engine.parse(operands.text, env).map_err(Error::Parse)?),
            Entry::Print => printed(Notation::Shortest(Tie::Even)),
            Entry::PrintFixed => printed(Notation::Fixed(places?)),
            Entry::PrintScientific => printed(Notation::Scientific(places?)),
            Entry::PrintExact => printed(Notation::Exact),
            Entry::PrintHex => printed(Notation::Hex),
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
