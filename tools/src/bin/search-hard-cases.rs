//! Searches for hard cases.

fn main() {}
