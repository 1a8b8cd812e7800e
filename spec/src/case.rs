//! Reads a `rue` example into cases: a program, and what must come of it.

use std::fmt;

use crate::{Example, Fault, Origin};

/// Whom a case binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Every Rue compiler.
    Portable,
    /// Only implementations that follow this book's rulings.
    Refinement,
    /// Only implementations with a preview feature.
    Preview,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Standing::Portable => "portable",
            Standing::Refinement => "refinement",
            Standing::Preview => "preview",
        })
    }
}

/// One source file of a case.
#[derive(Clone, Debug)]
pub struct File {
    /// Its path from the root file's folder.
    pub name: String,
    /// Its text, comments included.
    pub text: String,
}

impl File {
    /// The files of a listing. The first is `main.rue`, and a `//~ file:` line opens each other.
    pub fn split(listing: &str) -> Vec<File> {
        let mut files = vec![File { name: "main.rue".to_owned(), text: String::new() }];
        for line in listing.split_inclusive('\n') {
            match file_in(line) {
                Some(name) => files.push(File { name: name.to_owned(), text: String::new() }),
                None => files.last_mut().expect("there is a root file").text += line,
            }
        }
        files
    }
}

/// A line of a case's program that carries an expectation.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The file's name.
    pub file: String,
    /// The line's number in that file, from 1.
    pub number: usize,
    /// The line's number in the Markdown.
    pub markdown_line: usize,
    /// The whole line.
    pub text: String,
}

/// One expected line of standard output.
#[derive(Clone, Debug)]
pub struct Output {
    /// Where the expectation stands.
    pub line: Line,
    /// Each right answer, with the target to which it is confined.
    answers: Vec<(Option<String>, String)>,
}

impl Output {
    fn new(line: Line, text: &str) -> Output {
        let for_target = |answer: &str| {
            let (target, answer) = answer.split_once(": ")?;
            ["x86-64", "aarch64"]
                .contains(&target)
                .then(|| (Some(target.to_owned()), answer.to_owned()))
        };
        let answers = match text.strip_prefix("one of: ") {
            Some(list) => list.split(", ").map(|answer| (None, answer.to_owned())).collect(),
            None => text
                .split(", ")
                .map(for_target)
                .collect::<Option<_>>()
                .unwrap_or(vec![(None, text.to_owned())]),
        };
        Output { line, answers }
    }

    /// The right answers on `target`, which is `x86-64` or `aarch64`.
    pub fn answers(&self, target: &str) -> Vec<&str> {
        let applies = |only: &Option<String>| only.as_deref().is_none_or(|only| only == target);
        self.answers
            .iter()
            .filter(|(only, _)| applies(only))
            .map(|(_, answer)| answer.as_str())
            .collect()
    }
}

/// How an accepted program ends.
#[derive(Clone, Debug)]
pub enum Ending {
    /// With this exit status.
    Exit(u8),
    /// With a trap.
    Trap {
        /// The line that it writes to stderr.
        message: String,
        /// Where it happens.
        line: Line,
    },
}

/// What must come of a program.
#[derive(Clone, Debug)]
pub enum Expectation {
    /// It is rejected with exactly one error.
    Rejected {
        /// The codes that are right. The reference gives the first.
        codes: Vec<String>,
        /// Where the error points.
        line: Line,
    },
    /// It is accepted and runs.
    Runs {
        /// All that it prints.
        output: Vec<Output>,
        /// How it ends.
        ending: Ending,
    },
}

/// A program, with what the specification says must come of it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The stable id, such as `3.12:9/ties-to-even`.
    pub id: String,
    /// Whom it binds.
    pub standing: Standing,
    /// The clauses that it tests, the main one first.
    pub clauses: Vec<String>,
    /// The program. The first file is the root.
    pub files: Vec<File>,
    /// What must come of it.
    pub expectation: Expectation,
    /// Where its example stands.
    pub origin: Origin,
}

/// A line of an example, with its number in the Markdown.
type Numbered = (usize, String);

impl Case {
    /// The case that an example states and, if that is a rejection, its accepted twin after it.
    ///
    /// # Errors
    ///
    /// If the example does not follow the notation.
    pub fn read(example: &Example) -> Result<Vec<Case>, Fault> {
        let origin = &example.origin;
        let (standing, name, cites) = match example.attributes.as_slice() {
            [standing, name] => (standing, name, ""),
            [standing, name, cites] if cites.starts_with("cites=") => {
                (standing, name, &cites["cites=".len()..])
            }
            _ => {
                return Err(origin.fault(
                    "an example opens with `rue STANDING NAME`, and optionally `cites=ID,ID`",
                ));
            }
        };
        let standing = [Standing::Portable, Standing::Refinement, Standing::Preview]
            .into_iter()
            .find(|known| known.to_string() == *standing)
            .ok_or_else(|| {
                origin.fault(format!("`{standing}` is not portable, refinement or preview"))
            })?;
        let (id, clauses) = example.identify(name, cites)?;

        let case = |suffix: &str, lines: &[Numbered]| {
            let (files, expectation) = read_program(origin, lines)?;
            Ok(Case {
                id: format!("{id}{suffix}"),
                standing,
                clauses: clauses.clone(),
                files,
                expectation,
                origin: origin.clone(),
            })
        };
        let lines: Vec<Numbered> =
            (origin.line + 1..).zip(example.code.lines().map(str::to_owned)).collect();
        let stated = case("", &lines)?;
        match (&stated.expectation, apply_fixes(&lines)) {
            (Expectation::Runs { .. }, None) => Ok(vec![stated]),
            (Expectation::Runs { .. }, Some(_)) => {
                Err(origin.fault("only a rejected example has a fix"))
            }
            (Expectation::Rejected { .. }, None) => {
                Err(origin.fault("a rejected example needs a `//~ fix:`"))
            }
            (Expectation::Rejected { .. }, Some(fixed)) => {
                Ok(vec![stated, case("-fixed", &fixed)?])
            }
        }
    }

    /// The program as one text, with a `//~ file:` line before each file but the first. The
    /// `//~ fix:` lines are left out.
    pub fn listing(&self) -> String {
        let mut listing = String::new();
        for (index, file) in self.files.iter().enumerate() {
            if index > 0 {
                listing += &format!("//~ file: {}\n", file.name);
            }
            listing.extend(file.text.split_inclusive('\n').filter(|line| fix_in(line).is_none()));
        }
        listing
    }

    /// The codes with which the program may be rejected. There are none if it must be accepted.
    pub fn error_codes(&self) -> &[String] {
        match &self.expectation {
            Expectation::Rejected { codes, .. } => codes,
            Expectation::Runs { .. } => &[],
        }
    }

    /// The words of the program, outside its comments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let lines = self.files.iter().flat_map(|file| file.text.lines());
        let code = lines.map(|line| line.split("//").next().unwrap_or_default());
        code.flat_map(|code| code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
    }
}

/// The text after `marker` on a line, up to the next marker.
fn comment<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let (_, text) = line.split_once(marker)?;
    let text = text.split(" //~").next()?.split(" //=>").next()?;
    Some(text.strip_prefix(' ').unwrap_or(text).trim_end())
}

fn fix_in(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("//~ fix:").map(str::trim)
}

fn file_in(line: &str) -> Option<&str> {
    line.trim().strip_prefix("//~ file: ")
}

fn read_program(origin: &Origin, lines: &[Numbered]) -> Result<(Vec<File>, Expectation), Fault> {
    let files = File::split(&lines.iter().flat_map(|(_, text)| [text, "\n"]).collect::<String>());
    let (mut output, mut ending, mut rejection) = (Vec::new(), Ending::Exit(0), None);
    let (mut file, mut number) = (files[0].name.as_str(), 0);
    for (markdown_line, text) in lines {
        if let Some(name) = file_in(text) {
            (file, number) = (name, 0);
            continue;
        }
        number += 1;
        if fix_in(text).is_some() {
            continue;
        }
        let line = || Line {
            file: file.to_owned(),
            number,
            markdown_line: *markdown_line,
            text: text.clone(),
        };
        output.extend(comment(text, "//=>").map(|expected| Output::new(line(), expected)));
        let Some(directive) = comment(text, "//~") else { continue };
        let malformed = || {
            let origin = Origin { line: *markdown_line, ..origin.clone() };
            origin.fault(format!("`//~ {directive}` is no expectation, or is a second error"))
        };
        match directive.split_once(' ') {
            Some(("exit", status)) => {
                ending = Ending::Exit(status.parse().map_err(|_| malformed())?)
            }
            Some(("trap:", message)) => {
                ending = Ending::Trap { message: message.to_owned(), line: line() }
            }
            Some(("error", codes)) if rejection.is_none() => {
                let codes = codes.split(" or ").map(str::to_owned).collect();
                rejection = Some(Expectation::Rejected { codes, line: line() });
            }
            _ => return Err(malformed()),
        }
    }
    Ok((files, rejection.unwrap_or(Expectation::Runs { output, ending })))
}

/// The lines with their fixes made and their error comment gone, if there is a fix.
fn apply_fixes(lines: &[Numbered]) -> Option<Vec<Numbered>> {
    lines.iter().find(|(_, text)| fix_in(text).is_some())?;
    let mut fixed: Vec<Numbered> = Vec::new();
    for (number, text) in lines {
        let printed = |line: &str| {
            comment(line, "//=>").map(|text| format!(" //=> {text}")).unwrap_or_default()
        };
        let Some(fix) = fix_in(text) else {
            let sound = text
                .split_once("//~ error")
                .map(|(code, rest)| code.trim_end().to_owned() + &printed(rest));
            fixed.push((*number, sound.unwrap_or_else(|| text.clone())));
            continue;
        };
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with("//");
        let replaced = fixed.iter().rposition(|(_, line)| is_code(line))?;
        let (_, old) = fixed.remove(replaced);
        if !fix.is_empty() {
            let indent = &old[..old.len() - old.trim_start().len()];
            let kept = if fix.contains("//=>") { String::new() } else { printed(&old) };
            fixed.insert(replaced, (*number, format!("{indent}{fix}{kept}")));
        }
    }
    Some(fixed)
}
