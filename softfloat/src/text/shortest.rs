//! The shortest decimal that reads back.
//!
//! The value is scaled by the power of ten that makes its rounding interval from 1 to 10 wide. The
//! interval then holds at most one multiple of ten, which is the answer, and otherwise it holds an
//! integer next to the value. This is the idea of Giulietti's Schubfach.

use core::cmp::Ordering;
use core::hint::select_unpredictable;

use super::expansion::Dyadic;
use super::power::power_of_ten;
use super::{ZEROS, eight_digits, floor_log10_pow2};
use crate::Class;
use crate::binary::{Engine, Layout};
use crate::decimal::Finite;
use crate::word::{Uint, Word};

/// Which digits to print when two shortest strings are equally near the value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tie {
    /// Those that end in an even digit.
    #[default]
    Even,
    /// Those of larger magnitude, as Rust prints `f32` and `f64`.
    Away,
}

/// The shortest decimal form of a finite value: ±d.ddd × 10^exponent. `B` is room for the digits.
#[derive(Clone, Copy, Debug)]
pub struct Shortest<B = [u8; 24]> {
    buffer: B,
    start: u8,
    end: u8,
    negative: bool,
    exponent: i32,
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Shortest<B> {
    /// Writes `integer` × 10^`scale` into a `buffer` of ASCII zeros. It has at most `length`
    /// digits.
    #[inline(always)]
    fn new<U: Uint>(
        negative: bool,
        mut integer: U,
        scale: i32,
        length: usize,
        mut buffer: B,
    ) -> Self {
        const GROUP: u64 = 100_000_000;
        let size = buffer.as_ref().len();
        // The first and the last group that is not zero, each with its position. A zero keeps one
        // digit.
        let (mut first, mut last, mut found) = ((1 << 56, size - 8), (1 << 56, size - 8), false);
        let mut put = |group: usize, number: u64| {
            let digits =
                if length == 8 * group + 1 { number << 56 } else { eight_digits(number as u32) };
            let position = size - 8 * (group + 1);
            buffer.as_mut()[position..position + 8]
                .copy_from_slice(&(digits | ZEROS).to_le_bytes());
            let choose = |take: bool, (kept, at): (u64, usize)| {
                (u64::select(take, digits, kept), select_unpredictable(take, position, at))
            };
            (first, last) = (choose(number != 0, first), choose((number != 0) & !found, last));
            found |= number != 0;
        };
        // Long division brings the integer down to one limb, whose groups can then be found side by
        // side.
        let long_groups = 2 * length.saturating_sub(19).div_ceil(16);
        for group in (0..long_groups).step_by(2) {
            let sixteen;
            (integer, sixteen) = integer.divide_by_limb(GROUP * GROUP);
            put(group, sixteen % GROUP);
            put(group + 1, sixteen / GROUP);
        }
        let rest = integer.limb(0);
        let quotients = [rest, rest / GROUP, rest / (GROUP * GROUP), 0];
        for group in 0..(length.div_ceil(8) - long_groups).min(3) {
            put(long_groups + group, quotients[group] - GROUP * quotients[group + 1]);
        }
        let start = first.1 + first.0.trailing_zeros() as usize / 8;
        let end = last.1 + 8 - crate::host::leading_zeros(last.0) as usize / 8;
        Self {
            buffer,
            start: start as u8,
            end: end as u8,
            negative,
            exponent: scale + (size - 1 - start) as i32,
        }
    }
}

impl Shortest<[u8; 40]> {
    /// Returns the digits of a decimal datum. A zero keeps its exponent.
    pub(super) fn of_decimal(value: Finite<u128>) -> Self {
        Self::new(value.negative, value.coefficient, value.exponent, 35, u128::NO_DIGITS)
    }
}

impl<B: AsRef<[u8]>> Shortest<B> {
    /// Tells whether the value is negative, as -0 is.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// Returns the digits, with no zero at either end, or `"0"` for a zero.
    #[inline]
    pub fn digits(&self) -> &str {
        str::from_utf8(self.ascii_digits()).unwrap_or_default()
    }

    /// Returns the [`digits`](Self::digits) as bytes, which costs nothing.
    #[inline]
    pub fn ascii_digits(&self) -> &[u8] {
        &self.buffer.as_ref()[self.start.into()..self.end.into()]
    }

    /// Returns the decimal exponent of the first digit, or 0 for a zero.
    #[inline]
    pub fn exponent(&self) -> i32 {
        self.exponent
    }
}

/// A decimal magnitude: (10 × `tens` + `last`) × 10^`scale`, where `last` is a digit.
#[derive(Clone, Copy)]
pub(super) struct Decimal<W> {
    pub tens: W,
    pub last: u64,
    pub scale: i32,
}

/// One, in the fixed point of the scaled value.
const ONE: i64 = 1 << 59;

/// Bounds the error of a difference of scaled values: less than 1 from the power of ten, and 1 from
/// cutting each of them.
const DOUBT: i64 = 4;

/// Compares `decimal` × 10^`scale` with `binary` × 2^`exponent`, given their `difference` in fixed
/// point.
#[cold]
fn settle<W: Word>(
    difference: i64,
    (decimal, scale): (W::Extended, i32),
    (binary, exponent): (W, i32),
) -> Ordering {
    if difference.abs() > DOUBT {
        return difference.cmp(&0);
    } else if (0..=21).contains(&scale) || (scale < 0 && exponent - scale >= -54) {
        // Both are multiples of a unit that is larger than the doubt.
        return Ordering::Equal;
    }
    let digits = Shortest::new(false, decimal, scale, 192, [b'0'; 192]);
    let limbs = binary.to_limbs();
    let exact = Dyadic { significand: limbs.as_ref(), exponent };
    // To be left undecided, two numbers of some 600 bits each would have to agree to 12,000 bits.
    exact
        .locate(digits.exponent.into(), digits.ascii_digits().iter().map(|digit| digit - b'0'))
        .unwrap_or(Ordering::Equal)
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    #[inline(always)]
    pub fn shortest(self, bits: W, tie: Tie) -> Option<Shortest<W::Digits>> {
        let Decimal { tens, last, scale } = self.shortest_decimal(bits, tie)?;
        let integer = tens.multiply::<_, W>(10_u64).wrapping_add(W::from_u64(last));
        Some(Shortest::new(self.sign_bit(bits), integer, scale, self.most_digits(), W::NO_DIGITS))
    }

    /// Bounds the length of a shortest decimal, with any trailing zeros.
    #[inline(always)]
    pub(super) fn most_digits(self) -> usize {
        floor_log10_pow2(self.precision() as i32, 0) as usize + 2
    }

    /// Returns the shortest decimal of a finite value, perhaps with trailing zeros.
    #[inline(always)]
    pub(super) fn shortest_decimal(self, bits: W, tie: Tie) -> Option<Decimal<W>> {
        // Powers of two go out of line, so that the common case has a symmetric interval.
        if self.is_plain(bits) && !self.fraction(bits).is_zero() {
            return Some(self.search(bits, tie));
        }
        match self.classify(bits) {
            Class::Zero => Some(Decimal { tens: W::ZERO, last: 0, scale: 0 }),
            Class::Subnormal | Class::Normal => Some(self.search_out_of_line(bits, tie)),
            _ => None,
        }
    }

    #[inline(never)]
    fn search_out_of_line(self, bits: W, tie: Tie) -> Decimal<W> {
        self.search(bits, tie)
    }

    /// Finds the shortest decimal in the rounding interval of a value other than zero.
    #[inline(always)]
    fn search(self, bits: W, tie: Tie) -> Decimal<W> {
        /// log10(3/4) × 2^64.
        const THREE_QUARTERS: i64 = -0x1FFB_FC2B_BC78_0375;
        let (significand, exponent) = self.integer_form(bits);
        // Below a power of two the neighbour is half as far, so the interval is 3/4 of a unit wide.
        let lopsided = self.fraction(bits).is_zero() && self.exponent_field(bits) > 1;
        let scale = floor_log10_pow2(exponent, if lopsided { THREE_QUARTERS } else { 0 });
        let power = power_of_ten::<W>(-scale);
        // A unit in the last place is from 1 to 40/3, so this is from 0 to 3.
        let shift = (exponent + power.exponent) as u32;
        let scaled: W::ExtendedWide = power.significand.multiply(significand << (shift + 1));
        let whole = W::from_fn(|index| scaled.limb(index + W::LIMBS + 1));
        let part = (scaled.limb(W::LIMBS) >> 5) as i64;
        let above = (power.significand.top::<u64>() >> (5 - shift)) as i64;
        let below = above >> u32::from(lopsided);
        let (tens, last) = whole.divide_by_limb(10);
        let past_ten = last as i64 * ONE + part;

        // Each gap is positive when a candidate is in the interval, or when the midpoint is above
        // the value.
        let mut gaps =
            [below - past_ten, above - (10 * ONE - past_ten), below - part, ONE / 2 - part];
        if gaps
            .iter()
            .fold(false, |doubt, gap| doubt | (((gap + DOUBT) as u64) <= 2 * DOUBT as u64))
        {
            gaps = Self::settled_gaps(gaps, (whole, scale), (significand, exponent), lopsided, tie);
        }
        let [ten_below, ten_above, one_below, nearer_below] = gaps.map(|gap| gap > 0);
        let nearest = last + u64::from(!(one_below & nearer_below));
        if tens.is_zero() {
            // Below ten, every candidate has one digit, so the nearest wins.
            return Decimal { tens: W::from_u64(nearest / 10), last: nearest % 10, scale };
        }
        // A nearest integer of ten would be in the interval, and so be taken as `ten_above`.
        let last = select_unpredictable(ten_below | ten_above, 0, nearest);
        Decimal { tens: tens.wrapping_add(W::from_bool(ten_above)), last, scale }
    }

    /// Gives each gap its true sign, and resolves those that are exactly zero.
    #[cold]
    #[inline(never)]
    fn settled_gaps(
        gaps: [i64; 4],
        (whole, scale): (W, i32),
        (significand, exponent): (W, i32),
        lopsided: bool,
        tie: Tie,
    ) -> [i64; 4] {
        // Decimals are counted in tenths, and binary values in quarters of a unit.
        let tenths = |integer: W, more| {
            (
                integer.multiply::<_, W::Extended>(10_u64).wrapping_add(Uint::from_u64(more)),
                scale - 1,
            )
        };
        let ten = whole.wrapping_sub(W::from_u64(whole.divide_by_limb(10).1));
        let value = significand << 2;
        let low = (value.wrapping_sub(W::from_u64(2 - u64::from(lopsided))), exponent - 2);
        let high = (value.wrapping_add(W::from_u64(2)), exponent - 2);
        // An end of the interval reads back as this value if the significand is even.
        let closed = !significand.has_bit(0);
        let holds = |ordering: Ordering, on_tie: bool| {
            i64::from(ordering.is_gt() || (ordering.is_eq() && on_tie))
        };
        [
            holds(settle(gaps[0], tenths(ten, 0), low), closed),
            holds(settle(-gaps[1], tenths(ten, 100), high).reverse(), closed),
            holds(settle(gaps[2], tenths(whole, 0), low), closed),
            holds(
                settle(gaps[3], tenths(whole, 5), (value, exponent - 2)),
                tie == Tie::Even && !whole.has_bit(0),
            ),
        ]
    }
}
