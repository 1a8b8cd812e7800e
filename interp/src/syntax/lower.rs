//! Turns a tree-sitter tree that has no errors into a syntax tree: items, statements and patterns.

use std::ops::Range;
use std::rc::Rc;

use tree_sitter::Node;

use super::ast::{
    Ast, BinaryOp, Expr, ExprId, ExprKind, Function, Item, ItemKind, Mode, Name, Parameter,
    Pattern, PatternKind, Statement,
};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::program::Preview;
use crate::source::{FileId, Span};

pub type Result<T> = std::result::Result<T, Diagnostic>;

pub struct Lowering<'a> {
    file: FileId,
    source: &'a str,
    /// The part of `source` that is the file's text. An entry is parsed with more around it.
    own: Range<usize>,
    pub preview: Preview,
    pub ast: Ast,
    /// The prefix and postfix operators that enclose the node being lowered.
    pub depth: usize,
}

pub fn file(
    file: FileId,
    source: &str,
    own: Range<usize>,
    root: Node,
    preview: Preview,
) -> Result<Ast> {
    let mut lowering = Lowering::new(file, source, own, preview, Ast::default());
    for node in children(root) {
        let item = lowering.item(node)?;
        lowering.ast.items.push(item);
    }
    Ok(lowering.ast)
}

/// The named children of `node`, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn children_of_kind<'t>(node: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    children(node).into_iter().filter(|child| child.kind() == kind).collect()
}

fn children_in_field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

/// A child that the grammar requires.
pub fn field<'t>(node: Node<'t>, name: &str) -> Node<'t> {
    node.child_by_field_name(name).expect("the grammar requires this field")
}

pub fn mode(node: Node) -> Mode {
    match node.child_by_field_name("mode").map(|word| word.kind()) {
        Some("borrow") => Mode::Borrow,
        Some("inout") => Mode::Inout,
        Some("comptime") => Mode::Comptime,
        Some(_) => Mode::Mutable,
        None => Mode::Value,
    }
}

impl<'a> Lowering<'a> {
    pub fn new(
        file: FileId,
        source: &'a str,
        own: Range<usize>,
        preview: Preview,
        ast: Ast,
    ) -> Self {
        Lowering { file, source, own, preview, ast, depth: 0 }
    }

    pub fn span(&self, node: Node) -> Span {
        let within = |offset: usize| offset.clamp(self.own.start, self.own.end) - self.own.start;
        Span::new(self.file, within(node.start_byte())..within(node.end_byte()))
    }

    pub fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    pub fn name(&self, node: Node) -> Name {
        Name { text: self.text(node).into(), span: self.span(node) }
    }

    /// The `name` of `node`, unless it is `_`.
    pub fn binding(&self, node: Node) -> Option<Name> {
        Some(field(node, "name"))
            .filter(|name| name.kind() != "wildcard")
            .map(|name| self.name(name))
    }

    pub fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.ast.expressions.push(Expr { kind, span });
        ExprId(self.ast.expressions.len() as u32 - 1)
    }

    /// Lowers the child in a required field.
    pub fn child(&mut self, node: Node, name: &str) -> Result<ExprId> {
        self.expression(field(node, name))
    }

    pub fn optional_child(&mut self, node: Node, name: &str) -> Result<Option<ExprId>> {
        node.child_by_field_name(name).map(|child| self.expression(child)).transpose()
    }

    pub fn each<T>(
        &mut self,
        nodes: Vec<Node>,
        mut lower: impl FnMut(&mut Self, Node) -> Result<T>,
    ) -> Result<Vec<T>> {
        nodes.into_iter().map(|node| lower(self, node)).collect()
    }

    /// Checks the attributes of an item or a `let`, and says whether `@copy` is among them.
    fn attributes(&self, node: Node) -> Result<bool> {
        let mut copy = false;
        for attribute in children_of_kind(node, "attribute") {
            match self.name(field(attribute, "name")) {
                name if &*name.text == "@allow" => {}
                name if &*name.text == "@copy" && node.kind() == "struct" => copy = true,
                name if &*name.text == "@repr" => {
                    return Err(Diagnostic::unsupported(name.span, "`@repr`"));
                }
                // What looks like an attribute of a `let` is a call that lacks its semicolon.
                _ if node.kind() == "let_statement" => {
                    let whole = self.span(attribute);
                    let end = Span { start: whole.end, ..whole };
                    let error =
                        Diagnostic::new("E0100", "2.1:12", end, "expected `;`, found `let`");
                    return Err(error.fix(end, ";"));
                }
                name => {
                    let message =
                        format!("expected `@allow`, or `@copy` before a struct, found `{name}`");
                    return Err(Diagnostic::new("E0100", "2.1:12", name.span, message));
                }
            }
        }
        Ok(copy)
    }

    fn item(&mut self, node: Node) -> Result<Item> {
        let copy = self.attributes(node)?;
        let kind = match node.kind() {
            "function" => ItemKind::Function(self.function(node)?),
            "constant" => ItemKind::Constant {
                ty: self.optional_child(node, "type")?,
                value: self.child(node, "value")?,
            },
            "struct" => ItemKind::Struct {
                copy,
                fields: self.each(children_of_kind(node, "field"), |this, node| {
                    Ok((this.name(field(node, "name")), this.child(node, "type")?))
                })?,
                functions: self.each(children_of_kind(node, "function"), |this, node| {
                    this.attributes(node).and_then(|_| this.function(node))
                })?,
            },
            "enum" => ItemKind::Enum {
                variants: self.each(children_of_kind(node, "variant"), |this, node| {
                    Ok((
                        this.name(field(node, "name")),
                        this.each(children_in_field(node, "payload"), Self::expression)?,
                    ))
                })?,
            },
            _ => {
                let offset = node.start_byte();
                return Err(super::expected::error_at(
                    self.file,
                    self.source,
                    offset,
                    self.preview,
                ));
            }
        };
        Ok(Item {
            name: self.name(field(node, "name")),
            span: self.span(node),
            public: !children_of_kind(node, "visibility").is_empty(),
            kind,
        })
    }

    fn function(&mut self, node: Node) -> Result<Rc<Function>> {
        let parameters = self.each(children(field(node, "parameters")), |this, node| {
            let name = this.name(field(node, "name"));
            let own_type = || ExprKind::Name(Name { text: "Self".into(), span: name.span });
            let ty = this
                .optional_child(node, "type")?
                .unwrap_or_else(|| this.add(own_type(), name.span));
            Ok(Parameter { mode: mode(node), name, ty })
        })?;
        if let Some(result) =
            node.child_by_field_name("result").filter(|&result| self.text(result) == "type")
        {
            return Err(Diagnostic::unsupported(
                self.span(result),
                "type constructors (`fn ... -> type`)",
            ));
        }
        let (result, body) = (self.optional_child(node, "result")?, self.child(node, "body")?);
        Ok(Rc::new(Function { name: self.name(field(node, "name")), parameters, result, body }))
    }

    pub fn block(&mut self, node: Node) -> Result<ExprKind> {
        let mut nodes = children(node);
        // A block-like expression that comes last, with no semicolon, is the block's value.
        let tail = nodes.pop_if(|last| match last.kind() {
            "let_statement" | "assignment" => false,
            "expression_statement" => last.child_by_field_name("end").is_none(),
            _ => true,
        });
        let statements = self.each(nodes, Self::statement)?;
        Ok(ExprKind::Block {
            statements,
            tail: tail.map(|tail| self.leading_expression(tail)).transpose()?,
        })
    }

    fn statement(&mut self, node: Node) -> Result<Statement> {
        let span = self.span(node);
        Ok(match node.kind() {
            "let_statement" => {
                self.attributes(node)?;
                let mode = if node.child_by_field_name("mutable").is_some() {
                    Mode::Mutable
                } else {
                    Mode::Value
                };
                let (ty, value) = (self.optional_child(node, "type")?, self.child(node, "value")?);
                Statement::Let { mode, name: self.binding(node), ty, value, span }
            }
            "assignment" => {
                let op = field(node, "operator")
                    .kind()
                    .strip_suffix('=')
                    .and_then(BinaryOp::from_spelling);
                Statement::Assign {
                    place: self.child(node, "place")?,
                    op,
                    value: self.child(node, "value")?,
                    span,
                }
            }
            _ => Statement::Expression(self.leading_expression(node)?),
        })
    }

    /// Lowers an expression that starts a statement, where a block-like one takes no infix operator.
    fn leading_expression(&mut self, node: Node) -> Result<ExprId> {
        let node = if node.kind() == "expression_statement" { field(node, "value") } else { node };
        let (mut operand, mut operation) = (node, None);
        while operand.kind() == "binary_expression" {
            (operand, operation) = (field(operand, "left"), Some(operand));
        }
        let block_like = [
            "block",
            "if_expression",
            "match_expression",
            "while_expression",
            "loop_expression",
            "for_expression",
        ];
        match operation
            .filter(|_| block_like.contains(&operand.kind()))
            .map(|operation| field(operation, "operator"))
        {
            Some(operator) => {
                let message = format!("`{}` cannot follow a block-like statement", operator.kind());
                Err(Diagnostic::new("E0102", "5.3:3", self.span(operator), message)
                    .help("to use the block as an operand, put it in parentheses"))
            }
            None => self.expression(node),
        }
    }

    pub fn pattern(&mut self, node: Node) -> Result<Pattern> {
        let kind = match node.kind() {
            "wildcard" => PatternKind::Wildcard,
            "identifier" => PatternKind::Binding(self.name(node)),
            "boolean_literal" => PatternKind::Bool(self.text(node) == "true"),
            "integer_pattern" => {
                let value = self.child(node, "value")?;
                let ExprKind::Integer(magnitude) = self.ast[value].kind else {
                    return Err(Diagnostic::new(
                        "E0100",
                        "2.1:12",
                        self.span(node),
                        "expected a pattern, found a float",
                    )
                    .help("compare floats with `if` and `==`"));
                };
                PatternKind::Integer {
                    negative: node.child_by_field_name("minus").is_some(),
                    magnitude,
                }
            }
            _ => {
                let path = field(node, "path");
                let (ty, name) = (self.child(path, "base")?, self.name(field(path, "name")));
                let payload = limits::with_stack(|| {
                    self.each(children_in_field(node, "payload"), Self::pattern)
                })?;
                PatternKind::Variant { ty, name, payload }
            }
        };
        Ok(Pattern { kind, span: self.span(node) })
    }
}
