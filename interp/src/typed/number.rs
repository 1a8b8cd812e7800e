//! The number types, and how a 64-bit word holds a value of each.

/// An integer type (§3.1). A word holds its value sign-extended if it is signed, else zero-extended.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum IntTy {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
}

impl IntTy {
    pub const ALL: [IntTy; 8] =
        [Self::I8, Self::I16, Self::I32, Self::I64, Self::U8, Self::U16, Self::U32, Self::U64];

    pub const fn name(self) -> &'static str {
        ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"][self as usize]
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        8 << (self as u32 % 4)
    }

    #[inline(always)]
    pub const fn is_signed(self) -> bool {
        (self as u32) < 4
    }

    pub const fn min(self) -> i128 {
        if self.is_signed() { -(1 << (self.bits() - 1)) } else { 0 }
    }

    pub const fn max(self) -> i128 {
        self.min() + (1 << self.bits()) - 1
    }

    /// The value that `word` holds.
    pub fn value(self, word: u64) -> i128 {
        if self.is_signed() { i128::from(word as i64) } else { i128::from(word) }
    }

    /// The word that holds `value`, if it is in range.
    pub fn word(self, value: i128) -> Option<u64> {
        (self.min()..=self.max()).contains(&value).then_some(value as u64)
    }

    /// The word that holds the value with the low bits of `word`.
    #[inline(always)]
    pub fn wrap(self, word: u64) -> u64 {
        let spare = 64 - self.bits();
        if self.is_signed() {
            ((word << spare) as i64 >> spare) as u64
        } else {
            word << spare >> spare
        }
    }

    /// Whether `word` is the extension of a value of this type.
    #[inline(always)]
    pub fn holds(self, word: u64) -> bool {
        self.wrap(word) == word
    }
}

/// A floating-point type (3.12:1). A word holds its encoding, zero-extended.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatTy {
    F32,
    F64,
}

impl FloatTy {
    pub const fn name(self) -> &'static str {
        match self {
            FloatTy::F32 => "f32",
            FloatTy::F64 => "f64",
        }
    }
}
