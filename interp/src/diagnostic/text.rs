//! Diagnostics as text for a person.

use std::fmt;

use binade_spec::Spec;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::Diagnostic;
use super::excerpt::Excerpt;
use crate::layout::{Screen, printable};
use crate::source::Sources;

/// Whether text has colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// No escape sequences.
    Plain,
    /// ANSI colours.
    Coloured,
}

impl Diagnostic {
    /// The clause's id and its rule.
    pub(super) fn quotation(&self) -> String {
        let rule = Spec::embedded().clause(self.clause).map(binade_spec::Clause::summary);
        format!("clause {}: {}", self.clause, rule.unwrap_or_default())
    }

    /// The clause's address, if that of the book is configured.
    pub(super) fn url(&self) -> Option<String> {
        Spec::embedded().clause_url(self.clause)
    }

    pub(super) fn advice(&self) -> impl Iterator<Item = &str> {
        self.fix.iter().map(|fix| &fix.message).chain(&self.helps).map(String::as_str)
    }

    /// The message, the source that it is about, any advice, and the clause.
    pub fn to_text(&self, sources: &Sources, style: Style) -> String {
        self.on_screen(sources, Screen { style, width: 100 })
    }

    pub(crate) fn on_screen(&self, sources: &Sources, screen: Screen) -> String {
        let theme = match screen.style {
            Style::Plain => GraphicalTheme::unicode_nocolor(),
            Style::Coloured => GraphicalTheme::unicode(),
        };
        let (error, help) = (theme.styles.error, theme.styles.help);
        let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(0);
        let message = printable(&self.message);
        // The first line has the upstream compiler's form. A trap has no code, and its line is its message.
        let mut text = match self.code {
            "" => format!("{message}\n"),
            code => format!("{} {message}\n", error.style(format!("error: [{code}]:"))),
        };
        let mut labels: Vec<_> = self.labels.iter().collect();
        labels.sort_by_key(|label| (label.span.file != self.span().file, label.span.file));
        for same_file in labels.chunk_by(|a, b| a.span.file == b.span.file) {
            let mut drawn = String::new();
            let snippet = Snippet(Excerpt::new(&sources[same_file[0].span.file], same_file));
            handler.render_report(&mut drawn, &snippet).expect("a string accepts any text");
            // miette opens with a line for the message, which is written above.
            text.extend(drawn.trim_start().split_inclusive('\n').skip(1));
        }
        let advice = self.advice().map(|advice| ("help: ", advice.to_owned()));
        for (heading, note) in advice.chain([("", self.quotation())]) {
            let note = format!("{}{}", help.style(heading), printable(&note));
            let options = textwrap::Options::new(screen.width.clamp(30, 100))
                .initial_indent("  ")
                .subsequent_indent("      ")
                .break_words(false);
            text.extend([textwrap::fill(&note, options).as_str(), "\n"]);
        }
        // An address is never wrapped, so that a terminal can follow it.
        text.extend(self.url().map(|url| format!("  {}{url}\n", help.style("see: "))));
        text
    }
}

/// What miette draws: labelled source, and nothing else.
struct Snippet(Excerpt);

impl fmt::Debug for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.labels.fmt(f)
    }
}

impl fmt::Display for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("source")
    }
}

impl std::error::Error for Snippet {}

impl miette::Diagnostic for Snippet {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.0)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.0.labels.iter().cloned()))
    }
}
