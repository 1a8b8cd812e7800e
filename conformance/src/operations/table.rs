//! The table of operations in the book.

use binade_softfloat::catalogue::{Family, Format, Kind, OPERATIONS, Operation};

fn kinds(kinds: &[Kind], separator: &str) -> String {
    let words = kinds.iter().map(|kind| match kind {
        Kind::Bits => "encoding",
        Kind::Slice => "slice",
        Kind::Natural => "natural",
        Kind::Count => "count",
        Kind::Truth => "truth",
        Kind::Ordering => "ordering",
        Kind::Class => "class",
        Kind::Text | Kind::Printed => "text",
    });
    words.collect::<Vec<_>>().join(separator)
}

fn family(family: Family) -> &'static str {
    match family {
        Family::Binary => "binary",
        Family::Decimal => "decimal",
        Family::DoubleDouble => "double-double",
        Family::Integer => "integer",
        Family::Scale => "`e8m0`",
        Family::Channel => "`uf11`, `uf10`",
    }
}

/// The formats of an operation, and its clause for them.
fn scope(operation: &Operation) -> String {
    let names: Vec<_> =
        Format::named().filter(|&(_, format)| operation.applies_to(format)).collect();
    let source = match names[..] {
        [(only, _)] => format!("`{only}`"),
        _ => family(operation.source).to_owned(),
    };
    let target = operation.target.map(|target| format!(" to {}", family(target)));
    format!("{source}{} ({})", target.unwrap_or_default(), operation.clause)
}

/// A Markdown table of every operation in the catalogue, as the protocol spells it. Those that differ
/// only in their formats share a row.
pub fn spelling_table() -> String {
    let mut rows: Vec<(String, Vec<String>)> = Vec::new();
    for operation in OPERATIONS {
        let name = match operation.target {
            Some(_) => format!("`to_FORMAT` (`{}`)", operation.name),
            None => format!("`{}`", operation.name),
        };
        let (operands, results) = (kinds(operation.operands, " "), kinds(operation.results, ","));
        let flags = if operation.has_flags { "yes" } else { "no" };
        let spelling = format!("{name} | {operands} | {results} | {flags}");
        match rows.iter_mut().find(|row| row.0 == spelling) {
            Some((_, scopes)) => scopes.push(scope(operation)),
            None => rows.push((spelling, vec![scope(operation)])),
        }
    }
    let rows =
        rows.iter().map(|(spelling, scopes)| format!("| {spelling} | {} |\n", scopes.join(", ")));
    "| Operation | Operands | Results | Flags | Formats |\n|---|---|---|---|---|\n".to_owned()
        + &rows.collect::<String>()
}
