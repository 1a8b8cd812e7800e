//! Stands for the host module in a build that has none. No token exists there to reach its arithmetic.

pub(crate) use core::convert::{identity as pin_f32, identity as pin_f64, identity as pin_i64};

use crate::{F32, F64};

pub(crate) fn is_in_default_state() -> bool {
    false
}

pub(crate) fn sqrt_f32(value: f32) -> f32 {
    F32::from(value).sqrt().into()
}

pub(crate) fn sqrt_f64(value: f64) -> f64 {
    F64::from(value).sqrt().into()
}
