//! Long integers in borrowed limbs, least significant first.

/// An integer with room to grow. The limbs beyond its length are zero.
pub(super) struct Natural<'a> {
    room: &'a mut [u64],
    length: usize,
}

impl<'a> Natural<'a> {
    /// Takes room that holds zeros.
    pub fn new(room: &'a mut [u64], limbs: &[u64]) -> Self {
        let mut natural = Self { length: 0, room };
        natural.assign(limbs);
        natural
    }

    pub fn limbs(&self) -> &[u64] {
        &self.room[..self.length]
    }

    fn assign(&mut self, limbs: &[u64]) {
        self.room[..self.length].fill(0);
        self.length = limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1);
        self.room[..self.length].copy_from_slice(&limbs[..self.length]);
    }

    fn push(&mut self, limb: u64) {
        if limb != 0 {
            self.room[self.length] = limb;
            self.length += 1;
        }
    }

    fn trim(&mut self) {
        while self.limbs().last() == Some(&0) {
            self.length -= 1;
        }
    }

    pub fn bit_length(&self) -> u64 {
        self.limbs()
            .last()
            .map_or(0, |top| 64 * self.length as u64 - u64::from(top.leading_zeros()))
    }

    /// Multiplies by `factor` and adds `addend`.
    pub fn scale(&mut self, factor: u64, addend: u64) {
        let mut carry = addend;
        for limb in &mut self.room[..self.length] {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        self.push(carry);
    }

    pub fn shift_left(&mut self, distance: u64) {
        self.scale(1 << (distance % 64), 0);
        let limbs = (distance / 64) as usize;
        self.room.copy_within(..self.length, limbs);
        self.room[..limbs].fill(0);
        self.length += limbs;
    }

    /// Multiplies by `factor`, or else by itself, and keeps the top `keep` limbs. Returns the
    /// number dropped. With `upward`, the result is not below the true product.
    pub fn multiply(
        &mut self,
        factor: Option<&[u64]>,
        keep: usize,
        upward: bool,
        scratch: &mut [u64],
    ) -> usize {
        let factor = factor.unwrap_or(self.limbs());
        let product = &mut scratch[..self.length + factor.len()];
        product.fill(0);
        for (row, &digit) in factor.iter().enumerate() {
            let mut carry = 0;
            for (sum, limb) in product[row..].iter_mut().zip(self.limbs()) {
                (*sum, carry) = limb.carrying_mul_add(digit, *sum, carry);
            }
            product[row + self.length] = carry;
        }
        let length = product.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1);
        let dropped = length.saturating_sub(keep);
        self.assign(&product[dropped..length]);
        if upward && dropped > 0 {
            self.scale(1, 1);
        }
        dropped
    }

    /// Keeps the remainder by a `divisor` whose top bit is set, and returns the quotient, which
    /// must be below 2^63.
    pub fn reduce(&mut self, divisor: &[u64]) -> u64 {
        let top = divisor.len() - 1;
        let head = u128::from(self.room[top + 1]) << 64 | u128::from(self.room[top]);
        // This is too small by at most 2.
        let mut quotient = (head / (u128::from(divisor[top]) + 1)) as u64;
        self.subtract(divisor, quotient);
        while self
            .length
            .cmp(&divisor.len())
            .then_with(|| self.limbs().iter().rev().cmp(divisor.iter().rev()))
            .is_ge()
        {
            self.subtract(divisor, 1);
            quotient += 1;
        }
        quotient
    }

    fn subtract(&mut self, other: &[u64], times: u64) {
        let mut owed = 0;
        for (limb, factor) in self.room.iter_mut().zip(other) {
            let (product, carry) = factor.carrying_mul(times, owed);
            let (difference, borrow) = limb.overflowing_sub(product);
            (*limb, owed) = (difference, carry + u64::from(borrow));
        }
        self.room[other.len()] -= owed;
        self.trim();
    }
}
