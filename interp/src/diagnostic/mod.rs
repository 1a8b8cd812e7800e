//! Errors in a program, each with the clause that it breaks.

mod excerpt;
mod json;
mod text;

use std::fmt;

pub use text::Style;

use crate::source::{Sources, Span};

/// A place that a diagnostic points at.
#[derive(Clone, Debug)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// What to say about it, if anything.
    pub text: Option<String>,
}

/// An edit that mends an error.
#[derive(Clone, Debug)]
pub struct Fix {
    /// The advice, in words.
    pub message: String,
    /// The text to replace.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// One error. It is boxed, since it travels in many a `Result`.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

/// The parts of a [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Details {
    /// A code such as `E0206`, which has a page in the book.
    pub code: &'static str,
    /// The id of the clause that is broken.
    pub clause: &'static str,
    /// What is wrong.
    pub message: String,
    /// Where. The first is the error itself, and the others explain it.
    pub labels: Vec<Label>,
    /// Advice.
    pub helps: Vec<String>,
    /// An edit that mends it, where one is evident.
    pub fix: Option<Fix>,
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Diagnostic {
    pub(crate) fn new(
        code: &'static str,
        clause: &'static str,
        span: Span,
        message: impl Into<String>,
    ) -> Diagnostic {
        let labels = vec![Label { span, text: None }];
        Diagnostic(Box::new(Details {
            code,
            clause,
            message: message.into(),
            labels,
            helps: Vec::new(),
            fix: None,
        }))
    }

    /// Valid Rue that lies outside the core.
    pub(crate) fn unsupported(span: Span, construct: impl fmt::Display) -> Diagnostic {
        Diagnostic::new("E9100", "E:2", span, format!("unsupported: {construct}"))
            .help("this is part of Rue, but not of the core that Binade specifies")
    }

    /// Where the error is.
    pub fn span(&self) -> Span {
        self.labels[0].span
    }

    /// Says something at the error itself.
    pub(crate) fn saying(mut self, text: impl Into<String>) -> Diagnostic {
        self.0.labels[0].text = Some(text.into());
        self
    }

    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.0.labels.push(Label { span, text: Some(text.into()) });
        self
    }

    /// The same error, laid at the door of `span` instead.
    pub(crate) fn moved_to(mut self, span: Span) -> Diagnostic {
        (self.0.labels, self.0.fix) = (vec![Label { span, text: None }], None);
        self.0.helps.clear();
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.0.helps.push(help.into());
        self
    }

    pub(crate) fn help_if(mut self, help: Option<impl Into<String>>) -> Diagnostic {
        self.0.helps.extend(help.map(Into::into));
        self
    }

    pub(crate) fn fix(mut self, span: Span, replacement: impl Into<String>) -> Diagnostic {
        let replacement = replacement.into();
        self.0.fix = Some(Fix {
            message: format!("write `{}`", abbreviate(&replacement)),
            span,
            replacement,
        });
        self
    }

    /// Suggests the one of `known` that the text at the error is most like, if any is near.
    pub(crate) fn suggest<'a>(
        self,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        let near = |name: &'a str| {
            let may_be_near = written.len() <= 40 && name.len().abs_diff(written.len()) <= 2;
            let distance = may_be_near
                .then(|| strsim::osa_distance(&name.to_lowercase(), &written.to_lowercase()))?;
            (distance <= written.len() / 3).then_some((distance, name))
        };
        let span = self.span();
        match known.into_iter().filter_map(near).min() {
            Some((_, name)) => self.fix(span, name),
            None => self,
        }
    }
}

/// Source text for a message: its two ends, if it is long.
pub(crate) fn abbreviate(text: &str) -> String {
    crate::layout::shortened(text, 60)
}

/// Why a program was not accepted.
#[derive(Debug)]
pub struct Rejection {
    /// The files that were read.
    pub sources: Sources,
    /// One error for each mistake found, in the order of the source.
    pub errors: Vec<Diagnostic>,
}

impl Rejection {
    /// The errors as text for a person.
    pub fn to_text(&self, style: Style) -> String {
        self.errors
            .iter()
            .map(|error| error.to_text(&self.sources, style))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(Style::Plain))
    }
}

impl std::error::Error for Rejection {}
