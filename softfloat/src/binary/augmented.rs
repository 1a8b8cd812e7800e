//! The augmented operations, which return their own rounding error (§14.8).

use super::Number::Finite;
use super::{Arithmetic, Engine, Layout, Unpacked};
use crate::word::Word;
use crate::{Env, Flags, Rounding};

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Returns the head and the tail of a sum, a difference or a product.
    pub fn augmented(self, operation: Arithmetic, left: W, right: W, env: &Env) -> ([W; 2], Flags) {
        let env = &Env {
            rounding: Rounding::TiesTowardZero,
            flush_to_zero: false,
            precision: None,
            saturate: false,
            ..*env
        };
        let (precision, product) = (self.precision(), operation == Arithmetic::Mul);
        let mut tail = None;
        let (head, flags) = self.on_numbers([left, right], env, |[left, right]| {
            let right = right.negate_if(operation == Arithmetic::Sub);
            let exact = if product {
                left.times(right, precision)
            } else {
                left.plus(right, precision, env)
            };
            let (head, flags) = self.deliver_valid(exact, env);
            if flags.contains(Flags::OVERFLOW) || !matches!(exact, Some(Finite(_))) {
                return (head, flags);
            } else if self.magnitude(head).is_zero() {
                return (head, Flags::UNDERFLOW | Flags::INEXACT);
            }
            let error = match (left, right) {
                (Finite(left), Finite(right)) if product => {
                    let error = left
                        .times_exactly(right)
                        .plus(self.unpack(head).negated().resize(), 2 * precision);
                    error.map(Unpacked::resize)
                }
                (Finite(left), Finite(right)) => {
                    // Both steps are exact when the operand with the larger exponent goes first
                    // (Dekker).
                    let (large, small) =
                        if left.exponent >= right.exponent { (left, right) } else { (right, left) };
                    let lost = large.plus(self.unpack(head).negated(), precision);
                    lost.map_or(Some(small), |lost| lost.plus(small, precision))
                }
                _ => None,
            };
            let (bits, flags) = error
                .map_or((self.zero(self.sign_bit(head)), Flags::NONE), |error| {
                    self.round(error, env)
                });
            tail = Some(bits);
            (head, (Flags::UNDERFLOW | Flags::INEXACT).when(flags.contains(Flags::INEXACT)))
        });
        ([head, tail.unwrap_or(head)], flags)
    }
}
