//! The oracles of §18.

use binade_softfloat::Env;
use binade_softfloat::catalogue::{Call, Value};

use crate::model::Difficulty;
use crate::{Generator, Item, Reply};

pub(crate) fn examine(_: &Call, _: &Env, _: &[Value<'_>]) -> Option<(Reply, Difficulty)> {
    None
}

pub(crate) fn operands(_: &mut Generator, _: Call) -> Vec<Item> {
    Vec::new()
}
