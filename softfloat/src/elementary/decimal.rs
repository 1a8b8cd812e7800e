//! The functions in the decimal formats. They are evaluated in binary, and placed among decimal
//! boundaries.

use core::cmp::Ordering;

use super::ball::{Ball, Place};
use super::boundary::Factored;
use super::fixed::Rung;
use super::formulas::Argument;
use super::ladder::{Enclosure, Exact, Operand, Problem, Solution};
use super::{ElementaryFormat, Function, Request};
use crate::binary::{Screening, Unpacked};
use crate::decimal::{Chosen, Engine, Finite, Number, digits};
use crate::word::{Uint, Widest, Word};
use crate::{DecimalFormat, Env, Flags};

type Decimal = Finite<u128>;

/// An exponent, of two or of ten, beyond which every decimal format overflows or underflows.
const BEYOND: i32 = 1 << 15;

impl Decimal {
    /// Returns the coefficient that 1 has with this exponent, if there is one.
    fn one(self) -> Option<u128> {
        10_u128.checked_pow(u32::try_from(-self.exponent).ok()?)
    }
}

impl Exact for Decimal {
    type Word = u128;
    const LEAST_LIMBS: usize = 1;

    fn quarters(negative: bool, count: u8) -> Self {
        Self { negative, exponent: -2, coefficient: 25 * u128::from(count) }
    }

    fn is_negative(self) -> bool {
        self.negative
    }

    fn cmp_one(self) -> Ordering {
        self.one().map_or(self.exponent.cmp(&0), |one| self.coefficient.cmp(&one))
    }

    fn reaches_power_of_two(self, _: i32) -> bool {
        false
    }

    fn halves(self) -> Option<u8> {
        if self.exponent > 0 {
            return Some(0);
        }
        let (twice, one) = (2 * self.coefficient, self.one()?);
        twice.is_multiple_of(one).then(|| (twice / one % 4) as u8)
    }

    fn factored(self) -> Factored<u128> {
        Factored::new(self.coefficient, self.exponent, self.exponent)
    }

    fn argument<U: Rung>(self) -> Argument<U> {
        let Self { negative, exponent, coefficient } = self;
        let ball = Ball::decimal(negative, coefficient, exponent);
        Argument { ball, decimal: Some((coefficient, exponent)) }
    }

    /// Those of 2 × 10^(`precision` + 1), and 8 for the error of the conversions.
    fn bits(precision: u32) -> u32 {
        (10 * (precision + 1)).div_ceil(3) + 9
    }

    /// Scales the ball to between 10^`precision` and 20 times that, where every boundary is an
    /// integer.
    fn place<U: Rung>(ball: Ball<U>, precision: u32) -> Option<Place<Self>> {
        /// 2^32 × log10(2). Up to [`BEYOND`], its multiples have the integer parts of the true ones.
        const LOG10_2: i64 = 1_292_913_986;
        let negative = ball.negative;
        if ball.exponent.abs() > BEYOND {
            let far = Self { negative, exponent: BEYOND * ball.exponent.signum(), coefficient: 1 };
            return (ball.radius < Ball::<U>::UNBOUNDED).then_some(Place::Between(far));
        }
        let exponent = ((i64::from(ball.exponent - 1) * LOG10_2) >> 32) as i32 - precision as i32;
        let scaled = ball.times_power_of_ten(-exponent);
        let integer = |value: Unpacked<U>| {
            let coefficient = value.significand.top::<u128>() >> (127 - value.exponent);
            Self { negative, exponent, coefficient }
        };
        Some(match scaled.place(scaled.exponent as u32)? {
            Place::Between(value) => Place::Between(integer(value)),
            Place::Around(boundary) => Place::Around(integer(boundary)),
        })
    }
}

/// Returns the exponent that an exact result prefers (18.1:2), given those of the operands.
fn preferred_exponent(problem: &Problem<Decimal>, quanta: [i32; 2]) -> i32 {
    let ([quantum, other], count) = (quanta.map(i128::from), i128::from(problem.count));
    let preferred = match (problem.function, problem.y) {
        (Function::Pow | Function::Powr, Operand::Finite(y)) => {
            let product = y.coefficient as i128 * if y.negative { -quantum } else { quantum };
            let unit = 10_i128.saturating_pow(y.exponent.unsigned_abs());
            if y.exponent < 0 { product.div_euclid(unit) } else { product.saturating_mul(unit) }
        }
        (Function::Pown, _) => count * quantum,
        (Function::Rootn, _) => (quantum * count.signum()).div_euclid(count.abs()),
        (Function::Compound, _) => count * quantum.min(0),
        (Function::Hypot, _) => quantum.min(other),
        (Function::ReciprocalSqrt, _) => -quantum.div_euclid(2),
        _ => 0,
    };
    preferred.clamp((-BEYOND).into(), BEYOND.into()) as i32
}

/// Returns the problem, and the exponents of its operands. That of an infinity or a NaN is 0.
fn problem<W: Word>(
    engine: Engine<Chosen<W>>,
    request: &Request,
    [x, y]: [W; 2],
    seen: &mut Screening<W>,
    env: &Env,
) -> (Problem<Decimal>, [i32; 2]) {
    let mut read = |bits| match engine.read(bits, seen, env) {
        Number::Finite(value) if !value.is_zero() => {
            (Operand::Finite(value.resize()), value.exponent)
        }
        _ if engine.unpack(bits).is_err() => (Operand::Absent, 0),
        Number::Finite(zero) => (Operand::Zero(zero.negative), zero.exponent),
        Number::Infinite(negative) => (Operand::Infinite(negative), 0),
    };
    let (x, quantum) = read(x);
    let (y, other) =
        if request.function.takes_two_values() { read(y) } else { (Operand::Absent, 0) };
    (request.problem(x, y, engine.precision()), [quantum, other])
}

#[inline(never)]
fn solve(problem: &mut Problem<Decimal>) -> Solution<Decimal> {
    problem.solve()
}

fn compute<W: Word>(
    engine: Engine<Chosen<W>>,
    request: &Request,
    operands: [W; 2],
    env: &Env,
) -> (W, Flags) {
    let mut seen = Screening::NEW;
    let (mut problem, quanta) = problem(engine, request, operands, &mut seen, env);
    let round = |value: Decimal| engine.round(value.resize(), env);
    let (bits, flags) =
        match if seen.is_invalid() { Solution::Propagate } else { solve(&mut problem) } {
            Solution::Near(value, Ordering::Equal) => {
                let preferred = preferred_exponent(&problem, quanta);
                let short = value.raised(preferred);
                let room = engine.precision().saturating_sub(digits(short.coefficient));
                round(short.padded(room.min((short.exponent - preferred).max(0) as u32)))
            }
            // One more digit puts the value just off the boundary.
            Solution::Near(value, side) => {
                let coefficient = (10 * value.coefficient).wrapping_add_signed(side as i128);
                round(value.with(coefficient, value.exponent - 1))
            }
            Solution::Zero(negative) => {
                round(Finite::zero(negative, preferred_exponent(&problem, quanta)))
            }
            Solution::Propagate => (engine.propagate(&seen, env), Flags::NONE),
            Solution::Invalid => engine.invalid(env),
            Solution::Infinite(negative, pole) => {
                (engine.infinity(negative, env), Flags::DIVIDE_BY_ZERO.when(pole))
            }
        };
    (bits, seen.flags(flags, env))
}

/// The one entry point, which is compiled with the library.
#[inline(never)]
fn in_any_width(
    format: DecimalFormat,
    request: &Request,
    operands: [u128; 2],
    env: &Env,
) -> (u128, Flags) {
    if format.width() > 64 {
        return compute(Engine::new(format), request, operands, env);
    }
    let (bits, flags) =
        compute::<u64>(Engine::new(format), request, operands.map(Uint::resize), env);
    (bits.into(), flags)
}

impl ElementaryFormat for DecimalFormat {
    #[inline(always)]
    fn elementary<W: Word>(&self, request: &Request, [x, y]: [W; 2], env: &Env) -> (W, Flags) {
        let (bits, flags) = in_any_width(*self, request, [x.resize(), y.resize()], env);
        (bits.resize(), flags)
    }

    fn enclosure(
        &self,
        request: &Request,
        operands: [Widest; 2],
        limbs: usize,
    ) -> Option<Enclosure> {
        macro_rules! in_word {
            ($word:ty) => {{
                let (engine, mut seen) = (Engine::new(*self), Screening::<$word>::NEW);
                problem(engine, request, operands.map(Uint::resize), &mut seen, &Env::IEEE).0
            }};
        }
        if self.width() > 64 { in_word!(u128) } else { in_word!(u64) }.enclosure(limbs)
    }
}
