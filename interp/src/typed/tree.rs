//! The typed tree of one function body or compile-time expression.

use std::any::Any;
use std::cell::OnceCell;
use std::ops::{Index, Range};
use std::rc::Rc;

use super::{Recipe, Ty};
use crate::source::Span;
use crate::syntax::ast::{BinaryOp, Mode, Name, UnaryOp};

/// Names a function with its `comptime` arguments, if any, fixed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct InstanceId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct LocalId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct NodeId(pub u32);

/// Goes with a float that a traced operation gave, wherever that is copied. An observer may leave what
/// it knows of the float in the cell, which is freed with the last copy. Clones are equal.
#[derive(Clone, Debug, Default)]
pub struct Origin(pub Rc<OnceCell<Box<dyn Any>>>);

impl PartialEq for Origin {
    fn eq(&self, other: &Origin) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Origin {}

/// Nodes stand in post-order, so a subtree is a range that ends at its root, and the last node is
/// the whole body.
#[derive(Default)]
pub struct Body {
    pub nodes: Vec<Node>,
    /// The run-time parameters come first.
    pub locals: Vec<Local>,
    pub parameter_count: usize,
    /// What each `Builtin::Catalogued` does. One that is never reached may have none.
    pub recipes: Vec<Option<Recipe>>,
}

impl Body {
    pub fn root(&self) -> NodeId {
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The indices of the nodes under `root`, and of `root`.
    pub fn subtree(&self, root: NodeId) -> Range<usize> {
        self[root].first.0 as usize..root.0 as usize + 1
    }

    /// The variable of which the place `node` is the whole or a part. `None` if it is no place.
    pub fn root_variable(&self, mut node: NodeId) -> Option<LocalId> {
        loop {
            match self[node].kind {
                NodeKind::Local(local) => return Some(local),
                NodeKind::Field(base, _) | NodeKind::Index(base, _) => node = base,
                _ => return None,
            }
        }
    }

    /// The variable that a `borrow` or `inout` argument lends, whole, in part or as a slice.
    pub fn lent_variable(&self, argument: NodeId) -> Option<LocalId> {
        match &self[argument].kind {
            NodeKind::Builtin(Builtin::Slice, array) => self.root_variable(array[0]),
            _ => self.root_variable(argument),
        }
    }
}

impl Index<NodeId> for Body {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Index<LocalId> for Body {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }
}

pub struct Local {
    pub name: Name,
    pub mode: Mode,
    pub ty: Ty,
}

pub struct Node {
    pub kind: NodeKind,
    pub ty: Ty,
    pub span: Span,
    /// The first node of its subtree.
    pub first: NodeId,
    /// Whether its subtree has an assignment or an `inout` argument.
    pub writes: bool,
    /// The origin of a constant float that fits a word, if it was traced.
    pub origin: Option<Origin>,
}

#[derive(Clone)]
pub enum NodeKind {
    /// A word: a scalar, or the address of an aggregate among the program's constants.
    Constant(u64),
    /// A number that awaits its type. Checking leaves none.
    Literal(Literal),
    /// A `comptime` block that awaits its type. Checking leaves none.
    Comptime(NodeId),
    Local(LocalId),
    /// A struct and the index of one of its fields.
    Field(NodeId, usize),
    Index(NodeId, NodeId),
    Array(Rc<[NodeId]>),
    Repeat(NodeId),
    /// A struct, or the variant with this index: each field's index and value, in the order written.
    Record(usize, Rc<[(usize, NodeId)]>),
    Unary(UnaryOp, NodeId),
    Binary(BinaryOp, NodeId, NodeId),
    Builtin(Builtin, Rc<[NodeId]>),
    /// The run-time arguments, each with its parameter's mode.
    Call(InstanceId, Rc<[(Mode, NodeId)]>),
    Let(LocalId, NodeId),
    /// A place, the operator of a compound assignment, and a value.
    Assign(NodeId, Option<BinaryOp>, NodeId),
    /// Statements, and a tail.
    Block(Rc<[NodeId]>, Option<NodeId>),
    /// Conditions with their bodies, and the `else`.
    If(Rc<[(NodeId, NodeId)]>, Option<NodeId>),
    Match(NodeId, Rc<[Arm]>),
    /// A condition, if it is a `while`, and a body.
    Loop(Option<NodeId>, NodeId),
    /// A variable, an array and a body.
    For(LocalId, NodeId, NodeId),
    Return(Option<NodeId>),
    Break,
    Continue,
}

#[derive(Clone)]
pub enum Literal {
    Integer { negative: bool, magnitude: u64 },
    Float { negative: bool, digits: Rc<str> },
}

pub struct Arm {
    pub pattern: Pattern,
    pub span: Span,
    pub body: NodeId,
}

#[derive(Clone)]
pub enum Pattern {
    /// Matches anything, and may bind it.
    Any(Option<LocalId>),
    /// An integer, or a `bool` as 0 or 1.
    Value(i128),
    /// A variant's index, and a pattern for each field of its payload.
    Variant(usize, Vec<Pattern>),
}

/// An operation that the evaluator provides.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Builtin {
    Dbg,
    Print,
    Println,
    ToString,
    /// `@size_of` and `@align_of`: the operand is the answer, which compile-time code may not use.
    Measure,
    IntCast,
    BitCast,
    Wrapping(BinaryOp),
    Assert,
    /// `@assert_eq` or `@assert_ne`.
    AssertCompare(BinaryOp),
    Panic,
    IntToFloat,
    FloatToInt,
    FloatCast,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    TotalCmp,
    /// The length of a slice or a string.
    Length,
    /// An array, lent as a slice.
    Slice,
    /// Serves `std.math.rem`.
    Remainder,
    /// Serves `std.exit`.
    Exit,
    /// An operation of the catalogue, by its index among the body's recipes (20.4:1).
    Catalogued(u32),
    /// The flags that its operand raises (20.4:5).
    Flags,
    ToBits,
    FromBits,
    Helper(Helper),
}

/// What `std.fmt32` cannot write in Rue.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Helper {
    /// A byte of a string.
    Byte,
    /// The first bytes of a slice as a string, which is empty if there are not so many.
    Text,
    Debug32,
    /// The encoding that a string is read as, or -1.
    Parse32,
}

impl Builtin {
    /// Whether it is one of Rue's own float operations.
    pub fn computes_with_floats(self) -> bool {
        use Builtin::{Ceil, Floor, Remainder, Round, Sqrt, TotalCmp, Trunc};
        matches!(self, Self::IntToFloat | Self::FloatToInt | Self::FloatCast)
            || matches!(self, Sqrt | Floor | Ceil | Trunc | Round | TotalCmp | Remainder)
    }
}

impl NodeKind {
    /// Calls `visit` on each direct child.
    pub fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        match self {
            Self::Constant(_)
            | Self::Literal(_)
            | Self::Local(_)
            | Self::Break
            | Self::Continue => {}
            Self::Comptime(only) | Self::Field(only, _) | Self::Repeat(only) => visit(*only),
            Self::Unary(_, only) | Self::Let(_, only) => visit(*only),
            Self::Index(a, b)
            | Self::Binary(_, a, b)
            | Self::Assign(a, _, b)
            | Self::For(_, a, b) => {
                [*a, *b].into_iter().for_each(visit);
            }
            Self::Array(nodes) | Self::Builtin(_, nodes) => nodes.iter().copied().for_each(visit),
            Self::Record(_, fields) => fields.iter().map(|field| field.1).for_each(visit),
            Self::Call(_, arguments) => arguments.iter().map(|argument| argument.1).for_each(visit),
            Self::Block(statements, tail) => statements.iter().chain(tail).copied().for_each(visit),
            Self::If(branches, otherwise) => {
                branches
                    .iter()
                    .flat_map(|&(condition, body)| [condition, body])
                    .chain(*otherwise)
                    .for_each(visit);
            }
            Self::Match(scrutinee, arms) => {
                [*scrutinee].into_iter().chain(arms.iter().map(|arm| arm.body)).for_each(visit);
            }
            Self::Loop(condition, body) => condition.iter().chain([body]).copied().for_each(visit),
            Self::Return(value) => value.iter().copied().for_each(visit),
        }
    }
}
