//! No change to a valid program makes the interpreter panic, or its ways of running disagree.

use std::ops::ControlFlow;

use binade_interp::{Engine, Failure, Options, Outcome, Preview, Program, Style, Target};
use binade_spec::{Case, Spec, Standing};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::no_files;

/// Words and single other characters, so that joining the pieces gives the text back.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || "_@".contains(c);
    let starts: Vec<usize> = text
        .char_indices()
        .filter(|&(at, c)| !is_word(c) || !text[..at].ends_with(is_word))
        .map(|(at, _)| at)
        .chain([text.len()])
        .collect();
    starts.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

/// Whole expressions, which reach further into the checker than a change of one token does.
const EXPRESSIONS: [&str; 22] = [
    "(return)",
    "(break)",
    "@panic()",
    "()",
    "[]",
    "[1, 2]",
    "[(); 2]",
    "f32",
    "[f32; 2]",
    "true",
    "\"s\"",
    "0.5",
    "(0.0 / 0.0)",
    "-1",
    "{ 1 }",
    "comptime { 2 }",
    "(loop {})",
    "main",
    "main()",
    "@import(\"std\")",
    "@intCast(1)",
    "(if true { 1 } else { 2.0 })",
];

fn mutate(programs: &[String], (program, edits): (Index, Vec<(u8, Index, Index)>)) -> String {
    let mut text = pieces(&programs[program.index(programs.len())]);
    for (kind, place, other) in edits {
        let words: Vec<usize> = (0..text.len())
            .filter(|&at| text[at].starts_with(|c: char| c.is_alphanumeric() || c == '@'))
            .collect();
        let (anywhere, word) = (place.index(text.len()), *place.get(&words));
        match kind {
            0 => text[anywhere] = "",
            1 => text.insert(anywhere, *other.get(&text)),
            2 => text[anywhere] = *other.get(&pieces(&programs[other.index(programs.len())])),
            3..6 => text[word] = text[*other.get(&words)],
            _ => text[word] = *other.get(&EXPRESSIONS),
        }
    }
    text.concat()
}

/// The book's accepted programs, without their comments.
fn programs(of_preview: bool) -> Vec<String> {
    let examples = Spec::embedded()
        .pages()
        .iter()
        .flat_map(|page| &page.examples)
        .filter(|example| example.language == "rue");
    let cases = examples
        .flat_map(|example| Case::read(example).unwrap())
        .filter(|case| case.error_codes().is_empty())
        .filter(|case| (case.standing == Standing::Preview) == of_preview);
    let uncommented = |case: Case| {
        case.files[0]
            .text
            .lines()
            .flat_map(|line| [line.split("//").next().unwrap(), "\n"])
            .collect()
    };
    cases.map(uncommented).filter(|text: &String| text.len() < 2000).collect()
}

/// Puts `count` mutants to `test`, which says whether one was accepted.
fn for_mutants(programs: &[String], count: u32, test: impl Fn(&str) -> bool) {
    let edits = prop::collection::vec((0..9u8, any::<Index>(), any::<Index>()), 1..3);
    let mutants = (any::<Index>(), edits).prop_map(|choice| mutate(programs, choice));
    let cases = std::env::var("PROPTEST_CASES").map_or(count, |count| count.parse().unwrap());
    let mut runner = TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(3_12),
        failure_persistence: None,
        ..Config::default()
    });
    let accepted = std::cell::Cell::new(0);
    let result = runner.run(&mutants, |source| {
        accepted.set(accepted.get() + u32::from(test(&source)));
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(accepted.get() > cases / 20, "only {} mutants reached the evaluator", accepted.get());
}

const OPTIONS: Options =
    Options { engine: Engine::Host, target: Target::X86_64, step_limit: Some(100_000) };

/// Whether `source` is accepted. If so, both engines must run it alike.
fn is_rejected_or_runs(source: &str, preview: Preview) -> bool {
    match Program::compile_with("main.rue".as_ref(), source.into(), &no_files(), preview) {
        Err(rejection) => {
            assert!(rejection.to_text(Style::Plain).starts_with("error: [E"));
            assert!(rejection.to_json().contains("clause"));
            false
        }
        Ok(program) => {
            let [soft, host] = [Engine::Soft, Engine::Host].map(|engine| {
                let mut output = Vec::new();
                let outcome = program.run(Options { engine, ..OPTIONS }, &mut output);
                (format!("{outcome:?}"), output)
            });
            assert_eq!(soft, host);
            true
        }
    }
}

#[test]
fn mutants_are_rejected_or_run() {
    for_mutants(&programs(false), 10_000, |source| is_rejected_or_runs(source, Preview::Off));
}

/// Half are Rue's own programs, with formats that live in memory for f32 and f64.
#[test]
fn mutants_in_the_preview_are_rejected_or_run() {
    let (own, others) = (programs(true), programs(false));
    let widened = others.iter().filter(|text| text.contains("f32") || text.contains("f64"));
    let widened: Vec<String> =
        widened.map(|text| text.replace("f32", "f80").replace("f64", "d128bid")).collect();
    for programs in [own, widened] {
        for_mutants(&programs, 1000, |source| is_rejected_or_runs(source, Preview::Formats));
    }
}

/// A session compiles apart from a file, and a trace does each operation by the catalogue.
#[test]
fn the_books_programs_run_alike_in_a_session_traced_or_not() {
    let mut session = crate::session::previewing();
    session.settings.options = Options { step_limit: Some(1_000_000), ..OPTIONS };
    for source in [programs(false), programs(true)].concat() {
        let compiled = Program::compile_with(
            "main.rue".as_ref(),
            source.clone().into(),
            &no_files(),
            Preview::Formats,
        );
        let (Ok(program), mut expected) = (compiled, Vec::new()) else { continue };
        let trap = match program.run(OPTIONS, &mut expected).unwrap() {
            Outcome::OutOfSteps => continue,
            Outcome::Exited(_) => None,
            Outcome::Trapped(trapped) => Some(trapped.message),
        };
        for is_traced in [false, true] {
            let (mut output, mut observe) = (Vec::new(), |_| ControlFlow::Continue(()));
            let observer = is_traced.then_some(&mut observe as _);
            let entry = format!("{source} main();");
            let ended = match session.try_out("entry".as_ref(), &entry, &mut output, observer) {
                Ok(_) | Err(Failure::Exited(_)) => None,
                Err(Failure::Trapped(trapped)) => Some(trapped.message),
                Err(other) => panic!("{other:?} in {source}"),
            };
            assert_eq!((&output, &ended), (&expected, &trap), "{source}");
        }
    }
}
