//! Values apart from their encodings.

/// The class of an encoding, whatever its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// A zero.
    Zero,
    /// A value with a zero exponent field other than a zero, an x87 pseudo-denormal included.
    Subnormal,
    /// Any other finite value.
    Normal,
    /// An infinity.
    Infinite,
    /// A quiet NaN.
    QuietNan,
    /// A signaling NaN.
    SignalingNan,
    /// An x87 unnormal, pseudo-infinity or pseudo-NaN.
    Unsupported,
}

/// What an encoding means. Integers have `N` limbs of 64 bits, least significant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decoded<const N: usize> {
    /// A zero.
    Zero {
        /// The sign.
        negative: bool,
    },
    /// The value `significand` × radix^`exponent`, which is not zero.
    Finite {
        /// The sign.
        negative: bool,
        /// The exponent of the last place of the encoding.
        exponent: i32,
        /// The significand as an integer, with the integer bit of a normal value.
        significand: [u64; N],
    },
    /// An infinity.
    Infinity {
        /// The sign.
        negative: bool,
    },
    /// A NaN.
    Nan {
        /// The sign.
        negative: bool,
        /// Whether it signals.
        signaling: bool,
        /// The fraction bits below the quiet bit.
        payload: [u64; N],
    },
    /// An x87 encoding that has no value.
    Unsupported,
}

/// A value to be rounded: `significand` × radix^`exponent`, of any length and any exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exact<const N: usize> {
    /// The sign.
    pub negative: bool,
    /// The exponent of the last place of the significand, in the radix of the format.
    pub exponent: i32,
    /// An integer of 64-bit limbs, least significant first.
    pub significand: [u64; N],
    /// The magnitude is larger than stated, by an amount too small to reach any value or midpoint
    /// of a format. That holds for a zero significand too.
    pub sticky: bool,
}
