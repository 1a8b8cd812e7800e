//! The interpreter and the library, for the book's pages.
