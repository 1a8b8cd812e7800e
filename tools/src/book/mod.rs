//! Builds the book: the manual in `book/src`, the specification, and the further cases.
//!
//! mdBook draws the pages. A preprocessor gives it their Markdown, with the clauses and examples as
//! HTML (`page`, `example`, `grammar`, `figures`) and the generated tables (`indexes`, `results`).

mod contents;
mod example;
mod figures;
mod grammar;
mod html;
mod indexes;
mod page;
mod powers;
pub mod results;
mod search;
mod traces;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use binade_conformance::operations::spelling_table;
use binade_conformance::suite::{Suite, refuse};
use binade_spec::{Coverage, Page, Spec};
use mdbook_driver::MDBook;
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
pub use wasm::{ADVICE, Toolchain};

use crate::workspace;

/// Checks the specification, and renders the site into `folder`. With no `toolchain` for WebAssembly
/// the site has every page, but nothing on them runs.
pub fn build(folder: &Path, toolchain: Option<&Toolchain>) -> Result<()> {
    let coverage = Suite::embedded()?.coverage;
    refuse(&coverage.gaps(Spec::embedded()))?;
    let module = toolchain.map(Toolchain::build_module).transpose()?;
    let further = read_pages("conformance/cases")?;
    let site = Site {
        traces: traces::Traces::new(&further),
        runs: results::read()?,
        is_live: module.is_some(),
        coverage,
        further,
    };

    let searched = search::index(&read_pages("book/src")?, &site.traces);

    let mut book = MDBook::load(workspace().join("book"))?;
    book.config.build.build_dir = std::path::absolute(folder)?;
    book.with_preprocessor(site).build()?;

    fs::write(folder.join("clauses.json"), format!("{:#}\n", indexes::clauses_json()))?;
    fs::write(folder.join("search.json"), serde_json::to_string(&searched)?)?;
    let scripts = folder.join("scripts");
    fs::create_dir(&scripts)?;
    let mut served = files("book/theme/scripts", "js")?;
    if let Some(module) = module {
        served.extend(files("softfloat/src/elementary", "bin")?.into_iter().chain([module]));
    }
    for file in served {
        fs::copy(&file, scripts.join(file.file_name().unwrap_or_default()))?;
    }
    Ok(())
}

/// The files with this extension in a folder of the checkout and its subfolders, in order.
fn files(folder: &str, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(workspace().join(folder)).sort_by_file_name() {
        paths.push(entry?.into_path());
    }
    paths.retain(|path| path.extension().is_some_and(|other| other == extension));
    Ok(paths)
}

/// The pages in a folder of the checkout.
pub fn read_pages(folder: &str) -> Result<Vec<Page>> {
    let read = |path: &PathBuf| {
        let text = fs::read_to_string(path).with_context(|| path.display().to_string())?;
        Ok(Page::read(&path.strip_prefix(workspace())?.to_string_lossy().replace('\\', "/"), &text))
    };
    files(folder, "md")?.iter().filter(|path| !path.ends_with("SUMMARY.md")).map(read).collect()
}

/// All that the pages are drawn from.
struct Site {
    coverage: Coverage,
    /// The pages of `conformance/cases`.
    further: Vec<Page>,
    traces: traces::Traces,
    runs: Vec<results::Run>,
    /// Whether the site has the WebAssembly module.
    is_live: bool,
}

impl Site {
    /// What stands for the line `<!-- NAME -->` in a page of the manual.
    fn generated(&self, name: &str) -> Result<Option<String>> {
        Ok(Some(match name {
            "operations" => spelling_table(),
            "coverage" => indexes::coverage(&self.coverage),
            "results" => results::tables(&self.runs),
            "playground" | "inspector" if !self.is_live => {
                format!(
                    "> This copy of the book cannot run anything. {}",
                    ADVICE.replace('\n', " ")
                )
            }
            "playground" => example::playground()?,
            "inspector" => fs::read_to_string(workspace().join("book/theme/inspector.html"))?,
            _ => match name.strip_prefix("figure ") {
                Some(id) => figures::of_clause(id).context("that clause has no figure")?,
                None => return Ok(None),
            },
        }))
    }

    fn expand(&self, markdown: &str) -> Result<String> {
        let expand = |line: &str| {
            let name = line.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->"));
            let generated = name.map(|name| self.generated(name)).transpose()?.flatten();
            Ok(generated.unwrap_or_else(|| line.to_owned()) + "\n")
        };
        markdown.lines().map(expand).collect()
    }
}

impl Preprocessor for Site {
    fn name(&self) -> &str {
        "specification"
    }

    fn run(&self, _: &PreprocessorContext, mut book: Book) -> Result<Book> {
        let mut manual = Vec::new();
        book.for_each_chapter_mut(|chapter| {
            let path = format!("book/src/{}", chapter.path.clone().unwrap_or_default().display());
            let text = self.expand(&chapter.content).with_context(|| path.clone());
            let page = text.map(|text| Page::read(&path, &text));
            chapter.content = page.as_ref().map(|page| self.render(page)).unwrap_or_default();
            manual.push(page);
        });
        refuse(&Spec::embedded().faults(&manual.into_iter().collect::<Result<Vec<_>>>()?))?;
        self.add_chapters(&mut book)?;
        Ok(book)
    }
}
