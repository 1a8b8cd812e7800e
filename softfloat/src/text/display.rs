//! Printing through a `Formatter`: signs, padding and abbreviation.

use core::fmt::{self, Alignment, Formatter, Write};

use super::print::{Notation, PrintError, Style, repeat};
use crate::Rounding;

/// Counts the characters of ASCII text.
struct Length(usize);

impl Write for Length {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

type Printer<'a> = &'a dyn Fn(Style<'_>, &mut dyn Write) -> Result<crate::Flags, PrintError>;

/// Writes the text, or if it is too long, its first 40 digits and `...` before an exponent.
fn abbreviated(print: Printer<'_>, style: Style<'_>, out: &mut dyn Write) -> fmt::Result {
    let short = Style {
        notation: Notation::Scientific(39),
        rounding: Rounding::TowardZero,
        marker: "...e",
        ..style
    };
    match print(style, out) {
        Err(PrintError::TooLong) => print(short, out),
        outcome => outcome,
    }
    .map_or(Err(fmt::Error), |_| Ok(()))
}

/// Prints as Rust does its own floats, with the width and the fill of `formatter`.
pub(crate) fn padded(
    print: Printer<'_>,
    mut style: Style<'_>,
    formatter: &mut Formatter<'_>,
) -> fmt::Result {
    let Some(width) = formatter.width() else { return abbreviated(print, style, formatter) };
    let mut length = Length(0);
    abbreviated(print, style, &mut length)?;
    let (padding, mut fill) = (width.saturating_sub(length.0) as i64, formatter.fill());
    let before = match formatter.align() {
        _ if formatter.sign_aware_zero_pad() => {
            formatter.write_str(style.prefix)?;
            (style.prefix, fill) = ("", '0');
            padding
        }
        Some(Alignment::Left) => 0,
        Some(Alignment::Center) => padding / 2,
        Some(Alignment::Right) | None => padding,
    };
    repeat(formatter, fill, before)?;
    abbreviated(print, style, formatter)?;
    repeat(formatter, fill, padding - before)
}
