//! What names mean: variables, items, members of modules, and written types.

use std::rc::Rc;

use super::body::{Binding, BodyChecker};
use super::function::FunctionId;
use super::module::{Module, ModuleId};
use super::{Evaluated, Failure, Result, Value};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use crate::syntax::NEEDS_PREVIEW;
use crate::syntax::ast::{ExprId, ExprKind, Name};
use crate::typed::{NodeId, NodeKind, Ty, format_named};

/// Members of Rue's standard library that the core leaves out (E:2), by the file that would have them.
const STD_OUTSIDE_THE_CORE: [(&str, &str); 2] = [
    (
        "std.rue",
        "arraybuf ascii binary_heap bitset c deque env fs grid hash intmap json mem net option queue rand result sort \
         stack strings strmap tuple",
    ),
    ("math.rue", "checked_add checked_sub checked_mul"),
];

/// The members of `std` that only the preview has (20.1:2).
pub const STD_PREVIEW: [&str; 3] = ["binary32", "fmt32", "formats"];

/// What an item is.
pub enum Member {
    Function(FunctionId),
    Value(Evaluated),
}

pub fn is_type_constructor(name: &str) -> bool {
    ["Option", "Result", "Str"].contains(&name)
}

impl BodyChecker<'_, '_> {
    pub fn binding(&self, name: &Name) -> Option<Binding> {
        self.scope.get(&name.text)?.last().copied()
    }

    pub fn is_variable(&self, name: &Name) -> bool {
        matches!(self.binding(name), Some(Binding::Variable(_)))
    }

    /// The item `name` of `module`, if it has one.
    pub fn item(&mut self, module: &Module, name: &Name) -> Result<Option<Member>> {
        let found = if module.is_entry {
            self.checker.entry_items.get(&name.text).copied()
        } else {
            module.item(&name.text).map(|(index, _)| (module.id, index))
        };
        let Some((owner, index)) = found else {
            // A session has `std` without an import.
            let is_std = module.is_entry && &*name.text == "std";
            let std = is_std.then(|| self.checker.standard_library()).transpose()?;
            return Ok(std.map(|std| Member::Value(std.value().into())));
        };
        let module = &Rc::clone(&self.checker.modules[owner.0]);
        Ok(Some(match module.functions.get(&index) {
            Some(&function) => Member::Function(function),
            None => Member::Value(self.checker.item_value(module, index, name.span)?),
        }))
    }

    /// `module.name` (10.4:1).
    pub fn module_member(&mut self, module: ModuleId, name: &Name) -> Result<Member> {
        let module = Rc::clone(&self.checker.modules[module.0]);
        let shown = self.checker.sources[module.file].path.display().to_string();
        if let Some((_, item)) = module
            .item(&name.text)
            .filter(|(_, item)| !item.public && !self.module.is_beside(&module))
        {
            let error = Diagnostic::new(
                "E0706",
                "10.3:2",
                name.span,
                format!("`{name}` is private to the folder of {shown}"),
            );
            return Err(error.label(item.name.span, "declared without `pub`").into());
        }
        let is_previewed = module.path.in_std && STD_PREVIEW.contains(&&*name.text);
        if is_previewed && !self.may_use_preview(name.span) {
            let message = format!("module {shown} has no member `{name}`");
            return Err(Diagnostic::new("E0707", "20.1:2", name.span, message)
                .help(NEEDS_PREVIEW)
                .into());
        }
        self.item(&module, name)?.ok_or_else(|| {
            let left_out = |(file, names): &(&str, &str)| {
                module.path.relative.as_os_str() == *file
                    && names.split(' ').any(|known| known == &*name.text)
            };
            if module.path.in_std && STD_OUTSIDE_THE_CORE.iter().any(left_out) {
                return Diagnostic::unsupported(
                    name.span,
                    format!("`{name}` of the standard library"),
                )
                .into();
            }
            let error = Diagnostic::new(
                "E0707",
                "10.4:2",
                name.span,
                format!("module {shown} has no member `{name}`"),
            );
            error.suggest(&name.text, module.names.keys().map(|name| &**name)).into()
        })
    }

    pub fn member_node(&mut self, member: Member, span: Span) -> Result<NodeId> {
        match member {
            Member::Value(known) => {
                let node = self.push_value(known.value, span);
                self.make_constant(node, known);
                Ok(node)
            }
            Member::Function(_) => Err(Diagnostic::unsupported(span, "functions as values")
                .help("to call it, add `(...)`")
                .into()),
        }
    }

    /// The names that could have been meant, for a suggestion.
    pub fn names_in_scope(&self) -> impl Iterator<Item = &str> {
        let variables =
            self.scope.iter().filter(|(_, bindings)| !bindings.is_empty()).map(|(name, _)| name);
        variables.map(|name| &**name).chain(self.item_names())
    }

    pub fn item_names(&self) -> impl Iterator<Item = &str> {
        let of_session = self.checker.entry_items.keys().filter(|_| self.module.is_entry);
        self.module.names.keys().chain(of_session).map(|name| &**name)
    }

    /// A name as an expression: the innermost variable, else an item, else a built-in type (4.1:2).
    pub fn name(&mut self, name: &Name, span: Span) -> Result<NodeId> {
        let member = match self.binding(name) {
            Some(Binding::Variable(local)) => {
                return Ok(self.push(
                    NodeKind::Local(local),
                    self.locals[local.0 as usize].term,
                    span,
                ));
            }
            Some(Binding::Known(value)) => Some(Member::Value(value.into())),
            None => self.item(self.module, name)?.or_else(|| {
                let ty = Ty::builtin(&name.text).or_else(|| self.preview_type(name))?;
                Some(Member::Value(Value::of_type(ty).into()))
            }),
        };
        let member = member.ok_or_else(|| {
            Diagnostic::new("E0201", "4.1:2", name.span, format!("undefined variable `{name}`"))
                .help_if(std_hint(name))
                .help_if(format_named(&name.text).map(|_| NEEDS_PREVIEW))
                .help_if((self.module.is_entry && self.result.is_some()).then_some(NO_GLOBALS))
                .suggest(&name.text, self.names_in_scope())
        })?;
        self.member_node(member, span)
    }

    /// The compile-time value that a name, or a path through modules, denotes. Variables are passed over.
    fn path_value(&mut self, path: ExprId) -> Result<Option<Value>> {
        let member = match &self.ast[path].kind {
            ExprKind::Name(name) => match self.binding(name) {
                Some(Binding::Known(value)) => return Ok(Some(value)),
                _ => self.item(self.module, name)?,
            },
            ExprKind::Field { base, name } => {
                match limits::with_stack(|| self.path_value(*base))?.and_then(Value::as_module) {
                    Some(module) => Some(self.module_member(module, name)?),
                    None => None,
                }
            }
            _ => None,
        };
        Ok(member.and_then(|member| {
            if let Member::Value(known) = member { Some(known.value) } else { None }
        }))
    }

    /// The type that a name or a path denotes, if any.
    pub fn path_type(&mut self, path: ExprId) -> Result<Option<Ty>> {
        let builtin = match &self.ast[path].kind {
            // `const f32: f32 = ...` is about the built-in type, and is no cycle.
            ExprKind::Name(name)
                if self.binding(name).is_none() && Ty::builtin(&name.text).is_some() =>
            {
                return Ok(Ty::builtin(&name.text));
            }
            ExprKind::Name(name) => Ty::builtin(&name.text),
            _ => None,
        };
        let declared = self.path_value(path)?.and_then(Value::as_type).or(builtin);
        Ok(declared.or_else(|| match &self.ast[path].kind {
            ExprKind::Name(name) => self.preview_type(name),
            _ => None,
        }))
    }

    pub fn written_type(&mut self, written: ExprId) -> Result<Ty> {
        let span = self.ast[written].span;
        match self.ast[written].kind {
            ExprKind::Unit => Ok(Ty::UNIT),
            ExprKind::NeverType => Ok(Ty::NEVER),
            ExprKind::Repeat { element, length } => {
                let element = limits::with_stack(|| self.run_time_type(element))?;
                let length = self.array_length(length)?;
                self.checker.types.sequence(element, Some(length)).map_err(|error| error.at(span))
            }
            ExprKind::SliceType(_) => {
                let error = Diagnostic::new(
                    "E0102",
                    "7.2:4",
                    span,
                    "a slice can only be the type of a `borrow` parameter",
                );
                Err(error
                    .help("write `borrow xs: [T]`, or give an array its length: `[T; 3]`")
                    .into())
            }
            _ => self.path_type(written)?.ok_or_else(|| self.unknown_type(span)),
        }
    }

    /// A written type whose values must exist while the program runs.
    pub fn run_time_type(&mut self, written: ExprId) -> Result<Ty> {
        match self.written_type(written)? {
            Ty::TYPE => {
                let error = Diagnostic::new(
                    "E1200",
                    "4.14:8",
                    self.ast[written].span,
                    "a type is not a run-time value",
                );
                Err(error.help("pass a type to a parameter declared `comptime T: type`").into())
            }
            ty => Ok(ty),
        }
    }

    fn unknown_type(&self, span: Span) -> Failure {
        let written = self.text(span);
        let error = |clause| {
            Diagnostic::new(
                "E0204",
                clause,
                span,
                format!("unknown type '{}'", crate::diagnostic::abbreviate(written)),
            )
        };
        match written {
            _ if is_type_constructor(written) => {
                Diagnostic::unsupported(span, format!("`{written}`"))
            }
            _ if format_named(written).is_some() => error("2.5:2").help(NEEDS_PREVIEW),
            "comptime_float" => error("3.12:3").help("write `f32` or `f64`"),
            "float" => error("2.5:2").fix(span, "f32"),
            "double" => error("2.5:2").fix(span, "f64"),
            "int" => error("2.5:2").fix(span, "i32"),
            "String" | "string" | "StrBuf" => error("2.5:2")
                .help("a literal is a `str`; a string that is built is a `std.strbuf.StrBuf`"),
            _ if written.starts_with("std.")
                && self.module.item("std").is_none()
                && !self.module.is_entry =>
            {
                error("2.5:2").help(IMPORT_STD)
            }
            _ => error("2.5:2").suggest(
                written,
                self.names_in_scope().chain(["f32", "f64", "bool", "usize", "isize"]),
            ),
        }
        .into()
    }

    /// An integer literal or an integer constant (3.5:2).
    pub fn array_length(&mut self, written: ExprId) -> Result<u64> {
        let span = self.ast[written].span;
        let length = match &self.ast[written].kind {
            &ExprKind::Integer(length) => Some(length),
            ExprKind::Call { .. } => {
                return Err(Diagnostic::unsupported(span, "a call as an array length").into());
            }
            ExprKind::Name(name) if self.is_variable(name) => None,
            _ => self
                .path_value(written)?
                .and_then(|value| u64::try_from(value.ty.as_int()?.value(value.word)).ok()),
        };
        length.ok_or_else(|| {
            Diagnostic::new("E0481", "3.5:2", span, "invalid array length")
                .help("a length is an integer literal, or the name of an integer constant that is not negative")
                .into()
        })
    }
}

const NO_GLOBALS: &str = "a function sees its parameters and any `const`, but no `let` outside it";

pub const IMPORT_STD: &str = "add `const std = @import(\"std\");` to this file";

fn std_hint(name: &Name) -> Option<&'static str> {
    match &*name.text {
        "std" => Some(IMPORT_STD),
        "self" => Some("only a method has `self`, as its first parameter"),
        "inf" | "NaN" | "nan" | "INFINITY" | "NAN" => {
            Some("write `std.math.inf(f64)` or `std.math.nan(f64)`")
        }
        _ => None,
    }
}
