//! The operations on the exact value, against the model, under any behaviour.

use binade_softfloat_verify::double_double::is_stepwise;
use binade_softfloat_verify::{Gate, Generator};
use rug::Integer;

#[test]
fn every_operation_on_the_exact_value_agrees_with_the_model() {
    let mut gate = Gate::default();
    for round in crate::rounds() {
        let mut generator = Generator::new(round);
        for call in crate::calls().filter(|call| !is_stepwise(call)) {
            let count = match call.operation().name {
                "convert" | "to_int" | "from_int" => 60,
                "mul_add" | "round" | "parse" | "scale_b" | "round_to_integral" => 1500,
                _ => 200,
            };
            for _ in 0..count {
                let env = generator.behavior();
                gate.check(&generator.request(call, env));
            }
        }
    }
    gate.finish("pairs against the model");
}

/// A decimal reaches a pair by way of 568 bits. That decides its low half, provided that it is a
/// value of 53 bits, or else is not very near one. The same holds on the way back, for a midpoint
/// of 35 digits.
#[test]
fn no_decimal_is_within_300_bits_of_a_high_half_that_it_does_not_equal() {
    for tens in -360_i32..=309 {
        let fives = Integer::from(Integer::u_pow_u(5, tens.unsigned_abs()));
        let [above, below] = if tens < 0 { [fives, 1.into()] } else { [1.into(), fives] };
        let size = above.significant_bits() as i32 - below.significant_bits() as i32;
        // A coefficient below 2^118 over a significand below 2^53 is near 2^twos / 5^tens.
        for twos in -size - 55..-size + 120 {
            let numerator = above.clone() << twos.max(0);
            let (mut rests, mut significands) =
                ([numerator.clone(), below.clone() << (-twos).max(0)], [1.into(), Integer::new()]);
            // Euclid's remainders are the least misses of the significands up to the next one.
            let mut least = Integer::new();
            while rests[1] != 0 && significands[1].significant_bits() <= 53 {
                let (quotient, rest) = rests[0].clone().div_rem(rests[1].clone());
                least = std::mem::replace(&mut rests[1], rest);
                rests[0].clone_from(&least);
                significands[0] += quotient * &significands[1];
                significands.swap(0, 1);
            }
            let nearness = numerator.significant_bits() + 54 - least.significant_bits();
            assert!(nearness < 300, "10^{tens} comes within 2^-{nearness}");
        }
    }
}
