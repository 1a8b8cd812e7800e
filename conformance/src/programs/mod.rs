//! Cases that are programs, and running them on the reference or on another implementation.

mod blame;
pub mod c;
mod command;
pub mod export;
pub mod external;
pub mod features;
pub mod generated;
pub mod implementation;
pub mod judge;
pub mod reference;
pub mod status;
pub mod trial;
pub mod upstream;

use std::borrow::Cow;

use anyhow::Result;
use binade_interp::{Operation, Options};
use binade_spec::{Case, Example, Origin, Standing};
use generated::check::Check;
use implementation::Implementation;
use judge::Judge;
use rayon::prelude::*;
use trial::{Leniency, Trial};

use crate::results::{Entry, Verdict};
use crate::session::{Session, is_interrupted};
use crate::suite::Suite;

/// A case, with what is needed to judge it fairly.
pub struct Subject<'a> {
    /// The case.
    pub case: Cow<'a, Case>,
    /// Its accepted twin, if it is a rejection.
    pub twin: Option<&'a Case>,
    /// All the written cases, among which are those of the rules that it cites.
    pub written: &'a [Case],
    /// What it was made of, if it was generated.
    pub checks: Option<Vec<Check>>,
}

/// Which generated programs to add to the written cases.
#[derive(Clone, Copy, clap::Args)]
pub struct Generation {
    /// How many programs to generate.
    #[arg(long, value_name = "COUNT", default_value_t = generated::DEFAULT_COUNT)]
    pub programs: usize,
    /// The seed of the generated programs.
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    pub program_seed: u64,
}

impl Default for Generation {
    fn default() -> Generation {
        Generation { programs: generated::DEFAULT_COUNT, program_seed: 0 }
    }
}

/// A portable case that stands in no file. `source` is in the notation of the book's examples.
fn inline_case(id: String, clause: &str, source: &str) -> Case {
    let attributes =
        vec![Standing::Portable.to_string(), "inline".to_owned(), format!("cites={clause}")];
    let example = Example {
        language: "rue".to_owned(),
        attributes,
        code: source.to_owned(),
        owner: None,
        origin: Origin { path: id.clone(), line: 0 },
    };
    Case { id, ..Case::read(&example).expect("it follows the notation").remove(0) }
}

/// The program that makes `checks`.
fn case_of(id: String, clause: &str, checks: &[Check]) -> Case {
    inline_case(id, clause, &generated::render::program(checks))
}

/// The written and generated cases that `session` wants. `suffix` ends the id of each result.
pub fn select<'a>(
    suite: &'a Suite,
    generation: Generation,
    suffix: &str,
    session: &Session,
) -> Vec<Subject<'a>> {
    let wants = |id: &String, topics: &[String]| {
        session.wants(&format!("{id}{suffix}"), &[std::slice::from_ref(id), topics].concat())
    };
    let cases = &suite.coverage.cases;
    let written = cases
        .iter()
        .enumerate()
        .filter(|(_, case)| wants(&case.id, &[&case.clauses, case.error_codes()].concat()));
    let written = written.map(|(index, case)| Subject {
        case: Cow::Borrowed(case),
        twin: cases.get(index + 1).filter(|_| !case.error_codes().is_empty()),
        written: cases,
        checks: None,
    });
    let generated = (0..generation.programs).into_par_iter().filter_map(|number| {
        let (id, clause) =
            (format!("generated/{}.{number}", generation.program_seed), generated::clause(number));
        let checks = wants(&id, &[clause.to_owned(), "generated".to_owned()])
            .then(|| generated::checks(generation.program_seed, number))?;
        Some(Subject {
            case: Cow::Owned(case_of(id, clause, &checks)),
            twin: None,
            written: cases,
            checks: Some(checks),
        })
    });
    written.chain(generated.collect::<Vec<_>>()).collect()
}

/// Does `work` on each item in parallel, with progress, until Ctrl-C.
fn for_each<T: Sync>(items: &[T], session: &Session, work: impl Fn(&T) + Sync) {
    session.progress.inc_length(items.len() as u64);
    items.par_iter().with_max_len(1).filter(|_| !is_interrupted()).for_each(&work);
}

/// Runs `subjects` on the reference. A case passes if it does under each of `settings`.
pub fn run_reference(subjects: &[Subject], settings: &[Options], session: &Session) {
    for_each(subjects, session, |Subject { case, .. }| {
        let observations =
            settings.iter().zip(reference::observe_each(&(&**case).into(), settings));
        let judged = |(options, observed): (&Options, _)| {
            let judge = Judge { target: &options.target.to_string(), any_error_code: false };
            Some((
                format!("{} on {}", options.engine, options.target),
                judge.check(case, &observed).err()?,
            ))
        };
        let (failed, mismatches): (Vec<_>, Vec<_>) = observations.filter_map(judged).unzip();
        let verdict = mismatches.into_iter().next().map_or(Verdict::Passed, |mismatch| {
            let events = reference::trace(&case.files)
                .into_iter()
                .filter(|event| matches!(event.operation, Operation::Builtin(_)));
            let mut failure =
                blame::with_difference(mismatch.failure, events.map(|event| event.operands[0]));
            failure.details.push(format!("engines and targets: {}", failed.join(", ")));
            failure.into()
        });
        session.record(Entry::new(&case.id, &case.clauses[0], verdict, 1));
    });
}

/// Runs `subjects` on another implementation. It gets only the portable ones, unless others are asked for.
///
/// # Errors
///
/// If its command cannot be run.
pub fn run_outsider(
    implementation: &dyn Implementation,
    suffix: &str,
    subjects: &[Subject],
    leniency: Leniency,
    refinements: bool,
    session: &Session,
) -> Result<()> {
    let trial = Trial::new(implementation, suffix.to_owned(), leniency, session)?;
    for_each(subjects, session, |subject| {
        let Case { id, standing, clauses, .. } = &*subject.case;
        let id = format!("{id}{suffix}");
        let (is_chosen, reason) = match standing {
            Standing::Portable => (true, ""),
            Standing::Refinement => (refinements, "not portable (--refinements runs these)"),
            Standing::Preview => (leniency.previews, "of the preview (--previews runs these)"),
        };
        if is_chosen || session.asks_for(&id) {
            return trial.run(subject);
        }
        let verdict = Verdict::Skipped { reason: reason.to_owned() };
        session.record(Entry::new(id, &clauses[0], verdict, 0));
    });
    Ok(())
}
