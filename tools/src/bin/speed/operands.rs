//! Operands for any call of the catalogue.

use anyhow::{Result, bail};
use binade_softfloat::catalogue::{Call, Encoded, Format, Kind, Value};
use binade_softfloat::{Env, F64, Flags};
use binade_softfloat_verify::bench::Mix;

/// The calls of a cell.
pub const CALLS: usize = 65_536;
/// The calls of a cell that takes over [`SLOW`] nanoseconds, beside which prediction counts for little.
pub const FEW_CALLS: usize = 4_096;
pub const SLOW: f64 = 200.0;
/// The values of a slice.
pub const SLICE: usize = 8;
/// Every count: a scale, a power, a number of places or of lanes.
pub const COUNT: i64 = 4;
/// Every natural number.
pub const NATURAL: u64 = 12_345_678_901;

/// Where the ordinary operands lie.
#[derive(Clone, Copy)]
pub enum Domain {
    Signed,
    Positive,
    BelowOne,
    AboveOne,
}

impl Domain {
    pub const ALL: [Self; 4] = [Self::Signed, Self::Positive, Self::BelowOne, Self::AboveOne];

    /// Returns a number with more digits than any format here holds.
    fn number(self, random: &mut fastrand::Rng) -> String {
        let (sign, exponent) = match self {
            Self::Signed if random.bool() => ("-", random.i8(-2..=1)),
            Self::Signed | Self::Positive => ("", random.i8(-2..=1)),
            Self::BelowOne => ("", random.i8(-2..0)),
            Self::AboveOne => ("", random.i8(0..=1)),
        };
        format!("{sign}{}.{}e{exponent}", random.u8(1..10), random.u128(..))
    }
}

/// Values of one format. Call `index` takes those from `index` on.
pub struct Operands {
    pub encodings: Vec<Encoded>,
    /// The format in which the texts are read, before any conversion to that of the encodings.
    pub carrier: Format,
    pub texts: Vec<String>,
}

fn apply(call: Call, operands: &[Value<'_>]) -> Result<Value<'static>> {
    Ok(call.apply(Env::IEEE, operands)?.values()[0])
}

impl Operands {
    pub fn new(format: Format, mix: Mix, domain: Domain, calls: usize) -> Result<Self> {
        let carrier = if format.is_float() { format } else { F64::FORMAT.into() };
        let [parse, print, next_up, mul] =
            ["parse", "print", "next_up", "mul"].map(|name| Call::new(name, carrier));
        let (parse, print, next_up, mul) = (parse?, print?, next_up?, mul?);
        let read = |text: &str| apply(parse, &[Value::Text(text)]);
        let conversion =
            (format != carrier).then(|| Call::conversion(carrier, format)).transpose()?;
        let (random, mut value) = (&mut fastrand::Rng::with_seed(754), read("0")?);
        let least = apply(next_up, &[value])?;
        let mut operands = Self { encodings: Vec::new(), carrier, texts: Vec::new() };
        for _ in 0..calls + 2 * SLICE {
            value = match if mix == Mix::Edges { random.u8(..16) } else { 15 } {
                0..4 => apply(next_up, &[value])?,
                4..6 => apply(mul, &[least, read(&random.u16(1..).to_string())?])?,
                6..10 => read(&random.u8(1..).to_string())?,
                10 => read(["0", "-0", "inf", "nan"][random.usize(..4)])?,
                _ => read(&domain.number(random))?,
            };
            operands.texts.push(apply(print, &[value])?.spelled(0).to_string());
            match conversion.map_or(Ok(value), |conversion| apply(conversion, &[value]))? {
                Value::Bits(bits) => operands.encodings.push(bits),
                other => bail!("{other:?} is no encoding"),
            }
        }
        Ok(operands)
    }

    pub fn calls(&self) -> usize {
        self.texts.len() - 2 * SLICE
    }

    pub fn of(&self, call: Call, index: usize) -> Vec<Value<'_>> {
        let operand = |(place, kind)| match kind {
            Kind::Slice => Value::Slice(&self.encodings[index + place * SLICE..][..SLICE]),
            Kind::Text => Value::Text(&self.texts[index]),
            Kind::Count => Value::Count(COUNT),
            Kind::Natural => Value::Natural(NATURAL.into()),
            Kind::Truth => Value::Truth(false),
            _ => Value::Bits(self.encodings[index + place]),
        };
        call.operation().operands.iter().copied().enumerate().map(operand).collect()
    }

    /// Counts the calls that are invalid, and so quicker than a user's would be.
    pub fn invalid(&self, call: Call) -> usize {
        let is_invalid = |&index: &usize| {
            let outcome = call.apply(Env::IEEE, &self.of(call, index));
            outcome.is_ok_and(|outcome| outcome.flags.contains(Flags::INVALID))
        };
        (0..self.calls()).filter(is_invalid).count()
    }
}
