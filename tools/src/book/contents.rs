//! The parts and chapters that the specification and the further cases add to `SUMMARY.md`.

use anyhow::{Context, Result};
use binade_spec::{Page, Spec};
use mdbook_preprocessor::book::{Book, BookItem, Chapter, SectionNumber};

use super::{Site, indexes};

/// The part of `SUMMARY.md` that stands for all those of the specification.
const PLACEHOLDER: &str = "Specification";

/// The folders of `spec/text`, each of which is a part of the book.
const PARTS: [(&str, &str); 4] = [
    ("language", "Part I: The language"),
    ("arithmetic", "Part II: The arithmetic"),
    ("preview", "Preview features"),
    ("appendices", "Appendices"),
];

/// The titles of the chapters that have several pages.
const CHAPTERS: [&str; 12] = [
    "2 Lexical structure",
    "3 Types",
    "4 Expressions",
    "5 Statements",
    "6 Items",
    "7 Arrays",
    "8 Run-time behaviour",
    "10 Modules and the library",
    "14 Operations",
    "18 Elementary functions",
    "20 The formats preview",
    "B Behaviour and traps",
];

fn pages_in(folder: &str) -> Vec<&'static Page> {
    let is_in_folder = |page: &&Page| page.site_path().split('/').next() == Some(folder);
    Spec::embedded().pages().iter().filter(is_in_folder).collect()
}

fn chapter_of(page: &Page) -> &str {
    page.label().split('.').next().unwrap_or_default()
}

/// mdBook indents a chapter by the length of its number, which is not shown.
fn chapter(title: &str, content: String, site_path: &str, depth: usize) -> Chapter {
    Chapter {
        number: Some(SectionNumber::new(vec![1; depth])),
        ..Chapter::new(title, content, site_path.replace(".html", ".md"), Vec::new())
    }
}

fn list(pages: &[&Page]) -> String {
    pages.iter().map(|page| format!("- [{}](../{})\n", page.title, page.site_path())).collect()
}

impl Site {
    pub(super) fn add_chapters(&self, book: &mut Book) -> Result<()> {
        let mut items = Vec::new();
        for (folder, title) in PARTS {
            let pages = pages_in(folder);
            items.extend(pages.first().map(|_| BookItem::PartTitle(title.to_owned())));
            for pages in pages.chunk_by(|a, b| chapter_of(a) == chapter_of(b)) {
                items.push(self.numbered_chapter(folder, pages)?);
            }
        }
        let errors = pages_in("errors");
        let table = indexes::errors(&errors, &self.coverage);
        items.push(self.group("Error index", &table, "errors/index.html", &errors));
        let is_placeholder =
            |item: &BookItem| matches!(item, BookItem::PartTitle(title) if title == PLACEHOLDER);
        let place = book.items.iter().position(is_placeholder);
        let place = place.with_context(|| format!("SUMMARY.md has no part `{PLACEHOLDER}`"))?;
        book.items.splice(place..=place, items);

        let further: Vec<&Page> = self.further.iter().collect();
        let (operations, programs): (Vec<&Page>, Vec<&Page>) = further
            .iter()
            .partition(|page| page.examples.iter().any(|example| example.language == "ops"));
        let text = format!(
            "The conformance suite has these cases besides the examples in the text.\n\n\
             ## Programs\n\n{}\n## Operations\n\n{}",
            list(&programs),
            list(&operations)
        );
        let further = [programs, operations].concat();
        book.items.push(self.group("Further cases", &text, "cases/index.html", &further));
        Ok(())
    }

    fn section(&self, page: &Page, depth: usize) -> BookItem {
        chapter(&page.title, self.render(page), &page.site_path(), depth).into()
    }

    /// One page as it is, or several under a page that lists them.
    fn numbered_chapter(&self, folder: &str, pages: &[&Page]) -> Result<BookItem> {
        if let [page] = pages {
            return Ok(self.section(page, 1));
        }
        let label = chapter_of(pages[0]);
        let title = CHAPTERS.iter().find(|title| title.split(' ').next() == Some(label));
        let title = title.with_context(|| format!("chapter {label} needs a title in CHAPTERS"))?;
        Ok(self.group(title, &list(pages), &format!("{folder}/{label}.html"), pages))
    }

    fn group(&self, title: &str, text: &str, site_path: &str, pages: &[&Page]) -> BookItem {
        let content = self.render(&Page::read(site_path, &format!("# {title}\n\n{text}")));
        let sub_items = pages.iter().map(|page| self.section(page, 2)).collect();
        Chapter { sub_items, ..chapter(title, content, site_path, 1) }.into()
    }
}
