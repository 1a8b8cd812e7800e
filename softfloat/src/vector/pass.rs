//! A pass of the vector unit over some lanes, and the engine's work on those that it leaves.

use super::Element;
use super::lane::{Bare, Lane, Measured, Notes, OnHost, Watched};
use crate::host::vector::VectorHost;
use crate::{Flags, Rounding, ToInt};

/// A result in which a pass can mark an exceptional lane. The mark may be a true result too, since
/// the engine would give the same.
pub trait Marked: Copy {
    fn marked_if(self, condition: bool) -> Self;
    fn is_marked(&self) -> bool;
}

/// The mark has every bit set. It is a NaN, in a format that has any.
impl<T: Element> Marked for T {
    #[inline(always)]
    fn marked_if(self, condition: bool) -> Self {
        Self::from_encoding(self.encoding() | u64::from(condition).wrapping_neg())
    }

    #[inline(always)]
    fn is_marked(&self) -> bool {
        self.encoding() == Self::from_encoding(u64::MAX).encoding()
    }
}

impl<I: Copy> Marked for ToInt<I> {
    #[inline(always)]
    fn marked_if(self, condition: bool) -> Self {
        if condition { Self::Nan } else { self }
    }

    #[inline(always)]
    fn is_marked(&self) -> bool {
        matches!(self, Self::Nan)
    }
}

/// Replaces each result by its lane, which is given the index and the old result.
#[inline(always)]
#[expect(
    clippy::needless_range_loop,
    reason = "an index lets the compiler drop the checks of bounds"
)]
pub fn fill<O: Marked>(out: &mut [O], lane: impl Fn(usize, O) -> Lane<O>) -> Notes {
    let mut all = Notes::NONE;
    for index in 0..out.len() {
        let Lane { value, notes, exceptional } = lane(index, out[index]);
        out[index] = value.marked_if(exceptional);
        all = all.join(notes.unless(exceptional));
    }
    all
}

/// Has the engine compute the marked lanes, or with `all`, every lane. Returns their flags, and
/// their number.
#[inline(never)]
pub fn repair<O: Marked>(
    out: &mut [O],
    all: bool,
    engine: &dyn Fn(usize) -> (O, Flags),
) -> (Flags, usize) {
    let (mut union, mut count) = (Flags::NONE, 0);
    for (index, result) in out.iter_mut().enumerate() {
        if all || result.is_marked() {
            let (value, flags) = engine(index);
            (*result, union, count) = (value, union | flags, count + 1);
        }
    }
    (union, count)
}

/// The binary32 lanes of a register of AVX2. Fewer are not worth a vector loop.
pub const GROUP: usize = 8;
/// The most lanes between two checks for exceptional ones.
pub const RUN: usize = 2048;

/// How much a pass over binary32 lanes finds out. Each tier is a stepper.
#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Bare,
    Watched,
    Exact,
    Nearest,
    Directed,
}

impl Tier {
    /// Returns the tier that finds the flags of any lane that is not exceptional.
    #[inline]
    pub fn measuring(rounding: Rounding) -> Self {
        if rounding == Rounding::TiesToEven { Self::Nearest } else { Self::Directed }
    }

    /// Returns the cheapest tier for work that perhaps `rounds`, and whose first `done` values have
    /// raised `flags`.
    #[inline]
    pub fn after<const BARE: bool>(
        done: usize,
        flags: Flags,
        rounds: bool,
        rounding: Rounding,
    ) -> Self {
        // An exact result is the same in every direction, but for the sign of a zero.
        let seems_exact =
            done >= 128 && !flags.contains(Flags::INEXACT) && rounding != Rounding::TowardNegative;
        match Self::measuring(rounding) {
            _ if BARE => Self::Bare,
            _ if !rounds => Self::Watched,
            Self::Nearest if flags.contains(Flags::INEXACT | Flags::ROUNDED_UP) => Self::Watched,
            _ if seems_exact => Self::Exact,
            tier => tier,
        }
    }

    /// Tells whether the tier only confirms that no new flag is due. A pass that it cannot confirm
    /// is void, and must be [measured](Self::measuring).
    #[inline]
    pub fn watches(self) -> bool {
        matches!(self, Self::Watched | Self::Exact)
    }

    /// Returns the length of the next run, a power of two. Measuring starts with short runs, since
    /// what it finds may let a cheaper tier go on.
    #[inline]
    pub fn length(self, done: usize) -> usize {
        match self {
            Self::Nearest | Self::Directed => 1 << done.clamp(32, RUN).ilog2(),
            _ => RUN,
        }
    }
}

/// A loop over lanes, for any stepper.
pub trait Pass<O: ?Sized>: Copy {
    /// It must be inlined.
    fn run<S: OnHost<f32>>(self, fresh: S, out: &mut O) -> Notes;
}

/// Runs a pass at a tier. With `BARE` that tier alone is compiled, and without it the others.
#[inline]
pub fn run<O: ?Sized, const BARE: bool>(
    host: VectorHost,
    tier: Tier,
    rounding: Rounding,
    pass: &impl Pass<O>,
    out: &mut O,
) -> Notes {
    macro_rules! on {
        ($stepper:ty) => {
            host.run(
                out,
                #[inline(always)]
                move |unit, out| pass.run(<$stepper as OnHost<f32>>::new(unit, rounding), out),
            )
        };
    }
    if BARE {
        return on!(Bare);
    }
    match tier {
        Tier::Watched => on!(Watched<false>),
        Tier::Exact => on!(Watched<true>),
        Tier::Nearest => on!(Measured<f32, false>),
        Tier::Bare | Tier::Directed => on!(Measured<f32, true>),
    }
}
