//! The Run button.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use binade_conformance::operations::{answer, check};
use binade_interp::{Engine, Options, Outcome, Preview, Program, Style, Target, Trap};
use binade_spec::{File, OperationCase, Origin};
use serde::{Deserialize, Serialize};

use crate::Language;
use crate::output::Output;
use crate::pieces::{Piece, from_terminal};

#[derive(Deserialize)]
pub struct Job {
    language: Language,
    source: String,
    /// Whether a program may use the `formats` preview.
    preview: bool,
    /// Whether it sees the NaNs of AArch64, and not those of x86-64.
    aarch64: bool,
}

/// How a run ended.
#[derive(Serialize)]
pub struct Ending {
    diagnostics: Vec<Piece>,
    status: String,
    failed: bool,
}

impl Job {
    pub fn run(&self, show: &dyn Fn(Vec<Piece>)) -> Result<Ending> {
        match self.language {
            Language::Rue => self.program(show),
            Language::Ops => Ok(operations(&self.source, show)),
        }
    }

    fn program(&self, show: &dyn Fn(Vec<Piece>)) -> Result<Ending> {
        let files = File::split(&self.source);
        let loader: HashMap<PathBuf, String> =
            files.iter().map(|file| (file.name.clone().into(), file.text.clone())).collect();
        let failure = |text: String, status| Ending {
            diagnostics: from_terminal(&text),
            status,
            failed: true,
        };
        let (root, bytes) = (files[0].name.as_ref(), files[0].text.clone().into_bytes());
        let preview = if self.preview { Preview::Formats } else { Preview::Off };
        let program = match Program::compile_with(root, bytes, &loader, preview) {
            Ok(program) => program,
            Err(rejection) => {
                return Ok(failure(rejection.to_text(Style::Coloured), "rejected".into()));
            }
        };
        let target = if self.aarch64 { Target::Aarch64 } else { Target::X86_64 };
        let outcome = Output::gather(&|text| show(vec![Piece::new("", text)]), |output| {
            program.run(Options { target, ..Options::default() }, output)
        })?;
        Ok(match outcome {
            Outcome::Exited(status) => Ending {
                diagnostics: Vec::new(),
                status: format!("exit status {status}"),
                failed: false,
            },
            Outcome::Trapped(trapped) => failure(
                trapped.diagnostic().to_text(program.sources(), Style::Coloured),
                format!("trapped, exit status {}", Trap::STATUS),
            ),
            Outcome::OutOfSteps => unreachable!("no limit was set"),
        })
    }
}

/// Answers each line, and holds the library to any answer that the line states.
fn operations(source: &str, show: &dyn Fn(Vec<Piece>)) -> Ending {
    let lines = source.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let cases: Vec<(&str, &str)> = lines
        .filter(|line| !line.is_empty())
        .map(|line| line.split_once("=>").unwrap_or((line, "")))
        .map(|(request, stated)| (request.trim(), stated.trim()))
        .collect();
    let width = cases.iter().map(|(request, _)| request.len()).filter(|&width| width < 60).max();
    let (mut agreed, mut differed, mut refused, mut pieces) = (0, 0, 0, Vec::new());
    for &(request, stated) in &cases {
        let answered = answer(request);
        let judged = (!stated.is_empty()).then(|| agrees(request, stated));
        let (count, mark) = match (&judged, &answered) {
            (Some(Ok(true)), _) => (&mut agreed, Piece::new("expectation", "✓ ")),
            (_, Err(_)) => (&mut refused, Piece::new("error", "✗ ")),
            (Some(_), _) => (&mut differed, Piece::new("error", "✗ ")),
            (None, _) => (&mut 0, Piece::new("", "  ")),
        };
        *count += 1;
        pieces.extend([mark, Piece::new("", format!("{request:0$} => ", width.unwrap_or(0)))]);
        match answered {
            Ok((answer, reply)) => {
                pieces.push(Piece::new("strong", answer));
                pieces.extend(match judged {
                    Some(Ok(false)) => Some(Piece::new("error", format!(", not {stated}"))),
                    Some(Err(error)) => Some(Piece::new("error", format!("; {error:#}"))),
                    _ => None,
                });
                pieces.push(Piece::new("comment", format!("  # {reply}\n")));
            }
            Err(error) => pieces.push(Piece::new("error", format!("error: {error:#}\n"))),
        }
    }
    show(pieces);
    let unstated = cases.len() - agreed - differed - refused;
    let counts = [
        (agreed, "as stated"),
        (differed, "not as stated"),
        (refused, "refused"),
        (unstated, "answered"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts: Vec<String> = counts.map(|(count, how)| format!("{count} {how}")).collect();
    let status = if counts.is_empty() { "no operations".to_owned() } else { counts.join(", ") };
    Ending { diagnostics: Vec::new(), status, failed: differed + refused > 0 }
}

fn agrees(request: &str, stated: &str) -> Result<bool> {
    let case = OperationCase {
        id: String::new(),
        clauses: Vec::new(),
        request: request.to_owned(),
        answer: stated.to_owned(),
        origin: Origin { path: String::new(), line: 0 },
    };
    Ok(check(&case, &[Engine::Soft, Engine::Host])?.is_none())
}
