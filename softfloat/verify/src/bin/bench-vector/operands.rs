//! The values that are timed, and the passes over them.

use std::hint::black_box;
use std::ops::Range;
use std::time::Instant;

use binade_softfloat_verify::bench::Mix;
use fastrand::Rng;

/// The least number of different values in a pass.
pub const COUNT: usize = 65_536;
/// The longest slice.
pub const MOST: usize = 1 << 20;

/// Two vectors of [`MOST`] values.
pub struct Operands {
    pub mix: Mix,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}

impl Operands {
    /// The edges are short values, whose products and sums are exact, and one in 16 is a zero. In
    /// every fourth stretch of 16,384, one in 4,096 is subnormal, infinite or a NaN. Any more would
    /// leave no sum that is a number.
    pub fn new(mix: Mix) -> Self {
        let mut rng = Rng::with_seed(19);
        let mut value = |index: usize| match mix {
            Mix::Normal => (rng.f32() - 0.5) * 2_f32.powi(rng.i32(-2..4)),
            Mix::Edges => match rng.usize(..16_384) {
                odd @ ..4 if index / 16_384 % 4 == 3 => {
                    [1e-40, -1e-44, f32::INFINITY, f32::NAN][odd]
                }
                ..1024 => 0.0,
                _ => f32::from(rng.i8(..)) / 32.0,
            },
        };
        let [x, y] = [(); 2].map(|()| (0..MOST).map(&mut value).collect());
        Self { mix, x, y }
    }
}

/// Returns a pass that gives `work` the range of each slice of a length.
///
/// A slice that fits the first cache comes eight times running, so that the time is not the
/// memory's.
pub fn slices<R>(length: usize, mut work: impl FnMut(Range<usize>) -> R) -> impl FnMut() -> f64 {
    let (total, repeats) = (length.max(COUNT), if length <= 4096 { 8 } else { 1 });
    let page = length.max(1024);
    move || {
        // A slice is as long as the compiler cannot know.
        let (length, start) = (black_box(length), Instant::now());
        for base in (0..total).step_by(page) {
            for _ in 0..black_box(repeats) {
                let mut first = base;
                while first < base + page {
                    black_box(work(first..first + length));
                    first += length;
                }
            }
        }
        start.elapsed().as_secs_f64() * 1e9 / (total * repeats) as f64
    }
}
