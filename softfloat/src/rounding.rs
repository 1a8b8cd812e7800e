//! The eight rounding directions, and the one decision that they govern.

/// The value that stands for an exact result which the format lacks.
///
/// On overflow the three directions to nearest and `AwayFromZero` give an infinity, `TowardZero`
/// and `ToOdd` give the largest finite value, and the other two give whichever lies in their
/// direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// The nearer neighbour; on a tie, the one with an even significand.
    #[default]
    TiesToEven,
    /// The nearer neighbour; on a tie, the one of larger magnitude.
    TiesToAway,
    /// The nearer neighbour; on a tie, the one of smaller magnitude.
    TiesTowardZero,
    /// The neighbour above.
    TowardPositive,
    /// The neighbour below.
    TowardNegative,
    /// The neighbour of smaller magnitude.
    TowardZero,
    /// The neighbour of larger magnitude.
    AwayFromZero,
    /// The neighbour with an odd significand. In a decimal format, the one of smaller magnitude
    /// unless that ends in 0 or 5 (16:8).
    ToOdd,
}

/// Half a unit in the last place, as the `rest` of [`Rounding::rounds_up`].
pub(crate) const HALF: u64 = 1 << 63;

impl Rounding {
    /// Every direction.
    pub const ALL: [Self; 8] = [
        Self::TiesToEven,
        Self::TiesToAway,
        Self::TiesTowardZero,
        Self::TowardPositive,
        Self::TowardNegative,
        Self::TowardZero,
        Self::AwayFromZero,
        Self::ToOdd,
    ];

    /// Tells whether an overflow goes past the largest finite value, as an odd magnitude past a
    /// midpoint does.
    #[inline]
    pub(crate) fn overflows_outward(self, negative: bool) -> bool {
        self.rounds_up(negative, true, u64::MAX)
    }

    /// Tells whether a truncated magnitude gains a unit. `rest` is the part that was cut off, in
    /// 2^-64ths of a unit, with a set bit standing for whatever lies lower still.
    #[inline]
    pub(crate) fn rounds_up(self, negative: bool, odd: bool, rest: u64) -> bool {
        const ANY: u64 = 0;
        const NEVER: u64 = u64::MAX;
        // The largest rest that rounds down: positive even, positive odd, negative even, negative
        // odd.
        const LIMITS: [[u64; 4]; 8] = [
            [HALF, HALF - 1, HALF, HALF - 1],
            [HALF - 1; 4],
            [HALF; 4],
            [ANY, ANY, NEVER, NEVER],
            [NEVER, NEVER, ANY, ANY],
            [NEVER; 4],
            [ANY; 4],
            [ANY, NEVER, ANY, NEVER],
        ];
        if self == Self::TiesToEven {
            // The usual direction need not wait for the table.
            return rest | u64::from(odd) > HALF;
        }
        rest > LIMITS[self as usize][2 * usize::from(negative) + usize::from(odd)]
    }
}
