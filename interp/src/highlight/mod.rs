//! Syntax highlighting, from the grammar's own queries.
//!
//! ```
//! use binade_interp::highlight::{Class, spans};
//!
//! assert_eq!(spans("let x = 0.5;"), [(0..3, Class::Keyword), (8..11, Class::Number)]);
//! ```

mod query;

use std::ops::Range;
use std::sync::LazyLock;

use query::{Capture, Query};
use tree_sitter::{Node, Tree};

use crate::layout::{Ink, Screen};
use crate::{Style, syntax};

/// What a piece of source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A comment.
    Comment,
    /// A string or a byte.
    String,
    /// A number.
    Number,
    /// `true` or `false`.
    Constant,
    /// A name that starts with `@`.
    Intrinsic,
    /// `self`.
    Variable,
    /// The name of a type.
    Type,
    /// The name of a function.
    Function,
    /// A keyword.
    Keyword,
}

/// Each class, in order, with its name, the start of the names of its captures, and its colour.
const CLASSES: [(Class, &str, &str, Ink); 9] = [
    (Class::Comment, "comment", "comment", Ink::Dim),
    (Class::String, "string", "string", Ink::Green),
    (Class::Number, "number", "number", Ink::Cyan),
    (Class::Constant, "constant", "constant", Ink::Cyan),
    (Class::Intrinsic, "intrinsic", "function.builtin", Ink::Blue),
    (Class::Variable, "variable", "variable", Ink::Magenta),
    (Class::Type, "type", "type", Ink::Yellow),
    (Class::Function, "function", "function", Ink::Blue),
    (Class::Keyword, "keyword", "keyword", Ink::Magenta),
];

impl Class {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        CLASSES[self as usize].1
    }
}

static QUERY: LazyLock<Query> = LazyLock::new(|| {
    let parser = syntax::parser();
    let language = parser.language().expect("the parser has its language");
    Query::new(language.clone(), include_str!("../../grammar/queries/highlights.scm"))
        .expect("the queries were written for this grammar")
});

/// What may be put about a text to make a file of it: nothing for items, and a function for statements.
const SURROUNDINGS: [(&str, &str); 2] = [("", ""), ("fn f() {", "\n;}")];

/// How many of the bytes under `node` the parser could make no sense of.
fn misread(node: Node) -> usize {
    let size = |part: Node| if part.is_error() { part.byte_range().len() } else { 0 };
    size(node).max(node.children(&mut node.walk()).map(size).sum())
}

/// The classified parts of `source`, in order and not overlapping. It may be a file, statements or an
/// expression, and may be unfinished or wrong.
pub fn spans(source: &str) -> Vec<(Range<usize>, Class)> {
    let mut parser = syntax::parser();
    let mut readings: Vec<(Tree, String, usize)> = Vec::new();
    for (before, after) in SURROUNDINGS {
        if readings.iter().all(|(tree, ..)| tree.root_node().has_error()) {
            let text = [before, source, after].concat();
            readings.extend(parser.parse(&text, None).map(|tree| (tree, text, before.len())));
        }
    }
    let best = readings.iter().rev().min_by_key(|(tree, ..)| misread(tree.root_node()));
    let Some((tree, text, offset)) = best else { return Vec::new() };

    let mut found = Vec::new();
    for Capture { name, pattern, range } in QUERY.captures(tree.root_node(), text) {
        let class = CLASSES.iter().find(|(_, _, prefix, _)| name.starts_with(prefix));
        if *offset <= range.start && !range.is_empty() && range.end - offset <= source.len() {
            let range = range.start - offset..range.end - offset;
            found.extend(class.map(|&(class, ..)| (range, pattern, class)));
        }
    }
    // Where captures overlap, the first pattern wins.
    found.sort_by_key(|(range, pattern, _)| (range.start, *pattern));
    found.dedup_by(|(later, ..), (earlier, ..)| later.start < earlier.end);
    found.into_iter().map(|(range, _, class)| (range, class)).collect()
}

/// `source` with ANSI colours.
pub fn coloured(source: &str) -> String {
    let (screen, mut text, mut written) = (Screen::new(Style::Coloured), String::new(), 0);
    for (range, class) in spans(source) {
        text += &source[written..range.start];
        written = range.end;
        text += &screen.paint(CLASSES[class as usize].3, &source[range]);
    }
    text + &source[written..]
}
