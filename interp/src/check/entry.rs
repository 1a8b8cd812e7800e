//! Checks an entry of a session against all that came before it.
//!
//! The items of every entry share one table of names. When a name is defined again, the functions
//! and constants that mention it are checked afresh, so that they use the new definition.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Binding, BodyChecker, Environment, Phase};
use super::module::{ModuleId, ModulePath};
use super::{Checker, Failure, Progress, Result, moves};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};
use crate::syntax::ast::{Ast, ExprId, ExprKind, Item, ItemKind, Mode, Name, Statement};
use crate::syntax::{self, tokens::Tokens};
use crate::typed::{Body, Local, LocalId, Node, NodeKind, Ty, Value};

/// A variable that outlasts its entry.
#[derive(Clone)]
pub struct Variable {
    pub name: Name,
    pub mode: Mode,
    pub ty: Ty,
    pub address: u64,
    pub moved: moves::Parts,
}

/// What a `let` of an earlier entry has bound.
#[derive(Clone)]
pub enum Kept {
    Variable(Variable),
    /// A type or a module.
    Known(Value),
}

/// An entry that has passed every check.
#[derive(Default)]
pub struct Checked {
    pub body: Body,
    /// The earlier variables that it mentions, as they will be when it has run.
    pub used: Vec<(LocalId, Variable)>,
    /// What its own `let`s leave bound. A variable has its local, and as yet no address.
    pub bound: Vec<(Rc<str>, Option<LocalId>, Kept)>,
    pub defined: Vec<Rc<str>>,
    /// The items that go on using an earlier definition of something that it defines.
    pub stale: Vec<Rc<str>>,
    pub beyond_rue: Option<Span>,
}

/// An item of some entry: its module, and its index there.
type ItemId = (ModuleId, usize);

/// What is needed to take back an entry.
pub struct Checkpoint {
    instances: usize,
    /// Each name that has been defined since, with what it meant.
    replaced: Vec<(Rc<str>, Option<ItemId>)>,
}

/// An entry as it was parsed.
struct Parsed {
    path: ModulePath,
    file: FileId,
    ast: Rc<Ast>,
    block: ExprId,
}

impl Checker<'_> {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { instances: self.instances.len(), replaced: Vec::new() }
    }

    /// Forgets the definitions since `checkpoint`, and each failure, which would next be silent.
    pub fn roll_back(&mut self, checkpoint: &mut Checkpoint) {
        for (name, earlier) in checkpoint.replaced.drain(..).rev() {
            match earlier {
                Some(item) => self.entry_items.insert(name, item),
                None => self.entry_items.remove(&name),
            };
        }
        self.unchecked.clear();
        self.instance_ids
            .retain(|_, id| id.is_some_and(|id| (id.0 as usize) < checkpoint.instances));
        self.item_values.retain(|_, progress| matches!(progress, Progress::Done(_)));
    }

    /// Checks the entry `text`, which diagnostics show as the file `path`.
    pub fn entry(
        &mut self,
        path: &Path,
        text: &str,
        kept: &FxHashMap<Rc<str>, Kept>,
        checkpoint: &mut Checkpoint,
    ) -> std::result::Result<Checked, Vec<Diagnostic>> {
        self.root_folder = path.parent().unwrap_or(path).to_owned();
        self.beyond_rue = None;
        let parsed = self.parse_entry(path, text);
        let parsed = self.report(parsed).ok_or_else(|| self.take_errors())?;
        let (mut dependents, mut stale) = self.dependents(&parsed.ast);
        loop {
            // A file is read again by each entry that imports it, since it may have been edited.
            self.module_ids.retain(|path, _| path.in_std);
            let checked = self.attempt(&parsed, &dependents, kept, checkpoint);
            let errors = self.take_errors();
            if let Some(checked) = checked.filter(|_| errors.is_empty()) {
                let names = stale.iter().map(|&item| Rc::clone(&self.entry_item(item).name.text));
                return Ok(Checked { stale: names.collect(), ..checked });
            }
            self.roll_back(checkpoint);
            let is_at_fault = |item: &mut ItemId| {
                let whole = self.entry_item(*item).span;
                let is_within = |at: Span| {
                    at.file == whole.file && whole.range().contains(&(at.start as usize))
                };
                errors.iter().any(|error| is_within(error.span()))
            };
            let known = stale.len();
            stale.extend(dependents.extract_if(.., is_at_fault));
            if stale.len() == known {
                return Err(errors);
            }
        }
    }

    /// Compiles what [`entry`](Self::entry) gave. `homes` has the addresses of its lasting variables.
    pub fn compile_entry(
        &mut self,
        body: &Body,
        homes: &[(LocalId, u64)],
    ) -> std::result::Result<u32, Vec<Diagnostic>> {
        let (code, input) = self.generator();
        let entry = code.compile_entry(input, body, homes).map_err(Failure::from);
        self.report(entry).ok_or_else(|| self.take_errors())
    }

    fn parse_entry(&mut self, path: &Path, text: &str) -> Result<Parsed> {
        let path =
            ModulePath { in_std: false, relative: path.file_name().unwrap_or_default().into() };
        let file = self.add_source(&path, text.as_bytes())?;
        let (ast, block) = syntax::parse_entry(file, text, self.preview)?;
        self.check_syntax_tree(&ast)?;
        Ok(Parsed { path, file, ast: Rc::new(ast), block })
    }

    fn entry_item(&self, (module, index): ItemId) -> &Item {
        &self.modules[module.0].ast.items[index]
    }

    /// The functions and constants that mention what `ast` defines again, or mention one that does.
    /// Then the structs and enums that do, which stay as they are because variables may have their types.
    fn dependents(&self, ast: &Ast) -> (Vec<ItemId>, Vec<ItemId>) {
        let mut seen: FxHashSet<&str> = ast.items.iter().map(|item| &*item.name.text).collect();
        let mut changed = seen.clone();
        changed.retain(|&name| self.entry_items.contains_key(name));
        let (mut dependents, mut types) = (Vec::new(), Vec::new());
        while !changed.is_empty() {
            let last = std::mem::take(&mut changed);
            for (name, &id) in &self.entry_items {
                let item = self.entry_item(id);
                let mut words = Tokens::new(self.sources.text(item.span));
                if seen.contains(&**name) || !words.any(|word| last.contains(word.text)) {
                    continue;
                }
                seen.insert(name);
                if matches!(item.kind, ItemKind::Function(_) | ItemKind::Constant { .. }) {
                    changed.insert(name);
                    dependents.push(id);
                } else {
                    types.push(id);
                }
            }
        }
        (dependents, types)
    }

    /// Makes the names of a module's items mean those items.
    fn define(&mut self, module: ModuleId, checkpoint: &mut Checkpoint) {
        for (name, &index) in &self.modules[module.0].names {
            let earlier = self.entry_items.insert(Rc::clone(name), (module, index));
            checkpoint.replaced.push((Rc::clone(name), earlier));
        }
    }

    fn attempt(
        &mut self,
        Parsed { path, file, ast, block }: &Parsed,
        dependents: &[ItemId],
        kept: &FxHashMap<Rc<str>, Kept>,
        checkpoint: &mut Checkpoint,
    ) -> Option<Checked> {
        let own = self.add_items(path.clone(), *file, (Rc::clone(ast), 0..ast.items.len()), true);
        self.define(own, checkpoint);
        for &(module, index) in dependents {
            let old = Rc::clone(&self.modules[module.0]);
            let item = (Rc::clone(&old.ast), index..index + 1);
            let again = self.add_items(old.path.clone(), old.file, item, true);
            self.define(again, checkpoint);
        }
        let module = Rc::clone(&self.modules[own.0]);
        let checked = BodyChecker::new(self, &module, Environment::default(), Phase::Body)
            .entry(*block, kept);
        let checked = self.report(checked);
        self.check_the_rest(own.0);
        let checked = checked?;
        let is_previewed = |node: &&Node| self.types.is_preview_format(node.ty);
        let by_type = checked.body.nodes.iter().find(is_previewed).map(|node| node.span);
        Some(Checked {
            defined: ast.items.iter().map(|item| Rc::clone(&item.name.text)).collect(),
            beyond_rue: self.beyond_rue.filter(|span| span.file >= *file).or(by_type),
            ..checked
        })
    }
}

impl BodyChecker<'_, '_> {
    /// Brings into scope each earlier binding that the entry mentions, and does not define anew.
    fn recall(&mut self, kept: &FxHashMap<Rc<str>, Kept>) -> Vec<(LocalId, Variable)> {
        let mut used = Vec::new();
        for expression in &self.ast.expressions {
            let ExprKind::Name(name) = &expression.kind else { continue };
            match kept.get(&name.text) {
                _ if self.binding(name).is_some() || self.module.item(&name.text).is_some() => {}
                Some(Kept::Known(value)) => self.bind(name, Binding::Known(*value)),
                Some(Kept::Variable(variable)) => {
                    let term = self.known(variable.ty);
                    let local = self.declare(&variable.name, variable.mode, term);
                    self.body.locals[local.0 as usize].ty = variable.ty;
                    used.push((local, variable.clone()));
                }
                None => {}
            }
        }
        used
    }

    fn entry(mut self, block: ExprId, kept: &FxHashMap<Rc<str>, Kept>) -> Result<Checked> {
        let (mut used, span) = (self.recall(kept), self.ast[block].span);
        let ExprKind::Block { statements, tail } = &self.ast[block].kind else {
            unreachable!("an entry is a block")
        };
        let root = self.block(statements, *tail, None, span)?;
        if let Some(node) =
            self.body.nodes.iter().find(|node| matches!(node.kind, NodeKind::Return(_)))
        {
            let error =
                Diagnostic::new("E0100", "4.9:1", node.span, "`return` outside of a function");
            return Err(error.into());
        }
        self.finish(root)?;

        let mut seen = FxHashSet::default();
        let names = statements.iter().filter_map(|statement| match statement {
            Statement::Let { name: Some(name), .. } if seen.insert(&name.text) => Some(name),
            _ => None,
        });
        let bindings: Vec<_> = names.filter_map(|name| Some((name, self.binding(name)?))).collect();
        let mut moved: FxHashMap<LocalId, moves::Parts> =
            used.iter().map(|(local, variable)| (*local, variable.moved.clone())).collect();
        for (_, binding) in &bindings {
            if let Binding::Variable(local) = binding {
                moved.insert(*local, Vec::new());
            }
        }
        moves::check_entry(&self.body, self.types(), &mut moved)?;
        used.iter_mut().for_each(|(local, variable)| variable.moved.clone_from(&moved[local]));
        let keep = |(name, binding): (&Name, Binding)| match binding {
            Binding::Known(value) => (Rc::clone(&name.text), None, Kept::Known(value)),
            Binding::Variable(local) => {
                let Local { ref name, mode, ty } = self.body[local];
                let moved = moved[&local].clone();
                let variable = Variable { name: name.clone(), mode, ty, address: 0, moved };
                (Rc::clone(&name.text), Some(local), Kept::Variable(variable))
            }
        };
        let bound = bindings.into_iter().map(keep).collect();
        Ok(Checked { body: self.body, used, bound, ..Checked::default() })
    }
}
