//! The tables of errors and of coverage, and `clauses.json`.

use binade_spec::{Category, Clause, Coverage, Page, Reference, Spec, id_order};
use serde_json::{Value, json};

use super::traces::cited_by;

/// Every clause, for other programs.
pub fn clauses_json() -> Value {
    let spec = Spec::embedded();
    let entry = |clause: &Clause| {
        json!({
            "id": clause.id,
            "category": clause.category.to_string(),
            "url": spec.site_path(&Reference::Clause(clause.id.clone())),
            "text": clause.text,
        })
    };
    spec.clauses().map(entry).collect()
}

/// A row of Markdown for each of the error `pages`.
pub fn errors(pages: &[&Page], coverage: &Coverage) -> String {
    let row = |page: &&Page| {
        let code = page.label();
        let mut clauses = Vec::from_iter(cited_by(page));
        clauses.sort_by_cached_key(|id| id_order(id));
        let meaning = page.title[code.len()..].trim_start_matches([':', ' ']).replace('|', "\\|");
        format!("| {code} | {meaning} | {} | {} |\n", clauses.join(", "), coverage.of_error(code))
    };
    format!(
        "Each page explains an error, and shows a program that has it and the same program \
         corrected. `binade explain` prints the same text.\n\n\
         | Code | Meaning | Clauses | Cases |\n|---|---|---|--:|\n{}",
        pages.iter().map(row).collect::<String>()
    )
}

/// The totals, then a table for each page that has clauses.
pub fn coverage(coverage: &Coverage) -> String {
    let spec = Spec::embedded();
    let requirements = || spec.clauses().filter(|clause| clause.category.is_requirement());
    let tested = requirements().filter(|clause| coverage.of_clause(&clause.id).cases > 0).count();
    let legality = requirements().filter(|clause| clause.category == Category::LegalityRule);
    let mut markdown = format!(
        "| What | Number |\n|---|--:|\n| Clauses | {} |\n| Requirements among them | {} |\n\
         | Requirements that have a case | {tested} |\n| Legality rules | {} |\n\
         | Error codes | {} |\n| Programs | {} |\n| Operation cases | {} |\n\n## By section\n\n",
        spec.clauses().count(),
        requirements().count(),
        legality.count(),
        spec.pages().iter().filter_map(Page::error_code).count(),
        coverage.cases.len(),
        coverage.operations.len(),
    );
    for page in spec.pages() {
        let clauses = || page.clauses.iter().filter(|clause| clause.category.is_requirement());
        let Some(fewest) = clauses().map(|clause| coverage.of_clause(&clause.id).cases).min()
        else {
            continue;
        };
        markdown += &format!(
            "<details class=\"coverage\"><summary>{} <small>{}, none with fewer than {}</small></summary>\n\n\
             | Clause | Category | Cases | Portable | Rejected | `f32` | `f64` | Compile time | Run time |\n\
             |---|---|--:|--:|--:|--:|--:|--:|--:|\n{}\n</details>\n\n",
            super::html::escape(&page.title.replace('`', "")),
            super::html::count(clauses().count(), "requirement"),
            super::html::count(fewest, "case"),
            clauses().map(|clause| coverage_row(clause, coverage)).collect::<String>(),
        );
    }
    markdown
}

fn coverage_row(clause: &Clause, coverage: &Coverage) -> String {
    let tally = coverage.of_clause(&clause.id);
    let counts = [
        tally.cases,
        tally.portable,
        tally.rejected,
        tally.f32,
        tally.f64,
        tally.compile_time,
        tally.run_time,
    ];
    let counts = counts.map(|count| if count == 0 { String::new() } else { count.to_string() });
    let category = clause.category.to_string().replace('-', "&nbsp;");
    format!("| {} | {category} | {} |\n", clause.id, counts.join(" | "))
}
