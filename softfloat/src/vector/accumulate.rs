//! The kernels on the vector unit. The lane count is a constant, so the lanes stay in registers.
//!
//! Without flags and to nearest, one pass serves. Otherwise the vector is taken in runs, each at the
//! cheapest [`Tier`] that serves.

use core::hint::black_box;

use super::Element;
use super::lane::{Bare, Notes, OnHost, Real, Soft};
use super::pass::{self, GROUP, Marked, Pass, Tier, fill};
use super::term::{Term, in_engine, join_in_engine, lane_in_engine, start};
use super::window::{Combines, Window};
use crate::host::vector::{Unit, VectorHost};
use crate::{Env, Flags, Rounding};

/// Partial results. No register of them lies across two lines of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Partials<const N: usize>([f32; N]);

/// Takes a value into each of some lanes, from the index `first`.
#[inline(always)]
fn take_round<T: Term>(
    fresh: impl OnHost<f32>,
    values: T::Values,
    first: usize,
    lanes: &mut [f32],
) -> Notes {
    let values = values.part(first, lanes.len());
    fill(
        lanes,
        #[inline(always)]
        |index, partial| {
            let mut stepper = fresh;
            let partial = T::take(&values, &mut stepper, partial, index);
            stepper.finish(partial)
        },
    )
}

/// Takes in all the values. An exceptional lane holds a NaN from then on, since no stepper that has
/// such lanes drops one.
#[inline(always)]
fn take_all<T: Term, const N: usize>(
    fresh: impl OnHost<f32>,
    values: T::Values,
    lanes: &mut [f32; N],
) -> Notes {
    // This shows the compiler that every slice has the one length, so the loop has one exit.
    let (mut rest, mut notes, mut done) = (values.part(0, values.count()), Notes::NONE, 0);
    while rest.count() >= N {
        notes = notes.join(take_round::<T>(fresh, rest, 0, lanes));
        rest = rest.part(N, rest.count() - N);
    }
    while N > GROUP && rest.count() - done >= GROUP {
        notes = notes.join(take_round::<T>(fresh, rest, done, &mut lanes[done..][..GROUP]));
        done += GROUP;
    }
    let last = &mut lanes[done..][..(rest.count() - done) % GROUP];
    notes.join(take_round::<T>(fresh, rest, done, last))
}

/// Joins the first `2 * half` lanes into the first `half`, if there are so many.
#[inline(always)]
fn halve<C: Combines>(fresh: impl OnHost<f32>, lanes: &mut [f32], half: usize) -> Notes {
    let Some(lanes) = lanes.get_mut(..2 * half) else { return Notes::NONE };
    let (low, high) = lanes.split_at_mut(half);
    fill(
        low,
        #[inline(always)]
        |index, partial| {
            let mut stepper = fresh;
            let partial = C::COMBINATION.apply(&mut stepper, partial, high[index]);
            stepper.finish(partial)
        },
    )
}

/// Joins the lanes by halves, and leaves the result in the first. The last steps are written out,
/// so that each has a constant width.
#[inline(always)]
fn join_all<C: Combines, const N: usize>(fresh: impl OnHost<f32>, lanes: &mut [f32; N]) -> Notes {
    let (mut notes, mut half) = (Notes::NONE, N / 2);
    while half > 32 {
        notes = notes.join(halve::<C>(fresh, lanes, half));
        half /= 2;
    }
    notes = notes
        .join(halve::<C>(fresh, lanes, 32))
        .join(halve::<C>(fresh, lanes, 16))
        .join(halve::<C>(fresh, lanes, 8));
    if N > GROUP {
        // The compiler would otherwise make all the steps as narrow as the last ones.
        let mut group = Partials([0.0; GROUP]);
        for (copy, lane) in group.0.iter_mut().zip(&*lanes) {
            *copy = *lane;
        }
        lanes[..GROUP].copy_from_slice(&black_box(&mut group).0);
    }
    notes
        .join(halve::<C>(fresh, lanes, 4))
        .join(halve::<C>(fresh, lanes, 2))
        .join(halve::<C>(fresh, lanes, 1))
}

/// Tells whether the engine must compute a lane again. In a sum that reports flags, an infinity may
/// be an overflow.
#[inline(always)]
fn is_void<C: Combines>(partial: f32, is_bare: bool) -> bool {
    if C::COMBINATION.rounds() && !is_bare { !partial.is_finite() } else { partial.is_nan() }
}

/// Ends a pass: returns the flags that it measured, and whether any lane is void.
#[inline(always)]
fn conclude<C: Combines, S: OnHost<f32>>(lanes: &[f32], measured: Notes) -> Notes {
    let mut void = Notes::NONE;
    for &partial in lanes {
        void = void.join(Notes::NONE.unless(is_void::<C>(partial, S::IS_BARE)));
    }
    void.with(measured.flags(), S::MEASURES)
}

/// The pass that takes a run of values into the lanes.
#[derive(Clone, Copy)]
struct Run<T>(T);

impl<T: Term, const N: usize> Pass<[f32; N]> for Run<T> {
    #[inline(always)]
    fn run<S: OnHost<f32>>(self, fresh: S, lanes: &mut [f32; N]) -> Notes {
        let notes = take_all::<T, N>(fresh, self.0.values(), lanes);
        conclude::<T::Join, S>(lanes, notes)
    }
}

/// The pass that joins the lanes.
#[derive(Clone, Copy, Default)]
struct Halves<C>(C);

impl<C: Combines, const N: usize> Pass<[f32; N]> for Halves<C> {
    #[inline(always)]
    fn run<S: OnHost<f32>>(self, fresh: S, lanes: &mut [f32; N]) -> Notes {
        let notes = join_all::<C, N>(fresh, lanes);
        conclude::<C, S>(&lanes[..1], notes)
    }
}

/// The state of a kernel between its passes.
struct Progress<'a, const N: usize, const BARE: bool> {
    host: VectorHost,
    soft: Soft<'a>,
    lanes: Partials<N>,
    /// The engine has computed a lane, which may therefore be no multiple of 2^emin.
    is_mended: bool,
}

impl<const N: usize, const BARE: bool> Progress<'_, N, BARE> {
    /// Runs a pass, and once more if it was only watching and saw something. If it has left void
    /// lanes, `mend` gets the lanes as they were before.
    #[inline(always)]
    fn advance(
        &mut self,
        mut tier: Tier,
        pass: impl Pass<[f32; N]>,
        mend: impl FnOnce(&mut Self, &mut [f32; N]),
    ) {
        let (mut saved, rounding) = (self.lanes, self.soft.env.rounding);
        loop {
            if !BARE && self.is_mended {
                for partial in &mut self.lanes.0 {
                    *partial = partial.marked_if(partial.is_under(f32::power(-100)));
                }
            }
            let notes = pass::run::<_, BARE>(self.host, tier, rounding, &pass, &mut self.lanes.0);
            self.soft.flags |= notes.flags();
            if !notes.has_exception() {
                return;
            } else if !tier.watches() {
                self.is_mended = true;
                return mend(self, &mut saved.0);
            }
            (self.lanes, tier) = (saved, Tier::measuring(rounding));
        }
    }
}

/// Computes a kernel in runs. With `BARE` the flags are void.
#[inline(never)]
fn in_runs<T: Term, const N: usize, const BARE: bool>(
    term: &T,
    host: Option<VectorHost>,
    env: &Env,
) -> (f32, Flags) {
    let Some(host) = host else { return in_engine(*term, &mut [0.0; N], env) };
    let (total, join) = (term.values().count(), T::Join::COMBINATION);
    let mut progress = Progress::<N, BARE> {
        host,
        soft: Soft::new(env),
        lanes: Partials([start::<T>(); N]),
        is_mended: false,
    };
    let (mut done, mut was_exceptional) = (0, false);
    while done < total {
        let rounds = join.rounds() || T::Values::ROUNDS;
        let tier = match Tier::after::<BARE>(done, progress.soft.flags, rounds, env.rounding) {
            tier if tier.watches() && was_exceptional => Tier::measuring(env.rounding),
            tier => tier,
        };
        // Each length is a power of two, and so a whole number of rounds.
        let values = term.values().part(done, tier.length(done).max(N).min(total - done));
        was_exceptional = false;
        progress.advance(tier, Run(T::new(values)), |Progress { soft, lanes, .. }, saved| {
            was_exceptional = true;
            for (lane, partial) in lanes.0.iter_mut().enumerate() {
                if is_void::<T::Join>(*partial, BARE) {
                    *partial = lane_in_engine::<T>(values, soft, saved[lane], lane, N);
                }
            }
        });
        done += values.count();
    }
    let tier = Tier::after::<BARE>(0, progress.soft.flags, join.rounds(), env.rounding);
    progress.advance(tier, Halves::<T::Join>::default(), |Progress { soft, lanes, .. }, saved| {
        lanes.0[0] = join_in_engine(join, soft, saved);
    });
    (progress.lanes.0[0], progress.soft.flags)
}

/// Computes a kernel with the host's instructions as they are. A NaN is void.
#[inline(always)]
fn bare<T: Term, const N: usize>(unit: Unit, values: T::Values) -> f32 {
    let mut fresh = <Bare as OnHost<f32>>::new(unit, Rounding::TiesToEven);
    if N > GROUP && values.count() <= GROUP {
        // The other lanes keep their start. Joining one of them changes only a -0, and changes the
        // result as it would change each lane.
        let mut lanes = [start::<T>(); GROUP];
        take_all::<T, GROUP>(fresh, values, &mut lanes);
        join_all::<T::Join, GROUP>(fresh, &mut lanes);
        return T::Join::COMBINATION.apply(&mut fresh, lanes[0], start::<T>());
    }
    let lanes = &mut Partials([start::<T>(); N]).0;
    take_all::<T, N>(fresh, values, lanes);
    join_all::<T::Join, N>(fresh, lanes);
    lanes[0]
}

/// Computes a kernel in `N` lanes. With `BARE` the behaviour is bare, and the flags are void.
#[inline(always)]
pub fn accumulate<T: Term, const N: usize, const BARE: bool>(
    term: T,
    host: Option<VectorHost>,
    env: &Env,
) -> (f32, Flags) {
    const { assert!(N.is_power_of_two(), "the lane count of a kernel must be a power of two") };
    if BARE && let Some(host) = host {
        let result = host.run(
            &mut (),
            #[inline(always)]
            |unit, ()| bare::<T, N>(unit, term.values()),
        );
        if !result.is_nan() {
            return (result, Flags::NONE);
        }
        core::hint::cold_path();
    }
    in_runs::<T, N, BARE>(&term, host, env)
}

/// Computes the kernel of each row into `out`, as [`accumulate`] would.
#[inline]
pub fn accumulate_rows<T: Term, E: Element, const N: usize, const BARE: bool>(
    row: impl Fn(usize) -> T + Copy,
    out: &mut [E],
    host: Option<VectorHost>,
    env: &Env,
) -> Flags {
    const { assert!(N.is_power_of_two(), "the lane count of a kernel must be a power of two") };
    let is_quick = BARE && host.is_some();
    if BARE && let Some(host) = host {
        let has_nan = host.run(
            out,
            #[inline(always)]
            move |unit, out| {
                let mut has_nan = false;
                for (index, result) in out.iter_mut().enumerate() {
                    let value = bare::<T, N>(unit, row(index).values());
                    *result = E::from_encoding(value.to_bits().into()).marked_if(value.is_nan());
                    has_nan |= value.is_nan();
                }
                has_nan
            },
        );
        if !has_nan {
            return Flags::NONE;
        }
    }
    let careful = |index| {
        let (value, flags) = in_runs::<T, N, BARE>(&row(index), host, env);
        (E::from_encoding(value.to_bits().into()), flags)
    };
    pass::repair(out, !is_quick, &careful).0
}
