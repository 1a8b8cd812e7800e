//! The decimal types: their agreement with the catalogue, and what only the typed interface has.

mod common;

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::*;
use common::{Random, Raw};

/// Returns any bits, or more often a datum with runs of digits and an exponent near 0 or an end of
/// the range.
fn operand<S: DecimalStandard<W, Bits: Raw>, const W: usize>(random: &mut Random) -> Float<S, W> {
    let (format, length) = (S::FORMAT, 1 + random.below(S::FORMAT.precision().into()));
    let spread = random.below(length + 3) as i32;
    let exponent = match random.below(12) {
        0 => return Float::from_bits(Raw::from_limbs([(); 8].map(|()| random.next()))),
        1 => return random.pick(&["inf", "-inf", "nan7", "-snan12", "-0.0"]).parse().unwrap(),
        2 => format.qmin() + spread,
        3 => format.qmax() - spread,
        _ => 2 - spread,
    };
    let alphabet = random.pick(&["0123456789", "09", "00005", "99994"]).as_bytes();
    let digits: String = (0..length).map(|_| char::from(random.pick(alphabet))).collect();
    format!("{}{digits}e{exponent}", random.pick(&["", "-"])).parse().unwrap()
}

fn bits<S: Standard<W, Bits: Raw>, const W: usize>(value: Float<S, W>) -> Value<'static> {
    Value::Bits(Encoded(value.to_bits().limbs()))
}

/// Holds a type equal to the catalogue, in which the same code takes the format as a value.
macro_rules! agreement {
    ($($test:ident $type:ident,)*) => {$(
        #[test]
        fn $test() {
            let (mut random, own) = (Random(9), Format::from($type::FORMAT));
            for _ in 0..4000 {
                let [a, b, c]: [$type; 3] = [(); 3].map(|()| operand(&mut random));
                let env = random.env(F32::FORMAT);
                let check = |name: &str, format, operands: &[Value<'_>], results: &[Value<'_>], flags| {
                    let outcome = Call::new(name, format).unwrap().apply(env, operands).unwrap();
                    assert_eq!((outcome.values(), outcome.flags), (results, flags), "{name} {operands:x?} {env:?}");
                };
                let (one, two) = (&[bits(a)][..], &[bits(a), bits(b)][..]);
                let (double, integer) = (F64::from_bits(random.encoding(F64::FORMAT)[0]), random.next());
                let text = format!("{a:e}");
                for (name, format, operands, (result, flags)) in [
                    ("add", own, two, a.add_with(b, env)),
                    ("sub", own, two, a.sub_with(b, env)),
                    ("mul", own, two, a.mul_with(b, env)),
                    ("div", own, two, a.div_with(b, env)),
                    ("sqrt", own, one, a.sqrt_with(env)),
                    ("mul_add", own, &[a, b, c].map(bits), a.mul_add_with(b, c, env)),
                    ("minimum_magnitude", own, two, a.minimum_magnitude_with(b, env)),
                    ("round_to_integral", own, one, a.round_to_integral_with(env)),
                    ("next_up", own, one, a.next_up_with(env)),
                    ("quantize", own, two, a.quantize_with(b, env)),
                    ("quantum", own, one, a.quantum_with(env)),
                    ("reduce", own, one, a.reduce_with(env)),
                    ("parse", own, &[Value::Text(&text)], $type::parse_with(&text, env).unwrap()),
                    (&format!("to_{own}"), F64::FORMAT.into(), &[bits(double)], double.convert_with(env)),
                    (&format!("to_{own}"), "u64".parse().unwrap(), &[Value::Bits(integer.into())], $type::from_int_with(integer, env)),
                ] {
                    check(name, format, operands, &[bits(result)], flags);
                }
                for (name, ((rest, quotient), flags)) in [
                    ("remainder_quotient", a.remainder_quotient_with(b, env)),
                    ("truncated_remainder_quotient", a.truncated_remainder_quotient_with(b, env)),
                ] {
                    check(name, own, two, &[bits(rest), Value::Natural(quotient.into())], flags);
                }
                let (ordering, flags) = a.compare_quiet_with(b, env);
                check("compare_quiet", own, two, &[Value::Ordering(ordering)], flags);
                check("same_quantum", own, two, &[Value::Truth(a.same_quantum(b))], Flags::NONE);
                let (result, flags) = a.convert_with::<F64>(env);
                check("to_f64", own, one, &[bits(result)], flags);
                let (result, flags) = a.convert_with::<D32Dpd>(env);
                check("to_d32dpd", own, one, &[bits(result)], flags);
                let (result, flags) = a.to_int_with::<i64>(env);
                let result = result.or_invalid(env.invalid_integer) as u64;
                check("to_i64", own, one, &[Value::Bits(result.into())], flags);

                for text in [format!("{a}"), format!("{a:?}"), text] {
                    let read: $type = text.parse().unwrap();
                    assert!(a.is_nan() || read.total_cmp(a).is_eq(), "{text} keeps the cohort");
                }
            }
        }
    )*};
}
agreement! {
    d32bid_agrees_with_the_catalogue D32Bid,
    d64bid_agrees_with_the_catalogue D64Bid,
    d64dpd_agrees_with_the_catalogue D64Dpd,
    d128bid_agrees_with_the_catalogue D128Bid,
    d128dpd_agrees_with_the_catalogue D128Dpd,
}

fn number(text: &str) -> D64Bid {
    text.parse().unwrap()
}

#[test]
fn the_constants_are_those_of_the_standard() {
    assert_eq!((D32Dpd::RADIX, D32Dpd::PRECISION, D32Dpd::EMIN, D32Dpd::EMAX), (10, 7, -95, 96));
    assert_eq!((D64Bid::PRECISION, D64Bid::EMIN, D64Bid::EMAX), (16, -383, 384));
    assert_eq!((D128Bid::PRECISION, D128Bid::EMIN, D128Bid::EMAX), (34, -6143, 6144));
    assert_eq!(D32Dpd::largest().to_bits(), 0x77F3_FCFF);
}

#[test]
fn a_sum_from_the_default_keeps_the_places_of_its_terms() {
    assert_eq!((D64Bid::default() + number("2.50")).to_string(), "2.50");
}

#[test]
fn formatting_follows_the_options() {
    let (price, small, large) = (number("-3.30"), number("12e-9"), number("50e2"));
    assert_eq!(format!("{price} {price:?} {price:e} {price:E}"), "-3.30 -3.30 -3.30e0 -3.30E0");
    assert_eq!(format!("{small} {small:?} {large} {large:.0}"), "0.000000012 1.2e-8 5.0e3 5000");
    assert_eq!(format!("{price:.4} {price:.0e} {large:+.1}"), "-3.3000 -3e0 +5000.0");
    assert_eq!(format!("{price:08} {price:*^9} {:>5}", number("inf")), "-0003.30 **-3.30**   inf");
    assert_eq!(format!("{:.2} {:.1e}", number("-0.004"), number("0e7")), "-0.00 0.0e0");
    assert_eq!(price.display(Notation::Hex).to_string(), "-3.30");

    let mut text = String::new();
    let flags = number("9.995").write_with(&mut text, Notation::Fixed(2), Rounding::TiesToEven);
    assert_eq!((&*text, flags), ("10.00", Ok(Flags::INEXACT | Flags::ROUNDED_UP)));
}

#[test]
fn malformed_text_is_refused_at_its_fault() {
    let unexpected = |offset| ParseError::Unexpected { offset };
    for (text, error) in [
        ("", ParseError::Empty),
        ("1e", ParseError::MissingDigit),
        ("1,50", unexpected(1)),
        ("-0x10", unexpected(2)),
        ("inf1", unexpected(0)),
        ("nan01234567", unexpected(10)),
    ] {
        assert_eq!(text.parse::<D32Bid>().err(), Some(error), "{text}");
    }
}

#[test]
fn every_limb_of_an_exact_value_counts() {
    // 2^1280 is 2.08158643...e385.
    let mut significand = [0; 21];
    significand[20] = 1;
    let exact = Exact { negative: false, exponent: -385, significand, sticky: false };
    assert_eq!(D32Bid::round(exact, Rounding::TowardPositive).0.to_string(), "2.081587");
}

#[test]
fn integers_convert_up_to_the_edge_of_their_word() {
    let wide = |text: &str| text.parse::<D128Bid>().unwrap();
    assert_eq!(wide("18446744073709551615.4").to_int(), ToInt::Value(u64::MAX));
    assert_eq!(wide("18446744073709551615.5").to_int::<u64>().value(), None);
    assert_eq!(wide("3e38").to_int(), ToInt::Value(3 * 10_u128.pow(38)));
    assert_eq!(wide("4e38").to_int::<u128>().value(), None);
    assert_eq!(wide("0e6111").to_int(), ToInt::Value(0_u8));
    assert_eq!(D32Bid::from_int(i128::MIN).to_string(), "-1.701412e38");
}

#[test]
#[ignore = "takes some seconds"]
fn every_root_of_decimal32_lies_between_its_squares() {
    for (coefficient, exponent) in (1..10_000_000).flat_map(|number| [(number, 0), (number, 1)]) {
        let exact = Exact { negative: false, exponent, significand: [coefficient], sticky: false };
        let (root, flags) = D32Bid::round(exact, Env::IEEE).0.sqrt_with(Rounding::TowardZero);
        let Decoded::Finite { exponent: last, significand: [root], .. } = root.decode() else {
            panic!("the root of {exact:?} is not finite");
        };
        let radicand = coefficient * 10_u64.pow((exponent - 2 * last) as u32);
        assert_eq!((root, flags.is_empty()), (radicand.isqrt(), root * root == radicand));
    }
}
