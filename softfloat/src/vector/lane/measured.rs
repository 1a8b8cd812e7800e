//! Steps with flags and in any direction, from their exact errors.

use super::rule::{Miss, Rule, integral};
use super::stepper::{choose, instruction};
use super::{Lane, Notes, OnHost, Real, Stepper, Unsigned};
use crate::binary::Arithmetic::{self, Add, Div, Mul, MulAdd, Sqrt, Sub};
use crate::binary::MinMax;
use crate::host::vector::Unit;
use crate::{Flags, Rounding};

/// Measures each step. Without `DIRECTED`, the direction must be `TiesToEven`.
///
/// In a lane that is not exceptional, every value is a multiple of 2^emin, and every rounded one is
/// below 2^(emax - 1). So nothing is tiny or overflows, each error is exact, and no setting but the
/// direction matters.
#[derive(Clone, Copy)]
pub struct Measured<R: Real, const DIRECTED: bool> {
    unit: Unit,
    rule: Rule<R>,
    /// The sign of a sum that cancels.
    zero_sign: R::Bits,
    breaks_ties: bool,
    inexact: bool,
    up: bool,
    exceptional: bool,
}

impl<R: Real, const DIRECTED: bool> Measured<R, DIRECTED> {
    /// Rounds results to odd, for a narrower format to round again in the true direction.
    #[inline(always)]
    pub fn by_odd(self) -> Self {
        Self { rule: Rule::new(Rounding::ToOdd), breaks_ties: false, ..self }
    }

    #[inline(always)]
    pub fn refuse_if(&mut self, condition: bool) {
        self.exceptional |= condition;
    }

    /// Returns a power from which a value of `widths` times the precision is a multiple of 2^emin,
    /// with a binade to spare.
    #[inline(always)]
    fn floor(widths: i32) -> R {
        R::power(R::FORMAT.emin + widths * R::FORMAT.precision as i32 + 2)
    }

    #[inline(always)]
    fn bound(&mut self, value: R) {
        self.refuse_if(value.reaches(R::power(R::FORMAT.emax - 1)));
    }

    /// Returns what a unit gave, or gives up the lane.
    #[inline(always)]
    fn require(&mut self, result: Option<R>) -> R {
        self.refuse_if(result.is_none());
        result.unwrap_or(R::ZERO)
    }

    /// Returns the exact error of a product, which must be exactly zero or at least `floor`.
    #[inline(always)]
    fn product_error(&mut self, a: R, b: R, product: R, floor: R) -> R {
        self.refuse_if((product.abs() < floor) & (a != R::ZERO) & (b != R::ZERO));
        self.require(a.residual(b, -product, self.unit))
    }

    /// Returns a value with the sign of the error. For a sum or a product it is the error, and for
    /// a fused one it is the error rounded.
    #[inline(always)]
    fn error(&mut self, operation: Arithmetic, [a, b, c]: [R; 3], result: R) -> R {
        match operation {
            Add => a.sum_error(b, result),
            Sub => a.sum_error(-b, result),
            Mul => self.product_error(a, b, result, Self::floor(1)),
            Div => {
                self.read(a);
                self.refuse_if((result.abs() < Self::floor(1)) & (a != R::ZERO));
                self.bound(a);
                self.bound(b);
                self.require((-result).residual(b, a, self.unit)).times_sign(b)
            }
            Sqrt => {
                self.read(a);
                self.require((-result).residual(result, a, self.unit))
            }
            MulAdd => {
                // The method of Boldo and Muller.
                let product = a * b;
                self.bound(product);
                let lost = self.product_error(a, b, product, Self::floor(2));
                let small = c + lost;
                let large = product + small;
                ((large - result) + product.sum_error(small, large)) + c.sum_error(lost, small)
            }
        }
    }
}

impl<R: Real, const DIRECTED: bool> Stepper<R> for Measured<R, DIRECTED> {
    #[inline(always)]
    fn unit(&self) -> Option<Unit> {
        Some(self.unit)
    }

    #[inline(always)]
    fn read(&mut self, value: R) -> R {
        self.refuse_if(value.is_under(Self::floor(1)));
        value
    }

    #[inline(always)]
    fn arithmetic(&mut self, operation: Arithmetic, operands @ [a, b, c]: [R; 3]) -> R {
        let nearest = self.require(instruction(self.unit, operation, operands));
        self.bound(nearest);
        let excess = self.error(operation, operands, nearest).times_sign(nearest);
        let miss = Miss::new(excess, false);
        self.inexact |= miss.inexact;
        if !DIRECTED {
            self.up |= miss.above;
            return nearest;
        }
        // No quotient or root in the normal range is a tie.
        let truncated = nearest.abs().bits().minus(miss.above.into());
        let gap = R::of(truncated.plus(Unsigned::ONE)) - R::of(truncated);
        let tie = !matches!(operation, Div | Sqrt) & ((excess + excess).abs() == gap);
        self.refuse_if((operation == MulAdd) & self.breaks_ties & tie & miss.inexact);
        // A rounded error may look like a tie, which matters only to a direction that breaks it.
        let miss = Miss { tie: tie & (operation != MulAdd), ..miss };
        let (bits, up) = self.rule.redirect(nearest.bits(), Unsigned::ZERO, miss);
        self.up |= up;
        let signs = match operation {
            Add => a.bits() | b.bits(),
            Sub => a.bits() | !b.bits(),
            MulAdd => (a.bits() ^ b.bits()) | c.bits(),
            Mul | Div | Sqrt => Unsigned::ZERO,
        };
        R::of(bits | (signs & self.zero_sign).when(nearest == R::ZERO))
    }

    #[inline(always)]
    fn min_max(&mut self, operation: MinMax, left: R, right: R) -> R {
        choose(operation, left, right)
    }

    #[inline(always)]
    fn integral(&mut self, value: R, rounding: Rounding) -> R {
        // Saturation would change an infinity.
        self.bound(value);
        let (result, inexact, up) = integral(value, rounding);
        self.inexact |= inexact;
        self.up |= up;
        result
    }
}

impl<R: Real, const DIRECTED: bool> OnHost<R> for Measured<R, DIRECTED> {
    const MEASURES: bool = true;

    #[inline(always)]
    fn new(unit: Unit, rounding: Rounding) -> Self {
        Self {
            unit,
            rule: Rule::new(rounding),
            zero_sign: R::SIGN.when(rounding == Rounding::TowardNegative),
            breaks_ties: matches!(rounding, Rounding::TiesToAway | Rounding::TiesTowardZero),
            inexact: false,
            up: false,
            exceptional: false,
        }
    }

    #[inline(always)]
    fn finish(self, value: R) -> Lane<R> {
        let notes = Notes::NONE.with(Flags::INEXACT, self.inexact).with(Flags::ROUNDED_UP, self.up);
        Lane { value, notes, exceptional: self.exceptional }
    }
}
