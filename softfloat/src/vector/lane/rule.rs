//! From a result rounded to nearest, to the result in any direction.

use super::{Real, Unsigned};
use crate::Rounding;

/// Where a magnitude that was rounded to nearest lies from the exact one.
#[derive(Clone, Copy)]
pub struct Miss {
    pub inexact: bool,
    pub above: bool,
    pub tie: bool,
}

impl Miss {
    /// `excess` has the sign of the exact magnitude less the rounded one.
    #[inline(always)]
    pub fn new<R: Real>(excess: R, tie: bool) -> Self {
        Self { inexact: excess != R::ZERO, above: excess < R::ZERO, tie }
    }
}

/// A rounding direction, as masks.
#[derive(Clone, Copy)]
pub struct Rule<R: Real> {
    /// The bit of a key that decides, and the value at which it adds a unit.
    tested: R::Bits,
    wanted: R::Bits,
    /// Every bit is set if the key decides every inexact result, and not only a tie.
    pub directed: R::Bits,
}

impl<R: Real> Rule<R> {
    #[inline(always)]
    pub fn new(rounding: Rounding) -> Self {
        // In the order of `Rounding`. A table leaves no branch in a loop that this is hoisted from.
        let keys: &[((u64, u64), u64); 8] = const {
            let (sign, odd, always, never) = (1 << (R::FORMAT.width - 1), 1, (0, 0), (0, 1));
            let (ties, all) = (0, u64::MAX);
            &[
                ((odd, odd), ties),
                (always, ties),
                (never, ties),
                ((sign, 0), all),
                ((sign, sign), all),
                (never, all),
                (always, all),
                ((odd, 0), all),
            ]
        };
        let ((tested, wanted), directed) = keys[rounding as usize];
        Self {
            tested: Unsigned::of(tested),
            wanted: Unsigned::of(wanted),
            directed: Unsigned::of(directed),
        }
    }

    /// Tells whether a truncated magnitude gains a unit, where that is the direction's choice. The
    /// key has the sign of the value and the lowest bit of the magnitude.
    #[inline(always)]
    pub fn goes_out(self, key: R::Bits) -> bool {
        key & self.tested == self.wanted
    }

    /// Returns a count of units in this direction, and whether it is above the exact magnitude,
    /// from the count to nearest. The sign may be in either of the first two arguments.
    #[inline(always)]
    pub fn redirect(self, nearest: R::Bits, sign: R::Bits, miss: Miss) -> (R::Bits, bool) {
        let truncated = nearest.minus(miss.above.into());
        let chooses = R::Bits::mask(miss.inexact) & (self.directed | Unsigned::mask(miss.tie));
        let goes_out = R::Bits::mask(self.goes_out(truncated | sign));
        let up = chooses & goes_out | !chooses & Unsigned::mask(miss.above);
        (truncated.minus(up), up != Unsigned::ZERO)
    }
}

/// Rounds to an integral value, and tells whether that is inexact and whether it is larger.
#[inline(always)]
pub fn integral<R: Real>(value: R, rounding: Rounding) -> (R, bool, bool) {
    // From this power on, a unit in the last place is 1.
    let (anchor, size) = (R::power(R::FORMAT.precision as i32 - 1), value.abs());
    let is_small = size < anchor;
    let sum = size + anchor;
    let excess = R::of((size - (sum - anchor)).bits().when(is_small));
    let miss = Miss::new(excess, excess.abs() == R::power(-1));
    let (sum, up) = Rule::<R>::new(rounding).redirect(sum.bits(), value.sign(), miss);
    let size = if is_small { R::of(sum) - anchor } else { size };
    (size.times_sign(value), miss.inexact, up)
}
