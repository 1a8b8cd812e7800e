//! Puts checks to an implementation, and shrinks one that fails.

use binade_spec::{Case, Expectation};

use super::blame::case_of;
use super::generated::check::{Check, Expr, Route, Setting};
use super::implementation::Observation;
use super::trial::{Attempt, Trial};

/// The most programs that one failure may cost.
const MOST_PROGRAMS: usize = 60;
/// Few enough checks that a program of them has a status form.
const CHECKS_IN_A_PROGRAM: usize = 50;

/// The investigation of one failure.
pub struct Inquiry<'a> {
    trial: &'a Trial<'a>,
    programs_left: usize,
}

impl<'a> Inquiry<'a> {
    pub fn new(trial: &'a Trial<'a>) -> Inquiry<'a> {
        Inquiry { trial, programs_left: MOST_PROGRAMS }
    }

    /// Runs `checks` as one program, unless that is blocked or the inquiry has cost enough.
    pub fn attempt(&mut self, checks: &[Check]) -> Option<(Case, Attempt)> {
        self.programs_left = self.programs_left.checked_sub(1)?;
        let case = case_of("check".to_owned(), "3.12:21", checks);
        let attempt = self.trial.attempt(&case).ok()?;
        if matches!(attempt.observed, Observation::Stopped(_)) {
            self.programs_left = 0;
        }
        Some((case, attempt))
    }

    /// Some of the checks that fail, in order: at least one, if any does.
    pub fn failing(&mut self, checks: &[Check]) -> Vec<Check> {
        let can_run = |checks: &[Check]| {
            self.trial.runnable_form(&case_of(String::new(), "3.12:21", checks)).is_ok()
        };
        let (traps, values): (Vec<Check>, Vec<Check>) =
            checks.iter().cloned().partition(|check| check.expr.value().is_none());
        let mut batches: Vec<Vec<Check>> = values
            .chunks(CHECKS_IN_A_PROGRAM)
            .chain(traps.chunks(1))
            .map(<[Check]>::to_vec)
            .collect();
        for batch in batches.iter_mut().filter(|batch| !can_run(batch)) {
            batch.retain(|check| can_run(std::slice::from_ref(check)));
        }
        batches
            .iter()
            .filter(|batch| !batch.is_empty())
            .flat_map(|batch| self.failing_in(batch))
            .collect()
    }

    fn failing_in(&mut self, checks: &[Check]) -> Vec<Check> {
        let Some((case, Attempt { observed, mismatch: Some(mismatch), .. })) = self.attempt(checks)
        else {
            return Vec::new();
        };
        match (&case.expectation, observed, mismatch.output_line) {
            (Expectation::Runs { output, .. }, Observation::Ran { stdout, .. }, Some(_)) => {
                let lines = checks.iter().zip(output).zip(stdout.lines());
                lines
                    .filter(|((_, expected), actual)| {
                        !expected.answers(self.trial.target()).contains(actual)
                    })
                    .map(|((check, _), _)| check.clone())
                    .collect()
            }
            _ if checks.len() == 1 => checks.to_vec(),
            // It was rejected, or ended early. Either half may be why.
            _ => checks
                .chunks(checks.len().div_ceil(2))
                .map(|half| self.failing_in(half))
                .find(|found| !found.is_empty())
                .unwrap_or_default(),
        }
    }

    /// The simplest check that fails as `check` does, with its program and how that went. `None` if it
    /// does not fail alone.
    pub fn shrink(&mut self, mut check: Check) -> Option<(Check, Case, Attempt)> {
        while let Some(simpler) =
            self.failing(&simplifications(&check)).into_iter().min_by_key(weight)
        {
            check = simpler;
        }
        // The last run is owed, whatever the others have cost.
        self.programs_left = self.programs_left.max(2);
        let (case, attempt) = self.attempt(std::slice::from_ref(&check))?;
        attempt.mismatch.is_some().then_some((check, case, attempt))
    }
}

/// Less for a simpler check. Every simplification lowers it.
fn weight(check: &Check) -> usize {
    fn of(expr: &Expr) -> usize {
        match expr {
            Expr::Leaf { spelling, route, .. } => {
                1 + usize::from(spelling.is_some()) + usize::from(*route != Route::Parameter)
            }
            Expr::Apply(_, _, operands) => 10 + operands.iter().map(of).sum::<usize>(),
        }
    }
    of(&check.expr) + usize::from(check.setting != Setting::Result)
}

fn simplifications(check: &Check) -> Vec<Check> {
    let parts = simpler_forms(&check.expr).into_iter().chain(check.expr.operands().iter().cloned());
    let in_same_setting = parts.map(|expr| Check { expr, setting: check.setting });
    let candidates = in_same_setting
        .flat_map(|simpler| [Check::plain(simpler.expr.clone()), simpler])
        .chain([Check::plain(check.expr.clone())]);
    let mut simpler: Vec<Check> = candidates
        .filter(|simpler| simpler.is_portable() && weight(simpler) < weight(check))
        .collect();
    simpler.dedup();
    simpler
}

/// Expressions with the same value, in which one part is plainer.
fn simpler_forms(expr: &Expr) -> Vec<Expr> {
    let mut forms = Vec::from_iter(
        expr.value()
            .filter(|value| value.ty.is_number())
            .map(|value| Expr::leaf(value, Route::Parameter)),
    );
    match expr {
        Expr::Leaf { value, spelling, route } => {
            forms.extend([
                Expr::leaf(*value, *route),
                Expr::Leaf { value: *value, spelling: spelling.clone(), route: Route::Parameter },
            ]);
        }
        Expr::Apply(op, ty, operands) => {
            // Equal operands may fail only while they are one variable.
            let replace = |old: &Expr, new: Expr| {
                operands
                    .iter()
                    .map(|operand| if operand == old { new.clone() } else { operand.clone() })
                    .collect()
            };
            forms.extend(operands.iter().flat_map(|operand| {
                simpler_forms(operand)
                    .into_iter()
                    .map(move |form| Expr::Apply(*op, *ty, replace(operand, form)))
            }));
        }
    }
    forms
}
