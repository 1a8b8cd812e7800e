//! The REPL at a terminal: line editing, history, completion, colours and Ctrl-C.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::atomic::Ordering;

use binade_interp::repl::{Repl, Status, highlighted};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Context, Editor, Helper};

use crate::{answer, has_colours};

/// In the home folder.
const HISTORY_FILE: &str = ".binade_history";
const HISTORY_ENTRIES: usize = 1000;

struct Assistant<'a, 'l>(&'a RefCell<Repl<'l>>);

impl Helper for Assistant<'_, '_> {}

impl Hinter for Assistant<'_, '_> {
    type Hint = String;
}

impl Completer for Assistant<'_, '_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        if line.starts_with(":load ") {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let (start, words) = self.0.borrow_mut().complete(line, cursor);
        Ok((
            start,
            words
                .into_iter()
                .map(|word| Pair { display: word.clone(), replacement: word })
                .collect(),
        ))
    }
}

impl Highlighter for Assistant<'_, '_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        highlighted(line).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Assistant<'_, '_> {
    /// Two blank lines submit an entry as it is, to hear what it lacks.
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on =
            !context.input().ends_with("\n\n") && self.0.borrow().is_unfinished(context.input());
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

/// Reads and answers entries until the user leaves, and gives the exit status.
pub fn converse(repl: Repl) -> rustyline::Result<u8> {
    let interrupt = repl.interrupt();
    let stop = move || {
        // The terminal has echoed `^C`, with no line end.
        let _ = writeln!(io::stderr());
        interrupt.store(true, Ordering::Relaxed);
    };
    ctrlc::set_handler(stop).map_err(io::Error::other)?;
    let config = Config::builder()
        .auto_add_history(true)
        .max_history_size(HISTORY_ENTRIES)?
        .completion_type(CompletionType::List)
        .color_mode(if has_colours() { ColorMode::Enabled } else { ColorMode::Disabled })
        .build();
    let repl = RefCell::new(repl);
    let mut editor = Editor::<Assistant, FileHistory>::with_config(config)?;
    editor.set_helper(Some(Assistant(&repl)));
    // The REPL works without its history file, which may be missing or read-only.
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    let _ = history.as_ref().map(|file| editor.load_history(file));

    writeln!(
        io::stdout(),
        "Binade {}. Try `:why 0.1 + 0.2 == 0.3`, or `:help`.",
        env!("CARGO_PKG_VERSION")
    )?;
    loop {
        let prompt = repl.borrow().prompt();
        let input = match editor.readline(&prompt) {
            Ok(input) => input,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(0),
            Err(error) => return Err(error),
        };
        let _ = history.as_ref().map(|file| editor.append_history(file));
        let mut repl = repl.borrow_mut();
        if let Some((columns, _)) = editor.dimensions() {
            repl.set_width(columns.into());
        }
        if let Status::Quit(status) = answer(&mut repl, &input)? {
            return Ok(status);
        }
    }
}
