//! The plain elementary methods of `F32` and `F64` against CORE-MATH, which rounds correctly too.
//! It is quick enough to try every binary32 encoding.

use anyhow::{Result, ensure};
use binade_softfloat::{F32, F64};
use binade_softfloat_verify::sweep::{Sweep, run};
use fastrand::Rng;

/// A function on both sides. Values travel as `f64`, which holds every `f32`.
#[derive(Clone, Copy)]
struct Pair {
    name: &'static str,
    width: u32,
    is_unary: bool,
    /// Returns our result and theirs.
    results: fn(f64, f64) -> [f64; 2],
}

macro_rules! pairs {
    ($x:ident $y:ident: $($ours:ident $single:ident $double:ident $(($other:ident))?),* $(,)?) => {
        [$(
            pairs!(@one F32 f32 $x $y $ours $single $($other)?),
            pairs!(@one F64 f64 $x $y $ours $double $($other)?),
        )*]
    };
    (@one $type:ident $host:ident $x:ident $y:ident $ours:ident $theirs:ident $($other:ident)?) => {
        Pair {
            name: stringify!($ours),
            width: 8 * size_of::<$host>() as u32,
            is_unary: stringify!($($other)?).is_empty(),
            results: |$x, $y| {
                let ($x, $y) = ($x as $host, $y as $host);
                let ours = $type::from($x).$ours($($type::from($other))?);
                [$host::from(ours).into(), core_math::$theirs($x $(, $other)?).into()]
            },
        }
    };
}

const PAIRS: &[Pair] = &pairs!(x _y:
    exp expf exp, log logf log, sin sinf sin, cos cosf cos, pow powf pow(_y),
    exp2 exp2f exp2, exp10 exp10f exp10,
    expm1 expm1f expm1, exp2m1 exp2m1f exp2m1, exp10m1 exp10m1f exp10m1,
    log2 log2f log2, log10 log10f log10,
    logp1 log1pf log1p, log2p1 log2p1f log2p1, log10p1 log10p1f log10p1,
    sinh sinhf sinh, cosh coshf cosh, tanh tanhf tanh,
    asinh asinhf asinh, acosh acoshf acosh, atanh atanhf atanh,
    tan tanf tan, sin_pi sinpif sinpi, cos_pi cospif cospi, tan_pi tanpif tanpi,
    asin asinf asin, acos acosf acos, atan atanf atan,
    asin_pi asinpif asinpi, acos_pi acospif acospi, atan_pi atanpif atanpi,
    atan2 atan2f atan2(_y), atan2_pi atan2pif atan2pi(_y),
    hypot hypotf hypot(_y), reciprocal_sqrt rsqrtf rsqrt,
);

impl Pair {
    fn check(self, x: f64, y: f64) -> Result<()> {
        let [ours, mut theirs] = (self.results)(x, y);
        // Such an exponent is even. In `core-math-sys` 1.4.0, the second step of `powf` shifts by 32
        // or more to find that out, and makes (-0x1.000028p0)^-41959588 negative.
        if (self.name, self.width) == ("pow", 32) && y.abs() >= f64::from(1 << 24) {
            theirs = theirs.abs();
        }
        let agree = ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan();
        ensure!(agree, "{x:e}, {y:e}: we give {ours:e}, and CORE-MATH {theirs:e}");
        Ok(())
    }

    /// Returns any encoding, a value beside ±1, or one of a size at which results are in range.
    fn operand(self, rng: &mut Rng) -> f64 {
        let sized = |rng: &mut Rng, exponents| {
            f64::from_bits(
                rng.u64(..) & !(0x7FF << 52) | ((1023 + rng.i64(exponents)) as u64) << 52,
            )
        };
        match rng.u32(..8) {
            0 if self.width == 32 => f32::from_bits(rng.u32(..)).into(),
            0 => f64::from_bits(rng.u64(..)),
            1 => sized(rng, -i64::from(self.width)..0) + if rng.bool() { 1.0 } else { -1.0 },
            2 => sized(rng, -i64::from(self.width)..self.width.into()),
            _ => sized(rng, -10..10),
        }
    }

    /// Returns operands. Most of those of `pow` give a result in or near the range.
    fn operands(self, rng: &mut Rng) -> (f64, f64) {
        let (x, reach) = (self.operand(rng), if self.width == 32 { 160.0 } else { 1100.0 });
        if self.name != "pow" || rng.u32(..4) == 0 {
            return (x, if self.is_unary { 0.0 } else { self.operand(rng) });
        }
        let y = (2.0 * rng.f64() - 1.0) * reach / x.abs().log2();
        if rng.u32(..4) == 0 { (x, y.round()) } else { (x.abs(), y) }
    }

    /// Each part has 2^20 cases. The functions that have a first try get 2^28 in all.
    fn random(self) -> Sweep {
        let run = move |part: u32| {
            let rng = &mut Rng::with_seed(part.into());
            (0..1 << 20).map(|_| self.operands(rng)).try_for_each(|(x, y)| self.check(x, y))
        };
        let parts = if ["exp", "log", "sin", "cos", "pow"].contains(&self.name) { 256 } else { 16 };
        Sweep { name: format!("random f{} {}", self.width, self.name), parts, run: Box::new(run) }
    }

    fn every_encoding(self) -> Sweep {
        let run = move |part: u32| {
            (0..1 << 24)
                .try_for_each(|low| self.check(f32::from_bits(part << 24 | low).into(), 0.0))
        };
        Sweep { name: format!("f32 {}, every encoding", self.name), parts: 256, run: Box::new(run) }
    }
}

fn main() -> Result<()> {
    let exhaustible = PAIRS.iter().filter(|pair| pair.width == 32 && pair.is_unary);
    let random = PAIRS.iter().map(|pair| pair.random());
    run(random.chain(exhaustible.map(|pair| pair.every_encoding())).collect())
}
