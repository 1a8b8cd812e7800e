//! The Binade specification: its Markdown, embedded, and read into clauses, cases and error
//! explanations. The book's page "Writing clauses and cases" describes the notation.
//!
//! ```
//! use binade_spec::{Category, Spec};
//!
//! let clause = Spec::embedded().clause("3.12:13").unwrap();
//! assert_eq!(clause.category, Category::LegalityRule);
//! assert!(clause.is_upstream());
//! ```

mod case;
mod clause;
mod coverage;
mod operation;
mod page;
mod reference;
mod site;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use case::{Case, Ending, Expectation, File, Line, Output, Standing};
pub use clause::{Category, Clause, id_order};
pub use coverage::{Coverage, Tally};
use include_dir::{Dir, include_dir};
pub use operation::OperationCase;
pub use page::{Example, Mark, Origin, Page};
pub use reference::Reference;
pub use site::BOOK_URL_VARIABLE;

/// Something wrong with the text, and where it stands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}: {message}")]
pub struct Fault {
    /// The file and line.
    pub origin: Origin,
    /// What is wrong.
    pub message: String,
}

/// The pages of the specification, in reading order.
#[derive(Debug)]
pub struct Spec {
    pages: Vec<Page>,
    /// From a clause's id to its page and its place on that page.
    index: HashMap<String, (usize, usize)>,
}

impl Spec {
    /// The text that this crate was built with.
    pub fn embedded() -> &'static Spec {
        static TEXT: Dir = include_dir!("$CARGO_MANIFEST_DIR/text");
        static SPEC: LazyLock<Spec> =
            LazyLock::new(|| Spec::new(Page::read_all("spec/text", &TEXT)));
        &SPEC
    }

    /// Orders and indexes `pages`. [`Spec::faults`] says whether they are sound.
    pub fn new(mut pages: Vec<Page>) -> Spec {
        pages.sort_by_cached_key(|page| (page.error_code().is_some(), id_order(page.label())));
        let mut index = HashMap::new();
        for (page_number, page) in pages.iter().enumerate() {
            for (number, clause) in page.clauses.iter().enumerate() {
                index.entry(clause.id.clone()).or_insert((page_number, number));
            }
        }
        Spec { pages, index }
    }

    /// Every page: the numbered sections, the appendices, then the error pages.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// Every clause, in reading order.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.pages.iter().flat_map(|page| &page.clauses)
    }

    /// The clause with an id such as `3.12:7`.
    pub fn clause(&self, id: &str) -> Option<&Clause> {
        self.index.get(id).map(|&(page, number)| &self.pages[page].clauses[number])
    }

    /// The page to which a reference leads. A chapter's number leads to its first section.
    pub fn page_of(&self, reference: &Reference) -> Option<&Page> {
        match reference {
            Reference::Clause(id) => self.index.get(id).map(|&(page, _)| &self.pages[page]),
            Reference::Error(code) => self.pages.iter().find(|page| page.label() == code),
            Reference::Section(number) => {
                self.pages.iter().find(|page| is_within(page.label(), number))
            }
        }
    }

    /// Malformed markers, repeated ids and dead references, here and in the `further` pages.
    pub fn faults(&self, further: &[Page]) -> Vec<Fault> {
        let mut faults = Vec::new();
        for page in self.pages.iter().chain(further) {
            faults.extend(page.faults.iter().cloned());
            for (range, mark) in &page.marks {
                if let Mark::Reference(reference) = mark
                    && self.page_of(reference).is_none()
                {
                    faults
                        .push(page.origin(range.start).fault(format!("{reference} leads nowhere")));
                }
            }
        }
        for clause in self.clauses() {
            let first = self.clause(&clause.id).expect("every id is indexed");
            if first.origin != clause.origin {
                faults.push(
                    clause.origin.fault(format!("{} also stands at {}", clause.id, first.origin)),
                );
            }
        }
        faults
    }
}

/// Whether the clause or section `id` is `scope` or lies in it: `3.12:7` is within `3.12` and `3`,
/// and `3.12:40a` within `3.12:40`.
pub fn is_within(id: &str, scope: &str) -> bool {
    id.strip_prefix(scope).is_some_and(|rest| match rest.chars().next() {
        None | Some('.' | ':') => true,
        Some(letter) => scope.contains(':') && letter.is_ascii_lowercase(),
    })
}
