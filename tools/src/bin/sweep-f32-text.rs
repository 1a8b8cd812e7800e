//! Prints every f32 as Rue does (3.12:40, 3.12:41) and as `std.fmt32` does (20.8:1). The texts must be
//! those of `zmij` and of Rust's `{:?}`, must read back, and must be as short as any that does.

use std::fmt::Write;
use std::thread;

use anyhow::{Result, ensure};
use binade_interp::typed::FloatTy;
use binade_interp::{fmt32, write_float};
use binade_softfloat_verify::sweep::{self, Sweep};

const PARTS: u32 = 256;
const SIGN: u32 = 1 << 31;

/// The texts of one value, in buffers that are used again.
#[derive(Default)]
struct Texts {
    rue: String,
    debug: String,
    /// Rust's `{:?}`.
    right: String,
    scratch: Vec<u8>,
}

impl Texts {
    fn print(&mut self, bits: u32) -> Result<()> {
        self.rue.clear();
        self.debug.clear();
        write_float(&mut self.rue, FloatTy::F32, bits.into());
        Ok(fmt32::write(bits, &mut self.debug)?)
    }

    fn check_equal_and_read_back(&self, bits: u32) -> Result<()> {
        let (Self { rue, debug, right, .. }, value) = (self, f32::from_bits(bits));
        let mut buffer = zmij::Buffer::new();
        let peer = buffer.format(value);
        ensure!(rue == peer, "{bits:08x}: Rue prints {rue}, and zmij {peer}");
        ensure!(debug == right, "{bits:08x}: std.fmt32 prints {debug}, and Rust {right}");
        let reads_back = |text| value.is_nan() || fmt32::parse(text) == Some(bits);
        ensure!(reads_back(rue), "{bits:08x}: {rue} does not read back");
        ensure!(rue == debug || reads_back(debug), "{bits:08x}: {debug} does not read back");
        Ok(())
    }

    /// Checks a magnitude with both signs. Rust is asked once, and its minus sign is added here.
    fn check(&mut self, magnitude: u32) -> Result<()> {
        let value = f32::from_bits(magnitude);
        self.right.clear();
        write!(self.right, "{value:?}")?;
        self.print(magnitude)?;
        self.check_equal_and_read_back(magnitude)?;
        if value.is_finite() {
            for text in [&self.rue, &self.debug] {
                ensure!(is_shortest(text, value, &mut self.scratch), "{text} is not shortest");
                if self.rue == self.debug {
                    break;
                }
            }
        }
        if !value.is_nan() {
            self.right.insert(0, '-');
        }
        self.print(magnitude | SIGN)?;
        self.check_equal_and_read_back(magnitude | SIGN)
    }
}

/// Tells whether Rust reads neither of the two shorter decimals around `text` as `value`. The numbers
/// that it reads so form an interval, so then no shorter decimal is among them.
fn is_shortest(text: &str, value: f32, scratch: &mut Vec<u8>) -> bool {
    scratch.clear();
    scratch.push(b'0');
    scratch.extend(text.as_bytes());
    let significand =
        &scratch[..text.bytes().position(|byte| byte == b'e').unwrap_or(text.len()) + 1];
    let is_significant = |&byte: &u8| byte > b'0';
    let last = significand.iter().rposition(is_significant);
    let Some(last) = last.filter(|_| last != significand.iter().position(is_significant)) else {
        return true;
    };
    let reads_back =
        |bytes: &[u8]| str::from_utf8(bytes).is_ok_and(|text| text.parse() == Ok(value));
    scratch[last] = b'0';
    let is_below_enough = reads_back(scratch);
    for digit in scratch[..last].iter_mut().rev().filter(|byte| **byte != b'.') {
        *digit = if *digit == b'9' { b'0' } else { *digit + 1 };
        if *digit != b'0' {
            break;
        }
    }
    !is_below_enough && !reads_back(scratch)
}

fn check_all(mut magnitudes: impl Iterator<Item = u32>) -> Result<()> {
    let mut texts = Texts::default();
    magnitudes.try_for_each(|magnitude| texts.check(magnitude))
}

fn check_part(part: u32) -> Result<()> {
    let (threads, size) = (thread::available_parallelism()?.get(), SIGN / PARTS);
    thread::scope(|scope| {
        let share = |first| (part * size..(part + 1) * size).skip(first).step_by(threads);
        let workers: Vec<_> =
            (0..threads).map(share).map(|share| scope.spawn(|| check_all(share))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a check does not panic"))
    })
}

fn main() -> Result<()> {
    sweep::run(vec![Sweep { name: "f32 text".into(), parts: PARTS, run: Box::new(check_part) }])
}

#[test]
fn a_sample_of_every_binade() {
    let boundaries =
        (0..=255).flat_map(|field| [0, 1, 0x7F_FFFF].map(|fraction| field << 23 | fraction));
    check_all((0..SIGN).step_by(9973).chain(boundaries)).unwrap();
}

#[test]
fn a_text_with_a_digit_to_spare_is_found() {
    let judge = |text: &str| is_shortest(text, text.parse().unwrap(), &mut Vec::new());
    assert!(["0.1", "16777216.0", "3.4028235e38", "1e-45", "1200.0"].into_iter().all(judge));
    assert!(!["0.100000001", "0.99999999", "9.9999999e-21", "1.4e-45"].into_iter().any(judge));
}
