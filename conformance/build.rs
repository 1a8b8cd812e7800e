//! Rebuilds the crate when the embedded cases change.

fn main() {
    println!("cargo::rerun-if-changed=cases");
}
