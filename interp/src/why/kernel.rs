//! The kernels of chapter 19, taken apart. Each is done again as the scalar steps that 19:1 lists, so that
//! a report can name the step that lost something.

use std::ops::ControlFlow::{self, Continue};
use std::rc::Rc;

use binade_softfloat::catalogue::{Call, Encoded, Value};

use super::Recorder;
use crate::inspect::Number;
use crate::real::Real;
use crate::{Datum, Event, Float, Origin};

impl Recorder {
    /// Follows the steps of a kernel. Tells whether they gave its result, which then has their shadow.
    pub(super) fn retrace(&mut self, event: &Event, kernel: Call) -> ControlFlow<(), bool> {
        self.kernel = Some(kernel);
        let last = self.kernel_steps(event, kernel);
        self.kernel = None;
        Continue(match (last?, &event.results[..]) {
            (Some(last), [Datum::Float(Float { bits, origin: Some(origin), .. })])
                if last.bits == *bits =>
            {
                origin.0.get_or_init(|| Box::new(self.traced(&last).shadow));
                true
            }
            _ => false,
        })
    }

    /// Does one step, and takes it in as if the program had.
    fn scalar(
        &mut self,
        kernel: &Event,
        name: &str,
        operands: &[&Float],
    ) -> ControlFlow<(), Float> {
        let call = Call::new(name, operands[0].format).expect("f32 has every step");
        let values: Vec<Value> = operands.iter().map(|operand| Value::Bits(operand.bits)).collect();
        let (Number { format, bits }, flags) =
            Number::from_call(call, &kernel.env, &values).expect("the operands suit the step");
        let result = Float { format, bits, origin: Some(Origin::default()) };
        self.observe(&Event {
            operation: kernel.operation.clone(),
            call: Some(call),
            operands: operands.iter().map(|&operand| Datum::Float(operand.clone())).collect(),
            results: vec![Datum::Float(result.clone())],
            flags,
            ..*kernel
        })?;
        Continue(result)
    }

    fn kernel_steps(&mut self, event: &Event, kernel: Call) -> ControlFlow<(), Option<Float>> {
        let floats = |slice| super::floats("", slice).into_iter().map(|(_, float)| float);
        let [first, .., Datum::Integer(count)] = &event.operands[..] else { return Continue(None) };
        // A kernel of one slice pairs it with itself, as a norm does (19:7).
        let mut pairs = floats(first).zip(floats(&event.operands[event.operands.len() - 2]));
        let name = kernel.operation().name.trim_prefix("lane_");
        let (is_fused, name) = (name.ends_with("_fused"), name.trim_suffix("_fused"));

        // An extreme rounds nothing, so its lanes and its infinite start can be left out (19:8).
        if name.starts_with("minimum") || name.starts_with("maximum") {
            let Some((start, _)) = pairs.next() else { return Continue(None) };
            let step = |extreme, (x, _)| self.scalar(event, name, &[&extreme, x]);
            return Continue(Some(pairs.try_fold(start.clone(), step)?));
        }

        let origin = Origin::default();
        origin.0.get_or_init(|| Box::new(Rc::new(self.given(Some(&Real::from(0))))));
        let zero =
            Float { format: kernel.format(), bits: Encoded::default(), origin: Some(origin) };
        let mut lanes = vec![zero; *count as usize];
        for ((x, y), lane) in pairs.zip((0..lanes.len()).cycle()) {
            let [x, y] = match name {
                "distance_square" => std::array::repeat(self.scalar(event, "sub", &[x, y])?),
                _ => [x.clone(), y.clone()],
            };
            lanes[lane] = match name {
                "sum" => self.scalar(event, "add", &[&lanes[lane], &x])?,
                _ if is_fused => self.scalar(event, "mul_add", &[&x, &y, &lanes[lane]])?,
                _ => {
                    let product = self.scalar(event, "mul", &[&x, &y])?;
                    self.scalar(event, "add", &[&lanes[lane], &product])?
                }
            };
        }
        while lanes.len() > 1 {
            let upper = lanes.split_off(lanes.len() / 2);
            for (lane, other) in lanes.iter_mut().zip(&upper) {
                *lane = self.scalar(event, "add", &[lane, other])?;
            }
        }
        Continue(if name == "norm" {
            Some(self.scalar(event, "sqrt", &[&lanes[0]])?)
        } else {
            lanes.pop()
        })
    }
}
