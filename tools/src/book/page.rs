//! One page as Markdown for mdBook, with its clauses, examples and references drawn.

use binade_spec::{Clause, Mark, Page, Reference};

use super::html::{count, escape, link};
use super::traces::Trace;
use super::{Site, example, figures, grammar, powers};

impl Site {
    pub(super) fn render(&self, page: &Page) -> String {
        let root = "../".repeat(page.site_path().matches('/').count());
        // A clause's figure stands before its first example.
        let draw = |stretch, figure: &mut Option<String>| {
            page.rewrite(stretch, |mark| {
                Some(match mark {
                    Mark::Reference(reference) => link(&root, reference),
                    Mark::Clause(index) => self.clause_header(&page.clauses[*index], &root),
                    Mark::Example(index) => {
                        let example = example::draw(&page.examples[*index], page, &root);
                        figure.take().unwrap_or_default() + &example
                    }
                })
            })
        };
        let (mut markdown, mut drawn) = (String::new(), 0);
        for clause in &page.clauses {
            let mut figure = figures::of_clause(&clause.id);
            markdown += &draw(drawn..clause.range.start, &mut None);
            markdown += &draw(clause.range.clone(), &mut figure);
            markdown += &format!("\n\n{}</section>\n\n", figure.unwrap_or_default());
            drawn = clause.range.end;
        }
        markdown += &draw(drawn..page.text.len(), &mut None);
        // This tells the scripts that there is a module, without their fetching it.
        powers::raise(&grammar::draw(markdown, page, &root))
            + if self.is_live { "\n\n<div id=\"can-run\" hidden></div>\n" } else { "" }
    }

    /// Opens the clause's section, and gives its id, its category and what leads back from it.
    fn clause_header(&self, clause: &Clause, root: &str) -> String {
        let Clause { id, category, .. } = clause;
        let untraced = Trace::default();
        let trace = self.traces.0.get(id).unwrap_or(&untraced);
        let errors = trace.errors.iter().map(|code| link(root, &Reference::new(code)));
        let breakers = self.runs.iter().filter(|run| run.breaks(id)).count();
        let results = (breakers > 0).then(|| {
            let text = count(breakers, "implementation");
            format!("<a class=\"broken\" href=\"{root}results.html#{id}\">fails in {text}</a>")
        });
        format!(
            "<section class=\"clause {category}\" id=\"{id}\"><header>\
             <a class=\"clause-id\" href=\"#{id}\" title=\"Permanent link\">{id}</a> \
             <span class=\"category\">{}</span> {} {} {}</header>\n",
            category.to_string().replace('-', " "),
            errors.chain(results).collect::<Vec<_>>().join(" "),
            citers(trace, root),
            cases(trace, root),
        )
    }
}

/// A list that the reader may unfold, or nothing if it is empty.
fn folded(class: &str, summary: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{item}</li>")).collect();
    if items.is_empty() {
        return items;
    }
    format!("<details class=\"{class}\"><summary>{summary}</summary><ul>{items}</ul></details>")
}

fn citers(trace: &Trace, root: &str) -> String {
    let links = trace.citers.iter().map(|id| link(root, &Reference::new(id)));
    folded("citers", &format!("cited by {}", trace.citers.len()), links)
}

fn cases(trace: &Trace, root: &str) -> String {
    let total = trace.examples.iter().map(|(_, stated)| stated.cases).sum();
    let links = trace.examples.iter().map(|(path, stated)| {
        let times = if stated.cases > 1 { format!(" ×{}", stated.cases) } else { String::new() };
        format!("<a href=\"{root}{path}#{0}\">{0}</a>{times}", escape(&stated.id))
    });
    folded("cases", &count(total, "case"), links)
}
