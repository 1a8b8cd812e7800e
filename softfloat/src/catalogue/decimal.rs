//! The decimal formats and their operations.

use super::Kind::{Class, Count, Natural, Truth};
use super::operations::{self, ONE, TWO, conversion, flagged, quiet, shared};
use super::run::{Operands, bits, plain, single};
use super::{Call, Encoded, Error, Family, Format, Operation, Outcome, Value};
use crate::decimal::{Engine, Layout, Number};
use crate::{D32Bid, D32Dpd, D64Bid, D64Dpd, D128Bid, D128Dpd, Env, Flags};

pub(super) const FORMATS: &[(&str, Format)] = &[
    ("d32bid", Format::Decimal(D32Bid::FORMAT)),
    ("d64bid", Format::Decimal(D64Bid::FORMAT)),
    ("d128bid", Format::Decimal(D128Bid::FORMAT)),
    ("d32dpd", Format::Decimal(D32Dpd::FORMAT)),
    ("d64dpd", Format::Decimal(D64Dpd::FORMAT)),
    ("d128dpd", Format::Decimal(D128Dpd::FORMAT)),
];

/// What an operation asks of the engine.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    RemainderQuotient { nearest: bool },
    Decode,
    Quantize,
    SameQuantum,
    Quantum,
    Reduce,
}

/// Returns an operation of the binary formats, with the clause that says what differs.
const fn common(name: &str, clause: &'static str) -> Operation {
    shared(name, Family::Decimal, clause)
}

const fn decimal(operation: Operation) -> Operation {
    Operation { source: Family::Decimal, ..operation }
}

const fn own(entry: Entry) -> operations::Entry {
    operations::Entry::Decimal(entry)
}

const fn with_quotient(name: &str, nearest: bool) -> Operation {
    Operation { entry: own(Entry::RemainderQuotient { nearest }), ..common(name, "16:12") }
}

#[rustfmt::skip]
pub(super) const OPERATIONS: &[Operation] = &[
    common("add", "16:12"),
    common("sub", "16:12"),
    common("mul", "16:12"),
    common("div", "16:12"),
    common("sqrt", "16:12"),
    common("mul_add", "16:12"),
    common("remainder", "16:12"),
    common("truncated_remainder", "16:12"),
    with_quotient("remainder_quotient", true),
    with_quotient("truncated_remainder_quotient", false),

    common("compare_quiet", "16:13"),
    common("compare_signaling", "16:13"),
    common("equal_quiet", "16:13"),
    common("less_quiet", "16:13"),
    common("less_equal_quiet", "16:13"),
    common("equal_signaling", "16:13"),
    common("less_signaling", "16:13"),
    common("less_equal_signaling", "16:13"),
    common("total_cmp", "16:13"),
    common("total_cmp_magnitude", "16:13"),

    common("minimum", "16:14"),
    common("maximum", "16:14"),
    common("minimum_number", "16:14"),
    common("maximum_number", "16:14"),
    common("minimum_magnitude", "16:14"),
    common("maximum_magnitude", "16:14"),
    common("minimum_magnitude_number", "16:14"),
    common("maximum_magnitude_number", "16:14"),
    common("min_num", "16:14"),
    common("max_num", "16:14"),
    common("min_num_magnitude", "16:14"),
    common("max_num_magnitude", "16:14"),

    common("round_to_integral", "16:15"),
    common("scale_b", "16:15"),
    common("log_b", "16:15"),
    common("next_up", "16:15"),
    common("next_down", "16:15"),
    common("neg", "16:5"),
    common("abs", "16:5"),
    common("copy_sign", "16:5"),
    common("payload", "16:16"),
    common("from_payload", "16:16"),
    common("from_payload_signaling", "16:16"),
    common("classify", "16:2"),
    common("is_canonical", "16:5"),
    common("is_sign_negative", "16:2"),
    decimal(quiet("decode", "16:16", ONE, &[Class, Truth, Count, Natural], own(Entry::Decode))),

    decimal(flagged("quantize", "16:17", TWO, ONE, own(Entry::Quantize))),
    decimal(quiet("same_quantum", "16:18", TWO, &[Truth], own(Entry::SameQuantum))),
    decimal(flagged("quantum", "16:19", ONE, ONE, own(Entry::Quantum))),
    decimal(flagged("reduce", "16:20", ONE, ONE, own(Entry::Reduce))),

    conversion("convert", "16:21", Family::Decimal, Family::Decimal),
    conversion("convert", "16:21", Family::Decimal, Family::Binary),
    conversion("convert", "16:21", Family::Binary, Family::Decimal),
    conversion("to_int", "16:21", Family::Decimal, Family::Integer),
    conversion("from_int", "16:21", Family::Integer, Family::Decimal),
    common("round", "16:23"),

    common("parse", "16:24"),
    common("print", "16:25"),
    common("print_fixed", "16:26"),
    common("print_scientific", "16:26"),
    common("print_exact", "16:26"),
];

/// Evaluates an expression with the engine of a format.
macro_rules! with_engine {
    ($format:expr, $engine:ident => $body:expr) => {
        if $format.width() <= 64 {
            let $engine = crate::decimal::Engine::<crate::decimal::Chosen<u64>>::new(*$format);
            $body
        } else {
            let $engine = crate::decimal::Engine::<crate::decimal::Chosen<u128>>::new(*$format);
            $body
        }
    };
}
pub(super) use with_engine;

pub(super) fn run(
    call: &Call,
    entry: Entry,
    operands: &Operands<'_>,
    env: &Env,
) -> Result<Outcome, Error> {
    let Format::Decimal(format) = &call.format else { return Err(Error::Unsupported) };
    Ok(with_engine!(format, engine => run_in(engine, entry, operands, env)))
}

fn run_in<L: Layout>(
    engine: Engine<L>,
    entry: Entry,
    operands: &Operands<'_>,
    env: &Env,
) -> Outcome {
    let (left, right) = (operands.encodings[0].word(), operands.encodings[1].word());
    match entry {
        Entry::RemainderQuotient { nearest } => {
            let ((rest, quotient), flags) = engine.remainder_quotient(left, right, nearest, env);
            Outcome::new([bits(rest), Value::Natural(quotient.into())], flags)
        }
        Entry::Decode => {
            let (exponent, natural) = match engine.unpack(left) {
                Ok(Number::Finite(value)) => {
                    (value.exponent, Encoded::from_word(value.coefficient))
                }
                Ok(Number::Infinite(_)) => (0, Encoded::default()),
                Err(nan) => (0, Encoded::from_word(nan.payload)),
            };
            let (class, sign) =
                (Value::Class(engine.classify(left)), Value::Truth(engine.sign_bit(left)));
            let values = [class, sign, Value::Count(exponent.into()), Value::Natural(natural)];
            Outcome::new(values, Flags::NONE)
        }
        Entry::Quantize => single(engine.quantize(left, right, env)),
        Entry::SameQuantum => plain(Value::Truth(engine.same_quantum(left, right))),
        Entry::Quantum => single(engine.quantum(left, env)),
        Entry::Reduce => single(engine.reduce(left, env)),
    }
}
