//! Binade.
fn main() {}
