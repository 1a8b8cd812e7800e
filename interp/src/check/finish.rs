//! The end of inference: each node gets its type, each literal its value, and the rules that depend
//! on final types are checked.

use super::Result;
use super::body::BodyChecker;
use super::comptime::Purpose;
use super::infer::{Class, Term, Unresolved};
use super::intrinsic::shared_type_clause;
use super::literal::integer_word;
use super::operator::operand_clause;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::typed::{LocalId, NodeId, NodeKind, Pattern, Ty};

impl BodyChecker<'_, '_> {
    /// Finishes the subtree of `root`. Whatever is still open in it takes its default.
    pub fn finish(&mut self, root: NodeId) -> Result<()> {
        let unfinished = self.body.subtree(root).filter(|&index| !self.nodes[index].finished);
        let nodes: Vec<NodeId> = unfinished.map(|index| NodeId(index as u32)).collect();
        nodes.iter().try_for_each(|&node| self.settle_operands(node))?;
        nodes.into_iter().try_for_each(|node| self.finish_node(node))
    }

    /// Rejects an integer literal beside a float, if no use has made it a float (3.12:14a).
    fn settle_operands(&mut self, node: NodeId) -> Result<()> {
        let (operands, clause) = match self.body[node].kind {
            NodeKind::Binary(op, left, right) | NodeKind::Assign(left, Some(op), right)
                if !op.is_logical() =>
            {
                ([left, right], operand_clause(op))
            }
            NodeKind::Builtin(builtin, ref operands) => match shared_type_clause(builtin) {
                Some(clause) => ([operands[0], operands[1]], clause),
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        self.share_type(operands, self.span(node), clause, true).map(drop)
    }

    pub fn resolve(&mut self, term: Term, span: Span) -> Result<Ty> {
        self.inference.resolve(term, &mut self.checker.types).map_err(|unresolved| match unresolved
        {
            Unresolved::TooBig(error) => error.at(span),
            Unresolved::NoDefault(Class::CastResult) => Diagnostic::new(
                "E0709",
                "4.13:9",
                span,
                "cannot infer the target type of this cast",
            )
            .help("give it a context, as in `let n: i64 = @intCast(x);`")
            .into(),
            Unresolved::NoDefault(_) => Diagnostic::new(
                "E0903",
                "7.1:4",
                span,
                "cannot infer the element type of an empty array",
            )
            .help("annotate it, as in `let none: [f64; 0] = [];`")
            .into(),
        })
    }

    pub fn resolve_variable(&mut self, local: LocalId) -> Result<()> {
        self.body.locals[local.0 as usize].ty =
            self.resolve(self.locals[local.0 as usize].term, self.body[local].name.span)?;
        Ok(())
    }

    fn finish_node(&mut self, node: NodeId) -> Result<()> {
        let index = node.0 as usize;
        let (span, phase) = (self.span(node), self.nodes[index].phase);
        if std::mem::replace(&mut self.nodes[index].finished, true) {
            return Ok(());
        }
        let ty = self.resolve(self.term(node), span)?;
        self.body.nodes[index].ty = ty;
        match self.body[node].kind.clone() {
            NodeKind::Literal(literal) => {
                let known = self.literal_value(&literal, ty, span)?;
                self.make_constant(node, known);
            }
            NodeKind::Comptime(block) => {
                let known = self.evaluate(block, Purpose::Block)?;
                self.make_constant(node, known);
            }
            NodeKind::Unary(op, operand) => self.check_unary(op, operand, span, phase)?,
            NodeKind::Binary(op, left, right) | NodeKind::Assign(left, Some(op), right) => {
                self.check_binary(op, [left, right], span, phase)?;
            }
            NodeKind::Builtin(builtin, operands) => self.check_builtin(node, builtin, &operands)?,
            NodeKind::Let(local, _) | NodeKind::For(local, ..) => self.resolve_variable(local)?,
            NodeKind::Index(base, index) => self.check_index(base, index)?,
            NodeKind::Repeat(element) if !self.types().is_copy(self.body[element].ty) => {
                let message = format!(
                    "a repeated element must be Copy, and {} is not",
                    self.describe(self.term(element))
                );
                let error = Diagnostic::new("E0905", "7.1:3", self.span(element), message);
                return Err(error
                    .help("mark the struct `@copy`, or write out each element")
                    .into());
            }
            NodeKind::Match(scrutinee, arms) => {
                for arm in arms.iter() {
                    if let (Pattern::Value(value), Some(int)) =
                        (&arm.pattern, self.body[scrutinee].ty.as_int())
                    {
                        integer_word(int, *value < 0, *value, arm.span)?;
                    }
                }
            }
            _ => {}
        }
        self.check_applies(node)
    }

    /// 4.11:3
    fn check_index(&mut self, base: NodeId, index: NodeId) -> Result<()> {
        let Some((_, Some(length))) = self.types().elements(self.body[base].ty) else {
            return Ok(());
        };
        let varies = |kind: &NodeKind| matches!(kind, NodeKind::Local(_) | NodeKind::Call(..));
        if self.body.nodes[self.body.subtree(index)].iter().any(|node| varies(&node.kind)) {
            return Ok(());
        }
        let (Some(int), Some(value)) = (self.body[index].ty.as_int(), self.try_evaluate(index)?)
        else {
            return Ok(());
        };
        self.body.nodes[index.0 as usize].kind = NodeKind::Constant(value.word);
        if value.word < length {
            return Ok(());
        }
        let message = format!(
            "index out of bounds: the length is {length}, and the index is {}",
            int.value(value.word)
        );
        Err(Diagnostic::new("E0902", "4.11:3", self.span(index), message).into())
    }
}
