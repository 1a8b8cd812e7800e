//! The inspector, in every format.

use binade_interp::inspect::{Number, formats, read};
use binade_softfloat::Env;
use binade_softfloat::catalogue::{Encoded, Family, Format};
use proptest::prelude::*;

use crate::{assert_has, last_answer, seeded};

fn number(format: &str, hex: &str) -> Number {
    Number::from_hex(format.parse().unwrap(), hex).unwrap()
}

fn meanings(number: Number) -> String {
    let fields = number.inspect().fields.into_iter();
    fields
        .map(|field| format!("{} {}: {}", field.name, field.width, field.meaning))
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn fields_mean_what_the_standards_say() {
    let cases: [(&str, &str, &[&str]); 10] = [
        (
            "f32",
            "c1200000",
            &[
                "sign 1: -",
                "exponent 8: 130 - 127 = 3",
                "fraction 23: after a hidden 1, makes 1.25",
            ],
        ),
        ("f16", "0100", &["subnormal, so the exponent is -14", "after a hidden 0, makes 0.25"]),
        ("f64", "7ff0000000000005", &["a signaling NaN, with payload 5"]),
        ("f80", "3fff4000000000000000", &["integer bit 1: 0, though the exponent calls for 1"]),
        ("f8e4m3fnuz", "80", &["the pattern of -0 is this format's NaN"]),
        ("e8m0", "00", &["exponent 8: 0 - 127 = -127"]),
        ("uf11", "3e0", &["exponent 5: 15 - 15 = 0", "fraction 6: after a hidden 1, makes 1.5"]),
        (
            "d32dpd",
            "a23003d0",
            &["sign 1: -", "combination 11: exponent 99 - 101 = -2", "trailing 20: digits 000 750"],
        ),
        (
            "d64bid",
            "31c0000000000007",
            &["combination 13: exponent 398 - 398 = 0", "trailing 50: the rest of 7,"],
        ),
        (
            "ddgcc",
            "3ff0000000000000bc30000000000000",
            &["high exponent 11: 1023 - 1023 = 0", "low sign 1: -", "= -60"],
        ),
    ];
    for (format, hex, parts) in cases {
        assert_has(&meanings(number(format, hex)), parts);
    }
}

#[test]
fn a_very_long_expansion_is_abbreviated() {
    let least = number("f64", "1").inspect().exact.unwrap();
    let digits = format!("{:.750e}", f64::from_bits(1));
    assert_eq!(least, format!("{}…e-324 (751 digits)", &digits[..41]));
    // 2^-16494 has as many digits as 5^16494, which is floor(16494 log10 5) + 1.
    assert_has(
        &number("f128", "1").inspect().exact.unwrap(),
        &["6.4751751194380251109244389582276465524", "…e-4966 (11,529 digits)"],
    );
}

#[test]
fn in_each_small_format_a_step_outward_is_one_ulp() {
    for (name, format) in formats().filter(|(_, format)| format.width() <= 8 || !format.is_float())
    {
        let value = |number: Number| number.inspect().exact?.replace('…', "").parse::<f64>().ok();
        let mut steps = 0;
        for code in 0..1_u64 << (format.width() - u32::from(format.is_float())) {
            let inspection = Number { format, bits: code.into() }.inspect();
            if let (Some(here), Some(next)) =
                (value(inspection.number), inspection.above.and_then(value))
            {
                let exponent = inspection.ulp.as_ref().unwrap().split(['^', ' ']).nth(1).unwrap();
                assert_eq!(next - here, 2_f64.powi(exponent.parse().unwrap()), "{name} {code:x}");
                assert_eq!(inspection.above.unwrap().bits, (code + 1).into());
                steps += 1;
            }
        }
        assert!(steps >= 7, "{name}");
    }
}

#[test]
fn text_is_rounded_once_and_its_error_is_against_what_was_written() {
    let reading = |format: &str, text| read(format.parse().unwrap(), text, &Env::IEEE).unwrap();
    // Through f64 these would land on a tie, and go the other way.
    assert_eq!(reading("uf10", "1.01562500000000000000001").number.hex(), "1e1");
    assert_eq!(reading("e8m0", "1.49999999999999999999999").number.hex(), "7f");
    // 0.1 is 13421772.8 units of 2^-27.
    let error = reading("f32", "0.1").error.unwrap();
    assert_eq!(
        [error.absolute, error.ulps.unwrap(), error.relative.unwrap()],
        ["+1.49e-9", "+0.2", "1.5e-8"]
    );
    assert_eq!(reading("d128bid", "1e-6000").error.unwrap().absolute, "0");
    assert_eq!(reading("f16", "1e99999999999999999999").error, None);
    assert_eq!(
        reading("f16", &format!("1.{}", "3".repeat(100_000))).error.unwrap().ulps.unwrap(),
        "-0.333"
    );
    assert!(read("f16".parse().unwrap(), "1..2", &Env::IEEE).is_err());
}

#[test]
fn formats_lists_every_format_of_the_catalogue() {
    for source in
        [":formats 0.1", ":formats 1.0d64dpd / 3.0", ":formats 0.1ddgcc", ":formats @to_uf11(0.1)"]
    {
        let table = last_answer(&[source]);
        for (name, _) in Format::named().filter(|(_, format)| format.family() != Family::Integer) {
            let row = table.split(&format!(" {name} ")).last().unwrap();
            assert!(row.split(' ').nth(2).unwrap().starts_with("0"), "{name} in {table}");
        }
    }
    let table = last_answer(&[":formats 0.1"]);
    assert_has(
        &table,
        &[
            "f16 11 bits 0.0999755859375 -2.44e-5",
            "d32bid 7 digits 0.1 exact",
            "e8m0 1 bit 0.125 +0.025 25%",
        ],
    );
    // A variable has been rounded already.
    assert_has(
        &last_answer(&["let x = 0.1", ":formats x"]),
        &["f64 53 bits 0.100000000000000005… exact"],
    );
    assert_has(
        &last_answer(&[":round down", ":formats 70_000"]),
        &["f16 11 bits 65504 -4496 6.42% overflow"],
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_fields_of_any_encoding_spell_it(limbs: [u64; 8], bit in 0..512_u32) {
        for (name, format) in formats() {
            let all: String = limbs.iter().map(|limb| format!("{limb:064b}")).collect();
            let bits = &all[..format.width() as usize];
            let ones = bits.bytes().rev().zip(0..).filter(|&(digit, _)| digit == b'1');
            let number = ones.fold(Number { format, bits: Encoded::default() }, |number, (_, bit)| number.flip(bit));
            let fields = number.inspect().fields;
            prop_assert_eq!(fields.iter().map(|field| &*field.digits).collect::<String>(), bits, "{}", name);
            prop_assert!(fields.windows(2).all(|pair| pair[0].low == pair[1].low + pair[1].width));
            prop_assert_eq!(number.flip(bit) == number, bit >= format.width());
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_f32_has_the_digits_and_neighbours_that_rust_gives_it(float in prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL) {
        let inspection = number("f32", &format!("{:x}", float.to_bits())).inspect();
        let digits = |text: &str| text.split('e').next().unwrap().replace(['.', '-'], "").trim_matches('0').to_owned();
        let exact = inspection.exact.unwrap();
        prop_assert_eq!(digits(&exact), digits(&format!("{float:.120e}")));
        prop_assert_eq!(exact.parse::<f32>(), Ok(float));
        let bits = |next: Option<Number>| next.map(|next| next.bits.0[0] as u32);
        prop_assert_eq!([inspection.below, inspection.above].map(bits), [float.next_down(), float.next_up()].map(|next| Some(next.to_bits())));
    }
}
