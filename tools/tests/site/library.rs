//! The program in the guide to the library, which includes it from here.

// ANCHOR: guide
use binade_softfloat::{Env, F8E4M3Fn, F32, Flags, Rounding};

#[test]
fn three_operations() {
    let (quotient, flags) = F32::from(2.0).div_with(F32::from(3.0), Rounding::TowardZero);
    assert_eq!((quotient.to_bits(), flags), (0x3F2A_AAAA, Flags::INEXACT));

    let saturating = Env::IEEE.with_saturate(true);
    let (clamped, _) = F32::from(1000.0).convert_with::<F8E4M3Fn>(saturating);
    assert_eq!(clamped.convert::<F32>(), F32::from(448.0));

    let (root, flags) = F32::from(-1.0).sqrt_with(Env::X86_SSE);
    assert_eq!((root.to_bits(), flags), (0xFFC0_0000, Flags::INVALID));
}
// ANCHOR_END: guide
