//! The lines that start with a colon.

use std::io::{self, Write};
use std::path::PathBuf;

use super::history::Input;
use super::{Repl, Status, Stop};
use crate::layout::{Ink, shortened};

/// What a command takes after its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Source,
    Other,
}

type Run = fn(&mut Repl, &str, &mut dyn Write) -> Result<String, Stop>;

pub struct Command {
    pub name: &'static str,
    pub argument: Argument,
    usage: &'static str,
    about: &'static str,
    run: Run,
}

const fn command(
    name: &'static str,
    usage: &'static str,
    about: &'static str,
    run: Run,
) -> Command {
    let argument =
        if let b"[EXPR]" = usage.as_bytes() { Argument::Source } else { Argument::Other };
    Command { name, argument, usage, about, run }
}

#[rustfmt::skip]
pub const COMMANDS: [Command; 12] = [
    command("why", "[EXPR]", "the true answer, the error, and the steps that caused it", |repl, source, output| repl.why(source, output)),
    command("bits", "[EXPR]", "a float's fields, exact value and neighbours", |repl, source, output| repl.bits(source, output)),
    command("formats", "[EXPR]", "a number in every format, with its error", |repl, source, output| repl.formats(source, output)),
    command("round", "[DIRECTION]", "list or set the rounding direction, such as up", |repl, word, _| repl.round(word)),
    command("env", "[WORD...]", "show the settings, or change them: ftz, arm, reset, ...", |repl, words, _| repl.env(words)),
    command("target", "[NAME]", "whose NaNs you get: x86-64 or aarch64", |repl, word, _| repl.target(word)),
    command("engine", "[NAME]", "how floats are computed: host or soft", |repl, word, _| repl.engine(word)),
    command("strict", "[on|off]", "accept only Rue, without the formats preview", |repl, word, _| repl.strict(word)),
    command("explain", "[TOPIC]", "a code, clause, intrinsic or format: E0206, @exp, bf16", |repl, topic, _| repl.explain(topic)),
    command("load", "FILE", "define what a file defines", |repl, path, output| repl.load(path, output)),
    command("help", "[TOPIC]", "this list, or as :explain", |repl, topic, _| repl.help(topic)),
    command("quit", "", "leave; so does Ctrl-D", |_, _, _| Err(Stop::Ended(Status::Quit(0), String::new()))),
];

/// The command that `line` starts with, by its name or a start of it that no other has, and the rest.
pub fn split(line: &str) -> (Result<&'static Command, &str>, &str) {
    let (name, rest) =
        line.split_at(line.find(|letter: char| !letter.is_alphabetic()).unwrap_or(line.len()));
    let mut matching = COMMANDS.iter().filter(|command| command.name.starts_with(name));
    (matching.next().filter(|_| matching.next().is_none()).ok_or(name), rest)
}

/// As [`explain`](crate::explain).
///
/// # Errors
///
/// If the book has no such topic, a message that says so.
pub fn explanation(topic: &str) -> Result<String, String> {
    crate::explain(topic).ok_or_else(|| {
        let topic = shortened(topic, 40);
        format!("the book has no error code, clause or section `{topic}`, and no such intrinsic or format; try E0206, 3.12:7, @exp or bf16")
    })
}

impl Repl<'_> {
    pub(super) fn command(&mut self, line: &str, output: &mut dyn Write) -> Result<String, Stop> {
        match split(line) {
            (Ok(command), rest) => (command.run)(self, rest.trim(), output),
            (Err(name), _) => {
                let is_near = |known: &&str| {
                    known.starts_with(name) || strsim::osa_distance(name, known) <= 2
                };
                let near = COMMANDS
                    .iter()
                    .map(|command| command.name)
                    .filter(|_| (1..12).contains(&name.len()));
                let near: Vec<&str> = near.filter(is_near).collect();
                let advice = if near.is_empty() { "help".to_owned() } else { near.join(" or :") };
                Err(self.refusal(&format!(
                    "there is no command `:{}`; try :{advice}",
                    shortened(name, 20)
                )))
            }
        }
    }

    fn help(&self, topic: &str) -> Result<String, Stop> {
        let row = |command: &Command| {
            let name = self.screen.paint(Ink::Bold, format!(":{}", command.name));
            vec![format!("{name} {}", command.usage), command.about.to_owned()]
        };
        match COMMANDS.iter().find(|command| command.name == topic.trim_prefix(':')) {
            Some(command) => return Ok(self.screen.table("", &[row(command)])),
            None if !topic.is_empty() => return self.explain(topic),
            None => {}
        }
        let opening = "Type an expression, a statement or a definition. What you bind and define stays, and an entry that fails or is stopped by Ctrl-C changes nothing.";
        let closing = "Without EXPR, a command looks at the last entry or EXPR. :bits also takes a format and an encoding: :bits\u{a0}bf16\u{a0}0x3f80. Every format is a type and a suffix, and every operation an intrinsic: 0.1f16 + @exp(1.0f16).";
        let table = self.screen.table("  ", &COMMANDS.iter().map(row).collect::<Vec<_>>());
        Ok([self.screen.paragraph("", opening), table, self.screen.paragraph("", closing)]
            .join("\n"))
    }

    fn explain(&self, topic: &str) -> Result<String, Stop> {
        let topic = Some(topic).filter(|topic| !topic.is_empty()).or(self.last_topic);
        let topic = topic.ok_or_else(|| {
            self.refusal("name an error code or a clause, as in `:explain E0206`")
        })?;
        explanation(topic).map_err(|message| self.refusal(&message))
    }

    fn load(&mut self, path: &str, output: &mut dyn Write) -> Result<String, Stop> {
        let name = PathBuf::from(path.trim_matches('"'));
        if path.is_empty() {
            return Err(self.refusal("name a file, as in `:load sum.rue`"));
        }
        let read = || String::from_utf8(self.loader.read(&name)?).map_err(io::Error::other);
        let text = read()
            .map_err(|error| self.refusal(&format!("cannot read {}: {error}", name.display())))?;
        self.evaluate(Input { name, text, settings: self.session.settings }, output)
    }
}
