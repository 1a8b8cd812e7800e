//! The operations that print, make strings, or walk an aggregate.

use std::borrow::Cow;
use std::cmp::Ordering;

use binade_softfloat::catalogue::Value;

use super::Trap;
use super::float::Width;
use super::frame::{WINDOW, load};
use super::general::answer;
use super::machine::{Machine, Stop, Store, word_at};
use super::text::format_text;
use crate::code::instruction::{Binary, Service};
use crate::typed::{Field, Helper, Ty, TyKind, Types};
use crate::{fmt32, limits};

impl Machine<'_> {
    pub(super) fn serve(&mut self, operands: Binary, service: Service) -> Result<(), Stop> {
        let (left, right) = (self.register(operands.left), self.register(operands.right));
        let result = match service {
            Service::Print { ty, newline } => {
                let text = text_of(self.types, self.store, ty, left);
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
                self.new_string(text_of(self.types, self.store, ty, left).into_owned())?
            }
            Service::Helper(helper) => self.help(helper, left, right)?,
            Service::Concatenate => {
                self.make_room(self.store.strings.growth(left, right))?;
                self.store.strings.concatenate(left, right)
            }
            Service::StringLength => self.store.strings.get(left).len() as u64,
            Service::Equal { ty, .. } => u64::from(self.equal(ty, left, right)),
        };
        self.store.registers[self.control.base + usize::from(operands.dst.0)] = result;
        Ok(())
    }

    pub(super) fn new_string(&mut self, text: Vec<u8>) -> Result<u64, Trap> {
        self.make_room(text.len())?;
        Ok(self.store.strings.add(text))
    }

    fn help(&mut self, helper: Helper, left: u64, right: u64) -> Result<u64, Trap> {
        let text = match helper {
            Helper::Byte => return Ok(self.store.strings.get(left)[right as usize].into()),
            Helper::Parse32 => {
                let text = str::from_utf8(self.store.strings.get(left)).ok();
                return Ok(text.and_then(fmt32::parse).map_or(u64::MAX, u64::from));
            }
            Helper::Text => {
                let length = if right <= left >> 32 { right as usize } else { 0 };
                let bytes = &self.store.memory[left as u32 as usize..][..length];
                String::from_utf8_lossy(bytes).into_owned()
            }
            Helper::Debug32 => {
                let mut text = String::new();
                fmt32::write(left as u32, &mut text).expect("a string accepts any text");
                text
            }
        };
        self.new_string(text.into_bytes())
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
            let count = filled.min(size - filled);
            self.store.memory.copy_within(start..start + count, start + filled);
            if self.store.tracer.is_active() {
                self.store.tracer.copy(start as u64, (start + filled) as u64, count as u64);
            }
            filled *= 2;
        }
    }

    /// Whether two words hold equal values: leaf by leaf (4.3:3b), with floats compared as floats (3.12:29).
    pub(super) fn equal(&self, ty: Ty, left: u64, right: u64) -> bool {
        let parts_equal = |ty: Ty, offset: u64| {
            let word = |base: u64| word_at(&self.store.memory, self.types, ty, base + offset);
            limits::with_stack(|| self.equal(ty, word(left), word(right)))
        };
        let fields_equal = |fields: &[Field]| {
            fields.iter().all(|field| parts_equal(field.ty, field.offset.into()))
        };
        let encodings = || [left, right].map(|word| self.store.encoding(self.types, ty, word));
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
            _ if ty == Ty::F32 && !self.env.denormals_are_zero => {
                f32::from_word(left).compare(f32::from_word(right)).is_some_and(Ordering::is_eq)
            }
            _ if ty == Ty::F64 && !self.env.denormals_are_zero => {
                f64::from_word(left).compare(f64::from_word(right)).is_some_and(Ordering::is_eq)
            }
            _ if ty.is_float() => {
                let (compare, operands) = (self.types.essentials(ty).compare, encodings());
                answer(compare, &self.env, &operands.map(Value::Bits))
                    == Value::Ordering(Some(Ordering::Equal))
            }
            TyKind::Format(..) => matches!(encodings(), [left, right] if left == right),
            _ if ty.is_string() => self.store.strings.get(left) == self.store.strings.get(right),
            _ => left == right,
        }
    }
}

/// What `@dbg` (4.13:6) and `@to_string` (3.7:22) make of a word.
fn text_of<'s>(types: &Types, store: &'s Store, ty: Ty, word: u64) -> Cow<'s, [u8]> {
    match (ty.as_int(), types.format(ty)) {
        (Some(int), _) => int.value(word).to_string().into_bytes().into(),
        (_, Some(format)) => {
            let print = ty.is_float().then(|| types.essentials(ty).print);
            format_text(format, store.encoding(types, ty, word), print).into_bytes().into()
        }
        _ if ty == Ty::BOOL => (word != 0).to_string().into_bytes().into(),
        _ => store.strings.get(word).into(),
    }
}
