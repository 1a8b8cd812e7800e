//! The catalogue: its names, its refusals, and its agreement with the typed interface.

mod common;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::num::NonZeroU32;

use binade_softfloat::catalogue::{
    BehaviorWords, Call, Encoded, Error, Format, OPERATIONS, Value, parse_behavior,
};
use binade_softfloat::mode::{
    DenormalsAreZero, FlushToZero, Precision, Rounded, Saturate, direction, switch::On,
};
use binade_softfloat::*;
use common::{Random, Raw};

fn bits<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(
    value: Float<S, W, M>,
) -> Value<'static> {
    Value::Bits(Encoded(value.to_bits().limbs()))
}

/// Checks one call, and notes that its operation was reached.
struct Checker {
    format: Format,
    env: Env,
    reached: HashSet<&'static str>,
}

impl Checker {
    fn run(&mut self, call: Call, operands: &[Value<'_>]) -> (Vec<Value<'static>>, Flags) {
        self.reached.insert(call.operation().name);
        let outcome = call.apply(self.env, operands).unwrap();
        assert!(
            outcome.values().iter().map(Value::kind).eq(call.operation().results.iter().copied()),
            "{call}"
        );
        (outcome.values().to_vec(), outcome.flags)
    }

    fn check_call(
        &mut self,
        call: Call,
        operands: &[Value<'_>],
        typed: &[Value<'static>],
        flags: Flags,
    ) {
        let context = (call.format(), BehaviorWords(self.env));
        assert_eq!(
            self.run(call, operands),
            (typed.to_vec(), flags),
            "{call} {} {} {operands:x?}",
            context.0,
            context.1
        );
    }

    fn check(
        &mut self,
        name: &str,
        operands: &[Value<'_>],
        typed: &[Value<'static>],
        flags: Flags,
    ) {
        self.check_call(Call::new(name, self.format).unwrap(), operands, typed, flags);
    }

    fn float<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(
        &mut self,
        name: &str,
        operands: &[Value<'_>],
        typed: (Float<S, W, M>, Flags),
    ) {
        self.check(name, operands, &[bits(typed.0)], typed.1);
    }

    fn from(&mut self, source: &str, operand: u128, result: Value<'static>, flags: Flags) {
        let call = Call::conversion(source.parse().unwrap(), self.format).unwrap();
        self.check_call(call, &[Value::Bits(operand.into())], &[result], flags);
    }
}

fn arithmetic<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(
    checker: &mut Checker,
    [a, b, c]: [Float<S, W, M>; 3],
) {
    let (env, two) = (checker.env, &[bits(a), bits(b)]);
    macro_rules! binary {
        ($($method:ident)*) => {$(checker.float(stringify!($method).trim_end_matches("_with"), two, a.$method(b, env));)*};
    }
    binary!(add_with sub_with mul_with div_with remainder_with truncated_remainder_with minimum_with maximum_with
        minimum_number_with maximum_number_with minimum_magnitude_with maximum_magnitude_with min_num_with max_num_with
        minimum_magnitude_number_with maximum_magnitude_number_with min_num_magnitude_with max_num_magnitude_with);
    checker.float("mul_add", &[bits(a), bits(b), bits(c)], a.mul_add_with(b, c, env));
    for (name, ((rest, quotient), flags)) in [
        ("remainder_quotient", a.remainder_quotient_with(b, env)),
        ("truncated_remainder_quotient", a.truncated_remainder_quotient_with(b, env)),
    ] {
        checker.check(name, two, &[bits(rest), Value::Natural(quotient.into())], flags);
    }
    for (name, (pair, flags)) in [
        ("augmented_add", a.augmented_add_with(b, env)),
        ("augmented_sub", a.augmented_sub_with(b, env)),
        ("augmented_mul", a.augmented_mul_with(b, env)),
    ] {
        checker.check(name, two, &[bits(pair.head), bits(pair.tail)], flags);
    }
    for (form, (ordering, flags)) in
        [("quiet", a.compare_quiet_with(b, env)), ("signaling", a.compare_signaling_with(b, env))]
    {
        checker.check(&format!("compare_{form}"), two, &[Value::Ordering(ordering)], flags);
        for (name, test) in [
            ("equal", Ordering::is_eq as fn(_) -> _),
            ("less", Ordering::is_lt),
            ("less_equal", Ordering::is_le),
        ] {
            checker.check(
                &format!("{name}_{form}"),
                two,
                &[Value::Truth(ordering.is_some_and(test))],
                flags,
            );
        }
    }
    macro_rules! predicates {
        ($($method:ident)*) => {$(
            let (holds, flags) = a.$method(b, env);
            checker.check(stringify!($method).trim_end_matches("_with"), two, &[Value::Truth(holds)], flags);
        )*};
    }
    predicates!(equal_quiet_with less_quiet_with less_equal_quiet_with
        equal_signaling_with less_signaling_with less_equal_signaling_with);
    checker.check(
        "total_cmp",
        two,
        &[Value::Ordering(Some(a.total_cmp_with(b, env.total_order)))],
        Flags::NONE,
    );
    if env == M::ENV {
        checker.check(
            "total_cmp_magnitude",
            two,
            &[Value::Ordering(Some(a.total_cmp_magnitude(b)))],
            Flags::NONE,
        );
        let plain = [a + b, a - b, a * b, a / b, a % b, a.sqrt(), a.mul_add(b, c)];
        let flagged = [
            a.add_with(b, env),
            a.sub_with(b, env),
            a.mul_with(b, env),
            a.div_with(b, env),
            a.truncated_remainder_with(b, env),
            a.sqrt_with(env),
            a.mul_add_with(b, c, env),
        ];
        assert_eq!(plain.map(bits), flagged.map(|(value, _)| bits(value)));
    }
    checker.float("copy_sign", two, (a.copy_sign(b), Flags::NONE));
}

fn unary<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(
    checker: &mut Checker,
    a: Float<S, W, M>,
    integer: i64,
) {
    let (env, one) = (checker.env, &[bits(a)]);
    for (name, typed) in [
        ("sqrt", a.sqrt_with(env)),
        ("round_to_integral", a.round_to_integral_with(env)),
        ("log_b", a.log_b_with(env)),
        ("next_up", a.next_up_with(env)),
        ("next_down", a.next_down_with(env)),
        ("neg", (-a, Flags::NONE)),
        ("abs", (a.abs(), Flags::NONE)),
        ("payload", (a.payload(), Flags::NONE)),
        ("from_payload", (Float::from_payload(a), Flags::NONE)),
        ("from_payload_signaling", (Float::from_payload_signaling(a), Flags::NONE)),
    ] {
        checker.float(name, one, typed);
    }
    checker.float("scale_b", &[bits(a), Value::Count(integer)], a.scale_b_with(integer, env));
    checker.check("classify", one, &[Value::Class(a.classify())], Flags::NONE);
    checker.check("is_canonical", one, &[Value::Truth(a.is_canonical())], Flags::NONE);
    checker.check("is_sign_negative", one, &[Value::Truth(a.is_sign_negative())], Flags::NONE);
    if let Decoded::Finite { negative, exponent, significand } = a.decode::<8>() {
        let [sign, scale, natural] = [
            Value::Truth(negative),
            Value::Count(exponent.into()),
            Value::Natural(Encoded(significand)),
        ];
        checker.check(
            "decode",
            one,
            &[Value::Class(a.classify()), sign, scale, natural],
            Flags::NONE,
        );
        let exact = Exact { negative, exponent, significand, sticky: true };
        checker.float(
            "round",
            &[sign, scale, natural, Value::Truth(true)],
            Float::<S, W, M>::round(exact, env),
        );
    }
}

fn conversions<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(
    checker: &mut Checker,
    a: Float<S, W, M>,
    integer: i64,
) {
    let (env, one) = (checker.env, &[bits(a)]);
    checker.float("to_f8e4m3fnuz", one, a.convert_with::<F8E4M3Fnuz>(env));
    checker.float("to_f32", one, a.convert_with::<F32>(env));
    checker.float("to_f80", one, a.convert_with::<F80>(env));
    checker.float("to_f288", one, a.convert_with::<F288>(env));
    macro_rules! to_int {
        ($($name:literal $type:ty, $raw:expr;)*) => {$(
            let (outcome, flags) = a.to_int_with::<$type>(env);
            checker.check($name, one, &[Value::Bits(Encoded($raw(outcome.or_invalid(env.invalid_integer)).limbs()))], flags);
        )*};
    }
    to_int! {
        "to_i8" i8, i8::cast_unsigned;
        "to_i64" i64, i64::cast_unsigned;
        "to_u64" u64, u64::from;
        "to_u128" u128, u128::from;
        "to_i77" Int<77>, Int::<77>::to_bits;
        "to_u512" UInt<512>, UInt::<512>::to_bits;
    }
    let (value, flags) = Float::<S, W, M>::from_int_with(integer, env);
    checker.from("i64", integer.cast_unsigned().into(), bits(value), flags);
    let (value, flags) = Float::<S, W, M>::from_int_with(integer as u128, env);
    checker.from("u128", integer as u128, bits(value), flags);
    for (name, packed) in
        [("e8m0", Packed::E8M0), ("uf11", Packed::Unsigned11), ("uf10", Packed::Unsigned10)]
    {
        let (code, flags) = packed.encode_with(a, env);
        checker.check(&format!("to_{name}"), one, &[Value::Bits(u64::from(code).into())], flags);
        let (value, flags) = packed.decode_with::<S, W, M>(code, env);
        checker.from(name, code.into(), bits(value), flags);
    }
}

fn reductions<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(
    checker: &mut Checker,
    left: [Float<S, W, M>; 3],
) {
    let (env, right) = (checker.env, [left[1], -left[0], left[2]]);
    let encoded = [left, right].map(|values| values.map(|value| Encoded(value.to_bits().limbs())));
    let two = [Value::Slice(&encoded[0]), Value::Slice(&encoded[1])];
    checker.float("sum", &two[..1], Float::sum_with(&left, env));
    checker.float("sum_square", &two[..1], Float::sum_square_with(&left, env));
    checker.float("sum_abs", &two[..1], Float::sum_abs_with(&left, env));
    checker.float("dot", &two, Float::dot_with(&left, &right, env));
    for (name, count, (scaled, flags)) in [
        ("scaled_product", 1, Float::scaled_product_with(&left, env)),
        ("scaled_product_sum", 2, Float::scaled_product_sum_with(&left, &right, env)),
        ("scaled_product_difference", 2, Float::scaled_product_difference_with(&left, &right, env)),
    ] {
        checker.check(
            name,
            &two[..count],
            &[bits(scaled.value), Value::Count(scaled.scale)],
            flags,
        );
    }
}

fn text<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(
    checker: &mut Checker,
    a: Float<S, W, M>,
) {
    let moderate = a.log_b().to_int::<i32>().value().is_none_or(|exponent| exponent.abs() < 1100);
    for (name, notation, count) in [
        ("print", Notation::Shortest(Tie::Even), 1),
        ("print_hex", Notation::Hex, 1),
        ("print_scientific", Notation::Scientific(7), 2),
        ("print_fixed", Notation::Fixed(7), 2),
        ("print_exact", Notation::Exact, 1),
    ] {
        if moderate || !matches!(notation, Notation::Fixed(_) | Notation::Exact) {
            let mut typed = String::new();
            a.write_with(&mut typed, notation, checker.env.rounding).unwrap();
            let (values, _) = checker.run(
                Call::new(name, checker.format).unwrap(),
                &[bits(a), Value::Count(7)][..count],
            );
            assert_eq!(values[0].spelled(0).to_string(), typed);
            checker.float(
                "parse",
                &[Value::Text(&typed)],
                Float::<S, W, M>::parse_with(&typed, checker.env).unwrap(),
            );
        }
    }
}

/// The typed interface has a word for each length, and the catalogue has few, so this compares them
/// too.
fn agrees<S: BinaryStandard<W, Bits: Raw>, const W: usize, M: Mode>(_: Float<S, W, M>) {
    let (format, mut random) = (Float::<S, W, M>::FORMAT, Random(W as u64));
    let mut checker =
        Checker { format: Format::Binary(format), env: M::ENV, reached: HashSet::new() };
    for round in 0..400 {
        checker.env = if round % 2 == 0 { M::ENV } else { random.env(format) };
        let operands =
            [(); 3].map(|()| Float::<S, W, M>::from_bits(Raw::from_limbs(random.encoding(format))));
        let integer = random.next() as i64 >> random.below(64);
        arithmetic(&mut checker, operands);
        unary(&mut checker, operands[0], integer);
        conversions(&mut checker, operands[0], integer);
        reductions(&mut checker, operands);
        text(&mut checker, operands[0]);
    }
    // Decimals, pairs, elementary functions and kernels are compared beside their other tests.
    let is_elsewhere =
        |clause: &str| ["16", "17", "18", "19"].iter().any(|n| clause.starts_with(n));
    let missed: Vec<_> = OPERATIONS
        .iter()
        .filter(|entry| !is_elsewhere(entry.clause))
        .map(|entry| entry.name)
        .filter(|name| !checker.reached.contains(name))
        .collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn small_formats_agree() {
    agrees(F4E2M1Fn::default());
    agrees(F8E4M3Fn::default().with_mode::<Saturate<mode::RiscV, On>>());
    agrees(F16::default().with_mode::<FlushToZero<DenormalsAreZero<mode::Arm, On>, On>>());
    agrees(F64::default().with_mode::<mode::X86Sse>());
}

#[test]
fn long_formats_agree() {
    agrees(Float::<Binary<2, Fnuz>, 64>::default());
    agrees(F80::default().with_mode::<Precision<Rounded<mode::X87, direction::TowardZero>, 53>>());
    agrees(F160::default());
}

#[test]
fn names_read_back() {
    let custom = ["b24e7", "b12e3_noinf", "b512e2_x87", "i1", "u333"]
        .map(|name| (name, name.parse().unwrap()));
    for (name, format) in Format::named().chain(custom) {
        assert_eq!((name.parse(), format.to_string()), (Ok(format), name.to_string()));
        for call in Call::all(format) {
            let found = Call::new(&call.to_string(), format).unwrap();
            assert!(
                std::ptr::eq(found.operation(), call.operation())
                    && found.target() == call.target()
            );
        }
    }
    let mut random = Random(2);
    for env in (0..2000).map(|_| random.env(F64::FORMAT)) {
        assert_eq!(parse_behavior(&BehaviorWords(env).to_string()), Ok(env));
    }
    let limited = Env::X87
        .with_rounding(Rounding::ToOdd)
        .with_flush_to_zero(true)
        .with_precision(NonZeroU32::new(24));
    assert_eq!(parse_behavior("odd,ftz,x87,all_flags,precision=24"), Ok(limited));
}

#[test]
fn bad_requests_are_refused() {
    for name in ["", "f", "i0", "u513", "i+8", "b8", "b8e4_", "be", "F32", "é"] {
        assert_eq!(name.parse::<Format>(), Err(Error::UnknownFormat), "{name}");
    }
    assert_eq!("b8e7".parse::<Format>(), Err(Error::Layout(LayoutError::NoFraction)));
    assert_eq!("b9e4294967295".parse::<Format>(), Err(Error::Layout(LayoutError::ExponentBits)));
    for (words, index) in
        [("", 0), ("arm", 0), ("up,", 1), ("up,arm,x87", 2), ("up,precision=0", 1)]
    {
        assert_eq!(parse_behavior(words), Err(Error::UnknownBehavior { index }));
    }
    let (half, integer) = (Format::Binary(F16::FORMAT), Format::Integer(i8::FORMAT));
    assert_eq!(Call::new("plus", half).unwrap_err(), Error::UnknownOperation);
    assert_eq!(Call::new("add", integer).unwrap_err(), Error::Unsupported);
    assert_eq!(Call::new("to_u8", integer).unwrap_err(), Error::Unsupported);
    let refusal = |name, operands: &[Value<'_>]| {
        Call::new(name, half).unwrap().apply(Env::IEEE, operands).unwrap_err()
    };
    let (zero, wide) = (Encoded::default(), Encoded::from(0x10000_u64));
    assert_eq!(refusal("add", &[Value::Bits(zero)]), Error::Operands);
    assert_eq!(refusal("sqrt", &[Value::Bits(wide)]), Error::Encoding);
    assert_eq!(refusal("sum", &[Value::Slice(&[wide])]), Error::Encoding);
    assert_eq!(refusal("dot", &[Value::Slice(&[zero]), Value::Slice(&[])]), Error::Lengths);
    assert_eq!(refusal("print_fixed", &[Value::Bits(zero), Value::Count(-1)]), Error::Places);
}
