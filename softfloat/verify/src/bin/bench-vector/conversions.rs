//! Conversions of slices, beside ml_dtypes.

use std::hint::black_box;
use std::io::Write;
use std::process::Command;

use binade_softfloat::{BF16, Element, Env, F4E2M1Fn, F8E4M3Fn, F8E5M2, F32, Lanes};
use binade_softfloat_verify::bench::{Row, Table};

use crate::kernels::FLAGS;
use crate::operands::{COUNT, Operands, slices};

const ROW: Row = Row { name: "convert-slice", peer: "ml_dtypes", target: 8.0 };

/// Returns the nanoseconds in which ml_dtypes converts a value to one of its types, and back.
fn peer(name: &str, values: &[f32]) -> [f64; 2] {
    let mut file = tempfile::NamedTempFile::new().expect("a file can be made");
    let bytes: Vec<_> = values.iter().flat_map(|value| value.to_ne_bytes()).collect();
    file.write_all(&bytes).expect("the values can be written");
    let python = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/venv/bin/python");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/bench-vector/time_ml_dtypes.py");
    let needs = "a Python environment at target/venv with the packages of softfloat/verify/requirements.txt";
    let output = Command::new(python).args(["-I", script, name]).arg(file.path()).output();
    let output = output.unwrap_or_else(|error| panic!("{error}: the peer needs {needs}"));
    let text = String::from_utf8_lossy(&output.stdout);
    let times: Vec<_> = text.split_whitespace().filter_map(|time| time.parse().ok()).collect();
    times.try_into().unwrap_or_else(|_| {
        panic!("{}The peer needs {needs}", String::from_utf8_lossy(&output.stderr))
    })
}

fn both_ways<T: Element>(table: &mut Table, operands: &Operands, name: &str, peer_name: &str) {
    let (values, mix) = (&operands.x[..COUNT], operands.mix);
    let [there, back] = [format!("f32 to {name}"), format!("{name} to f32")];
    if !table.wants(ROW, mix, &there) && !table.wants(FLAGS, mix, &there) {
        return;
    }
    let [peer_there, peer_back] = peer(peer_name, values);
    let (mut narrow, mut wide) = (vec![T::default(); COUNT], vec![0.0_f32; COUNT]);
    let mut ours =
        slices(COUNT, |_| Lanes::<F32, 32>::convert_slice(values, black_box(&mut narrow)));
    table.time(ROW, mix, &there, &mut ours, &mut || peer_there);
    let (env, mut flagged) = (black_box(Env::IEEE), vec![T::default(); COUNT]);
    let mut flagged = slices(COUNT, |_| {
        Lanes::<F32, 32>::convert_slice_with(values, black_box(&mut flagged), env)
    });
    table.time(FLAGS, mix, &there, &mut flagged, &mut ours);
    drop(ours);
    let mut ours = slices(COUNT, |_| Lanes::<T, 32>::convert_slice(&narrow, black_box(&mut wide)));
    table.time(ROW, mix, &back, &mut ours, &mut || peer_back);
}

pub fn run(table: &mut Table, operands: &Operands) {
    both_ways::<BF16>(table, operands, "bf16", "bfloat16");
    both_ways::<F8E4M3Fn>(table, operands, "f8e4m3fn", "float8_e4m3fn");
    both_ways::<F8E5M2>(table, operands, "f8e5m2", "float8_e5m2");
    both_ways::<F4E2M1Fn>(table, operands, "f4e2m1fn", "float4_e2m1fn");
}
