//! The kernels of [`Lanes`]: sums, products, distances, norms and extremes of whole vectors.

use core::borrow::Borrow;

use super::accumulate::{accumulate, accumulate_rows};
use super::element::is_single;
use super::lane::{Soft, Stepper, host_for, is_bare};
use super::term::{Fused, Joined, Term, in_engine};
use super::window::{
    Differences, Greatest, GreatestNumber, Least, LeastNumber, Mapped, Plus, Products, Square,
    Squares, Window,
};
use super::{Element, Lanes, Single, Vector};
use crate::binary::Arithmetic;
use crate::host::vector::VectorHost;
use crate::{Behavior, Env, F32, Flags, Mode, host};

const OPERANDS: &str = "the vectors of a kernel";

#[inline(always)]
fn squares<X: Window>(values: X) -> Squares<X> {
    Mapped(values, Square)
}

#[inline(always)]
#[track_caller]
fn products<X: Window, Y: Window>(left: X, right: Y) -> Products<X, Y> {
    Products::new(OPERANDS, left, right)
}

#[inline(always)]
#[track_caller]
fn distances<X: Window, Y: Window>(left: X, right: Y) -> Squares<Differences<X, Y>> {
    squares(Differences::new(OPERANDS, left, right))
}

type Added<X> = Joined<X, Plus>;

/// Takes the root of a sum of squares.
#[inline]
fn root((square, flags): (f32, Flags), env: &Env) -> (f32, Flags) {
    let mut soft = Soft::new(env);
    (soft.arithmetic(Arithmetic::Sqrt, [square; 3]), flags | soft.flags)
}

impl<M: Mode, const N: usize> Lanes<Single<M>, N> {
    #[inline(always)]
    fn plain<T: Term>(term: T, is_norm: bool) -> Single<M> {
        let (env, host) = (const { &M::ENV }, Self::own_host());
        let outcome = match const { is_bare(&M::ENV) } {
            true => accumulate::<T, N, true>(term, host, env),
            false => accumulate::<T, N, false>(term, host, env),
        };
        let value = match outcome.0 {
            square if !is_norm => square,
            square
                if const { is_bare(&M::ENV) }
                    && host.is_some()
                    && !host::pin_f32(square).is_nan() =>
            {
                host::sqrt_f32(host::pin_f32(square))
            }
            _ => root(outcome, env).0,
        };
        Single::from_bits(value.to_bits())
    }

    #[inline(always)]
    pub(super) fn own_host() -> Option<VectorHost> {
        host_for(&F32::FORMAT, const { &M::ENV }, true)
    }

    #[inline(always)]
    fn flagged<T: Term, B: Behavior>(term: T, is_norm: bool, behavior: B) -> (Single<M>, Flags) {
        let env = behavior.resolve::<M>();
        let env = env.borrow();
        let outcome =
            accumulate::<T, N, false>(term, host_for(&F32::FORMAT, env, B::MAY_USE_HOST), env);
        let (value, flags) = if is_norm { root(outcome, env) } else { outcome };
        (Single::from_bits(value.to_bits()), flags)
    }
}

macro_rules! kernels {
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident($($vector:ident),*) = $term:expr, $is_norm:literal;)*) => {
        /// # Kernels
        ///
        /// A kernel reads whole [`Vector`]s, and gives the same bits on every host. Each of `N`
        /// binary32 lanes starts at +0, and takes the terms of its values in order: value i belongs
        /// to lane i mod `N`. Then lane j takes in lane j + `N`/2, and so on by halves, down to one
        /// (19:1). A `_with` form returns the union of the flags of every step.
        ///
        /// `N` is part of the result, and is free of the hardware. From 32 on, a kernel runs at full
        /// speed. A kernel panics if its vectors differ in length.
        ///
        /// ```
        /// use binade_softfloat::{Env, F32, Flags, Lanes};
        ///
        /// // One lane loses each 1 against 2^24. With two, they meet first.
        /// let values = [16_777_216.0_f32, 1.0, 0.0, 1.0];
        /// assert_eq!(Lanes::<F32, 1>::sum_with(&values, Env::IEEE), (F32::from(16_777_216.0), Flags::INEXACT));
        /// assert_eq!(Lanes::<F32, 2>::sum_with(&values, Env::IEEE), (F32::from(16_777_218.0), Flags::NONE));
        /// ```
        ///
        /// `N` must be a power of two.
        ///
        /// ```compile_fail,E0080
        /// # use binade_softfloat::{F32, Lanes};
        /// let _ = Lanes::<F32, 3>::sum(&[1.0_f32]);
        /// ```
        impl<M: Mode, const N: usize> Lanes<Single<M>, N> {$(
            $(#[$doc])*
            #[must_use]
            #[inline]
            #[track_caller]
            pub fn $plain($($vector: impl Vector),*) -> Single<M> {
                $(let $vector = $vector.window();)*
                Self::plain($term, $is_norm)
            }

            #[doc = concat!("As [`", stringify!($plain), "`](Self::", stringify!($plain), "), under a behaviour and with flags.")]
            #[must_use]
            #[inline]
            #[track_caller]
            pub fn $with($($vector: impl Vector,)* behavior: impl Behavior) -> (Single<M>, Flags) {
                $(let $vector = $vector.window();)*
                Self::flagged($term, $is_norm, behavior)
            }
        )*}

        /// A kernel, as a value.
        #[derive(Clone, Copy, Debug)]
        pub enum Kernel {
            $($variant,)*
        }

        impl Kernel {
            /// Computes in the engine, in as many lanes as `workspace` has. It reads as many of the
            /// vectors as it takes.
            pub fn compute<V: Vector>(self, vectors: [V; 2], workspace: &mut [f32], env: &Env) -> (f32, Flags) {
                match self {$(
                    Self::$variant => {
                        let [$($vector,)* ..] = vectors.map(V::window);
                        let outcome = in_engine($term, workspace, env);
                        if $is_norm { root(outcome, env) } else { outcome }
                    }
                )*}
            }
        }
    };
}
kernels! {
    /// Adds the values (19:3). An empty vector gives +0.
    Sum sum sum_with(x) = Added::new(x), false;
    /// Adds the products, each rounded before it is added (19:4).
    Dot dot dot_with(x, y) = Added::new(products(x, y)), false;
    /// Adds the products, each in one fused multiply-add (19:5).
    DotFused dot_fused dot_fused_with(x, y) = Fused::new(products(x, y)), false;
    /// Adds the squares of the differences. Each difference and each square is rounded (19:6).
    DistanceSquare distance_square distance_square_with(x, y) = Added::new(distances(x, y)), false;
    /// Adds the squares of the rounded differences, each in one fused multiply-add (19:6).
    DistanceSquareFused distance_square_fused distance_square_fused_with(x, y) = Fused::new(distances(x, y)), false;
    /// Returns the square root of the [`dot`](Self::dot) of a vector with itself (19:7).
    Norm norm norm_with(x) = Added::new(squares(x)), true;
    /// Returns the square root of the [`dot_fused`](Self::dot_fused) of a vector with itself (19:7).
    NormFused norm_fused norm_fused_with(x) = Fused::new(squares(x)), true;
    /// Returns the least value, or a NaN if there is one. Each lane starts at +∞ (19:8).
    Minimum minimum_of minimum_of_with(x) = Joined::<_, Least>::new(x), false;
    /// Returns the greatest value, or a NaN if there is one. Each lane starts at -∞ (19:8).
    Maximum maximum_of maximum_of_with(x) = Joined::<_, Greatest>::new(x), false;
    /// Returns the least value that is not a NaN. Each lane starts at +∞ (19:8).
    MinimumNumber minimum_number_of minimum_number_of_with(x) = Joined::<_, LeastNumber>::new(x), false;
    /// Returns the greatest value that is not a NaN. Each lane starts at -∞ (19:8).
    MaximumNumber maximum_number_of maximum_number_of_with(x) = Joined::<_, GreatestNumber>::new(x), false;
}

/// Panics unless a matrix has one row, as long as the query, for each result.
#[inline(always)]
#[track_caller]
fn assert_shape<E: Element>(values: usize, width: usize, out: &[E]) {
    const { assert!(is_single::<E>(), "the result of a row is an f32 or an F32") };
    let rows = out.len();
    assert!(
        rows.checked_mul(width) == Some(values),
        "the matrix has a length of {values}, but the results and the query ask for {rows} rows of {width}"
    );
}

macro_rules! row_kernels {
    ($($plain:ident $with:ident $single:literal = $term:ident($values:ident);)*) => {
        /// # Kernels on rows
        ///
        /// A matrix is one vector that holds its rows in order, each as long as the query. Element i
        /// of `out`, an `f32` or an [`F32`], becomes the kernel of row i and the query. The call
        /// panics unless there is one row for each element.
        ///
        /// ```
        /// use binade_softfloat::{F32, Lanes};
        ///
        /// let mut scores = [0.0_f32; 3];
        /// Lanes::<F32, 8>::dot_rows(&[1_u8, 0, 0, 1, 2, 2], &[0.5_f32, 4.0], &mut scores);
        /// assert_eq!(scores, [0.5, 4.0, 9.0]);
        /// ```
        impl<M: Mode, const N: usize> Lanes<Single<M>, N> {$(
            #[doc = concat!("Computes the [`", $single, "`](Self::", $single, ") of each row and a query.")]
            #[inline]
            #[track_caller]
            pub fn $plain<E: Element>(matrix: impl Vector, query: impl Vector, out: &mut [E]) {
                let row = row_kernels!(@row $term $values matrix query out);
                let (env, host) = (const { &M::ENV }, Self::own_host());
                match const { is_bare(&M::ENV) } {
                    true => accumulate_rows::<_, E, N, true>(row, out, host, env),
                    false => accumulate_rows::<_, E, N, false>(row, out, host, env),
                };
            }

            #[doc = concat!("As [`", stringify!($plain), "`](Self::", stringify!($plain), "), under a behaviour and with flags.")]
            #[inline]
            #[track_caller]
            pub fn $with<E: Element, B: Behavior>(
                matrix: impl Vector,
                query: impl Vector,
                out: &mut [E],
                behavior: B,
            ) -> Flags {
                let (row, env) = (row_kernels!(@row $term $values matrix query out), behavior.resolve::<M>());
                let host = host_for(&F32::FORMAT, env.borrow(), B::MAY_USE_HOST);
                accumulate_rows::<_, E, N, false>(row, out, host, env.borrow())
            }
        )*}
    };
    (@row $term:ident $values:ident $matrix:ident $query:ident $out:ident) => {{
        let (matrix, query) = ($matrix.window(), $query.window());
        let width = query.count();
        assert_shape(matrix.count(), width, $out);
        core::convert::identity(
            #[inline(always)]
            move |row: usize| $term::new($values(matrix.part(row * width, width), query.part(0, width))),
        )
    }};
}
row_kernels! {
    dot_rows dot_rows_with "dot" = Added(products);
    dot_fused_rows dot_fused_rows_with "dot_fused" = Fused(products);
    distance_square_rows distance_square_rows_with "distance_square" = Added(distances);
    distance_square_fused_rows distance_square_fused_rows_with "distance_square_fused" = Fused(distances);
}
