//! The correctly rounded elementary functions (§18).
//!
//! | Step | Where |
//! |---|---|
//! | A first try at the commonest functions, up to binary64 | [`quick`] |
//! | Zeros, infinities and the ends of the domain | [`special`] |
//! | One formula for each function, on numbers that bound their own error | [`formulas`], [`ball`] |
//! | The same again with more limbs, until the bounds lie between two boundaries of rounding | [`ladder`] |
//! | Results that are on a boundary, or too near it for any number of limbs | [`boundary`] |
//!
//! All of it is integer arithmetic, so no state of the host has a bearing on it.

mod ball;
mod binary;
mod boundary;
mod circular;
mod decimal;
mod exponential;
mod fixed;
mod formulas;
mod ladder;
mod list;
mod quick;
mod request;
mod series;
mod special;
mod tables;

pub(crate) use ladder::Enclosure;
pub(crate) use list::for_each_function;
pub(crate) use quick::bare;
pub(crate) use request::{ElementaryFormat, Function, Request};

use crate::Standard;

/// The standards whose formats have the elementary functions: the binary and the decimal ones.
pub trait ElementaryStandard<const W: usize>: Standard<W, Format: ElementaryFormat> {}

impl<S: Standard<W, Format: ElementaryFormat>, const W: usize> ElementaryStandard<W> for S {}
