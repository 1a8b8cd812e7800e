//! Times the elementary functions beside CORE-MATH and MPFR, and prints the ratios, worst first.
//!
//! Arguments choose cells as those of `bench` do: `bench-elementary libm f64 exp,log normal`.
#![allow(unsafe_code, reason = "MPFR is a C library")]

mod operands;

use std::hint::black_box;

use binade_softfloat::{BinaryStandard, Env, F32, F64, F128, F256, F512, Flags, Float};
use binade_softfloat_verify::bench::{Mix, Row, Table, over};
use gmp_mpfr_sys::mpfr::{self, mpfr_t, rnd_t::RNDN};

use operands::{cases, to_mpfr};

const LIBM: Row = Row { name: "libm", peer: "CORE-MATH", target: 0.5 };
const NARROW: Row = Row { name: "elementary", peer: "MPFR", target: 10.0 };
const QUAD: Row = Row { name: "elementary-quad", peer: "MPFR", target: 4.0 };
const WIDE: Row = Row { name: "elementary-wide", peer: "MPFR", target: 2.0 };

/// The cases of a cell, and those that MPFR is given. Its time does not depend on prediction.
const CASES: usize = 65_536;
const MPFR_CASES: usize = 2048;

type Ours<T> = fn(T, T, i64, &Env) -> (T, Flags);
type Theirs = unsafe fn(*mut mpfr_t, *const mpfr_t, *const mpfr_t, i64) -> i32;

/// Lists each method beside MPFR's function.
fn functions<S: BinaryStandard<W>, const W: usize>()
-> Vec<(&'static str, Ours<Float<S, W>>, Theirs)> {
    macro_rules! list {
        ($x:ident $y:ident $n:ident: $($ours:ident $theirs:ident $(($other:ident))?),*) => {
            vec![$((
                stringify!($ours).trim_end_matches("_with"),
                |$x, $y, $n, env| $x.$ours($($other,)? env),
                // SAFETY: the caller passes live numbers.
                |result, $x, $y, $n| unsafe { mpfr::$theirs(result, $x, $($other,)? RNDN) },
            )),*]
        };
    }
    list!(x _y _n:
        exp_with exp, exp2_with exp2, exp10_with exp10,
        expm1_with expm1, exp2m1_with exp2m1, exp10m1_with exp10m1,
        log_with log, log2_with log2, log10_with log10,
        logp1_with log1p, log2p1_with log2p1, log10p1_with log10p1,
        sinh_with sinh, cosh_with cosh, tanh_with tanh,
        asinh_with asinh, acosh_with acosh, atanh_with atanh,
        sin_with sin, cos_with cos, tan_with tan,
        sin_pi_with sinpi, cos_pi_with cospi, tan_pi_with tanpi,
        asin_with asin, acos_with acos, atan_with atan,
        asin_pi_with asinpi, acos_pi_with acospi, atan_pi_with atanpi,
        atan2_with atan2(_y), atan2_pi_with atan2pi(_y), pow_with pow(_y), powr_with powr(_y),
        pown_with pow_sj(_n), rootn_with rootn_si(_n), compound_with compound_si(_n),
        hypot_with hypot(_y), reciprocal_sqrt_with rec_sqrt
    )
}

/// Times every function with its flags, under a behaviour that is chosen at run time.
fn flagged<S: BinaryStandard<W>, const W: usize>(
    table: &mut Table,
    row: Row,
    mix: Mix,
    _: Float<S, W>,
) {
    for (name, ours, theirs) in functions::<S, W>() {
        let work = format!("f{W} {name}");
        if !table.wants(row, mix, &work) {
            continue;
        }
        let (all, env) = (cases::<S, W>(name, mix, CASES), black_box(Env::IEEE));
        let some: Vec<_> =
            all[..MPFR_CASES].iter().map(|&(x, y, n)| (to_mpfr(x), to_mpfr(y), n)).collect();
        let mut result = rug::Float::new(Float::<S, W>::PRECISION);
        table.time(
            row,
            mix,
            &work,
            &mut over(&all, |&(x, y, n)| ours(x, y, n, &env)),
            // SAFETY: the three numbers are borrowed for the call.
            &mut over(&some, |(x, y, n)| unsafe {
                theirs(result.as_raw_mut(), x.as_raw(), y.as_raw(), *n)
            }),
        );
    }
}

/// Times the plain methods.
fn plain(table: &mut Table, mix: Mix) {
    macro_rules! cells {
        ($type:ident $host:ident $y:ident: $($ours:ident $theirs:ident $(($other:ident))?),*) => {$(
            let work = concat!(stringify!($host), " ", stringify!($ours));
            if table.wants(LIBM, mix, work) {
                let all: Vec<($type, $type, i64)> = cases(stringify!($ours), mix, CASES);
                let ours = &mut over(&all, |&(x, $y, _)| x.$ours($($other)?));
                let theirs = &mut over(&all, |&(x, $y, _)| core_math::$theirs(x.into(), $($other.into())?));
                table.time(LIBM, mix, work, ours, theirs);
            }
        )*};
    }
    cells!(F32 f32 _y: exp expf, log logf, sin sinf, cos cosf, pow powf(_y));
    cells!(F64 f64 _y: exp exp, log log, sin sin, cos cos, pow pow(_y));
}

fn main() {
    let mut table = Table::from_arguments();
    for mix in Mix::ALL {
        plain(&mut table, mix);
        flagged(&mut table, NARROW, mix, F32::default());
        flagged(&mut table, NARROW, mix, F64::default());
        flagged(&mut table, QUAD, mix, F128::default());
        flagged(&mut table, WIDE, mix, F256::default());
        flagged(&mut table, WIDE, mix, F512::default());
    }
    table.print();
}
