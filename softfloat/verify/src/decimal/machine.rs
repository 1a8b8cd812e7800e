//! The rules that every decimal operation shares: reading operands, choosing a NaN, and rounding
//! (16:6 to 16:11).

use std::cmp::Ordering;

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Class, DenormalInput, Env, Flags, NanPropagation, Rounding};
use rug::{Integer, Rational};

use super::layout::{Datum, Layout, Magnitude, length, power_of_ten};
use crate::model::Difficulty;
use crate::model::exact::goes_up;

/// An exponent far beyond the range of any format.
pub(super) const FAR: i64 = 1 << 40;

/// Returns the exponent of the first digit of a positive number.
pub(super) fn leading(number: &Rational) -> i64 {
    let guess = length(number.numer()) - length(number.denom());
    let [numerator, denominator] = scaled(number, -guess);
    guess - i64::from(numerator < denominator)
}

/// Returns the numerator and the denominator of `number` × 10^`exponent`.
fn scaled(number: &Rational, exponent: i64) -> [Integer; 2] {
    [(number.numer(), exponent), (number.denom(), -exponent)]
        .map(|(part, exponent)| (part * power_of_ten(exponent.max(0))).into())
}

/// A magnitude, rounded to a whole number.
pub(super) struct Rounded {
    pub units: Integer,
    /// `INEXACT` and `ROUNDED_UP`, as they apply.
    pub flags: Flags,
    pub is_tie: bool,
}

/// Rounds ±`magnitude` × 10^`exponent` to a whole number (12:1, 16:8).
pub(super) fn whole(
    negative: bool,
    magnitude: &Rational,
    exponent: i64,
    direction: Rounding,
) -> Rounded {
    // All that is below a hundredth rounds alike.
    let exponent = if *magnitude == 0 { 0 } else { exponent.max(-leading(magnitude) - 3) };
    let [numerator, denominator] = scaled(magnitude, exponent);
    let (units, rest) = numerator.div_rem(denominator.clone());
    if rest == 0 {
        return Rounded { units, flags: Flags::NONE, is_tie: false };
    }
    let midpoint = (rest * 2_u32).cmp(&denominator);
    let is_up = match direction {
        Rounding::ToOdd => units.is_divisible_u(5),
        _ => goes_up(direction, negative, units.is_odd(), midpoint),
    };
    let flags = if is_up { Flags::INEXACT | Flags::ROUNDED_UP } else { Flags::INEXACT };
    Rounded { units: units + u32::from(is_up), flags, is_tie: midpoint.is_eq() }
}

/// The state of one operation whose result is in a decimal format.
pub struct Machine {
    /// The format of the result, and of any operand that [`read`](Self::read) is given.
    pub layout: Layout,
    /// The behaviour. An operation clears the settings that it ignores.
    pub env: Env,
    /// The flags so far, but for `DENORMAL_INPUT`.
    pub flags: Flags,
    /// What has made the case hard.
    pub difficulty: Difficulty,
    classes_read: Vec<Class>,
}

impl Machine {
    /// Starts an operation.
    pub fn new(layout: Layout, env: Env) -> Self {
        let (flags, difficulty) = (Flags::NONE, Difficulty::default());
        Self { layout, env, flags, difficulty, classes_read: Vec::new() }
    }

    /// Reads an operand as `daz` leaves it, and signals if it is a signaling NaN.
    pub fn read(&mut self, bits: &Encoded) -> Datum {
        let mut datum = self.layout.decode(bits);
        let class = self.layout.class(&datum);
        self.classes_read.push(class);
        match (class, &mut datum.magnitude) {
            (Class::SignalingNan, _) => self.flags |= Flags::INVALID,
            (Class::Subnormal, Magnitude::Finite(digits, _)) if self.env.denormals_are_zero => {
                *digits = Integer::ZERO;
            }
            _ => {}
        }
        datum
    }

    /// Returns the flags of the finished operation (12:19).
    pub fn all_flags(&self) -> Flags {
        let was_read = |class| self.classes_read.contains(&class);
        let is_withheld = match (self.env.denormal_input, self.env.denormals_are_zero) {
            (DenormalInput::Always, _) | (DenormalInput::WhenFlushed, true) => false,
            (DenormalInput::WhenUsed, false) => {
                was_read(Class::QuietNan)
                    || self.flags.intersects(Flags::INVALID | Flags::DIVIDE_BY_ZERO)
            }
            _ => true,
        };
        let is_raised = was_read(Class::Subnormal) && !is_withheld;
        self.flags | if is_raised { Flags::DENORMAL_INPUT } else { Flags::NONE }
    }

    fn default_nan(&self) -> Datum {
        Datum::nan(self.env.nan.default_negative, false, 0)
    }

    /// Signals an invalid operation, and returns the default NaN.
    pub fn invalid(&mut self) -> Encoded {
        self.flags |= Flags::INVALID;
        self.layout.encode(&self.default_nan())
    }

    /// Returns the quiet NaN that propagates, if an operand is a NaN (13:4).
    pub fn propagated(&self, operands: &[&Datum]) -> Option<Datum> {
        let mut nans: Vec<_> = operands.iter().filter(|operand| operand.is_nan()).collect();
        // The sorts are stable, so operands that tie stay in order.
        match self.env.nan.propagation {
            NanPropagation::First => {}
            NanPropagation::SignalingFirst => nans.sort_by_key(|nan| !nan.is_signaling()),
            NanPropagation::LargerSignificand => nans.sort_by_key(|nan| {
                (nan.is_signaling(), std::cmp::Reverse(nan.payload()), nan.negative)
            }),
            NanPropagation::DefaultNan => return nans.first().map(|_| self.default_nan()),
        }
        let chosen = nans.first()?;
        Some(Datum::nan(chosen.negative, false, chosen.payload()?))
    }

    /// Runs an operation whose NaN operands propagate, given its result for any others.
    pub fn compute<const N: usize>(
        &mut self,
        operands: [&Encoded; N],
        result: impl FnOnce(&mut Self, [Datum; N]) -> Encoded,
    ) -> Encoded {
        let data = operands.map(|bits| self.read(bits));
        match self.propagated(&data.each_ref()) {
            Some(nan) => self.layout.encode(&nan),
            None => result(self, data),
        }
    }

    fn precision(&self) -> i64 {
        self.env.precision.map_or(FAR, |limit| limit.get().into()).min(self.layout.precision)
    }

    /// Encodes a number, which gains zeros if its exponent is too great (16:7).
    fn clamped(&self, negative: bool, coefficient: Integer, exponent: i64) -> Encoded {
        let excess = (exponent - self.layout.greatest_exponent()).max(0);
        let zeros = power_of_ten(if coefficient == 0 { 0 } else { excess });
        self.layout.encode(&Datum::finite(negative, coefficient * zeros, exponent - excess))
    }

    pub(super) fn largest(&self, negative: bool) -> Encoded {
        let digits = self.precision();
        self.clamped(negative, (power_of_ten(digits) - 1_u32).into(), self.layout.emax - digits + 1)
    }

    /// Returns what stands for an infinity (16:10).
    pub fn infinity(&self, negative: bool) -> Encoded {
        match self.env.saturate {
            true => self.largest(negative),
            false => self.layout.encode(&Datum::infinite(negative)),
        }
    }

    /// Rounds a number to a multiple of 10^`quantum`, with its flags, and returns how many.
    pub(super) fn units(&mut self, negative: bool, digits: &Integer, quantum: i64) -> Integer {
        let rounded = whole(negative, &digits.into(), -quantum, self.env.rounding);
        self.difficulty.tie |= rounded.is_tie;
        self.flags |= rounded.flags;
        rounded.units
    }

    /// Delivers an exact result that prefers its own exponent. A NaN stands for an invalid operation.
    pub fn deliver_datum(&mut self, exact: Datum) -> Encoded {
        match exact.magnitude {
            Magnitude::Nan { .. } => self.invalid(),
            Magnitude::Infinite => self.infinity(exact.negative),
            Magnitude::Finite(digits, exponent) => {
                self.deliver(exact.negative, &digits.into(), exponent, exponent)
            }
        }
    }

    /// Rounds ±`magnitude` × 10^`exponent` to the format, raising its flags. If that is exact, the
    /// exponent is the nearest to `preferred`.
    pub fn deliver(
        &mut self,
        negative: bool,
        magnitude: &Rational,
        exponent: i64,
        preferred: i64,
    ) -> Encoded {
        let (Layout { emin, emax, .. }, precision) = (self.layout, self.precision());
        let least = emin - precision + 1;
        if *magnitude == 0 {
            return self.clamped(negative, Integer::ZERO, preferred.max(least));
        }
        let first = leading(magnitude) + exponent;
        let is_tiny = first < emin;
        if is_tiny && self.env.flush_to_zero {
            self.flags |= Flags::TINY | Flags::UNDERFLOW;
            self.flags |= if self.env.flush_is_inexact { Flags::INEXACT } else { Flags::NONE };
            return self.clamped(negative, Integer::ZERO, least);
        }

        let mut quantum = first.max(emin) - precision + 1;
        let Rounded { mut units, flags, is_tie } =
            whole(negative, magnitude, exponent - quantum, self.env.rounding);
        self.difficulty.tie |= is_tie;
        if length(&units) > precision {
            (units, quantum) = (units / 10, quantum + 1);
        }
        if quantum + precision - 1 > emax {
            return self.overflow(negative);
        }
        self.flags |= flags;
        if is_tiny {
            self.flags |=
                if flags.is_empty() { Flags::TINY } else { Flags::TINY | Flags::UNDERFLOW };
        }
        while flags.is_empty() && quantum < preferred && units.is_divisible_u(10) {
            (units, quantum) = (units / 10, quantum + 1);
        }
        self.clamped(negative, units, quantum)
    }

    fn overflow(&mut self, negative: bool) -> Encoded {
        self.flags |= Flags::OVERFLOW | Flags::INEXACT;
        if self.env.saturate || !goes_up(self.env.rounding, negative, true, Ordering::Greater) {
            return self.largest(negative);
        }
        self.flags |= Flags::ROUNDED_UP;
        self.infinity(negative)
    }
}
