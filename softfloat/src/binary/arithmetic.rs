//! Addition, multiplication, division and fused multiply-add (§14.1).

use core::hint::cold_path;

use super::Number::{Finite, Infinite, Zero};
use super::fused::Unnormalized;
use super::{Engine, Layout, Number, Outcome, Screening, Unpacked, from_call};
use crate::word::{Divisor, LONGEST_STEP, Uint, Word};
use crate::{Env, Flags, InvalidProduct, Rounding};

/// The operations that a floating-point unit has too. Each reads as many of three operands as it
/// needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Sqrt,
    MulAdd,
}

impl Arithmetic {
    pub(crate) const ALL: [Self; 6] =
        [Self::Add, Self::Sub, Self::Mul, Self::Div, Self::Sqrt, Self::MulAdd];
}

impl<U: Uint> Unpacked<U> {
    /// Adds a value of no larger magnitude, unless the sum is zero. Both have at most `length`
    /// significant bits, which is at least 4 fewer than the word has. `other` need not be
    /// normalized, and may be zero.
    #[inline(always)]
    fn plus_smaller(self, other: Self, length: u32) -> Option<Self> {
        // The sum is formed one place down, to leave room for a carry. Bits are lost only at a
        // distance at which at most one leading bit cancels, so the sticky bit stays below the
        // rounding bit.
        let distance = (self.exponent - other.exponent) as u32 + 1;
        let aligned = if 2 * length + 4 <= U::BITS {
            // There is room for the whole addend below the rounding bit, where it acts as a sticky
            // bit.
            other.significand >> distance.min(U::BITS - length)
        } else {
            other.significand.shr_sticky(distance)
        };
        let total = (self.significand >> 1)
            .wrapping_add(aligned.negate_if(self.negative != other.negative));
        if total.top::<u64>() == 0 && total.is_zero() {
            cold_path();
            return None;
        }
        Some(Self::normalize(self.negative, total, self.exponent + 2 - U::BITS as i32))
    }

    /// As [`plus_smaller`](Self::plus_smaller), for values in either order.
    #[inline(always)]
    pub fn plus(self, other: Self, length: u32) -> Option<Self> {
        let swap = self.exponent - i32::from(self.significand.is_below(other.significand))
            < other.exponent;
        Self::select(swap, other, self).plus_smaller(Self::select(swap, self, other), length)
    }

    /// Returns the product of two values from that of their significands, which has at most one
    /// leading zero.
    #[inline(always)]
    fn product_from<P: Uint>(self, other: Self, product: P) -> Unpacked<P> {
        let carried = product.has_bit(P::BITS - 1);
        Unpacked {
            negative: self.negative != other.negative,
            exponent: self.exponent + other.exponent + i32::from(carried),
            significand: P::select(carried, product, product << 1),
        }
    }
}

impl<W: Word> Unpacked<W> {
    /// Returns the exact product.
    #[inline(always)]
    pub fn times_exactly(self, other: Self) -> Unpacked<W::Wide> {
        self.product_from(other, self.significand.full_product(other.significand))
    }

    /// Multiplies values of `precision` bits. The product is exact if it fits the word.
    #[inline(always)]
    pub fn times(self, other: Self, precision: u32) -> Self {
        let product = if 2 * precision <= W::BITS {
            (self.significand >> (W::BITS / 2)).multiply(other.significand >> (W::BITS / 2))
        } else {
            self.significand.full_product(other.significand).top_sticky()
        };
        self.product_from(other, product)
    }

    /// Divides values of `precision` bits.
    #[inline(always)]
    fn over(self, other: Self, precision: u32) -> Self {
        // Halving a dividend that is not the smaller puts the quotient in [1/2, 1).
        let smaller = self.significand.is_below(other.significand);
        let (whole, divisor) = (self.significand, other.significand);
        let dividend = W::blend(smaller, whole, whole >> 1);
        let significand = if precision <= 30 {
            let (dividend, divisor) = (dividend.top::<u64>(), divisor.top::<u64>() >> 32 | 1 << 31);
            let quotient = crate::host::divide(dividend.into(), divisor);
            (quotient << 32 | (dividend - quotient * divisor)).top()
        } else if W::LIMBS == 2 && precision <= 64 {
            let (dividend, divisor) = (dividend.top::<u128>(), divisor.top::<u64>());
            let quotient = crate::host::divide(dividend, divisor);
            let remainder = dividend.limb(0).wrapping_sub(quotient.wrapping_mul(divisor));
            // One more bit and a sticky bit follow from the remainder, which is never half the
            // divisor.
            let rest = u64::from(remainder > divisor / 2) << 63 | u64::from(remainder != 0);
            u128::from_limbs([rest, quotient]).top()
        } else {
            // Equal steps give the precision and a rounding bit, with fewer bits over than there
            // are steps.
            let steps = (precision + 1).div_ceil(LONGEST_STEP);
            let step = (precision + 1).div_ceil(steps);
            let divisor = Divisor::new(divisor);
            let (mut limbs, mut rest) = (W::Extended::ZERO.to_limbs(), dividend);
            for count in 1..=steps {
                let (digit, position);
                ((digit, rest), position) =
                    (divisor.divide(rest, step), W::Extended::BITS - count * step);
                let parts = (u128::from(digit) << (position % 64)).to_limbs();
                limbs.as_mut()[position as usize / 64] |= parts[0];
                if let Some(above) = limbs.as_mut().get_mut(position as usize / 64 + 1) {
                    *above |= parts[1];
                }
            }
            let quotient = W::Extended::from_limbs(limbs).top_sticky::<W>();
            quotient | W::from_bool(!rest.is_zero())
        };
        let exponent = self.exponent - other.exponent - i32::from(smaller);
        Self { negative: self.negative != other.negative, exponent, significand }
    }

    /// Returns `self` × `factor` + `addend`, for values of `precision` bits, unless that is zero.
    #[inline(always)]
    fn times_plus(self, factor: Self, addend: Self, precision: u32) -> Option<Self> {
        if 2 * precision + 4 <= W::BITS {
            return self.times(factor, precision).plus(addend, 2 * precision);
        }
        if W::LIMBS > 3 {
            return Unnormalized::from(self).times_plus(factor.into(), addend.into());
        }
        Some(self.times_exactly(factor).plus(addend.resize(), 2 * precision)?.resize())
    }
}

impl<W: Word> Number<W> {
    /// Returns a sum of finite values that is `None` when they cancel.
    #[inline(always)]
    pub fn from_sum(sum: Option<Unpacked<W>>, env: &Env) -> Self {
        sum.map_or(Zero(env.rounding == Rounding::TowardNegative), Finite)
    }

    /// Adds numbers of `precision` bits, unless that is invalid.
    #[inline(always)]
    pub fn plus(self, other: Self, precision: u32, env: &Env) -> Option<Self> {
        Some(match (self, other) {
            (Finite(left), Finite(right)) => Self::from_sum(left.plus(right, precision), env),
            (Infinite(left), Infinite(right)) if left != right => return None,
            (Zero(left), Zero(right)) if left != right => Self::from_sum(None, env),
            (Infinite(_), _) | (_, Zero(_)) => self,
            (_, Infinite(_)) | (Zero(_), _) => other,
        })
    }

    /// Multiplies numbers of `precision` bits, unless that is invalid.
    #[inline(always)]
    pub fn times(self, other: Self, precision: u32) -> Option<Self> {
        let negative = self.is_negative() != other.is_negative();
        Some(match (self, other) {
            (Finite(left), Finite(right)) => Finite(left.times(right, precision)),
            (Infinite(_), Zero(_)) | (Zero(_), Infinite(_)) => return None,
            (Infinite(_), _) | (_, Infinite(_)) => Infinite(negative),
            (Zero(_), _) | (_, Zero(_)) => Zero(negative),
        })
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Computes on the host if that is allowed and a path takes the operands.
    #[inline(always)]
    pub fn arithmetic_anywhere(
        self,
        operation: Arithmetic,
        operands: [W; 3],
        may_use_host: bool,
        env: &Env,
    ) -> Outcome<L> {
        if may_use_host && let Some(outcome) = crate::host::flagged(self, operation, operands, env)
        {
            return outcome;
        }
        self.arithmetic(operation, operands, env)
    }

    #[inline(always)]
    pub fn arithmetic(self, operation: Arithmetic, [a, b, c]: [W; 3], env: &Env) -> Outcome<L> {
        match operation {
            Arithmetic::Add => self.add(a, b, false, env),
            Arithmetic::Sub => self.add(a, b, true, env),
            Arithmetic::Mul => self.mul(a, b, env),
            Arithmetic::Div => self.div(a, b, env),
            Arithmetic::Sqrt => self.sqrt(a, env),
            Arithmetic::MulAdd => self.mul_add(a, b, c, env),
        }
    }

    /// Encodes a number, or the lack of one as an invalid operation.
    #[inline(always)]
    pub fn deliver_valid(self, number: Option<Number<W>>, env: &Env) -> Outcome<L> {
        match number {
            Some(number) => self.deliver(number, env),
            None => self.invalid(env),
        }
    }

    /// Encodes a sum, which is `None` if its terms cancel, with the flag of plain operands.
    #[inline(always)]
    fn deliver_sum<const N: usize>(
        self,
        sum: Option<Unpacked<W>>,
        operands: [W; N],
        env: &Env,
    ) -> Outcome<L> {
        let (bits, flags) = self.deliver(Number::from_sum(sum, env), env);
        (bits, flags | self.input_flag(operands, env))
    }

    #[inline(always)]
    pub fn add(self, left: W, right: W, subtract: bool, env: &Env) -> Outcome<L> {
        let (left, right) = (left.in_registers(), right.in_registers());
        let (swap, term) =
            (self.magnitude(left).is_below(self.magnitude(right)), right ^ self.sign(subtract));
        let (large, small) = (W::blend(swap, term, left), W::blend(swap, left, term));
        // The smaller term need only be plain, so that adding a zero or a subnormal takes no
        // branch. Without -0, negation may have exchanged the zero and the NaN.
        let is_plain = self.is_canonical(small)
            && (self.format().has_negative_zero() || !self.magnitude(small).is_zero());
        if !(self.is_ordinary(large) && is_plain) || self.is_flushed(small, env) {
            return from_call(self.add_any(left, right, subtract, env));
        }
        let sum =
            self.unpack_normal(large).plus_smaller(self.unpack_plain(small), self.precision());
        self.deliver_sum(sum, [small], env)
    }

    #[cold]
    #[inline(never)]
    fn add_any(self, left: W, right: W, subtract: bool, env: &Env) -> Outcome<L> {
        self.on_numbers([left, right], env, |[left, right]| {
            self.deliver_valid(left.plus(right.negate_if(subtract), self.precision(), env), env)
        })
    }

    #[inline(always)]
    pub fn mul(self, left: W, right: W, env: &Env) -> Outcome<L> {
        if !(self.is_ordinary(left) && self.is_ordinary(right)) {
            return from_call(self.mul_any(left, right, env));
        }
        self.round(self.unpack_normal(left).times(self.unpack_normal(right), self.precision()), env)
    }

    #[cold]
    #[inline(never)]
    fn mul_any(self, left: W, right: W, env: &Env) -> Outcome<L> {
        self.on_numbers([left, right], env, |[left, right]| {
            self.deliver_valid(left.times(right, self.precision()), env)
        })
    }

    #[inline(always)]
    pub fn div(self, left: W, right: W, env: &Env) -> Outcome<L> {
        if !(self.is_ordinary(left) && self.is_ordinary(right)) {
            return from_call(self.div_any(left, right, env));
        }
        self.round(self.unpack_normal(left).over(self.unpack_normal(right), self.precision()), env)
    }

    #[cold]
    #[inline(never)]
    fn div_any(self, left: W, right: W, env: &Env) -> Outcome<L> {
        self.on_numbers([left, right], env, |[left, right]| {
            let negative = left.is_negative() != right.is_negative();
            match (left, right) {
                (Finite(left), Finite(right)) => {
                    self.round(left.over(right, self.precision()), env)
                }
                (Infinite(_), Infinite(_)) | (Zero(_), Zero(_)) => self.invalid(env),
                (Finite(_), Zero(_)) => (self.infinity(negative, env), Flags::DIVIDE_BY_ZERO),
                (Infinite(_), _) => (self.infinity(negative, env), Flags::NONE),
                (Zero(_), _) | (_, Infinite(_)) => (self.zero(negative), Flags::NONE),
            }
        })
    }

    #[inline(always)]
    pub fn mul_add(self, a: W, b: W, c: W, env: &Env) -> Outcome<L> {
        if W::LIMBS > 3 {
            return match self.read_unnormalized([a, b, c], env) {
                Some([x, y, z]) => self.deliver_sum(x.times_plus(y, z), [a, b, c], env),
                None => from_call(self.mul_add_any(a, b, c, env)),
            };
        }
        if !(self.is_ordinary(a) && self.is_ordinary(b) && self.is_ordinary(c)) {
            return from_call(self.mul_add_any(a, b, c, env));
        }
        let sum = self.unpack_normal(a).times_plus(
            self.unpack_normal(b),
            self.unpack_normal(c),
            self.precision(),
        );
        self.deliver(Number::from_sum(sum, env), env)
    }

    #[cold]
    #[inline(never)]
    fn mul_add_any(self, a: W, b: W, c: W, env: &Env) -> Outcome<L> {
        let mut seen = Screening::NEW;
        let (left, right) = (self.read(a, &mut seen, env), self.read(b, &mut seen, env));
        let factors_are_numbers = seen.is_clean();
        let addend = self.read(c, &mut seen, env);
        let (bits, flags) = if !seen.is_clean() {
            let invalid_product =
                factors_are_numbers && left.times(right, self.precision()).is_none();
            self.fused_nan([a, b, c], invalid_product && !seen.is_invalid(), env)
        } else if let (Finite(left), Finite(right), Finite(addend)) = (left, right, addend) {
            self.deliver(
                Number::from_sum(left.times_plus(right, addend, self.precision()), env),
                env,
            )
        } else {
            // One term is a zero or an infinity, so a product that carries a sticky bit is never
            // added to.
            let sum = left
                .times(right, self.precision())
                .and_then(|product| product.plus(addend, self.precision(), env));
            self.deliver_valid(sum, env)
        };
        (bits, seen.flags(flags, env))
    }

    /// Chooses the NaN of a fused multiply-add. `invalid_product` means 0 × inf + a quiet NaN.
    #[inline(always)]
    fn fused_nan(self, operands: [W; 3], invalid_product: bool, env: &Env) -> Outcome<L> {
        if invalid_product && env.nan.invalid_product == InvalidProduct::DefaultNan {
            return self.invalid(env);
        }
        let mut seen = Screening::NEW;
        for operand in env.nan.fused_order.arrange(operands) {
            self.read(operand, &mut seen, env);
        }
        let signals =
            invalid_product && env.nan.invalid_product == InvalidProduct::PropagateAndSignal;
        (self.nan(self.propagated(&seen, env)).0, Flags::INVALID.when(signals))
    }
}
