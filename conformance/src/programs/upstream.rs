//! The test files of the Rue project: reading them, and running their cases.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use binade_interp::{Preview, Trap};
use binade_spec::{Clause, File, Spec};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::implementation::{Implementation, Job, Observation};
use crate::results::{Entry, Failure, Verdict};
use crate::session::Session;

/// Keys that ask about the upstream compiler's own warnings and dumps. They are read, and not checked.
const UNCHECKED: &str = "no_warnings warning_contains expected_warning_count expected_tokens expected_ast expected_rir \
    expected_air expected_cfg expected_mir expected_lowering expected_liveness expected_regalloc expected_stackframe expected_asm";

/// The other keys of a `params` table that replace a field.
const OVERRIDES: &str = "exit_code compile_fail compile_only skip runtime_exit_code opt_level target preview \
    preview_should_pass timeout_ms error_contains expected_error expected_error_code";

fn lists(list: &str, key: &str) -> bool {
    list.split(' ').any(|listed| listed == key)
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TestFile<Case> {
    pub section: Section,
    #[serde(default = "Vec::new")]
    pub case: Vec<Case>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Section {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub spec_chapter: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub(super) enum Phrases {
    One(String),
    Many(Vec<String>),
}

/// A `[[case]]` table, with its `params` expanded.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TestCase {
    pub name: String,
    pub description: Option<String>,
    pub spec: Option<Vec<String>>,
    pub source: String,
    pub exit_code: Option<u8>,
    pub expected_stdout: Option<String>,
    pub compile_fail: Option<bool>,
    pub expected_error_code: Option<String>,
    pub error_contains: Option<Phrases>,
    pub expected_error: Option<String>,
    pub runtime_error: Option<String>,
    pub runtime_exit_code: Option<u8>,
    pub stdin: Option<String>,
    pub stderr_contains: Option<String>,
    pub timeout_ms: Option<u64>,
    pub skip: Option<bool>,
    pub compile_only: Option<bool>,
    pub real_std: Option<bool>,
    pub opt_level: Option<u8>,
    pub target: Option<String>,
    pub only_on: Option<Vec<String>>,
    pub preview: Option<String>,
    pub preview_should_pass: Option<bool>,
    pub aux_files: Option<BTreeMap<String, String>>,
}

/// One case of an upstream test file.
pub struct UpstreamCase {
    id: String,
    path: PathBuf,
    fields: TestCase,
    unchecked: Vec<String>,
}

/// Reads the test files at `paths`, each a file or a folder of them.
///
/// # Errors
///
/// If one cannot be read, or is not in upstream's format.
pub fn read(paths: &[PathBuf]) -> Result<Vec<UpstreamCase>> {
    let (mut cases, mut ids) = (Vec::new(), HashSet::new());
    for entry in paths.iter().flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()) {
        let entry = entry?;
        if entry.path().is_file()
            && (entry.depth() == 0
                || entry.path().extension().is_some_and(|extension| extension == "toml"))
        {
            cases.extend(
                read_file(entry.path()).with_context(|| entry.path().display().to_string())?,
            );
        }
    }
    if let Some(twice) = cases.iter().find(|case| !ids.insert(&case.id)) {
        bail!("{}: the name `{}` stands twice", twice.path.display(), twice.fields.name);
    }
    Ok(cases)
}

fn read_file(path: &Path) -> Result<Vec<UpstreamCase>> {
    let file: TestFile<Table> = toml::from_str(&fs::read_to_string(path)?.replace("\r\n", "\n"))?;
    let mut cases = Vec::new();
    for table in file.case {
        let name = table.get("name").map(Value::to_string).unwrap_or_default();
        let case = |mut table: Table| {
            let unchecked: Vec<String> =
                table.keys().filter(|key| lists(UNCHECKED, key)).cloned().collect();
            table.retain(|key, _| !lists(UNCHECKED, key));
            let fields: TestCase = table.try_into()?;
            let has_verdict = fields.exit_code.is_some()
                || fields.runtime_error.is_some()
                || fields.compile_fail == Some(true)
                || fields.compile_only == Some(true);
            ensure!(
                has_verdict || !unchecked.is_empty(),
                "it needs `exit_code`, `runtime_error`, `compile_fail` or `compile_only`"
            );
            let stays_inside = |name: &String| {
                Path::new(name)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            };
            ensure!(
                fields.aux_files.iter().flat_map(BTreeMap::keys).all(stays_inside),
                "a path in `aux_files` leaves the case's folder"
            );
            let id =
                format!("{}/{}", file.section.id, fields.name).replace(char::is_whitespace, "_");
            Ok(UpstreamCase { id, path: path.to_owned(), fields, unchecked })
        };
        let expanded = expand(table)
            .and_then(|tables| tables.into_iter().map(case).collect::<Result<Vec<_>>>());
        cases.extend(expanded.with_context(|| format!("case {name}"))?);
    }
    Ok(cases)
}

/// Replaces `{key}` by `text` in every string within `value`, and says whether there was one.
fn substitute(value: &mut Value, key: &str, text: &str) -> bool {
    match value {
        Value::String(string) => {
            let placeholder = format!("{{{key}}}");
            std::mem::replace(string, string.replace(&placeholder, text)).contains(&placeholder)
        }
        Value::Array(values) => {
            values.iter_mut().filter_map(|value| substitute(value, key, text).then_some(())).count()
                > 0
        }
        Value::Table(table) => {
            table
                .iter_mut()
                .filter_map(|(_, value)| substitute(value, key, text).then_some(()))
                .count()
                > 0
        }
        _ => false,
    }
}

/// One table for each of the case's `params`, or the table itself if it has none.
fn expand(mut table: Table) -> Result<Vec<Table>> {
    let Some(params) = table.remove("params") else { return Ok(vec![table]) };
    let instantiate = |params: Table| {
        let is_field = |key: &str| lists(OVERRIDES, key) || lists(UNCHECKED, key);
        let mut case = table.clone();
        case.extend(params.clone().into_iter().filter(|(key, _)| is_field(key)));
        let ids = [case.get("spec"), params.get("spec_extra")]
            .into_iter()
            .flatten()
            .flat_map(|ids| ids.as_array().cloned().unwrap_or(vec![ids.clone()]));
        case.insert("spec".to_owned(), Value::Array(ids.collect()));
        let (mut case, mut unused) = (
            Value::Table(case),
            params.keys().filter(|key| !is_field(key) && *key != "spec_extra").collect::<Vec<_>>(),
        );
        // A value may cite other keys, so go round until nothing changes.
        for round in 0.. {
            let text =
                |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let used: Vec<&String> = params
                .iter()
                .filter(|(key, value)| substitute(&mut case, key, &text(value)))
                .map(|(key, _)| key)
                .collect();
            unused.retain(|key| !used.contains(key));
            let Some(key) = used.first() else { break };
            ensure!(round < params.len().min(8), "the parameter `{key}` cites itself");
        }
        ensure!(
            unused.is_empty(),
            "the parameter `{}` is neither a field nor a placeholder",
            unused[0]
        );
        Ok(case.try_into()?)
    };
    params.try_into::<Vec<Table>>()?.into_iter().map(instantiate).collect()
}

/// The text without one newline at each end.
fn trimmed(text: &str) -> &str {
    let text = text.strip_prefix('\n').unwrap_or(text);
    text.strip_suffix('\n').unwrap_or(text)
}

impl TestCase {
    /// What was expected and what was seen, if they differ.
    fn judge(&self, observed: &Observation) -> Result<(), (String, String)> {
        let require = |holds: bool, expected: String| {
            if holds { Ok(()) } else { Err((expected, observed.describe())) }
        };
        let says = |text: &str, phrase: &String| {
            require(text.contains(phrase), format!("stderr has {phrase:?}"))
        };
        match (self.compile_fail == Some(true), observed) {
            (true, Observation::Rejected { codes, text, .. }) => {
                let is_only =
                    |code: &String| !codes.is_empty() && codes.iter().all(|given| given == code);
                self.expected_error_code.iter().try_for_each(|code| {
                    require(is_only(code), format!("rejected with {code} alone"))
                })?;
                self.expected_error
                    .iter()
                    .try_for_each(|whole| require(text.trim() == whole.trim(), whole.clone()))?;
                match &self.error_contains {
                    Some(Phrases::One(phrase)) => says(text, phrase),
                    Some(Phrases::Many(phrases)) => {
                        phrases.iter().try_for_each(|phrase| says(text, phrase))
                    }
                    None => Ok(()),
                }
            }
            (true, _) => require(false, "the program is rejected".to_owned()),
            (false, Observation::Ran { .. }) if self.compile_only == Some(true) => Ok(()),
            (false, Observation::Ran { stdout, stderr, status, .. }) => {
                let wanted = if self.runtime_error.is_some() {
                    self.runtime_exit_code.or(Some(Trap::STATUS))
                } else {
                    self.exit_code
                };
                wanted.into_iter().try_for_each(|wanted| {
                    require(*status == wanted, format!("exit status {wanted}"))
                })?;
                self.runtime_error
                    .iter()
                    .chain(&self.stderr_contains)
                    .try_for_each(|phrase| says(stderr, phrase))?;
                let expected = self
                    .expected_stdout
                    .as_deref()
                    .filter(|_| self.runtime_error.is_none())
                    .map(trimmed);
                let cut = |text: &str| format!("{:?}", &text[..text.floor_char_boundary(2000)]);
                expected
                    .filter(|expected| *expected != trimmed(stdout))
                    .map_or(Ok(()), |expected| Err((cut(expected), cut(trimmed(stdout)))))
            }
            (false, _) => require(false, "the program is accepted".to_owned()),
        }
    }
}

impl UpstreamCase {
    /// Its clauses. An id that has not the same meaning in our book is marked as upstream's.
    fn clauses(&self) -> Vec<String> {
        let is_shared = |id: &String| Spec::embedded().clause(id).is_some_and(Clause::is_upstream);
        let (shared, foreign): (Vec<String>, Vec<String>) =
            self.fields.spec.iter().flatten().cloned().partition(is_shared);
        shared.into_iter().chain(foreign.iter().map(|id| format!("upstream:{id}"))).collect()
    }

    fn verdict(&self, implementation: &dyn Implementation) -> Verdict {
        let case = &self.fields;
        let skipped = |reason: &str| Verdict::Skipped { reason: reason.to_owned() };
        let host = format!("{}-{}", implementation.target(), std::env::consts::OS);
        let compile_only = case.compile_only == Some(true)
            || case.exit_code.is_none() && case.runtime_error.is_none();
        if case.skip == Some(true) {
            return skipped("the case is marked `skip`");
        }
        if case.only_on.as_ref().is_some_and(|hosts| !hosts.contains(&host))
            || case.target.as_ref().is_some_and(|target| *target != host && !compile_only)
        {
            return skipped("the case is for another target");
        }
        let file = |(name, text): (&str, &String)| File {
            name: name.trim_start_matches("./").to_owned(),
            text: text.clone(),
        };
        let others = case.aux_files.iter().flatten().map(|(name, text)| (name.as_str(), text));
        let files: Vec<File> =
            [("test.rue", &case.source)].into_iter().chain(others).map(file).collect();
        let named = [("--target", &case.target), ("--preview", &case.preview)]
            .into_iter()
            .filter_map(|(option, value)| Some([option.to_owned(), value.clone()?]));
        let observed = implementation.observe(&Job {
            files: &files,
            expects_rejection: case.compile_fail == Some(true),
            compile_only,
            preview: Preview::Off,
            stdin: case.stdin.as_deref().unwrap_or_default(),
            upstream_options: named
                .flatten()
                .chain(case.opt_level.map(|level| format!("-O{level}")))
                .collect(),
            timeout: case.timeout_ms.map(Duration::from_millis),
        });
        match (case.judge(&observed), &observed) {
            (_, Observation::NotApplicable(reason)) => skipped(reason),
            (_, Observation::Rejected { codes, .. })
                if codes.first().is_some_and(|code| code == "E9100") =>
            {
                skipped("the case is outside the core")
            }
            (Ok(()), _) => Verdict::Passed,
            _ if case.preview.is_some() && case.preview_should_pass != Some(true) => {
                skipped("the case is of a preview, and may fail")
            }
            (Err((expected, actual)), _) => {
                let (origin, witness) =
                    (Some(self.path.display().to_string()), case.source.trim().to_owned());
                Verdict::Failed(Box::new(Failure {
                    origin,
                    witness,
                    expected,
                    actual,
                    details: Vec::new(),
                }))
            }
        }
    }
}

/// Runs the `cases` that `session` wants. `suffix` ends the id of each result.
pub fn run(
    implementation: &dyn Implementation,
    suffix: &str,
    cases: &[UpstreamCase],
    session: &Session,
) {
    let is_wanted = |case: &&UpstreamCase| {
        session.wants(
            &format!("{}{suffix}", case.id),
            &[case.clauses(), vec![case.id.clone()]].concat(),
        )
    };
    super::for_each(&cases.iter().filter(is_wanted).collect::<Vec<_>>(), session, |case| {
        let clause = case.clauses().into_iter().next().unwrap_or("upstream".to_owned());
        let notes = case.unchecked.iter().map(|key| format!("`{key}` is not checked")).collect();
        session.record(Entry {
            id: format!("{}{suffix}", case.id),
            clause,
            verdict: case.verdict(implementation),
            count: 1,
            notes,
        });
    });
}
