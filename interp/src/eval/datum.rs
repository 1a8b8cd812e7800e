//! Values that have been read out of the machine, for showing.

use std::fmt;

use binade_softfloat::catalogue::{Encoded, Format};

use super::machine::Store;
use super::text::format_text;
use crate::limits;
use crate::typed::{Field, Origin, Ty, TyKind, Types};

/// A value of any catalogued format but Rue's integer types. It displays as `@dbg` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Float {
    /// Its format.
    pub format: Format,
    /// Its encoding.
    pub bits: Encoded,
    /// The traced result that it is a copy of. `None` if it was made from bits, or while untraced.
    pub origin: Option<Origin>,
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format_text(self.format, self.bits, None))
    }
}

/// A value of any type. It displays as a program would write it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    /// `()`.
    Unit,
    /// A truth value.
    Bool(bool),
    /// A value of one of Rue's integer types.
    Integer(i128),
    /// A value of any other format.
    Float(Float),
    /// A string.
    Text(String),
    /// A type, a module or, in an event, an ordering or a class.
    Name(String),
    /// An array or a slice.
    Array {
        /// Its first elements, or all of them.
        elements: Vec<Datum>,
        /// How many it has.
        length: u64,
    },
    /// A struct, or a variant of an enum.
    Record {
        /// `Point`, or `Shape.Circle`.
        name: String,
        /// Those of a payload have empty names.
        fields: Vec<(String, Datum)>,
    },
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |datum: &Datum| limits::with_stack(|| datum.to_string());
        match self {
            Datum::Unit => f.write_str("()"),
            Datum::Bool(truth) => truth.fmt(f),
            Datum::Integer(integer) => integer.fmt(f),
            Datum::Float(float) => float.fmt(f),
            Datum::Text(text) => write!(f, "{text:?}"),
            Datum::Name(name) => f.write_str(name),
            Datum::Array { elements, length } => {
                let rest = length - elements.len() as u64;
                let more = (rest > 0).then(|| format!("... {rest} more"));
                let parts: Vec<String> = elements.iter().map(text).chain(more).collect();
                write!(f, "[{}]", parts.join(", "))
            }
            Datum::Record { name, fields } => {
                let part = |(name, value): &(String, Datum)| match &**name {
                    "" => text(value),
                    _ => format!("{name}: {}", text(value)),
                };
                let parts = fields.iter().map(part).collect::<Vec<_>>().join(", ");
                match fields.first() {
                    None => f.write_str(name),
                    Some((field, _)) if field.is_empty() => write!(f, "{name}({parts})"),
                    Some(_) => write!(f, "{name} {{ {parts} }}"),
                }
            }
        }
    }
}

/// Reads values. A `budget` is how many more parts of aggregates may be read.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub types: &'a Types,
    pub store: &'a Store,
}

impl Reader<'_> {
    /// The element type of an array or a slice, and the address of each element.
    pub fn elements(self, ty: Ty, word: u64) -> (Ty, impl ExactSizeIterator<Item = u64> + use<>) {
        let (element, length) = self.types.elements(ty).expect("it is an array or a slice");
        let (start, stride) = (u64::from(word as u32), u64::from(self.types.size(element)));
        let indices = 0..length.unwrap_or(word >> 32) as u32;
        (element, indices.map(move |index| start + u64::from(index) * stride))
    }

    pub fn at(self, ty: Ty, address: u64, budget: &mut usize) -> Datum {
        let word = self.store.word_at(self.types, ty, address);
        limits::with_stack(|| self.word(ty, word, self.store.tracer.in_memory(address), budget))
    }

    /// `origin` is that of the word itself.
    pub fn word(self, ty: Ty, word: u64, origin: Option<Origin>, budget: &mut usize) -> Datum {
        if let Some(int) = ty.as_int() {
            return Datum::Integer(int.value(word));
        }
        if let Some(format) = self.types.format(ty) {
            let is_wide = self.types.is_aggregate(ty);
            let origin = if is_wide { self.store.tracer.in_memory(word) } else { origin };
            let bits = self.store.encoding(self.types, ty, word);
            return Datum::Float(Float { format, bits, origin });
        }
        match self.types.kind(ty) {
            TyKind::Array(..) | TyKind::Slice(_) => {
                let (element, addresses) = self.elements(ty, word);
                let length = addresses.len() as u64;
                let read = |address| self.part(element, address, budget);
                Datum::Array { elements: addresses.map_while(read).collect(), length }
            }
            TyKind::Struct(record) => {
                let name = record.name.split('(').next().unwrap_or_default();
                self.record(name.to_owned(), &record.fields, word, budget)
            }
            TyKind::Enum { name, tag, variants, .. } => {
                let variant =
                    &variants[self.store.word_at(self.types, Ty::int(*tag), word) as usize];
                self.record(format!("{name}.{}", variant.name), &variant.fields, word, budget)
            }
            _ if ty.is_string() => {
                Datum::Text(String::from_utf8_lossy(self.store.strings.get(word)).into_owned())
            }
            _ if ty == Ty::BOOL => Datum::Bool(word != 0),
            _ if ty == Ty::TYPE => Datum::Name(self.types.name(Ty(word as u32))),
            _ if ty == Ty::MODULE => Datum::Name("module".to_owned()),
            _ => Datum::Unit,
        }
    }

    fn part(self, ty: Ty, address: u64, budget: &mut usize) -> Option<Datum> {
        *budget = budget.checked_sub(1)?;
        Some(self.at(ty, address, budget))
    }

    fn record(self, name: String, fields: &[Field], start: u64, budget: &mut usize) -> Datum {
        let read = |field: &Field| {
            let address = start + u64::from(field.offset);
            let value = match self.types.kind(field.ty) {
                TyKind::Struct(_) | TyKind::Enum { .. } => self.part(field.ty, address, budget),
                _ => Some(self.at(field.ty, address, budget)),
            };
            (field.name.to_string(), value.unwrap_or_else(|| Datum::Name("...".to_owned())))
        };
        Datum::Record { name, fields: fields.iter().map(read).collect() }
    }
}
