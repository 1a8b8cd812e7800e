//! Arithmetic in a format that is chosen at run time.

use core::borrow::Borrow;
use core::marker::PhantomData;

use crate::binary::{Arithmetic, Engine, Layout, Outcome};
use crate::word::{HEADROOM, Uint, Widest, Word};
use crate::{Behavior, BinaryFormat, Bits, Env, F16, F32, F64, F80, F128, Flags, mode};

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
    const IS_FIXED: bool = false;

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
        pub fn $method<B: Bits, H: Behavior>(&self, $($operand: B,)* behavior: H) -> (B, Flags) {
            let env = behavior.resolve::<mode::Ieee>();
            self.compute::<{ Arithmetic::$operation as u8 }, B, H>($operands, env.borrow())
        }
    )*};
}

/// # Arithmetic at run time
///
/// These take encodings in any [`Bits`] type that is wide enough, and panic if it is not. Bits
/// above the width are ignored, and a [`Rounding`](crate::Rounding) changes [`Env::IEEE`]. The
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
    fn compute<const OPERATION: u8, B: Bits, H: Behavior>(
        &self,
        operands: [B; 3],
        env: &Env,
    ) -> (B, Flags) {
        assert!(
            self.width as usize <= 8 * size_of::<B>(),
            "the format is wider than the type of its operands"
        );
        macro_rules! on {
            ($engine:expr) => {{
                let [a, b, c] = operands;
                let (word, flags) = run::<OPERATION, _>(
                    $engine,
                    a.to_word(),
                    b.to_word(),
                    c.to_word(),
                    H::MAY_USE_HOST,
                    env,
                );
                (B::from_word(word), flags)
            }};
        }
        // The commonest formats have code of their own. The sizes are constants, so a narrow `B`
        // compiles no long word.
        match *self {
            F16::FORMAT => on!(F16::ENGINE),
            F32::FORMAT if const { size_of::<B>() >= 4 } => on!(F32::ENGINE),
            F64::FORMAT if const { size_of::<B>() >= 8 } => on!(F64::ENGINE),
            F80::FORMAT if const { size_of::<B>() >= 16 } => on!(F80::ENGINE),
            F128::FORMAT if const { size_of::<B>() >= 16 } => on!(F128::ENGINE),
            _ if const { size_of::<B>() < 8 } || self.fits::<u64>() => {
                on!(Chosen::<u64>::engine(self))
            }
            _ if const { size_of::<B>() == 8 } || self.fits::<u128>() => {
                on!(Chosen::<u128>::engine(self))
            }
            _ => on!(Chosen::<Widest>::engine(self)),
        }
    }
}

#[inline(never)]
fn run<const OPERATION: u8, L: Layout>(
    engine: Engine<L>,
    a: L::Word,
    b: L::Word,
    c: L::Word,
    may_use_host: bool,
    env: &Env,
) -> Outcome<L> {
    let (operation, mask) =
        (Arithmetic::ALL[OPERATION as usize], L::Word::ones(engine.format().width));
    let operands = match operation {
        Arithmetic::Sqrt => [a & mask; 3],
        Arithmetic::MulAdd => [a & mask, b & mask, c & mask],
        _ => [a & mask, b & mask, b & mask],
    };
    engine.arithmetic_anywhere(operation, operands, L::IS_FIXED && may_use_host, env)
}
