//! The operations that only double-doubles have.
