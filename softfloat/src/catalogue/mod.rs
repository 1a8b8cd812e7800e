//! Every format and operation, as data, for programs that choose them at run time.
//!
//! The names are those of the line protocol. Each operation is the [`Float`](crate::Float) method
//! of the same name, whose documentation has its rule.
//!
//! ```
//! use binade_softfloat::catalogue::{Call, Encoded, Format, Value, parse_behavior};
//! use binade_softfloat::Flags;
//!
//! let call = Call::new("to_f16", "i32".parse::<Format>()?)?;
//! let outcome = call.apply(&parse_behavior("zero,arm")?, &[Value::Bits(Encoded::from(100_000_u64))])?;
//! assert_eq!(outcome.values(), [Value::Bits(Encoded::from(0x7BFF_u64))]);
//! assert_eq!(outcome.flags, Flags::OVERFLOW | Flags::INEXACT);
//! # Ok::<(), binade_softfloat::catalogue::Error>(())
//! ```

mod behaviors;
mod decimal;
mod double_double;
mod elementary;
mod formats;
mod kernels;
mod operations;
mod run;
mod values;

use core::borrow::Borrow;
use core::fmt;

pub use behaviors::{BehaviorWords, DIRECTIONS, OPTIONS, PRESETS, parse_behavior};
pub use formats::{Family, Format};
pub use operations::{OPERATIONS, Operation};
pub use values::{CLASSES, Encoded, Kind, ORDERINGS, Outcome, Printed, Value};

use crate::{Behavior, LayoutError, ParseError, mode};

/// Why a name or a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No format has the name.
    UnknownFormat,
    /// A spelled-out format is not a valid one.
    Layout(LayoutError),
    /// No operation has the name.
    UnknownOperation,
    /// The operation does not apply to the format.
    Unsupported,
    /// A word of a behaviour is unknown, or is out of place.
    UnknownBehavior {
        /// The position of the word, from 0.
        index: usize,
    },
    /// The operands are not of the number and kinds that the operation lists.
    Operands,
    /// An encoding is not hexadecimal, or has a bit beyond the width of its format.
    Encoding,
    /// Two slices differ in length.
    Lengths,
    /// A lane count is not a power of two from 1 to 1,024.
    LaneCount,
    /// A number of places is negative or above 1,000,000.
    Places,
    /// A text operand is not a number.
    Parse(ParseError),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::UnknownFormat => "unknown format",
            Self::Layout(error) => return error.fmt(formatter),
            Self::UnknownOperation => "unknown operation",
            Self::Unsupported => "the operation does not apply to the format",
            Self::UnknownBehavior { index: 0 } => "a behaviour starts with a rounding direction",
            Self::UnknownBehavior { index } => {
                return write!(formatter, "word {} of the behaviour is not an option", index + 1);
            }
            Self::Operands => "the operands are not those that the operation takes",
            Self::Encoding => "an encoding must be hexadecimal and fit its format",
            Self::Lengths => "the slices differ in length",
            Self::LaneCount => "the lane count must be a power of two from 1 to 1,024",
            Self::Places => "the number of places must be from 0 to 1,000,000",
            Self::Parse(error) => return error.fmt(formatter),
        })
    }
}

impl core::error::Error for Error {}

/// An operation in a format to which it applies. It displays as the name that the protocol gives
/// it.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    operation: &'static Operation,
    format: Format,
    target: Format,
}

impl Call {
    /// Finds an operation by its name in the protocol: its own, or `to_` and a format for a
    /// conversion.
    ///
    /// # Errors
    ///
    /// Fails if the name is unknown, or the operation does not apply to the format.
    pub fn new(name: &str, format: Format) -> Result<Self, Error> {
        if let Some(target) = name.strip_prefix("to_") {
            return Self::conversion(format, target.parse()?);
        }
        let mut named = OPERATIONS
            .iter()
            .filter(|operation| operation.name == name && operation.target.is_none())
            .peekable();
        named.peek().ok_or(Error::UnknownOperation)?;
        let operation =
            named.find(|operation| operation.applies_to(format)).ok_or(Error::Unsupported)?;
        Ok(Self { operation, format, target: format })
    }

    /// Finds the conversion between two formats.
    ///
    /// # Errors
    ///
    /// Fails if there is none: between two integer types, or between a format without a sign and
    /// any but a binary one.
    pub fn conversion(format: Format, target: Format) -> Result<Self, Error> {
        let families = (format.family(), Some(target.family()));
        let operation =
            OPERATIONS.iter().find(|operation| (operation.source, operation.target) == families);
        Ok(Self { operation: operation.ok_or(Error::Unsupported)?, format, target })
    }

    /// Lists the operations on a format, with its conversions to each named format.
    pub fn all(format: Format) -> impl Iterator<Item = Self> {
        let own = OPERATIONS
            .iter()
            .filter(move |operation| operation.applies_to(format) && operation.target.is_none());
        let conversions =
            Format::named().filter_map(move |(_, target)| Self::conversion(format, target).ok());
        own.map(move |operation| Self { operation, format, target: format }).chain(conversions)
    }

    /// Returns the entry of the catalogue.
    #[must_use]
    pub fn operation(&self) -> &'static Operation {
        self.operation
    }

    /// Returns the format of the encodings among the operands.
    #[must_use]
    pub fn format(&self) -> Format {
        self.format
    }

    /// Returns the format of the encodings among the results.
    #[must_use]
    pub fn target(&self) -> Format {
        self.target
    }

    /// Runs the operation. A [`Rounding`](crate::Rounding) changes [`Env::IEEE`](crate::Env::IEEE).
    ///
    /// # Errors
    ///
    /// Fails if the operands do not suit the operation.
    #[inline]
    pub fn apply<B: Behavior>(
        &self,
        behavior: B,
        operands: &[Value<'_>],
    ) -> Result<Outcome, Error> {
        self.run(behavior.resolve::<mode::Ieee>().borrow(), B::MAY_USE_HOST, operands)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.operation.target {
            Some(_) => write!(formatter, "to_{}", self.target),
            None => formatter.write_str(self.operation.name),
        }
    }
}
