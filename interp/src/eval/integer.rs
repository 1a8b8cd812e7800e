//! Integer operations on words, with their traps.

use super::Trap;
use crate::syntax::ast::BinaryOp;
use crate::typed::IntTy;

/// Checked arithmetic on the words of one integer type (4.2:3, 4.2:4).
pub trait Integer: Copy {
    fn add(self, left: u64, right: u64) -> Result<u64, Trap>;
    fn sub(self, left: u64, right: u64) -> Result<u64, Trap>;
    fn mul(self, left: u64, right: u64) -> Result<u64, Trap>;
    fn div(self, left: u64, right: u64) -> Result<u64, Trap>;
    fn rem(self, left: u64, right: u64) -> Result<u64, Trap>;
}

#[inline(always)]
fn in_range(ty: IntTy, exact: Option<i64>, otherwise: Trap) -> Result<u64, Trap> {
    exact.map(|value| value as u64).filter(|&word| ty.holds(word)).ok_or(otherwise)
}

/// Any type but `u64`. A result that overflows `i64` overflows each of them.
impl Integer for IntTy {
    #[inline(always)]
    fn add(self, left: u64, right: u64) -> Result<u64, Trap> {
        in_range(self, (left as i64).checked_add(right as i64), Trap::Overflow)
    }

    #[inline(always)]
    fn sub(self, left: u64, right: u64) -> Result<u64, Trap> {
        in_range(self, (left as i64).checked_sub(right as i64), Trap::Overflow)
    }

    #[inline(always)]
    fn mul(self, left: u64, right: u64) -> Result<u64, Trap> {
        in_range(self, (left as i64).checked_mul(right as i64), Trap::Overflow)
    }

    #[inline(always)]
    fn div(self, left: u64, right: u64) -> Result<u64, Trap> {
        if right == 0 {
            return Err(Trap::DivisionByZero);
        }
        in_range(self, (left as i64).checked_div(right as i64), Trap::QuotientOverflow)
    }

    /// Traps whenever the quotient does (8.1:3).
    #[inline(always)]
    fn rem(self, left: u64, right: u64) -> Result<u64, Trap> {
        Ok(left.wrapping_sub(self.div(left, right)?.wrapping_mul(right)))
    }
}

#[derive(Clone, Copy)]
pub struct U64;

impl Integer for U64 {
    #[inline(always)]
    fn add(self, left: u64, right: u64) -> Result<u64, Trap> {
        left.checked_add(right).ok_or(Trap::Overflow)
    }

    #[inline(always)]
    fn sub(self, left: u64, right: u64) -> Result<u64, Trap> {
        left.checked_sub(right).ok_or(Trap::Overflow)
    }

    #[inline(always)]
    fn mul(self, left: u64, right: u64) -> Result<u64, Trap> {
        left.checked_mul(right).ok_or(Trap::Overflow)
    }

    #[inline(always)]
    fn div(self, left: u64, right: u64) -> Result<u64, Trap> {
        left.checked_div(right).ok_or(Trap::DivisionByZero)
    }

    #[inline(always)]
    fn rem(self, left: u64, right: u64) -> Result<u64, Trap> {
        left.checked_rem(right).ok_or(Trap::DivisionByZero)
    }
}

#[inline(always)]
pub fn increment(word: u64, greatest: u64) -> Result<u64, Trap> {
    if word == greatest { Err(Trap::Overflow) } else { Ok(word.wrapping_add(1)) }
}

/// 4.2:16
#[inline(always)]
pub fn negate(ty: IntTy, word: u64) -> Result<u64, Trap> {
    in_range(ty, (word as i64).checked_neg(), Trap::NegationOverflow)
}

/// 4.13:12
#[inline(always)]
pub fn wrapping(ty: IntTy, op: BinaryOp, left: u64, right: u64) -> u64 {
    ty.wrap(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        _ => left.wrapping_mul(right),
    })
}

/// The distance is taken modulo the width (4.3a:2).
#[inline(always)]
pub fn shift_left(ty: IntTy, word: u64, distance: u64) -> u64 {
    ty.wrap(word << (distance as u32 & (ty.bits() - 1)))
}

#[inline(always)]
pub fn shift_right(ty: IntTy, word: u64, distance: u64) -> u64 {
    let distance = distance as u32 & (ty.bits() - 1);
    if ty.is_signed() { (word as i64 >> distance) as u64 } else { word >> distance }
}

/// 4.13:8
#[inline(always)]
pub fn cast(from: IntTy, to: IntTy, word: u64) -> Result<u64, Trap> {
    // Only to and from `u64` can one word stand for two values.
    let changes_value = (word as i64) < 0 && (from == IntTy::U64) != (to == IntTy::U64);
    if to.holds(word) && !changes_value { Ok(word) } else { Err(Trap::CastOverflow) }
}
