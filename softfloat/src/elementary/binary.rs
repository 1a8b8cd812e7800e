//! The functions in the binary formats.

use core::cmp::Ordering;

use super::ball::{Ball, Place};
use super::boundary::{Factored, trailing_zeros};
use super::fixed::Rung;
use super::formulas::Argument;
use super::ladder::{Enclosure, Exact, Operand, Problem, Solution};
use super::{ElementaryFormat, Request, quick};
use crate::binary::{Engine, Number, Screening, Unpacked};
use crate::runtime::Chosen;
use crate::word::{Uint, Widest, Word};
use crate::{BinaryFormat, Class, Env, Flags};

impl<W: Word> Exact for Unpacked<W> {
    type Word = W;
    const LEAST_LIMBS: usize = if W::LIMBS <= 2 { W::LIMBS } else { 4 };

    #[inline]
    fn quarters(negative: bool, count: u8) -> Self {
        Unpacked::normalize(negative, u64::from(count), -2).resize()
    }

    #[inline]
    fn is_negative(self) -> bool {
        self.negative
    }

    #[inline]
    fn cmp_one(self) -> Ordering {
        (2 * self.exponent + i32::from(self.significand != W::bit(W::BITS - 1))).cmp(&0)
    }

    #[inline]
    fn reaches_power_of_two(self, exponent: i32) -> bool {
        self.exponent >= exponent
    }

    #[inline]
    fn halves(self) -> Option<u8> {
        let zeros = trailing_zeros(self.significand);
        match self.exponent - (W::BITS - 1 - zeros) as i32 {
            ..-1 => None,
            -1 => Some(self.significand.window(zeros) as u8 % 4),
            0 => Some(2),
            1.. => Some(0),
        }
    }

    #[inline]
    fn factored(self) -> Factored<W> {
        Factored::new(self.significand, self.exponent + 1 - W::BITS as i32, 0)
    }

    #[inline]
    fn argument<U: Rung>(self) -> Argument<U> {
        Argument { ball: Ball::exact(self), decimal: None }
    }

    /// The values of the format and the midpoints between them. Among the subnormals, or under a
    /// limit on precision, the boundaries are some of these.
    #[inline]
    fn bits(precision: u32) -> u32 {
        precision + 1
    }

    #[inline]
    fn place<U: Rung>(ball: Ball<U>, precision: u32) -> Option<Place<Self>> {
        Some(match ball.place(Self::bits(precision))? {
            Place::Between(value) => Place::Between(value.resize()),
            Place::Around(boundary) => Place::Around(boundary.resize()),
        })
    }
}

/// Moves a value off a boundary, by a sticky bit.
#[inline]
fn nudged<W: Uint>(value: Unpacked<W>, side: Ordering) -> Unpacked<W> {
    let Unpacked { exponent, significand, .. } = value;
    let (exponent, significand) = match side {
        Ordering::Greater => (exponent, significand | W::from_u64(1)),
        Ordering::Equal => (exponent, significand),
        Ordering::Less if significand == W::bit(W::BITS - 1) => (exponent - 1, !W::ZERO),
        Ordering::Less => (exponent, significand.wrapping_sub(W::from_u64(1))),
    };
    Unpacked { exponent, significand, ..value }
}

#[inline(always)]
fn operand<W: Word>(
    engine: Engine<Chosen<W>>,
    bits: W,
    seen: &mut Screening<W>,
    env: &Env,
) -> Operand<Unpacked<W>> {
    if engine.is_ordinary(bits) {
        return Operand::Finite(engine.unpack_normal(bits));
    }
    match engine.read(bits, seen, env) {
        _ if engine.classify(bits) == Class::QuietNan => Operand::Absent,
        Number::Zero(negative) => Operand::Zero(negative),
        Number::Finite(value) => Operand::Finite(value),
        Number::Infinite(negative) => Operand::Infinite(negative),
    }
}

#[inline(always)]
fn problem<W: Word>(
    format: &BinaryFormat,
    request: &Request,
    [x, y]: [W; 2],
    seen: &mut Screening<W>,
    env: &Env,
) -> Problem<Unpacked<W>> {
    let engine = Chosen::<W>::engine(format);
    let x = operand(engine, x, seen, env);
    let is_taken = request.function.takes_two_values();
    let y = if is_taken { operand(engine, y, seen, env) } else { Operand::Absent };
    request.problem(x, y, format.precision)
}

#[inline(always)]
fn compute<W: Word>(
    format: &BinaryFormat,
    request: &Request,
    operands: [W; 2],
    env: &Env,
) -> (W, Flags) {
    let (engine, mut seen) = (Chosen::<W>::engine(format), Screening::NEW);
    let mut problem = problem(format, request, operands, &mut seen, env);
    let (bits, flags) = match if seen.is_invalid() { Solution::Propagate } else { problem.solve() }
    {
        Solution::Near(value, side) => engine.round(nudged(value, side), env),
        Solution::Propagate => engine.nan(engine.propagated(&seen, env)),
        Solution::Invalid => engine.invalid(env),
        Solution::Zero(negative) => (engine.zero(negative), Flags::NONE),
        Solution::Infinite(negative, pole) => {
            (engine.infinity(negative, env), Flags::DIVIDE_BY_ZERO.when(pole))
        }
    };
    (bits, seen.flags(flags, env))
}

macro_rules! entry_points {
    ($($name:ident $word:ty),*) => {$(
        #[inline(never)]
        fn $name(format: &BinaryFormat, request: &Request, operands: [$word; 2], env: &Env) -> ($word, Flags) {
            compute(format, request, operands, env)
        }
    )*};
}
entry_points!(in_one_limb u64, in_two_limbs u128, in_widest Widest);

#[inline(never)]
fn quick_first(
    format: &BinaryFormat,
    request: &Request,
    operands: [u64; 2],
    env: &Env,
) -> (u64, Flags) {
    let engine = Chosen::engine(format);
    match quick::decided(engine, request.function, operands) {
        Some(value) => engine.round(value, env),
        None => in_one_limb(format, request, operands, env),
    }
}

impl ElementaryFormat for BinaryFormat {
    /// Passes the call to one of a few entry points, which are compiled once, with the library.
    #[inline(always)]
    fn elementary<W: Word>(&self, request: &Request, [x, y]: [W; 2], env: &Env) -> (W, Flags) {
        macro_rules! through {
            ($entry_point:ident) => {{
                let (bits, flags) = $entry_point(self, request, [x.resize(), y.resize()], env);
                (bits.resize(), flags)
            }};
        }
        match W::LIMBS {
            1 if quick::covers(request.function) => through!(quick_first),
            1 => through!(in_one_limb),
            2 => through!(in_two_limbs),
            _ => through!(in_widest),
        }
    }

    fn enclosure(
        &self,
        request: &Request,
        operands: [Widest; 2],
        limbs: usize,
    ) -> Option<Enclosure> {
        if limbs == 0 {
            let engine = self.fits::<u64>().then(|| Chosen::engine(self))?;
            let estimate = quick::estimate(engine, request.function, operands.map(Uint::resize))?;
            let radius = Some(estimate.error).filter(|&error| error > 0);
            return Some(Enclosure { radius, ..Ball::<u64>::exact(estimate.value).into() });
        }
        let mut seen = Screening::NEW;
        problem(self, request, operands, &mut seen, &Env::IEEE).enclosure(limbs)
    }
}
