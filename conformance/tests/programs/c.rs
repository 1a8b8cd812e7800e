//! Real C compilers, on the cases translated into C.

use std::collections::BTreeSet;
use std::time::Duration;

use binade_conformance::programs::c::CCompiler;
use binade_conformance::programs::external::Launcher;
use binade_conformance::programs::implementation::{Implementation, Job};
use binade_conformance::programs::trial::Leniency;
use binade_conformance::results::{Entry, Verdict};

use super::{StandIn, broken, part, passed, session, trial, trial_in};

fn compiler(command: &str) -> CCompiler {
    let launcher = Launcher {
        exec: None,
        timeout: Duration::from_secs(60),
        target: binade_interp::Target::default().to_string(),
    };
    CCompiler::new(command, launcher).unwrap()
}

fn run(command: &str, filters: &[&str]) -> Vec<Entry> {
    trial(&compiler(command), filters, None)
}

#[test]
fn gcc_and_clang_pass_without_contraction() {
    for (index, name) in ["gcc", "clang"].into_iter().enumerate() {
        let compiler = compiler(&format!("{name} -O2 -ffp-contract=off"));
        let entries = trial(&compiler, &["generated", "3.12:21a"], part(index, 24));
        assert_eq!(broken(&entries), BTreeSet::new(), "{name}");
        assert!(!passed(&entries).is_empty(), "{name}");
    }
}

/// The translation shares nothing with the evaluator, so this checks the core language's cases twice over.
#[test]
fn the_core_language_means_the_same_in_c() {
    let compiler = compiler("gcc -O0 -std=c99 -pedantic-errors");
    let unexempted = StandIn(|job: &Job| compiler.observe(job));
    let core =
        Vec::from_iter("4.0 4.2:4 4.3 4.3a 4.7:1 4.8:4 4.13 5.2:4 6.1:3 7.2 8.1 8.2".split(' '));
    let entries = trial_in(session(&core, part(0, 10)), &unexempted, Leniency::default(), true);
    let needs_strings = |entry: &Entry| {
        entry.id == "feature/@to_string"
            || entry.verdict == Verdict::Blocked { by: "@to_string".to_owned() }
    };
    let translated: Vec<Entry> = entries
        .into_iter()
        .filter(|entry| !matches!(entry.verdict, Verdict::Skipped { .. }) && !needs_strings(entry))
        .collect();
    let wrong: Vec<_> =
        translated.iter().filter(|entry| entry.verdict != Verdict::Passed).collect();
    assert!(translated.len() > 10 && wrong.is_empty(), "{wrong:?}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn each_unsafe_option_breaks_its_own_clauses() {
    // The last case makes its NaN by `zero / zero`, which -ffast-math takes for 1.
    let entries = run(
        "gcc -O2 -ffast-math",
        &[
            "3.12:16/nearest",
            "3.12:23a/subnormals",
            "3.12:27/unordered",
            "3.12:19b/minimal-cast-nan-f64",
        ],
    );
    assert!(
        broken(&entries).is_superset(&BTreeSet::from(["3.12:22", "3.12:23a"]))
            && !broken(&entries).contains("3.12:19b")
    );
    assert!(passed(&entries).contains("3.12:16"));

    let cases = ["3.12:21a/not-fused-f32", "3.12:21a/rounded-once-f64", "3.12:22/zero-divisor"];
    assert_eq!(
        broken(&run("gcc -O2 -mfpmath=387", &cases)),
        BTreeSet::from(["3.12:21", "3.12:21a"])
    );
    if std::arch::is_x86_feature_detected!("fma") {
        assert_eq!(
            broken(&run("gcc -O2 -mfma -ffp-contract=fast", &cases)),
            BTreeSet::from(["3.12:21a"])
        );
    }
}
