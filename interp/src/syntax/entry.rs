//! Parses an entry of a session: items and statements in any order, and then perhaps an expression.
//!
//! The grammar is that of a file. So an entry is parsed twice: as a file, with its statements blanked
//! out, and as the body of a function, with its items blanked out. Blanks keep every offset.

use std::ops::Range;

use super::ast::{Ast, ExprId};
use super::lower::{self, Lowering, children, field};
use super::tokens::Tokens;
use super::{check_limits, expected, tree_of};
use crate::diagnostic::Diagnostic;
use crate::program::Preview;
use crate::source::{FileId, Span};

const OPENING: &str = "fn entry() {";
const THE_END: &str = "the end of the entry";

/// Where the items of `text` are, and whether the last is a constant that lacks its `;`.
fn find_items(file: FileId, text: &str) -> Result<(Vec<Range<usize>>, bool), Diagnostic> {
    let (mut items, mut depth) = (Vec::new(), 0_usize);
    // Where the current item or statement starts; and, past any attributes, its first word.
    let (mut start, mut word) = (None, None);
    let is_item = |word| matches!(word, Some("fn" | "const" | "struct" | "enum"));
    for token in Tokens::new(text) {
        let first = *start.get_or_insert(token.start);
        if depth == 0 && !["pub", "@copy", "@allow", "@repr"].contains(&token.text) {
            let is_argument = token.text == "(" && first < token.start;
            word = word.or((!is_argument).then_some(token.text));
        }
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => {
                depth = depth.checked_sub(1).ok_or_else(|| {
                    let message = format!("`{}` closes nothing", token.text);
                    Diagnostic::new("E0100", "2.1:12", token.span(file), message)
                })?;
            }
            _ => {}
        }
        if depth == 0 && (token.text == ";" || token.text == "}" && word != Some("const")) {
            items.extend(is_item(word).then_some(first..token.end()));
            (start, word) = (None, None);
        }
    }
    items.extend(start.filter(|_| is_item(word) || word.is_none()).map(|first| first..text.len()));
    Ok((items, word == Some("const") && depth == 0))
}

/// `text` with only its `items`, and with only the rest.
fn separate(text: &str, items: &[Range<usize>]) -> [String; 2] {
    let mut parts = [String::new(), String::new()];
    let mut items = items.iter().peekable();
    for (offset, character) in text.char_indices() {
        items.next_if(|item| item.end <= offset);
        let is_item = items.peek().is_some_and(|item| item.contains(&offset));
        let is_mark = offset == 0 && character == '\u{feff}';
        for (part, is_own) in parts.iter_mut().zip([is_item, !is_item]) {
            if is_own && !is_mark || matches!(character, '\n' | '\r') {
                part.push(character);
            } else {
                part.extend(std::iter::repeat_n(' ', character.len_utf8()));
            }
        }
    }
    parts
}

/// An error in `text` with `shift` bytes before it and others after, as an error in `text`.
fn relocate(error: &Diagnostic, shift: usize, text: &str) -> Diagnostic {
    let end = Tokens::new(text).last().map_or(0, |token| token.end() as u32);
    let within = |offset: u32| offset.saturating_sub(shift as u32).min(end);
    let moved = |span: Span| Span { start: within(span.start), end: within(span.end), ..span };
    let span = moved(error.span());
    if span.start == end
        && let Some((wanted, _)) = error.message.split_once(", found ")
    {
        return Diagnostic::new(
            error.code,
            error.clause,
            span,
            format!("{wanted}, found {THE_END}"),
        );
    }
    let bare = Diagnostic::new(error.code, error.clause, span, error.message.clone());
    let labelled = error.labels[1..].iter().fold(bare, |error, label| {
        error.label(moved(label.span), label.text.clone().unwrap_or_default())
    });
    let helped = error.helps.iter().fold(labelled, Diagnostic::help);
    error.fix.iter().fold(helped, |error, fix| error.fix(moved(fix.span), &fix.replacement))
}

/// The syntax tree of an entry, with the block of its statements. Its last `;` is optional.
pub fn parse_entry(
    file: FileId,
    text: &str,
    preview: Preview,
) -> Result<(Ast, ExprId), Diagnostic> {
    check_limits(file, text)?;
    let (items, lacks_semicolon) = find_items(file, text)?;
    let [mut items, statements] = separate(text, &items);
    items += if lacks_semicolon { "\n;" } else { "" };
    let first_error =
        |source: &str, shift| relocate(&expected::first_error(file, source, preview), shift, text);
    let bodies = ["\n}", "\n;}"].map(|closing| [OPENING, &statements, closing].concat());
    let body = bodies.iter().find_map(|source| Some((source, tree_of(source)?)));
    let (tree, (source, body)) = match (tree_of(&items), body) {
        (Some(tree), Some(body)) => (tree, body),
        (tree, body) => {
            let in_items = tree.is_none().then(|| first_error(&items, 0));
            let in_body = body.is_none().then(|| first_error(&bodies[0], OPENING.len()));
            let errors = in_items.into_iter().chain(in_body);
            return Err(errors.min_by_key(Diagnostic::span).expect("one of them has failed"));
        }
    };
    let own = OPENING.len()..OPENING.len() + text.len();
    let ast = Ast {
        imports_std: true,
        ..lower::file(file, &items, 0..text.len(), tree.root_node(), preview)?
    };
    let mut lowering = Lowering::new(file, source, own, preview, ast);
    let block = lowering.expression(field(children(body.root_node())[0], "body"))?;
    Ok((lowering.ast, block))
}

/// Whether the only fault of `text` is that it ends too soon.
pub fn is_incomplete(text: &str, preview: Preview) -> bool {
    parse_entry(FileId(0), text, preview).is_err_and(|error| error.message.ends_with(THE_END))
}
