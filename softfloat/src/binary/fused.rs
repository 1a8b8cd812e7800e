//! Fused multiply-add in words of more than three limbs, where a shift costs too much to normalize
//! the operands. Subnormals then need no path of their own.

use super::{Engine, Layout, Unpacked};
use crate::Env;
use crate::word::{Uint, Widest, Word};

/// `integer` × 2^`scale`, which is not zero.
#[derive(Clone, Copy)]
pub struct Unnormalized<W> {
    negative: bool,
    integer: W,
    scale: i32,
}

impl<W: Uint> From<Unpacked<W>> for Unnormalized<W> {
    #[inline(always)]
    fn from(Unpacked { negative, exponent, significand }: Unpacked<W>) -> Self {
        Self { negative, integer: significand, scale: exponent + 1 - W::BITS as i32 }
    }
}

impl<L: Layout<Word = W>, W: Word> Engine<L> {
    /// Reads operands that are all plain, and are neither zero nor flushed.
    #[inline(always)]
    pub fn read_unnormalized<const N: usize>(
        self,
        operands: [W; N],
        env: &Env,
    ) -> Option<[Unnormalized<W>; N]> {
        let mut all = [Unnormalized { negative: false, integer: W::ZERO, scale: 0 }; N];
        for index in 0..N {
            let bits = operands[index];
            if !self.is_plain(bits) || self.is_flushed(bits, env) || self.magnitude(bits).is_zero()
            {
                return None;
            }
            let (integer, scale) = self.integer_form(bits);
            all[index] = Unnormalized { negative: self.sign_bit(bits), integer, scale };
        }
        Some(all)
    }
}

impl<W: Word> Unnormalized<W> {
    /// Returns `self` × `factor` + `addend`, unless that is zero. The product stays where it is in
    /// memory, and only the addend is shifted.
    #[inline(never)]
    pub fn times_plus(self, factor: Self, addend: Self) -> Option<Unpacked<W>> {
        // There is room for the addend, and a limb between them, on each side of the product. An
        // addend that is further out than that rounds the same: the result's last place
        // is then no more than a bit below that of the larger term.
        let (length, mut limbs) = (W::LIMBS, [0; 4 * Widest::LIMBS + 3]);
        let product = self.integer.full_product(factor.integer).to_limbs();
        limbs[length + 1..3 * length + 1].copy_from_slice(product.as_ref());
        let scale = self.scale + factor.scale - W::BITS as i32 - 64;
        let wanted = addend.scale - scale;
        let position = wanted.clamp(0, 3 * W::BITS as i32 + 128);
        let (start, negative) = (position as usize / 64, self.negative != factor.negative);
        let (end, subtract) =
            ((start + length + 1).max(3 * length + 2), negative != addend.negative);

        let term = (addend.integer.resize::<W::Extended>() << (position as u32 % 64)).to_limbs();
        let (mask, mut carry) = (u64::from(subtract).wrapping_neg(), subtract);
        let (within, above) = limbs[start..end].split_at_mut(length + 1);
        for (limb, part) in within.iter_mut().zip(term.as_ref()) {
            (*limb, carry) = limb.carrying_add(part ^ mask, carry);
        }
        for limb in above {
            if carry == subtract {
                break;
            }
            (*limb, carry) = limb.carrying_add(mask, carry);
        }
        let (reversed, mut borrow) = (carry != subtract, false);
        if reversed {
            for limb in &mut limbs[..end] {
                (*limb, borrow) = 0_u64.borrowing_sub(*limb, borrow);
            }
        }
        let scale = scale + (wanted - position).max(0);
        Unpacked::from_limbs(negative != reversed, &limbs[..end], scale.into(), false)
    }
}
