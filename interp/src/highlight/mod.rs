//! Highlights Rue source.
