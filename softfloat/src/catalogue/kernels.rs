//! The slice kernels.

use super::run::Operands;
use super::{Call, Error, Operation, Outcome};
use crate::Env;

/// What an operation asks of the engine.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {}

pub(super) const OPERATIONS: &[Operation] = &[];

pub(super) fn run(_: &Call, entry: Entry, _: &Operands<'_>, _: &Env) -> Result<Outcome, Error> {
    match entry {}
}
