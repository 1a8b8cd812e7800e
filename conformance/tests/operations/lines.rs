//! `conformance serve` and `conformance testfloat`, line by line.

use std::io::Write;
use std::process::{Command, Stdio};

use binade_conformance::operations::{Server, answer, spelling_table};
use binade_softfloat::catalogue::{Format, OPERATIONS, Operation};

const PAGE: &str = include_str!("../../../book/src/protocol.md");

fn served(requests: &[u8]) -> String {
    let mut replies = Vec::new();
    Server::default().serve(requests, &mut replies).unwrap();
    String::from_utf8(replies).unwrap()
}

#[test]
fn the_examples_of_the_manual_are_what_is_served() {
    let examples: Vec<_> = PAGE.lines().filter_map(|line| line.split_once("  → ")).collect();
    assert!(examples.len() > 10);
    for (request, reply) in examples {
        assert_eq!(served(request.as_bytes()).trim_end(), reply.trim(), "{request}");
    }
}

#[test]
fn a_file_as_editors_save_it_is_served() {
    let requests = "\u{feff}neg\tf16  up 3C00\r\n\r\nneg f16 up 0000\r\nsync 7";
    assert_eq!(served(requests.as_bytes()), "bc00 -\n8000 -\nsync 7\n");
}

#[test]
fn a_bad_request_costs_one_line() {
    for (request, reason) in [
        (&b"add f32"[..], "a request is an operation, a format, a behaviour and operands"),
        (b"add f33 up 0 0", "`f33`: unknown format"),
        (b"add f16 up,vax 0000 0000", "`up,vax`: word 2 of the behaviour is not an option"),
        (b"add f16 up 0000", "`add` takes 2 operands"),
        (b"add f16 up 1 2", "`1` is not 4 hexadecimal digits that fit f16"),
        (b"neg f6e2m3fn up 40", "`40` is not 2 hexadecimal digits that fit f6e2m3fn"),
        (b"dot f16 up 0000 -", "the slices differ in length"),
        (
            b"print_exact b64e28 up 0000000000000001",
            "the text needs more than 200,000 significant digits",
        ),
        (b"\xff", "a request must be UTF-8"),
    ] {
        assert_eq!(served(&[request, b"\nsync 1\n"].concat()), format!("error {reason}\nsync 1\n"));
    }
}

#[test]
fn the_manual_spells_every_operation_and_format() {
    let table = spelling_table();
    for Operation { name, clause, .. } in OPERATIONS {
        let has = |row: &str| row.contains(&format!("`{name}`")) && row.contains(clause);
        assert!(table.lines().any(has), "{name}");
    }
    assert!(table.contains(
        "| `div` | encoding encoding | encoding | yes | \
         binary (14.1:4), decimal (16:12), `ddgcc` (17:10), `ddqd` (17:17a) |"
    ));
    for (name, _) in Format::named() {
        assert!(PAGE.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn an_answer_is_written_as_the_book_would() {
    for (request, written, reply) in [
        ("div f32 zero 1 3", "0x1.555554p-2 inexact", "3eaaaaaa 01"),
        ("add f16 up -snan:0x1f 1", "-nan:0x1f invalid", "fe1f 10"),
        ("neg f80 up =7fff4000000000000000", "=ffff4000000000000000", "ffff4000000000000000 -"),
        ("to_i8 f16 zero -2.5", "-2 inexact", "fe 01"),
        ("to_e8m0 f32 up 3", "4 inexact", "81 01"),
        ("add d32bid up 1.10 2.20", "3.30", "3180014a 00"),
        ("neg d32dpd up snan:10", "-snan:0xa", "fe000010 -"),
        ("neg ddqd up (-1,-0x1p-80)", "(1,0x1p-80)", "3ff00000000000003af0000000000000 -"),
        ("to_f64 ddgcc down (1,-0x1p-80)", "0x1.fffffffffffffp-1 inexact", "3fefffffffffffff 01"),
    ] {
        assert_eq!(answer(request).unwrap(), (written.to_owned(), reply.to_owned()));
    }
    // The format has each value, but not with that exponent.
    for operand in ["1e96", "1.0000000", "0e-102"] {
        assert!(answer(&format!("neg d32bid up {operand}")).is_err(), "{operand}");
    }
}

#[test]
fn the_command_gives_its_version_examples_and_completions() {
    let version = format!("conformance {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(conformance("--version", ""), (0, version));
    assert!(conformance("run --help", "").1.contains("Examples:"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(conformance(&format!("completions {shell}"), "").1.contains("max-ulp"));
    }
}

fn testfloat(arguments: &str, input: &str) -> (i32, String) {
    conformance(&format!("testfloat {arguments}"), input)
}

/// The exit status and the output.
fn conformance(arguments: &str, input: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_conformance"));
    command.args(arguments.split(' '));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It may have seen enough, and gone.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn generated_cases_agree_with_this_processor() {
    let (_, cases) = testfloat("gen -n 3000 -seed 5 f64_div", "");
    assert_eq!(cases.lines().count(), 3000);
    for case in cases.lines() {
        let value =
            |at: usize| f64::from_bits(u64::from_str_radix(&case[17 * at..][..16], 16).unwrap());
        let quotient = value(0) / value(1);
        assert!(
            quotient.to_bits() == value(2).to_bits() || quotient.is_nan() && value(2).is_nan(),
            "{case}"
        );
        assert_eq!((case.len(), case), (53, &*case.to_uppercase()));
    }
    assert_eq!(
        testfloat("ver -checkAll f64_div", &cases),
        (0, "In 3000 tests, no errors found in f64_div.\n".to_owned())
    );
    assert_eq!(
        testfloat("ver -rmin -errors 2 f64_div", &cases).1.matches("expected bits").count(),
        2
    );
    assert_eq!(
        testfloat("gen -n 1 -prefix go extF80 2", "").1,
        format!("go\n{0:020} {0:020}\n", 0)
    );
}

#[test]
fn the_verifier_obeys_testfloats_options() {
    for (arguments, line, status) in [
        ("f32_add", "3F800000 33800000 3f800000 01", 0),
        ("-rnear_maxMag f32_add", "3F800000 33800000 3F800000 01", 1),
        ("-rodd f32_add", "3F800000 33800000 3F800001 01", 0),
        ("f32_sqrt", "BF800000 7FC00001 10", 0),
        ("-checkNaNs f32_sqrt", "BF800000 7FC00001 10", 1),
        ("-checkNaNs -preset risc_v f32_sqrt", "BF800000 7FC00000 10", 0),
        ("f32_to_ui32", "BF800000 00000007 10", 0),
        ("-checkInvInts f32_to_ui32", "BF800000 00000007 10", 1),
        ("f32_roundToInt", "3FC00000 40000000 00", 0),
        ("-exact f32_roundToInt", "3FC00000 40000000 00", 1),
        ("f16_mul", "03FF 3C01 0400 01", 0),
        ("-tininessbefore f16_mul", "03FF 3C01 0400 03", 0),
        ("f16_lt", "7E00 0000 0 10", 0),
        ("f16_lt_quiet", "7E00 0000 0 00", 0),
        (
            "-precision32 extF80_div",
            "3FFF8000000000000000 4000C000000000000000 3FFDAAAAAB0000000000 01",
            0,
        ),
        ("f32_to_f8e4m3fn", "44000000 7F 05", 0),
        ("f32_add", "", 1),
        ("f32_add", "3F800000 01", 2),
        ("f32_plus", "", 2),
    ] {
        let (actual, output) = testfloat(&format!("ver {arguments}"), line);
        assert_eq!(actual, status, "{arguments}: {output}");
    }
}
