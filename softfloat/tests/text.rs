//! Text: syntax, layout, hostile input, and cost.

mod common;

use std::time::{Duration, Instant};

use binade_softfloat::*;
use common::{Random, Raw};

#[test]
fn errors_name_the_cause() {
    let unexpected = |offset| ParseError::Unexpected { offset };
    for (text, error) in [
        ("", ParseError::Empty),
        ("-", ParseError::MissingDigit),
        (".", ParseError::MissingDigit),
        ("1e+", ParseError::MissingDigit),
        ("0x", ParseError::MissingDigit),
        ("0x1p", ParseError::MissingDigit),
        (" 1", unexpected(0)),
        ("1 ", unexpected(1)),
        ("+-1", unexpected(1)),
        ("1_000", unexpected(1)),
        ("1.2.3", unexpected(3)),
        ("1e5.0", unexpected(3)),
        ("0x1g", unexpected(3)),
        ("infinit", unexpected(0)),
        ("1.00000000é", unexpected(10)),
    ] {
        assert_eq!(text.parse::<F32>().unwrap_err(), error, "{text}");
    }
}

#[test]
fn syntax_is_rust_s_and_nothing_panics() {
    let pieces = [
        "0",
        "1",
        "9",
        "00000000",
        "99999999999",
        ".",
        "e",
        "E",
        "-",
        "+",
        "0x",
        "p",
        "f",
        "inf",
        "NaN",
        "é",
        "\0",
        ":",
        "/",
    ];
    let mut random = Random(3);
    for _ in 0..100_000 {
        let text: String = (0..random.below(7)).map(|_| random.pick(&pieces)).collect();
        let ours = text.parse::<F64>().ok().map(F64::to_bits);
        if !text.contains('x') {
            assert_eq!(ours, text.parse::<f64>().ok().map(f64::to_bits), "{text}");
        }
        let others = [
            text.parse::<F4E2M1Fn>().is_ok(),
            text.parse::<Float<Binary<28, B11Fnuz>, 100>>().is_ok(),
        ];
        assert_eq!(others, [ours.is_some(); 2], "{text}");
    }
}

/// A quadratic step would take minutes on each of these.
#[test]
fn a_million_digits_cost_linear_time() {
    fn check<S: BinaryStandard<W>, const W: usize>(_: Float<S, W>) {
        let (zeros, nines, one) =
            ("0".repeat(1_000_000), "9".repeat(1_000_000), Float::<S, W>::from_int(1));
        let up =
            |text: String| Float::<S, W>::parse_with(&text, Rounding::TowardPositive).unwrap().0;
        assert_eq!(up(format!("1.{zeros}")), one);
        assert_eq!(up(format!("1.{zeros}1")), one.next_up());
        assert_eq!(up(format!("0x1.{zeros}1")), one.next_up());
        assert_eq!(up(format!("-0.{nines}")), -one.next_down());
        assert_eq!(up(format!("{zeros}1{zeros}e-1000000")), one);
        assert_eq!(up(format!("0.{zeros}1e{zeros}1000001")), one);
        assert_eq!(up(format!("1e-{nines}")), Float::default().next_up());
        assert_eq!(up(format!("0e{nines}")), Float::default());
        assert!(up(format!("1e{nines}")).is_infinite());
    }
    let start = Instant::now();
    check(F64::default());
    check(F512::default());
    assert!(start.elapsed() < Duration::from_secs(20));
}

#[test]
fn layouts_are_rust_s() {
    let mut random = Random(4);
    for round in 0..20_000 {
        let (ours, places) =
            (F64::from_bits(random.encoding(F64::FORMAT)[0]), random.below(25) as usize);
        let rust = f64::from(ours);
        macro_rules! same {
            ($($format:literal)*) => {$(assert_eq!(format!($format, ours), format!($format, rust));)*};
        }
        same!("{:.places$}" "{:.places$e}" "{:+030.places$E}" "{:*^31.1}" "{:<9.0}");
        if round % 50 == 0 {
            same!("{:.1100}" "{:.800e}");
        }
        // Rust breaks a tie between shortest strings the other way.
        if ours.shortest().map(|digits| digits.digits().to_owned())
            == ours.shortest_with(Tie::Away).map(|digits| digits.digits().to_owned())
        {
            same!("{}" "{:?}" "{:e}" "{:+26?}");
        }
    }
    let tie = F32::from(2_097_152.0 + 0.25);
    assert_eq!(
        format!("{tie} {}", tie.display(Notation::Shortest(Tie::Away))),
        "2097152.2 2097152.3"
    );
}

#[test]
fn text_reads_back() {
    fn check<S: BinaryStandard<W, Bits: Raw>, const W: usize>(
        _: Float<S, W>,
        notations: &[Notation],
    ) {
        let mut random = Random(5);
        let values =
            (0..300).map(|_| Float::<S, W>::from_bits(Raw::from_limbs(random.encoding(S::FORMAT))));
        for value in values.filter(|value| value.is_finite() && value.is_canonical()) {
            for &notation in notations {
                let text = value.display(notation).to_string();
                let (read, flags) = Float::<S, W>::parse_with(&text, Env::IEEE).unwrap();
                assert_eq!(read.to_bits(), value.to_bits(), "{text}");
                assert!(
                    matches!(notation, Notation::Shortest(_)) || !flags.contains(Flags::INEXACT),
                    "{text}"
                );
            }
        }
    }
    let all = [Notation::Shortest(Tie::Even), Notation::Hex, Notation::Exact];
    check(F8E4M3Fn::default(), &all);
    check(F80::default(), &all);
    check(F128::default(), &all);
    check(F512::default(), &all[..2]);
    check(Float::<Binary<28>, 64>::default(), &all[..2]);
}

#[test]
fn long_expansions_are_refused_or_abbreviated() {
    // 2^-4194790, as Python's `decimal` has it.
    let least = F512::default().next_up();
    assert_eq!(
        least.write_with(&mut String::new(), Notation::Exact, Rounding::ToOdd),
        Err(PrintError::TooLong)
    );
    assert_eq!(
        least.display(Notation::Exact).to_string(),
        "2.423754834369658062768391121490044353886...e-1262758"
    );
    assert_eq!(format!("{least:.3}"), "0.000");
}

#[test]
fn a_near_boundary_beyond_the_stack_needs_the_heap() {
    // The exact text of 2^-40000 is 5^40000, shifted.
    let mut limbs = vec![1_u64];
    for _ in 0..4000 {
        let mut carry = 0;
        for limb in &mut limbs {
            let product = *limb * 5_u64.pow(10) + carry;
            (*limb, carry) = (product % 1_000_000_000, product / 1_000_000_000);
        }
        limbs.extend((carry > 0).then_some(carry));
    }
    let text = limbs.iter().rev().map(|limb| format!("{limb:09}")).collect::<String>() + "e-40000";
    let exact = (F256::from_int(1).scale_b(-40_000), Flags::NONE);
    assert_eq!(
        F256::parse_with(&text, Env::IEEE),
        if cfg!(feature = "alloc") { Ok(exact) } else { Err(ParseError::TooClose) }
    );
}
