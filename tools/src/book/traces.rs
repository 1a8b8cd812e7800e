//! What leads back from a clause: the examples that test it, and the errors and clauses that cite it.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use binade_spec::{Case, Example, Mark, OperationCase, Page, Reference, Spec};

/// The cases that one example states.
#[derive(Clone, Default)]
pub struct Stated {
    /// The example's anchor: the id of its first case, less any number.
    pub id: String,
    pub cases: usize,
    pub clauses: Vec<String>,
    /// The code with which the reference rejects it.
    pub error: Option<String>,
}

impl Stated {
    /// Nothing, for an example of the manual that has no name.
    pub fn by(example: &Example) -> Option<Stated> {
        if example.language == "ops" {
            let cases = OperationCase::read(example).ok()?;
            let id = cases[0].id.rsplit_once('.')?.0.to_owned();
            let clauses = cases[0].clauses.clone();
            return Some(Stated { id, cases: cases.len(), clauses, error: None });
        }
        let cases = Case::read(example).ok()?;
        Some(Stated {
            id: cases[0].id.clone(),
            cases: cases.len(),
            clauses: cases[0].clauses.clone(),
            error: cases[0].error_codes().first().cloned(),
        })
    }
}

/// The clauses that a stretch of a page's prose cites.
fn cited_in(page: &Page, stretch: Range<usize>) -> BTreeSet<String> {
    let marks = page.marks.iter().filter(|(range, _)| stretch.contains(&range.start));
    let ids = marks.filter_map(|(_, mark)| match mark {
        Mark::Reference(Reference::Clause(id)) => Some(id.clone()),
        _ => None,
    });
    ids.collect()
}

/// The clauses that an error's page or its example cites.
pub fn cited_by(page: &Page) -> BTreeSet<String> {
    let mut ids = cited_in(page, 0..page.text.len());
    ids.extend(page.examples.iter().filter_map(Stated::by).flat_map(|by| by.clauses));
    ids
}

#[derive(Default)]
pub struct Trace {
    /// Each with its page's path in the site.
    pub examples: Vec<(String, Stated)>,
    pub errors: BTreeSet<String>,
    /// The other clauses whose text or notes cite it, in reading order.
    pub citers: Vec<String>,
}

/// The trace of each clause that has one, by id.
pub struct Traces(pub HashMap<String, Trace>);

impl Traces {
    pub fn new(further: &[Page]) -> Traces {
        let mut traces = HashMap::<String, Trace>::new();
        for page in Spec::embedded().pages().iter().chain(further) {
            for stated in page.examples.iter().filter_map(Stated::by) {
                for id in &stated.clauses {
                    let examples = &mut traces.entry(id.clone()).or_default().examples;
                    examples.push((page.site_path(), stated.clone()));
                }
                traces.entry(stated.clauses[0].clone()).or_default().errors.extend(stated.error);
            }
            for clause in &page.clauses {
                let cited = cited_in(page, clause.range.clone());
                for id in cited.into_iter().filter(|id| *id != clause.id) {
                    traces.entry(id).or_default().citers.push(clause.id.clone());
                }
            }
            if let Some(code) = page.error_code() {
                for id in cited_by(page) {
                    traces.entry(id).or_default().errors.insert(code.to_owned());
                }
            }
        }
        Traces(traces)
    }
}
