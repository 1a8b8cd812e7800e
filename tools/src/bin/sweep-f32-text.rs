//! Sweep.

fn main() {}
