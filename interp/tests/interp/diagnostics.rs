//! What diagnostics say.

use std::fs;
use std::path::Path;

use binade_interp::Style;
use binade_spec::{Reference, Spec};

use super::{codes, compile};

fn text(source: &str) -> String {
    compile(source).err().unwrap().to_text(Style::Plain)
}

fn source_files(folder: &Path) -> Vec<String> {
    let read = |path: std::path::PathBuf| {
        if path.is_dir() { source_files(&path) } else { vec![fs::read_to_string(path).unwrap()] }
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn every_code_and_clause_that_the_interpreter_names_is_in_the_book() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [source_files(&root.join("src")), source_files(&root.join("std"))].concat();
    let words = files
        .iter()
        .flat_map(|file| file.split(|c: char| !c.is_ascii_alphanumeric() && !".:".contains(c)));
    let is_id = |word: &&str| {
        word.split_once(':').is_some_and(|(section, number)| {
            number.starts_with(|c: char| c.is_ascii_digit())
                && (section.starts_with(|c: char| c.is_ascii_digit())
                    || ["C", "E"].contains(&section))
        })
    };
    let words: Vec<&str> = words
        .map(|word| word.trim_end_matches(['.', ':']))
        .filter(|word| is_id(word) || matches!(Reference::new(word), Reference::Error(_)))
        .collect();
    assert!(words.len() > 300);
    let unknown: Vec<_> = words
        .iter()
        .filter(|word| Spec::embedded().page_of(&Reference::new(word)).is_none())
        .collect();
    assert!(unknown.is_empty(), "{unknown:?}");
}

#[test]
fn a_diagnostic_shows_the_line_the_fix_and_the_clause() {
    let shown = text("fn main() {\n\tlet x: f32 = 1.5;\r\n    @dbg(x * 2);\n}");
    let rule = Spec::embedded().clause("3.12:14").unwrap().summary();
    assert!(
        shown.starts_with("error: [E0206]: type mismatch: expected f32, found integer\n"),
        "{shown}"
    );
    for part in [
        "[main.rue:3:10]",
        "3 │     @dbg(x * 2);",
        "help: write `2.0`",
        "clause 3.12:14: ",
        &rule[..40],
    ] {
        assert!(shown.contains(part), "{part} is not in\n{shown}");
    }
}

#[test]
fn a_syntax_error_says_what_was_expected_and_where() {
    for (source, message, place) in [
        ("fn main() {\n let x = 1\n let y = 2; }", "expected `;`, found `let`", "3:2"),
        ("fn main() { f(1 2); }", "expected `,` or `)`, found `2`", "1:17"),
        ("fn main() { let x = ; }", "expected an expression, found `;`", "1:21"),
        ("fn main() { let if = 1; }", "expected a name, found `if`", "1:17"),
        ("fn f(x: ) {}", "expected a type, found `)`", "1:9"),
        ("fn f(x) {}", "expected `:`, found `)`", "1:7"),
        ("fn main() { if true 1 }", "expected `{`, found `1`", "1:21"),
        ("fn main() { match 1 { 1 => {} _ => {} } }", "expected `,` or `}`, found `_`", "1:31"),
        (
            "\u{feff}fn main() {\r// é\r  a;\r",
            "expected a statement or `}`, found the end of the file",
            "3:5",
        ),
        ("fn main() {} }", "expected `fn`, `const`, `struct` or `enum`, found `}`", "1:14"),
    ] {
        let shown = text(source);
        assert!(
            shown.starts_with(&format!("error: [E0100]: {message}\n"))
                && shown.contains(&format!("main.rue:{place}]")),
            "{shown}"
        );
    }
}

#[test]
fn habits_from_other_languages_get_the_rue_spelling() {
    for (body, hint) in [
        ("let y = n as f64;", "@int_to_float"),
        ("let y = 1.5f32;", "let x: f32 = 1.5;"),
        ("let y = x * 2;", "write `2.0`"),
        ("let y = x % 2.0;", "std.math.rem(f64, a, b)"),
        ("let y = std::math::sqrt(x);", "write `.`"),
        ("let y = x.sqrt();", "write `@sqrt(x)`"),
        ("let y = sqrt(x);", "write `@sqrt`"),
        ("let y = f64.MAX;", "std.math.inf"),
        ("let y = (x, x);", "no tuples"),
        ("let y = |a| a;", "no closures"),
        ("let y = &x;", "`borrow` or `inout`"),
        ("for i in 0..n {}", "no ranges"),
        ("for i in n..n {}", "no ranges"),
        ("/* it's a note */", "no block comments"),
        ("let y: f32 = x;", "write `@float_cast(x)`"),
        ("let total = 1; @dbg(totl);", "write `total`"),
    ] {
        let shown = text(&format!("fn main() {{ let n: i32 = 1; let x: f64 = 1.0; {body} }}"));
        assert!(shown.contains(hint), "{hint} is not in\n{shown}");
    }
}

#[test]
fn one_mistake_gives_one_error() {
    assert_eq!(
        codes(
            "struct S { x: Missing } fn f(s: S) -> S { s } const C: i32 = @int_max(S); fn main() { f(S { x: 1 }); }"
        ),
        ["E0204"]
    );
    assert_eq!(
        codes(
            "fn f(comptime T: type, x: T) -> T { x + y } fn main() { f(f32, 1.0); f(f64, 1.0); }"
        ),
        ["E0201"]
    );
    assert_eq!(codes("const A: i32 = B; const B: i32 = A; fn main() { @dbg(A + B); }"), ["E0461"]);
    assert_eq!(codes("fn f() { y; } fn main() { let x: bool = 1; }"), ["E0201", "E0206"]);
}

#[test]
fn an_error_in_a_standard_function_points_at_the_call() {
    let shown = text("const std = @import(\"std\");\nfn main() { std.math.is_inf(bool, true); }");
    assert!(
        shown.contains("[main.rue:2:13]")
            && !shown.contains("math.rue")
            && shown.matches("error: ").count() == 1,
        "{shown}"
    );
}

#[test]
fn long_lines_are_cut_and_control_characters_stay_text() {
    let shown = text(&format!(
        "fn main() {{ let s = \"\x1b[2J\"; let x = 1{}; y; }} // \x07",
        " + 1".repeat(50_000)
    ));
    assert!(
        shown.len() < 1500 && shown.contains("main.rue:1:200040]") && !shown.contains('\x07'),
        "{shown}"
    );
    assert!(!text("fn main() { let s: i32 = \"\x1b[2J\"; }").contains('\x1b'));
}

#[test]
fn an_operand_is_labelled_under_itself() {
    let text = text("fn sum(a: f32, bcd: f64) -> f32 {\n    a + bcd\n}\nfn main() {}\n");
    let drawing =
        [" 2 │     a + bcd", "   ·     ┬   ─┬─", "   ·     │    ╰── f64", "   ·     ╰── f32"];
    assert!(text.contains(&drawing.join("\n")) && text.contains("[main.rue:2:5]"), "{text}");
}
