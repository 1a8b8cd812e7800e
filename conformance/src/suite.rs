//! All the cases, and choosing among them.

use anyhow::{Result, bail, ensure};
use binade_spec::{Case, Coverage, Fault, Page, Spec, is_within};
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

    /// The cases that any of `filters` names, or all of them if there is no filter.
    ///
    /// # Errors
    ///
    /// If a filter names no case.
    pub fn select(&self, filters: &[String]) -> Result<Vec<&Case>> {
        let cases = &self.coverage.cases;
        if let Some(idle) =
            filters.iter().find(|filter| !cases.iter().any(|case| names(filter, case)))
        {
            bail!(
                "no case matches `{idle}`: give a clause (3.12:9), a section (3.12), an error code (E0206) or a case id"
            );
        }
        Ok(cases
            .iter()
            .filter(|case| filters.is_empty() || filters.iter().any(|filter| names(filter, case)))
            .collect())
    }
}

fn names(filter: &str, case: &Case) -> bool {
    case.id == filter
        || case.clauses.iter().any(|clause| is_within(clause, filter.trim_start_matches('§')))
        || case.error_codes().iter().any(|code| code == filter)
}
