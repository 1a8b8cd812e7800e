//! The catalogue's formats and kinds, as types (§20.2, §20.4).

use std::rc::Rc;

use binade_softfloat::catalogue::{CLASSES, Call, Format, Kind, OPERATIONS, ORDERINGS, Operation};
use binade_softfloat::{Flags, IntegerFormat};

use super::{IntTy, Ty, Types};

/// The format that a program may name so: one with a name of its own, or a spelled-out binary layout
/// (20.2:1). Spelled-out integer types are left out, since `i2` is likelier a mistyped variable.
pub fn format_named(name: &str) -> Option<Format> {
    let is_listed = || Format::named().any(|(known, _)| known == name);
    name.parse().ok().filter(|format: &Format| format.is_float() || is_listed())
}

/// The entries with this name. Each family of formats may have one, and all take the same operands.
pub fn entries(name: &str) -> impl Iterator<Item = &'static Operation> {
    OPERATIONS.iter().filter(move |entry| entry.name == name && entry.target.is_none())
}

/// Whether an intrinsic with these operands starts with a type, as none of them has its format (20.4:1).
pub fn names_type(operands: &[Kind]) -> bool {
    !operands.iter().any(|kind| matches!(kind, Kind::Bits | Kind::Slice))
}

pub(super) fn integer_format(ty: IntTy) -> Format {
    Format::Integer(IntegerFormat::new(ty.bits(), ty.is_signed()).expect("it is a valid width"))
}

/// The operations that every float type has, found once.
pub struct Essentials {
    pub parse: Call,
    pub print: Call,
    pub compare: Call,
    pub classify: Call,
}

impl Essentials {
    pub(super) fn of(format: Format) -> Essentials {
        let [parse, print, compare, classify] = ["parse", "print", "compare_quiet", "classify"]
            .map(|name| Call::new(name, format).expect("every float format has it"));
        Essentials { parse, print, compare, classify }
    }
}

/// A type of `std.formats`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Provided {
    Ordering,
    Class,
    Flags,
}

/// `quiet_nan` as `QuietNan`.
fn capitalised(word: &str) -> Rc<str> {
    let parts = word.split('_').map(|part| part[..1].to_uppercase() + &part[1..]);
    parts.collect::<String>().into()
}

impl Types {
    /// Variants and fields stand in the order of the catalogue's tables, and of the flags' bits.
    pub fn provided(&mut self, which: Provided) -> Ty {
        let variant = |word: &str| (capitalised(word), Vec::new());
        self.once(format!("{which:?}"), |types, name| match which {
            Provided::Ordering => types.new_enum(name, ORDERINGS.map(|row| variant(row.0)).into()),
            Provided::Class => types.new_enum(name, CLASSES.map(|row| variant(row.0)).into()),
            Provided::Flags => {
                let field = |flag: &str| (flag.to_lowercase().into(), Ty::BOOL);
                types.new_struct(name, Flags::from_bits(u8::MAX).names().map(field).collect(), true)
            }
        })
    }

    /// The type of a result of this kind, where `bits` is the type of an encoding (20.4:3).
    pub fn of_kind(&mut self, kind: Kind, bits: Ty) -> Ty {
        match kind {
            Kind::Bits | Kind::Slice => bits,
            Kind::Natural if self.is_aggregate(bits) => {
                self.of_format(format_named("u512").expect("the catalogue has it"))
            }
            Kind::Natural => Ty::U64,
            Kind::Count => Ty::I64,
            Kind::Truth => Ty::BOOL,
            Kind::Ordering => self.provided(Provided::Ordering),
            Kind::Class => self.provided(Provided::Class),
            Kind::Text | Kind::Printed => Ty::STRBUF,
        }
    }

    /// The struct that holds results of several kinds. Each field is named for its kind (20.4:3).
    pub fn of_results(&mut self, kinds: &[Kind], bits: Ty) -> Ty {
        let mut fields: Vec<(Rc<str>, Ty)> = Vec::new();
        for (index, &kind) in kinds.iter().enumerate() {
            let name = if kind == Kind::Bits { "value".into() } else { format!("{kind:?}") };
            let number = match kinds[..index].iter().filter(|&&earlier| earlier == kind).count() {
                0 => String::new(),
                earlier => (earlier + 1).to_string(),
            };
            fields.push(((name.to_lowercase() + &number).into(), self.of_kind(kind, bits)));
        }
        let names: Vec<String> = fields.iter().map(|field| self.name(field.1)).collect();
        let copy = fields.iter().all(|field| self.is_copy(field.1));
        self.once(format!("Results({})", names.join(", ")), |types, name| {
            types.new_struct(name, fields, copy)
        })
    }

    /// The type of the encodings of `ty`, which has a format (20.5:1).
    pub fn of_encoding(&mut self, ty: Ty) -> Ty {
        match self.held_as(ty).filter(|_| !self.is_aggregate(ty)) {
            Some(int) => Ty::int(int),
            None => {
                let limbs = u64::from(self.size(ty) / 8);
                self.sequence(Ty::U64, Some(limbs)).expect("eight limbs are within every limit")
            }
        }
    }
}
