//! Why a program got the number that it did: the text of `:why` and of `binade run --trace`.
//!
//! A [`Recorder`] is told of each float operation, and does it again over the real numbers
//! (`meaning`), starting from the literals as they are written. Each float then has a `shadow`: its
//! true value, and how its error is shared among the places that rounded. Each `site` in the source
//! keeps a summary of its steps and of what it has to `decide`. `verdict`, `causes`, `names` and `steps`
//! write the parts of a report.

mod causes;
mod decide;
mod enclose;
mod kernel;
mod meaning;
mod names;
mod record;
mod shadow;
mod site;
mod steps;
mod verdict;

use std::collections::BTreeSet;

pub use record::{LIVE_VALUES, OPERATIONS, Recorder};
use shadow::{SiteId, Traced};
use site::{Decision, Site};

use crate::inspect::{Grid, Number};
use crate::layout::{Ink, Screen, abridged, counted, grouped, printable, shortened};
use crate::real::{Real, Rough};
use crate::{Datum, Sources, Span, Style};

/// The most floats of one aggregate that are explained.
const PARTS_EXPLAINED: usize = 3;
/// The most places that print floats that a trace explains.
const PRINTS_EXPLAINED: usize = 20;

/// Writes the parts of a report.
struct Report<'a> {
    sites: &'a [Site],
    sources: &'a Sources,
    screen: Screen,
}

impl Report<'_> {
    /// The source at `span`, on one line of at most `limit` characters.
    fn source(&self, span: Span, limit: usize) -> String {
        let words: Vec<&str> =
            self.sources.text(span).trim_end_matches(';').split_whitespace().collect();
        printable(&shortened(&words.join(" "), limit))
    }

    /// What a table calls a site.
    fn label(&self, site: &Site, limit: usize) -> String {
        match self.sources.text(site.span).split_once('(').filter(|_| site.is_in_kernel) {
            Some((kernel, _)) if kernel.starts_with("@lane_") => {
                format!("{} in {}", site.name, printable(kernel.trim_end()))
            }
            _ => self.source(site.span, limit),
        }
    }

    /// The file and the line of `span`. An entry that was typed has no file.
    fn place(&self, span: Span) -> Option<String> {
        let file = self.sources[span.file].path.file_name()?.to_string_lossy();
        let file = printable(&file);
        (!file.starts_with('<')).then(|| format!("{file}:{}", self.sources.position(span).line))
    }

    /// The source at `span` and its place, for use in a sentence.
    fn quote(&self, span: Span) -> String {
        let place = self.place(span).map(|place| format!(" ({place})")).unwrap_or_default();
        format!("`{}`{place}", self.source(span, 40))
    }

    /// A paragraph under a word that names it.
    fn note(&self, name: &str, text: &str) -> String {
        self.screen.paragraph(
            "",
            &format!("{} {text}", self.screen.paint(Ink::Yellow, format!("{name}:"))),
        )
    }

    /// The sites that the values rest on.
    fn behind<'v>(&self, values: impl IntoIterator<Item = &'v Traced>) -> BTreeSet<SiteId> {
        let mut waiting: Vec<SiteId> =
            values.into_iter().filter_map(|value| value.shadow.site).collect();
        let mut found = BTreeSet::new();
        while let Some(site) = waiting.pop() {
            if found.insert(site) {
                waiting.extend(&self.sites[site].sources);
            }
        }
        found
    }

    /// The first decision that rounding changed at each site.
    fn changes(&self) -> Vec<&Decision> {
        let mut changes: Vec<_> =
            self.sites.iter().filter_map(|site| site.first_change.as_ref()).collect();
        changes.sort_by_key(|decision| decision.order);
        changes
    }
}

/// How many digits show a value of `number`'s format with a few to spare.
fn digits_for(number: Number) -> usize {
    (Grid::of(number.format).decimal_digits() + 5).max(12)
}

/// `count`, or for a wide format no more digits than it takes to see `error` in `value`.
fn digits_apart(count: usize, value: &Real, error: Rough) -> usize {
    if error.is_zero() || value.sign().is_none_or(|sign| sign.is_eq()) {
        return count;
    }
    let agreeing = value.decimal_exponent() - Real::from(error).decimal_exponent();
    count.min(agreeing.max(34) as usize + 6)
}

/// What a program prints for `number`, abridged if that is very long.
fn shown(number: Number) -> String {
    abridged(&number.as_printed())
}

/// Whether a decision gave `value`. It knows `Ordering.Less` as `less`.
fn is_outcome(value: &Datum, outcome: &str) -> bool {
    value.to_string().trim_prefix("Ordering.").eq_ignore_ascii_case(outcome)
}

/// The floats within `datum`, each with the path to it.
pub(crate) fn floats<'d>(path: &str, datum: &'d Datum) -> Vec<(String, &'d crate::Float)> {
    match datum {
        Datum::Float(float) => vec![(path.to_owned(), float)],
        Datum::Array { elements, .. } => {
            let within = |(index, element)| floats(&format!("{path}[{index}]"), element);
            elements.iter().enumerate().flat_map(within).collect()
        }
        Datum::Record { fields, .. } => {
            let within = |(index, (name, field)): (usize, &'d (String, Datum))| match name.as_str()
            {
                "" => floats(&format!("{path}.{index}"), field),
                name => floats(&format!("{path}.{name}"), field),
            };
            fields.iter().enumerate().flat_map(within).collect()
        }
        _ => Vec::new(),
    }
}

impl Recorder {
    fn limits(&self, report: &Report) -> Option<String> {
        self.is_cut_short.then(|| {
            let text = format!(
                "the run was too long to follow to its end. The limits are {} float operations, {} floats at once and, in the REPL, {} instructions.",
                grouped(OPERATIONS),
                grouped(LIVE_VALUES as u64),
                grouped(crate::limits::TRACED_STEPS),
            );
            report.note("Cut short", &text)
        })
    }

    /// Explains the values of the last entry, each of which has a name unless it is the entry's result.
    /// It has none if it `trapped`.
    pub(crate) fn explain(
        &self,
        values: &[(&str, &Datum)],
        trapped: Option<Span>,
        sources: &Sources,
        screen: Screen,
    ) -> String {
        let report = Report { sites: &self.sites, sources, screen };
        let parts = values.iter().flat_map(|(name, datum)| floats(name, datum));
        let mut parts: Vec<_> = parts.map(|(path, float)| (path, self.traced(float))).collect();
        let all = parts.len();
        if all > PARTS_EXPLAINED {
            parts.sort_by(|(_, left), (_, right)| {
                right.relative_error().total_cmp(left.relative_error())
            });
            parts.truncate(PARTS_EXPLAINED);
        }

        let mut sections = Vec::new();
        let mut sites = report.behind(parts.iter().map(|(_, traced)| traced));
        // A result that is not a float is explained by the decision that it is, or else by the first
        // decision that rounding changed.
        let is_result = |decision: &&Decision| {
            let span = self.sites[decision.site].span;
            let rest = &sources[span.file].text[span.end as usize..];
            let is_last = rest
                .split("//")
                .next()
                .unwrap_or(rest)
                .trim_matches([' ', '\n', ')', ';'])
                .is_empty();
            match trapped {
                Some(trap) => trap.file == span.file && trap.range().contains(&span.range().start),
                None => {
                    is_last
                        && matches!(values, [(_, value)] if is_outcome(value, &decision.outcome))
                }
            }
        };
        let direct = self.last_decision.as_ref().filter(is_result).filter(|_| all == 0);
        let mut changes = report.changes();
        let decision = direct.or(changes.first().copied().filter(|_| all == 0));
        if let Some(decision) = decision {
            sites.extend(report.behind(&decision.operands).into_iter().chain([decision.site]));
        }
        changes.retain(|change| decision.is_none_or(|decision| decision.order != change.order));

        match decision {
            Some(decision) if direct.is_some() => sections.push(report.decision(decision, None)),
            Some(decision) => {
                sections.push(report.decision(decision, Some(report.changed(decision))))
            }
            None if all == 0 && !self.is_cut_short => {
                let decisions =
                    (0..self.sites.len()).filter(|&site| self.sites[site].first_decision.is_some());
                sites.extend(report.behind(&self.last_value).into_iter().chain(decisions));
                sections.push(report.unchanged(self.last_value.as_ref()));
            }
            None => {}
        }
        for (path, traced) in &parts {
            let heading = (!path.is_empty()).then(|| screen.paint(Ink::Bold, path) + "\n");
            sections.push(
                heading.unwrap_or_default()
                    + &report.value(traced, !changes.is_empty(), self.is_cut_short),
            );
        }
        if all > parts.len() {
            let text = format!(
                "These have the largest errors of the first {all} floats. Name another to see it."
            );
            sections.push(screen.paragraph("", &text));
        }
        sections.push(report.branches(&changes));
        sections.extend(self.limits(&report));
        sites.extend((0..self.sites.len()).filter(|_| self.is_cut_short));
        sections.push(report.steps(&sites, 24));
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    /// Explains each float that a program printed and each decision that rounding changed, and lists
    /// every step.
    pub fn to_text(&self, sources: &Sources, style: Style) -> String {
        self.summary(sources, Screen::new(style))
    }

    pub(crate) fn summary(&self, sources: &Sources, screen: Screen) -> String {
        let report = Report { sites: &self.sites, sources, screen };
        let changes = report.changes();
        let mut sections = Vec::new();
        for (&span, (traced, times)) in self.printed.iter().take(PRINTS_EXPLAINED) {
            let last = if *times > 1 {
                format!(", the last of {}", grouped(*times))
            } else {
                String::new()
            };
            let heading = screen.paint(Ink::Bold, report.quote(span) + &last);
            sections
                .push(format!("{heading}\n{}", report.value(traced, !changes.is_empty(), false)));
        }
        if self.printed.len() > PRINTS_EXPLAINED {
            let more = counted((self.printed.len() - PRINTS_EXPLAINED) as u64, "more place");
            sections.push(format!("Not shown: {more} where a float is printed.\n"));
        }
        match changes.split_first() {
            Some((first, later)) => {
                sections.extend([
                    report.decision(first, Some(report.changed(first))),
                    report.branches(later),
                ]);
            }
            None if self.printed.is_empty() && !self.is_cut_short => {
                sections.push(report.unchanged(self.last_value.as_ref()))
            }
            None => {}
        }
        sections.extend(self.limits(&report));
        sections.push(report.steps(&(0..self.sites.len()).collect(), 500));
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }
}
