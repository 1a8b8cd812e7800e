//! Shows the parts of a float.
