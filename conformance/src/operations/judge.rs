//! Whether a reply is among the right ones.

use anyhow::Result;
use binade_softfloat::catalogue::{Call, Format, parse_behavior};
use binade_softfloat::{Env, Flags};

use super::accuracy::ulps;
use super::blame::{PROTOCOL, blame, shared_clauses};
use super::clauses::{has_steps, own_clause};
use super::open::{Choice, FLUSH_EXACT, PRODUCT_SIGNALS, TINY_AFTER, TINY_BEFORE, allows};
use super::protocol::{Answer, Head, Request};
use super::values::exactly;
use crate::results::Ulps;

/// What is made of one reply.
#[derive(Debug, PartialEq, Eq)]
pub enum Judgement {
    /// It is right, by these choices.
    Right(Vec<Choice>),
    /// It is `unsupported`.
    Declined,
    /// It breaks this clause.
    Wrong(&'static str),
}

/// Judges the replies to requests that share a head.
pub struct Judge {
    head: Head,
    /// The other behaviours that the words of this one allow, and the choice that each makes.
    alternatives: Vec<(Env, Choice)>,
    /// The spellings of ±2^emin, the only results at which the rules of tininess differ.
    least_normals: Vec<String>,
    /// The error that passes, if the result need not be correctly rounded.
    max_ulp: Option<f64>,
    /// The operation's own clause, and the others that it may be blamed for.
    clauses: (&'static str, Vec<&'static str>),
}

impl Judge {
    pub fn new(call: Call, behavior: &str, max_ulp: Option<f64>) -> Result<Judge> {
        let head = Head::new(call, behavior)?;
        let (direction, options) = behavior.split_at(behavior.find(',').unwrap_or(behavior.len()));
        let flushes = head.env.flush_to_zero;
        let candidates = [
            ("tiny_before", TINY_BEFORE, true),
            (
                "product_signal",
                PRODUCT_SIGNALS,
                call.operation().name == "mul_add" || has_steps(&call),
            ),
            ("product_signal,tiny_before", TINY_BEFORE, has_steps(&call)),
            ("flush_exact", FLUSH_EXACT, flushes),
            ("flush_exact,tiny_before", TINY_BEFORE, flushes),
        ];
        let mut alternatives = Vec::new();
        for (words, choice, _) in
            candidates.into_iter().filter(|&(.., matters)| matters && !head.is_pinned)
        {
            // The request's own options come later, and so prevail.
            let env = parse_behavior(&format!("{direction},{words}{options}"))?;
            alternatives.extend((env != head.env).then_some((env, choice)));
        }
        let least_normals = match call.target() {
            target @ Format::Binary(format) => ["", "-"]
                .iter()
                .filter_map(|sign| exactly(target, &format!("{sign}0x1p{}", format.emin())))
                .map(|bits| format!("{} 01", bits.hex(format.width())))
                .collect(),
            _ => Vec::new(),
        };
        let clauses = (own_clause(&call), shared_clauses(&call));
        Ok(Judge { head, alternatives, least_normals, max_ulp, clauses })
    }

    /// Judges `actual` as a reply to `line`, to which the library replies `expected`.
    pub fn judge(&self, line: &str, expected: &str, actual: &str) -> Judgement {
        let is_same = match actual.strip_suffix(" -") {
            Some(results) => expected.rsplit_once(' ').is_some_and(|(due, _)| due == results),
            None => actual == expected && !self.least_normals.iter().any(|reply| reply == actual),
        };
        match actual {
            _ if is_same => Judgement::Right(Vec::new()),
            "unsupported" => Judgement::Declined,
            // No report has an entry for any other clause, so the fault would go unseen.
            _ => match self.judge_closely(line, expected, actual) {
                Judgement::Wrong(clause) if !self.clauses.1.contains(&clause) => {
                    Judgement::Wrong(self.clauses.0)
                }
                judgement => judgement,
            },
        }
    }

    /// The error of a wrong reply beside the pass mark, if there is one.
    pub fn excess(&self, line: &str, expected: &str, actual: &str) -> Option<String> {
        let (most, request) = (self.max_ulp?, Request::read(line).ok()?);
        let [right, given] =
            [expected, actual].map(|reply| Answer::read(&self.head.call, reply).ok());
        let error = ulps(&request, &right?, &given?).filter(|&error| error > most)?;
        Some(format!("{} ulp from the exact value, where {most} would pass", Ulps(error)))
    }

    fn judge_closely(&self, line: &str, expected: &str, actual: &str) -> Judgement {
        let (call, is_error) =
            (&self.head.call, |reply: &str| reply.split(' ').next() == Some("error"));
        let own = Judgement::Wrong(self.clauses.0);
        if is_error(expected) || is_error(actual) {
            return if is_error(expected) == is_error(actual) {
                Judgement::Right(Vec::new())
            } else {
                own
            };
        }
        let request = Request::after(self.head, line.split_ascii_whitespace().skip(3));
        let (Ok(request), Ok(right)) = (request, Answer::read(call, expected)) else { return own };
        let Ok(mut answer) = Answer::read(call, actual) else { return Judgement::Wrong(PROTOCOL) };
        answer.flags = answer.flags.map(|flags| flags & self.head.shown);
        if let Some(most) = self.max_ulp {
            // What is not correctly rounded cannot know whether it is exact, or on which side it lies.
            let unjudged = Flags::INEXACT | Flags::UNDERFLOW | Flags::TINY | Flags::ROUNDED_UP;
            let due = right.flags.unwrap_or_default() & unjudged;
            answer.flags = answer.flags.map(|flags| (flags - unjudged) | due);
            if answer.values != right.values
                && ulps(&request, &right, &answer).is_some_and(|ulps| ulps <= most)
            {
                answer.values.clone_from(&right.values);
            }
        }

        let replies = self
            .alternatives
            .iter()
            .filter_map(|(env, choice)| Some((request.reply(env).ok()?, *choice)));
        let mut others = replies.filter(|(reply, _)| reply != expected);
        match allows(&request, &right, &answer) {
            Some(choices) if self.head.is_pinned => choices
                .first()
                .map_or(Judgement::Right(Vec::new()), |choice| Judgement::Wrong(choice.clause)),
            Some(mut choices) => {
                if answer.flags == Some(Flags::INEXACT)
                    && self.max_ulp.is_none()
                    && others.any(|(_, choice)| choice == TINY_BEFORE)
                {
                    choices.push(TINY_AFTER);
                }
                Judgement::Right(choices)
            }
            None => others
                .find_map(|(reply, choice)| {
                    let mut choices = allows(&request, &Answer::read(call, &reply).ok()?, &answer)?;
                    choices.push(choice);
                    Some(Judgement::Right(choices))
                })
                .unwrap_or_else(|| Judgement::Wrong(blame(&request, &right, &answer))),
        }
    }
}
