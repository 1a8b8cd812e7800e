//! `repl` on a pipe, `eval`, `run --trace` and the rest of the command line.

use std::fs::{self, File};
use std::process::Command;

use crate::assert_has;

/// The exit status, stdout and stderr of the command, which has `text` on stdin and in `main.rue`.
fn binade(arguments: &[&str], text: &[u8]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("main.rue");
    fs::write(&file, text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_binade"));
    command.current_dir(&folder).args(arguments).env_remove("CLICOLOR_FORCE");
    let output = command.stdin(File::open(file).unwrap()).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

#[test]
fn piped_lines_get_plain_answers_however_they_were_saved() {
    let script = "fn twice(x: f64) -> f64 {\n\n\tx +\n x // )\n}\n\nlet y = 1.5 +\n1.0\n1 / 0\n:round up\ntwice(y)\n";
    let (status, stdout, stderr) = binade(&["repl"], script.as_bytes());
    assert_eq!(
        (status, &*stdout),
        (0, "defined twice\ny: f64 = 2.5\nOperations now round up, toward +inf.\n5.0: f64\n")
    );
    assert!(stderr.starts_with("error: division by zero") && !stderr.contains('\x1b'), "{stderr}");
    for saved in [
        format!("\u{feff}{}", script.replace('\n', "\r\n")),
        script.replace('\n', "\r"),
        script.trim_end().to_owned(),
    ] {
        assert_eq!(
            binade(&["repl"], saved.as_bytes()),
            (0, stdout.clone(), stderr.clone()),
            "{saved:?}"
        );
    }
    assert_has(&binade(&["repl"], b"\xff\nfn f() {").2, &["[E0001]", "[E0100]"]);
    assert_eq!(binade(&["repl"], b"std.exit(7)\n1"), (7, String::new(), String::new()));
}

#[test]
fn eval_has_the_statuses_of_run() {
    let eval = |arguments: &[&str]| binade(&[&["eval"], arguments].concat(), b"");
    assert_eq!(eval(&["0.1 + 0.2"]), (0, "0.30000000000000004: f64\n".into(), String::new()));
    assert_eq!(eval(&["-1.5 * 2.0", "--engine", "soft"]).1, "-3.0: f64\n");
    assert_eq!(eval(&["0.5f16"]).1, "0.5: f16\n");
    assert_has(&eval(&["--target", "aarch64", "0.0 / 0.0", ":bits"]).1, &["0x7ff8000000000000"]);
    assert_eq!(
        [eval(&["0.5f16", "--strict"]).0, eval(&["1 / 0", "1"]).0, eval(&[]).0],
        [1, 101, 2]
    );
}

#[test]
fn a_trace_goes_to_stderr_and_leaves_the_program_alone() {
    let source = b"fn main() -> i32 {
    let mut sum: f16 = 0.0;
    for _ in [0; 100] {
        sum = sum + 0.1 * 1.0;
    }
    @dbg(sum);
    if sum == 10.0 { 0 } else { 3 }
}";
    assert_eq!(
        [
            binade(&["run", "main.rue", "--trace"], source).0,
            binade(&["check", "main.rue"], source).0
        ],
        [1, 1]
    );
    assert_eq!(binade(&["check", "main.rue", "--preview", "formats"], source).0, 0);
    let plain = binade(&["run", "main.rue", "--preview", "formats"], source);
    let (status, stdout, report) =
        binade(&["run", "main.rue", "--preview", "formats", "--trace"], source);
    assert_eq!((status, stdout, String::new()), plain);
    assert_eq!(status, 3);
    assert_has(
        &report,
        &[
            "true answer  10 (exact",
            "Drift:",
            "of 200 rounded",
            "main.rue:4",
            "`sum == 10.0` (main.rue:7)",
        ],
    );

    let trap = b"fn main() { let n: i8 = @float_to_int(1.28 * 100.0); }";
    let (status, _, report) = binade(&["run", "main.rue", "--trace"], trap);
    assert!(
        status == 101
            && report.contains("1.28 * 100.0")
            && report.ends_with("error: integer overflow\n"),
        "{report}"
    );
}

#[test]
fn it_tells_its_version_and_completes_its_options() {
    assert_eq!(binade(&["--version"], b"").1, format!("binade {}\n", env!("CARGO_PKG_VERSION")));
    assert_has(&binade(&["eval", "--help"], b"").1, &["Examples:"]);
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&binade(&["completions", shell], b"").1, &["trace", "aarch64", "repl"]);
    }
}
