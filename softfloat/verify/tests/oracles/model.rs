//! Every entry of the catalogue against the model, in named formats and in random ones.

use std::cell::RefCell;

use binade_softfloat::catalogue::{Call, Format, OPERATIONS};
use binade_softfloat::{BinaryFormat, Env, F128, F160, F256, IntegerFormat, Specials};
use binade_softfloat_verify::model::{self, Refusal};
use binade_softfloat_verify::{Gate, Generator, Item, Request};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rug::Integer;

/// Runs `check` on `cases` inputs, each with a generator of its own. `PROPTEST_RNG_SEED` chooses other inputs.
pub fn property<T: std::fmt::Debug>(
    title: &str,
    cases: u32,
    inputs: impl Strategy<Value = T>,
    check: impl Fn(&mut Gate, &mut Generator, T),
) {
    let mut config =
        Config { cases, failure_persistence: None, max_shrink_iters: 50, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(754);
    }
    let gate = RefCell::new(Gate::default());
    let outcome =
        TestRunner::new(config).run(&(inputs, any::<u64>().no_shrink()), |(input, seed)| {
            let gate = &mut gate.borrow_mut();
            check(gate, &mut Generator::new(seed), input);
            let faults = gate.take_faults();
            prop_assert!(faults.is_empty(), "\n{faults}");
            Ok(())
        });
    outcome.unwrap_or_else(|failure| panic!("{title}: {failure}"));
    gate.into_inner().finish(title);
}

/// Returns how many cases a call is worth, beside one that neither rounds nor takes long.
pub fn weight(call: &Call) -> u32 {
    match call.operation().name {
        "add" | "sub" | "mul" | "div" | "sqrt" | "mul_add" => 12,
        "parse" | "remainder_quotient" | "round_to_integral" => 2,
        _ => 1,
    }
}

fn check_calls(gate: &mut Gate, generator: &mut Generator, calls: impl IntoIterator<Item = Call>) {
    for call in calls.into_iter().filter(model::covers) {
        for _ in 0..weight(&call) {
            let env = generator.behavior();
            gate.check(&generator.request(call, env));
        }
    }
}

#[test]
fn every_entry_of_the_catalogue_has_an_oracle() {
    let calls: Vec<_> = Format::named().flat_map(|(_, format)| Call::all(format)).collect();
    for operation in OPERATIONS {
        let call = calls.iter().find(|call| std::ptr::eq(call.operation(), operation));
        let call = call.unwrap_or_else(|| panic!("no named format has `{}`", operation.name));
        if !model::covers(call) {
            continue;
        }
        let request = Generator::new(1).request(*call, Env::IEEE);
        let reply = model::apply(call, &request.env, &request.values());
        assert_ne!(reply, Err(Refusal::NoOracle), "the model lacks `{}`", operation.name);
    }
}

#[test]
fn named_formats() {
    let formats: Vec<Vec<_>> =
        Format::named().map(|(_, format)| Call::all(format).collect()).collect();
    property("named formats", 200, Just(()), |gate, generator, ()| {
        check_calls(gate, generator, formats.iter().flatten().copied());
    });
}

/// Any valid layout, with many whose width or precision is near the end of a word.
fn layouts() -> impl Strategy<Value = Format> {
    use Specials::*;
    let near_word = (1..=8_u32, 0..12_u32).prop_map(|(words, spare)| 64 * words - spare);
    let widths = prop_oneof![4..=16_u32, 4..=140_u32, 4..=512_u32, near_word];
    let specials = select(&[Ieee, Ieee, NoInf, Fnuz, B11Fnuz, Finite, X87]);
    (widths, prop_oneof![2..=8_u32, 2..=28_u32], specials).prop_filter_map(
        "the layout has no fraction",
        |(width, exponent_bits, specials)| {
            BinaryFormat::new(width, exponent_bits, specials).ok().map(Format::Binary)
        },
    )
}

#[test]
fn custom_layouts() {
    let integers = (prop_oneof![1..=70_u32, 1..=512_u32], any::<bool>())
        .prop_filter_map("no such type", |(width, signed)| IntegerFormat::new(width, signed));
    property(
        "custom layouts",
        3000,
        (layouts(), layouts(), integers),
        |gate, generator, (format, other, integer)| {
            let others = [other, Format::Integer(integer)]
                .into_iter()
                .chain(Format::named().map(|(_, named)| named));
            let conversions = others.flat_map(|other| [(format, other), (other, format)]);
            let conversions =
                conversions.filter_map(|(source, target)| Call::conversion(source, target).ok());
            let own = Call::all(format).filter(|call| call.operation().target.is_none());
            check_calls(gate, generator, own.chain(conversions));
        },
    );
}

/// The generators avoid these texts, which take tens of thousands of digits.
#[test]
fn texts_at_the_ends_of_wide_formats() {
    let mut gate = Gate::default();
    for format in [F128::FORMAT, F160::FORMAT, F256::FORMAT] {
        let mut check = |name, operand| {
            let call = Call::new(name, Format::Binary(format)).unwrap();
            gate.check(&Request { call, env: Env::IEEE, operands: vec![operand] });
        };
        check("print_exact", Item::bits(1_u64));

        // Half the least subnormal, and the midpoint at which a result overflows.
        let (precision, one) = (format.precision(), Integer::from(1));
        let places = precision + format.emin().unsigned_abs();
        let least = Integer::from(Integer::u_pow_u(5, places));
        let greatest = ((one << (precision + 1)) - 1) << (format.emax().unsigned_abs() - precision);
        for (digits, places) in [(least, places), (greatest, 0)] {
            for step in -1..=1 {
                let nudged: Integer = digits.clone() * 10 + step;
                check("parse", Item::Text(format!("{nudged}e-{}", places + 1)));
            }
        }
    }
    gate.report("long texts");
}
