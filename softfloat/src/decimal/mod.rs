//! The decimal formats (§16).

mod format;

pub use format::DecimalFormat;
