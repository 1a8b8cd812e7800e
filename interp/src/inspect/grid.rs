//! How far apart the values of a format lie, and errors measured in that distance.

use binade_softfloat::catalogue::Format;
use binade_softfloat::{DoubleDoubleFormat, Packed};

use crate::real::{Real, Rough};

/// The values of a format are the multiples of a unit that grows with the exponent.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub radix: u32,
    /// The digits of a significand. For a double-double, the number that its reference claims.
    pub precision: u32,
    /// The exponent of the least normal value.
    pub emin: i64,
}

impl Grid {
    pub fn of(format: Format) -> Grid {
        let (radix, precision, emin) = match format {
            Format::Binary(binary) => (2, binary.precision(), binary.emin()),
            Format::Decimal(decimal) => (10, decimal.precision(), decimal.emin()),
            Format::DoubleDouble(DoubleDoubleFormat::Gcc) => (2, 106, -969),
            Format::DoubleDouble(DoubleDoubleFormat::Qd) => (2, 104, -969),
            Format::Packed(Packed::E8M0) => (2, 1, -127),
            Format::Packed(channel) => (2, channel.width() - 4, -14),
            Format::Integer(integer) => (2, integer.width(), integer.width() as i32 - 1),
        };
        Grid { radix, precision, emin: emin.into() }
    }

    /// The exponent of the unit in the last place, for numbers about as large as `near`.
    pub fn unit_exponent(self, near: &Real) -> i64 {
        // A ball about a power of the radix counts as that power.
        let outer = (!near.is_exact()).then(|| (&near.middle().abs() + &near.radius()).middle());
        let near = outer.as_ref().unwrap_or(near);
        let exponent = match self.radix {
            _ if near.is_zero() => self.emin,
            2 => near.binary_exponent(),
            _ => near.decimal_exponent(),
        };
        exponent.max(self.emin) + 1 - i64::from(self.precision)
    }

    /// The unit in the last place, for numbers about as large as `near`.
    pub fn ulp(self, near: &Real) -> Real {
        Real::from(1).scaled(self.radix, self.unit_exponent(near))
    }

    /// `error` in units in the last place of `truth`.
    pub fn ulps(self, error: &Real, truth: &Real) -> Real {
        error.scaled(self.radix, -self.unit_exponent(truth))
    }

    /// [`ulps`](Self::ulps), roughly and more quickly.
    pub fn rough_ulps(self, error: Rough, truth: &Real) -> Rough {
        match self.radix {
            2 => error.scale_b(-self.unit_exponent(truth)),
            _ => self.ulps(&error.into(), truth).rough(),
        }
    }

    /// About how many decimal digits a significand is worth.
    pub fn decimal_digits(self) -> usize {
        (if self.radix == 2 { self.precision * 30_103 / 100_000 + 1 } else { self.precision })
            as usize
    }

    /// `53 bits`, `16 digits`
    pub fn described(self) -> String {
        crate::layout::counted(self.precision.into(), if self.radix == 2 { "bit" } else { "digit" })
    }
}

/// How far a value is from the true one, to two or three digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deviation {
    /// The value less the true one.
    pub absolute: String,
    /// The magnitude of that over the true one, unless that is zero. A large one is a percentage.
    pub relative: Option<String>,
    /// That in units in the last place of the true one, unless that is zero.
    pub ulps: Option<String>,
}

impl Deviation {
    pub(crate) fn new(format: Format, value: &Real, truth: &Real) -> Deviation {
        let error = value - truth;
        let has_scale = truth.known_digits() > 0 && !truth.is_zero();
        Deviation {
            absolute: error.signed(3),
            relative: has_scale.then(|| (&error / truth).proportion()),
            ulps: has_scale.then(|| Grid::of(format).ulps(&error, truth).signed(3)),
        }
    }
}
