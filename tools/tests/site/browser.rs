//! Builds the whole site, notes what the native interpreter makes of each example, and hands both to
//! `browser.mjs`.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::Result;
use binade_conformance::programs::implementation::{Implementation, Job, Observation};
use binade_conformance::programs::reference::Reference;
use binade_interp::{Options, Target};
use binade_spec::{Case, File, Page, Spec};
use binade_tools::book::read_pages;
use binade_tools::workspace;
use serde_json::{Value, json};

/// What a page must show for a program.
fn native(job: &Job) -> Value {
    match Reference(Options { target: Target::X86_64, ..Options::default() }).observe(job) {
        Observation::Rejected { text, .. } => {
            json!({ "printed": "", "diagnostics": text, "status": "rejected" })
        }
        Observation::Ran { stdout, stderr, status, trap } => {
            let status = format!("{}exit status {status}", trap.map_or("", |_| "trapped, "));
            json!({ "printed": stdout, "diagnostics": stderr, "status": status })
        }
        other => panic!("{other:?}"),
    }
}

/// Each source text that `page` must offer to run, with what must come of it.
fn expectations(page: &Page) -> Vec<Value> {
    let mut expected = Vec::new();
    let mut expect = |source: &str, mut outcome: Value| {
        outcome["source"] = source.into();
        expected.push(outcome);
    };
    for example in &page.examples {
        let code = &example.code;
        if example.language == "ops" {
            let stated =
                |line: &&str| line.split('#').next().is_some_and(|case| case.contains("=>"));
            let status = format!("{} as stated", code.lines().filter(stated).count());
            expect(code, json!({ "diagnostics": "", "status": status }));
        } else if let Ok(cases) = Case::read(example) {
            for (index, case) in cases.iter().enumerate() {
                let is_as_written = index == 0 && page.error_code().is_none();
                let listing = if is_as_written { code } else { &case.listing() };
                expect(listing, native(&Job { files: &File::split(listing), ..case.into() }));
            }
        } else {
            expect(code, native(&Job { files: &File::split(code), ..Job::default() }));
        }
    }
    expected
}

#[test]
#[ignore = "needs Chromium, the packages of tools/lint and a toolchain for WebAssembly"]
fn the_site_works_in_chromium() -> Result<()> {
    let mut build = Command::new(env!("CARGO_BIN_EXE_book"));
    assert!(build.args(["build", "--require-wasm"]).status()?.success());
    let others = [read_pages("book/src")?, read_pages("conformance/cases")?].concat();
    let pages = Spec::embedded().pages().iter().chain(&others);
    let pages = pages.filter(|page| !page.examples.is_empty());
    let expected = BTreeMap::from_iter(pages.map(|page| (page.site_path(), expectations(page))));
    fs::write(workspace().join("target/book-examples.json"), json!(expected).to_string())?;

    let script = workspace().join("tools/tests/site/browser.mjs");
    assert!(Command::new("node").arg(script).status()?.success());
    Ok(())
}
