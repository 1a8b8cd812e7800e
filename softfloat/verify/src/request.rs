//! Requests and replies that own their values, spelled as the line protocol spells them.

use std::fmt;
use std::str::FromStr;

use binade_softfloat::catalogue::{
    BehaviorWords, Call, Encoded, Error, Format, Kind, ORDERINGS, Outcome, Value, parse_behavior,
};
use binade_softfloat::{Behavior, Class, Env, Flags};

use crate::model::layout::Layout;

/// An operand or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// A value that borrows nothing.
    Plain(Value<'static>),
    /// Encodings.
    Slice(Vec<Encoded>),
    /// Text, be it read or written.
    Text(String),
}

impl Item {
    /// Returns the item that is one encoding.
    pub fn bits(bits: impl Into<Encoded>) -> Self {
        Self::Plain(Value::Bits(bits.into()))
    }

    /// Returns the item as the catalogue takes it.
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(value) => *value,
            Self::Slice(slice) => Value::Slice(slice),
            Self::Text(text) => Value::Text(text),
        }
    }

    /// Returns the class, by the model, of an encoding in a binary format.
    pub fn class(&self, format: Format) -> Option<Class> {
        let (Value::Bits(bits), Format::Binary(format)) = (self.value(), format) else {
            return None;
        };
        Some(Layout::of(format).decode(&bits).class)
    }

    /// Returns the low 128 bits of an encoding or a count, and 0 for any other item.
    pub fn low_bits(&self) -> u128 {
        match self {
            Self::Plain(Value::Bits(Encoded([low, high, ..]))) => {
                u128::from(*high) << 64 | u128::from(*low)
            }
            Self::Plain(Value::Count(count)) => *count as u128,
            _ => 0,
        }
    }
}

/// The results of an operation, and its flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The results, in the order of the catalogue. Printed values are [`Item::Text`].
    pub items: Vec<Item>,
    /// The flags that were raised.
    pub flags: Flags,
}

impl Reply {
    /// Returns a reply of one result.
    pub fn single(item: Item, flags: Flags) -> Self {
        Self { items: vec![item], flags }
    }

    /// Spells the reply, with encodings of `width` bits and all eight flags.
    pub fn spelled(&self, width: u32) -> String {
        let items: Vec<_> =
            self.items.iter().map(|item| item.value().spelled(width).to_string()).collect();
        format!("{} {:02x}", items.join(","), self.flags.bits())
    }
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        let own = |value: &Value<'static>| match value {
            Value::Printed(printed) => Item::Text(printed.to_string()),
            _ => Item::Plain(*value),
        };
        Self { items: outcome.values().iter().map(own).collect(), flags: outcome.flags }
    }
}

/// An operation, a behaviour and operands. It displays as a line of the protocol.
#[derive(Clone, Debug)]
pub struct Request {
    /// The operation and its formats.
    pub call: Call,
    /// The behaviour.
    pub env: Env,
    /// The operands.
    pub operands: Vec<Item>,
}

impl Request {
    /// Returns the name of the operation in the catalogue.
    pub fn name(&self) -> &'static str {
        self.call.operation().name
    }

    /// Returns the operands as the catalogue takes them.
    pub fn values(&self) -> Vec<Value<'_>> {
        self.operands.iter().map(Item::value).collect()
    }

    /// Returns the [low bits](Item::low_bits) of three operands, with zeros for those that are lacking.
    pub fn low_bits(&self) -> [u128; 3] {
        [0, 1, 2].map(|index| self.operands.get(index).map_or(0, Item::low_bits))
    }

    /// Returns the class of an operand that is an encoding in a binary format.
    pub fn class(&self, index: usize) -> Option<Class> {
        self.operands.get(index)?.class(self.call.format())
    }

    /// Returns the reply whose one result is in the low bits of a register: an encoding, a truth value, or an
    /// index of [`ORDERINGS`].
    pub fn reply_from_register(&self, bits: u128, flags: Flags) -> Reply {
        let value = match self.call.operation().results[0] {
            Kind::Truth => Value::Truth(bits & 1 == 1),
            Kind::Ordering => Value::Ordering(ORDERINGS[bits as usize & 3].1),
            _ => Value::Bits((bits & u128::MAX >> (128 - self.call.target().width())).into()),
        };
        Reply::single(Item::Plain(value), flags)
    }

    /// Returns the library's reply under `behavior`, or `None` if it refuses the operands.
    pub fn ask_library(&self, behavior: impl Behavior) -> Option<Reply> {
        self.call.apply(behavior, &self.values()).ok().map(Reply::from)
    }
}

impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = self.call.format();
        write!(formatter, "{} {format} {}", self.call, BehaviorWords(self.env))?;
        self.values()
            .iter()
            .try_for_each(|value| write!(formatter, " {}", value.spelled(format.width())))
    }
}

impl FromStr for Request {
    type Err = Error;

    /// Reads a line whose operands are encodings or counts.
    fn from_str(line: &str) -> Result<Self, Error> {
        let words: Vec<_> = line.split(' ').collect();
        let [name, format, behavior, operands @ ..] = &words[..] else {
            return Err(Error::Operands);
        };
        let call = Call::new(name, format.parse()?)?;
        let read = |(word, kind): (&&str, &Kind)| match kind {
            Kind::Bits => Encoded::from_hex(word).map(Item::bits),
            Kind::Count => {
                word.parse().map(|count| Item::Plain(Value::Count(count))).or(Err(Error::Operands))
            }
            _ => Err(Error::Operands),
        };
        let operands =
            operands.iter().zip(call.operation().operands).map(read).collect::<Result<_, _>>()?;
        Ok(Self { call, env: parse_behavior(behavior)?, operands })
    }
}
