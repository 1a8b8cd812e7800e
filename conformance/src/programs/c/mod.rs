//! A C compiler as an implementation: each program that runs is translated into C99.
//!
//! Float literals, operators, casts and `<math.h>` calls are left to the C compiler. Traps, the total
//! order and printing are our own support code, and typing and constants are the reference's.

mod expression;
mod operation;
mod types;

use std::fs;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use binade_interp::typed::{Builtin, FloatTy};
use binade_interp::{Operation, Preview, float_text};
use binade_spec::{Case, is_within};
pub use expression::translate;
use regex_lite::{Captures, Regex};
use tempfile::TempDir;

use super::command::{self, quote};
use super::external::Launcher;
use super::implementation::{Implementation, Job, Observation};
use super::reference;

/// The clauses whose cases test what the C compiler does.
const UP_TO_THE_COMPILER: &str = "3.12:1 3.12:4 3.12:9 3.12:12 3.12:16 3.12:17 3.12:19 3.12:20 3.12:21 3.12:22 3.12:23 3.12:24 \
    3.12:25a 3.12:26 3.12:27 3.12:28 3.12:29 3.12:30 3.12:35 3.12:36 3.12:37 3.12:38 \
    4.0:2 4.3:1 4.3a 4.4 4.6:1 4.7:1 4.8 4.9 4.10:1 4.11:1 4.12:1 5.2 6.1:2 6.1:3 6.1:4 10.6:2 10.6:4 10.7";

/// A C compiler, with our support code compiled by it.
pub struct CCompiler {
    command: String,
    support: TempDir,
    launcher: Launcher,
}

impl CCompiler {
    /// Prepares the compiler that `command`, with its options, starts.
    ///
    /// # Errors
    ///
    /// If it cannot compile the support code.
    pub fn new(command: &str, launcher: Launcher) -> Result<CCompiler> {
        let support = tempfile::Builder::new().prefix("conformance-").tempdir()?;
        let [source, object] = ["support.c", "support.o"].map(|name| support.path().join(name));
        fs::write(support.path().join("support.h"), include_str!("support.h"))?;
        fs::write(&source, include_str!("support.c"))?;
        match command::run(
            &format!("{command} -c {} -o {}", quote(&source), quote(&object)),
            "",
            launcher.timeout,
        ) {
            Ok(finished) if finished.status == 0 => {
                Ok(CCompiler { command: command.to_owned(), support, launcher })
            }
            Ok(finished) => bail!("`{command}` cannot compile C: {}", finished.stderr.trim_end()),
            Err(observed) => bail!("`{command}` cannot be run: {}", observed.describe()),
        }
    }
}

/// Replaces each encoding that `binade_print_float` wrote by its text.
fn spell_floats(stdout: &str) -> String {
    static ENCODING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x01([0-9a-f]{8}|[0-9a-f]{16})\x02").expect("a valid pattern")
    });
    let spell = |found: &Captures| {
        let ty = if found[1].len() == 8 { FloatTy::F32 } else { FloatTy::F64 };
        float_text(ty, u64::from_str_radix(&found[1], 16).expect("the pattern has seen digits"))
    };
    ENCODING.replace_all(stdout, spell).into_owned()
}

impl Implementation for CCompiler {
    fn observe(&self, job: &Job) -> Observation {
        if job.preview != Preview::Off {
            return Observation::NotApplicable("the preview is not translated into C".to_owned());
        }
        let Ok(program) = reference::compile(job.files) else {
            return Observation::NotApplicable(
                "only programs that run are translated into C".to_owned(),
            );
        };
        let source = match translate(&program) {
            Ok(source) => source,
            Err(reason) => return Observation::NotApplicable(reason.to_owned()),
        };
        let observed = Launcher::in_folder(|folder| {
            let (file, exe) = (folder.join("program.c"), folder.join("program"));
            fs::write(&file, source)?;
            let line = format!(
                "{} {} {} -o {} -lm",
                self.command,
                quote(&file),
                quote(&self.support.path().join("support.o")),
                quote(&exe)
            );
            Ok(self.launcher.compile_and_run(&line, &exe, job))
        });
        match observed {
            Observation::Ran { stdout, stderr, status, trap } => {
                Observation::Ran { stdout: spell_floats(&stdout), stderr, status, trap }
            }
            other => other,
        }
    }

    fn target(&self) -> String {
        self.launcher.target.clone()
    }

    fn is_complete(&self) -> bool {
        true
    }

    fn exemption(&self, case: &Case) -> Option<&'static str> {
        if !case.error_codes().is_empty()
            || !UP_TO_THE_COMPILER.split(' ').any(|scope| is_within(&case.clauses[0], scope))
        {
            return Some(
                "not applicable to C: it would test only our translation and support code",
            );
        }
        let is_computation = |operation: &Operation| {
            !matches!(operation, Operation::Literal(_) | Operation::Builtin(Builtin::Dbg))
        };
        let computations: Vec<_> = reference::trace(&case.files)
            .into_iter()
            .filter(|event| is_computation(&event.operation))
            .collect();
        let is_all_constant =
            !computations.is_empty() && computations.iter().all(|event| event.compile_time);
        is_all_constant.then_some(
            "not applicable to C: the reference would compute all of it before translating",
        )
    }
}
