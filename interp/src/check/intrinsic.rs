//! Intrinsics (§4.13, and those of §3.12).

use std::rc::Rc;

use super::body::BodyChecker;
use super::comptime::Purpose;
use super::infer::Class;
use super::name::IMPORT_STD;
use super::{Failure, Result, Value};
use crate::diagnostic::Diagnostic;
use crate::layout::counted;
use crate::program::Preview;
use crate::source::Span;
use crate::syntax::NEEDS_PREVIEW;
use crate::syntax::ast::{Argument, BinaryOp, ExprKind, Mode, Name};
use crate::typed::{Builtin, Helper, IntTy, NodeId, NodeKind, Provided, Ty};

#[derive(Clone, Copy)]
enum Intrinsic {
    /// Takes values, at least and at most this many.
    Operation(Builtin, usize, usize),
    Import,
    SizeOf,
    AlignOf,
    IntMax,
    IntMin,
    /// The type `StrBuf`.
    StrBuf,
    Provided(Provided),
}

use Intrinsic::Operation;

const INTRINSICS: [(&str, Intrinsic); 25] = [
    ("@dbg", Operation(Builtin::Dbg, 1, 1)),
    ("@to_string", Operation(Builtin::ToString, 1, 1)),
    ("@intCast", Operation(Builtin::IntCast, 1, 1)),
    ("@bitCast", Operation(Builtin::BitCast, 1, 1)),
    ("@wrapping_add", Operation(Builtin::Wrapping(BinaryOp::Add), 2, 2)),
    ("@wrapping_sub", Operation(Builtin::Wrapping(BinaryOp::Sub), 2, 2)),
    ("@wrapping_mul", Operation(Builtin::Wrapping(BinaryOp::Mul), 2, 2)),
    ("@assert", Operation(Builtin::Assert, 1, 2)),
    ("@assert_eq", Operation(Builtin::AssertCompare(BinaryOp::Equal), 2, 2)),
    ("@assert_ne", Operation(Builtin::AssertCompare(BinaryOp::NotEqual), 2, 2)),
    ("@panic", Operation(Builtin::Panic, 0, 1)),
    ("@int_to_float", Operation(Builtin::IntToFloat, 1, 1)),
    ("@float_to_int", Operation(Builtin::FloatToInt, 1, 1)),
    ("@float_cast", Operation(Builtin::FloatCast, 1, 1)),
    ("@sqrt", Operation(Builtin::Sqrt, 1, 1)),
    ("@floor", Operation(Builtin::Floor, 1, 1)),
    ("@ceil", Operation(Builtin::Ceil, 1, 1)),
    ("@trunc", Operation(Builtin::Trunc, 1, 1)),
    ("@round", Operation(Builtin::Round, 1, 1)),
    ("@total_cmp", Operation(Builtin::TotalCmp, 2, 2)),
    ("@import", Intrinsic::Import),
    ("@size_of", Intrinsic::SizeOf),
    ("@align_of", Intrinsic::AlignOf),
    ("@int_max", Intrinsic::IntMax),
    ("@int_min", Intrinsic::IntMin),
];

/// What the standard library cannot write in Rue. Other files do not have these.
const LIBRARY_INTRINSICS: [(&str, Intrinsic); 10] = [
    ("@fmod", Operation(Builtin::Remainder, 2, 2)),
    ("@exit", Operation(Builtin::Exit, 1, 1)),
    ("@strbuf", Intrinsic::StrBuf),
    ("@ordering_type", Intrinsic::Provided(Provided::Ordering)),
    ("@class_type", Intrinsic::Provided(Provided::Class)),
    ("@flags_type", Intrinsic::Provided(Provided::Flags)),
    ("@byte", Operation(Builtin::Helper(Helper::Byte), 2, 2)),
    ("@text", Operation(Builtin::Helper(Helper::Text), 2, 2)),
    ("@debug32", Operation(Builtin::Helper(Helper::Debug32), 1, 1)),
    ("@parse32", Operation(Builtin::Helper(Helper::Parse32), 1, 1)),
];

/// How the names of Rue's other intrinsics start (E:2).
const OUTSIDE_THE_CORE: &str = "@drop @offset_of @syscall @read_line @parse_ @random_ @arg_ @env_ @target_ @ptr_ @int_to_ptr @field_ptr @raw @alloc @realloc @free";

fn find(name: &str, in_std: bool) -> Option<Intrinsic> {
    let mut known = INTRINSICS.iter().chain(LIBRARY_INTRINSICS.iter().filter(|_| in_std));
    known.find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// The intrinsics that the program's own files have.
pub fn names(preview: Preview) -> Vec<String> {
    let previewed = super::preview::intrinsic_names().filter(|_| preview != Preview::Off);
    INTRINSICS.iter().map(|entry| entry.0.to_owned()).chain(previewed).collect()
}

/// 4.13:3
pub fn check_arity(
    name: &Name,
    (least, most): (usize, usize),
    found: usize,
    span: Span,
) -> Result<()> {
    if (least..=most).contains(&found) {
        return Ok(());
    }
    let or_fewer = if least < most { format!("{least} or ") } else { String::new() };
    let message = format!(
        "intrinsic '{name}' expects {or_fewer}{}, found {found}",
        counted(most as u64, "argument")
    );
    Err(Diagnostic::new("E0701", "4.13:3", span, message).into())
}

/// Whether `name` is one of the five of 3.12:34.
pub fn keeps_float_type(name: &str) -> bool {
    matches!(
        find(name, false),
        Some(Operation(
            Builtin::Sqrt | Builtin::Floor | Builtin::Ceil | Builtin::Trunc | Builtin::Round,
            ..
        ))
    )
}

impl BodyChecker<'_, '_> {
    pub fn intrinsic(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Result<NodeId> {
        let intrinsic = find(&name.text, self.module.path.in_std);
        let arity = match intrinsic {
            Some(Operation(_, least, most)) => (least, most),
            Some(Intrinsic::StrBuf | Intrinsic::Provided(_)) => (0, 0),
            _ => (1, 1),
        };
        // A name that Rue has is the preview's only with more arguments than Rue's takes (20.4:1).
        if (intrinsic.is_none() || arguments.len() > arity.1)
            && let Some(node) = self.preview_intrinsic(name, arguments, span)?
        {
            return Ok(node);
        }
        let intrinsic = intrinsic.ok_or_else(|| unknown(name, self.checker.preview))?;
        check_arity(name, arity, arguments.len(), span)?;
        arguments.iter().try_for_each(|argument| self.check_mode(argument, Mode::Value))?;
        let value = match intrinsic {
            Operation(builtin, ..) => return self.operation_intrinsic(builtin, arguments, span),
            Intrinsic::Import => {
                let ExprKind::String(path) = &self.ast[arguments[0].value].kind else {
                    return Err(self.expects(
                        span,
                        "4.13:4",
                        "a string literal",
                        arguments[0].span,
                        None,
                    ));
                };
                self.checker.import(self.module, path, arguments[0].span)?.value()
            }
            Intrinsic::Provided(which) => Value::of_type(self.checker.types.provided(which)),
            Intrinsic::StrBuf => Value::of_type(Ty::STRBUF),
            Intrinsic::SizeOf | Intrinsic::AlignOf => {
                let ty = self.type_argument(&arguments[0], span)?;
                let bytes = if let Intrinsic::SizeOf = intrinsic {
                    self.types().size(ty)
                } else {
                    self.types().align(ty)
                };
                let answer = self.push_value(Value { ty: Ty::I32, word: bytes.into() }, span);
                return Ok(self.push_typed(
                    NodeKind::Builtin(Builtin::Measure, Rc::new([answer])),
                    Ty::I32,
                    span,
                ));
            }
            Intrinsic::IntMax | Intrinsic::IntMin => {
                let ty = self.type_argument(&arguments[0], span)?;
                let int = ty.as_int().ok_or_else(|| {
                    self.expects(span, "4.13:4", "an integer type", arguments[0].span, Some(ty))
                })?;
                Value {
                    ty,
                    word: if let Intrinsic::IntMax = intrinsic { int.max() } else { int.min() }
                        as u64,
                }
            }
        };
        Ok(self.push_value(value, span))
    }

    pub fn type_argument(&mut self, argument: &Argument, call: Span) -> Result<Ty> {
        let is_variable = matches!(&self.ast[argument.value].kind, ExprKind::Name(name) if self.is_variable(name) && Ty::builtin(&name.text).is_none());
        if is_variable || !super::body::is_written_type(&self.ast[argument.value].kind) {
            let node = self.infer(argument.value)?;
            if !self.has_type(node, Ty::TYPE) {
                return Err(self.expects(call, "4.13:4", "a type", argument.span, None));
            }
            return self.take_value(node, Purpose::Argument).map(|value| Ty(value.word as u32));
        }
        self.written_type(argument.value)
    }

    /// Types the result. The operands' kinds are checked once their types are known.
    fn operation_intrinsic(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
        span: Span,
    ) -> Result<NodeId> {
        if builtin == Builtin::ToString && !self.ast.imports_std {
            let error = Diagnostic::new(
                "E0204",
                "3.7:23",
                span,
                "unknown type 'StrBuf', which `@to_string` gives",
            );
            return Err(error.help(IMPORT_STD).into());
        }
        let operands = arguments
            .iter()
            .map(|argument| self.infer(argument.value))
            .collect::<Result<Rc<[NodeId]>>>()?;
        let shared = match (shared_type_clause(builtin), &*operands) {
            (Some(clause), &[left, right]) => {
                Some(self.share_type([left, right], span, clause, false)?)
            }
            _ => operands.first().map(|&first| self.term(first)),
        };
        let term = match builtin {
            Builtin::ToString | Builtin::Helper(Helper::Text | Helper::Debug32) => {
                self.known(Ty::STRBUF)
            }
            Builtin::Helper(Helper::Byte) => self.known(Ty::int(IntTy::U8)),
            Builtin::Helper(Helper::Parse32) => self.known(Ty::I64),
            Builtin::TotalCmp => self.known(Ty::I32),
            Builtin::Panic | Builtin::Exit => self.known(Ty::NEVER),
            Builtin::Dbg | Builtin::Assert | Builtin::AssertCompare(_) => self.known(Ty::UNIT),
            // 3.12:16a
            Builtin::IntToFloat | Builtin::FloatCast => self.open(Class::Float),
            Builtin::FloatToInt => self.open(Class::Integer),
            Builtin::IntCast | Builtin::BitCast => self.open(Class::CastResult),
            _ => shared.expect("the others have an operand"),
        };
        Ok(self.push(NodeKind::Builtin(builtin, operands), term, span))
    }

    /// Checks the operands of `node`, whose types are now known.
    pub fn check_builtin(
        &mut self,
        node: NodeId,
        builtin: Builtin,
        operands: &[NodeId],
    ) -> Result<()> {
        let (span, result) = (self.span(node), self.body[node].ty);
        for (index, &operand) in operands.iter().enumerate() {
            let ty = self.body[operand].ty;
            let (is_int, is_float) = (ty.as_int().is_some(), ty.is_float());
            let has_format = self.types().format(ty).is_some();
            let (allowed, clause, wanted) = match builtin {
                _ if ty == Ty::NEVER => continue,
                Builtin::AssertCompare(op) => {
                    return self.check_binary(op, [operands[0], operands[1]], span, self.phase);
                }
                Builtin::Assert if index == 0 && ty != Ty::BOOL => (false, "4.13:4", "a bool"),
                Builtin::Assert | Builtin::Panic => (
                    ty.is_string() || builtin == Builtin::Assert && index == 0,
                    "4.13:4",
                    "a string as its message",
                ),
                Builtin::Dbg => (
                    has_format || ty.is_string() || ty == Ty::BOOL,
                    "4.13:4",
                    "an integer, a float, a bool or a string",
                ),
                Builtin::ToString => (has_format, "4.13:4", "an integer or a float"),
                Builtin::IntCast | Builtin::BitCast | Builtin::Wrapping(_) => {
                    (is_int, "4.13:4", "an integer")
                }
                Builtin::IntToFloat => (is_int, "3.12:16", "an integer"),
                Builtin::FloatToInt => (is_float, "3.12:17", "a float"),
                Builtin::FloatCast if is_float => {
                    (ty != result, "3.12:19a", "a float of the other width than its result")
                }
                Builtin::FloatCast => (false, "3.12:19", "a float"),
                Builtin::TotalCmp if !is_float => return Err(self.not_a_float(operand, "3.12:31")),
                Builtin::Sqrt
                | Builtin::Floor
                | Builtin::Ceil
                | Builtin::Trunc
                | Builtin::Round
                | Builtin::Remainder
                    if !is_float =>
                {
                    return Err(self.not_a_float(operand, "3.12:34"));
                }
                _ => continue,
            };
            if !allowed {
                return Err(self.expects(span, clause, wanted, self.span(operand), Some(ty)));
            }
            if builtin == Builtin::BitCast && self.types().size(ty) != self.types().size(result) {
                let [from, to] = [ty, result].map(|ty| self.types().name(ty));
                let error = Diagnostic::new(
                    "E0950",
                    "4.13:11",
                    span,
                    format!("`@bitCast` cannot change the width: from {from} to {to}"),
                );
                return Err(error.help("convert the value with `@intCast`").into());
            }
        }
        Ok(())
    }

    fn not_a_float(&mut self, operand: NodeId, clause: &'static str) -> Failure {
        let is_integer = self.body[operand].ty.as_int().is_some();
        self.wrong_kind(operand, "a float", clause)
            .help_if(is_integer.then_some("write a float literal, or convert with `@int_to_float`"))
            .into()
    }

    /// The intrinsic called at `call` does not take the argument at `span`.
    pub fn expects(
        &self,
        call: Span,
        clause: &'static str,
        wanted: &str,
        span: Span,
        found: Option<Ty>,
    ) -> Failure {
        let name = self
            .text(call)
            .trim_start_matches(['(', ' '])
            .split(['(', ' '])
            .next()
            .unwrap_or_default();
        let found =
            found.map(|ty| format!(", found {}", self.types().name(ty))).unwrap_or_default();
        Diagnostic::new(
            "E0702",
            clause,
            span,
            format!("intrinsic '{name}' expects {wanted}{found}"),
        )
        .into()
    }
}

/// The clause by which the two operands of `builtin` have one type, if they must.
pub fn shared_type_clause(builtin: Builtin) -> Option<&'static str> {
    match builtin {
        Builtin::TotalCmp => Some("3.12:31"),
        Builtin::Wrapping(_) | Builtin::AssertCompare(_) | Builtin::Remainder => Some("3.11:3"),
        _ => None,
    }
}

fn unknown(name: &Name, preview: Preview) -> Diagnostic {
    if OUTSIDE_THE_CORE.split(' ').any(|start| name.text.starts_with(start)) {
        return Diagnostic::unsupported(name.span, format!("the intrinsic `{name}`"));
    }
    let error =
        Diagnostic::new("E0700", "4.13:2", name.span, format!("unknown intrinsic '{name}'"));
    if super::preview::is_intrinsic(&name.text) {
        return error.help(NEEDS_PREVIEW);
    }
    error.suggest(&name.text, names(preview).iter().map(String::as_str))
}
