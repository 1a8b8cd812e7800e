//! A decimal format as a value.

/// One of the three decimal widths, in one of the two encodings (16:1).
///
/// Each type has its own as [`Float::FORMAT`](crate::Float::FORMAT).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecimalFormat {
    pub(crate) width: u32,
    pub(crate) is_dpd: bool,
}

impl DecimalFormat {
    /// Returns the bits of an encoding.
    #[must_use]
    #[inline]
    pub const fn width(&self) -> u32 {
        self.width
    }

    /// Returns the digits of a coefficient.
    #[must_use]
    #[inline]
    pub const fn precision(&self) -> u32 {
        9 * self.width / 32 - 2
    }

    /// Returns the exponent of the leading digit of the largest finite value.
    #[must_use]
    #[inline]
    pub const fn emax(&self) -> i32 {
        3 << (self.width / 16 + 3)
    }

    /// Returns the exponent of the least normal value.
    #[must_use]
    #[inline]
    pub const fn emin(&self) -> i32 {
        1 - self.emax()
    }

    /// Returns the least exponent of the last digit of a coefficient.
    #[must_use]
    #[inline]
    pub const fn qmin(&self) -> i32 {
        self.emin() + 1 - self.precision() as i32
    }

    /// Returns the greatest exponent of the last digit of a coefficient.
    #[must_use]
    #[inline]
    pub const fn qmax(&self) -> i32 {
        self.emax() + 1 - self.precision() as i32
    }

    /// Returns the bits of the biased exponent, the first two of which are never both set.
    #[must_use]
    #[inline]
    pub const fn exponent_bits(&self) -> u32 {
        self.width / 16 + 6
    }

    /// Returns the bits of the trailing field, which holds a payload, or in DPD the declets.
    #[must_use]
    #[inline]
    pub const fn trailing_bits(&self) -> u32 {
        15 * self.width / 16 - 10
    }

    /// Tells whether the coefficient is densely packed decimal, and not a binary integer.
    #[must_use]
    #[inline]
    pub const fn is_dpd(&self) -> bool {
        self.is_dpd
    }
}
