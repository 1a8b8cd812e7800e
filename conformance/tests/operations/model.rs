//! The replies that generated requests are held to, against the model on MPFR.

use std::fs;

use binade_conformance::operations::export;
use binade_softfloat::Flags;
use binade_softfloat::catalogue::{Call, Encoded, Family, Kind, OPERATIONS, Value, parse_behavior};
use binade_softfloat_verify::{Item, model};

use crate::session;

fn operand(kind: Kind, word: &str) -> Item {
    let bits = |word| Encoded::from_hex(word).unwrap();
    match kind {
        Kind::Bits => Item::bits(bits(word)),
        Kind::Slice => Item::Slice(word.split(',').filter(|&word| word != "-").map(bits).collect()),
        Kind::Natural => Item::Plain(Value::Natural(bits(word))),
        Kind::Count => Item::Plain(Value::Count(word.parse().unwrap())),
        Kind::Truth => Item::Plain(Value::Truth(word.parse().unwrap())),
        _ => Item::Text(word.to_owned()),
    }
}

/// Checks one exported line and gives the name of its operation, unless it is of double-doubles, whose
/// oracles are their references.
fn check(line: &str) -> Option<&'static str> {
    let (request, expected) = line.split_once(" => ").unwrap();
    let words: Vec<&str> = request.split(' ').collect();
    let call = Call::new(words[0], words[1].parse().unwrap()).unwrap();
    let operation = call.operation();
    let items: Vec<Item> = operation
        .operands
        .iter()
        .zip(&words[3..])
        .map(|(&kind, word)| operand(kind, word))
        .collect();
    let values: Vec<Value> = items.iter().map(Item::value).collect();
    if [call.format(), call.target()].iter().any(|format| format.family() == Family::DoubleDouble) {
        return None;
    }
    let mut reply = model::apply(&call, &parse_behavior(words[2]).unwrap(), &values).expect(line);
    reply.flags &= Flags::IEEE;
    assert_eq!(reply.spelled(call.target().width()), expected.replace(" -", " 00"), "{request}");
    Some(operation.name)
}

#[test]
fn exported_expectations_are_those_of_the_model() {
    let formats = "f16,f32,f64,f80,f128,f256,f8e4m3fn,f8e5m2fnuz,f4e2m1fn,d32dpd,d64bid,d128dpd";
    let (folder, (session, options)) =
        (tempfile::tempdir().unwrap(), session(&format!("--format {formats} --budget 60000")));
    let count = export(&options, &session, folder.path()).unwrap();
    let files: Vec<_> = fs::read_dir(folder.path())
        .unwrap()
        .flat_map(|format| fs::read_dir(format.unwrap().path()).unwrap())
        .collect();
    assert_eq!(files.len(), count);
    let mut names = std::collections::HashSet::new();
    for file in files {
        names.extend(
            fs::read_to_string(file.unwrap().path()).unwrap().lines().skip(1).filter_map(check),
        );
    }
    let modelled = OPERATIONS.iter().filter(|operation| operation.source != Family::DoubleDouble);
    assert_eq!(names, modelled.map(|operation| operation.name).collect());
}
