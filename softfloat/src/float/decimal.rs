//! The operations that only decimal formats have.
