//! Storing the values of a view, as floats or as integers.

use core::borrow::Borrow;
use core::cell::Cell;

use super::convert::{convert_all, to_integers};
use super::element::is_single;
use super::lane::{Bare, Lane, Notes, OnHost, Soft, host_for, is_bare};
use super::pass::{self, GROUP, Pass, Tier, fill, repair};
use super::window::Window;
use super::{Element, Lanes, Single, Vector, assert_same_length};
use crate::host::vector::{Unit, VectorHost};
use crate::{Behavior, Env, F32, Flags, Integer, Mode, Rounding, ToInt};

/// The pass that computes the values of a window.
#[derive(Clone, Copy)]
struct Values<V>(V);

impl<V: Window, E: Element> Pass<[E]> for Values<V> {
    #[inline(always)]
    fn run<S: OnHost<f32>>(self, fresh: S, out: &mut [E]) -> Notes {
        let values = self.0.part(0, out.len());
        fill(
            out,
            #[inline(always)]
            |index, _| {
                let mut stepper = fresh;
                let value = values.settled_at(&mut stepper, index);
                let Lane { notes, exceptional, .. } = stepper.finish(value);
                // The other steppers have refused any lane that meets a NaN.
                let exceptional = exceptional | (S::IS_BARE & value.is_nan());
                Lane { value: E::from_encoding(value.to_bits().into()), notes, exceptional }
            },
        )
    }
}

/// One call's behaviour, and the flags so far. With `BARE` the behaviour is bare, and the flags are
/// void.
pub struct Evaluator<'a, const BARE: bool> {
    host: Option<VectorHost>,
    env: &'a Env,
    flags: Flags,
    /// The values computed so far.
    done: usize,
}

impl<const BARE: bool> Evaluator<'_, BARE> {
    /// Computes the values of a window into binary32 elements.
    #[inline]
    fn evaluate<V: Window, E: Element>(&mut self, mut rest: V, mut out: &mut [E]) {
        let (env, rounding) = (self.env, self.env.rounding);
        while !out.is_empty() {
            let mut tier = Tier::after::<BARE>(self.done, self.flags, V::ROUNDS, rounding);
            let length = tier.length(self.done).min(out.len());
            let (values, part) = (rest.part(0, length), &mut out[..length]);
            let mut notes = Notes::NONE.unless(true);
            while let Some(host) = self.host {
                notes = pass::run::<_, BARE>(host, tier, rounding, &Values(values), part);
                if !tier.watches() || !notes.has_exception() {
                    break;
                }
                tier = Tier::measuring(rounding);
            }
            self.flags |= notes.flags();
            if notes.has_exception() {
                let engine = move |index| {
                    let mut soft = Soft::new(env);
                    (E::from_encoding(values.at(&mut soft, index).to_bits().into()), soft.flags)
                };
                self.flags |= repair(part, self.host.is_none(), &engine).0;
            }
            (rest, out) = (rest.part(length, rest.count() - length), &mut out[length..]);
            self.done += length;
        }
    }

    /// Computes a window into a buffer, a tile at a time, and hands `deliver` each tile with the
    /// index of its first value.
    #[inline]
    fn in_tiles<V: Window>(&mut self, values: V, mut deliver: impl FnMut(usize, &[f32]) -> Flags) {
        let buffer: &mut [f32] = match values.count() {
            0 => return,
            1..=64 => &mut [0.0; 64],
            _ => &mut [0.0; TILE],
        };
        for start in (0..values.count()).step_by(TILE) {
            let tile = &mut buffer[..TILE.min(values.count() - start)];
            self.evaluate(values.part(start, tile.len()), tile);
            self.flags |= deliver(start, tile);
        }
    }
}

const TILE: usize = 512;
const OPERANDS: &str = "the values and their destination";

/// Where [`Lanes::store`] puts values: a mutable reference to a slice, an array or a `Vec` of any
/// [`Element`], or a reference to a slice or an array of [`Cell`]s of one.
pub trait Destination {
    #[doc(hidden)]
    #[track_caller]
    fn receive<V: Window, const BARE: bool>(self, values: V, evaluator: &mut Evaluator<'_, BARE>);
}

impl<E: Element> Destination for &mut [E] {
    #[inline]
    fn receive<V: Window, const BARE: bool>(self, values: V, evaluator: &mut Evaluator<'_, BARE>) {
        assert_same_length(OPERANDS, values.count(), self.len());
        if const { is_single::<E>() } {
            return evaluator.evaluate(values, self);
        }
        let (host, env) = (evaluator.host, evaluator.env);
        evaluator.in_tiles(values, |start, tile| {
            convert_all::<_, _, _, true>(tile, &mut self[start..][..tile.len()], host, env)
        });
    }
}

/// Stores whole groups with the host's instructions as they are, up to the first that has a NaN, and
/// returns the number of values. A group is written only when all of it has been read.
#[inline(always)]
fn store_groups<E: Element>(unit: Unit, values: impl Window, cells: &[Cell<E>]) -> usize {
    let (fresh, mut done) = (<Bare as OnHost<f32>>::new(unit, Rounding::TiesToEven), 0);
    macro_rules! groups {
        ($size:expr) => {
            for cells in cells[done..].as_chunks::<{ $size }>().0 {
                let mut group = [E::default(); $size];
                if Values(values.part(done, $size)).run(fresh, &mut group[..]).has_exception() {
                    return done;
                }
                for (cell, value) in cells.iter().zip(group) {
                    cell.set(value);
                }
                done += $size;
            }
        };
    }
    groups!(4 * GROUP);
    groups!(GROUP);
    done
}

impl<E: Element> Destination for &[Cell<E>] {
    #[inline]
    fn receive<V: Window, const BARE: bool>(self, values: V, evaluator: &mut Evaluator<'_, BARE>) {
        assert_same_length(OPERANDS, values.count(), self.len());
        let (first, count) = (self.as_ptr().addr(), self.len());
        let is_shifted = |address: usize, size: usize| {
            let overlaps = address < first + size_of_val(self) && first < address + count * size;
            overlaps && (address, size) != (first, size_of::<E>())
        };
        assert!(
            !values.reads(&is_shifted),
            "the destination has a shifted overlap with an operand: it must be apart from it, or the same cells"
        );
        let (host, env, mut done) = (evaluator.host, evaluator.env, 0);
        if const { BARE && is_single::<E>() }
            && let Some(host) = host
        {
            done = host.run(
                &mut (),
                #[inline(always)]
                |unit, ()| store_groups(unit, values, self),
            );
        }
        evaluator.in_tiles(values.part(done, count - done), |start, tile| {
            let cells = self[done + start..].iter();
            if const { is_single::<E>() } {
                cells
                    .zip(tile)
                    .for_each(|(cell, value)| cell.set(E::from_encoding(value.to_bits().into())));
                return Flags::NONE;
            }
            let converted = &mut [E::default(); TILE][..tile.len()];
            let flags = convert_all::<_, _, _, true>(tile, converted, host, env);
            cells.zip(converted).for_each(|(cell, value)| cell.set(*value));
            flags
        });
    }
}

macro_rules! sequences {
    ($($(#[$condition:meta])* [$($parameters:tt)*] $type:ty => $slice:ident;)*) => {$(
        $(#[$condition])*
        impl<E: Element, $($parameters)*> Destination for $type {
            #[inline]
            fn receive<V: Window, const BARE: bool>(self, values: V, evaluator: &mut Evaluator<'_, BARE>) {
                Destination::receive(self.$slice(), values, evaluator);
            }
        }
    )*};
}
sequences! {
    [const K: usize] &mut [E; K] => as_mut_slice;
    [const K: usize] &[Cell<E>; K] => as_slice;
    #[cfg(feature = "alloc")]
    [] &mut alloc::vec::Vec<E> => as_mut_slice;
    #[cfg(feature = "alloc")]
    [] &alloc::vec::Vec<Cell<E>> => as_slice;
}

#[inline(always)]
#[track_caller]
fn store<const BARE: bool>(
    values: impl Vector,
    out: impl Destination,
    may_use_host: bool,
    env: &Env,
) -> Flags {
    let host = host_for(&F32::FORMAT, env, may_use_host);
    let mut evaluator = Evaluator::<BARE> { host, env, flags: Flags::NONE, done: 0 };
    out.receive(values.window(), &mut evaluator);
    evaluator.flags
}

#[inline(always)]
#[track_caller]
fn store_integers<I: Integer, const BARE: bool>(
    values: impl Vector,
    out: &mut [ToInt<I>],
    may_use_host: bool,
    env: &Env,
) -> Flags {
    let (values, host) = (values.window(), host_for(&F32::FORMAT, env, may_use_host));
    assert_same_length(OPERANDS, values.count(), out.len());
    let mut evaluator = Evaluator::<BARE> { host, env, flags: Flags::NONE, done: 0 };
    evaluator.in_tiles(values, |start, tile| {
        to_integers::<_, I, BARE>(tile, &mut out[start..][..tile.len()], host, env)
    });
    evaluator.flags
}

/// # Stores
///
/// These read a [`Vector`], usually a [view](crate::elementwise), in one pass. `N` has no effect on
/// them. Each panics before it writes if the destination has another length.
impl<M: Mode, const N: usize> Lanes<Single<M>, N> {
    /// Puts value i into element i. An element of another format than binary32 takes the value
    /// [converted](crate::Float::convert_with), under the behaviour of the call.
    ///
    /// To store into a vector that the view reads, make it a slice of [`Cell`]s.
    ///
    /// # Panics
    ///
    /// Panics before it writes if the cells overlap any operand, unless they are the same cells at
    /// the same indices.
    #[inline]
    #[track_caller]
    pub fn store(values: impl Vector, out: impl Destination) {
        match const { is_bare(&M::ENV) } {
            true => store::<true>(values, out, true, const { &M::ENV }),
            false => store::<false>(values, out, true, const { &M::ENV }),
        };
    }

    /// As [`store`](Self::store), under a behaviour and with flags.
    #[inline]
    #[track_caller]
    pub fn store_with<B: Behavior>(
        values: impl Vector,
        out: impl Destination,
        behavior: B,
    ) -> Flags {
        store::<false>(values, out, B::MAY_USE_HOST, behavior.resolve::<M>().borrow())
    }

    /// Puts value i into element i, as [`Float::to_int`](crate::Float::to_int) converts it.
    #[inline]
    #[track_caller]
    pub fn to_int_slice<I: Integer>(values: impl Vector, out: &mut [ToInt<I>]) {
        match const { is_bare(&M::ENV) } {
            true => store_integers::<I, true>(values, out, true, const { &M::ENV }),
            false => store_integers::<I, false>(values, out, true, const { &M::ENV }),
        };
    }

    /// As [`to_int_slice`](Self::to_int_slice), under a behaviour and with flags.
    #[inline]
    #[track_caller]
    pub fn to_int_slice_with<I: Integer, B: Behavior>(
        values: impl Vector,
        out: &mut [ToInt<I>],
        behavior: B,
    ) -> Flags {
        store_integers::<I, false>(values, out, B::MAY_USE_HOST, behavior.resolve::<M>().borrow())
    }
}
