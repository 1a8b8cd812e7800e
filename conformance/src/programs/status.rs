//! The form of a case that is judged by its exit status alone, for an implementation that cannot print.
//!
//! Each `@dbg(e)` becomes a comparison of `e` with its expected value, which on a mismatch returns a
//! status that says which it was.

use binade_interp::typed::{Builtin, NodeKind, Ty};
use binade_spec::{Case, Ending, Expectation, is_within};

use super::external::without_expectations;
use super::implementation::{Implementation, Observation};
use super::reference::{self, Reference};

/// The status when all is well, unless the case has its own. It is not 0, which doing nothing would give.
const PASSED: u8 = 7;
/// A mismatch on the first line returns this, and on each later one the next, below the status of a trap.
const FIRST_MISMATCH: u8 = 50;
const MOST_LINES: usize = 50;

/// The clauses that are about printing, and so have no such form.
const ABOUT_PRINTING: [&str; 7] =
    ["3.12:39", "3.12:40", "3.12:41", "3.12:42", "3.12:43", "4.13:6", "3.7"];

/// A test, in Rue, that the variable `seen` holds the value that prints as `text`.
fn holds(text: &str, ty: Ty) -> String {
    match text {
        _ if ty.as_float().is_none() => format!("seen == {text}"),
        "NaN" => "seen != seen".to_owned(),
        "inf" => "seen > 1.0 && seen == seen * 2.0".to_owned(),
        "-inf" => "seen < -1.0 && seen == seen * 2.0".to_owned(),
        "0.0" => "seen == 0.0 && 1.0 / seen > 0.0".to_owned(),
        "-0.0" => "seen == 0.0 && 1.0 / seen < 0.0".to_owned(),
        _ => format!("seen == {text}"),
    }
}

/// The status form of `case` on `target`, if it has one: each of its lines must come from one `@dbg` in `main`.
pub fn form(case: &Case, target: &str) -> Option<Case> {
    let Expectation::Runs { output, ending } = &case.expectation else { return None };
    let is_about_printing = ABOUT_PRINTING.iter().any(|scope| is_within(&case.clauses[0], scope));
    let program = reference::compile(&case.files)
        .ok()
        .filter(|_| !is_about_printing && (1..=MOST_LINES).contains(&output.len()))?;
    let main = program.body(program.main());
    let prints = main.nodes.iter().filter_map(|node| match &node.kind {
        NodeKind::Builtin(Builtin::Dbg, operands) => Some((node.span, &main[operands[0]])),
        _ => None,
    });

    let (source, whole) = (&case.files[0].text, &main[main.root()]);
    let (mut body, mut copied) = (String::new(), whole.span.range().start);
    for (index, (span, value)) in prints.enumerate() {
        // Any `@dbg` past the expected lines comes after a trap.
        let answers = output.get(index).map_or(Vec::new(), |line| line.answers(target));
        let tests: Vec<String> =
            answers.iter().take(1).map(|answer| holds(answer, value.ty)).collect();
        let others = answers
            .iter()
            .skip(1)
            .filter(|_| value.ty.as_float().is_none())
            .map(|answer| format!(" || {}", holds(answer, value.ty)));
        let test = tests
            .first()
            .map_or("false".to_owned(), |first| first.clone() + &others.collect::<String>());
        body += source.get(copied..span.range().start)?;
        body += &format!(
            "{{ let seen = {}; if !({test}) {{ return {}; }} }}",
            &source[value.span.range()],
            usize::from(FIRST_MISMATCH) + index
        );
        copied = span.range().end;
    }
    body += &source[copied..whole.span.range().end];

    let (before, after) = (&source[..whole.span.range().start], &source[whole.span.range().end..]);
    let (text, ending) = match (whole.ty, ending) {
        (Ty::UNIT, Ending::Exit(_)) => {
            (format!("{before}-> i32 {{ {body}; {PASSED} }}{after}"), Ending::Exit(PASSED))
        }
        (Ty::UNIT, trap) => (format!("{before}-> i32 {{ {body}; {PASSED} }}{after}"), trap.clone()),
        (_, ending) => (format!("{before}{body}{after}"), ending.clone()),
    };
    let mut form =
        Case { expectation: Expectation::Runs { output: Vec::new(), ending }, ..case.clone() };
    form.files[0].text = without_expectations(&text);

    // What the rewriting got wrong, such as a `@dbg` in a loop, shows on the reference.
    let judge =
        super::judge::Judge { target: &Reference::default().target(), any_error_code: false };
    let is_ambiguous = matches!(form.expectation, Expectation::Runs { ending: Ending::Exit(status), .. } if mismatched_line(status, output.len()).is_some());
    let is_sound = judge.check(&form, &Reference::default().observe(&(&form).into())).is_ok()
        && body.matches("let seen").count() >= output.len();
    (is_sound && !is_ambiguous).then_some(form)
}

fn mismatched_line(status: u8, lines: usize) -> Option<usize> {
    status.checked_sub(FIRST_MISMATCH).map(usize::from).filter(|&line| line < lines)
}

/// What `case` would have been seen to do, given what its status `form` did.
pub fn as_if_printed(case: &Case, form: &Case, target: &str, observed: Observation) -> Observation {
    let (Expectation::Runs { output, ending }, Expectation::Runs { ending: form_ending, .. }) =
        (&case.expectation, &form.expectation)
    else {
        return observed;
    };
    let Observation::Ran { status, stderr, trap, .. } = observed else { return observed };
    let wrong_line = mismatched_line(status, output.len());
    let right = output
        .iter()
        .take(wrong_line.unwrap_or(output.len()))
        .map(|line| format!("{}\n", line.answers(target)[0]));
    let stdout = right.chain(wrong_line.map(|_| "another value\n".to_owned())).collect();
    let status = match (ending, form_ending) {
        (&Ending::Exit(own), &Ending::Exit(passed)) if status == passed => own,
        (&Ending::Exit(own), &Ending::Exit(passed)) if status == own => {
            return Observation::Crashed(format!(
                "exit status {status}, where the status form gives {passed}"
            ));
        }
        _ => status,
    };
    Observation::Ran { stdout, stderr, status, trap }
}
