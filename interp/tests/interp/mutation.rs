//! No change to a valid program makes the interpreter panic, or its two engines disagree.

use binade_interp::{Engine, Options, Style};
use binade_spec::{Case, Spec};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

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

#[test]
fn mutants_are_rejected_or_run() {
    let examples = Spec::embedded()
        .pages()
        .iter()
        .flat_map(|page| &page.examples)
        .filter(|example| example.language == "rue");
    let cases = examples
        .flat_map(|example| Case::read(example).unwrap())
        .filter(|case| case.error_codes().is_empty());
    let uncommented = |case: Case| {
        case.files[0]
            .text
            .lines()
            .flat_map(|line| [line.split("//").next().unwrap(), "\n"])
            .collect()
    };
    let programs: Vec<String> =
        cases.map(uncommented).filter(|text: &String| text.len() < 2000).collect();

    let edits = prop::collection::vec((0..9u8, any::<Index>(), any::<Index>()), 1..3);
    let mutants = (any::<Index>(), edits).prop_map(|choice| mutate(&programs, choice));
    let cases = std::env::var("PROPTEST_CASES").map_or(10_000, |count| count.parse().unwrap());
    let mut runner = TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(3_12),
        failure_persistence: None,
        ..Config::default()
    });
    let accepted = std::cell::Cell::new(0);
    let result = runner.run(&mutants, |source| {
        match super::compile(&source) {
            Err(rejection) => {
                prop_assert!(
                    rejection.to_text(Style::Plain).starts_with("error: [E")
                        && rejection.to_json().contains("clause")
                );
            }
            Ok(program) => {
                accepted.set(accepted.get() + 1);
                let [soft, host] = [Engine::Soft, Engine::Host].map(|engine| {
                    let mut output = Vec::new();
                    let outcome = program.run(
                        Options { engine, step_limit: Some(100_000), ..Options::default() },
                        &mut output,
                    );
                    (format!("{outcome:?}"), output)
                });
                prop_assert_eq!(soft, host);
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(accepted.get() > cases / 20, "only {} mutants reached the evaluator", accepted.get());
}
