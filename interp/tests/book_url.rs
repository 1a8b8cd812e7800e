//! A diagnostic links to its clause if the book's address is configured, and only then.
#![cfg(feature = "cli")]

use std::fs;
use std::process::Command;

use binade_spec::BOOK_URL_VARIABLE;

fn diagnostic(book: &str, format: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("main.rue");
    fs::write(&file, "fn sum(a: f32, b: f64) -> f32 { a + b }\nfn main() {}\n").unwrap();
    let mut check = Command::new(env!("CARGO_BIN_EXE_binade"));
    check.args(["check", "--error-format", format]).arg(file).env(BOOK_URL_VARIABLE, book);
    String::from_utf8(check.output().unwrap().stderr).unwrap()
}

#[test]
fn a_diagnostic_links_to_its_clause() {
    let url = "https://example.org/a/language/03-12-floating-point.html#3.12:13";
    for book in ["", "/", "/index.html"].map(|end| format!("https://example.org/a{end}")) {
        assert!(diagnostic(&book, "text").ends_with(&format!("\n  see: {url}\n")));
        assert!(diagnostic(&book, "json").contains(&format!("\"url\":\"{url}\"")));
    }
    for format in ["text", "json"] {
        let unlinked = diagnostic("", format);
        assert!(unlinked.contains("3.12:13") && !unlinked.contains(".html"), "{unlinked}");
    }
}
