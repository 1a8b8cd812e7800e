//! Bit-exact software floating point, with flags, in every format and behaviour.
//!
//! A [`Float`] is an encoding in one format, from [`F4E2M1Fn`] to [`F512`]. Its operations give the
//! same bits and the same [`Flags`] on every host, for the machine that an [`Env`] describes.
//!
//! ```
//! use binade_softfloat::{Env, F16, F64, Flags, Rounding};
//!
//! // Operators round ties to even and drop the flags.
//! let third = F64::from(1.0) / F64::from(3.0);
//! assert_eq!(third.to_string(), "0.3333333333333333");
//!
//! // A `_with` method takes a behaviour and returns them.
//! let (short, flags) = third.convert_with::<F16>(Rounding::TowardPositive);
//! assert_eq!((short.to_bits(), flags), (0x3556, Flags::INEXACT | Flags::ROUNDED_UP));
//!
//! let (nan, flags) = F64::from(-1.0).sqrt_with(Env::X86_SSE);
//! assert_eq!((nan.to_bits(), flags), (0xFFF8_0000_0000_0000, Flags::INVALID));
//! ```
//!
//! | To | See |
//! |---|---|
//! | model a processor | [`Env`], [`mode`] |
//! | define a format | [`Binary`], or at run time [`BinaryFormat`] |
//! | choose operations by name | [`catalogue`] |
//! | read and write text | [`Float::parse_with`], [`Float::shortest`], [`Notation`] |
//! | keep values in float registers | [`HostToken`] |
//!
//! # Rules that every operation shares
//!
//! These hold for each operation that has flags, unless its own page says otherwise. Numbers such
//! as 14.1:3 are clauses of the Binade specification.
//!
//! **Reading the operands.**
//!
//! 1. An unsupported encoding ([`Specials::X87`]) raises `INVALID` and gives the default NaN.
//! 2. Otherwise, if an operand is a NaN, [`NanPropagation`] chooses the result, and a signaling one
//!    raises `INVALID`. No other exception is raised.
//! 3. A subnormal operand raises `DENORMAL_INPUT` as [`DenormalInput`] says, whatever else happens
//!    (for `WhenUsed`, an unsupported operand counts as a NaN). Under denormals-are-zero it reads
//!    as a zero of its sign.
//! 4. An invalid operation raises `INVALID` and gives the default NaN, or +0 in a format without a
//!    NaN.
//!
//! **Delivering the result.** Let p be the precision, or [its limit](Env::precision), and let r be
//! the exact value rounded to p bits with no bound on the exponent.
//!
//! 1. An exact zero keeps its sign, if the format has -0. So does a value that becomes zero.
//! 2. An exact infinity is the largest finite value of p bits if the behaviour saturates or the
//!    format has no NaN. Otherwise it is an infinity, or in a format without one, the NaN, with the
//!    sign if that NaN has one.
//! 3. If r exceeds the largest finite value, the operation raises `OVERFLOW` and `INEXACT`. The
//!    result is that value, cut to p bits, or is as in rule 2, as [`Rounding`] says. Only a true
//!    infinity adds `ROUNDED_UP`.
//! 4. If the exact value or r, as [`Tininess`] says, is below 2^`EMIN` in magnitude, the operation
//!    raises `TINY`. Under flush-to-zero the result is then a zero, with `UNDERFLOW`, and with
//!    `INEXACT` if [`Env::flush_is_inexact`] is set.
//! 5. Otherwise a value below 2^`EMIN` is rounded to a multiple of 2^(`EMIN` - p + 1), and any
//!    other gives r. The operation raises `INEXACT` if that changes the value, `ROUNDED_UP` if it
//!    increases the magnitude, and `UNDERFLOW` if it raises both `TINY` and `INEXACT`.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(test)]
extern crate self as binade_softfloat;
#[cfg(any(feature = "std", test))]
extern crate std;

mod aliases;
mod behavior;
mod binary;
pub mod catalogue;
mod datum;
mod decimal;
mod decoded;
mod double_double;
mod elementary;
mod engine;
mod env;
mod flags;
mod float;
mod format;
#[cfg_attr(
    any(
        binade_engine_only,
        miri,
        not(any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(target_arch = "aarch64", target_feature = "neon")
        ))
    ),
    path = "no_host.rs"
)]
mod host;
mod integer;
pub mod mode;
mod packed;
mod rounding;
mod runtime;
mod standard;
mod text;
mod token;
mod vector;
mod word;

pub use aliases::*;
pub use behavior::{Behavior, EngineOnly};
pub use decimal::*;
pub use decoded::{Class, Decoded, Exact};
pub use double_double::*;
pub use elementary::*;
pub use env::{
    DenormalInput, Env, FusedNanOrder, InvalidInteger, InvalidProduct, NanPropagation, NanRule,
    Tininess, TotalOrder,
};
pub use flags::Flags;
pub use float::{AnyFloat, Augmented, Float, Scaled};
pub use format::{BinaryFormat, LayoutError, Specials};
pub use integer::{Int, Integer, IntegerFormat, ToInt, UInt};
pub use mode::Mode;
pub use packed::Packed;
pub use rounding::Rounding;
pub use standard::{
    B11Fnuz, Binary, BinaryStandard, Bits, DecimalStandard, Encoding, Finite, Fnuz, Ieee, NoInf,
    Standard, Storage, Width, X87,
};
pub use text::{Notation, ParseError, PrintError, Shortest, Tie};
pub use token::{HostFloat, HostPath, HostToken, Unchecked};
pub use vector::*;
