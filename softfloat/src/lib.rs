//! Bit-exact software floating point, with flags, in every format and behaviour.
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod aliases;
mod behavior;
mod binary;
mod decoded;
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
mod rounding;
mod standard;
mod text;
mod token;
mod word;

pub use aliases::*;
pub use behavior::{Behavior, EngineOnly};
pub use decoded::{Class, Decoded, Exact};
pub use env::{
    DenormalInput, Env, FusedNanOrder, InvalidInteger, InvalidProduct, NanPropagation, NanRule,
    Tininess, TotalOrder,
};
pub use flags::Flags;
pub use float::{AnyFloat, Float};
pub use format::{BinaryFormat, LayoutError, Specials};
pub use integer::{Int, Integer, IntegerFormat, ToInt, UInt};
pub use mode::Mode;
pub use rounding::Rounding;
pub use standard::{
    B11Fnuz, Binary, Bits, Encoding, Finite, Fnuz, Ieee, NoInf, Standard, Storage, Width, X87,
};
pub use text::{ParseError, Shortest, Tie};
pub use token::{HostFloat, HostToken};
