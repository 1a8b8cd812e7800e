//! Lanes, slice kernels, views and blocks (§19).
