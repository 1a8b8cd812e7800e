//! The typed methods against the catalogue.

use binade_softfloat::catalogue::{Call, Encoded};
use binade_softfloat::{BF16, D64Bid, D128Dpd, Env, F8E4M3Fn, F32, F64, F80, F160};
use binade_softfloat_verify::elementary::{calls, sorted};
use binade_softfloat_verify::{Item, Reply};

use crate::{format, random};

/// Evaluates to the `_with` form and the plain form of the method that a call names.
macro_rules! methods {
    ($call:ident, $env:ident, $x:ident; $($plain:ident $with:ident $(($other:ident))?),*) => {
        match $call.operation().name {
            $(stringify!($plain) => Some(($x.$with($($other,)? $env), $x.$plain($($other)?))),)*
            _ => None,
        }
    };
}

macro_rules! named_method {
    ($call:ident, $env:ident, $x:ident, $y:ident, $n:ident) => {
        methods!($call, $env, $x;
            exp exp_with, exp2 exp2_with, exp10 exp10_with,
            expm1 expm1_with, exp2m1 exp2m1_with, exp10m1 exp10m1_with,
            log log_with, log2 log2_with, log10 log10_with,
            logp1 logp1_with, log2p1 log2p1_with, log10p1 log10p1_with,
            sinh sinh_with, cosh cosh_with, tanh tanh_with,
            asinh asinh_with, acosh acosh_with, atanh atanh_with,
            sin sin_with, cos cos_with, tan tan_with,
            sin_pi sin_pi_with, cos_pi cos_pi_with, tan_pi tan_pi_with,
            asin asin_with, acos acos_with, atan atan_with,
            asin_pi asin_pi_with, acos_pi acos_pi_with, atan_pi atan_pi_with,
            atan2 atan2_with($y), atan2_pi atan2_pi_with($y), pow pow_with($y), powr powr_with($y),
            pown pown_with($n), rootn rootn_with($n), compound compound_with($n),
            hypot hypot_with($y), reciprocal_sqrt reciprocal_sqrt_with
        )
    };
}

/// The results of the two forms of a method, given a call, a behaviour and the operands.
type Forms = fn(&Call, Env, [Encoded; 2], i64) -> (Reply, Item);

fn check(name: &str, forms: Forms) {
    let (mut generator, cases) = random(300);
    for call in calls(format(name)) {
        for _ in 0..cases {
            let env = generator.behavior();
            let request = generator.request(call, env);
            let (encodings, count) = sorted(&request.values());
            let (with, plain) =
                forms(&call, env, [encodings[0], encodings[encodings.len() - 1]], count);
            assert_eq!(Some(with), request.ask_library(env), "{request}");
            assert_eq!(plain, request.ask_library(Env::IEEE).unwrap().items[0], "{request}");
        }
    }
}

fn widened([low, middle, high]: [u64; 3]) -> Encoded {
    Encoded([low, middle, high, 0, 0, 0, 0, 0])
}

macro_rules! types {
    ($($test:ident $type:ident $encoded:path, |$limbs:ident| $bits:expr;)*) => {$(
        #[test]
        fn $test() {
            check(stringify!($test), |call, env, operands, n| {
                let [x, y] = operands.map(|Encoded($limbs)| $type::from_bits($bits));
                let ((with, flags), plain) = named_method!(call, env, x, y, n).expect("a method is listed");
                let item = |value: $type| Item::bits($encoded(value.to_bits()));
                (Reply::single(item(with), flags), item(plain))
            });
        }
    )*};
}
types! {
    f8e4m3fn F8E4M3Fn u128::from, |limbs| limbs[0] as u8;
    bf16 BF16 u128::from, |limbs| limbs[0] as u16;
    f32 F32 u128::from, |limbs| limbs[0] as u32;
    f64 F64 u128::from, |limbs| limbs[0];
    f80 F80 u128::from, |limbs| u128::from(limbs[1]) << 64 | u128::from(limbs[0]);
    f160 F160 widened, |limbs| [limbs[0], limbs[1], limbs[2]];
    d64bid D64Bid u128::from, |limbs| limbs[0];
    d128dpd D128Dpd u128::from, |limbs| u128::from(limbs[1]) << 64 | u128::from(limbs[0]);
}
