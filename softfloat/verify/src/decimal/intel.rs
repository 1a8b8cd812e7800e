//! Intel's Decimal Floating-Point Math Library, as Debian builds it in `libintelrdfpmath-dev`.
//!
//! In the `000` build, values are passed by value, and the direction and the flags are arguments. So
//! no function has any state, and each is safe to call with any bits.
#![expect(unsafe_code, reason = "the oracle is a C library")]
#![expect(missing_docs, reason = "each function is Intel's of the same name")]

use std::ffi::{c_int, c_long};

use binade_softfloat::{Flags, Rounding};

/// The directions that the library has. It takes a direction as its index here.
pub const DIRECTIONS: [Rounding; 5] = [
    Rounding::TiesToEven,
    Rounding::TowardNegative,
    Rounding::TowardPositive,
    Rounding::TowardZero,
    Rounding::TiesToAway,
];

/// Returns the exceptions in the library's word of flags.
pub fn flags(word: u32) -> Flags {
    let masks = [
        (0x01, Flags::INVALID),
        (0x04, Flags::DIVIDE_BY_ZERO),
        (0x08, Flags::OVERFLOW),
        (0x10, Flags::UNDERFLOW),
        (0x20, Flags::INEXACT),
    ];
    let raised = masks.into_iter().filter(|(mask, _)| word & mask != 0);
    raised.fold(Flags::NONE, |all, (_, flag)| all | flag)
}

/// Declares functions whose symbols are their names, between `$prefix` and `$suffix`.
macro_rules! bind {
    ($prefix:expr, $suffix:expr; $($($name:ident)+ : $parameters:tt -> $result:ty;)+) => {
        #[link(name = "bidgcc000")]
        unsafe extern "C" {
            $($(
                #[link_name = concat!($prefix, stringify!($name), $suffix)]
                pub safe fn $name $parameters -> $result;
            )+)+
        }
    };
}

macro_rules! width {
    ($module:ident, $bits:ty) => {
        #[allow(non_snake_case)]
        pub mod $module {
            use super::*;

            bind! { concat!("__", stringify!($module), "_"), "";
                add sub mul div quantize: (x: $bits, y: $bits, direction: u32, flags: &mut u32) -> $bits;
                fma: (x: $bits, y: $bits, z: $bits, direction: u32, flags: &mut u32) -> $bits;
                sqrt round_integral_exact: (x: $bits, direction: u32, flags: &mut u32) -> $bits;
                rem fmod minnum maxnum minnum_mag maxnum_mag: (x: $bits, y: $bits, flags: &mut u32) -> $bits;
                logb nextup nextdown quantum: (x: $bits, flags: &mut u32) -> $bits;
                scalbln: (x: $bits, n: c_long, direction: u32, flags: &mut u32) -> $bits;
                quiet_equal quiet_less quiet_less_equal signaling_less signaling_less_equal:
                    (x: $bits, y: $bits, flags: &mut u32) -> c_int;
                totalOrder totalOrderMag sameQuantum: (x: $bits, y: $bits) -> c_int;
                isCanonical: (x: $bits) -> c_int;
                to_int64_xrnint to_int64_xfloor to_int64_xceil to_int64_xint to_int64_xrninta:
                    (x: $bits, flags: &mut u32) -> i64;
                to_binary32: (x: $bits, direction: u32, flags: &mut u32) -> f32;
                to_binary64: (x: $bits, direction: u32, flags: &mut u32) -> f64;
                to_binary128: (x: $bits, direction: u32, flags: &mut u32) -> u128;
            }

            /// The conversions to this format from others.
            pub mod from {
                bind! { "__", concat!("_to_", stringify!($module));
                    binary32: (x: f32, direction: u32, flags: &mut u32) -> $bits;
                    binary64: (x: f64, direction: u32, flags: &mut u32) -> $bits;
                    binary128: (x: u128, direction: u32, flags: &mut u32) -> $bits;
                }
            }
        }
    };
}

width!(bid32, u32);
width!(bid64, u64);
width!(bid128, u128);

bind! { "__", "";
    bid32_to_bid64: (x: u32, flags: &mut u32) -> u64;
    bid32_to_bid128: (x: u32, flags: &mut u32) -> u128;
    bid64_to_bid128: (x: u64, flags: &mut u32) -> u128;
    bid64_to_bid32: (x: u64, direction: u32, flags: &mut u32) -> u32;
    bid128_to_bid32: (x: u128, direction: u32, flags: &mut u32) -> u32;
    bid128_to_bid64: (x: u128, direction: u32, flags: &mut u32) -> u64;
    bid32_from_int64: (x: i64, direction: u32, flags: &mut u32) -> u32;
    bid64_from_int64: (x: i64, direction: u32, flags: &mut u32) -> u64;
    bid128_from_int64: (x: i64) -> u128;
}
