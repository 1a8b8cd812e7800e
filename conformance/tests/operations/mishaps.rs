//! Adapters that crash, hang, babble or cannot be started.

use std::process::Command;
use std::time::Duration;

use binade_conformance::results::Verdict;

use crate::stand_in::{Asked, Wrapper, command};
use crate::{Report, assert_mentions, run, try_run};

/// Whether the request is the one on which an adapter misbehaves.
fn is_fatal(asked: &Asked) -> bool {
    asked.behavior == "ties_even" && asked.operands == ["3f800000", "7f800000"]
}

fn hang() -> Option<String> {
    std::thread::sleep(Duration::from_secs(600));
    None
}

fn crash() -> Option<String> {
    eprintln!("out of luck");
    std::process::exit(3)
}

pub const ROLES: &[(&str, &str, Wrapper)] = &[
    ("crashes", "div f32 ", |asked| is_fatal(asked).then(crash)?),
    ("hangs", "div f32 ", |asked| is_fatal(asked).then(hang)?),
    ("never-ends-a-line", "div f32 ", |asked| is_fatal(asked).then(|| "0".repeat(3 << 20))),
    ("says-too-much", "div f32 ", |asked| {
        is_fatal(asked).then(|| format!("debug\n{}", asked.right()))
    }),
    ("says-nothing", "div f32 ", |asked| is_fatal(asked).then(String::new)),
    ("garbles", "div f32 ", |asked| is_fatal(asked).then(|| "0x0 00".to_owned())),
    ("always-garbles", "div f32 ", |_| Some("?".to_owned())),
    ("always-refuses", "", |_| Some("error no".to_owned())),
    ("crashes-when-probed", "div f32 ", |_| crash()),
    ("crashes-on-infinity", "div f32 ", |asked| (asked.bits(0) == 0x7F80_0000).then(crash)?),
    ("always-zero", "div f32 ", |_| Some("00000000 00".to_owned())),
    ("crashes-now-and-then", "", |asked| (asked.earlier % 1500 > 1495).then(crash)?),
    ("remembers", "div f32 ", |asked| {
        (is_fatal(asked) && asked.earlier > 1).then(|| "00000000 01".to_owned())
    }),
    ("always-arm", "", |asked| Some(asked.under(&asked.behavior.replace("x86_sse", "arm")))),
    ("shouts", "", |asked| asked.parts().map(|_| format!("\n{} \r", asked.right().to_uppercase()))),
];

fn run_as(role: &str, more: &str) -> Report {
    run(&command(role), &format!("--operation add,div --format f32 --budget 8000 {more}"))
}

#[test]
fn a_mishap_costs_one_request_and_is_pinned_on_it() {
    for (role, id, actual, more) in [
        ("crashes", "div/f32", "the adapter ended (exit status: 3), saying: out of luck", ""),
        ("hangs", "div/f32", "no reply within 2s", "--milliseconds 2000"),
        (
            "never-ends-a-line",
            "div/f32/protocol",
            "the adapter wrote a line of more than 2 MiB",
            "",
        ),
        (
            "says-too-much",
            "div/f32/protocol",
            "the adapter wrote `debug` and then `00000000 00`",
            "",
        ),
        ("says-nothing", "div/f32/protocol", "the adapter wrote no reply", ""),
        ("garbles", "div/f32/protocol", "0x0 00", ""),
    ] {
        let report = run_as(role, &format!("add/f32 {id} {more}"));
        let failure = report.failure(id);
        assert_eq!(
            (&*failure.witness, &*failure.actual),
            ("div f32 ties_even 3f800000 7f800000", actual)
        );
        assert_eq!(report.entry("add/f32").verdict, Verdict::Passed);
        assert!(role == "hangs" || report.requests() >= 8000, "{role} lost requests");
    }
}

#[test]
fn a_cell_is_given_up_after_three_crashes_or_ten_thousand_wrong_replies() {
    let options = "--operation div --format f32 --direction ties_even --budget 100000 div/f32";
    let folder = tempfile::tempdir().unwrap();
    let starts = folder.path().join("starts");
    let report = run(
        &format!("echo >> '{}'; {}", starts.display(), command("crashes-on-infinity")),
        options,
    );
    assert!(report.failure("div/f32").witness.starts_with("div f32 ties_even 7f800000"));
    // One process probes and one meets the batch. Each crash then takes one more, and one to confirm it.
    assert_eq!(std::fs::read(starts).unwrap().len(), 2 + 3 * 2);
    assert!(report.requests() < 1000);

    let report = run(&command("always-zero"), options);
    assert!((10_000..30_000).contains(&report.requests()), "{}", report.requests());
    assert_mentions(&report.failure("div/f32").details, "replies are wrong");
}

#[test]
fn a_run_is_given_up_after_twelve_timeouts_or_a_thousand_restarts() {
    let answer = |otherwise: &str| {
        format!(
            "read name format behavior operands; case $name$operands in sync) echo sync $format;; \
             *'3f800000 3f800000') echo 3f800000 -;; *) {otherwise};; esac"
        )
    };
    let hangs = format!("while :; do {}; done", answer("sleep 600"));
    let tires = format!("for line in 1 2 3 4 5; do {}; done", answer("echo unsupported"));
    for (adapter, options, ending) in [
        (
            hangs,
            "add,sub,mul,div,minimum,maximum,remainder,copy_sign --milliseconds 400",
            "no reply",
        ),
        (tires, "add", "the adapter ended"),
    ] {
        let report = run(
            &adapter,
            &format!("--format f32 --direction up --budget 3000 --operation {options}"),
        );
        let failure = report.failure("protocol");
        assert!(failure.actual.starts_with(ending), "{failure:?}");
        assert_mentions(&failure.details, "stopped early");
        assert!(
            report
                .0
                .iter()
                .any(|entry| entry.verdict == Verdict::Blocked { by: "protocol".to_owned() })
        );
    }
}

#[test]
fn a_crash_in_probing_fails_that_cell_alone() {
    let report = run_as("crashes-when-probed", "");
    assert_eq!(report.failed().len(), 1);
    assert_eq!(report.failure("div/f32").witness, "div f32 ties_even 3f800000 3f800000");
    assert_eq!(report.entry("add/f32").verdict, Verdict::Passed);
}

#[test]
fn nothing_passes_without_a_right_reply() {
    let report = run_as("always-garbles", "");
    assert_eq!(
        report.entry("div/f32").verdict,
        Verdict::Blocked { by: "div/f32/protocol".to_owned() }
    );
    let report = run(&command("always-refuses"), "--operation parse");
    assert!(report.0.iter().all(|entry| matches!(entry.verdict, Verdict::Skipped { .. })));
}

#[test]
fn unanswered_requests_are_replayed() {
    let report = run_as("crashes-now-and-then", "add/f32 div/f32");
    report.assert_passes();
    assert_eq!(report.requests(), run_as("ieee", "add/f32 div/f32").requests());
    assert_mentions(&report.entry("add/f32").notes, "was restarted");
}

#[test]
fn a_failure_that_needs_earlier_requests_is_blamed_on_no_clause() {
    let report = run_as("remembers", "");
    assert_eq!(report.broken_clauses(), ["protocol"].into());
    assert_mentions(&report.failure("div/f32/protocol").details, "right when it is sent alone");
}

#[test]
fn case_blank_lines_and_carriage_returns_do_not_matter() {
    run_as("shouts", "").assert_passes();
}

#[test]
fn a_command_that_is_no_adapter_gets_one_message() {
    for (command, message) in [
        ("./no-such-adapter", "does not run: the adapter ended (exit status: 127)"),
        ("true", "does not run"),
        ("yes", "the adapter wrote `y`"),
        ("yes ''", "no reply within"),
        ("yes >&2", "no reply within"),
        ("cat /dev/zero", "a line of more than 2 MiB"),
        ("cat", "does not speak the line protocol"),
    ] {
        let timeout = if message == "no reply within" { 200 } else { 60_000 };
        let error =
            try_run(command, &format!("--operation add --milliseconds {timeout}")).unwrap_err();
        assert!(error.to_string().contains(message), "{command}: {error}");
    }
}

#[test]
fn no_process_outlives_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("children");
    let adapter =
        format!("sleep 600 >/dev/null & echo $! >> '{}'; {}", list.display(), command("crashes"));
    run(&adapter, "--operation div --format f32 --budget 4000");
    let children = std::fs::read_to_string(list).unwrap();
    assert!(children.lines().count() > 2);
    for child in children.lines() {
        let state = Command::new("ps").args(["-o", "stat=", "-p", child]).output().unwrap().stdout;
        assert!(matches!(state.trim_ascii().first(), None | Some(b'Z')), "{child} still runs");
    }
}
