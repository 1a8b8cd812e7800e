//! Lowers expressions and types.

use tree_sitter::Node;

use super::ast::{Argument, BinaryOp, ExprId, ExprKind, Name, Step, UnaryOp};
use super::literal;
use super::lower::{Lowering, Result, children, field, mode};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;

impl Lowering<'_> {
    pub fn expression(&mut self, node: Node) -> Result<ExprId> {
        // Brackets were counted before parsing. These nest without any.
        let unbracketed = matches!(
            node.kind(),
            "unary_expression"
                | "return_expression"
                | "break_expression"
                | "index_expression"
                | "field_expression"
                | "member_path"
        ) || node.kind() == "call_expression"
            && field(node, "callee").kind() == "call_expression";
        self.depth += usize::from(unbracketed);
        if self.depth > limits::NESTING {
            return Err(super::too_deep(self.span(node)));
        }
        let lowered = limits::with_stack(|| match node.kind() {
            "parenthesized_expression" => {
                let inner = self.child(node, "value")?;
                self.ast.expressions[inner.0 as usize].span = self.span(node);
                Ok(inner)
            }
            _ => self.expression_kind(node).map(|kind| self.add(kind, self.span(node))),
        });
        self.depth -= usize::from(unbracketed);
        lowered
    }

    fn expression_kind(&mut self, node: Node) -> Result<ExprKind> {
        let (text, span) = (self.text(node), self.span(node));
        Ok(match node.kind() {
            "identifier" | "self" | "self_type" | "primitive_type" => {
                ExprKind::Name(self.name(node))
            }
            "integer_literal" | "float_literal" | "irregular_number" => self.number(text, span)?,
            "byte_literal" => ExprKind::Integer(literal::byte(text, span)?),
            "string_literal" => ExprKind::String(literal::string(text, span)?.into()),
            "boolean_literal" => ExprKind::Bool(text == "true"),
            "unit" => ExprKind::Unit,
            "never_type" => ExprKind::NeverType,
            "slice_type" => ExprKind::SliceType(self.child(node, "element")?),
            "type_call" => {
                return Err(Diagnostic::unsupported(
                    span,
                    "type constructors, such as `Option`, `Result` and `Str`",
                ));
            }
            "array_literal" => ExprKind::Array(self.each(children(node), Self::expression)?),
            "repeat_literal" | "array_type" => ExprKind::Repeat {
                element: self.child(node, "element")?,
                length: self.child(node, "length")?,
            },
            "struct_literal" => ExprKind::Struct {
                ty: self.child(node, "type")?,
                fields: self.each(children(node).split_off(1), |this, node| {
                    let name = field(node, "name");
                    Ok((
                        this.name(name),
                        this.expression(node.child_by_field_name("value").unwrap_or(name))?,
                    ))
                })?,
            },
            "unary_expression" => {
                let op = UnaryOp::from_spelling(field(node, "operator").kind())
                    .expect("the grammar has no other");
                ExprKind::Unary(op, self.child(node, "operand")?)
            }
            "binary_expression" => self.chain(node)?,
            "call_expression" => ExprKind::Call {
                callee: self.child(node, "callee")?,
                arguments: self.arguments(node)?,
            },
            "intrinsic_call" => {
                let (name, arguments) = (self.name(field(node, "name")), self.arguments(node)?);
                let is_std = |argument: &Argument| matches!(&self.ast[argument.value].kind, ExprKind::String(path) if &**path == "std");
                self.ast.imports_std |= &*name.text == "@import" && arguments.iter().any(is_std);
                ExprKind::Intrinsic { name, arguments }
            }
            "index_expression" => ExprKind::Index {
                base: self.child(node, "base")?,
                index: self.child(node, "index")?,
            },
            "field_expression" | "member_path" => ExprKind::Field {
                base: self.child(node, "base")?,
                name: self.name(field(node, "name")),
            },
            "block" => self.block(node)?,
            "comptime_block" => ExprKind::Comptime(self.child(node, "body")?),
            "if_expression" => self.if_chain(node)?,
            "match_expression" => ExprKind::Match {
                scrutinee: self.child(node, "scrutinee")?,
                arms: self.each(children(node).split_off(1), |this, arm| {
                    Ok((this.pattern(field(arm, "pattern"))?, this.child(arm, "body")?))
                })?,
            },
            "while_expression" | "loop_expression" => ExprKind::Loop {
                condition: self.optional_child(node, "condition")?,
                body: self.child(node, "body")?,
            },
            "for_expression" => ExprKind::For {
                name: self.binding(node),
                array: self.child(node, "array")?,
                body: self.child(node, "body")?,
            },
            "return_expression" => ExprKind::Return(self.optional_child(node, "value")?),
            "break_expression" => ExprKind::Break(self.optional_child(node, "value")?),
            "continue_expression" => ExprKind::Continue,
            other => unreachable!("the grammar has no expression `{other}`"),
        })
    }

    /// A number has no members, so only the first of any matters.
    fn number(&mut self, text: &str, span: Span) -> Result<ExprKind> {
        let (value, point) = literal::number(text, span, self.preview)?;
        if literal::is_beyond_rue(&value) {
            self.ast.beyond_rue.get_or_insert(span);
        }
        let Some(point) = point else { return Ok(value) };
        let base = self.add(value, Span { end: span.start + point as u32, ..span });
        let member = text[point + 1..].split(['.', '+', '-']).next().unwrap_or_default();
        Ok(ExprKind::Field {
            base,
            name: Name {
                text: member.into(),
                span: Span { start: span.start + point as u32 + 1, ..span },
            },
        })
    }

    fn arguments(&mut self, call: Node) -> Result<Vec<Argument>> {
        self.each(children(field(call, "arguments")), |this, node| {
            let value = if node.kind() == "lent_argument" { field(node, "value") } else { node };
            Ok(Argument { mode: mode(node), value: this.expression(value)?, span: this.span(node) })
        })
    }

    fn chain(&mut self, node: Node) -> Result<ExprKind> {
        let operator = |node: Node| {
            BinaryOp::from_spelling(field(node, "operator").kind())
                .expect("the grammar has no other")
        };
        let (mut first, mut operations) = (node, Vec::new());
        while first.kind() == "binary_expression" {
            operations.push(first);
            first = field(first, "left");
        }
        let first = self.expression(first)?;
        let mut steps: Vec<Step> = Vec::with_capacity(operations.len());
        for operation in operations.into_iter().rev() {
            let (op, span) = (operator(operation), self.span(operation));
            if op.is_comparison() && steps.last().is_some_and(|last| last.op.is_comparison()) {
                return Err(Diagnostic::new(
                    "E0802",
                    "4.3:4",
                    span,
                    "comparison operators cannot be chained",
                )
                .help("join two comparisons with `&&`, as in `a < b && b < c`"));
            }
            steps.push(Step { op, right: self.child(operation, "right")?, span });
        }
        Ok(ExprKind::Chain { first, steps })
    }

    fn if_chain(&mut self, node: Node) -> Result<ExprKind> {
        let (mut branches, mut rest) = (Vec::new(), Some(node));
        while let Some(branch) = rest.filter(|rest| rest.kind() == "if_expression") {
            branches.push((self.child(branch, "condition")?, self.child(branch, "body")?));
            rest = branch.child_by_field_name("alternative");
        }
        Ok(ExprKind::If {
            branches,
            otherwise: rest.map(|block| self.expression(block)).transpose()?,
        })
    }
}
