//! Mike Cowlishaw's decTest vectors for the three widths, read where CPython installs them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, iter};

use binade_softfloat::catalogue::{Call, Encoded, Format, ORDERINGS, Value};
use binade_softfloat::{Class, Env, Flags, Rounding};
use binade_softfloat_verify::decimal::{Datum, Layout, Magnitude, numeral};
use binade_softfloat_verify::{Gate, Item, Reply, Request, model};

/// The operations that are one entry of the catalogue.
const OPERATIONS: [(&str, &str); 26] = [
    ("add", "add"),
    ("subtract", "sub"),
    ("multiply", "mul"),
    ("divide", "div"),
    ("fma", "mul_add"),
    ("remaindernear", "remainder"),
    ("remainder", "truncated_remainder"),
    ("compare", "compare_quiet"),
    ("comparesig", "compare_signaling"),
    ("comparetotal", "total_cmp"),
    ("comparetotmag", "total_cmp_magnitude"),
    ("min", "min_num"),
    ("max", "max_num"),
    ("minmag", "min_num_magnitude"),
    ("maxmag", "max_num_magnitude"),
    ("tointegralx", "round_to_integral"),
    ("logb", "log_b"),
    ("nextplus", "next_up"),
    ("nextminus", "next_down"),
    ("copynegate", "neg"),
    ("copyabs", "abs"),
    ("copysign", "copy_sign"),
    ("class", "classify"),
    ("quantize", "quantize"),
    ("samequantum", "same_quantum"),
    ("reduce", "reduce"),
];

/// The operations of the General Decimal Arithmetic that §16 does not have.
const FOREIGN: [&str; 9] =
    ["and", "or", "xor", "invert", "shift", "rotate", "divideint", "nexttoward", "toeng"];

const DIRECTIONS: [(&str, Rounding); 8] = [
    ("half_even", Rounding::TiesToEven),
    ("half_up", Rounding::TiesToAway),
    ("half_down", Rounding::TiesTowardZero),
    ("ceiling", Rounding::TowardPositive),
    ("floor", Rounding::TowardNegative),
    ("down", Rounding::TowardZero),
    ("up", Rounding::AwayFromZero),
    ("05up", Rounding::ToOdd),
];

fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find_map(|&(known, value)| known.eq_ignore_ascii_case(word).then_some(value))
}

fn folder() -> PathBuf {
    let script = "import test; print(test.__path__[0], end='')";
    let output = Command::new("python3").args(["-c", script]).output().expect("python3 runs");
    let folder = PathBuf::from(String::from_utf8(output.stdout).unwrap()).join("decimaltestdata");
    assert!(folder.is_dir(), "python3 lacks its tests; Debian has them in libpython3-testsuite");
    folder
}

/// Splits a line into its words, without their quotes or the comment.
fn words(mut line: &str) -> Vec<&str> {
    let next = || {
        line = line.trim_start();
        let word;
        (word, line) = match line.chars().next().filter(|_| !line.starts_with("--"))? {
            quote @ ('\'' | '"') => line[1..].split_once(quote)?,
            _ => line.split_once(char::is_whitespace).unwrap_or((line, "")),
        };
        Some(word)
    };
    iter::from_fn(next).collect()
}

/// One case, in one encoding of its width.
struct Case<'a> {
    format: Format,
    layout: Layout,
    env: Env,
    operation: &'a str,
    operands: &'a [&'a str],
    result: &'a str,
    conditions: &'a [&'a str],
}

impl Case<'_> {
    fn has(&self, condition: &str) -> bool {
        self.conditions.iter().any(|word| word.eq_ignore_ascii_case(condition))
    }

    fn flags(&self) -> Flags {
        let conditions = [
            ("inexact", Flags::INEXACT),
            ("underflow", Flags::UNDERFLOW),
            ("overflow", Flags::OVERFLOW),
            ("division_by_zero", Flags::DIVIDE_BY_ZERO),
            ("invalid_operation", Flags::INVALID),
            ("division_undefined", Flags::INVALID),
        ];
        let raised = self.conditions.iter().filter_map(|word| look_up(&conditions, word));
        raised.fold(Flags::NONE, |all, flag| all | flag)
    }

    fn request(&self, name: &str, operands: Vec<Item>) -> Request {
        Request { call: Call::new(name, self.format).unwrap(), env: self.env, operands }
    }

    /// The encoding of a numeral, by the model, or of `#` and the digits of a DPD encoding.
    fn encoding(&self, word: &str) -> Item {
        let Some(digits) = word.strip_prefix('#') else {
            let parse = Call::new("parse", self.format).unwrap();
            return model::apply(&parse, &self.env, &[Value::Text(word)])
                .expect(word)
                .items
                .remove(0);
        };
        let (bits, mut packed) = (Encoded::from_hex(digits).expect(word), self.layout);
        packed.is_dpd = true;
        Item::bits(if self.layout.is_dpd {
            bits
        } else {
            self.layout.encode(&packed.decode(&bits))
        })
    }

    fn datum(&self, word: &str) -> Datum {
        crate::datum(self.format, &self.encoding(word)).unwrap()
    }

    /// The second operand of `scaleb`, if decTest takes it for an integer.
    fn scale(&self) -> Option<i64> {
        let Datum { negative, magnitude: Magnitude::Finite(digits, 0) } =
            numeral(self.operands[1])?
        else {
            return None;
        };
        let limit = 2 * (self.layout.emax + self.layout.precision);
        digits
            .to_i64()
            .filter(|&scale| scale <= limit)
            .map(|scale| if negative { -scale } else { scale })
    }

    /// Why decTest's answer is not one that IEEE 754 asks for, if it is not.
    fn exclusion(&self) -> Option<&'static str> {
        if self.operands.contains(&"#") {
            Some("an operand is a null pointer")
        } else if self.has("division_impossible") {
            Some("a remainder is refused as its quotient is long, but it is exact (16:12)")
        } else if self.operation == "scaleb" && self.scale().is_none() {
            Some("the scale is no integer, or is beyond decTest's limit; ours is any i64 (14.7:1)")
        } else {
            None
        }
    }

    /// The requests that the case stands for, each with decTest's reply, or `None` for a refusal.
    fn exchanges(&self) -> Vec<(Request, Option<Reply>)> {
        let encodings = || self.operands.iter().map(|word| self.encoding(word)).collect::<Vec<_>>();
        let reply = |item| Some(Reply::single(item, self.flags()));
        let stated = || reply(self.encoding(self.result));
        let first = self.operands[0];
        let exchange = match self.operation {
            "tosci" | "apply" if !first.starts_with('#') => {
                let parse = self.request("parse", vec![Item::Text(first.to_owned())]);
                if self.has("conversion_syntax") {
                    return vec![(parse, None)];
                }
                return [(parse, stated())].into_iter().chain(self.printing()).collect();
            }
            // Each gives its operand, so the library must read that as the model reads the result.
            "apply" | "canonical" | "copy" => {
                let read = self.request("decode", vec![self.encoding(self.result)]);
                let fields = model::apply(&read.call, &read.env, &read.values()).ok();
                (self.request("decode", encodings()), fields)
            }
            // These are defined as a sum with, or a difference from, a zero.
            "plus" | "minus" | "abs" => {
                let subtracts = self.operation == "minus"
                    || self.operation == "abs" && self.datum(first).negative;
                let zero =
                    self.layout.encode(&Datum::finite(false, 0, self.layout.greatest_exponent()));
                let operands = vec![Item::bits(zero), self.encoding(first)];
                (self.request(if subtracts { "sub" } else { "add" }, operands), stated())
            }
            "scaleb" => {
                let scale = Item::Plain(Value::Count(self.scale().unwrap()));
                (self.request("scale_b", vec![self.encoding(first), scale]), stated())
            }
            operation => {
                let name = look_up(&OPERATIONS, operation).expect(operation);
                let plain = self.plain_result(name);
                (
                    self.request(name, encodings()),
                    plain.map_or_else(stated, |value| reply(Item::Plain(value))),
                )
            }
        };
        vec![exchange]
    }

    /// The printing of the result, whose layout is decTest's but for the spelling of `E+`.
    fn printing(&self) -> Option<(Request, Option<Reply>)> {
        let text = self.result.replace("E+", "e").replace('E', "e").replace("Infinity", "inf");
        let request = self.request("print", vec![self.encoding(self.result)]);
        (self.operation == "tosci" && !text.contains("NaN"))
            .then(|| (request, Some(Reply::single(Item::Text(text), Flags::NONE))))
    }

    /// The result, if it is no encoding.
    fn plain_result(&self, name: &str) -> Option<Value<'static>> {
        const CLASSES: [(&str, Class); 6] = [
            ("zero", Class::Zero),
            ("subnormal", Class::Subnormal),
            ("normal", Class::Normal),
            ("infinity", Class::Infinite),
            ("nan", Class::QuietNan),
            ("snan", Class::SignalingNan),
        ];
        Some(match name {
            "same_quantum" => Value::Truth(self.result == "1"),
            "classify" => {
                Value::Class(look_up(&CLASSES, self.result.trim_start_matches(['+', '-']))?)
            }
            _ if name.starts_with("compare") || name.starts_with("total") => {
                let result = self.datum(self.result);
                let holds =
                    [result.negative && !result.is_nan(), result.is_zero(), !result.is_nan(), true];
                Value::Ordering(ORDERINGS[holds.iter().position(|&holds| holds)?].1)
            }
            _ => return None,
        })
    }
}

#[test]
fn every_applicable_case_passes_in_both_encodings() {
    let (mut gate, mut run, mut foreign) = (Gate::default(), 0, 0);
    let mut excluded = BTreeMap::<&str, (u32, String)>::new();
    let mut paths: Vec<_> =
        fs::read_dir(folder()).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        let Some(width) = look_up(&[("ds", 32), ("dd", 64), ("dq", 128)], &name[..2]) else {
            continue;
        };
        let mut env = Env::IEEE;
        for line in fs::read_to_string(&path).unwrap().lines() {
            let words = words(line);
            if let ["rounding:" | "Rounding:", direction] = words[..] {
                env.rounding = look_up(&DIRECTIONS, direction).expect(line);
            }
            let Some(arrow) = words.iter().position(|&word| word == "->") else { continue };
            let operation = &words[1].to_lowercase();
            let cases = ["bid", "dpd"].map(|encoding| {
                let format = format!("d{width}{encoding}").parse().unwrap();
                let (operands, result, conditions) =
                    (&words[2..arrow], words[arrow + 1], &words[arrow + 2..]);
                let layout = crate::layout(format).unwrap();
                Case { format, layout, env, operation, operands, result, conditions }
            });
            if FOREIGN.contains(&&**operation) {
                foreign += 1;
            } else if let Some(reason) = cases[0].exclusion() {
                excluded.entry(reason).or_insert((0, words.join(" "))).0 += 1;
            } else {
                run += 1;
                for (request, stated) in cases.iter().flat_map(Case::exchanges) {
                    let mut right = gate.check(&request);
                    right.iter_mut().for_each(|right| right.flags &= Flags::IEEE);
                    gate.compare(words[0], &request, stated.as_ref(), right.as_ref());
                }
            }
        }
    }
    println!("decTest: {run} cases run; {foreign} are of operations that §16 lacks");
    for (reason, (count, witness)) in excluded {
        println!("  {count} excluded: {reason}; as in `{witness}`");
    }
    gate.report("decTest");
    assert!(run > 20_000, "only {run} cases were found");
}
