//! The lines of the protocol: reading requests and replies, and writing them.

use std::fmt::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use binade_softfloat::catalogue::{
    self, CLASSES, Call, Encoded, Format, Kind, ORDERINGS, Outcome, PRESETS, Value, parse_behavior,
};
use binade_softfloat::{Behavior, Env, Flags};

use super::values::convert;

/// The value that a table of the catalogue gives for a word.
pub fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == word).map(|&(_, value)| value)
}

/// The start of some text from outside, fit to be quoted on one line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 400;
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = printable.take(LONGEST).collect();
    start.extend(text.chars().nth(LONGEST).map(|_| '…'));
    start
}

/// The third word of a request.
pub fn behavior_of(request: &str) -> &str {
    request.split_ascii_whitespace().nth(2).unwrap_or_default()
}

/// The first three words of a request: the operation, the format and the behaviour.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub call: Call,
    pub env: Env,
    /// Whether the behaviour names a preset, which leaves one right answer.
    pub is_pinned: bool,
    /// The flags that a reply shows.
    pub shown: Flags,
}

impl Head {
    pub fn new(call: Call, behavior: &str) -> Result<Head> {
        let words = || behavior.split(',');
        Ok(Head {
            call,
            env: parse_behavior(behavior).with_context(|| format!("`{}`", excerpt(behavior)))?,
            is_pinned: words().any(|word| look_up(&PRESETS, word).is_some()),
            shown: if words().any(|word| word == "all_flags") { !Flags::NONE } else { Flags::IEEE },
        })
    }

    /// Takes a head from the front of `words`.
    pub fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Head> {
        let (Some(name), Some(format), Some(behavior)) = (words.next(), words.next(), words.next())
        else {
            bail!("a request is an operation, a format, a behaviour and operands");
        };
        let format: Format = format.parse().with_context(|| format!("`{}`", excerpt(format)))?;
        Head::new(
            Call::new(name, format).with_context(|| format!("`{}`", excerpt(name)))?,
            behavior,
        )
    }

    /// Appends the reply that tells of `outcome`, without a line end.
    pub fn write_reply(&self, outcome: &Outcome, out: &mut String) {
        let width = self.call.target().width();
        for (index, value) in outcome.values().iter().enumerate() {
            out.extend((index > 0).then_some(','));
            write_value(value, width, out);
        }
        out.push(' ');
        match self.call.operation().has_flags {
            true => write_hex(&u64::from((outcome.flags & self.shown).bits()).into(), 8, out),
            false => out.push('-'),
        }
    }
}

/// Appends an encoding. Most of a run's time would go to `fmt` if this went through it.
pub fn write_hex(bits: &Encoded, width: u32, out: &mut String) {
    let count = width.div_ceil(4) as usize;
    for (index, &limb) in bits.0[..count.div_ceil(16)].iter().enumerate().rev() {
        let digits: [u8; 16] = std::array::from_fn(|place| {
            b"0123456789abcdef"[(limb >> (60 - 4 * place)) as usize % 16]
        });
        let digits = &digits[(16 * (index + 1)).saturating_sub(count)..];
        *out += str::from_utf8(digits).expect("they are ASCII");
    }
}

/// Appends a value whose encodings have `width` bits.
pub fn write_value(value: &Value, width: u32, out: &mut String) {
    match value {
        Value::Bits(bits) => write_hex(bits, width, out),
        _ => write!(out, "{}", value.spelled(width)).expect("a string takes any text"),
    }
}

fn read_encoding(word: &str, width: u32) -> Option<Encoded> {
    let bits = Encoded::from_hex(word).ok()?;
    (word.len() == width.div_ceil(4) as usize && (width.is_multiple_of(4) || bits.fits(width)))
        .then_some(bits)
}

/// Reads any value but a slice. Printed text is read as [`Value::Text`].
fn read_value(kind: Kind, word: &str, width: u32) -> Option<Value<'_>> {
    Some(match kind {
        Kind::Bits => Value::Bits(read_encoding(word, width)?),
        Kind::Natural => Value::Natural(Encoded::from_hex(word).ok()?),
        Kind::Count => Value::Count(word.parse().ok()?),
        Kind::Truth => Value::Truth(word.parse().ok()?),
        Kind::Ordering => Value::Ordering(look_up(&ORDERINGS, word)?),
        Kind::Class => Value::Class(look_up(&CLASSES, word)?),
        Kind::Text | Kind::Printed => Value::Text(word),
        Kind::Slice => return None,
    })
}

fn misspelled(kind: Kind, word: &str, format: Format) -> anyhow::Error {
    let encoding = format!("{} hexadecimal digits that fit {format}", format.width().div_ceil(4));
    let wanted = match kind {
        Kind::Bits => encoding,
        Kind::Slice => format!("`-`, or encodings of {encoding}, joined by commas"),
        Kind::Natural => "1 to 128 hexadecimal digits".to_owned(),
        Kind::Count => "a decimal integer of at most 64 bits".to_owned(),
        Kind::Truth => "`true` or `false`".to_owned(),
        Kind::Ordering => ORDERINGS.map(|(word, _)| word).join(" or "),
        Kind::Class => CLASSES.map(|(word, _)| word).join(" or "),
        Kind::Text | Kind::Printed => "text".to_owned(),
    };
    anyhow!("`{}` is not {wanted}", excerpt(word))
}

/// An operand that owns its slice.
#[derive(Clone, Debug)]
pub enum Operand<'a> {
    Single(Value<'a>),
    Slice(Vec<Encoded>),
}

/// A request that has been read.
#[derive(Clone, Debug)]
pub struct Request<'a> {
    pub head: Head,
    pub operands: Vec<Operand<'a>>,
}

impl<'a> Request<'a> {
    pub fn read(line: &'a str) -> Result<Request<'a>> {
        let mut words = line.split_ascii_whitespace();
        Request::after(Head::read(&mut words)?, words)
    }

    /// Reads the words that follow `head`.
    pub fn after(head: Head, mut words: impl Iterator<Item = &'a str>) -> Result<Request<'a>> {
        let (kinds, format) = (head.call.operation().operands, head.call.format());
        let width = format.width();
        let mut operands = Vec::with_capacity(kinds.len());
        for (&kind, word) in kinds.iter().zip(&mut words) {
            let operand = match kind {
                Kind::Slice if word == "-" => Some(Operand::Slice(Vec::new())),
                Kind::Slice => {
                    let encodings = word.split(',').map(|word| read_encoding(word, width));
                    encodings.collect::<Option<_>>().map(Operand::Slice)
                }
                _ => read_value(kind, word, width).map(Operand::Single),
            };
            operands.push(operand.ok_or_else(|| misspelled(kind, word, format))?);
        }
        ensure!(
            operands.len() == kinds.len() && words.next().is_none(),
            "`{}` takes {} operand{}",
            head.call,
            kinds.len(),
            if kinds.len() == 1 { "" } else { "s" }
        );
        Ok(Request { head, operands })
    }

    /// What the library makes of the operands under `behavior`.
    pub fn apply(&self, behavior: impl Behavior) -> Result<Outcome, catalogue::Error> {
        let mut values = [Value::Truth(false); 4];
        for (value, operand) in values.iter_mut().zip(&self.operands) {
            *value = match operand {
                Operand::Single(value) => *value,
                Operand::Slice(slice) => Value::Slice(slice),
            };
        }
        self.head.call.apply(behavior, &values[..self.operands.len()])
    }

    /// The library's reply under `behavior`.
    pub fn reply(&self, behavior: impl Behavior) -> Result<String, catalogue::Error> {
        let mut reply = String::new();
        self.head.write_reply(&self.apply(behavior)?, &mut reply);
        Ok(reply)
    }

    /// The same request with its operands converted to `format`, if that has the operation.
    pub fn moved_to(&self, format: Format) -> Option<Request<'a>> {
        let Head { call, env, .. } = self.head;
        let moved = |bits| Some(convert(bits, call.format(), format, &env)?.0);
        let operands = self.operands.iter().map(|operand| match operand {
            Operand::Single(Value::Bits(bits)) => Some(Operand::Single(Value::Bits(moved(*bits)?))),
            Operand::Slice(slice) => {
                slice.iter().map(|&bits| moved(bits)).collect::<Option<_>>().map(Operand::Slice)
            }
            other => Some(other.clone()),
        });
        let head = Head { call: Call::new(&call.to_string(), format).ok()?, ..self.head };
        Some(Request { head, operands: operands.collect::<Option<_>>()? })
    }

    /// The text among the operands.
    pub fn text(&self) -> Option<&'a str> {
        self.operands.iter().find_map(|operand| match operand {
            Operand::Single(Value::Text(text)) => Some(*text),
            _ => None,
        })
    }

    /// Every encoding among the operands.
    pub fn encodings(&self) -> impl Iterator<Item = Encoded> {
        let encodings = self.operands.iter().flat_map(|operand| match operand {
            Operand::Single(Value::Bits(bits)) => std::slice::from_ref(bits),
            Operand::Single(_) => &[],
            Operand::Slice(slice) => slice,
        });
        encodings.copied()
    }
}

/// The results and flags of a reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer<'a> {
    pub values: Vec<Value<'a>>,
    /// `None` if none are reported.
    pub flags: Option<Flags>,
}

impl<'a> Answer<'a> {
    pub fn read(call: &Call, line: &'a str) -> Result<Answer<'a>> {
        let mut words = line.split_ascii_whitespace();
        let (Some(results), Some(flags), None) = (words.next(), words.next(), words.next()) else {
            bail!("a reply is the results, a space and the flags");
        };
        let (kinds, format) = (call.operation().results, call.target());
        ensure!(
            results.split(',').count() == kinds.len(),
            "the results must number {}",
            kinds.len()
        );
        let values = kinds.iter().zip(results.split(',')).map(|(&kind, word)| {
            read_value(kind, word, format.width()).ok_or_else(|| misspelled(kind, word, format))
        });
        let values = values.collect::<Result<_>>()?;
        let flags = match flags {
            "-" => None,
            _ => read_encoding(flags, 8)
                .map(|bits| Some(Flags::from_bits(bits.0[0] as u8)))
                .context("the flags are two hexadecimal digits, or `-`")?,
        };
        Ok(Answer { values, flags })
    }
}
