//! Arrays, structs and enum values: building them, and reaching their parts.

use std::rc::Rc;

use super::body::{BodyChecker, Expected};
use super::comptime::Purpose;
use super::infer::{Class, Shape, Term};
use super::item::distinct;
use super::{Result, Value};
use crate::diagnostic::Diagnostic;
use crate::layout::counted;
use crate::source::Span;
use crate::syntax::ast::{Argument, ExprId, Mode, Name};
use crate::typed::{NodeId, NodeKind, Record, Ty, TyKind};

impl BodyChecker<'_, '_> {
    /// What is expected of each element, if an array is expected.
    fn expected_element(&mut self, expected: Option<Expected>) -> Option<Expected> {
        let expected = expected?;
        let Shape::Array(term, _) = self.shape_of_term(expected.term) else { return None };
        Some(Expected { term, ..expected })
    }

    /// 7.1:1
    pub fn array(
        &mut self,
        elements: &[ExprId],
        expected: Option<Expected>,
        span: Span,
    ) -> Result<NodeId> {
        let expected = self.expected_element(expected);
        let mut element_type = expected.map(|expected| expected.term);
        let mut nodes = Vec::with_capacity(elements.len());
        for &element in elements {
            let node = self.check(element, expected)?;
            self.join(&mut element_type, node, "3.11:3")?;
            nodes.push(node);
        }
        let element_type = element_type.unwrap_or_else(|| {
            if nodes.is_empty() { self.open(Class::Any) } else { self.known(Ty::NEVER) }
        });
        let term = self.inference.term(Shape::Array(element_type, nodes.len() as u64));
        Ok(self.push(NodeKind::Array(nodes.into()), term, span))
    }

    /// `[element; length]`: an array (7.1:2), or an array type.
    pub fn repeat(
        &mut self,
        element: ExprId,
        length: ExprId,
        expected: Option<Expected>,
        span: Span,
    ) -> Result<NodeId> {
        let expected = self.expected_element(expected);
        let node = self.check(element, expected)?;
        let length = self.array_length(length)?;
        if let Some(element) = self.take_namespace(node)?.and_then(Value::as_type) {
            let ty = self
                .checker
                .types
                .sequence(element, Some(length))
                .map_err(|error| error.at(span))?;
            return Ok(self.push_value(Value::of_type(ty), span));
        }
        let term = self
            .inference
            .term(Shape::Array(expected.map_or(self.term(node), |expected| expected.term), length));
        Ok(self.push(NodeKind::Repeat(node), term, span))
    }

    /// If `node` is a type or a module, evaluates and removes it.
    pub fn take_namespace(&mut self, node: NodeId) -> Result<Option<Value>> {
        let is_namespace = matches!(self.shape(node), Shape::Known(Ty::TYPE | Ty::MODULE));
        is_namespace.then(|| self.take_value(node, Purpose::Block)).transpose()
    }

    /// The element type of an array or a slice.
    pub fn element_of(&mut self, node: NodeId) -> Option<Term> {
        match self.shape(node) {
            Shape::Array(element, _) => Some(element),
            Shape::Known(ty) => self.types().elements(ty).map(|(element, _)| self.known(element)),
            Shape::Open(_) => None,
        }
    }

    pub fn is_string(&mut self, node: NodeId) -> bool {
        matches!(self.shape(node), Shape::Open(Class::String) | Shape::Known(Ty::STR | Ty::STRBUF))
    }

    /// 4.11:1
    pub fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> Result<NodeId> {
        let base = self.infer(base)?;
        let Some(element) = self.element_of(base) else {
            if self.is_string(base) {
                return Err(Diagnostic::unsupported(span, "indexing a string").into());
            }
            let message =
                format!("cannot index a value of type {}", self.describe(self.term(base)));
            return Err(Diagnostic::new("E0900", "4.11:2", span, message).into());
        };
        let index = self.infer(index)?;
        if !self.constrain(index, Class::Integer) {
            return Err(self.wrong_kind(index, "an integer", "4.11:2").into());
        }
        Ok(self.push(NodeKind::Index(base, index), element, span))
    }

    /// The struct that `node` is a value of.
    pub fn struct_of(&mut self, node: NodeId) -> Option<(Ty, Rc<Record>)> {
        let Shape::Known(ty) = self.shape(node) else { return None };
        let TyKind::Struct(record) = self.types().kind(ty) else { return None };
        Some((ty, Rc::clone(record)))
    }

    /// `base.name`: a field, a member of a module, or a variant.
    pub fn member(&mut self, base: ExprId, name: &Name, span: Span) -> Result<NodeId> {
        let base = self.infer(base)?;
        let not_a_struct = |what: String| {
            Diagnostic::new("E0423", "4.12:3", span, format!("field access on non-struct {what}"))
        };
        if let Some(namespace) = self.take_namespace(base)? {
            let Some(ty) = namespace.as_type() else {
                let member =
                    self.module_member(namespace.as_module().expect("it is not a type"), name)?;
                return self.member_node(member, span);
            };
            let hint = match self.types().kind(ty) {
                TyKind::Enum { .. } => return self.variant(ty, name, &[], span),
                _ if ty.is_float() => Some(
                    "a float type has no members: write a literal, or `std.math.inf(T)` or `std.math.nan(T)`",
                ),
                _ => ty.as_int().map(
                    |_| "an integer type has no members: write `@int_max(T)` or `@int_min(T)`",
                ),
            };
            return Err(not_a_struct(format!("value: {} is a type", self.types().name(ty)))
                .help_if(hint)
                .into());
        }
        let Some((_, record)) = self.struct_of(base) else {
            let is_exponent = name.text.starts_with(['e', 'E', '_'])
                && matches!(self.body[base].kind, NodeKind::Literal(_));
            let error = not_a_struct(format!("type {}", self.describe(self.term(base))));
            return Err(error
                .help_if(
                    is_exponent
                        .then_some("a float literal needs a digit after its point, as in `1.0e5`"),
                )
                .into());
        };
        let index = field_index(&record, name, "4.12:2")?;
        Ok(self.push_typed(NodeKind::Field(base, index), record.fields[index].ty, span))
    }

    /// 6.2:3
    pub fn struct_literal(
        &mut self,
        written: ExprId,
        fields: &[(Name, ExprId)],
        span: Span,
    ) -> Result<NodeId> {
        let ty = self.written_type(written)?;
        let TyKind::Struct(record) = self.types().kind(ty).clone() else {
            let message =
                format!("type mismatch: expected a struct, found {}", self.types().name(ty));
            return Err(Diagnostic::new("E0206", "3.11:3", self.ast[written].span, message).into());
        };
        distinct("E0402", "6.2:2", "field", fields.iter().map(|field| &field.0))?;
        let mut given = vec![false; record.fields.len()];
        let mut values = Vec::new();
        for (name, value) in fields {
            let index = field_index(&record, name, "6.2:4")?;
            given[index] = true;
            values.push((index, self.expect_type(*value, record.fields[index].ty, "3.11:3")?));
        }
        if let Some(missing) = given.iter().position(|given| !given) {
            let message =
                format!("missing field `{}` of {}", record.fields[missing].name, record.name);
            return Err(Diagnostic::new("E0400", "6.2:4", span, message).into());
        }
        Ok(self.push_typed(NodeKind::Record(0, values.into()), ty, span))
    }

    /// The index of the variant `name` of the enum `ty`.
    pub fn variant_index(&self, ty: Ty, name: &Name) -> Result<usize> {
        let TyKind::Enum { name: owner, by_name, .. } = self.types().kind(ty) else {
            unreachable!("the caller has seen an enum")
        };
        by_name.get(&name.text).copied().ok_or_else(|| {
            let error = Diagnostic::new(
                "E0420",
                "6.3:3",
                name.span,
                format!("unknown variant `{name}` of {owner}"),
            );
            error.suggest(&name.text, by_name.keys().map(|name| &**name)).into()
        })
    }

    /// `E.V` or `E.V(payload)` (6.3:1).
    pub fn variant(
        &mut self,
        ty: Ty,
        name: &Name,
        payload: &[Argument],
        span: Span,
    ) -> Result<NodeId> {
        let variant = self.variant_index(ty, name)?;
        let types: Vec<Ty> =
            self.types().fields(ty, variant).iter().map(|field| field.ty).collect();
        if payload.len() != types.len() {
            let message = format!(
                "the variant `{name}` expects {}, found {}",
                counted(types.len() as u64, "value"),
                payload.len()
            );
            return Err(Diagnostic::new("E0207", "6.3:4", span, message).into());
        }
        let mut values = Vec::new();
        for (index, (argument, ty)) in payload.iter().zip(types).enumerate() {
            self.check_mode(argument, Mode::Value)?;
            values.push((index, self.expect_type(argument.value, ty, "3.11:3")?));
        }
        Ok(self.push_typed(NodeKind::Record(variant, values.into()), ty, span))
    }
}

fn field_index(record: &Record, name: &Name, clause: &'static str) -> Result<usize> {
    record.by_name.get(&name.text).copied().ok_or_else(|| {
        let error = Diagnostic::new(
            "E0401",
            clause,
            name.span,
            format!("unknown field `{name}` of {}", record.name),
        );
        error.suggest(&name.text, record.by_name.keys().map(|name| &**name)).into()
    })
}
