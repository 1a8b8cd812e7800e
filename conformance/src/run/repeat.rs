//! The command that runs one case of this run again.

/// The options that do not bear on the outcome of one case, and whether each takes a value.
const NOT_REPEATED: [(&str, bool); 7] = [
    ("--report", true),
    ("--output", true),
    ("--shard", true),
    ("--expected-failures", true),
    ("--write-expected-failures", true),
    ("--verbose", false),
    ("-v", false),
];

/// This command line, less its `filters` and what is only about the report.
pub fn command(filters: &[String]) -> String {
    let (mut kept, mut words) =
        (Vec::new(), std::env::args_os().skip(2).map(|word| word.to_string_lossy().into_owned()));
    while let Some(word) = words.next() {
        match NOT_REPEATED.iter().find(|(option, _)| word.split('=').next() == Some(option)) {
            Some((_, true)) if !word.contains('=') => drop(words.next()),
            Some(_) => {}
            None => kept.push(word),
        }
    }
    for filter in filters {
        kept.iter().rposition(|word| word == filter).map(|index| kept.remove(index));
    }
    let program = if std::env::var_os("CARGO_MANIFEST_DIR").is_some() {
        "cargo conformance"
    } else {
        "conformance"
    };
    format!(
        "{program} {}",
        shlex::try_join(["run"].into_iter().chain(kept.iter().map(String::as_str)))
            .unwrap_or_default()
    )
}
