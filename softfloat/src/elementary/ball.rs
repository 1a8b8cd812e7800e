//! Numbers that carry a bound on their own error.
//!
//! Each operation adds its own error to what it inherits, so a formula written in these needs no
//! analysis of its own: if it loses accuracy, its result says so.

use core::hint::{cold_path, select_unpredictable};
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::fixed::{Rung, leading, product, quotient, shifted_right};
use super::tables::Constant;
use crate::binary::Unpacked;
use crate::word::Uint;

/// An exponent beyond the range of every format, whose sums and doubles still fit an `i32`.
pub const BEYOND: i32 = 1 << 28;

/// The *midpoint* ±`significand` × 2^`exponent`, where the significand is a fraction in [1/2, 1),
/// and a true value that differs from it by at most `radius` units *times the midpoint*.
#[derive(Clone, Copy, Debug)]
pub struct Ball<U> {
    pub negative: bool,
    pub exponent: i32,
    pub radius: u64,
    pub significand: U,
}

/// Where a ball lies among the numbers of a given length.
pub enum Place<T> {
    /// Strictly between two of them, as this value does.
    Between(T),
    /// Close around this one, and no other.
    Around(T),
}

impl<U: Rung> Ball<U> {
    /// A radius of this or more bounds nothing, and no operation makes it less. The product of two
    /// smaller errors is below a unit, which is all that the bounds allow for such terms.
    pub const UNBOUNDED: u64 = if U::LIMBS == 1 { 1 << 30 } else { 1 << 56 };

    /// Returns `radius` × 2^`scale`, rounded up.
    #[inline]
    pub fn scale_radius(radius: u64, scale: i32) -> u64 {
        let (up, down) = (scale.clamp(0, 63) as u32, (-scale).clamp(0, 63) as u32);
        let fits = radius < Self::UNBOUNDED.unbounded_shr(up).max(1);
        select_unpredictable(fits, (radius << up >> down) + u64::from(down > 0), Self::UNBOUNDED)
    }

    /// Returns 2^`exponent`.
    #[inline]
    pub fn power_of_two(exponent: i32) -> Self {
        let significand = U::bit(U::BITS - 1);
        Self { negative: false, exponent: exponent + 1, radius: 0, significand }
    }

    #[inline]
    pub fn one() -> Self {
        Self::power_of_two(0)
    }

    /// Returns a stand-in for any value too large, or too small, for every format. Its bits
    /// alternate, so that it is near no boundary of rounding.
    #[inline]
    pub fn extreme(huge: bool) -> Self {
        let exponent = if huge { BEYOND } else { -BEYOND };
        Self { negative: false, exponent, radius: 0, significand: U::from_fn(|_| !(u64::MAX / 3)) }
    }

    #[inline]
    pub fn constant(Constant(exponent, limbs): &Constant) -> Self {
        Self { negative: false, exponent: *exponent, radius: 2, significand: leading(limbs) }
    }

    /// Takes a value other than zero that fits the rung.
    #[inline]
    pub fn exact<W: Uint>(value: Unpacked<W>) -> Self {
        let Unpacked { negative, exponent, significand } = value;
        Self { negative, exponent: exponent + 1, radius: 0, significand: significand.top() }
    }

    /// Takes an integer other than zero.
    #[inline]
    pub fn integer(integer: i64) -> Self {
        Self::exact(Unpacked::normalize(integer < 0, integer.unsigned_abs(), 0))
    }

    /// Returns `fraction` × 2^`scale`, where `fraction` is within `error` × 2^`error_scale` of
    /// this rung's units of the truth.
    #[inline]
    pub fn from_fraction<T: Uint>(fraction: T, scale: i32, error: u64, error_scale: i32) -> Self {
        if fraction.is_zero() {
            cold_path();
            return Self::one().widened(Self::UNBOUNDED);
        }
        let (significand, zeros) = fraction.normalized();
        let radius = Self::scale_radius(error, error_scale + zeros as i32 + 1);
        Self {
            negative: false,
            exponent: scale - zeros as i32,
            radius: radius + if T::LIMBS > U::LIMBS { 3 } else { 0 },
            significand: significand.top(),
        }
    }

    /// Returns the magnitude of a midpoint below 1, rounded down.
    #[inline]
    pub fn fraction<T: Uint>(self) -> T {
        shifted_right(self.significand.top::<T>(), self.exponent.unsigned_abs())
    }

    #[inline]
    pub fn midpoint(self) -> Self {
        Self { radius: 0, ..self }
    }

    #[inline]
    pub fn widened(self, radius: u64) -> Self {
        Self { radius: (self.radius + radius).min(Self::UNBOUNDED), ..self }
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self { negative: false, ..self }
    }

    #[inline]
    pub fn negate_if(self, condition: bool) -> Self {
        Self { negative: self.negative ^ condition, ..self }
    }

    /// Multiplies by 2^`scale`.
    #[inline]
    pub fn scaled(self, scale: i32) -> Self {
        Self { exponent: self.exponent + scale, ..self }
    }

    /// Compares the magnitudes of the midpoints.
    #[inline]
    pub fn is_below(self, other: Self) -> bool {
        let smaller = self.significand.is_below(other.significand);
        self.exponent - i32::from(smaller) < other.exponent
    }

    #[inline]
    pub fn select(condition: bool, yes: Self, no: Self) -> Self {
        Self {
            negative: select_unpredictable(condition, yes.negative, no.negative),
            exponent: select_unpredictable(condition, yes.exponent, no.exponent),
            radius: select_unpredictable(condition, yes.radius, no.radius),
            significand: U::select(condition, yes.significand, no.significand),
        }
    }

    /// Returns the two with the larger midpoint first.
    #[inline]
    pub fn ordered(self, other: Self) -> (Self, Self) {
        let swap = self.is_below(other);
        (Self::select(swap, other, self), Self::select(swap, self, other))
    }

    /// Returns the root of the magnitude. That halves a relative error.
    #[inline]
    pub fn sqrt(self) -> Self {
        let Self { exponent, significand, .. } = self;
        let root = U::root(Unpacked { negative: false, exponent: exponent - 1, significand });
        let own = if U::IS_LONG { 16 } else { 3 };
        Self::exact(root).widened(Self::scale_radius(self.radius, -1) + own)
    }

    /// Raises to a power above 0, which must leave the exponent within a few times [`BEYOND`].
    pub fn power(self, count: u32) -> Self {
        (0..count.ilog2()).rev().fold(self, |power, bit| {
            let square = power * power;
            if count >> bit & 1 == 1 { square * self } else { square }
        })
    }

    /// Places the ball among the numbers of `places` bits, unless it is too wide for that. At
    /// least 3 bits of the rung must be left over.
    #[inline]
    pub fn place(self, places: u32) -> Option<Place<Unpacked<U>>> {
        let (spare, reach) = (U::BITS - places, U::from_u64(self.radius));
        if self.radius >= Self::UNBOUNDED || self.radius.unbounded_shr(spare - 3) != 0 {
            return None;
        }
        // The significand is below 1, so the error is below `radius` units.
        let below = self.significand.wrapping_sub(reach).wrapping_sub(U::from_u64(1));
        let (above, kept) = (self.significand.wrapping_add(reach), !U::ones(spare));
        let Self { negative, exponent, significand, .. } = self;
        let value = |exponent, significand| Unpacked { negative, exponent, significand };
        Some(if ((below ^ above) & kept).is_zero() {
            Place::Between(value(exponent - 1, significand))
        } else if above.is_below(significand) {
            Place::Around(value(exponent, U::bit(U::BITS - 1)))
        } else {
            Place::Around(value(exponent - 1, above & kept))
        })
    }
}

impl<U: Rung> Neg for Ball<U> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.negate_if(true)
    }
}

impl<U: Rung> Add for Ball<U> {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) = self.ordered(other);
        let distance = large.exponent - small.exponent;
        let aligned = shifted_right(small.significand, distance as u32);
        if large.negative == small.negative {
            // The relative error of a sum is at most that of its worse term. The two shifts lose
            // under a unit of a significand of at least 1/2.
            let sum = large.significand.wrapping_add(aligned);
            let carried = sum.is_below(aligned);
            let significand = U::select(carried, sum >> 1 | U::bit(U::BITS - 1), sum);
            let (exponent, radius) = (large.exponent, large.radius.max(small.radius));
            return Self { exponent: exponent + i32::from(carried), radius, significand, ..large }
                .widened(3);
        }
        // Where exact operands cancel, nothing is lost, and the difference must show that.
        let lost = distance > 1 || (distance == 1 && small.significand.has_bit(0));
        let inherited = match small.radius {
            0 => 0,
            radius => Self::scale_radius(radius, -distance),
        };
        let error = large.radius + inherited + u64::from(lost);
        Self::from_fraction(large.significand.wrapping_sub(aligned), large.exponent, error, 0)
            .negate_if(large.negative)
    }
}

impl<U: Rung> Sub for Ball<U> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<U: Rung> Mul for Ball<U> {
    type Output = Self;

    /// The product of the significands is at least 1/4, and within N units.
    #[inline]
    fn mul(self, other: Self) -> Self {
        let fraction = product(self.significand, other.significand);
        let full = fraction.has_bit(U::BITS - 1);
        Self {
            negative: self.negative != other.negative,
            exponent: self.exponent + other.exponent - i32::from(!full),
            radius: self.radius,
            significand: U::select(full, fraction, fraction.wrapping_add(fraction)),
        }
        .widened(other.radius + 4 * U::N + 1)
    }
}

impl<U: Rung> Div for Ball<U> {
    type Output = Self;

    /// The quotient of the significands is at least 1/2, and within 2 units.
    #[inline]
    fn div(self, other: Self) -> Self {
        let (significand, carried) = quotient(self.significand, other.significand);
        Self {
            negative: self.negative != other.negative,
            exponent: self.exponent - other.exponent + i32::from(carried),
            radius: self.radius,
            significand,
        }
        .widened(other.radius + 5)
    }
}
