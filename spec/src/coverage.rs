//! Which cases test which clause, and what is left untested.

use std::collections::{HashMap, HashSet};

use crate::{
    Case, Category, Clause, Fault, OperationCase, Origin, Page, Reference, Spec, Standing,
    is_within,
};

/// The clauses of 3.12 that govern both what a `const` or `comptime` block computes and what a
/// running program does (3.12:46).
const BOTH_PHASES: [&str; 12] = [
    "3.12:9", "3.12:10", "3.12:11", "3.12:13", "3.12:21", "3.12:22", "3.12:23", "3.12:24",
    "3.12:25", "3.12:27", "3.12:28", "3.12:47",
];

/// The cases of one clause, counted by kind. One case may count under several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// All of them.
    pub cases: usize,
    /// Those that every compiler must pass.
    pub portable: usize,
    /// Those whose program is rejected.
    pub rejected: usize,
    /// Those that name `f32`.
    pub f32: usize,
    /// Those that name `f64`.
    pub f64: usize,
    /// Those with a `const` or `comptime`, other than an import.
    pub compile_time: usize,
    /// Those with neither, or with a function besides `main` through which values pass.
    pub run_time: usize,
}

impl Tally {
    fn count(&mut self, case: &Case) {
        let times = |word| case.words().filter(|&other| other == word).count();
        let compile_time = times("const") + times("comptime") > times("import");
        self.cases += 1;
        self.portable += usize::from(case.standing == Standing::Portable);
        self.rejected += usize::from(!case.error_codes().is_empty());
        self.f32 += usize::from(times("f32") > 0);
        self.f64 += usize::from(times("f64") > 0);
        self.compile_time += usize::from(compile_time);
        self.run_time += usize::from(!compile_time || times("fn") > 1);
    }

    fn count_operation(&mut self, case: &OperationCase) {
        let format = case.request.split_whitespace().nth(1);
        self.cases += 1;
        self.portable += 1;
        self.f32 += usize::from(format == Some("f32"));
        self.f64 += usize::from(format == Some("f64"));
    }

    /// What `clause` needs and these cases lack.
    pub fn gaps(&self, clause: &Clause) -> Vec<&'static str> {
        let float = is_within(&clause.id, "3.12");
        let phases = BOTH_PHASES.contains(&clause.id.as_str());
        let needs = [
            (clause.category == Category::LegalityRule, self.rejected, "no rejected case"),
            (float, self.f32, "no case at f32"),
            (float, self.f64, "no case at f64"),
            (phases, self.compile_time, "no case at compile time"),
            (phases, self.run_time, "no case at run time"),
        ];
        match self.cases {
            _ if !clause.category.is_requirement() => Vec::new(),
            0 => vec!["no case"],
            _ => needs
                .into_iter()
                .filter(|&(needed, count, _)| needed && count == 0)
                .map(|need| need.2)
                .collect(),
        }
    }
}

/// All the cases, and how they bear on the specification.
#[derive(Debug)]
pub struct Coverage {
    /// The programs: the specification's own, then the further ones.
    pub cases: Vec<Case>,
    /// The operation cases, in the same order.
    pub operations: Vec<OperationCase>,
    /// Examples that state no sound case.
    pub faults: Vec<Fault>,
    by_clause: HashMap<String, Tally>,
    by_error: HashMap<String, usize>,
}

impl Coverage {
    /// Reads the examples of `spec` and of the `further` pages.
    pub fn new(spec: &Spec, further: &[Page]) -> Coverage {
        let mut coverage = Coverage {
            cases: Vec::new(),
            operations: Vec::new(),
            faults: Vec::new(),
            by_clause: HashMap::new(),
            by_error: HashMap::new(),
        };
        for example in spec.pages().iter().chain(further).flat_map(|page| &page.examples) {
            let read = match example.language.as_str() {
                "ops" => OperationCase::read(example).map(|new| coverage.operations.extend(new)),
                _ => Case::read(example).map(|new| coverage.cases.extend(new)),
            };
            coverage.faults.extend(read.err());
        }
        let mut ids = HashSet::new();
        let mut check = |id: &str, names: &[String], origin: &Origin| {
            if !ids.insert(id.to_owned()) {
                coverage.faults.push(origin.fault(format!("the case id {id} stands twice")));
            }
            for name in names.iter().filter(|name| spec.page_of(&Reference::new(name)).is_none()) {
                coverage.faults.push(origin.fault(format!("{name} leads nowhere")));
            }
        };
        for case in &coverage.operations {
            check(&case.id, &case.clauses, &case.origin);
            for id in &case.clauses {
                coverage.by_clause.entry(id.clone()).or_default().count_operation(case);
            }
        }
        for case in &coverage.cases {
            let codes = case.error_codes();
            check(&case.id, &[&case.clauses, codes].concat(), &case.origin);
            for id in &case.clauses {
                coverage.by_clause.entry(id.clone()).or_default().count(case);
            }
            if let Some(code) = codes.first() {
                *coverage.by_error.entry(code.clone()).or_default() += 1;
            }
        }
        coverage
    }

    /// The cases of the clause `id`.
    pub fn of_clause(&self, id: &str) -> Tally {
        self.by_clause.get(id).copied().unwrap_or_default()
    }

    /// The number of cases that the reference rejects with `code`.
    pub fn of_error(&self, code: &str) -> usize {
        self.by_error.get(code).copied().unwrap_or_default()
    }

    /// Each clause and error page of `spec` that lacks a case.
    pub fn gaps(&self, spec: &Spec) -> Vec<Fault> {
        let mut faults = Vec::new();
        for clause in spec.clauses() {
            let gaps = self.of_clause(&clause.id).gaps(clause);
            faults.extend(
                gaps.iter().map(|gap| clause.origin.fault(format!("{} has {gap}", clause.id))),
            );
        }
        for page in spec.pages() {
            let Some(code) = page.error_code() else { continue };
            let shows_error = |case: &Case| {
                case.origin.path == page.path
                    && case.error_codes().first().is_some_and(|first| first == code)
            };
            if !self.cases.iter().any(shows_error) {
                faults.push(page.origin(0).fault(format!("{code} has no example of its error")));
            }
        }
        faults
    }
}
