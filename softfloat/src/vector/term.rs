//! The terms of the kernels, and their order in the engine (19:1): value i goes to lane i mod N,
//! and the lanes join by halves.

use core::marker::PhantomData;

use super::lane::{Soft, Stepper};
use super::window::{Combination, Combines, Plus, Products, Squares, Window};
use crate::binary::{Arithmetic, MinMax};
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
#[inline(always)]
pub const fn start<T: Term>() -> f32 {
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

impl<X: Window> Factors for Squares<X> {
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
pub fn lane_in_engine<T: Term>(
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

/// Joins the lanes by halves, in the engine.
pub fn join_in_engine(join: Combination, soft: &mut Soft, mut lanes: &mut [f32]) -> f32 {
    while lanes.len() > 1 {
        let (low, high) = lanes.split_at_mut(lanes.len() / 2);
        low.iter_mut().zip(high).for_each(|(low, high)| *low = join.apply(soft, *low, *high));
        lanes = low;
    }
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
