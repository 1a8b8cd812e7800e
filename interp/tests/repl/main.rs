//! The REPL and what it is made of.

mod highlight;
