//! A rough division of a file into tokens, for the two jobs that have no tree to work on: refusing a
//! file that is past a limit, and describing a syntax error.

use crate::source::{FileId, Span};

#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    /// Empty at the end of the file.
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self, file: FileId) -> Span {
        Span::new(file, self.start..self.end())
    }

    pub fn is_number(self) -> bool {
        self.text
            .strip_prefix('.')
            .unwrap_or(self.text)
            .starts_with(|first: char| first.is_ascii_digit())
    }
}

const LONG_OPERATORS: [&str; 23] = [
    "<<=", ">>=", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "::", "..", "/*",
];

#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    offset: usize,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The offset of the first byte from `start` on that fails `test`.
fn skip(bytes: &[u8], start: usize, test: impl Fn(u8) -> bool) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| test(byte)).count()
}

/// The length of the quoted text that opens at `start`, or of its line if it is not closed.
fn quoted(bytes: &[u8], start: usize) -> usize {
    let mut escaped = false;
    for (offset, &byte) in bytes.iter().enumerate().skip(start + 1) {
        match byte {
            b'\n' | b'\r' => return offset,
            _ if byte == bytes[start] && !escaped => return offset + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    bytes.len()
}

/// The length of what the grammar's `irregular_number` matches.
fn number(bytes: &[u8]) -> usize {
    let digit = |byte: u8| byte.is_ascii_digit() || byte == b'_';
    if bytes.starts_with(b"0x") {
        let end = skip(bytes, 2, |byte| byte.is_ascii_hexdigit() || b"_.".contains(&byte));
        if let [b'p' | b'P', b'+' | b'-', ..] = bytes[end..] {
            return skip(bytes, end + 2, |byte| is_word_byte(byte) || byte == b'.');
        }
    }
    let mut end = skip(bytes, 1, digit);
    if bytes.get(end) == Some(&b'.') {
        end = skip(bytes, end + 1, digit);
    }
    if let [b'e' | b'E', b'+' | b'-', ..] = bytes[end..] {
        end += 2;
    }
    skip(bytes, end, |byte| is_word_byte(byte) || byte == b'.')
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Tokens<'a> {
        Tokens {
            text,
            offset: text.strip_prefix('\u{feff}').map_or(0, |rest| text.len() - rest.len()),
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        let mut start = self.offset;
        loop {
            start = skip(bytes, start, |byte| b" \t\r\n".contains(&byte));
            if !bytes[start..].starts_with(b"//") {
                break;
            }
            start = skip(bytes, start, |byte| !b"\r\n".contains(&byte));
        }
        let rest = &self.text[start..];
        let follows_operand =
            bytes[..start].last().is_some_and(|&byte| is_word_byte(byte) || b")]".contains(&byte));
        let length = match *rest.as_bytes() {
            [] => return None,
            [b'"', ..] => quoted(rest.as_bytes(), 0),
            [b'b', b'\'', ..] => quoted(rest.as_bytes(), 1),
            [b'0'..=b'9', ..] => number(rest.as_bytes()),
            [b'.', b'0'..=b'9', ..] if !follows_operand => number(rest.as_bytes()),
            [first, ..] if is_word_byte(first) || first == b'@' => {
                skip(rest.as_bytes(), 1, is_word_byte)
            }
            [b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';', ..] => 1,
            _ => LONG_OPERATORS
                .iter()
                .find(|long| rest.starts_with(**long))
                .map_or(rest.ceil_char_boundary(1), |long| long.len()),
        };
        self.offset = start + length;
        Some(Token { text: &rest[..length], start })
    }
}
