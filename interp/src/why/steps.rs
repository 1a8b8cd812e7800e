//! The table of steps, in the order in which they first ran. A loop has a row for each of its lines.

use std::collections::{BTreeMap, BTreeSet};

use binade_softfloat::Flags;

use super::shadow::SiteId;
use super::site::{STEPS_KEPT, Site, Step};
use super::{Report, digits_for};
use crate::inspect::flag_names;
use crate::layout::{Ink, counted, grouped, shortened};
use crate::real::{Real, Rough};

/// The room that the columns after the first need for an `f64`.
const OTHER_COLUMNS: usize = 58;

/// The most that is shown of the digits on which an exact and a rounded result agree.
const SAME_DIGITS: usize = 40;

/// One entry of the table.
enum Row<'a> {
    Step(&'a Site, &'a Step),
    /// The sites on one line that ran many times.
    Folded(Vec<&'a Site>),
    Decision(&'a Site),
}

impl Report<'_> {
    /// The cells of a step: the exact result and, if it differs, the rounded one beneath it.
    fn step_cells(&self, step: &Step) -> Vec<[String; 2]> {
        let count =
            step.operands.iter().copied().map(digits_for).fold(digits_for(step.result), usize::max);
        let value = step.result.value();
        let rounded = match &value {
            Some(value) if value.is_exact() && !value.is_zero() => value.digits(count),
            Some(value) if value.is_zero() && !step.result.to_string().starts_with('-') => {
                "0".to_owned()
            }
            _ => step.result.as_printed(),
        };
        match step.exact.as_ref().filter(|exact| exact.is_known()) {
            Some(exact) if !step.error.is_zero() || value.is_none() => {
                let exact = exact.digits(count);
                let same = exact.chars().zip(rounded.chars()).take_while(|(x, y)| x == y);
                let (same, different) =
                    rounded.split_at(same.map(|(digit, _)| digit.len_utf8()).sum());
                let start = shortened(same, SAME_DIGITS);
                let exact = start.clone() + &exact[same.len()..];
                let rounded = start + &self.screen.paint(Ink::Red, different);
                vec![["=".to_owned(), exact], ["→".to_owned(), rounded]]
            }
            Some(_) if !step.flags.contains(Flags::INEXACT) => vec![["=".to_owned(), rounded]],
            _ => vec![["→".to_owned(), rounded]],
        }
    }

    fn row_lines(&self, row: &Row) -> Vec<Vec<String>> {
        let (site, step, flags, mut cells) = match *row {
            Row::Step(site, step) => (site, Some(step), step.flags, self.step_cells(step)),
            Row::Decision(site) => {
                let outcome = site.first_decision.as_ref().map(|decision| decision.outcome.clone());
                let cell = match site.runs {
                    1 => ["=".to_owned(), outcome.unwrap_or_default()],
                    runs => [
                        String::new(),
                        format!("{}, {} changed", counted(runs, "run"), grouped(site.changes)),
                    ],
                };
                (site, None, Flags::NONE, vec![cell])
            }
            Row::Folded(ref sites) => {
                let steps = sites.iter().filter_map(|&site| Some((site, site.worst.as_ref()?)));
                let Some((site, step)) =
                    steps.rev().max_by(|x, y| x.1.ulps.total_cmp_magnitude(y.1.ulps))
                else {
                    return Vec::new();
                };
                let runs = sites.iter().map(|site| site.runs).sum();
                let cells = match sites.iter().map(|site| site.roundings()).sum() {
                    0 => vec![[String::new(), format!("{}, all exact", counted(runs, "step"))]],
                    roundings => {
                        let tally = [
                            String::new(),
                            format!("{} of {} rounded; worst:", grouped(roundings), grouped(runs)),
                        ];
                        [vec![tally], self.step_cells(step)].concat()
                    }
                };
                let outermost = sites.iter().copied().max_by_key(|site| site.span.range().len());
                (
                    outermost.unwrap_or(site),
                    Some(step),
                    sites.iter().fold(Flags::NONE, |flags, site| flags | site.flags),
                    cells,
                )
            }
        };
        let ulps = step
            .filter(|step| step.ulps != Rough::default())
            .map(|step| Real::from(step.ulps).signed(2));
        let room = self.screen.width.saturating_sub(OTHER_COLUMNS).clamp(16, 40);
        let source = self.source(site.span, 2 * room - 4);
        let options = textwrap::Options::new(room)
            .subsequent_indent("  ")
            .word_separator(textwrap::WordSeparator::AsciiSpace);
        let label = textwrap::wrap(&source, options)
            .into_iter()
            .map(|line| self.screen.paint(Ink::Cyan, line));
        let label = label.chain(self.place(site.span)).collect();
        let columns =
            [label, vec![site.clause.to_owned()], Vec::from_iter(ulps), flag_names(flags)];
        let height = columns.iter().map(Vec::len).fold(cells.len(), usize::max);
        cells.resize(height, Default::default());
        let line = |(at, [mark, text]): (usize, [String; 2])| {
            let left = columns.iter().map(|column| column.get(at).cloned().unwrap_or_default());
            let mark =
                if mark.is_empty() { mark } else { self.screen.paint(Ink::Dim, mark) + "\u{a0}" };
            left.chain([mark + &text]).collect()
        };
        cells.into_iter().enumerate().map(line).collect()
    }

    /// The table of the steps at `sites`, with at most `limit` entries.
    pub(super) fn steps(&self, sites: &BTreeSet<SiteId>, limit: usize) -> String {
        let mut rows: Vec<(u64, Row)> = Vec::new();
        let mut loops = BTreeMap::<_, Vec<&Site>>::new();
        let mut in_order = sites.iter().map(|&site| &self.sites[site]).collect::<Vec<_>>();
        in_order.sort_by_key(|site| site.span);
        // The file of the last repeated site, the first such site on its line, and its own start.
        let mut line = None;
        for site in in_order {
            if let Some(decision) = &site.first_decision {
                rows.push((decision.order, Row::Decision(site)));
            } else if site.is_literal {
                // A literal that needs no rounding is no step.
                let step =
                    site.first_steps.first().filter(|step| step.flags.contains(Flags::INEXACT));
                rows.extend(step.map(|step| (step.order, Row::Step(site, step))));
            } else if site.runs <= STEPS_KEPT as u64 {
                rows.extend(
                    site.first_steps.iter().map(|step| (step.order, Row::Step(site, step))),
                );
            } else {
                let (file, start) = (site.span.file, site.span.start as usize);
                let first = match line {
                    Some((same, first, end))
                        if same == file
                            && !self.sources[file].text[end..start].contains(['\n', '\r']) =>
                    {
                        first
                    }
                    _ => start,
                };
                line = Some((file, first, start));
                loops.entry((site.entry, file, first)).or_default().push(site);
            }
        }
        for sites in loops.into_values() {
            let order =
                sites.iter().flat_map(|site| &site.first_steps).map(|step| step.order).min();
            rows.push((order.unwrap_or_default(), Row::Folded(sites)));
        }
        if rows.is_empty() {
            return String::new();
        }
        rows.sort_by_key(|&(order, _)| order);

        let heading = ["Step", "clause", "ulps", "flags", "=\u{a0}exact, → rounded"];
        let mut lines = vec![heading.map(|title| self.screen.paint(Ink::Bold, title)).to_vec()];
        let left_out = rows.len().saturating_sub(limit);
        for (index, (_, row)) in rows.iter().enumerate() {
            if index == limit / 2 && left_out > 0 {
                lines.push(vec![format!("… {}", counted(left_out as u64, "more step"))]);
            } else if !(limit / 2..limit / 2 + left_out).contains(&index) {
                lines.extend(self.row_lines(row));
            }
        }
        // The space after a mark is one at which a line does not wrap.
        self.screen.table("", &lines).replace('\u{a0}', " ")
    }
}
