//! The ways in which a running program is stopped (appendix B.2).

use crate::syntax::ast::BinaryOp;

/// The cause of a trap.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Trap {
    /// An integer sum, difference or product is out of range.
    Overflow,
    /// The least integer of a type is negated.
    NegationOverflow,
    /// The least integer of a type is divided by -1.
    QuotientOverflow,
    /// The operand of `@float_to_int` is a NaN or out of range.
    ConversionOverflow,
    /// The operand of `@intCast` is out of range.
    CastOverflow,
    /// An integer is divided by zero.
    DivisionByZero,
    /// An index is negative, or not below the length.
    IndexOutOfBounds,
    /// `@panic`, or `@assert` with a message.
    Panic,
    /// `@assert` with no message.
    Assertion,
    /// `@assert_eq`.
    AssertionEqual,
    /// `@assert_ne`.
    AssertionNotEqual,
    /// Calls are too deep, or their frames too large.
    StackOverflow,
    /// The live strings are too large.
    OutOfMemory,
    /// An intrinsic of the preview cannot take its operands.
    Operands,
}

impl Trap {
    /// The exit status of a program that traps (8.1:1).
    pub const STATUS: u8 = 101;

    pub(crate) fn of_comparison(op: BinaryOp) -> Trap {
        if op == BinaryOp::Equal { Trap::AssertionEqual } else { Trap::AssertionNotEqual }
    }

    /// The line that it writes to stderr. A panic's own message follows this, after a colon.
    pub fn message(self) -> &'static str {
        self.message_and_clause().0
    }

    /// The id of the clause that calls for it.
    pub fn clause(self) -> &'static str {
        self.message_and_clause().1
    }

    fn message_and_clause(self) -> (&'static str, &'static str) {
        const OVERFLOW: &str = "error: integer overflow";
        match self {
            Trap::Overflow => (OVERFLOW, "8.1:2"),
            Trap::NegationOverflow => (OVERFLOW, "4.2:16"),
            Trap::QuotientOverflow => (OVERFLOW, "8.1:3"),
            Trap::ConversionOverflow => (OVERFLOW, "3.12:18"),
            Trap::CastOverflow => ("error: integer cast overflow", "4.13:8"),
            Trap::DivisionByZero => ("error: division by zero", "8.3:1"),
            Trap::IndexOutOfBounds => ("error: index out of bounds", "8.2:1"),
            Trap::Panic => ("panic", "4.13:16"),
            Trap::Assertion => ("assertion failed", "4.13:14"),
            Trap::AssertionEqual => ("panic: assertion failed: left == right", "4.13:15"),
            Trap::AssertionNotEqual => ("panic: assertion failed: left != right", "4.13:15"),
            Trap::StackOverflow => ("stack overflow", "8.5:1"),
            Trap::OutOfMemory => ("error: out of memory", "8.6:1"),
            Trap::Operands => ("error: invalid operand", "20.4:7"),
        }
    }
}
