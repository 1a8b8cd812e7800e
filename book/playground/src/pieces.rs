//! Text with its colours and links, in a form that a page can show without parsing it.

use binade_spec::{Reference, Spec};
use serde::Serialize;

use crate::Language;

/// A stretch of text that looks the same throughout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Piece {
    /// The text.
    pub text: String,
    /// A class of `book/theme/examples.css`, or nothing.
    pub class: &'static str,
    /// The place in the book that it names, from the root of the site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Piece {
    pub(crate) fn new(class: &'static str, text: impl Into<String>) -> Piece {
        Piece { text: text.into(), class, path: None }
    }
}

/// All of `source`, in order.
pub fn highlight(language: Language, source: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    match language {
        Language::Rue => program(source, &mut pieces),
        Language::Ops => source.split_inclusive('\n').for_each(|line| case(line, &mut pieces)),
    }
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}

fn program(source: &str, pieces: &mut Vec<Piece>) {
    let mut done = 0;
    for (range, class) in binade_interp::highlight::spans(source) {
        let text = &source[range.clone()];
        let is_expectation = text.starts_with("//=>") || text.starts_with("//~");
        pieces.push(Piece::new("", &source[done..range.start]));
        pieces.push(Piece::new(if is_expectation { "expectation" } else { class.name() }, text));
        done = range.end;
    }
    pieces.push(Piece::new("", &source[done..]));
}

/// One line of operation cases: the operation, format, behaviour, operands, answer and comment.
fn case(line: &str, pieces: &mut Vec<Piece>) {
    let (stated, comment) = line.split_at(line.find('#').unwrap_or(line.trim_end().len()));
    let (mut request, answer) = stated.split_at(stated.find("=>").unwrap_or(stated.len()));
    for class in ["function", "type", "keyword"] {
        let rest = request.trim_start().trim_start_matches(|c: char| !c.is_whitespace());
        pieces.push(Piece::new(class, &request[..request.len() - rest.len()]));
        request = rest;
    }
    let comment_class = if comment.trim().is_empty() { "" } else { "comment" };
    let rest = [("", request), ("expectation", answer), (comment_class, comment)];
    pieces.extend(rest.map(|(class, text)| Piece::new(class, text)));
}

/// The class for the parameters of an escape sequence that sets a style.
fn class_of(parameters: &str) -> &'static str {
    let class = |parameter| match parameter {
        "1" => Some("strong"),
        "2" => Some("comment"),
        "31" => Some("error"),
        "32" => Some("string"),
        "33" => Some("number"),
        "34" => Some("function"),
        "35" => Some("keyword"),
        "36" => Some("type"),
        _ => None,
    };
    // A colour wins over a weight.
    parameters.split(';').filter_map(class).min_by_key(|&class| class == "strong").unwrap_or("")
}

/// Text for a terminal, with its colours kept and its references to the book linked.
pub(crate) fn from_terminal(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for line in text.split_inclusive('\n') {
        // What looks like a clause's id in an excerpt of source is a line and a column, or a comment.
        let is_excerpt = line.contains(['╭', '│']);
        let mut stretches = line.split("\x1b[");
        let first = stretches.next().map(|text| ("", text));
        let styled = stretches.map(|stretch| stretch.split_once('m').unwrap_or(("", stretch)));
        for (parameters, text) in first.into_iter().chain(styled) {
            let (class, mut done) = (class_of(parameters), 0);
            for (range, reference) in Reference::find_all(text).filter(|_| !is_excerpt) {
                let path = Spec::embedded().site_path(&reference);
                pieces.push(Piece::new(class, &text[done..range.start]));
                pieces.push(Piece { path, ..Piece::new(class, &text[range.clone()]) });
                done = range.end;
            }
            pieces.push(Piece::new(class, &text[done..]));
        }
    }
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}

#[test]
fn a_clause_is_linked_and_a_position_is_not() {
    let pieces = from_terminal("\x1b[31merror: [E0206]:\x1b[0m 12:5\n ╭─[main.rue:12:5]\n");
    let links: Vec<_> = pieces.iter().filter_map(|piece| piece.path.as_deref()).collect();
    assert_eq!(links, ["errors/E0206.html", "arithmetic/12-rounding.html#12:5"]);
    assert_eq!(pieces[0], Piece::new("error", "error: ["));
}
