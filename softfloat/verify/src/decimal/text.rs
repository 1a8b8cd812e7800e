//! Parsing and printing (16:24 to 16:26).

use binade_softfloat::Rounding;
use binade_softfloat::catalogue::{Encoded, Value};
use rug::Integer;

use super::layout::Magnitude::{Finite, Infinite, Nan};
use super::layout::{Datum, length};
use super::machine::{FAR, Machine, whole};
use crate::model::Refusal;

fn unsigned(digits: &str) -> Option<Integer> {
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

fn split_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-')
        .map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

/// Returns the datum that a text denotes, whether or not any format holds it.
pub fn numeral(text: &str) -> Option<Datum> {
    let text = text.to_ascii_lowercase();
    let (negative, text) = split_sign(&text);
    if let Some((kind @ ("" | "s"), payload)) = text.split_once("nan") {
        return Some(Datum::nan(negative, kind == "s", unsigned(&format!("0{payload}"))?));
    } else if text == "inf" || text == "infinity" {
        return Some(Datum::infinite(negative));
    }
    let (number, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (before, after) = number.split_once('.').unwrap_or((number, ""));
    let (is_down, exponent) = split_sign(exponent);
    let exponent = unsigned(exponent)?.to_i64().map_or(FAR, |exponent| exponent.min(FAR));
    let exponent = if is_down { -exponent } else { exponent } - after.len() as i64;
    Some(Datum::finite(negative, unsigned(&format!("{before}{after}"))?, exponent))
}

impl Machine {
    pub(super) fn parse(&mut self, text: &str) -> Option<Encoded> {
        let datum = numeral(text)?;
        match datum.payload() {
            Some(payload) => {
                (payload < self.layout.payload_limit()).then(|| self.layout.encode(&datum))
            }
            None => Some(self.deliver_datum(datum)),
        }
    }
}

/// Writes `digits` × 10^-`places` with that many places.
fn positional(digits: &str, places: i64) -> String {
    let padded =
        format!("{}{digits}", "0".repeat((places + 1 - digits.len() as i64).max(0) as usize));
    match padded.split_at(padded.len() - places as usize) {
        (before, "") => before.to_owned(),
        (before, after) => format!("{before}.{after}"),
    }
}

fn scientific(digits: &str, first: i64) -> String {
    format!("{}e{first}", positional(digits, digits.len() as i64 - 1))
}

/// Runs the printing operation that has this name. `rest` is its operands after the first.
pub(super) fn print(
    name: &str,
    datum: &Datum,
    rest: &[Value<'_>],
    direction: Rounding,
) -> Result<String, Refusal> {
    let places = match *rest {
        [] => 0,
        [Value::Count(places @ 0..=1_000_000)] => places,
        _ => return Err(Refusal::Operands),
    };
    let sign = if datum.negative { "-" } else { "" };
    let (coefficient, exponent) = match &datum.magnitude {
        Finite(coefficient, exponent) => (coefficient, *exponent),
        Infinite => return Ok(format!("{sign}inf")),
        Nan { .. } => return Ok("NaN".to_owned()),
    };
    // The digits of the value, rounded to the unit 10^`last`.
    let down_to = |last: i64| match exponent - last {
        zeros @ 0.. if *coefficient != 0 => format!("{coefficient}{}", "0".repeat(zeros as usize)),
        shift => whole(datum.negative, &coefficient.into(), shift, direction).units.to_string(),
    };
    let first = exponent + length(coefficient).max(1) - 1;
    let text = match name {
        "print" if exponent <= 0 && first >= -6 => positional(&coefficient.to_string(), -exponent),
        "print" => scientific(&coefficient.to_string(), first),
        "print_fixed" => positional(&down_to(-places), places),
        "print_scientific" if *coefficient == 0 => scientific(&"0".repeat(places as usize + 1), 0),
        "print_scientific" => {
            let (digits, count) = (down_to(first - places), places as usize + 1);
            scientific(&digits[..count], first + i64::from(digits.len() > count))
        }
        "print_exact" if exponent >= 0 => down_to(0),
        "print_exact" => {
            let text = positional(&coefficient.to_string(), -exponent);
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => return Err(Refusal::NoOracle),
    };
    Ok(format!("{sign}{text}"))
}
