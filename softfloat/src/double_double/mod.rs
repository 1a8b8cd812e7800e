//! The double-double formats (§17).

mod chain;

pub(crate) use chain::Chain;

/// A double-double format: a pair of binary64 values, with the algorithms of one reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DoubleDoubleFormat {
    /// The IBM `long double` of libgcc and glibc on PowerPC.
    Gcc,
    /// The `dd_real` of the QD library.
    Qd,
}
