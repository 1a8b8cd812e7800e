//! `search.json`: what `book/theme/scripts/search.js` looks through.

use std::collections::BTreeSet;

use binade_softfloat::catalogue::OPERATIONS;
use binade_spec::{Clause, Page, Spec};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Serialize;

use super::traces::Traces;

/// The prose under one heading.
#[derive(Default)]
struct Passage {
    heading: String,
    text: String,
}

/// What precedes the first heading, then a passage for each heading. Code blocks are left out.
fn passages(markdown: &str) -> Vec<Passage> {
    let mut passages = vec![Passage::default()];
    let (mut in_heading, mut in_code) = (false, false);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let passage = passages.last_mut().expect("there is a first passage");
        match event {
            Event::Start(Tag::Heading { .. }) => {
                passages.push(Passage::default());
                in_heading = true;
            }
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock) => {
                (in_heading, in_code) = (false, false);
            }
            Event::Text(text) | Event::Code(text) if in_heading => passage.heading += &text,
            Event::Text(text) | Event::Code(text) if !in_code => passage.text += &text,
            Event::SoftBreak | Event::End(TagEnd::Paragraph | TagEnd::TableCell | TagEnd::Item) => {
                passage.text.push(' ');
            }
            _ => {}
        }
    }
    passages
}

/// The id that mdBook gives a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

/// What a search can find.
#[derive(Default, Serialize)]
pub struct Entry {
    id: String,
    title: String,
    url: String,
    text: String,
    /// The names of a clause's cases, which often have the everyday words for it.
    names: String,
    /// The operations that a clause defines.
    operations: BTreeSet<&'static str>,
}

/// An entry for each clause, each page of the specification, and each heading of the `manual`.
pub fn index(manual: &[Page], traces: &Traces) -> Vec<Entry> {
    let entry = |id: &str, title: &str, url: String, text: &str| Entry {
        id: id.to_owned(),
        title: title.to_owned(),
        url,
        text: text.trim().to_owned(),
        ..Entry::default()
    };
    let mut entries = Vec::new();
    for page in Spec::embedded().pages() {
        let title =
            page.title[page.label().len()..].trim_start_matches([':', ' ']).replace('`', "");
        let opening = &passages(page.text.split("\n[").next().unwrap_or_default())[1];
        entries.push(entry(page.label(), &title, page.site_path(), &opening.text));
        for Clause { id, range, .. } in &page.clauses {
            let text = &passages(&page.text[range.clone()])[0].text;
            let examples = traces.0.get(id).into_iter().flat_map(|trace| &trace.examples);
            let own = format!("{id}/");
            let names = examples.filter_map(|(_, stated)| stated.id.strip_prefix(&own));
            let operations = OPERATIONS.iter().filter(|operation| operation.clause == id);
            entries.push(Entry {
                names: Vec::from_iter(names).join(", ").replace('-', " "),
                operations: operations.map(|operation| operation.name).collect(),
                ..entry(id, &title, format!("{}#{id}", page.site_path()), text)
            });
        }
    }
    for page in manual {
        for (index, Passage { heading, text }) in passages(&page.text)[1..].iter().enumerate() {
            let title = if index == 0 { heading } else { &format!("{}: {heading}", page.title) };
            let url = format!("{}#{}", page.site_path(), anchor(heading));
            entries.push(entry("", title, url, text));
        }
    }
    entries
}
