//! The operations of the catalogue, as intrinsics (§20.4). Nothing here knows any one of them.

use std::rc::Rc;

use binade_softfloat::Env;
use binade_softfloat::catalogue::{Call, DIRECTIONS, Format, Kind, PRESETS, parse_behavior};

use super::Result;
use super::body::{BodyChecker, Expected};
use super::comptime::Purpose;
use super::infer::{Class, Shape, Term};
use super::intrinsic::check_arity;
use crate::diagnostic::{Diagnostic, abbreviate};
use crate::source::Span;
use crate::syntax::ast::{Argument, Mode, Name};
use crate::typed::{
    Builtin, NodeId, NodeKind, Operation, Recipe, Setting, Ty, entries, format_named, names_type,
};

/// An intrinsic whose format may still be open.
#[derive(Clone)]
pub struct Wanted {
    name: Name,
    format: Term,
    setting: Setting,
}

/// The format to which the operation with this name converts.
fn target_of(name: &str) -> Option<Format> {
    format_named(name.strip_prefix("to_")?)
}

pub fn exists(name: &str) -> bool {
    entries(name).next().is_some() || target_of(name).is_some()
}

impl BodyChecker<'_, '_> {
    /// 20.4:1
    pub fn catalogued(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Result<NodeId> {
        let first = entries(&name.text[1..]).next();
        let kinds = first.map_or(&[Kind::Bits][..], |entry| entry.operands);
        let names_type = names_type(kinds);
        let least = usize::from(names_type) + kinds.len();
        check_arity(name, (least, least + 1), arguments.len(), span)?;
        let format = if names_type {
            let ty = self.type_argument(&arguments[0], span)?;
            self.call_in(name, ty, span)?;
            self.known(ty)
        } else {
            self.open(if first.is_some() { Class::Float } else { Class::Any })
        };
        let operands = (kinds.iter().zip(&arguments[usize::from(names_type)..]))
            .map(|(&kind, argument)| self.operand(kind, argument, format))
            .collect::<Result<Rc<[NodeId]>>>()?;
        let setting = match arguments.get(least) {
            Some(words) => Setting::Written(self.behavior(words)?),
            None => Setting::Ambient,
        };
        let result = self.result_term(name, format, span)?;
        let builtin = Builtin::Catalogued(self.wanted.len() as u32);
        self.wanted.push(Wanted { name: name.clone(), format, setting });
        self.body.recipes.push(None);
        Ok(self.push(NodeKind::Builtin(builtin, operands), result, span))
    }

    /// 20.4:6
    fn call_in(&self, name: &Name, ty: Ty, span: Span) -> Result<Call> {
        let call =
            self.types().format(ty).and_then(|format| Call::new(&name.text[1..], format).ok());
        call.ok_or_else(|| self.does_not_apply(&format!("`{name}`"), ty, span).into())
    }

    fn does_not_apply(&self, what: &str, ty: Ty, span: Span) -> Diagnostic {
        let message = format!("{what} does not apply to {}", self.types().name(ty));
        Diagnostic::new("E9102", "20.4:6", span, message).help(match ty.as_int() {
            Some(_) => "convert to a float with `@int_to_float`, or to an integer with `@intCast`",
            None => "convert to a format that has it, as with `@to_f64(x)`",
        })
    }

    /// 20.4:2
    fn operand(&mut self, kind: Kind, argument: &Argument, format: Term) -> Result<NodeId> {
        let may_be_lent = kind == Kind::Slice && argument.mode == Mode::Borrow;
        self.check_mode(argument, if may_be_lent { Mode::Borrow } else { Mode::Value })?;
        let expected = |term| Expected { term, clause: "20.4:2" };
        if kind == Kind::Bits {
            return self.check(argument.value, Some(expected(format)));
        }
        let node = self.infer(argument.value)?;
        let shape = self.shape(node);
        let known = if let Shape::Known(ty) = shape { Some(ty) } else { None };
        let is_natural = |ty| matches!(self.types().format(ty), Some(Format::Integer(integer)) if !integer.is_signed());
        let wanted = match kind {
            Kind::Slice => return self.slice_operand(node, format).map(|()| node),
            Kind::Count if known.and_then(Ty::as_int).is_some() => return Ok(node),
            Kind::Natural if known.is_some_and(is_natural) => return Ok(node),
            Kind::Text if self.is_string(node) => return Ok(node),
            Kind::Text => Ty::STR,
            _ => self.checker.types.of_kind(kind, Ty::F64),
        };
        let wanted = self.known(wanted);
        self.coerce(node, expected(wanted)).map(|()| node)
    }

    /// An array or a slice, whose elements have the format.
    fn slice_operand(&mut self, node: NodeId, format: Term) -> Result<()> {
        if let Shape::Array(_, length) = self.shape(node) {
            let term = self.inference.term(Shape::Array(format, length));
            return self.coerce(node, Expected { term, clause: "20.4:2" });
        }
        let agrees = self.element_of(node).is_some_and(|element| {
            self.inference.unify(format, element, false, &self.checker.types).is_ok()
        });
        let wanted = format!("an array or a slice of {}", self.describe(format));
        if agrees { Ok(()) } else { Err(self.wrong_kind(node, &wanted, "20.4:2").into()) }
    }

    /// 20.4:4
    fn behavior(&mut self, argument: &Argument) -> Result<Env> {
        self.check_mode(argument, Mode::Value)?;
        let node = self.expect_type(argument.value, Ty::STR, "20.4:4")?;
        let handle = self.take_value(node, Purpose::Argument)?.word;
        let words = String::from_utf8_lossy(self.checker.store.strings.get(handle));
        parse_behavior(&words).map_err(|error| {
            let message = format!("invalid behaviour \"{}\": {error}", abbreviate(&words));
            let (directions, presets) = (DIRECTIONS.map(|row| row.0), PRESETS.map(|row| row.0));
            Diagnostic::new("E0702", "20.4:4", argument.span, message)
                .help(format!("the directions are {}", directions.join(", ")))
                .help(format!(
                    "after commas come options such as ftz, daz and saturate, or a preset: {}",
                    presets.join(", ")
                ))
                .into()
        })
    }

    /// 20.4:3. The format stays open, for the context to settle, if the type can be said without it.
    fn result_term(&mut self, name: &Name, format: Term, span: Span) -> Result<Term> {
        let bare = &name.text[1..];
        let Some(first) = entries(bare).next() else {
            let target = target_of(bare).expect("any other name is a conversion's");
            let ty = self.checker.types.of_format(target);
            return Ok(self.known(ty));
        };
        let are_bits = |kinds: &[Kind]| kinds.iter().all(|&kind| kind == Kind::Bits);
        let may_wait = entries(bare).all(|entry| entry.results == first.results)
            && (are_bits(first.results)
                || matches!(first.results, [only] if *only != Kind::Natural));
        let (kinds, ty) = if may_wait {
            (first.results, Ty::F64)
        } else {
            let ty = self.resolve(format, span)?;
            (self.call_in(name, ty, span)?.operation().results, ty)
        };
        let ty = match kinds {
            [Kind::Bits] => return Ok(format),
            _ if are_bits(kinds) => {
                return Ok(self.inference.term(Shape::Array(format, kinds.len() as u64)));
            }
            &[only] => self.checker.types.of_kind(only, ty),
            _ => self.checker.types.of_results(kinds, ty),
        };
        Ok(self.known(ty))
    }

    /// Checks that the catalogue has the operation at `node`, whose types are now known (20.4:6).
    pub fn check_applies(&mut self, node: NodeId) -> Result<()> {
        let span = self.span(node);
        if let NodeKind::Builtin(Builtin::Flags, ref operands) = self.body[node].kind
            && Operation::at(&self.body, operands[0]).is_none()
        {
            return Err(self.has_no_flags(operands[0]).into());
        }
        let Some((operation, operands)) = Operation::at(&self.body, node) else { return Ok(()) };
        if let NodeKind::Builtin(Builtin::Catalogued(index), _) = self.body[node].kind {
            let Wanted { name, format, setting } = self.wanted[index as usize].clone();
            let ty = self.resolve(format, span)?;
            let call = self.call_in(&name, ty, span)?;
            self.body.recipes[index as usize] =
                Some(Recipe { operation, call, setting, clause: "20.4:1" });
            return Ok(());
        }
        let (from, to) = (self.body[operands[0]].ty, self.body[node].ty);
        let is_previewed =
            self.types().is_preview_format(from) || self.types().is_preview_format(to);
        if is_previewed && Recipe::new(operation, from, to, self.types()).is_err() {
            return Err(self.does_not_apply("this operation", from, span).into());
        }
        Ok(())
    }
}
