//! Binade.
