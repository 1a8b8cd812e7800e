//! Rebuilds the crate when the embedded text changes.

fn main() {
    println!("cargo::rerun-if-changed=text");
}
