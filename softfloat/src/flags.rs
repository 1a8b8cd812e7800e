//! What an operation reports beside its result.

use core::fmt;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub};

/// A set of flags: the five exceptions of IEEE 754, and three facts that emulators need.
///
/// An operation returns the flags that it raised. Nothing is sticky; join flags with `|`.
///
/// ```
/// use binade_softfloat::{Env, F32, Flags};
///
/// let (_, flags) = F32::from(2.0).div_with(F32::from(3.0), Env::IEEE);
/// assert_eq!(flags, Flags::INEXACT | Flags::ROUNDED_UP);
/// assert_eq!((flags & Flags::IEEE).bits(), 0x01);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Flags(u8);

impl Flags {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// The result differs from the exact value.
    pub const INEXACT: Self = Self(0x01);
    /// The result is tiny and inexact, or was flushed to zero.
    pub const UNDERFLOW: Self = Self(0x02);
    /// Rounded with no bound on its exponent, the value exceeds the largest finite one. It always
    /// comes with `INEXACT`.
    pub const OVERFLOW: Self = Self(0x04);
    /// The exact result of finite operands is infinite.
    pub const DIVIDE_BY_ZERO: Self = Self(0x08);
    /// The operation has no useful result, or an operand is a signaling NaN or is unsupported.
    pub const INVALID: Self = Self(0x10);
    /// The value is not zero and is tiny by the rule of [`Env::tininess`](crate::Env::tininess),
    /// whether or not the result is exact.
    pub const TINY: Self = Self(0x20);
    /// The result is larger in magnitude than the exact value. An overflow raises it only when the
    /// result is an infinity.
    pub const ROUNDED_UP: Self = Self(0x40);
    /// An operand is subnormal, and [`Env::denormal_input`](crate::Env::denormal_input) reports it.
    pub const DENORMAL_INPUT: Self = Self(0x80);
    /// The five exceptions of IEEE 754.
    pub const IEEE: Self = Self(0x1F);

    const NAMES: [&str; 8] = [
        "INEXACT",
        "UNDERFLOW",
        "OVERFLOW",
        "DIVIDE_BY_ZERO",
        "INVALID",
        "TINY",
        "ROUNDED_UP",
        "DENORMAL_INPUT",
    ];

    /// Returns the set with no flag.
    #[must_use]
    pub const fn empty() -> Self {
        Self::NONE
    }

    /// Returns the set as a byte, whose low five bits are those of Berkeley TestFloat.
    #[must_use]
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Returns the set whose [`bits`](Self::bits) these are.
    #[must_use]
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// Tells whether no flag is set.
    #[must_use]
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Tells whether every flag of `other` is set.
    #[must_use]
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Tells whether any flag of `other` is set.
    #[must_use]
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns the names of the flags that are set, from the lowest bit up.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        (0..8).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| Self::NAMES[bit])
    }

    #[inline]
    pub(crate) const fn when(self, condition: bool) -> Self {
        Self(self.0 * condition as u8)
    }

    #[inline]
    pub(crate) fn rounded(inexact: bool, up: bool) -> Self {
        Self::INEXACT.when(inexact) | Self::ROUNDED_UP.when(up)
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Flags {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Sub for Flags {
    type Output = Self;

    /// Returns the flags that are not in `other`.
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for Flags {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAndAssign for Flags {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = self.names();
        formatter.write_str(names.next().unwrap_or("NONE"))?;
        names.try_for_each(|name| write!(formatter, " | {name}"))
    }
}
