//! The kernels, beside SimSIMD and a plain loop, and with flags beside themselves without.

use std::hint::black_box;

use binade_softfloat::{BF16, Env, F16, F32, Lanes, Rounding};
use binade_softfloat_verify::bench::{Row, Table};
use simsimd::SpatialSimilarity;

use crate::operands::{COUNT, MOST, Operands, slices};

type Wide = Lanes<F32, 64>;

const LONG: Row = Row { name: "kernels", peer: "simsimd or a loop", target: 1.0 / 1.1 };
const NARROW: Row = Row { name: "kernels-narrow", peer: "simsimd", ..LONG };
const SHORT: Row = Row { name: "kernels-short", ..LONG };
pub const FLAGS: Row = Row { name: "vector-flags", peer: "ours without flags", target: 1.0 / 6.0 };
const DIRECTED: Row = Row { name: "kernels-directed", peer: "our engine", target: 1.0 };

/// What a careful programmer writes: eight partial sums, which the compiler keeps in registers.
#[inline(never)]
fn plain_loop(x: &[f32], y: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((xs, x_rest), (ys, y_rest)) = (x.as_chunks::<8>(), y.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (x, y) in xs.iter().zip(ys) {
        (0..8).for_each(|lane| sums[lane] += term(x[lane], y[lane]));
    }
    let rest = x_rest.iter().zip(y_rest).map(|(&x, &y)| term(x, y));
    sums.into_iter().chain(rest).sum()
}

pub fn run(table: &mut Table, operands: &Operands) {
    let Operands { mix, x, y } = operands;
    let (env, up) = black_box((Env::IEEE, Env::IEEE.with_rounding(Rounding::TowardPositive)));
    macro_rules! kernels {
        ($($plain:ident $with:ident($($vector:ident),*) = $by_loop:expr, $by_library:expr;)*) => {$(
            for length in [8, 64, 1024, 16_384, MOST] {
                let work = format!("{} {length}", stringify!($plain));
                let mut ours = slices(length, |at| Wide::$plain($(&$vector[at.clone()]),*));
                let mut by_loop = slices(length, |at| $by_loop(&x[at.clone()], &y[at]));
                let mut by_library = slices(length, |at| $by_library(&x[at.clone()], &y[at]));
                let is_fused = work.contains("fused");
                let mut peer = || if is_fused { by_loop().min(by_library()) } else { by_loop() };
                table.time(if length < 1024 { SHORT } else { LONG }, *mix, &work, &mut ours, &mut peer);
                let mut flagged = slices(length, |at| Wide::$with($(&$vector[at.clone()],)* env));
                table.time(FLAGS, *mix, &work, &mut flagged, &mut ours);
            }
        )*};
    }
    let dot = |x, y| plain_loop(x, y, |x, y| x * y);
    let distance = |x, y| plain_loop(x, y, |x, y| (x - y) * (x - y));
    let norm = |x, _| plain_loop(x, x, |x, _| x * x).sqrt();
    let library_norm = |x, _| f32::dot(x, x).map(f64::sqrt);
    kernels! {
        dot dot_with(x, y) = dot, f32::dot;
        dot_fused dot_fused_with(x, y) = dot, f32::dot;
        distance_square distance_square_with(x, y) = distance, f32::l2sq;
        distance_square_fused distance_square_fused_with(x, y) = distance, f32::l2sq;
        norm norm_with(x) = norm, library_norm;
        norm_fused norm_fused_with(x) = norm, library_norm;
    }

    for width in [8, 64] {
        let (query, mut ours, mut theirs) = (&y[..width], vec![0.0_f32; 128], vec![0.0_f32; 128]);
        table.time(
            SHORT,
            *mix,
            &format!("dot_rows {width}"),
            &mut slices(128 * width, |at| Wide::dot_rows(&x[at], query, black_box(&mut ours))),
            &mut slices(128 * width, |at| {
                let rows = black_box(&mut theirs).iter_mut().zip(x[at].chunks(query.len()));
                rows.for_each(|(result, row)| *result = dot(row, query));
            }),
        );
    }

    let engine = binade_softfloat::EngineOnly(up);
    table.time(
        DIRECTED,
        *mix,
        "dot 16384",
        &mut slices(16_384, |at| Wide::dot_with(&x[at.clone()], &y[at], up)),
        &mut slices(16_384, |at| Wide::dot_with(&x[at.clone()], &y[at], engine)),
    );

    macro_rules! narrow {
        ($($ours:ident $theirs:ident),*) => {$(
            let [x, y] = [&operands.x, &operands.y].map(|values| -> Vec<$ours> {
                values[..COUNT].iter().map(|&value| F32::from(value).convert()).collect()
            });
            let [their_x, their_y] = [&x, &y].map(|values| -> Vec<_> {
                values.iter().map(|value| simsimd::$theirs(value.to_bits())).collect()
            });
            for length in [1024, COUNT] {
                table.time(
                    NARROW,
                    *mix,
                    &format!("dot_fused {} {length}", stringify!($theirs)),
                    &mut slices(length, |at| Wide::dot_fused(&x[at.clone()], &y[at])),
                    &mut slices(length, |at| simsimd::$theirs::dot(&their_x[at.clone()], &their_y[at])),
                );
            }
        )*};
    }
    narrow!(BF16 bf16, F16 f16);
}
