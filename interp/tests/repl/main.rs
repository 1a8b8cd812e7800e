//! The REPL and what it is made of.

mod command;
mod highlight;
mod inspect;
mod manual;
mod session;
#[cfg(unix)]
mod terminal;
mod truth;
mod why;

use binade_interp::repl::Repl;
use binade_interp::{Disk, Style};

/// All that the REPL says to `input`.
fn answer(repl: &mut Repl, input: &str) -> String {
    let mut output = Vec::new();
    repl.enter(input, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

/// What a new session says to the last of `inputs`, with each run of spaces and line ends as one space.
fn last_answer(inputs: &[&str]) -> String {
    let mut repl = Repl::new(&Disk, Style::Plain);
    let answers: Vec<String> = inputs.iter().map(|input| answer(&mut repl, input)).collect();
    answers.last().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(6);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
