//! The table of steps, in the order in which they first ran. A loop has a row for each of its lines.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use binade_softfloat::Flags;
use textwrap::core::display_width;

use super::shadow::SiteId;
use super::site::{STEPS_KEPT, Site, Step};
use super::{Report, digits_apart, digits_for, shown};
use crate::inspect::{Grid, flag_names};
use crate::layout::{Ink, abridged, counted, grouped};
use crate::real::{Real, Rough};

/// The least and the most room for the source of a step, beside its other columns.
const LABEL_ROOM: RangeInclusive<usize> = 16..=40;

/// One entry of the table.
enum Row<'a> {
    Step(&'a Site, &'a Step),
    /// The sites on one line that ran many times.
    Folded(Vec<&'a Site>),
    Decision(&'a Site),
}

/// What is written of an entry.
struct Cells<'a> {
    site: &'a Site,
    ulps: Option<String>,
    flags: Vec<String>,
    /// Each result after its mark. A tally has no mark.
    results: Vec<[String; 2]>,
}

impl Report<'_> {
    /// The exact result of a step and, if it differs, the rounded one.
    fn step_cells(&self, step: &Step) -> Vec<[String; 2]> {
        let count =
            step.operands.iter().copied().map(digits_for).fold(digits_for(step.result), usize::max);
        let count =
            step.exact.as_ref().map_or(count, |exact| digits_apart(count, exact, step.error));
        let value = step.result.value();
        let rounded = match &value {
            // A decimal result has its trailing zeros.
            _ if Grid::of(step.result.format).radix == 10 => shown(step.result),
            Some(value) if value.is_exact() && !value.is_zero() => abridged(&value.digits(count)),
            Some(value) if value.is_zero() && !step.result.is_sign_negative() => "0".to_owned(),
            _ => shown(step.result),
        };
        match step.exact.as_ref().filter(|exact| exact.is_known()) {
            Some(exact) if !step.error.is_zero() || value.is_none() => {
                let exact = abridged(&exact.digits(count));
                let same = exact.chars().zip(rounded.chars()).take_while(|(x, y)| x == y);
                let (same, different) =
                    rounded.split_at(same.map(|(digit, _)| digit.len_utf8()).sum());
                let rounded = same.to_owned() + &self.screen.paint(Ink::Red, different);
                vec![["=".to_owned(), exact], ["→".to_owned(), rounded]]
            }
            Some(_) if !step.flags.contains(Flags::INEXACT) => vec![["=".to_owned(), rounded]],
            _ => vec![["→".to_owned(), rounded]],
        }
    }

    fn cells<'a>(&self, row: &Row<'a>) -> Option<Cells<'a>> {
        let (site, step, flags, results) = match *row {
            Row::Step(site, step) => (site, Some(step), step.flags, self.step_cells(step)),
            Row::Decision(site) => {
                let outcome =
                    site.first_decision.as_ref().map(|decision| abridged(&decision.outcome));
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
                let (site, step) =
                    steps.rev().max_by(|x, y| x.1.ulps.total_cmp_magnitude(y.1.ulps))?;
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
        Some(Cells { site, ulps, flags: flag_names(flags), results })
    }

    /// A result after its mark, from which a line break does not part it.
    fn marked(&self, [mark, text]: &[String; 2]) -> String {
        let space = if mark.is_empty() { "" } else { "\u{a0}" };
        self.screen.paint(Ink::Dim, mark) + space + text
    }

    /// The room that the other columns leave for the source, if there is enough.
    fn label_room(&self, rows: &[Cells]) -> Option<usize> {
        let widest = |least: usize, width: &dyn Fn(&Cells) -> Option<usize>| {
            rows.iter().filter_map(width).fold(least, usize::max) + 2
        };
        let numbers = |row: &Cells| {
            let marked = row.results.iter().filter(|[mark, _]| !mark.is_empty());
            marked.map(|[_, number]| display_width(number) + 2).max()
        };
        let others = widest(6, &|row| Some(row.site.clause.len()))
            + widest(4, &|row| row.ulps.as_ref().map(String::len))
            + widest(5, &|row| row.flags.iter().map(String::len).max())
            + widest(20, &numbers);
        let places = rows.iter().filter_map(|row| self.place(row.site.span));
        let least = places.map(|place| display_width(&place)).fold(*LABEL_ROOM.start(), usize::max);
        let room = self.screen.width.checked_sub(others).filter(|&room| room >= least)?;
        Some(room.min(*LABEL_ROOM.end()))
    }

    /// The lines of an entry in a table whose first column has this much room.
    fn side_by_side(&self, cells: &Cells, room: usize) -> Vec<Vec<String>> {
        let source = self.label(cells.site, 2 * room - 4);
        let options = textwrap::Options::new(room)
            .subsequent_indent("  ")
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let label = textwrap::wrap(&source, options)
            .into_iter()
            .map(|line| self.screen.paint(Ink::Cyan, line));
        let columns: [Vec<String>; 5] = [
            label.chain(self.place(cells.site.span)).collect(),
            vec![cells.site.clause.to_owned()],
            Vec::from_iter(cells.ulps.clone()),
            cells.flags.clone(),
            cells.results.iter().map(|result| self.marked(result)).collect(),
        ];
        let line = |at: usize| {
            columns.iter().map(|column| column.get(at).cloned().unwrap_or_default()).collect()
        };
        (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
    }

    /// An entry with its results beneath it, for a narrow screen or a wide format.
    fn stacked(&self, cells: &Cells) -> String {
        let ulps = cells.ulps.as_ref().map(|ulps| format!("{ulps}\u{a0}ulp"));
        let facts = self.place(cells.site.span).into_iter().chain([cells.site.clause.to_owned()]);
        let facts: Vec<String> = facts.chain(ulps).chain(cells.flags.clone()).collect();
        let label = self.screen.paint(Ink::Cyan, self.label(cells.site, 40));
        let results =
            cells.results.iter().map(|result| self.screen.paragraph("  ", &self.marked(result)));
        self.screen.paragraph("", &format!("{label} ({})", facts.join(", ")))
            + &results.collect::<String>()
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

        let (start, left_out) = (rows.len().min(limit / 2), rows.len().saturating_sub(limit));
        rows.drain(start..start + left_out);
        let cells: Vec<Cells> = rows.iter().filter_map(|(_, row)| self.cells(row)).collect();
        let gap = |index| {
            (index == limit / 2 && left_out > 0)
                .then(|| format!("… {}", counted(left_out as u64, "more step")))
        };
        let bold = |title| self.screen.paint(Ink::Bold, title);
        let Some(room) = self.label_room(&cells) else {
            let entry = |(index, cells)| {
                gap(index).map(|gap| gap + "\n").unwrap_or_default() + &self.stacked(cells)
            };
            let entries: String = cells.iter().enumerate().map(entry).collect();
            return format!("{}\n{entries}", bold("Steps (= exact, → rounded)"));
        };
        let mut lines =
            vec![["Step", "clause", "ulps", "flags", "= exact, → rounded"].map(bold).to_vec()];
        for (index, cells) in cells.iter().enumerate() {
            lines.extend(gap(index).map(|gap| vec![gap]));
            lines.extend(self.side_by_side(cells, room));
        }
        self.screen.table("", &lines)
    }
}
