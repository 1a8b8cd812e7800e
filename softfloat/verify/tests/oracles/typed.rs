//! The typed interface against the model. It inlines its own copy of each fast path, for each kind of behaviour.

use binade_softfloat::catalogue::{Call, Encoded, Format, Value};
use binade_softfloat::mode::direction::TowardNegative;
use binade_softfloat::mode::switch::On;
use binade_softfloat::mode::{Arm, FlushToZero, Rounded, X86Sse};
use binade_softfloat::{
    BF16, Behavior, Binary, BinaryStandard, EngineOnly, Env, F8E4M3Fn, F16, F32, F64, F80, F128,
    F256, Flags, Float, Mode, Notation, Tie,
};
use binade_softfloat_verify::{Item, Reply, Request};
use proptest::prelude::Just;

use crate::model::{property, weight};

/// The storage of a float, or a primitive integer.
trait Limbs: Copy {
    fn load(bits: Encoded) -> Self;
    fn store(self) -> Encoded;
}

macro_rules! primitives {
    ($($type:ty as $unsigned:ty),*) => {$(
        impl Limbs for $type {
            fn load(bits: Encoded) -> Self {
                Item::bits(bits).low_bits() as Self
            }

            fn store(self) -> Encoded {
                u128::from(self as $unsigned).into()
            }
        }
    )*};
}
primitives!(
    u8 as u8,
    u16 as u16,
    u32 as u32,
    u64 as u64,
    u128 as u128,
    i32 as u32,
    i64 as u64,
    i128 as u128
);

impl Limbs for [u64; 4] {
    fn load(Encoded([a, b, c, d, ..]): Encoded) -> Self {
        [a, b, c, d]
    }

    fn store(self) -> Encoded {
        Encoded(std::array::from_fn(|index| self.get(index).copied().unwrap_or(0)))
    }
}

fn operand<T: Limbs>(request: &Request, index: usize) -> T {
    match request.operands.get(index) {
        Some(Item::Plain(Value::Bits(bits))) => T::load(*bits),
        _ => T::load(Encoded::default()),
    }
}

fn reply<S: BinaryStandard<W, Bits: Limbs>, const W: usize>(
    (value, flags): (Float<S, W>, Flags),
) -> Reply {
    Reply::single(Item::bits(value.to_bits().store()), flags)
}

fn plain(value: Value<'static>, flags: Flags) -> Reply {
    Reply::single(Item::Plain(value), flags)
}

/// Returns from the caller if the call converts between the two types.
macro_rules! conversions {
    ($request:ident, $a:ident, $behavior:ident; $($float:ident)*; $($integer:ident)*) => {
        let (source, target) = ($request.call.format().to_string(), $request.call.target().to_string());
        $(if $request.name() == "convert" && $request.call.target() == Format::Binary($float::FORMAT) {
            return Some(reply($a.convert_with::<$float>($behavior)));
        })*
        $(if target == stringify!($integer) {
            let (outcome, flags) = $a.to_int_with::<$integer>($behavior);
            return Some(Reply::single(Item::bits(outcome.or_invalid($request.env.invalid_integer).store()), flags));
        } else if source == stringify!($integer) {
            return Some(reply(Float::<S, W>::from_int_with(operand::<$integer>($request, 0), $behavior)));
        })*
    };
}

const WITH_FLAGS: &[&str] = &[
    "add",
    "sub",
    "mul",
    "div",
    "sqrt",
    "mul_add",
    "remainder",
    "truncated_remainder",
    "compare_quiet",
    "compare_signaling",
    "minimum",
    "maximum_number",
    "min_num",
    "round_to_integral",
    "scale_b",
    "next_up",
    "parse",
    "print",
    "to_f8e4m3fn",
    "to_bf16",
    "to_f16",
    "to_f32",
    "to_f64",
    "to_f80",
    "to_f128",
    "to_i32",
    "to_u32",
    "to_i64",
    "to_u64",
    "to_i128",
];

/// Answers by the `_with` method. `None` means that it refused the operands.
fn with_flags<S: BinaryStandard<W, Bits: Limbs>, const W: usize>(
    request: &Request,
    behavior: impl Behavior,
) -> Option<Reply> {
    let [a, b, c] = [0, 1, 2].map(|index| Float::<S, W>::from_bits(operand(request, index)));
    let ordering = |(ordering, flags)| Some(plain(Value::Ordering(ordering), flags));
    Some(reply(match (request.name(), &request.values()[..]) {
        ("add", _) => a.add_with(b, behavior),
        ("sub", _) => a.sub_with(b, behavior),
        ("mul", _) => a.mul_with(b, behavior),
        ("div", _) => a.div_with(b, behavior),
        ("sqrt", _) => a.sqrt_with(behavior),
        ("mul_add", _) => a.mul_add_with(b, c, behavior),
        ("remainder", _) => a.remainder_with(b, behavior),
        ("truncated_remainder", _) => a.truncated_remainder_with(b, behavior),
        ("compare_quiet", _) => return ordering(a.compare_quiet_with(b, behavior)),
        ("compare_signaling", _) => return ordering(a.compare_signaling_with(b, behavior)),
        ("minimum", _) => a.minimum_with(b, behavior),
        ("maximum_number", _) => a.maximum_number_with(b, behavior),
        ("min_num", _) => a.min_num_with(b, behavior),
        ("round_to_integral", _) => a.round_to_integral_with(behavior),
        ("scale_b", [_, Value::Count(scale)]) => a.scale_b_with(*scale, behavior),
        ("next_up", _) => a.next_up_with(behavior),
        ("parse", [Value::Text(text)]) => Float::parse_with(text, behavior).ok()?,
        ("print", _) => {
            let text = a.display(Notation::Shortest(Tie::Even)).to_string();
            return Some(Reply::single(Item::Text(text), Flags::NONE));
        }
        _ => {
            conversions!(request, a, behavior; F8E4M3Fn BF16 F16 F32 F64 F80 F128; i32 u32 i64 u64 i128);
            unreachable!("{request} has no typed form here")
        }
    }))
}

/// Answers by the operator or the plain method, in the mode `M`, if there is one here. The flags are lost.
fn in_mode<S: BinaryStandard<W, Bits: Limbs>, const W: usize, M: Mode>(
    request: &Request,
) -> Option<Item> {
    let [a, b, c] = [0, 1, 2].map(|index| Float::<S, W, M>::from_bits(operand(request, index)));
    let invalid = M::ENV.invalid_integer;
    let value =
        match (request.call.to_string().as_str(), request.call.format().to_string().as_str()) {
            (_, "i64") => Float::from_int(operand::<i64>(request, 0)),
            (_, "u64") => Float::from_int(operand::<u64>(request, 0)),
            _ if request.name() == "from_int" => return None,
            ("add", _) => a + b,
            ("sub", _) => a - b,
            ("mul", _) => a * b,
            ("div", _) => a / b,
            ("truncated_remainder", _) => a % b,
            ("sqrt", _) => a.sqrt(),
            ("mul_add", _) => a.mul_add(b, c),
            ("round_to_integral", _) => a.round_to_integral(),
            ("compare_quiet", _) => return Some(Item::Plain(Value::Ordering(a.partial_cmp(&b)))),
            ("to_i32", _) => {
                return Some(Item::bits(a.to_int::<i32>().or_invalid(invalid).store()));
            }
            ("to_f16", _) => {
                return Some(Item::bits(a.convert::<Float<Binary<5>, 16, M>>().to_bits().store()));
            }
            ("to_f32", _) => {
                return Some(Item::bits(a.convert::<Float<Binary<8>, 32, M>>().to_bits().store()));
            }
            ("to_f64", _) => {
                return Some(Item::bits(a.convert::<Float<Binary<11>, 64, M>>().to_bits().store()));
            }
            _ => return None,
        };
    Some(Item::bits(value.to_bits().store()))
}

type Flushing = FlushToZero<Rounded<Arm, TowardNegative>, On>;
type InMode = fn(&Request) -> Option<Item>;

fn check_type<S: BinaryStandard<W, Bits: Limbs>, const W: usize>(_: Float<S, W>, cases: u32) {
    let format = Format::Binary(Float::<S, W>::FORMAT);
    let from_integers = ["i32", "u32", "i64", "u64", "i128"]
        .map(|name| Call::conversion(name.parse().unwrap(), format));
    let calls = WITH_FLAGS.iter().map(|name| Call::new(name, format)).chain(from_integers);
    let calls: Vec<_> = calls.map(Result::unwrap).collect();
    let modes: [(Env, InMode); 2] =
        [(X86Sse::ENV, in_mode::<S, W, X86Sse>), (Flushing::ENV, in_mode::<S, W, Flushing>)];
    property(&format!("typed {format}"), cases, Just(()), |gate, generator, ()| {
        for &call in &calls {
            for _ in 0..weight(&call) {
                let env = generator.behavior();
                let request = &generator.request(call, env);
                let right = gate.consult(request);
                let engine = with_flags::<S, W>(request, EngineOnly(env));
                gate.compare("typed engine", request, engine.as_ref(), right.as_ref());
                let host = with_flags::<S, W>(request, env);
                gate.compare("typed host paths", request, host.as_ref(), right.as_ref());
            }
            for (env, answer) in modes {
                let request = &generator.request(call, env);
                if let Some(item) = answer(request) {
                    let right = gate.consult(request).unwrap();
                    gate.compare(
                        "operator",
                        request,
                        Some(&Reply::single(item, right.flags)),
                        Some(&right),
                    );
                }
            }
        }
    });
}

macro_rules! types {
    ($($test:ident $type:ident $cases:literal),*) => {$(
        #[test]
        fn $test() {
            check_type($type::default(), $cases);
        }
    )*};
}
types!(f8e4m3fn F8E4M3Fn 300, bf16 BF16 1000, f16 F16 1000, f32 F32 2500, f64 F64 2500, f80 F80 1000, f128 F128 1000, f256 F256 500);

#[test]
#[ignore = "`each_vendor` runs it under QEMU"]
fn formats_with_host_paths() {
    check_type(F16::default(), 100);
    check_type(BF16::default(), 100);
    check_type(F32::default(), 250);
    check_type(F64::default(), 250);
}

/// The library chooses its host paths by the vendor of the processor, so one machine does not take them all.
#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn each_vendor() {
    for vendor in ["GenuineIntel", "AuthenticAMD"] {
        let mut command = std::process::Command::new("qemu-x86_64");
        command
            .args(["-cpu", &format!("max,vendor={vendor}")])
            .arg(std::env::current_exe().unwrap());
        command.args(["--ignored", "--exact", "typed::formats_with_host_paths", "--nocapture"]);
        let output = String::from_utf8(crate::tool::run(&mut command, &[], "qemu-user")).unwrap();
        assert!(output.contains("1 passed"), "{output}");
    }
}
