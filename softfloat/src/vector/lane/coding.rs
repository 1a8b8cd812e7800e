//! Between a binary format and a host type that holds it. The format is a constant, and every
//! operand has its result and flags here: none is exceptional.

use super::rule::{Miss, Rule};
use super::{Notes, Real, Unsigned};
use crate::host::vector::Unit;
use crate::{BinaryFormat, Env, F16, F32, Flags, NanPropagation, Rounding, Specials, Tininess};

/// Tells whether a format has the exponent field and the special values of `R`.
#[inline(always)]
const fn shares_range<R: Real>(format: &BinaryFormat) -> bool {
    format.emin == R::FORMAT.emin && matches!(format.specials, Specials::Ieee)
}

#[inline(always)]
pub const fn is_native<R: Real>(format: &BinaryFormat) -> bool {
    shares_range::<R>(format) && format.precision == R::FORMAT.precision
}

/// Tells whether a format can be decoded to `R`, and encoded from it.
#[inline(always)]
pub const fn holds<R: Real>(format: &BinaryFormat) -> bool {
    let (precision, spare) =
        (format.precision as i32, R::FORMAT.precision as i32 - format.precision as i32);
    if shares_range::<R>(format) {
        return spare == 0 || spare >= 2;
    }
    !format.stores_integer_bit()
        && spare > 0
        && precision < 32
        && format.emin - precision >= R::FORMAT.emin
        && format.emax + spare < R::FORMAT.emax
}

/// Returns the number of bits of a significand of `R` that a format lacks.
#[inline(always)]
fn spare<R: Real>(format: &BinaryFormat) -> u32 {
    R::FORMAT.precision - format.precision
}

#[inline(always)]
fn ones<B: Unsigned>(count: u32) -> B {
    B::of((1 << count) - 1)
}

#[inline(always)]
fn quiet_bit<R: Real>() -> R::Bits {
    R::Bits::ONE << (R::FORMAT.precision - 2)
}

/// Returns the encoding of the largest finite value.
#[inline(always)]
fn largest<B: Unsigned>(format: &BinaryFormat) -> B {
    let beyond = ((format.emax - format.emin + 2) as u64) << (format.precision - 1);
    B::of(beyond - 1 - u64::from(format.specials == Specials::NoInf))
}

/// Returns the value of an encoding. A signaling NaN stays so.
///
/// The instructions on floats are exact and have normal operands, so no state affects them.
#[inline(always)]
pub fn decode<R: Real>(format: &BinaryFormat, encoding: u64) -> R {
    let (bits, spare) = (R::Bits::of(encoding), spare::<R>(format));
    if shares_range::<R>(format) {
        return R::of(bits << spare);
    }
    let size = bits & ones(format.width - 1);
    let sign = (bits ^ size) << (R::FORMAT.width - format.width);
    let fraction: u64 = (bits & ones(format.precision - 1)).into();
    let value = if size <= ones(format.precision - 1) {
        (R::from_i32(fraction as i32) * R::power(format.emin + 1 - format.precision as i32)).bits()
    } else {
        (size << spare).plus(R::power(format.emin - 1).bits())
    };
    let (nan, is_special) = (R::INFINITY.bits() | quiet_bit::<R>(), size > largest(format));
    R::of(match format.specials {
        Specials::Ieee if is_special => sign | R::INFINITY.bits() | size << spare,
        Specials::NoInf if is_special => sign | nan,
        Specials::Fnuz | Specials::B11Fnuz if bits == R::Bits::ONE << (format.width - 1) => nan,
        _ => sign | value,
    })
}

/// As [`decode`], by an instruction if there is one, and then a signaling NaN becomes quiet.
#[inline(always)]
pub fn decode_quickly<R: Real>(format: &BinaryFormat, encoding: u64, unit: Option<Unit>) -> R {
    if let Some(unit) = unit
        && *format == F16::FORMAT
        && let Some(value) = unit.widen_half(encoding as u16)
    {
        return value.into();
    }
    decode(format, encoding)
}

/// Returns a magnitude cut down to where every value overflows, the power of two at the start of
/// its binade or else the least normal one, and a power whose last place is a unit of that binade.
#[inline(always)]
fn anchored<R: Real>(format: &BinaryFormat, value: R) -> (R, R, R) {
    let size = value.abs().lesser(R::power(format.emax + 1));
    let binade = R::of(size.bits() & R::INFINITY.bits()).greater(R::power(format.emin));
    let shift = R::Bits::of(spare::<R>(format).into()) << (R::FORMAT.precision - 1);
    (size, binade, R::of(binade.bits().plus(shift)))
}

/// Rounds an encoding to nearest at `spare` bits from its end. A carry enters the exponent field.
#[inline(always)]
fn shortened<B: Unsigned>(bits: B, spare: u32) -> B {
    if spare == 0 { bits } else { bits.plus(ones(spare - 1)).plus(bits >> spare & B::ONE) >> spare }
}

/// Returns the nearest value of a format with infinities, and a NaN for a NaN.
#[inline(always)]
pub fn nearest_in<R: Real>(format: &BinaryFormat, value: R) -> R {
    let spare = spare::<R>(format);
    let rounded = if shares_range::<R>(format) {
        R::of(shortened(value.bits(), spare) << spare)
    } else {
        let (size, _, anchor) = anchored(format, value);
        let size = (size + anchor) - anchor;
        (if size < R::power(format.emax + 1) { size } else { R::INFINITY }).times_sign(value)
    };
    if value.is_nan() { value } else { rounded }
}

/// Converts to a format under a behaviour with no limit on precision (14.6:1). Without `GENERAL`
/// the behaviour must be one that [`Coder::is_plain`].
#[derive(Clone, Copy)]
pub struct Coder<R: Real, const GENERAL: bool> {
    rule: Rule<R>,
    /// The least magnitudes that are not tiny, for a positive and a negative value.
    least_normal: [R::Bits; 2],
    /// A mask: a result can be an infinity, or the NaN that stands for one.
    may_leave: R::Bits,
    /// A mask: a tiny result becomes a zero.
    flushes: R::Bits,
    flushed: Flags,
    /// A NaN result has these bits of its operand, and then those of `default_nan`.
    propagated: R::Bits,
    default_nan: R::Bits,
}

impl<R: Real, const GENERAL: bool> Coder<R, GENERAL> {
    #[inline(always)]
    pub fn is_plain(format: &BinaryFormat, env: &Env) -> bool {
        env.rounding == Rounding::TiesToEven
            && env.nan.propagation != NanPropagation::DefaultNan
            && !(env.flush_to_zero || env.denormals_are_zero)
            && !(env.saturate && shares_range::<R>(format))
    }

    #[inline(always)]
    pub fn new(format: &BinaryFormat, env: &Env) -> Self {
        let rule = Rule::<R>::new(env.rounding);
        // A unit of the binade below the normal ones, if exponents had no bound.
        let unit = R::Bits::ONE << spare::<R>(format) >> u32::from(shares_range::<R>(format));
        let least = R::power(format.emin).bits();
        let least_normal = |sign: R::Bits| match (
            rule.directed != Unsigned::ZERO,
            rule.goes_out(sign | Unsigned::ONE),
        ) {
            _ if env.tininess == Tininess::BeforeRounding || is_native::<R>(format) => least,
            (true, true) => least.minus(unit).plus(Unsigned::ONE),
            (true, false) => least,
            (false, goes_out) => least.minus(unit >> 1).plus((!goes_out).into()),
        };
        let sign = R::SIGN.when(env.nan.default_negative);
        let propagated = R::Bits::mask(env.nan.propagation != NanPropagation::DefaultNan);
        Self {
            rule,
            least_normal: [least_normal(Unsigned::ZERO), least_normal(R::SIGN)],
            may_leave: Unsigned::mask(!env.saturate && format.has_nan()),
            flushes: Unsigned::mask(env.flush_to_zero),
            flushed: Flags::UNDERFLOW | Flags::TINY | Flags::INEXACT.when(env.flush_is_inexact),
            propagated,
            default_nan: (sign | R::INFINITY.bits()) & !propagated,
        }
    }

    /// Returns the encoding of the nearest magnitude, or one beyond the largest, and how it misses.
    #[inline(always)]
    fn nearest(format: &BinaryFormat, value: R) -> (R::Bits, Miss) {
        let spare = spare::<R>(format);
        if shares_range::<R>(format) {
            let size = value.abs().bits();
            let (code, rest) = (shortened(size, spare), size & ones(spare));
            let (inexact, tie) = (rest != Unsigned::ZERO, rest << 1 == R::Bits::ONE << spare);
            return (code, Miss { inexact, above: code != size >> spare, tie });
        }
        let (size, binade, anchor) = anchored(format, value);
        let (code, rounded) = if *format == F32::FORMAT && !GENERAL {
            (R::Bits::of(size.to_f32().to_bits().into()), size.to_f32().into())
        } else {
            let (sum, field) = (size + anchor, binade.bits().minus(R::power(format.emin).bits()));
            (sum.bits().minus(anchor.bits()).plus(field >> spare), sum - anchor)
        };
        let (excess, half) = (size - rounded, binade * R::power(-(format.precision as i32)));
        (code, Miss::new(excess, excess.abs() == half))
    }

    /// Returns the encoding of a NaN, from its sign and fraction.
    #[inline(always)]
    fn nan(format: &BinaryFormat, value: R) -> R::Bits {
        let (sign, beyond) =
            (Self::sign(format, value), largest::<R::Bits>(format).plus(Unsigned::ONE));
        let fraction = (value.bits() | quiet_bit::<R>()) >> spare::<R>(format);
        match format.specials {
            Specials::Finite => Unsigned::ZERO,
            Specials::Ieee => sign | beyond | fraction & ones(format.precision - 1),
            _ => sign | beyond,
        }
    }

    #[inline(always)]
    fn sign(format: &BinaryFormat, value: R) -> R::Bits {
        value.sign() >> (R::FORMAT.width - format.width)
    }

    #[inline(always)]
    pub fn encode(self, format: &BinaryFormat, value: R) -> (u64, Notes) {
        let (size, sign, largest) = (value.abs().bits(), value.sign(), largest::<R::Bits>(format));
        let (is_nan, is_finite) = (value.is_nan(), value.abs() < R::INFINITY);
        let (nearest, miss) = Self::nearest(format, value);
        let (code, up) =
            if GENERAL { self.rule.redirect(nearest, sign, miss) } else { (nearest, miss.above) };

        let goes_out = !GENERAL | !is_finite | self.rule.goes_out(sign | Unsigned::ONE);
        let leaves = self.may_leave & (R::Bits::mask(goes_out) | !self.rule.directed);
        let [positive, negative] = self.least_normal;
        let least_normal = if GENERAL & (sign != Unsigned::ZERO) { negative } else { positive };
        let is_tiny = (size < least_normal) & (size != Unsigned::ZERO);
        let (is_beyond, flushes) = (code > largest, self.flushes.when(GENERAL & is_tiny));
        let code = code.min(largest.minus(leaves)) & !flushes;
        let has_sign = format.has_negative_zero() | (code != Unsigned::ZERO);
        let nan =
            if GENERAL { R::of(value.bits() & self.propagated | self.default_nan) } else { value };
        let encoding = if shares_range::<R>(format) && !GENERAL {
            // The sign can stay where it is, and a carry makes the infinity.
            let spare = spare::<R>(format);
            if is_nan {
                (value.bits() | quiet_bit::<R>()) >> spare
            } else {
                shortened(value.bits(), spare)
            }
        } else if is_nan {
            Self::nan(format, nan)
        } else {
            code | Self::sign(format, value).when(has_sign)
        };

        let rounded = Notes::NONE
            .with(Flags::INEXACT, miss.inexact)
            .with(Flags::ROUNDED_UP, up)
            .with(Flags::TINY, is_tiny)
            .with(Flags::UNDERFLOW, is_tiny & miss.inexact);
        let overflowed = Notes::NONE
            .with(Flags::OVERFLOW | Flags::INEXACT, true)
            .with(Flags::ROUNDED_UP, (leaves != Unsigned::ZERO) & format.has_infinity());
        let is_signaling = size & quiet_bit::<R>() == Unsigned::ZERO;
        let is_invalid =
            (is_nan & (is_signaling | !format.has_nan())) | (!is_nan & !format.has_infinity());
        let notes =
            if flushes == Unsigned::ZERO { rounded } else { Notes::NONE.with(self.flushed, true) };
        let notes = if is_beyond { overflowed } else { notes };
        (
            encoding.into(),
            if is_finite { notes } else { Notes::NONE.with(Flags::INVALID, is_invalid) },
        )
    }
}
