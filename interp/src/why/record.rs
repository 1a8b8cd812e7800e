//! Following a program's float operations, and doing each again without rounding.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::rc::Rc;

use binade_softfloat::catalogue::{Call, Format};
use binade_softfloat::{Class, Flags};
use rustc_hash::FxHashMap;

use super::meaning::Meaning;
use super::shadow::{Blame, Loss, Propagation, Shadow, SiteId, Traced, settled};
use super::site::{Decision, Site, Step};
use crate::inspect::{BINARY32, BINARY64, Grid, Number};
use crate::real::{Real, Rough};
use crate::{Datum, Event, Float, Operation, Span};

/// The most float operations that are followed in one entry or one program.
pub const OPERATIONS: u64 = 10_000_000;
/// The most computed floats that are followed at once. Each takes a few hundred bytes.
pub const LIVE_VALUES: usize = 250_000;

/// What is known of the float operations of a program, or of a session's entries.
#[derive(Default)]
pub struct Recorder {
    pub(super) sites: Vec<Site>,
    site_ids: FxHashMap<(Span, &'static str, Format), SiteId>,
    pub(super) entry: usize,
    pub(super) order: u64,
    order_at_entry: u64,
    /// Whether some operations were not followed.
    pub(super) is_cut_short: bool,
    pub(super) last_decision: Option<Decision>,
    /// The float that this entry last computed or looked at.
    pub(super) last_value: Option<Traced>,
    /// The kernel whose steps these are, if they are a kernel's.
    pub(super) kernel: Option<Call>,
    /// For each place that prints a float, the last that it printed and how many it did.
    pub(super) printed: BTreeMap<Span, (Traced, u64)>,
    census: Rc<()>,
}

impl Recorder {
    /// Starts on the next entry of a session. What a function does for one entry is kept apart from
    /// what it does for another.
    pub(crate) fn begin_entry(&mut self) {
        self.site_ids.clear();
        self.printed.clear();
        self.last_value = None;
        (self.entry, self.order_at_entry, self.last_decision) = (self.entry + 1, self.order, None);
    }

    /// Notes that the interpreter stopped telling of operations.
    pub(crate) fn cut_short(&mut self) {
        self.is_cut_short = true;
    }

    /// How many floats it is following: those that the program still holds, and a few more.
    pub fn live_values(&self) -> usize {
        Rc::strong_count(&self.census) - 1
    }

    /// Whether the last entry did anything with a float, or any entry made a decision on one.
    pub(crate) fn has_used_floats(&self) -> bool {
        self.last_value.is_some() || self.sites.iter().any(|site| site.first_decision.is_some())
    }

    /// Whether the last entry printed a float.
    pub(crate) fn has_printed(&self) -> bool {
        !self.printed.is_empty()
    }

    /// Takes in one operation. It breaks once a limit is reached.
    pub fn observe(&mut self, event: &Event) -> ControlFlow<()> {
        if let Some(call) = event.call.filter(|call| call.operation().name.starts_with("lane_"))
            && self.retrace(event, call)?
        {
            return ControlFlow::Continue(());
        }
        let operands = || {
            let mut numbers = Vec::with_capacity(event.operands.len());
            event.operands.iter().for_each(|operand| self.gather(operand, &mut numbers));
            numbers
        };
        match (event.call, &event.operation) {
            (Some(call), _)
                if event.results.iter().any(|result| matches!(result, Datum::Float(_))) =>
            {
                let operands = operands();
                for (index, result) in event.results.iter().enumerate() {
                    if let Datum::Float(result @ Float { origin: Some(origin), .. }) = result {
                        let shadow =
                            Rc::new(self.follow(event, call, &operands, (result.into(), index)));
                        origin.0.get_or_init(|| Box::new(Rc::clone(&shadow)));
                        self.last_value = Some(Traced { number: Some(result.into()), shadow });
                    }
                }
            }
            (Some(call), _) => {
                let operands = operands();
                self.last_value = operands.first().cloned();
                self.decide(event, call, operands);
            }
            (None, Operation::Binary(op)) => self.compare_whole(event, *op),
            (None, _) => {
                for printed in operands() {
                    let times = self.printed.get(&event.span).map_or(0, |(_, times)| *times);
                    self.printed.insert(event.span, (printed, times + 1));
                }
            }
        }
        self.order += 1;
        if self.order - self.order_at_entry < OPERATIONS && self.live_values() < LIVE_VALUES {
            return ControlFlow::Continue(());
        }
        self.cut_short();
        ControlFlow::Break(())
    }

    /// The shadow of a value that is taken as it stands.
    pub(super) fn given(&self, value: Option<&Real>) -> Shadow {
        Shadow {
            site: None,
            value: value.cloned(),
            truth: value.cloned().unwrap_or_else(Real::unknown),
            loss: value.is_none().then_some(Loss::NotFinite),
            error: Rough::default(),
            blame: Blame::default(),
            broken: None,
            rests_on_unseen: false,
            _census: self.census.clone(),
        }
    }

    pub(super) fn traced(&self, float: &Float) -> Traced {
        let number = Number::from(float);
        let known =
            float.origin.as_ref().and_then(|origin| origin.0.get()?.downcast_ref().cloned());
        let unseen =
            || Rc::new(Shadow { rests_on_unseen: true, ..self.given(number.value().as_ref()) });
        Traced { number: Some(number), shadow: known.unwrap_or_else(unseen) }
    }

    /// Adds the numbers in an operand to `numbers`.
    fn gather(&self, operand: &Datum, numbers: &mut Vec<Traced>) {
        match operand {
            Datum::Float(float) => numbers.push(self.traced(float)),
            &Datum::Integer(integer) => {
                let shadow = Rc::new(self.given(Some(&Real::dyadic(integer, 0))));
                numbers.push(Traced { number: None, shadow });
            }
            Datum::Array { elements, .. } => {
                elements.iter().for_each(|element| self.gather(element, numbers));
            }
            _ => {}
        }
    }

    pub(super) fn site(&mut self, event: &Event, call: Call, operands: &[Traced]) -> SiteId {
        let name = call.operation().name;
        let id = *self.site_ids.entry((event.span, name, call.target())).or_insert_with(|| {
            let is_literal = matches!(event.operation, Operation::Literal(_));
            let is_in_rue = |format| matches!(format, BINARY32 | BINARY64 | Format::Integer(_));
            let clause = match (self.kernel, &event.operation) {
                (Some(kernel), _) => kernel.operation().clause,
                (_, Operation::Catalogued) => call.operation().clause,
                _ if is_literal || is_in_rue(call.format()) && is_in_rue(call.target()) => {
                    event.clause
                }
                _ => call.operation().clause,
            };
            let (is_in_kernel, site) =
                (self.kernel.is_some(), Site::new(event.span, self.entry, name, clause));
            self.sites.push(Site { is_literal, is_in_kernel, ..site });
            self.sites.len() - 1
        });
        self.sites[id].sources.extend(operands.iter().filter_map(|operand| operand.shadow.site));
        id
    }

    /// Works out the shadow of the result at `index`, and records the step.
    fn follow(
        &mut self,
        event: &Event,
        call: Call,
        operands: &[Traced],
        (result, index): (Number, usize),
    ) -> Shadow {
        let site = self.site(event, call, operands);
        let meaning = Meaning::of(event, call, operands, index);
        let value = result.value();
        let values: Option<Vec<&Real>> = operands.iter().map(|operand| operand.value()).collect();
        let mut exact =
            meaning.as_ref().zip(values.as_ref()).and_then(|(meaning, values)| meaning.at(values));
        let mut own = Rough::default();
        if let (Some(value), Some(unrounded)) = (&value, &exact) {
            let difference = value - unrounded;
            own = settled(&difference);
            // The flag knows that a result is exact where a ball can only suspect it. A double-double
            // operation does not round its exact result once, so its flag tells nothing.
            let is_paired = matches!(call.format(), Format::DoubleDouble(_));
            if difference.sign().is_none() && !event.flags.contains(Flags::INEXACT) && !is_paired {
                exact = Some(value.clone());
            }
        }

        let breaks_down = value.is_none() && values.is_some();
        if index == 0 {
            let step = self.step(event, operands, (result, value.as_ref()), exact.as_ref(), own);
            self.sites[site].add_step(step, breaks_down);
        }
        let shadows = || operands.iter().map(|operand| &operand.shadow);
        let mut shadow = Shadow {
            site: Some(site),
            broken: shadows().find_map(|shadow| shadow.broken).or(breaks_down.then_some(site)),
            rests_on_unseen: shadows().any(|shadow| shadow.rests_on_unseen),
            ..self.given(value.as_ref())
        };
        let Some(meaning) = meaning else {
            self.sites[site].is_given = true;
            return shadow;
        };

        shadow.loss = shadows().find_map(|shadow| shadow.loss);
        let is_faithful = |operand: &Traced| {
            operand.value().is_some()
                && operand.shadow.error.is_zero()
                && operand.shadow.truth.is_exact()
        };
        let truth = match shadow.loss {
            Some(_) => None,
            None if operands.iter().all(is_faithful) => exact.clone(),
            None => meaning.at(&shadows().map(|shadow| &shadow.truth).collect::<Vec<_>>()),
        };
        shadow.loss = shadow.loss.or(match &truth {
            Some(truth) => (!truth.is_known()).then_some(Loss::Uncertain(site)),
            None => Some(Loss::Undefined(site)),
        });
        shadow.truth = truth.unwrap_or_else(Real::unknown);
        if let (Some(value), None) = (&value, shadow.loss) {
            shadow.error = settled(&(value - &shadow.truth));
            shadow.blame = match (&values, exact.filter(Real::is_known)) {
                (Some(values), Some(exact)) => {
                    let (meaning, exact, truth) = (&meaning, &exact, &shadow.truth);
                    Propagation { site, meaning, operands, values, exact, truth }
                        .blame(own, shadow.error)
                }
                // No chord passes through an infinity, so the step that made it takes all the blame.
                _ => Blame {
                    shares: vec![(shadow.broken.unwrap_or(site), shadow.error)],
                    magnified: None,
                },
            };
        }
        shadow
    }

    fn step(
        &self,
        event: &Event,
        operands: &[Traced],
        (result, value): (Number, Option<&Real>),
        exact: Option<&Real>,
        error: Rough,
    ) -> Step {
        let numbers = || operands.iter().filter_map(|operand| operand.number);
        let is_zeroed = event.env.denormals_are_zero
            && numbers().any(|number| number.class() == Class::Subnormal);
        let is_sum = event.call.is_some_and(|call| matches!(call.operation().name, "add" | "sub"))
            && !is_zeroed
            && !event.flags.contains(Flags::OVERFLOW);
        let is_result = |operand: &Traced| {
            let pair = operand.value().zip(value);
            pair.is_some_and(|(operand, value)| {
                operand.rough().abs() == value.rough().abs()
                    && operand.abs().compare(&value.abs()) == Some(Ordering::Equal)
            })
        };
        let absorbed = match operands {
            [left, right] if is_sum && !error.is_zero() && is_result(left) => right.number,
            [left, right] if is_sum && !error.is_zero() && is_result(right) => left.number,
            _ => None,
        };
        let ulps = |exact| Grid::of(result.format).rough_ulps(error, exact);
        Step {
            order: self.order,
            operands: numbers().take(3).collect(),
            exact: exact.cloned(),
            result,
            error,
            ulps: exact.filter(|_| !error.is_zero()).map(ulps).unwrap_or_default(),
            flags: event.flags,
            env: event.env,
            is_zeroed,
            absorbed,
        }
    }
}
