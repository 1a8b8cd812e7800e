//! The correctly rounded elementary functions (§18).
