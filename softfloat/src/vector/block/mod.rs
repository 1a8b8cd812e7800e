//! Blocks: a chain of steps, stated once for one lane and run over slices.
//!
//! A [`Chain`] is generic over [`Steps`], so it runs in any binary format and mode. Each step gives
//! the bits of the [`Float`] method of the same name (19:11). In binary16, bfloat16, binary32 and
//! binary64 the whole chain is compiled into one vector loop, in any direction, and only an
//! exceptional lane runs again in the engine.
//!
//! ```
//! use binade_softfloat::block::{Chain, Steps};
//! use binade_softfloat::{BF16, F64};
//!
//! /// The length of (x, y), at most a limit.
//! struct Length;
//!
//! impl Chain<2, 1> for Length {
//!     #[inline(always)]
//!     fn apply<S: Steps>(&self, [x, y]: [S; 2], [limit]: [S; 1]) -> S {
//!         x.mul_add(x, y * y).sqrt().minimum(limit)
//!     }
//! }
//!
//! let mut lengths = [0.0; 2];
//! let report = F64::map(&Length, [&[3.0, 20.0], &[4.0, 21.0]], [F64::from(25.0)], &mut lengths);
//! assert_eq!((lengths, report.lane_count()), ([5.0, 25.0], 2));
//!
//! let [x, y, limit] = [5, 12, 100].map(BF16::from_int);
//! assert_eq!(BF16::evaluate(&Length, [x, y], [limit]), BF16::from_int(13));
//! ```
//!
//! The loop is vectorised only if `apply` is inlined into it, so mark a long one
//! `#[inline(always)]`. `apply` may be called more than once for a lane.

mod quick;
mod steps;

pub use steps::Steps;

use super::lane::{Lane, Notes, Real, has_steps, host_for};
use super::pass::{RUN, fill, repair};
use super::{Element, assert_same_length};
use crate::host::vector::Unit;
use crate::{BinaryStandard, Flags, Float, Mode, Specials};
use quick::Quick;

/// The steps of one lane, from `IN` values and `P` parameters that all lanes share.
pub trait Chain<const IN: usize, const P: usize> {
    /// Computes one lane.
    fn apply<S: Steps>(&self, values: [S; IN], parameters: [S; P]) -> S;
}

/// How the lanes of a [`Float::map`] were computed. It tells only of speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Report {
    lanes: usize,
    engine_lanes: usize,
}

impl Report {
    /// Returns the number of lanes.
    #[must_use]
    pub const fn lane_count(&self) -> usize {
        self.lanes
    }

    /// Returns the number of lanes that the vector unit left to the engine.
    ///
    /// Those are all the lanes if the unit is not in its default state, the mode limits the
    /// precision, or the chain has a remainder or an elementary function. Otherwise they are those
    /// whose result is a NaN, or with a step that the unit cannot take exactly.
    #[must_use]
    pub const fn engine_lane_count(&self) -> usize {
        self.engine_lanes
    }
}

/// Runs a chain on the vector unit. `T` has the format and the mode.
#[inline(always)]
fn on_unit<T: Element, R: Real, E: Element, const IN: usize, const P: usize>(
    unit: impl Into<Unit> + Copy,
    chain: &(impl Chain<IN, P> + ?Sized),
    mut values: [&[E]; IN],
    parameters: [T; P],
    out: &mut [E],
) -> Notes {
    // `array::map` is not always inlined.
    let zero = Quick::<T, R, _>::load(unit, 0);
    let mut shared = [zero; P];
    for (shared, parameter) in shared.iter_mut().zip(parameters) {
        *shared = Quick::load(unit, parameter.encoding());
    }
    for values in &mut values {
        *values = &values[..out.len()];
    }
    fill(
        out,
        #[inline(always)]
        |index, _| {
            let mut lane = [zero; IN];
            for (lane, values) in lane.iter_mut().zip(values) {
                *lane = Quick::load(unit, values[index].encoding());
            }
            let (encoding, exceptional) = chain.apply(lane, shared).finish();
            Lane { value: E::from_encoding(encoding), notes: Notes::NONE, exceptional }
        },
    )
}

/// # Blocks
impl<S: BinaryStandard<W>, const W: usize, M: Mode> Float<S, W, M> {
    /// Runs a [chain](crate::block) for one lane.
    #[must_use]
    #[inline]
    pub fn evaluate<const IN: usize, const P: usize>(
        chain: &(impl Chain<IN, P> + ?Sized),
        values: [Self; IN],
        parameters: [Self; P],
    ) -> Self {
        chain.apply(values, parameters)
    }

    /// Runs a [chain](crate::block) on value i of each slice, into element i of `out`. The elements
    /// are of this type, or `f32` or `f64` if that has its format.
    ///
    /// # Panics
    ///
    /// Panics before it writes if a slice has another length than `out`.
    #[track_caller]
    #[inline]
    pub fn map<E: Holds<Self>, const IN: usize, const P: usize>(
        chain: &(impl Chain<IN, P> + ?Sized),
        values: [&[E]; IN],
        parameters: [Self; P],
        out: &mut [E],
    ) -> Report {
        for values in values {
            assert_same_length("the values and their destination", values.len(), out.len());
        }
        let has_infinity = const { matches!(S::FORMAT.specials, Specials::Ieee) };
        let host = host_for(&S::FORMAT, const { &M::ENV }, has_infinity);
        let mut report = Report { lanes: out.len(), engine_lanes: 0 };
        for (run, out) in out.chunks_mut(RUN).enumerate() {
            let values = values.map(|values| &values[run * RUN..]);
            macro_rules! run {
                ($host:ident, $real:ty) => {
                    Some($host.run(
                        out,
                        #[inline(always)]
                        move |unit, out| match unit.typed() {
                            Ok(unit) => on_unit::<Self, $real, E, IN, P>(
                                unit, chain, values, parameters, out,
                            ),
                            Err(unit) => on_unit::<Self, $real, E, IN, P>(
                                unit, chain, values, parameters, out,
                            ),
                        },
                    ))
                };
            }
            let notes = match host {
                Some(host) => {
                    if const { has_steps::<f32>(&S::FORMAT) } {
                        run!(host, f32)
                    } else if const { has_steps::<f64>(&S::FORMAT) } {
                        run!(host, f64)
                    } else {
                        None
                    }
                }
                None => None,
            };
            if notes.is_none_or(Notes::has_exception) {
                let engine = move |index: usize| {
                    (
                        E::hold(chain.apply(values.map(|values| values[index].held()), parameters)),
                        Flags::NONE,
                    )
                };
                report.engine_lanes += repair(out, notes.is_none(), &engine).1;
            }
        }
        report
    }
}

/// An [`Element`] that has the format of `T`: that type itself, or `f32` or `f64`.
pub trait Holds<T>: Element {
    #[doc(hidden)]
    fn hold(value: T) -> Self;
    #[doc(hidden)]
    fn held(self) -> T;
}

impl<S: BinaryStandard<W>, const W: usize, M: Mode> Holds<Self> for Float<S, W, M> {
    #[inline(always)]
    fn hold(value: Self) -> Self {
        value
    }

    #[inline(always)]
    fn held(self) -> Self {
        self
    }
}

macro_rules! host_floats {
    ($($host:ident $exponent_bits:literal $width:literal),*) => {$(
        impl<M: Mode> Holds<Float<crate::Binary<$exponent_bits>, $width, M>> for $host {
            #[inline(always)]
            fn hold(value: Float<crate::Binary<$exponent_bits>, $width, M>) -> Self {
                value.into()
            }

            #[inline(always)]
            fn held(self) -> Float<crate::Binary<$exponent_bits>, $width, M> {
                Float::from_bits(super::lane::opaque(self.to_bits().into()) as _)
            }
        }
    )*};
}
host_floats!(f32 8 32, f64 11 64);
