//! From source text to a syntax tree, by way of the tree-sitter grammar.

pub mod ast;
mod entry;
mod expected;
mod expression;
mod foreign;
mod literal;
mod lower;
pub mod tokens;

use std::ops::ControlFlow;

use ast::Ast;
pub use entry::{is_incomplete, parse_entry};
pub use literal::NEEDS_PREVIEW;
use tokens::{Token, Tokens};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::program::Preview;
use crate::source::{FileId, Span};

#[expect(unsafe_code, reason = "the binding to the generated parser")]
pub fn parser() -> Parser {
    unsafe extern "C" {
        fn tree_sitter_rue() -> *const ();
    }
    // SAFETY: the tree-sitter generator made this function, and it returns a language.
    let language = unsafe { tree_sitter_language::LanguageFn::from_raw(tree_sitter_rue) };
    let mut parser = Parser::new();
    parser.set_language(&language.into()).expect("the parser was generated for this runtime");
    parser
}

/// Parses `text`, and gives up soon after `give_up` says to.
fn parse_until(
    parser: &mut Parser,
    text: &str,
    give_up: impl Fn(&ParseState) -> bool,
) -> Option<Tree> {
    let mut progress = |state: &ParseState| {
        if give_up(state) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(
        &mut |offset, _| &text.as_bytes()[offset.min(text.len())..],
        None,
        Some(options),
    )
}

/// The tree of `text`, unless it has an error.
fn tree_of(text: &str) -> Option<Tree> {
    // Recovering from errors is slow, and only the first one is wanted.
    let tree = parse_until(&mut parser(), text, ParseState::has_error)?;
    (!tree.root_node().has_error()).then_some(tree)
}

/// The syntax tree of a file, or its first error.
pub fn parse(file: FileId, text: &str, preview: Preview) -> Result<Ast, Diagnostic> {
    check_limits(file, text)?;
    match tree_of(text) {
        Some(tree) => lower::file(file, text, 0..text.len(), tree.root_node(), preview),
        None => Err(expected::first_error(file, text, preview)),
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(
        "E0482",
        "C:2",
        span,
        format!("nested too deeply: the limit is {} levels", limits::NESTING),
    )
    .help("give the inner parts names with `let`")
}

/// Refuses a file with too many tokens or brackets before a tree is built for it.
fn check_limits(file: FileId, text: &str) -> Result<(), Diagnostic> {
    let mut depth = 0usize;
    for (count, token @ Token { text, .. }) in Tokens::new(text).enumerate() {
        match text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > limits::NESTING {
            return Err(too_deep(token.span(file)));
        }
        if count == limits::TOKENS {
            let message = format!("too many tokens: the limit is {} in one file", limits::TOKENS);
            return Err(Diagnostic::new("E9101", "C:1", token.span(file), message)
                .help("split the file, and use `@import`"));
        }
    }
    Ok(())
}
