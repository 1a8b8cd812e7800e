//! The operands of the cells.

use binade_softfloat::{DecimalStandard, Env, Exact, Float};

/// Too many for a branch predictor to learn.
const COUNT: usize = 1 << 16;

/// A distribution of operands. Signs are random in all.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Every digit, with exponents near enough for sums to overlap.
    Full,
    /// From one digit to all, with exponents twice as far apart.
    Mixed,
    /// Up to seven digits, two of them after the point.
    Cents,
    /// In random order: a quarter each of cancellation, subnormals and short coefficients, whose
    /// results are exact; an eighth of zeros, infinities and NaNs; and an eighth as `Full`.
    Edges,
}

struct Source(fastrand::Rng);

impl Source {
    fn value<S: DecimalStandard<W>, const W: usize>(
        &mut self,
        digits: u32,
        exponent: i32,
    ) -> Float<S, W> {
        let coefficient = self.0.u128(10_u128.pow(digits - 1)..10_u128.pow(digits));
        let significand = [coefficient as u64, (coefficient >> 64) as u64];
        let exact = Exact { negative: self.0.bool(), exponent, significand, sticky: false };
        Float::round(exact, Env::IEEE).0
    }

    fn one<S: DecimalStandard<W>, const W: usize>(&mut self, kind: Kind) -> Float<S, W> {
        let precision = Float::<S, W>::PRECISION;
        let span = precision as i32;
        let (digits, exponent) = match kind {
            Kind::Full | Kind::Edges => (precision, self.0.i32(-span / 2..=span / 2) - span),
            Kind::Mixed => (self.0.u32(1..=precision), self.0.i32(-span..=span)),
            Kind::Cents => (self.0.u32(3..=7), -2),
        };
        self.value(digits, exponent)
    }

    fn triple<S: DecimalStandard<W>, const W: usize>(&mut self, kind: Kind) -> [Float<S, W>; 3] {
        let precision = Float::<S, W>::PRECISION;
        let (mut triple, chosen) = ([(); 3].map(|()| self.one::<S, W>(kind)), self.0.usize(..2));
        let depth = self.0.u32(1..precision);
        match if kind == Kind::Edges { self.0.u8(..8) } else { 7 } {
            0 | 1 => {
                triple[1] = triple[0].mul_add(self.value(1, -(depth as i32)), -triple[0]);
                triple[2] = -(triple[0] * triple[1]);
            }
            2 | 3 => triple[chosen] = self.value(depth, S::FORMAT.qmin()),
            4 | 5 => {
                let short = |exponent| self.value::<S, W>(precision / 3, exponent);
                let [a, b, c] = [-2, -1, 0].map(short);
                triple = [a * b, b, c];
            }
            6 => triple[chosen] = ["0", "-0", "inf", "nan"][self.0.usize(..4)].parse().unwrap(),
            _ => {}
        }
        triple
    }
}

/// Returns the same data in either encoding.
pub fn triples<S: DecimalStandard<W>, const W: usize>(kind: Kind) -> Vec<[Float<S, W>; 3]> {
    let mut source = Source(fastrand::Rng::with_seed(1));
    (0..COUNT).map(|_| source.triple(kind)).collect()
}
