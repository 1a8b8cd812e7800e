//! The double-double formats (§17).
//!
//! Arithmetic is a fixed sequence of binary64 [`steps`], which [`libgcc`], [`glibc`] and [`qd`]
//! state. Every other operation works on the exact [`value`] of a pair.

mod chain;
mod exact;
mod glibc;
mod libgcc;
mod qd;
mod scalar;
mod steps;
mod text;
mod unit;
mod value;

pub(crate) use chain::Chain;
pub(crate) use scalar::{PairEngine, QdFunction};
pub use unit::PairUnit;

use crate::binary::{Engine, Fixed};
use crate::standard::Range;
use crate::{Binary, F64, Float, Mode, Standard, mode};

/// The engine of a half.
const HALF: Engine<Fixed<Binary<11>, 64>> = F64::BINARY;

const SIGN: u64 = 1 << 63;
const INFINITY: u64 = 0x7FF << 52;

/// Below 2^`EMIN` a pair cannot hold 106 bits.
const EMIN: i32 = -969;

/// Returns the encoding of 2^`exponent`, which is normal.
const fn power_of_two(exponent: i32) -> u64 {
    ((exponent + 1023) as u64) << 52
}

#[inline(always)]
pub(crate) const fn join([high, low]: [u64; 2]) -> u128 {
    (high as u128) << 64 | low as u128
}

#[inline(always)]
pub(crate) const fn halves(bits: u128) -> [u64; 2] {
    [(bits >> 64) as u64, bits as u64]
}

/// A double-double format, as a value. The two have the same encodings, and differ in arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DoubleDoubleFormat {
    /// The IBM `long double` of libgcc and glibc on PowerPC.
    Gcc,
    /// The `dd_real` of the QD library.
    Qd,
}

impl DoubleDoubleFormat {
    /// Returns the precision that the reference claims, in bits. A pair can hold bits beyond it.
    #[must_use]
    pub const fn precision(self) -> u32 {
        match self {
            Self::Gcc => 106,
            Self::Qd => 104,
        }
    }
}

/// The reference whose arithmetic a [`DoubleDouble`] repeats: [`Gcc`] or [`Qd`].
pub trait Algorithm: Standard<128, Bits = u128, Word = u128, Format = DoubleDoubleFormat> {
    /// The behaviour of the processor on which the reference runs.
    type Mode: Mode;
}

macro_rules! algorithms {
    ($($(#[$doc:meta])* $name:ident: $mode:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Algorithm for $name {
            type Mode = mode::$mode;
        }

        impl Standard<128> for $name {
            type Bits = u128;
            type Format = DoubleDoubleFormat;
            type Word = u128;
            type Engine = PairEngine;
            const FORMAT: DoubleDoubleFormat = DoubleDoubleFormat::$name;
            const ENGINE: PairEngine = PairEngine(Self::FORMAT);
            const RANGE: Range = Range {
                radix: 2,
                precision: Self::FORMAT.precision(),
                emin: EMIN,
                emax: 1023,
                significand_bits: 1025 + 1074,
            };
        }
    )*};
}
algorithms! {
    /// The IBM `long double` of powerpc64le, as libgcc 12.2 and glibc 2.36 compute it (17:8).
    Gcc: Libgcc;
    /// The `dd_real` of QD 2.3.23 on x86-64, with its accurate sum and quotient and a fused
    /// multiply-add (17:16).
    Qd: X86Sse;
}

/// The sum of two binary64 values, computed on as the reference `A` does (§17).
///
/// `+`, `-`, `*`, `/`, `%`, `sqrt` and `remainder` repeat the binary64 steps of the reference, and
/// for [`Gcc`] so do `mul_add`, `next_up` and `next_down`. They are **not correctly rounded**. Each
/// step follows the behaviour, but never saturates, and the flags are those of all the steps. In
/// the default mode, the low half, a NaN's payload and the flags are the reference's.
///
/// Every other operation takes the exact value `hi + lo`, and rounds its result once (17:5). The
/// encoding has the high half in its upper 64 bits. [`decode`](Float::decode) needs 33 limbs, and
/// gives an odd significand.
///
/// An operator checks the state of the host's unit each time. A [`PairUnit`] checks it once.
///
/// ```
/// use binade_softfloat::{DoubleDouble, F64, Gcc, Qd};
///
/// let big = DoubleDouble::<Gcc>::from_f64(F64::from(1e20));
/// let sum = big + DoubleDouble::<Gcc>::from_int(3);
/// assert_eq!((f64::from(sum.hi()), f64::from(sum.lo())), (1e20, 3.0));
/// assert_eq!(sum.to_string(), "100000000000000000003");
///
/// let root = DoubleDouble::<Qd>::from_int(2).sqrt();
/// assert_eq!(format!("{root:.28}"), "1.4142135623730950488016887242");
/// ```
pub type DoubleDouble<A, M = <A as Algorithm>::Mode> = Float<A, 128, M>;
