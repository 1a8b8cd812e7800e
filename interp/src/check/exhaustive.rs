//! Finds a value that no arm of a `match` covers (4.7:6).
//!
//! The patterns form a matrix with a row for each arm and a column for each value still to look at.
//! The first column is split by variant, which replaces it by the columns of that payload.

use crate::limits;
use crate::typed::{Pattern, Ty, TyKind, Types};

static ANY: Pattern = Pattern::Any(None);

/// A row, or the types of the columns. The first column is last, so that it can be popped.
type Row<'a> = Vec<&'a Pattern>;

/// A pattern for the values of `ty` that none of `patterns` matches, if there are any.
pub fn missing<'a>(
    patterns: impl Iterator<Item = &'a Pattern>,
    ty: Ty,
    types: &Types,
) -> Option<String> {
    uncovered(patterns.map(|pattern| vec![pattern]).collect(), vec![ty], types)?.pop()
}

/// A pattern for each column, the first one last, that together escape every row.
fn uncovered(rows: Vec<Row>, mut columns: Vec<Ty>, types: &Types) -> Option<Vec<String>> {
    if rows.iter().any(|row| row.iter().all(|pattern| matches!(pattern, Pattern::Any(_)))) {
        return None;
    }
    let Some(ty) = columns.pop() else { return Some(Vec::new()) };
    let cases: Vec<(String, Vec<Ty>)> = match types.kind(ty) {
        _ if rows.iter().all(|row| matches!(row.last(), Some(Pattern::Any(_)))) => Vec::new(),
        TyKind::Enum { name, variants, .. } => variants
            .iter()
            .map(|variant| {
                (
                    format!("{name}.{}", variant.name),
                    variant.fields.iter().map(|field| field.ty).collect(),
                )
            })
            .collect(),
        _ if ty == Ty::BOOL => {
            vec![("false".to_owned(), Vec::new()), ("true".to_owned(), Vec::new())]
        }
        // Integers need `_`.
        _ => Vec::new(),
    };

    let (mut by_case, mut catch_all) = (vec![Vec::new(); cases.len()], Vec::new());
    for mut row in rows {
        match row.pop() {
            Some(Pattern::Variant(variant, payload)) => {
                by_case[*variant].push([row, payload.iter().rev().collect()].concat())
            }
            Some(Pattern::Value(value)) if ty == Ty::BOOL => by_case[*value as usize].push(row),
            Some(Pattern::Value(_)) => {}
            _ => catch_all.push(row),
        }
    }
    let descend = |rows, columns| limits::with_stack(|| uncovered(rows, columns, types));
    // If some case has no row of its own, only the rows that ignore this column can cover it.
    if let Some(name) = by_case
        .iter()
        .position(Vec::is_empty)
        .map(|case| &*cases[case].0)
        .or(cases.is_empty().then_some("_"))
    {
        return descend(catch_all, columns).map(|rest| [rest, vec![name.to_owned()]].concat());
    }
    cases.into_iter().zip(by_case).find_map(|((name, payload), mut rows)| {
        rows.extend(
            catch_all.iter().map(|row: &Row| [row.clone(), vec![&ANY; payload.len()]].concat()),
        );
        let mut witness =
            descend(rows, columns.iter().chain(payload.iter().rev()).copied().collect())?;
        let parts: Vec<String> = witness.drain(columns.len()..).rev().collect();
        witness.push(if parts.is_empty() { name } else { format!("{name}({})", parts.join(", ")) });
        Some(witness)
    })
}
