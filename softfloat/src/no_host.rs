//! Stands for the host module in a build that has none. No token exists there to reach its
//! arithmetic.

pub(crate) use core::convert::{identity as pin_f32, identity as pin_f64, identity as pin_i64};

use crate::binary::{Arithmetic, Engine, Layout, Outcome};
pub(crate) use crate::word::portable::{add_product, divide, leading_zeros};
use crate::{BinaryFormat, Env, F32, F64, HostPath};

#[inline(always)]
pub(crate) fn opaque(value: u64) -> u64 {
    value
}

pub(crate) fn ascii(bytes: &[u8], range: core::ops::Range<usize>) -> Option<&str> {
    str::from_utf8(bytes.get(range)?).ok()
}

pub(crate) fn is_in_default_state() -> bool {
    false
}

pub(crate) fn sqrt_f32(value: f32) -> f32 {
    F32::from(value).sqrt().into()
}

pub(crate) fn sqrt_f64(value: f64) -> f64 {
    F64::from(value).sqrt().into()
}

pub(crate) fn status(_: &BinaryFormat, _: &Env) -> HostPath {
    HostPath::Unavailable
}

#[inline(always)]
pub(crate) fn bare<L: Layout>(_: Engine<L>, _: Arithmetic, _: [L::Word; 3]) -> Option<L::Word> {
    None
}

#[inline(always)]
pub(crate) fn flagged<L: Layout>(
    _: Engine<L>,
    _: Arithmetic,
    _: [L::Word; 3],
    _: &Env,
) -> Option<Outcome<L>> {
    None
}

#[inline(always)]
pub(crate) fn has_bare_path(_: &BinaryFormat, _: Arithmetic, _: &Env) -> bool {
    false
}

pub(crate) use quick_chain as checked_chain;

/// Has no values. The field is private, so that code which takes one is not called unreachable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckedChain(core::convert::Infallible);

impl crate::double_double::Chain for CheckedChain {
    fn step(self, _: Arithmetic, _: [f64; 3]) -> f64 {
        match self.0 {}
    }
}

#[inline(always)]
pub(crate) fn quick_chain() -> Option<CheckedChain> {
    None
}

/// Stands for the vector unit, with types that have no values.
pub(crate) mod vector {
    use crate::VectorLevel;

    pub fn highest_level() -> VectorLevel {
        VectorLevel::Engine
    }

    /// The field is private, so that no code which takes a unit is reported as unreachable.
    #[derive(Clone, Copy)]
    pub struct Unit(!);
    pub use Unit as VectorHost;

    macro_rules! unreachable_methods {
        ($($name:ident($($type:ty),*) -> $result:ty;)*) => {$(
            pub fn $name(self, $(_: $type),*) -> $result {
                self.0
            }
        )*};
    }

    impl Unit {
        #[inline(always)]
        pub fn acquire() -> Option<Self> {
            None
        }

        pub fn run<O: ?Sized, R>(self, _: &mut O, _: impl FnOnce(Self, &mut O) -> R) -> R {
            self.0
        }

        pub fn in_line<T>(self, _: &mut T) -> Self {
            self
        }

        unreachable_methods! {
            typed() -> Result<Self, Self>;
            sqrt_f32(f32) -> f32;
            sqrt_f64(f64) -> f64;
            fused_f32(f32, f32, f32) -> Option<f32>;
            fused_f64(f64, f64, f64) -> Option<f64>;
            widen_half(u16) -> Option<f32>;
            narrow_halves([f32; 8]) -> Option<[u16; 8]>;
        }
    }
}
