//! The types in which slices hold floats.

use crate::engine::Scalar;
use crate::word::Uint;
use crate::{
    AnyFloat, BinaryFormat, Env, F32, F64, Flags, Float, Integer, Mode, Standard, ToInt, mode,
};

pub trait Sealed: Copy + Default {
    /// The mode in which a value is converted to this type.
    type Own: Mode;
    /// The format, if it is a binary one.
    const LAYOUT: Option<BinaryFormat>;
    /// The format, for code that runs only if there is one.
    const BINARY_FORMAT: BinaryFormat = match Self::LAYOUT {
        Some(format) => format,
        None => F32::FORMAT,
    };

    /// Returns the encoding, if it has at most 64 bits.
    fn encoding(self) -> u64;
    fn from_encoding(bits: u64) -> Self;
    fn convert_to<T: Element>(self, env: &Env) -> (T, Flags);
    fn receive<S: Standard<W>, const W: usize, M: Mode>(
        value: Float<S, W, M>,
        env: &Env,
    ) -> (Self, Flags);
    fn integer<I: Integer>(self, env: &Env) -> (ToInt<I>, Flags);
}

/// What a slice of floats holds: any [`Float`], or `f32` or `f64`, which stand for [`F32`] and
/// [`F64`].
pub trait Element: Sealed {}

impl<T: Sealed> Element for T {}

impl<S: Standard<W>, const W: usize, M: Mode> Sealed for Float<S, W, M> {
    type Own = M;
    const LAYOUT: Option<BinaryFormat> = S::AS_BINARY;

    #[inline(always)]
    fn encoding(self) -> u64 {
        self.word().limb(0)
    }

    #[inline(always)]
    fn from_encoding(bits: u64) -> Self {
        Self::from_word(Uint::from_u64(bits))
    }

    #[inline]
    fn convert_to<T: Element>(self, env: &Env) -> (T, Flags) {
        T::receive(self, env)
    }

    #[inline]
    fn receive<T: Standard<V>, const V: usize, N: Mode>(
        value: Float<T, V, N>,
        env: &Env,
    ) -> (Self, Flags) {
        Self::convert_from(value, env)
    }

    #[inline]
    fn integer<I: Integer>(self, env: &Env) -> (ToInt<I>, Flags) {
        let (outcome, flags) = Self::ENGINE.to_int(self.word(), I::FORMAT, env);
        (outcome.map(I::from_word), flags)
    }
}

macro_rules! host_floats {
    ($($host:ident $soft:ident),*) => {$(
        impl Sealed for $host {
            type Own = mode::Ieee;
            const LAYOUT: Option<BinaryFormat> = Some($soft::FORMAT);

            #[inline(always)]
            fn encoding(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn from_encoding(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }

            #[inline]
            fn convert_to<T: Element>(self, env: &Env) -> (T, Flags) {
                $soft::from_encoding(super::lane::opaque(self.encoding())).convert_to(env)
            }

            #[inline]
            fn receive<S: Standard<W>, const W: usize, M: Mode>(value: Float<S, W, M>, env: &Env) -> (Self, Flags) {
                let (value, flags) = $soft::receive(value, env);
                (value.into(), flags)
            }

            #[inline]
            fn integer<I: Integer>(self, env: &Env) -> (ToInt<I>, Flags) {
                $soft::from_encoding(super::lane::opaque(self.encoding())).integer(env)
            }
        }
    )*};
}
host_floats!(f32 F32, f64 F64);

/// Tells whether a type holds binary32.
pub const fn is_single<T: Element>() -> bool {
    super::lane::is_native::<f32>(&T::BINARY_FORMAT) && T::LAYOUT.is_some()
}
