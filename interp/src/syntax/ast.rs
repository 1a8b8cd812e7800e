//! The syntax tree of one file. Expressions live in an arena, and a type is written as an expression.

#![expect(missing_docs, reason = "the operators and modes are those of the grammar")]

use std::fmt;
use std::ops::Index;
use std::rc::Rc;

use binade_softfloat::catalogue::Format;

use crate::source::Span;

#[derive(Default)]
pub struct Ast {
    pub items: Vec<Item>,
    pub expressions: Vec<Expr>,
    /// Whether `@import("std")` stands anywhere in the file (3.7:22).
    pub imports_std: bool,
    /// The first literal that only the preview has.
    pub beyond_rue: Option<Span>,
}

impl Index<ExprId> for Ast {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.expressions[id.0 as usize]
    }
}

/// An identifier.
#[derive(Clone)]
pub struct Name {
    /// Its spelling.
    pub text: Rc<str>,
    /// Its place.
    pub span: Span,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub struct Item {
    pub name: Name,
    pub span: Span,
    pub public: bool,
    pub kind: ItemKind,
}

pub enum ItemKind {
    Function(Rc<Function>),
    Constant { ty: Option<ExprId>, value: ExprId },
    Struct { copy: bool, fields: Vec<(Name, ExprId)>, functions: Vec<Rc<Function>> },
    Enum { variants: Vec<(Name, Vec<ExprId>)> },
}

pub struct Function {
    pub name: Name,
    /// A method's first parameter is named `self`, and has the type `Self`.
    pub parameters: Vec<Parameter>,
    pub result: Option<ExprId>,
    pub body: ExprId,
}

impl Function {
    pub fn is_method(&self) -> bool {
        self.parameters.first().is_some_and(|first| &*first.name.text == "self")
    }

    pub fn is_generic(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.mode == Mode::Comptime)
    }
}

pub struct Parameter {
    pub mode: Mode,
    pub name: Name,
    pub ty: ExprId,
}

/// How a parameter or a variable holds its value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    Value,
    /// By value and assignable: `mut self` and `let mut`.
    Mutable,
    Borrow,
    Inout,
    Comptime,
}

#[derive(Clone, Copy)]
pub struct ExprId(pub u32);

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Integer(u64),
    /// The literal's text, without underscores.
    Float(Rc<str>),
    /// The same, and the format that its suffix names (20.3:1).
    Suffixed(Rc<str>, Format),
    Bool(bool),
    String(Rc<str>),
    Unit,
    /// An identifier, `self`, `Self` or a type's keyword.
    Name(Name),
    NeverType,
    SliceType(ExprId),
    Array(Vec<ExprId>),
    /// `[e; n]`, which is an array type when `e` is a type.
    Repeat {
        element: ExprId,
        length: ExprId,
    },
    Struct {
        ty: ExprId,
        fields: Vec<(Name, ExprId)>,
    },
    Unary(UnaryOp, ExprId),
    /// Binary operations applied from left to right: `a * b + c` is `a`, then `* b`, then `+ c`.
    /// A sum of any length is one level deep.
    Chain {
        first: ExprId,
        steps: Vec<Step>,
    },
    Call {
        callee: ExprId,
        arguments: Vec<Argument>,
    },
    Intrinsic {
        name: Name,
        arguments: Vec<Argument>,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Field {
        base: ExprId,
        name: Name,
    },
    Block {
        statements: Vec<Statement>,
        tail: Option<ExprId>,
    },
    Comptime(ExprId),
    /// The conditions and bodies of an `if` and its `else if`s.
    If {
        branches: Vec<(ExprId, ExprId)>,
        otherwise: Option<ExprId>,
    },
    Match {
        scrutinee: ExprId,
        arms: Vec<(Pattern, ExprId)>,
    },
    /// `while` has a condition and `loop` has none.
    Loop {
        condition: Option<ExprId>,
        body: ExprId,
    },
    For {
        name: Option<Name>,
        array: ExprId,
        body: ExprId,
    },
    Return(Option<ExprId>),
    Break(Option<ExprId>),
    Continue,
}

pub struct Step {
    pub op: BinaryOp,
    pub right: ExprId,
    /// From the start of the chain to the end of `right`.
    pub span: Span,
}

pub struct Argument {
    pub mode: Mode,
    pub value: ExprId,
    pub span: Span,
}

pub enum Statement {
    Let { mode: Mode, name: Option<Name>, ty: Option<ExprId>, value: ExprId, span: Span },
    Assign { place: ExprId, op: Option<BinaryOp>, value: ExprId, span: Span },
    Expression(ExprId),
}

pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

pub enum PatternKind {
    Wildcard,
    Binding(Name),
    Integer {
        negative: bool,
        magnitude: u64,
    },
    Bool(bool),
    /// An empty `payload` stands for `E.V`, which ignores any payload.
    Variant {
        ty: ExprId,
        name: Name,
        payload: Vec<Pattern>,
    },
}

/// Declares an operator enum with the spelling of each variant.
macro_rules! operators {
    ($name:ident { $($variant:ident $spelling:literal)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn from_spelling(spelling: &str) -> Option<$name> {
                match spelling { $($spelling => Some($name::$variant),)* _ => None }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $($name::$variant => $spelling),* })
            }
        }
    };
}

operators!(UnaryOp { Negate "-" Not "!" Complement "~" });
operators!(BinaryOp {
    Add "+" Sub "-" Mul "*" Div "/" Rem "%"
    BitAnd "&" BitOr "|" BitXor "^" ShiftLeft "<<" ShiftRight ">>"
    Equal "==" NotEqual "!=" Less "<" LessEqual "<=" Greater ">" GreaterEqual ">="
    And "&&" Or "||"
});

impl BinaryOp {
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Rem)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_comparison(self) -> bool {
        self.is_equality()
            || matches!(self, Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }
}
