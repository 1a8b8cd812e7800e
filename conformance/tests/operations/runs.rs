//! Runs of right libraries: what is sent, and what is let pass.

use binade_conformance::operations::{export, run_reference};
use binade_conformance::results::Verdict;
use binade_interp::Engine;
use binade_softfloat::catalogue::{OPERATIONS, PRESETS};
use binade_spec::Spec;

use crate::stand_in::command;
use crate::{Report, SUITE, assert_mentions, run, session, try_run};

#[test]
fn every_operation_has_a_clause_and_a_case() {
    for operation in OPERATIONS {
        assert!(Spec::embedded().clause(operation.clause).is_some(), "{}", operation.name);
        assert!(SUITE.coverage.of_clause(operation.clause).cases > 0, "{}", operation.name);
    }
}

#[test]
fn the_library_gives_every_stated_answer() {
    let (session, _) = session("");
    run_reference(&SUITE, &[Engine::Soft, Engine::Host], &session);
    let report = Report(session.finish(), Vec::new());
    report.assert_passes();
    assert_eq!(report.0.len(), SUITE.coverage.operations.len());
}

/// One runs on the whole catalogue, and the others on one format of each family.
#[test]
fn every_preset_passes_the_run_without_one() {
    for (seed, (preset, _)) in PRESETS.into_iter().enumerate() {
        let scope = match preset {
            "arm" => "--budget 60000 --direction ties_even,down",
            _ => "--budget 10000 --direction ties_even --format f32,d64bid,ddgcc",
        };
        let report = run(&command(preset), &format!("{scope} --seed {seed}"));
        report.assert_passes();
        let report = run(&command(preset), "--operation mul --format f32 --budget 5000 mul/f32");
        let tininess =
            if preset.starts_with("arm") || preset == "power_pc" { "before" } else { "after" };
        assert_mentions(
            &report.entry("mul/f32").notes,
            &format!("detects tininess {tininess} rounding"),
        );
    }
}

#[test]
fn a_preset_pins_each_choice() {
    let options = "--operation mul,mul_add,to_i32,to_f16 --format f32 --budget 60000 --preset";
    run(&command("ieee"), &format!("{options} arm,ftz")).assert_passes();
    let report = run(&command("always-arm"), &format!("{options} x86_sse"));
    assert_eq!(
        report.broken_clauses(),
        ["12:13", "12:19", "12:21", "13:4", "13:5", "13:6", "13:7", "13:9"].into(),
        "{:#?}",
        report.failed()
    );
}

#[test]
fn each_cell_says_how_thoroughly_it_was_tested() {
    let report = run(
        &command("half"),
        "--operation to_f16,to_f32,sqrt,add --direction ties_even --budget 1200000 to_f32/f16 to_f16/f32 add/f16 sqrt/f16",
    );
    let marks = |id| (report.entry(id).notes[0].as_str(), report.entry(id).count);
    assert_eq!(marks("to_f32/f16"), ("exhaustive in ties_even", 1 << 16));
    assert_eq!(marks("to_f16/f32").0, "sampled, with every midpoint in ties_even");
    assert_eq!(marks("add/f16").0, "sampled in ties_even");
    assert_eq!(
        report.entry("sqrt/f16").verdict,
        Verdict::Skipped { reason: "unsupported".to_owned() }
    );
}

#[test]
fn an_id_reruns_its_entry_and_a_cell_all_of_them() {
    let (options, cell) = ("--operation to_f8e4m3fn --format f32 --budget 5000", "to_f8e4m3fn/f32");
    let verdicts = |filter: &str| {
        let report = run(&command("e4m3-overflow-policy"), &format!("{options} {filter}"));
        let entries = report.0.into_iter().map(|entry| (entry.id, (entry.clause, entry.verdict)));
        entries.collect::<std::collections::BTreeMap<_, _>>()
    };
    let mut all = verdicts("");
    for (id, outcome) in
        all.iter().filter(|(_, (_, verdict))| matches!(verdict, Verdict::Failed(_)))
    {
        assert_eq!(Vec::from_iter(&verdicts(id)), [(id, outcome)]);
    }
    all.retain(|id, _| id.starts_with(cell));
    assert!(all.len() > 1);
    assert_eq!(verdicts(cell), all);
}

#[test]
fn shards_make_up_the_whole_run() {
    let entries = |shard: &str| {
        let options = "--operation to_f8e4m3fn,add,quantize,exp --format f32,d64bid --budget 6000";
        run(&command("e4m3-overflow-policy"), &format!("{options} {shard}")).0
    };
    let shards = [1, 2, 3].map(|index| entries(&format!("--shard {index}")));
    assert!(shards.iter().all(|shard| shard.len() > 10));
    let [mut whole, mut joined] = [entries(""), shards.concat()];
    for entries in [&mut whole, &mut joined] {
        entries.sort_by(|a, b| a.id.cmp(&b.id));
    }
    assert!(whole.iter().any(|entry| matches!(entry.verdict, Verdict::Failed(_))));
    assert_eq!(joined, whole);
}

#[test]
fn custom_formats_are_tested_when_named() {
    let report =
        run(&command("x87"), "--format b24e7,b5e2_fnuz,b20e5_x87,b4e2,i24 --budget 100000");
    report.assert_passes();
    assert_eq!(report.entry("to_i24/b20e5_x87").verdict, Verdict::Passed);
}

#[test]
fn options_that_name_nothing_are_refused() {
    for (options, message) in [
        ("--operation plus", "`plus` is not an operation"),
        ("--preset vax", "`vax` is not a preset"),
        ("--operation add --format i32", "none of those operations applies"),
    ] {
        assert!(try_run("cat", options).unwrap_err().to_string().contains(message), "{options}");
    }
}

#[test]
fn a_sweep_has_every_midpoint_and_its_neighbours() {
    let (folder, (session, options)) = (
        tempfile::tempdir().unwrap(),
        session(
            "--operation to_f4e2m1fn --format f32 --direction ties_even --budget 2000 to_f4e2m1fn/f32",
        ),
    );
    assert_eq!(export(&options, &session, folder.path()).unwrap(), 1);
    let vectors = std::fs::read_to_string(folder.path().join("f32/to_f4e2m1fn.txt")).unwrap();
    // E2M1 has 0, 0.5, 1, 1.5, 2, 3, 4 and 6, whose codes count from 0.
    for (below, midpoint) in (0_u32..).zip([0.25_f32, 0.75, 1.25, 1.75, 2.5, 3.5, 5.0]) {
        let bits = midpoint.to_bits();
        for (bits, code) in
            [(bits - 1, below), (bits, below.next_multiple_of(2)), (bits + 1, below + 1)]
        {
            for sign in [0, 8] {
                let line = format!(
                    "to_f4e2m1fn f32 ties_even,ieee {:08x} => {:x} ",
                    bits | sign << 28,
                    code | sign
                );
                assert!(vectors.contains(&line), "{line}");
            }
        }
    }
}
