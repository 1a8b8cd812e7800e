//! Blocks, against the same chain on scalars.

use binade_softfloat::block::{Chain, Steps};
use binade_softfloat::mode::direction::{TiesToAway, TowardNegative};
use binade_softfloat::mode::switch::On;
use binade_softfloat::mode::{DenormalsAreZero, FlushToZero, Rounded, X86Sse};
use binade_softfloat::*;

use crate::common::Random;
use crate::{at_each_level, effort, in_some_state, panic_of};

/// One short chain for each number. The choice is made at run time, so there is one loop to compile.
struct Numbered(u32);

const CHAINS: u32 = 16;

impl Chain<2, 1> for Numbered {
    fn apply<S: Steps>(&self, [x, y]: [S; 2], [p]: [S; 1]) -> S {
        match self.0 {
            0 => x * y - p,
            1 => (x + p) / y,
            2 => x.mul_add(y, -p),
            3 => x.abs().sqrt(),
            4 => p.copy_sign(x / y),
            5 => x.next_up(),
            6 => x.next_down(),
            7 => x.round_to_integral().minimum(y),
            8 => x.round_to_integral_by(Rounding::ToOdd),
            9 => x.scale_b(-20).scale_b(140),
            10 => x.scale_b(-9),
            11 => x.log_b(),
            12 => (x - y).maximum_number(p),
            13 => x.min_num(y).minimum_number(p),
            14 => x.maximum_magnitude_number(y),
            _ => x.minimum_number(y % p),
        }
    }
}

/// A chain that is vectorised whole.
struct Straight;

impl Chain<2, 1> for Straight {
    #[inline(always)]
    fn apply<S: Steps>(&self, [x, y]: [S; 2], [p]: [S; 1]) -> S {
        (x.mul_add(y, p) / (y * y + p).abs().sqrt()).maximum_number(x)
    }
}

macro_rules! check {
    ($type:ty, $chain:expr) => {
        at_each_level(|level| {
            let mut random = Random(8);
            for (turn, length) in
                (0..CHAINS * 20 * effort() as u32).zip((0..66).chain([2100]).cycle())
            {
                let mut vector = |length| -> Vec<$type> {
                    let encodings = random.vector(<$type>::FORMAT, length);
                    encodings.into_iter().map(|bits| <$type>::from_bits(bits as _)).collect()
                };
                let (x, y, p, mut out) =
                    (vector(length), vector(length), vector(1)[0], vector(length));
                let chain = $chain(turn % CHAINS);
                let report = in_some_state(|| <$type>::map(&chain, [&x, &y], [p], &mut out));
                assert_eq!(report.lane_count(), length);
                for ((&x, &y), result) in x.iter().zip(&y).zip(out) {
                    let expected = <$type>::evaluate(&chain, [x, y], [p]).to_bits();
                    let number = turn % CHAINS;
                    assert_eq!(
                        result.to_bits(),
                        expected,
                        "chain {number} of {x:?} {y:?} {p:?} at {level:?}"
                    );
                }
            }
        })
    };
}

type Flushing = DenormalsAreZero<FlushToZero<Rounded<X86Sse, TowardNegative>, On>, On>;

#[test]
fn a_block_gives_the_bits_of_its_steps() {
    check!(F32, Numbered);
    check!(F16, Numbered);
    check!(F64, |_| Straight);
    check!(BF16, |_| Straight);
    #[cfg(not(debug_assertions))]
    {
        check!(F64, Numbered);
        check!(BF16, Numbered);
        check!(F32, |_| Straight);
        check!(F16, |_| Straight);
    }
}

#[test]
fn a_block_follows_its_mode() {
    check!(Float<Binary<8>, 32, Flushing>, |_| Straight);
    check!(Float<Binary<5>, 16, Rounded<X86Sse, TiesToAway>>, |_| Straight);
    #[cfg(not(debug_assertions))]
    {
        check!(Float<Binary<11>, 64, Flushing>, Numbered);
        check!(Float<Binary<5>, 16, Flushing>, Numbered);
        check!(Float<Binary<8>, 16, Rounded<X86Sse, TiesToAway>>, Numbered);
    }
}

struct Growth;

impl Chain<1, 0> for Growth {
    fn apply<S: Steps>(&self, [x]: [S; 1], []: [S; 0]) -> S {
        x.exp2()
    }
}

#[test]
fn the_report_counts_the_lanes_of_the_engine() {
    at_each_level(|level| {
        let (x, y) =
            ([0.0, 1.0, 0.0, 2.0, 6.0].map(F32::from), [0.0, 1.0, 1.0, 0.0, 3.0].map(F32::from));
        let mut out = [F32::default(); 5];
        // Only 0 / 0 is exceptional.
        let report = F32::map(&Numbered(1), [&x, &y], [F32::default()], &mut out);
        assert_eq!(report.engine_lane_count(), if level == VectorLevel::Engine { 5 } else { 1 });

        let mut powers = [0.0_f32; 3];
        let report = F32::map(&Growth, [&[0.0, 3.0, -1.0]], [], &mut powers);
        assert_eq!((powers, report.engine_lane_count()), ([1.0, 8.0, 0.5], 3));
    });
}

#[test]
fn mismatched_lengths_are_named() {
    assert_eq!(
        panic_of(|| _ = F32::map(&Growth, [&[1.0_f32]], [], &mut [0.0; 2])),
        "the values and their destination differ in length: 1 and 2"
    );
}
