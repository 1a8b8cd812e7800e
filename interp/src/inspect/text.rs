//! What `:bits` and `:formats` write.

use binade_softfloat::{Env, Flags};

use super::{Field, Grid, Inspection, Number, Reading, Role, formats, read};
use crate::layout::{Ink, Screen, shortened};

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
        text += &screen.paragraph(&heading, &field.meaning);
        let room = screen.width.saturating_sub(column).max(32);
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
                        let fits = |digits: &String| digits.chars().count() <= 21;
                        (1..=20)
                            .rev()
                            .map(|count| value.digits(count))
                            .find(fits)
                            .unwrap_or_default()
                    }
                    Some(value) if value.is_zero() && !number.to_string().starts_with('-') => {
                        "0".to_owned()
                    }
                    _ => shortened(&number.to_string(), 21),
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
    screen.table("", &rows)
}
