//! A program that is given one entry at a time. It needs no terminal, clock or thread.
//!
//! Each entry is checked, compiled and run once. Its variables live on in the evaluator's memory.
//!
//! ```
//! use binade_interp::{Disk, Session};
//!
//! let (mut session, mut output) = (Session::new(&Disk), Vec::new());
//! let mut enter = |text| session.enter("entry".as_ref(), text, &mut output, None);
//! enter("let mut x = 0.1; fn twice(x: f64) -> f64 { x + x }").unwrap();
//! assert!(enter("x = 5.0; @panic()").is_err());
//! assert_eq!(enter("twice(x)").unwrap().value.unwrap().value.to_string(), "0.2");
//! ```

use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use binade_softfloat::Env;
use rustc_hash::FxHashMap;

use crate::check::{Checked, Checker, Checkpoint, Kept};
use crate::diagnostic::Diagnostic;
use crate::eval::{Datum, Machine, Observer, Reader, Stop};
use crate::program::{Options, Preview, Trapped};
use crate::source::{Loader, Sources, Span};
use crate::typed::{Mode, Ty};
use crate::{limits, syntax};

/// The most elements that are read of one value.
const SHOWN_PARTS: usize = 200;

/// How entries are checked and run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// The engine, the target and the step limit of each entry.
    pub options: Options,
    /// The behaviour of every float operation at run time, if it is not the target's. Literals, and
    /// all else that is evaluated at compile time, round to nearest whatever it is (20.1:4).
    pub env: Option<Env>,
    /// What an entry may use beyond Rue.
    pub preview: Preview,
}

impl Settings {
    /// The behaviour that is in force.
    pub fn env(&self) -> Env {
        self.env.unwrap_or(self.options.target.env())
    }
}

/// A value with its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed {
    /// The type, as a program would write it.
    pub ty: String,
    /// The value. A long array has only its first elements.
    pub value: Datum,
}

/// What came of an entry.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The value of its last expression, unless that is `()`.
    pub value: Option<Typed>,
    /// What its `let`s have bound.
    pub bound: Vec<(String, Typed)>,
    /// The names of its items.
    pub defined: Vec<String>,
    /// The items that use one of those and go on using its earlier definition: structs, enums, and
    /// whatever does not check against the new one.
    pub stale: Vec<String>,
    /// Where it first uses the preview.
    pub beyond_rue: Option<Span>,
    /// Whether an observer was told of all its operations.
    pub fully_traced: bool,
}

impl Entry {
    /// Its result, or else the last value that it bound.
    pub(crate) fn into_last_value(mut self) -> Option<Typed> {
        self.value.or(self.bound.pop().map(|(_, value)| value))
    }
}

/// Why an entry came to nothing. The session is then as it was before.
#[derive(Debug)]
pub enum Failure {
    /// It is ill-formed.
    Rejected(Vec<Diagnostic>),
    /// It trapped.
    Trapped(Trapped),
    /// The flag of [`Session::interrupt`] was set.
    Interrupted,
    /// It reached [`Options::step_limit`].
    OutOfSteps,
    /// It called `std.exit` with this status.
    Exited(u8),
    /// Its output could not be written.
    Output(io::Error),
}

/// Some bytes of the memory that lasts.
#[derive(Clone, Copy)]
struct Room {
    address: u64,
    size: u32,
}

/// What an entry has done that may have to be undone.
struct Journal {
    checkpoint: Checkpoint,
    /// The rooms of its own variables.
    variables: Vec<Room>,
    /// The address of each earlier variable that it may change, with a copy. Being in the machine's
    /// memory, the copy keeps its strings from being freed.
    copies: Vec<(u64, Room)>,
    result: Option<Room>,
}

/// The bindings and items of the entries so far.
pub struct Session<'l> {
    /// They may change between entries.
    pub settings: Settings,
    checker: Checker<'l>,
    kept: FxHashMap<Rc<str>, Kept>,
    /// The addresses of rooms that are no longer used, by size.
    vacant: FxHashMap<u32, Vec<u64>>,
    interrupt: Arc<AtomicBool>,
}

impl<'l> Session<'l> {
    /// A session in which only `std` is defined. `loader` gives the files that entries import.
    pub fn new(loader: &'l dyn Loader) -> Self {
        let (settings, kept, vacant, interrupt) = Default::default();
        Session { settings, checker: Checker::new(loader, true), kept, vacant, interrupt }
    }

    /// A flag that stops the running entry when it is set. Each entry starts by clearing it.
    pub fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupt)
    }

    /// Makes `flag` the one that stops the running entry, so that two sessions can share one.
    pub fn set_interrupt(&mut self, flag: Arc<AtomicBool>) {
        self.interrupt = flag;
    }

    /// The text of every entry so far, and of the files that they have imported.
    pub fn sources(&self) -> &Sources {
        &self.checker.sources
    }

    /// Whether the only fault in the syntax of `text` is that it ends too soon.
    pub fn is_incomplete(&self, text: &str) -> bool {
        syntax::is_incomplete(text, self.settings.preview)
    }

    /// The bindings, items, types and intrinsics that an entry may name, in order.
    pub fn names(&self) -> Vec<String> {
        let bound = self.kept.keys().map(|name| name.to_string());
        sorted(bound.chain(self.checker.names(self.settings.preview)).collect())
    }

    /// Whether some entry has bound or defined `name`.
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.kept.contains_key(name) || self.checker.has_entry_item(name)
    }

    /// The names that may follow `path`, such as `std.math` or `point`, and a point, in order.
    pub fn members(&mut self, path: &str) -> Vec<String> {
        self.checker.preview = self.settings.preview;
        let binding = path.split('.').next().and_then(|first| self.kept.get(first));
        sorted(self.checker.members(path, binding))
    }

    /// What each `let` has bound, by name, unless some of it has moved.
    pub fn bindings(&self) -> Vec<(String, Typed)> {
        let shown = |(name, kept): (&Rc<str>, _)| Some((name.to_string(), self.show(kept)?));
        let mut bindings: Vec<_> = self.kept.iter().filter_map(shown).collect();
        bindings.sort_by(|left, right| left.0.cmp(&right.0));
        bindings
    }

    /// Checks and runs items, statements and a last expression, in any mix. The last `;` is optional.
    /// Diagnostics show `text` as the file `name`, and its imports are beside that.
    ///
    /// # Errors
    ///
    /// If the entry does not run to its end. Only its output is then left of it.
    pub fn enter(
        &mut self,
        name: &Path,
        text: &str,
        output: &mut dyn Write,
        observer: Option<Observer>,
    ) -> Result<Entry, Failure> {
        self.transact(name, text, output, observer, true)
    }

    /// As [`enter`](Self::enter), but the session is left as it was.
    ///
    /// # Errors
    ///
    /// If the entry does not run to its end.
    pub fn try_out(
        &mut self,
        name: &Path,
        text: &str,
        output: &mut dyn Write,
        observer: Option<Observer>,
    ) -> Result<Entry, Failure> {
        self.transact(name, text, output, observer, false)
    }

    fn transact(
        &mut self,
        name: &Path,
        text: &str,
        output: &mut dyn Write,
        mut observer: Option<Observer>,
        keep: bool,
    ) -> Result<Entry, Failure> {
        self.interrupt.store(false, Ordering::Relaxed);
        self.checker.preview = self.settings.preview;
        self.checker.store.tracer.allow(if observer.is_some() { limits::TRACED_STEPS } else { 0 });
        let (variables, copies, result) = Default::default();
        let mut journal =
            Journal { checkpoint: self.checker.checkpoint(), variables, copies, result };
        let checked = self.checker.entry(name, text, &self.kept, &mut journal.checkpoint);
        observer.iter_mut().for_each(|observer| self.checker.store.tracer.tell(observer));
        let ran = checked.map_err(Failure::Rejected).and_then(|mut checked| {
            let entry = self.run(&mut checked, &mut journal, output, observer)?;
            Ok((checked, entry))
        });
        self.checker.store.tracer.allow(0);
        let (checked, outcome) = match ran {
            Ok((checked, entry)) => (keep.then_some(checked), Ok(entry)),
            Err(failure) => (None, Err(failure)),
        };
        match checked {
            Some(checked) => self.commit(checked),
            None => {
                self.checker.roll_back(&mut journal.checkpoint);
                journal.copies.iter().for_each(|&(address, copy)| self.copy(copy, address));
                journal.variables.into_iter().for_each(|room| self.vacate(room));
            }
        }
        let copies = journal.copies.into_iter().map(|(_, copy)| copy);
        copies.chain(journal.result).for_each(|room| self.vacate(room));
        outcome
    }

    /// Gives each variable of an entry its room, and runs it.
    fn run(
        &mut self,
        checked: &mut Checked,
        journal: &mut Journal,
        output: &mut dyn Write,
        observer: Option<Observer>,
    ) -> Result<Entry, Failure> {
        let root = &checked.body[checked.body.root()];
        let mut homes = Vec::new();
        for (local, variable) in &checked.used {
            homes.push((*local, variable.address));
            if variable.mode == Mode::Mutable {
                let copy = self.occupy(variable.ty, root.span)?;
                self.copy(Room { address: variable.address, ..copy }, copy.address);
                journal.copies.push((variable.address, copy));
            }
        }
        for (_, local, kept) in &mut checked.bound {
            if let (Some(local), Kept::Variable(variable)) = (local, kept) {
                let room = self.occupy(variable.ty, variable.name.span)?;
                journal.variables.push(room);
                variable.address = room.address;
                homes.push((*local, room.address));
            }
        }
        let result = *journal.result.insert(self.occupy(root.ty, root.span)?);
        let entry = self.checker.compile_entry(&checked.body, &homes).map_err(Failure::Rejected)?;
        self.execute(entry, result.address, output, observer)?;

        let fully_traced = self.checker.store.tracer.is_active();
        if !fully_traced {
            let changed = journal.copies.iter().map(|&(address, copy)| Room { address, ..copy });
            for Room { address, size } in
                changed.chain(journal.variables.iter().copied()).chain([result])
            {
                self.checker.store.tracer.forget(address..address + u64::from(size));
            }
        }
        let texts = |names: &[Rc<str>]| names.iter().map(|name| name.to_string()).collect();
        let shown =
            |(name, _, kept): &(Rc<str>, _, Kept)| Some((name.to_string(), self.show(kept)?));
        Ok(Entry {
            value: (root.ty != Ty::UNIT).then(|| self.read(root.ty, result.address)),
            bound: checked.bound.iter().filter_map(shown).collect(),
            defined: texts(&checked.defined),
            stale: sorted(texts(&checked.stale)),
            beyond_rue: checked.beyond_rue,
            fully_traced,
        })
    }

    fn execute(
        &mut self,
        entry: u32,
        result: u64,
        output: &mut dyn Write,
        observer: Option<Observer>,
    ) -> Result<(), Failure> {
        let Checker { code, types, store, sources, .. } = &mut self.checker;
        let mut machine = Machine::new(code, types, store, output, entry, result);
        machine.interrupt = Some(&self.interrupt);
        let ended = machine.run(self.settings.options, self.settings.env(), observer);
        ended.map(drop).map_err(|stop| match stop {
            Stop::Trap(trap, message) => Failure::Trapped(machine.trapped(trap, message, sources)),
            Stop::Exit(status) => Failure::Exited(status as u8),
            Stop::OutOfSteps => Failure::OutOfSteps,
            Stop::Interrupted => Failure::Interrupted,
            Stop::Output(error) => Failure::Output(error),
        })
    }

    fn commit(&mut self, Checked { used, bound, defined, .. }: Checked) {
        for (_, variable) in used {
            self.kept.insert(Rc::clone(&variable.name.text), Kept::Variable(variable));
        }
        let unbound = defined.into_iter().map(|name| (name, None));
        for (name, kept) in
            unbound.chain(bound.into_iter().map(|(name, _, kept)| (name, Some(kept))))
        {
            if let Some(Kept::Variable(earlier)) = self.kept.remove(&name) {
                self.vacate(Room {
                    address: earlier.address,
                    size: self.checker.types.size(earlier.ty),
                });
            }
            self.kept.extend(kept.map(|kept| (name, kept)));
        }
    }

    fn occupy(&mut self, ty: Ty, span: Span) -> Result<Room, Failure> {
        let size = self.checker.types.size(ty);
        let address = match self.vacant.get_mut(&size).and_then(Vec::pop) {
            Some(address) => address,
            None => {
                self.checker.reserve(size, span).map_err(|error| Failure::Rejected(vec![error]))?
            }
        };
        Ok(Room { address, size })
    }

    /// Zeros the room, so that it keeps no string alive.
    fn vacate(&mut self, Room { address, size }: Room) {
        self.checker.store.memory[address as usize..][..size as usize].fill(0);
        self.checker.store.tracer.forget(address..address + u64::from(size));
        self.vacant.entry(size).or_default().push(address);
    }

    fn copy(&mut self, from: Room, to: u64) {
        let (store, start) = (&mut self.checker.store, from.address as usize);
        store.memory.copy_within(start..start + from.size as usize, to as usize);
        store.tracer.copy(from.address, to, from.size.into());
    }

    fn reader(&self) -> Reader<'_> {
        Reader { types: &self.checker.types, store: &self.checker.store }
    }

    fn read(&self, ty: Ty, address: u64) -> Typed {
        let value = self.reader().at(ty, address, &mut { SHOWN_PARTS });
        Typed { ty: self.checker.types.name(ty), value }
    }

    fn show(&self, kept: &Kept) -> Option<Typed> {
        match kept {
            Kept::Variable(variable) => {
                variable.moved.is_empty().then(|| self.read(variable.ty, variable.address))
            }
            Kept::Known(known) => Some(Typed {
                ty: self.checker.types.name(known.ty),
                value: self.reader().word(known.ty, known.word, None, &mut 0),
            }),
        }
    }
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort_unstable();
    names.dedup();
    names
}
