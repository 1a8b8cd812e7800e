//! Puts checks to an implementation, and shrinks one that fails.

use binade_softfloat::Class;
use binade_spec::{Case, Expectation};

use crate::programs::case_of;
use crate::programs::generated::check::{Check, Expr, Op, Route, Setting, parse};
use crate::programs::implementation::Observation;
use crate::programs::trial::{Attempt, Trial};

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
        let case = program(checks);
        let attempt = self.trial.attempt(&case).ok()?;
        if matches!(attempt.observed, Observation::Stopped(_)) {
            self.programs_left = 0;
        }
        Some((case, attempt))
    }

    /// Some of the checks that fail, in order: at least one, if any does.
    pub fn failing(&mut self, checks: &[Check]) -> Vec<Check> {
        let (traps, values): (Vec<Check>, Vec<Check>) =
            checks.iter().cloned().partition(|check| check.expr.value().is_none());
        values
            .chunks(CHECKS_IN_A_PROGRAM)
            .chain(traps.chunks(1))
            .flat_map(|batch| self.failing_in(batch))
            .collect()
    }

    fn failing_in(&mut self, checks: &[Check]) -> Vec<Check> {
        let Some((case, attempt)) = self.attempt(checks) else {
            let can_run = |check: &&Check| {
                self.programs_left > 0
                    && self.trial.substitute(&program(std::slice::from_ref(check))).is_ok()
            };
            let runnable: Vec<Check> = checks.iter().filter(can_run).cloned().collect();
            return if (1..checks.len()).contains(&runnable.len()) {
                self.failing_in(&runnable)
            } else {
                Vec::new()
            };
        };
        let Attempt { observed, mismatch: Some(mismatch), .. } = attempt else { return Vec::new() };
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
            // It was rejected, or ended early: most likely at the check after its last line, but either half may be why.
            (_, observed, _) => {
                let next = if let Observation::Ran { stdout, .. } = observed {
                    checks.chunks(1).nth(stdout.lines().count())
                } else {
                    None
                };
                let mut parts = next
                    .into_iter()
                    .chain(checks.chunks(checks.len().div_ceil(2)))
                    .map(|part| self.failing_in(part));
                parts.find(|found| !found.is_empty()).unwrap_or_default()
            }
        }
    }

    /// The simplest check that fails as `check` does, with its program and how that went. `None` if it
    /// does not fail alone.
    pub fn shrink(&mut self, check: &Check) -> Option<(Check, Case, Attempt)> {
        // This run is owed, whatever the others have cost.
        self.programs_left += 1;
        let mut simplest = self.fails_alone(check.clone())?;
        loop {
            let mut simpler = self.failing(&simplifications(&simplest.0));
            simpler.sort_by_key(weight);
            simpler.dedup();
            match simpler.into_iter().find_map(|check| self.fails_alone(check)) {
                Some(next) => simplest = next,
                None => return Some(simplest),
            }
        }
    }

    fn fails_alone(&mut self, check: Check) -> Option<(Check, Case, Attempt)> {
        let (case, attempt) = self.attempt(std::slice::from_ref(&check))?;
        attempt.mismatch.is_some().then_some((check, case, attempt))
    }
}

fn program(checks: &[Check]) -> Case {
    case_of("check".to_owned(), "3.12:21", checks)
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
    // If a NaN cannot be told from its negation, it may be that it cannot be told from anything.
    let beside_one = match &check.expr {
        Expr::Apply(op @ Op::TotalOrder(_), _, operands) => {
            parse(operands[1].ty(), "1").map(|one| {
                Expr::apply(*op, vec![Expr::leaf(one, Route::Parameter), operands[1].clone()])
            })
        }
        _ => None,
    };
    // Zeros of both signs in one function may be all that it takes.
    let zeros = check.expr.operands().iter().filter(|operand| operand.is(&[Class::Zero]));
    let zeros = zeros.filter_map(|zero| Some(Expr::leaf(zero.value()?, Route::AfterNegation)));
    let parts = parts.chain(beside_one).chain(zeros);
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
