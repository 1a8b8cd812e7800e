//! Laying out the shortest digits of binary64 and narrower formats, in one piece of text and with
//! no branch on their number.

use core::fmt;
use core::hint::select_unpredictable;

use super::print::{Notation, Shape};
use super::shortest::Decimal;
use super::{ZEROS, eight_digits};
use crate::decimal::digits;

/// The most digits that are laid out here.
pub(super) const MOST_DIGITS: usize = 17;

const REACH: usize = 324;

/// The text of each exponent from -`REACH` to `REACH`, after a byte for the marker. The last byte
/// is the length of both.
static EXPONENTS: [[u8; 8]; 2 * REACH + 1] = {
    let (mut table, mut index) = ([[0, b'-', 0, 0, 0, 0, 0, 0]; 2 * REACH + 1], 0);
    while index < table.len() {
        let mut size = index.abs_diff(REACH);
        let mut place = 1 + (index < REACH) as usize + (size > 9) as usize + (size > 99) as usize;
        table[index][7] = place as u8 + 1;
        while place > (index < REACH) as usize {
            (table[index][place], size, place) = (b'0' + (size % 10) as u8, size / 10, place - 1);
        }
        index += 1;
    }
    table
};

/// Writes a decimal of at most `length` digits, unless its text is a long one. With `is_signed` it
/// starts with `-` or `+`.
#[inline(always)]
pub(super) fn write(
    out: &mut dyn fmt::Write,
    (notation, marker): (Notation, &str),
    (negative, is_signed): (bool, bool),
    Decimal { tens, last, scale }: Decimal<u64>,
    length: usize,
) -> Option<fmt::Result> {
    /// Where the last digit goes, in a text of zeros.
    const LAST: usize = 32;
    const GROUP: u64 = 100_000_000;

    // The layout follows from the count, so it need not wait for the digits.
    let count = digits(tens) as usize % 32;
    let (start, exponent) = (LAST - count, scale + count as i32);
    let shape = Shape::of_shortest(notation, exponent);
    let (Shape::Positional(places) | Shape::Scientific(places)) = shape;
    let is_scientific = matches!(shape, Shape::Scientific(_));
    let whole = select_unpredictable(is_scientific, 1, exponent + 1);
    let (&[marker], -8..=16) = (marker.as_bytes(), whole) else { return None };
    let suffix = u64::from_le_bytes(*EXPONENTS.get((exponent + REACH as i32) as usize)?);

    let upper = if length > 9 { tens / GROUP } else { 0 };
    let [high, low] = [upper, tens - upper * GROUP].map(|group| eight_digits(group as u32));
    let mut text = [b'0'; 64];
    text[LAST - 16..LAST - 8].copy_from_slice(&(high | ZEROS).to_le_bytes());
    text[LAST - 8..LAST].copy_from_slice(&(low | ZEROS).to_le_bytes());
    text[LAST] = b'0' + last as u8;
    let (group, beyond) =
        select_unpredictable(length > 9 && low == 0, (high, LAST - 8), (low, LAST));
    let end = beyond - crate::host::leading_zeros(group | 1) as usize % 64 / 8;
    let end = select_unpredictable(last == 0, end, LAST + 1);

    // The digits before the point move down a byte.
    let point = start.wrapping_add_signed(whole as isize) - 1;
    if whole > 1 {
        text.copy_within(point - 15..=point, point - 16);
    } else {
        text[point - 1] = text[point];
    }
    text[point] = b'.';
    let (first, end) = (start.min(point) - 1, end.max(point + 1 + places as usize));
    let end = end - usize::from(end == point + 1);
    text[first - 1] = select_unpredictable(negative, b'-', b'+');
    text[end..end + 8].copy_from_slice(&(suffix | u64::from(marker)).to_le_bytes());
    let end = end + select_unpredictable(is_scientific, (suffix >> 56) as usize, 0);
    Some(out.write_str(crate::host::ascii(&text, first - usize::from(is_signed)..end)?))
}
