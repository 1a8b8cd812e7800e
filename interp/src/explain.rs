//! `binade explain`: a part of the book, as plain text.

use binade_spec::{Case, Mark, Page, Reference, Spec};

/// The text of an error's page (`E0206`), a clause (`3.12:7`) or a section (`3.12`), if there is one.
pub fn explain(topic: &str) -> Option<String> {
    let spec = Spec::embedded();
    let reference = Reference::new(topic);
    let page = spec.page_of(&reference)?;
    let (heading, stretch) = match spec.clause(topic) {
        Some(clause) => (format!("{} ({})", clause.id, clause.category), clause.range.clone()),
        None => (String::new(), 0..page.text.len()),
    };
    let text = page.rewrite(stretch, |mark| match mark {
        Mark::Clause(index) => {
            Some(format!("{} ({})", page.clauses[*index].id, page.clauses[*index].category))
        }
        Mark::Example(index) => example(page, *index),
        Mark::Reference(_) => None,
    });
    Some(format!("{heading}{}\n", text.trim_start_matches("# ").trim_end()))
}

/// An example, indented, and after a rejected one its correction.
fn example(page: &Page, index: usize) -> Option<String> {
    let cases = Case::read(&page.examples[index]).ok()?;
    let listings: Vec<String> =
        cases.iter().map(|case| textwrap::indent(case.listing().trim_end(), "    ")).collect();
    Some(listings.join("\n\nCorrected:\n\n"))
}
