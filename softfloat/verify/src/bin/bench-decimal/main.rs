//! Times the decimal formats beside Intel's library (BID) and decNumber (DPD), with flags and a
//! behaviour that is chosen at run time, and prints the ratios, worst first.
//!
//! With arguments, only the cells whose label has one of the words of each argument are timed, and
//! words are split at commas: `bench-decimal bid,bid-cents d64 add`.

mod operands;

use std::hint::black_box;

use binade_softfloat::{D64Bid, D64Dpd, D128Bid, D128Dpd, Env, F64};
use binade_softfloat_verify::bench::{Mix, Row, Table, over};
use binade_softfloat_verify::decimal::intel::{bid64, bid128};
use dec::{Context, Decimal, Decimal64, Decimal128};
use operands::{Kind, triples};

const fn intel(name: &'static str) -> Row {
    Row { name, peer: "Intel", target: 2.0 }
}

const fn dec_number(name: &'static str) -> Row {
    Row { name, peer: "decNumber", target: 2.0 }
}

const ROWS: [(Kind, Mix, Row, Row); 4] = [
    (Kind::Full, Mix::Normal, intel("bid"), dec_number("dpd")),
    (Kind::Mixed, Mix::Normal, intel("bid-mixed"), dec_number("dpd-mixed")),
    (Kind::Cents, Mix::Normal, intel("bid-cents"), dec_number("dpd-cents")),
    (Kind::Edges, Mix::Edges, intel("bid"), dec_number("dpd")),
];

/// The operations beyond arithmetic, which should be no slower than the peer's.
const OTHERS: Row = Row { target: 1.0, ..intel("bid-other") };

/// decNumber has a square root only for numbers of any length, so it is kept out of the means.
const ROOTS: Row = dec_number("dpd-sqrt");

/// Times a cell for each pair of expressions, in which the triples are named by the patterns.
macro_rules! cells {
    ($table:ident, $row:expr, $mix:expr, $width:literal, $ours:expr, $theirs:expr;
     $($work:literal $names:pat => $our:expr, $their:expr;)*) => {$(
        $table.time(
            $row,
            $mix,
            concat!($width, " ", $work),
            &mut over($ours, |&$names| $our),
            &mut over($theirs, |&$names| $their),
        );
    )*};
}

macro_rules! width {
    ($name:ident $width:literal: $bid:ident $intel:ident, $dpd:ident $dec:ident) => {
        fn $name(table: &mut Table, (kind, mix, bid, dpd): (Kind, Mix, Row, Row)) {
            let (env, direction, flags) = (black_box(&Env::IEEE), black_box(0), &mut 0);
            let ours: &[[$bid; 3]] = &triples(kind);
            let theirs: &Vec<_> = &ours.iter().map(|triple| triple.map($bid::to_bits)).collect();
            let magnitude = (-$bid::from_bits(0)).to_bits() - 1;
            cells! { table, bid, mix, $width, ours, theirs;
                "add" [a, b, _] => a.add_with(b, env), $intel::add(a, b, direction, flags);
                "mul" [a, b, _] => a.mul_with(b, env), $intel::mul(a, b, direction, flags);
                "div" [a, b, _] => a.div_with(b, env), $intel::div(a, b, direction, flags);
                "sqrt" [a, ..] => a.abs().sqrt_with(env), $intel::sqrt(a & magnitude, direction, flags);
                "fma" [a, b, c] => a.mul_add_with(b, c, env), $intel::fma(a, b, c, direction, flags);
            }
            if kind == Kind::Mixed {
                cells! { table, OTHERS, mix, $width, ours, theirs;
                    "less" [a, b, _] => a.less_quiet_with(b, env), $intel::quiet_less(a, b, flags);
                    "quantize" [a, b, _] =>
                        a.quantize_with(b, env), $intel::quantize(a, b, direction, flags);
                    "remainder" [a, b, _] => a.remainder_with(b, env), $intel::rem(a, b, flags);
                    "integral" [a, ..] =>
                        a.round_to_integral_with(env), $intel::round_integral_exact(a, direction, flags);
                    "to_i64" [a, ..] => a.to_int_with::<i64>(env), $intel::to_int64_xrnint(a, flags);
                    "to_f64" [a, ..] =>
                        a.convert_with::<F64>(env), $intel::to_binary64(a, direction, flags);
                }
                let doubles: &Vec<F64> = &ours.iter().map(|[a, ..]| a.convert()).collect();
                cells! { table, OTHERS, mix, $width, doubles, doubles;
                    "from_f64" a =>
                        a.convert_with::<$bid>(env), $intel::from::binary64(a.into(), direction, flags);
                }
            }

            let ours: &[[$dpd; 3]] = &triples(kind);
            let their = |value: $dpd| $dec::from_ne_bytes(value.to_bits().to_ne_bytes());
            let theirs: &Vec<_> = &ours.iter().map(|triple| triple.map(their)).collect();
            let mut context = Context::<$dec>::default();
            cells! { table, dpd, mix, $width, ours, theirs;
                "add" [a, b, _] => a.add_with(b, env), context.add(a, b);
                "mul" [a, b, _] => a.mul_with(b, env), context.mul(a, b);
                "div" [a, b, _] => a.div_with(b, env), context.div(a, b);
                "fma" [a, b, c] => a.mul_add_with(b, c, env), context.fma(a, b, c);
            }
            if kind == Kind::Full {
                let mut context = Context::<Decimal<12>>::default();
                context.set_precision($dpd::PRECISION as usize).expect("36 digits fit");
                context.set_min_exponent($dpd::EMIN as isize).expect("the exponent is in range");
                context.set_max_exponent($dpd::EMAX as isize).expect("the exponent is in range");
                let mut root = |mut number: Decimal<12>| {
                    context.abs(&mut number);
                    context.sqrt(&mut number);
                    number
                };
                // The peer is too slow for its branches to matter.
                cells! { table, ROOTS, mix, $width, ours, &theirs[..1024];
                    "sqrt" [a, ..] => a.abs().sqrt_with(env), root(a.into());
                }
            }
        }
    };
}
width!(decimal64 "d64": D64Bid bid64, D64Dpd Decimal64);
width!(decimal128 "d128": D128Bid bid128, D128Dpd Decimal128);

fn main() {
    let mut table = Table::from_arguments();
    for row in ROWS {
        decimal64(&mut table, row);
        decimal128(&mut table, row);
    }
    table.print();
}
