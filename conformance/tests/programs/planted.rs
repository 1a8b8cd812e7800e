//! Implementations with one planted fault: the reference, given a rewritten program or with its output reworded.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{LazyLock, Mutex};

use binade_conformance::programs::implementation::{Job, Observation};
use binade_conformance::programs::reference;
use binade_interp::typed::{BinaryOp, Body, Builtin, NodeId, NodeKind, Ty, TyKind, UnaryOp, Value};
use binade_interp::{Program, float_text};
use regex_lite::{Captures, Regex};

use super::like_an_outsider;

/// One way to go wrong.
pub enum Fault {
    /// Replaces expressions. In the replacement `$0`, `$1`... are the operands, `$T` is the type of the
    /// first, and `$R` that of the result.
    Rewrites(fn(&Site) -> Option<String>),
    /// Reads a float literal, without its sign and underscores, as another at this type. `None` rejects it.
    Reads(fn(&str, Ty) -> Option<String>),
    /// Prints a value, whose right text is given, in its own way.
    Prints(fn(Value, &str) -> String),
    /// Anything else.
    Wraps(fn(&Job) -> Observation),
}

/// An expression in the checked program.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub program: &'a Program,
    pub body: &'a Body,
    pub node: NodeId,
}

impl<'a> Site<'a> {
    pub fn kind(&self) -> &'a NodeKind {
        &self.body[self.node].kind
    }

    pub fn ty(&self) -> Ty {
        self.body[self.node].ty
    }

    pub fn text(&self) -> &'a str {
        self.program.sources().text(self.body[self.node].span)
    }

    pub fn operands(&self) -> Vec<Site<'a>> {
        let mut operands = Vec::new();
        self.kind().for_each_child(|node| operands.push(Site { node, ..*self }));
        operands
    }

    pub fn operand(&self, index: usize) -> Site<'a> {
        self.operands()[index]
    }

    /// Whether it is this operator on floats.
    pub fn is(&self, wanted: BinaryOp) -> bool {
        matches!(*self.kind(), NodeKind::Binary(op, left, _) if op == wanted && self.body[left].ty.as_float().is_some())
    }

    pub fn is_unary(&self, wanted: UnaryOp) -> bool {
        matches!(*self.kind(), NodeKind::Unary(op, _) if op == wanted)
    }

    pub fn calls(&self, wanted: Builtin) -> bool {
        matches!(*self.kind(), NodeKind::Builtin(builtin, _) if builtin == wanted)
    }

    /// What it prints as, if it is a constant float.
    pub fn constant(&self) -> Option<String> {
        let NodeKind::Constant(word) = *self.kind() else { return None };
        Some(float_text(self.ty().as_float()?, word))
    }

    pub fn has_one_variable_twice(&self) -> bool {
        matches!(self.operands()[..], [a, b] if matches!((a.kind(), b.kind()), (NodeKind::Local(a), NodeKind::Local(b)) if a == b))
    }

    /// The types of its fields, if it is a struct.
    pub fn field_types(&self) -> Vec<Ty> {
        let TyKind::Struct(record) = self.program.types().kind(self.ty()) else {
            return Vec::new();
        };
        record.fields.iter().map(|field| field.ty).collect()
    }

    /// Its source, with `fault` planted throughout.
    fn rewritten(&self, fault: &dyn Fn(&Site) -> Option<String>) -> String {
        let operands = self.operands();
        let Some(template) = fault(self) else {
            let whole = self.body[self.node].span.range();
            let parts = operands
                .iter()
                .map(|part| (part.body[part.node].span.range(), part.rewritten(fault)));
            return splice(
                self.text(),
                parts
                    .map(|(range, text)| (range.start - whole.start..range.end - whole.start, text))
                    .collect(),
            );
        };
        static PLACEHOLDER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\$(\d)(?:\.(\d))?|\$[TR]").unwrap());
        let filled = PLACEHOLDER.replace_all(&template, |found: &Captures| match &found[0] {
            "$T" => self.program.types().name(operands[0].ty()),
            "$R" => self.program.types().name(self.ty()),
            _ => {
                let indices =
                    found.iter().skip(1).flatten().map(|index| index.as_str().parse().unwrap());
                format!(
                    "({})",
                    indices.fold(*self, |site, index| site.operand(index)).rewritten(fault)
                )
            }
        });
        format!("({filled})")
    }
}

fn splice(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup_by_key(|(range, _)| range.start);
    let mut spliced = text.to_owned();
    edits.into_iter().rev().for_each(|(range, new)| spliced.replace_range(range, &new));
    spliced
}

fn key(job: &Job) -> String {
    job.files.iter().map(|file| file.text.as_str()).collect()
}

/// The program of `job`, compiled once on each thread.
fn compiled(job: &Job) -> Option<Rc<Program>> {
    thread_local!(static SEEN: RefCell<HashMap<String, Option<Rc<Program>>>> = RefCell::default());
    let compile = || reference::compile(job.files).ok().map(Rc::new);
    SEEN.with_borrow_mut(|seen| seen.entry(key(job)).or_insert_with(compile).clone())
}

/// What the reference does with `job`, with `text` for its root file. Most programs recur from fault to fault.
pub fn with_text(job: &Job, text: String) -> Observation {
    static SEEN: LazyLock<Mutex<HashMap<String, Observation>>> = LazyLock::new(Mutex::default);
    let mut files = job.files.to_vec();
    files[0].text = text;
    let job = Job { files: &files, ..job.clone() };
    let known = SEEN.lock().unwrap().get(&key(&job)).cloned();
    known.unwrap_or_else(|| {
        let observed = like_an_outsider(&job);
        SEEN.lock().unwrap().insert(key(&job), observed.clone());
        observed
    })
}

/// The root file of `job` with `fault` planted in each function, unless the program is rejected.
pub fn rewritten(job: &Job, fault: &dyn Fn(&Site) -> Option<String>) -> Option<String> {
    let program = compiled(job)?;
    let main = program.body(program.main());
    let span = |body: &Body| body[body.root()].span;
    // A generic function has several bodies for one text, and may be called at compile time, so it is left alone.
    let source = &job.files[0].text;
    let is_plain = |body: &&Body| {
        !source[..span(body).range().start].rsplit("fn ").next().unwrap().contains("comptime")
    };
    let own = program
        .bodies()
        .map(|(_, body)| body)
        .filter(|body| span(body).file == span(main).file)
        .filter(is_plain);
    let edits = own.map(|body| {
        (span(body).range(), Site { program: &program, body, node: body.root() }.rewritten(fault))
    });
    Some(splice(&job.files[0].text, edits.collect()))
}

impl Fault {
    pub fn observe(&self, job: &Job) -> Observation {
        let text = match *self {
            Fault::Wraps(observe) => return observe(job),
            Fault::Rewrites(fault) => rewritten(job, &fault),
            Fault::Reads(read) => rewritten(job, &|site| {
                let written = site.text().replace(['(', ')', '_'], "");
                let digits = written.trim_start_matches('-');
                let is_literal = site.constant().is_some()
                    && digits.parse::<f64>().is_ok()
                    && digits.contains(['.', 'e', 'E']);
                is_literal.then(|| {
                    written
                        .replace(digits, &read(digits, site.ty()).unwrap_or("refused".to_owned()))
                })
            }),
            // Each float is printed after its type, and reworded afterwards.
            Fault::Prints(_) => rewritten(job, &|site| {
                let prints_float =
                    site.calls(Builtin::Dbg) && site.operand(0).ty().as_float().is_some();
                prints_float.then(|| "{ let value = $0; print(\"$T \"); @dbg(value) }".to_owned())
            }),
        };
        match (self, with_text(job, text.unwrap_or_else(|| job.files[0].text.clone()))) {
            (Fault::Prints(print), Observation::Ran { stdout, stderr, status, trap }) => {
                static FLOAT: LazyLock<Regex> =
                    LazyLock::new(|| Regex::new(r"f(32|64) (\S+)").unwrap());
                let reword = |found: &Captures| {
                    let value = binade_conformance::programs::generated::check::parse(
                        if &found[1] == "32" { Ty::F32 } else { Ty::F64 },
                        &found[2],
                    );
                    print(value.unwrap(), &found[2])
                };
                Observation::Ran {
                    stdout: FLOAT.replace_all(&stdout, reword).into_owned(),
                    stderr,
                    status,
                    trap,
                }
            }
            (_, observed) => observed,
        }
    }
}
