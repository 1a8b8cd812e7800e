//! The cells whose peer is MPFR, given the range and the subnormals of the format.

use std::cell::{LazyCell, RefCell};
use std::ffi::CString;
use std::hint::black_box;
use std::ptr::null_mut;

use binade_softfloat::{BinaryStandard, Decoded, Env, F16, F80, F128, F256, F512, Float};
use binade_softfloat_verify::bench::{Mix, Pass, Row, Table, over};
use gmp_mpfr_sys::mpfr::{self, mpfr_t, rnd_t::RNDN};
use rug::float::Special;
use rug::integer::Order;

use crate::operands::{map, printable, triples};

const WIDE: Row = Row { name: "wide", peer: "MPFR", target: 1.5 };
const WIDE_TEXT: Row = Row { name: "other-text", peer: "MPFR", target: 2.0 };

fn to_mpfr<S: BinaryStandard<W>, const W: usize>(value: Float<S, W>) -> rug::Float {
    let mut magnitude = rug::Float::new(Float::<S, W>::PRECISION);
    match value.decode::<8>() {
        Decoded::Finite { exponent, significand, .. } => {
            magnitude += rug::Integer::from_digits(&significand, Order::Lsf);
            magnitude <<= exponent;
        }
        Decoded::Zero { .. } => {}
        Decoded::Infinity { .. } => rug::Assign::assign(&mut magnitude, Special::Infinity),
        _ => rug::Assign::assign(&mut magnitude, Special::Nan),
    }
    if value.is_sign_negative() { -magnitude } else { magnitude }
}

/// Runs a pass with the range of a format. `operation` writes its result and returns its ternary
/// value.
fn in_range<S: BinaryStandard<W>, const W: usize, T>(
    operands: &[T],
    mut operation: impl FnMut(*mut mpfr_t, &T) -> i32,
) -> f64 {
    let mut result = rug::Float::new(Float::<S, W>::PRECISION);
    // SAFETY: the result outlives the calls, and the operands are within the range that is set.
    unsafe {
        let (result, usual) = (result.as_raw_mut(), (mpfr::get_emin(), mpfr::get_emax()));
        mpfr::set_emin((Float::<S, W>::EMIN - Float::<S, W>::PRECISION as i32 + 2).into());
        mpfr::set_emax((Float::<S, W>::EMAX + 1).into());
        let time =
            over(operands, |operand| mpfr::subnormalize(result, operation(result, operand), RNDN))(
            );
        mpfr::set_emin(usual.0);
        mpfr::set_emax(usual.1);
        time
    }
}

fn arithmetic<S: BinaryStandard<W>, const W: usize>(table: &mut Table, mix: Mix, _: Float<S, W>) {
    let (all, env) = (triples::<S, W>(mix), black_box(&Env::IEEE));
    let theirs = LazyCell::new(|| map(&all, |&[a, b, c]| [a, b, c, a.abs()].map(to_mpfr)));
    let positive = map(&all, |[a, ..]| a.abs());
    let mut cell =
        |work: &str, ours: Pass<'_>, peer: fn(*mut mpfr_t, [*const mpfr_t; 4]) -> i32| {
            let peer = &mut || {
                in_range::<S, W, _>(&theirs, |result, values| {
                    peer(result, values.each_ref().map(rug::Float::as_raw))
                })
            };
            table.time(WIDE, mix, &format!("f{W} {work}"), ours, peer);
        };
    // SAFETY: `in_range` passes a live result, and the operands are borrowed for the call.
    unsafe {
        cell("add", &mut over(&all, |[a, b, _]| a.add_with(*b, env)), |result, [a, b, ..]| {
            mpfr::add(result, a, b, RNDN)
        });
        cell("mul", &mut over(&all, |[a, b, _]| a.mul_with(*b, env)), |result, [a, b, ..]| {
            mpfr::mul(result, a, b, RNDN)
        });
        cell("div", &mut over(&all, |[a, b, _]| a.div_with(*b, env)), |result, [a, b, ..]| {
            mpfr::div(result, a, b, RNDN)
        });
        cell("sqrt", &mut over(&positive, |a| a.sqrt_with(env)), |result, [.., a]| {
            mpfr::sqrt(result, a, RNDN)
        });
        cell(
            "fma",
            &mut over(&all, |[a, b, c]| a.mul_add_with(*b, *c, env)),
            |result, [a, b, c, _]| mpfr::fma(result, a, b, c, RNDN),
        );
    }
}

fn text<S: BinaryStandard<W>, const W: usize>(table: &mut Table, mix: Mix, _: Float<S, W>) {
    let values = LazyCell::new(|| printable::<S, W>(mix));
    let (theirs, buffer) =
        (LazyCell::new(|| map(&values, |&value| to_mpfr(value))), RefCell::new([0; 200]));
    let print = |value: &rug::Float| {
        // SAFETY: a length of 0 asks for the digits that read back, which are fewer than the buffer
        // holds.
        unsafe {
            mpfr::get_str(buffer.borrow_mut().as_mut_ptr(), &mut 0, 10, 0, value.as_raw(), RNDN)
        }
    };
    table.time(
        WIDE_TEXT,
        mix,
        &format!("f{W} print"),
        &mut || over(&values, |value| value.shortest())(),
        &mut || over(&theirs, print)(),
    );

    let texts = LazyCell::new(|| map(&values, |value| format!("{value:?}")));
    let terminated = LazyCell::new(|| map(&texts, |text| CString::new(text.as_str()).unwrap()));
    // SAFETY: the text is terminated, and `in_range` passes a live result.
    let parse = |result, text: &CString| unsafe {
        mpfr::strtofr(result, text.as_ptr(), null_mut(), 10, RNDN)
    };
    let ours = &mut || over(&texts, |text| text.parse::<Float<S, W>>())();
    table.time(WIDE_TEXT, mix, &format!("f{W} parse"), ours, &mut || {
        in_range::<S, W, _>(&terminated, parse)
    });
}

pub fn run(table: &mut Table, mix: Mix) {
    arithmetic(table, mix, F256::default());
    arithmetic(table, mix, F512::default());
    text(table, mix, F16::default());
    text(table, mix, F80::default());
    text(table, mix, F128::default());
    text(table, mix, F256::default());
}
