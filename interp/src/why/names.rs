//! The names for what went wrong, such as absorption and drift, each with its evidence.

use std::collections::BTreeSet;

use binade_softfloat::{Class, Flags, Rounding};

use super::shadow::{Blame, Magnification, SiteId};
use super::site::{Site, Step};
use super::verdict::in_ulps;
use super::{Report, shown};
use crate::inspect::{Grid, Number};
use crate::layout::{counted, grouped};
use crate::real::{Real, Rough};

/// The fewest roundings at one place that are called drift.
const DRIFT: u64 = 8;
/// An error that is this many times the sum of the roundings has been multiplied, not added up.
const INSTABILITY: i64 = 100;

fn listed(numbers: &[Number]) -> String {
    numbers.iter().map(|&number| shown(number)).collect::<Vec<_>>().join(" and ")
}

impl Report<'_> {
    /// The names for what the `leading` causes did, each with its evidence.
    pub(super) fn names(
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
            // An overflow that gives an infinity or a NaN is told as a breakdown.
            leading()
                .find(|site| site.flags.contains(Flags::OVERFLOW) && site.breakdown.is_none())
                .and_then(|site| Some(self.exception(site, site.worst.as_ref()?))),
            magnified.map(|step| self.magnification(step)),
            instability.map(|growth| self.instability(growth)),
            leading()
                .find(|site| instability.is_none() && repeats(site) && !absorbs(site))
                .map(|site| self.drift(site)),
            leading().find(|site| site.is_in_kernel).map(|site| self.order(site)),
            leading().find_map(|site| self.pair(site)),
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
        let (result, format) = (shown(step.result), step.result.format);
        let (place, spacing) = match step.result.halves() {
            Some([_, low]) => (
                format!("The low half of {result} is {}, where the values of f64", shown(low)),
                Grid::of(low.format).ulp(&low.value()?),
            ),
            None => (
                format!("Near {result}, the values of {format}"),
                Grid::of(format).ulp(step.exact.as_ref()?),
            ),
        };
        let how_often = match site.absorptions {
            1 => String::new(),
            times => format!(" That happened {}.", counted(times, "time")),
        };
        let text = format!(
            "in {}, the {} is lost. {place} are {} apart, so the {} rounds back to where it was.{how_often}",
            self.quote(site.span),
            shown(step.absorbed?),
            spacing.rounded(3),
            if site.name == "sub" { "difference" } else { "sum" },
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
            "round_to_integral" | "quantize" | "to_int" | "log_b" => self.note(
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

    /// For an error that is mostly owed to none of the leading causes.
    pub(super) fn scattered(&self, sites: &BTreeSet<SiteId>) -> String {
        let roundings = sites.iter().map(|&site| self.sites[site].roundings()).sum();
        let text =
            format!("no one step is to blame, but {} add up.", counted(roundings, "rounding"));
        self.note("Drift", &text)
    }

    fn order(&self, site: &Site) -> String {
        let text = format!(
            "{} rounds at every step, in an order that its lane count fixes (19:1). Another count may give another result. `@sum` and `@dot` round only once.",
            self.quote(site.span)
        );
        self.note("Order", &text)
    }

    fn pair(&self, site: &Site) -> Option<String> {
        site.worst.as_ref()?.result.halves()?;
        let text = format!(
            "{} is a sequence of f64 steps ({}), and not one rounding, so it may miss the nearest pair.",
            self.quote(site.span),
            site.clause
        );
        matches!(site.name, "add" | "sub" | "mul" | "div" | "sqrt" | "sqr" | "inv" | "npwr")
            .then(|| self.note("Double-double", &text))
    }

    /// What a result shows that its value does not account for: the sign of a zero, or trailing zeros.
    pub(super) fn appearance(&self, number: Number) -> Option<String> {
        let is_decimal = Grid::of(number.format).radix == 10;
        match (number.class(), number.decoded()) {
            (Class::Zero, _) if number.is_sign_negative() => Some(self.note(
                "Negative zero",
                "it equals 0.0, but 1.0 over it is -inf. A product, a quotient and a result that rounds to zero keep their signs; x - x is negative only when rounding down.",
            )),
            (Class::Normal, Some((_, parts))) if is_decimal && parts.exponent < 0 && parts.significand.to_string().ends_with('0') => {
                let text = format!(
                    "{number} is {} × 10^{}. An exact sum keeps the places of its longer operand and an exact product those of both (16:12). An inexact result has every digit (16:6).",
                    parts.significand, parts.exponent
                );
                Some(self.note("Trailing zeros", &text))
            }
            _ => None,
        }
    }

    /// How a step made an infinity or a NaN of finite operands.
    pub(super) fn breakdown(&self, site: SiteId) -> String {
        let site = &self.sites[site];
        site.breakdown.as_ref().map(|step| self.exception(site, step)).unwrap_or_default()
    }

    fn exception(&self, site: &Site, step: &Step) -> String {
        let (source, result, format) =
            (self.quote(site.span), shown(step.result), step.result.format);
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
                &format!("with {operands}, {source} has no finite value, so it gives {result}."),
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
