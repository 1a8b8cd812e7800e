//! Formats without a sign, which are stored and converted but have no arithmetic.

use core::borrow::Borrow;

use crate::binary::{Engine, Layout, Number, Outcome, Screening};
use crate::runtime::Chosen;
use crate::word::Uint;
use crate::{Behavior, BinaryFormat, BinaryStandard, Env, Flags, Float, Mode, Specials, mode};

/// A format without a sign.
///
/// ```
/// use binade_softfloat::{Env, F32, Packed};
///
/// let (code, _) = Packed::E8M0.encode_with(F32::from(100.0), Env::IEEE);
/// assert_eq!(code, 127 + 7);
/// let (scale, _): (F32, _) = Packed::E8M0.decode_with(code, Env::IEEE);
/// assert_eq!(scale, F32::from(128.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packed {
    /// The scale of the OCP MX formats: code c is 2^(c - 127), and `0xFF` is a NaN (14.6:5).
    ///
    /// A positive value is rounded to one bit, which is odd, so ties to even go up and round to odd
    /// goes down. Any value below 2^-127 gives code 0 with `UNDERFLOW`, `INEXACT`, `TINY` and
    /// `ROUNDED_UP`. An overflow, or +∞, converts as into a format with a NaN and no infinity. A
    /// zero or negative value gives the NaN with `INVALID`. Flushing, tininess and a limit on
    /// precision have no effect.
    E8M0,
    /// The red and green channels of R11G11B10: 5 exponent bits and 6 fraction bits (14.6:6).
    ///
    /// A positive finite value converts as into a signed format with those fields, always
    /// saturating, and +∞ stays infinite. A zero gives 0, and a value below zero gives 0 with
    /// `INVALID`. Any NaN gives the code after infinity.
    Unsigned11,
    /// The blue channel of R11G11B10: as `Unsigned11`, with 5 fraction bits (14.6:6).
    Unsigned10,
}

impl Packed {
    /// Returns the bits of a code.
    #[must_use]
    pub const fn width(self) -> u32 {
        match self {
            Self::E8M0 => 8,
            Self::Unsigned11 => 11,
            Self::Unsigned10 => 10,
        }
    }

    /// Returns the code of a value, by the rule of the variant. A signaling NaN or an unsupported
    /// encoding gives the NaN with `INVALID`.
    #[must_use]
    pub fn encode_with<S: BinaryStandard<W>, const W: usize, M: Mode>(
        self,
        value: Float<S, W, M>,
        behavior: impl Behavior,
    ) -> (u16, Flags) {
        self.encode(
            Float::<S, W, M>::BINARY,
            value.word(),
            behavior.resolve::<mode::Ieee>().borrow(),
        )
    }

    /// Converts the code in the low bits of `code`, as from any other format. Every NaN code is a
    /// positive quiet NaN with no payload. No code of E8M0 is subnormal.
    #[must_use]
    pub fn decode_with<S: BinaryStandard<W>, const W: usize, M: Mode>(
        self,
        code: u16,
        behavior: impl Behavior,
    ) -> (Float<S, W, M>, Flags) {
        Float::from_outcome(self.decode(
            code,
            Float::<S, W, M>::BINARY,
            behavior.resolve::<M>().borrow(),
        ))
    }

    /// Returns a signed format that has every value of this one.
    const fn carrier(self) -> &'static BinaryFormat {
        match self {
            Self::E8M0 => &crate::F64::FORMAT,
            Self::Unsigned11 => const { &BinaryFormat::checked(12, 5, Specials::Ieee) },
            Self::Unsigned10 => const { &BinaryFormat::checked(11, 5, Specials::Ieee) },
        }
    }

    pub(crate) fn encode<L: Layout>(
        self,
        source: Engine<L>,
        bits: L::Word,
        env: &Env,
    ) -> (u16, Flags) {
        let mut seen = Screening::NEW;
        let number = source.read(bits, &mut seen, env).resize();
        let number = seen.is_clean().then_some(number);
        let (code, flags) = if self == Self::E8M0 {
            encode_scale(number, env)
        } else {
            self.encode_channel(number, env)
        };
        (code as u16, seen.flags(flags, env))
    }

    fn encode_channel(self, number: Option<Number<u64>>, env: &Env) -> (u64, Flags) {
        let carrier = Chosen::<u64>::engine(self.carrier());
        match number {
            None => (carrier.beyond_finite(false) + 1, Flags::NONE),
            Some(Number::Zero(_)) => (0, Flags::NONE),
            Some(number) if number.is_negative() => (0, Flags::INVALID),
            Some(Number::Finite(value)) => carrier.round(value, &env.with_saturate(true)),
            Some(Number::Infinite(_)) => (carrier.beyond_finite(false), Flags::NONE),
        }
    }

    pub(crate) fn decode<L: Layout>(self, code: u16, target: Engine<L>, env: &Env) -> Outcome<L> {
        let (carrier, code) =
            (Chosen::<u64>::engine(self.carrier()), u64::from(code) & u64::ones(self.width()));
        let infinity = carrier.beyond_finite(false);
        let bits = match self {
            Self::E8M0 if code != SCALE_NAN => {
                carrier.rank_of(code as i32 - SCALE_BIAS, 1 << (carrier.precision() - 1))
            }
            Self::Unsigned11 | Self::Unsigned10 if code <= infinity => code,
            _ => carrier.invalid(&Env::IEEE).0,
        };
        carrier.convert(bits, target, env)
    }
}

const SCALE_BIAS: i32 = 127;
const SCALE_NAN: u64 = 0xFF;

fn encode_scale(number: Option<Number<u64>>, env: &Env) -> (u64, Flags) {
    match number {
        None => (SCALE_NAN, Flags::NONE),
        Some(Number::Infinite(false)) => (SCALE_NAN - u64::from(env.saturate), Flags::INVALID),
        Some(Number::Finite(value)) if !value.negative => {
            let rounded = value.round_to(1, env.rounding);
            let exponent = value.exponent + rounded.units as i32 - 1;
            if value.exponent < -SCALE_BIAS {
                (0, Flags::UNDERFLOW | Flags::TINY | Flags::rounded(true, true))
            } else if exponent > SCALE_BIAS {
                let outward = env.rounding.overflows_outward(false) && !env.saturate;
                (SCALE_NAN - u64::from(!outward), Flags::OVERFLOW | Flags::INEXACT)
            } else {
                ((exponent + SCALE_BIAS) as u64, rounded.flags)
            }
        }
        Some(_) => (SCALE_NAN, Flags::INVALID),
    }
}
