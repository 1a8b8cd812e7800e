//! Modules: loading a file, and finding the file that an import names (chapter 10).

use std::io;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

use super::function::FunctionId;
use super::item::first_repeat;
use super::{Checker, Failure, Result};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::program::Preview;
use crate::source::{FileId, SourceFile, Span};
use crate::syntax::ast::{Ast, Item, ItemKind};
use crate::typed::{Ty, Value, format_named};
use crate::{limits, syntax};

static STD: Dir = include_dir!("$CARGO_MANIFEST_DIR/std");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ModuleId(pub usize);

impl ModuleId {
    pub fn value(self) -> Value {
        Value { ty: Ty::MODULE, word: self.0 as u64 }
    }
}

/// A file's path within the root file's folder, or within the standard library.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ModulePath {
    pub in_std: bool,
    pub relative: PathBuf,
}

pub struct Module {
    pub id: ModuleId,
    pub path: ModulePath,
    pub file: FileId,
    pub ast: Rc<Ast>,
    /// Whether it is an entry of a session, whose names mean the latest items of any entry.
    pub is_entry: bool,
    /// The index of the item with each name.
    pub names: FxHashMap<Rc<str>, usize>,
    /// The function that the item with each index declares.
    pub functions: FxHashMap<usize, FunctionId>,
}

impl Module {
    pub fn item(&self, name: &str) -> Option<(usize, &Item)> {
        self.names.get(name).map(|&index| (index, &self.ast.items[index]))
    }

    /// Whether it may use what `other` has not made `pub` (10.3:1).
    pub fn is_beside(&self, other: &Module) -> bool {
        self.path.in_std == other.path.in_std
            && self.path.relative.parent() == other.path.relative.parent()
    }
}

impl Checker<'_> {
    pub(super) fn add_module(&mut self, path: ModulePath, bytes: Vec<u8>) -> Result<ModuleId> {
        self.module_ids.insert(path.clone(), None);
        let file = self.add_source(&path, &bytes)?;
        let ast = syntax::parse(file, &self.sources[file].text, self.preview)?;
        self.check_syntax_tree(&ast)?;
        let indices = 0..ast.items.len();
        let id = self.add_items(path.clone(), file, (Rc::new(ast), indices), false);
        self.module_ids.insert(path, Some(id));
        Ok(id)
    }

    /// Checks the names of a file's items, and notes its use of the preview.
    pub(super) fn check_syntax_tree(&mut self, ast: &Ast) -> Result<()> {
        ast.beyond_rue.into_iter().for_each(|span| self.note_preview(span));
        check_item_names(ast, self.preview)
    }

    /// Makes a module of the items of `ast` that have these indices.
    pub(super) fn add_items(
        &mut self,
        path: ModulePath,
        file: FileId,
        (ast, indices): (Rc<Ast>, Range<usize>),
        is_entry: bool,
    ) -> ModuleId {
        let id = ModuleId(self.modules.len());
        let (mut names, mut functions) = (FxHashMap::default(), FxHashMap::default());
        for (item, index) in ast.items[indices.clone()].iter().zip(indices) {
            names.insert(Rc::clone(&item.name.text), index);
            if let ItemKind::Function(function) = &item.kind {
                functions.insert(index, self.add_function(id, function, None));
            }
        }
        self.modules.push(Rc::new(Module { id, path, file, ast, is_entry, names, functions }));
        id
    }

    pub(super) fn add_source(&mut self, path: &ModulePath, bytes: &[u8]) -> Result<FileId> {
        let shown =
            if path.in_std { Path::new("std") } else { &self.root_folder }.join(&path.relative);
        let too_long = bytes.len() > limits::SOURCE_BYTES;
        let text = String::from_utf8_lossy(if too_long { &[] } else { bytes });
        let file =
            self.sources.add(SourceFile { path: shown, text: text.into(), in_std: path.in_std });
        if too_long {
            let message =
                format!("the file is too large: the limit is {} MiB", limits::SOURCE_BYTES >> 20);
            return Err(Diagnostic::new("E9101", "C:1", Span::new(file, 0..0), message).into());
        }
        let Err(error) = std::str::from_utf8(bytes) else { return Ok(file) };
        let start = error.valid_up_to();
        let span = Span::new(file, start..start + char::REPLACEMENT_CHARACTER.len_utf8());
        let message =
            format!("unexpected character: the byte 0x{:02X} is not valid UTF-8", bytes[start]);
        Err(Diagnostic::new("E0001", "2.1:2", span, message).help("save the file as UTF-8").into())
    }

    /// The module that `@import(written)`, at `span` in `from`, names (§10.2).
    pub(super) fn import(&mut self, from: &Module, written: &str, span: Span) -> Result<ModuleId> {
        let missing = |why: &dyn std::fmt::Display| {
            Diagnostic::new(
                "E0704",
                "10.2:3",
                span,
                format!("cannot find module \"{}\": {why}", abbreviate(written)),
            )
        };
        if written == "std" {
            return self.standard_library();
        }
        let relative = beside(&from.path.relative, written)
            .ok_or_else(|| missing(&"it is outside the root file's folder"))?;
        if relative.extension().is_none() {
            let error = Diagnostic::unsupported(span, "directory modules");
            return Err(error.help("to import a file, give its name with `.rue`").into());
        }
        let path = ModulePath { in_std: from.path.in_std, relative };
        self.load(path, |error| missing(&error).into())
    }

    pub(super) fn standard_library(&mut self) -> Result<ModuleId> {
        let path = ModulePath { in_std: true, relative: "std.rue".into() };
        self.load(path, |_| unreachable!("the library is embedded"))
    }

    fn load(
        &mut self,
        path: ModulePath,
        missing: impl Fn(io::Error) -> Failure,
    ) -> Result<ModuleId> {
        if let Some(&known) = self.module_ids.get(&path) {
            return known.ok_or(Failure::Reported);
        }
        let bytes = match STD.get_file(&path.relative).filter(|_| path.in_std) {
            Some(file) => file.contents().to_vec(),
            None => self.loader.read(&self.root_folder.join(&path.relative)).map_err(missing)?,
        };
        self.add_module(path, bytes)
    }
}

/// The path that `written` has beside the file `importer`, unless it leaves the root folder.
fn beside(importer: &Path, written: &str) -> Option<PathBuf> {
    let mut path = importer.parent()?.to_owned();
    for component in Path::new(written).components() {
        match component {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir => path.pop().then_some(())?,
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(path)
}

fn check_item_names(ast: &Ast, preview: Preview) -> Result<()> {
    // 20.1:3
    let is_reserved = |name: &str| {
        Ty::builtin(name).is_some() || preview == Preview::Formats && format_named(name).is_some()
    };
    let is_type =
        |item: &Item| matches!(item.kind, ItemKind::Struct { .. } | ItemKind::Enum { .. });
    if let Some(Item { name, .. }) =
        ast.items.iter().find(|item| is_type(item) && is_reserved(&item.name.text))
    {
        return Err(Diagnostic::new(
            "E0404",
            "2.5:3",
            name.span,
            format!("reserved type name: `{name}` is built in"),
        )
        .into());
    }
    let Some((index, first)) = first_repeat(ast.items.iter().map(|item| &item.name)) else {
        return Ok(());
    };
    let Item { name, kind, .. } = &ast.items[index];
    let (code, what) = match kind {
        ItemKind::Function(_) => ("E0436", "function"),
        ItemKind::Constant { .. } => ("E0418", "constant"),
        ItemKind::Struct { .. } | ItemKind::Enum { .. } => ("E0405", "type"),
    };
    Err(super::item::duplicate(code, "6.1:8", what, name, first))
}
