//! Where each page and clause stands in the book's site.

use std::env;

use crate::{Page, Reference, Spec};

/// The environment variable that says where the book is published, as in `https://example.org/book`.
pub const BOOK_URL_VARIABLE: &str = "BINADE_BOOK_URL";

impl Page {
    /// Its path from the root of the site.
    pub fn site_path(&self) -> String {
        let roots = ["spec/text/", "book/src/", "conformance/"];
        let path = roots.iter().find_map(|root| self.path.strip_prefix(root));
        format!("{}.html", path.unwrap_or(&self.path).trim_end_matches(".md"))
    }
}

impl Spec {
    /// Where a reference leads, from the root of the site. A clause's anchor is its id.
    pub fn site_path(&self, reference: &Reference) -> Option<String> {
        let page = self.page_of(reference)?.site_path();
        Some(match reference {
            Reference::Clause(id) => format!("{page}#{id}"),
            _ => page,
        })
    }

    /// The address of the clause `id`, if [`BOOK_URL_VARIABLE`] gives that of the book.
    pub fn clause_url(&self, id: &str) -> Option<String> {
        let book = env::var(BOOK_URL_VARIABLE).ok().filter(|book| !book.trim().is_empty())?;
        let book = book.trim().trim_end_matches("index.html").trim_end_matches('/');
        Some(format!("{book}/{}", self.site_path(&Reference::Clause(id.to_owned()))?))
    }
}
