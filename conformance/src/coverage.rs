//! `conformance coverage`: the cases of each clause, as a table.

use std::io::{self, Write};

use binade_spec::{Coverage, Spec, is_within};

/// Writes a row for each clause and error code within any of `scopes`, or for all if there is none.
/// Gives the number of rows, and of those that lack a case.
///
/// # Errors
///
/// If writing fails.
pub fn write(
    out: &mut impl Write,
    coverage: &Coverage,
    scopes: &[String],
) -> io::Result<(usize, usize)> {
    let spec = Spec::embedded();
    let is_wanted = |id: &str| scopes.is_empty() || scopes.iter().any(|scope| is_within(id, scope));
    let (mut requirements, mut others, mut codes, mut lacking) = (0, 0, 0, 0);
    writeln!(
        out,
        "clause    category           cases  portable  rejected  f32  f64  comptime  runtime"
    )?;
    for clause in spec.clauses().filter(|clause| is_wanted(&clause.id)) {
        let tally = coverage.of_clause(&clause.id);
        let gaps = tally.gaps(clause);
        *(if clause.category.is_requirement() { &mut requirements } else { &mut others }) += 1;
        lacking += usize::from(!gaps.is_empty());
        let row = format!(
            "{:9} {:17} {:6} {:9} {:9} {:4} {:4} {:9} {:8}  {}",
            clause.id,
            clause.category,
            tally.cases,
            tally.portable,
            tally.rejected,
            tally.f32,
            tally.f64,
            tally.compile_time,
            tally.run_time,
            gaps.join(", ").to_uppercase(),
        );
        writeln!(out, "{}", row.trim_end())?;
    }
    for code in
        spec.pages().iter().filter_map(|page| page.error_code()).filter(|code| is_wanted(code))
    {
        let cases = coverage.of_error(code);
        codes += 1;
        lacking += usize::from(cases == 0);
        writeln!(
            out,
            "{code:9} {:17} {cases:6}{}",
            "error",
            if cases == 0 { "  NO CASE" } else { "" }
        )?;
    }
    writeln!(
        out,
        "\n{requirements} normative clauses and {codes} error codes: {lacking} lack a case"
    )?;
    Ok((requirements + others + codes, lacking))
}
