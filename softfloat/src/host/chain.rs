//! Chains of binary64 instructions behind one check of the state.

use super::checked::Nearest;
use super::unit;
use crate::HostToken;
use crate::binary::Arithmetic;
use crate::double_double::Chain;

#[cfg(target_arch = "x86_64")]
impl Chain for unit::Embedded {
    // The tests may run a stand-in, whose operands the compiler can exchange.
    const HAS_SSE_NANS: bool = !cfg!(test);

    #[inline(always)]
    fn step(self, operation: Arithmetic, operands: [f64; 3]) -> f64 {
        self.run(operation, operands)
    }
}

/// A token of a unit that has a fused multiply-add.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckedChain(HostToken);

impl Chain for CheckedChain {
    const HAS_SSE_NANS: bool = cfg!(target_arch = "x86_64");

    #[inline(always)]
    fn step(self, operation: Arithmetic, [a, b, c]: [f64; 3]) -> f64 {
        /// Keeps the operands in their order, and copies neither.
        #[cfg(target_arch = "x86_64")]
        macro_rules! three_operands {
            ($($operation:ident $template:literal),*) => {$(
                if operation == Arithmetic::$operation {
                    let result;
                    // SAFETY: a processor with FMA has AVX. The instruction changes its destination
                    // and the sticky flags, and the token shows that it cannot trap.
                    unsafe {
                        core::arch::asm!(
                            $template, lateout(xmm_reg) result, in(xmm_reg) a, in(xmm_reg) b,
                            options(nomem, nostack, preserves_flags),
                        );
                    }
                    return result;
                }
            )*};
        }
        #[cfg(target_arch = "x86_64")]
        three_operands!(
            Add "vaddsd {}, {}, {}",
            Sub "vsubsd {}, {}, {}",
            Mul "vmulsd {}, {}, {}",
            Div "vdivsd {}, {}, {}",
            Sqrt "vsqrtsd {}, {}, {}"
        );
        self.0.run(operation, [a, b, c])
    }
}

/// Returns the ordinary instructions, if the unit is in its default state.
#[inline(always)]
pub(crate) fn checked_chain() -> Option<CheckedChain> {
    unit::has_fused().then(HostToken::acquire)?.map(CheckedChain)
}

/// Returns instructions that need no read of the state, if the processor has any.
#[inline(always)]
pub(crate) fn quick_chain() -> Option<impl Chain> {
    #[cfg(target_arch = "x86_64")]
    return unit::unflushed();
    #[cfg(not(target_arch = "x86_64"))]
    None::<CheckedChain>
}

#[cfg(test)]
mod tests {
    use super::unit::tests::{STATES, by_each_method, in_state};
    use crate::mode::{Arm, X86Sse};
    use crate::{Algorithm, DoubleDouble, EngineOnly, Gcc, Mode, PairUnit, Qd};

    /// Halves that a direction, a flush bit, a trap or the choice of a NaN would show on.
    const HALVES: [u64; 9] = [
        0,
        0x3FD5_5555_5555_5555,
        0xBC79_9999_9999_999A,
        0x0010_0000_0000_0001,
        0x8000_0000_0000_0003,
        0x7FEF_FFFF_FFFF_FFFF,
        0x7FF0_0000_0000_0000,
        0x7FF0_0000_0000_0005,
        0xFFF8_0000_0000_0007,
    ];

    fn equals_engine<A: Algorithm, M: Mode>() {
        let pair = |index: usize| {
            let [high, low] = [index / 9 % 9, index % 9].map(|place| HALVES[place]);
            DoubleDouble::<A, M>::from_bits(u128::from(high) << 64 | u128::from(low))
        };
        for index in 0..81 * 81 {
            let (a, b, mode) = (pair(index / 81), pair(index), EngineOnly(M::default()));
            let right = [
                a.add_with(b, mode),
                a.sub_with(b, mode),
                a.mul_with(b, mode),
                a.div_with(b, mode),
                a.sqrt_with(mode),
            ]
            .map(|(result, _)| result.to_bits());
            for state in [STATES[0], STATES[index % STATES.len()]] {
                let results = in_state(state, &|| {
                    let unit = PairUnit::acquire();
                    let checked = [
                        unit.add(a, b),
                        unit.sub(a, b),
                        unit.mul(a, b),
                        unit.div(a, b),
                        unit.sqrt(a),
                    ];
                    [[a + b, a - b, a * b, a / b, a.sqrt()], checked]
                        .map(|all| all.map(DoubleDouble::<A, M>::to_bits))
                });
                assert_eq!(results, [right; 2], "{:x?}", (a.to_bits(), b.to_bits(), state));
            }
        }
    }

    #[test]
    fn pairs_have_the_bits_of_the_engine_in_every_state() {
        by_each_method(|| {
            equals_engine::<Gcc, X86Sse>();
            equals_engine::<Qd, X86Sse>();
            equals_engine::<Qd, Arm>();
        });
    }
}
