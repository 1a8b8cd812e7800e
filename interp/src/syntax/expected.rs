//! Finds a file's first syntax error, and says what was expected there.
//!
//! A tree-sitter tree shows how the parser recovered, not where it stopped. Its log does show that,
//! so a faulty file is parsed again with the log on. What could have come next is found by trying.

use std::sync::{Arc, Mutex};

use super::foreign::{self, Neighbours};
use super::literal;
use super::tokens::{Token, Tokens};
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::program::Preview;
use crate::source::{FileId, Span};

/// The end of the last token that the parser could use, unless it could use all of `text`.
fn stopping_point(text: &str) -> Option<usize> {
    // The last `process` line, which ends in the parser's position, and whether an error followed.
    let log = Arc::new(Mutex::new((String::new(), false)));
    let written = Arc::clone(&log);
    let mut parser = super::parser();
    parser.set_logger(Some(Box::new(move |_, line| {
        let (position, stopped) = &mut *written.lock().expect("the logger does not panic");
        *stopped |= line.starts_with("detect_error");
        if !*stopped && line.starts_with("process version") {
            line.clone_into(position);
        }
    })));
    super::parse_until(&mut parser, text, |_| log.lock().is_ok_and(|log| log.1));
    let log = log.lock().ok().filter(|log| log.1)?;
    let (row, column) = log.0.split_once("row:")?.1.split_once(", col:")?;
    let row_start: usize = text.split_inclusive('\n').take(row.parse().ok()?).map(str::len).sum();
    Some(row_start + column.parse::<usize>().ok()?)
}

pub fn first_error(file: FileId, text: &str, preview: Preview) -> Diagnostic {
    error_at(file, text, stopping_point(text).unwrap_or(text.len()), preview)
}

/// The error of a file whose first token past `offset` cannot stand there.
pub fn error_at(file: FileId, text: &str, offset: usize, preview: Preview) -> Diagnostic {
    let mut tokens = Tokens::new(text);
    let mut before = [Token::default(); 3];
    let mut context = Context::default();
    let found = loop {
        let token = tokens.next().unwrap_or(Token { text: "", start: before[0].end() });
        if token.text != "/*"
            && let Err(error) = check_spelling(token, token.span(file), preview)
        {
            return error;
        }
        if token.text.is_empty() || token.end() > offset {
            break token;
        }
        before = [token, before[0], before[1]];
        context.push(token.text);
    };
    let expected = context.expected();
    let span = found.span(file);
    let neighbours = Neighbours { before, found, after: tokens, expected: &expected };
    if let Some(construct) = foreign::unsupported(&neighbours) {
        return Diagnostic::unsupported(span, construct);
    }
    let wanted = match expected.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        only => only.concat(),
    };
    let shown = if found.text.is_empty() {
        "the end of the file".to_owned()
    } else {
        format!("`{}`", abbreviate(found.text))
    };
    let error =
        Diagnostic::new("E0100", "2.1:12", span, format!("expected {wanted}, found {shown}"));
    let gap = Span::new(file, before[0].end()..before[0].end());
    match foreign::hint(&neighbours) {
        Some(hint) => error.help(hint),
        None if expected.contains(&"`;`")
            && text[before[0].end()..found.start].contains(['\n', '\r']) =>
        {
            error.label(gap, "a `;` may be missing here").fix(gap, ";")
        }
        None => error,
    }
}

/// The errors that a token has by itself.
fn check_spelling(token: Token, span: Span, preview: Preview) -> Result<(), Diagnostic> {
    match token.text.chars().next() {
        Some('"') => literal::string(token.text, span).map(drop),
        _ if token.text.starts_with("b'") => literal::byte(token.text, span).map(drop),
        _ if token.is_number() => literal::number(token.text, span, preview).map(drop),
        Some(stray) if !stray.is_ascii_graphic() || "#$'\\`".contains(stray) => {
            let shown = if stray.is_ascii_graphic() {
                format!("`{stray}`")
            } else {
                format!("U+{:04X}", u32::from(stray))
            };
            let error =
                Diagnostic::new("E0001", "2.1:2", span, format!("unexpected character {shown}"));
            Err(error.help_if(foreign::character_hint(stray)))
        }
        _ => Ok(()),
    }
}

/// The tokens before an error, less those that cannot bear on what comes next: earlier items, and in
/// each open bracket what lies between the first separator and the last.
#[derive(Default)]
struct Context<'a> {
    tokens: Vec<&'a str>,
    /// For each open bracket, where its first `,` and its first `;` are.
    open: Vec<[Option<usize>; 2]>,
}

impl<'a> Context<'a> {
    fn push(&mut self, token: &'a str) {
        match (token, self.open.last_mut()) {
            ("(" | "[" | "{", _) => self.open.push([None; 2]),
            (")" | "]" | "}", _) => drop(self.open.pop()),
            ("," | ";", Some(first)) => self
                .tokens
                .truncate(*first[usize::from(token == ";")].get_or_insert(self.tokens.len())),
            ("fn" | "const" | "struct" | "enum", None) => self.tokens.clear(),
            _ => {}
        }
        self.tokens.push(token);
    }

    /// What could come next, in words. Operators, which can follow any operand, are left out.
    fn expected(&self) -> Vec<&'static str> {
        let text = self.tokens.join(" ");
        let accepts = |token: &str| {
            stopping_point(&format!("{text} {token}"))
                .is_none_or(|end| end > text.len() + token.len())
        };
        // Each probe can start its construct, and none of those before it.
        let constructs = [
            ("let", "a statement"),
            ("~", "an expression"),
            ("true", "a pattern"),
            ("bool", "a type"),
            ("x", "a name"),
            ("struct", "`fn`, `const`, `struct` or `enum`"),
            ("fn", "`fn`"),
        ];
        let construct =
            constructs.into_iter().find(|(probe, _)| accepts(probe)).map(|(_, name)| name);
        let mut expected = Vec::from_iter(construct);
        let add = |expected: &mut Vec<&'static str>, marks: &[&'static str]| {
            expected.extend(marks.iter().filter(|mark| accepts(mark.trim_matches('`'))));
        };
        add(&mut expected, &["`;`", "`,`", "`)`", "`]`", "`}`", "`:`", "`=>`", "`in`"]);
        if !accepts("*") {
            add(&mut expected, &["`=`", "`->`"]);
        }
        if construct.is_none() && (expected.is_empty() || !accepts("*")) {
            add(&mut expected, &["`{`", "`if`"]);
        }
        if expected.is_empty() {
            add(&mut expected, &["`(`", "`.`"]);
        }
        if expected.is_empty() {
            expected.push("an integer");
        }
        expected
    }
}
