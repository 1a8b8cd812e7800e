//! Times every operation of the catalogue through each interface that users call.

use std::fmt::Write;
use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use binade_conformance::operations::Server;
use binade_interp::{Disk, Preview, Session};
use binade_softfloat::Env;
use binade_softfloat::catalogue::{Call, Format, Kind, Outcome, Value};
use binade_softfloat_verify::bench::{Mix, is_chosen, over};

use crate::operands::{CALLS, COUNT, Domain, FEW_CALLS, NATURAL, Operands, SLICE, SLOW};
use crate::typed;

pub const INTERFACES: [&str; 4] = ["Typed", "Run-time", "Interpreter", "Protocol"];

/// Formats that between them have every operation and every word size of the engines.
const FORMATS: [&str; 10] =
    ["f32", "f64", "f128", "d64bid", "d128dpd", "ddgcc", "ddqd", "i64", "e8m0", "uf11"];

/// The time of one call through each of the [`INTERFACES`].
pub struct Timing {
    pub call: Call,
    pub mix: Mix,
    pub nanoseconds: [f64; 4],
}

/// The operations of a format, with its conversions to the other formats above.
pub fn calls() -> impl Iterator<Item = Vec<Call>> {
    let formats = FORMATS.map(|name| name.parse::<Format>().expect("a format's name"));
    let is_wanted = move |call: &Call| match call.operation().target {
        Some(_) => call.target() != call.format() && formats.contains(&call.target()),
        None => true,
    };
    formats.into_iter().map(move |format| Call::all(format).filter(is_wanted).collect())
}

/// The best of as many passes as fit in 5 ms, and at least one.
fn best(mut pass: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (start, mut best) = (Instant::now(), pass()?);
    while start.elapsed() < Duration::from_millis(5) {
        best = best.min(pass()?);
    }
    Ok(best)
}

fn per_call(calls: usize, mut all: impl FnMut() -> Result<()>) -> Result<f64> {
    best(|| {
        let start = Instant::now();
        all()?;
        Ok(start.elapsed().as_secs_f64() * 1e9 / calls as f64)
    })
}

fn enter(session: &mut Session<'_>, text: &str) -> Result<()> {
    let entry = session.enter("speed.rue".as_ref(), text, &mut io::sink(), None);
    entry.map(drop).map_err(|failure| anyhow!("{failure:?}"))
}

/// A session in which `x` and `texts` hold the operands.
fn session(format: Format, operands: &Operands) -> Result<Session<'static>> {
    let mut session = Session::new(&Disk);
    session.settings.preview = Preview::Formats;
    let (carrier, texts, count) = (operands.carrier, &operands.texts, operands.texts.len());
    let setup = format!(
        "let texts = {texts:?};
         let mut x = [@to_{format}(1.0); {count}];
         let mut i = 0;
         while i < {count} {{ x[i] = @to_{format}(@parse({carrier}, texts[i])); i += 1; }}"
    );
    enter(&mut session, &setup).map(|()| session)
}

fn in_rue(call: Call) -> String {
    let kinds = call.operation().operands;
    let element = |place| format!("x[i + {place}]");
    let operand = |(place, kind): (usize, &Kind)| match kind {
        Kind::Slice => {
            let elements: Vec<_> = (place * SLICE..).take(SLICE).map(element).collect();
            format!("[{}]", elements.join(", "))
        }
        Kind::Text => "texts[i]".into(),
        Kind::Count => COUNT.to_string(),
        Kind::Natural => NATURAL.to_string(),
        Kind::Truth => "false".into(),
        _ => element(place),
    };
    let names_type = !kinds.iter().any(|kind| matches!(kind, Kind::Bits | Kind::Slice));
    let format = names_type.then(|| call.format().to_string());
    let arguments: Vec<_> =
        format.into_iter().chain(kinds.iter().enumerate().map(operand)).collect();
    // A behaviour makes `@sqrt` and `@total_cmp` the catalogue's too.
    format!("@{call}({}, \"ties_even\")", arguments.join(", "))
}

fn time_call(call: Call, operands: &Operands, session: &mut Session<'_>) -> Result<[f64; 4]> {
    let calls = operands.calls();
    let values: Vec<_> = (0..calls).map(|index| operands.of(call, index)).collect();
    let env = &black_box(Env::IEEE);
    let mut text = String::new();
    let mut run_time = over(&values, |values| {
        let outcome = call.apply(env, values);
        // Text is worked out only when it is displayed.
        if let Ok([Value::Printed(printed)]) = black_box(&outcome).as_ref().map(Outcome::values) {
            text.clear();
            write!(black_box(&mut text), "{printed}").expect("a float can be displayed");
        }
    });
    let program = format!(
        "{{ let mut i = 0; while i < {calls} {{ let result = {}; i += 1; }} }}",
        in_rue(call)
    );
    let (mut requests, mut replies) = (String::new(), Vec::new());
    for values in &values {
        write!(requests, "{call} {} ties_even", call.format())?;
        for value in values {
            write!(requests, " {}", value.spelled(call.format().width()))?;
        }
        requests.push('\n');
    }
    let serve = || {
        replies.clear();
        Server::default().serve(requests.as_bytes(), &mut replies)?;
        ensure!(!replies.starts_with(b"error") && !replies.starts_with(b"unsupported"), "refused");
        Ok(())
    };
    Ok([
        best(|| typed::time(call, operands).context("typed.rs does not list the call"))?,
        best(|| Ok(run_time()))?,
        per_call(calls, || enter(session, &program))?,
        per_call(calls, serve)?,
    ])
}

fn label(call: Call, mix: Mix) -> String {
    format!("catalogue {} {call} {}", call.format(), mix.name())
}

/// Times the calls that the filters choose, a format at a time.
pub fn time(filters: &[String]) -> Result<Vec<Timing>> {
    const SAMPLE: usize = 64;
    let mut timings = Vec::new();
    for calls in calls() {
        let format = calls[0].format();
        let samples = Domain::ALL.map(|domain| Operands::new(format, Mix::Normal, domain, SAMPLE));
        let samples = samples.into_iter().collect::<Result<Vec<_>>>()?;
        let domain_of = |call| (0..samples.len()).min_by_key(|&index| samples[index].invalid(call));
        for mix in Mix::ALL {
            for (index, domain) in Domain::ALL.into_iter().enumerate() {
                let is_due = |&&call: &&Call| {
                    is_chosen(filters, &label(call, mix)) && domain_of(call) == Some(index)
                };
                let due: Vec<_> = calls.iter().filter(is_due).collect();
                if due.is_empty() {
                    continue;
                }
                let prepare = |calls| -> Result<_> {
                    let operands = Operands::new(format, mix, domain, calls)?;
                    Ok((session(format, &operands)?, operands))
                };
                let (mut few, mut many) = (prepare(FEW_CALLS)?, prepare(CALLS)?);
                for &call in due {
                    let is_slow = typed::time(call, &few.1).is_some_and(|time| time > SLOW);
                    let (session, operands) = if is_slow { &mut few } else { &mut many };
                    let nanoseconds =
                        time_call(call, operands, session).with_context(|| label(call, mix))?;
                    timings.push(Timing { call, mix, nanoseconds });
                }
            }
        }
    }
    Ok(timings)
}

/// Prints the calls, first those to which an interface adds the most time.
pub fn print(timings: &[Timing]) {
    let added = |timing: &Timing| {
        timing.nanoseconds.into_iter().fold(0.0, f64::max) - timing.nanoseconds[0]
    };
    let mut sorted: Vec<_> = timings.iter().collect();
    sorted.sort_by(|left, right| added(right).total_cmp(&added(left)));
    println!("{:<56}{}", "nanoseconds", INTERFACES.map(|name| format!("{name:>12}")).concat());
    for &Timing { call, mix, nanoseconds } in sorted {
        println!(
            "{:<56}{}",
            label(call, mix),
            nanoseconds.map(|time| format!("{time:12.1}")).concat()
        );
    }
    println!();
}
