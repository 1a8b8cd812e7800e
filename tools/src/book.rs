//! Builds the book: the manual in `book/src`, followed by the specification.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use binade_conformance::operations::spelling_table;
use binade_conformance::suite::{Suite, refuse};
use binade_spec::{Case, Example, Mark, Page, Reference, Spec};
use mdbook_driver::MDBook;
use mdbook_preprocessor::book::{Book, BookItem, Chapter, SectionNumber};
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
use serde_json::{Value, json};

/// The folders of `spec/text`, each of which is a part of the book.
const PARTS: [(&str, &str); 5] = [
    ("language/", "Part I: The language"),
    ("arithmetic/", "Part II: The arithmetic"),
    ("preview/", "Preview features"),
    ("appendices/", "Appendices"),
    ("errors/", "Errors"),
];

/// The titles of the chapters that have several pages.
const CHAPTERS: [&str; 15] = [
    "2 Lexical structure",
    "3 Types",
    "4 Expressions",
    "5 Statements",
    "6 Items",
    "7 Arrays",
    "8 Run-time behaviour",
    "10 Modules and the library",
    "14 Operations",
    "16 Decimal formats",
    "17 Double-double",
    "18 Elementary functions",
    "19 Vectors",
    "B Behaviour and traps",
    "Error index",
];

/// Checks the specification, and renders the site. Gives its folder.
pub fn build() -> Result<PathBuf> {
    let spec = Spec::embedded();
    refuse(&Suite::embedded()?.coverage.gaps(spec))?;
    let mut book = MDBook::load(crate::workspace().join("book"))?;
    book.with_preprocessor(Specification).build()?;
    let site = book.build_dir_for("html").canonicalize()?;
    let clauses = spec.clauses().map(|clause| {
        let url = link(&Reference::Clause(clause.id.clone())).replace(".md", ".html");
        json!({ "id": clause.id, "category": clause.category.to_string(), "url": url, "text": clause.text })
    });
    fs::write(site.join("clauses.json"), format!("{:#}\n", Value::from_iter(clauses)))?;
    Ok(site)
}

/// A page's path from the root of the site.
fn path_of(page: &Page) -> &str {
    page.path.trim_start_matches("spec/text/")
}

/// Where a reference leads, from the root of the site. A clause's anchor is its id.
fn link(reference: &Reference) -> String {
    let path = Spec::embedded().page_of(reference).map(path_of).unwrap_or_default();
    match reference {
        Reference::Clause(id) => format!("{path}#{id}"),
        _ => path.to_owned(),
    }
}

/// The Markdown of `page`, which stands at `path`, with its markers, examples and references drawn.
fn render(page: &Page, path: &str) -> String {
    let root = "../".repeat(path.matches('/').count());
    page.rewrite(0..page.text.len(), |mark| {
        Some(match mark {
            Mark::Reference(reference) => format!("[{reference}]({root}{})", link(reference)),
            Mark::Clause(index) => {
                let (id, category) = (&page.clauses[*index].id, page.clauses[*index].category);
                let label = category.to_string().replace('-', " ");
                format!("<div class=\"clause {category}\" id=\"{id}\"><a href=\"#{id}\">{id}</a> <span>{label}</span></div>\n")
            }
            Mark::Example(index) => render_example(&page.examples[*index], page.error_code().is_some()),
        })
    })
}

/// An error page shows the corrected program in full. Elsewhere the `fix` comment is enough.
fn render_example(example: &Example, with_twin: bool) -> String {
    // The highlighter has no Rue, and Rust's words are nearly the same.
    let block = |code: &str| format!("```rust,noplayground\n{code}```");
    let cases = Case::read(example).unwrap_or_default();
    let caption = cases.first().map(|case| {
        format!("<div class=\"case\">{} <span>{}</span></div>\n\n", case.id, case.standing)
    });
    let code = match cases.as_slice() {
        [wrong, corrected] if with_twin => {
            format!("{}\n\nCorrected:\n\n{}", block(&wrong.listing()), block(&corrected.listing()))
        }
        _ => block(&example.code),
    };
    caption.unwrap_or_default() + &code
}

/// Links the manual's references, and adds the specification after it.
struct Specification;

impl Preprocessor for Specification {
    fn name(&self) -> &str {
        "specification"
    }

    fn run(&self, _: &PreprocessorContext, mut book: Book) -> Result<Book> {
        let mut manual = Vec::new();
        book.for_each_chapter_mut(|chapter| {
            let path = chapter.path.clone().unwrap_or_default().to_string_lossy().into_owned();
            let text = chapter.content.replace("<!-- operations -->", &spelling_table());
            let page = Page::read(&format!("book/src/{path}"), &text);
            chapter.content = render(&page, &path);
            manual.push(page);
        });
        refuse(&Spec::embedded().faults(&manual))?;

        for (folder, title) in PARTS {
            let pages: Vec<&Page> = Spec::embedded()
                .pages()
                .iter()
                .filter(|page| path_of(page).starts_with(folder))
                .collect();
            book.items.extend((!pages.is_empty()).then(|| BookItem::PartTitle(title.to_owned())));
            for pages in pages.chunk_by(|a, b| chapter_of(a) == chapter_of(b)) {
                book.items.push(chapter(pages, book.items.len() as u32).into());
            }
        }
        Ok(book)
    }
}

/// The first word of the title of the chapter that holds `page`.
fn chapter_of(page: &Page) -> &str {
    if page.error_code().is_some() {
        "Error"
    } else {
        page.label().split('.').next().unwrap_or_default()
    }
}

/// One page as it is, or several under a page that lists them. `number` only nests the sidebar.
fn chapter(pages: &[&Page], number: u32) -> Chapter {
    let numbered = |title: &str, content, path: &str, number: Vec<u32>| Chapter {
        number: Some(SectionNumber::new(number)),
        ..Chapter::new(title, content, path, Vec::new())
    };
    let section = |page: &Page, number| {
        numbered(&page.title, render(page, path_of(page)), path_of(page), number)
    };
    let label = chapter_of(pages[0]);
    if let [page] = pages {
        return section(page, vec![number]);
    }
    let title = CHAPTERS.iter().find(|title| title.split(' ').next() == Some(label));
    let title = title.unwrap_or_else(|| panic!("chapter {label} needs a title in CHAPTERS"));
    let (folder, _) = path_of(pages[0]).split_once('/').unwrap_or_default();
    let entries = pages.iter().map(|page| format!("- [{}](../{})\n", page.title, path_of(page)));
    let content = format!("# {title}\n\n{}", entries.collect::<String>());
    let path = if label == "Error" {
        format!("{folder}/index.md")
    } else {
        format!("{folder}/{label}.md")
    };
    let sub_items = pages
        .iter()
        .zip(1..)
        .map(|(page, index)| section(page, vec![number, index]).into())
        .collect();
    Chapter { sub_items, ..numbered(title, content, &path, vec![number]) }
}

#[test]
fn every_link_in_the_site_leads_to_a_page_and_an_anchor() -> Result<()> {
    let site = build()?;
    let leads_somewhere = |from: &std::path::Path, url: &str| {
        let (path, anchor) = url.split_once('#').unwrap_or((url, ""));
        let target = if path.is_empty() { from.to_owned() } else { from.with_file_name(path) };
        target.exists()
            && (anchor.is_empty()
                || fs::read_to_string(target)
                    .is_ok_and(|page| page.contains(&format!("id=\"{anchor}\""))))
    };
    let manual = fs::read_dir(crate::workspace().join("book/src"))?
        .map(|entry| entry.unwrap().file_name().into());
    let pages = Spec::embedded().pages().iter().map(|page| PathBuf::from(path_of(page)));
    let mut links = 0;
    for page in pages.chain(manual).filter(|page| !page.ends_with("SUMMARY.md")) {
        let path = site.join(page).with_extension("html");
        let html = fs::read_to_string(&path)?;
        for url in html
            .split("<a href=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
            .filter(|url| !url.contains("://"))
        {
            assert!(leads_somewhere(&path, url), "{}: {url}", path.display());
            links += 1;
        }
    }
    let clauses: Vec<Value> =
        serde_json::from_str(&fs::read_to_string(site.join("clauses.json"))?)?;
    assert!(
        clauses.iter().all(|clause| leads_somewhere(
            &site.join("index.html"),
            clause["url"].as_str().unwrap()
        ))
    );
    assert!(clauses.len() == Spec::embedded().clauses().count() && links > 2 * clauses.len());
    Ok(())
}
