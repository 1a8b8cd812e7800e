//! The stored results, as Markdown: clause by implementation, then each implementation's witnesses.

use std::collections::BTreeSet;

use binade_spec::{Clause, Reference, Spec, id_order};
use pulldown_cmark::{Event, Parser};

use super::{Breach, Run};
use crate::book::html::{count, escape, link};

pub fn tables(runs: &[Run]) -> String {
    let (libraries, compilers): (Vec<&Run>, Vec<&Run>) =
        runs.iter().partition(|run| run.implementation.is_library());
    let mut anchored = BTreeSet::new();
    format!(
        "## C compilers\n\n{}\n\n## Libraries\n\n{}\n\n{}## Versions, commands and witnesses\n\n{}",
        matrix(&compilers, &mut anchored),
        matrix(&libraries, &mut anchored),
        accuracy(runs),
        runs.iter().map(witnesses).collect::<String>()
    )
}

fn in_order<'a>(ids: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut ids = Vec::from_iter(ids.map(String::as_str).collect::<BTreeSet<_>>());
    ids.sort_by_cached_key(|id| id_order(id));
    ids
}

/// A table with a column for each run.
fn table(corner: &str, runs: &[&Run], rows: &str) -> String {
    let titles = runs.iter().map(|run| {
        let (name, title) = (&run.implementation.name, escape(&run.implementation.title));
        format!("<th scope=\"col\"><a href=\"#{name}\">{title}</a></th>")
    });
    format!(
        "<div class=\"matrix\"><table><thead><tr><th scope=\"col\">{corner}</th>{}</tr></thead>\
         <tbody>{rows}</tbody></table></div>",
        titles.collect::<String>()
    )
}

/// The clauses that some run breaks, and under them, folded away, the others that some run tests.
/// A clause's first row takes its id as an anchor.
fn matrix<'a>(runs: &[&'a Run], anchored: &mut BTreeSet<&'a str>) -> String {
    let mut table = |ids: &[&'a str]| {
        let rows = ids.iter().map(|id| row(id, runs, anchored.insert(id)));
        table("Clause", runs, &rows.collect::<String>())
    };
    let broken = in_order(runs.iter().flat_map(|run| run.findings.failed.keys()));
    let mut kept = in_order(runs.iter().flat_map(|run| run.findings.passed.keys()));
    kept.retain(|id| !broken.contains(id));
    format!(
        "{}<details><summary>{} that none of these breaks</summary>{}</details>",
        table(&broken),
        count(kept.len(), "clause"),
        table(&kept)
    )
}

fn row(id: &str, runs: &[&Run], has_anchor: bool) -> String {
    let cell = |run: &&Run| {
        let (name, findings) = (&run.implementation.name, &run.findings);
        match (findings.failed.get(id), findings.passed.get(id).copied().unwrap_or(0)) {
            (Some(breach), passed) => format!(
                "<td class=\"failed\"><a href=\"#{name}/{id}\" title=\"{} of {} failed\">✗</a></td>",
                breach.cases,
                count(breach.cases + passed, "case")
            ),
            (None, 0) => "<td title=\"not tested\"></td>".to_owned(),
            (None, passed) => {
                format!("<td class=\"passed\" title=\"{} passed\">✓</td>", count(passed, "case"))
            }
        }
    };
    let rule = Spec::embedded().clause(id).map(Clause::summary).unwrap_or_default();
    let words = Parser::new(&rule).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    });
    format!(
        "<tr{}><th scope=\"row\"><div>{} <span>{}</span></div></th>{}</tr>",
        if has_anchor { format!(" id=\"{}\"", escape(id)) } else { String::new() },
        link("", &Reference::Clause(id.to_owned())),
        escape(&words.collect::<String>()),
        runs.iter().map(cell).collect::<String>()
    )
}

/// For each elementary function, how far each library that has it strays.
fn accuracy(runs: &[Run]) -> String {
    let runs: Vec<&Run> = runs.iter().filter(|run| !run.findings.accuracy.is_empty()).collect();
    let functions = runs.iter().flat_map(|run| &run.findings.accuracy);
    let row = |id: &str| {
        let cells = runs.iter().map(|run| {
            match run.findings.accuracy.iter().find(|function| function.id == id) {
                None => "<td title=\"not tested\"></td>".to_owned(),
                Some(function) => {
                    let (class, text) = match (function.misrounded, function.worst_ulps) {
                        (0, _) => ("passed", "✓".to_owned()),
                        (_, 0.0) => ("failed", "✗".to_owned()),
                        (_, ..1e3) => ("failed", format!("{:.3}", function.worst_ulps)),
                        _ => ("failed", format!("{:.0e}", function.worst_ulps)),
                    };
                    let title = escape(&function.to_string());
                    format!("<td class=\"{class}\" title=\"{title}\">{text}</td>")
                }
            }
        });
        format!(
            "<tr><th scope=\"row\"><code>{}</code></th>{}</tr>",
            escape(id),
            String::from_iter(cells)
        )
    };
    let ids = BTreeSet::from_iter(functions.map(|function| function.id.as_str()));
    format!(
        "## Elementary functions\n\nA number is the worst error that was seen, in units in the last \
         place. Correct rounding to nearest keeps within 0.5, so 0.500 is a miss by a hair. A ✗ is \
         a wrong NaN, infinity or sign of zero.\n\n{}\n\n",
        table("Function", &runs, &ids.into_iter().map(row).collect::<String>())
    )
}

fn witnesses(Run { implementation, findings }: &Run) -> String {
    let name = &implementation.name;
    let quoted =
        implementation.arguments.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    let run = format!("cargo conformance run {}", quoted.collect::<Vec<_>>().join(" "));
    let commands: Vec<&str> =
        implementation.prepare.iter().chain([&run]).map(String::as_str).collect();
    let witness = |id: &str| {
        let Breach { case, witness, expected, actual, details, .. } = &findings.failed[id];
        let text = format!(
            "{witness}\n\nexpected: {expected}\nactual:   {actual}\n{}",
            details.join("\n")
        );
        format!(
            "<div class=\"witness\" id=\"{name}/{}\"><p>{} <small>{}</small></p><pre>{}</pre></div>",
            escape(id),
            link("", &Reference::Clause(id.to_owned())),
            escape(case),
            escape(text.trim_end())
        )
    };
    format!(
        "<details class=\"run\"><summary>{} <small>{}; breaks {}</small></summary>\
         <p id=\"{name}\">{}, on {}. Programs or requests judged: {}.</p><pre>{}</pre>{}</details>\n\n",
        escape(&implementation.title),
        escape(&findings.version),
        count(findings.failed.len(), "clause"),
        escape(&findings.version),
        escape(&findings.architecture),
        findings.judged,
        escape(&commands.join("\n")),
        in_order(findings.failed.keys()).into_iter().map(witness).collect::<String>()
    )
}
