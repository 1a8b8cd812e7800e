//! `conformance testfloat`: the function names, options and lines of Berkeley TestFloat, for any format.

use std::io::{self, BufRead, BufWriter, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value};
use binade_softfloat::{Class, Flags, InvalidProduct};

use super::describe;
use super::generate::Generator;
use super::protocol::{Answer, Head, Request, excerpt, look_up};
use super::values::{class, inspect};
use crate::session::is_interrupted;

const OPTIONS: &str = "\
TestFloat's arguments: options, and a function such as f64_add, extF80_sqrt or f32_to_bf16

  -rnear_even -rnear_maxMag -rminMag -rmin -rmax -rodd  the direction
  -tininessafter -tininessbefore                        when a result is tiny
  -notexact -exact                                      whether rounding to an integer raises inexact
  -precision80 -precision64 -precision32                the precision of extF80 arithmetic
  -preset NAME                                          whose NaNs and invalid integers (x86_sse; x87 for extF80)

gen: -level 1|2, -n COUNT, -forever, -seed NUMBER, -prefix TEXT. A type, and 1, 2 or 3, gives operands only.
ver: -errors COUNT (20; 0 for no limit), -checkNaNs, -checkInvInts, -checkAll";

/// Works as `testfloat_gen` and `testfloat_ver` do.
#[derive(clap::Args, Debug)]
pub struct TestFloat {
    #[command(subcommand)]
    program: Program,
}

#[derive(clap::Subcommand, Debug)]
enum Program {
    /// Write cases, one a line: operands, result and flags.
    Gen(Arguments),
    /// Check such lines from standard input. The exit status is 1 if any is wrong, or there is none.
    Ver(Arguments),
}

#[derive(clap::Args, Debug)]
struct Arguments {
    #[arg(required = true, allow_hyphen_values = true, help = OPTIONS)]
    words: Vec<String>,
}

const FUNCTIONS: [(&str, &str); 9] = [
    ("rem", "remainder"),
    ("mulAdd", "mul_add"),
    ("roundToInt", "round_to_integral"),
    ("eq", "equal_quiet"),
    ("le", "less_equal_signaling"),
    ("lt", "less_signaling"),
    ("eq_signaling", "equal_signaling"),
    ("le_quiet", "less_equal_quiet"),
    ("lt_quiet", "less_quiet"),
];

const DIRECTIONS: [(&str, &str); 6] = [
    ("rnear_even", "ties_even"),
    ("rnear_maxMag", "ties_away"),
    ("rminMag", "zero"),
    ("rmin", "down"),
    ("rmax", "up"),
    ("rodd", "odd"),
];

fn format_named(name: &str) -> Option<Format> {
    name.replace("extF80", "f80").replace("ui", "u").parse().ok()
}

fn function_named(name: &str) -> Option<Call> {
    // The name of a custom format may have an underscore too.
    let call = name.match_indices('_').find_map(|(at, _)| {
        let (format, operation) = (format_named(&name[..at])?, &name[at + 1..]);
        match operation.strip_prefix("to_") {
            Some(target) => Call::conversion(format, format_named(target)?).ok(),
            None => Call::new(look_up(&FUNCTIONS, operation).unwrap_or(operation), format).ok(),
        }
    })?;
    let operation = call.operation();
    let fits_a_line = operation.operands.iter().all(|&kind| kind == Kind::Bits)
        && matches!(operation.results, [Kind::Bits | Kind::Truth]);
    fits_a_line.then_some(call)
}

/// A call whose operands serve where only a type and a number of them are given.
fn operands_of(format: Format, count: &str) -> Option<Call> {
    match count {
        "1" => Call::conversion(format, format_named("f32")?).ok(),
        "2" => Call::new("add", format).ok(),
        "3" => Call::new("mul_add", format).ok(),
        _ => None,
    }
}

/// What the arguments ask for.
struct Settings {
    name: String,
    head: Head,
    has_results: bool,
    /// The flags that the function never raises.
    hidden: Flags,
    count: u64,
    seed: u64,
    prefix: Option<String>,
    most_errors: u64,
    checks_nans: bool,
    checks_integers: bool,
}

impl Settings {
    fn read(words: &[String]) -> Result<Settings> {
        let (mut direction, mut tininess, mut precision, mut preset) =
            ("ties_even", "tiny_after", 64, None);
        let (mut count, mut level, mut seed, mut most_errors, mut prefix) = (None, 1, 1, 20, None);
        let (mut is_exact, mut checks_nans, mut checks_integers) = (false, false, false);
        let (mut words, mut names) = (words.iter().map(String::as_str), Vec::new());
        while let Some(word) = words.next() {
            let mut value = || words.next().with_context(|| format!("`{word}` needs a value"));
            let mut number =
                || value()?.parse::<u64>().with_context(|| format!("`{word}` needs a number"));
            match word.trim_start_matches('-') {
                _ if !word.starts_with('-') => names.push(word),
                "tininessafter" => tininess = "tiny_after",
                "tininessbefore" => tininess = "tiny_before",
                "exact" => is_exact = true,
                "notexact" => is_exact = false,
                "precision32" => precision = 24,
                "precision64" => precision = 53,
                "precision80" => precision = 64,
                "checkNaNs" => checks_nans = true,
                "checkInvInts" => checks_integers = true,
                "checkAll" => (checks_nans, checks_integers) = (true, true),
                "forever" => count = Some(u64::MAX),
                "n" => count = Some(number()?),
                "level" => level = number()?,
                "seed" => seed = number()?,
                "errors" => most_errors = number()?,
                "prefix" => prefix = Some(value()?.to_owned()),
                "preset" => preset = Some(value()?),
                "help" | "h" => bail!("{OPTIONS}"),
                other => {
                    direction = look_up(&DIRECTIONS, other)
                        .with_context(|| format!("`{word}` is not an option\n\n{OPTIONS}"))?
                }
            }
        }
        ensure!(matches!(level, 1 | 2), "the level is 1 or 2");
        let format = names.first().and_then(|name| format_named(name));
        let call = match (format, &names[..]) {
            (Some(format), [_]) => operands_of(format, "1"),
            (Some(format), [_, count]) => operands_of(format, count),
            (None, [name]) => function_named(name),
            _ => None,
        };
        let name = names.join(" ");
        let call = call.with_context(|| {
            format!("`{name}` is not a function, such as f64_add or f32_to_bf16, or a type")
        })?;
        let (operation, is_extended) =
            (call.operation(), Some(call.format()) == format_named("f80"));
        // SoftFloat raises invalid for 0 × inf + NaN, which an x86 does not.
        let preset = preset.unwrap_or(if is_extended { "x87" } else { "x86_sse,product_default" });
        let mut behavior = format!("{direction},{preset},{tininess}");
        if is_extended && operation.clause.starts_with("14.1:") {
            behavior += &format!(",precision={precision}");
        }
        let is_integral = matches!(operation.name, "round_to_integral" | "to_int");
        Ok(Settings {
            name,
            head: Head::new(call, &behavior)?,
            has_results: format.is_none(),
            hidden: if is_integral && !is_exact { Flags::INEXACT } else { Flags::NONE },
            count: count.unwrap_or(if level == 1 { 50_000 } else { 5_000_000 }),
            seed,
            prefix,
            most_errors,
            checks_nans,
            checks_integers,
        })
    }

    /// The result and the flags that are due.
    fn due(&self, request: &Request) -> Result<(Value<'static>, Flags)> {
        let outcome = request.apply(request.head.env)?;
        Ok((outcome.values()[0], (outcome.flags & Flags::IEEE) - self.hidden))
    }

    fn spell(&self, (value, flags): (Value, Flags)) -> String {
        match value {
            Value::Truth(truth) => format!("{} {:02X}", u8::from(truth), flags.bits()),
            _ => format!("{} {:02x}", value.spelled(self.head.call.target().width()), flags.bits())
                .to_uppercase(),
        }
    }

    fn generate(&self, out: &mut impl Write) -> Result<()> {
        self.prefix.iter().try_for_each(|prefix| writeln!(out, "{prefix}"))?;
        let (mut generator, mut written) = (Generator::new(self.head.call, self.seed), 0);
        let mut operands = String::new();
        while written < self.count && !is_interrupted() {
            operands.clear();
            generator.sample(&mut operands);
            let request = Request::after(self.head, operands.split_ascii_whitespace())?;
            // TestFloat leaves the other x87 encodings unspecified.
            let is_odd = |bits| {
                inspect("is_canonical", self.head.call.format(), bits) == Some(Value::Truth(false))
            };
            if !request.encodings().any(is_odd) {
                let results = if self.has_results {
                    format!(" {}", self.spell(self.due(&request)?))
                } else {
                    String::new()
                };
                writeln!(out, "{}{results}", operands.trim_start().to_uppercase())?;
                written += 1;
            }
        }
        Ok(())
    }

    /// What is wrong with one line, if anything is.
    fn check(&self, line: &str) -> Result<Option<Vec<String>>> {
        let (call, words) = (&self.head.call, line.split_ascii_whitespace().collect::<Vec<_>>());
        let arity = call.operation().operands.len();
        ensure!(words.len() == arity + 2, "a line of {} has {} fields", self.name, arity + 2);
        let request = Request::after(self.head, words[..arity].iter().copied())?;
        let result = match (call.operation().results, words[arity]) {
            ([Kind::Truth], digit @ ("0" | "1")) => (digit == "1").to_string(),
            (_, word) => word.to_owned(),
        };
        let reply = format!("{result} {}", words[arity + 1]);
        let answer = Answer::read(call, &reply)?;
        let (given, due) = (
            (answer.values[0], answer.flags.context("the flags are missing")?),
            self.due(&request)?,
        );

        let is_quiet = |bits: Encoded| class(call.target(), bits) == Some(Class::QuietNan);
        let is_value_right = given.0 == due.0
            || match (given.0, due.0, call.target()) {
                (_, _, Format::Integer(_)) => {
                    !self.checks_integers && due.1.contains(Flags::INVALID)
                }
                (Value::Bits(given), Value::Bits(due), _) => {
                    !self.checks_nans && is_quiet(given) && is_quiet(due)
                }
                _ => false,
            };
        let mut quietly = request.clone();
        quietly.head.env.nan.invalid_product = InvalidProduct::Propagate;
        if is_value_right
            && (given.1 == due.1 || !self.checks_nans && given.1 == self.due(&quietly)?.1)
        {
            return Ok(None);
        }
        let (operands, width) = (words[..arity].join(" "), call.target().width());
        let expected = format!("{} {:02x}", due.0.spelled(width), due.1.bits());
        let failure = describe::failure(
            &format!("{call} {} ties_even {operands}", call.format()),
            &expected,
            &reply,
        );
        let summary = format!("{operands}  => {}  expected {}", self.spell(given), self.spell(due));
        Ok(Some([vec![summary], failure.details].concat()))
    }

    fn verify(&self, mut input: impl BufRead, out: &mut impl Write) -> Result<bool> {
        ensure!(self.has_results, "`{}` is a type, and `ver` needs a function", self.name);
        let (mut tests, mut errors, mut line) = (0_u64, 0, String::new());
        for number in 1_u64.. {
            line.clear();
            // No case is a quarter as long, so a line that is cut here is refused below.
            if input
                .by_ref()
                .take(4096)
                .read_line(&mut line)
                .with_context(|| format!("line {number}"))?
                == 0
                || is_interrupted()
            {
                break;
            }
            let case = line.trim_start_matches('\u{feff}').trim();
            if case.is_empty() {
                continue;
            }
            tests += 1;
            if let Some(report) =
                self.check(case).with_context(|| format!("line {number}, `{}`", excerpt(case)))?
            {
                writeln!(out, "line {number}: {}", report.join("\n    "))?;
                errors += 1;
                if errors == self.most_errors {
                    break;
                }
            }
        }
        let errors_found = match errors {
            0 => "no errors".to_owned(),
            1 => "1 error".to_owned(),
            _ => format!("{errors} errors"),
        };
        writeln!(out, "In {tests} tests, {errors_found} found in {}.", self.name)?;
        Ok(errors == 0 && tests > 0)
    }
}

/// Generates cases to standard output, or verifies those of standard input. Says whether all was well.
///
/// # Errors
///
/// If the arguments or a line cannot be read.
pub fn testfloat(args: TestFloat) -> Result<bool> {
    let mut out = BufWriter::new(io::stdout().lock());
    let is_well = match args.program {
        Program::Gen(arguments) => {
            Settings::read(&arguments.words)?.generate(&mut out).map(|()| true)?
        }
        Program::Ver(arguments) => {
            Settings::read(&arguments.words)?.verify(io::stdin().lock(), &mut out)?
        }
    };
    out.flush()?;
    Ok(is_well)
}
