//! The figures of `:why`, against arithmetic that shares nothing with it: the processor's floats,
//! schoolbook fractions, long fixed-point numbers, and digits from mpmath.

use binade_interp::repl::Repl;
use binade_interp::{Disk, Style};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use proptest::prelude::*;

use crate::{answer, assert_has, last_answer, seeded};

/// A numerator and a positive denominator, never reduced.
#[derive(Clone, Debug)]
struct Fraction(BigInt, BigInt);

fn ten_to(power: u32) -> BigInt {
    BigInt::from(10).pow(power)
}

impl Fraction {
    fn parse(text: &str) -> Fraction {
        let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let exponent = exponent.parse::<i32>().unwrap() - fraction.len() as i32;
        let digits: BigInt = format!("{whole}{fraction}").parse().unwrap();
        Fraction(digits * ten_to(exponent.max(0) as u32), ten_to(-exponent.min(0) as u32))
    }

    /// Rust prints a float's exact digits if it is asked for enough of them.
    fn of(float: f64) -> Fraction {
        Fraction::parse(&format!("{float:.800e}"))
    }

    fn apply(&self, operator: char, Fraction(c, d): &Fraction) -> Fraction {
        let Fraction(a, b) = self;
        match operator {
            '+' => Fraction(a * d + c * b, b * d),
            '-' => Fraction(a * d - c * b, b * d),
            '*' => Fraction(a * c, b * d),
            _ => Fraction(a * d * c.signum(), b * c.abs()),
        }
    }

    fn approximately(&self) -> f64 {
        let shift = 100 + self.1.bits() as i32 - self.0.bits() as i32;
        let scaled = (&self.0 << shift.max(0)) / (&self.1 << -shift.min(0));
        scaled.to_f64().unwrap() * 2_f64.powi(-shift)
    }

    /// Whether `shown` is this number, or its leading digits where it has `…`.
    fn is_shown_by(&self, shown: &str) -> bool {
        let text = shown.replace('…', "");
        let rest = self.apply('-', &Fraction::parse(&text));
        let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
        let unit: String =
            digits.chars().map(|digit| if digit.is_ascii_digit() { '0' } else { digit }).collect();
        let unit = Fraction::parse(&format!("{}1{exponent}", &unit[..unit.len() - 1]));
        let units = rest.apply('/', &unit);
        if shown.contains('…') {
            units.0.is_positive() && units.0 < units.1
        } else {
            rest.0.is_zero()
        }
    }
}

#[derive(Clone, Debug)]
struct Expression {
    source: String,
    computed: f64,
    truth: Fraction,
}

fn expression() -> impl Strategy<Value = Expression> {
    let literal = "-?[1-9]\\.[0-9]{1,3}(e-?[1]?[0-9])?|0\\.[1-3]|1\\.0".prop_map(|text| {
        Expression { computed: text.parse().unwrap(), truth: Fraction::parse(&text), source: text }
    });
    literal.prop_recursive(4, 10, 2, |inner| {
        (inner.clone(), 0..4_usize, inner).prop_map(|(left, operator, right)| {
            let is_pole = right.computed == 0.0 || right.truth.0.is_zero();
            let (x, y) = (left.computed, right.computed);
            let (operator, computed) = [('+', x + y), ('-', x - y), ('*', x * y), ('/', x / y)]
                [if is_pole { 0 } else { operator }];
            let source = format!("({} {operator} {})", left.source, right.source);
            Expression { source, computed, truth: left.truth.apply(operator, &right.truth) }
        })
    })
}

/// The word after `label` on the line that it starts.
fn figure<'a>(report: &'a str, label: &str) -> &'a str {
    let line = report
        .lines()
        .find_map(|line| line.strip_prefix(label))
        .unwrap_or_else(|| panic!("{report}"));
    line.split([' ', ',']).find(|word| !word.is_empty()).unwrap()
}

/// Each cause: its part of the error, and the rest of its line.
fn causes(report: &str) -> Vec<(f64, String)> {
    let lines = report.lines().skip_while(|line| !line.starts_with("The error comes")).skip(1);
    let cause = |line: &str| {
        let (share, rest) = line.split_once('%')?.1.trim().split_once(' ')?;
        Some((share.parse().ok()?, rest.trim().to_owned()))
    };
    lines.map_while(cause).collect()
}

fn why(source: &str) -> String {
    let mut repl = Repl::new(&Disk, Style::Plain);
    repl.set_width(500);
    answer(&mut repl, &format!(":why {source}"))
}

fn is_near(shown: f64, expected: f64) -> bool {
    (shown - expected).abs() <= 0.006 * expected.abs()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_true_answer_and_the_error_are_those_of_exact_fractions(expression in expression()) {
        let report = why(&expression.source);
        prop_assert!(expression.truth.is_shown_by(figure(&report, "true answer")), "{report}");
        let error = Fraction::of(expression.computed).apply('-', &expression.truth).approximately();
        prop_assert!(is_near(figure(&report, "error").parse().unwrap_or(0.0), error), "{error}\n{report}");

        // The shares add up, and what is left to other steps is no more than those can hold.
        let causes = causes(&report);
        let (named, rest): (Vec<_>, Vec<_>) = causes.iter().partition(|(_, line)| line != "all other steps");
        let largest = named.first().map_or(0.0, |(share, _)| share.abs());
        let sum: f64 = causes.iter().map(|(share, _)| share).sum();
        prop_assert!((sum - error).abs() <= 0.01 * error.abs() + 0.02 * largest, "{report}");
        let smallest = if named.len() == 4 { named[3].0.abs() } else { largest / 100.0 };
        prop_assert!(rest.iter().all(|(share, _)| share.abs() <= 8.0 * smallest), "{report}");
    }
}

/// To first order, a rounding's share is its error times the derivative of the rest.
#[test]
fn a_share_is_the_rounding_error_carried_to_the_result() {
    let missed = |text: &str| {
        Fraction::of(text.parse().unwrap()).apply('-', &Fraction::parse(text)).approximately()
    };
    let (a, b, c) = (0.7_f64, 1.3_f64, 2.9_f64);
    let product = a * b;
    let cases = [
        ("0.7 * 1.3 / 2.9", "0.7 ", missed("0.7") * b / c),
        ("0.7 * 1.3 / 2.9", "1.3 ", missed("1.3") * a / c),
        ("0.7 / 2.9", "2.9 ", -missed("2.9") * a / (c * c)),
        ("0.7 * 1.3 / 2.9", "0.7 * 1.3  ", -a.mul_add(b, -product) / c),
        ("@sqrt(0.7)", "0.7 ", missed("0.7") / (2.0 * a.sqrt())),
        ("1.0 - @log(1.3)", "1.3 ", -missed("1.3") / b),
        ("@pow(0.7, 2.9)", "0.7 ", missed("0.7") * c * a.powf(c - 1.0)),
        ("@pow(0.7, 2.9)", "2.9 ", missed("2.9") * a.ln() * a.powf(c)),
    ];
    for (source, cause, expected) in cases {
        let report = why(source);
        let is_it =
            |(share, line): &(f64, String)| line.starts_with(cause) && is_near(*share, expected);
        assert!(causes(&report).iter().any(is_it), "{cause} {expected:e}\n{report}");
    }
}

#[test]
fn a_loop_has_the_error_and_the_roundings_that_the_processor_has() {
    let (mut sum, mut up, mut down) = (0.0_f64, 0, 0);
    for _ in 0..900 {
        // Knuth's two-sum gives what the addition lost.
        let next = sum + 0.1;
        let lost = (sum - (next - (next - sum))) + (0.1 - (next - sum));
        (sum, up, down) = (next, up + u32::from(lost < 0.0), down + u32::from(lost > 0.0));
    }
    let report = why("let mut s = 0.0; let mut i = 0; while i < 900 { s += 0.1; i += 1; } s");
    assert_eq!(figure(&report, "true answer"), "90");
    assert!(is_near(figure(&report, "error").parse().unwrap(), sum - 90.0), "{report}");
    assert_has(&report, &[&format!("rounded {} times ({up} up, {down} down)", up + down)]);
}

/// The logistic map loses about two bits of certainty a step, so these runs pass from exact, through
/// fewer and fewer digits, to none.
#[test]
fn every_digit_that_is_shown_of_a_chaotic_loop_is_right() {
    const BITS: u32 = 4000;
    let one = BigInt::from(1) << BITS;
    let mut orbit: Vec<BigInt> = vec![&one / 5];
    for step in 0..600 {
        let z = &orbit[step];
        orbit.push(((z * (&one - z)) >> BITS) * 39 / 10);
    }
    let mut short = 0;
    for steps in [5, 30, 300, 490, 500, 510, 520, 530, 540, 550, 560, 600] {
        let report = why(&format!(
            "let mut z = 0.2; let mut i = 0; while i < {steps} {{ z = 3.9 * z * (1.0 - z); i += 1; }} z"
        ));
        match figure(&report, "true answer") {
            "not" | "0" => assert!(steps > 500, "{report}"),
            shown if shown.starts_with('≈') => short += 1,
            shown => {
                assert!(Fraction(orbit[steps].clone(), one.clone()).is_shown_by(shown), "{report}");
                short += usize::from(shown.len() < 20);
            }
        }
    }
    assert!(short > 0, "no run was near the end of the precision");
}

/// The digits are mpmath's, at a precision of 1,200.
#[test]
fn roots_and_elementary_functions_have_their_true_digits() {
    let cases = [
        ("(-1e8 + @sqrt(1e8 * 1e8 - 4.0)) / 2.0", "-1.00000000000000010000000000000002e-8"),
        ("@sin(3.141592653589793)", "2.38462643383279502884197169399372845813835244e-16"),
        ("@exp(1e-10) - 1.0", "1.00000000005000000000166666666670833333333417e-10"),
        ("@log(1.1f128)", "0.0953101798043248600439521232807650922206053653"),
        ("@pow(2.5, 0.3)", "1.31638220433423741350347022019305143409817021"),
        ("@atan2(0.1f16, -0.7)", "2.99969559898562931564979176617694980118938764"),
        ("@tan(1.5707963f32)", "37320539.5867165413200406424654084941120664563"),
        ("@cos(1e22 + 0.1)", "0.605679013304800376912946829866506046929807365"),
        ("@sin(1e300)", "-0.985750425160376996609047531429895469077715313"),
        ("@tan(-1e1000f128 / 3.0)", "-1.05015974911755024116483753763104851108019326"),
        ("@hypot(0.1, 0.2)", "0.223606797749978969640917366873127623544061836"),
        ("@tanh(@sqrt(0.3))", "0.498811369722301962149735956630729929440382053"),
        ("@rootn(0.1, 3)", "0.464158883361277889241007635091944657655134913"),
        ("@pown(1.1, 5000)", "9.19233389907065329578330586058828856643012451e206"),
        ("@cos_pi(0.3d64bid)", "0.587785252292473129168705954639072768597652438"),
        ("@exp(1.0d128dpd)", "2.71828182845904523536028747135266249775724709"),
    ];
    for (source, digits) in cases {
        let report = why(source);
        let shown = figure(&report, "true answer");
        assert!(shown.len() > 12 && Fraction::parse(digits).is_shown_by(shown), "{report}");
    }
}

#[test]
fn what_cannot_be_known_is_not_claimed() {
    let claims = [
        ("@sqrt(2.0) * @sqrt(2.0) == 2.0", "true answer too close to call"),
        ("@floor(@sqrt(2.0) * @sqrt(2.0))", "true answer not known"),
        ("1.0 / (@sqrt(2.0) * @sqrt(2.0) - 2.0)", "true answer not known"),
        ("@tan_pi(@sqrt(0.5) * @sqrt(0.5))", "true answer not known"),
        (
            "1.0 / (0.1 + 0.2 - 0.3)",
            "true answer none: `1.0 / (0.1 + 0.2 - 0.3)` has no real value",
        ),
        ("@sqrt(0.1 + 0.2 - 0.30000000000000001)", "true answer none"),
        ("@log(-1.0)", "true answer none"),
        ("@exp(1.0f512)", "which is all that can be told"),
        ("@next_up(0.1)", "Taken as exact: `@next_up(0.1)`"),
    ];
    for (source, claim) in claims {
        assert_has(&last_answer(&[&format!(":why {source}")]), &[claim]);
    }
}

#[test]
fn other_operations_have_their_meaning_over_the_reals() {
    let cases = [
        ("@floor(0.57 * 100.0)", "57"),
        ("@round(-0.25 * 10.0)", "-3"),
        ("@ceil(-0.3)", "0"),
        ("@round_to_integral(0.35 * 10.0)", "4"),
        ("@round_to_integral(0.45 * 10.0)", "4"),
        ("@round_to_integral(4.1, \"odd\")", "5"),
        ("std.math.rem(f64, 1.0, 0.1)", "0"),
        ("@remainder(1.0, 0.6)", "-0.2"),
        ("@mul_add(0.1, 10.0, -1.0)", "0"),
        ("@dot([0.1, 0.2], [3.0, 0.5])", "0.4"),
        ("@sum_abs([0.1, -0.2, 0.3, -0.4])", "1"),
        ("@sum_square([0.1, 0.2])", "0.05"),
        ("@maximum_magnitude(0.1, -0.3)", "-0.3"),
        ("@minimum(0.1 + 0.2, 0.30000000000000001)", "0.3"),
        ("@copy_sign(0.1, -0.0)", "-0.1"),
        ("@scale_b(0.1, 3)", "0.8"),
        ("@scale_b(0.1d32bid, 3)", "100"),
        ("@quantize(2.0d64bid / 3.0, 0.01)", "0.67"),
        ("@reduce(1.10d64bid / 3.0 * 3.0)", "1.1"),
        ("@log_b(7.99999999999999999999)", "2"),
        ("@scaled_product_difference([0.5, 9.0], [0.2, 3.0])", "1.8"),
        ("@round(f4e2m1fn, true, -2, 5, false)", "-1.25"),
        ("@lane_distance_square_fused([0.5f32, 0.1], [0.2, 0.5], 2)", "0.25"),
        ("@lane_norm([0.3f32, 0.4], 4)", "0.5"),
        ("@lane_maximum([0.3f32, 0.7, 0.4], 2)", "0.7"),
        ("@to_f8e4m3(0.1)", "0.1"),
        ("@to_d32dpd(0.1f16)", "0.1"),
        ("@inv(0.4ddqd)", "2.5"),
        ("0x1.8p-3 * 0.1", "0.01875"),
        ("let n: i64 = 9007199254740993; let x: f64 = @int_to_float(n); x", "9007199254740993"),
    ];
    for (source, truth) in cases {
        assert_eq!(figure(&why(source), "true answer"), truth, "{source}");
    }
}
