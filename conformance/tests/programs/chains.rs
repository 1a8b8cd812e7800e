//! A fault that needs two operations and a literal in both.

use std::borrow::Cow;

use binade_conformance::programs::implementation::Job;
use binade_conformance::programs::trial::Leniency;
use binade_conformance::programs::{self, Subject};
use binade_spec::{Case, Example, Origin};
use regex_lite::Regex;

use crate::{StandIn, broken, like_an_outsider, session};

/// A case about `while`, in which only the last comparison goes wrong.
const HALVINGS: &str = "fn main() {
    let mut x = 1.0;
    let mut halvings = 0;
    while 1.0 + x > 1.0 { x /= 2.0; halvings += 1; }
    @dbg(halvings); //=> 53
}
";

#[test]
fn cancelling_a_repeated_literal_is_blamed_on_regrouping() {
    let pattern = Regex::new(r"(\(1\.0 \+ (\w+)\)|1\.0 \+ (\w+)) > 1\.0").unwrap();
    let cancelling = StandIn(|job: &Job| {
        let mut files = job.files.to_vec();
        files[0].text = pattern.replace_all(&files[0].text, "$2$3 > 0.0").into_owned();
        like_an_outsider(&Job { files: &files, ..job.clone() })
    });
    let example = Example {
        language: "rue".to_owned(),
        attributes: ["portable", "halvings", "cites=4.8:1"].map(String::from).into(),
        code: HALVINGS.to_owned(),
        owner: None,
        origin: Origin { path: "halvings".to_owned(), line: 0 },
    };
    let case = Cow::Owned(Case::read(&example).unwrap().remove(0));
    let (subjects, session) =
        ([Subject { case, twin: None, written: &[], checks: None }], session(&[], None));
    programs::run_outsider(&cancelling, "", &subjects, Leniency::default(), false, &session)
        .unwrap();
    assert_eq!(broken(&session.finish()), ["3.12:21a"].into());
}
