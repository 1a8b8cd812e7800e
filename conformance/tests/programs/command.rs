//! The `conformance` command, as an implementer runs it.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use binade_conformance::report::Report;
use tempfile::TempDir;

/// A folder with a space in its name, to work in and to hold the command's temporary files.
struct Bench(TempDir);

/// The reference interpreter, which the test command builds beside this one.
fn binade() -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_conformance")).with_file_name("binade");
    assert!(path.exists(), "build the interpreter first: cargo build --package binade-interp");
    path
}

impl Bench {
    fn new() -> Bench {
        let bench = Bench(tempfile::Builder::new().prefix("a bench ").tempdir().unwrap());
        fs::create_dir(bench.path("temporary files")).unwrap();
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `./mine`, an interpreter that runs `misbehaviour` on the program with `16777221.0` in it.
    fn interpreter(&self, misbehaviour: &str) {
        self.script("mine", &format!("if grep -qF 'let down: f32 = 16777221.0;' \"$1\"; then\n{misbehaviour}\nfi\nexec \"$BINADE\" run \"$1\""));
    }

    fn script(&self, name: &str, body: &str) {
        fs::write(self.path(name), format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_conformance"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("TMPDIR", self.path("temporary files"))
            .env("BINADE", binade())
            .env("RUE_BINARY", self.path("rue"));
        command
    }

    /// The exit status, and all that was written. No temporary file may be left.
    fn run(&self, arguments: &[&str]) -> (i32, String) {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(fs::read_dir(self.path("temporary files")).unwrap().count(), 0);
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// Runs three cases on `./mine`, of which it misbehaves on the first.
    fn try_mine(&self, options: &[&str]) -> (i32, String) {
        self.run(
            &[
                &[
                    "run",
                    "--run",
                    "sh mine {file}",
                    "3.12:9/ties-to-even",
                    "3.12:9/rounded-once",
                    "3.12:10/too-large",
                ],
                options,
            ]
            .concat(),
        )
    }
}

fn assert_has((status, text): (i32, String), wanted_status: i32, parts: &[&str]) {
    assert!(
        status == wanted_status && parts.iter().all(|part| text.contains(part)),
        "status {status}, wanted {wanted_status} and {parts:?}:\n{text}"
    );
}

fn is_alive(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    state.first().is_some_and(|&state| state != b'Z')
}

#[test]
fn every_clause_and_error_code_is_covered() {
    assert_has(Bench::new().run(&["coverage"]), 0, &["\n3.12:9 ", "\nE0206 ", ": 0 lack a case"]);
}

#[test]
fn a_failure_shows_its_clause_its_line_the_difference_and_how_to_repeat_it() {
    let bench = Bench::new();
    bench.interpreter("echo 20.000002; exit");
    let shown = [
        "FAIL 3.12:9  A float literal",
        "03-12-floating-point.md:",
        "@dbg(down - 16777200.0);",
        "expected: 20.0",
        "actual:   20.000002",
        "off by 1 ulp",
        "2 passed, 1 failed",
    ];
    assert_has(
        bench.try_mine(&[]),
        1,
        &[&shown[..], &["conformance run --run 'sh mine {file}' 3.12:9/ties-to-even\n"]].concat(),
    );
}

#[test]
fn a_hang_a_crash_or_endless_output_costs_one_case() {
    for (misbehaviour, shown) in [
        ("sleep 60 & echo $! > pid; wait", "with no end"),
        ("kill -SEGV $$", "actual:   "),
        ("yes", "MiB of output"),
    ] {
        let bench = Bench::new();
        bench.interpreter(misbehaviour);
        assert_has(bench.try_mine(&["--timeout", "3"]), 1, &[shown, "2 passed, 1 failed"]);
        assert!(!bench.path("pid").exists() || !is_alive(&bench.read("pid")));
    }
}

#[test]
fn a_quoted_source_line_is_no_error_code() {
    let bench = Bench::new();
    bench.script("mine", "\"$BINADE\" check \"$1\" 2> /dev/null || { echo error >&2; cat \"$1\" >&2; exit 1; }\nexec \"$BINADE\" run \"$1\"");
    assert_has(bench.try_mine(&[]), 1, &["broken clauses: 3.12:10\n"]);
    assert_has(bench.try_mine(&["--any-error-code"]), 0, &["3 passed, 0 failed"]);
}

#[test]
fn bad_usage_gets_one_message() {
    let bench = Bench::new();
    assert_has(
        bench.run(&["run", "--run", "no-such-command {file}"]),
        2,
        &["error: the command cannot be run", "no-such-command"],
    );
    assert_has(
        bench.run(&["run", "--cc", "no-such-command"]),
        2,
        &["error: `no-such-command` cannot be run"],
    );
    assert_has(bench.run(&["run", "--compile", "cc {file}"]), 2, &["has no `{exe}`"]);
    assert_has(bench.run(&["serve", "--preset", "vax"]), 2, &["`vax` is not a preset", "risc_v"]);
    assert_has(bench.run(&["run", "3.12:999"]), 2, &["no case matches `3.12:999`"]);
    assert_has(bench.run(&["run", "--max-ulp", "1"]), 2, &["which `--adapter` names"]);
    assert_has(bench.run(&["run", "--shard", "3/2"]), 2, &["I from 1 to N"]);
    assert_has(bench.run(&["run", "--report", "out.pdf"]), 2, &[".html"]);
}

#[test]
fn a_run_that_tests_nothing_fails() {
    assert_has(
        Bench::new().run(&["run", "3.12:40", "--cc", "gcc"]),
        1,
        &["not applicable to C", "nothing was tested"],
    );
}

#[test]
fn expected_failures_still_run_and_go_stale() {
    let bench = Bench::new();
    bench.interpreter("exit 3");
    fs::write(bench.path("known"), "\u{feff}# Ours.\r\n\r\n3.12:8/default\t# not in this run")
        .unwrap();
    assert_has(
        bench.try_mine(&["--write-expected-failures", "known"]),
        0,
        &["1 failed as expected"],
    );
    assert_eq!(
        bench.read("known"),
        "# Ours.\n\n3.12:8/default\t# not in this run\n3.12:9/ties-to-even  # 3.12:9\n"
    );
    assert_has(
        bench.try_mine(&["--expected-failures", "known"]),
        0,
        &["2 passed, 0 failed, 1 failed as expected"],
    );
    bench.interpreter(":");
    assert_has(
        bench.try_mine(&["--expected-failures", "known"]),
        1,
        &["STALE 3.12:9/ties-to-even"],
    );
}

#[test]
fn an_implementation_s_text_stays_text_in_every_report() {
    let bench = Bench::new();
    bench.interpreter(r"printf '<script>&\033[2J\n'; exit");
    let (_, text) = bench.try_mine(&[
        "--report",
        "out/r.html",
        "--report",
        "out/r.xml",
        "--report",
        "out/r.json",
    ]);
    let [html, xml] = ["out/r.html", "out/r.xml"].map(|name| bench.read(name));
    assert!(
        [&html, &xml]
            .iter()
            .all(|markup| markup.contains("&lt;script&gt;&amp;") && !markup.contains("<script"))
    );
    assert!(
        [&html, &xml, &text].iter().all(|report| !report.contains('\x1b'))
            && xml.contains(r#"name="3.12:9" tests="2" failures="1""#)
    );
    let report: Report = serde_json::from_str(&bench.read("out/r.json")).unwrap();
    assert_eq!(
        report.clauses.iter().map(|clause| (&*clause.id, &*clause.verdict)).collect::<Vec<_>>(),
        [("3.12:9", "failed"), ("3.12:10", "passed")]
    );
}

#[test]
fn a_report_links_to_a_broken_clause_if_the_book_has_an_address() {
    for (book, is_linked) in [("https://example.org/a", true), ("", false)] {
        let (bench, names) = (Bench::new(), ["r.txt", "r.json", "r.xml", "r.html"]);
        // An implementation that accepts every program breaks each rule of legality.
        let mut run = bench.command(&["run", "E0206/narrow-argument", "--run", "true {file}"]);
        run.args(names.map(|name| format!("--report={name}")));
        run.env(binade_spec::BOOK_URL_VARIABLE, book).output().unwrap();
        for report in names.map(|name| bench.read(name)) {
            assert_eq!(report.contains("https://example.org/a/language/"), is_linked, "{report}");
            assert_eq!(report.contains(".html#"), is_linked, "{report}");
        }
    }
}

#[test]
fn the_shards_divide_the_cases() {
    let bench = Bench::new();
    let list = |options: &[&str]| {
        bench
            .run(&[&["list", "generated", "3.12:9"], options].concat())
            .1
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (mut whole, parts) =
        (list(&[]), ["1/4", "2/4", "3/4", "4/4"].map(|shard| list(&["--shard", shard])));
    let generated = |ids: &[String]| ids.iter().filter(|id| id.starts_with("generated")).count();
    assert!(parts.iter().all(|part| generated(part) > generated(&whole) / 6));
    let mut joined = parts.concat();
    joined.sort();
    whole.sort();
    assert_eq!(joined, whole);
}

#[test]
fn the_upstream_profile_compiles_at_two_levels() {
    // It takes what the upstream compiler is documented to take, and is wrong only at -O3.
    let bench = Bench::new();
    bench.script(
        "rue",
        r#"[ "$3" = -o ] && "$BINADE" check "$2" || exit 1
[ "$1" = -O3 ] && sed -i.old 's/@ceil/@floor/' "$2"
printf '#!/bin/sh\nexec "$BINADE" run "%s"\n' "$2" > "$4" && chmod +x "$4" && echo compiled"#,
    );
    let (status, text) = bench.run(&[
        "run",
        "--profile",
        "rue",
        "--exec",
        "sh",
        "--verbose",
        "3.12:36/four-directions",
        "3.12:10/too-large",
    ]);
    assert_has(
        (status, text),
        1,
        &[
            "directions@O0: passed",
            "directions@O3: failed",
            "too-large@O3: passed",
            "broken clauses: 3.12:36",
        ],
    );
}

#[test]
fn ctrl_c_keeps_the_results_so_far() {
    let bench = Bench::new();
    bench.interpreter("sleep 60 & echo $! > pid.new; mv pid.new pid; wait");
    let arguments = [
        "run",
        "--run",
        "sh mine {file}",
        "3.12:8/default",
        "3.12:9/ties-to-even",
        "--jobs",
        "1",
        "--timeout",
        "60",
        "--report",
        "r.json",
    ];
    let (child, started) =
        (bench.command(&arguments).stdout(Stdio::piped()).spawn().unwrap(), Instant::now());
    while !bench.path("pid").exists() && started.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert_has(
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap()),
        130,
        &["interrupted", "1 passed, 0 failed"],
    );
    assert!(serde_json::from_str::<Report>(&bench.read("r.json")).unwrap().interrupted);
    assert!(
        !is_alive(&bench.read("pid"))
            && fs::read_dir(bench.path("temporary files")).unwrap().count() == 0
    );
}
