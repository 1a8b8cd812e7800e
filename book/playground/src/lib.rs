//! The interpreter and the library, for the book's pages.
//!
//! A page sends a request as JSON, through the worker of `book/theme/scripts/worker.js`, and gets any
//! number of pieces of output and then one reply. Text goes to the page as [`Piece`]s and never as
//! HTML. The book's build calls [`highlight`] directly.

#[cfg(target_family = "wasm")]
mod exports;
mod output;
mod pieces;
mod run;

use anyhow::Result;
use binade_interp::inspect::{self, Number, Reading};
use binade_interp::repl::{Repl, Status, highlighted};
use binade_interp::{Disk, Style};
use binade_softfloat::catalogue::{DIRECTIONS, Family, Format, parse_behavior};
use binade_softfloat::{Env, F64};
use output::Output;
pub use pieces::{Piece, highlight};
use serde::Deserialize;
use serde_json::{Value, json};

/// What an example is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    /// A program.
    Rue,
    /// Operation cases.
    Ops,
}

impl Language {
    /// The word after an example's opening fence.
    pub fn name(self) -> &'static str {
        match self {
            Language::Rue => "rue",
            Language::Ops => "ops",
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Highlight {
        language: Language,
        source: String,
    },
    Run(run::Job),
    /// The formats and directions that the inspector offers.
    Choices {},
    /// Rounds a number to a format.
    Read {
        format: String,
        direction: String,
        text: String,
    },
    /// Looks at an encoding, perhaps with one bit flipped.
    Inspect {
        format: String,
        hex: String,
        flip: Option<u32>,
    },
    /// An entry of the REPL, on a page with room for `columns` characters. The reply is null if
    /// the entry is unfinished.
    Enter {
        input: String,
        columns: usize,
    },
    /// The ways to go on from the start of an entry.
    Complete {
        input: String,
    },
}

/// The heading under which the inspector lists a family's formats.
fn group(family: Family) -> &'static str {
    match family {
        Family::Binary => "Binary",
        Family::Decimal => "Decimal",
        Family::DoubleDouble => "Double-double",
        Family::Integer | Family::Scale | Family::Channel => "Scales and channels",
    }
}

/// Rounds a number to a format. A pair may also be given as `(HIGH,LOW)`, as in §17.
fn read(format: Format, text: &str, env: &Env) -> Result<Reading> {
    let halves = text.strip_circumfix('(', ')').and_then(|both| both.split_once(','));
    let Some((high, low)) = halves.filter(|_| format.family() == Family::DoubleDouble) else {
        return Ok(inspect::read(format, text, env)?);
    };
    let half = |text: &str| Number::parse(Format::Binary(F64::FORMAT), text.trim(), env);
    let ((high, high_flags), (low, low_flags)) = (half(high)?, half(low)?);
    let number = Number::from_hex(format, &(high.hex() + &low.hex()))?;
    Ok(Reading { number, flags: high_flags | low_flags, error: None })
}

/// What one worker remembers between requests.
#[derive(Default)]
pub struct Playground {
    repl: Option<Repl<'static>>,
}

impl Playground {
    /// Gives `send` any `{"output": PIECES}` as they come, and then `{"reply": ...}` or `{"error": TEXT}`.
    pub fn respond(&mut self, request: &[u8], send: &dyn Fn(Value)) {
        send(match self.reply(request, &|pieces| send(json!({ "output": pieces }))) {
            Ok(reply) => json!({ "reply": reply }),
            Err(error) => json!({ "error": format!("{error:#}") }),
        });
    }

    fn repl(&mut self) -> &mut Repl<'static> {
        self.repl.get_or_insert_with(|| Repl::new(&Disk, Style::Coloured))
    }

    fn reply(&mut self, request: &[u8], show: &dyn Fn(Vec<Piece>)) -> Result<Value> {
        Ok(match serde_json::from_slice(request)? {
            Request::Highlight { language, source } => json!(highlight(language, &source)),
            Request::Run(job) => json!(job.run(show)?),
            Request::Choices {} => json!({
                "formats": Value::from_iter(inspect::formats().map(|(name, format)| {
                    json!({ "name": name, "group": group(format.family()) })
                })),
                "directions": DIRECTIONS.map(|(name, _)| name),
            }),
            Request::Read { format, direction, text } => {
                let reading = read(format.parse()?, text.trim(), &parse_behavior(&direction)?)?;
                json!({ "inspection": reading.number.inspect().to_json(), "reading": reading.to_json() })
            }
            Request::Inspect { format, hex, flip } => {
                let number = Number::from_hex(format.parse()?, hex.trim())?;
                json!({ "inspection": flip.map_or(number, |bit| number.flip(bit)).inspect().to_json() })
            }
            Request::Enter { input, .. } if self.repl().is_unfinished(&input) => Value::Null,
            Request::Enter { input, columns } => {
                self.repl().set_width(columns);
                let status = Output::gather(&|text| show(pieces::from_terminal(text)), |output| {
                    self.repl().enter(&input, output)
                })?;
                let ended = self.repl.take_if(|_| matches!(status, Status::Quit(_))).is_some();
                let entry = pieces::from_terminal(&highlighted(&input));
                json!({ "entry": entry, "ended": ended, "prompt": self.repl().prompt() })
            }
            Request::Complete { input } => {
                let (start, words) = self.repl().complete(&input, input.len());
                json!({ "kept": input[..start], "words": words })
            }
        })
    }
}
