//! The x87 unit, whose control word is quick to read even where MXCSR is not.

use core::arch::asm;
use core::mem::MaybeUninit;

use super::super::Native;
use crate::F80;
use crate::binary::Arithmetic;

/// Evidence that the unit masks every exception, and rounds to nearest at 64 bits.
#[derive(Clone, Copy)]
pub struct X87(());

/// Runs instructions on the memory at `{0}`. They must leave the register stack empty.
macro_rules! x87 {
    ($memory:expr, $($line:expr),*) => {
        // SAFETY: the instructions stay within the memory, and an `X87` shows that none of them can
        // trap.
        unsafe {
            asm!(
                $($line,)* in(reg) &raw mut $memory,
                out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
                out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _,
                options(nostack),
            )
        }
    };
}

/// Leaves on the stack the result of an operation on the operands at offsets 0 and 8, and goes on
/// with `$rest`.
macro_rules! operate {
    ($operation:expr, $memory:expr, $size:literal, $($rest:expr),*) => {
        match $operation {
            Arithmetic::Add => operate!(@ "fadd ", $memory, $size, $($rest),*),
            Arithmetic::Sub => operate!(@ "fsub ", $memory, $size, $($rest),*),
            Arithmetic::Mul => operate!(@ "fmul ", $memory, $size, $($rest),*),
            Arithmetic::Div => operate!(@ "fdiv ", $memory, $size, $($rest),*),
            Arithmetic::Sqrt => x87!($memory, concat!("fld ", $size, " [{0}]; fsqrt"), $($rest),*),
            Arithmetic::MulAdd => return None,
        }
    };
    (@ $name:literal, $memory:expr, $size:literal, $($rest:expr),*) => {
        x87!($memory, concat!("fld ", $size, " [{0}]; ", $name, $size, " [{0} + 8]"), $($rest),*)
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
        (control & 0x0F3F == 0x033F).then_some(Self(()))
    }

    /// Returns the result to nearest, unless it is a NaN or rounding twice may have changed it.
    #[inline(always)]
    pub fn nearest<T: Native>(self, operation: Arithmetic, [a, b, _]: [u64; 3]) -> Option<u64> {
        if size_of::<T>() == 4 {
            // A first rounding to more than twice the precision is harmless.
            let mut memory = [a, b];
            operate!(operation, memory, "dword ptr", "fstp dword ptr [{0}]");
            let bits = u64::from(memory[0] as u32);
            return (!T::is_nan(bits)).then_some(bits);
        }
        // The result is moved a unit or two of its 64 bits each way. If both round alike, so does
        // the exact value. A sum of values within 2^10 of each other is already exact, and stays
        // put, since it is often a tie.
        let near = (a << 1).wrapping_sub(b << 1).wrapping_add(10 << 53) <= 20 << 53;
        let exact = matches!(operation, Arithmetic::Add | Arithmetic::Sub) && near;
        let mut memory = [a, b, if exact { 0 } else { (1023 - 63) << 52 }];
        operate!(
            operation,
            memory,
            "qword ptr",
            "fld qword ptr [{0} + 16]; fmul st(0), st(1)",
            "fld st(1); fadd st(0), st(1); fstp qword ptr [{0}]",
            "fsubp st(1), st(0); fstp qword ptr [{0} + 8]"
        );
        // The sum is right for a zero, and is a NaN or an infinity when the result is.
        let [outer, inner, _] = memory;
        ((outer ^ inner) << 1 == 0 && !T::is_nan(inner)).then_some(outer)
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
