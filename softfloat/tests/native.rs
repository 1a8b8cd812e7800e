//! The engine against Rust's own `f32` and `f64`.

mod common;

use binade_softfloat::{EngineOnly, Env, F32, F64, HostToken, Rounding, Tie};
use common::Random;

const ENGINE: EngineOnly<Env> = EngineOnly(Env::IEEE);

macro_rules! against_native {
    ($module:ident, $soft:ident, $host:ident, $other_soft:ident, $other_host:ident) => {
        mod $module {
            use super::*;

            fn triples() -> impl Iterator<Item = [$host; 3]> {
                let mut random = Random(1);
                (0..100_000).map(move |_| {
                    [(); 3].map(|()| $host::from_bits(random.encoding($soft::FORMAT)[0] as _))
                })
            }

            #[test]
            fn operations() {
                for [a, b, c] in triples() {
                    let [x, y, z] = [a, b, c].map($soft::from);
                    let integral = |rounding| x.round_to_integral_with(rounding).0;
                    let integer =
                        (a.to_bits() as i64).wrapping_mul(b.to_bits() as i64) >> (c.to_bits() % 64);
                    let pairs = [
                        (x.add_with(y, ENGINE).0, a + b),
                        (x.sub_with(y, ENGINE).0, a - b),
                        (x.mul_with(y, ENGINE).0, a * b),
                        (x.div_with(y, ENGINE).0, a / b),
                        (x.sqrt_with(ENGINE).0, a.sqrt()),
                        (x.mul_add_with(y, z, ENGINE).0, a.mul_add(b, c)),
                        (x % y, a % b),
                        (integral(Rounding::TiesToEven), a.round_ties_even()),
                        (integral(Rounding::TiesToAway), a.round()),
                        (integral(Rounding::TowardNegative), a.floor()),
                        (integral(Rounding::TowardPositive), a.ceil()),
                        (integral(Rounding::TowardZero), a.trunc()),
                        (x.convert::<$other_soft>().convert(), a as $other_host as $host),
                        ($soft::from_int(integer), integer as $host),
                        ($soft::from_int(integer as u128), integer as u128 as $host),
                    ];
                    for (row, (ours, native)) in pairs.into_iter().enumerate() {
                        let same = ours.to_bits() == native.to_bits()
                            || (ours.is_nan() && native.is_nan());
                        assert!(same, "row {row} of {a:e} {b:e} {c:e}: {ours:?} for {native:e}");
                    }
                    assert_eq!(
                        (x.partial_cmp(&y), x.total_cmp(y)),
                        (a.partial_cmp(&b), a.total_cmp(&b))
                    );
                    let rule = Env::WASM.invalid_integer;
                    assert_eq!(
                        x.to_int_with::<i64>(Rounding::TowardZero).0.or_invalid(rule),
                        a as i64
                    );
                    assert_eq!(
                        x.to_int_with::<u8>(Rounding::TowardZero).0.or_invalid(rule),
                        a as u8
                    );
                    assert_eq!(x.to_int::<u128>().or_invalid(rule), a.round_ties_even() as u128);
                }
            }

            #[test]
            fn shortest_and_parsing() {
                for [a, b, _] in triples().filter(|[a, ..]| a.is_finite()) {
                    let shortest = $soft::from(a).shortest_with(Tie::Away).unwrap();
                    let ours = format!("{}e{}", shortest.digits(), shortest.exponent());
                    assert_eq!(ours, format!("{:e}", a.abs()).replace('.', ""));

                    let length = b.to_bits() as usize % 40;
                    let midpoint = f64::from(a) / 2.0 + f64::from(a.next_up()) / 2.0;
                    for text in
                        [format!("{a:e}"), format!("{midpoint:.length$e}"), format!("{a:.length$}")]
                    {
                        let native = text.parse::<$host>().unwrap();
                        assert_eq!(
                            text.parse::<$soft>().unwrap().to_bits(),
                            native.to_bits(),
                            "{text}"
                        );
                    }
                }
            }

            #[test]
            fn token_gives_the_engine_s_bits() {
                let Some(host) = HostToken::acquire() else { return };
                for [a, b, c] in triples() {
                    let ([x, y, z], [p, q, r]) =
                        ([a, b, c].map($soft::from), [a, b, c].map(|value| host.operand(value)));
                    let integer = (a.to_bits() as i64).wrapping_mul(b.to_bits() as i64);
                    for (chain, (engine, _)) in [
                        (p + q, x.add_with(y, ENGINE)),
                        (p - q, x.sub_with(y, ENGINE)),
                        (p / q, x.div_with(y, ENGINE)),
                        (p.sqrt(), x.sqrt_with(ENGINE)),
                        (p * q + r, x.mul_with(y, ENGINE).0.add_with(z, ENGINE)),
                        (
                            host.operand(host.from_i64(integer)),
                            $soft::from_int_with(integer, ENGINE),
                        ),
                    ] {
                        assert_eq!(
                            chain.check().map($host::to_bits),
                            (!engine.is_nan()).then_some(engine.to_bits())
                        );
                    }
                    assert_eq!(
                        (host.eq(a, b), host.lt(a, b), host.le(a, b)),
                        (x == y, x < y, x <= y)
                    );
                }
            }
        }
    };
}
against_native!(binary32, F32, f32, F64, f64);
against_native!(binary64, F64, f64, F32, f32);
