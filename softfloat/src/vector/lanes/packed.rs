//! The operations of [`Lanes`] that run in the vector unit.
//!
//! The loops take the lane count as a value, so each is compiled once for a type.

use core::borrow::Borrow;
use core::ops;

use super::Lanes;
use crate::binary::{Arithmetic, MinMax};
use crate::engine::Scalar;
use crate::host::vector::{Unit, VectorHost};
use crate::vector::Element;
use crate::vector::convert::to_integers;
use crate::vector::element::Sealed;
use crate::vector::lane::{
    Coder, Lane, Notes, Real, Step, carried, decode_quickly, has_steps, host_for, is_bare,
    is_bare_in, is_native,
};
use crate::vector::pass::{GROUP, fill, repair};
use crate::{AnyFloat, Behavior, Env, Flags, Float, Integer, Mode, Rounding, Standard, ToInt};

/// The kinds of step, as constants. The first six are those of [`Arithmetic`].
const MIN_MAX: u8 = 6;
const INTEGRAL: u8 = 7;

/// Returns the step of a kind, with the settings that are not constants.
#[inline(always)]
fn step<const KIND: u8>(choice: MinMax, env: &Env) -> Step {
    match KIND {
        MIN_MAX => Step::MinMax(choice),
        INTEGRAL => Step::Integral(env.rounding),
        _ => Step::Arithmetic(Arithmetic::ALL[KIND as usize % 6]),
    }
}

/// Takes a step in each lane.
#[inline(always)]
fn on_unit<R: Real, T: Element, const BARE: bool>(
    unit: Unit,
    step: Step,
    [a, b, c]: [&[T]; 3],
    out: &mut [T],
    env: &Env,
) -> Notes {
    let (format, [a, b, c]) =
        (const { &T::BINARY_FORMAT }, [&a[..out.len()], &b[..out.len()], &c[..out.len()]]);
    let (plain, general) =
        (Coder::<R, false>::new(format, env), Coder::<R, true>::new(format, env));
    let rounding = env.rounding;
    fill(
        out,
        #[inline(always)]
        |index, _| {
            let operands: [R; 3] = [
                decode_quickly(format, a[index].encoding(), Some(unit)),
                decode_quickly(format, b[index].encoding(), Some(unit)),
                decode_quickly(format, c[index].encoding(), Some(unit)),
            ];
            let Lane { value, notes, exceptional } =
                carried::<R, BARE>(format, unit, rounding, step, operands);
            let (encoding, narrowing) = match is_native::<R>(format) {
                true => (value.bits().into(), Notes::NONE),
                false if BARE => plain.encode(format, value),
                false => general.encode(format, value),
            };
            Lane {
                value: T::from_encoding(encoding),
                notes: if BARE { Notes::NONE } else { notes.join(narrowing) },
                exceptional: exceptional | (BARE & value.is_nan()),
            }
        },
    )
}

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Whether the steps of the type can be taken in `f32`, or else in `f64`.
    const IN_SINGLE: bool = Self::LAYOUT.is_some() && has_steps::<f32>(&Self::BINARY_FORMAT);
    const IN_DOUBLE: bool =
        Self::LAYOUT.is_some() && !Self::IN_SINGLE && has_steps::<f64>(&Self::BINARY_FORMAT);
    /// Whether an operation in the type's own mode needs no measuring.
    const IS_BARE: bool = (Self::IN_SINGLE && is_bare_in::<f32>(&Self::BINARY_FORMAT, &M::ENV))
        || (Self::IN_DOUBLE && is_bare_in::<f64>(&Self::BINARY_FORMAT, &M::ENV));

    #[inline]
    fn take_step(step: Step, [a, b, c]: [Self; 3], may_use_host: bool, env: &Env) -> (Self, Flags) {
        let (engine, [a, b, c]) = (Self::ENGINE, [a.word(), b.word(), c.word()]);
        Self::from_outcome(match step {
            Step::Arithmetic(operation) => {
                engine.arithmetic_anywhere(operation, [a, b, c], may_use_host, env)
            }
            Step::MinMax(operation) => engine.min_max(a, b, operation, env),
            Step::Integral(_) => engine.round_to_integral(a, env),
        })
    }

    /// Takes a step in `G` lanes.
    #[inline(always)]
    fn pass<const KIND: u8, const BARE: bool, const G: usize>(
        host: VectorHost,
        choice: MinMax,
        [a, b, c]: [&[Self]; 3],
        out: &mut [Self; G],
        env: &Env,
    ) -> Notes {
        host.run(
            out,
            #[inline(always)]
            move |unit, out| {
                let env = if BARE { const { &M::ENV } } else { env };
                // An operand that the step does not read is a copy of one that it does.
                let step = step::<KIND>(choice, env);
                let operands = match step {
                    Step::Arithmetic(Arithmetic::MulAdd) => [a, b, c],
                    Step::Arithmetic(Arithmetic::Sqrt) | Step::Integral(_) => [a; 3],
                    _ => [a, b, b],
                };
                match Self::IN_SINGLE {
                    true => on_unit::<f32, Self, BARE>(unit, step, operands, out, env),
                    false => on_unit::<f64, Self, BARE>(unit, step, operands, out, env),
                }
            },
        )
    }

    /// Takes a step in each of any number of lanes, `G` at a time. With `BARE` the flags are void.
    #[inline(never)]
    fn packed<const KIND: u8, const BARE: bool, const G: usize>(
        choice: MinMax,
        operands: [&[Self]; 3],
        out: &mut [Self],
        may_use_host: bool,
        env: &Env,
    ) -> Flags {
        let (mut notes, count) = (None, out.len());
        if const { Self::IN_SINGLE || Self::IN_DOUBLE }
            && let Some(host) = host_for(&Self::BINARY_FORMAT, env, may_use_host && count >= G)
        {
            let mut all = Notes::NONE;
            for group in 0..count.div_ceil(G) {
                // The last group may take some lanes again, which adds no flag.
                let first = (group * G).min(count - G);
                let out = out[first..].first_chunk_mut::<G>().expect("a whole group");
                let operands = operands.map(|lanes| &lanes[first..]);
                all = all.join(Self::pass::<KIND, BARE, G>(host, choice, operands, out, env));
            }
            if !all.has_exception() {
                return all.flags();
            }
            notes = Some(all);
        }
        let scalar = |index: usize| {
            Self::take_step(
                step::<KIND>(choice, env),
                operands.map(|lanes| lanes[index]),
                may_use_host,
                env,
            )
        };
        repair(out, notes.is_none(), &scalar).0 | notes.map_or(Flags::NONE, Notes::flags)
    }
}

impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {
    #[inline(always)]
    fn packed<const KIND: u8, const BARE: bool>(
        choice: MinMax,
        [a, b, c]: [&Self; 3],
        may_use_host: bool,
        env: &Env,
    ) -> (Self, Flags) {
        let (mut out, operands) = (*a, [&a.0[..], &b.0, &c.0]);
        let flags = if const { N < GROUP } {
            Float::packed::<KIND, BARE, 4>(choice, operands, &mut out.0, may_use_host, env)
        } else {
            Float::packed::<KIND, BARE, GROUP>(choice, operands, &mut out.0, may_use_host, env)
        };
        (out, flags)
    }

    #[inline(always)]
    fn step_with<const KIND: u8, B: Behavior>(
        choice: MinMax,
        operands: [&Self; 3],
        behavior: B,
    ) -> (Self, Flags) {
        let env = behavior.resolve::<M>();
        Self::packed::<KIND, false>(choice, operands, B::MAY_USE_HOST, env.borrow())
    }

    #[inline(always)]
    fn step<const KIND: u8>(choice: MinMax, operands @ [a, b, _]: [&Self; 3]) -> Self {
        if const { !Float::<S, W, M>::IS_BARE } {
            return Self::step_with::<KIND, M>(choice, operands, M::default()).0;
        }
        // The build itself has one instruction for these, and a call would cost more than it.
        if const { KIND < Arithmetic::MulAdd as u8 && N <= 16 && Float::<S, W, M>::is_the_hosts() }
            && let Some(host) = VectorHost::acquire()
        {
            let (mut first, mut out, env) = (*a, *a, const { &M::ENV });
            let (unit, step) = (host.in_line(&mut first), step::<KIND>(choice, env));
            let operands = [&first.0[..], &b.0, &b.0];
            let notes = match Float::<S, W, M>::IN_SINGLE {
                true => on_unit::<f32, _, true>(unit, step, operands, &mut out.0, env),
                false => on_unit::<f64, _, true>(unit, step, operands, &mut out.0, env),
            };
            if !notes.has_exception() {
                return out;
            }
            core::hint::cold_path();
        }
        Self::packed::<KIND, true>(choice, operands, true, const { &M::ENV }).0
    }
}

impl<S: Standard<W>, const W: usize, M: Mode> Float<S, W, M> {
    const fn is_the_hosts() -> bool {
        is_native::<f32>(&Self::BINARY_FORMAT) || is_native::<f64>(&Self::BINARY_FORMAT)
    }
}

macro_rules! steps {
    ($($($plain:ident)? : $with:ident($($operand:ident),*) = $kind:expr, $choice:expr;)*) => {
        impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {$(
            #[doc = concat!("Applies [`Float::", stringify!($with), "`] to each lane.")]
            #[must_use]
            #[inline]
            pub fn $with<B: Behavior>(self, $($operand: Self,)* behavior: B) -> (Self, Flags) {
                Self::step_with::<{ $kind as u8 }, B>($choice, steps!(@all self $($operand)*), behavior)
            }

            steps!(@plain [$($plain)?] [$($operand)*] $kind, $choice);
        )*}
    };
    (@all $a:ident) => { [&$a, &$a, &$a] };
    (@all $a:ident $b:ident) => { [&$a, &$b, &$b] };
    (@all $a:ident $b:ident $c:ident) => { [&$a, &$b, &$c] };
    (@plain [] $($rest:tt)*) => {};
    (@plain [$plain:ident] [$($operand:ident)*] $kind:expr, $choice:expr) => {
        #[doc = concat!("Applies [`Float::", stringify!($plain), "`] to each lane.")]
        #[must_use]
        #[inline]
        pub fn $plain(self $(, $operand: Self)*) -> Self {
            Self::step::<{ $kind as u8 }>($choice, steps!(@all self $($operand)*))
        }
    };
}

/// Stands where a step makes no choice.
const NONE: MinMax = MinMax::MINIMUM;

steps! {
    : add_with(other) = Arithmetic::Add, NONE;
    : sub_with(other) = Arithmetic::Sub, NONE;
    : mul_with(other) = Arithmetic::Mul, NONE;
    : div_with(other) = Arithmetic::Div, NONE;
    sqrt: sqrt_with() = Arithmetic::Sqrt, NONE;
    mul_add: mul_add_with(factor, addend) = Arithmetic::MulAdd, NONE;
    round_to_integral: round_to_integral_with() = INTEGRAL, NONE;
    minimum: minimum_with(other) = MIN_MAX, MinMax::MINIMUM;
    maximum: maximum_with(other) = MIN_MAX, MinMax::MINIMUM.reversed();
    minimum_number: minimum_number_with(other) = MIN_MAX, MinMax::MINIMUM_NUMBER;
    maximum_number: maximum_number_with(other) = MIN_MAX, MinMax::MINIMUM_NUMBER.reversed();
    minimum_magnitude: minimum_magnitude_with(other) = MIN_MAX, MinMax::MINIMUM.by_magnitude();
    maximum_magnitude: maximum_magnitude_with(other) = MIN_MAX, MinMax::MINIMUM.reversed().by_magnitude();
    minimum_magnitude_number: minimum_magnitude_number_with(other) = MIN_MAX, MinMax::MINIMUM_NUMBER.by_magnitude();
    maximum_magnitude_number: maximum_magnitude_number_with(other) = MIN_MAX, MinMax::MINIMUM_NUMBER.reversed().by_magnitude();
    min_num: min_num_with(other) = MIN_MAX, MinMax::MIN_NUM;
    max_num: max_num_with(other) = MIN_MAX, MinMax::MIN_NUM.reversed();
    min_num_magnitude: min_num_magnitude_with(other) = MIN_MAX, MinMax::MIN_NUM.by_magnitude();
    max_num_magnitude: max_num_magnitude_with(other) = MIN_MAX, MinMax::MIN_NUM.reversed().by_magnitude();
}

impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> Lanes<Float<S, W, M>, N> {
    /// Applies [`Float::round_to_integral_by`] to each lane.
    #[must_use]
    #[inline]
    pub fn round_to_integral_by(self, rounding: Rounding) -> Self {
        self.round_to_integral_with(rounding).0
    }

    /// Applies [`Float::convert_with`] to each lane.
    #[must_use]
    #[inline]
    pub fn convert_with<T: AnyFloat + Element>(
        self,
        behavior: impl Behavior,
    ) -> (Lanes<T, N>, Flags) {
        let mut out = Lanes::default();
        let flags = Self::convert_slice_with(&self.0, &mut out.0, behavior);
        (out, flags)
    }

    /// Applies [`Float::convert`] to each lane.
    #[must_use]
    #[inline]
    pub fn convert<T: AnyFloat + Element>(self) -> Lanes<T, N> {
        let mut out = Lanes::default();
        Self::convert_slice(&self.0, &mut out.0);
        out
    }

    /// Applies [`Float::to_int_with`] to each lane.
    #[must_use]
    #[inline]
    pub fn to_int_with<I: Integer>(self, behavior: impl Behavior) -> ([ToInt<I>; N], Flags) {
        fn host<B: Behavior>(_: B) -> Option<VectorHost> {
            if B::MAY_USE_HOST { VectorHost::acquire() } else { None }
        }
        let (mut out, env) = ([ToInt::Nan; N], behavior.resolve::<M>());
        let flags = to_integers::<_, I, false>(&self.0, &mut out, host(behavior), env.borrow());
        (out, flags)
    }

    /// Applies [`Float::to_int`] to each lane.
    #[must_use]
    #[inline]
    pub fn to_int<I: Integer>(self) -> [ToInt<I>; N] {
        if const { !is_bare(&M::ENV) } {
            return self.to_int_with(M::default()).0;
        }
        let mut out = [ToInt::Nan; N];
        to_integers::<_, I, true>(&self.0, &mut out, VectorHost::acquire(), const { &M::ENV });
        out
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $assign:ident $assign_method:ident: |$left:ident, $right:ident| $result:expr;)*) => {$(
        impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> ops::$operator for Lanes<Float<S, W, M>, N> {
            type Output = Self;

            #[inline]
            fn $method(self, $right: Self) -> Self {
                let $left = self;
                $result
            }
        }

        impl<S: Standard<W>, const W: usize, M: Mode, const N: usize> ops::$assign for Lanes<Float<S, W, M>, N> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = ops::$operator::$method(*self, other);
            }
        }
    )*};
}
operators! {
    Add add AddAssign add_assign: |x, y| Self::step::<{ Arithmetic::Add as u8 }>(NONE, [&x, &y, &y]);
    Sub sub SubAssign sub_assign: |x, y| Self::step::<{ Arithmetic::Sub as u8 }>(NONE, [&x, &y, &y]);
    Mul mul MulAssign mul_assign: |x, y| Self::step::<{ Arithmetic::Mul as u8 }>(NONE, [&x, &y, &y]);
    Div div DivAssign div_assign: |x, y| Self::step::<{ Arithmetic::Div as u8 }>(NONE, [&x, &y, &y]);
    Rem rem RemAssign rem_assign: |x, y| x.truncated_remainder(y);
}
