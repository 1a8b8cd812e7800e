//! Binary formats as values.

use core::fmt;

/// How a binary format spends its encodings on special values, and what its bias is.
///
/// With `E` exponent bits the bias is 2^(`E` - 1) - 1 unless the variant says otherwise. Every
/// format has subnormals. The single NaN of a format that has no infinity is quiet and has no
/// payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Specials {
    /// The top exponent holds the infinities and the NaNs. A NaN is quiet if its first fraction bit
    /// is set, and its other fraction bits are its payload.
    Ieee,
    /// No infinity. The magnitude with every bit set is a NaN, of either sign.
    NoInf,
    /// No infinity and no negative zero, whose encoding is the NaN. That NaN counts as positive.
    /// The bias is 2^(`E` - 1).
    Fnuz,
    /// As `Fnuz`, with a bias of 11.
    B11Fnuz,
    /// No infinity and no NaN. An infinite result is the largest finite value, and a NaN result is
    /// +0 with `INVALID`.
    Finite,
    /// As `Ieee`, with the integer bit stored. An encoding whose exponent is not zero and whose
    /// integer bit is clear is *unsupported*: as an operand it raises `INVALID` and gives the
    /// default NaN, even beside a NaN. A *pseudo-denormal*, with a zero exponent and the integer
    /// bit set, is a subnormal operand valued as if its exponent were 1. Computed results are never
    /// of either kind.
    X87,
}

/// Why a layout is not a binary format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutError {
    /// The exponent has fewer than 2 or more than 28 bits.
    ExponentBits,
    /// The width exceeds 512 bits.
    TooWide,
    /// The sign and the exponent leave no bit for the fraction.
    NoFraction,
}

impl LayoutError {
    const fn message(self) -> &'static str {
        match self {
            Self::ExponentBits => "a binary format has 2 to 28 exponent bits",
            Self::TooWide => "a binary format is at most 512 bits wide",
            Self::NoFraction => "a binary format has at least one fraction bit",
        }
    }
}

impl fmt::Display for LayoutError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl core::error::Error for LayoutError {}

/// A binary format: from the top, a sign bit, an exponent field and a fraction.
///
/// Each type has its own as [`Float::FORMAT`](crate::Float::FORMAT).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BinaryFormat {
    pub(crate) width: u32,
    pub(crate) exponent_bits: u32,
    pub(crate) precision: u32,
    pub(crate) emin: i32,
    pub(crate) emax: i32,
    pub(crate) specials: Specials,
}

impl BinaryFormat {
    /// Returns the format of `width` bits with this exponent field.
    ///
    /// # Errors
    ///
    /// Fails unless there are 2 to 28 exponent bits, a fraction bit, and at most 512 bits in all.
    pub const fn new(
        width: u32,
        exponent_bits: u32,
        specials: Specials,
    ) -> Result<Self, LayoutError> {
        let integer_bit = matches!(specials, Specials::X87) as u32;
        if exponent_bits < 2 || exponent_bits > 28 {
            return Err(LayoutError::ExponentBits);
        } else if width > 512 {
            return Err(LayoutError::TooWide);
        } else if width < exponent_bits + integer_bit + 2 {
            return Err(LayoutError::NoFraction);
        }
        let bias = match specials {
            Specials::Fnuz => 1 << (exponent_bits - 1),
            Specials::B11Fnuz => 11,
            _ => (1 << (exponent_bits - 1)) - 1,
        };
        let top_field =
            (1 << exponent_bits) - 1 - matches!(specials, Specials::Ieee | Specials::X87) as i32;
        let precision = width - exponent_bits - integer_bit;
        Ok(Self {
            width,
            exponent_bits,
            precision,
            emin: 1 - bias,
            emax: top_field - bias,
            specials,
        })
    }

    /// As [`new`](Self::new), for a constant: an invalid layout stops the build.
    pub(crate) const fn checked(width: u32, exponent_bits: u32, specials: Specials) -> Self {
        match Self::new(width, exponent_bits, specials) {
            Ok(format) => format,
            Err(error) => panic!("{}", error.message()),
        }
    }

    /// Returns the bits of an encoding.
    #[must_use]
    pub const fn width(&self) -> u32 {
        self.width
    }

    /// Returns the bits of the exponent field.
    #[must_use]
    pub const fn exponent_bits(&self) -> u32 {
        self.exponent_bits
    }

    /// Returns the bits of a significand, the integer bit included.
    #[must_use]
    pub const fn precision(&self) -> u32 {
        self.precision
    }

    /// Returns the exponent of the least normal value.
    #[must_use]
    pub const fn emin(&self) -> i32 {
        self.emin
    }

    /// Returns the exponent of the largest finite value.
    #[must_use]
    pub const fn emax(&self) -> i32 {
        self.emax
    }

    /// Returns the difference between the exponent field of a normal value and its exponent.
    #[must_use]
    #[inline]
    pub const fn bias(&self) -> i32 {
        1 - self.emin
    }

    /// Returns the encoding of the special values.
    #[must_use]
    pub const fn specials(&self) -> Specials {
        self.specials
    }

    /// Tells whether the format has infinities. Those that do also have NaNs with payloads.
    #[must_use]
    #[inline]
    pub const fn has_infinity(&self) -> bool {
        matches!(self.specials, Specials::Ieee | Specials::X87)
    }

    /// Tells whether the format has a NaN.
    #[must_use]
    #[inline]
    pub const fn has_nan(&self) -> bool {
        !matches!(self.specials, Specials::Finite)
    }

    /// Tells whether the format has a negative zero. Without one, every zero result is +0.
    #[must_use]
    #[inline]
    pub const fn has_negative_zero(&self) -> bool {
        !matches!(self.specials, Specials::Fnuz | Specials::B11Fnuz)
    }

    #[inline]
    pub(crate) const fn stores_integer_bit(&self) -> bool {
        matches!(self.specials, Specials::X87)
    }
}
