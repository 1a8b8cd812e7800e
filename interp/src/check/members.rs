//! What a session has names for, so that they can be completed.

use std::rc::Rc;

use binade_softfloat::catalogue::Format;

use super::entry::Kept;
use super::module::ModuleId;
use super::name::STD_PREVIEW;
use super::{Checker, Value};
use crate::program::Preview;
use crate::source::Span;
use crate::typed::{IntTy, Ty, TyKind};

/// What a path denotes.
#[derive(Clone, Copy)]
enum Denoted {
    Known(Value),
    Variable(Ty),
}

impl Checker<'_> {
    /// The items, types and intrinsics that an entry may name.
    pub fn names(&self, preview: Preview) -> Vec<String> {
        let own = ["bool", "str", "f32", "f64", "usize", "isize", "std", "print", "println"];
        let previewed = Format::named().filter(|_| preview == Preview::Formats);
        let fixed = (own.into_iter().chain(IntTy::ALL.map(IntTy::name)))
            .chain(previewed.map(|(name, _)| name))
            .map(str::to_owned);
        let items = self.entry_items.keys().map(|name| name.to_string());
        fixed.chain(items).chain(super::intrinsic::names(preview)).collect()
    }

    pub fn has_entry_item(&self, name: &str) -> bool {
        self.entry_items.contains_key(name)
    }

    /// What may follow `path` and a point. `binding` is that of its first name, if it has one.
    pub fn members(&mut self, path: &str, binding: Option<&Kept>) -> Vec<String> {
        let mut names = path.split('.');
        let first = names.next().unwrap_or_default();
        let start = match (binding, self.entry_items.get(first)) {
            (Some(Kept::Known(value)), _) => Some(Denoted::Known(*value)),
            (Some(Kept::Variable(variable)), _) => Some(Denoted::Variable(variable.ty)),
            (None, Some(&(module, _))) => self.member(Denoted::Known(module.value()), first),
            (None, None) if first == "std" => self.std().map(|std| Denoted::Known(std.value())),
            (None, None) => None,
        };
        let end = start.and_then(|start| names.try_fold(start, |at, name| self.member(at, name)));
        end.map(|end| self.members_of(end)).unwrap_or_default()
    }

    fn std(&mut self) -> Option<ModuleId> {
        let std = self.standard_library();
        self.report(std)
    }

    fn member(&mut self, of: Denoted, name: &str) -> Option<Denoted> {
        let ty = match of {
            Denoted::Known(value) => match value.as_module() {
                Some(module) => {
                    let module = Rc::clone(&self.modules[module.0]);
                    let (index, _) = module.item(name)?;
                    let span = Span::new(module.file, 0..0);
                    let is_value = !module.functions.contains_key(&index);
                    let known = is_value.then(|| self.item_value(&module, index, span).ok())??;
                    return Some(Denoted::Known(known.value));
                }
                None => value.ty,
            },
            Denoted::Variable(ty) => ty,
        };
        let TyKind::Struct(record) = self.types.kind(ty) else { return None };
        Some(Denoted::Variable(record.fields[*record.by_name.get(name)?].ty))
    }

    fn members_of(&self, of: Denoted) -> Vec<String> {
        let (ty, is_value) = match of {
            Denoted::Known(value) if value.ty == Ty::MODULE => {
                let module = &self.modules[value.word as usize];
                let is_off = module.path.in_std && self.preview == Preview::Off;
                let items =
                    module.ast.items.iter().filter(|item| item.public || !module.path.in_std);
                let names = items.map(|item| item.name.to_string());
                return names.filter(|name| !(is_off && STD_PREVIEW.contains(&&**name))).collect();
            }
            Denoted::Known(value) => value.as_type().map_or((value.ty, true), |ty| (ty, false)),
            Denoted::Variable(ty) => (ty, true),
        };
        let parts: Vec<&Rc<str>> = match (self.types.kind(ty), is_value) {
            (TyKind::Struct(record), true) => record.by_name.keys().collect(),
            (TyKind::Enum { by_name, .. }, false) => by_name.keys().collect(),
            _ if is_value && ty.is_string() => return vec!["len".to_owned()],
            _ => Vec::new(),
        };
        let functions = (self.struct_functions.get(&ty).into_iter().flatten())
            .filter(|(_, function)| self.functions[function.0].syntax.is_method() == is_value);
        parts
            .into_iter()
            .chain(functions.map(|(name, _)| name))
            .map(|name| name.to_string())
            .collect()
    }
}
