//! An interpreter or a compiler that is run as a command.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use binade_interp::Trap;
use binade_spec::File;
use regex_lite::Regex;

use super::command::{self, Finished, quote};
use super::implementation::{Implementation, Job, Observation};

/// How the commands of one implementation are run.
#[derive(Clone)]
pub struct Launcher {
    /// What stands before a compiled program, or around it if it has `{exe}`.
    pub exec: Option<String>,
    /// How long one command may take.
    pub timeout: Duration,
    /// The target whose NaNs the programs have.
    pub target: String,
}

impl Launcher {
    /// Does `work` in a new folder, which is then removed.
    pub(super) fn in_folder(
        work: impl FnOnce(&Path) -> io::Result<Result<Observation, Observation>>,
    ) -> Observation {
        let observed = tempfile::Builder::new()
            .prefix("conformance-")
            .tempdir()
            .and_then(|folder| work(folder.path()));
        observed
            .unwrap_or_else(|error| {
                Err(Observation::Missing(format!("cannot write a temporary file: {error}")))
            })
            .unwrap_or_else(|early| early)
    }

    /// Runs the compiler's command `line`, and then the program that it should have written to `exe`.
    pub(super) fn compile_and_run(
        &self,
        line: &str,
        exe: &Path,
        job: &Job,
    ) -> Result<Observation, Observation> {
        let timeout = job.timeout.unwrap_or(self.timeout);
        let compiled = command::run(line, "", timeout)?;
        if compiled.status != 0 {
            return Ok(rejection(compiled));
        }
        if job.compile_only || job.expects_rejection {
            return Ok(Finished { stdout: String::new(), ..compiled }.ran());
        }
        let line = match &self.exec {
            Some(exec) if exec.contains("{exe}") => exec.replace("{exe}", &quote(exe)),
            Some(exec) => format!("{exec} {}", quote(exe)),
            None if exe.exists() => quote(exe),
            None => {
                return Ok(Observation::Crashed(
                    "the compiler succeeded, and wrote no program".to_owned(),
                ));
            }
        };
        command::run(&line, job.stdin, timeout).map(Finished::ran)
    }
}

/// An implementation given by a command line, in which `{file}` is the root file and `{exe}` the output.
pub struct External {
    /// The command line.
    pub template: String,
    /// Whether the command compiles the program, rather than running it.
    pub compiles: bool,
    /// Whether it takes the options of the upstream compiler.
    pub is_upstream: bool,
    /// How it is run.
    pub launcher: Launcher,
}

fn error_codes(text: &str) -> Vec<String> {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bE\d{4}\b").expect("a valid pattern"));
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("a valid pattern"));
    CODE.find_iter(&COLOUR.replace_all(text, "")).map(|code| code.as_str().to_owned()).collect()
}

/// A failure to compile. A signal or a Rust panic is a crash, and so is failing without a word.
fn rejection(Finished { status, stdout, stderr }: Finished) -> Observation {
    let text = stderr + &stdout;
    if status >= 126 || status == Trap::STATUS || text.trim().is_empty() {
        return Observation::Crashed(format!("crashed (exit status {status}): {text}"));
    }
    Observation::Rejected { codes: error_codes(&text), text, blame: None }
}

/// Writes a program's files under `folder`, without their expectations: a compiler that quotes a line
/// would otherwise seem to give the right error code.
pub fn write_files(folder: &Path, files: &[File]) -> io::Result<()> {
    files.iter().try_for_each(|file| {
        let path = folder.join(&file.name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, without_expectations(&file.text))
    })
}

/// The text with each `//=>` and `//~` comment gone, and its lines where they were.
pub fn without_expectations(text: &str) -> String {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" *//(=>|~).*").expect("a valid pattern"));
    COMMENT.replace_all(text, "").into_owned()
}

impl Implementation for External {
    fn observe(&self, job: &Job) -> Observation {
        Launcher::in_folder(|folder| {
            write_files(folder, job.files)?;
            let exe = folder.join("program");
            let mut line = self
                .template
                .replace("{file}", &quote(&folder.join(&job.files[0].name)))
                .replace("{exe}", &quote(&exe));
            if self.is_upstream {
                line += &format!(
                    " {}",
                    shlex::try_join(job.upstream_options.iter().map(String::as_str))
                        .map_err(io::Error::other)?
                );
            }
            if self.compiles {
                return Ok(self.launcher.compile_and_run(&line, &exe, job));
            }
            Ok(command::run(&line, job.stdin, job.timeout.unwrap_or(self.launcher.timeout)).map(
                |run| {
                    let may_be_rejection = run.status != 0 && run.status != Trap::STATUS;
                    let is_rejection = !error_codes(&run.stderr).is_empty()
                        || job.expects_rejection
                            && !(run.stderr.is_empty() && error_codes(&run.stdout).is_empty());
                    if may_be_rejection && is_rejection { rejection(run) } else { run.ran() }
                },
            ))
        })
    }

    fn target(&self) -> String {
        self.launcher.target.clone()
    }
}
