//! Implementations that are unfinished, or that do nothing, get the verdicts that they deserve.

use std::collections::BTreeSet;

use binade_conformance::programs::features::{FEATURES, needed_by};
use binade_conformance::programs::implementation::{Job, Observation};
use binade_conformance::programs::judge::Judge;
use binade_conformance::programs::status;
use binade_conformance::programs::trial::Leniency;
use binade_conformance::results::{Entry, Verdict};
use binade_spec::{Expectation, Spec, Standing, is_within};

use super::{
    SUITE, StandIn, broken, clauses, like_an_outsider, part, passed, rejected, session, trial,
    trial_in,
};

fn default_run(observe: impl Fn(&Job) -> Observation + Sync) -> Vec<Entry> {
    trial(&StandIn(observe), &[], part(0, 8))
}

fn has_code(job: &Job, test: impl Fn(&str) -> bool) -> bool {
    job.files
        .iter()
        .flat_map(|file| file.text.lines())
        .any(|line| test(line.split("//").next().unwrap()))
}

fn silent(job: &Job) -> Observation {
    match like_an_outsider(job) {
        Observation::Ran { stderr, status, trap, .. } => {
            Observation::Ran { stdout: String::new(), stderr, status, trap }
        }
        other => other,
    }
}

#[test]
fn each_probe_is_right_and_needs_its_own_feature_and_none_that_follows() {
    for (index, feature) in FEATURES.iter().enumerate() {
        let probe = feature.probe();
        let judged = Judge { target: "x86-64", any_error_code: false }
            .check(&probe, &like_an_outsider(&(&probe).into()));
        assert_eq!(judged, Ok(()), "{}", feature.name);
        assert!(Spec::embedded().clause(&probe.clauses[0]).is_some(), "{}", feature.name);
        assert_eq!(
            needed_by(&probe.files).last().map(|&last| FEATURES[last].name),
            Some(FEATURES[index].name)
        );
    }
}

#[test]
fn doing_nothing_passes_no_clause() {
    let nothing =
        || Observation::Ran { stdout: String::new(), stderr: String::new(), status: 0, trap: None };
    for entries in [
        default_run(|_| rejected("E0206")),
        default_run(|_| Observation::Crashed("panicked at".to_owned())),
        default_run(|_| nothing()),
        default_run(silent),
    ] {
        assert_eq!((passed(&entries).len(), broken(&entries).len()), (0, 1));
    }
}

#[test]
fn a_missing_feature_is_blamed_and_nothing_else_is() {
    let without = |lacks: fn(&str) -> bool| {
        default_run(
            move |job| if has_code(job, lacks) { rejected("E0100") } else { like_an_outsider(job) },
        )
    };
    for (entries, clause) in [
        (without(|line| line.contains("struct ")), "6.2:1"),
        (without(|line| line.contains("const ") && !line.contains("@import")), "6.5:1"),
        (without(|line| line.contains("@import")), "10.1:1 10.2:2"),
    ] {
        assert_eq!(broken(&entries), clause.split(' ').collect());
        assert!(passed(&entries).iter().filter(|id| is_within(id, "3.12")).count() >= 20);
    }
}

#[test]
fn without_float_printing_values_are_judged_by_exit_status() {
    let printing = FEATURES.iter().position(|feature| feature.name == "float-printing").unwrap();
    let entries = default_run(|job| {
        if needed_by(job.files).contains(&printing) {
            rejected("E0702")
        } else {
            like_an_outsider(job)
        }
    });
    assert_eq!(broken(&entries), BTreeSet::from(["3.12:39"]));
    assert!(passed(&entries).iter().filter(|id| is_within(id, "3.12")).count() >= 20);
    let blocked = clauses(&entries, |verdict| matches!(verdict, Verdict::Blocked { .. }));
    assert!(blocked.contains("3.12:40") && !passed(&entries).contains("3.12:40"));
}

#[test]
fn a_fault_is_found_by_exit_status_alone() {
    let floors_for_ceil = |job: &Job| {
        let mut files = job.files.to_vec();
        files[0].text = files[0].text.replace("@ceil", "@floor");
        silent(&Job { files: &files, ..job.clone() })
    };
    let by_status = Leniency { by_status: true, ..Leniency::default() };
    let run = |filter, part| {
        trial_in(session(&[filter], part), &StandIn(floors_for_ceil), by_status, false)
    };
    let entries = [run("3.12", part(0, 16)), run("3.12:36/four-directions", None)].concat();
    assert_eq!(broken(&entries), BTreeSet::from(["3.12:36"]));
    assert!(passed(&entries).contains("3.12:21"));
}

#[test]
fn a_rejection_needs_its_code_and_its_twin() {
    let verdict = |observe: &(dyn Fn(&Job) -> Observation + Sync), any_error_code| {
        let entries = trial_in(
            session(&["3.12:10/too-large"], None),
            &StandIn(observe),
            Leniency { any_error_code, ..Leniency::default() },
            false,
        );
        entries.into_iter().find(|entry| entry.id == "3.12:10/too-large").unwrap().verdict
    };
    let instead = |wrong: Observation| {
        move |job: &Job| if job.expects_rejection { wrong.clone() } else { like_an_outsider(job) }
    };
    assert!(matches!(verdict(&instead(rejected("E0100")), false), Verdict::Failed(_)));
    assert_eq!(verdict(&instead(rejected("E0100")), true), Verdict::Passed);
    assert!(matches!(
        verdict(&instead(Observation::Crashed("E0206".to_owned())), true),
        Verdict::Failed(_)
    ));
    let refuses_the_literal = |job: &Job| {
        if has_code(job, |line| line.contains("6e38")) {
            rejected("E0206")
        } else {
            like_an_outsider(job)
        }
    };
    assert_eq!(
        verdict(&refuses_the_literal, false),
        Verdict::Blocked { by: "3.12:10/too-large-fixed".to_owned() }
    );
}

#[test]
fn a_trap_needs_its_status_and_its_message() {
    for (own_status, own_message) in
        [(1, "error: integer overflow"), (101, "error: division by zero"), (101, "")]
    {
        let traps_wrongly = |job: &Job| match like_an_outsider(job) {
            Observation::Ran { stdout, status: 101, .. } => Observation::Ran {
                stdout,
                stderr: own_message.to_owned(),
                status: own_status,
                trap: None,
            },
            other => other,
        };
        assert_eq!(
            broken(&trial(&StandIn(traps_wrongly), &["3.12:18/range"], None)),
            BTreeSet::from(["3.12:18"])
        );
    }
}

/// What any program that uses floats is allowed.
const BASICS: &str = "exit-status integer-printing bool-printing float-printing unit-main variables functions if return logic f32 f64";

#[test]
fn each_float_clause_has_a_case_that_needs_almost_nothing_else_and_one_judged_by_status() {
    for clause in Spec::embedded()
        .clauses()
        .filter(|clause| is_within(&clause.id, "3.12") && clause.category.is_requirement())
    {
        let own: Vec<_> =
            SUITE.coverage.cases.iter().filter(|case| case.clauses[0] == clause.id).collect();
        let extras = |files| {
            needed_by(files)
                .into_iter()
                .filter(|&feature| !BASICS.split(' ').any(|basic| basic == FEATURES[feature].name))
                .count()
        };
        assert!(own.iter().any(|case| extras(&case.files) <= 3), "{}", clause.id);
        assert!(
            !clause.is_upstream() || own.iter().any(|case| case.standing == Standing::Portable),
            "{}",
            clause.id
        );
        let is_silent = |case: &&binade_spec::Case| !matches!(&case.expectation, Expectation::Runs { output, .. } if !output.is_empty());
        let is_about_printing =
            ["3.12:39", "3.12:40", "3.12:41", "3.12:42"].iter().any(|id| is_within(&clause.id, id));
        assert!(
            is_about_printing
                || own.iter().any(|case| is_silent(case) || status::form(case, "x86-64").is_some()),
            "{}",
            clause.id
        );
    }
}
