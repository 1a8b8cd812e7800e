//! The shortest decimal that reads back.
//!
//! The value is scaled by the power of ten that makes its rounding interval from 1 to 10 wide. The
//! interval then holds at most one multiple of ten, which is the answer, and otherwise it holds an
//! integer next to the value. This is the idea of Giulietti's Schubfach.

use core::cmp::Ordering;
use core::fmt;
use core::hint::select_unpredictable;

use super::expansion::Dyadic;
use super::power::power_of_ten;
use super::print::{Shape, Style};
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

    /// Writes the text in one piece and with no branch on its length, unless it is a long one. The
    /// digits already lie among zeros, so only the point need be put in.
    #[inline(always)]
    pub(super) fn write_compactly(
        &self,
        out: &mut dyn fmt::Write,
        style: Style<'_>,
        shape: Shape,
    ) -> Option<fmt::Result> {
        const MARGIN: usize = 16;
        let digits: &[u8; 24] = self.buffer.as_ref().try_into().ok()?;
        let (Shape::Positional(places) | Shape::Scientific(places)) = shape;
        let is_scientific = matches!(shape, Shape::Scientific(_));
        let whole = select_unpredictable(is_scientific, 1, self.exponent + 1);
        let (&[marker], size) = (style.marker.as_bytes(), self.exponent.unsigned_abs()) else {
            return None;
        };
        if !(-8..=20).contains(&whole) || size > 999 {
            return None;
        }
        let mut text = [b'0'; 96];
        text[MARGIN..MARGIN + 24].copy_from_slice(digits);
        let (start, end) = (MARGIN + usize::from(self.start), MARGIN + usize::from(self.end));
        let point = start.wrapping_add_signed(whole as isize);
        text.copy_within(point..point + 32, point + 1);
        text[point] = b'.';
        let (first, last) = (start.min(point - 1), end.max(point + places as usize));
        let last = last + usize::from(last > point);
        text[first - 1] = select_unpredictable(self.negative, b'-', b'+');

        let length = 1 + usize::from(size > 9) + usize::from(size > 99);
        let three = (size / 100) | (size / 10 % 10) << 8 | (size % 10) << 16 | 0x30_3030;
        let at = last + 1 + usize::from(self.exponent < 0);
        text[last..last + 2].copy_from_slice(&[marker, b'-']);
        text[at..at + 4].copy_from_slice(&(three >> (24 - 8 * length)).to_le_bytes());
        let last = select_unpredictable(is_scientific, at + length, last);
        Some(out.write_str(str::from_utf8(&text).ok()?.get(first - style.prefix.len()..last)?))
    }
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
        // Powers of two go out of line, so that the common case has a symmetric interval.
        let (integer, scale) = match self.is_ordinary(bits) && !self.fraction(bits).is_zero() {
            true => self.shortest_decimal(bits, tie),
            false => match self.classify(bits) {
                Class::Zero => (W::ZERO, 0),
                Class::Subnormal | Class::Normal => self.shortest_decimal_out_of_line(bits, tie),
                _ => return None,
            },
        };
        let length = floor_log10_pow2(self.precision() as i32, 0) as usize + 2;
        Some(Shortest::new(self.sign_bit(bits), integer, scale, length, W::NO_DIGITS))
    }

    #[inline(never)]
    fn shortest_decimal_out_of_line(self, bits: W, tie: Tie) -> (W, i32) {
        self.shortest_decimal(bits, tie)
    }

    /// Returns the shortest decimal as an integer, perhaps with trailing zeros, and a power of ten.
    #[inline(always)]
    fn shortest_decimal(self, bits: W, tie: Tie) -> (W, i32) {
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
        let last = whole.divide_by_limb(10).1;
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
        // Below ten, every candidate has one digit, so the nearest wins.
        let tens = (ten_below | ten_above) & !whole.is_below(W::from_u64(10));
        let step = select_unpredictable(
            tens,
            10 * u64::from(ten_above),
            last + u64::from(!(one_below & nearer_below)),
        );
        (whole.wrapping_add(W::from_u64(step)).wrapping_sub(W::from_u64(last)), scale)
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
