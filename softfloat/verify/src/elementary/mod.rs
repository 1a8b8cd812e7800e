//! The oracles of §18.
