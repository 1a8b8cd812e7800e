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

/// Generic code gets from `F64` what it gets from `f64`: the same bits where the operation is exact
/// or IEEE 754 fixes it, and the same function elsewhere.
#[cfg(all(feature = "num-traits", feature = "std"))]
#[test]
fn num_traits_float_follows_the_host() {
    use binade_softfloat::F64;
    use num_traits::Float;

    macro_rules! each {
        ($x:ident: $($method:ident)*) => { vec![$($x.$method()),*] };
    }
    fn fixed<T: Float>(x: T, y: T) -> Vec<T> {
        let mut all =
            each!(x: floor ceil round trunc fract abs signum recip sqrt to_degrees to_radians);
        all.extend([x.min(y), x.max(y), x.abs_sub(y), x.copysign(y), x.mul_add(y, y)]);
        all.extend([T::nan(), T::infinity(), T::neg_infinity(), T::neg_zero(), T::epsilon()]);
        all.extend([T::min_value(), T::max_value(), T::min_positive_value()]);
        all
    }
    fn close<T: Float>(x: T, y: T) -> Vec<T> {
        let mut all = each!(x: exp exp2 exp_m1 ln log2 log10 ln_1p cbrt);
        all.extend(each!(x: sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh));
        all.extend([x.powi(-3), x.powf(y), x.log(y), x.hypot(y), x.atan2(y)]);
        all.extend(<[T; 2]>::from(x.sin_cos()));
        all
    }
    fn classes<T: Float>(x: T) -> (Vec<bool>, std::num::FpCategory) {
        (
            each!(x: is_nan is_infinite is_finite is_normal is_subnormal is_sign_positive is_sign_negative),
            x.classify(),
        )
    }

    for x in [0.3, -0.7, 2.5, -2.5, 17.25, -0.0, 1e-310, f64::INFINITY, f64::NAN] {
        assert_eq!(classes(F64::from(x)), classes(x), "{x}");
        for y in [1.75, -3.0, f64::NAN] {
            let (soft_x, soft_y) = (F64::from(x), F64::from(y));
            for (ours, host, tolerance) in
                [(fixed(soft_x, soft_y), fixed(x, y), 0), (close(soft_x, soft_y), close(x, y), 4)]
            {
                for (index, (ours, host)) in ours.into_iter().zip(host).enumerate() {
                    let is_alike = ours.to_bits().abs_diff(host.to_bits()) <= tolerance;
                    assert!(
                        is_alike || ours.is_nan() && host.is_nan(),
                        "{index}: {x}, {y}: {ours}"
                    );
                }
            }
        }
    }
}

#[cfg(feature = "num-traits")]
#[test]
fn float_core_serves_every_binary_format() {
    use binade_softfloat::{F4E2M1Fn, F8E4M3Fn, F32, F128};
    use num_traits::float::FloatCore;

    assert_eq!(F32::from_int(-3).integer_decode(), (3 << 22, -22, -1));
    assert_eq!(F128::from_int(3).integer_decode(), (3 << 62, -62, 1));
    assert_eq!(F128::from_bits(5).integer_decode(), (5, -16494, 1));
    assert_eq!(F128::epsilon().to_bits(), (16383 - 112) << 112);
    assert!(F8E4M3Fn::infinity().is_nan());
    assert_eq!([F4E2M1Fn::infinity(), F4E2M1Fn::nan()].map(F4E2M1Fn::to_bits), [7, 0]);
}
