//! Which clauses speak for an operation, whatever its family of formats.

use binade_softfloat::catalogue::{Call, Family, OPERATIONS};
use binade_spec::is_within;

pub fn involves(call: &Call, family: Family) -> bool {
    call.format().family() == family || call.target().family() == family
}

pub fn is_elementary(call: &Call) -> bool {
    is_within(call.operation().clause, "18")
}

pub fn is_kernel(call: &Call) -> bool {
    is_within(call.operation().clause, "19")
}

/// Whether the result is no single rounding, so that the rules of §12 say nothing of it as a whole.
pub fn has_steps(call: &Call) -> bool {
    is_kernel(call) || involves(call, Family::DoubleDouble)
}

/// The clause of the binary operation of the same name, or if there is none, the operation's own.
pub fn general_clause(call: &Call) -> &'static str {
    let operation = call.operation();
    OPERATIONS.iter().find(|first| first.name == operation.name).unwrap_or(operation).clause
}

/// Whether the general clause of `call` is within any of `scopes`.
pub fn is_among(call: &Call, scopes: &[&str]) -> bool {
    let clause = general_clause(call);
    scopes.iter().any(|scope| is_within(clause, scope))
}

/// The clause that a wrong result for ordinary operands breaks. The clause of a decimal operation
/// mostly gives just its preferred exponent, and leaves the value to §14.
pub fn own_clause(call: &Call) -> &'static str {
    let operation = call.operation();
    match operation.has_flags && is_within(operation.clause, "16") {
        true => general_clause(call),
        false => operation.clause,
    }
}
