//! What is remembered of each place in the source. It does not grow however often the place is run.

use binade_softfloat::{Env, Flags, IntegerFormat};
use rustc_hash::FxHashSet;

use super::shadow::{SiteId, Traced};
use crate::Span;
use crate::inspect::Number;
use crate::real::{Real, Rough};

/// A site that runs more often than this is folded, as a loop is.
pub const STEPS_KEPT: usize = 3;

/// One operation that gave a float.
#[derive(Clone)]
pub struct Step {
    /// Its place in the order of all operations.
    pub order: u64,
    /// Its first few float operands.
    pub operands: Vec<Number>,
    /// The result of the computed operands with no rounding, if there is one.
    pub exact: Option<Real>,
    pub result: Number,
    /// The result less that.
    pub error: Rough,
    /// The error in units in the last place.
    pub ulps: Rough,
    pub flags: Flags,
    pub env: Env,
    /// Whether the behaviour had it read a subnormal operand as zero.
    pub is_zeroed: bool,
    /// The operand that made no difference to a sum, if there is one.
    pub absorbed: Option<Number>,
}

/// A comparison of floats, or a rounding of one to an integer or to a text of so many places.
#[derive(Clone)]
pub struct Decision {
    pub order: u64,
    pub site: SiteId,
    pub operands: Vec<Traced>,
    pub outcome: String,
    /// The outcome for the true operands, if that is certain.
    pub true_outcome: Option<String>,
    /// Whether rounding changed the outcome.
    pub is_changed: bool,
    /// The integer type that could not hold the operand, if there is one.
    pub exceeds: Option<IntegerFormat>,
}

/// One operation in the source, within one entry.
pub struct Site {
    pub span: Span,
    pub entry: usize,
    /// The operation's name in the catalogue.
    pub name: &'static str,
    pub clause: &'static str,
    pub is_literal: bool,
    /// Whether it is one of the operations of which a kernel is made.
    pub is_in_kernel: bool,
    /// Whether its result has no meaning over the reals, and so is taken as it stands.
    pub is_given: bool,
    /// The sites that made its operands.
    pub sources: FxHashSet<SiteId>,
    pub runs: u64,
    pub rounded_up: u64,
    pub rounded_down: u64,
    pub flags: Flags,
    pub first_steps: Vec<Step>,
    /// The first step with the largest error.
    pub worst: Option<Step>,
    /// The magnitude of the largest error in ulps.
    pub most_ulps: Rough,
    /// The first step to make an infinity or a NaN of finite operands.
    pub breakdown: Option<Step>,
    pub first_absorption: Option<Step>,
    pub absorptions: u64,
    /// The sum of the magnitudes of the errors of absorptions, less that of the other errors.
    pub absorption_excess: Rough,
    pub first_decision: Option<Decision>,
    /// The first decision that rounding changed.
    pub first_change: Option<Decision>,
    pub changes: u64,
    /// The decisions whose true outcome is not certain.
    pub doubts: u64,
}

impl Site {
    pub fn new(span: Span, entry: usize, name: &'static str, clause: &'static str) -> Site {
        Site {
            span,
            entry,
            name,
            clause,
            is_literal: false,
            is_in_kernel: false,
            is_given: false,
            sources: FxHashSet::default(),
            runs: 0,
            rounded_up: 0,
            rounded_down: 0,
            flags: Flags::NONE,
            first_steps: Vec::new(),
            worst: None,
            most_ulps: Rough::default(),
            breakdown: None,
            first_absorption: None,
            absorptions: 0,
            absorption_excess: Rough::default(),
            first_decision: None,
            first_change: None,
            changes: 0,
            doubts: 0,
        }
    }

    pub fn roundings(&self) -> u64 {
        self.rounded_up + self.rounded_down
    }

    pub fn add_step(&mut self, step: Step, breaks_down: bool) {
        self.runs += 1;
        self.flags |= step.flags;
        self.most_ulps = self.most_ulps.maximum(step.ulps.abs());
        self.rounded_up += u64::from(step.error > Rough::default());
        self.rounded_down += u64::from(step.error < Rough::default());
        if step.absorbed.is_some() {
            self.absorptions += 1;
            self.absorption_excess += step.error.abs();
            self.first_absorption.get_or_insert_with(|| step.clone());
        } else {
            self.absorption_excess -= step.error.abs();
        }
        if breaks_down {
            self.breakdown.get_or_insert_with(|| step.clone());
        }
        if self.first_steps.len() < STEPS_KEPT {
            self.first_steps.push(step.clone());
        }
        if self.worst.as_ref().is_none_or(|worst| step.error.abs() > worst.error.abs()) {
            self.worst = Some(step);
        }
    }

    pub fn add_decision(&mut self, decision: &Decision) {
        self.runs += 1;
        self.doubts += u64::from(decision.true_outcome.is_none());
        self.first_decision.get_or_insert_with(|| decision.clone());
        if decision.is_changed {
            self.changes += 1;
            self.first_change.get_or_insert_with(|| decision.clone());
        }
    }
}
