//! Generated programs: seeded checks that carry hard values along every route to each operation.

pub mod check;
pub mod render;
mod values;

use binade_interp::typed::BinaryOp::{
    self, Add, Div, Equal, Greater, GreaterEqual, Less, LessEqual, Mul, NotEqual, Sub,
};
use binade_interp::typed::{Builtin, IntTy, Ty, Value};
use binade_softfloat::Class;
use check::{Check, Expr, Op, Route, Setting};
use fastrand::Rng;
use values::Floats;

const CHECKS_IN_A_PROGRAM: usize = 40;

/// The operators that give a float.
pub const ARITHMETIC: [BinaryOp; 4] = [Add, Sub, Mul, Div];
/// The operators that compare.
pub const COMPARISONS: [BinaryOp; 6] = [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual];
/// Every route.
pub const ROUTES: [Route; 10] = [
    Route::Parameter,
    Route::Literal,
    Route::Constant,
    Route::Field,
    Route::Wrapper,
    Route::Element,
    Route::Payload,
    Route::LastArgument,
    Route::Inout,
    Route::AfterNegation,
];

/// Makes one check of a program.
type Family = fn(&mut Maker) -> Check;

/// Each family, with the clause that it is mainly about.
const FAMILIES: [(&str, Family); 14] = [
    ("3.12:9", Maker::literal),
    ("3.12:16", Maker::int_to_float),
    ("3.12:17", Maker::float_to_int),
    ("3.12:19", Maker::conversions),
    ("3.12:21", Maker::arithmetic),
    ("3.12:21", Maker::identity),
    ("3.12:21a", Maker::formula),
    ("3.12:25a", Maker::remainder),
    ("3.12:27", Maker::comparison),
    ("3.12:32", Maker::total_order),
    ("3.12:35", Maker::root),
    ("3.12:36", Maker::rounding),
    ("3.12:40", Maker::printing),
    ("3.12:47", Maker::constant),
];

/// The programs of the default run: each family along each route.
pub const DEFAULT_COUNT: usize = FAMILIES.len() * ROUTES.len();

/// The clause that the program with this number is mainly about, whatever the seed.
pub fn clause(number: usize) -> &'static str {
    FAMILIES[number % FAMILIES.len()].0
}

/// The checks of one program.
pub fn checks(seed: u64, number: usize) -> Vec<Check> {
    let mut rng = Rng::with_seed(crate::session::stable_hash(&format!("{seed}.{number}")));
    let (family, route) =
        (FAMILIES[number % FAMILIES.len()].1, ROUTES[number / FAMILIES.len() % ROUTES.len()]);
    let mut make = || {
        let ty = if rng.bool() { Ty::F32 } else { Ty::F64 };
        family(&mut Maker { floats: Floats { rng: rng.fork(), ty }, route })
    };
    let (mut checks, mut trap) = (Vec::new(), None);
    while checks.len() < CHECKS_IN_A_PROGRAM {
        match make() {
            check if !check.is_portable() => {}
            check if check.expr.value().is_none() => trap = Some(check),
            check => checks.push(check),
        }
    }
    checks.extend(trap);
    checks
}

struct Maker {
    floats: Floats,
    route: Route,
}

fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    Expr::apply(Op::Binary(op), vec![left, right])
}

fn convert(builtin: Builtin, to: Ty, operand: Expr) -> Expr {
    Expr::Apply(Op::Builtin(builtin), to, vec![operand])
}

impl Maker {
    fn leaf(&self, value: Value) -> Expr {
        let has_negation = value.ty.as_float().is_some();
        Expr::leaf(
            value,
            if self.route == Route::AfterNegation && !has_negation {
                Route::Literal
            } else {
                self.route
            },
        )
    }

    fn draw(&mut self, value: impl FnOnce(&mut Floats) -> Value) -> Expr {
        let value = value(&mut self.floats);
        self.leaf(value)
    }

    /// Now and then, in `other` and not as a result.
    fn sometimes(&mut self, other: Setting, expr: Expr) -> Check {
        Check { expr, setting: if self.floats.rng.u8(..3) == 0 { other } else { Setting::Result } }
    }

    fn literal(&mut self) -> Check {
        let spelling = self.floats.literal();
        let value = self.floats.of(&spelling.replace('_', ""));
        if check::class(value) == Class::Infinite {
            return self.literal();
        }
        // Not every route is a place where a float is expected in every compiler (3.12:11a).
        let route = if spelling.contains(['.', 'e', 'E']) { self.route } else { Route::Literal };
        Check::plain(Expr::Leaf { value, spelling: Some(spelling), route })
    }

    fn printing(&mut self) -> Check {
        Check::plain(self.draw(|floats| floats.hard_to_print()))
    }

    fn integer_type(&mut self) -> IntTy {
        let any = self.floats.pick(&IntTy::ALL);
        self.floats.pick(&[any, any, IntTy::I64, IntTy::U64])
    }

    fn int_to_float(&mut self) -> Check {
        let (ty, precision) = (self.integer_type(), self.floats.precision() as u32);
        Check::plain(convert(
            Builtin::IntToFloat,
            self.floats.ty,
            self.draw(|floats| values::integer(&mut floats.rng, ty, precision)),
        ))
    }

    fn float_to_int(&mut self) -> Check {
        let ty = self.integer_type();
        let operand = self.draw(|floats| {
            let (bound, exponent) = (
                floats.pick(&[ty.min() - 1, ty.min(), ty.max(), ty.max() + 1]),
                floats.rng.i32(-2..=ty.bits() as i32),
            );
            match floats.rng.u8(..8) {
                0 => floats.special(),
                1 => floats.of(&format!("{bound}.5")),
                2..5 => floats.beside(floats.of(&bound.to_string())),
                _ => floats.with_exponent(exponent),
            }
        });
        self.sometimes(Setting::Unused, convert(Builtin::FloatToInt, Ty::int(ty), operand))
    }

    /// A narrowing near a tie or a limit of f32, or a widening, and perhaps more conversions after it.
    fn conversions(&mut self) -> Check {
        let mut expr = self.draw(|floats| {
            let exponent = floats.pick(&[-150, -149, -140, -127, -126, 0, 23, 40, 127, 128]);
            let near = floats.with_exponent(exponent);
            match floats.rng.u8(..3) {
                0 if floats.ty == Ty::F64 => {
                    floats.beside(Value { word: (near.word >> 28 | 1) << 28, ..near })
                }
                1 => near,
                _ => floats.any(),
            }
        });
        for step in 0..self.floats.rng.u8(1..4) {
            let other = if expr.ty() == Ty::F32 { Ty::F64 } else { Ty::F32 };
            let integer = convert(Builtin::FloatToInt, Ty::int(IntTy::I64), expr.clone());
            let through_integer = step > 0 && integer.value().is_some() && self.floats.rng.bool();
            expr = if through_integer {
                convert(Builtin::IntToFloat, other, integer)
            } else {
                convert(Builtin::FloatCast, other, expr)
            };
        }
        Check::plain(expr)
    }

    /// One operation, aimed at a tie, a cancellation, or either end of the range.
    fn arithmetic(&mut self) -> Check {
        let (op, exponent, precision) =
            (self.floats.pick(&ARITHMETIC), self.floats.exponent(), self.floats.precision());
        let left = self.draw(|floats| {
            if floats.rng.u8(..8) == 0 { floats.special() } else { floats.with_exponent(exponent) }
        });
        let right = self.draw(|floats| {
            match (
                op,
                floats.exponent(),
                floats.pick(&[0, 1, precision - 1, precision, precision, precision + 1]),
            ) {
                _ if floats.rng.u8(..6) == 0 => floats.any(),
                (Mul, result, _) => floats.with_exponent(result - exponent),
                (Div, result, _) => floats.with_exponent(exponent - result),
                (_, _, gap) => floats.with_exponent(exponent - gap),
            }
        });
        Check::plain(binary(op, left, right))
    }

    /// An operation that algebra would simplify: with a plain literal, or of a value with itself.
    fn identity(&mut self) -> Check {
        let x =
            self.draw(|floats| if floats.rng.bool() { floats.special() } else { floats.finite() });
        let (op, plain) = (
            self.floats.pick(&ARITHMETIC),
            self.floats.one_of(&["0", "0", "0", "1", "2", "3", "10", "0.1"]),
        );
        let plain = Expr::leaf(plain, Route::Literal);
        Check::plain(match self.floats.rng.u8(..8) {
            0 => Expr::apply(Op::Negate, vec![x]),
            1 | 2 => binary(op, x.clone(), x),
            3 | 4 => binary(op, plain, x),
            _ => binary(op, x, plain),
        })
    }

    /// Two operations, whose result changes if they are fused, regrouped, or done more precisely.
    fn formula(&mut self) -> Check {
        let (first, second) = (self.floats.pick(&ARITHMETIC), self.floats.pick(&ARITHMETIC));
        let (x, y) = (self.draw(|floats| floats.finite()), self.draw(|floats| floats.finite()));
        let small = Expr::leaf(self.floats.one_of(&["1", "3", "0.1", "1e10"]), Route::Literal);
        Check::plain(match self.floats.rng.u8(..5) {
            0 | 1 => {
                let product = binary(Mul, x, y);
                let rounded = self.leaf(product.value().expect("arithmetic never traps"));
                if self.floats.rng.bool() {
                    binary(Sub, product, rounded)
                } else {
                    binary(Sub, rounded, product)
                }
            }
            2 => binary(second, binary(first, x, small.clone()), small),
            3 => binary(second, binary(first, x, y.clone()), y),
            _ => binary(second, x.clone(), self.arithmetic().expr),
        })
    }

    fn remainder(&mut self) -> Check {
        let operands = vec![self.draw(|floats| floats.any()), self.draw(|floats| floats.any())];
        let expr = Expr::apply(Op::Builtin(Builtin::Remainder), operands);
        // Early versions of the upstream library lose the sign of a zero remainder.
        if expr.is(&[Class::Zero]) { self.remainder() } else { Check::plain(expr) }
    }

    /// Two values that are equal, opposite, neighbours, or unrelated.
    fn pair(&mut self) -> Vec<Expr> {
        let left =
            if self.floats.rng.u8(..3) == 0 { self.floats.special() } else { self.floats.finite() };
        let right = self.draw(|floats| match floats.rng.u8(..4) {
            0 => floats.negated(left),
            1 | 2 => floats.beside(left),
            _ => floats.any(),
        });
        let mut pair = vec![self.leaf(left), right];
        self.floats.rng.shuffle(&mut pair);
        pair
    }

    fn comparison(&mut self) -> Check {
        let test = Expr::apply(Op::Binary(self.floats.pick(&COMPARISONS)), self.pair());
        let test =
            if self.floats.rng.u8(..3) == 0 { Expr::apply(Op::Not, vec![test]) } else { test };
        self.sometimes(Setting::Condition, test)
    }

    fn total_order(&mut self) -> Check {
        Check::plain(Expr::apply(
            Op::TotalOrder(self.floats.pick(&[Less, Equal, Greater])),
            self.pair(),
        ))
    }

    fn root(&mut self) -> Check {
        let operand = self.draw(|floats| {
            let value = floats.any();
            if floats.rng.u8(..5) == 0 {
                value
            } else {
                Value { word: value.word & !floats.of("-0").word, ..value }
            }
        });
        Check::plain(Expr::apply(Op::Builtin(Builtin::Sqrt), vec![operand]))
    }

    fn rounding(&mut self) -> Check {
        let builtin = self.floats.pick(&[
            Builtin::Floor,
            Builtin::Ceil,
            Builtin::Trunc,
            Builtin::Round,
            Builtin::Round,
        ]);
        let operand = self.draw(|floats| {
            let (half, exponent) = (
                format!("{}.5", floats.pick(&[0, 0, 1, 2, 6, 4_194_304])),
                floats.precision() - floats.rng.i32(0..4),
            );
            match floats.rng.u8(..4) {
                0 => floats.any(),
                1 => floats.with_exponent(exponent),
                _ => {
                    let half = floats.one_of(&[&half]);
                    floats.beside(half)
                }
            }
        });
        Check::plain(Expr::apply(Op::Builtin(builtin), vec![operand]))
    }

    fn constant(&mut self) -> Check {
        let family: Family = self.floats.pick(&[
            Maker::arithmetic,
            Maker::identity,
            Maker::formula,
            Maker::formula,
            Maker::comparison,
        ]);
        Check {
            expr: family(self).expr,
            setting: if self.route == Route::Literal {
                Setting::ComptimeBlock
            } else {
                Setting::Constant
            },
        }
    }
}
