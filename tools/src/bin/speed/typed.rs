//! The typed call of each operation of the catalogue.

use std::hint::black_box;

use binade_softfloat::catalogue::{Call, Format};
use binade_softfloat::{
    BinaryStandard, D64Bid, D128Dpd, DecimalStandard, DoubleDouble, ElementaryStandard, Env, Exact,
    F32, F64, F128, Float, Gcc, Lanes, Mode, Notation, Qd, Rounding, Standard, Tie,
};
use binade_softfloat_verify::bench::over;

use crate::operands::{COUNT, NATURAL, Operands, SLICE};

/// One call of the catalogue, on values of the type `T`.
struct Cell<'a, T> {
    name: String,
    target: Format,
    values: Vec<T>,
    texts: &'a [String],
    env: &'static Env,
}

impl<'a, T> Cell<'a, T> {
    fn new<B: TryFrom<u128>>(call: Call, operands: &'a Operands, from_bits: fn(B) -> T) -> Self {
        let values = operands.encodings.iter().filter_map(|bits| {
            let wide = u128::from(bits.0[1]) << 64 | u128::from(bits.0[0]);
            wide.try_into().ok().map(from_bits)
        });
        let (name, target, env) = (call.to_string(), call.target(), black_box(&Env::IEEE));
        Self { name, target, values: values.collect(), texts: &operands.texts, env }
    }

    /// Times an operation that takes the values from some index on.
    fn time<R>(&self, mut operation: impl FnMut(&[T; 2 * SLICE]) -> R) -> Option<f64> {
        let windows: Vec<_> = self.values.array_windows().collect();
        Some(over(&windows, |window| operation(window))())
    }
}

/// Times the one of the listed methods that is, but for `_with`, the cell's operation.
macro_rules! methods {
    ($cell:ident, |$x:ident| $($($method:ident)+ => $arguments:tt),+ $(,)?) => {$($(
        if stringify!($method).trim_suffix("_with") == $cell.name {
            return $cell.time(|$x| Float::<S, W, M>::$method $arguments);
        }
    )+)+};
}

/// Times the one of the listed types that is the cell's target.
macro_rules! conversions {
    ($cell:ident, |$x:ident| $($type:ty),+ => $conversion:expr) => {$(
        if $cell.name.starts_with("to_") && $cell.target == <$type>::FORMAT.into() {
            type Target = $type;
            return $cell.time(|$x| $conversion);
        }
    )+};
}

fn shared<S: Standard<W>, const W: usize, M: Mode>(cell: &Cell<'_, Float<S, W, M>>) -> Option<f64> {
    let env = cell.env;
    methods!(cell, |x|
        add_with sub_with mul_with div_with remainder_with truncated_remainder_with
        compare_quiet_with compare_signaling_with equal_quiet_with less_quiet_with
        less_equal_quiet_with equal_signaling_with less_signaling_with less_equal_signaling_with
        minimum_with maximum_with minimum_number_with maximum_number_with minimum_magnitude_with
        maximum_magnitude_with minimum_magnitude_number_with maximum_magnitude_number_with
        min_num_with max_num_with min_num_magnitude_with max_num_magnitude_with => (x[0], x[1], env),
        sqrt_with round_to_integral_with log_b_with next_up_with next_down_with => (x[0], env),
        abs payload from_payload from_payload_signaling classify is_canonical is_sign_negative => (x[0]),
        total_cmp total_cmp_magnitude copy_sign => (x[0], x[1]),
        mul_add_with => (x[0], x[1], x[2], env),
        scale_b_with => (x[0], black_box(COUNT), env),
    );
    conversions!(cell, |x| F32, F64, F128, D64Bid, D128Dpd, DoubleDouble<Gcc>, DoubleDouble<Qd>
        => x[0].convert_with::<Target>(env));
    let exact =
        Exact { negative: false, exponent: COUNT as i32, significand: [NATURAL], sticky: false };
    let notation = match cell.name.as_str() {
        "neg" => return cell.time(|x| -x[0]),
        "decode" => return cell.time(|x| x[0].decode::<40>()),
        "to_i64" => return cell.time(|x| x[0].to_int_with::<i64>(env)),
        "round" => return cell.time(|_| Float::<S, W, M>::round(black_box(exact), env)),
        "parse" => return Some(over(cell.texts, |text| Float::<S, W, M>::parse_with(text, env))()),
        "print" => Notation::Shortest(Tie::Even),
        "print_fixed" => Notation::Fixed(COUNT as u32),
        "print_scientific" => Notation::Scientific(COUNT as u32),
        "print_exact" => Notation::Exact,
        "print_hex" => Notation::Hex,
        _ => return None,
    };
    let mut text = String::new();
    cell.time(|x| {
        text.clear();
        x[0].write_with(black_box(&mut text), notation, Rounding::TiesToEven)
    })
}

fn elementary<S: ElementaryStandard<W>, const W: usize, M: Mode>(
    cell: &Cell<'_, Float<S, W, M>>,
) -> Option<f64> {
    let env = cell.env;
    methods!(cell, |x|
        exp_with exp2_with exp10_with expm1_with exp2m1_with exp10m1_with log_with log2_with log10_with
        logp1_with log2p1_with log10p1_with sinh_with cosh_with tanh_with asinh_with acosh_with
        atanh_with sin_with cos_with tan_with sin_pi_with cos_pi_with tan_pi_with asin_with acos_with
        atan_with asin_pi_with acos_pi_with atan_pi_with reciprocal_sqrt_with => (x[0], env),
        atan2_with atan2_pi_with pow_with powr_with hypot_with => (x[0], x[1], env),
        pown_with rootn_with compound_with => (x[0], black_box(COUNT), env),
    );
    shared(cell)
}

fn binary<S: BinaryStandard<W> + ElementaryStandard<W>, const W: usize, M: Mode>(
    cell: &Cell<'_, Float<S, W, M>>,
) -> Option<f64> {
    let env = cell.env;
    methods!(cell, |x|
        remainder_quotient_with truncated_remainder_quotient_with augmented_add_with
        augmented_sub_with augmented_mul_with => (x[0], x[1], env),
        sum_with sum_square_with sum_abs_with scaled_product_with => (&x[..SLICE], env),
        dot_with scaled_product_sum_with scaled_product_difference_with => (&x[..SLICE], &x[SLICE..], env),
    );
    match cell.target {
        Format::Packed(packed) => cell.time(|x| packed.encode_with(x[0], env)),
        _ => elementary(cell),
    }
}

fn decimal<S: DecimalStandard<W> + ElementaryStandard<W>, const W: usize, M: Mode>(
    cell: &Cell<'_, Float<S, W, M>>,
) -> Option<f64> {
    let env = cell.env;
    methods!(cell, |x|
        quantize_with => (x[0], x[1], env),
        quantum_with reduce_with => (x[0], env),
        same_quantum => (x[0], x[1]),
    );
    elementary(cell)
}

/// Adds the methods that a decimal type has only at a known width.
macro_rules! decimal {
    ($cell:expr) => {{
        let cell = $cell;
        match cell.name.as_str() {
            "remainder_quotient" => cell.time(|x| x[0].remainder_quotient_with(x[1], cell.env)),
            "truncated_remainder_quotient" => {
                cell.time(|x| x[0].truncated_remainder_quotient_with(x[1], cell.env))
            }
            _ => decimal(cell),
        }
    }};
}

fn single(cell: &Cell<'_, F32>) -> Option<f64> {
    type Kernels = Lanes<F32, { COUNT as usize }>;
    macro_rules! kernels {
        (|$x:ident| $($($method:ident)+ => $arguments:tt),+ $(,)?) => {$($(
            let name = stringify!($method).trim_suffix("_with").trim_suffix("_of");
            if cell.name.strip_prefix("lane_") == Some(name) {
                return cell.time(|$x| Kernels::$method $arguments);
            }
        )+)+};
    }
    kernels!(|x|
        sum_with norm_with norm_fused_with minimum_of_with maximum_of_with minimum_number_of_with
        maximum_number_of_with => (&x[..SLICE], cell.env),
        dot_with dot_fused_with distance_square_with distance_square_fused_with
            => (&x[..SLICE], &x[SLICE..], cell.env),
    );
    binary(cell)
}

fn quad_double(cell: &Cell<'_, DoubleDouble<Qd>>) -> Option<f64> {
    let (env, count) = (cell.env, black_box(COUNT as i32));
    match cell.name.as_str() {
        "sqr" => cell.time(|x| x[0].sqr_with(env)),
        "inv" => cell.time(|x| x[0].inv_with(env)),
        "npwr" => cell.time(|x| x[0].npwr_with(count, env)),
        "nroot" => cell.time(|x| x[0].nroot_with(count, env)),
        _ => shared(cell),
    }
}

fn integer(cell: &Cell<'_, i64>) -> Option<f64> {
    conversions!(cell, |x| F32, F64, F128, D64Bid, D128Dpd, DoubleDouble<Gcc>, DoubleDouble<Qd>
        => Target::from_int_with(x[0], cell.env));
    None
}

/// Returns the nanoseconds of a call in one pass over the operands, unless it is not listed here.
pub fn time(call: Call, operands: &Operands) -> Option<f64> {
    if let Format::Packed(packed) = call.format() {
        let cell = Cell::new(call, operands, |code: u16| code);
        conversions!(cell, |x| F32, F64, F128 => {
            let (value, flags): (Target, _) = packed.decode_with(x[0], cell.env);
            (value, flags)
        });
    }
    match call.format().to_string().as_str() {
        "f32" => single(&Cell::new(call, operands, F32::from_bits)),
        "f64" => binary(&Cell::new(call, operands, F64::from_bits)),
        "f128" => binary(&Cell::new(call, operands, F128::from_bits)),
        "d64bid" => decimal!(&Cell::new(call, operands, D64Bid::from_bits)),
        "d128dpd" => decimal!(&Cell::new(call, operands, D128Dpd::from_bits)),
        "ddgcc" => shared(&Cell::new(call, operands, DoubleDouble::<Gcc>::from_bits)),
        "ddqd" => quad_double(&Cell::new(call, operands, DoubleDouble::<Qd>::from_bits)),
        "i64" => integer(&Cell::new(call, operands, u64::cast_signed)),
        _ => None,
    }
}
