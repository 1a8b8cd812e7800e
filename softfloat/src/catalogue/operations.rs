//! The operations: their names, clauses, operands and results.

use super::Kind::{Bits, Class, Count, Natural, Ordering, Printed, Slice, Text, Truth};
use super::{Family, Format, Kind, decimal, double_double, elementary, kernels};
use crate::binary::{Arithmetic, MinMax, Term};

/// One entry of the catalogue. A [`Call`](super::Call) runs it.
///
/// The operands and results are those of the method of the same name, in order, with these points
/// to note.
///
/// - `round` takes the sign, exponent, significand and sticky bit of an [`Exact`](crate::Exact).
/// - `decode` gives the class, the sign, and then the exponent and significand of a finite value, 0
///   and the payload of a NaN, or two zeros.
/// - A conversion to an integer type gives [`ToInt::or_invalid`](crate::ToInt::or_invalid) under
///   the behaviour.
/// - `total_cmp` and `total_cmp_magnitude` read [`Env::total_order`](crate::Env::total_order).
/// - `print` and its kin write a [`Notation`](crate::Notation): `Shortest` with ties to even,
///   `Fixed`, `Scientific`, `Exact` and `Hex`. The second and third take a number of places, and
///   use the direction.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    /// The name of the method. The protocol uses it too, except for a conversion.
    pub name: &'static str,
    /// The clause of the specification that defines it.
    pub clause: &'static str,
    /// The formats to which it applies.
    pub source: Family,
    /// The formats to which it converts, if it is a conversion.
    pub target: Option<Family>,
    /// The kinds of its operands.
    pub operands: &'static [Kind],
    /// The kinds of its results.
    pub results: &'static [Kind],
    /// Whether it reports flags.
    pub has_flags: bool,
    /// The one format of the family to which it applies, if it does not apply to all.
    pub(super) only: Option<Format>,
    pub(super) entry: Entry,
}

impl Operation {
    /// Tells whether the operation takes encodings of a format.
    #[must_use]
    pub fn applies_to(&self, format: Format) -> bool {
        self.source == format.family() && self.only.is_none_or(|only| only == format)
    }
}

/// What an operation asks of the engine.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    Arithmetic(Arithmetic),
    Remainder {
        nearest: bool,
    },
    RemainderQuotient {
        nearest: bool,
    },
    /// With `accepts`, a predicate: true for less, or for equal, as each is set.
    Compare {
        signaling: bool,
        accepts: Option<[bool; 2]>,
    },
    TotalCmp {
        magnitude: bool,
    },
    MinMax(MinMax),
    RoundToIntegral,
    Convert,
    Round,
    ScaleB,
    LogB,
    Next {
        down: bool,
    },
    Neg,
    Abs,
    CopySign,
    Payload,
    FromPayload {
        signaling: bool,
    },
    Classify,
    IsCanonical,
    IsSignNegative,
    Decode,
    Augmented(Arithmetic),
    Sum(Term),
    ScaledProduct(Term),
    Parse,
    Print,
    PrintFixed,
    PrintScientific,
    PrintExact,
    PrintHex,
    Decimal(decimal::Entry),
    DoubleDouble(double_double::Entry),
    Elementary(elementary::Entry),
    Kernel(kernels::Entry),
}

pub(super) const fn flagged(
    name: &'static str,
    clause: &'static str,
    operands: &'static [Kind],
    results: &'static [Kind],
    entry: Entry,
) -> Operation {
    Operation {
        name,
        clause,
        source: Family::Binary,
        target: None,
        operands,
        results,
        has_flags: true,
        only: None,
        entry,
    }
}

pub(super) const fn quiet(
    name: &'static str,
    clause: &'static str,
    operands: &'static [Kind],
    results: &'static [Kind],
    entry: Entry,
) -> Operation {
    Operation { has_flags: false, ..flagged(name, clause, operands, results, entry) }
}

pub(super) const fn conversion(
    name: &'static str,
    clause: &'static str,
    source: Family,
    target: Family,
) -> Operation {
    Operation { source, target: Some(target), ..flagged(name, clause, ONE, ONE, Entry::Convert) }
}

const fn predicate(name: &'static str, signaling: bool, less: bool, equal: bool) -> Operation {
    flagged(
        name,
        "14.3:3",
        TWO,
        &[Truth],
        Entry::Compare { signaling, accepts: Some([less, equal]) },
    )
}

const fn choice(name: &'static str, clause: &'static str, operation: MinMax) -> Operation {
    flagged(name, clause, TWO, ONE, Entry::MinMax(operation))
}

pub(super) const ONE: &[Kind] = &[Bits];
pub(super) const TWO: &[Kind] = &[Bits, Bits];

/// Returns the entry that a family shares with the binary formats, under a clause of its own.
pub(super) const fn shared(name: &str, source: Family, clause: &'static str) -> Operation {
    let mut index = 0;
    while !BINARY[index].name.eq_ignore_ascii_case(name) {
        index += 1;
    }
    Operation { source, clause, ..BINARY[index] }
}

const TABLES: [&[Operation]; 5] = [
    BINARY,
    decimal::OPERATIONS,
    double_double::OPERATIONS,
    elementary::OPERATIONS,
    kernels::OPERATIONS,
];

/// Every operation, in the order of the specification.
pub static OPERATIONS: &[Operation] = &{
    const COUNT: usize =
        TABLES[0].len() + TABLES[1].len() + TABLES[2].len() + TABLES[3].len() + TABLES[4].len();
    let (mut all, mut table, mut filled) = ([BINARY[0]; COUNT], 0, 0);
    while table < TABLES.len() {
        let room = all.split_at_mut(filled).1.split_at_mut(TABLES[table].len()).0;
        room.copy_from_slice(TABLES[table]);
        (filled, table) = (filled + room.len(), table + 1);
    }
    all
};

#[rustfmt::skip]
const BINARY: &[Operation] = &[
    flagged("add", "14.1:1", TWO, ONE, Entry::Arithmetic(Arithmetic::Add)),
    flagged("sub", "14.1:2", TWO, ONE, Entry::Arithmetic(Arithmetic::Sub)),
    flagged("mul", "14.1:3", TWO, ONE, Entry::Arithmetic(Arithmetic::Mul)),
    flagged("div", "14.1:4", TWO, ONE, Entry::Arithmetic(Arithmetic::Div)),
    flagged("sqrt", "14.1:5", ONE, ONE, Entry::Arithmetic(Arithmetic::Sqrt)),
    flagged("mul_add", "14.1:6", &[Bits, Bits, Bits], ONE, Entry::Arithmetic(Arithmetic::MulAdd)),

    flagged("remainder", "14.2:1", TWO, ONE, Entry::Remainder { nearest: true }),
    flagged("truncated_remainder", "14.2:2", TWO, ONE, Entry::Remainder { nearest: false }),
    flagged("remainder_quotient", "14.2:3", TWO, &[Bits, Natural], Entry::RemainderQuotient { nearest: true }),
    flagged("truncated_remainder_quotient", "14.2:3", TWO, &[Bits, Natural], Entry::RemainderQuotient { nearest: false }),

    flagged("compare_quiet", "14.3:1", TWO, &[Ordering], Entry::Compare { signaling: false, accepts: None }),
    flagged("compare_signaling", "14.3:2", TWO, &[Ordering], Entry::Compare { signaling: true, accepts: None }),
    predicate("equal_quiet", false, false, true),
    predicate("less_quiet", false, true, false),
    predicate("less_equal_quiet", false, true, true),
    predicate("equal_signaling", true, false, true),
    predicate("less_signaling", true, true, false),
    predicate("less_equal_signaling", true, true, true),
    quiet("total_cmp", "14.3:4", TWO, &[Ordering], Entry::TotalCmp { magnitude: false }),
    quiet("total_cmp_magnitude", "14.3:5", TWO, &[Ordering], Entry::TotalCmp { magnitude: true }),

    choice("minimum", "14.4:1", MinMax::MINIMUM),
    choice("maximum", "14.4:1", MinMax::MINIMUM.reversed()),
    choice("minimum_number", "14.4:2", MinMax::MINIMUM_NUMBER),
    choice("maximum_number", "14.4:2", MinMax::MINIMUM_NUMBER.reversed()),
    choice("minimum_magnitude", "14.4:3", MinMax::MINIMUM.by_magnitude()),
    choice("maximum_magnitude", "14.4:3", MinMax::MINIMUM.reversed().by_magnitude()),
    choice("minimum_magnitude_number", "14.4:4", MinMax::MINIMUM_NUMBER.by_magnitude()),
    choice("maximum_magnitude_number", "14.4:4", MinMax::MINIMUM_NUMBER.reversed().by_magnitude()),
    choice("min_num", "14.4:5", MinMax::MIN_NUM),
    choice("max_num", "14.4:5", MinMax::MIN_NUM.reversed()),
    choice("min_num_magnitude", "14.4:6", MinMax::MIN_NUM.by_magnitude()),
    choice("max_num_magnitude", "14.4:6", MinMax::MIN_NUM.reversed().by_magnitude()),

    flagged("round_to_integral", "14.5:1", ONE, ONE, Entry::RoundToIntegral),

    conversion("convert", "14.6:1", Family::Binary, Family::Binary),
    conversion("to_int", "14.6:2", Family::Binary, Family::Integer),
    conversion("from_int", "14.6:3", Family::Integer, Family::Binary),
    flagged("round", "14.6:4", &[Truth, Count, Natural, Truth], ONE, Entry::Round),
    conversion("encode_scale", "14.6:5", Family::Binary, Family::Scale),
    conversion("decode_scale", "14.6:5", Family::Scale, Family::Binary),
    conversion("encode_channel", "14.6:6", Family::Binary, Family::Channel),
    conversion("decode_channel", "14.6:6", Family::Channel, Family::Binary),

    flagged("scale_b", "14.7:1", &[Bits, Count], ONE, Entry::ScaleB),
    flagged("log_b", "14.7:2", ONE, ONE, Entry::LogB),
    flagged("next_up", "14.7:3", ONE, ONE, Entry::Next { down: false }),
    flagged("next_down", "14.7:3", ONE, ONE, Entry::Next { down: true }),
    quiet("neg", "14.7:4", ONE, ONE, Entry::Neg),
    quiet("abs", "14.7:4", ONE, ONE, Entry::Abs),
    quiet("copy_sign", "14.7:4", TWO, ONE, Entry::CopySign),
    quiet("payload", "14.7:5", ONE, ONE, Entry::Payload),
    quiet("from_payload", "14.7:6", ONE, ONE, Entry::FromPayload { signaling: false }),
    quiet("from_payload_signaling", "14.7:6", ONE, ONE, Entry::FromPayload { signaling: true }),
    quiet("classify", "14.7:7", ONE, &[Class], Entry::Classify),
    quiet("is_canonical", "14.7:7", ONE, &[Truth], Entry::IsCanonical),
    quiet("is_sign_negative", "14.7:7", ONE, &[Truth], Entry::IsSignNegative),
    quiet("decode", "14.7:8", ONE, &[Class, Truth, Count, Natural], Entry::Decode),

    flagged("augmented_add", "14.8:1", TWO, TWO, Entry::Augmented(Arithmetic::Add)),
    flagged("augmented_sub", "14.8:1", TWO, TWO, Entry::Augmented(Arithmetic::Sub)),
    flagged("augmented_mul", "14.8:2", TWO, TWO, Entry::Augmented(Arithmetic::Mul)),

    flagged("sum", "14.9:1", &[Slice], ONE, Entry::Sum(Term::Value)),
    flagged("dot", "14.9:2", &[Slice, Slice], ONE, Entry::Sum(Term::Product)),
    flagged("sum_square", "14.9:3", &[Slice], ONE, Entry::Sum(Term::Square)),
    flagged("sum_abs", "14.9:3", &[Slice], ONE, Entry::Sum(Term::Magnitude)),
    flagged("scaled_product", "14.9:4", &[Slice], &[Bits, Count], Entry::ScaledProduct(Term::Value)),
    flagged("scaled_product_sum", "14.9:5", &[Slice, Slice], &[Bits, Count], Entry::ScaledProduct(Term::Sum)),
    flagged("scaled_product_difference", "14.9:5", &[Slice, Slice], &[Bits, Count], Entry::ScaledProduct(Term::Difference)),

    flagged("parse", "15:1", &[Text], ONE, Entry::Parse),
    quiet("print", "15:3", ONE, &[Printed], Entry::Print),
    quiet("print_fixed", "15:4", &[Bits, Count], &[Printed], Entry::PrintFixed),
    quiet("print_scientific", "15:5", &[Bits, Count], &[Printed], Entry::PrintScientific),
    quiet("print_exact", "15:6", ONE, &[Printed], Entry::PrintExact),
    quiet("print_hex", "15:7", ONE, &[Printed], Entry::PrintHex),
];
