//! Large programs within the limits of appendix C work, and those past them are refused.

use binade_interp::limits;

use super::{codes, compile, output};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn the_millionth_digit_of_a_literal_breaks_a_tie() {
    let zeros = "0".repeat(1_000_000);
    let source =
        format!("fn main() {{ @dbg(9007199254740993.{zeros}); @dbg(9007199254740993.{zeros}1); }}");
    assert_eq!(output(&source), "9007199254740992.0\n9007199254740994.0\n");
}

#[test]
fn a_chain_of_operators_is_not_nesting() {
    let (sum, all) = (" + x".repeat(99_999), " && x > 0.0".repeat(20_000));
    let source = format!(
        "const x: f64 = 0.5; const SUM: f64 = x{sum}; fn main() {{ let x = 0.25; @dbg(x{sum}); @dbg(SUM); @dbg(true{all}); }}"
    );
    assert_eq!(output(&source), "25000.0\n50000.0\ntrue\n");
}

#[test]
fn a_chain_of_else_ifs_is_not_nesting() {
    let branches = lines(20_000, |n| format!("if n == {n} {{ {} }} else ", 2 * n));
    assert_eq!(
        output(&format!("fn main() {{ let n = 19998; @dbg({branches}{{ -1 }}); }}")),
        "39996\n"
    );
}

#[test]
fn a_function_may_have_more_variables_than_there_are_registers() {
    let lets = lines(100_000, |n| format!("let v{} = v{n} + 1;\n", n + 1));
    assert_eq!(
        output(&format!("fn main() {{ let v0 = 0;\n{lets} @dbg(v100000); @dbg(v7); }}")),
        "100000\n7\n"
    );
}

#[test]
fn each_constant_and_function_may_need_the_next() {
    let constants = lines(20_000, |n| format!("const C{n}: i32 = C{} + 1;\n", n + 1));
    let functions = lines(20_000, |n| format!("fn f{n}(x: i32) -> i32 {{ f{}(x) + 1 }}\n", n + 1));
    let source = format!(
        "{constants}const C20000: i32 = 0; {functions}fn f20000(x: i32) -> i32 {{ x }} fn main() {{ @dbg(f0(C0)); }}"
    );
    assert_eq!(output(&source), "40000\n");
}

#[test]
fn many_moves_and_branches_are_checked() {
    let moves = lines(10_000, |n| {
        format!("let s{n} = S {{ n: 1 }}; if total >= 0 {{ total += eat(s{n}); }}\n")
    });
    let source = format!(
        "struct S {{ n: i32 }} fn eat(s: S) -> i32 {{ s.n }} fn main() {{ let mut total = 0; {moves} @dbg(total); }}"
    );
    assert_eq!(output(&source), "10000\n");
    assert_eq!(codes(&source.replace("@dbg(total)", "eat(s5)")), ["E0205"]);
}

#[test]
fn an_array_may_have_a_million_elements() {
    let sum = "let mut sum = 0.0; for x in a { sum += x; } @dbg(sum);";
    assert_eq!(output(&format!("fn main() {{ let a = [0.5; 1000000]; {sum} }}")), "500000.0\n");
    assert_eq!(
        output(&format!("fn main() {{ let a = [{}]; {sum} }}", "0.5, ".repeat(200_000))),
        "100000.0\n"
    );
}

#[test]
fn nesting_works_up_to_the_limit() {
    let nested = |open: &str, close: &str, depth: usize| {
        format!(
            "fn id(x: i32) -> i32 {{ x }} fn main() {{ let x = 1; let y = {}x{}; @dbg(y); }}",
            open.repeat(depth),
            close.repeat(depth)
        )
    };
    for (open, close) in [
        ("(", ")"),
        ("{", "}"),
        ("id(", ")"),
        ("1 * (", ")"),
        ("if true { ", " } else { 0 }"),
        ("match x { _ => ", "}"),
        ("[", "][0]"),
    ] {
        assert_eq!(output(&nested(open, close, limits::NESTING - 1)), "1\n", "{open}");
        assert_eq!(codes(&nested(open, close, 100 * limits::NESTING)), ["E0482"], "{open}");
    }
    for (open, close) in [("-", ""), ("return ", ""), ("", ".f"), ("", "()"), ("", "[0]")] {
        assert_eq!(codes(&nested(open, close, 100 * limits::NESTING)), ["E0482"], "{open}{close}");
    }
    let arrays = lines(2 * limits::NESTING, |n| format!("let a{} = [a{n}];", n + 1));
    assert_eq!(codes(&format!("fn main() {{ let a0 = 1; {arrays} }}")), ["E0482"]);
}

#[test]
fn calls_go_as_deep_as_the_limit_and_then_trap() {
    let source = |depth: usize| {
        format!(
            "fn down(n: i32) -> i32 {{ let a = [n; 3]; if n == 1 {{ 1 }} else {{ down(n - 1) + 1 + a[2] - n }} }} fn main() {{ @dbg(down({depth})); }}"
        )
    };
    assert_eq!(output(&source(limits::CALL_DEPTH)), "100000\n");
    assert_eq!(output(&source(limits::CALL_DEPTH + 1)), "stack overflow");
}

#[test]
fn files_past_the_limits_are_refused() {
    assert_eq!(codes(&format!("fn main() {{}}{}", " ".repeat(limits::SOURCE_BYTES))), ["E9101"]);
    assert_eq!(
        codes(&format!("fn main() {{ [{}]; }}", "0,".repeat(limits::TOKENS / 2))),
        ["E9101"]
    );
}

#[test]
fn specialisations_that_multiply_are_refused() {
    let source = "fn f(comptime depth: i32, comptime n: i64) { if depth < 60 { f(depth + 1, 2 * n); f(depth + 1, 2 * n + 1); } } fn main() { f(0, 0); }";
    let errors = compile(source).err().unwrap().errors;
    assert_eq!(
        errors.iter().map(|error| (error.code, error.clause)).collect::<Vec<_>>(),
        [("E1200", "C:3")]
    );
}

#[test]
fn strings_that_are_no_longer_used_are_freed() {
    // 2,000 strings of a mebibyte are twice the limit. The first and the last must both survive.
    let source = r#"const std = @import("std");
        struct Kept { text: std.strbuf.StrBuf }
        fn main() {
            let kept = [Kept { text: @to_string(1.5) }];
            let mut large = "0123456789abcdef" + "";
            while large.len() < 1048576 { large = large + large; }
            let mut last = "" + "";
            let mut round = 0;
            while round < 2000 { last = @to_string(round) + large; round += 1; }
            @dbg(last.len());
            @dbg(kept[0].text);
        }"#;
    assert_eq!(output(source), "1048580\n1.5\n");
}

#[test]
fn appending_leaves_earlier_strings_as_they_were() {
    let source = r#"fn main() {
        let mut text = "a" + "";
        let first = text + "b";
        let second = text + "c";
        while text.len() < 1000000 { text += "x"; }
        println(first + second);
        @dbg(text.len());
    }"#;
    assert_eq!(output(source), "abac\n1000000\n");
}
