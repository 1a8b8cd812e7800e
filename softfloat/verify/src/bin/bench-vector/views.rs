//! Views, blocks and `Lanes`, beside the loop that computes the same on the host's floats.

use std::cell::Cell;
use std::hint::black_box;

use binade_softfloat::block::{Chain, Steps};
use binade_softfloat::elementwise::{
    Abs, Difference, MinimumNumber, Product, RoundToIntegral, Splat, Sum,
};
use binade_softfloat::{Env, F16, F32, F64, Lanes, Rounding, ToInt};
use binade_softfloat_verify::bench::{Row, Table, over};

use crate::kernels::FLAGS;
use crate::operands::{COUNT, Operands, slices};

type Unit = Lanes<F32, 32>;

const VIEWS: Row = Row { name: "views", peer: "a loop", target: 0.8 };
const SHORT_VIEWS: Row = Row { name: "views-short", ..VIEWS };
const BLOCKS: Row = Row { name: "blocks", ..VIEWS };
const SHORT_BLOCKS: Row = Row { name: "blocks-short", ..VIEWS };
const LANES: Row = Row { name: "lanes", peer: "our scalar operations", target: 1.0 };

const LENGTHS: [usize; 4] = [8, 64, 1024, COUNT];

/// Sets each result from two values and the old result.
#[inline(never)]
fn plain_loop<T: Copy, R: Copy>(x: &[T], y: &[T], out: &mut [R], step: impl Fn(T, T, R) -> R) {
    out.iter_mut().zip(x.iter().zip(y)).for_each(|(out, (&x, &y))| *out = step(x, y, *out));
}

fn cells(values: &mut [f32]) -> &[Cell<f32>] {
    Cell::from_mut(values).as_slice_of_cells()
}

fn views(table: &mut Table, Operands { mix, x, y }: &Operands, length: usize) {
    let row = if length < 1024 { SHORT_VIEWS } else { VIEWS };
    let (env, keep, gain) = black_box((Env::IEEE, 0.9_f32, 0.1_f32));
    macro_rules! cell {
        ($name:literal, $start:expr, |$x:ident, $y:ident, $out:ident| $plain:ident $with:ident($($operand:expr),*), $peer:expr) => {{
            let work = format!("{} {length}", $name);
            let [mut first, mut second, mut third] = [(); 3].map(|()| vec![$start; length]);
            let mut ours = slices(length, |at| {
                let ($x, $y, $out) = (&x[at.clone()], &y[at], black_box(&mut first[..]));
                Unit::$plain($($operand),*)
            });
            let mut flagged = slices(length, |at| {
                let ($x, $y, $out) = (&x[at.clone()], &y[at], black_box(&mut second[..]));
                Unit::$with($($operand,)* env)
            });
            let mut peer = slices(length, |at| {
                let ($x, $y, $out) = (&x[at.clone()], &y[at], black_box(&mut third[..]));
                $peer
            });
            table.time(row, *mix, &work, &mut ours, &mut peer);
            table.time(FLAGS, *mix, &work, &mut flagged, &mut ours);
        }};
    }
    let times = |values, factor: f32| Product(values, Splat::new(factor, <[f32]>::len(values)));
    cell!(
        "blend",
        0.0_f32,
        |x, y, out| store store_with(Sum(times(x, keep), times(y, gain)), out),
        plain_loop(x, y, out, |x, y, _| x * keep + y * gain)
    );
    let blend = |x: &[f32], y: &[f32], out: &mut [f32], env: Option<Env>| {
        // The copy keeps an odd value from lasting.
        out.copy_from_slice(x);
        let (out, count) = (cells(out), y.len());
        let view = Sum(Product(out, Splat::new(keep, count)), Product(y, Splat::new(gain, count)));
        match env {
            Some(env) => _ = black_box(Unit::store_with(view, out, env)),
            None => Unit::store(view, out),
        }
    };
    let [mut first, mut second, mut third] = [(); 3].map(|()| vec![0.0; length]);
    let mut ours = slices(length, |at| blend(&x[at.clone()], &y[at], black_box(&mut first), None));
    let mut flagged = slices(length, |at| blend(&x[at.clone()], &y[at], &mut second, Some(env)));
    let mut peer = slices(length, |at| {
        third.copy_from_slice(&x[at.clone()]);
        plain_loop(&y[at.clone()], &y[at], black_box(&mut third), |y, _, x| x * keep + y * gain);
    });
    table.time(row, *mix, &format!("in_place {length}"), &mut ours, &mut peer);
    table.time(FLAGS, *mix, &format!("in_place {length}"), &mut flagged, &mut ours);
    cell!(
        "minimum_number",
        0.0_f32,
        |x, y, out| store store_with(MinimumNumber(x, y), out),
        plain_loop(x, y, out, |x, y, _| x.min(y))
    );
    cell!(
        "quantise",
        ToInt::Value(0_u8),
        |x, y, out| to_int_slice to_int_slice_with(
            RoundToIntegral {
                values: Product(
                    MinimumNumber(Abs(Difference(x, y)), Splat::new(1_u8, x.len())),
                    Splat::new(255_u8, x.len())
                ),
                rounding: Rounding::TiesToAway
            },
            out
        ),
        plain_loop(x, y, out, |x, y, _| ToInt::Value(((x - y).abs().min(1.0) * 255.0).round() as u8))
    );
    cell!(
        "maximum_of_abs",
        (),
        |x, _y, _out| maximum_number_of maximum_number_of_with(Abs(x)),
        x.iter().fold(0.0_f32, |greatest, x| greatest.max(x.abs()))
    );
}

macro_rules! chains {
    ($($name:ident $label:literal = |$x:ident, $y:ident, $p:ident, $q:ident| $steps:expr;)*) => {
        $(
            struct $name;

            impl Chain<2, 2> for $name {
                #[inline(always)]
                fn apply<S: Steps>(&self, [$x, $y]: [S; 2], [$p, $q]: [S; 2]) -> S {
                    $steps
                }
            }
        )*

        fn blocks(table: &mut Table, operands: &Operands, length: usize) {
            $(
                block!(table operands length F32 f32 $name $label |$x, $y, $p, $q| $steps);
                block!(table operands length F64 f64 $name $label |$x, $y, $p, $q| $steps);
            )*
        }
    };
}

macro_rules! block {
    ($table:ident $operands:ident $length:ident $soft:ident $host:ident $chain:ident $label:literal |$x:ident, $y:ident, $p:ident, $q:ident| $steps:expr) => {
        let [x, y] = [&$operands.x, &$operands.y].map(|values| -> Vec<$host> {
            values[..COUNT].iter().map(|&value| value as $host).collect()
        });
        let parameters @ [$p, $q]: [$host; 2] = black_box([0.3, 1.7]);
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; $length]);
        $table.time(
            if $length < 1024 { SHORT_BLOCKS } else { BLOCKS },
            $operands.mix,
            &format!("{} {} {}", $label, stringify!($host), $length),
            &mut slices($length, |at| {
                let values = [&x[at.clone()], &y[at]];
                $soft::map(&$chain, values, parameters.map($soft::from), black_box(&mut ours))
            }),
            &mut slices($length, |at| {
                plain_loop(&x[at.clone()], &y[at], black_box(&mut theirs), |$x, $y, _| $steps)
            }),
        );
    };
}

chains! {
    Affine "affine" = |x, y, p, q| (x - p) * q + y;
    Cubic "cubic" = |x, y, p, q| ((p * x + q) * x + y) * x + p;
    Length "length" = |x, y, p, q| (x * x + y * y + p).sqrt() / q;
}

fn lanes(table: &mut Table, Operands { mix, x, y }: &Operands) {
    let env = black_box(Env::IEEE);
    macro_rules! cells {
        ($($type:ident $label:literal $count:literal),*) => {$(
            let load = |values: &[f32; $count]| Lanes::new(values.map(|value| F32::from(value).convert::<$type>()));
            let pairs = x[..COUNT].as_chunks().0.iter().zip(y.as_chunks().0);
            let pairs: Vec<_> = pairs.map(|(x, y)| (load(x), load(y))).collect();
            let mut time = |name, ours: &mut dyn FnMut() -> f64, peer: &mut dyn FnMut() -> f64| {
                let work = format!("{name} {}x{}", $label, $count);
                let count = f64::from($count);
                table.time(LANES, *mix, &work, &mut || ours() / count, &mut || peer() / count);
            };
            time(
                "add",
                &mut over(&pairs, |&(x, y)| x + y),
                &mut over(&pairs, |(x, y)| std::array::from_fn::<_, $count, _>(|lane| x[lane] + y[lane])),
            );
            time(
                "mul_with",
                &mut over(&pairs, |&(x, y)| x.mul_with(y, env)),
                &mut over(&pairs, |(x, y)| std::array::from_fn::<_, $count, _>(|lane| x[lane].mul_with(y[lane], env))),
            );
        )*};
    }
    cells!(F32 "f32" 4, F32 "f32" 8, F64 "f64" 4, F16 "f16" 8);
}

pub fn run(table: &mut Table, operands: &Operands) {
    for length in LENGTHS {
        views(table, operands, length);
        blocks(table, operands, length);
    }
    lanes(table, operands);
}
