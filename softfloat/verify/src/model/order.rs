//! Comparison, total order, minimum and maximum (14.3, 14.4).

use std::cmp::Ordering;

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Class, Flags, TotalOrder};

use super::exact::natural;
use super::machine::Machine;

/// When a number wins against a NaN.
#[derive(Clone, Copy)]
pub(super) enum IgnoreNan {
    Never,
    IfQuiet,
    Always,
}

impl Machine {
    pub(super) fn compare(&mut self, operands: [&Encoded; 2], signaling: bool) -> Option<Ordering> {
        let [a, b] = operands.map(|bits| self.read(bits).value);
        let ordering = a.partial_cmp(&b);
        if signaling && ordering.is_none() {
            self.flags |= Flags::INVALID;
        }
        ordering
    }

    pub(super) fn total_cmp(&self, operands: [&Encoded; 2], by_magnitude: bool) -> Ordering {
        let layout = self.source;
        let [(a_negative, a), (b_negative, b)] = operands.map(|bits| {
            let datum = layout.decode(bits);
            let canonical = if datum.value.is_nan() { *bits } else { layout.encode(&datum.value) };
            let twin = if self.env.total_order == TotalOrder::Encoding { bits } else { &canonical };
            let magnitude = |bits| natural(bits).keep_bits(layout.width - 1);
            let last = layout.has_one_zero() && datum.is_nan();
            (datum.negative && !by_magnitude, (last, magnitude(&canonical), magnitude(twin)))
        });
        b_negative.cmp(&a_negative).then(if a_negative { b.cmp(&a) } else { a.cmp(&b) })
    }

    /// Returns the operand that stands to the other as `wanted` says.
    pub(super) fn choose(
        &mut self,
        operands: [&Encoded; 2],
        wanted: Ordering,
        by_magnitude: bool,
        ignoring: IgnoreNan,
    ) -> Encoded {
        let [a, b] = operands.map(|bits| self.read(bits));
        for (number, other) in [(&a, &b), (&b, &a)] {
            let ignored = match ignoring {
                IgnoreNan::Never => false,
                IgnoreNan::IfQuiet => other.class == Class::QuietNan,
                IgnoreNan::Always => other.is_nan(),
            };
            if ignored && !number.value.is_nan() {
                return self.target.encode(&number.value);
            }
        }
        self.propagate(&[&a, &b]).unwrap_or_else(|| {
            let magnitudes = a.value.cmp_abs(&b.value).filter(|_| by_magnitude);
            let ordering = magnitudes.unwrap_or(Ordering::Equal).then(a.value.total_cmp(&b.value));
            self.target.encode(if ordering == wanted { &a.value } else { &b.value })
        })
    }
}
