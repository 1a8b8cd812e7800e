//! The one list of the elementary functions.

/// Passes every function to `$callback`, one row each:
///
/// ```text
/// #[doc = "…"] Variant method method_with shape "clause";
/// ```
///
/// `Variant` is that of [`Function`](super::Function). `shape` is `unary`, `binary` for a second
/// value of the format, or `integer` for a second operand of type `i64`.
macro_rules! for_each_function {
    ($callback:ident) => {
        $callback! {
            /// Returns e^x.
            Exp exp exp_with unary "18.2:1";
            /// Returns 2^x.
            Exp2 exp2 exp2_with unary "18.2:1";
            /// Returns 10^x.
            Exp10 exp10 exp10_with unary "18.2:1";
            /// Returns e^x - 1.
            ExpM1 expm1 expm1_with unary "18.2:2";
            /// Returns 2^x - 1.
            Exp2M1 exp2m1 exp2m1_with unary "18.2:2";
            /// Returns 10^x - 1.
            Exp10M1 exp10m1 exp10m1_with unary "18.2:2";
            /// Returns the natural logarithm. A zero is a pole, and a value below zero is invalid.
            Log log log_with unary "18.2:3";
            /// Returns the logarithm to base 2. A zero is a pole, and a value below zero is invalid.
            Log2 log2 log2_with unary "18.2:3";
            /// Returns the logarithm to base 10. A zero is a pole, and a value below zero is invalid.
            Log10 log10 log10_with unary "18.2:3";
            /// Returns log(1 + x). -1 is a pole, and a value below it is invalid.
            LogP1 logp1 logp1_with unary "18.2:4";
            /// Returns log2(1 + x). -1 is a pole, and a value below it is invalid.
            Log2P1 log2p1 log2p1_with unary "18.2:4";
            /// Returns log10(1 + x). -1 is a pole, and a value below it is invalid.
            Log10P1 log10p1 log10p1_with unary "18.2:4";

            /// Returns the hyperbolic sine.
            Sinh sinh sinh_with unary "18.3:1";
            /// Returns the hyperbolic cosine.
            Cosh cosh cosh_with unary "18.3:1";
            /// Returns the hyperbolic tangent.
            Tanh tanh tanh_with unary "18.3:1";
            /// Returns the inverse hyperbolic sine.
            Asinh asinh asinh_with unary "18.3:2";
            /// Returns the inverse hyperbolic cosine. A value below 1 is invalid.
            Acosh acosh acosh_with unary "18.3:2";
            /// Returns the inverse hyperbolic tangent. ±1 are poles, and beyond them is invalid.
            Atanh atanh atanh_with unary "18.3:2";

            /// Returns the sine. An infinity is invalid, as is a magnitude of 2^(2^22) or more.
            Sin sin sin_with unary "18.4:1";
            /// Returns the cosine. An infinity is invalid, as is a magnitude of 2^(2^22) or more.
            Cos cos cos_with unary "18.4:1";
            /// Returns the tangent. An infinity is invalid, as is a magnitude of 2^(2^22) or more.
            Tan tan tan_with unary "18.4:1";
            /// Returns sin(πx). An integer gives a zero of its sign, and an infinity is invalid.
            SinPi sin_pi sin_pi_with unary "18.4:2";
            /// Returns cos(πx). An odd number of halves gives +0, and an infinity is invalid.
            CosPi cos_pi cos_pi_with unary "18.4:2";
            /// Returns tan(πx). An odd number of halves is a pole, and an infinity is invalid.
            TanPi tan_pi tan_pi_with unary "18.4:2";
            /// Returns the inverse sine, in [-π/2, π/2]. A magnitude above 1 is invalid.
            Asin asin asin_with unary "18.4:3";
            /// Returns the inverse cosine, in [0, π]. A magnitude above 1 is invalid.
            Acos acos acos_with unary "18.4:3";
            /// Returns the inverse tangent, in [-π/2, π/2].
            Atan atan atan_with unary "18.4:3";
            /// Returns asin(x)/π. A magnitude above 1 is invalid.
            AsinPi asin_pi asin_pi_with unary "18.4:4";
            /// Returns acos(x)/π. A magnitude above 1 is invalid.
            AcosPi acos_pi acos_pi_with unary "18.4:4";
            /// Returns atan(x)/π.
            AtanPi atan_pi atan_pi_with unary "18.4:4";
            /// Returns the angle, in [-π, π], of the point whose ordinate is `self` and whose
            /// abscissa is `other`.
            Atan2 atan2 atan2_with binary "18.4:5";
            /// Returns the angle of [`atan2_with`](Self::atan2_with) over π.
            Atan2Pi atan2_pi atan2_pi_with binary "18.4:5";

            /// Returns `self` to the power `other`. A finite base below zero is invalid unless
            /// the exponent is an integer or is infinite. A zero exponent or a base of +1 gives 1,
            /// even beside a quiet NaN.
            Pow pow pow_with binary "18.5:1";
            /// Returns e^(`other` × log `self`). A base below zero is invalid, as are 0^0, ∞^0
            /// and 1^∞.
            Powr powr powr_with binary "18.5:2";
            /// Returns x^`n`, for any `n`. An `n` of 0 gives 1, even for a quiet NaN.
            Pown pown pown_with integer "18.5:3";
            /// Returns the `n`th root, for any `n` but 0, which is invalid. So is an even root of
            /// a value below zero.
            Rootn rootn rootn_with integer "18.5:4";
            /// Returns (1 + x)^`n`, for any `n`. A value below -1 is invalid. Otherwise an `n` of
            /// 0 gives 1, even for a quiet NaN.
            Compound compound compound_with integer "18.5:5";
            /// Returns √(`self`² + `other`²). An infinity gives +∞, even beside a quiet NaN.
            Hypot hypot hypot_with binary "18.5:6";
            /// Returns 1/√x. A zero is a pole of its sign, and a value below zero is invalid.
            ReciprocalSqrt reciprocal_sqrt reciprocal_sqrt_with unary "18.5:7";
        }
    };
}
pub(crate) use for_each_function;
