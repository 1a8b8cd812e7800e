//! The limits that appendix C of the book states.

/// Bytes in one source file.
pub const SOURCE_BYTES: usize = 32 << 20;
/// Tokens in one source file.
pub const TOKENS: usize = 4_000_000;
/// Levels of brackets, of prefix and postfix operators, and of types within types.
pub const NESTING: usize = 1000;
/// Specialisations, each of which asks for the next.
pub const SPECIALISATION_DEPTH: u32 = 256;
/// Specialisations in one program.
pub const SPECIALISATIONS: usize = 100_000;
/// Instructions in one compile-time evaluation.
pub const COMPILE_TIME_STEPS: u64 = 10_000_000;
/// Bytes in one value or one frame, and elements in one array.
pub const VALUE_BYTES: u64 = 1 << 30;
/// Calls in progress.
pub const CALL_DEPTH: usize = 100_000;
/// Bytes in all frames and constants. Below 2^32, so that an address is half a register.
pub const MEMORY_BYTES: usize = 2 << 30;
/// Bytes in all live strings.
pub const STRING_BYTES: usize = 1 << 30;
/// Instructions that are traced in one entry of a session.
pub const TRACED_STEPS: u64 = 20_000_000;
/// Errors that are reported for one program.
pub const ERRORS: usize = 50;

/// Runs `recursion`, on a new stretch of stack if this one is nearly full. Items are checked on
/// demand, so a chain of constants is as deep as it is long.
pub(crate) fn with_stack<R>(recursion: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 4 << 20, recursion)
}
