//! The typed interface, whose operators take the host's unit.

use binade_softfloat::catalogue::Format;
use binade_softfloat::{
    Algorithm, Decoded, DoubleDouble, DoubleDoubleFormat, Env, Exact, F64, Flags, Gcc, Notation,
    Qd, Rounding, Tie,
};
use binade_softfloat_verify::{Item, Request};

fn shared<A: Algorithm>(request: &Request) -> Option<u128> {
    let [a, b, c] = request.low_bits().map(DoubleDouble::<A>::from_bits);
    let result = match request.name() {
        _ if request.env != DoubleDouble::<A>::ENV => return None,
        "add" => a + b,
        "sub" => a - b,
        "mul" => a * b,
        "div" => a / b,
        "sqrt" => a.sqrt(),
        "remainder" => a.remainder(b),
        "truncated_remainder" => a % b,
        "mul_add" => a.mul_add(b, c),
        "next_up" => a.next_up(),
        "next_down" => a.next_down(),
        _ => return None,
    };
    Some(result.to_bits())
}

/// Answers a request by the plain method of its name, if it is in the default mode of the type.
pub fn without_flags(request: &Request) -> Option<Item> {
    let [bits, count, _] = request.low_bits();
    let value = DoubleDouble::<Qd>::from_bits(bits);
    Some(Item::bits(match (request.call.format(), request.name()) {
        (Format::DoubleDouble(DoubleDoubleFormat::Gcc), _) => shared::<Gcc>(request)?,
        _ if request.env != DoubleDouble::<Qd>::ENV => return None,
        (_, "sqr") => value.sqr().to_bits(),
        (_, "inv") => value.inv().to_bits(),
        (_, "npwr") => value.npwr(count as i32).to_bits(),
        (_, "nroot") => value.nroot(count as i32).to_bits(),
        _ => shared::<Qd>(request)?,
    }))
}

fn pair(high: f64, low: f64) -> DoubleDouble<Gcc> {
    DoubleDouble::<Gcc>::from_parts(F64::from(high), F64::from(low))
}

#[test]
fn each_algorithm_has_the_constants_of_its_reference() {
    type Ibm = DoubleDouble<Gcc>;
    assert_eq!((Ibm::RADIX, Ibm::PRECISION, Ibm::ENV), (2, 106, Env::POWER_PC));
    assert_eq!((DoubleDouble::<Qd>::PRECISION, DoubleDouble::<Qd>::ENV), (104, Env::X86_SSE));
}

#[test]
fn the_longest_value_is_decoded_and_rounded_back() {
    let value = pair(-f64::MAX, -f64::from_bits(1));
    // (2^53 - 1) × 2^2045 + 1, in units of 2^-1074.
    let mut significand = [0; 33];
    (significand[0], significand[31], significand[32]) = (1, 7 << 61, (1 << 50) - 1);
    assert_eq!(value.decode(), Decoded::Finite { negative: true, exponent: -1074, significand });
    assert_eq!(pair(-0.0, 0.0).decode::<33>(), Decoded::Zero { negative: true });

    // In 80 limbs, the lowest of which is far below any pair.
    let mut limbs = [0; 80];
    limbs[47..].copy_from_slice(&significand);
    let mut exact =
        Exact { negative: true, exponent: -1074 - 64 * 47, significand: limbs, sticky: false };
    let round = |exact| {
        let (rounded, flags) = DoubleDouble::<Gcc>::round::<80>(exact, Rounding::TowardNegative);
        (rounded.to_bits(), flags)
    };
    assert_eq!(round(exact), (value.to_bits(), Flags::NONE));
    exact.significand[0] = 1;
    assert_eq!(round(exact), (value.to_bits() + 1, Flags::INEXACT | Flags::ROUNDED_UP));
}

#[test]
fn a_conversion_between_pairs_keeps_a_far_low_half() {
    let value = pair(1e300, 1e-300);
    assert_eq!(value.convert::<DoubleDouble<Qd>>().to_bits(), value.to_bits());
}

#[test]
fn formatting_follows_its_options() {
    let value = pair(-2.0, -0.5);
    assert_eq!(format!("{value} {value:?} {value:E} {value:x}"), "-2.5 -2.5 -2.5E0 -0x1.4p+1");
    assert_eq!(
        format!("{value:07.2} {:>+6} {:+}", -value, pair(1.0, f64::NAN)),
        "-002.50   +2.5 NaN"
    );
    // The low half has a unit of 1/4, so both texts read back, and they are equally near.
    let tie = pair(2_f64.powi(110), 2_f64.powi(50) + 0.25);
    let text = |rule| tie.display(Notation::ShortestPositional(rule)).to_string();
    assert_eq!(text(Tie::Even), format!("{}.2", (1_u128 << 110) + (1 << 50)));
    assert_eq!(text(Tie::Away), format!("{}.3", (1_u128 << 110) + (1 << 50)));
}
