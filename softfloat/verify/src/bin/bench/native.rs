//! The cells whose peers work on `f32` and `f64`.

use std::hint::black_box;
use std::ops::{Add, Div, Mul, Sub};

use binade_softfloat::{F32, F64, HostToken, Notation, Rounding, Tie};
use binade_softfloat_verify::bench::{Mix, Row, Table, over};

use crate::operands::{map, printable, triples};

const OPERATORS: Row = Row { name: "operators", peer: "checked unit", target: 3.0 };
const TEXT: Row = Row { name: "text", peer: "zmij, core", target: 0.9 };

macro_rules! format_cells {
    ($soft:ident $host:ident: $($operator:ident)*) => {
        fn $host(table: &mut Table, mix: Mix) {
            let (name, ours) = (stringify!($host), triples(mix));
            let theirs = map(&ours, |triple: &[$soft; 3]| triple.map($host::from));
            // The peer is the bare instruction behind a read of the control register.
            $(table.time(
                OPERATORS,
                mix,
                &format!("{name} {}", stringify!($operator)),
                &mut over(&ours, |&[a, b, _]| a.$operator(b)),
                &mut over(&theirs, |&[a, b, _]| {
                    if HostToken::acquire().is_some() { a.$operator(b) } else { black_box(a) }
                }),
            );)*

            let values: Vec<$soft> = printable(mix);
            let (mut buffer, mut text, mut their_text) = (zmij::Buffer::new(), String::new(), String::new());
            let peer = &mut over(&values, |&value| {
                their_text.clear();
                their_text.push_str(buffer.format($host::from(value)));
                black_box(&their_text).len()
            });
            let ours = &mut over(&values, |value| {
                text.clear();
                let written = value.write_with(&mut text, Notation::Shortest(Tie::Even), Rounding::TiesToEven);
                (written, black_box(&text).len())
            });
            table.time(TEXT, mix, &format!("{name} print"), ours, peer);
            let texts = map(&values, |value| format!("{value:?}"));
            let peer = &mut over(&texts, |text| text.parse::<$host>());
            table.time(TEXT, mix, &format!("{name} parse"), &mut over(&texts, |text| text.parse::<$soft>()), peer);
        }
    };
}
format_cells!(F32 f32: add sub mul div);
format_cells!(F64 f64: add sub mul div);

pub fn run(table: &mut Table, mix: Mix) {
    f32(table, mix);
    f64(table, mix);
}
