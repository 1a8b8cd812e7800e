//! The lines that start with a colon.

use std::io::{self, Write};
use std::path::PathBuf;

use binade_softfloat::Env;

use super::history::{Input, names_used};
use super::settings::direction;
use super::{Repl, Status, Stop};
use crate::inspect::{Number, Original, WIDEST, in_every_format};
use crate::layout::{Ink, shortened};
use crate::why::Recorder;
use crate::{Datum, Session, Typed};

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
    command("why", "[EXPR]", "the true answer, the error, and the steps that caused it", |repl, source, _| repl.why(source)),
    command("bits", "[EXPR]", "a float's fields, exact value and neighbours", |repl, source, output| repl.bits(source, output)),
    command("formats", "[EXPR]", "a number in every format, with its error", |repl, source, output| repl.formats(source, output)),
    command("round", "[DIRECTION]", "list or set the rounding direction, such as up", |repl, word, _| repl.round(word)),
    command("env", "[WORD...]", "show the settings, or change them: ftz, arm, reset, ...", |repl, words, _| repl.env(words)),
    command("target", "[NAME]", "whose NaNs you get: x86-64 or aarch64", |repl, word, _| repl.target(word)),
    command("engine", "[NAME]", "how floats are computed: host or soft", |repl, word, _| repl.engine(word)),
    command("strict", "[on|off]", "accept only Rue, without the formats preview", |repl, word, _| repl.strict(word)),
    command("explain", "[TOPIC]", "an error code or a clause: E0206, 3.12:7", |repl, topic, _| repl.explain(topic)),
    command("load", "FILE", "define what a file defines", |repl, path, output| repl.load(path, output)),
    command("help", "", "this list", |repl, _, _| Ok(repl.help())),
    command("quit", "", "leave; so does Ctrl-D", |_, _, _| Err(Stop::Ended(Status::Quit(0), String::new()))),
];

/// The command that `line` starts with, by its name or a start of it that no other has, and the rest.
pub fn split(line: &str) -> (Result<&'static Command, &str>, &str) {
    let (name, rest) =
        line.split_at(line.find(|letter: char| !letter.is_alphabetic()).unwrap_or(line.len()));
    let mut matching = COMMANDS.iter().filter(|command| command.name.starts_with(name));
    (matching.next().filter(|_| matching.next().is_none()).ok_or(name), rest)
}

/// The book's text on an error code, a clause or a section.
///
/// # Errors
///
/// If the book has no such topic, a message that says so.
pub fn explanation(topic: &str) -> Result<String, String> {
    let topic = if topic.contains([':', '.']) { topic.to_owned() } else { topic.to_uppercase() };
    crate::explain(&topic).ok_or_else(|| {
        format!("the book has no error code, clause or section `{topic}`; try E0206 or 3.12:7")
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

    fn help(&self) -> String {
        let row = |command: &Command| {
            let name = self.screen.paint(Ink::Bold, format!(":{}", command.name));
            vec![format!("{name} {}", command.usage), command.about.to_owned()]
        };
        let opening = "Type an expression, a statement or a definition. What you bind and define stays, and an entry that fails or is stopped by Ctrl-C changes nothing.";
        let closing = "Without EXPR, a command looks at the last entry. Every format is a type and a suffix, and every operation an intrinsic: 0.1f16 + @exp(1.0f16).";
        let table = self.screen.table("  ", &COMMANDS.iter().map(row).collect::<Vec<_>>());
        [self.screen.paragraph("", opening), table, self.screen.paragraph("", closing)].join("\n")
    }

    fn explain(&self, topic: &str) -> Result<String, Stop> {
        let topic = Some(topic).filter(|topic| !topic.is_empty()).or(self.last_topic);
        let topic = topic.ok_or_else(|| {
            self.refusal("name an error code or a clause, as in `:explain E0206`")
        })?;
        explanation(&shortened(topic, 40)).map_err(|message| self.refusal(&message))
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

    /// The float that `source` gives, or else the last value. Nothing that `source` does is kept.
    fn float(&mut self, source: &str, output: &mut dyn Write) -> Result<Number, Stop> {
        let value = if source.is_empty() {
            self.last_value.clone()
        } else {
            let input = self.typed(source);
            let entry = self.session.try_out(&input.name, &input.text, output, None);
            self.settle(entry, None)?.value
        };
        match value {
            Some(Typed { value: Datum::Float(float), .. }) => Ok(Number::from(&float)),
            Some(Typed { value: Datum::Integer(integer), ty }) => Err(self.refusal(&format!(
                "this needs a float, and {integer} has type {ty}; try {integer}.0"
            ))),
            Some(Typed { ty, .. }) => {
                Err(self.refusal(&format!("this needs a float, not a value of type {ty}")))
            }
            None => Err(self
                .refusal("there is no value to look at; put one after the command, such as 0.1")),
        }
    }

    fn bits(&mut self, source: &str, output: &mut dyn Write) -> Result<String, Stop> {
        let number = self.float(source, output)?;
        let value = self.screen.paint(Ink::Bold, number.as_printed());
        let heading = format!("{value}: {}\n", self.screen.paint(Ink::Yellow, number.format));
        Ok(heading + &number.inspect().to_text(self.screen))
    }

    fn formats(&mut self, source: &str, output: &mut dyn Write) -> Result<String, Stop> {
        let digits = source.replace('_', "");
        let is_name =
            self.session.names().iter().any(|name| name == source) || source.starts_with('_');
        let (original, what) = if !is_name && Number::parse(WIDEST, &digits, &Env::IEEE).is_ok() {
            (Original::Text(&digits), format!("{} as written", shortened(source, 40)))
        } else {
            let number = self.float(source, output)?;
            (
                Original::Number(number),
                format!("The {} value {}", number.format, number.as_printed()),
            )
        };
        let env = self.session.settings.env();
        let heading = format!("{what}, rounded once to each format ({}):", direction(env.rounding));
        Ok(self.screen.paragraph("", &heading) + &in_every_format(original, &env, self.screen))
    }

    /// Runs `source`, or else the last entry, in a session of its own, after the entries that it needs.
    fn why(&mut self, source: &str) -> Result<String, Stop> {
        let question = (!source.is_empty()).then(|| self.typed(source));
        let inputs = self.history.leading_to(question);
        let (mut session, mut recorder) = (Session::new(self.loader), Recorder::default());
        session.set_interrupt(self.interrupt());
        let mut last = None;
        for input in &inputs {
            session.settings = input.settings;
            recorder.begin_entry();
            let observer = &mut |event| recorder.observe(&event);
            let entry = session.enter(&input.name, &input.text, &mut io::sink(), Some(observer));
            self.notes.clear();
            let entry = self.settle(entry, Some(session.sources()))?;
            if !entry.fully_traced {
                recorder.cut_short();
            }
            last = Some((entry, &input.text));
        }
        let Some((entry, text)) = last else {
            return Err(self.refusal("there is nothing to explain yet; try `:why 0.1 + 0.2`"));
        };

        // An entry with no result is about the variables that it binds, or else uses, or about what it prints.
        let (mut variables, used) = (session.bindings(), names_used(text));
        variables.retain(|(name, _)| used.contains(name.as_str()));
        let variables = if !entry.bound.is_empty() { &entry.bound } else { &variables };
        let values: Vec<(&str, &Datum)> = match &entry.value {
            Some(result) => vec![("", &result.value)],
            None => variables.iter().map(|(name, typed)| (name.as_str(), &typed.value)).collect(),
        };
        let is_about_output = recorder.has_printed()
            && !values.iter().any(|(_, value)| matches!(value, Datum::Float(_)));
        Ok(match is_about_output {
            true => recorder.summary(session.sources(), self.screen),
            false => recorder.explain(&values, session.sources(), self.screen),
        })
    }
}
