//! The options that say what is tested.

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use crate::programs::c::CCompiler;
use crate::programs::external::{External, Launcher};
use crate::programs::implementation::Implementation;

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
pub struct Tested {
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
    pub adapter: Option<String>,
}

/// An implementation, and what ends the id of each of its results.
pub type Outsider = (Box<dyn Implementation>, String);

impl Tested {
    /// The implementations of Rue that are named.
    pub fn outsiders(&self, launcher: &Launcher) -> Result<Vec<Outsider>> {
        let Tested { run, compile, profile, cc, .. } = self;
        let external = |template: &String, compiles: bool| -> Result<Box<dyn Implementation>> {
            for needed in ["{file}", "{exe}"].into_iter().take(1 + usize::from(compiles)) {
                ensure!(template.contains(needed), "the command `{template}` has no `{needed}`");
            }
            Ok(Box::new(External {
                template: template.clone(),
                compiles,
                is_upstream: profile.is_some(),
                launcher: launcher.clone(),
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
            cc.iter().map(|command| Ok(Box::new(CCompiler::new(command, launcher.clone())?) as _));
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

    /// What a report calls them.
    pub fn name(&self) -> String {
        let Tested { run, compile, profile, cc, adapter } = self;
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
}
