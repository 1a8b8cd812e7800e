//! `binade explain`: a part of the book, as plain text.

use binade_softfloat::catalogue::{Family, Kind};
use binade_spec::{Case, Category, Clause, Mark, Page, Reference, Spec};

use crate::Style;
use crate::inspect::described;
use crate::layout::Screen;
use crate::typed::{entries, format_named, names_type};

/// The text on an error code (`E0206`), a clause (`3.12:7`), a section (`3.12`), an intrinsic (`@exp`) or
/// a format (`bf16`), if there is one.
pub fn explain(topic: &str) -> Option<String> {
    let format = format_named(topic).filter(|format| format.family() != Family::Integer);
    match (topic.strip_prefix('@'), format) {
        (Some(name), _) => intrinsic(name),
        (_, Some(format)) => {
            let section = match format.family() {
                Family::Decimal => "16",
                Family::DoubleDouble => "17",
                _ => "11",
            };
            let facts = described(format, Screen::new(Style::Plain));
            Some(format!("{topic}, a format of §{section}\n{facts}"))
        }
        _ => passage(topic).or_else(|| passage(&topic.to_uppercase())),
    }
}

/// The clause of the language that defines an intrinsic, or else its entries in the catalogue.
fn intrinsic(name: &str) -> Option<String> {
    let (called, named) = (format!("`@{name}("), format!("`@{name}`"));
    let requirements: Vec<&Clause> =
        Spec::embedded().clauses().filter(|clause| clause.category.is_requirement()).collect();
    let best = |word: &str| {
        let mentions = |clause: &&Clause| clause.text.contains(word);
        let rank = |clause: &&Clause| {
            (
                !clause.text.trim_start().starts_with(word),
                clause.category != Category::DynamicSemantics,
            )
        };
        passage(&requirements.iter().copied().filter(mentions).min_by_key(rank)?.id)
    };
    let conversion =
        || name.strip_prefix("to_").and_then(format_named).and_then(|_| passage("20.4:8"));
    conversion().or_else(|| best(&called)).or_else(|| catalogued(name)).or_else(|| best(&named))
}

/// The types of an operation (§20.4), its clause for each family of formats, and the first of those.
fn catalogued(name: &str) -> Option<String> {
    let first = entries(name).next()?;
    let types = |kinds: &[Kind]| {
        let of_kind = |kind: &Kind| match kind {
            Kind::Bits => "T",
            Kind::Slice => "[T]",
            Kind::Count => "i64",
            Kind::Natural => "u64",
            Kind::Truth => "bool",
            Kind::Ordering => "Ordering",
            Kind::Class => "Class",
            Kind::Text => "str",
            Kind::Printed => "StrBuf",
        };
        kinds.iter().map(of_kind).collect::<Vec<_>>().join(", ")
    };
    let ty = if names_type(first.operands) { "T: type, " } else { "" };
    let (operands, results) = (types(first.operands), types(first.results));
    let mut clauses: Vec<&str> = entries(name).map(|entry| entry.clause).collect();
    clauses.dedup();
    Some(format!(
        "@{name}({ty}{operands}) -> {results}\nSee {}. A behaviour such as \"up\" may follow the operands (20.4:4).\n\n{}",
        clauses.join(", "),
        passage(first.clause)?
    ))
}

/// An error's page, a clause or a section.
fn passage(topic: &str) -> Option<String> {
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
        Mark::Example(index) => Some(example(page, *index)),
        Mark::Reference(_) => None,
    });
    Some(format!("{heading}{}\n", text.trim_start_matches("# ").trim_end()))
}

/// An example, indented, and after a rejected one its correction.
fn example(page: &Page, index: usize) -> String {
    let example = &page.examples[index];
    let Ok(cases) = Case::read(example) else {
        return textwrap::indent(example.code.trim_end(), "    ");
    };
    let listings: Vec<String> =
        cases.iter().map(|case| textwrap::indent(case.listing().trim_end(), "    ")).collect();
    listings.join("\n\nCorrected:\n\n")
}
