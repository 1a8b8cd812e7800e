//! The commands that ask about a value: `:bits`, `:formats` and `:why`.

use std::io::{self, Write};

use binade_softfloat::Env;
use binade_softfloat::catalogue::Format;

use super::history::names_used;
use super::settings::direction;
use super::{Repl, Stop};
use crate::inspect::{BINARY64, Number, Original, WIDEST, in_every_format};
use crate::layout::{Ink, abridged, shortened};
use crate::typed::format_named;
use crate::why::{Recorder, floats};
use crate::{Datum, Entry, Failure, Session, Typed};

/// The format of an encoding that comes without one, by the number of its hexadecimal digits.
const USUAL_FORMATS: [(usize, &str); 5] =
    [(4, "f16"), (8, "f32"), (16, "f64"), (20, "f80"), (32, "f128")];

impl Repl<'_> {
    /// `source` less its underscores, if it is the text of a number (15:2) and not a name in use.
    fn numeral(&self, source: &str) -> Option<String> {
        let digits = source.replace('_', "");
        let is_numeral =
            !source.starts_with('_') && Number::parse(WIDEST, &digits, &Env::IEEE).is_ok();
        (is_numeral && !self.session.defines(source)).then_some(digits)
    }

    /// The float that `source` spells as a number or as an encoding, perhaps after a format.
    fn spelled(&self, source: &str) -> Result<Option<Number>, Stop> {
        let named = source.split_once(' ').filter(|(name, _)| !self.session.defines(name));
        let named = named.and_then(|(name, rest)| Some((format_named(name)?, rest.trim())));
        let (format, text): (Option<Format>, _) =
            named.map_or((None, source), |(format, rest)| (Some(format), rest));
        let is_encoding =
            |hex: &&str| hex.bytes().all(|digit| digit.is_ascii_hexdigit() || digit == b'_');
        let number = match (text.strip_prefix("0x").filter(is_encoding), self.numeral(text)) {
            (Some(hex), _) => {
                let hex = hex.replace('_', "");
                let usual = USUAL_FORMATS.iter().find(|(digits, _)| *digits == hex.len());
                let format = format.or_else(|| format_named(usual?.1)).ok_or_else(|| {
                    self.refusal("name the format of this encoding, as in `:bits bf16 0x3f80`")
                })?;
                Number::from_hex(format, &hex)
            }
            // What Rue takes for a float literal is left to it, so that `:why` can follow.
            (_, Some(digits))
                if format.is_some() || !digits.contains(['.', 'e', 'E', 'p', 'P']) =>
            {
                Number::parse(format.unwrap_or(BINARY64), &digits, &Env::IEEE)
                    .map(|(number, _)| number)
            }
            _ => return Ok(None),
        };
        number.map(Some).map_err(|error| self.refusal(&error.to_string()))
    }

    /// The float that `source` gives, or else the last value. Nothing that `source` does is kept.
    fn float(&mut self, source: &str, output: &mut dyn Write) -> Result<Number, Stop> {
        if let Some(number) = self.spelled(source)? {
            return Ok(number);
        } else if !source.is_empty() {
            let input = self.typed(source);
            let entry = self.session.try_out(&input.name, &input.text, output, None);
            self.last_value = self.settle(entry, None)?.into_last_value();
            self.last_question = Some(input);
        }
        let fault = match &self.last_value {
            Some(Typed { value: Datum::Float(float), .. }) => return Ok(Number::from(float)),
            Some(Typed { value: Datum::Integer(integer), ty }) => {
                format!(
                    "this needs a float, not the {ty} {integer}; write each number with a point, as in 1.0"
                )
            }
            Some(Typed { ty, .. }) => format!("this needs a float, not a value of type {ty}"),
            None => {
                "there is no value to look at; put one after the command, such as 0.1".to_owned()
            }
        };
        Err(self.refusal(&fault))
    }

    pub(super) fn bits(&mut self, source: &str, output: &mut dyn Write) -> Result<String, Stop> {
        let number = self.float(source, output)?;
        let value = self.screen.paint(Ink::Bold, number.as_printed());
        let heading = format!("{value}: {}\n", self.screen.paint(Ink::Yellow, number.format));
        Ok(heading + &number.inspect().to_text(self.screen))
    }

    pub(super) fn formats(&mut self, source: &str, output: &mut dyn Write) -> Result<String, Stop> {
        let digits = self
            .numeral(source)
            .filter(|digits| !digits.starts_with("0x") || digits.contains(['.', 'p', 'P']));
        let (original, what) = match &digits {
            Some(digits) => {
                (Original::Text(digits), format!("{} as written", shortened(source, 40)))
            }
            None => {
                let number = self.float(source, output)?;
                let what =
                    format!("The {} value {}", number.format, abridged(&number.as_printed()));
                (Original::Number(number), what)
            }
        };
        let env = self.session.settings.env();
        let heading = format!("{what}, rounded once to each format ({}):", direction(env.rounding));
        Ok(self.screen.paragraph("", &heading) + &in_every_format(original, &env, self.screen))
    }

    /// Runs `source`, or else the last entry, in a session of its own, after the entries that it needs.
    pub(super) fn why(&mut self, source: &str, output: &mut dyn Write) -> Result<String, Stop> {
        let question =
            if source.is_empty() { self.last_question.clone() } else { Some(self.typed(source)) };
        let inputs = self.history.leading_to(question.clone());
        let (mut session, mut recorder) = (Session::new(self.loader), Recorder::default());
        session.set_interrupt(self.interrupt());
        let mut last = None;
        for input in &inputs {
            session.settings = input.settings;
            recorder.begin_entry();
            let observer = &mut |event| recorder.observe(&event);
            let entry = session.enter(&input.name, &input.text, &mut io::sink(), Some(observer));
            if let Err(Failure::Trapped(trapped)) = &entry
                && recorder.has_used_floats()
            {
                writeln!(
                    output,
                    "{}",
                    recorder.explain(&[], Some(trapped.span), session.sources(), self.screen)
                )?;
            }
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
        let report = self.report(&recorder, &session, &entry, text);
        (self.last_value, self.last_question) = (entry.into_last_value(), question);
        Ok(report)
    }

    /// An entry with no result is about the variables that it binds, or else uses, or about what it prints.
    /// So is one whose result is made of floats without an operation, as by `@to_bits`.
    fn report(&self, recorder: &Recorder, session: &Session, entry: &Entry, text: &str) -> String {
        let (mut variables, used) = (session.bindings(), names_used(text));
        variables.retain(|(name, _)| used.contains(name.as_str()));
        let variables = if !entry.bound.is_empty() { &entry.bound } else { &variables };
        let is_about_floats =
            |result: &Typed| recorder.has_used_floats() || !floats("", &result.value).is_empty();
        let values: Vec<(&str, &Datum)> =
            match entry.value.as_ref().filter(|result| is_about_floats(result)) {
                Some(result) => vec![("", &result.value)],
                None => {
                    variables.iter().map(|(name, typed)| (name.as_str(), &typed.value)).collect()
                }
            };
        match recorder.has_printed()
            && !values.iter().any(|(_, value)| matches!(value, Datum::Float(_)))
        {
            true => recorder.summary(session.sources(), self.screen),
            false => recorder.explain(&values, None, session.sources(), self.screen),
        }
    }
}
