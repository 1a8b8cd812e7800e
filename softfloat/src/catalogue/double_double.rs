//! The double-double formats and their operations.

use super::operations::{self, ONE, conversion, flagged, shared};
use super::run::{Operands, single};
use super::{Call, Error, Family, Format, Kind, Operation, Outcome};
use crate::double_double::{PairEngine, QdFunction};
use crate::engine::Scalar;
use crate::{DoubleDoubleFormat, Env};

const PAIR: Family = Family::DoubleDouble;
const GCC: Format = Format::DoubleDouble(DoubleDoubleFormat::Gcc);
const QD: Format = Format::DoubleDouble(DoubleDoubleFormat::Qd);

#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    /// From one pair to another.
    Convert,
    Square,
    Reciprocal,
    Power,
    Root,
}

const fn both(name: &str, clause: &'static str) -> Operation {
    shared(name, PAIR, clause)
}

const fn only(format: Format, name: &str, clause: &'static str) -> Operation {
    Operation { only: Some(format), ..both(name, clause) }
}

const fn of_qd(
    name: &'static str,
    clause: &'static str,
    operands: &'static [Kind],
    entry: Entry,
) -> Operation {
    let entry = operations::Entry::DoubleDouble(entry);
    Operation { source: PAIR, only: Some(QD), ..flagged(name, clause, operands, ONE, entry) }
}

#[rustfmt::skip]
pub(super) const OPERATIONS: &[Operation] = &[
    both("classify", "17:2"),
    both("is_sign_negative", "17:2"),
    both("is_canonical", "17:2a"),

    both("compare_quiet", "17:3"),
    both("compare_signaling", "17:3"),
    both("equal_quiet", "17:3"),
    both("less_quiet", "17:3"),
    both("less_equal_quiet", "17:3"),
    both("equal_signaling", "17:3"),
    both("less_signaling", "17:3"),
    both("less_equal_signaling", "17:3"),
    both("total_cmp", "17:3a"),
    both("total_cmp_magnitude", "17:3a"),

    both("minimum", "17:3b"),
    both("maximum", "17:3b"),
    both("minimum_number", "17:3b"),
    both("maximum_number", "17:3b"),
    both("minimum_magnitude", "17:3b"),
    both("maximum_magnitude", "17:3b"),
    both("minimum_magnitude_number", "17:3b"),
    both("maximum_magnitude_number", "17:3b"),
    both("min_num", "17:3b"),
    both("max_num", "17:3b"),
    both("min_num_magnitude", "17:3b"),
    both("max_num_magnitude", "17:3b"),

    both("neg", "17:4"),
    both("abs", "17:4"),
    both("copy_sign", "17:4"),
    both("payload", "17:4a"),
    both("from_payload", "17:4a"),
    both("from_payload_signaling", "17:4a"),

    both("round", "17:5"),
    conversion("convert", "17:6", PAIR, Family::Binary),
    conversion("convert", "17:6", Family::Binary, PAIR),
    conversion("convert", "17:6", PAIR, Family::Decimal),
    conversion("convert", "17:6", Family::Decimal, PAIR),
    Operation {
        entry: operations::Entry::DoubleDouble(Entry::Convert),
        ..conversion("convert", "17:6", PAIR, PAIR)
    },
    conversion("to_int", "17:6", PAIR, Family::Integer),
    conversion("from_int", "17:6", Family::Integer, PAIR),
    both("round_to_integral", "17:6a"),
    both("scale_b", "17:6a"),
    both("log_b", "17:6a"),

    only(GCC, "add", "17:8"),
    only(GCC, "sub", "17:8"),
    only(GCC, "mul", "17:9"),
    only(GCC, "div", "17:10"),
    only(GCC, "sqrt", "17:11"),
    only(GCC, "truncated_remainder", "17:12"),
    only(GCC, "remainder", "17:13"),
    only(GCC, "mul_add", "17:14"),
    only(GCC, "next_up", "17:15"),
    only(GCC, "next_down", "17:15"),

    only(QD, "add", "17:16"),
    only(QD, "sub", "17:16"),
    only(QD, "mul", "17:17"),
    only(QD, "div", "17:17a"),
    only(QD, "sqrt", "17:18"),
    only(QD, "truncated_remainder", "17:19"),
    only(QD, "remainder", "17:19"),
    only(QD, "mul_add", "17:20"),
    only(QD, "next_up", "17:20a"),
    only(QD, "next_down", "17:20a"),
    of_qd("sqr", "17:21", ONE, Entry::Square),
    of_qd("inv", "17:21", ONE, Entry::Reciprocal),
    of_qd("npwr", "17:21a", &[Kind::Bits, Kind::Count], Entry::Power),
    of_qd("nroot", "17:22", &[Kind::Bits, Kind::Count], Entry::Root),

    both("parse", "17:23"),
    both("print", "17:24"),
    both("print_fixed", "17:24a"),
    both("print_scientific", "17:24a"),
    both("print_exact", "17:24a"),
    both("print_hex", "17:24a"),
];

pub(super) fn run(
    _: &Call,
    entry: Entry,
    operands: &Operands<'_>,
    env: &Env,
) -> Result<Outcome, Error> {
    let (engine, bits) = (PairEngine(DoubleDoubleFormat::Qd), operands.encodings[0].word());
    let count = i32::try_from(operands.count).or(Err(Error::Operands))?;
    let function = match entry {
        Entry::Convert => return Ok(single(engine.convert(bits, engine, env))),
        Entry::Square => QdFunction::Square,
        Entry::Reciprocal => QdFunction::Power(-1),
        Entry::Power => QdFunction::Power(count),
        Entry::Root => QdFunction::Root(count),
    };
    Ok(single(function.apply(bits, false, env)))
}

pub(super) const FORMATS: &[(&str, Format)] = &[("ddgcc", GCC), ("ddqd", QD)];

macro_rules! with_engine {
    ($format:expr, $engine:ident => $body:expr) => {{
        let $engine = crate::double_double::PairEngine(*$format);
        $body
    }};
}
pub(super) use with_engine;
