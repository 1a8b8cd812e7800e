//! Explains where the error in a result came from.
