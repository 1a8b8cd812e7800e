//! The library against its oracles. Run with `--nocapture` to see what each test reached.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod berkeley;
mod ml_dtypes;
mod model;
mod small;
mod tool;
mod typed;
mod units;
mod vector;
