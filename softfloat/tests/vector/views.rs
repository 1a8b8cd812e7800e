//! Views and stores, against scalar steps.

use std::cell::Cell;

use binade_softfloat::elementwise::{
    Abs, Difference, Maximum, MaximumNumber, Minimum, MinimumNumber, Product, Quotient,
    RoundToIntegral, Splat, Sum,
};
use binade_softfloat::{BF16, EngineOnly, Env, F32, Flags, Integer, Lanes, Rounding, ToInt};

use crate::common::Random;
use crate::{at_each_level, effort, in_some_state, keep, panic_of};

type Unit = Lanes<F32, 16>;
type Operands<'a> = ([&'a [F32]; 3], Rounding);
type Scalar = fn([F32; 3], Rounding, EngineOnly<Env>, &mut Flags) -> F32;

struct View {
    name: &'static str,
    plain: fn(Operands, &mut [F32]),
    flagged: fn(Operands, &mut [F32], Env) -> Flags,
    scalar: Scalar,
}

macro_rules! view {
    ($operands:pat => $view:expr, $scalar:expr) => {
        View {
            name: stringify!($view),
            plain: |$operands, out| Unit::store($view, out),
            flagged: |$operands, out, env| Unit::store_with($view, out, env),
            scalar: $scalar,
        }
    };
}

const MOSTLY_EXACT: usize = 160;

fn lengths() -> impl Iterator<Item = usize> {
    let lengths = (0..70).chain((0..200).map(|turn| 1 + turn % 3)).chain([600, 2100, 4200]);
    lengths.chain([MOSTLY_EXACT; 60]).cycle().take(333 * effort())
}

fn encodings(values: &[F32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

/// At one length, all values but a late one are ±1, so that the first runs are exact.
fn operand(random: &mut Random, length: usize) -> Vec<F32> {
    if length != MOSTLY_EXACT {
        return random.singles(length);
    }
    let mut values: Vec<_> = (0..length).map(|_| F32::from(random.pick(&[1.0, -1.0]))).collect();
    values[128 + random.below(32) as usize] = F32::from(random.pick(&[1.0, 1.0, 2.0, 0.1, 1e-9]));
    values
}

#[test]
fn each_value_is_its_scalar_steps() {
    let views = [
        view!(([x, y, z], _) => Sum(Product(x, y), z), |[x, y, z], _, env, union| {
            let product = keep(union, x.mul_with(y, env));
            keep(union, product.add_with(z, env))
        }),
        view!(([x, y, z], _) => Quotient(x, Difference(y, z)), |[x, y, z], _, env, union| {
            let difference = keep(union, y.sub_with(z, env));
            keep(union, x.div_with(difference, env))
        }),
        view!(([x, y, z], _) => Minimum(Product(x, y), z), |[x, y, z], _, env, union| {
            let product = keep(union, x.mul_with(y, env));
            keep(union, product.minimum_with(z, env))
        }),
        view!(([x, y, z], _) => MaximumNumber(MinimumNumber(x, Abs(y)), Maximum(z, y)), |[x, y, z], _, env, union| {
            let left = keep(union, x.minimum_number_with(y.abs(), env));
            let right = keep(union, z.maximum_with(y, env));
            keep(union, left.maximum_number_with(right, env))
        }),
        view!(([values, ..], rounding) => RoundToIntegral { values, rounding }, |[x, ..], rounding, env, union| {
            keep(union, x.round_to_integral_with(env.0.with_rounding(rounding)))
        }),
    ];
    at_each_level(|level| {
        let (mut random, mut seen) = (Random(10), Flags::NONE);
        for View { name, plain, flagged, scalar } in &views {
            for length in lengths() {
                let [x, y, z] = [(); 3].map(|()| operand(&mut random, length));
                let (env, rounding) = (random.behavior(F32::FORMAT), random.pick(&Rounding::ALL));
                let expected = |env| {
                    let mut union = Flags::NONE;
                    let value = |index| {
                        scalar(
                            [x[index], y[index], z[index]],
                            rounding,
                            EngineOnly(env),
                            &mut union,
                        )
                    };
                    (encodings(&(0..length).map(value).collect::<Vec<_>>()), union)
                };
                let context = || {
                    format!("{name} at {level:?} under {env:?}, {rounding:?}: {x:?} {y:?} {z:?}")
                };
                let mut out = vec![F32::default(); length];
                let flags = in_some_state(|| flagged(([&x, &y, &z], rounding), &mut out, env));
                assert_eq!((encodings(&out), flags), expected(env), "{}", context());
                in_some_state(|| plain(([&x, &y, &z], rounding), &mut out));
                assert_eq!(encodings(&out), expected(Env::IEEE).0, "{}", context());
                seen |= flags;
            }
        }
        assert_eq!(seen, !Flags::NONE);
    });
}

fn check_integers<I: Integer + PartialEq + std::fmt::Debug>(random: &mut Random, length: usize) {
    let scale = random.pick(&[0, 0, 5, 7, 13, 29, 49, 61]);
    let x: Vec<_> = random
        .singles(length)
        .iter()
        .map(|x| if x.is_normal() { x.scale_b(scale) } else { *x })
        .collect();
    let (env, mut union, mut out) =
        (random.behavior(F32::FORMAT), Flags::NONE, vec![ToInt::Nan; length]);
    let flags = in_some_state(|| Unit::to_int_slice_with(&x[..], &mut out, env));
    let expected: Vec<ToInt<I>> = x.iter().map(|x| keep(&mut union, x.to_int_with(env))).collect();
    assert_eq!((&out, flags), (&expected, union), "{x:?} under {env:?}");
    in_some_state(|| Unit::to_int_slice(&x[..], &mut out));
    assert_eq!(out, x.iter().map(|x| x.to_int()).collect::<Vec<_>>(), "{x:?}");
}

#[test]
fn integers_are_those_of_the_scalar_conversion() {
    at_each_level(|_| {
        let mut random = Random(11);
        for length in lengths() {
            check_integers::<u8>(&mut random, length);
            check_integers::<i16>(&mut random, length);
            check_integers::<i32>(&mut random, length);
            check_integers::<u128>(&mut random, length);
        }
    });
}

#[test]
fn cells_are_updated_in_place_and_other_formats_are_converted() {
    at_each_level(|level| {
        let mut random = Random(12);
        for length in (0..70).chain([1100]) {
            let (x, factor, env) =
                (random.singles(length), random.singles(1)[0], random.behavior(F32::FORMAT));
            let mut union = Flags::NONE;
            let products: Vec<_> =
                x.iter().map(|x| keep(&mut union, x.mul_with(factor, env))).collect();

            let cells: Vec<_> = x.iter().copied().map(Cell::new).collect();
            in_some_state(|| Unit::store(Product(&cells, Splat::new(factor, length)), &cells));
            let expected = x.iter().map(|x| x.mul_with(factor, EngineOnly(Env::IEEE)).0.to_bits());
            assert!(
                cells.iter().map(|cell| cell.get().to_bits()).eq(expected),
                "{x:?} at {level:?}"
            );

            let cells: Vec<_> = x.iter().copied().map(Cell::new).collect();
            let view = Product(&cells[..], Splat::new(factor, length));
            let (mut narrow, narrow_cells) =
                (vec![BF16::default(); length], vec![Cell::new(BF16::default()); length]);
            let narrowing = [
                Unit::store_with(view, &mut narrow, env),
                Unit::store_with(view, &narrow_cells, env),
            ];
            assert_eq!(Unit::store_with(view, &cells[..], env), union);
            let stored: Vec<_> = cells.iter().map(Cell::get).collect();
            assert_eq!(encodings(&stored), encodings(&products), "{x:?} at {level:?}");

            for (index, product) in products.iter().enumerate() {
                let expected = keep(&mut union, product.convert_with::<BF16>(env)).to_bits();
                assert_eq!(
                    [narrow[index].to_bits(), narrow_cells[index].get().to_bits()],
                    [expected; 2]
                );
            }
            assert_eq!(narrowing, [union; 2]);
        }
    });
}

#[test]
fn shifted_overlap_is_refused_before_the_first_write() {
    let cells = [1, 2, 3, 4, 5, 6].map(|integer| Cell::new(F32::from_int(integer)));
    let integers = || cells.each_ref().map(|cell| cell.get().to_int::<u8>().value().unwrap());
    let doubled = |start: usize| Product(&cells[start..][..3], Splat::new(2_u8, 3));
    for (from, to) in [(0, 1), (1, 0), (0, 2), (3, 1)] {
        let message =
            panic_of(|| _ = Unit::store_with(doubled(from), &cells[to..][..3], Env::IEEE));
        assert!(message.contains("shifted overlap"), "{message}");
    }
    let nested = Sum(Splat::new(0_u8, 3), Abs(doubled(1)));
    assert!(panic_of(|| Unit::store(nested, &cells[..3])).contains("shifted overlap"));
    assert_eq!(integers(), [1, 2, 3, 4, 5, 6]);

    // Neighbours do not overlap.
    Unit::store_with(doubled(0), &cells[3..], Env::IEEE);
    Unit::store_with(doubled(3), &cells[..3], Env::IEEE);
    assert_eq!(integers(), [4, 8, 12, 2, 4, 6]);
}

#[test]
fn mismatched_lengths_are_named() {
    let (two, three) = (&[F32::default(); 2][..], &[F32::default(); 3][..]);
    assert_eq!(
        panic_of(|| Unit::store(Sum(Product(two, three), two), &mut [F32::default(); 2])),
        "the operands of `Product` differ in length: 2 and 3"
    );
    assert_eq!(
        panic_of(|| Unit::store(two, &mut [0.0_f32; 3])),
        "the values and their destination differ in length: 2 and 3"
    );
    assert_eq!(
        panic_of(|| Unit::to_int_slice::<u8>(three, &mut [])),
        "the values and their destination differ in length: 3 and 0"
    );
}
