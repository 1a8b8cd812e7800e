//! The steps that caused most of an error.

use std::collections::BTreeSet;

use binade_softfloat::{Class, Flags, Rounding};

use super::Report;
use super::shadow::{Blame, SiteId};
use super::site::{Site, Step};
use super::verdict::in_ulps;
use crate::layout::{Ink, counted};
use crate::real::{Real, Rough};

/// The most causes that are listed.
const CAUSES_SHOWN: usize = 4;
/// A cause is listed if it is at least this fraction of the largest.
const LEAST_CAUSE: i64 = 100;

/// Why one step rounded, in a few words.
fn reason(site: &Site, step: &Step) -> String {
    let (format, way) =
        (step.result.format, if step.error > Rough::default() { "up" } else { "down" });
    let (env, is_pair) = (&step.env, step.result.halves().is_some());
    let is_tie = step.ulps.abs() == Rough::from_int(1_i64).scale_b(-1)
        && env.rounding == Rounding::TiesToEven
        && !is_pair;
    match (step.flags, env.precision) {
        _ if step.is_zeroed => "reads a subnormal as zero (daz)".to_owned(),
        _ if env.flush_to_zero && step.result.class() == Class::Zero => {
            "flushed to zero (ftz)".to_owned()
        }
        (flags, _) if flags.contains(Flags::OVERFLOW) => format!("too large for {format}"),
        (flags, _) if flags.contains(Flags::UNDERFLOW) => {
            format!("too small for {format}, and rounded {way}")
        }
        _ if step.error.is_zero() => "has no finite value".to_owned(),
        _ if site.name.starts_with("augmented") => "rounded, with the rest in [1]".to_owned(),
        (_, Some(limit)) => format!("rounded {way} (precision={limit})"),
        _ if is_tie => format!("a tie, rounded {way} to the even neighbour"),
        _ if site.is_literal => format!("no {format} equals it; rounded {way}"),
        _ => format!("rounded {way} by {}", in_ulps(&step.ulps.into())),
    }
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
            let sites = || sites.iter().map(|&site| &self.sites[site]);
            return match sites().map(Site::roundings).sum() {
                _ if sites().any(|site| site.is_given) => String::new(),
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
        // The row for all other steps may as well name the only one.
        shares.truncate(CAUSES_SHOWN + usize::from(shares.len() == CAUSES_SHOWN + 1));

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
                self.screen.paint(Ink::Cyan, self.label(site, 26)),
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
        let mut notes = self.names(&leading, blame, ulps.map(|ulps| ulps.rough().abs()), sites);
        if notes.is_empty() && (rest / total).scale_b(1) >= Rough::from_int(1_i64) {
            notes = self.scattered(sites);
        }
        let is_offset = shares.iter().any(|&(_, share)| (share / total).is_sign_negative());
        let heading = self.screen.paint(Ink::Bold, "The error comes from")
            + if is_offset { " (a negative share offsets the others)" } else { "" };
        format!("\n{heading}\n{}", self.screen.table(" ", &rows)) + &notes
    }
}
