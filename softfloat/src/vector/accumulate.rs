//! The order of the kernels (19:1): value i goes to lane i mod N, and the lanes join by halves.
//!
//! Without flags and to nearest, N is a constant and the lanes stay in registers. Otherwise N is a
//! value, and the vector is taken in runs, each at the cheapest [`Tier`] that serves.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::Element;
use super::lane::{Bare, Lane, Notes, OnHost, Soft, Stepper};
use super::pass::{self, Marked, Pass, Tier, fill};
use super::window::{Combination, Combines, Plus, Products, Window};
use crate::binary::{Arithmetic, MinMax};
use crate::host::vector::{Unit, VectorHost};
use crate::{Env, Flags};

/// What a kernel does with the values of a window.
pub trait Term: Copy {
    type Values: Window;
    /// How two lanes join.
    type Join: Combines;

    fn values(self) -> Self::Values;
    fn new(values: Self::Values) -> Self;

    /// Takes a value into the partial result of its lane.
    fn take(
        values: &Self::Values,
        stepper: &mut impl Stepper<f32>,
        partial: f32,
        index: usize,
    ) -> f32;
}

/// Returns the value from which each lane starts.
const fn start<T: Term>() -> f32 {
    match T::Join::COMBINATION {
        Combination::Arithmetic(_) => 0.0,
        Combination::MinMax(MinMax { greater: true, .. }) => f32::NEG_INFINITY,
        Combination::MinMax(_) => f32::INFINITY,
    }
}

/// Takes each value in as two lanes join.
#[derive(Clone, Copy)]
pub struct Joined<X, C>(X, PhantomData<C>);

impl<X: Window, C: Combines> Term for Joined<X, C> {
    type Values = X;
    type Join = C;

    #[inline(always)]
    fn values(self) -> X {
        self.0
    }

    #[inline(always)]
    fn new(values: X) -> Self {
        Self(values, PhantomData)
    }

    #[inline(always)]
    fn take(values: &X, stepper: &mut impl Stepper<f32>, partial: f32, index: usize) -> f32 {
        let value = C::COMBINATION.operand(values, stepper, index);
        C::COMBINATION.apply(stepper, partial, value)
    }
}

/// A window whose values are products, before they are rounded.
pub trait Factors: Window {
    fn factors(&self, stepper: &mut impl Stepper<f32>, index: usize) -> [f32; 2];
}

impl<X: Window, Y: Window> Factors for Products<X, Y> {
    #[inline(always)]
    fn factors(&self, stepper: &mut impl Stepper<f32>, index: usize) -> [f32; 2] {
        [self.0.at(stepper, index), self.1.at(stepper, index)]
    }
}

impl<X: Window> Factors for super::window::Squares<X> {
    #[inline(always)]
    fn factors(&self, stepper: &mut impl Stepper<f32>, index: usize) -> [f32; 2] {
        [self.0.at(stepper, index); 2]
    }
}

/// Adds each product in one fused multiply-add.
#[derive(Clone, Copy)]
pub struct Fused<X>(X);

impl<X: Factors> Term for Fused<X> {
    type Values = X;
    type Join = Plus;

    #[inline(always)]
    fn values(self) -> X {
        self.0
    }

    #[inline(always)]
    fn new(values: X) -> Self {
        Self(values)
    }

    #[inline(always)]
    fn take(values: &X, stepper: &mut impl Stepper<f32>, partial: f32, index: usize) -> f32 {
        let [left, right] = values.factors(stepper, index);
        stepper.arithmetic(Arithmetic::MulAdd, [left, right, partial])
    }
}

/// Takes in the values that belong to a lane, in the engine.
fn lane_in_engine<T: Term>(
    values: T::Values,
    soft: &mut Soft,
    partial: f32,
    lane: usize,
    lanes: usize,
) -> f32 {
    (lane..values.count())
        .step_by(lanes)
        .fold(partial, |partial, index| T::take(&values, soft, partial, index))
}

/// Joins the lanes by halves, and leaves the result in the first.
#[inline(always)]
fn by_halves(mut lanes: &mut [f32], mut join: impl FnMut(&mut [f32], &[f32])) {
    while lanes.len() > 1 {
        let (low, high) = lanes.split_at_mut(lanes.len() / 2);
        join(low, &high[..low.len()]);
        lanes = low;
    }
}

fn join_in_engine(join: Combination, soft: &mut Soft, lanes: &mut [f32]) -> f32 {
    by_halves(lanes, |low, high| {
        low.iter_mut().zip(high).for_each(|(low, &high)| *low = join.apply(soft, *low, high));
    });
    lanes[0]
}

/// Computes a kernel in the engine alone, with `lanes` as its workspace.
pub fn in_engine<T: Term>(term: T, lanes: &mut [f32], env: &Env) -> (f32, Flags) {
    let (mut soft, count) = (Soft::new(env), lanes.len());
    for (lane, partial) in lanes.iter_mut().enumerate() {
        *partial = lane_in_engine::<T>(term.values(), &mut soft, start::<T>(), lane, count);
    }
    (join_in_engine(T::Join::COMBINATION, &mut soft, lanes), soft.flags)
}

/// Tells whether a pass has left a result that the engine must compute again. In a sum that
/// reports flags, an infinity may be an overflow.
#[inline(always)]
fn is_void<C: Combines, S: OnHost<f32>>(value: f32) -> bool {
    if C::COMBINATION.rounds() && !S::IS_BARE { !value.is_finite() } else { value.is_nan() }
}

/// Ends a pass: marks the lanes that are void, and tells whether there are any.
#[inline(always)]
fn mark_void<C: Combines, S: OnHost<f32>>(lanes: &mut [f32], measured: Notes) -> Notes {
    let void = fill(
        lanes,
        #[inline(always)]
        |_, value| Lane { value, notes: Notes::NONE, exceptional: is_void::<C, S>(value) },
    );
    if S::MEASURES { void.with(measured.flags(), true) } else { void }
}

/// Admits the partial results from which a pass starts. An exceptional lane holds a NaN from then
/// on, since no stepper that has such lanes drops one.
#[inline(always)]
fn admit<S: OnHost<f32>>(fresh: S, lanes: &mut [f32]) {
    fill(
        lanes,
        #[inline(always)]
        |_, partial| {
            let mut stepper = fresh;
            let partial = stepper.read(partial);
            stepper.finish(partial)
        },
    );
}

/// The pass that takes a run of values into the lanes.
#[derive(Clone, Copy)]
struct Run<T>(T);

impl<T: Term> Pass<f32> for Run<T> {
    #[inline(always)]
    fn run<S: OnHost<f32>>(self, fresh: S, lanes: &mut [f32]) -> Notes {
        let (mut rest, mut notes) = (self.0.values(), Notes::NONE);
        admit(fresh, lanes);
        while rest.count() > 0 {
            let count = rest.count().min(lanes.len());
            let values = rest.part(0, count);
            notes = notes.join(fill(
                &mut lanes[..count],
                #[inline(always)]
                |index, partial| {
                    let mut stepper = fresh;
                    let partial = T::take(&values, &mut stepper, partial, index);
                    stepper.finish(partial)
                },
            ));
            rest = rest.part(count, rest.count() - count);
        }
        mark_void::<T::Join, S>(lanes, notes)
    }
}

/// The pass that joins the lanes.
#[derive(Clone, Copy, Default)]
struct Halves<C>(C);

impl<C: Combines> Pass<f32> for Halves<C> {
    #[inline(always)]
    fn run<S: OnHost<f32>>(self, fresh: S, lanes: &mut [f32]) -> Notes {
        let mut notes = Notes::NONE;
        admit(fresh, lanes);
        by_halves(
            lanes,
            #[inline(always)]
            |low, high| {
                notes = notes.join(fill(
                    low,
                    #[inline(always)]
                    |index, partial| {
                        let mut stepper = fresh;
                        let partial = C::COMBINATION.apply(&mut stepper, partial, high[index]);
                        stepper.finish(partial)
                    },
                ));
            },
        );
        mark_void::<C, S>(&mut lanes[..1], notes)
    }
}

/// The state of a kernel between its passes.
struct Progress<'a> {
    host: VectorHost,
    env: &'a Env,
    soft: Soft<'a>,
    lanes: &'a mut [f32],
    /// The lanes as they were before the last pass.
    saved: &'a mut [f32],
}

impl Progress<'_> {
    /// Runs a pass, and once more if it was only watching and saw something. Tells whether it has
    /// left marked lanes.
    #[inline]
    fn advance<const BARE: bool>(&mut self, mut tier: Tier, pass: impl Pass<f32>) -> bool {
        self.saved.copy_from_slice(self.lanes);
        loop {
            let notes =
                pass::run::<f32, BARE>(self.host, tier, self.env.rounding, pass, self.lanes);
            if tier != Tier::Watched || !notes.has_exception() {
                self.soft.flags |= notes.flags();
                return notes.has_exception();
            }
            self.lanes.copy_from_slice(self.saved);
            tier = Tier::measuring(self.env.rounding);
        }
    }

    #[inline]
    fn tier<const BARE: bool>(&self, rounds: bool) -> Tier {
        if BARE { Tier::Bare } else { Tier::after(self.soft.flags, rounds, self.env.rounding) }
    }
}

/// The values in a run that is not kept short.
const RUN: usize = 2048;

/// Computes a kernel in half as many lanes as `workspace` has. With `BARE` the flags are void.
#[inline(never)]
pub fn in_runs<T: Term, const BARE: bool>(
    term: T,
    workspace: &mut [f32],
    host: Option<VectorHost>,
    env: &Env,
) -> (f32, Flags) {
    let (lanes, saved) = workspace.split_at_mut(workspace.len() / 2);
    let Some(host) = host else { return in_engine(term, lanes, env) };
    let (count, total, joining_rounds) =
        (lanes.len(), term.values().count(), T::Join::COMBINATION.rounds());
    lanes.fill(start::<T>());
    let mut progress = Progress { host, env, soft: Soft::new(env), lanes, saved };
    let (mut done, mut was_exceptional) = (0, false);
    while done < total {
        let tier = match progress.tier::<BARE>(joining_rounds || T::Values::ROUNDS) {
            Tier::Watched if was_exceptional => Tier::measuring(env.rounding),
            tier => tier,
        };
        // Measuring to nearest can stop once it has found both flags, so it starts with short runs.
        // Each length is a power of two, and so a whole number of rounds.
        let length =
            if tier == Tier::Nearest { (done / 2).clamp(16, RUN).next_power_of_two() } else { RUN };
        let values = term.values().part(done, length.max(count).min(total - done));
        was_exceptional = progress.advance::<BARE>(tier, Run(T::new(values)));
        if was_exceptional {
            let Progress { soft, lanes, saved, .. } = &mut progress;
            for (lane, partial) in
                lanes.iter_mut().enumerate().filter(|(_, partial)| partial.is_marked())
            {
                *partial = lane_in_engine::<T>(values, soft, saved[lane], lane, count);
            }
        }
        done += values.count();
    }
    let tier = progress.tier::<BARE>(joining_rounds);
    let result = match progress.advance::<BARE>(tier, Halves::<T::Join>::default()) {
        true => join_in_engine(T::Join::COMBINATION, &mut progress.soft, progress.saved),
        false => progress.lanes[0],
    };
    (result, progress.soft.flags)
}

/// The lanes of one vector register of AVX2, in which the last values of a vector are taken.
const GROUP: usize = 8;

/// Takes a value into each of some lanes.
#[inline(always)]
#[expect(
    clippy::needless_range_loop,
    reason = "an index lets the compiler drop the checks of bounds"
)]
fn take_round<T: Term>(mut bare: Bare, values: T::Values, start: usize, lanes: &mut [f32]) {
    let values = values.part(start, lanes.len());
    for index in 0..lanes.len() {
        lanes[index] = T::take(&values, &mut bare, lanes[index], index);
    }
}

/// Computes a kernel with the host's instructions as they are. A NaN is void.
#[inline(always)]
fn bare_in<T: Term>(mut bare: Bare, mut rest: T::Values, lanes: &mut [f32]) -> f32 {
    while rest.count() >= lanes.len() {
        take_round::<T>(bare, rest, 0, lanes);
        rest = rest.part(lanes.len(), rest.count() - lanes.len());
    }
    let mut done = 0;
    while rest.count() - done >= GROUP {
        take_round::<T>(bare, rest, done, &mut lanes[done..][..GROUP]);
        done += GROUP;
    }
    take_round::<T>(bare, rest, done, &mut lanes[done..][..(rest.count() - done) % GROUP]);
    by_halves(
        lanes,
        #[inline(always)]
        |low, high| {
            for (low, &high) in low.iter_mut().zip(high) {
                *low = T::Join::COMBINATION.apply(&mut bare, *low, high);
            }
        },
    );
    lanes[0]
}

/// As [`bare_in`], in `N` lanes.
#[inline(always)]
fn bare<T: Term, const N: usize>(
    unit: Unit,
    values: T::Values,
    space: &mut MaybeUninit<[f32; N]>,
) -> f32 {
    let mut bare = <Bare as OnHost<f32>>::new(unit, crate::Rounding::TiesToEven);
    if N > GROUP && values.count() <= GROUP {
        // The other lanes keep their start. Joining one of them changes only a -0, and changes the
        // result as it would change each lane.
        let result = bare_in::<T>(bare, values, &mut [start::<T>(); GROUP]);
        return T::Join::COMBINATION.apply(&mut bare, result, start::<T>());
    }
    bare_in::<T>(bare, values, space.write([start::<T>(); N]))
}

/// Computes a kernel in `N` lanes. With `BARE` the behaviour is bare, and the flags are void.
#[inline]
pub fn accumulate<T: Term, const N: usize, const BARE: bool>(
    term: T,
    host: Option<VectorHost>,
    env: &Env,
) -> (f32, Flags) {
    const { assert!(N.is_power_of_two(), "the lane count of a kernel must be a power of two") };
    if BARE && let Some(host) = host {
        let result = host.run(
            &mut MaybeUninit::uninit(),
            #[inline(always)]
            move |unit, space| bare::<T, N>(unit, term.values(), space),
        );
        if !result.is_nan() {
            return (result, Flags::NONE);
        }
        crate::word::rare();
    }
    in_runs::<T, BARE>(term, [[0.0; N]; 2].as_flattened_mut(), host, env)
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
        let out = &mut *out;
        let has_nan = host.run(
            &mut MaybeUninit::uninit(),
            #[inline(always)]
            move |unit, space| {
                let mut has_nan = false;
                for (index, result) in out.iter_mut().enumerate() {
                    let value = bare::<T, N>(unit, row(index).values(), space);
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
        let (value, flags) =
            in_runs::<T, BARE>(row(index), [[0.0; N]; 2].as_flattened_mut(), host, env);
        (E::from_encoding(value.to_bits().into()), flags)
    };
    pass::repair(out, !is_quick, &careful).0
}
