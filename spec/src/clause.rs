//! Clauses, their categories and their ids.

use std::fmt;
use std::ops::Range;

use crate::Origin;

/// The ids outside 3.12:1 to 3.12:50 that mean here what they mean in the Rue project's own
/// specification.
const UPSTREAM_IDS: [&str; 14] = [
    "2.1:3", "2.1:29", "2.1:30", "3.4:3", "3.7:22", "4.2:14", "4.2:16", "4.3:3b", "4.3:3g",
    "4.13:6", "4.14:27", "8.1:7", "10.5:4", "B.2:2",
];

/// What kind of statement a clause makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// A requirement of no more particular kind.
    Normative,
    /// The form of a construct.
    Syntax,
    /// What must be rejected at compile time.
    LegalityRule,
    /// What happens at run time.
    DynamicSemantics,
    /// An explanation, which requires nothing.
    Informative,
    /// An illustration, which requires nothing.
    Example,
}

impl Category {
    const NAMES: [(Category, &str); 6] = [
        (Category::Normative, "normative"),
        (Category::Syntax, "syntax"),
        (Category::LegalityRule, "legality-rule"),
        (Category::DynamicSemantics, "dynamic-semantics"),
        (Category::Informative, "informative"),
        (Category::Example, "example"),
    ];

    pub(crate) fn from_name(name: &str) -> Option<Category> {
        Self::NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    /// Whether a clause of this category binds an implementation.
    pub fn is_requirement(self) -> bool {
        !matches!(self, Category::Informative | Category::Example)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

/// One numbered statement of the specification.
#[derive(Clone, Debug)]
pub struct Clause {
    /// The permanent id, such as `3.12:7`.
    pub id: String,
    /// What kind of statement it is.
    pub category: Category,
    /// Its Markdown, without examples and notes.
    pub text: String,
    /// Where its marker stands.
    pub origin: Origin,
    /// What follows the marker on its page, with examples and notes.
    pub range: Range<usize>,
}

impl Clause {
    /// The first paragraph on one line, which is what a diagnostic quotes.
    pub fn summary(&self) -> String {
        let paragraph = self.text.split("\n\n").next().unwrap_or_default();
        paragraph.replace("**", "").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether the Rue project's specification has this id with this meaning. Every other id is the
    /// book's own, even under one of upstream's section numbers.
    pub fn is_upstream(&self) -> bool {
        let number = self.id.strip_prefix("3.12:").and_then(|number| number.parse().ok());
        matches!(number, Some(1..=50)) || UPSTREAM_IDS.contains(&self.id.as_str())
    }
}

/// A key that sorts clause ids and section numbers into reading order: `3.2` before `3.12`, `4.3`
/// before `4.3a`, and appendices last.
pub fn id_order(id: &str) -> Vec<(u32, String)> {
    let part = |part: &str| {
        let (number, letters) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        (number.parse().unwrap_or(u32::MAX), letters.to_owned())
    };
    id.split(['.', ':']).map(part).collect()
}
