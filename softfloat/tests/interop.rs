//! The optional traits of other crates.

#[cfg(feature = "serde")]
#[test]
fn serde_keeps_every_bit() {
    use binade_softfloat::{F6E2M3Fn, F32, F192};

    assert_eq!(serde_json::to_string(&F32::from_bits(0x7F80_0001)).unwrap(), "2139095041");
    assert_eq!(serde_json::from_str::<F192>("[1,2,3]").unwrap().to_bits(), [1, 2, 3]);
    assert_eq!(serde_json::from_str::<F6E2M3Fn>("63").unwrap().to_bits(), 63);
    assert!(
        serde_json::from_str::<F6E2M3Fn>("64")
            .unwrap_err()
            .to_string()
            .contains("wider than 6 bits")
    );
}

#[cfg(feature = "bytemuck")]
#[test]
fn bytemuck_casts_slices() {
    use binade_softfloat::{BF16, F4E2M1Fn};

    assert_eq!(bytemuck::cast_slice::<u16, BF16>(&[0x3F80, 0xC000]), [1, -2].map(BF16::from_int));
    assert_eq!(bytemuck::cast::<u8, F4E2M1Fn>(0xF7), F4E2M1Fn::from_int(6));
}

#[cfg(feature = "num-traits")]
#[test]
fn num_traits_serve_generic_code() {
    use binade_softfloat::{F8E4M3Fn, F32, F128, ParseError};
    use num_traits::{Bounded, Num, NumCast, Signed, ToPrimitive};

    fn cube_less_one<T: Num + Copy>(value: T) -> T {
        value * value * value - T::one()
    }
    assert_eq!(cube_less_one(F128::from_str_radix("-2.5", 10).unwrap()).to_f64(), Some(-16.625));
    assert_eq!(F128::from_str_radix("10", 2), Err(ParseError::Radix));
    assert_eq!(F8E4M3Fn::min_value().to_i64(), Some(-448));
    assert_eq!((F32::from_int(-3) / F32::from_int(2)).to_i8(), Some(-1));
    assert_eq!(F32::from_int(-7).signum(), F32::from_int(-1));
    // Through `f64` this integer would round twice, and down.
    assert_eq!(
        <F32 as NumCast>::from((1_u64 << 60) + (1 << 36) + 1).map(F32::to_bits),
        Some(0x5D80_0001)
    );
    assert_eq!(<F32 as NumCast>::from(-0.5).map(F32::to_bits), Some(0xBF00_0000));
}
