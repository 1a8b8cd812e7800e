//! The commands that show and change how entries run.

use binade_softfloat::catalogue::{BehaviorWords, DIRECTIONS, OPTIONS, PRESETS, parse_behavior};
use binade_softfloat::{Env, Rounding, Tininess};

use super::{Repl, Stop};
use crate::layout::{Ink, shortened};
use crate::{Engine, Preview, Target};

pub const SWITCH: [(&str, bool); 2] = [("on", true), ("off", false)];

/// A direction, in words.
pub fn direction(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::TiesToEven => "to nearest, ties to even",
        Rounding::TiesToAway => "to nearest, ties away from zero",
        Rounding::TiesTowardZero => "to nearest, ties toward zero",
        Rounding::TowardPositive => "up, toward +inf",
        Rounding::TowardNegative => "down, toward -inf",
        Rounding::TowardZero => "toward zero",
        Rounding::AwayFromZero => "away from zero",
        Rounding::ToOdd => "to odd",
    }
}

/// The words that `:env` takes.
pub fn env_words() -> impl Iterator<Item = &'static str> {
    let options = OPTIONS.into_iter().map(|(word, _)| word).chain(["precision=", "reset"]);
    DIRECTIONS.map(|(word, _)| word).into_iter().chain(PRESETS.map(|(word, _)| word)).chain(options)
}

impl Repl<'_> {
    /// The prompt, which shows any setting that makes floats behave other than as in Rue.
    pub fn prompt(&self) -> String {
        let settings = self.session.settings;
        let [now, usual] = [settings.env(), settings.options.target.env()]
            .map(|env| BehaviorWords(env).to_string());
        let changed: Vec<&str> =
            now.split(',').filter(|word| !usual.split(',').any(|usual| usual == *word)).collect();
        format!("{}> ", changed.join(","))
    }

    fn set_env(&mut self, env: Env) {
        let settings = &mut self.session.settings;
        settings.env = Some(env).filter(|env| *env != settings.options.target.env());
    }

    fn not_among(&self, word: &str, known: &[&str]) -> Stop {
        self.refusal(&format!("`{}` is not one of {}", shortened(word, 20), known.join(", ")))
    }

    fn choose<T: Copy, const N: usize>(
        &self,
        choices: [(&str, T); N],
        word: &str,
    ) -> Result<T, Stop> {
        let choice = choices.iter().find(|(known, _)| *known == word).map(|&(_, choice)| choice);
        choice.ok_or_else(|| self.not_among(word, &choices.map(|(known, _)| known)))
    }

    pub(super) fn round(&mut self, word: &str) -> Result<String, Stop> {
        let env = self.session.settings.env();
        if word.is_empty() {
            let row = |(word, rounding)| {
                let mark = if rounding == env.rounding { "*" } else { " " };
                vec![
                    mark.to_owned(),
                    self.screen.paint(Ink::Bold, word),
                    direction(rounding).to_owned(),
                ]
            };
            return Ok(self.screen.table("", &DIRECTIONS.map(row)));
        }
        let rounding =
            self.choose(DIRECTIONS, if word == "nearest" { "ties_even" } else { word })?;
        self.set_env(env.with_rounding(rounding));
        if rounding != Rounding::TiesToEven {
            self.note("Rue always rounds to nearest. Literals and constants still do.");
        }
        Ok(format!("Operations now round {}.\n", direction(rounding)))
    }

    pub(super) fn env(&mut self, words: &str) -> Result<String, Stop> {
        let mut env = self.session.settings.env();
        for word in words.split([',', ' ']).filter(|word| !word.is_empty()) {
            let preset = PRESETS.iter().find(|(known, _)| *known == word);
            let rounding = DIRECTIONS.iter().find(|(known, _)| *known == word);
            env = match (preset, rounding) {
                _ if word == "reset" => self.session.settings.options.target.env(),
                (Some((_, preset)), _) => with_controls_of(*preset, env),
                (_, Some((_, rounding))) => env.with_rounding(*rounding),
                _ => parse_behavior(&format!("{},{word}", BehaviorWords(env)))
                    .map_err(|_| self.not_among(word, &env_words().collect::<Vec<_>>()))?,
            };
        }
        self.set_env(env);

        let settings = self.session.settings;
        let either =
            |is_set: bool, set: &str, clear: &str| if is_set { set } else { clear }.to_owned();
        let rows = [
            ("behaviour", BehaviorWords(env).to_string()),
            ("rounding", direction(env.rounding).to_owned()),
            (
                "precision",
                env.precision
                    .map_or("each format's own".to_owned(), |bits| format!("at most {bits} bits")),
            ),
            ("subnormal results", either(env.flush_to_zero, "flushed to zero", "kept")),
            ("subnormal operands", either(env.denormals_are_zero, "read as zero", "kept")),
            (
                "tininess",
                either(
                    env.tininess == Tininess::BeforeRounding,
                    "before rounding",
                    "after rounding",
                ),
            ),
            ("infinite results", either(env.saturate, "the largest finite value", "kept")),
            ("a new NaN", either(env.nan.default_negative, "negative", "positive")),
            ("target", settings.options.target.to_string()),
            ("engine", settings.options.engine.to_string()),
            (
                "language",
                either(settings.preview == Preview::Off, "Rue", "Rue and the formats preview"),
            ),
        ];
        Ok(self
            .screen
            .table("", &rows.map(|(label, text)| vec![self.screen.paint(Ink::Dim, label), text])))
    }

    pub(super) fn target(&mut self, word: &str) -> Result<String, Stop> {
        if !word.is_empty() {
            let (target, env) = (self.choose(Target::NAMED, word)?, self.session.settings.env());
            self.session.settings.options.target = target;
            self.set_env(with_controls_of(target.env(), env));
        }
        let settings = self.session.settings;
        let sign = if settings.env().nan.default_negative { "negative" } else { "positive" };
        Ok(format!("The target is {}, and a new NaN is {sign}.\n", settings.options.target))
    }

    pub(super) fn engine(&mut self, word: &str) -> Result<String, Stop> {
        if !word.is_empty() {
            self.session.settings.options.engine = self.choose(Engine::NAMED, word)?;
        }
        let engine = self.session.settings.options.engine;
        Ok(format!("The engine is {engine}. Both engines give the same bits.\n"))
    }

    pub(super) fn strict(&mut self, word: &str) -> Result<String, Stop> {
        let is_strict = match word {
            "" => self.session.settings.preview != Preview::Off,
            word => self.choose(SWITCH, word)?,
        };
        self.session.settings.preview = if is_strict { Preview::Off } else { Preview::Formats };
        Ok(match is_strict {
            true => "Strict: only Rue is accepted.\n",
            false => "Not strict: the formats preview is on.\n",
        }
        .to_owned())
    }
}

/// The machine that `preset` describes, with the controls that the user has set in `env`.
fn with_controls_of(preset: Env, env: Env) -> Env {
    let Env { rounding, flush_to_zero, denormals_are_zero, precision, saturate, .. } = env;
    Env { rounding, flush_to_zero, denormals_are_zero, precision, saturate, ..preset }
}
