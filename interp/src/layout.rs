//! Colours, tables and paragraphs, for text that a person reads.

use std::fmt::Display;

use textwrap::core::display_width;

use crate::Style;

/// The fewest columns in which text is wrapped.
const LEAST_ROOM: usize = 20;

/// A colour or a weight. Its value is its ANSI code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34,
    Magenta = 35,
    Cyan = 36,
}

/// What text is written for.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// Whether it has colours.
    pub style: Style,
    /// The columns at which paragraphs wrap.
    pub width: usize,
}

impl Screen {
    /// A screen of 80 columns.
    pub fn new(style: Style) -> Screen {
        Screen { style, width: 80 }
    }

    pub(crate) fn paint(self, ink: Ink, text: impl Display) -> String {
        match (self.style, text.to_string()) {
            (Style::Coloured, text) if !text.is_empty() => {
                format!("\x1b[{}m{text}\x1b[0m", ink as u8)
            }
            (_, text) => text,
        }
    }

    /// Wraps `text` after `heading`, with its later lines under its first. A no-break space holds
    /// its words together, and is written as a plain one.
    pub(crate) fn paragraph(self, heading: &str, text: &str) -> String {
        let indent = " ".repeat(display_width(heading));
        let options =
            textwrap::Options::new(self.width.clamp(indent.len() + LEAST_ROOM, indent.len() + 120))
                .initial_indent(heading)
                .subsequent_indent(&indent)
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .break_words(false);
        textwrap::fill(text, options).replace('\u{a0}', " ") + "\n"
    }

    /// As [`paragraph`](Self::paragraph), but if `heading` leaves little room, `text` goes under it.
    pub(crate) fn item(self, indent: &str, heading: &str, text: &str) -> String {
        let longest_word = text.split(' ').map(display_width).max().unwrap_or(0);
        let needs = display_width(text).min(LEAST_ROOM).max(longest_word.min(LEAST_ROOM + 4));
        match display_width(heading) + needs <= self.width {
            true => self.paragraph(heading, text),
            false => format!(
                "{}\n{}",
                heading.trim_end(),
                self.paragraph(&format!("{indent}    "), text)
            ),
        }
    }

    /// Lines up the cells of `rows`. The last cell of a row sets no column's width, and is an
    /// [`item`](Self::item).
    pub(crate) fn table(self, indent: &str, rows: &[Vec<String>]) -> String {
        let width = |column: usize| {
            let cells = rows.iter().filter(|row| column + 1 < row.len());
            cells.map(|row| display_width(&row[column])).max().unwrap_or(0)
        };
        let widths: Vec<usize> =
            (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
        let line = |row: &Vec<String>| {
            let Some((last, cells)) = row.split_last() else { return "\n".to_owned() };
            let cells = cells.iter().zip(&widths).filter(|&(_, &width)| width > 0);
            let heading = cells.fold(indent.to_owned(), |heading, (cell, width)| {
                heading + cell + &" ".repeat(width + 2 - display_width(cell))
            });
            let line = if last.is_empty() { heading } else { self.item(indent, &heading, last) };
            line.trim_end().to_owned() + "\n"
        };
        rows.iter().map(line).collect()
    }
}

/// `12,345`
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `1 step`, `12,345 steps`
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `text`, or its two ends if it has more than `limit` characters. They end at spaces, if any are near.
pub fn shortened(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.to_owned();
    }
    let offset = |characters| text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at);
    let (head, tail) =
        (&text[..offset(limit - limit / 3 - 1)], &text[offset(length - limit / 3)..]);
    let head = head.rfind(' ').filter(|&at| at > head.len() / 2).map_or(head, |at| &head[..=at]);
    let tail = tail.find(' ').filter(|&at| at < tail.len() / 2).map_or(tail, |at| &tail[at..]);
    format!("{head}…{tail}")
}

/// A number, with the middle of a very long significand left out: `0.333[140 digits]229…`.
pub fn abridged(number: &str) -> String {
    const HEAD: usize = 16;
    const TAIL: usize = 12;
    let significand = number.split('e').next().unwrap_or(number);
    let digits: Vec<usize> =
        significand.match_indices(|digit: char| digit.is_ascii_digit()).map(|(at, _)| at).collect();
    let (start, end) = match digits.len() {
        ..=50 => return number.to_owned(),
        length => (digits[HEAD], digits[length - TAIL]),
    };
    // The point stays in sight.
    let runs = number[start..end].split('.').map(|run| match run.len() {
        ..10 => run.to_owned(),
        length => format!("[{length}\u{a0}digits]"),
    });
    format!("{}{}{}", &number[..start], runs.collect::<Vec<_>>().join("."), &number[end..])
}

/// `text`, with a replacement character for each control character and each that reorders text.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character: char| {
        matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || character.is_control() && character != '\t'
    };
    text.replace(is_unsafe, "\u{fffd}")
}
