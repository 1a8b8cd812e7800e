//! The lines of a file that a diagnostic shows, cut to a readable size and safe for a terminal.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::Label;
use crate::layout::printable;
use crate::source::SourceFile;

/// On a long line, only this many bytes on each side of a label's ends are shown.
const MARGIN: usize = 60;

/// A text with the same line numbers as the file, in which the lines without a label are empty.
pub struct Excerpt {
    name: String,
    text: String,
    /// The true column of the first label, which cutting may have moved.
    column: usize,
    pub labels: Vec<LabeledSpan>,
}

impl Excerpt {
    /// `labels` must all be in `file`. One that covers several lines is shown on its first.
    pub fn new(file: &SourceFile, labels: &[&Label]) -> Excerpt {
        let line_end = |offset: usize| {
            file.text[offset..].find(['\n', '\r']).map_or(file.text.len(), |end| offset + end)
        };
        let ends = |label: &Label| {
            let range = label.span.range();
            [range.start, range.end.min(line_end(range.start))]
        };
        let mut marks: Vec<usize> = labels.iter().flat_map(|label| ends(label)).collect();
        marks.sort_unstable();
        marks.dedup();

        let (mut text, mut moved, mut line) = (String::new(), Vec::new(), 1);
        let append = |text: &mut String, part: &str, keep_start: bool, keep_end: bool| {
            let head = part.floor_char_boundary(if keep_start { MARGIN } else { 0 });
            let tail = part.ceil_char_boundary(part.len().saturating_sub(if keep_end {
                MARGIN
            } else {
                0
            }));
            let shown = if tail > head + MARGIN {
                [&part[..head], "…", &part[tail..]]
            } else {
                [part, "", ""]
            };
            *text += &printable(&shown.concat());
        };
        for same_line in marks.chunk_by(|&earlier, &later| later <= line_end(earlier)) {
            let number = file.position(same_line[0]).line;
            text += &"\n".repeat(number - line);
            line = number;
            let mut from = file.line_start(same_line[0]);
            for &mark in same_line {
                append(&mut text, &file.text[from..mark], mark != same_line[0], true);
                moved.push(text.len());
                from = mark;
            }
            append(&mut text, &file.text[from..line_end(from)], true, false);
            // An empty label at the end of the line needs something to point at.
            text.extend(labels.iter().any(|label| ends(label)[0] == line_end(from)).then_some(' '));
        }

        let place = |(index, label): (usize, &&Label)| {
            let [start, end] =
                ends(label).map(|mark| moved[marks.partition_point(|&other| other < mark)]);
            let make = if index == 0 {
                LabeledSpan::new_primary_with_span
            } else {
                LabeledSpan::new_with_span
            };
            make(label.text.as_deref().map(printable), start..end)
        };
        // miette would push the labels of an expression's parts to the end of its underline.
        let is_drawn = |&(index, label): &(usize, &&Label)| {
            let [start, end] = ends(label);
            let is_part = |part: &&Label| (start..end).contains(&ends(part)[0]);
            label.text.is_some() || index > 0 || !labels[1..].iter().any(is_part)
        };
        Excerpt {
            name: printable(&file.path.to_string_lossy()),
            column: file.position(labels[0].span.start as usize).column - 1,
            labels: labels.iter().enumerate().filter(is_drawn).map(place).collect(),
            text,
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let start = self.text[..span.offset()].rfind('\n').map_or(0, |end| end + 1);
        let end = span.offset() + span.len();
        let end = self.text[end..].find('\n').map_or(self.text.len(), |length| end + length);
        let [line, line_count] =
            [..start, ..end].map(|before| self.text[before].matches('\n').count());
        let data = &self.text.as_bytes()[start..end];
        let contents = MietteSpanContents::new_named(
            self.name.clone(),
            data,
            (start..end).into(),
            line,
            self.column,
            line_count - line + 1,
        );
        Ok(Box::new(contents))
    }
}
