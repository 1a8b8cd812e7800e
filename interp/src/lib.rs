//! The reference interpreter of the Binade specification.
//!
//! A program passes through a folder for each phase: `syntax` (the tree-sitter tree, then a syntax
//! tree), `check` (which makes the `typed` program), `code` and `eval`. Every float operation is done
//! by [`binade_softfloat`].
//!
//! ```
//! use binade_interp::{Disk, Options, Outcome, Program};
//!
//! let source = "fn main() { let third: f32 = 1.0 / 3.0; @dbg(third); }";
//! let program = Program::compile("third.rue".as_ref(), source.into(), &Disk)?;
//! let mut output = Vec::new();
//! assert!(matches!(program.run(Options::default(), &mut output)?, Outcome::Exited(0)));
//! assert_eq!(output, b"0.33333334\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod code;
mod diagnostic;
mod eval;
mod explain;
pub mod fmt32;
pub mod highlight;
pub mod inspect;
mod layout;
pub mod limits;
mod program;
mod real;
pub mod repl;
mod session;
mod source;
mod syntax;
pub mod typed;
pub mod why;

pub use diagnostic::{Diagnostic, Fix, Label, Rejection, Style};
pub use eval::{Datum, Event, Float, Observer, Trap, float_text, write_float};
pub use explain::explain;
pub use program::{Engine, Options, Outcome, Preview, Program, Target, Trapped};
pub use session::{Entry, Failure, Session, Settings, Typed};
pub use source::{Disk, FileId, Loader, Position, SourceFile, Sources, Span};
pub use typed::{Operation, Origin};
