//! `conformance run`: its options, and a run from them to a report.

mod repeat;
mod tested;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use binade_interp::{Engine, Options, Target};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use tested::Tested;

use crate::expected::ExpectedFailures;
use crate::operations;
use crate::programs::external::Launcher;
use crate::programs::reference::Reference;
use crate::programs::trial::Leniency;
use crate::programs::{self, upstream};
use crate::report::{Format, Report};
use crate::results::Entry;
use crate::selection::Selection;
use crate::session::{Session, is_interrupted};
use crate::suite::Suite;

/// The options of `conformance run`.
#[derive(Args)]
pub struct Run {
    /// How long one command or one reply may take.
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// How many cases to run at once. The default is one for each processor.
    #[arg(long, short, value_name = "COUNT")]
    jobs: Option<usize>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    tested: Tested,

    /// What runs a compiled program, as in 'qemu-aarch64'. `{exe}` stands for the program, or it comes last.
    #[arg(long, value_name = "COMMAND", help_heading = "Programs")]
    exec: Option<String>,
    /// The reference's engine. The default is both.
    #[arg(long, help_heading = "Programs")]
    engine: Vec<Engine>,
    /// Whose NaNs to expect. The default is both for the reference, and else this machine's.
    #[arg(long, help_heading = "Programs")]
    target: Vec<Target>,
    /// Run the Rue project's test files at this path, in place of our cases. It may repeat.
    #[arg(long, value_name = "PATH", conflicts_with = "adapter", help_heading = "Programs")]
    cases: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Programs")]
    leniency: Leniency,

    /// The form of the report on standard output.
    #[arg(long, value_name = "FORM", default_value = "text", help_heading = "Results")]
    output: Format,
    /// Also write a report, in the form that its name ends with: .txt, .json, .xml (JUnit) or .html. It may repeat.
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    report: Vec<PathBuf>,
    /// Show every failure in full, and the outcome of every case.
    #[arg(long, short, help_heading = "Results")]
    verbose: bool,
    /// A list of the cases that are expected to fail.
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    expected_failures: Option<PathBuf>,
    /// Make or update such a list from this run.
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "expected_failures",
        help_heading = "Results"
    )]
    write_expected_failures: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(text.parse()?)
        .ok()
        .filter(|time| !time.is_zero())
        .context("it must be more than zero")
}

impl Run {
    fn test(&self, session: &Session) -> Result<()> {
        let (suite, Selection { refinements, generation, requests, .. }) =
            (Suite::embedded()?, &self.selection);
        if let Some(adapter) = &self.tested.adapter {
            return operations::run_adapter(adapter, requests, &suite, session);
        }
        ensure!(
            requests.max_ulp.is_none() && requests.arguments.is_empty(),
            "`--max-ulp` and `--arguments` are for a library, which `--adapter` names"
        );
        let target = self.target.first().copied().unwrap_or_default();
        let launcher =
            Launcher { exec: self.exec.clone(), timeout: self.timeout, target: target.to_string() };
        let mut outsiders = self.tested.outsiders(&launcher)?;
        if !self.cases.is_empty() {
            let cases = upstream::read(&self.cases)?;
            let options = Options {
                engine: self.engine.first().copied().unwrap_or_default(),
                target,
                step_limit: None,
            };
            outsiders.extend(
                outsiders.is_empty().then(|| (Box::new(Reference(options)) as _, String::new())),
            );
            for (outsider, suffix) in &outsiders {
                programs::trial::check_command(&**outsider)?;
                upstream::run(&**outsider, suffix, &cases, session);
            }
            return Ok(());
        }
        for (outsider, suffix) in &outsiders {
            let subjects = programs::select(&suite, *generation, suffix, session);
            programs::run_outsider(
                &**outsider,
                suffix,
                &subjects,
                self.leniency,
                *refinements,
                session,
            )?;
        }
        if outsiders.is_empty() {
            let engines =
                if self.engine.is_empty() { Engine::value_variants() } else { &self.engine };
            let targets =
                if self.target.is_empty() { Target::value_variants() } else { &self.target };
            let settings: Vec<Options> = engines
                .iter()
                .flat_map(|&engine| {
                    targets.iter().map(move |&target| Options { engine, target, step_limit: None })
                })
                .collect();
            programs::run_reference(
                &programs::select(&suite, *generation, "", session),
                &settings,
                session,
            );
            operations::run_reference(&suite, engines, session);
        }
        Ok(())
    }

    /// Runs the cases, and writes the reports.
    ///
    /// # Errors
    ///
    /// If the options cannot be carried out.
    pub fn execute(&self, out: &mut impl Write) -> Result<Report> {
        // Whatever can be refused is refused before the run, not after it.
        let formats =
            self.report.iter().map(|path| Format::of(path)).collect::<Result<Vec<_>>>()?;
        for path in self.report.iter().chain(&self.write_expected_failures) {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            folder
                .map_or(Ok(()), fs::create_dir_all)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let list = self.expected_failures.as_ref().or(self.write_expected_failures.as_ref());
        let mut expected = list
            .map(|path| ExpectedFailures::read(path, self.write_expected_failures.is_some()))
            .transpose()?
            .unwrap_or_default();

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}")?;
        let session = self.selection.session(self.timeout, ProgressBar::new(0).with_style(style));
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.unwrap_or(0))
            .build()?
            .install(|| self.test(&session))?;
        if !is_interrupted() {
            session.check_filters()?;
        }
        let accuracy = session.accuracy();
        let mut entries: Vec<Entry> = session.finish();
        entries.sort_by(|a, b| a.id.cmp(&b.id));

        let is_whole = self.selection.filters.is_empty()
            && self.selection.shard.is_none()
            && !is_interrupted();
        if let Some(path) = &self.write_expected_failures {
            expected.update(&entries, is_whole, path)?;
        }
        let stale = expected.stale(&entries, is_whole);
        expected.excuse(&mut entries);
        let repeat = repeat::command(&self.selection.filters);
        let report = Report { accuracy, ..Report::new(self.tested.name(), repeat, entries, stale) };
        for (path, format) in self.report.iter().zip(formats) {
            fs::write(path, report.render(format, self.verbose))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        out.write_all(report.render(self.output, self.verbose).as_bytes())?;
        Ok(report)
    }
}
