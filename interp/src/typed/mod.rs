//! The checked program: types with their layouts, and bodies in which every name is resolved and
//! every expression has a type.

#![expect(missing_docs, reason = "many of the names say all there is")]

mod formats;
mod number;
mod recipe;
mod tree;
mod types;

pub use formats::{Essentials, Provided, format_named};
pub(crate) use formats::{entries, names_type};
pub use number::{FloatTy, IntTy};
pub use recipe::{Operation, Recipe, Setting};
pub use tree::{
    Arm, Body, Builtin, Helper, InstanceId, Literal, Local, LocalId, Node, NodeId, NodeKind,
    Origin, Pattern,
};
pub use types::{Field, Record, TooBig, Ty, TyKind, Types, Value};

pub use crate::syntax::ast::{BinaryOp, Mode, Name, UnaryOp};
