//! The features that a case needs, and a probe of each.
//!
//! Most compilers under test are unfinished. A case that needs something which does not work says
//! nothing about its own clause, so it is reported as blocked.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use binade_interp::typed::{BinaryOp, Body, Builtin, Node, NodeKind, Ty, Types};
use binade_spec::{Case, File};
use regex_lite::Regex;

use super::{inline_case, reference};
use crate::session::lock;

/// How to tell that a program uses a feature.
enum Sign {
    /// Every program does.
    Always,
    /// Its code, without comments and the insides of strings, matches this pattern.
    Text(&'static str),
    /// One of its typed nodes passes this test.
    Typed(fn(&Node, &Body, &Types) -> bool),
}

use Sign::{Always, Text, Typed};

/// Something that an unfinished implementation may lack.
pub struct Feature {
    /// Its name.
    pub name: &'static str,
    clause: &'static str,
    sign: Sign,
    /// A program that needs little else. `BODY` alone stands for `fn main() -> i32 { BODY }`, and the
    /// exit status is 42 unless the program says otherwise.
    probe: &'static str,
}

fn prints(node: &Node, body: &Body, is_wanted: fn(Ty) -> bool) -> bool {
    matches!(&node.kind, NodeKind::Builtin(Builtin::Dbg | Builtin::ToString, operands) if is_wanted(body[operands[0]].ty))
}

fn compares_aggregates(node: &Node, body: &Body, types: &Types) -> bool {
    matches!(node.kind, NodeKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) if types.is_aggregate(body[left].ty))
}

/// The feature without which nothing can be judged.
pub const EXIT_STATUS: usize = 0;
/// The feature without which only exit statuses can.
pub const INTEGER_PRINTING: usize = 1;
/// The features that a case's status form does without.
pub const PRINTING: [usize; 3] = [INTEGER_PRINTING, 2, 3];

macro_rules! features {
    ($($name:literal $clause:literal $sign:expr, $probe:literal;)*) => {
        &[$(Feature { name: $name, clause: $clause, sign: $sign, probe: $probe }),*]
    };
}

/// Every feature. A probe needs only features that stand before its own.
pub static FEATURES: &[Feature] = features! {
    "exit-status" "10.5:1" Always, "42";
    "integer-printing" "4.13:6" Text("@dbg"), "@dbg(7); //=> 7\n42";
    "bool-printing" "4.13:6" Typed(|node, body, _| prints(node, body, |ty| ty == Ty::BOOL)), "@dbg(true); //=> true\n42";
    "float-printing" "3.12:39" Typed(|node, body, _| prints(node, body, |ty| ty.as_float().is_some())), "@dbg(1.5); //=> 1.5\n42";
    "unit-main" "10.5:1" Text(r"fn main\(\) *\{"), "fn main() {} //~ exit 0";
    "variables" "5.1:1" Text(r"\blet\b"), "let a: i32 = 42; let b = a; b";
    "functions" "4.10:1" Text(r"(?s)\bfn\b.*\bfn\b"), "fn second(a: i32, b: i32) -> i32 { b }\nfn main() -> i32 { second(1, 42) }";
    "if" "4.6:1" Text(r"\bif\b"), "if false { 1 } else if true { 42 } else { 2 }";
    "return" "4.9:1" Text(r"\breturn\b"), "if true { return 42; } 1";
    "logic" "4.4:1" Text(r"&&|\|\||![^=,)]"), "if !false && (false || true) { 42 } else { 1 }";
    "assignment" "5.2:1" Text(r"\bmut\b"), "let mut a = 1; a = 42; a";
    "compound-assignment" "5.2:4" Text(r"([-+*/%&|^]|<<|>>)="), "let mut a = 40; a += 2; a";
    "while" "4.8:1" Text(r"\bwhile\b"), "let mut a = 0; while a < 42 { a = a + 1; } a";
    "loop" "4.8:4" Text(r"\b(loop|break|continue)\b"), "let mut a = 0; loop { a = a + 1; if a < 42 { continue; } break; } a";
    "bit-operators" "4.3a:1" Text(r"[^&]&[^&]|[^|]\|[^|]|[~^]|<<|>>"), "(1 << 5 | 64 >> 3 ^ 2) & ~1";
    "radix-literals" "2.1:3" Text(r"\b0[xob]"), "0x20 + 0o10 + 0b10";
    "narrow-integers" "3.1:1" Text(r"\b[iu](8|16)\b"), "let a: i8 = 1; let b: u8 = 1; let c: i16 = 1; let d: u16 = 1; 42";
    "byte-literals" "2.1:6" Text(r"\bb'"), "let a: u8 = b'*'; if a == 42 { 42 } else { 1 }";
    "wide-integers" "3.1:1" Text(r"\b(i64|u32|u64|[iu]size)\b"), "let a: i64 = 1; let b: u32 = 1; let c: u64 = 1; 42";
    "f32" "3.12:1" Text(r"\bf32\b"), "let a: f32 = 1.5; 42";
    "f64" "3.12:1" Text(r"\bf64\b"), "let a: f64 = 1.5; 42";
    "arrays" "7.1:1" Text(r"\["), "let a: [i32; 2] = [1, 42]; a[1]";
    "repeat-literals" "7.1:2" Text(r"[=(,] *\[[^\[\];]*;"), "let a = [42; 3]; a[2]";
    "for" "4.8:3" Text(r"\bfor\b"), "let mut last = 0; let a = [1, 42]; for n in a { last = n; } last";
    "structs" "6.2:1" Text(r"\bstruct\b"), "struct S { a: i32, b: i32 }\nfn main() -> i32 { let s = S { a: 1, b: 42 }; s.b }";
    "copy-structs" "3.8:1" Text("@copy"), "@copy\nstruct S { a: i32 }\nfn main() -> i32 { let s = S { a: 42 }; let t = s; s.a }";
    "methods" "6.4:1" Text(r"struct[^}]*\bfn\b"), "struct S { a: i32, fn get(self) -> i32 { self.a } }\nfn main() -> i32 { let s = S { a: 42 }; s.get() }";
    "match" "4.7:1" Text(r"\bmatch\b"), "match 2 { 1 => 1, 2 => 42, _ => 3 }";
    "enums" "6.3:1" Text(r"\benum\b"), "enum E { A, B }\nfn main() -> i32 { match E.B { E.A => 1, E.B => 42 } }";
    "payloads" "4.7:3" Text(r"enum[^}]*\("), "enum E { A, B(i32) }\nfn main() -> i32 { match E.B(42) { E.A => 1, E.B(n) => n } }";
    "aggregate-equality" "4.3:3b" Typed(compares_aggregates), "let a = [1, 2]; let b = [1, 2]; if a == b { 42 } else { 1 }";
    "inout" "6.1:3" Text(r"\binout\b"), "fn set(inout a: i32) { a = 42; }\nfn main() -> i32 { let mut a = 1; set(inout a); a }";
    "borrow" "6.1:4" Text(r"\bborrow\b"), "fn get(borrow a: i32) -> i32 { a }\nfn main() -> i32 { let a = 42; get(borrow a) }";
    "slices" "7.2:1" Text(r": \[\w+\]"), "fn get(borrow a: [i64]) -> i64 { a[1] }\nfn main() -> i32 { let a: [i64; 2] = [1, 2]; if get(borrow a) == 2 { 42 } else { 1 } }";
    "const" "6.5:1" Text(r"\bconst \w+ *(:|= *[^@ ])"), "const A: i32 = 40 + 2;\nfn main() -> i32 { A }";
    "float-const" "3.12:46" Text(r"\bconst \w+: f(32|64)"), "const A: f64 = 0.5 + 1.0;\nfn main() -> i32 { let a: f64 = A; 42 }";
    "comptime-blocks" "4.14:1" Text(r"comptime *\{"), "comptime { 40 + 2 }";
    "comptime-parameters" "4.14:6" Text(r"comptime \w+ *:"), "fn get(comptime n: i32) -> i32 { n }\nfn main() -> i32 { get(42) }";
    "type-values" "4.14:8" Text(r"\btype\b"), "fn get(comptime T: type, a: T) -> T { a }\nfn main() -> i32 { get(i32, 42) }";
    "modules" "10.1:1" Text(r"@import\(\x22[^s]"), "const m = @import(\"m.rue\");\nfn main() -> i32 { m.get() }\n//~ file: m.rue\npub fn get() -> i32 { 42 }";
    "std" "10.2:2" Text(r"@import\(\x22s"), "const std = @import(\"std\");\nfn main() -> i32 { std.math.abs(42) }";
    "std.math.rem" "3.12:25a" Text(r"math\.rem\b"), "const std = @import(\"std\");\nfn main() -> i32 { std.math.rem(f64, 3.0, 2.0); 42 }";
    "strings" "3.7:1" Text(r"(^|[^t])\(\x22|[=,+{] \x22|\bstr\b"), "let a = \"text\"; 42";
    "print" "2.5:4" Text(r"\bprint(ln)?\("), "println(\"text\"); //=> text\n42";
    "@to_string" "3.7:22" Text("@to_string"), "const std = @import(\"std\");\nfn main() -> i32 { let a = @to_string(7); 42 }";
    "@allow" "6.1:9" Text("@allow"), "@allow(unused_variable) let a = 1; 42";
    "@size_of" "4.13:7" Text("@(size|align)_of"), "34 + @size_of(i32) + @align_of(i32)";
    "@intCast" "4.13:8" Text("@intCast"), "let a: i64 = 42; @intCast(a)";
    "@bitCast" "4.13:10" Text("@bitCast"), "let a: u32 = 42; @bitCast(a)";
    "@wrapping" "4.13:12" Text("@wrapping_"), "@wrapping_mul(@wrapping_add(4, 3), @wrapping_sub(7, 1))";
    "@int_max" "4.13:13" Text("@int_m"), "@int_max(i32) + @int_min(i32) + 43";
    "@assert" "4.13:14" Text(r"@assert\b"), "@assert(true); 42";
    "@assert_eq" "4.13:15" Text("@assert_"), "@assert_eq(1, 1); @assert_ne(1, 2); 42";
    "@panic" "4.13:16" Text("@panic"), "if false { @panic(); } 42";
    "@int_to_float" "3.12:16" Text("@int_to_float"), "let a: f64 = @int_to_float(1); 42";
    "@float_to_int" "3.12:17" Text("@float_to_int"), "@float_to_int(42.0)";
    "@float_cast" "3.12:19" Text("@float_cast"), "let a: f32 = 1.5; let b: f64 = @float_cast(a); 42";
    "@total_cmp" "3.12:31" Text("@total_cmp"), "42 + @total_cmp(1.5, 1.5)";
    "@sqrt" "3.12:35" Text("@sqrt"), "@sqrt(4.0); 42";
    "@floor" "3.12:36" Text("@floor"), "@floor(1.5); 42";
    "@ceil" "3.12:36" Text("@ceil"), "@ceil(1.5); 42";
    "@trunc" "3.12:36" Text("@trunc"), "@trunc(1.5); 42";
    "@round" "3.12:36" Text("@round"), "@round(1.5); 42";
};

impl Feature {
    /// The case that probes it.
    pub fn probe(&self) -> Case {
        let source = if self.probe.contains("fn main") {
            self.probe.to_owned()
        } else {
            format!("fn main() -> i32 {{\n{}\n}}", self.probe)
        };
        let source = if source.contains("//~ exit") {
            source
        } else {
            source.replacen("fn main() -> i32 {", "fn main() -> i32 { //~ exit 42\n", 1)
        };
        inline_case(format!("feature/{}", self.name), self.clause, &source)
    }
}

/// The code of `files`, with no comments, and with each string cut to its first letter or two.
fn code_of(files: &[File]) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"("std")|"(?:[^"\\\n]|\\.)*"|//.*"#).expect("a valid pattern")
    });
    let quiet = |found: &regex_lite::Captures| match found.get(1) {
        Some(_) => "\"s\"",
        None if found[0].starts_with('"') => "\"x\"",
        None => "",
    };
    files.iter().map(|file| NOISE.replace_all(&file.text, quiet)).collect()
}

/// The indices in [`FEATURES`] of those that the program made of `files` uses.
pub fn needed_by(files: &[File]) -> Vec<usize> {
    // The same program is asked about for each implementation, and finding out takes a compilation.
    static KNOWN: LazyLock<Mutex<HashMap<Vec<String>, Vec<usize>>>> = LazyLock::new(Mutex::default);
    let known = || lock(&KNOWN);
    let key = files.iter().flat_map(|file| [file.name.clone(), file.text.clone()]).collect();
    let found = known().get(&key).cloned();
    found.unwrap_or_else(|| {
        let needed = find_needed(files);
        known().insert(key, needed.clone());
        needed
    })
}

fn find_needed(files: &[File]) -> Vec<usize> {
    static PATTERNS: LazyLock<Vec<Option<Regex>>> = LazyLock::new(|| {
        let compile = |feature: &Feature| {
            if let Text(pattern) = feature.sign {
                Some(Regex::new(pattern).expect("a valid pattern"))
            } else {
                None
            }
        };
        FEATURES.iter().map(compile).collect()
    });
    let (code, program) = (code_of(files), reference::compile(files).ok());
    let is_used = |&index: &usize| match (&FEATURES[index].sign, &program) {
        (Typed(test), Some(program)) => program
            .bodies()
            .any(|(_, body)| body.nodes.iter().any(|node| test(node, body, program.types()))),
        (Typed(_), None) => false,
        _ => PATTERNS[index].as_ref().is_none_or(|pattern| pattern.is_match(&code)),
    };
    (0..FEATURES.len()).filter(is_used).collect()
}
