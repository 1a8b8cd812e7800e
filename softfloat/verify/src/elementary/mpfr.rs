//! The functions, as MPFR has them. It follows IEEE 754 for zeros, infinities and NaNs, apart from
//! what is put right here.

use std::cmp::Ordering;

use rug::Float;
use rug::float::{Round, Special};
use rug::ops::{AssignRound, Pow};

use crate::model::exact::signed;

/// Tells whether an operand makes a function invalid even beside a quiet NaN.
pub(super) fn is_refused(name: &str, x: &Float) -> bool {
    match name {
        "powr" => *x < 0,
        "compound" => *x < -1,
        "sin" | "cos" | "tan" => x.get_exp().is_some_and(|exponent| exponent > 1 << 22),
        _ => false,
    }
}

/// Returns an ordinate that gives the same angle in half turns, to `precision` bits. Beside 1/2 and
/// 1, MPFR would work to as many bits as the exponents differ by.
fn nearer(ordinate: &Float, abscissa: &Float, precision: u32) -> Float {
    let gap = ordinate.get_exp().zip(abscissa.get_exp()).map_or(0, |(upper, lower)| upper - lower);
    let enough = precision as i32 + 10;
    let least = if *abscissa < 0 { -enough } else { i32::MIN };
    ordinate.clone() >> (gap - gap.clamp(least, enough))
}

/// Returns a function's value, rounded toward zero, and how that compares with the truth.
pub(super) fn value(name: &str, x: &Float, y: &Float, precision: u32) -> (Float, Ordering) {
    let mut result = Float::new(precision);
    macro_rules! to {
        ($expression:expr) => {
            result.assign_round($expression, Round::Zero)
        };
    }
    let is_edge = |value: &Float| value.is_zero() || value.is_infinite();
    let error = match name {
        _ if is_refused(name, x) => to!(Special::Nan),
        "exp" => to!(x.exp_ref()),
        "exp2" => to!(x.exp2_ref()),
        "exp10" => to!(x.exp10_ref()),
        "expm1" => to!(x.exp_m1_ref()),
        "exp2m1" => to!(x.exp2_m1_ref()),
        "exp10m1" => to!(x.exp10_m1_ref()),
        "log" => to!(x.ln_ref()),
        "log2" => to!(x.log2_ref()),
        "log10" => to!(x.log10_ref()),
        "logp1" => to!(x.ln_1p_ref()),
        "log2p1" => to!(x.log2_1p_ref()),
        "log10p1" => to!(x.log10_1p_ref()),
        "sinh" => to!(x.sinh_ref()),
        "cosh" => to!(x.cosh_ref()),
        "tanh" => to!(x.tanh_ref()),
        "asinh" => to!(x.asinh_ref()),
        "acosh" => to!(x.acosh_ref()),
        "atanh" => to!(x.atanh_ref()),
        "sin" => to!(x.sin_ref()),
        "cos" => to!(x.cos_ref()),
        "tan" => to!(x.tan_ref()),
        "sin_pi" => to!(x.sin_pi_ref()),
        "cos_pi" => to!(x.cos_pi_ref()),
        "tan_pi" => to!(x.tan_pi_ref()),
        "asin" => to!(x.asin_ref()),
        "acos" => to!(x.acos_ref()),
        "atan" => to!(x.atan_ref()),
        "asin_pi" => to!(x.asin_pi_ref()),
        "acos_pi" => to!(x.acos_pi_ref()),
        "atan_pi" => to!(x.atan_pi_ref()),
        "atan2" => to!(x.atan2_ref(y)),
        "atan2_pi" => to!(nearer(x, y, precision).atan2_pi_ref(y)),
        "pow" | "pown" => to!(x.pow(y)),
        "powr" if x.is_nan() || y.is_nan() => to!(Special::Nan),
        "powr" if is_edge(x) && y.is_zero() || *x == 1 && y.is_infinite() => to!(Special::Nan),
        "powr" => to!((&*x.as_abs()).pow(y)),
        "rootn" => to!(x.root_i_ref(y.to_i32_saturating().expect("the degree is a number"))),
        "hypot" => to!(x.hypot_ref(y)),
        // MPFR gives +∞ for -0.
        "reciprocal_sqrt" if x.is_zero() => to!(x.recip_ref()),
        "reciprocal_sqrt" => to!(x.recip_sqrt_ref()),
        _ => panic!("the model lacks `{name}`"),
    };
    (result, error)
}

/// The numbers of `precision` bits on each side of an expression, or the one that it is.
pub(super) fn around<T>(expression: impl Fn() -> T, precision: u32) -> Vec<Float>
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    match Float::with_val_round(precision, expression(), Round::Down) {
        (exact, Ordering::Equal) => vec![exact],
        (below, _) => vec![below, Float::with_val_round(precision, expression(), Round::Up).0],
    }
}

/// A result is `inner` if it is exact, and otherwise lies strictly between `inner` and `outer`,
/// which is further from zero.
pub(super) struct Bounds {
    pub inner: Float,
    pub outer: Float,
}

impl Bounds {
    /// Bounds a function over operands that are known to lie [`around`] these. It must be strictly
    /// monotonic there, or constant.
    pub fn of(name: &str, xs: &[Float], ys: &[Float], precision: u32) -> Self {
        let corners = xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y)));
        let bounds = corners.map(|(x, y)| {
            let (inner, error) = value(name, x, y, precision);
            let mut outer = inner.clone();
            match error {
                Ordering::Less => outer.next_up(),
                Ordering::Greater => outer.next_down(),
                Ordering::Equal => {}
            }
            Self { inner, outer }
        });
        bounds.reduce(Self::union).expect("there is a corner")
    }

    pub fn union(self, other: Self) -> Self {
        let is_inside = |a: &Float, b: &Float| a.cmp_abs(b) == Some(Ordering::Less);
        Self {
            inner: if is_inside(&other.inner, &self.inner) { other.inner } else { self.inner },
            outer: if is_inside(&self.outer, &other.outer) { other.outer } else { self.outer },
        }
    }

    pub fn is_exact(&self) -> bool {
        self.inner == self.outer || self.inner.is_nan()
    }
}

/// Bounds a function, with any operand that MPFR cannot be given worked out to `working` bits.
pub(super) fn bounds(
    name: &str,
    values: &[Float],
    count: i64,
    precision: u32,
    working: u32,
) -> Bounds {
    let (x, n) = (&values[0], Float::with_val(64, count));
    let y = [values.get(1).unwrap_or(&n).clone()];
    let is_plain = x.is_normal() && *x.as_abs() != 1 && (*x > 0 || count % 2 != 0);
    match name {
        "compound" if is_refused(name, x) => Bounds::of(name, &values[..1], &y, precision),
        // MPFR's own `compound` misrounds some hard cases.
        "compound" => {
            let sums = around(|| x + 1_u32, working).into_iter().map(Float::abs);
            Bounds::of("pown", &Vec::from_iter(sums), &y, precision)
        }
        // Only a degree of 32 bits can be passed, and a greater one gives no exact root.
        "rootn" if count.unsigned_abs() >= 1 << 31 && is_plain => {
            let exponents = around(|| n.recip_ref(), working);
            let Bounds { inner, outer } =
                Bounds::of("pow", &[x.clone().abs()], &exponents, precision);
            Bounds { inner: signed(inner, *x < 0), outer: signed(outer, *x < 0) }
        }
        // With a large negative degree, MPFR 4.2.2 can call a root exact that is not: it gives 1
        // for the -566,656,160th root of 4, in 10 bits.
        "rootn" if count < 0 && is_plain => {
            let Bounds { inner, outer } = Bounds::of(name, &values[..1], &[-n], working);
            Bounds::of("pown", &[inner, outer], &[Float::with_val(1, -1)], precision)
        }
        "rootn" if !is_plain => {
            let alike = Float::with_val(3, count.signum() * 2 + count % 2);
            Bounds::of(name, &values[..1], &[alike], precision)
        }
        _ => Bounds::of(name, &values[..1], &y, precision),
    }
}
