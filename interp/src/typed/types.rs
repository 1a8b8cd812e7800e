//! The table of types, with the size and alignment of each.

use std::rc::Rc;

use binade_softfloat::catalogue::Format;
use binade_softfloat::{F32, F64};
use rustc_hash::FxHashMap;

use super::formats::{Essentials, integer_format};
use super::{FloatTy, IntTy};
use crate::limits;

/// Names a type in [`Types`]. Two types are the same exactly when their names are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Ty(pub u32);

impl Ty {
    pub const UNIT: Ty = Ty(0);
    pub const NEVER: Ty = Ty(1);
    pub const BOOL: Ty = Ty(2);
    pub const TYPE: Ty = Ty(3);
    pub const MODULE: Ty = Ty(4);
    pub const STR: Ty = Ty(5);
    pub const STRBUF: Ty = Ty(6);
    pub const F32: Ty = Ty(7);
    pub const F64: Ty = Ty(8);
    pub const I32: Ty = Ty::int(IntTy::I32);
    pub const I64: Ty = Ty::int(IntTy::I64);
    pub const U64: Ty = Ty::int(IntTy::U64);
    /// Marks the float types of the preview, so that a name alone says whether it is a float's.
    const FLOAT_MARK: u32 = 1 << 31;

    fn index(self) -> usize {
        (self.0 & !Ty::FLOAT_MARK) as usize
    }

    pub const fn int(ty: IntTy) -> Ty {
        Ty(9 + ty as u32)
    }

    /// The type that a name denotes in every scope.
    pub fn builtin(name: &str) -> Option<Ty> {
        Some(match name {
            "bool" => Ty::BOOL,
            "type" => Ty::TYPE,
            "str" => Ty::STR,
            "f32" => Ty::F32,
            "f64" => Ty::F64,
            "usize" => Ty::U64,
            "isize" => Ty::int(IntTy::I64),
            _ => Ty::int(IntTy::ALL.into_iter().find(|ty| ty.name() == name)?),
        })
    }

    pub fn as_int(self) -> Option<IntTy> {
        IntTy::ALL.get(self.0.wrapping_sub(Ty::int(IntTy::I8).0) as usize).copied()
    }

    /// Whether it is f32, f64 or a float type of the preview.
    pub fn is_float(self) -> bool {
        self.as_float().is_some() || self.0 & Ty::FLOAT_MARK != 0
    }

    /// Which of Rue's own two float types it is.
    pub fn as_float(self) -> Option<FloatTy> {
        match self {
            Ty::F32 => Some(FloatTy::F32),
            Ty::F64 => Some(FloatTy::F64),
            _ => None,
        }
    }

    pub fn is_number(self) -> bool {
        self.as_int().is_some() || self.is_float()
    }

    pub fn is_string(self) -> bool {
        self == Ty::STR || self == Ty::STRBUF
    }
}

impl From<FloatTy> for Ty {
    fn from(ty: FloatTy) -> Ty {
        if ty == FloatTy::F32 { Ty::F32 } else { Ty::F64 }
    }
}

/// A word with its type. The word of a type or a module is its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value {
    pub ty: Ty,
    pub word: u64,
}

impl Value {
    pub fn of_type(ty: Ty) -> Value {
        Value { ty: Ty::TYPE, word: ty.0.into() }
    }

    pub fn as_type(self) -> Option<Ty> {
        (self.ty == Ty::TYPE).then_some(Ty(self.word as u32))
    }
}

#[derive(Clone)]
pub enum TyKind {
    /// A type whose values fit a word, with the integer type as which memory holds them. `()` and `!`
    /// have none.
    Scalar(&'static str, Option<IntTy>),
    /// A type of the preview (20.2:1). If it has no integer type to be held as, it is an aggregate
    /// of 64-bit limbs, from the least significant.
    Format(Format, Rc<str>, Option<IntTy>),
    Array(Ty, u64),
    /// A word holds the address in its low half and the length in its high half.
    Slice(Ty),
    Struct(Rc<Record>),
    /// The index of the variant comes first, as a `tag`, and its payload after it.
    Enum {
        name: Rc<str>,
        tag: IntTy,
        variants: Rc<[Record]>,
        by_name: Rc<FxHashMap<Rc<str>, usize>>,
    },
}

/// A struct, or one variant of an enum.
pub struct Record {
    pub name: Rc<str>,
    pub fields: Vec<Field>,
    pub by_name: FxHashMap<Rc<str>, usize>,
}

pub struct Field {
    /// Empty in a payload.
    pub name: Rc<str>,
    pub ty: Ty,
    pub offset: u32,
}

#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    align: u64,
    copy: bool,
    depth: usize,
}

impl Layout {
    fn of_scalar(size: u64) -> Layout {
        Layout { size, align: size.max(1), copy: true, depth: 0 }
    }
}

/// A type is beyond a limit of appendix C.
#[derive(Clone, Copy, Debug)]
pub enum TooBig {
    Size,
    Depth,
}

pub struct Types {
    entries: Vec<(TyKind, Layout)>,
    /// Arrays by element and length, and slices by element alone.
    sequences: FxHashMap<(Ty, Option<u64>), Ty>,
    /// The types of the preview that have been used, by name.
    previewed: FxHashMap<Rc<str>, Ty>,
    essentials: FxHashMap<Ty, Essentials>,
}

impl Default for Types {
    fn default() -> Types {
        let (word, half) = (Some(IntTy::U64), Some(IntTy::U32));
        let named = [
            ("()", None),
            ("!", None),
            ("bool", Some(IntTy::U8)),
            ("type", half),
            ("module", half),
            ("str", word),
            ("StrBuf", word),
            ("f32", half),
            ("f64", word),
        ];
        let entry = |(name, held_as): (&'static str, Option<IntTy>)| {
            let layout = Layout::of_scalar(held_as.map_or(0, |ty| u64::from(ty.bits() / 8)));
            (TyKind::Scalar(name, held_as), Layout { copy: name != "StrBuf", ..layout })
        };
        let entries = named
            .into_iter()
            .chain(IntTy::ALL.map(|ty| (ty.name(), Some(ty))))
            .map(entry)
            .collect();
        let essentials = [(Ty::F32, F32::FORMAT), (Ty::F64, F64::FORMAT)]
            .map(|(ty, format)| (ty, Essentials::of(format.into())));
        let (sequences, previewed) = Default::default();
        Types { entries, sequences, previewed, essentials: essentials.into_iter().collect() }
    }
}

impl Types {
    pub fn kind(&self, ty: Ty) -> &TyKind {
        &self.entries[ty.index()].0
    }

    fn layout(&self, ty: Ty) -> Layout {
        self.entries[ty.index()].1
    }

    pub fn size(&self, ty: Ty) -> u32 {
        self.layout(ty).size as u32
    }

    pub fn align(&self, ty: Ty) -> u32 {
        self.layout(ty).align as u32
    }

    /// Whether a use of a value copies it rather than moving it (§3.8).
    pub fn is_copy(&self, ty: Ty) -> bool {
        self.layout(ty).copy
    }

    /// Whether values of `ty` live in memory, where a word holds only their address.
    pub fn is_aggregate(&self, ty: Ty) -> bool {
        !matches!(
            self.kind(ty),
            TyKind::Scalar(..) | TyKind::Slice(_) | TyKind::Format(_, _, Some(_))
        )
    }

    /// The integer type as which memory holds a value that is not an aggregate, if it has any size.
    pub fn held_as(&self, ty: Ty) -> Option<IntTy> {
        match self.kind(ty) {
            TyKind::Scalar(_, held_as) | TyKind::Format(_, _, held_as) => *held_as,
            _ => Some(IntTy::U64),
        }
    }

    /// The element type of an array or slice, with the array's length.
    pub fn elements(&self, ty: Ty) -> Option<(Ty, Option<u64>)> {
        match *self.kind(ty) {
            TyKind::Array(element, length) => Some((element, Some(length))),
            TyKind::Slice(element) => Some((element, None)),
            _ => None,
        }
    }

    /// The fields of a struct, for which `variant` is ignored, or the payload of a variant.
    pub fn fields(&self, ty: Ty, variant: usize) -> &[Field] {
        match self.kind(ty) {
            TyKind::Struct(record) => &record.fields,
            TyKind::Enum { variants, .. } => &variants[variant].fields,
            _ => &[],
        }
    }

    /// The type as a program would write it.
    pub fn name(&self, ty: Ty) -> String {
        let (mut element, mut closers) = (ty, Vec::new());
        let innermost: &str = loop {
            let closer;
            (element, closer) = match self.kind(element) {
                TyKind::Array(inner, length) => (*inner, format!("; {length}]")),
                TyKind::Slice(inner) => (*inner, "]".to_owned()),
                TyKind::Scalar(name, _) => break name,
                TyKind::Struct(record) => break &record.name,
                TyKind::Enum { name, .. } | TyKind::Format(_, name, _) => break name,
            };
            closers.push(closer);
        };
        closers.reverse();
        "[".repeat(closers.len()) + innermost + &closers.concat()
    }

    fn add(&mut self, kind: TyKind, layout: Layout) -> Result<Ty, TooBig> {
        let size = layout.size.next_multiple_of(layout.align);
        if size > limits::VALUE_BYTES {
            return Err(TooBig::Size);
        }
        if layout.depth > limits::NESTING {
            return Err(TooBig::Depth);
        }
        self.entries.push((kind, Layout { size, ..layout }));
        Ok(Ty(self.entries.len() as u32 - 1))
    }

    /// The format of a number type, or of a type of the preview.
    pub fn format(&self, ty: Ty) -> Option<Format> {
        match *self.kind(ty) {
            TyKind::Format(format, ..) => Some(format),
            _ if ty == Ty::F32 => Some(F32::FORMAT.into()),
            _ if ty == Ty::F64 => Some(F64::FORMAT.into()),
            _ => ty.as_int().map(integer_format),
        }
    }

    /// Whether `ty` has a format, and is not one of Rue's own types.
    pub fn is_preview_format(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Format(..))
    }

    /// The integer type of Rue that has this format.
    pub fn own_integer(format: Format) -> Option<IntTy> {
        IntTy::ALL.into_iter().find(|&int| integer_format(int) == format)
    }

    /// Of a float type.
    pub fn essentials(&self, ty: Ty) -> &Essentials {
        &self.essentials[&ty]
    }

    /// The type whose values are those of `format`, in the least room that holds them (20.2:4).
    pub fn of_format(&mut self, format: Format) -> Ty {
        let name = format.to_string();
        Ty::builtin(&name).unwrap_or_else(|| {
            self.once(name, |types, name| {
                let holds = |int: &IntTy| !int.is_signed() && int.bits() >= format.width();
                let held_as = IntTy::ALL.into_iter().find(holds);
                let bits = held_as.map_or(format.width().next_multiple_of(64), IntTy::bits);
                let size = u64::from(bits / 8);
                let layout = Layout { align: size.min(8), ..Layout::of_scalar(size) };
                let mut ty = types.add(TyKind::Format(format, name, held_as), layout)?;
                if format.is_float() {
                    ty.0 |= Ty::FLOAT_MARK;
                    types.essentials.insert(ty, Essentials::of(format));
                }
                Ok(ty)
            })
        })
    }

    /// The type of the preview with this name, which is made when it is first needed.
    pub(super) fn once(
        &mut self,
        name: String,
        make: impl FnOnce(&mut Types, Rc<str>) -> Result<Ty, TooBig>,
    ) -> Ty {
        if let Some(&known) = self.previewed.get(&*name) {
            return known;
        }
        let name: Rc<str> = name.into();
        let ty = make(self, Rc::clone(&name)).expect("the preview's types are small");
        self.previewed.insert(name, ty);
        ty
    }

    /// The array type `[element; length]`, or with no length the slice type `[element]`.
    pub fn sequence(&mut self, element: Ty, length: Option<u64>) -> Result<Ty, TooBig> {
        if let Some(&known) = self.sequences.get(&(element, length)) {
            return Ok(known);
        }
        let inner = self.layout(element);
        let ty = match length {
            Some(length) if length > limits::VALUE_BYTES => return Err(TooBig::Size),
            Some(length) => {
                let layout = Layout { size: inner.size * length, depth: inner.depth + 1, ..inner };
                self.add(TyKind::Array(element, length), layout)?
            }
            None => self.add(TyKind::Slice(element), Layout::of_scalar(8))?,
        };
        self.sequences.insert((element, length), ty);
        Ok(ty)
    }

    /// Places `fields` in order from the offset `start`, each at its natural alignment, and widens
    /// `whole` to cover them.
    fn record(
        &self,
        name: Rc<str>,
        fields: Vec<(Rc<str>, Ty)>,
        start: u64,
        whole: &mut Layout,
    ) -> Record {
        let by_name = fields.iter().map(|(name, _)| name.clone()).zip(0..).collect();
        let mut end = start;
        let place = |(name, ty)| {
            let inner = self.layout(ty);
            let offset = end.next_multiple_of(inner.align);
            end = offset + inner.size;
            *whole = Layout {
                size: whole.size.max(end),
                align: whole.align.max(inner.align),
                copy: whole.copy && inner.copy,
                depth: whole.depth.max(inner.depth + 1),
            };
            Field { name, ty, offset: offset as u32 }
        };
        Record { name, fields: fields.into_iter().map(place).collect(), by_name }
    }

    pub fn new_struct(
        &mut self,
        name: Rc<str>,
        fields: Vec<(Rc<str>, Ty)>,
        copy: bool,
    ) -> Result<Ty, TooBig> {
        let mut layout = Layout { copy, ..Layout::of_scalar(0) };
        let record = self.record(name, fields, 0, &mut layout);
        self.add(TyKind::Struct(Rc::new(record)), layout)
    }

    pub fn new_enum(
        &mut self,
        name: Rc<str>,
        variants: Vec<(Rc<str>, Vec<Ty>)>,
    ) -> Result<Ty, TooBig> {
        let tag = if variants.len() <= 256 { IntTy::U8 } else { IntTy::U32 };
        let tag_size = u64::from(tag.bits() / 8);
        let mut layout = Layout::of_scalar(tag_size);
        let by_name = Rc::new(variants.iter().map(|(name, _)| name.clone()).zip(0..).collect());
        let variant = |(name, payload): (Rc<str>, Vec<Ty>)| {
            self.record(
                name,
                payload.into_iter().map(|ty| (Rc::from(""), ty)).collect(),
                tag_size,
                &mut layout,
            )
        };
        let variants = variants.into_iter().map(variant).collect();
        self.add(TyKind::Enum { name, tag, variants, by_name }, layout)
    }
}
