//! What `std.fmt32` asks of the library: an f32 as Rust's `{:?}` writes it, and as its `parse` reads
//! it (§20.8). Neither allocates.

use std::fmt;

use binade_softfloat::{F32, Notation, Rounding, Tie};

/// Writes the f32 with this encoding as `f32_into` does, in at most 19 bytes (20.8:1).
///
/// # Errors
///
/// If `out` refuses the text.
#[inline]
pub fn write(bits: u32, out: &mut impl fmt::Write) -> fmt::Result {
    let notation = Notation::Shortest(Tie::Away);
    let written = F32::from_bits(bits).write_with(out, notation, Rounding::TiesToEven);
    written.map(drop).or(Err(fmt::Error))
}

/// The encoding that `f32_of_text` reads, unless `text` is no number (20.8:3).
#[inline]
pub fn parse(text: &str) -> Option<u32> {
    let (value, _) = F32::parse_with(text, Rounding::TiesToEven).ok()?;
    // The library reads more than Rust does: `0x1p3` and `snan`.
    match text.trim_start_matches(['+', '-']).as_bytes() {
        [b'0', b'x' | b'X', ..] | [b's' | b'S', ..] => None,
        _ if value.is_nan() => Some(0x7FC0_0000),
        _ => Some(value.to_bits()),
    }
}
