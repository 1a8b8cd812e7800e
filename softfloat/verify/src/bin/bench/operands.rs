//! The operands of the cells.

use binade_softfloat::{BinaryStandard, Env, Exact, Float};
use binade_softfloat_verify::bench::Mix;

/// Too many for a branch predictor to learn.
const COUNT: usize = 1 << 16;

struct Source(fastrand::Rng);

impl Source {
    /// Returns a value of at most `bits` random bits, the first of which has the given exponent.
    fn value<S: BinaryStandard<W>, const W: usize>(
        &mut self,
        exponent: i32,
        bits: u32,
    ) -> Float<S, W> {
        let mut significand = [(); 8].map(|()| self.0.u64(..));
        significand[7] |= 1 << 63;
        let exact =
            Exact { negative: self.0.bool(), exponent: exponent - 511, significand, sticky: false };
        Float::round(exact, Env::IEEE.with_precision(bits.try_into().ok())).0
    }

    fn normal<S: BinaryStandard<W>, const W: usize>(&mut self) -> Float<S, W> {
        let precision = Float::<S, W>::PRECISION;
        let spread = (precision as i32 / 2).min(Float::<S, W>::EMAX / 2 - 1);
        let exponent = self.0.i32(-spread..=spread);
        self.value(exponent, precision)
    }

    /// `Edges` has a quarter each of cancellation, subnormals and short significands, whose results
    /// are exact; an eighth of zeros, infinities and NaNs; and an eighth as `Normal`.
    fn triple<S: BinaryStandard<W>, const W: usize>(&mut self, mix: Mix) -> [Float<S, W>; 3] {
        let precision = Float::<S, W>::PRECISION;
        let (mut triple, chosen) = ([(); 3].map(|()| self.normal::<S, W>()), self.0.usize(..2));
        let depth = self.0.i32(1..precision as i32);
        match if mix == Mix::Edges { self.0.u8(..8) } else { 7 } {
            0 | 1 => {
                triple[1] = triple[0].mul_add(self.value(-depth, precision), -triple[0]);
                triple[2] = -(triple[0] * triple[1]);
            }
            2 | 3 => triple[chosen] = self.value(Float::<S, W>::EMIN - depth, precision),
            4 | 5 => {
                triple = [2, 1, 3].map(|exponent| self.value(exponent + depth % 3, precision / 3))
            }
            6 => triple[chosen] = ["0", "-0", "inf", "nan"][self.0.usize(..4)].parse().unwrap(),
            _ => {}
        }
        triple
    }
}

pub fn triples<S: BinaryStandard<W>, const W: usize>(mix: Mix) -> Vec<[Float<S, W>; 3]> {
    let mut source = Source(fastrand::Rng::with_seed(1));
    (0..COUNT).map(|_| source.triple(mix)).collect()
}

/// Returns values to be printed: normal ones of every exponent, or the first operands of the edges.
pub fn printable<S: BinaryStandard<W>, const W: usize>(mix: Mix) -> Vec<Float<S, W>> {
    let mut source = Source(fastrand::Rng::with_seed(2));
    let mut value = || match mix {
        Mix::Normal => {
            let exponent = source.0.i32(Float::<S, W>::EMIN..Float::<S, W>::EMAX);
            source.value(exponent, Float::<S, W>::PRECISION)
        }
        Mix::Edges => source.triple(mix)[0],
    };
    (0..COUNT).map(|_| value()).collect()
}

/// Returns integers of every length, or among the edges, short ones and zeros.
pub fn integers(mix: Mix) -> Vec<i64> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..COUNT)
        .map(|_| random.i64(..) >> random.u32(if mix == Mix::Normal { 0..56 } else { 40..64 }))
        .collect()
}

pub fn map<T, U>(operands: &[T], convert: impl FnMut(&T) -> U) -> Vec<U> {
    operands.iter().map(convert).collect()
}
