//! Generates the tables of the elementary functions.

fn main() {}
