//! The commands and the paths that the README and the manual show.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use anyhow::Result;
use binade_tools::book::read_pages;
use binade_tools::workspace;
use pulldown_cmark::{Event, Options, Parser};

const BOOK: &str = env!("CARGO_BIN_EXE_book");

/// Each span of code in the prose of the pages under `folder`.
fn code_spans(folder: &str) -> Result<Vec<String>> {
    let pages = read_pages(folder)?;
    let events = pages.iter().flat_map(|page| Parser::new_ext(&page.text, Options::ENABLE_TABLES));
    let spans = events.filter_map(|event| match event {
        Event::Code(code) => Some(code.into_string()),
        _ => None,
    });
    Ok(spans.collect())
}

#[test]
fn each_path_in_the_manual_exists() -> Result<()> {
    let folders = ["book", "conformance", "interp", "softfloat", "spec", "tools", ".github"];
    let mut paths = code_spans("book/src")?;
    paths.retain(|span| span.split_once('/').is_some_and(|(first, _)| folders.contains(&first)));
    assert!(paths.len() > 20);
    paths.retain(|span| !workspace().join(span.split(' ').next().unwrap_or(span)).exists());
    assert!(paths.is_empty(), "these do not exist: {paths:?}");
    Ok(())
}

#[test]
fn a_build_that_requires_webassembly_says_how_to_get_it() -> Result<()> {
    let output = Command::new(BOOK).args(["build", "--require-wasm"]).env("PATH", "").output()?;
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr)?.contains("rustup target add wasm32-unknown-unknown"));
    Ok(())
}

const README: &str = include_str!("../../../README.md");

/// The README's blocks of code in one language.
fn readme_blocks(language: &str) -> impl Iterator<Item = &str> {
    README.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// Runs a line in an empty folder, in which our own programs stand in for the reader's.
fn shell(line: &str) -> Result<Output> {
    let folder = tempfile::tempdir()?;
    let compiler = r#"[ "$2" = -o ] || exec binade run "$1"
        binade check "$1" && echo "exec binade run '$1'" > "$3" && chmod +x "$3""#;
    let stand_ins = [
        ("my-rue", compiler),
        ("my-cc", r#"exec cc "$@""#),
        ("my-adapter", "conformance serve"),
        ("cargo", r#"exec "$@""#),
    ];
    for (name, script) in stand_ins {
        let file = folder.path().join(name);
        fs::write(&file, format!("#!/bin/sh\n{script}\n"))?;
        fs::set_permissions(file, fs::Permissions::from_mode(0o755))?;
    }
    let ours = [folder.path().to_owned(), Path::new(BOOK).with_file_name("")];
    let path = env::join_paths(ours.into_iter().chain(env::split_paths(&env::var("PATH")?)))?;
    Ok(Command::new("sh").args(["-c", line]).current_dir(&folder).env("PATH", path).output()?)
}

/// Each run is cut down to one clause.
#[test]
#[ignore = "needs `binade` and `conformance`, which testing the workspace builds"]
fn the_implementers_commands_pass() -> Result<()> {
    let mut commands = code_spans("book/src/guides")?;
    let lines =
        readme_blocks("sh\n").flat_map(str::lines).filter_map(|line| line.split('#').next());
    commands.extend(lines.map(|line| line.trim_prefix("cargo ").to_owned()));
    commands.retain(|span| span.starts_with("conformance "));
    assert!(commands.len() >= 9);
    for command in commands {
        let scope = match command.split(' ').nth(2) {
            Some("--adapter") => "--operation div --format f16 --budget 1000",
            Some("gen") => "",
            _ => "3.12:22 --programs 0",
        };
        let output = shell(&format!("{command} {scope}"))?;
        assert!(output.status.success() && !output.stdout.is_empty(), "{command}: {output:?}");
    }
    Ok(())
}

#[test]
#[ignore = "needs `binade`, which testing the workspace builds"]
fn the_readme_shows_what_is_printed() -> Result<()> {
    let transcripts = readme_blocks("console\n$ ").filter_map(|block| block.split_once('\n'));
    let programs = readme_blocks("rust\n").map(|source| {
        let printed = source.lines().filter_map(|line| Some(line.split_once("//=> ")?.1));
        let line = format!("cat > main.rue << 'END'\n{source}END\nbinade run main.rue");
        (line, printed.map(|line| format!("{line}\n")).collect::<String>())
    });
    let shown: Vec<_> = transcripts.map(|(a, b)| (a.into(), b.into())).chain(programs).collect();
    assert_eq!(shown.len(), 3);
    for (line, expected) in shown {
        let printed = String::from_utf8(shell(&format!("{line} 2>&1"))?.stdout)?;
        match expected.strip_suffix("...\n") {
            Some(start) => assert!(printed.starts_with(start), "{line}:\n{printed}"),
            None => assert_eq!(printed, expected, "{line}"),
        }
    }
    Ok(())
}
