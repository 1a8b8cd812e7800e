//! Compile-time evaluation (§4.14): what may be evaluated, and running it.

use rustc_hash::FxHashSet;

use super::body::{BodyChecker, Expected, LocalState, Phase};
use super::infer::Shape;
use super::{Checker, Evaluated, Failure, Progress, Result, Value};
use crate::diagnostic::Diagnostic;
use crate::eval::{Machine, Stop};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{BinaryOp, ExprId, Name};
use crate::typed::{InstanceId, LocalId, NodeId, NodeKind, Ty, Types};

/// Why a value is needed at compile time, which decides the error if it cannot be had.
#[derive(Clone, Copy)]
pub enum Purpose {
    Constant,
    Block,
    Argument,
}

/// What keeps an expression from being evaluated.
struct Obstacle {
    span: Span,
    what: &'static str,
    /// Set if the obstacle is in a function that is called at `span`.
    in_callee: Option<Span>,
}

/// Why a node may not be evaluated, if it may not (4.14:2). `ty` is its type, if that is known.
fn obstacle_in(kind: &NodeKind, ty: Option<Ty>, types: &Types) -> Option<&'static str> {
    Some(match kind {
        NodeKind::Builtin(..) => "this intrinsic or built-in function",
        NodeKind::Assign(..) => "an assignment",
        NodeKind::Loop(..) | NodeKind::For(..) | NodeKind::Break | NodeKind::Continue => "a loop",
        NodeKind::Return(_) => "`return`",
        NodeKind::Call(_, arguments) if !arguments.is_empty() => "a call with run-time parameters",
        NodeKind::Binary(BinaryOp::Add, ..) if ty == Some(Ty::STRBUF) => "joining strings",
        NodeKind::Record(..) if ty.is_some_and(|ty| !types.is_copy(ty)) => {
            "a value that is not Copy"
        }
        _ => return None,
    })
}

impl Checker<'_> {
    /// The address of room that lasts, for what stands at `span`.
    pub fn reserve(&mut self, size: u32, span: Span) -> std::result::Result<u64, Diagnostic> {
        self.store.reserve(size).ok_or_else(|| {
            let message = format!(
                "the constants are too large: the limit is {} bytes in all",
                limits::MEMORY_BYTES
            );
            Diagnostic::new("E9101", "C:5", span, message)
        })
    }
}

impl BodyChecker<'_, '_> {
    /// 6.5:1
    pub fn constant(
        &mut self,
        name: &Name,
        written: Option<ExprId>,
        value: ExprId,
    ) -> Result<Evaluated> {
        let Some(written) = written else {
            let node = self.infer(value)?;
            return self.take_namespace(node)?.map(Evaluated::from).ok_or_else(|| {
                let ty = self.inference.resolve(self.term(node), &mut self.checker.types).ok();
                let error = Diagnostic::new(
                    "E0475",
                    "6.5:2",
                    name.span,
                    format!("missing type annotation on the constant `{name}`"),
                );
                ty.into_iter()
                    .fold(error, |error, ty| {
                        error.fix(name.span, format!("{name}: {}", self.types().name(ty)))
                    })
                    .into()
            });
        };
        let ty = self.written_type(written)?;
        let node = self.expect_type(value, ty, "3.11:3")?;
        self.evaluate(node, Purpose::Constant)
    }

    /// 4.14:1. The block is typed with the rest of the body, and evaluated when that is done.
    pub fn comptime_block(
        &mut self,
        block: ExprId,
        expected: Option<Expected>,
        span: Span,
    ) -> Result<NodeId> {
        let outer = self.phase;
        self.phase = if outer == Phase::Constant { outer } else { Phase::ComptimeBlock };
        let block = self.check(block, expected)?;
        self.phase = outer;
        // A constant's initialiser is evaluated as a whole.
        Ok(if outer == Phase::Constant {
            block
        } else {
            self.push(NodeKind::Comptime(block), self.term(block), span)
        })
    }

    /// Evaluates the subtree that was added last, and removes it.
    pub fn take_value(&mut self, node: NodeId, purpose: Purpose) -> Result<Value> {
        self.evaluate(node, purpose).map(|known| known.value).inspect(|_| self.discard(node))
    }

    /// The value of a condition or a scrutinee, if only the branch that it chooses is checked (4.14:9).
    pub fn settle_for_pruning(&mut self, node: NodeId) -> Result<Option<Value>> {
        if self.request.is_some() { self.try_evaluate(node) } else { Ok(None) }
    }

    /// The value of `node`, unless that is left for run time to find, or to trap on.
    pub fn try_evaluate(&mut self, node: NodeId) -> Result<Option<Value>> {
        Ok(if self.obstacle(node)?.is_some() {
            None
        } else {
            self.run(node)?.ok().map(|known| known.value)
        })
    }

    pub fn evaluate(&mut self, node: NodeId, purpose: Purpose) -> Result<Evaluated> {
        let Some(Obstacle { span, what, in_callee }) = self.obstacle(node)? else {
            return Ok(self.run(node)??);
        };
        let (code, clause, message) = match purpose {
            Purpose::Constant => {
                ("E0434", "4.14:4", format!("{what} is not supported in const context"))
            }
            Purpose::Block => {
                ("E1200", "4.14:3", format!("{what} cannot be known at compile time"))
            }
            Purpose::Argument => (
                "E1201",
                "4.14:7",
                format!("a `comptime` argument must be known at compile time, and {what} is not"),
            ),
        };
        let error = Diagnostic::new(code, clause, span, message);
        Err(in_callee
            .into_iter()
            .fold(error, |error, inner| error.label(inner, "the call reaches this"))
            .into())
    }

    /// The variables that the subtree of `root` uses and does not declare, each with a use.
    fn free_variables(&self, root: NodeId) -> impl Iterator<Item = (LocalId, Span)> {
        let range = self.body.subtree(root);
        self.body.nodes[range.clone()].iter().filter_map(move |node| match node.kind {
            NodeKind::Local(local) if self.locals[local.0 as usize].declared_at <= range.start => {
                Some((local, node.span))
            }
            _ => None,
        })
    }

    fn obstacle(&mut self, root: NodeId) -> Result<Option<Obstacle>> {
        let mut calls = Vec::new();
        // From the root down, so that the outermost obstacle is the one named.
        for index in self.body.subtree(root).rev() {
            let node = NodeId(index as u32);
            let ty = if let Shape::Known(ty) = self.shape(node) { Some(ty) } else { None };
            if let Some(what) = obstacle_in(&self.body[node].kind, ty, self.types()) {
                return Ok(Some(Obstacle { span: self.span(node), what, in_callee: None }));
            }
            if let NodeKind::Call(callee, _) = self.body[node].kind {
                calls.push((callee, self.span(node)));
            }
        }
        for (local, span) in self.free_variables(root).collect::<Vec<_>>() {
            let LocalState { comptime_value, known: None, .. } = self.locals[local.0 as usize]
            else {
                continue;
            };
            let Some(value) = comptime_value else {
                return Ok(Some(Obstacle { span, what: "a run-time variable", in_callee: None }));
            };
            if let Some(obstacle) = limits::with_stack(|| self.obstacle(value))? {
                return Ok(Some(obstacle));
            }
            self.locals[local.0 as usize].known = Some(self.run(value)??.value.word);
        }
        calls
            .into_iter()
            .find_map(|(callee, span)| self.obstacle_in_callee(callee, span).transpose())
            .transpose()
    }

    /// Looks through all that a call at `span` can reach, checking each body on the way (4.14:10).
    fn obstacle_in_callee(&mut self, callee: InstanceId, span: Span) -> Result<Option<Obstacle>> {
        let (mut reached, mut waiting) = (FxHashSet::default(), vec![callee]);
        while let Some(id) = waiting.pop() {
            if self.checker.instances[id.0 as usize].evaluable || !reached.insert(id) {
                continue;
            }
            let Some(body) = self.checker.body(id) else {
                return match self.checker.instances[id.0 as usize].progress {
                    Some(Progress::Underway) => Ok(Some(Obstacle {
                        span,
                        what: "a call that needs its own result",
                        in_callee: None,
                    })),
                    _ => Err(Failure::Reported),
                };
            };
            for node in &body.nodes {
                match (&node.kind, obstacle_in(&node.kind, Some(node.ty), self.types())) {
                    (NodeKind::Return(_), _) => {}
                    (_, Some(what)) => {
                        return Ok(Some(Obstacle { span, what, in_callee: Some(node.span) }));
                    }
                    (NodeKind::Call(inner, _), None) => waiting.push(*inner),
                    _ => {}
                }
            }
        }
        reached.into_iter().for_each(|id| self.checker.instances[id.0 as usize].evaluable = true);
        Ok(None)
    }

    /// Runs a subtree that has no obstacle. The inner error is a trap or a limit.
    fn run(&mut self, root: NodeId) -> Result<std::result::Result<Evaluated, Diagnostic>> {
        self.finish(root)?;
        let (ty, span) = (self.body[root].ty, self.span(root));
        if let NodeKind::Constant(word) = self.body[root].kind {
            return Ok(Ok(Evaluated {
                value: Value { ty, word },
                origin: self.body[root].origin.clone(),
            }));
        }
        let mut known: Vec<(LocalId, u64)> = self
            .free_variables(root)
            .filter_map(|(local, _)| Some((local, self.locals[local.0 as usize].known?)))
            .collect();
        known.sort_unstable();
        known.dedup();
        known.iter().try_for_each(|&(local, _)| self.resolve_variable(local))?;

        let checker = &mut *self.checker;
        let (code, input) = checker.generator();
        let entry = code.compile_expression(input, &self.body, root, &known)?;
        let in_memory = checker.types.is_aggregate(ty);
        let address = checker.reserve(if in_memory { checker.types.size(ty) } else { 0 }, span)?;
        let mut no_output = std::io::sink();
        let mut machine = Machine::new(
            &checker.code,
            &checker.types,
            &mut checker.store,
            &mut no_output,
            entry,
            address,
        );
        Ok(match machine.evaluate() {
            Ok(_) if in_memory => Ok(Value { ty, word: address }.into()),
            Ok(_) if checker.types.size(ty) == 0 => Ok(Value { ty, word: 0 }.into()),
            Ok(word) => {
                let origin = checker.store.tracer.returned.take().filter(|_| ty.is_float());
                Ok(Evaluated { value: Value { ty, word }, origin })
            }
            Err(Stop::Trap(trap, _)) => {
                let cause = trap.message().trim_start_matches("error: ");
                let error = Diagnostic::new(
                    "E1200",
                    "4.14:5",
                    span,
                    format!("compile-time evaluation failed: {cause}"),
                );
                let inner = machine.backtrace().next().filter(|&inner| inner != span);
                Err(inner.into_iter().fold(error, |error, inner| {
                    error.label(inner, format!("this traps ({})", trap.clause()))
                }))
            }
            Err(_) => {
                let message = format!(
                    "compile-time evaluation takes too long: the limit is {} steps",
                    limits::COMPILE_TIME_STEPS
                );
                Err(Diagnostic::new("E1200", "C:4", span, message))
            }
        })
    }
}
