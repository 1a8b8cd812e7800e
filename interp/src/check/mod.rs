//! Checks a program against the legality rules, and types it.
//!
//! Checking needs evaluation: an array's length, a `comptime` argument and a pruned branch all
//! depend on values. So each item is checked when it is first needed, and the result is kept. An
//! item that fails reports one error, and whatever needs it then fails in silence.

mod aggregate;
mod body;
mod call;
mod comptime;
mod control;
mod exhaustive;
mod finish;
mod function;
mod infer;
mod intrinsic;
mod item;
mod mismatch;
mod module;
mod moves;
mod name;
mod operator;
mod pattern;
mod place;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use function::{FunctionId, Instance, Template};
use module::{Module, ModuleId, ModulePath};
use rustc_hash::FxHashMap;

use crate::code::{Code, FrameTooBig, Input};
use crate::diagnostic::{Diagnostic, Rejection};
use crate::eval::{Observer, Store};
use crate::limits;
use crate::program::Program;
use crate::source::{Loader, Sources, Span};
use crate::syntax::ast::ItemKind;
use crate::typed::{Body, InstanceId, TooBig, Ty, Types, Value};

/// Why something could not be checked.
enum Failure {
    New(Diagnostic),
    /// Something that it needs has an error, which has been reported.
    Reported,
}

type Result<T> = std::result::Result<T, Failure>;

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::New(error)
    }
}

impl From<FrameTooBig> for Failure {
    fn from(FrameTooBig(span): FrameTooBig) -> Failure {
        let message = format!(
            "this needs too large a frame: the limit is {} bytes, and 49,000 operands at once",
            limits::VALUE_BYTES
        );
        Diagnostic::new("E9101", "C:5", span, message).into()
    }
}

impl TooBig {
    fn at(self, span: Span) -> Failure {
        match self {
            TooBig::Size => {
                let message = format!(
                    "this type is too large: the limit is {} bytes or elements",
                    limits::VALUE_BYTES
                );
                Diagnostic::new("E9101", "C:5", span, message).into()
            }
            TooBig::Depth => {
                let message = format!(
                    "this type is nested too deeply: the limit is {} levels",
                    limits::NESTING
                );
                Diagnostic::new("E0482", "C:2", span, message).into()
            }
        }
    }
}

impl Value {
    fn as_module(self) -> Option<ModuleId> {
        (self.ty == Ty::MODULE).then_some(ModuleId(self.word as usize))
    }
}

/// How far the checking of something has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress<T> {
    Underway,
    Done(T),
    Failed,
}

struct Checker<'l> {
    loader: &'l dyn Loader,
    observer: Option<Observer<'l>>,
    /// The root file's folder, which imports may not leave.
    root_folder: PathBuf,
    sources: Sources,
    errors: Vec<Diagnostic>,
    types: Types,
    code: Code,
    store: Store,
    string_literals: FxHashMap<Rc<str>, u64>,

    modules: Vec<Rc<Module>>,
    /// `None` for a file with an error.
    module_ids: FxHashMap<ModulePath, Option<ModuleId>>,
    /// The value of each constant, struct and enum, by its module and its index there.
    item_values: FxHashMap<(ModuleId, usize), Progress<Value>>,
    functions: Vec<Template>,
    /// The functions that each struct declares.
    struct_functions: FxHashMap<Ty, FxHashMap<Rc<str>, FunctionId>>,
    instances: Vec<Instance>,
    instance_ids: FxHashMap<(FunctionId, Rc<[Value]>), Option<InstanceId>>,
    /// The checked body of each instance.
    bodies: Vec<Option<Rc<Body>>>,
    /// Instances whose bodies may still be unchecked.
    unchecked: Vec<InstanceId>,
}

/// Checks and compiles the program whose root file is at `path` and holds `bytes`.
pub fn program<'l>(
    path: &Path,
    bytes: Vec<u8>,
    loader: &'l dyn Loader,
    observer: Option<Observer<'l>>,
) -> std::result::Result<Program, Rejection> {
    let mut checker = Checker {
        loader,
        observer,
        root_folder: path.parent().unwrap_or(path).to_owned(),
        sources: Sources::default(),
        errors: Vec::new(),
        types: Types::default(),
        code: Code::default(),
        store: Store::default(),
        string_literals: FxHashMap::default(),
        modules: Vec::new(),
        module_ids: FxHashMap::default(),
        item_values: FxHashMap::default(),
        functions: Vec::new(),
        struct_functions: FxHashMap::default(),
        instances: Vec::new(),
        instance_ids: FxHashMap::default(),
        bodies: Vec::new(),
        unchecked: Vec::new(),
    };
    let root = ModulePath { in_std: false, relative: path.file_name().unwrap_or_default().into() };
    let compiled = checker.add_module(root, bytes).and_then(|root| checker.whole_program(root));
    match checker.report(compiled) {
        Some((entry, main)) => {
            let Checker { sources, types, code, store, bodies, .. } = checker;
            Ok(Program { sources, types, code, store, entry, bodies, main })
        }
        None => {
            // A mistake in a generic function is found once for each specialisation.
            checker.errors.sort_by_key(Diagnostic::span);
            checker.errors.dedup_by_key(|error| error.span());
            checker.errors.truncate(limits::ERRORS);
            Err(Rejection { sources: checker.sources, errors: checker.errors })
        }
    }
}

impl Checker<'_> {
    /// Records the error of `result`, if it is new.
    fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(Failure::New(error)) => self.errors.push(error),
            Err(Failure::Reported) => {}
        }
        None
    }

    /// Checks every item of the program's own files (10.5:5), and compiles `main`. Gives its entry
    /// and its instance.
    fn whole_program(&mut self, root: ModuleId) -> Result<(u32, InstanceId)> {
        let main = self.main(root);
        let main = self.report(main);
        let mut next_module = 0;
        while self.errors.len() < limits::ERRORS {
            if let Some(instance) = self.unchecked.pop() {
                self.body(instance);
            } else if next_module < self.modules.len() {
                self.all_items(ModuleId(next_module));
                next_module += 1;
            } else {
                break;
            }
        }
        let main = main.filter(|_| self.errors.is_empty()).ok_or(Failure::Reported)?;
        let input = Input { sources: &self.sources, types: &self.types, bodies: &self.bodies };
        Ok((self.code.compile_function(input, main)?, main))
    }

    fn main(&mut self, root: ModuleId) -> Result<InstanceId> {
        let module = Rc::clone(&self.modules[root.0]);
        let found = module.item("main").map(|(index, item)| (index, &item.kind));
        let Some((index, ItemKind::Function(function))) = found else {
            let error = Diagnostic::new(
                "E0200",
                "10.5:2",
                Span::new(module.file, 0..0),
                "no main function",
            );
            return Err(error
                .help("a program starts at `fn main() { ... }` in its root file")
                .into());
        };
        let invalid = || {
            Diagnostic::new(
                "E0211",
                "10.5:3",
                function.name.span,
                "invalid main function signature",
            )
            .help("write `fn main()` or `fn main() -> i32`")
        };
        if !function.parameters.is_empty() {
            return Err(invalid().into());
        }
        let main = self.instance(module.functions[&index], Rc::new([]), None)?;
        match self.instances[main.0 as usize].result {
            Ty::UNIT | Ty::I32 => Ok(main),
            _ => Err(invalid().into()),
        }
    }

    fn string_literal(&mut self, text: &Rc<str>) -> u64 {
        *self
            .string_literals
            .entry(Rc::clone(text))
            .or_insert_with(|| self.store.strings.literal(text))
    }
}

/// "1 argument", "2 arguments".
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
