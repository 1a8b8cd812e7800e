//! The values of literals, and what can be wrong with their spelling (§2.1).

use super::ast::ExprKind;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::program::Preview;
use crate::source::Span;
use crate::typed::format_named;

/// A number, and the offset of the `.` if members follow it, as in `1.5.abs`.
pub type Number = (ExprKind, Option<usize>);

fn digit_run(text: &str) -> usize {
    let is_run = text.starts_with(|first: char| first.is_ascii_digit());
    if is_run {
        text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'_').count()
    } else {
        0
    }
}

fn has_prefix(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'x' | b'o' | b'b' | b'X' | b'O' | b'B', ..])
}

fn bad_float(span: Span, fault: &str) -> Diagnostic {
    Diagnostic::new("E0011", "3.12:6", span, format!("malformed float literal: {fault}"))
}

/// The advice for something that only the preview has (20.1:2).
pub const NEEDS_PREVIEW: &str =
    "the `formats` preview has this: turn it on with `--preview formats`";

pub fn is_beyond_rue(literal: &ExprKind) -> bool {
    match literal {
        ExprKind::Float(digits) => digits.starts_with("0x"),
        other => matches!(other, ExprKind::Suffixed(..)),
    }
}

pub fn number(text: &str, span: Span, preview: Preview) -> Result<Number, Diagnostic> {
    let error = match in_rue(text, span) {
        // To Rue, `0x1.fp3` is a member of an integer.
        Ok(_) if preview == Preview::Formats && text.starts_with("0x") && text.contains('.') => {
            return Ok((previewed(text, span).unwrap_or_else(|| Err(malformed_hex(span)))?, None));
        }
        Ok(number) => return Ok(number),
        Err(error) => error,
    };
    match (previewed(text, span), preview) {
        (Some(literal), Preview::Formats) => Ok((literal?, None)),
        (Some(Ok(_)), Preview::Off) => Err(error.help(NEEDS_PREVIEW)),
        _ => Err(error),
    }
}

/// A literal with a suffix, or a hexadecimal float (§20.3). `None` if `text` is neither.
fn previewed(text: &str, span: Span) -> Option<Result<ExprKind, Diagnostic>> {
    let end = match text.strip_prefix("0x") {
        Some(digits) if !digits.contains(['.', 'p', 'P']) => return None,
        Some(digits) => match hex_float(digits) {
            Some(length) => 2 + length,
            None => return Some(Err(malformed_hex(span))),
        },
        None if digit_run(text) == 0 || has_prefix(text) => return None,
        None => decimal(text, span).ok()?.1,
    };
    let (number, suffix) = text.split_at(end);
    let digits = number.replace('_', "").into();
    let error = |message: String| Some(Err(Diagnostic::new("E0100", "20.3:2", span, message)));
    match format_named(suffix).filter(|format| format.is_float()) {
        Some(_) if end == digit_run(text) => {
            let mended = format!("{}.0{suffix}", number.trim_end_matches('_'));
            let refusal = error(format!("an integer literal cannot have the suffix `{suffix}`"))?;
            Some(refusal.map_err(|error| error.fix(span, mended)))
        }
        Some(format) => Some(Ok(ExprKind::Suffixed(digits, format))),
        None if suffix.is_empty() => Some(Ok(ExprKind::Float(digits))),
        None if suffix.starts_with('.') => None,
        None => error(format!("the suffix `{}` is not a float type", abbreviate(suffix))),
    }
}

fn malformed_hex(span: Span) -> Diagnostic {
    Diagnostic::new("E0011", "20.3:4", span, "malformed hexadecimal float literal")
        .help("it has digits on both sides of any point, and an exponent of two: `0x1.8p-3`")
}

/// The length of the digits and the exponent that follow `0x` (20.3:4).
fn hex_float(text: &str) -> Option<usize> {
    let (significand, exponent) = text.split_once(['p', 'P'])?;
    let is_run = |run: &str| {
        run.starts_with(|first: char| first.is_ascii_hexdigit())
            && run.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'_')
    };
    let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    (significand.splitn(2, '.').all(is_run) && digit_run(digits) > 0)
        .then(|| text.len() - digits.len() + digit_run(digits))
}

fn in_rue(text: &str, span: Span) -> Result<Number, Diagnostic> {
    if text.starts_with('.') {
        return Err(bad_float(span, "it cannot start with `.`").fix(span, format!("0{text}")));
    }
    let (value, end) = if has_prefix(text) {
        let end = text.find('.').unwrap_or(text.len());
        (ExprKind::Integer(prefixed(&text[..end], span)?), end)
    } else {
        decimal(text, span)?
    };
    let (number, rest) = text.split_at(end);
    match rest.as_bytes() {
        [] => Ok((value, None)),
        [b'.', next, ..] if next.is_ascii_alphabetic() || *next == b'_' => Ok((value, Some(end))),
        [b'.'] if number.len() == digit_run(number) => {
            Err(bad_float(span, "it cannot end with `.`").fix(span, format!("{number}.0")))
        }
        [b'.'] => Err(bad_float(span, "it cannot end with `.`").fix(span, number)),
        [b'.', b'.', ..] => {
            Err(bad_float(span, "it cannot end with `.`").help(super::foreign::NO_RANGES))
        }
        [b'.', ..] => Err(bad_float(span, "a fraction cannot start with `.` here")
            .help("a float is decimal, and has one point")),
        _ => {
            let (number, suffix) = (abbreviate(number), abbreviate(rest));
            let error = Diagnostic::new(
                "E0100",
                "2.1:12",
                span,
                format!("expected an operator, found `{suffix}`"),
            );
            let ty = if crate::typed::Ty::builtin(rest).is_some() { rest } else { "f32" };
            Err(error.help(format!("literals have no suffixes: give the type by context, as in `let x: {ty} = {number};`")))
        }
    }
}

/// The decimal literal at the start of `text`, and its length (2.1:3, 3.12:5).
fn decimal(text: &str, span: Span) -> Result<(ExprKind, usize), Diagnostic> {
    let whole = digit_run(text);
    let fraction = text[whole..].strip_prefix('.').map_or(0, digit_run);
    let mut end = if fraction > 0 { whole + 1 + fraction } else { whole };
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if digit_run(digits) == 0 {
            let error = bad_float(span, "missing digits in the exponent");
            return Err(if digits.is_empty() {
                error.fix(span, format!("{text}0"))
            } else {
                error
            });
        }
        end = text.len() - digits.len() + digit_run(digits);
    }
    let digits = text[..end].replace('_', "");
    let value = if end == whole {
        ExprKind::Integer(integer(&digits, 10, span)?)
    } else {
        ExprKind::Float(digits.into())
    };
    Ok((value, end))
}

fn prefixed(text: &str, span: Span) -> Result<u64, Diagnostic> {
    let (prefix, digits) = (&text[..2], text[2..].replace('_', ""));
    let error = |code, message: String| Diagnostic::new(code, "2.1:5", span, message);
    let radix = match prefix {
        "0x" => 16,
        "0o" => 8,
        "0b" => 2,
        _ => {
            let lowercase = prefix.to_lowercase() + &text[2..];
            return Err(error("E0006", format!("the prefix `{prefix}` must be in lower case"))
                .fix(span, lowercase));
        }
    };
    if digits.is_empty() {
        return Err(error("E0007", format!("no digits after `{prefix}`")));
    }
    match digits.chars().find(|digit| !digit.is_digit(radix)) {
        Some(digit) => {
            Err(error("E0008", format!("invalid digit `{digit}` in a literal of base {radix}")))
        }
        None => integer(&digits, radix, span),
    }
}

fn integer(digits: &str, radix: u32, span: Span) -> Result<u64, Diagnostic> {
    u64::from_str_radix(digits, radix).map_err(|_| {
        Diagnostic::new(
            "E0002",
            "2.1:4",
            span,
            format!("invalid integer literal: the greatest is {}", u64::MAX),
        )
        .help_if((radix == 10).then_some("a float literal may be larger: add `.0`"))
    })
}

/// The character that a backslash and `letter` stand for.
fn escape(letter: char) -> Option<char> {
    [('\\', '\\'), ('"', '"'), ('n', '\n'), ('t', '\t'), ('r', '\r'), ('0', '\0')]
        .into_iter()
        .find_map(|(written, meant)| (written == letter).then_some(meant))
}

/// 2.1:8
pub fn string(text: &str, span: Span) -> Result<String, Diagnostic> {
    let mut value = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        match character {
            '"' => return Ok(value),
            '\\' => {
                let Some((_, letter)) = characters.next() else { break };
                let start = span.start + offset as u32;
                let span = Span { start, end: start + 1 + letter.len_utf8() as u32, ..span };
                value.push(escape(letter).ok_or_else(|| {
                    Diagnostic::new("E0003", "2.1:9", span, format!("invalid escape `\\{letter}`"))
                        .help(r#"the escapes are \\ \" \n \t \r and \0"#)
                })?);
            }
            _ => value.push(character),
        }
    }
    Err(Diagnostic::new("E0004", "2.1:9", span, "unterminated string")
        .help("a string ends on the line on which it starts"))
}

/// 2.1:6
pub fn byte(text: &str, span: Span) -> Result<u64, Diagnostic> {
    let value = match *text.as_bytes() {
        [b'b', b'\'', b'\\', b'\'', b'\''] => Some('\''),
        [b'b', b'\'', b'\\', letter, b'\''] => escape(letter.into()),
        [b'b', b'\'', plain, b'\''] if plain != b'\\' => Some(plain.into()),
        _ => None,
    };
    value.map(u64::from).ok_or_else(|| {
        Diagnostic::new("E0009", "2.1:7", span, "invalid byte literal")
            .help("it holds one ASCII character or one escape, as in `b'a'`")
    })
}
