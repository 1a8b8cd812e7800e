//! Checks a program against the legality rules, and types it.
//!
//! Checking needs evaluation: an array's length, a `comptime` argument and a pruned branch all
//! depend on values. So each item is checked when it is first needed, and the result is kept. An
//! item that fails reports one error, and whatever needs it then fails in silence.

mod aggregate;
mod body;
mod call;
mod catalogue;
mod comptime;
mod control;
mod entry;
mod exhaustive;
mod finish;
mod function;
mod infer;
mod intrinsic;
mod item;
mod literal;
mod members;
mod mismatch;
mod module;
mod moves;
mod name;
mod operator;
mod pattern;
mod place;
mod preview;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use entry::{Checked, Checkpoint, Kept};
use function::{FunctionId, Instance, Template};
use module::{Module, ModuleId, ModulePath};
use rustc_hash::FxHashMap;

use crate::code::{Code, FrameTooBig, Input};
use crate::diagnostic::{Diagnostic, Rejection};
use crate::eval::Store;
use crate::limits;
use crate::program::{Preview, Program};
use crate::source::{Loader, Sources, Span};
use crate::syntax::ast::ItemKind;
use crate::typed::{Body, InstanceId, Origin, TooBig, Ty, Types, Value};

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

/// A compile-time value, with its origin if it is a float that was traced and fits a word.
#[derive(Clone)]
struct Evaluated {
    value: Value,
    origin: Option<Origin>,
}

impl From<Value> for Evaluated {
    fn from(value: Value) -> Evaluated {
        Evaluated { value, origin: None }
    }
}

pub struct Checker<'l> {
    loader: &'l dyn Loader,
    pub preview: Preview,
    /// The first use of the preview, in the newest of the program's own files that has one.
    beyond_rue: Option<Span>,
    /// Whether the code may be traced, or run in a behaviour that is not a target's.
    traceable: bool,
    /// The root file's folder, which imports may not leave.
    root_folder: PathBuf,
    pub sources: Sources,
    errors: Vec<Diagnostic>,
    pub types: Types,
    pub code: Code,
    pub store: Store,
    string_literals: FxHashMap<Rc<str>, u64>,

    modules: Vec<Rc<Module>>,
    /// `None` for a file with an error.
    module_ids: FxHashMap<ModulePath, Option<ModuleId>>,
    /// The value of each constant, struct and enum, by its module and its index there.
    item_values: FxHashMap<(ModuleId, usize), Progress<Evaluated>>,
    /// The items of a session's entries, by name.
    entry_items: FxHashMap<Rc<str>, (ModuleId, usize)>,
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

/// Checks and compiles the program whose root file is at `path` and holds `bytes`. If it is `traced`,
/// the events so far wait in its store.
pub fn program(
    path: &Path,
    bytes: Vec<u8>,
    loader: &dyn Loader,
    preview: Preview,
    traced: bool,
) -> std::result::Result<Program, Rejection> {
    let root_folder = path.parent().unwrap_or(path).to_owned();
    let mut checker = Checker { root_folder, preview, ..Checker::new(loader, traced) };
    checker.store.tracer.allow(if traced { u64::MAX } else { 0 });
    let root = ModulePath { in_std: false, relative: path.file_name().unwrap_or_default().into() };
    let compiled = checker.add_module(root, bytes).and_then(|root| checker.whole_program(root));
    match checker.report(compiled) {
        Some((entry, main)) => {
            let Checker { sources, types, code, store, bodies, .. } = checker;
            Ok(Program { sources, types, code, store, entry, bodies, main })
        }
        None => Err(Rejection { errors: checker.take_errors(), sources: checker.sources }),
    }
}

impl<'l> Checker<'l> {
    pub fn new(loader: &'l dyn Loader, traceable: bool) -> Self {
        Checker {
            loader,
            preview: Preview::Off,
            beyond_rue: None,
            traceable,
            root_folder: PathBuf::new(),
            sources: Sources::default(),
            errors: Vec::new(),
            types: Types::default(),
            code: Code::default(),
            store: Store::default(),
            string_literals: FxHashMap::default(),
            modules: Vec::new(),
            module_ids: FxHashMap::default(),
            item_values: FxHashMap::default(),
            entry_items: FxHashMap::default(),
            functions: Vec::new(),
            struct_functions: FxHashMap::default(),
            instances: Vec::new(),
            instance_ids: FxHashMap::default(),
            bodies: Vec::new(),
            unchecked: Vec::new(),
        }
    }

    /// The errors so far, in the order of the source.
    fn take_errors(&mut self) -> Vec<Diagnostic> {
        let mut errors = std::mem::take(&mut self.errors);
        // A mistake in a generic function is found once for each specialisation.
        errors.sort_by_key(Diagnostic::span);
        errors.dedup_by_key(|error| error.span());
        errors.truncate(limits::ERRORS);
        errors
    }

    /// The code, and what its generator reads.
    fn generator(&mut self) -> (&mut Code, Input<'_>) {
        let Checker { code, sources, types, bodies, traceable, .. } = self;
        (code, Input { sources, types, bodies, traceable: *traceable })
    }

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
        self.check_the_rest(0);
        let main = main.filter(|_| self.errors.is_empty()).ok_or(Failure::Reported)?;
        let (code, input) = self.generator();
        Ok((code.compile_function(input, main)?, main))
    }

    /// Checks the bodies that wait, and each item of the files from `next_module` on.
    fn check_the_rest(&mut self, mut next_module: usize) {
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
