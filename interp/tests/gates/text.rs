//! `std.fmt32` against Rust's `{:?}`, `{:.N}` and `parse`. `TEXT_ROUNDS` repeats the comparison on
//! further inputs, some 25,000 a round.

use std::collections::HashMap;

use binade_softfloat::{F32, Notation, Rounding, Tie};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{ENGINES, run};

/// A call of `std.fmt32`.
#[derive(Clone, Debug)]
enum Request {
    Shortest(f32),
    Fixed(f32, usize),
    Text(String),
    Decimal(i64, i64),
}
use Request::{Decimal, Fixed, Shortest, Text};

const PROGRAM: &str = r#"
const std = @import("std");

fn fixed(bits: u32, places: i64) {
    let mut out: [u8; 128] = [0; 128];
    let x = @from_bits(f32, bits);
    let length = if places < 0 {
        std.fmt32.f32_into(inout out, x)
    } else {
        std.fmt32.f32_fixed_into(inout out, x, places)
    };
    println(std.fmt32.text_of(borrow out, length));
}

fn read(text: str) {
    let parsed = std.fmt32.f32_of_text(text);
    if parsed.ok { @dbg(@to_bits(parsed.value)); } else { @dbg("refused"); }
}

fn scale(digits: i64, exponent: i64) { @dbg(@to_bits(std.fmt32.f32_of_decimal(digits, exponent))); }
"#;

impl Request {
    fn in_rue(&self) -> String {
        match self {
            Shortest(value) => format!("fixed({}, -1);\n", value.to_bits()),
            Fixed(value, places) => format!("fixed({}, {places});\n", value.to_bits()),
            Text(text) => format!("read({text:?});\n"),
            Decimal(digits, exponent) => format!("scale({digits}, {exponent});\n"),
        }
    }

    fn in_rust(&self) -> String {
        match self {
            Shortest(value) => format!("{value:?}"),
            Fixed(value, places) => format!("{value:.places$}"),
            Text(text) => reading(text.parse().ok()),
            Decimal(digits, exponent) => Text(format!("{digits}e{exponent}")).in_rust(),
        }
    }
}

fn reading(value: Option<f32>) -> String {
    let bits = |value: f32| if value.is_nan() { 0x7FC0_0000 } else { value.to_bits() };
    value.map_or("refused".into(), |value| bits(value).to_string())
}

/// Any bits, or few significant ones, which make ties between shortest texts.
fn value(random: &mut TestRng) -> f32 {
    let bits: u32 = random.random();
    match random.random_range(0..4) {
        0 => f32::from_bits(bits & u32::MAX << random.random_range(12..24)),
        1 => (bits >> 8) as f32 / 4.0,
        _ => f32::from_bits(bits),
    }
}

/// Up to 40 random digits, with a point among them, a sign and an exponent.
fn numeral(random: &mut TestRng) -> String {
    let length = random.random_range(1..=40);
    let mut digits: String = (0..length).map(|_| random.random_range('0'..='9')).collect();
    digits.insert(random.random_range(0..=length), '.');
    let sign = ["", "-", "+"][random.random_range(0..3)];
    format!("{sign}{digits}e{}", random.random_range(-70..=40))
}

/// A midpoint between two values, exactly, a digit beyond, and cut short to either side.
fn around_a_midpoint(random: &mut TestRng) -> [String; 4] {
    let low = f32::from_bits(random.random_range(0..0x7F7F_FFFF));
    let midpoint = (f64::from(low) + f64::from(low.next_up())) / 2.0;
    let exact = format!("{midpoint:.120e}");
    let (digits, exponent) = exact.split_once('e').unwrap();
    let places = random.random_range(13..=17);
    let (beyond, cut) =
        (format!("{digits}1e{exponent}"), format!("{}e{exponent}", &digits[..places + 2]));
    [beyond, cut, format!("{midpoint:.places$e}"), exact]
}

fn requests(round: u8) -> Vec<Request> {
    let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[round; 32]);
    let mut all = Vec::new();
    for value in [
        0.0,
        f32::MAX,
        f32::MIN_POSITIVE,
        1e-45,
        1e-4,
        1e16,
        9.5,
        0.999_999_94,
        f32::INFINITY,
        f32::NAN,
    ] {
        for value in [value, -value, value.next_down()] {
            all.extend([Shortest(value), Fixed(value, 0), Fixed(value, 3), Fixed(value, 60)]);
        }
    }
    let spellings = "|.|+|-|e|1e|1e+|e1|.e1|5.|.5|-.5E+1| 1|1 |1_0|0x10|1f32|--1|+-1|1.2.3|١|inf|-INF|+Infinity|infinit|\
        nan|-NaN|snan|nan(1)|-0|0e99999999999999999999|1e99999999999999999999|-1e-99999999999999999999|\
        3.40282356779733661637539395458142568447e38|3.40282356779733661637539395458142568448e38|7.0064923216240853e-46|7.0064923216240854e-46";
    all.extend(spellings.split('|').map(|text| Text(text.into())));
    all.push(Text(format!("0.{}7e301", "0".repeat(300))));
    for digits in [0, 1, -1, 16_777_217, i64::MAX, i64::MIN] {
        all.extend([0, 38, -45, -64, i64::MAX, i64::MIN].map(|exponent| Decimal(digits, exponent)));
    }
    for _ in 0..2500 {
        let places = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 20, 45, 60][random.random_range(0..13)];
        // An odd multiple of 2^-(places + 1) ends in a 5 just past the last place.
        let tie = (random.random_range(0..1 << 23) | 1) as f32 / 2_f32.powi(places as i32 + 1);
        let digits = random.random::<i64>() >> random.random_range(0..63);
        all.extend([Shortest(value(random)), Shortest(value(random)), Text(numeral(random))]);
        all.extend([Fixed(value(random), places), Fixed(tie, places)]);
        all.push(Decimal(digits, random.random_range(-66..=40)));
        all.extend(around_a_midpoint(random).map(Text));
    }
    all
}

/// The requests whose answers are not Rust's.
fn mismatches(requests: &[Request], answers: Vec<String>) -> Vec<(&Request, String)> {
    assert_eq!(requests.len(), answers.len());
    requests.iter().zip(answers).filter(|(request, answer)| request.in_rust() != *answer).collect()
}

#[test]
fn every_text_is_rusts() {
    let rounds = std::env::var("TEXT_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for requests in (0..rounds).map(requests) {
        let calls: String = requests.iter().map(Request::in_rue).collect();
        for engine in ENGINES {
            let (_, output) =
                run(&format!("{PROGRAM}fn main() {{\n{calls}}}"), &HashMap::new(), engine);
            let wrong = mismatches(&requests, output.lines().map(String::from).collect());
            assert!(wrong.is_empty(), "{} mismatches, first {:?}", wrong.len(), wrong[0]);
        }
    }
}

fn written(value: f32, notation: Notation, rounding: Rounding) -> String {
    let mut text = String::new();
    F32::from(value).write_with(&mut text, notation, rounding).unwrap();
    text
}

/// The digits of the shortest text, less one.
fn shortest_places(value: f32) -> u32 {
    F32::from(value).shortest().map_or(0, |shortest| shortest.digits().len() as u32 - 1)
}

/// Rust's layout of a text in scientific notation, if that reads back as `value`.
fn laid_out(text: String, value: f32) -> Option<String> {
    (text.parse() == Ok(value)).then(|| format!("{:?}", text.parse::<f64>().unwrap()))
}

/// A fault gives the answers that it changes.
type Fault = fn(&Request) -> Option<String>;

#[rustfmt::skip]
const FAULTS: [(&str, Fault); 7] = [
    ("a tie between shortest texts goes down", |request| {
        let &Shortest(value) = request else { return None };
        Some(written(value, Notation::Shortest(Tie::Even), Rounding::TiesToEven))
    }),
    ("printing stops a digit late", |request| {
        let &Shortest(value) = request else { return None };
        laid_out(written(value, Notation::Scientific(shortest_places(value) + 1), Rounding::TiesToAway), value)
    }),
    ("a shortest text is not the nearest", |request| {
        let &Shortest(value) = request else { return None };
        laid_out(written(value, Notation::Scientific(shortest_places(value)), Rounding::AwayFromZero), value)
    }),
    ("fixed notation rounds ties up", |request| {
        let &Fixed(value, places) = request else { return None };
        Some(written(value, Notation::Fixed(places as u32), Rounding::TiesToAway))
    }),
    ("parsing rounds ties up", |request| {
        let Text(text) = request else { return None };
        text.parse::<f32>().ok()?;
        Some(reading(Some(F32::parse_with(text, Rounding::TiesToAway).ok()?.0.into())))
    }),
    ("parsing drops the digits past the 120th", |request| {
        let Text(text) = request else { return None };
        let (digits, exponent) = text.split_once('e').filter(|_| !text.starts_with("0.0"))?;
        Some(reading(format!("{}e{exponent}", digits.get(..121)?).parse().ok()))
    }),
    ("parsing rounds a short text through f64", |request| {
        let Text(text) = request else { return None };
        (text.len() <= 22).then(|| reading(text.parse::<f64>().ok().map(|wide| wide as f32)))
    }),
];

#[test]
fn each_planted_fault_is_caught_many_times() {
    let requests = requests(0);
    for (name, fault) in FAULTS {
        let answers =
            requests.iter().map(|request| fault(request).unwrap_or_else(|| request.in_rust()));
        let count = mismatches(&requests, answers.collect()).len();
        println!("{name}: {count} of {}", requests.len());
        assert!(count >= 20, "{name}: only {count} mismatches");
    }
}
