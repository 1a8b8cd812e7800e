//! The notation of the book's operation cases, in which a value is written as a number.

use anyhow::{Context, Result, ensure};
use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value};
use binade_softfloat::{Class, Flags, Rounding};
use ruint::aliases::U512;

use super::protocol::Head;
use super::values::{
    DOUBLE, Parts, class, compute, encoded, exactly, first_encoding, halves, inspect, natural,
    ones, pair, with_sign,
};

/// The request of the protocol that a request of the book stands for.
pub fn read_request(text: &str) -> Result<(Call, String)> {
    let mut words = text.split_whitespace();
    let mut request: Vec<String> = words.clone().take(3).map(str::to_owned).collect();
    let call = Head::read(&mut words)?.call;
    request.extend(spell_all(call.operation().operands, words.collect(), call.format())?);
    Ok((call, request.join(" ")))
}

/// The reply of the protocol that an answer of the book stands for.
pub fn read_answer(call: &Call, text: &str) -> Result<String> {
    let mut words = text.split_whitespace();
    let results = words.next().context("the case states no result")?;
    if results == "error" {
        return Ok(results.to_owned());
    }
    let results = spell_all(call.operation().results, split_list(results), call.target())?;
    let flags = words.try_fold(0, |flags, word| {
        let bit = (!Flags::NONE).names().position(|name| name.eq_ignore_ascii_case(word));
        bit.map(|bit| flags | 1 << bit).with_context(|| format!("`{word}` is not a flag"))
    })?;
    let is_quiet = flags == 0 && !call.operation().has_flags;
    let flags = if is_quiet { "-".to_owned() } else { format!("{flags:02x}") };
    Ok(format!("{} {flags}", results.join(",")))
}

/// Splits at the commas that are not within a pair.
fn split_list(list: &str) -> Vec<&str> {
    let mut is_within_pair = false;
    let is_separator = |character| {
        is_within_pair = (is_within_pair || character == '(') && character != ')';
        character == ',' && !is_within_pair
    };
    list.split(is_separator).collect()
}

fn spell_all(kinds: &[Kind], words: Vec<&str>, format: Format) -> Result<Vec<String>> {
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
            let spelled = split_list(list).into_iter().map(|word| spell(Kind::Bits, word, format));
            spelled.collect::<Result<Vec<_>>>()?.join(",")
        }
        _ => word.to_owned(),
    })
}

fn encoding(word: &str, format: Format) -> Option<Encoded> {
    if let Some(digits) = word.strip_prefix('=') {
        return Encoded::from_hex(digits).ok();
    }
    match (format, word.split_once(':')) {
        (Format::DoubleDouble(_), _) => {
            let both = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let (high, low) = both.map_or(Some((word, "0")), |both| both.split_once(','))?;
            let half = |word| encoding(word, DOUBLE).filter(|bits| bits.fits(64));
            Some(pair([half(high)?, half(low)?]))
        }
        (_, Some((name, payload))) => nan(format, name, payload.parse().ok()?),
        (Format::Decimal(_), None) => {
            let bits = exactly(format, word)?;
            let parts = Parts::of(format, bits)?;
            (!parts.is_finite() || Some(parts.exponent) == written_exponent(word)).then_some(bits)
        }
        _ => exactly(format, word),
    }
}

/// The exponent of the last digit of a decimal numeral.
fn written_exponent(numeral: &str) -> Option<i64> {
    let (digits, exponent) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    exponent.parse::<i64>().ok()?.checked_sub(places as i64)
}

fn nan(format: Format, name: &str, payload: U512) -> Option<Encoded> {
    let (wanted, constructor) = match name.strip_prefix('-').unwrap_or(name) {
        "nan" => (Class::QuietNan, "from_payload"),
        "snan" => (Class::SignalingNan, "from_payload_signaling"),
        _ => return None,
    };
    let bits = match format {
        // A narrow format may lack the integer that is the payload of one of its NaNs.
        Format::Binary(binary) => {
            let room = if binary.has_infinity() { binary.precision() - 2 } else { 0 };
            let base = exactly(format, &name.replace("snan", "inf"))?;
            (payload.bit_len() as u32 <= room).then(|| encoded(natural(base) | payload))?
        }
        _ => {
            let payload = Value::Bits(exactly(format, &payload.to_string())?);
            let outcome = compute(constructor, format, Rounding::TiesToEven, &[payload])?;
            with_sign(format, first_encoding(&outcome)?, name.starts_with('-'))
        }
    };
    (class(format, bits) == Some(wanted)).then_some(bits)
}

/// An encoding as the book would write it: the plainest word that reads back as the same bits.
pub fn written(format: Format, bits: Encoded) -> String {
    /// The exact digits of a binary number are shown if they are no more than these.
    const MOST_DIGITS: usize = 20;
    let print = |name| Some(inspect(name, format, bits)?.spelled(0).to_string());
    let number = natural(bits);
    let candidates = match (format, Parts::of(format, bits)) {
        (Format::DoubleDouble(_), _) => {
            let [high, low] = halves(bits).map(|half| written(DOUBLE, half));
            vec![Some(high.clone()), Some(format!("({high},{low})"))]
        }
        (_, None) => {
            let negated = number.wrapping_neg() & ones(format.width());
            vec![Some(number.to_string()), Some(format!("-{negated}"))]
        }
        (_, Some(parts @ Parts { class: Class::QuietNan | Class::SignalingNan, .. })) => {
            let sign = if parts.negative { "-" } else { "" };
            let name = if parts.class == Class::QuietNan { "nan" } else { "snan" };
            let with_payload = format!("{sign}{name}:{:#x}", parts.significand);
            vec![parts.significand.is_zero().then(|| format!("{sign}{name}")), Some(with_payload)]
        }
        (Format::Decimal(_), _) => vec![print("print")],
        (_, Some(parts)) => {
            let exact = (parts.exponent.abs() < 600).then(|| print("print_exact")).flatten();
            vec![exact.filter(|digits| digits.len() <= MOST_DIGITS), print("print_hex")]
        }
    };
    let word = candidates.into_iter().flatten().find(|word| encoding(word, format) == Some(bits));
    word.unwrap_or_else(|| format!("={}", bits.hex(format.width())))
}

/// Results and flags as the book would write them after `=>`.
pub fn written_answer(format: Format, values: &[Value], flags: Flags) -> String {
    let values = values.iter().map(|value| match value {
        Value::Bits(bits) => written(format, *bits),
        _ => value.spelled(0).to_string(),
    });
    let results = values.collect::<Vec<_>>().join(",");
    flags.names().fold(results, |answer, flag| format!("{answer} {}", flag.to_lowercase()))
}
