//! Cases that are programs.

pub mod judge;
pub mod reference;
