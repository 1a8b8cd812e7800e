//! The walk over one body, which types each expression and builds the typed tree.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::catalogue::Wanted;
use super::function::Request;
use super::infer::{Class, Inference, Shape, Term};
use super::module::Module;
use super::{Checker, Evaluated, Result, Value};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{Ast, ExprId, ExprKind, Function, Mode, Name};
use crate::typed::{Body, Literal, Local, LocalId, Node, NodeId, NodeKind, Ty, Types};

/// What a function's code sees besides its module: its `comptime` arguments, and `Self`.
#[derive(Default)]
pub struct Environment {
    pub known: Vec<(Rc<str>, Value)>,
}

/// Where an expression stands, which decides the codes of some errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Body,
    Constant,
    ComptimeBlock,
}

#[derive(Clone, Copy)]
pub enum Binding {
    Variable(LocalId),
    Known(Value),
}

/// What the checker keeps beside each node.
#[derive(Clone, Copy)]
pub struct NodeState {
    pub term: Term,
    pub phase: Phase,
    pub finished: bool,
}

/// What the checker keeps beside each variable.
#[derive(Clone, Copy)]
pub struct LocalState {
    pub term: Term,
    /// The number of nodes when it was declared.
    pub declared_at: usize,
    /// Its initialiser, if it was declared by a `let` in compile-time code.
    pub comptime_value: Option<NodeId>,
    /// The word of that initialiser, once something has needed it.
    pub known: Option<u64>,
}

/// The type that an expression must have, and the clause that says so.
#[derive(Clone, Copy)]
pub struct Expected {
    pub term: Term,
    pub clause: &'static str,
}

pub struct BodyChecker<'c, 'l> {
    pub checker: &'c mut Checker<'l>,
    pub module: &'c Module,
    pub ast: &'c Ast,
    pub body: Body,
    pub nodes: Vec<NodeState>,
    pub locals: Vec<LocalState>,
    pub inference: Inference,
    /// What each of the body's recipes is to be made of.
    pub wanted: Vec<Wanted>,
    /// For each name, what it has been bound to, innermost last.
    pub scope: FxHashMap<Rc<str>, Vec<Binding>>,
    bound: Vec<Rc<str>>,
    pub phase: Phase,
    /// The function's result type, if this is a function.
    pub result: Option<Ty>,
    /// Set if this is a specialised body.
    pub request: Option<Request>,
    /// For each enclosing loop, whether it has a `break`.
    pub loops: Vec<bool>,
    /// Set within an expression made only of literals, of which a float is expected (3.12:11b).
    literals_are_floats: bool,
}

impl<'c, 'l> BodyChecker<'c, 'l> {
    pub fn new(
        checker: &'c mut Checker<'l>,
        module: &'c Module,
        environment: Environment,
        phase: Phase,
    ) -> Self {
        BodyChecker {
            checker,
            module,
            ast: &module.ast,
            body: Body::default(),
            nodes: Vec::new(),
            locals: Vec::new(),
            inference: Inference::default(),
            wanted: Vec::new(),
            scope: environment
                .known
                .into_iter()
                .map(|(name, value)| (name, vec![Binding::Known(value)]))
                .collect(),
            bound: Vec::new(),
            phase,
            result: None,
            request: None,
            loops: Vec::new(),
            literals_are_floats: false,
        }
    }

    pub fn function(
        mut self,
        syntax: &Function,
        parameters: &[Ty],
        result: Ty,
        request: Option<Request>,
    ) -> Result<Body> {
        (self.result, self.request, self.body.parameter_count) =
            (Some(result), request, parameters.len());
        for (parameter, &ty) in syntax
            .parameters
            .iter()
            .filter(|parameter| parameter.mode != Mode::Comptime)
            .zip(parameters)
        {
            let term = self.known(ty);
            let local = self.declare(&parameter.name, parameter.mode, term);
            self.body.locals[local.0 as usize].ty = ty;
        }
        let root = self.expect_type(syntax.body, result, "3.11:3")?;
        self.finish(root)?;
        // The caller goes by the declared type, even if the body ends in `return`.
        self.body.nodes[root.0 as usize].ty = result;
        Ok(self.body)
    }

    pub fn types(&self) -> &Types {
        &self.checker.types
    }

    pub fn known(&mut self, ty: Ty) -> Term {
        self.inference.term(Shape::Known(ty))
    }

    pub fn open(&mut self, class: Class) -> Term {
        self.inference.term(Shape::Open(class))
    }

    pub fn term(&self, node: NodeId) -> Term {
        self.nodes[node.0 as usize].term
    }

    pub fn shape_of_term(&mut self, term: Term) -> Shape {
        self.inference.shape(term, &self.checker.types)
    }

    pub fn shape(&mut self, node: NodeId) -> Shape {
        self.shape_of_term(self.term(node))
    }

    pub fn has_type(&mut self, node: NodeId, ty: Ty) -> bool {
        self.shape(node) == Shape::Known(ty)
    }

    pub fn describe(&mut self, term: Term) -> String {
        self.inference.describe(term, &self.checker.types)
    }

    pub fn span(&self, node: NodeId) -> Span {
        self.body[node].span
    }

    pub fn text(&self, span: Span) -> &str {
        self.checker.sources.text(span)
    }

    /// Adds a node, whose children are the subtrees that were added last.
    pub fn push(&mut self, kind: NodeKind, term: Term, span: Span) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        let mut first = id;
        let mut writes = match &kind {
            NodeKind::Call(_, arguments) => {
                arguments.iter().any(|argument| argument.0 == Mode::Inout)
            }
            other => matches!(other, NodeKind::Assign(..)),
        };
        kind.for_each_child(|child| {
            first = first.min(self.body[child].first);
            writes |= self.body[child].writes;
        });
        self.body.nodes.push(Node { kind, ty: Ty::NEVER, span, first, writes, origin: None });
        self.nodes.push(NodeState { term, phase: self.phase, finished: false });
        id
    }

    pub fn push_typed(&mut self, kind: NodeKind, ty: Ty, span: Span) -> NodeId {
        let term = self.known(ty);
        self.push(kind, term, span)
    }

    pub fn push_value(&mut self, value: Value, span: Span) -> NodeId {
        self.push_typed(NodeKind::Constant(value.word), value.ty, span)
    }

    pub fn make_constant(&mut self, node: NodeId, Evaluated { value, origin }: Evaluated) {
        let node = &mut self.body.nodes[node.0 as usize];
        (node.kind, node.origin) = (NodeKind::Constant(value.word), origin);
    }

    /// Removes the subtree that was added last.
    pub fn discard(&mut self, root: NodeId) {
        let first = self.body[root].first.0 as usize;
        self.body.nodes.truncate(first);
        self.nodes.truncate(first);
    }

    pub fn bind(&mut self, name: &Name, binding: Binding) {
        self.scope.entry(Rc::clone(&name.text)).or_default().push(binding);
        self.bound.push(Rc::clone(&name.text));
    }

    /// A variable that no name refers to yet.
    pub fn variable(&mut self, name: Name, mode: Mode, term: Term) -> LocalId {
        self.body.locals.push(Local { name, mode, ty: Ty::NEVER });
        self.locals.push(LocalState {
            term,
            declared_at: self.nodes.len(),
            comptime_value: None,
            known: None,
        });
        LocalId(self.locals.len() as u32 - 1)
    }

    pub fn declare(&mut self, name: &Name, mode: Mode, term: Term) -> LocalId {
        let local = self.variable(name.clone(), mode, term);
        self.bind(name, Binding::Variable(local));
        local
    }

    /// Runs `check`, then forgets the names that it bound (4.5:2).
    pub fn in_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.bound.len();
        let result = check(self);
        for name in self.bound.drain(outer..) {
            self.scope.get_mut(&name).and_then(Vec::pop);
        }
        result
    }

    pub fn infer(&mut self, expression: ExprId) -> Result<NodeId> {
        self.check(expression, None)
    }

    pub fn expect_type(
        &mut self,
        expression: ExprId,
        ty: Ty,
        clause: &'static str,
    ) -> Result<NodeId> {
        let term = self.known(ty);
        self.check(expression, Some(Expected { term, clause }))
    }

    /// Types an expression. What is `expected` reaches into blocks, branches and elements.
    pub fn check(&mut self, expression: ExprId, expected: Option<Expected>) -> Result<NodeId> {
        let Some(wanted) = expected else {
            return limits::with_stack(|| self.expression(expression, None));
        };
        let shape = self.shape_of_term(wanted.term);
        if shape == Shape::Known(Ty::TYPE) && is_written_type(&self.ast[expression].kind) {
            let ty = self.written_type(expression)?;
            return Ok(self.push_value(Value::of_type(ty), self.ast[expression].span));
        }
        self.literals_are_floats = shape.is_float() && has_only_literals(self.ast, expression);
        let node = limits::with_stack(|| self.expression(expression, expected))?;
        self.literals_are_floats = false;
        self.coerce(node, wanted).map(|()| node)
    }

    /// The node of a number, which is `negative` if a minus sign stands before it.
    pub fn number(&mut self, expression: ExprId, negative: bool, span: Span) -> Option<NodeId> {
        let (literal, class) = match &self.ast[expression].kind {
            &ExprKind::Integer(magnitude) => {
                (Literal::Integer { negative, magnitude }, Class::IntegerLiteral)
            }
            ExprKind::Float(digits) => {
                (Literal::Float { negative, digits: Rc::clone(digits) }, Class::Float)
            }
            ExprKind::Suffixed(digits, format) => {
                let literal = Literal::Float { negative, digits: Rc::clone(digits) };
                let ty = self.checker.types.of_format(*format);
                return Some(self.push_typed(NodeKind::Literal(literal), ty, span));
            }
            _ => return None,
        };
        let term = self.open(if self.literals_are_floats { Class::Float } else { class });
        Some(self.push(NodeKind::Literal(literal), term, span))
    }

    fn expression(&mut self, expression: ExprId, expected: Option<Expected>) -> Result<NodeId> {
        let span = self.ast[expression].span;
        match self.ast[expression].kind {
            ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::Suffixed(..) => {
                Ok(self.number(expression, false, span).expect("it is a number"))
            }
            ExprKind::Bool(value) => {
                Ok(self.push_typed(NodeKind::Constant(value.into()), Ty::BOOL, span))
            }
            ExprKind::Unit => Ok(self.push_typed(NodeKind::Constant(0), Ty::UNIT, span)),
            ExprKind::String(ref text) => {
                let (handle, term) = (self.checker.string_literal(text), self.open(Class::String));
                Ok(self.push(NodeKind::Constant(handle), term, span))
            }
            ExprKind::NeverType | ExprKind::SliceType(_) => {
                unreachable!("the grammar has these only as types")
            }
            ExprKind::Name(ref name) => self.name(name, span),
            ExprKind::Array(ref elements) => self.array(elements, expected, span),
            ExprKind::Repeat { element, length } => self.repeat(element, length, expected, span),
            ExprKind::Struct { ty, ref fields } => self.struct_literal(ty, fields, span),
            ExprKind::Unary(op, operand) => self.unary(op, operand, span),
            ExprKind::Chain { first, ref steps } => self.chain(first, steps),
            ExprKind::Call { callee, ref arguments } => self.call(callee, arguments, span),
            ExprKind::Intrinsic { ref name, ref arguments } => {
                self.intrinsic(name, arguments, span)
            }
            ExprKind::Index { base, index } => self.index(base, index, span),
            ExprKind::Field { base, ref name } => self.member(base, name, span),
            ExprKind::Block { ref statements, tail } => {
                self.in_scope(|this| this.block(statements, tail, expected, span))
            }
            ExprKind::Comptime(block) => self.comptime_block(block, expected, span),
            ExprKind::If { ref branches, otherwise } => {
                self.if_chain(branches, otherwise, expected, span)
            }
            ExprKind::Match { scrutinee, ref arms } => {
                self.match_arms(scrutinee, arms, expected, span)
            }
            ExprKind::Loop { condition, body } => self.repetition(condition, body, span),
            ExprKind::For { ref name, array, body } => {
                self.in_scope(|this| this.for_each(name.as_ref(), array, body, span))
            }
            ExprKind::Return(value) => self.return_from(value, span),
            ExprKind::Break(value) => self.break_out(value, span),
            ExprKind::Continue => self.continue_loop(span),
        }
    }
}

pub fn is_written_type(kind: &ExprKind) -> bool {
    matches!(
        kind,
        ExprKind::Name(_) | ExprKind::Field { .. } | ExprKind::Repeat { .. } | ExprKind::Unit
    )
}

/// Whether `expression` is arithmetic on literals alone (3.12:11b).
fn has_only_literals(ast: &Ast, expression: ExprId) -> bool {
    let only = |part| limits::with_stack(|| has_only_literals(ast, part));
    match &ast[expression].kind {
        ExprKind::Integer(_) | ExprKind::Float(_) => true,
        ExprKind::Unary(_, operand) => only(*operand),
        ExprKind::Chain { first, steps } => {
            only(*first) && steps.iter().all(|step| step.op.is_arithmetic() && only(step.right))
        }
        ExprKind::Intrinsic { name, arguments } => {
            super::intrinsic::keeps_float_type(&name.text)
                && arguments.len() == 1
                && arguments.iter().all(|argument| only(argument.value))
        }
        _ => false,
    }
}
