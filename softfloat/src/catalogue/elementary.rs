//! The elementary functions.

use super::Kind::{Bits, Count};
use super::operations::{self, flagged};
use super::run::{Operands, in_word, single};
use super::{Call, Encoded, Error, Family, Format, Kind, Operation, Outcome};
use crate::Env;
use crate::elementary::{ElementaryFormat, Enclosure, Request, for_each_function};

pub(super) type Entry = crate::elementary::Function;

/// A function's name, clause and operands.
type Row = (Entry, &'static str, &'static str, &'static [Kind]);

macro_rules! rows {
    (@unary) => { &[Bits] };
    (@binary) => { &[Bits, Bits] };
    (@integer) => { &[Bits, Count] };
    ($($(#[$doc:meta])* $variant:ident $plain:ident $with:ident $shape:ident $clause:literal;)*) => {
        const ROWS: &[Row] =
            &[$((Entry::$variant, stringify!($plain), $clause, rows!(@$shape)),)*];
    };
}
for_each_function!(rows);

const fn operation((entry, name, clause, operands): Row, source: Family) -> Operation {
    let entry = operations::Entry::Elementary(entry);
    Operation { source, ..flagged(name, clause, operands, &[Bits], entry) }
}

/// The functions of the binary formats, and then those of the decimal ones.
pub(super) const OPERATIONS: &[Operation] = &{
    let mut all = [const { operation(ROWS[0], Family::Binary) }; 2 * ROWS.len()];
    let mut index = 0;
    while index < ROWS.len() {
        all[index] = operation(ROWS[index], Family::Binary);
        all[ROWS.len() + index] = operation(ROWS[index], Family::Decimal);
        index += 1;
    }
    all
};

fn request(function: Entry, format: &Format, count: i64) -> Request {
    match format {
        Format::Binary(format) => Request::new(function, 2, format.emax),
        _ => Request::new(function, 10, 0),
    }
    .with_count(count)
}

pub(super) fn run(
    call: &Call,
    function: Entry,
    operands: &Operands<'_>,
    env: &Env,
) -> Result<Outcome, Error> {
    let (request, [x, y, _]) =
        (&request(function, &call.format, operands.count), operands.encodings);
    Ok(match &call.format {
        Format::Binary(format) => {
            in_word!([format], W => single(format.elementary::<W>(request, [x.word(), y.word()], env)))
        }
        Format::Decimal(format) => {
            single(format.elementary::<u128>(request, [x.word(), y.word()], env))
        }
        _ => return Err(Error::Unsupported),
    })
}

impl Call {
    /// Returns what the working precision of `limbs` limbs makes of an elementary function, so that
    /// its error bound can be tested.
    #[doc(hidden)]
    #[must_use]
    pub fn enclosure(&self, [x, y]: [Encoded; 2], count: i64, limbs: usize) -> Option<Enclosure> {
        let operations::Entry::Elementary(function) = self.operation.entry else { return None };
        let (request, operands) = (&request(function, &self.format, count), [x.word(), y.word()]);
        match &self.format {
            Format::Binary(format) => format.enclosure(request, operands, limbs),
            Format::Decimal(format) => format.enclosure(request, operands, limbs),
            _ => None,
        }
    }
}
