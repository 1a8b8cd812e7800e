//! Rue's types and constants in C.

use std::collections::HashSet;

use binade_interp::Program;
use binade_interp::typed::{Field, IntTy, Ty, TyKind, Value};

/// The type declarations of a C program, each after those that it uses.
///
/// An array is a struct with the member `e`, and a slice one with `e` and `length`. Field `f` of
/// variant `v` is `m{v}_{f}`, and a struct is variant 0. `()` and `!` are a `char`.
pub struct Declarations<'a> {
    pub program: &'a Program,
    declared: HashSet<Ty>,
    pub text: String,
}

/// How the support code names an integer type.
pub fn type_code(ty: IntTy) -> i64 {
    if ty.is_signed() { -i64::from(ty.bits()) } else { ty.bits().into() }
}

pub fn string_literal(bytes: &[u8]) -> String {
    format!(
        "((text){{ \"{}\", {} }})",
        bytes.iter().map(|byte| format!("\\{byte:03o}")).collect::<String>(),
        bytes.len()
    )
}

impl<'a> Declarations<'a> {
    pub fn new(program: &'a Program) -> Declarations<'a> {
        Declarations { program, declared: HashSet::new(), text: String::new() }
    }

    /// Each member of a struct or an enum but the tag: its variant, its name and its field.
    fn members(&self, ty: Ty) -> Vec<(usize, String, &'a Field)> {
        let types = self.program.types();
        let count =
            if let TyKind::Enum { variants, .. } = types.kind(ty) { variants.len() } else { 1 };
        let of_variant = |variant| {
            types
                .fields(ty, variant)
                .iter()
                .enumerate()
                .map(move |(index, field)| (variant, format!("m{variant}_{index}"), field))
        };
        (0..count).flat_map(of_variant).collect()
    }

    pub fn name(&mut self, ty: Ty) -> String {
        let kind = self.program.types().kind(ty);
        match (ty.as_int(), kind) {
            (Some(int), _) => {
                return format!("{}int{}_t", if int.is_signed() { "" } else { "u" }, int.bits());
            }
            _ if ty.as_float().is_some() => {
                return if ty == Ty::F32 { "float" } else { "double" }.to_owned();
            }
            _ if ty.is_string() => return "text".to_owned(),
            (_, TyKind::Scalar(..)) => {
                return if ty == Ty::UNIT || ty == Ty::NEVER { "char" } else { "int" }.to_owned();
            }
            _ => {}
        }
        let name = format!("type{}", ty.0);
        if self.declared.insert(ty) {
            let mut members = match *kind {
                TyKind::Array(element, length) => {
                    format!("{} e[{}]; ", self.name(element), length.max(1))
                }
                TyKind::Slice(element) => format!("{} *e; uint64_t length; ", self.name(element)),
                TyKind::Struct(ref record) if !record.fields.is_empty() => String::new(),
                _ => "int tag; ".to_owned(),
            };
            for (_, member, field) in self.members(ty) {
                members += &format!("{} {member}; ", self.name(field.ty));
            }
            self.text += &format!("typedef struct {{ {members}}} {name};\n");
        }
        name
    }

    /// Statements that store the constant `value` at `place`.
    pub fn initialise(&mut self, place: &str, value: Value) -> String {
        let (program, types) = (self.program, self.program.types());
        let parts: Vec<(String, Ty, u32)> = match *types.kind(value.ty) {
            TyKind::Array(element, length) => (0..length as u32)
                .map(|index| (format!("e[{index}]"), element, index * types.size(element)))
                .collect(),
            TyKind::Scalar(..) | TyKind::Slice(_) => {
                return format!("{place} = {};\n", self.scalar(value));
            }
            ref record => {
                let tag =
                    if let TyKind::Enum { tag, .. } = *record { Some(Ty::int(tag)) } else { None };
                let own = tag.map_or(0, |tag| program.constant_part(value, tag, 0).word as usize);
                let members = self
                    .members(value.ty)
                    .into_iter()
                    .filter(|member| member.0 == own)
                    .map(|(_, name, field)| (name, field.ty, field.offset));
                tag.map(|tag| ("tag".to_owned(), tag, 0)).into_iter().chain(members).collect()
            }
        };
        parts
            .into_iter()
            .map(|(member, ty, offset)| {
                self.initialise(
                    &format!("{place}.{member}"),
                    program.constant_part(value, ty, offset),
                )
            })
            .collect()
    }

    /// A constant that is no aggregate. A float is given by its encoding.
    pub fn scalar(&mut self, value: Value) -> String {
        let (name, word) = (self.name(value.ty), value.word);
        match value.ty {
            Ty::F32 | Ty::F64 => format!(
                "((union {{ uint{}_t bits; {name} value; }}){{ {word:#x}u }}).value",
                8 * self.program.types().size(value.ty)
            ),
            Ty::STR | Ty::STRBUF => string_literal(self.program.constant_string(value)),
            Ty::UNIT | Ty::NEVER => "0".to_owned(),
            _ => format!("(({name}){word:#x}u)"),
        }
    }

    /// A test that two places hold equal values (4.3:3b).
    pub fn equal(&self, left: &str, right: &str, ty: Ty) -> String {
        let part = |member: &str, ty| {
            self.equal(&format!("{left}.{member}"), &format!("{right}.{member}"), ty)
        };
        let members = self.members(ty).into_iter();
        let tests: Vec<String> = match *self.program.types().kind(ty) {
            TyKind::Array(element, length) => {
                (0..length).map(|index| part(&format!("e[{index}]"), element)).collect()
            }
            TyKind::Struct(_) => {
                members.map(|(_, member, field)| part(&member, field.ty)).collect()
            }
            TyKind::Enum { .. } => {
                let payloads = members.map(|(variant, member, field)| {
                    format!("({left}.tag != {variant} || {})", part(&member, field.ty))
                });
                [part("tag", Ty::I32)].into_iter().chain(payloads).collect()
            }
            _ if ty.is_string() => vec![format!("binade_equal({left}, {right})")],
            _ if self.program.types().size(ty) == 0 => Vec::new(),
            _ => vec![format!("{left} == {right}")],
        };
        if tests.is_empty() { "1".to_owned() } else { format!("({})", tests.join(" && ")) }
    }
}
