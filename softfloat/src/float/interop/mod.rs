//! The traits of other crates, each behind the feature of that name.

#[cfg(feature = "num-traits")]
mod number;
#[cfg(feature = "num-traits")]
mod real;

#[cfg(feature = "serde")]
mod with_serde {
    use serde::de::{Deserialize, Deserializer, Error};
    use serde::{Serialize, Serializer};

    use crate::{Float, Mode, Standard};

    /// A value is its bits, so that every NaN survives.
    impl<S: Standard<W, Bits: Serialize>, const W: usize, M: Mode> Serialize for Float<S, W, M> {
        fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
            self.to_bits().serialize(serializer)
        }
    }

    /// Refuses bits beyond the width.
    impl<'de, S: Standard<W, Bits: Deserialize<'de>>, const W: usize, M: Mode> Deserialize<'de>
        for Float<S, W, M>
    {
        fn deserialize<In: Deserializer<'de>>(deserializer: In) -> Result<Self, In::Error> {
            let value = Self::from_bits(Deserialize::deserialize(deserializer)?);
            if value.to_bits() != value.bits {
                return Err(Error::custom(format_args!("the encoding is wider than {W} bits")));
            }
            Ok(value)
        }
    }
}

#[cfg(feature = "bytemuck")]
#[allow(unsafe_code, reason = "the traits are unsafe to implement, and have no code")]
mod with_bytemuck {
    use bytemuck::{Pod, Zeroable};

    use crate::{Float, Mode, Standard};

    // SAFETY: a `Float` is transparent over its bits, and any bits are a value.
    unsafe impl<S: Standard<W, Bits: Zeroable>, const W: usize, M: Mode> Zeroable for Float<S, W, M> {}

    // SAFETY: as for `Zeroable`.
    unsafe impl<S: Standard<W, Bits: Pod>, const W: usize, M: Mode> Pod for Float<S, W, M> {}
}
