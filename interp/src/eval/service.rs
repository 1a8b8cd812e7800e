//! The operations that print, make strings, or walk an aggregate.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::Trap;

use super::float::Width;
use super::frame::{WINDOW, load};
use super::machine::{Machine, Stop, word_at};
use super::text::float_text;
use crate::code::instruction::{Binary, Service};
use crate::limits;
use crate::typed::{Field, Ty, TyKind};

impl Machine<'_> {
    pub(super) fn serve(&mut self, operands: Binary, service: Service) -> Result<(), Stop> {
        let (left, right) = (self.register(operands.left), self.register(operands.right));
        let result = match service {
            Service::Print { ty, newline } => {
                let text = text_of(&self.store.strings, ty, left);
                let end: &[u8] = if newline { b"\n" } else { b"" };
                return [&text, end]
                    .iter()
                    .try_for_each(|part| self.output.write_all(part))
                    .map_err(Stop::Output);
            }
            Service::Fill(ty) => {
                self.fill(ty, left as usize);
                left
            }
            Service::Panic => {
                return Err(Stop::Trap(
                    Trap::Panic,
                    Some(String::from_utf8_lossy(self.store.strings.get(left)).into_owned()),
                ));
            }
            Service::Exit => return Err(Stop::Exit(left)),
            Service::ToString(ty) => {
                let text = text_of(&self.store.strings, ty, left).into_owned();
                self.make_room(text.len())?;
                self.store.strings.add(text)
            }
            Service::Concatenate => {
                self.make_room(self.store.strings.growth(left, right))?;
                self.store.strings.concatenate(left, right)
            }
            Service::StringLength => self.store.strings.get(left).len() as u64,
            Service::Equal(ty) => u64::from(self.equal(ty, left, right)),
        };
        self.store.registers[self.control.base + usize::from(operands.dst.0)] = result;
        Ok(())
    }

    fn make_room(&mut self, bytes: usize) -> Result<(), Trap> {
        let in_memory = self.store.memory[..self.control.memory_top]
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| u64::from_le_bytes(bytes));
        self.store.strings.make_room(
            bytes,
            self.store.registers[..self.control.base + WINDOW].iter().copied().chain(in_memory),
        )
    }

    /// 7.1:2
    fn fill(&mut self, array: Ty, start: usize) {
        let (element, _) = self.types.elements(array).expect("a repeat literal is an array");
        let (mut filled, size) =
            (self.types.size(element) as usize, self.types.size(array) as usize);
        while filled < size {
            self.store.memory.copy_within(start..start + filled.min(size - filled), start + filled);
            filled *= 2;
        }
    }

    /// Whether two words hold equal values: leaf by leaf (4.3:3b), with floats compared as floats (3.12:29).
    fn equal(&self, ty: Ty, left: u64, right: u64) -> bool {
        let parts_equal = |ty: Ty, offset: u64| {
            let word = |base: u64| word_at(&self.store.memory, self.types, ty, base + offset);
            limits::with_stack(|| self.equal(ty, word(left), word(right)))
        };
        let fields_equal = |fields: &[Field]| {
            fields.iter().all(|field| parts_equal(field.ty, field.offset.into()))
        };
        match *self.types.kind(ty) {
            _ if self.types.size(ty) == 0 => true,
            TyKind::Array(element, length) => (0..length)
                .all(|index| parts_equal(element, index * u64::from(self.types.size(element)))),
            TyKind::Struct(ref record) => fields_equal(&record.fields),
            TyKind::Enum { tag, ref variants, .. } => {
                parts_equal(Ty::int(tag), 0)
                    && fields_equal(
                        &variants[load(&self.store.memory, left as usize, tag) as usize].fields,
                    )
            }

            _ if ty == Ty::F32 => {
                f32::from_word(left).compare(f32::from_word(right)).is_some_and(Ordering::is_eq)
            }
            _ if ty == Ty::F64 => {
                f64::from_word(left).compare(f64::from_word(right)).is_some_and(Ordering::is_eq)
            }
            _ if ty.is_string() => self.store.strings.get(left) == self.store.strings.get(right),
            _ => left == right,
        }
    }
}

/// What `@dbg` (4.13:6) and `@to_string` (3.7:22) make of a word.
fn text_of(strings: &super::strings::Strings, ty: Ty, word: u64) -> Cow<'_, [u8]> {
    match (ty.as_int(), ty.as_float()) {
        (Some(int), _) => int.value(word).to_string().into_bytes().into(),
        (_, Some(float)) => float_text(float, word).into_bytes().into(),
        _ if ty == Ty::BOOL => (word != 0).to_string().into_bytes().into(),
        _ => strings.get(word).into(),
    }
}
