//! A decimal format as a value.

/// One of the three decimal widths, in one of the two encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecimalFormat {
    pub(crate) width: u32,
    pub(crate) is_dpd: bool,
}

impl DecimalFormat {
    /// Returns the bits of an encoding.
    #[must_use]
    pub const fn width(&self) -> u32 {
        self.width
    }

    /// Returns the digits of a coefficient.
    #[must_use]
    pub const fn precision(&self) -> u32 {
        9 * self.width / 32 - 2
    }

    /// Returns the exponent of the leading digit of the largest finite value.
    #[must_use]
    pub const fn emax(&self) -> i32 {
        3 << (self.width / 16 + 3)
    }

    /// Returns the exponent of the least normal value.
    #[must_use]
    pub const fn emin(&self) -> i32 {
        1 - self.emax()
    }

    /// Tells whether the coefficient is densely packed decimal, and not a binary integer.
    #[must_use]
    pub const fn is_dpd(&self) -> bool {
        self.is_dpd
    }
}
