//! The oracles of §17.
