//! The `binade` command, as a user runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

fn binade(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_binade"));
    command.current_dir(folder).args(arguments).env_remove("CLICOLOR_FORCE");
    command
}

/// The exit status, stdout and stderr of the command, in a new folder that holds `files`.
fn run(files: &[(&str, &[u8])], arguments: &[&str]) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }
    let output = binade(folder.path(), arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn the_examples_print_what_their_comments_say_on_both_engines() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    for entry in fs::read_dir(&folder).unwrap() {
        let source = fs::read_to_string(entry.unwrap().path()).unwrap();
        let expected: String = source
            .lines()
            .filter_map(|line| Some(format!("{}\n", line.split_once("//=> ")?.1)))
            .collect();
        assert!(!expected.is_empty());
        for engine in ["soft", "host"] {
            assert_eq!(
                run(&[("a.rue", source.as_bytes())], &["run", "a.rue", "--engine", engine]),
                (0, expected.clone(), String::new())
            );
        }
    }
}

#[test]
fn a_trap_keeps_the_output_and_writes_one_line() {
    let source = b"fn main() { @dbg(1); let n: i32 = @float_to_int(1e10); }";
    assert_eq!(
        run(&[("a.rue", source)], &["run", "a.rue"]),
        (101, "1\n".into(), "error: integer overflow\n".into())
    );
}

#[test]
fn the_target_gives_the_sign_of_a_nan() {
    let files: [(_, &[u8]); 1] =
        [("a.rue", b"fn main() -> i32 { let zero = 0.0; @total_cmp(zero / zero, 0.0) }")];
    assert_eq!(run(&files, &["run", "a.rue", "--target", "x86-64"]).0, 255);
    assert_eq!(run(&files, &["run", "a.rue", "--target", "aarch64"]).0, 1);
}

#[test]
fn a_file_as_windows_saves_it_runs_the_same() {
    let main = "\u{feff}const m = @import(\"sub dir/m.rue\");\r\n\r\nfn main() {\r\n\t@dbg(m.HALF); // é\r\n}";
    let files = [
        ("my folder/a b.rue", main.as_bytes()),
        ("my folder/sub dir/m.rue", "\u{feff}pub const HALF: f32 = 0.5;".as_bytes()),
    ];
    assert_eq!(run(&files, &["run", "my folder/a b.rue"]), (0, "0.5\n".into(), String::new()));
}

#[test]
fn check_does_not_run_and_reports_as_json() {
    assert_eq!(
        run(&[("a.rue", b"fn main() { @panic(); }")], &["check", "a.rue"]),
        (0, String::new(), String::new())
    );
    let (status, stdout, stderr) = run(
        &[("a.rue", b"fn main() {\n  let x = .5;\n}")],
        &["check", "a.rue", "--error-format", "json"],
    );
    assert_eq!((status, stdout.as_str(), stderr.lines().count()), (1, "", 1));
    let error = &serde_json::from_str::<Value>(&stderr).unwrap()[0];
    let mut keys: Vec<_> = error.as_object().unwrap().keys().collect();
    keys.sort();
    assert_eq!(
        keys,
        ["clause", "code", "helps", "message", "notes", "severity", "spans", "suggestions"]
    );
    assert_eq!(
        [
            &error["severity"],
            &error["code"],
            &error["clause"],
            &error["suggestions"][0]["replacement"]
        ],
        ["error", "E0011", "3.12:6", "0.5"]
    );
    assert_eq!(
        error["spans"],
        json!([{ "file": "a.rue", "start": 22, "end": 24, "line": 2, "column": 11, "label": null, "primary": true }])
    );
}

#[test]
fn bad_input_ends_cleanly() {
    let (status, _, stderr) = run(&[("a.rue", b"fn main() {\n// \xff\n}")], &["run", "a.rue"]);
    assert!(
        status == 1
            && stderr.starts_with("error: [E0001]")
            && stderr.contains("UTF-8")
            && stderr.contains("a.rue:2:4"),
        "{stderr}"
    );
    let (status, _, stderr) = run(&[], &["run", "absent.rue"]);
    assert!(status == 2 && stderr.starts_with("error: cannot read absent.rue"), "{stderr}");
    let (status, _, stderr) = run(&[("a.rue", b"")], &["run", "a.rue"]);
    assert!(status == 1 && stderr.starts_with("error: [E0200]"), "{stderr}");
    assert_eq!(run(&[], &["run", "--engine", "fast", "a.rue"]).0, 2);
}

#[test]
fn a_closed_pipe_ends_an_endless_program_in_silence() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rue"), "fn main() { loop { @dbg(0.1); } }").unwrap();
    let mut child = binade(folder.path(), &["run", "a.rue"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()));
}

#[test]
fn explain_prints_an_error_page_or_a_clause() {
    let (status, page, _) = run(&[], &["explain", "e0206"]);
    assert!(
        status == 0 && page.starts_with("E0206: type mismatch") && page.contains("Corrected:"),
        "{page}"
    );
    let (status, clause, _) = run(&[], &["explain", "3.12:8"]);
    assert!(
        status == 0
            && clause.starts_with("3.12:8 (normative)\n")
            && clause.contains("    fn main()")
            && !clause.contains("3.12:9 ("),
        "{clause}"
    );
    assert_eq!(run(&[], &["explain", "3.12:999"]).0, 2);
}
