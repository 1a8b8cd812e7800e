//! The command line, and its help.

use std::path::PathBuf;

use binade_interp::{Engine, Options, Preview, Target};
use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

/// The reference interpreter of the Binade specification.
#[derive(Parser)]
#[command(
    name = "binade",
    version,
    after_help = "\
Examples:
  binade repl
  binade eval ':why 0.1 + 0.2 == 0.3'
  binade run sum.rue --engine soft
  binade run sum.rue --trace
  binade check sum.rue --error-format json
  binade explain E0206
  binade explain 3.12:7"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Try things out, and ask why they give what they do. Piped lines are answered in plain text.
    #[command(after_help = "\
Examples:
  binade repl
  binade repl --strict < session.txt")]
    Repl(Interactive),
    /// Answer one line as the REPL would. The exit status is 1 if it is rejected, or 101 on a trap.
    #[command(after_help = "\
Examples:
  binade eval '1.0 / 3.0'
  binade eval ':bits 0.1f16'
  binade eval 'let big = 1e16' ':why (big + 1.0) - big'")]
    Eval {
        /// An expression, statements or a command.
        #[arg(value_name = "EXPR", allow_hyphen_values = true)]
        first: String,
        /// More, which are answered in turn until one fails.
        #[arg(value_name = "MORE")]
        rest: Vec<String>,
        #[command(flatten)]
        settings: Interactive,
    },
    /// Check a program and run it. The exit status is the program's, 1 if it is rejected, or 101 on a trap.
    #[command(after_help = "\
Examples:
  binade run sum.rue --engine soft --target aarch64
  binade run half.rue --preview formats --trace")]
    Run {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        machine: Machine,
        /// Afterwards, explain on stderr each float that was printed: its true value, its error, and
        /// the steps that caused that.
        #[arg(long)]
        trace: bool,
    },
    /// Check a program without running it. The exit status is 1 if it is rejected.
    #[command(after_help = "\
Examples:
  binade check sum.rue
  binade check half.rue --preview formats --error-format json")]
    Check(Source),
    /// Print what the book says of an error, a clause, a section, an intrinsic or a format.
    #[command(after_help = "\
Examples:
  binade explain E0206
  binade explain 3.12:7
  binade explain @mul_add
  binade explain bf16")]
    Explain {
        /// For example E0206, 3.12:7, 3.12, @exp or bf16.
        topic: String,
    },
    /// Print a script that makes a shell complete binade's commands and options.
    #[command(after_help = "\
Examples:
  source <(binade completions bash)
  binade completions fish > ~/.config/fish/completions/binade.fish")]
    Completions {
        /// The shell.
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Machine {
    /// How floats are computed. The bits are the same either way.
    #[arg(long, default_value_t)]
    pub engine: Engine,
    /// The machine whose NaNs the program sees.
    #[arg(long, default_value_t)]
    pub target: Target,
}

impl Machine {
    pub fn options(&self) -> Options {
        Options { engine: self.engine, target: self.target, step_limit: None }
    }
}

#[derive(Args)]
pub struct Interactive {
    #[command(flatten)]
    pub machine: Machine,
    /// Accept only Rue, without the formats preview.
    #[arg(long)]
    pub strict: bool,
    /// The formats preview is on here already.
    #[arg(long, hide = true, conflicts_with = "strict")]
    pub preview: Option<Preview>,
}

#[derive(Args)]
pub struct Source {
    /// The program's root file.
    pub file: PathBuf,
    /// Accept a feature that goes beyond Rue.
    #[arg(long, value_name = "FEATURE")]
    pub preview: Option<Preview>,
    /// How errors are written to stderr.
    #[arg(long, value_enum, default_value = "text")]
    pub error_format: ErrorFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ErrorFormat {
    Text,
    Json,
}
