//! The formats that have names.

use crate::{B11Fnuz, Binary, Finite, Float, Fnuz, Ieee, NoInf, X87};

macro_rules! aliases {
    ($($alias:ident $name:literal = $width:literal, $exponent_bits:literal, $encoding:ident: $doc:literal;)*) => {
        $(
            #[doc = $doc]
            pub type $alias = Float<Binary<$exponent_bits, $encoding>, $width>;
        )*

        /// Each alias in lower case, with its format.
        pub(crate) const NAMED_FORMATS: &[(&str, crate::BinaryFormat)] = &[$(($name, $alias::FORMAT)),*];
    };
}
aliases! {
    F16 "f16" = 16, 5, Ieee: "IEEE 754 binary16, with a precision of 11 bits.";
    F32 "f32" = 32, 8, Ieee: "IEEE 754 binary32, with a precision of 24 bits.";
    F64 "f64" = 64, 11, Ieee: "IEEE 754 binary64, with a precision of 53 bits.";
    F80 "f80" = 80, 15, X87: "The extended format of the x87, with a precision of 64 bits.";
    F128 "f128" = 128, 15, Ieee: "IEEE 754 binary128, with a precision of 113 bits.";
    F160 "f160" = 160, 16, Ieee: "IEEE 754 binary160, with a precision of 144 bits.";
    F192 "f192" = 192, 17, Ieee: "IEEE 754 binary192, with a precision of 175 bits.";
    F224 "f224" = 224, 18, Ieee: "IEEE 754 binary224, with a precision of 206 bits.";
    F256 "f256" = 256, 19, Ieee: "IEEE 754 binary256, with a precision of 237 bits.";
    F288 "f288" = 288, 20, Ieee: "IEEE 754 binary288, with a precision of 268 bits.";
    F320 "f320" = 320, 20, Ieee: "IEEE 754 binary320, with a precision of 300 bits.";
    F352 "f352" = 352, 21, Ieee: "IEEE 754 binary352, with a precision of 331 bits.";
    F384 "f384" = 384, 21, Ieee: "IEEE 754 binary384, with a precision of 363 bits.";
    F416 "f416" = 416, 22, Ieee: "IEEE 754 binary416, with a precision of 394 bits.";
    F448 "f448" = 448, 22, Ieee: "IEEE 754 binary448, with a precision of 426 bits.";
    F480 "f480" = 480, 23, Ieee: "IEEE 754 binary480, with a precision of 457 bits.";
    F512 "f512" = 512, 23, Ieee: "IEEE 754 binary512, with a precision of 489 bits.";
    BF16 "bf16" = 16, 8, Ieee: "bfloat16: the range of binary32, with a precision of 8 bits.";
    TF32 "tf32" = 19, 8, Ieee: "TensorFloat-32, held in the low 19 bits, with a precision of 11 bits.";
    F8E5M2 "f8e5m2" = 8, 5, Ieee: "OCP FP8 E5M2, which has infinities and reaches 57344.";
    F8E4M3 "f8e4m3" = 8, 4, Ieee: "FP8 E4M3 with infinities, which reaches 240.";
    F8E3M4 "f8e3m4" = 8, 3, Ieee: "FP8 E3M4 with infinities, which reaches 15.5.";
    F8E4M3Fn "f8e4m3fn" = 8, 4, NoInf: "OCP FP8 E4M3, which has no infinity and reaches 448.";
    F8E4M3Fnuz "f8e4m3fnuz" = 8, 4, Fnuz: "FP8 E4M3 with one zero and one NaN, which reaches 240.";
    F8E5M2Fnuz "f8e5m2fnuz" = 8, 5, Fnuz: "FP8 E5M2 with one zero and one NaN, which reaches 57344.";
    F8E4M3B11Fnuz "f8e4m3b11fnuz" = 8, 4, B11Fnuz: "FP8 E4M3 with one zero, one NaN and a bias of 11, which reaches 30.";
    F6E2M3Fn "f6e2m3fn" = 6, 2, Finite: "OCP MX FP6 E2M3, which is always finite and reaches 7.5.";
    F6E3M2Fn "f6e3m2fn" = 6, 3, Finite: "OCP MX FP6 E3M2, which is always finite and reaches 28.";
    F4E2M1Fn "f4e2m1fn" = 4, 2, Finite: "OCP MX FP4 E2M1, which is always finite and reaches 6.";
}
