//! One outside implementation on trial: what it lacks, what it passes, and which clause it breaks.

use std::sync::OnceLock;

use anyhow::{Result, bail};
use binade_spec::Case;

use super::features::{self, EXIT_STATUS, FEATURES, INTEGER_PRINTING, PRINTING};
use super::implementation::{Implementation, Observation};
use super::judge::{Judge, Mismatch};
use super::{blame, status};
use crate::results::{Entry, Verdict};
use crate::session::Session;

/// What the implementer has chosen to be judged by.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Leniency {
    /// Count a rejection whatever error code it gives.
    #[arg(long)]
    pub any_error_code: bool,
    /// Judge values by exit status alone, for an implementation that prints nothing yet.
    #[arg(long)]
    pub by_status: bool,
    /// Also run the cases of the `formats` preview, which the command must turn on.
    #[arg(long)]
    pub previews: bool,
}

/// A run of cases on one implementation.
pub struct Trial<'a> {
    implementation: &'a dyn Implementation,
    /// Ends each id, if the run has several implementations.
    suffix: String,
    target: String,
    leniency: Leniency,
    session: &'a Session,
    /// For each feature, once it has been probed: the feature whose failure keeps it from working.
    obstacles: Vec<OnceLock<Option<usize>>>,
}

/// A case that was run.
pub struct Attempt {
    /// What was seen or, for a status form, what would have been.
    pub observed: Observation,
    /// Whether it was the status form that ran.
    pub by_status: bool,
    /// How it was wrong.
    pub mismatch: Option<Box<Mismatch>>,
}

/// Makes sure that there is something to test.
///
/// # Errors
///
/// If the implementation's command cannot be run.
pub fn check_command(implementation: &dyn Implementation) -> Result<()> {
    match implementation.observe(&(&FEATURES[EXIT_STATUS].probe()).into()) {
        Observation::Missing(why) => bail!("the command cannot be run: {}", why.trim_end()),
        _ => Ok(()),
    }
}

impl<'a> Trial<'a> {
    /// Starts a trial.
    ///
    /// # Errors
    ///
    /// If the implementation's command cannot be run.
    pub fn new(
        implementation: &'a dyn Implementation,
        suffix: String,
        leniency: Leniency,
        session: &'a Session,
    ) -> Result<Trial<'a>> {
        check_command(implementation)?;
        let obstacles = FEATURES.iter().map(|_| OnceLock::new()).collect();
        Ok(Trial {
            implementation,
            suffix,
            target: implementation.target(),
            leniency,
            session,
            obstacles,
        })
    }

    /// The implementation's target.
    pub fn target(&self) -> &str {
        &self.target
    }

    fn judge(&self) -> Judge<'_> {
        Judge { target: &self.target, any_error_code: self.leniency.any_error_code }
    }

    /// Probes a feature, once. Only a probe that fails is reported.
    fn obstacle(&self, feature: usize) -> Option<usize> {
        if self.leniency.by_status && PRINTING.contains(&feature) {
            return Some(feature);
        }
        *self.obstacles[feature].get_or_init(|| {
            let probe = FEATURES[feature].probe();
            let earlier =
                features::needed_by(&probe.files).into_iter().filter(|&other| other < feature);
            earlier.into_iter().find_map(|other| self.obstacle(other)).or_else(|| {
                let observed = self.implementation.observe(&(&probe).into());
                let mismatch = self.judge().check(&probe, &observed).err()?;
                let clause = blame::printing_clause(&mismatch.failure)
                    .unwrap_or(&probe.clauses[0])
                    .to_owned();
                let mut failure = crate::results::Failure {
                    origin: None,
                    witness: probe.listing().trim_end().to_owned(),
                    ..mismatch.failure
                };
                failure.details.extend(
                    (feature == INTEGER_PRINTING)
                        .then(|| "to be judged without printing, pass --by-status".to_owned()),
                );
                self.session.progress.inc_length(1);
                self.record(&probe, clause, failure.into(), Vec::new());
                Some(feature)
            })
        })
    }

    /// What keeps anything from being judged. An implementation that prints nothing is more likely a
    /// wrong command than an early compiler.
    fn basic_obstacle(&self) -> Option<usize> {
        self.obstacle(if self.leniency.by_status { EXIT_STATUS } else { INTEGER_PRINTING })
    }

    /// The first feature that `case` needs and the implementation lacks.
    fn lacking(&self, case: &Case) -> Option<usize> {
        // A rejected program prints nothing, whatever it holds.
        let matters = |feature: &usize| match PRINTING.contains(feature) {
            true => case.error_codes().is_empty(),
            false => !self.implementation.is_complete(),
        };
        features::needed_by(&case.files)
            .into_iter()
            .filter(matters)
            .find_map(|feature| self.obstacle(feature))
    }

    /// The status form of `case`, if that must be run in its place.
    ///
    /// # Errors
    ///
    /// Gives the name of the feature that blocks both.
    pub fn substitute(&self, case: &Case) -> Result<Option<Case>, &'static str> {
        let Some(lacking) = self.lacking(case) else { return Ok(None) };
        let form = PRINTING.contains(&lacking).then(|| status::form(case, &self.target)).flatten();
        form.filter(|form| self.lacking(form).is_none()).map(Some).ok_or(FEATURES[lacking].name)
    }

    /// Runs `case`. Until some feature is known to be missing, only a failure calls for probes.
    ///
    /// # Errors
    ///
    /// Gives the name of the feature that blocks it.
    pub fn attempt(&self, case: &Case) -> Result<Attempt, &'static str> {
        self.basic_obstacle().map_or(Ok(()), |feature| Err(FEATURES[feature].name))?;
        let run = |form: Option<Case>| {
            let mut observed = self.implementation.observe(&form.as_ref().unwrap_or(case).into());
            if let Some(form) = &form {
                observed = status::as_if_printed(case, form, &self.target, observed);
            }
            Attempt {
                mismatch: self.judge().check(case, &observed).err(),
                by_status: form.is_some(),
                observed,
            }
        };
        let is_unfinished = self.leniency.by_status
            || self.obstacles.iter().any(|probed| matches!(probed.get(), Some(Some(_))));
        match (!is_unfinished).then(|| run(None)) {
            Some(attempt) if attempt.mismatch.is_none() => Ok(attempt),
            first => Ok(match (self.substitute(case)?, first) {
                (None, Some(attempt)) => attempt,
                (form, _) => run(form),
            }),
        }
    }

    fn record(&self, case: &Case, clause: String, verdict: Verdict, notes: Vec<String>) {
        self.session.record(Entry {
            id: format!("{}{}", case.id, self.suffix),
            clause,
            verdict,
            count: 1,
            notes,
        });
    }

    /// Runs and records `subject`.
    pub fn run(&self, subject: &super::Subject) {
        let (case, mut notes) = (&*subject.case, Vec::new());
        let mut clause = case.clauses[0].clone();
        // A rejection shows something only if the same program, with its mistake mended, is accepted.
        let twin_obstacle = || match self.attempt(subject.twin?) {
            Ok(attempt) => attempt.mismatch.and(subject.twin).map(|twin| twin.id.as_str()),
            Err(feature) => Some(feature),
        };
        let verdict = match self.implementation.exemption(case) {
            Some(reason) => Verdict::Skipped { reason: reason.to_owned() },
            None => match twin_obstacle().map_or_else(|| self.attempt(case), Err) {
                Err(by) => Verdict::Blocked { by: by.to_owned() },
                Ok(Attempt { observed: Observation::NotApplicable(reason), .. }) => {
                    Verdict::Skipped { reason }
                }
                Ok(attempt) => {
                    notes.extend(attempt.by_status.then(|| "judged by exit status".to_owned()));
                    match blame::investigate(self, subject, attempt) {
                        None => Verdict::Passed,
                        Some((broken, failure)) => {
                            clause = broken;
                            failure.into()
                        }
                    }
                }
            },
        };
        self.record(case, clause, verdict, notes);
    }
}
