//! Arithmetic in a format that is chosen at run time.

use core::borrow::Borrow;
use core::marker::PhantomData;

use crate::binary::{Arithmetic, Engine, Layout};
use crate::word::{HEADROOM, Limbs, Uint, Widest, Word};
use crate::{Behavior, BinaryFormat, Bits, Env, Flags, mode};

/// The layout of a format that is a value.
#[derive(Clone, Copy)]
pub(crate) struct Chosen<'a, W>(&'a BinaryFormat, PhantomData<W>);

impl<'a, W: Word> Chosen<'a, W> {
    #[inline(always)]
    pub fn engine(format: &'a BinaryFormat) -> Engine<Self> {
        debug_assert!(format.fits::<W>());
        Engine(Self(format, PhantomData))
    }
}

impl<W: Word> Layout for Chosen<'_, W> {
    type Word = W;

    #[inline(always)]
    fn format(&self) -> &BinaryFormat {
        self.0
    }
}

macro_rules! operations {
    ($($method:ident($($operand:ident),*) = $operation:ident $operands:expr;)*) => {$(
        #[doc = concat!("As [`Float::", stringify!($method), "`](crate::Float::", stringify!($method), ").")]
        #[must_use]
        #[inline]
        pub fn $method<B: Bits>(&self, $($operand: B,)* behavior: impl Behavior) -> (B, Flags) {
            self.compute::<{ Arithmetic::$operation as u8 }, B>($operands, behavior.resolve::<mode::Ieee>().borrow())
        }
    )*};
}

/// # Arithmetic at run time
///
/// These take encodings in any [`Bits`] type that is wide enough, and panic if it is not. Bits above the
/// width are ignored, and a [`Rounding`](crate::Rounding) changes [`Env::IEEE`]. The
/// [`catalogue`](crate::catalogue) has every other operation.
///
/// ```
/// use binade_softfloat::{BinaryFormat, Env, Flags, Specials};
///
/// let format = BinaryFormat::new(24, 7, Specials::Ieee)?;
/// let (one, two) = (0x3F_0000_u32, 0x40_0000);
/// assert_eq!(format.add_with(one, one, Env::IEEE), (two, Flags::NONE));
/// # Ok::<(), binade_softfloat::LayoutError>(())
/// ```
impl BinaryFormat {
    operations! {
        add_with(left, right) = Add [left, right, right];
        sub_with(left, right) = Sub [left, right, right];
        mul_with(left, right) = Mul [left, right, right];
        div_with(left, right) = Div [left, right, right];
        sqrt_with(value) = Sqrt [value; 3];
        mul_add_with(left, right, addend) = MulAdd [left, right, addend];
    }

    /// Tells whether the format can be computed in `W`.
    #[inline(always)]
    pub(crate) fn fits<W: Uint>(&self) -> bool {
        self.width <= W::BITS && self.precision + HEADROOM <= W::BITS
    }

    #[inline(always)]
    fn compute<const OPERATION: u8, B: Bits>(&self, operands: [B; 3], env: &Env) -> (B, Flags) {
        assert!(
            self.width as usize <= 8 * size_of::<B>(),
            "the format is wider than the type of its operands"
        );
        // The sizes are constants, so a narrow `B` compiles no long word.
        if self.fits::<u64>() {
            self.compute_in::<OPERATION, u64, B>(operands, env)
        } else if const { size_of::<B>() <= 8 } || self.fits::<u128>() {
            self.compute_in::<OPERATION, u128, B>(operands, env)
        } else if const { size_of::<B>() <= 24 } || self.fits::<Limbs<4>>() {
            self.compute_in::<OPERATION, Limbs<4>, B>(operands, env)
        } else {
            self.compute_in::<OPERATION, Widest, B>(operands, env)
        }
    }

    #[inline(always)]
    fn compute_in<const OPERATION: u8, W: Word, B: Bits>(
        &self,
        [a, b, c]: [B; 3],
        env: &Env,
    ) -> (B, Flags) {
        #[inline(never)]
        fn run<const OPERATION: u8, W: Word>(
            format: &BinaryFormat,
            a: W,
            b: W,
            c: W,
            env: &Env,
        ) -> (W, Flags) {
            let mask = W::ones(format.width);
            Chosen::engine(format).arithmetic(
                Arithmetic::ALL[OPERATION as usize],
                [a & mask, b & mask, c & mask],
                env,
            )
        }
        let (word, flags) = run::<OPERATION, W>(self, a.to_word(), b.to_word(), c.to_word(), env);
        (B::from_word(word), flags)
    }
}
