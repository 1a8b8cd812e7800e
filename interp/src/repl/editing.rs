//! What a line editor asks of the REPL: whether an entry is whole, how to complete it, and its colours.

use binade_softfloat::catalogue::DIRECTIONS;
use binade_spec::{Page, Spec};

use super::Repl;
use super::commands::{Argument, COMMANDS, split};
use super::settings::{SWITCH, env_words};
use crate::inspect::formats;
use crate::layout::{Ink, Screen};
use crate::syntax::tokens::Tokens;
use crate::{Engine, Style, Target, highlight, limits};

const KEYWORDS: [&str; 18] = [
    "borrow", "break", "comptime", "const", "continue", "else", "enum", "false", "fn", "for",
    "inout", "let", "loop", "match", "return", "struct", "true", "while",
];

/// Where the Rue source in `input` starts, if it has any.
fn source_start(input: &str) -> Option<usize> {
    match input.trim_start().strip_prefix(':').map(split) {
        None => Some(0),
        Some((Ok(command), rest)) if command.argument == Argument::Source => {
            Some(input.len() - rest.len())
        }
        Some(_) => None,
    }
}

/// `input`, which is a command or source, with ANSI colours.
pub fn highlighted(input: &str) -> String {
    let (command, source) = input.split_at(source_start(input).unwrap_or(input.len()));
    Screen::new(Style::Coloured).paint(Ink::Bold, command) + &highlight::coloured(source)
}

impl Repl<'_> {
    /// Whether more lines could complete `input`.
    pub fn is_unfinished(&self, input: &str) -> bool {
        source_start(input).is_some_and(|start| self.session.is_incomplete(&input[start..]))
    }

    /// Where the word that ends at the byte `cursor` starts, and the words that could be meant.
    pub fn complete(&mut self, line: &str, cursor: usize) -> (usize, Vec<String>) {
        let before = &line[..line.floor_char_boundary(cursor)];
        let start_of = |text: &str, also: &[char]| {
            text.trim_end_matches(|letter: char| {
                letter.is_ascii_alphanumeric() || also.contains(&letter)
            })
            .len()
        };
        let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let (start, mut words): (usize, Vec<String>) = match before
            .trim_start()
            .strip_prefix(':')
            .map(split)
        {
            Some((_, "")) => (start_of(before, &[]), owned(&COMMANDS.map(|command| command.name))),
            Some((command, _)) if source_start(before).is_none() => {
                let words = match command.map(|command| command.name) {
                    Ok("round") => owned(&DIRECTIONS.map(|(word, _)| word)),
                    Ok("env") => env_words().map(str::to_owned).collect(),
                    Ok("target") => owned(&Target::NAMED.map(|(word, _)| word)),
                    Ok("engine") => owned(&Engine::NAMED.map(|(word, _)| word)),
                    Ok("strict") => owned(&SWITCH.map(|(word, _)| word)),
                    Ok("explain") => {
                        let codes = Spec::embedded().pages().iter().filter_map(Page::error_code);
                        codes
                            .map(str::to_owned)
                            .chain(Spec::embedded().clauses().map(|clause| clause.id.clone()))
                            .chain(
                                self.session
                                    .names()
                                    .into_iter()
                                    .filter(|name| name.starts_with('@')),
                            )
                            .chain(formats().map(|(name, _)| name.to_owned()))
                            .collect()
                    }
                    Ok("help") => owned(&COMMANDS.map(|command| command.name)),
                    _ => Vec::new(),
                };
                (start_of(before, &['_', '-', '.', ':', '@']), words)
            }
            _ => {
                let start = start_of(before, &['_', '@']);
                match before[..start].strip_suffix('.') {
                    Some(path) => {
                        (start, self.session.members(&path[start_of(path, &['_', '.'])..]))
                    }
                    None => (start, [self.session.names(), owned(&KEYWORDS)].concat()),
                }
            }
        };
        words.retain(|word| word.starts_with(&before[start..]));
        words.sort();
        words.dedup();
        (start, words)
    }
}

/// Joins the lines of a script into entries.
#[derive(Default)]
pub struct Lines {
    pending: String,
    open_brackets: isize,
}

impl Lines {
    /// Adds a line, with its end. Gives the entry if that makes it whole, or too long to be accepted.
    pub fn push(&mut self, line: &str, repl: &Repl) -> Option<String> {
        let line = if self.pending.is_empty() { line.trim_start_matches('\u{feff}') } else { line };
        self.pending += line;
        // Counting brackets spares a long definition from being parsed at every line.
        for token in Tokens::new(line) {
            self.open_brackets +=
                isize::from("([{".contains(token.text)) - isize::from(")]}".contains(token.text));
        }
        let is_open = self.open_brackets > 0 && source_start(&self.pending).is_some();
        let goes_on = self.pending.len() <= limits::SOURCE_BYTES
            && (is_open || repl.is_unfinished(&self.pending));
        (!goes_on).then(|| std::mem::take(self).finish())
    }

    /// What is left at the end of the script.
    pub fn finish(self) -> String {
        self.pending
    }
}
