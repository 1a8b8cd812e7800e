//! `conformance run`: its options, and a run from them to a report.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use binade_interp::{Engine, Options, Target};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use crate::expected::ExpectedFailures;
use crate::operations::{self, AdapterOptions};
use crate::programs::c::CCompiler;
use crate::programs::external::{External, Launcher};
use crate::programs::implementation::Implementation;
use crate::programs::reference::Reference;
use crate::programs::trial::Leniency;
use crate::programs::{self, Generation, upstream};
use crate::report::{Format, Report};
use crate::results::Entry;
use crate::session::{Session, Shard, is_interrupted};
use crate::suite::Suite;

/// A known implementation.
#[derive(Clone, Copy, ValueEnum)]
enum Profile {
    /// The Rue project's compiler, `$RUE_BINARY` or else `rue`, at -O0 and -O3.
    Rue,
}

/// What is tested. With none of these, it is the reference.
#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "What to test (the reference, by default)")]
struct Tested {
    /// An interpreter, as in 'my-rue {file}'.
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// A compiler, as in 'my-rue -O2 {file} -o {exe}'. It may repeat.
    #[arg(long, value_name = "COMMAND")]
    compile: Vec<String>,
    /// A known compiler.
    #[arg(long)]
    profile: Option<Profile>,
    /// A C compiler, as in 'gcc -O2', on the cases translated into C. It may repeat.
    #[arg(long, value_name = "COMMAND")]
    cc: Vec<String>,
    /// A library, behind a command that speaks the line protocol.
    #[arg(long, value_name = "COMMAND")]
    adapter: Option<String>,
}

/// Which cases are wanted.
#[derive(Args)]
pub struct Selection {
    /// Clauses (3.12:9), sections (3.12), error codes (E0206) or case ids. With none, every case.
    filters: Vec<String>,
    /// Take only part I of N, for a CI matrix.
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Give another implementation the cases that are not portable, too.
    #[arg(long, help_heading = "Programs")]
    pub refinements: bool,
    /// The generated programs.
    #[command(flatten, next_help_heading = "Programs")]
    pub generation: Generation,
    /// The generated requests.
    #[command(flatten, next_help_heading = "Libraries")]
    pub requests: AdapterOptions,
}

fn shard(text: &str) -> Result<Shard> {
    let numbers = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    });
    numbers
        .filter(|shard| (1..=shard.count).contains(&shard.index))
        .ok_or_else(|| anyhow!("write I/N, with I from 1 to N"))
}

fn seconds(text: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(text.parse()?)
        .ok()
        .filter(|time| !time.is_zero())
        .context("it must be more than zero")
}

impl Selection {
    /// A session for these cases.
    pub fn session(&self, timeout: Duration, progress: ProgressBar) -> Session {
        Session::new(self.filters.clone(), self.shard, timeout, progress)
    }
}

/// Fails if a filter of `session` has named no case.
///
/// # Errors
///
/// As it says.
pub fn check_filters(session: &Session) -> Result<()> {
    match session.idle_filter() {
        Some(idle) => bail!(
            "no case matches `{idle}`: give a clause (3.12:9), a section (3.12), an error code (E0206) or a case id"
        ),
        None => Ok(()),
    }
}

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

/// The options that do not bear on the outcome of one case, and whether each takes a value.
const NOT_REPEATED: [(&str, bool); 7] = [
    ("--report", true),
    ("--output", true),
    ("--shard", true),
    ("--expected-failures", true),
    ("--write-expected-failures", true),
    ("--verbose", false),
    ("-v", false),
];

/// An implementation, and what ends the id of each of its results.
type Outsider = (Box<dyn Implementation>, String);

impl Run {
    fn launcher(&self) -> Launcher {
        let target = self.target.first().copied().unwrap_or_default().to_string();
        Launcher { exec: self.exec.clone(), timeout: self.timeout, target }
    }

    fn outsiders(&self) -> Result<Vec<Outsider>> {
        let Tested { run, compile, profile, cc, .. } = &self.tested;
        let external = |template: &String, compiles: bool| -> Result<Box<dyn Implementation>> {
            for needed in ["{file}", "{exe}"].into_iter().take(1 + usize::from(compiles)) {
                ensure!(template.contains(needed), "the command `{template}` has no `{needed}`");
            }
            Ok(Box::new(External {
                template: template.clone(),
                compiles,
                is_upstream: profile.is_some(),
                launcher: self.launcher(),
            }))
        };
        if let Some(Profile::Rue) = profile {
            let binary = std::env::var("RUE_BINARY").unwrap_or("rue".to_owned());
            let at_level = |level| {
                Ok((
                    external(
                        &format!("{} -{level} {{file}} -o {{exe}}", shlex::try_quote(&binary)?),
                        true,
                    )?,
                    format!("@{level}"),
                ))
            };
            return ["O0", "O3"].into_iter().map(at_level).collect();
        }
        let interpreters = run.iter().map(|template| external(template, false));
        let c_compilers =
            cc.iter().map(|command| Ok(Box::new(CCompiler::new(command, self.launcher())?) as _));
        let all = interpreters
            .chain(compile.iter().map(|template| external(template, true)))
            .chain(c_compilers)
            .collect::<Result<Vec<_>>>()?;
        let are_several = all.len() > 1;
        Ok(all
            .into_iter()
            .zip(1..)
            .map(|(outsider, number)| {
                (outsider, if are_several { format!("@{number}") } else { String::new() })
            })
            .collect())
    }

    fn name(&self) -> String {
        let Tested { run, compile, profile, cc, adapter } = &self.tested;
        let commands: Vec<&str> = run
            .iter()
            .chain(compile)
            .chain(cc)
            .chain(adapter)
            .map(String::as_str)
            .chain(profile.map(|_| "rue"))
            .collect();
        if commands.is_empty() { "the reference".to_owned() } else { commands.join("; ") }
    }

    /// This command line, less its filters and what is only about the report.
    fn repeat(&self) -> String {
        let (mut kept, mut words) = (
            Vec::new(),
            std::env::args_os().skip(2).map(|word| word.to_string_lossy().into_owned()),
        );
        while let Some(word) = words.next() {
            match NOT_REPEATED.iter().find(|(option, _)| word.split('=').next() == Some(option)) {
                Some((_, true)) if !word.contains('=') => drop(words.next()),
                Some(_) => {}
                None => kept.push(word),
            }
        }
        for filter in &self.selection.filters {
            kept.iter().rposition(|word| word == filter).map(|index| kept.remove(index));
        }
        let program = if std::env::var_os("CARGO_MANIFEST_DIR").is_some() {
            "cargo conformance"
        } else {
            "conformance"
        };
        format!(
            "{program} {}",
            shlex::try_join(["run"].into_iter().chain(kept.iter().map(String::as_str)))
                .unwrap_or_default()
        )
    }

    fn test(&self, session: &Session) -> Result<()> {
        let (suite, Selection { refinements, generation, requests, .. }) =
            (Suite::embedded()?, &self.selection);
        if let Some(adapter) = &self.tested.adapter {
            return operations::run_adapter(adapter, requests, &suite, session);
        }
        let mut outsiders = self.outsiders()?;
        if !self.cases.is_empty() {
            let cases = upstream::read(&self.cases)?;
            let options = Options {
                engine: self.engine.first().copied().unwrap_or_default(),
                target: self.target.first().copied().unwrap_or_default(),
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
            check_filters(&session)?;
        }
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
        let report = Report::new(self.name(), self.repeat(), entries, stale);
        for (path, format) in self.report.iter().zip(formats) {
            fs::write(path, report.render(format, self.verbose))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        out.write_all(report.render(self.output, self.verbose).as_bytes())?;
        Ok(report)
    }
}
