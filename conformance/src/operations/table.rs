//! The table of operations in the book.

use binade_softfloat::catalogue::{Family, Kind, OPERATIONS};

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

/// A Markdown table of every operation in the catalogue, as the protocol spells it.
pub fn spelling_table() -> String {
    let mut table = "| Operation | Formats | Operands | Results | Flags | Clause |\n|---|---|---|---|---|---|\n".to_owned();
    for operation in OPERATIONS {
        let (name, source) = (operation.name, family(operation.source));
        let (name, formats) = match operation.target {
            Some(target) => {
                (format!("`to_FORMAT` (`{name}`)"), format!("{source} to {}", family(target)))
            }
            None => (format!("`{name}`"), source.to_owned()),
        };
        let (operands, results) = (kinds(operation.operands, " "), kinds(operation.results, ","));
        let flags = if operation.has_flags { "yes" } else { "no" };
        table += &format!(
            "| {name} | {formats} | {operands} | {results} | {flags} | {} |\n",
            operation.clause
        );
    }
    table
}
