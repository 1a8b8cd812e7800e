//! The steps that caused most of an error, and the names for what they did.

use std::collections::BTreeSet;

use binade_softfloat::{Flags, Rounding};

use super::Report;
use super::shadow::{Blame, Magnification, SiteId};
use super::site::{Site, Step};
use super::verdict::in_ulps;
use crate::inspect::{Grid, Number};
use crate::layout::{Ink, counted, grouped};
use crate::real::{Real, Rough};

/// The most causes that are listed.
const CAUSES_SHOWN: usize = 4;
/// A cause is listed if it is at least this fraction of the largest.
const LEAST_CAUSE: i64 = 100;
/// The fewest roundings at one place that are called drift.
const DRIFT: u64 = 8;
/// An error that is this many times the sum of the roundings has been multiplied, not added up.
const INSTABILITY: i64 = 100;

/// What the result of an operation is called.
fn noun(site: &Site) -> &'static str {
    match site.name {
        "add" | "sum" => "sum",
        "sub" => "difference",

        _ => "result",
    }
}

/// Why one step rounded, in a few words.
fn reason(site: &Site, step: &Step) -> String {
    let (format, way) =
        (step.result.format, if step.error > Rough::default() { "up" } else { "down" });
    let is_tie = step.ulps.abs() == Rough::from_int(1_i64).scale_b(-1);
    match step.flags {
        flags if flags.contains(Flags::OVERFLOW) => format!("too large for {format}"),
        flags if flags.contains(Flags::UNDERFLOW) => {
            format!("too small for {format}, and rounded {way}")
        }
        _ if step.error.is_zero() => "has no finite value".to_owned(),
        _ if site.is_literal => format!("no {format} equals it, so it is rounded {way}"),
        _ if is_tie
            && step.rounding == Rounding::TiesToEven
            && !site.name.starts_with("augmented") =>
        {
            format!("a tie, rounded {way} to the even neighbour")
        }
        _ => format!("rounded {way} by {}", in_ulps(&step.ulps.into())),
    }
}

fn listed(numbers: &[Number]) -> String {
    numbers.iter().map(|&number| number.as_printed()).collect::<Vec<_>>().join(" and ")
}

impl Report<'_> {
    /// Shares out `error`, which is so many `ulps` unless the true answer is zero.
    pub(super) fn causes(
        &self,
        blame: &Blame,
        error: &Real,
        ulps: Option<Real>,
        sites: &BTreeSet<SiteId>,
    ) -> String {
        if error.is_zero() {
            return match sites.iter().map(|&site| self.sites[site].roundings()).sum() {
                0 => "No step had to round.\n".to_owned(),
                _ => "Some steps rounded, but their errors cancel or have no effect.\n".to_owned(),
            };
        }
        let mut shares = blame.shares.clone();
        shares.sort_by(|left, right| right.1.total_cmp_magnitude(left.1));
        let (Some(&(_, largest)), Some(_)) = (shares.first(), error.sign()) else {
            return String::new();
        };
        shares.retain(|(_, share)| share.abs() * Rough::from_int(LEAST_CAUSE) >= largest.abs());
        shares.truncate(CAUSES_SHOWN);

        let total = error.rough();
        let row = |share: Rough, cause: String, reason: String| {
            let percent = Real::from(share / total).scaled(10, 2);
            let digits = if percent.rough().abs() < Rough::from_int(99_i64) { 2 } else { 3 };
            vec![
                format!("{:>4}%", percent.rounded(digits)),
                Real::from(share).signed(3),
                cause,
                reason,
            ]
        };
        let mut rows = Vec::new();
        for &(site, share) in &shares {
            let site = &self.sites[site];
            let reason = match (&site.worst, site.roundings()) {
                (Some(step), 0 | 1) => reason(site, step),
                (_, roundings) => format!("rounded {}", counted(roundings, "time")),
            };
            let place =
                self.place(site.span).map(|place| format!(" ({place})")).unwrap_or_default();
            rows.push(row(
                share,
                self.screen.paint(Ink::Cyan, self.source(site.span, 26)),
                reason + &place,
            ));
        }
        let rest = shares.iter().fold(total, |rest, &(_, share)| rest - share);
        if rest.abs() * Rough::from_int(LEAST_CAUSE) >= total.abs() {
            rows.push(row(rest, "all other steps".to_owned(), String::new()));
        }

        // A cause that matters is at least a quarter of the largest.
        let leading = shares.iter().filter(|(_, share)| share.abs().scale_b(2) >= largest.abs());
        let leading: Vec<&Site> = leading.map(|&(site, _)| &self.sites[site]).collect();
        let notes = self.names(&leading, blame, ulps.map(|ulps| ulps.rough().abs()), sites);
        let is_offset = shares.iter().any(|&(_, share)| (share / total).is_sign_negative());
        let heading = self.screen.paint(Ink::Bold, "The error comes from")
            + if is_offset { " (a negative share offsets the others)" } else { "" };
        format!("\n{heading}\n{}", self.screen.table(" ", &rows)) + &notes
    }

    /// The names for what the `leading` causes did, each with its evidence.
    fn names(
        &self,
        leading: &[&Site],
        blame: &Blame,
        ulps: Option<Rough>,
        sites: &BTreeSet<SiteId>,
    ) -> String {
        // An ulp or two is what a rounding or two give, whatever came before.
        let is_large = ulps.is_none_or(|ulps| ulps > Rough::from_int(2_i64));
        // How many times larger the error is than all the roundings put together.
        let all =
            sites.iter().map(|&site| &self.sites[site]).fold(Rough::default(), |all, site| {
                all + site.most_ulps * Rough::from_int(site.roundings())
            });
        let growth = ulps.map(|ulps| ulps / all).filter(|growth| growth.is_finite());
        // One step is blamed for that only if it accounts for half of the digits.
        let magnified = blame.magnified.as_ref().map(|(step, _)| &**step).filter(|step| {
            is_large && growth.is_none_or(|growth| step.factor() * step.factor() >= growth)
        });
        let repeats = |site: &&Site| site.roundings() >= DRIFT;
        let is_repeated = sites.iter().any(|&site| repeats(&&self.sites[site]));
        let is_in_range =
            leading.iter().all(|site| !site.flags.intersects(Flags::OVERFLOW | Flags::UNDERFLOW));
        let instability = growth.filter(|&growth| {
            magnified.is_none()
                && is_repeated
                && is_in_range
                && growth > Rough::from_int(INSTABILITY)
        });

        let absorbs =
            |site: &&Site| site.absorptions > 0 && site.absorption_excess >= Rough::default();
        let leading = || leading.iter().copied();
        let notes = [
            leading()
                .filter(|site| site.is_literal && !is_large)
                .find_map(|site| self.representation(site)),
            leading().find(absorbs).and_then(|site| self.absorption(site)),
            leading()
                .find(|site| site.flags.contains(Flags::UNDERFLOW))
                .and_then(|site| self.underflow(site)),
            magnified.map(|step| self.magnification(step)),
            instability.map(|growth| self.instability(growth)),
            leading()
                .find(|site| instability.is_none() && repeats(site) && !absorbs(site))
                .map(|site| self.drift(site)),
        ];
        notes.into_iter().flatten().collect()
    }

    fn instability(&self, growth: Rough) -> String {
        let text = format!(
            "the error is {} times all the roundings put together. Step after step, the computation multiplies the errors that are already there.",
            Real::from(growth).rounded(2)
        );
        self.note("Instability", &text)
    }

    fn representation(&self, site: &Site) -> Option<String> {
        let step = site.worst.as_ref().filter(|step| Grid::of(step.result.format).radix == 2)?;
        let text = format!(
            "{} has no end in binary, as 1/3 has none in decimal, so it is rounded before any arithmetic is done.",
            self.source(site.span, 24)
        );
        step.exact.as_ref()?.recurs_in_binary().then(|| self.note("Representation", &text))
    }

    fn absorption(&self, site: &Site) -> Option<String> {
        let step = site.first_absorption.as_ref()?;
        let spacing = Grid::of(step.result.format).ulp(step.exact.as_ref()?);
        let how_often = match site.absorptions {
            1 => String::new(),
            times => format!(" That happened {}.", counted(times, "time")),
        };
        let text = format!(
            "in {}, the {} is lost. Near {}, the values of {} are {} apart, so the {} rounds back to where it was.{how_often}",
            self.quote(site.span),
            step.absorbed?.as_printed(),
            step.result.as_printed(),
            step.result.format,
            spacing.rounded(3),
            noun(site),
        );
        Some(self.note("Absorption", &text))
    }

    fn underflow(&self, site: &Site) -> Option<String> {
        let format = site.worst.as_ref()?.result.format;
        let grid = Grid::of(format);
        let text = format!(
            "{} is below {}, the least normal {format}. From there down, digits are lost until only zero is left.",
            self.quote(site.span),
            Real::from(1).scaled(grid.radix, grid.emin).rounded(3),
        );
        Some(self.note("Underflow", &text))
    }

    fn magnification(&self, step: &Magnification) -> String {
        let site = &self.sites[step.site];
        let (source, operands) = (self.quote(site.span), listed(&step.operands));
        let (before, after) =
            (Real::from(step.before).proportion(), Real::from(step.after).proportion());
        match site.name {
            "add" | "sub" => self.note(
                "Cancellation",
                &format!(
                    "in {source}, the leading digits of {operands} cancel. An earlier error that was {before} of an operand is {after} of what is left."
                ),
            ),
            name if ["sum", "dot", "mul_add", "augmented", "remainder"].iter().any(|part| name.contains(part)) => self.note(
                "Cancellation",
                &format!(
                    "in {source}, the leading digits of the terms cancel. An earlier error that was {before} of an operand is {after} of what is left."
                ),
            ),
            "round_to_integral" | "quantize" | "to_int" => self.note(
                "Threshold",
                &format!("{source} jumps at a boundary, and an earlier error put {operands} on the wrong side of it."),
            ),
            _ => self.note(
                "Sensitivity",
                &format!(
                    "at {operands}, {source} magnifies any error. One that was {before} of an operand is {after} of the result."
                ),
            ),
        }
    }

    fn drift(&self, site: &Site) -> String {
        // The bound is rounded up, so that it holds.
        let tenths = (site.most_ulps * Rough::from_int(10_i64))
            .round_to_integral_by(Rounding::TowardPositive);
        let text = format!(
            "{} rounded {} ({} up, {} down). None of those errors is over {}, but they add up.",
            self.quote(site.span),
            counted(site.roundings(), "time"),
            grouped(site.rounded_up),
            grouped(site.rounded_down),
            in_ulps(&Real::from(tenths).scaled(10, -1)),
        );
        self.note("Drift", &text)
    }

    /// How a step made an infinity or a NaN of finite operands.
    pub(super) fn breakdown(&self, site: SiteId) -> String {
        let site = &self.sites[site];
        let Some(step) = &site.breakdown else { return String::new() };
        let (source, result, format) =
            (self.quote(site.span), step.result.as_printed(), step.result.format);
        let operands = listed(&step.operands);
        match (step.flags, step.exact.as_ref().filter(|exact| exact.known_digits() > 0)) {
            (flags, exact) if flags.contains(Flags::OVERFLOW) => {
                let size = exact
                    .map(|exact| format!(" is {}, which", exact.rounded(3)))
                    .unwrap_or_default();
                self.note(
                    "Overflow",
                    &format!("{source}{size} is too large for {format}, so it gives {result}."),
                )
            }
            (flags, _) if flags.contains(Flags::DIVIDE_BY_ZERO) => self.note(
                "Division by zero",
                &format!("{source} has a pole at {operands}, so it gives {result}."),
            ),
            (flags, _) if flags.contains(Flags::INVALID) => self.note(
                "Invalid operation",
                &format!(
                    "with {operands}, {source} has no value in {format}, so it gives {result}."
                ),
            ),
            _ => String::new(),
        }
    }
}
