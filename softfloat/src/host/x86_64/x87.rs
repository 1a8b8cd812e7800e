//! The x87 unit, whose control word is quick to read even where MXCSR is not.

use core::arch::asm;
use core::mem::MaybeUninit;

use super::super::{Measured, Native};
use crate::binary::Arithmetic::{self, Add, Div, Mul, MulAdd, Sqrt, Sub};
use crate::{F64, F80};

/// Evidence that the unit masks every exception, and rounds to nearest at 64 bits.
#[derive(Clone, Copy)]
pub struct X87(());

/// The control word that an [`X87`] stands for, and the same with a precision of 53 bits.
///
/// Changing between these is quick. Among four values it takes a hundred times as long on Zen 3,
/// which rules out rounding each way to find the flags.
static CONTROL: [u16; 2] = [0x037F, 0x027F];

/// Runs instructions on the memory at `{0}`. They must leave the register stack empty.
macro_rules! x87 {
    // The instructions round to 53 bits, with the range of 80.
    (double $memory:expr, $($line:expr),*) => {
        x87!(@ ["fldcw [{1} + 2]", $($line,)* "fldcw [{1}]"] $memory, &CONTROL)
    };
    (@ [$($line:expr),*] $memory:expr $(, $control:expr)?) => {
        // SAFETY: the instructions stay within the memory and leave the control word as it was, and
        // an `X87` shows that none of them can trap.
        unsafe {
            asm!(
                $($line,)* in(reg) &raw mut $memory, $(in(reg) $control,)?
                out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
                out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _,
                options(nostack),
            )
        }
    };
    ($memory:expr, $($line:expr),*) => {
        x87!(@ [$($line),*] $memory)
    };
}

/// The instructions that leave on the stack a result of the operands at offsets 0 and 8.
macro_rules! operate {
    ($instruction:literal $size:literal) => {
        concat!("fld ", $size, " ptr [{0}]; ", $instruction, " ", $size, " ptr [{0} + 8]")
    };
}

impl X87 {
    #[inline(always)]
    pub fn acquire() -> Option<Self> {
        let mut control = MaybeUninit::<u16>::uninit();
        // SAFETY: the instruction writes the two bytes, and does not wait for a pending exception.
        let control = unsafe {
            asm!("fnstcw [{}]", in(reg) control.as_mut_ptr(), options(nostack, preserves_flags));
            control.assume_init()
        };
        (control == CONTROL[0]).then_some(Self(()))
    }

    /// Returns the result to nearest, unless it is a NaN or rounding twice may have changed it.
    #[inline(always)]
    pub fn nearest<T: Native>(self, operation: Arithmetic, [a, b, _]: [u64; 3]) -> Option<u64> {
        let bits = match size_of::<T>() {
            4 => self.single(operation, [a, b])?,
            _ => self.double(operation, [a, b])?,
        };
        (!T::is_nan(bits)).then_some(bits)
    }

    /// A first rounding to more than twice the precision is harmless.
    #[inline(always)]
    fn single(self, operation: Arithmetic, mut memory: [u64; 2]) -> Option<u64> {
        match operation {
            Add => x87!(memory, operate!("fadd" "dword"), "fstp dword ptr [{0}]"),
            Sub => x87!(memory, operate!("fsub" "dword"), "fstp dword ptr [{0}]"),
            Mul => x87!(memory, operate!("fmul" "dword"), "fstp dword ptr [{0}]"),
            Div => x87!(memory, operate!("fdiv" "dword"), "fstp dword ptr [{0}]"),
            Sqrt => x87!(memory, "fld dword ptr [{0}]; fsqrt; fstp dword ptr [{0}]"),
            MulAdd => return None,
        }
        Some(u64::from(memory[0] as u32))
    }

    #[inline(always)]
    fn double(self, operation: Arithmetic, [a, b]: [u64; 2]) -> Option<u64> {
        // Storing a result of 53 bits rounds it again only if it is subnormal. A sum is then exact,
        // and a root never is subnormal.
        let mut memory = [a, b];
        match operation {
            Add => x87!(double memory, operate!("fadd" "qword"), "fstp qword ptr [{0}]"),
            Sub => x87!(double memory, operate!("fsub" "qword"), "fstp qword ptr [{0}]"),
            Sqrt => x87!(double memory, "fld qword ptr [{0}]; fsqrt; fstp qword ptr [{0}]"),
            Mul | Div => return self.bracketed(operation, [a, b]),
            MulAdd => return None,
        }
        Some(memory[0])
    }

    /// Moves a product or a quotient a unit or two of its 64 bits each way. If both round alike, so
    /// does the exact value.
    #[inline(always)]
    fn bracketed(self, operation: Arithmetic, [a, b]: [u64; 2]) -> Option<u64> {
        let mut memory = [a, b, (1023 - 63) << 52];
        macro_rules! bracket {
            ($instruction:literal) => {
                x87!(
                    memory,
                    operate!($instruction "qword"),
                    "fld qword ptr [{0} + 16]; fmul st(0), st(1)",
                    "fld st(1); fadd st(0), st(1); fstp qword ptr [{0}]",
                    "fsubp st(1), st(0); fstp qword ptr [{0} + 8]"
                )
            };
        }
        if operation == Mul {
            bracket!("fmul")
        } else {
            bracket!("fdiv")
        }
        // The outer value is right for a zero and for an infinity, whose inner one is a NaN.
        let [outer, inner, _] = memory;
        (inner << 1 >= outer << 1).then_some(outer)
    }

    /// Measures the root of a moderate binary64 value by its residual, in integers.
    #[inline(always)]
    pub fn measured_root(self, radicand: u64) -> Option<Measured> {
        let bits = self.double(Sqrt, [radicand; 2])?;
        let root = F64::BINARY.fraction(bits) | 1 << 52;
        // An even exponent has an odd field. The residual is small, so high bits can be left out.
        let scaled = radicand << (53 - (radicand >> 52 & 1));
        let residual = scaled.wrapping_sub(root.wrapping_mul(root)) as i64;
        Some(Measured { bits, inexact: residual != 0, above: residual < 0 })
    }

    /// Returns a root in the format of the unit itself, unless it is a NaN. For any other
    /// operation, loading and storing 80 bits takes longer than the engine does.
    #[inline(always)]
    pub fn extended_sqrt(self, bits: u128) -> Option<u128> {
        let mut memory = [bits as u64, (bits >> 64) as u64];
        x87!(memory, "fld tbyte ptr [{0}]; fsqrt; fstp tbyte ptr [{0}]");
        let bits = u128::from(memory[1] as u16) << 64 | u128::from(memory[0]);
        (!F80::from_bits(bits).is_nan()).then_some(bits)
    }
}
