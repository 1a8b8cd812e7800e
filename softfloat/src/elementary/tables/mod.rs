//! Constants, as limbs with the most significant first. `generate-tables` writes the other files of
//! this folder.

mod ladder;
pub mod quick;

pub use ladder::*;

/// An exponent, and the fraction in [1/2, 1) that 2 to that power multiplies.
pub struct Constant(pub i32, pub [u64; 41]);

/// 64 zeros, and then the bits of a fraction.
pub type BitStream = &'static [u8];

const INVERSE_TWO_PI: BitStream = include_bytes!("inverse-two-pi.bin");

/// Every bit of 1/2π that an argument below 2^(2^22) needs.
static LONG: [u8; INVERSE_TWO_PI.len()] = *INVERSE_TWO_PI.first_chunk().unwrap();

/// Those that binary128 and decimal128 need. A program with no wider format links only these.
static SHORT: [u8; 3072] = *INVERSE_TWO_PI.first_chunk().unwrap();

/// The exponent of the arguments that are just too large for [`SHORT`].
const SHORT_REACH: i32 = 20_480;

/// Returns enough of 1/2π for the arguments below 2^`exponent`, up to the limit.
pub const fn inverse_two_pi(exponent: i32) -> BitStream {
    if exponent <= SHORT_REACH || cfg!(binade_supplied_table) { &SHORT } else { &LONG }
}

/// Returns `stream`, which the format chose, for an argument below 2^`exponent`.
#[cfg(not(binade_supplied_table))]
#[inline(always)]
pub fn reaching(stream: BitStream, _exponent: i32) -> BitStream {
    stream
}

/// In the book's playground the long table is not linked, but fetched when an argument first needs
/// it.
#[cfg(binade_supplied_table)]
#[allow(unsafe_code, reason = "the function is declared here and defined by the program")]
pub fn reaching(stream: BitStream, exponent: i32) -> BitStream {
    // SAFETY: a program that is built with this setting defines the function so.
    unsafe extern "Rust" {
        safe fn binade_inverse_two_pi() -> BitStream;
    }
    if exponent <= SHORT_REACH { stream } else { binade_inverse_two_pi() }
}
