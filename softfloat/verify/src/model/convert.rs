//! Rounding to integral values, and conversions (14.5, 14.6).

use binade_softfloat::catalogue::Encoded;
use binade_softfloat::{Flags, IntegerFormat, InvalidInteger};
use rug::{Float, Integer};

use super::exact::{dyadic, encoded, leading, natural, signed};
use super::machine::Machine;

/// The code of 1 in E8M0, and the exponent of its largest value.
const SCALE_BIAS: i64 = 127;
const SCALE_NAN: u64 = 0xFF;

impl Machine {
    pub(super) fn round_to_integral(&mut self, bits: &Encoded) -> Encoded {
        self.env.precision = None;
        self.compute([bits], |machine, [value]| {
            let integral = machine.round(&value, 0);
            if *integral.as_abs() > machine.target.largest(machine.target.precision) {
                machine.flags = Flags::NONE;
            }
            integral
        })
    }

    /// Passes on a value of another format, and signals if it is an infinity that the target lacks.
    pub(super) fn admit(&mut self, value: Float) -> Float {
        if value.is_infinite() && !self.target.has_infinity() {
            self.flags |= Flags::INVALID;
        }
        value
    }

    pub(super) fn convert(&mut self, bits: &Encoded) -> Encoded {
        self.compute([bits], |machine, [value]| machine.admit(value))
    }

    pub(super) fn encode_integer(&mut self, bits: &Encoded, format: IntegerFormat) -> Encoded {
        let greatest = (Integer::from(1) << (format.width() - u32::from(format.is_signed()))) - 1;
        let least = if format.is_signed() { Integer::from(!&greatest) } else { Integer::new() };
        let value = self.read(bits).value;
        let integral = self.round(&value, 0);
        let integer = if integral >= least && integral <= greatest {
            integral.to_integer().expect("the value is in range")
        } else {
            self.flags = Flags::INVALID;
            match self.env.invalid_integer {
                InvalidInteger::Indefinite if format.is_signed() => least,
                InvalidInteger::Indefinite => greatest,
                _ if value < 0 => least,
                _ if value > 0 => greatest,
                InvalidInteger::SaturateNanZero => Integer::new(),
                InvalidInteger::SaturateNanMax => greatest,
                InvalidInteger::SaturateNanMin => least,
            }
        };
        encoded(&integer.keep_bits(format.width()))
    }

    pub(super) fn decode_integer(&mut self, bits: &Encoded, format: IntegerFormat) -> Encoded {
        self.env.precision = None;
        let mut integer = natural(bits);
        if format.is_signed() {
            integer.keep_signed_bits_mut(format.width());
        }
        self.deliver(&dyadic(&integer, 0))
    }

    pub(super) fn round_exact(
        &mut self,
        negative: bool,
        mut magnitude: Float,
        sticky: bool,
    ) -> Encoded {
        if sticky {
            // Longer than any significand or midpoint.
            magnitude.set_prec(1024);
            magnitude.next_up();
        }
        self.deliver(&signed(magnitude, negative))
    }

    pub(super) fn encode_scale(&mut self, bits: &Encoded) -> Encoded {
        let value = self.read(bits).value;
        let beyond = if self.env.saturate { SCALE_NAN - 1 } else { SCALE_NAN };
        let (code, flags) = if value.is_nan() {
            (SCALE_NAN, self.flags)
        } else if value <= 0 {
            (SCALE_NAN, Flags::INVALID)
        } else if value.is_infinite() {
            (beyond, Flags::INVALID)
        } else if leading(&value) < -SCALE_BIAS {
            (0, Flags::UNDERFLOW | Flags::INEXACT | Flags::TINY | Flags::ROUNDED_UP)
        } else {
            match leading(&self.round(&value, leading(&value))) {
                exponent @ ..=SCALE_BIAS => ((exponent + SCALE_BIAS) as u64, self.flags),
                _ if self.overflows_outward(false) => (beyond, Flags::OVERFLOW | Flags::INEXACT),
                _ => (SCALE_NAN - 1, Flags::OVERFLOW | Flags::INEXACT),
            }
        };
        self.flags = flags;
        code.into()
    }

    /// The source must be binary64, which has every scale as a normal value.
    pub(super) fn decode_scale(&mut self, bits: &Encoded) -> Encoded {
        let carried = match bits.0[0] {
            SCALE_NAN => self.positive_source_nan(),
            code => self.source.encode(&dyadic(&Integer::from(1), code as i64 - SCALE_BIAS)),
        };
        self.convert(&carried)
    }

    /// The target must be the signed format with the fields of the channel.
    pub(super) fn encode_channel(&mut self, bits: &Encoded) -> Encoded {
        let value = self.read(bits).value;
        if value.is_nan() {
            self.target.join(false, self.target.top_field(), Integer::from(1))
        } else if value < 0 {
            self.flags |= Flags::INVALID;
            Encoded::default()
        } else {
            self.env.saturate = value.is_finite();
            self.deliver(&value.abs())
        }
    }

    /// The source must be the signed format with the fields of the channel.
    pub(super) fn decode_channel(&mut self, bits: &Encoded) -> Encoded {
        let is_nan = self.source.decode(bits).is_nan();
        self.convert(&if is_nan { self.positive_source_nan() } else { *bits })
    }

    fn positive_source_nan(&self) -> Encoded {
        self.source.nan(false, true, Integer::new()).expect("the source has NaNs")
    }
}
