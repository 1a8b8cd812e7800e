//! Constants, structs and enums, each checked when it is first needed.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::body::{BodyChecker, Environment, Phase};
use super::module::{Module, ModuleId};
use super::{Checker, Evaluated, Failure, Progress, Result, Value};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{ExprId, Function, Item, ItemKind, Name};
use crate::typed::Ty;

/// The index of the first name that repeats an earlier one, and where that one is.
pub fn first_repeat<'a>(names: impl Iterator<Item = &'a Name>) -> Option<(usize, Span)> {
    let mut seen = FxHashMap::default();
    names.enumerate().find_map(|(index, name)| Some((index, seen.insert(&*name.text, name.span)?)))
}

pub fn duplicate(
    code: &'static str,
    clause: &'static str,
    what: &str,
    name: &Name,
    first: Span,
) -> Failure {
    Diagnostic::new(code, clause, name.span, format!("duplicate {what} `{name}`"))
        .label(first, "first used here")
        .into()
}

/// Fails with `code` if a name stands twice.
pub fn distinct<'a>(
    code: &'static str,
    clause: &'static str,
    what: &str,
    names: impl Iterator<Item = &'a Name> + Clone,
) -> Result<()> {
    let Some((index, first)) = first_repeat(names.clone()) else { return Ok(()) };
    Err(duplicate(
        code,
        clause,
        what,
        names.into_iter().nth(index).expect("it was just seen"),
        first,
    ))
}

impl Checker<'_> {
    /// Checks each item of one of the program's own files, used or not.
    pub(super) fn all_items(&mut self, id: ModuleId) {
        let module = Rc::clone(&self.modules[id.0]);
        let mut indices = Vec::from_iter(module.names.values().filter(|_| !module.path.in_std));
        indices.sort_unstable();
        for &index in indices {
            let item = &module.ast.items[index];
            let mut functions = Vec::from_iter(module.functions.get(&index).copied());
            if functions.is_empty()
                && let Ok(Evaluated { value, .. }) = self.item_value(&module, index, item.name.span)
                && let (ItemKind::Struct { functions: declared, .. }, Some(ty)) =
                    (&item.kind, value.as_type())
            {
                functions.extend(
                    declared.iter().map(|function| self.struct_functions[&ty][&function.name.text]),
                );
            }
            for function in functions {
                let checked = self.declaration(function);
                self.report(checked);
            }
        }
    }

    /// The value of a constant, or the type that a struct or enum declares, for a use at `span`.
    pub(super) fn item_value(
        &mut self,
        module: &Module,
        index: usize,
        span: Span,
    ) -> Result<Evaluated> {
        let item = &module.ast.items[index];
        let outcome = match self.item_values.get(&(module.id, index)) {
            Some(Progress::Underway) => return Err(cycle(item, span).into()),
            Some(outcome) => outcome.clone(),
            None => {
                self.item_values.insert((module.id, index), Progress::Underway);
                let value = limits::with_stack(|| self.check_item(module, item));
                let outcome = self.report(value).map_or(Progress::Failed, Progress::Done);
                self.item_values.insert((module.id, index), outcome.clone());
                outcome
            }
        };
        match outcome {
            Progress::Done(value) => Ok(value),
            _ => Err(Failure::Reported),
        }
    }

    fn check_item(&mut self, module: &Module, item: &Item) -> Result<Evaluated> {
        let mut checker = BodyChecker::new(self, module, Environment::default(), Phase::Constant);
        match &item.kind {
            ItemKind::Constant { ty, value } => checker.constant(&item.name, *ty, *value),
            ItemKind::Struct { copy, fields, functions } => {
                let ty = checker.struct_type(&item.name, *copy, fields)?;
                self.add_struct_functions(module.id, ty, functions)
                    .map(|()| Value::of_type(ty).into())
            }
            ItemKind::Enum { variants } => {
                checker.enum_type(&item.name, variants).map(|ty| Value::of_type(ty).into())
            }
            ItemKind::Function(_) => unreachable!("a function is not a value"),
        }
    }

    fn add_struct_functions(
        &mut self,
        module: ModuleId,
        ty: Ty,
        functions: &[Rc<Function>],
    ) -> Result<()> {
        distinct("E0410", "6.4:7", "method", functions.iter().map(|function| &function.name))?;
        let add = |function: &Rc<Function>| {
            (Rc::clone(&function.name.text), self.add_function(module, function, Some(ty)))
        };
        let by_name = functions.iter().map(add).collect();
        self.struct_functions.insert(ty, by_name);
        Ok(())
    }
}

fn cycle(item: &Item, span: Span) -> Diagnostic {
    let name = &item.name;
    let error = match item.kind {
        ItemKind::Constant { .. } => Diagnostic::new(
            "E0461",
            "6.5:3",
            span,
            format!("cycle detected: `{name}` depends on itself"),
        ),
        _ => Diagnostic::new(
            "E0483",
            "3.6:2",
            span,
            format!("`{name}` contains itself, and so has infinite size"),
        ),
    };
    error.label(name.span, "declared here")
}

impl BodyChecker<'_, '_> {
    fn struct_type(&mut self, name: &Name, copy: bool, fields: &[(Name, ExprId)]) -> Result<Ty> {
        distinct("E0402", "6.2:2", "field", fields.iter().map(|field| &field.0))?;
        let mut typed = Vec::new();
        for (field, written) in fields {
            let ty = self.run_time_type(*written)?;
            if copy && !self.types().is_copy(ty) {
                let message = format!(
                    "the field `{field}` of a `@copy` struct has the type {}, which moves",
                    self.types().name(ty)
                );
                return Err(Diagnostic::new("E0403", "3.8:9", field.span, message)
                    .help("mark that type `@copy` too, or neither")
                    .into());
            }
            typed.push((Rc::clone(&field.text), ty));
        }
        self.checker
            .types
            .new_struct(Rc::clone(&name.text), typed, copy)
            .map_err(|error| error.at(name.span))
    }

    fn enum_type(&mut self, name: &Name, variants: &[(Name, Vec<ExprId>)]) -> Result<Ty> {
        distinct("E0419", "6.3:2", "variant", variants.iter().map(|variant| &variant.0))?;
        let mut typed = Vec::new();
        for (variant, payload) in variants {
            let payload = payload
                .iter()
                .map(|&written| self.run_time_type(written))
                .collect::<Result<_>>()?;
            typed.push((Rc::clone(&variant.text), payload));
        }
        self.checker
            .types
            .new_enum(Rc::clone(&name.text), typed)
            .map_err(|error| error.at(name.span))
    }
}
