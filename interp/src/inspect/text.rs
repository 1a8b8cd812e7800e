//! What `:bits` and `:formats` write, and `:explain` for a format.

use binade_softfloat::catalogue::Format;
use binade_softfloat::{Env, Flags, Rounding};

use super::{Field, Grid, Inspection, Number, Reading, Role, formats, read};
use crate::layout::{Ink, Screen, shortened};
use crate::real::Real;

/// The names of the exceptions of IEEE 754 among `flags`, the gravest first.
pub fn flag_names(flags: Flags) -> Vec<String> {
    let mut names: Vec<String> = (flags & Flags::IEEE).names().map(str::to_lowercase).collect();
    names.reverse();
    names
}

fn ink(field: &Field) -> Ink {
    match field.role {
        Role::Sign => Ink::Blue,
        Role::Exponent => Ink::Green,
        Role::Significand => Ink::Magenta,
    }
}

/// Draws fields side by side, each under a line that leads to its meaning. The last may wrap.
fn draw(fields: &[Field], screen: Screen) -> String {
    let (mut text, mut stems, mut bits) = (String::new(), "  ".to_owned(), "  ".to_owned());
    let mut column = 2;
    for field in fields {
        let paint = |text: &str| screen.paint(ink(field), text);
        let heading = format!("{stems}{} ", paint(&format!("┌ {}:", field.name)));
        text += &screen.item(&stems, &heading, &field.meaning);
        let room = screen.width.saturating_sub(column).max(16);
        let length = field.digits.len();
        let lines = field.digits.as_bytes().chunks(length.div_ceil(length.div_ceil(room)));
        let lines: Vec<String> = lines.map(|line| paint(&String::from_utf8_lossy(line))).collect();
        bits += &(lines.join(&format!("\n{:column$}", "")) + " ");
        stems += &(paint("│") + &" ".repeat(field.digits.len()));
        column += field.digits.len() + 1;
    }
    text + bits.trim_end() + "\n"
}

impl Inspection {
    /// The fields drawn apart, and then the other facts.
    pub(crate) fn to_text(&self, screen: Screen) -> String {
        let groups = self.fields.chunk_by(|_, next| next.role != Role::Sign);
        let drawings: Vec<String> = groups.map(|fields| draw(fields, screen)).collect();
        let neighbours = [("below", self.below), ("above", self.above)]
            .into_iter()
            .filter_map(|(label, next)| Some((label, next?.as_printed())));
        let rows = self.rows().into_iter().chain(neighbours);
        let rows: Vec<_> =
            rows.map(|(label, text)| vec![screen.paint(Ink::Dim, label), text]).collect();
        format!("{}\n{}", drawings.join("\n"), screen.table("  ", &rows))
    }
}

/// What `:formats` starts from.
#[derive(Clone, Copy)]
pub enum Original<'a> {
    /// A number as it is written.
    Text(&'a str),
    /// A value that some format already holds.
    Number(Number),
}

/// A table of what `original` becomes in each format.
pub fn in_every_format(original: Original, env: &Env, screen: Screen) -> String {
    let heading = ["format", "precision", "holds", "error", "relative", "flags"];
    let mut rows = vec![heading.map(|title| screen.paint(Ink::Dim, title)).to_vec()];
    let room = if screen.width < 58 { 13 } else { 21 };
    for (name, format) in formats() {
        let reading = match original {
            Original::Text(text) => read(format, text, env),
            Original::Number(number) => number
                .convert(format, env)
                .map(|converted| Reading::new(converted, number.value().as_ref())),
        };
        let mut row = vec![screen.paint(Ink::Yellow, name), Grid::of(format).described()];
        match reading {
            Ok(Reading { number, flags, error }) => {
                let holds = match number.value() {
                    Some(value) if !value.is_zero() && value.is_exact() => {
                        let fits = |digits: &String| digits.chars().count() <= room;
                        (1..=20)
                            .rev()
                            .map(|count| value.digits(count))
                            .find(fits)
                            .unwrap_or_else(|| value.digits(1))
                    }
                    Some(value) if value.is_zero() && !number.is_sign_negative() => "0".to_owned(),
                    _ => shortened(&number.to_string(), room),
                };
                let (absolute, relative) = match error {
                    Some(error) if error.absolute == "0" => {
                        (screen.paint(Ink::Green, "exact"), None)
                    }
                    Some(error) => (error.absolute, error.relative),
                    None => (String::new(), None),
                };
                let flags = screen.paint(Ink::Red, flag_names(flags - Flags::INEXACT).join(" "));
                row.extend([holds, absolute, relative.unwrap_or_default(), flags]);
            }
            Err(error) => row.push(error.to_string()),
        }
        rows.push(row);
    }
    // A narrow screen goes without the relative error, then the precision, and then the flags.
    for (column, least_width) in [(4, 79), (1, 69), (5, 50)] {
        let cells = rows.iter_mut().filter_map(|row| row.get_mut(column));
        cells.filter(|_| screen.width < least_width).for_each(String::clear);
    }
    screen.table("", &rows)
}

/// The size, the precision and the range of a format that is not an integer type.
pub fn described(format: Format, screen: Screen) -> String {
    let grid = Grid::of(format);
    let extreme = |text, rounding| {
        Number::parse(format, text, &Env::IEEE.with_rounding(rounding)).ok()?.0.value()
    };
    let values = [
        ("ulp of 1", Some(grid.ulp(&Real::from(1)))),
        ("greatest", extreme("1e999999999", Rounding::TowardZero)),
        ("least normal", Some(Real::from(1).scaled(grid.radix, grid.emin))),
        ("least positive", extreme("1e-999999999", Rounding::TowardPositive)),
    ];
    let values = values.into_iter().filter_map(|(label, value)| Some((label, value?.digits(17))));
    let sizes = [("width", format!("{} bits", format.width())), ("precision", grid.described())];
    let rows = sizes.into_iter().chain(values).map(|(label, text)| vec![label.to_owned(), text]);
    screen.table("  ", &rows.collect::<Vec<_>>())
}
