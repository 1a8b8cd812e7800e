//! Sessions: what persists, what is rolled back, and what a trace shows.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use binade_interp::{
    Datum, Disk, Engine, Entry, Event, Failure, Float, Operation, Preview, Session, Style, Target,
};
use binade_softfloat::Rounding;

pub fn previewing() -> Session<'static> {
    let mut session = Session::new(&Disk);
    session.settings.preview = Preview::Formats;
    session
}

fn enter(session: &mut Session, text: &str) -> Result<Entry, Failure> {
    session.enter("entry".as_ref(), text, &mut Vec::new(), None)
}

/// An entry's output, and then its value, its error's code or its trap.
pub fn answer(session: &mut Session, text: &str) -> String {
    let mut output = Vec::new();
    let end = match session.enter("entry".as_ref(), text, &mut output, None) {
        Ok(entry) => entry.value.map_or(String::new(), |it| format!("{}: {}", it.value, it.ty)),
        Err(Failure::Rejected(errors)) => {
            println!("{}", errors[0].to_text(session.sources(), Style::Plain));
            errors[0].code.to_owned()
        }
        Err(Failure::Trapped(trapped)) => trapped.message,
        Err(other) => format!("{other:?}"),
    };
    String::from_utf8(output).unwrap() + &end
}

#[track_caller]
fn converse(session: &mut Session, dialogue: &[(&str, &str)]) {
    for (text, expected) in dialogue {
        assert_eq!(answer(session, text), *expected, "{text}");
    }
}

#[test]
fn bindings_and_items_persist_and_nothing_runs_twice() {
    converse(
        &mut previewing(),
        &[
            ("let mut x = 0.5; @dbg(x)", "0.5\n"),
            ("x += 1.0", ""),
            ("x", "1.5: f64"),
            ("let x: f32 = @float_cast(x); x", "1.5: f32"),
            ("const N: u64 = 2", ""),
            ("let p = P { a: [1; N], s: \"hi\" }; struct P { a: [u8; N], s: str }", ""),
            ("p", "P { a: [1, 1], s: \"hi\" }: P"),
            ("@copy\npub struct Q { w: f128 } enum E { A, B(Q, bool) }", ""),
            ("[E.A, E.B(Q { w: 0.1 }, true)]", "[E.A, E.B(Q { w: 0.1 }, true)]: [E; 2]"),
            ("let T = f32;", ""),
            ("std.math.inf(T)", "inf: f32"),
            ("fn x() -> i32 { 4 } x()", "4: i32"),
            ("x", "E9100"),
            ("\u{feff}fn main() {\r\n\t@dbg(1);\r\n}\r\nmain() // done", "1\n"),
            ("", ""),
            ("return 1", "E0100"),
            ("1 }", "E0100"),
        ],
    );
}

#[test]
fn a_move_is_remembered_and_showing_a_value_is_no_move() {
    converse(
        &mut previewing(),
        &[
            ("struct S { n: i32 } let mut a = S { n: 1 }; a", "S { n: 1 }: S"),
            ("let b = a; @panic()", "panic"),
            ("let b = a;", ""),
            ("a.n", "E0205"),
            ("a = S { n: 2 };", ""),
            ("a.n + b.n", "3: i32"),
        ],
    );
}

#[test]
fn a_redefinition_reaches_what_uses_it() {
    let session = &mut previewing();
    converse(
        session,
        &[
            ("const K: f64 = 1.0; const L: f64 = K + K; fn f() -> f64 { L }", ""),
            ("fn g() -> f64 { f() * 10.0 } fn h() -> bool { f() == f() }", ""),
            ("const K: f64 = 2.0; g()", "40.0: f64"),
            ("const K: f64 = 3.0; @panic()", "panic"),
            ("fn f() -> f64 { nothing }", "E0201"),
            ("g()", "40.0: f64"),
        ],
    );
    assert_eq!(enter(session, "fn f() -> i32 { 7 }").unwrap().stale, ["g"]);
    converse(session, &[("g()", "40.0: f64"), ("f()", "7: i32"), ("h()", "true: bool")]);
}

#[test]
fn a_failed_entry_leaves_nothing_behind() {
    let session = &mut previewing();
    session.settings.options.step_limit = Some(10_000_000);
    converse(
        session,
        &[
            ("let mut a = [1, 2]; let mut s = @to_string(12);", ""),
            ("a[0] = 9; let y = 1; fn z() {} a[1] / (a[0] - 9)", "error: division by zero"),
            ("a[1] = 9; loop {}", "OutOfSteps"),
            ("a[1] = 9; std.exit(3)", "Exited(3)"),
            // Enough strings are made for the old one to be collected, if nothing kept it.
            ("let mut i = 0; while i < 90000 { s = @to_string(i); i += 1; } @panic()", "panic"),
            ("s + \"!\"", "\"12!\": StrBuf"),
            ("y", "E0201"),
            ("z()", "E0202"),
            ("fn bad(comptime T: type) -> T { true }", ""),
            ("bad(f64)", "E0206"),
            ("bad(f64)", "E0206"),
        ],
    );
    session.try_out("entry".as_ref(), "a[0] = 5; let a = 0;", &mut Vec::new(), None).unwrap();
    converse(session, &[("a", "[1, 2]: [i32; 2]")]);
}

#[test]
fn an_interrupt_stops_loops_and_recursion() {
    /// Sets the flag when the program prints.
    struct Signal(std::sync::Arc<std::sync::atomic::AtomicBool>);
    impl std::io::Write for Signal {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.store(true, Ordering::Relaxed);
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let session = &mut previewing();
    session.settings.options.step_limit = Some(100_000_000);
    enter(session, "let mut n = 1; fn t(n: i32) { if n > 0 { t(n - 1); t(n - 1); } }").unwrap();
    for text in ["n = 2; @dbg(n); loop {}", "n = 2; @dbg(n); t(90)"] {
        let ended = session.enter("entry".as_ref(), text, &mut Signal(session.interrupt()), None);
        assert!(matches!(ended, Err(Failure::Interrupted)), "{text}");
        converse(session, &[("n", "1: i32")]);
    }
}

#[test]
fn incomplete_input_is_told_from_wrong_input() {
    let session = previewing();
    let unfinished = "1 +|fn f()|fn f() {\n 1|let x =|let x|[1,|if true|if true { 1 } else|@copy|\
                      const A: f64 =|while true { // more|struct S {|f(1|pub";
    for text in unfinished.split('|') {
        assert!(session.is_incomplete(text), "{text}");
    }
    let others = "|1|let x = 1|x = 1|const A: f64 = 1.0|1 + )|1 2|}|\"open|let x = a < b < c|2f32|\
                  fn f() { 1 1|(1)";
    for text in others.split('|') {
        assert!(!session.is_incomplete(text), "{text}");
    }
}

#[test]
fn the_behaviour_governs_run_time_and_not_literals() {
    let session = &mut previewing();
    converse(session, &[("fn third() -> f64 { 1.0 / 3.0 } third()", "0.3333333333333333: f64")]);
    for engine in [Engine::Host, Engine::Soft] {
        session.settings.options.engine = engine;
        session.settings.env = Some(Target::X86_64.env().with_rounding(Rounding::TowardPositive));
        converse(
            session,
            &[
                ("third()", "0.33333333333333337: f64"),
                ("0.3", "0.3: f64"),
                ("@parse(f64, \"0.3\")", "0.30000000000000004: f64"),
                ("comptime { 1.0 / 3.0 }", "0.3333333333333333: f64"),
                ("let x: f32 = @int_to_float(16777217); x", "16777218.0: f32"),
                ("@floor(1.5)", "1.0: f64"),
                ("let n: i32 = @float_to_int(1.5); n", "1: i32"),
            ],
        );
        session.settings.env = Some(Target::X86_64.env().with_denormals_are_zero(true));
        converse(session, &[("5e-324 == 0.0 && [5e-324] == [0.0]", "true: bool")]);
    }
    session.settings.env = None;
    for (target, bits) in [(Target::X86_64, "65024: u16"), (Target::Aarch64, "32256: u16")] {
        session.settings.options.target = target;
        converse(session, &[("@to_bits(0.0f16 / 0.0)", bits)]);
    }
}

#[test]
fn an_entry_says_where_it_goes_beyond_rue() {
    let session = &mut previewing();
    for (text, beyond) in [
        ("1.5 + std.math.sqrt(f64, 2.0)", None),
        ("let h = 1.0 + 0.5f16;", Some("0.5f16")),
        ("h", Some("h")),
        ("1.0 + @abs(1.0)", Some("@abs")),
        ("fn f(inout xs: [u8]) {}", Some("[u8]")),
        ("std.binary32.sqrt32(2.0)", Some("binary32")),
    ] {
        let span = enter(session, text).unwrap().beyond_rue;
        assert_eq!(span.map(|span| session.sources().text(span)), beyond, "{text}");
    }
    session.settings.preview = Preview::Off;
    converse(session, &[("0.5f32", "E0100"), ("@abs(1.0)", "E0700"), ("struct f16 {}", "")]);
}

#[test]
fn names_and_members_are_listed() {
    let session = &mut previewing();
    enter(session, "struct P { x: f64, fn m(self) {} fn new() {} } let p = P { x: 1.0 };").unwrap();
    for name in ["p", "P", "std", "bf16", "@mul_add", "@to_f16", "@dbg"] {
        assert!(session.names().contains(&name.to_owned()), "{name}");
    }
    assert_eq!(session.members("p"), ["m", "x"]);
    assert_eq!(session.members("P"), ["new"]);
    assert_eq!(session.members("std.cmp"), ["clamp", "max", "min"]);
    assert_eq!(session.members("p.y.z"), [""; 0]);
}

/// Enters `text`, and leaves in each result's origin the formula that made it. Gives that of the value.
fn formula(session: &mut Session, text: &str) -> String {
    fn of(datum: &Datum) -> String {
        match datum {
            Datum::Float(Float { origin: Some(origin), .. }) => {
                origin.0.get().unwrap().downcast_ref::<String>().unwrap().clone()
            }
            Datum::Float(float) => format!("?{float}"),
            Datum::Array { elements, .. } => elements.iter().map(of).collect::<Vec<_>>().join(" "),
            other => other.to_string(),
        }
    }
    let mut observe = |event: Event| {
        let operands = event.operands.iter().map(of).collect::<Vec<_>>().join(", ");
        let formula = match (&event.operation, event.call) {
            (Operation::Literal(text), _) => text.clone(),
            (_, call) => format!("{}({operands})", call.map_or("", |call| call.operation().name)),
        };
        for result in &event.results {
            if let Datum::Float(Float { origin: Some(origin), .. }) = result {
                origin.0.set(Box::new(formula.clone())).unwrap();
            }
        }
        ControlFlow::Continue(())
    };
    let entry = session.enter("entry".as_ref(), text, &mut Vec::new(), Some(&mut observe));
    entry.unwrap().value.map_or(String::new(), |typed| of(&typed.value))
}

#[test]
fn origins_follow_floats_everywhere() {
    for ty in ["f64", "f16", "f256"] {
        let session = &mut previewing();
        let setting = "const C: T = 1.0 / 3.00; const A: [T; 2] = [C, 0.25 + 0.50];
            struct S { n: u8, v: T }
            fn deep(n: i32, s: S) -> T { if n == 0 { s.v } else { deep(n - 1, s) } }
            fn bump(n: i32, inout x: T) { if n > 0 { x += 0.10; bump(n - 1, inout x); } }
            let mut a: [T; 3] = [-0.1; 3]; let mut x: T = 7;";
        formula(session, &format!("const T = {ty}; {setting}"));
        for (text, expected) in [
            ("a[2] * C + A[1]", "add(mul(-0.1, div(1.0, 3.00)), add(0.25, 0.50))"),
            ("deep(3, S { n: 1, v: -x })", "neg(7)"),
            ("bump(2, inout a[1]); a", "-0.1 add(add(-0.1, 0.10), 0.10) -0.1"),
            ("let mut y = x; bump(1, inout y); y", "add(7, 0.10)"),
            (
                "let mut s = x; for v in A { s -= v; } s",
                "sub(sub(7, div(1.0, 3.00)), add(0.25, 0.50))",
            ),
            ("@sum([x, comptime { C * C }])", "sum(7 mul(div(1.0, 3.00), div(1.0, 3.00)))"),
            ("@augmented_add(x, 0x1p-3)[1]", "augmented_add(7, 0x1p-3)"),
            ("@from_bits(T, @to_bits(x))", "?7.0"),
        ] {
            assert_eq!(formula(session, text), expected, "{ty}: {text}");
        }
        assert!(enter(session, "x = 1.0; @panic()").is_err());
        assert_eq!(formula(session, "x"), "7");
        enter(session, "x = 7.00;").unwrap();
        assert_eq!(formula(session, "x"), "?7.0");
    }
}

#[test]
fn a_run_goes_on_when_its_observer_has_had_enough() {
    let (session, mut seen) = (&mut previewing(), Vec::new());
    let text = "let mut s = 0.0; let mut i = 0; while i < 1000 { s = s + 0.5 * 2.0; i += 1; } s";
    let mut observe = |event: Event| {
        seen.push(event.span);
        if seen.len() < 6 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let entry = session.enter("entry".as_ref(), text, &mut Vec::new(), Some(&mut observe)).unwrap();
    let seen: Vec<&str> = seen.into_iter().map(|span| session.sources().text(span)).collect();
    assert_eq!(seen, ["0.0", "0.5", "2.0", "0.5 * 2.0", "s + 0.5 * 2.0", "0.5 * 2.0"]);
    let Datum::Float(sum) = entry.value.unwrap().value else { panic!("it is a float") };
    assert_eq!((sum.to_string(), sum.origin, entry.fully_traced), ("1000.0".into(), None, false));
}
