//! The double-double formats and their operations.

use super::run::Operands;
use super::{Call, Error, Format, Operation, Outcome};
use crate::Env;

/// What an operation asks of the engine.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {}

pub(super) const OPERATIONS: &[Operation] = &[];

pub(super) fn run(_: &Call, entry: Entry, _: &Operands<'_>, _: &Env) -> Result<Outcome, Error> {
    match entry {}
}

pub(super) const FORMATS: &[(&str, Format)] = &[];

/// Evaluates an expression with the engine of a format.
macro_rules! with_engine {
    ($format:expr, $engine:ident => $body:expr) => {{
        let _ = $format;
        Err(Error::Unsupported)
    }};
}
pub(super) use with_engine;
