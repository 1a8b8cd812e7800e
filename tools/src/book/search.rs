//! `search.json`: what `book/theme/scripts/search.js` looks through.

use binade_spec::{Page, Reference, Spec};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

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

/// An entry for each clause, each page of the specification, and each heading of the `manual`.
/// A clause is also found by the `names` of its cases, which often have the everyday words for it.
pub fn index(manual: &[Page], traces: &Traces) -> Value {
    let spec = Spec::embedded();
    let mut entries = Vec::new();
    let mut add = |id: &str, title: &str, url: Option<String>, text: &str, names: &str| {
        let text = text.trim();
        entries.push(json!({ "id": id, "title": title, "url": url, "text": text, "names": names }));
    };
    for page in spec.pages() {
        let title =
            page.title[page.label().len()..].trim_start_matches([':', ' ']).replace('`', "");
        let opening = &passages(page.text.split("\n[").next().unwrap_or_default())[1];
        add(page.label(), &title, Some(page.site_path()), &opening.text, "");
        for clause in &page.clauses {
            let url = spec.site_path(&Reference::Clause(clause.id.clone()));
            let text = &passages(&page.text[clause.range.clone()])[0].text;
            let examples = traces.0.get(&clause.id).into_iter().flat_map(|trace| &trace.examples);
            let own = format!("{}/", clause.id);
            let names = examples.filter_map(|(_, stated)| stated.id.strip_prefix(&own));
            add(&clause.id, &title, url, text, &Vec::from_iter(names).join(", ").replace('-', " "));
        }
    }
    for page in manual {
        for (index, Passage { heading, text }) in passages(&page.text)[1..].iter().enumerate() {
            let title = if index == 0 { heading } else { &format!("{}: {heading}", page.title) };
            add("", title, Some(format!("{}#{}", page.site_path(), anchor(heading))), text, "");
        }
    }
    entries.into()
}
