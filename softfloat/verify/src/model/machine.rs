//! The rules that every operation shares: reading operands, choosing a NaN and delivering a result.

use std::cmp::Ordering;

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{
    Class, DenormalInput, Env, Flags, NanPropagation, Rounding, Specials, Tininess,
};
use rug::float::{Round, Special};
use rug::ops::AssignRound;
use rug::{Float, Integer};

use super::Difficulty;
use super::exact::{evaluate, goes_up, leading, signed, to_multiple, to_precision};
use super::layout::{Datum, Layout};

/// The state of one operation.
pub(crate) struct Machine {
    pub source: Layout,
    pub target: Layout,
    /// The behaviour. An operation clears the settings that it ignores.
    pub env: Env,
    pub flags: Flags,
    pub difficulty: Difficulty,
    read_subnormal: bool,
    read_valueless: bool,
}

impl Machine {
    pub fn new(source: Layout, target: Layout, env: Env) -> Self {
        Self {
            source,
            target,
            env,
            flags: Flags::NONE,
            difficulty: Difficulty::default(),
            read_subnormal: false,
            read_valueless: false,
        }
    }

    /// Rounds a value to a format under `Env::IEEE`, in a direction.
    pub fn nearby(layout: Layout, value: &Float, direction: Rounding) -> (Encoded, Flags) {
        let mut machine = Self::new(layout, layout, Env::IEEE.with_rounding(direction));
        (machine.deliver(value), machine.flags)
    }

    /// Reads an operand, and signals if it is a signaling NaN or is unsupported.
    pub fn read(&mut self, bits: &Encoded) -> Datum {
        let mut datum = self.source.decode(bits);
        self.read_valueless |= datum.value.is_nan();
        match datum.class {
            Class::SignalingNan | Class::Unsupported => self.flags |= Flags::INVALID,
            Class::Subnormal => {
                self.read_subnormal = true;
                if self.env.denormals_are_zero {
                    (datum.class, datum.value) =
                        (Class::Zero, signed(Float::new(1), datum.negative));
                }
            }
            _ => {}
        }
        datum
    }

    /// Returns the flags of the finished operation.
    pub fn all_flags(&self) -> Flags {
        let overruled =
            self.read_valueless || self.flags.intersects(Flags::INVALID | Flags::DIVIDE_BY_ZERO);
        let reported = match self.env.denormal_input {
            DenormalInput::Always => true,
            DenormalInput::WhenUsed => !self.env.denormals_are_zero && !overruled,
            DenormalInput::WhenFlushed => self.env.denormals_are_zero,
        };
        if self.read_subnormal && reported {
            self.flags | Flags::DENORMAL_INPUT
        } else {
            self.flags
        }
    }

    /// Returns a quiet NaN, or where there is none, +0 with `INVALID`.
    pub fn quiet_nan(&mut self, negative: bool, payload: Integer) -> Encoded {
        self.target.nan(negative, true, payload).unwrap_or_else(|| {
            self.flags |= Flags::INVALID;
            Encoded::default()
        })
    }

    pub fn invalid(&mut self) -> Encoded {
        self.flags |= Flags::INVALID;
        self.quiet_nan(self.env.nan.default_negative, Integer::new())
    }

    /// Returns the result if an operand is a NaN or is unsupported.
    pub fn propagate(&mut self, operands: &[&Datum]) -> Option<Encoded> {
        if operands.iter().any(|operand| operand.class == Class::Unsupported) {
            return Some(self.invalid());
        }
        let mut nans = operands.iter().filter(|operand| operand.is_nan());
        let first = nans.clone().next()?;
        let chosen = match self.env.nan.propagation {
            NanPropagation::First => first,
            NanPropagation::SignalingFirst => {
                nans.find(|nan| nan.class == Class::SignalingNan).unwrap_or(first)
            }
            NanPropagation::LargerSignificand => {
                nans.max_by_key(|nan| (nan.class == Class::QuietNan, &nan.payload, !nan.negative))?
            }
            NanPropagation::DefaultNan => {
                return Some(self.quiet_nan(self.env.nan.default_negative, Integer::new()));
            }
        };
        let aligned = chosen.payload.clone() << self.target.payload_bits();
        Some(self.quiet_nan(chosen.negative, aligned >> self.source.payload_bits()))
    }

    /// Returns the value of an MPFR expression, as [`evaluate`] does for the target.
    pub fn exactly<T>(&self, expression: T) -> Float
    where
        Float: AssignRound<T, Round = Round, Ordering = Ordering>,
    {
        evaluate(expression, self.target.precision, self.env.rounding)
    }

    /// Returns the exact sum, and notes whether it lost half of its leading bits.
    pub fn total(&mut self, terms: &[Float]) -> Float {
        let sum = self.exactly(Float::sum(terms.iter()));
        let largest = terms.iter().filter(|term| term.is_normal()).map(leading).max();
        self.difficulty.cancellation |= largest.is_some_and(|largest| {
            sum.is_normal() && largest - leading(&sum) >= i64::from(self.target.precision / 2)
        });
        sum
    }

    fn precision(&self) -> u32 {
        self.env.precision.map_or(u32::MAX, |limit| limit.get()).min(self.target.precision)
    }

    fn largest(&self, negative: bool) -> Encoded {
        self.target.encode(&signed(self.target.largest(self.precision()), negative))
    }

    /// Returns what stands for an exact infinity.
    pub fn infinity(&mut self, negative: bool) -> Encoded {
        if self.env.saturate || self.target.specials == Specials::Finite {
            self.largest(negative)
        } else if self.target.has_infinity() {
            self.target.encode(&signed(Float::with_val(1, Special::Infinity), negative))
        } else {
            self.quiet_nan(negative, Integer::new())
        }
    }

    /// Tells whether an overflow goes beyond the largest finite value.
    pub fn overflows_outward(&self, negative: bool) -> bool {
        goes_up(self.env.rounding, negative, true, Ordering::Greater)
    }

    /// Rounds to a multiple of 2^`quantum`, and raises `INEXACT` and `ROUNDED_UP` as they apply.
    pub fn round(&mut self, exact: &Float, quantum: i64) -> Float {
        let (rounded, tie) = to_multiple(exact, quantum, self.env.rounding);
        self.difficulty.tie |= tie;
        self.flags |= match rounded.cmp_abs(exact) {
            Some(Ordering::Greater) => Flags::INEXACT | Flags::ROUNDED_UP,
            Some(Ordering::Less) => Flags::INEXACT,
            _ => Flags::NONE,
        };
        rounded
    }

    /// Turns the exact result into an encoding. A NaN stands for an invalid operation.
    pub fn deliver(&mut self, exact: &Float) -> Encoded {
        let (negative, precision) = (exact.is_sign_negative(), self.precision());
        if exact.is_nan() {
            return self.invalid();
        } else if exact.is_zero() {
            return self.target.encode(exact);
        } else if exact.is_infinite() {
            return self.infinity(negative);
        }

        let unbounded = to_precision(exact, precision, self.env.rounding);
        if *unbounded.as_abs() > self.target.largest(precision) {
            self.flags |= Flags::OVERFLOW | Flags::INEXACT;
            if !self.overflows_outward(negative) {
                return self.largest(negative);
            } else if self.target.has_infinity() && !self.env.saturate {
                self.flags |= Flags::ROUNDED_UP;
            }
            return self.infinity(negative);
        }

        let tested = if self.env.tininess == Tininess::BeforeRounding { exact } else { &unbounded };
        let tiny = leading(tested) < self.target.emin;
        if tiny {
            self.flags |= Flags::TINY;
        }
        if tiny && self.env.flush_to_zero {
            self.flags |= Flags::UNDERFLOW;
            if self.env.flush_is_inexact {
                self.flags |= Flags::INEXACT;
            }
            return self.target.encode(&signed(Float::new(1), negative));
        }

        let result = self.round(exact, self.target.quantum(exact, precision));
        if tiny && result != *exact {
            self.flags |= Flags::UNDERFLOW;
        }
        self.target.encode(&result)
    }

    /// Runs an operation whose NaN operands propagate, given the exact result of any others.
    pub fn compute<const N: usize>(
        &mut self,
        operands: [&Encoded; N],
        exact: impl FnOnce(&mut Self, [Float; N]) -> Float,
    ) -> Encoded {
        let data = operands.map(|bits| self.read(bits));
        self.propagate(&data.each_ref()).unwrap_or_else(|| {
            let exact = exact(self, data.map(|datum| datum.value));
            self.deliver(&exact)
        })
    }
}
