//! The entries that a session has run, so that `:why` can run them again and watch.
//!
//! A program has no input, so the second run is the same as the first. Entries cost nothing extra until
//! they are asked about, and then only those that the question depends on are run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::syntax::tokens::Tokens;
use crate::{Entry, Settings};

/// What is needed to run an entry.
#[derive(Clone)]
pub struct Input {
    pub name: PathBuf,
    pub text: String,
    pub settings: Settings,
}

/// An entry that ran to its end.
struct Past {
    input: Input,
    bound: Vec<String>,
    defines: bool,
    may_assign: bool,
}

#[derive(Default)]
pub struct History(Vec<Past>);

/// Whether `text` has an assignment, an `inout` argument or a call of a method, outside a `let`'s own `=`.
fn may_assign(text: &str) -> bool {
    let tokens: Vec<&str> = Tokens::new(text).map(|token| token.text).collect();
    let count = |words: &[&str]| tokens.iter().filter(|token| words.contains(token)).count();
    let is_compound =
        |token: &&str| token.ends_with('=') && !["=", "==", "!=", "<=", ">="].contains(token);
    count(&["="]) > count(&["let", "const"])
        || count(&["inout"]) > 0
        || tokens.iter().any(is_compound)
        || tokens.windows(3).any(|three| three[0] == "." && three[2] == "(")
}

/// The words of `text`, less the names that it binds for itself before it uses them.
pub fn names_used(text: &str) -> BTreeSet<&str> {
    let (mut used, mut own) = (BTreeSet::new(), BTreeSet::new());
    let (mut depth, mut is_naming, mut being_bound) = (0, false, None);
    for token in Tokens::new(text) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "let" => is_naming = depth == 0,
            "mut" => {}
            ";" if depth == 0 => own.extend(being_bound.take()),
            name if is_naming => (being_bound, is_naming) = (Some(name), false),
            word => used.extend(Some(word).filter(|word| !own.contains(word))),
        }
    }
    used
}

impl History {
    pub fn push(&mut self, input: Input, entry: &Entry) {
        // An entry that left no mark matters only while it is the last.
        self.0.pop_if(|last| !last.defines && !last.may_assign && last.bound.is_empty());
        self.0.push(Past {
            bound: entry.bound.iter().map(|(name, _)| name.clone()).collect(),
            defines: !entry.defined.is_empty(),
            may_assign: may_assign(&input.text),
            input,
        });
    }

    /// The entries to run in order to watch `question`, or else the last entry, which comes last.
    pub fn leading_to(&self, question: Option<Input>) -> Vec<Input> {
        let (question, earlier) = match (&question, self.0.split_last()) {
            (Some(question), _) => (question, &self.0[..]),
            (None, Some((last, earlier))) => (&last.input, earlier),
            (None, None) => return Vec::new(),
        };
        let (mut inputs, mut needed) = (vec![question.clone()], names_used(&question.text));
        let variables: BTreeSet<&str> =
            earlier.iter().flat_map(|past| &past.bound).map(String::as_str).collect();
        for past in earlier.iter().rev() {
            let used = &names_used(&past.input.text) & &variables;
            let binds = past.bound.iter().filter(|name| needed.remove(name.as_str())).count() > 0;
            if binds || past.defines || past.may_assign && !used.is_disjoint(&needed) {
                needed.extend(used);
                inputs.push(past.input.clone());
            }
        }
        inputs.reverse();
        inputs
    }
}
