//! Each form of report links to a broken clause if the book's address is configured, and only then.

use std::process::Command;

use binade_spec::BOOK_URL_VARIABLE;

#[test]
fn a_report_links_to_a_broken_clause() {
    let report = |form: &str, book: &str| {
        let mut run = Command::new(env!("CARGO_BIN_EXE_conformance"));
        // An implementation that accepts every program breaks each rule of legality.
        run.args(["run", "E0206/narrow-argument", "--run", "true {file}", "--output", form]);
        String::from_utf8(run.env(BOOK_URL_VARIABLE, book).output().unwrap().stdout).unwrap()
    };
    for form in ["text", "json", "junit", "html"] {
        let linked = report(form, "https://example.org/a");
        assert!(linked.contains("https://example.org/a/language/"), "{linked}");
        assert!(!report(form, "").contains(".html#"));
    }
}
