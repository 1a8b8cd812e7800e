//! Conversions of slices, to another format or to integers.

use core::borrow::Borrow;
use core::hint::black_box;

use super::lane::{
    Coder, Lane, Measured, Notes, OnHost, Real, Stepper, Unsigned, decode, decode_quickly, holds,
    host_for, is_native,
};
use super::pass::{fill, repair};
use super::{Element, Lanes, assert_same_length};
use crate::host::vector::{Unit, VectorHost};
use crate::word::Uint;
use crate::{Behavior, Env, F16, Flags, Integer, Rounding, ToInt};

#[inline(always)]
const fn is_held<T: Element, R: Real>() -> bool {
    T::LAYOUT.is_some() && holds::<R>(&T::BINARY_FORMAT)
}

/// Converts as many whole groups as an instruction can, and returns the number of values.
#[inline(always)]
fn narrow_to_halves<A: Element, B: Element>(unit: Unit, values: &[A], out: &mut [B]) -> usize {
    let mut done = 0;
    for (values, out) in values.as_chunks::<8>().0.iter().zip(out.as_chunks_mut::<8>().0) {
        let mut wide = [0.0; 8];
        for (wide, value) in wide.iter_mut().zip(values) {
            *wide = decode(&A::BINARY_FORMAT, value.encoding());
        }
        let Some(halves) = unit.narrow_halves(wide) else { break };
        for (out, half) in out.iter_mut().zip(halves) {
            *out = B::from_encoding(half.into());
        }
        done += 8;
    }
    done
}

/// Converts by way of `R`, which holds both formats.
#[inline(always)]
fn convert_by<R: Real, A: Element, B: Element, const FLAGS: bool, const GENERAL: bool>(
    unit: Unit,
    values: &[A],
    out: &mut [B],
    env: &Env,
) -> Flags {
    let (source, target) = (const { &A::BINARY_FORMAT }, const { &B::BINARY_FORMAT });
    let (coder, is_quick) = (Coder::<R, GENERAL>::new(target, env), !FLAGS && !GENERAL);
    let has_instruction =
        is_quick && *target == F16::FORMAT && !env.saturate && is_held::<A, f32>();
    let done = if has_instruction { narrow_to_halves(unit, values, out) } else { 0 };
    let settings = (coder, R::Bits::mask(env.denormals_are_zero) & !R::SIGN);
    // The compiler would turn the masks back into conditions.
    let (coder, dropped) = if GENERAL { black_box(settings) } else { settings };
    let (subnormal_flag, mut all) = (env.denormal_flag(false), Notes::NONE);
    for (value, out) in values[done..].iter().zip(&mut out[done..]) {
        let size = R::Bits::of(value.encoding() & u64::ones(source.width - 1));
        let is_subnormal =
            (size != Unsigned::ZERO) & (size <= R::Bits::of(u64::ones(source.precision - 1)));
        let value: R = decode_quickly(source, value.encoding(), is_quick.then_some(unit));
        let value = R::of(value.bits() & !dropped.when(GENERAL & is_subnormal));
        let (encoding, notes) = coder.encode(target, value);
        // A format without infinities has no signaling NaN to make quiet.
        let is_ready = !GENERAL && is_native::<R>(target) && !source.has_infinity();
        *out = B::from_encoding(if is_ready { value.bits().into() } else { encoding });
        all = all.join(notes.with(subnormal_flag, is_subnormal));
    }
    if FLAGS { all.flags() } else { Flags::NONE }
}

#[inline(always)]
fn convert_on_host<R: Real, A: Element, B: Element, H: Behavior, const FLAGS: bool>(
    host: VectorHost,
    values: &[A],
    out: &mut [B],
    behavior: H,
) -> Flags {
    macro_rules! run {
        ($general:literal) => {
            host.run(
                out,
                #[inline(always)]
                move |unit, out| {
                    // Here a mode's settings are constants.
                    let env = behavior.resolve::<B::Own>();
                    convert_by::<R, A, B, FLAGS, $general>(unit, values, out, env.borrow())
                },
            )
        };
    }
    let is_plain =
        Coder::<R, false>::is_plain(&B::BINARY_FORMAT, behavior.resolve::<B::Own>().borrow());
    if is_plain { run!(false) } else { run!(true) }
}

/// Converts slices of one length. Without `FLAGS` the flags are void.
#[inline]
pub fn convert_all<A: Element, B: Element, H: Behavior, const FLAGS: bool>(
    values: &[A],
    out: &mut [B],
    host: Option<VectorHost>,
    behavior: H,
) -> Flags {
    let env = behavior.resolve::<B::Own>();
    let env: &Env = env.borrow();
    if let Some(host) =
        host.filter(|_| env.precision.is_none_or(|limit| limit.get() >= B::BINARY_FORMAT.precision))
    {
        if const { is_held::<A, f32>() && is_held::<B, f32>() } {
            return convert_on_host::<f32, A, B, H, FLAGS>(host, values, out, behavior);
        } else if const { is_held::<A, f64>() && is_held::<B, f64>() } {
            return convert_on_host::<f64, A, B, H, FLAGS>(host, values, out, behavior);
        }
    }
    let mut union = Flags::NONE;
    for (value, out) in values.iter().zip(out) {
        let (converted, flags) = value.convert_to(env);
        (*out, union) = (converted, union | flags);
    }
    union
}

/// Converts to integers by way of `R`. A value of 2^(p - 2) or more is exceptional.
#[inline(always)]
fn to_integers_by<R: Real, A: Element, I: Integer, const BARE: bool>(
    unit: Unit,
    values: &[A],
    out: &mut [ToInt<I>],
    rounding: Rounding,
) -> Notes {
    let (format, reach) = (const { &A::BINARY_FORMAT }, R::FORMAT.precision - 2);
    let beyond = R::power((I::FORMAT.width - u32::from(I::FORMAT.signed)).min(reach) as i32);
    let least = if I::FORMAT.signed { -beyond } else { R::ZERO };
    // Beside this a unit in the last place is 1, so the sum has the integer in its low bits.
    let anchor = R::power(reach as i32 + 1) + R::power(reach as i32);
    let (values, rounding) =
        (&values[..out.len()], if BARE { Rounding::TiesToEven } else { rounding });
    fill(
        out,
        #[inline(always)]
        |index, _| {
            let value: R = decode_quickly(format, values[index].encoding(), Some(unit));
            let mut stepper = Measured::<R, true>::new(unit, rounding);
            let integral = stepper.integral(value, rounding);
            let is_in_range = (integral >= least) & (integral < beyond);
            let is_subnormal = !BARE & value.is_under(R::power(format.emin));
            let bits: u64 = (integral + anchor).bits().minus(anchor.bits()).into();
            let unused = 64 - R::FORMAT.width;
            let integer = (bits << unused).cast_signed() >> unused;
            Lane {
                value: ToInt::Value(I::from_word(i128::from(integer).cast_unsigned().resize())),
                notes: if BARE { Notes::NONE } else { stepper.finish(integral).notes },
                exceptional: !is_in_range | is_subnormal,
            }
        },
    )
}

/// Converts slices of one length. With `BARE` the behaviour is bare, and the flags are void.
#[inline]
pub fn to_integers<A: Element, I: Integer, const BARE: bool>(
    values: &[A],
    out: &mut [ToInt<I>],
    host: Option<VectorHost>,
    env: &Env,
) -> Flags {
    let (mut notes, rounding) = (None, env.rounding);
    macro_rules! run {
        ($host:ident, $real:ty) => {
            Some($host.run(
                out,
                #[inline(always)]
                move |unit, out| to_integers_by::<$real, A, I, BARE>(unit, values, out, rounding),
            ))
        };
    }
    if let Some(host) = host {
        if const { I::FORMAT.width <= 22 && is_held::<A, f32>() } {
            notes = run!(host, f32);
        } else if const { I::FORMAT.width <= 128 && is_held::<A, f64>() } {
            notes = run!(host, f64);
        }
    }
    match notes {
        Some(notes) if !notes.has_exception() => notes.flags(),
        _ => {
            let (flags, _) = repair(out, notes.is_none(), &|index| values[index].integer(env));
            flags | notes.map_or(Flags::NONE, Notes::flags)
        }
    }
}

const OPERANDS: &str = "the values and their destination";

/// # Conversion of slices
///
/// Element i of `out` becomes value i, as [`Float::convert`](crate::Float::convert) gives it: with
/// one rounding, by default in the mode of the target type. The values are usually of the lane
/// type, or `f32`. Any two formats convert, and those that binary64 holds do so in the vector unit,
/// whatever the values and the behaviour, unless that limits the precision.
///
/// These panic if the lengths differ.
///
/// ```
/// use binade_softfloat::{Env, F8E4M3Fn, F32, Flags, Lanes};
///
/// let mut codes = [F8E4M3Fn::default(); 3];
/// let saturating = Env::IEEE.with_saturate(true);
/// let flags = Lanes::<F32, 32>::convert_slice_with(&[1.0_f32, -0.75, 1e6], &mut codes, saturating);
/// assert_eq!(codes.map(F8E4M3Fn::to_bits), [0x38, 0xB4, 0x7E]);
/// assert_eq!(flags, Flags::OVERFLOW | Flags::INEXACT);
/// ```
impl<T: Element, const N: usize> Lanes<T, N> {
    /// Converts a slice.
    #[inline]
    #[track_caller]
    pub fn convert_slice<A: Element, B: Element>(values: &[A], out: &mut [B]) {
        assert_same_length(OPERANDS, values.len(), out.len());
        convert_all::<A, B, _, false>(values, out, VectorHost::acquire(), B::Own::default());
    }

    /// Converts a slice under a behaviour, and returns the union of the flags.
    #[inline]
    #[track_caller]
    pub fn convert_slice_with<A: Element, B: Element, H: Behavior>(
        values: &[A],
        out: &mut [B],
        behavior: H,
    ) -> Flags {
        assert_same_length(OPERANDS, values.len(), out.len());
        let env = behavior.resolve::<B::Own>();
        let host = host_for(&B::BINARY_FORMAT, env.borrow(), H::MAY_USE_HOST);
        convert_all::<A, B, &Env, true>(values, out, host, env.borrow())
    }
}
