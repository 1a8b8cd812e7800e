//! What travels with each float of a traced program: its true value, and whom its error is owed to.
//!
//! Let an operation f have computed operands x̂ and true ones x. The error of its result is
//! f(x̂) - f(x), which it inherits, and its own rounding error. Changing one operand at a time writes
//! the first as Σ slope × (x̂ - x), where each slope is that of a chord and not of a tangent. That is
//! an identity, however large the errors are. So the shares of a value add up to its error.

use std::rc::Rc;

use super::meaning::Meaning;
use crate::inspect::Number;
use crate::real::{Real, Rough};

/// The most places among which one error is shared out. Smaller shares than these go unassigned.
const SHARES: usize = 64;
/// How many times a step must multiply a relative error for that to be worth a mention.
const NOTABLE_FACTOR: i64 = 8;
/// Past this many operands, a function that is not a polynomial blames them by the sizes of their errors.
const OPERANDS_APART: usize = 16;

/// The index of a [`Site`](super::site::Site).
pub type SiteId = usize;

/// Why the true value is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// The operation there has no real value.
    Undefined(SiteId),
    /// Nothing was certain any longer after the operation there.
    Uncertain(SiteId),
    /// It comes from an infinity or a NaN that no arithmetic made.
    NotFinite,
}

/// A step that made its operands' errors much larger, for the size of its result.
pub struct Magnification {
    pub site: SiteId,
    pub operands: Vec<Number>,
    /// The largest relative error of an operand.
    pub before: Rough,
    /// The relative error that the result inherited.
    pub after: Rough,
}

/// Whom an error is owed to.
#[derive(Clone, Default)]
pub struct Blame {
    /// The part of it that the roundings at each site caused, in order of site.
    pub shares: Vec<(SiteId, Rough)>,
    /// The greatest magnification that much of it went through, and how much did.
    pub magnified: Option<(Rc<Magnification>, Rough)>,
}

impl Blame {
    /// The blame for a sum of errors, each times a slope, and for `own`.
    pub fn combined<'a>(
        parts: impl Iterator<Item = (&'a Blame, Rough)>,
        own: Option<(SiteId, Rough)>,
        error: Rough,
    ) -> Blame {
        let (mut shares, mut candidates) = (Vec::new(), Vec::new());
        for (blame, slope) in parts {
            shares.extend(blame.shares.iter().map(|&(site, share)| (site, share * slope)));
            candidates
                .extend(blame.magnified.iter().map(|(step, part)| (step.clone(), *part * slope)));
        }
        shares.extend(own);
        shares.sort_by_key(|&(site, _)| site);
        shares.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 += later.1;
            }
            is_same
        });
        shares.retain(|(_, share)| share.is_finite() && !share.is_zero());
        if shares.len() > SHARES {
            shares.sort_by(|left, right| right.1.total_cmp_magnitude(left.1));
            shares.truncate(SHARES);
            shares.sort_by_key(|&(site, _)| site);
        }
        shares.shrink_to_fit();
        let magnified = candidates
            .into_iter()
            .filter(|(_, part)| part.abs().scale_b(2) >= error.abs())
            .max_by(|(left, _), (right, _)| left.factor().total_cmp(right.factor()));
        Blame { shares, magnified }
    }
}

impl Magnification {
    pub fn factor(&self) -> Rough {
        self.after / self.before
    }
}

pub struct Shadow {
    /// Where the value was made, if that was seen.
    pub site: Option<SiteId>,
    /// Its exact value, if it is finite.
    pub value: Option<Real>,
    /// What the same steps give with no rounding.
    pub truth: Real,
    pub loss: Option<Loss>,
    /// The value less the truth, or zero if that is in doubt.
    pub error: Rough,
    pub blame: Blame,
    /// The first step of those that it rests on to give an infinity or a NaN.
    pub broken: Option<SiteId>,
    /// Whether it rests on a value whose making was not seen.
    pub rests_on_unseen: bool,
    /// Counts the shadows that are alive.
    pub _census: Rc<()>,
}

/// An operand, or a value that is asked about.
#[derive(Clone)]
pub struct Traced {
    /// `None` for an integer of the language.
    pub number: Option<Number>,
    pub shadow: Rc<Shadow>,
}

/// `difference` to 100 bits, or zero if it might be zero.
pub fn settled(difference: &Real) -> Rough {
    difference.sign().map_or(Rough::default(), |_| difference.rough())
}

/// The error of `value`, as a part of the larger of it and the true value.
fn relative(error: Rough, value: &Real) -> Rough {
    if error.is_zero() {
        return error;
    }
    let value = value.rough();
    error.abs() / value.abs().maximum((value - error).abs())
}

/// One operation, on operands and with a result that are finite and whose truths are known.
pub struct Propagation<'a> {
    pub site: SiteId,
    pub meaning: &'a Meaning,
    pub operands: &'a [Traced],
    pub values: &'a [&'a Real],
    /// The function of the computed operands.
    pub exact: &'a Real,
    /// The function of the true operands.
    pub truth: &'a Real,
}

impl Propagation<'_> {
    /// For each operand, what its error is multiplied by on the way to the result.
    fn slopes(&self, inherited: Rough) -> Vec<Rough> {
        let errors = || self.operands.iter().map(|operand| operand.shadow.error);
        let mut slopes = vec![Rough::default(); self.operands.len()];
        if let Meaning::Polynomial(terms) = self.meaning {
            // x̂ŷ - xy = (x̂ - x)(ŷ + y)/2 + (ŷ - y)(x̂ + x)/2
            let mean =
                |at: usize| self.values[at].rough() - self.operands[at].shadow.error.scale_b(-1);
            for term in terms {
                let sign = Rough::from_int(if term.negative { -1_i64 } else { 1 });
                slopes[term.operand] += term.times.map_or(sign, |other| sign * mean(other));
                if let Some(other) = term.times {
                    slopes[other] += sign * mean(term.operand);
                }
            }
        } else if self.operands.len() > OPERANDS_APART {
            let is_product = matches!(self.meaning, Meaning::Product { .. });
            let weight = |operand: &Traced| {
                if is_product { operand.relative_error() } else { operand.shadow.error.abs() }
            };
            let total = self
                .operands
                .iter()
                .fold(Rough::default(), |total, operand| total + weight(operand));
            let slope =
                |operand: &Traced| inherited / total * weight(operand) / operand.shadow.error;
            slopes = self.operands.iter().map(slope).collect();
        } else {
            let wrong: Vec<_> =
                errors().enumerate().filter(|(_, error)| !error.is_zero()).collect();
            let (mut point, mut before) = (self.values.to_vec(), self.exact.clone());
            for (done, &(at, error)) in wrong.iter().enumerate() {
                point[at] = &self.operands[at].shadow.truth;
                let after = (done + 1 < wrong.len()).then(|| self.meaning.at(&point)).flatten();
                let after = after.filter(Real::is_known).unwrap_or_else(|| self.truth.clone());
                slopes[at] = settled(&(&before - &after)) / error;
                before = after;
            }
        }
        slopes
    }

    /// The blame for `error`, of which the operation's own rounding made `own`.
    pub fn blame(&self, own: Rough, error: Rough) -> Blame {
        let inherited = settled(&(self.exact - self.truth));
        let blames = self.operands.iter().map(|operand| &operand.shadow.blame);
        let mut blame =
            Blame::combined(blames.zip(self.slopes(inherited)), Some((self.site, own)), error);
        let before = self
            .operands
            .iter()
            .fold(Rough::default(), |worst, operand| worst.maximum(operand.relative_error()));
        let after = relative(inherited, self.exact);
        let to_beat = blame.magnified.as_ref().map(|(step, _)| step.factor());
        if !before.is_zero() && after / before >= to_beat.unwrap_or(Rough::from_int(NOTABLE_FACTOR))
        {
            let operands =
                self.operands.iter().take(3).filter_map(|operand| operand.number).collect();
            let step = Magnification { site: self.site, operands, before, after };
            blame.magnified = Some((Rc::new(step), inherited));
        }
        blame
    }
}

impl Traced {
    /// Its exact value, if it is finite.
    pub fn value(&self) -> Option<&Real> {
        self.shadow.value.as_ref()
    }

    /// Its error, as a part of the larger of it and its true value. An infinity or a NaN has 2, the most.
    pub fn relative_error(&self) -> Rough {
        match &self.shadow.value {
            Some(value) => relative(self.shadow.error, value),
            None => Rough::from_int(2_i64),
        }
    }
}
