//! The REPL, with no terminal: an entry goes in and text comes out.
//!
//! ```
//! use binade_interp::repl::Repl;
//! use binade_interp::{Disk, Style};
//!
//! let (mut repl, mut output) = (Repl::new(&Disk, Style::Plain), Vec::new());
//! repl.enter("let tenth = 0.1", &mut output)?;
//! repl.enter("tenth * 3.0", &mut output)?;
//! assert_eq!(output, b"tenth: f64 = 0.1\n0.30000000000000004: f64\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod commands;
mod editing;
mod history;
mod questions;
mod settings;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use commands::explanation;
pub use editing::{Lines, highlighted};
use history::{History, Input};

use crate::layout::{Ink, Screen, printable, shortened};
use crate::{Entry, Failure, Loader, Preview, Session, Settings, Sources, Style, Typed};

/// How an entry ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It did what it says.
    Done,
    /// It was refused or interrupted, and changed nothing.
    Failed,
    /// It trapped, and changed nothing.
    Trapped,
    /// It was `:quit`, or it called `std.exit` with this status.
    Quit(u8),
}

/// Why an entry did not end with [`Status::Done`].
enum Stop {
    /// With what to tell the user.
    Ended(Status, String),
    Output(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Output(error)
    }
}

/// A session, and the commands that look into it.
pub struct Repl<'l> {
    session: Session<'l>,
    loader: &'l dyn Loader,
    screen: Screen,
    history: History,
    /// The result of the last entry, or else the last value that it bound.
    last_value: Option<Typed>,
    /// What has been asked about, or has trapped, since the last entry that was kept.
    last_question: Option<Input>,
    /// The code of the last error, or the clause of the last trap.
    last_topic: Option<&'static str>,
    /// What there is to say about this entry besides its result.
    notes: String,
    entries: usize,
}

impl<'l> Repl<'l> {
    /// An empty session with the `formats` preview on. `loader` serves `:load` and `@import`.
    pub fn new(loader: &'l dyn Loader, style: Style) -> Repl<'l> {
        let mut session = Session::new(loader);
        session.settings.preview = Preview::Formats;
        Repl {
            session,
            loader,
            screen: Screen::new(style),
            history: History::default(),
            last_value: None,
            last_question: None,
            last_topic: None,
            notes: String::new(),
            entries: 0,
        }
    }

    /// Sets the columns at which paragraphs wrap. There are 80 at first.
    pub fn set_width(&mut self, columns: usize) {
        self.screen.width = columns;
    }

    /// The settings under which the next entry runs.
    pub fn settings(&mut self) -> &mut Settings {
        &mut self.session.settings
    }

    /// A flag that, once set, stops the entry that is running.
    pub fn interrupt(&self) -> Arc<AtomicBool> {
        self.session.interrupt()
    }

    /// Runs a command or an entry, and writes everything that it has to say.
    ///
    /// # Errors
    ///
    /// If writing to `output` fails.
    pub fn enter(&mut self, input: &str, output: &mut dyn Write) -> io::Result<Status> {
        let (status, remarks) = self.enter_apart(input, output)?;
        output.write_all(remarks.as_bytes())?;
        Ok(status)
    }

    /// As [`enter`](Self::enter), but gives back the errors and notes, and writes only the results.
    ///
    /// # Errors
    ///
    /// If writing to `output` fails.
    pub fn enter_apart(
        &mut self,
        input: &str,
        output: &mut dyn Write,
    ) -> io::Result<(Status, String)> {
        let input = input.trim_start_matches('\u{feff}').trim();
        let answer = match input.strip_prefix(':') {
            Some(command) => self.command(command, output),
            None if crate::syntax::tokens::Tokens::new(input).next().is_none() => Ok(String::new()),
            None if matches!(input, "help" | "quit" | "exit") && !self.session.defines(input) => {
                Err(self.refusal("a command starts with a colon: try :help or :quit"))
            }
            None => {
                let input = self.typed(input);
                self.evaluate(input, output)
            }
        };
        let notes = std::mem::take(&mut self.notes);
        match answer {
            Ok(text) => output.write_all(text.as_bytes()).map(|()| (Status::Done, notes)),
            Err(Stop::Ended(status, text)) => Ok((status, text)),
            Err(Stop::Output(error)) => Err(error),
        }
    }

    /// Text that the user typed, under a name of its own.
    fn typed(&mut self, text: &str) -> Input {
        self.entries += 1;
        let name = PathBuf::from(format!("<entry {}>", self.entries));
        Input { name, text: text.to_owned(), settings: self.session.settings }
    }

    /// Runs an entry and keeps what it defines. Gives the text of its result.
    fn evaluate(&mut self, input: Input, output: &mut dyn Write) -> Result<String, Stop> {
        let entry = self.session.enter(&input.name, &input.text, output, None);
        if let Err(Failure::Trapped(_)) = entry {
            self.last_question = Some(input.clone());
        }
        let entry = self.settle(entry, None)?;
        self.history.push(input, &entry);

        let mut text = String::new();
        if !entry.defined.is_empty() {
            let defined = self.screen.paint(Ink::Dim, "defined ");
            text += &self.screen.paragraph(&defined, &entry.defined.join(", "));
        }
        // An entry with a result shows that alone.
        for (name, Typed { ty, value }) in entry.bound.iter().filter(|_| entry.value.is_none()) {
            text += &format!("{name}: {} = {value}\n", self.screen.paint(Ink::Yellow, ty));
        }
        if let Some(Typed { ty, value }) = &entry.value {
            let value = self.screen.paint(Ink::Bold, value);
            text += &format!("{value}: {}\n", self.screen.paint(Ink::Yellow, ty));
        }
        if !entry.stale.is_empty() {
            let stale = entry.stale.join(", ");
            self.note(&format!(
                "these do not fit the new definition, so they keep using the old: {stale}"
            ));
        }
        (self.last_value, self.last_question) = (entry.into_last_value(), None);
        Ok(text)
    }

    /// Says what went wrong with an entry, or that it went beyond Rue. Its source is in the session's
    /// own files unless others are given.
    fn settle(
        &mut self,
        entry: Result<Entry, Failure>,
        sources: Option<&Sources>,
    ) -> Result<Entry, Stop> {
        let (sources, screen) = (sources.unwrap_or(self.session.sources()), self.screen);
        match entry {
            Ok(entry) => {
                if let Some(span) = entry.beyond_rue {
                    let first_line = sources.text(span).lines().next().unwrap_or_default();
                    let source = shortened(first_line, 24);
                    self.note(&format!("`{source}` is beyond Rue, in the formats preview"));
                }
                Ok(entry)
            }
            Err(Failure::Rejected(errors)) => {
                self.last_topic = errors.first().map(|error| error.code);
                let texts: Vec<String> =
                    errors.iter().map(|error| error.on_screen(sources, screen)).collect();
                Err(Stop::Ended(Status::Failed, texts.join("\n")))
            }
            Err(Failure::Trapped(trapped)) => {
                self.last_topic = Some(trapped.trap.clause());
                Err(Stop::Ended(Status::Trapped, trapped.diagnostic().on_screen(sources, screen)))
            }
            Err(Failure::Interrupted) => {
                Err(self.refusal("interrupted; the entry has changed nothing"))
            }
            Err(Failure::OutOfSteps) => {
                Err(self.refusal("out of steps; the entry has changed nothing"))
            }
            Err(Failure::Exited(status)) => Err(Stop::Ended(Status::Quit(status), String::new())),
            Err(Failure::Output(error)) => Err(error.into()),
        }
    }

    fn note(&mut self, text: &str) {
        self.notes +=
            &self.screen.paragraph(&self.screen.paint(Ink::Dim, "note: "), &printable(text));
    }

    fn refusal(&self, text: &str) -> Stop {
        Stop::Ended(
            Status::Failed,
            self.screen.paragraph(&self.screen.paint(Ink::Red, "error: "), &printable(text)),
        )
    }
}
