//! Cross-references, which the text writes as plain words.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Something that the text can point at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    /// A clause, written `3.12:7`.
    Clause(String),
    /// An error page, written `E0206`.
    Error(String),
    /// A section or chapter, written `§8.1`.
    Section(String),
}

impl Reference {
    /// Each reference in a run of prose, with its place.
    pub fn find_all(prose: &str) -> impl Iterator<Item = (Range<usize>, Reference)> {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
            let section = r"(?:\d+|[A-Z])(?:\.\d+[a-z]?)?";
            Regex::new(&format!(r"§{section}\b|\b{section}:\d+[a-z]?\b|\bE\d{{4}}\b"))
                .expect("a valid pattern")
        });
        // Most runs have no digit, and the pattern is slow beside this test.
        let prose =
            if prose.contains(|c: char| c.is_ascii_digit() || c == '§') { prose } else { "" };
        PATTERN.find_iter(prose).map(|found| (found.range(), Reference::new(found.as_str())))
    }

    /// Reads a reference by its form. The `§` of a section may be left out.
    pub fn new(word: &str) -> Reference {
        let is_code = word.len() == 5
            && word.strip_prefix('E').is_some_and(|digits| digits.parse::<u16>().is_ok());
        if word.contains(':') {
            Reference::Clause(word.to_owned())
        } else if is_code {
            Reference::Error(word.to_owned())
        } else {
            Reference::Section(word.trim_start_matches('§').to_owned())
        }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reference::Clause(name) | Reference::Error(name) => f.write_str(name),
            Reference::Section(number) => write!(f, "§{number}"),
        }
    }
}
