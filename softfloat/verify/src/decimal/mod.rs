//! The oracles of §16.
