//! The oracles of §19.
