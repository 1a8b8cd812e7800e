//! How a report opens: the true answer, the computed one, and the error.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use binade_softfloat::catalogue::Format;

use super::decide::range;
use super::shadow::{Blame, Loss, SiteId, Traced, settled};
use super::site::Decision;
use super::{Report, digits_apart, digits_for, shown};
use crate::inspect::{Grid, Number};
use crate::layout::{Ink, abridged, counted, grouped};
use crate::real::{Real, Rough};

/// The most changed decisions that are described.
const BRANCHES_SHOWN: usize = 3;

/// `0.8 ulp`, `1,397 ulps`
pub fn in_ulps(ulps: &Real) -> String {
    let figure = ulps.abs().rounded(3);
    match ulps.abs().compare(&Real::from(1)) {
        Some(Ordering::Greater) if figure != "1" => {
            let whole =
                (&ulps.abs() + &Real::dyadic(1, -1)).floor().and_then(|whole| whole.to_integer());
            let whole = whole.filter(|whole| (100..1_000_000_000).contains(whole));
            format!("{} ulps", whole.map_or(figure, |whole| grouped(whole as u64)))
        }
        _ => format!("{} ulp", ulps.abs().rounded(2)),
    }
}

/// The exact value of a float, to `count` digits.
pub fn stored(number: Number, count: usize) -> String {
    match number.value() {
        Some(value)
            if value.is_exact() && !value.is_zero() && Grid::of(number.format).radix == 2 =>
        {
            abridged(&value.digits(count))
        }
        _ => shown(number),
    }
}

fn relation(order: Option<Ordering>) -> &'static str {
    match order {
        Some(Ordering::Less) => "<",
        Some(Ordering::Equal) => "=",
        Some(Ordering::Greater) => ">",
        None => "compared with",
    }
}

impl Report<'_> {
    fn opening(&self, truth: String, computed: String, error: Option<String>) -> String {
        let rows = [("true answer", Some(truth)), ("computed", Some(computed)), ("error", error)];
        let row = |(label, text): (&str, Option<String>)| {
            Some(vec![self.screen.paint(Ink::Bold, label), text?])
        };
        self.screen.table("", &rows.into_iter().filter_map(row).collect::<Vec<_>>())
    }

    fn loss(&self, loss: Loss) -> String {
        match loss {
            Loss::Undefined(site) => {
                format!("none: {} has no real value", self.quote(self.sites[site].span))
            }
            Loss::Uncertain(site) => format!(
                "not known: at {} it is too large, or too uncertain at the working precision",
                self.quote(self.sites[site].span)
            ),
            Loss::NotFinite => "none: it starts from an infinity or a NaN".to_owned(),
        }
    }

    /// What the true answer assumes, if anything.
    fn assumptions(&self, values: &[Traced], sites: &BTreeSet<SiteId>) -> String {
        let given = sites.iter().map(|&site| &self.sites[site]).filter(|site| site.is_given);
        let mut given: Vec<String> = given.take(3).map(|site| self.quote(site.span)).collect();
        if values.iter().any(|value| value.shadow.rests_on_unseen) {
            given.push("a value that no traced arithmetic made".to_owned());
        }
        match given.is_empty() {
            true => String::new(),
            false => self.note("Taken as exact", &format!("{}.", given.join(", "))),
        }
    }

    /// The verdict on a float, and the causes of its error.
    pub(super) fn value(&self, traced: &Traced, has_branched: bool, is_cut_short: bool) -> String {
        let (Some(number), shadow) = (traced.number, &traced.shadow) else { return String::new() };
        let (truth, grid) = (&shadow.truth, Grid::of(number.format));
        let count = digits_apart(digits_for(number), truth, shadow.error);
        let (shortest, in_full) = (shown(number), stored(number, count));
        let is_as_printed = grid.radix == 10
            || Real::parse(&number.as_printed())
                .zip(traced.value())
                .is_none_or(|(text, value)| text.compare(value).is_none_or(Ordering::is_eq));
        let computed = match is_as_printed {
            true => format!("{shortest} ({})", number.format),
            false => format!("{in_full} ({}, printed as {shortest})", number.format),
        };
        if is_cut_short && shadow.rests_on_unseen {
            return self.opening("not known".to_owned(), computed, None);
        }

        let sites = self.behind([traced]);
        let assumptions = self.assumptions(std::slice::from_ref(traced), &sites);
        let breakdown = shadow.broken.map(|site| self.breakdown(site)).unwrap_or_default();
        if let Some(loss) = shadow.loss {
            return self.opening(self.loss(loss), computed, None) + &breakdown;
        }
        let certainty = match (truth.fraction(), truth.known_digits()) {
            (Some(fraction), _) => format!("exactly {fraction}"),
            (_, usize::MAX) => "exact".to_owned(),
            (_, 0) => "no digit is certain".to_owned(),
            (_, digits) => format!("known to {}", counted(digits as u64, "digit")),
        };
        let path = if has_branched { ", along the branches that were taken" } else { "" };
        let true_answer = format!(
            "{} ({certainty}{path})",
            self.screen.paint(Ink::Green, abridged(&truth.digits(count)))
        );
        let Some(error) = traced.value().map(|value| value - truth) else {
            return self.opening(true_answer, computed, None) + &breakdown + &assumptions;
        };
        let size = match error.sign() {
            Some(Ordering::Equal) => "none".to_owned(),
            None => format!("below {}, which is all that can be told", error.bound()),
            Some(_) if truth.is_zero() || truth.known_digits() == 0 => {
                self.screen.paint(Ink::Red, error.signed(3))
            }
            Some(_) => {
                // Ulps tell little once no digit is right.
                let (ulps, relative) = (grid.ulps(&error, truth), &error / truth);
                let is_gross = relative.decimal_exponent() >= -2
                    && !(-2..4).contains(&ulps.decimal_exponent());
                format!(
                    "{}, which is {}{} of the true answer",
                    self.screen.paint(Ink::Red, error.signed(3)),
                    if is_gross { String::new() } else { in_ulps(&ulps) + ", or " },
                    relative.proportion(),
                )
            }
        };
        let is_computed = shadow.site.is_some_and(|site| !self.sites[site].is_literal);
        let appearance = self.appearance(number).filter(|_| is_computed);
        let ulps = truth.sign().filter(|sign| sign.is_ne()).map(|_| grid.ulps(&error, truth));
        self.opening(true_answer, computed, Some(size))
            + &self.causes(&shadow.blame, &error, ulps, &sites)
            + &breakdown
            + &appearance.unwrap_or_default()
            + &assumptions
    }

    /// The computed operands of a decision, with how they compare.
    fn computed_operands(&self, decision: &Decision) -> String {
        let show = |operand: &Traced| {
            operand.number.map(|number| stored(number, digits_for(number))).unwrap_or_default()
        };
        match &decision.operands[..] {
            [left, right] => {
                let order =
                    left.number.zip(right.number).and_then(|(left, right)| left.compare(right));
                format!("{} {} {}", show(left), relation(order), show(right))
            }
            operands => operands.iter().map(show).collect(),
        }
    }

    /// The verdict on a decision, and the causes of the error in what it was made on.
    pub(super) fn decision(&self, decision: &Decision, heading: Option<String>) -> String {
        let operands = &decision.operands[..];
        let (first, second) = (&operands[0], operands.get(1));
        let count = first.number.map_or(20, digits_for);
        let truths = |operand: &Traced| abridged(&operand.shadow.truth.digits(count));
        // A comparison turns on the difference between its sides.
        let true_gap = second.map_or(first.shadow.truth.clone(), |second| {
            &first.shadow.truth - &second.shadow.truth
        });
        let gap = match second {
            Some(second) => first.value().zip(second.value()).map(|(x, y)| x - y),
            None => first.value().cloned(),
        };
        let outcome = decision
            .true_outcome
            .as_ref()
            .map(|outcome| self.screen.paint(Ink::Green, abridged(outcome)));
        let truth = match (operands.iter().find_map(|operand| operand.shadow.loss), outcome, second)
        {
            (Some(loss), ..) => self.loss(loss),
            (_, Some(outcome), Some(second)) => {
                format!(
                    "{outcome}, as {} {} {}",
                    truths(first),
                    relation(true_gap.sign()),
                    truths(second)
                )
            }
            (_, Some(outcome), None) => format!("{outcome}, as the operand is {}", truths(first)),
            (_, None, Some(_)) => format!(
                "too close to call: the sides are within {} of each other",
                true_gap.bound()
            ),
            (_, None, None) => format!("too close to call, as the operand is {}", truths(first)),
        };
        let ink = if decision.is_changed { Ink::Red } else { Ink::Green };
        let link = if second.is_some() { "as" } else { "as the operand is" };
        let computed = format!(
            "{}, {link} {}",
            self.screen.paint(ink, abridged(&decision.outcome)),
            self.computed_operands(decision)
        );

        let sites = self.behind(operands);
        let error = gap.map(|gap| &gap - &true_gap).filter(Real::is_known);
        let largest = operands
            .iter()
            .map(|operand| &operand.shadow.truth)
            .max_by(|x, y| x.rough().total_cmp_magnitude(y.rough()));
        let ulps = error
            .as_ref()
            .zip(first.number)
            .zip(largest.filter(|largest| largest.sign().is_some_and(Ordering::is_ne)));
        let ulps =
            ulps.map(|((error, number), largest)| Grid::of(number.format).ulps(error, largest));
        let size = error.as_ref().map(|error| match error.sign() {
            Some(Ordering::Equal) => "none".to_owned(),
            _ => format!(
                "{} in {}{}",
                self.screen.paint(Ink::Red, error.signed(3)),
                if second.is_some() { "the left side minus the right" } else { "the operand" },
                ulps.as_ref()
                    .map(|ulps| format!(", which is {}", in_ulps(ulps)))
                    .unwrap_or_default(),
            ),
        });
        let causes = error.map(|error| {
            let signs = [1_i64, -1].map(Rough::from_int);
            let parts = operands.iter().map(|operand| &operand.shadow.blame).zip(signs);

            self.causes(&Blame::combined(parts, None, settled(&error)), &error, ulps, &sites)
        });
        let breakdown = operands
            .iter()
            .find_map(|operand| operand.shadow.broken)
            .map(|site| self.breakdown(site));
        let is_unordered =
            operands.iter().any(|operand| operand.number.is_some_and(Number::is_nan));
        let unordered = (is_unordered && second.is_some()).then(|| {
            self.note(
                "Unordered",
                "a NaN is not less than, equal to or greater than anything, even itself.",
            )
        });
        let exceeded = decision.exceeds.map(|format| {
            let [least, greatest] = range(format).map(|end| end.digits(40));
            let name = Format::Integer(format);
            self.note(
                "Out of range",
                &format!("{name} holds only the integers from {least} to {greatest}."),
            )
        });
        let opening = Some(self.opening(truth, computed, size));
        let parts = [heading, opening, causes, breakdown, unordered, exceeded];
        parts.into_iter().flatten().collect::<String>() + &self.assumptions(operands, &sites)
    }

    /// Says that rounding changed a decision, and how often.
    pub(super) fn changed(&self, decision: &Decision) -> String {
        let site = &self.sites[decision.site];
        let how_often = match site.runs {
            1 => ":".to_owned(),
            runs if site.changes == 1 => format!(", in one of its {}:", counted(runs, "run")),
            runs => format!(
                ", in {} of its {}. The first:",
                grouped(site.changes),
                counted(runs, "run")
            ),
        };
        self.screen.paragraph(
            "",
            &format!("Rounding changed the outcome of {}{how_often}", self.quote(site.span)),
        )
    }

    /// A note on each of the first few decisions that rounding changed.
    pub(super) fn branches(&self, changes: &[&Decision]) -> String {
        let note = |decision: &&Decision| {
            let site = &self.sites[decision.site];
            let text = format!(
                "{} gave {} for {}, where exact arithmetic gives {}{}.",
                self.quote(site.span),
                abridged(&decision.outcome),
                self.computed_operands(decision),
                decision.true_outcome.as_deref().unwrap_or_default(),
                if site.changes > 1 {
                    format!(" (the first of {})", grouped(site.changes))
                } else {
                    String::new()
                },
            );
            self.note("Changed decision", &text)
        };
        changes.iter().take(BRANCHES_SHOWN).map(note).collect()
    }

    /// For a result that is not a float, when no decision is known to have changed. With no decision at
    /// all, it is about the `last` float.
    pub(super) fn unchanged(&self, last: Option<&Traced>) -> String {
        let decisions = self.sites.iter().filter(|site| site.first_decision.is_some());
        let (runs, doubts) =
            decisions.fold((0, 0), |(runs, doubts), site| (runs + site.runs, doubts + site.doubts));
        if let (0, Some(last)) = (runs, last) {
            let source =
                last.shadow.site.map(|site| format!(" is {}", self.quote(self.sites[site].span)));
            let heading = format!("The last float on the way{}:", source.unwrap_or_default());
            return self.screen.paragraph("", &heading) + &self.value(last, false, false);
        }
        let text = match (runs, doubts) {
            (0, _) => {
                "No float took part, so nothing was rounded. Integers are exact, though their `/` drops the remainder.".to_owned()
            }
            (_, 0) => format!(
                "Rounding changed nothing: exact arithmetic gives the same outcome for every comparison, conversion to an integer and rounded text ({} in all).",
                grouped(runs)
            ),
            _ => format!(
                "Rounding is not known to have changed a comparison or a conversion to an integer, but the true outcome of {} of the {} cannot be told.",
                grouped(doubts),
                grouped(runs)
            ),
        };
        self.screen.paragraph("", &text)
    }
}
