//! Move checking (§3.8): no value is used after it may have moved.
//!
//! One walk, in evaluation order, carries the set of places that may have moved. What reaches the
//! end of a loop's body is added at its start on the next walk, until a walk adds nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::Mode;
use crate::typed::{Body, LocalId, NodeId, NodeKind, Pattern, Types};

/// Field indices and constant array indices, from a variable inwards.
type Path = Vec<u64>;

/// The parts of a variable that may have moved, and where.
pub type Parts = Vec<(Path, Span)>;

/// For each variable, its parts that may have moved, and where. `None` where control cannot reach.
type Moved = Option<FxHashMap<LocalId, Parts>>;

/// Adds `other` to `moved`, and says whether that changed it.
fn merge(moved: &mut Moved, other: Moved) -> bool {
    let Some(other) = other else { return false };
    let (moved, mut changed) = (moved.get_or_insert_default(), false);
    for (local, parts) in other {
        let known = moved.entry(local).or_default();
        for part in parts {
            if known.iter().all(|(path, _)| *path != part.0) {
                known.push(part);
                changed = true;
            }
        }
    }
    changed
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read,
    /// Moves the value, unless it is Copy.
    Take,
    Overwrite,
}

/// What leaves an iteration by `break`, and by `continue`.
#[derive(Default)]
struct Exits {
    out: Moved,
    again: Moved,
}

struct Walk<'a> {
    body: &'a Body,
    types: &'a Types,
    moved: Moved,
    loops: Vec<Exits>,
    /// For each loop, what earlier walks have carried round it.
    carried: FxHashMap<NodeId, Moved>,
    changed: bool,
    /// The variables lent to the calls whose arguments are being walked.
    lent: FxHashMap<LocalId, Span>,
    /// The variables of `for`, which stand for elements that stay in their array.
    elements: FxHashSet<LocalId>,
    /// For each variable, the uses not yet walked, and the loops around its declaration.
    uses_left: Vec<usize>,
    loop_depth: Vec<usize>,
}

pub fn check(body: &Body, types: &Types) -> Result<()> {
    check_nodes(body, types, &[(body.root(), Use::Take)], &mut FxHashMap::default())
}

/// Checks an entry of a session, whose value is only read. `kept` has each variable that outlasts it,
/// with what has moved out of it before; that becomes what has moved after.
pub fn check_entry(body: &Body, types: &Types, kept: &mut FxHashMap<LocalId, Parts>) -> Result<()> {
    let NodeKind::Block(statements, tail) = &body[body.root()].kind else {
        unreachable!("an entry is a block")
    };
    let statements = statements.iter().map(|&statement| (statement, Use::Take));
    let nodes: Vec<_> = statements.chain(tail.map(|tail| (tail, Use::Read))).collect();
    check_nodes(body, types, &nodes, kept)
}

fn check_nodes(
    body: &Body,
    types: &Types,
    nodes: &[(NodeId, Use)],
    kept: &mut FxHashMap<LocalId, Parts>,
) -> Result<()> {
    if body.nodes.iter().all(|node| types.is_copy(node.ty)) {
        return Ok(());
    }
    let mut uses = vec![0; body.locals.len()];
    for node in &body.nodes {
        if let NodeKind::Local(local) = node.kind {
            uses[local.0 as usize] += 1;
        }
    }
    kept.keys().for_each(|local| uses[local.0 as usize] += 1);
    let (loops, carried, lent, elements) = Default::default();
    let loop_depth = vec![0; uses.len()];
    let mut walk = Walk {
        body,
        types,
        moved: None,
        loops,
        carried,
        changed: true,
        lent,
        elements,
        uses_left: Vec::new(),
        loop_depth,
    };
    while std::mem::take(&mut walk.changed) {
        (walk.moved, walk.uses_left) = (Some(kept.clone()), uses.clone());
        nodes.iter().try_for_each(|&(node, how)| walk.visit(node, how))?;
    }
    let mut moved = walk.moved.unwrap_or_default();
    kept.iter_mut().for_each(|(local, parts)| *parts = moved.remove(local).unwrap_or_default());
    Ok(())
}

impl Walk<'_> {
    /// A copy of the state, less the variables that nothing can use again. That keeps the walk linear.
    fn fork(&mut self) -> Moved {
        let may_be_used = |local: &LocalId| {
            self.uses_left[local.0 as usize] > 0
                || self.loop_depth[local.0 as usize] < self.loops.len()
        };
        if let Some(moved) = &mut self.moved {
            moved.retain(|local, parts| !parts.is_empty() && may_be_used(local));
            moved.shrink_to_fit();
        }
        self.moved.clone()
    }

    fn declare(&mut self, local: LocalId) {
        self.loop_depth[local.0 as usize] = self.loops.len();
        self.moved.as_mut().and_then(|moved| moved.remove(&local));
    }

    fn declare_pattern(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Any(local) => local.iter().for_each(|&local| self.declare(local)),
            Pattern::Variant(_, payload) => {
                payload.iter().for_each(|part| limits::with_stack(|| self.declare_pattern(part)))
            }
            Pattern::Value(_) => {}
        }
    }

    /// Walks code that may not run, adds its outcome to `after`, and goes on as if it had not run.
    fn alternative(
        &mut self,
        after: &mut Moved,
        walk: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let before = self.fork();
        walk(self)?;
        merge(after, std::mem::replace(&mut self.moved, before));
        Ok(())
    }

    fn visit(&mut self, node: NodeId, how: Use) -> Result<()> {
        limits::with_stack(|| self.visit_here(node, how))
    }

    fn visit_all(&mut self, nodes: impl IntoIterator<Item = NodeId>, how: Use) -> Result<()> {
        nodes.into_iter().try_for_each(|node| self.visit(node, how))
    }

    /// 3.8:2, 3.8:3
    fn visit_here(&mut self, node: NodeId, how: Use) -> Result<()> {
        let mut after = None;
        match self.body[node].kind {
            NodeKind::Constant(_) | NodeKind::Literal(_) | NodeKind::Comptime(_) => {}
            NodeKind::Local(_) | NodeKind::Field(..) | NodeKind::Index(..) => {
                self.place(node, how)?
            }
            NodeKind::Array(ref elements) => self.visit_all(elements.iter().copied(), Use::Take)?,
            NodeKind::Record(_, ref fields) => {
                self.visit_all(fields.iter().map(|field| field.1), Use::Take)?
            }
            NodeKind::Repeat(only) | NodeKind::Unary(_, only) => self.visit(only, Use::Take)?,
            NodeKind::Binary(op, left, right) if op.is_logical() => {
                self.visit(left, Use::Read)?;
                self.alternative(&mut after, |this| this.visit(right, Use::Read))?;
            }
            NodeKind::Binary(_, left, right) | NodeKind::Assign(left, Some(_), right) => {
                self.visit_all([left, right], Use::Read)?
            }
            NodeKind::Builtin(_, ref operands) => {
                self.visit_all(operands.iter().copied(), Use::Read)?
            }
            NodeKind::Call(_, ref arguments) => self.call(arguments)?,
            NodeKind::Let(local, value) => {
                self.visit(value, Use::Take).map(|()| self.declare(local))?
            }
            NodeKind::Assign(place, None, value) => {
                self.visit(value, Use::Take).and_then(|()| self.visit(place, Use::Overwrite))?
            }
            NodeKind::Block(ref statements, tail) => {
                self.visit_all(statements.iter().copied().chain(tail), Use::Take)?
            }
            NodeKind::If(ref branches, otherwise) => {
                for &(condition, body) in branches.iter() {
                    self.visit(condition, Use::Read)?;
                    self.alternative(&mut after, |this| this.visit(body, Use::Take))?;
                }
                self.visit_all(otherwise, Use::Take)?;
            }
            NodeKind::Match(scrutinee, ref arms) => {
                self.visit(scrutinee, Use::Take)?;
                for arm in arms.iter() {
                    self.declare_pattern(&arm.pattern);
                    self.alternative(&mut after, |this| this.visit(arm.body, Use::Take))?;
                }
                self.moved = None;
            }
            NodeKind::Loop(condition, body) => self.repeat(node, condition, None, body)?,
            NodeKind::For(local, array, body) => {
                self.visit(array, Use::Read)?;
                self.elements.insert(local);
                self.repeat(node, None, Some((local, array)), body)?;
            }
            NodeKind::Return(value) => self.visit_all(value, Use::Take)?,
            NodeKind::Break | NodeKind::Continue => {
                let (moved, exits) =
                    (self.fork(), self.loops.last_mut().expect("the checker has found a loop"));
                merge(
                    if let NodeKind::Break = self.body[node].kind {
                        &mut exits.out
                    } else {
                        &mut exits.again
                    },
                    moved,
                );
            }
        }
        merge(&mut self.moved, after);
        if self.body[node].ty == crate::typed::Ty::NEVER {
            self.moved = None;
        }
        Ok(())
    }

    /// A loop with a `condition`, or over an array, or with neither.
    fn repeat(
        &mut self,
        node: NodeId,
        condition: Option<NodeId>,
        over: Option<(LocalId, NodeId)>,
        body: NodeId,
    ) -> Result<()> {
        let carried = self.carried.get(&node).cloned().flatten().filter(|_| self.moved.is_some());
        merge(&mut self.moved, carried);
        // A `break` in the condition belongs to the loop outside, but the condition runs many times.
        let depth = self.loops.len();
        self.loops.push(Exits::default());
        self.visit_all(condition, Use::Read)?;
        let from_condition = std::mem::take(&mut self.loops[depth]);
        if let Some(outer) = self.loops[..depth].last_mut() {
            merge(&mut outer.out, from_condition.out);
            merge(&mut outer.again, from_condition.again);
        }
        if condition.is_some() || over.is_some() {
            self.loops[depth].out = self.fork();
        }
        if let Some((local, array)) = over {
            self.declare(local);
            self.check_present(array)?;
        }
        self.visit(body, Use::Take)?;
        let mut again = self.fork();
        let exits = self.loops.pop().expect("it was pushed above");
        merge(&mut again, exits.again);
        self.changed |= merge(self.carried.entry(node).or_default(), again);
        self.moved = exits.out;
        Ok(())
    }

    fn call(&mut self, arguments: &[(Mode, NodeId)]) -> Result<()> {
        let is_lent = |mode| matches!(mode, Mode::Borrow | Mode::Inout);
        let mut newly_lent = Vec::new();
        for &(_, argument) in arguments.iter().filter(|argument| is_lent(argument.0)) {
            if let Some(root) =
                self.body.lent_variable(argument).filter(|root| !self.lent.contains_key(root))
            {
                self.lent.insert(root, self.body[argument].span);
                newly_lent.push(root);
            }
        }
        for &(mode, argument) in arguments {
            self.visit(argument, if is_lent(mode) { Use::Read } else { Use::Take })?;
        }
        newly_lent.iter().for_each(|root| _ = self.lent.remove(root));
        Ok(())
    }

    /// The node at which a chain of fields and elements starts, and the steps from there outwards.
    fn steps(&self, mut node: NodeId) -> (NodeId, Vec<NodeId>) {
        let mut steps = Vec::new();
        while let NodeKind::Field(base, _) | NodeKind::Index(base, _) = self.body[node].kind {
            steps.push(node);
            node = base;
        }
        steps.reverse();
        (node, steps)
    }

    /// As much of the path as is known at compile time.
    fn path(&self, steps: &[NodeId]) -> Path {
        let part = |&step: &NodeId| match self.body[step].kind {
            NodeKind::Field(_, field) => Some(field as u64),
            NodeKind::Index(_, index) => {
                if let NodeKind::Constant(index) = self.body[index].kind {
                    Some(index)
                } else {
                    None
                }
            }
            _ => None,
        };
        steps.iter().map_while(part).collect()
    }

    /// Fails if `place`, or a part or the whole of it, may have moved (3.8:4).
    fn check_present(&self, place: NodeId) -> Result<()> {
        let (start, steps) = self.steps(place);
        let NodeKind::Local(root) = self.body[start].kind else { return Ok(()) };
        let path = self.path(&steps);
        let parts = self.moved.as_ref().and_then(|moved| moved.get(&root));
        let Some((moved, moved_at)) = parts
            .into_iter()
            .flatten()
            .find(|(moved, _)| moved.starts_with(&path) || path.starts_with(moved))
        else {
            return Ok(());
        };
        let (name, span) = (&self.body[root].name, self.body[place].span);
        let error = Diagnostic::new("E0205", "3.8:4", span, format!("use of moved value `{name}`"));
        let error = match (moved_at.cmp(&span), moved.len() > path.len()) {
            (std::cmp::Ordering::Equal, _) => error.saying("moved here, in an earlier iteration"),
            (std::cmp::Ordering::Greater, _) => {
                error.label(*moved_at, "moved here, before this use runs")
            }
            (_, true) => error.label(*moved_at, "a part of it moved here"),
            (_, false) => error.label(*moved_at, "moved here"),
        };
        Err(error
            .help("pass it with `borrow`, or mark its struct `@copy` if all the fields are Copy")
            .into())
    }

    fn place(&mut self, node: NodeId, how: Use) -> Result<()> {
        let (start, steps) = self.steps(node);
        let root =
            if let NodeKind::Local(root) = self.body[start].kind { Some(root) } else { None };
        if root.is_none() {
            self.visit(start, Use::Take)?;
        }
        let is_element = |step: &NodeId| matches!(self.body[*step].kind, NodeKind::Index(..));
        for &step in &steps {
            if let NodeKind::Index(_, index) = self.body[step].kind {
                self.visit(index, Use::Read)?;
            }
        }
        let (path, span) = (self.path(&steps), self.body[node].span);
        let moves = how == Use::Take && !self.types.is_copy(self.body[node].ty);
        if moves {
            root.into_iter().try_for_each(|root| self.check_may_move(root, span))?;
            let is_tracked = root.is_some()
                && path.len() == steps.len()
                && !steps.iter().skip(1).any(is_element);
            if steps.iter().any(is_element) && !is_tracked {
                let error =
                    Diagnostic::new("E0904", "3.8:8", span, "cannot move out of indexed position");
                return Err(error.help("read its fields in place, pass it with `borrow`, or mark its struct `@copy`").into());
            }
        }
        let Some(root) = root else { return Ok(()) };
        self.uses_left[root.0 as usize] -= 1;
        // 3.8:7
        if how == Use::Overwrite
            && path.len() == steps.len()
            && let Some(parts) = self.moved.as_mut().and_then(|moved| moved.get_mut(&root))
        {
            parts.retain(|(moved, _)| !moved.starts_with(&path));
        }
        self.check_present(node)?;
        if let (true, Some(moved)) = (moves, &mut self.moved) {
            moved.entry(root).or_default().push((path, span));
        }
        Ok(())
    }

    /// 6.1:6, 4.10:7
    fn check_may_move(&self, root: LocalId, span: Span) -> Result<()> {
        let name = &self.body[root].name;
        let error = match (self.body[root].mode, self.lent.get(&root)) {
            (Mode::Borrow, _) => Diagnostic::new(
                "E0429",
                "6.1:6",
                span,
                format!("cannot move out of `{name}`, a `borrow` parameter"),
            ),
            (Mode::Inout, _) => Diagnostic::new(
                "E0437",
                "6.1:6",
                span,
                format!("cannot move out of `{name}`, an `inout` parameter"),
            ),
            _ if self.elements.contains(&root) => Diagnostic::new(
                "E0904",
                "3.8:8",
                span,
                format!("cannot move out of indexed position: `{name}` stays in its array"),
            ),
            (_, Some(&lent)) => Diagnostic::new(
                "E0208",
                "4.10:7",
                span,
                format!("`{name}` is moved in a call that also lends it"),
            )
            .label(lent, "lent here"),
            _ => return Ok(()),
        };
        Err(error.into())
    }
}
