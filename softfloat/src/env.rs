//! Behaviour as data: every setting that changes a result or its flags.

use core::num::NonZeroU32;

use crate::{Flags, Rounding};

/// When a value counts as tiny, that is, as below the least normal magnitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tininess {
    /// The exact value is tested.
    BeforeRounding,
    /// The value is tested after rounding it to the precision with no bound on its exponent.
    AfterRounding,
}

/// Which NaN operand becomes the result. The chosen one keeps its sign and payload and is made
/// quiet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NanPropagation {
    /// The first NaN.
    First,
    /// The first signaling NaN, or else the first quiet one.
    SignalingFirst,
    /// A quiet NaN before a signaling one, then the larger payload, then the positive sign.
    LargerSignificand,
    /// None of them: the result is the default NaN.
    DefaultNan,
}

/// The order in which [`NanPropagation`] sees the operands of `a * b + c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FusedNanOrder {
    /// `a`, `b`, `c`.
    AddendLast,
    /// `c`, `a`, `b`.
    AddendFirst,
    /// `a`, `c`, `b`.
    AddendSecond,
}

impl FusedNanOrder {
    #[inline]
    pub(crate) fn arrange<T>(self, [a, b, c]: [T; 3]) -> [T; 3] {
        match self {
            Self::AddendLast => [a, b, c],
            Self::AddendFirst => [c, a, b],
            Self::AddendSecond => [a, c, b],
        }
    }
}

/// The outcome of `0 * inf + c` for a quiet NaN `c`. A signaling `c` propagates as usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvalidProduct {
    /// `c` propagates, with no flag.
    Propagate,
    /// `c` propagates, with `INVALID`.
    PropagateAndSignal,
    /// The default NaN, with `INVALID`.
    DefaultNan,
}

/// Which NaN an operation returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NanRule {
    /// The choice among NaN operands.
    pub propagation: NanPropagation,
    /// The sign of the default NaN, which is quiet and has no payload.
    pub default_negative: bool,
    /// The order of the operands of a fused multiply-add.
    pub fused_order: FusedNanOrder,
    /// The outcome of an invalid product beside a quiet NaN addend.
    pub invalid_product: InvalidProduct,
}

/// How `total_cmp` orders two encodings of one value, such as an x87 pseudo-denormal and its twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TotalOrder {
    /// They are equal.
    Datum,
    /// The smaller encoding counts as the smaller magnitude.
    Encoding,
}

/// When a subnormal operand raises [`Flags::DENORMAL_INPUT`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DenormalInput {
    /// Always.
    Always,
    /// As x86 raises DE: not under denormals-are-zero, not beside a NaN operand, and not with
    /// `INVALID` or `DIVIDE_BY_ZERO`.
    WhenUsed,
    /// As Arm raises IDC: only under denormals-are-zero.
    WhenFlushed,
}

impl DenormalInput {
    /// Returns the flag for a subnormal that is read at its value, in a valid operation.
    #[inline]
    pub(crate) fn when_read(self) -> Flags {
        // A load leaves the arithmetic units to the operation.
        static FLAGS: [Flags; 3] = [Flags::DENORMAL_INPUT, Flags::DENORMAL_INPUT, Flags::NONE];
        FLAGS[self as usize]
    }
}

/// The integer that an invalid conversion gives. The least value of an unsigned type is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvalidInteger {
    /// Always the least value of a signed type, and the greatest of an unsigned one.
    Indefinite,
    /// The nearer bound, and 0 for a NaN.
    SaturateNanZero,
    /// The nearer bound, and the greatest value for a NaN.
    SaturateNanMax,
    /// The nearer bound, and the least value for a NaN.
    SaturateNanMin,
}

/// A behaviour chosen at run time. Start from a preset, and change fields with the `with_` methods.
///
/// | Preset | Propagation | Default NaN | Fused order | `0 * inf + NaN` | Tiny | Denormal input | Invalid integer |
/// |---|---|---|---|---|---|---|---|
/// | `IEEE` | signaling first | + | a, b, c | propagate | after | always | NaN gives 0 |
/// | `X86_SSE` | first | - | a, b, c | propagate | after | when used | indefinite |
/// | `X87` | larger significand | - | a, b, c | propagate | after | when used | indefinite |
/// | `ARM` | signaling first | + | c, a, b | default NaN | before | when flushed | NaN gives 0 |
/// | `ARM_DEFAULT_NAN` | default NaN | + | c, a, b | default NaN | before | when flushed | NaN gives 0 |
/// | `RISC_V` | default NaN | + | a, b, c | default NaN | after | always | NaN gives the greatest |
/// | `POWER_PC` | first | + | a, c, b | propagate and signal | before | always | NaN gives the least |
/// | `WASM` | default NaN | + | a, b, c | propagate | after | always | NaN gives 0 |
///
/// Every preset rounds ties to even at full precision, neither flushes nor saturates, and orders by
/// [`TotalOrder::Datum`]. A flush signals `INEXACT` in all but the two Arm presets.
///
/// # Example: one product on two machines
///
/// ```
/// use binade_softfloat::{Env, F32};
///
/// let (zero, infinity) = (F32::from(0.0), F32::from(f32::INFINITY));
/// assert_eq!(zero.mul_with(infinity, Env::X86_SSE).0.to_bits(), 0xFFC0_0000);
/// assert_eq!(zero.mul_with(infinity, Env::ARM).0.to_bits(), 0x7FC0_0000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Env {
    /// The rounding direction.
    pub rounding: Rounding,
    /// A tiny result, even an exact one, becomes a zero of its sign, with `UNDERFLOW` and `TINY`.
    pub flush_to_zero: bool,
    /// A result that is flushed to zero raises `INEXACT` too.
    pub flush_is_inexact: bool,
    /// A subnormal operand reads as a zero of its sign.
    pub denormals_are_zero: bool,
    /// When a subnormal operand is reported.
    pub denormal_input: DenormalInput,
    /// When a value counts as tiny. A decimal one is always tested before rounding.
    pub tininess: Tininess,
    /// Which NaN an operation returns.
    pub nan: NanRule,
    /// A limit `p` on the significant bits of a result, as x87 precision control sets it. The
    /// exponent range stays, so subnormal results are multiples of 2^(`EMIN` - `p` + 1), and the
    /// largest finite value is cut to `p` bits. A limit at or above the format's precision has no
    /// effect. In a decimal format it counts digits (16:11).
    pub precision: Option<NonZeroU32>,
    /// Every infinite result becomes the largest finite value of its sign, be it from an overflow,
    /// an infinite operand or a division by zero. The five IEEE 754 flags do not change.
    pub saturate: bool,
    /// How `total_cmp` orders two encodings of one value.
    pub total_order: TotalOrder,
    /// The integer that [`ToInt::or_invalid`](crate::ToInt::or_invalid) gives.
    pub invalid_integer: InvalidInteger,
}

macro_rules! builders {
    ($($method:ident($field:ident: $type:ty);)*) => {$(
        #[doc = concat!("Returns this behaviour with another [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        #[inline]
        pub const fn $method(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}

impl Env {
    /// The defaults of IEEE 754, and this library's choices where the standard leaves one.
    pub const IEEE: Self = Self {
        rounding: Rounding::TiesToEven,
        flush_to_zero: false,
        flush_is_inexact: true,
        denormals_are_zero: false,
        denormal_input: DenormalInput::Always,
        tininess: Tininess::AfterRounding,
        nan: NanRule {
            propagation: NanPropagation::SignalingFirst,
            default_negative: false,
            fused_order: FusedNanOrder::AddendLast,
            invalid_product: InvalidProduct::Propagate,
        },
        precision: None,
        saturate: false,
        total_order: TotalOrder::Datum,
        invalid_integer: InvalidInteger::SaturateNanZero,
    };

    /// The SSE and AVX units of x86 after reset, and Arm with FPCR.AH set.
    pub const X86_SSE: Self = Self {
        nan: NanRule {
            propagation: NanPropagation::First,
            default_negative: true,
            ..Self::IEEE.nan
        },
        denormal_input: DenormalInput::WhenUsed,
        invalid_integer: InvalidInteger::Indefinite,
        ..Self::IEEE
    };

    /// The x87 unit after reset.
    pub const X87: Self = Self::X86_SSE.with_propagation(NanPropagation::LargerSignificand);

    /// AArch64 with FPCR clear. For FPCR.FZ, set both `flush_to_zero` and `denormals_are_zero`.
    pub const ARM: Self = Self {
        nan: NanRule {
            fused_order: FusedNanOrder::AddendFirst,
            invalid_product: InvalidProduct::DefaultNan,
            ..Self::IEEE.nan
        },
        flush_is_inexact: false,
        denormal_input: DenormalInput::WhenFlushed,
        tininess: Tininess::BeforeRounding,
        ..Self::IEEE
    };

    /// AArch64 with FPCR.DN set.
    pub const ARM_DEFAULT_NAN: Self = Self::ARM.with_propagation(NanPropagation::DefaultNan);

    /// The F, D, Q and Zfh extensions of RISC-V.
    pub const RISC_V: Self = Self {
        nan: NanRule {
            propagation: NanPropagation::DefaultNan,
            invalid_product: InvalidProduct::DefaultNan,
            ..Self::IEEE.nan
        },
        invalid_integer: InvalidInteger::SaturateNanMax,
        ..Self::IEEE
    };

    /// The scalar unit of PowerPC in IEEE mode.
    pub const POWER_PC: Self = Self {
        nan: NanRule {
            propagation: NanPropagation::First,
            default_negative: false,
            fused_order: FusedNanOrder::AddendSecond,
            invalid_product: InvalidProduct::PropagateAndSignal,
        },
        tininess: Tininess::BeforeRounding,
        invalid_integer: InvalidInteger::SaturateNanMin,
        ..Self::IEEE
    };

    /// The deterministic profile of WebAssembly, with the integers of `trunc_sat`.
    pub const WASM: Self = Self::IEEE.with_propagation(NanPropagation::DefaultNan);

    builders! {
        with_rounding(rounding: Rounding);
        with_flush_to_zero(flush_to_zero: bool);
        with_flush_is_inexact(flush_is_inexact: bool);
        with_denormals_are_zero(denormals_are_zero: bool);
        with_denormal_input(denormal_input: DenormalInput);
        with_tininess(tininess: Tininess);
        with_nan(nan: NanRule);
        with_precision(precision: Option<NonZeroU32>);
        with_saturate(saturate: bool);
        with_total_order(total_order: TotalOrder);
        with_invalid_integer(invalid_integer: InvalidInteger);
    }

    /// Returns this behaviour with another choice among NaN operands.
    #[must_use]
    #[inline]
    pub const fn with_propagation(mut self, propagation: NanPropagation) -> Self {
        self.nan.propagation = propagation;
        self
    }

    /// Returns the flag for a subnormal operand. `overruled` says that another operand is a NaN, or
    /// that the operation is invalid or divides by zero.
    #[inline]
    pub(crate) fn denormal_flag(&self, overruled: bool) -> Flags {
        Flags::DENORMAL_INPUT.when(match self.denormal_input {
            DenormalInput::Always => true,
            DenormalInput::WhenUsed => !self.denormals_are_zero & !overruled,
            DenormalInput::WhenFlushed => self.denormals_are_zero,
        })
    }
}

impl Default for Env {
    fn default() -> Self {
        Self::IEEE
    }
}
