//! The operation cases of the book: turning their notation into lines, and running them on the library.

use anyhow::{Context, Result, ensure};
use binade_interp::Engine;
use binade_softfloat::catalogue::{Encoded, Format, Kind};
use binade_softfloat::{Class, EngineOnly, Flags};
use binade_spec::OperationCase;
use ruint::aliases::U512;

use super::describe;
use super::protocol::{Head, Request};
use super::values::{class, encoded, exactly, natural};
use crate::results::{Entry, Failure, Verdict};
use crate::session::Session;
use crate::suite::Suite;

/// A case as lines of the protocol.
pub struct Stated {
    pub request: String,
    pub reply: String,
}

impl Stated {
    pub fn read(case: &OperationCase) -> Result<Stated> {
        let mut words = case.request.split_whitespace();
        let mut request: Vec<String> = words.clone().take(3).map(str::to_owned).collect();
        let call = Head::read(&mut words)?.call;
        request.extend(spell_all(call.operation().operands, words, call.format())?);
        let request = request.join(" ");

        let mut words = case.answer.split_whitespace();
        let results = words.next().context("the case states no result")?;
        if results == "error" {
            return Ok(Stated { request, reply: results.to_owned() });
        }
        let results = spell_all(call.operation().results, results.split(','), call.target())?;
        let flags = words.try_fold(0, |flags, word| {
            let bit = (!Flags::NONE).names().position(|name| name.eq_ignore_ascii_case(word));
            bit.map(|bit| flags | 1 << bit).with_context(|| format!("`{word}` is not a flag"))
        })?;
        let is_quiet = flags == 0 && !call.operation().has_flags;
        let flags = if is_quiet { "-".to_owned() } else { format!("{flags:02x}") };
        Ok(Stated { request, reply: format!("{} {flags}", results.join(",")) })
    }
}

fn spell_all<'a>(
    kinds: &[Kind],
    words: impl Iterator<Item = &'a str>,
    format: Format,
) -> Result<Vec<String>> {
    let words: Vec<&str> = words.collect();
    ensure!(words.len() == kinds.len(), "`{}` should be {} values", words.join(" "), kinds.len());
    kinds.iter().zip(words).map(|(&kind, word)| spell(kind, word, format)).collect()
}

fn spell(kind: Kind, word: &str, format: Format) -> Result<String> {
    Ok(match kind {
        Kind::Bits => {
            let bits = encoding(word, format).filter(|bits| bits.fits(format.width()));
            let bits =
                bits.with_context(|| format!("`{word}` is not exactly a value of {format}"))?;
            bits.hex(format.width()).to_string()
        }
        Kind::Slice if word == "[]" => "-".to_owned(),
        Kind::Slice => {
            let list = word.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
            let list = list.with_context(|| format!("`{word}` is not between `[` and `]`"))?;
            let spelled = list.split(',').map(|word| spell(Kind::Bits, word, format));
            spelled.collect::<Result<Vec<_>>>()?.join(",")
        }
        _ => word.to_owned(),
    })
}

fn encoding(word: &str, format: Format) -> Option<Encoded> {
    if let Some(digits) = word.strip_prefix('=') {
        return Encoded::from_hex(digits).ok();
    }
    let Some((name, payload)) = word.split_once(':') else { return exactly(format, word) };
    let Format::Binary(binary) = format else { return None };
    let payload: U512 = payload.parse().ok()?;
    let (base, wanted) = match name.trim_start_matches('-') {
        "nan" => (name.to_owned(), Class::QuietNan),
        "snan" => (name.replace("snan", "inf"), Class::SignalingNan),
        _ => return None,
    };
    let bits = encoded(natural(exactly(format, &base)?) | payload);
    let room = if binary.has_infinity() { binary.precision() - 2 } else { 0 };
    (payload.bit_len() as u32 <= room && class(format, bits) == Some(wanted)).then_some(bits)
}

fn check(case: &OperationCase, engines: &[Engine]) -> Result<Option<Failure>> {
    let stated = Stated::read(case)?;
    let request = Request::read(&stated.request)?;
    for engine in engines {
        let env = &request.head.env;
        let reply = match engine {
            Engine::Soft => request.reply(EngineOnly(env)),
            Engine::Host => request.reply(env),
        };
        let reply = reply.unwrap_or_else(|error| format!("error {error}"));
        if reply != stated.reply && !(stated.reply == "error" && reply.starts_with("error ")) {
            let mut failure = describe::failure(&stated.request, &stated.reply, &reply);
            failure.details.push(format!("on the {engine} engine"));
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

/// Runs the operation cases of `suite` on the library, which must give each stated answer bit for bit.
pub fn run_reference(suite: &Suite, engines: &[Engine], session: &Session) {
    let cases = suite.coverage.operations.iter();
    let cases: Vec<_> = cases.filter(|case| session.wants(&case.id, &case.clauses)).collect();
    session.progress.inc_length(cases.len() as u64);
    for case in cases {
        let failure = check(case, engines).unwrap_or_else(|error| {
            Some(Failure {
                witness: format!("{} => {}", case.request, case.answer),
                expected: "a case in the notation of the book".to_owned(),
                actual: format!("{error:#}"),
                ..Failure::default()
            })
        });
        let origin = Some(case.origin.to_string());
        session.record(Entry {
            id: case.id.clone(),
            clause: case.clauses[0].clone(),
            verdict: failure.map_or(Verdict::Passed, |failure| {
                Verdict::Failed(Box::new(Failure { origin, ..failure }))
            }),
            count: 1,
            notes: Vec::new(),
        });
    }
}
