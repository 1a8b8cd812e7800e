//! Comparing answers with the model's, and counting what the cases reached.

use std::collections::BTreeMap;

use binade_softfloat::catalogue::Call;
use binade_softfloat::{EngineOnly, Flags};

use crate::model::{self, Refusal, carrier};
use crate::{Reply, Request};

/// The kinds of hard case.
const CLASSES: [&str; 7] =
    ["tie", "cancellation", "tiny", "overflow", "subnormal operand", "invalid", "inexact"];

/// Returns the classes that the cases of an operation must reach, once they include this call.
fn required(call: &Call) -> &'static [&'static str] {
    let (source, target) = (carrier(call.format()), carrier(call.target()));
    match call.operation().name {
        "convert" if source.precision <= target.precision || source.emax <= target.emax => &[],
        "from_int" if call.format().width() <= target.precision + 1 => &[],
        "add" | "sub" | "mul_add" | "sum" | "dot" => &["tie", "cancellation", "tiny", "overflow"],
        "mul" | "div" | "round" | "scale_b" | "parse" => &["tie", "tiny", "overflow"],
        "augmented_add" | "augmented_sub" => &["tie", "cancellation", "overflow"],
        "convert" | "encode_scale" | "encode_channel" => &["tie", "tiny", "overflow"],
        "remainder" | "remainder_quotient" => &["tie", "tiny"],
        "to_int" => &["tie", "invalid"],
        "from_int" | "round_to_integral" => &["tie"],
        "lane_sum" | "lane_dot" | "lane_dot_fused" => &["tie", "cancellation", "tiny", "overflow"],
        "sqrt" => &["inexact", "invalid"],
        _ => &[],
    }
}

/// A known fault of an oracle, or a point where it takes another choice than the library documents.
pub struct Anomaly {
    /// What the oracle does.
    pub summary: &'static str,
    /// A request that shows it.
    pub witness: &'static str,
    /// The oracle's reply to the witness. A version that has mended the fault may give the right one.
    pub gives: &'static str,
    /// Tells whether a request, its right reply and the oracle's reply are a case of this.
    pub covers: fn(&Request, &Reply, &Reply) -> bool,
}

impl Anomaly {
    /// Returns the witnesses that are requests for a call.
    pub fn witnesses(anomalies: &[Self], call: &Call) -> Vec<Request> {
        let start = format!("{call} {} ", call.format());
        let lines =
            anomalies.iter().map(|anomaly| anomaly.witness).filter(|line| line.starts_with(&start));
        lines.map(|line| line.parse().expect("a witness is a line of the protocol")).collect()
    }
}

/// The cases of one operation, by class.
#[derive(Default)]
struct Census {
    counts: [u64; CLASSES.len()],
    required: &'static [&'static str],
}

/// The record of one test: its disagreements, and how often it reached each class of each operation.
#[derive(Default)]
pub struct Gate {
    cases: u64,
    reached: BTreeMap<&'static str, Census>,
    /// For each source and operation, the number of wrong answers and the first few.
    faults: BTreeMap<String, (u64, Vec<String>)>,
    excused: BTreeMap<&'static str, u64>,
}

impl Gate {
    /// Returns the model's reply, or `None` if the request must be refused, and counts the case.
    ///
    /// # Panics
    ///
    /// Panics if the model lacks the operation.
    pub fn consult(&mut self, request: &Request) -> Option<Reply> {
        self.cases += 1;
        let (reply, difficulty) =
            match model::examine(&request.call, &request.env, &request.values()) {
                Ok(examined) => examined,
                Err(Refusal::Operands) => return None,
                Err(refusal) => panic!("{request}: {refusal}"),
            };
        let flags =
            [Flags::TINY, Flags::OVERFLOW, Flags::DENORMAL_INPUT, Flags::INVALID, Flags::INEXACT];
        let raised = flags.map(|flag| reply.flags.contains(flag));
        let found = [difficulty.tie, difficulty.cancellation].into_iter().chain(raised);
        let census = self.reached.entry(request.name()).or_default();
        if census.required.is_empty() {
            census.required = required(&request.call);
        }
        for (count, found) in census.counts.iter_mut().zip(found) {
            *count += u64::from(found);
        }
        Some(reply)
    }

    /// Records a fault of `source` unless its reply is the right one.
    pub fn compare(
        &mut self,
        source: &str,
        request: &Request,
        got: Option<&Reply>,
        right: Option<&Reply>,
    ) {
        if got == right {
            return;
        }
        let (count, examples) =
            self.faults.entry(format!("{source}, {}", request.name())).or_default();
        *count += 1;
        if examples.len() < 4 {
            let width = request.call.target().width();
            let [got, right] = [got, right]
                .map(|reply| reply.map_or("error".into(), |reply| reply.spelled(width)));
            examples.push(format!("  {request}\n    gives {got}\n    model {right}\n"));
        }
    }

    /// Holds the engine and the host paths to the model, and returns its reply.
    pub fn check(&mut self, request: &Request) -> Option<Reply> {
        let right = self.consult(request);
        let engine = request.ask_library(EngineOnly(&request.env));
        self.compare("engine", request, engine.as_ref(), right.as_ref());
        let host = request.ask_library(request.env);
        self.compare("host paths", request, host.as_ref(), right.as_ref());
        right
    }

    /// As [`check`](Self::check), and holds the reply of an oracle to the model too, unless an anomaly covers
    /// the difference. `narrow` removes from the model's reply what the oracle does not report.
    pub fn check_oracle(
        &mut self,
        request: &Request,
        reply: Reply,
        anomalies: &[Anomaly],
        narrow: impl FnOnce(&mut Reply),
    ) {
        let mut right = self.check(request).expect("an oracle is sent only valid requests");
        narrow(&mut right);
        if reply == right {
            return;
        }
        match anomalies.iter().find(|anomaly| (anomaly.covers)(request, &right, &reply)) {
            Some(anomaly) => {
                *self.excused.entry(anomaly.summary).or_default() += 1;
                if request.to_string() == anomaly.witness {
                    let spelled = reply.spelled(request.call.target().width());
                    assert_eq!(
                        spelled, anomaly.gives,
                        "the reply to {request} is not the one on record"
                    );
                }
            }
            None => self.compare("oracle", request, Some(&reply), Some(&right)),
        }
    }

    /// Describes the wrong answers so far, and forgets them.
    pub fn take_faults(&mut self) -> String {
        let describe = |(source, (count, examples)): (String, (u64, Vec<String>))| {
            format!("{source}: {count} wrong\n{}", examples.concat())
        };
        std::mem::take(&mut self.faults).into_iter().map(describe).collect()
    }

    /// Prints the counts.
    ///
    /// # Panics
    ///
    /// Panics if any answer was wrong, or if there was none.
    pub fn report(&mut self, title: &str) {
        let total =
            |class: usize| self.reached.values().map(|census| census.counts[class]).sum::<u64>();
        let totals: Vec<_> = (0..CLASSES.len())
            .map(|class| format!("{} {}", CLASSES[class], total(class)))
            .collect();
        println!("{title}: {} cases; {}", self.cases, totals.join(", "));
        for (summary, count) in &self.excused {
            println!("  anomaly in {count} cases: {summary}");
        }
        let faults = self.take_faults();
        assert!(faults.is_empty(), "{title} disagrees:\n{faults}");
        assert!(self.cases > 0, "{title} ran no case");
    }

    /// As [`report`](Self::report), for cases that were generated.
    ///
    /// # Panics
    ///
    /// Panics too if an operation did not reach a class that it must.
    pub fn finish(mut self, title: &str) {
        self.report(title);
        for (operation, Census { counts, required }) in &self.reached {
            for (class, &count) in CLASSES.iter().zip(counts) {
                let missed = count == 0 && required.contains(class);
                assert!(!missed, "{title}: no case of {operation} reached the class `{class}`");
            }
        }
    }
}
