//! All the written cases.

use anyhow::{Result, ensure};
use binade_spec::{Coverage, Fault, Page, Spec};
use include_dir::{Dir, include_dir};

/// The book's examples, and the further cases of `conformance/cases`.
pub struct Suite {
    /// The cases, and the clauses that they test.
    pub coverage: Coverage,
}

/// One error that lists `faults`, if there are any.
pub fn refuse(faults: &[Fault]) -> Result<()> {
    let lines: Vec<String> = faults.iter().map(|fault| format!("\n  {fault}")).collect();
    ensure!(lines.is_empty(), "the specification has faults:{}", lines.concat());
    Ok(())
}

impl Suite {
    /// The cases that this crate was built with.
    ///
    /// # Errors
    ///
    /// If the text has a repeated id, a dead reference or a malformed example.
    pub fn embedded() -> Result<Suite> {
        static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
        let (spec, further) = (Spec::embedded(), Page::read_all("conformance/cases", &CASES));
        let coverage = Coverage::new(spec, &further);
        refuse(&[spec.faults(&further), coverage.faults.clone()].concat())?;
        Ok(Suite { coverage })
    }
}
