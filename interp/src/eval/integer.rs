//! Integer operations on words, with their traps.

use super::Trap;
use crate::syntax::ast::BinaryOp;
use crate::typed::IntTy;

/// Computes in `i64` or `u64`, by the sign of `ty`. A result that overflows there overflows `ty`.
#[inline(always)]
fn checked(
    ty: IntTy,
    [left, right]: [u64; 2],
    signed: impl FnOnce(i64, i64) -> Option<i64>,
    unsigned: impl FnOnce(u64, u64) -> Option<u64>,
    otherwise: Trap,
) -> Result<u64, Trap> {
    let exact = if ty.is_signed() {
        signed(left as i64, right as i64).map(|value| value as u64)
    } else {
        unsigned(left, right)
    };
    match exact {
        Some(word) if ty.holds(word) => Ok(word),
        _ => Err(otherwise),
    }
}

/// 4.2:3
#[inline(always)]
pub fn add(ty: IntTy, left: u64, right: u64) -> Result<u64, Trap> {
    checked(ty, [left, right], i64::checked_add, u64::checked_add, Trap::Overflow)
}

#[inline(always)]
pub fn sub(ty: IntTy, left: u64, right: u64) -> Result<u64, Trap> {
    checked(ty, [left, right], i64::checked_sub, u64::checked_sub, Trap::Overflow)
}

#[inline(always)]
pub fn mul(ty: IntTy, left: u64, right: u64) -> Result<u64, Trap> {
    checked(ty, [left, right], i64::checked_mul, u64::checked_mul, Trap::Overflow)
}

/// 4.2:4
#[inline(always)]
pub fn div(ty: IntTy, left: u64, right: u64) -> Result<u64, Trap> {
    if right == 0 {
        return Err(Trap::DivisionByZero);
    }
    checked(ty, [left, right], i64::checked_div, u64::checked_div, Trap::QuotientOverflow)
}

/// Traps whenever the quotient does (8.1:3).
#[inline(always)]
pub fn rem(ty: IntTy, left: u64, right: u64) -> Result<u64, Trap> {
    Ok(left.wrapping_sub(div(ty, left, right)?.wrapping_mul(right)))
}

/// 4.2:16
#[inline(always)]
pub fn negate(ty: IntTy, word: u64) -> Result<u64, Trap> {
    sub(ty, 0, word).or(Err(Trap::NegationOverflow))
}

/// 4.3:1
#[inline(always)]
pub fn less(ty: IntTy, left: u64, right: u64) -> bool {
    if ty.is_signed() { (left as i64) < right as i64 } else { left < right }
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
pub fn cast(to: IntTy, from: IntTy, word: u64) -> Result<u64, Trap> {
    // Only to and from `u64` can one word stand for two values.
    let changes_value = (word as i64) < 0 && (from == IntTy::U64) != (to == IntTy::U64);
    if to.holds(word) && !changes_value { Ok(word) } else { Err(Trap::CastOverflow) }
}
