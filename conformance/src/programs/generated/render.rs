//! Writes checks as a Rue program, in the notation of the book's examples.

use std::collections::BTreeSet;

use binade_interp::typed::{Builtin, Ty, Value};
use binade_softfloat::Class;

use super::check::{Check, Expr, Op, Route, Setting, class, format_of, parse, text};

fn type_name(ty: Ty) -> String {
    if ty == Ty::BOOL { "bool".to_owned() } else { format_of(ty).to_string() }
}

/// A value in Rue, where the context gives its type. The infinities and NaN have no literals.
fn literal(value: Value) -> String {
    match text(value).as_str() {
        "inf" => "(1.0 / 0.0)".to_owned(),
        "-inf" => "(-1.0 / 0.0)".to_owned(),
        "NaN" => "(0.0 / 0.0)".to_owned(),
        number => number.to_owned(),
    }
}

/// Each text that 3.12:40 allows for a value: those that differ from ours in the last digit and read back.
fn answers(value: Value) -> String {
    let ours = text(value);
    if value.ty.as_float().is_none() || !matches!(class(value), Class::Normal | Class::Subnormal) {
        return ours;
    }
    let digits_end = ours.find('e').unwrap_or(ours.len());
    let last =
        ours[..digits_end].rfind(|digit| ('1'..='9').contains(&digit)).expect("it is not zero");
    let variants =
        ('1'..='9').map(|digit| format!("{}{digit}{}", &ours[..last], &ours[last + 1..]));
    let others: Vec<String> =
        variants.filter(|other| *other != ours && parse(value.ty, other) == Some(value)).collect();
    if others.is_empty() { ours } else { format!("one of: {ours}, {}", others.join(", ")) }
}

/// The items that a route needs, and an expression that takes `{value}` along it. `{T}` is the type.
fn carrier(route: Route) -> Option<(&'static str, &'static str)> {
    Some(match route {
        Route::Field => (
            "struct Pair_{T} { tag: i32, value: {T} }\nfn field_{T}(pair: Pair_{T}) -> {T} { pair.value }",
            "field_{T}(Pair_{T} { tag: 1, value: {value} })",
        ),
        Route::Wrapper => (
            "struct Only_{T} { value: {T} }\nfn unwrap_{T}(only: Only_{T}) -> {T} { let moved = only; moved.value }",
            "unwrap_{T}(Only_{T} { value: {value} })",
        ),
        Route::Element => (
            "fn element_{T}(x: {T}, i: i32) -> {T} { let zero: {T} = 0; let row = [zero, x, zero]; row[i] }",
            "element_{T}({value}, 1)",
        ),
        Route::Payload => (
            "enum Maybe_{T} { No, Yes(i32, {T}) }\nfn payload_{T}(maybe: Maybe_{T}) -> {T} { match maybe { Maybe_{T}.No => 0, Maybe_{T}.Yes(_, x) => x } }",
            "payload_{T}(Maybe_{T}.Yes(1, {value}))",
        ),
        Route::LastArgument => (
            "fn last_{T}(a: f64, b: f32, c: i32, d: f64, e: f32, f: f64, g: f64, h: f32, i: f64, j: f32, x: {T}) -> {T} { x }",
            "last_{T}(1.0, 2.0, 3, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, {value})",
        ),
        Route::Inout => (
            "fn set_{T}(inout place: {T}, x: {T}) { place = x; }\nfn through_{T}(x: {T}) -> {T} { let mut place: {T} = 0; set_{T}(inout place, x); place }",
            "through_{T}({value})",
        ),
        Route::Parameter | Route::Literal | Route::Constant | Route::AfterNegation => return None,
    })
}

/// The parts of one check's function, as its expression is written.
struct Function<'a> {
    name: String,
    is_constant: bool,
    items: &'a mut BTreeSet<String>,
    /// A declaration and an argument for each parameter.
    parameters: Vec<(String, String)>,
    statements: String,
    names: usize,
}

impl Function<'_> {
    fn bind(&mut self, ty: Ty, value: &str) -> String {
        self.names += 1;
        self.statements += &format!("let t{}: {} = {value}; ", self.names, type_name(ty));
        format!("t{}", self.names)
    }

    /// `has_context` says that a neighbour gives a literal its type.
    fn leaf(
        &mut self,
        value: Value,
        spelling: Option<&str>,
        route: Route,
        has_context: bool,
    ) -> String {
        let (ty, written) =
            (type_name(value.ty), spelling.map_or_else(|| literal(value), str::to_owned));
        let is_integer = spelling.is_some_and(|spelling| !spelling.contains(['.', 'e', 'E']));
        match route {
            Route::Literal if has_context && !is_integer => written,
            _ if self.is_constant || route == Route::Constant => {
                self.names += 1;
                let name = format!("{}_{}", self.name.to_uppercase(), self.names);
                self.items.insert(format!("const {name}: {ty} = {written};"));
                name
            }
            Route::Literal => self.bind(value.ty, &written),
            Route::AfterNegation => {
                self.bind(
                    value.ty,
                    &written.strip_prefix('-').map_or_else(|| format!("-{written}"), str::to_owned),
                );
                self.bind(value.ty, &written)
            }
            _ => {
                let (items, call) = carrier(route).unwrap_or(("", "{value}"));
                let zero = if value.ty.as_float().is_some() { "0.0" } else { "0" };
                self.items.insert(
                    items
                        .replace("{T}", &ty)
                        .replace("= 0;", &format!("= {zero};"))
                        .replace("=> 0,", &format!("=> {zero},")),
                );
                let argument = call.replace("{T}", &ty).replace("{value}", &written);
                let known = self.parameters.iter().position(|(declared, other)| {
                    *other == argument && declared.ends_with(&format!(" {ty}"))
                });
                let name = char::from(b'a' + known.unwrap_or(self.parameters.len()) as u8);
                self.parameters
                    .extend(known.is_none().then(|| (format!("{name}: {ty}"), argument)));
                name.to_string()
            }
        }
    }

    /// An operand: a name, a literal, or something in parentheses.
    fn operand(&mut self, expr: &Expr, has_context: bool) -> String {
        match expr {
            Expr::Leaf { value, spelling, route } => {
                self.leaf(*value, spelling.as_deref(), *route, has_context)
            }
            Expr::Apply(
                Op::Builtin(Builtin::IntToFloat | Builtin::FloatToInt | Builtin::FloatCast),
                ty,
                _,
            ) => {
                let conversion = self.expression(expr);
                self.bind(*ty, &conversion)
            }
            Expr::Apply(Op::Builtin(_), ..) => self.expression(expr),
            Expr::Apply(..) => format!("({})", self.expression(expr)),
        }
    }

    fn expression(&mut self, expr: &Expr) -> String {
        let Expr::Apply(op, ty, operands) = expr else { return self.operand(expr, true) };
        let is_literal =
            |operand: &Expr| matches!(operand, Expr::Leaf { route: Route::Literal, .. });
        let has_context = matches!(op, Op::Binary(_)) && !operands.iter().all(is_literal);
        let written: Vec<String> =
            operands.iter().map(|operand| self.operand(operand, has_context)).collect();
        let list = written.join(", ");
        match op {
            Op::Binary(op) => format!("{} {op} {}", written[0], written[1]),
            Op::Negate => format!("-{list}"),
            Op::Not => format!("!{list}"),
            Op::TotalOrder(op) => format!("@total_cmp({list}) {op} 0"),
            Op::Builtin(Builtin::Remainder) => {
                self.items.insert("const std = @import(\"std\");".to_owned());
                format!("std.math.rem({}, {list})", type_name(*ty))
            }
            Op::Builtin(Builtin::IntToFloat) => format!("@int_to_float({list})"),
            Op::Builtin(Builtin::FloatToInt) => format!("@float_to_int({list})"),
            Op::Builtin(Builtin::FloatCast) => format!("@float_cast({list})"),
            Op::Builtin(other) => format!("@{}({list})", format!("{other:?}").to_lowercase()),
        }
    }
}

/// A program that prints a line for each check. Only the last may trap.
pub fn program(checks: &[Check]) -> String {
    let (mut items, mut functions, mut main) = (BTreeSet::new(), String::new(), String::new());
    for (index, check) in checks.iter().enumerate() {
        let name = if checks.len() == 1 { "f".to_owned() } else { format!("f{index}") };
        let mut function = Function {
            name,
            is_constant: check.is_constant(),
            items: &mut items,
            parameters: Vec::new(),
            statements: String::new(),
            names: 0,
        };
        let expression = function.expression(&check.expr);
        let Function { name, parameters, statements, .. } = function;
        let (ty, mut value) = (type_name(check.expr.ty()), check.expr.value());
        let (result, tail) = match check.setting {
            Setting::Result => (ty, expression),
            Setting::Condition => (ty, format!("if {expression} {{ true }} else {{ false }}")),
            Setting::ComptimeBlock => (ty, format!("comptime {{ {expression} }}")),
            Setting::Unused => {
                value = value.and(Some(Value { ty: Ty::BOOL, word: 1 }));
                ("bool".to_owned(), format!("let _: {ty} = {expression}; true"))
            }
            Setting::Constant => {
                items.insert(format!("const {}: {ty} = {expression};", name.to_uppercase()));
                (ty, name.to_uppercase())
            }
        };
        let (declarations, arguments): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        let [trap, printed] = value
            .map_or([" //~ trap: error: integer overflow".to_owned(), String::new()], |value| {
                [String::new(), format!(" //=> {}", answers(value))]
            });
        functions += &format!(
            "fn {name}({}) -> {result} {{ {statements}{tail} }}{trap}\n",
            declarations.join(", ")
        );
        main += &format!("    @dbg({name}({}));{printed}\n", arguments.join(", "));
    }
    let items: String =
        items.into_iter().filter(|item| !item.is_empty()).map(|item| item + "\n").collect();
    format!("{items}{functions}fn main() -> i32 {{\n{main}    0\n}}\n")
}
