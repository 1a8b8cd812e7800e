//! Unification over the types of one body (§3.11).

use crate::typed::{TooBig, Ty, TyKind, Types};

/// A type that may still be partly unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Term(u32);

/// What is known of a type that is still open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// The element of `[]`.
    Any,
    /// An integer, or a float where one is expected (3.12:11).
    IntegerLiteral,
    /// An integer, and `i32` by default.
    Integer,
    /// An integer that has no default (4.13:9).
    CastResult,
    /// A float, and `f64` by default (3.12:8).
    Float,
    /// `str`, or `StrBuf` where one is expected (3.7:2).
    String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Known(Ty),
    Open(Class),
    Array(Term, u64),
}

impl Shape {
    pub fn is_float(self) -> bool {
        self == Shape::Open(Class::Float) || matches!(self, Shape::Known(ty) if ty.is_float())
    }

    pub fn is_integer(self) -> bool {
        match self {
            Shape::Known(ty) => ty.as_int().is_some(),
            _ => matches!(
                self,
                Shape::Open(Class::IntegerLiteral | Class::Integer | Class::CastResult)
            ),
        }
    }
}

/// The innermost parts of two types that do not agree: the expected one, then the one found.
pub struct Clash(pub Shape, pub Shape);

/// Why a term did not become a type.
pub enum Unresolved {
    NoDefault(Class),
    TooBig(TooBig),
}

#[derive(Clone, Copy)]
enum Slot {
    Is(Shape),
    SameAs(Term),
}

#[derive(Default)]
pub struct Inference {
    slots: Vec<Slot>,
}

impl Inference {
    pub fn term(&mut self, shape: Shape) -> Term {
        self.slots.push(Slot::Is(shape));
        Term(self.slots.len() as u32 - 1)
    }

    fn find(&mut self, term: Term) -> (Term, Shape) {
        let mut root = term;
        let shape = loop {
            match self.slots[root.0 as usize] {
                Slot::SameAs(next) => root = next,
                Slot::Is(shape) => break shape,
            }
        };
        let mut passed = term;
        while let Slot::SameAs(next) = self.slots[passed.0 as usize] {
            self.slots[passed.0 as usize] = Slot::SameAs(root);
            passed = next;
        }
        (root, shape)
    }

    /// What is known of `term`. An array is always `Array`, even if its type is known in full.
    pub fn shape(&mut self, term: Term, types: &Types) -> Shape {
        match self.find(term).1 {
            Shape::Known(ty) => match *types.kind(ty) {
                TyKind::Array(element, length) => {
                    Shape::Array(self.term(Shape::Known(element)), length)
                }
                _ => Shape::Known(ty),
            },
            partial => partial,
        }
    }

    /// Makes two terms one. If `float_expected`, an integer literal in `found` may become a float.
    pub fn unify(
        &mut self,
        mut expected: Term,
        mut found: Term,
        float_expected: bool,
        types: &Types,
    ) -> Result<(), Clash> {
        loop {
            let (left, right) = (self.find(expected), self.find(found));
            if left.0 == right.0 || left.1 == right.1 && matches!(left.1, Shape::Known(_)) {
                return Ok(());
            }
            let (wanted, had) = (self.shape(expected, types), self.shape(found, types));
            let (open, other) = match (wanted, had) {
                (Shape::Array(inner, length), Shape::Array(other, other_length))
                    if length == other_length =>
                {
                    (expected, found) = (inner, other);
                    continue;
                }
                (_, Shape::Open(Class::IntegerLiteral)) if float_expected && wanted.is_float() => {
                    (right.0, left.0)
                }
                (Shape::Open(Class::IntegerLiteral), Shape::Open(Class::CastResult))
                | (Shape::Open(Class::CastResult), Shape::Open(Class::IntegerLiteral)) => {
                    self.slots[left.0.0 as usize] = Slot::Is(Shape::Open(Class::Integer));
                    (right.0, left.0)
                }
                (_, Shape::Open(class))
                    if admits(class, wanted) && !self.occurs(right.0, left.0) =>
                {
                    (right.0, left.0)
                }
                (Shape::Open(class), _) if admits(class, had) && !self.occurs(left.0, right.0) => {
                    (left.0, right.0)
                }
                _ => return Err(Clash(wanted, had)),
            };
            self.slots[open.0 as usize] = Slot::SameAs(other);
            return Ok(());
        }
    }

    fn occurs(&mut self, open: Term, mut within: Term) -> bool {
        while let (_, Shape::Array(element, _)) = self.find(within) {
            within = element;
        }
        self.find(within).0 == open
    }

    /// The type of `term`, with defaults for whatever is still open (3.11:2).
    pub fn resolve(&mut self, term: Term, types: &mut Types) -> Result<Ty, Unresolved> {
        let (root, shape) = self.find(term);
        let ty = match shape {
            Shape::Known(ty) => return Ok(ty),
            Shape::Open(Class::IntegerLiteral | Class::Integer) => Ty::I32,
            Shape::Open(Class::Float) => Ty::F64,
            Shape::Open(Class::String) => Ty::STR,
            Shape::Open(class) => return Err(Unresolved::NoDefault(class)),
            Shape::Array(element, length) => {
                let element = crate::limits::with_stack(|| self.resolve(element, types))?;
                types.sequence(element, Some(length)).map_err(Unresolved::TooBig)?
            }
        };
        self.slots[root.0 as usize] = Slot::Is(Shape::Known(ty));
        Ok(ty)
    }

    /// The type in words, for a message.
    pub fn describe(&mut self, term: Term, types: &Types) -> String {
        match self.find(term).1 {
            Shape::Known(ty) => types.name(ty),
            Shape::Array(element, length) => {
                format!(
                    "[{}; {length}]",
                    crate::limits::with_stack(|| self.describe(element, types))
                )
            }
            Shape::Open(Class::Any) => "_".to_owned(),
            Shape::Open(Class::Float) => "float".to_owned(),
            Shape::Open(Class::String) => "str".to_owned(),
            Shape::Open(_) => "integer".to_owned(),
        }
    }
}

/// Whether an open type of `class` may become `shape`, and lose nothing that is known of it.
fn admits(class: Class, shape: Shape) -> bool {
    match class {
        Class::Any => true,
        Class::IntegerLiteral | Class::CastResult => shape.is_integer(),
        Class::Integer => {
            shape.is_integer()
                && !matches!(shape, Shape::Open(Class::IntegerLiteral | Class::CastResult))
        }
        Class::Float => shape.is_float(),
        Class::String => {
            matches!(shape, Shape::Open(Class::String) | Shape::Known(Ty::STR | Ty::STRBUF))
        }
    }
}
