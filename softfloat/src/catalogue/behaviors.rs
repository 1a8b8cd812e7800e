//! The words that spell a behaviour.

use core::fmt;
use core::num::NonZeroU32;

use super::Error;
use super::formats::number;
use crate::{
    DenormalInput, Env, FusedNanOrder, InvalidInteger, InvalidProduct, NanPropagation, Rounding,
    Tininess, TotalOrder,
};

/// The word for each direction.
pub const DIRECTIONS: [(&str, Rounding); 8] = [
    ("ties_even", Rounding::TiesToEven),
    ("ties_away", Rounding::TiesToAway),
    ("ties_zero", Rounding::TiesTowardZero),
    ("up", Rounding::TowardPositive),
    ("down", Rounding::TowardNegative),
    ("zero", Rounding::TowardZero),
    ("away", Rounding::AwayFromZero),
    ("odd", Rounding::ToOdd),
];

/// The word for each preset.
pub const PRESETS: [(&str, Env); 8] = [
    ("ieee", Env::IEEE),
    ("x86_sse", Env::X86_SSE),
    ("x87", Env::X87),
    ("arm", Env::ARM),
    ("arm_default_nan", Env::ARM_DEFAULT_NAN),
    ("risc_v", Env::RISC_V),
    ("power_pc", Env::POWER_PC),
    ("wasm", Env::WASM),
];

type Change = fn(&mut Env);

/// The word for each value of a field that some preset lacks, with the change that it makes. Beside
/// these there is `precision=BITS`.
pub const OPTIONS: [(&str, Change); 28] = [
    ("ftz", |env| env.flush_to_zero = true),
    ("daz", |env| env.denormals_are_zero = true),
    ("saturate", |env| env.saturate = true),
    ("tiny_before", |env| env.tininess = Tininess::BeforeRounding),
    ("tiny_after", |env| env.tininess = Tininess::AfterRounding),
    ("flush_inexact", |env| env.flush_is_inexact = true),
    ("flush_exact", |env| env.flush_is_inexact = false),
    ("denormal_always", |env| env.denormal_input = DenormalInput::Always),
    ("denormal_used", |env| env.denormal_input = DenormalInput::WhenUsed),
    ("denormal_flushed", |env| env.denormal_input = DenormalInput::WhenFlushed),
    ("nan_first", |env| env.nan.propagation = NanPropagation::First),
    ("nan_signaling", |env| env.nan.propagation = NanPropagation::SignalingFirst),
    ("nan_larger", |env| env.nan.propagation = NanPropagation::LargerSignificand),
    ("nan_default", |env| env.nan.propagation = NanPropagation::DefaultNan),
    ("nan_positive", |env| env.nan.default_negative = false),
    ("nan_negative", |env| env.nan.default_negative = true),
    ("fused_abc", |env| env.nan.fused_order = FusedNanOrder::AddendLast),
    ("fused_cab", |env| env.nan.fused_order = FusedNanOrder::AddendFirst),
    ("fused_acb", |env| env.nan.fused_order = FusedNanOrder::AddendSecond),
    ("product_quiet", |env| env.nan.invalid_product = InvalidProduct::Propagate),
    ("product_signal", |env| env.nan.invalid_product = InvalidProduct::PropagateAndSignal),
    ("product_default", |env| env.nan.invalid_product = InvalidProduct::DefaultNan),
    ("int_indefinite", |env| env.invalid_integer = InvalidInteger::Indefinite),
    ("int_nan_zero", |env| env.invalid_integer = InvalidInteger::SaturateNanZero),
    ("int_nan_max", |env| env.invalid_integer = InvalidInteger::SaturateNanMax),
    ("int_nan_min", |env| env.invalid_integer = InvalidInteger::SaturateNanMin),
    ("order_datum", |env| env.total_order = TotalOrder::Datum),
    ("order_encoding", |env| env.total_order = TotalOrder::Encoding),
];

fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == word).map(|&(_, value)| value)
}

/// Reads a direction and then, after commas, at most one preset and any options.
///
/// The options change the preset, or else [`Env::IEEE`], from left to right, wherever the preset
/// stands. The word `all_flags` is allowed and changes nothing: it concerns only the reply of the
/// protocol.
///
/// # Errors
///
/// Fails on any other word.
pub fn parse_behavior(text: &str) -> Result<Env, Error> {
    let mut words = text.split(',').enumerate();
    let rounding = words
        .next()
        .and_then(|(_, word)| look_up(&DIRECTIONS, word))
        .ok_or(Error::UnknownBehavior { index: 0 })?;
    let preset = words.clone().find_map(|(index, word)| Some((index, look_up(&PRESETS, word)?)));
    let (preset_index, mut env) = preset.unwrap_or((0, Env::IEEE));
    for (index, word) in words.filter(|&(index, word)| index != preset_index && word != "all_flags")
    {
        match word.strip_prefix("precision=").and_then(number).and_then(NonZeroU32::new) {
            Some(limit) => env.precision = Some(limit),
            None => look_up(&OPTIONS, word).ok_or(Error::UnknownBehavior { index })?(&mut env),
        }
    }
    Ok(env.with_rounding(rounding))
}

/// Displays a behaviour in the fewest words that [`parse_behavior`] reads back, always with a
/// preset.
///
/// ```
/// use binade_softfloat::{Env, catalogue::BehaviorWords};
///
/// assert_eq!(BehaviorWords(Env::ARM.with_flush_to_zero(true)).to_string(), "ties_even,arm,ftz");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct BehaviorWords(pub Env);

impl fmt::Display for BehaviorWords {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let holds = |change: Change, env: Env| {
            let mut changed = env;
            change(&mut changed);
            changed == env
        };
        let needed = |preset: Env| {
            OPTIONS
                .iter()
                .filter(move |&&(_, change)| holds(change, self.0) && !holds(change, preset))
        };
        let (name, preset) = PRESETS
            .into_iter()
            .min_by_key(|&(_, preset)| needed(preset).count())
            .ok_or(fmt::Error)?;
        write!(formatter, "{},{name}", DIRECTIONS[self.0.rounding as usize].0)?;
        needed(preset).try_for_each(|(word, _)| write!(formatter, ",{word}"))?;
        self.0.precision.map_or(Ok(()), |limit| write!(formatter, ",precision={limit}"))
    }
}
