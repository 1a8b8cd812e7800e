//! Entries and commands, through the library.

use std::collections::HashMap;
use std::path::PathBuf;

use binade_interp::repl::{Repl, Status};
use binade_interp::{Disk, Style};
use proptest::prelude::*;

use crate::{answer, assert_has, last_answer, seeded};

#[test]
fn results_bindings_and_definitions_are_shown() {
    assert_eq!(last_answer(&["let x: f32 = 1.5"]), "x: f32 = 1.5");
    assert_eq!(
        last_answer(&["fn f() -> i32 { 1 }", "fn f() -> bool { true }", "f()"]),
        "true: bool"
    );
    assert_eq!(last_answer(&["struct P { x: f64 }", "[P { x: 0.5 }]"]), "[P { x: 0.5 }]: [P; 1]");
    assert_eq!(last_answer(&["// nothing"]), "");
}

#[test]
fn an_entry_that_fails_changes_nothing() {
    let mut repl = Repl::new(&Disk, Style::Plain);
    repl.settings().options.step_limit = Some(100_000);
    answer(&mut repl, "let mut x = 1.5");
    let failures = [
        ("x = 2.0; x + true", Status::Failed),
        ("x = 2.0; 1 / 0", Status::Trapped),
        ("loop { x += 1.0; }", Status::Failed),
        ("x = 2.0; std.exit(3)", Status::Quit(3)),
        (":bits 1 + 1", Status::Failed),
        (":round sideways", Status::Failed),
        (":load no-such-file.rue", Status::Failed),
    ];
    for (input, status) in failures {
        assert_eq!(repl.enter(input, &mut Vec::new()).unwrap(), status, "{input}");
        assert_eq!(answer(&mut repl, "x"), "1.5: f64\n", "{input}");
    }
}

#[test]
fn settings_change_results() {
    let above = format!("{}: f64", (1.0_f64 / 3.0).next_up());
    assert_eq!(last_answer(&[":round up", "1.0 / 3.0"]), above);
    assert_eq!(last_answer(&[":round up", ":target aarch64", ":engine soft", "1.0 / 3.0"]), above);
    assert_eq!(last_answer(&[":round up", ":env reset", "1.0 / 3.0"]), "0.3333333333333333: f64");
    assert_eq!(last_answer(&[":env ftz", "1e-308 / 10.0"]), "0.0: f64");
    assert_eq!(last_answer(&[":env precision=2, zero", "1.0 / 3.0"]), "0.25: f64");
    assert_has(&last_answer(&[":target x86-64", ":bits 0.0 / 0.0"]), &["0xfff8000000000000"]);
    assert_has(&last_answer(&[":target aarch64", ":bits 0.0 / 0.0"]), &["0x7ff8000000000000"]);
    assert_has(&last_answer(&[":env ftz up", ":env risc_v"]), &["up,risc_v,ftz"]);
    assert_has(&last_answer(&[":env ftz nonsense", ":env"]), &["subnormal results kept"]);
}

#[test]
fn a_line_beyond_rue_is_noted_and_strict_refuses_it() {
    assert_eq!(
        last_answer(&["0.5f16"]),
        "0.5: f16 note: `0.5f16` is beyond Rue, in the formats preview"
    );
    assert_eq!(last_answer(&["@sqrt(0.25)"]), "0.5: f64");
    assert!(last_answer(&[":strict", "0.5f16"]).starts_with("error: [E"));
    assert!(
        last_answer(&[":strict on", ":strict on", ":strict", "0.5f16"]).starts_with("0.5: f16")
    );
}

#[test]
fn commands_look_at_the_last_entry_and_may_be_shortened() {
    assert_has(&last_answer(&["let x: f32 = -2.0", ":b"]), &["0xc0000000", "128 - 127 = 1"]);
    assert_has(&last_answer(&["1.0 + true", ":explain"]), &["E0206"]);
    assert_has(&last_answer(&[":explain 3.12:7"]), &["3.12:7 ("]);
    assert_has(&last_answer(&["1.0", ":why 2.0 * 3.0", ":bits"]), &["6.0: f64"]);
    assert_has(&last_answer(&["1.0", ":bits 2.0 * 3.0", ":why"]), &["true answer 6 "]);
    assert_has(&last_answer(&["quit"]), &[":quit"]);
    assert_eq!(last_answer(&["let quit = 1", "quit"]), "1: i32");
    assert_eq!(last_answer(&[":wyh"]), "error: there is no command `:wyh`; try :why");
    assert_has(&last_answer(&[":e"]), &[":env or :engine or :explain"]);
}

#[test]
fn bits_takes_numbers_and_encodings() {
    let cases = [
        ("3", "3.0: f64"),
        ("-inf", "-inf: f64"),
        ("0x3f80_0000", "1.0: f32"),
        ("0x3c00", "1.0: f16"),
        ("bf16 0x4040", "3.0: bf16"),
        ("f16 2049", "2048.0: f16"),
        ("0x1p4", "16.0: f64"),
        ("0x123", "error: name the format"),
        ("f16 0x12345", "error: an encoding must"),
    ];
    for (source, start) in cases {
        let answer = last_answer(&[&format!(":bits {source}")]);
        assert!(answer.starts_with(start), "{answer}");
    }
    assert!(last_answer(&["let inf = 2.0", ":bits inf"]).starts_with("2.0: f64"));
}

#[test]
fn intrinsics_and_formats_are_explained() {
    assert_has(&last_answer(&[":explain @mul_add"]), &["@mul_add(T, T, T) -> T", "14.1:6 ("]);
    assert_has(&last_answer(&[":help @float_to_int"]), &["3.12:17 ("]);
    assert_has(
        &last_answer(&[":explain f16"]),
        &["11 bits", "greatest 65504", "least positive 5.9604644775390625e-8"],
    );
    assert_has(
        &last_answer(&[":explain d32bid"]),
        &["greatest 9.999999e+96", "least positive 1e-101"],
    );
    for name in Repl::new(&Disk, Style::Plain).complete("@", 1).1 {
        assert!(binade_interp::explain(&name).is_some(), "{name}");
    }
}

#[test]
fn a_type_that_is_defined_again_is_another_type() {
    let entries =
        ["struct P { x: f64 }", "let p = P { x: 1.0 }", "struct P { y: f32 }", "let q: P = p"];
    assert_has(&last_answer(&entries), &["[E0206]", "two definitions of one name"]);
}

#[test]
fn a_loaded_file_is_explained_by_its_lines() {
    let main =
        "\u{feff}const m = @import(\"m.rue\");\r\nfn main() {\r\n\t@dbg(m.tenth() * 3.0);\r\n}";
    let files = [("in/main.rue", main), ("in/m.rue", "pub fn tenth() -> f64 { 0.1 }")];
    let files: HashMap<PathBuf, String> =
        files.map(|(name, text)| (name.into(), text.into())).into();
    let mut repl = Repl::new(&files, Style::Plain);
    assert_eq!(answer(&mut repl, ":load in/main.rue"), "defined m, main\n");
    assert_eq!(answer(&mut repl, "main()"), "0.30000000000000004\n");
    assert_has(&answer(&mut repl, ":why"), &["true answer  0.3 (exact)", "main.rue:3", "m.rue:1"]);
}

#[test]
fn words_are_completed() {
    let mut repl = Repl::new(&Disk, Style::Plain);
    answer(&mut repl, "struct P { width: f64 } let wide = P { width: 1.0 }");
    let cases: [(&str, usize, &[&str]); 8] = [
        (":en", 1, &["engine", "env"]),
        (":round u", 7, &["up"]),
        (":target x86-", 8, &["x86-64"]),
        (
            ":explain E020",
            9,
            &[
                "E0200", "E0201", "E0202", "E0203", "E0204", "E0205", "E0206", "E0207", "E0208",
                "E0209",
            ],
        ),
        (":why é + wi", 10, &["wide"]),
        ("wide.w", 5, &["width"]),
        ("1.0 + @sqrt", 6, &["@sqrt"]),
        ("std.math.fl", 9, &["floor"]),
    ];
    for (line, start, words) in cases {
        assert_eq!(
            repl.complete(line, line.len()),
            (start, words.iter().map(|&word| word.into()).collect())
        );
    }
}

#[test]
fn an_unfinished_entry_waits_for_more() {
    let repl = Repl::new(&Disk, Style::Plain);
    for (input, is_unfinished) in [
        ("fn f() {", true),
        (":why 1.0 +", true),
        (":why", false),
        (":load (", false),
        ("1 + )", false),
        ("", false),
    ] {
        assert_eq!(repl.is_unfinished(input), is_unfinished, "{input}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_command_panics_on_values_at_the_edges(
        command in ":(why|bits|formats) ",
        operands in prop::array::uniform2("-?(0\\.0|1\\.0|0\\.1|6\\.0|1e-7|\\(1\\.0/0\\.0\\)|\\(0\\.0/0\\.0\\)|@next_up\\(0\\.0\\)|@next_down\\(1\\.0/0\\.0\\))"),
        operation in "x [-+*/<] y|@(pow|hypot|atan2|remainder|minimum|total_cmp)\\(x, y\\)|@(exp|sqrt|log|tan|floor|to_i128|to_e8m0)\\(x\\)",
        format in "f64|f32|f80|f512|f4e2m1fn|f8e4m3fnuz|d32bid|d128dpd|ddgcc",
        behaviour in "(up|odd|ties_even)( ftz| daz| saturate)?",
        width in 0..100_usize,
    ) {
        let [x, y] = operands;
        let mut repl = Repl::new(&Disk, Style::Coloured);
        repl.set_width(width);
        answer(&mut repl, &format!(":env {behaviour}"));
        answer(&mut repl, &format!("let x: {format} = {x}; let y: {format} = {y}"));
        prop_assert_ne!(answer(&mut repl, &(command + &operation)), "");
    }
}
