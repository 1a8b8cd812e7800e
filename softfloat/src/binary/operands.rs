//! Reading operands of any class: NaNs, unsupported encodings and subnormals (§13).

use core::hint::select_unpredictable;

use super::{Engine, Layout, Outcome, Unpacked};
use crate::word::{Uint, mask};
use crate::{Class, Env, Flags, NanPropagation};

/// An operand that is not a NaN. A zero and an infinity hold their sign.
#[derive(Clone, Copy, Debug)]
// Otherwise a sign shares its bytes with a significand, which then does not stay in a register.
#[repr(u8)]
pub enum Number<W> {
    Zero(bool),
    Finite(Unpacked<W>),
    Infinite(bool),
}

impl<W: Uint> Number<W> {
    #[inline]
    pub fn from_integer(negative: bool, magnitude: W) -> Self {
        if magnitude.is_zero() {
            Self::Zero(negative)
        } else {
            Self::Finite(Unpacked::normalize(negative, magnitude, 0))
        }
    }

    /// Moves the number to a word of another length, keeping a sticky bit.
    #[inline]
    pub fn resize<T: Uint>(self) -> Number<T> {
        match self {
            Self::Zero(negative) => Number::Zero(negative),
            Self::Finite(value) => Number::Finite(value.resize()),
            Self::Infinite(negative) => Number::Infinite(negative),
        }
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        match self {
            Self::Zero(negative)
            | Self::Infinite(negative)
            | Self::Finite(Unpacked { negative, .. }) => negative,
        }
    }

    #[inline]
    pub fn negate_if(self, flip: bool) -> Self {
        match self {
            Self::Zero(negative) => Self::Zero(negative ^ flip),
            Self::Finite(value) => {
                Self::Finite(Unpacked { negative: value.negative ^ flip, ..value })
            }
            Self::Infinite(negative) => Self::Infinite(negative ^ flip),
        }
    }
}

/// A quiet NaN apart from any format.
#[derive(Clone, Copy, Debug)]
pub struct Nan<W> {
    pub negative: bool,
    /// The fraction, moved to the top of the word. Its first bit is ignored.
    pub fraction: W,
}

/// The operands of an operation, as far as they have been read.
pub struct Screening<W> {
    /// The NaN operand that propagates.
    chosen: Option<W>,
    signaling: bool,
    unsupported: bool,
    subnormal: bool,
}

impl<W: Uint> Screening<W> {
    pub const NEW: Self =
        Self { chosen: None, signaling: false, unsupported: false, subnormal: false };

    /// Tells whether every operand is a number.
    #[inline]
    pub fn is_clean(&self) -> bool {
        self.chosen.is_none() & !self.unsupported
    }

    /// Tells whether an operand is a signaling NaN or is unsupported.
    #[inline]
    pub fn is_invalid(&self) -> bool {
        self.signaling | self.unsupported
    }

    #[inline]
    pub fn has_unsupported(&self) -> bool {
        self.unsupported
    }

    #[inline]
    pub fn note_subnormal(&mut self) {
        self.subnormal = true;
    }

    /// Notes a NaN operand (13:4). `outranks` tells whether `LargerSignificand` prefers it to an
    /// earlier one.
    #[inline]
    pub fn note_nan(
        &mut self,
        bits: W,
        signaling: bool,
        env: &Env,
        outranks: impl FnOnce(W) -> bool,
    ) {
        let displaces = |earlier: W| match env.nan.propagation {
            NanPropagation::First | NanPropagation::DefaultNan => false,
            NanPropagation::SignalingFirst => signaling && !self.signaling,
            NanPropagation::LargerSignificand => outranks(earlier),
        };
        if self.chosen.is_none_or(displaces) {
            self.chosen = Some(bits);
        }
        self.signaling |= signaling;
    }

    /// Returns the operand that propagates, unless the result is the default NaN.
    #[inline]
    pub fn chosen(&self, env: &Env) -> Option<W> {
        self.chosen
            .filter(|_| !self.unsupported && env.nan.propagation != NanPropagation::DefaultNan)
    }

    /// Adds to the `flags` of an operation those that its operands raise.
    #[inline]
    pub fn flags(&self, flags: Flags, env: &Env) -> Flags {
        let flags = flags | Flags::INVALID.when(self.is_invalid());
        let overruled = !self.is_clean() | flags.intersects(Flags::INVALID | Flags::DIVIDE_BY_ZERO);
        if self.subnormal { flags | env.denormal_flag(overruled) } else { flags }
    }
}

impl<L: Layout<Word = W>, W: Uint> Engine<L> {
    /// Tells whether `env` reads an operand as a zero for its exponent field.
    #[inline]
    pub fn is_flushed(self, bits: W, env: &Env) -> bool {
        self.exponent_field(bits) < env.denormals_are_zero.into()
    }

    /// Returns the flag that plain operands raise in a valid operation, if none is flushed.
    #[inline]
    pub fn input_flag<const N: usize>(self, operands: [W; N], env: &Env) -> Flags {
        let subnormal = operands.iter().fold(false, |any, &bits| any | self.is_subnormal(bits));
        let flag = env.denormal_input.when_read();
        match W::LIMBS {
            1 => select_unpredictable(subnormal, flag, Flags::NONE),
            _ => flag & Flags::from_bits(mask(subnormal) as u8),
        }
    }

    /// Reads the next operand. One that is not a number is noted, and reads as a zero.
    #[inline]
    pub fn read(self, bits: W, seen: &mut Screening<W>, env: &Env) -> Number<W> {
        let negative = self.sign_bit(bits);
        match self.classify(bits) {
            Class::Normal => return Number::Finite(self.unpack_normal(bits)),
            Class::Infinite => return Number::Infinite(negative),
            Class::Zero => {}
            Class::Subnormal => {
                seen.note_subnormal();
                if !env.denormals_are_zero {
                    return Number::Finite(self.unpack(bits));
                }
            }
            Class::Unsupported => seen.unsupported = true,
            class @ (Class::QuietNan | Class::SignalingNan) => {
                // The quiet bit leads the fraction, so a quiet NaN outranks a signaling one.
                seen.note_nan(bits, class == Class::SignalingNan, env, |earlier| {
                    self.magnitude(earlier).is_below(self.magnitude(bits))
                        || self.magnitude(earlier) == bits
                });
            }
        }
        Number::Zero(negative)
    }

    /// Runs `operation` on operands that are all numbers, and otherwise gives the NaN of `env`.
    #[inline]
    pub fn on_numbers<const N: usize>(
        self,
        operands: [W; N],
        env: &Env,
        operation: impl FnOnce([Number<W>; N]) -> Outcome<L>,
    ) -> Outcome<L> {
        let (mut seen, mut numbers) = (Screening::NEW, [Number::Zero(false); N]);
        for index in 0..N {
            numbers[index] = self.read(operands[index], &mut seen, env);
        }
        let (bits, flags) = if seen.is_clean() {
            operation(numbers)
        } else {
            self.nan(self.propagated(&seen, env))
        };
        (bits, seen.flags(flags, env))
    }

    /// Returns the NaN that results from operands that are not all numbers.
    #[inline]
    pub fn propagated<T: Uint>(self, seen: &Screening<W>, env: &Env) -> Nan<T> {
        match seen.chosen(env) {
            Some(bits) => Nan {
                negative: self.is_negative(bits),
                fraction: (self.payload_bits(bits) << (W::BITS + 1 - self.precision())).top(),
            },
            None => Nan { negative: env.nan.default_negative, fraction: T::ZERO },
        }
    }

    /// Encodes a NaN, with as much of its payload as fits.
    #[inline]
    pub fn nan(self, nan: Nan<W>) -> Outcome<L> {
        if !self.format().has_nan() {
            return (W::ZERO, Flags::INVALID);
        }
        let fraction = (nan.fraction | W::bit(W::BITS - 1)) >> (W::BITS + 1 - self.precision());
        let fraction = if self.format().has_infinity() { fraction } else { W::ZERO };
        (self.beyond_finite(nan.negative) | fraction, Flags::NONE)
    }

    /// Returns the outcome of an invalid operation.
    #[inline]
    pub fn invalid(self, env: &Env) -> Outcome<L> {
        (self.nan(Nan { negative: env.nan.default_negative, fraction: W::ZERO }).0, Flags::INVALID)
    }
}
