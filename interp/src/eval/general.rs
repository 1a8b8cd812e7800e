//! Float operations in their general form: any format, any behaviour, through the catalogue.

use std::cmp::Ordering;

use binade_softfloat::catalogue::{
    CLASSES, Call, Encoded, Error, Format, Kind, ORDERINGS, Outcome, Value,
};
use binade_softfloat::{Class, EngineOnly, Env, Flags};

use super::datum::{Datum, Float, Reader};
use super::float::satisfies;
use super::machine::{Machine, Stop, Store};
use super::{Event, Trap};
use crate::code::instruction::Site;
use crate::program::Engine;
use crate::typed::{Builtin, Operation, Origin, Setting, Ty, Types};

impl Store {
    /// The encoding that a word of type `ty` holds or, if the format is wide, points at.
    #[inline]
    pub fn encoding(&self, types: &Types, ty: Ty, word: u64) -> Encoded {
        if !types.is_aggregate(ty) {
            // A signed integer is sign-extended in its word.
            return Encoded([word & u64::MAX >> (64 - 8 * types.size(ty)), 0, 0, 0, 0, 0, 0, 0]);
        }
        let bytes = &self.memory[word as usize..][..types.size(ty) as usize];
        let mut bits = Encoded::default();
        for (limb, &bytes) in bits.0.iter_mut().zip(bytes.as_chunks().0) {
            *limb = u64::from_le_bytes(bytes);
        }
        bits
    }

    /// Writes the low `size` bytes of an encoding.
    pub fn write(&mut self, address: u64, size: u32, bits: Encoded) {
        let bytes = bits.0.map(u64::to_le_bytes);
        let size = size as usize;
        self.memory[address as usize..][..size].copy_from_slice(&bytes.as_flattened()[..size]);
    }
}

/// The first result of an operation that cannot fail on such operands.
pub fn answer(call: Call, env: &Env, operands: &[Value]) -> Value<'static> {
    call.apply(env, operands).expect("the operands suit the operation").values()[0]
}

fn position<T: PartialEq>(table: &[(&str, T)], value: T) -> u64 {
    table.iter().position(|row| row.1 == value).expect("the table has every value") as u64
}

impl Machine<'_> {
    /// The encodings in an array or a slice.
    fn encodings(&self, ty: Ty, word: u64) -> Vec<Encoded> {
        let reader = Reader { types: self.types, store: self.store };
        let (element, addresses) = reader.elements(ty, word);
        let word_at = |address| self.store.word_at(self.types, element, address);
        addresses.map(|at| self.store.encoding(self.types, element, word_at(at))).collect()
    }

    /// An operand of any kind but a slice (20.4:2).
    fn operand(&self, kind: Kind, ty: Ty, word: u64) -> Value<'_> {
        let variant = || usize::from(self.store.memory[word as usize]);
        match kind {
            Kind::Bits | Kind::Slice => Value::Bits(self.store.encoding(self.types, ty, word)),
            Kind::Natural => Value::Natural(self.store.encoding(self.types, ty, word)),
            Kind::Count if ty == Ty::U64 => Value::Count(word.try_into().unwrap_or(i64::MAX)),
            Kind::Count => Value::Count(word as i64),
            Kind::Truth => Value::Truth(word != 0),
            Kind::Ordering => Value::Ordering(ORDERINGS[variant()].1),
            Kind::Class => Value::Class(CLASSES[variant()].1),
            Kind::Text | Kind::Printed => {
                Value::Text(str::from_utf8(self.store.strings.get(word)).unwrap_or_default())
            }
        }
    }

    /// Calls the catalogue. The operators' operands need no allocation.
    #[inline]
    fn apply(&self, site: &Site, env: &Env) -> Result<Outcome, Error> {
        let call = &site.recipe.call;
        let apply = |operands: &[Value]| match self.engine {
            Engine::Host => call.apply(env, operands),
            Engine::Soft => call.apply(EngineOnly(env), operands),
        };
        let bits = |index: usize| {
            let (register, ty) = site.operands[index];
            Value::Bits(self.store.encoding(self.types, ty, self.register(register)))
        };
        let kinds = match call.operation().operands {
            [Kind::Bits] => return apply(&[bits(0)]),
            [Kind::Bits, Kind::Bits] => return apply(&[bits(0), bits(1)]),
            kinds => kinds,
        };
        let words = site.operands.iter().map(|&(register, ty)| (ty, self.register(register)));
        let given = kinds.iter().zip(words);
        let slices: Vec<Vec<Encoded>> = (given.clone())
            .filter(|(kind, _)| **kind == Kind::Slice)
            .map(|(_, (ty, word))| self.encodings(ty, word))
            .collect();
        let mut slices = slices.iter();
        let operand = |(&kind, (ty, word))| match kind {
            Kind::Slice => Value::Slice(slices.next().expect("each was read above")),
            _ => self.operand(kind, ty, word),
        };
        apply(&given.map(operand).collect::<Vec<_>>())
    }

    pub(super) fn operate(&mut self, site: &Site) -> Result<(), Stop> {
        let env = match site.recipe.setting {
            Setting::Ambient => self.env,
            Setting::Direction(direction) => self.env.with_rounding(direction),
            Setting::Written(env) => env,
        };
        let outcome = self.apply(site, &env);
        // 20.4:7
        let outcome = outcome
            .as_ref()
            .map_err(|error| Stop::Trap(Trap::Operands, Some(error.to_string())))?;
        let (results, flags) = (outcome.values(), outcome.flags);
        let converted = self.in_rue_terms(site, &results[0], flags);
        if converted.is_err() && self.store.tracer.is_active() {
            self.record(site, env, &[], flags);
        }
        let converted = converted?;
        let results = converted.as_ref().map_or(results, std::slice::from_ref);
        let traced = if self.store.tracer.is_active() {
            self.record(site, env, results, flags)
        } else {
            Vec::new()
        };
        if site.gives_flags {
            let bytes = std::array::from_fn(|bit| flags.bits() >> bit & 1);
            self.store.write(self.register(site.dst), 8, u64::from_le_bytes(bytes).into());
            return Ok(());
        }
        for (index, result) in results.iter().enumerate() {
            let bits = self.encode(result)?;
            self.deliver(site, (index, results.len()), bits, traced.get(index));
        }
        Ok(())
    }

    /// The result of one of Rue's own operations, where that is not the catalogue's.
    fn in_rue_terms(
        &self,
        site: &Site,
        result: &Value<'static>,
        flags: Flags,
    ) -> Result<Option<Value<'static>>, Trap> {
        Ok(match (&site.recipe.operation, result) {
            _ if site.gives_flags => None,
            (&Operation::Binary(op), &Value::Ordering(ordering)) => {
                Some(Value::Truth(satisfies(op, ordering)))
            }
            // 3.12:32a
            (Operation::Builtin(Builtin::TotalCmp), Value::Ordering(ordering)) => {
                Some(Value::Count(ordering.unwrap_or(Ordering::Equal) as i64))
            }
            // 3.12:18
            (Operation::Builtin(Builtin::FloatToInt), _) if flags.contains(Flags::INVALID) => {
                return Err(Trap::ConversionOverflow);
            }
            // 3.12:48
            (_, Value::Bits(_)) if self.compile_time => {
                let essentials = self.types.essentials(site.result);
                let is_nan = answer(essentials.classify, &Env::IEEE, &[*result])
                    == Value::Class(Class::QuietNan);
                is_nan.then(|| answer(essentials.parse, &Env::IEEE, &[Value::Text("nan")]))
            }
            _ => None,
        })
    }

    /// A result, as memory holds it (20.4:3).
    #[inline]
    fn encode(&mut self, result: &Value) -> Result<Encoded, Trap> {
        Ok(match *result {
            Value::Bits(bits) | Value::Natural(bits) => bits,
            Value::Count(count) => (count as u64).into(),
            Value::Truth(truth) => u64::from(truth).into(),
            Value::Ordering(ordering) => position(&ORDERINGS, ordering).into(),
            Value::Class(class) => position(&CLASSES, class).into(),
            text => self.new_string(text.spelled(0).to_string().into_bytes())?.into(),
        })
    }

    /// Stores the result with this index, of this many.
    fn deliver(
        &mut self,
        site: &Site,
        (index, count): (usize, usize),
        bits: Encoded,
        traced: Option<&Datum>,
    ) {
        let origin =
            if let Some(Datum::Float(float)) = traced { float.origin.clone() } else { None };
        let dst = self.control.base + usize::from(site.dst.0);
        if !self.types.is_aggregate(site.result) {
            self.store.registers[dst] =
                site.result.as_int().map_or(bits.0[0], |int| int.wrap(bits.0[0]));
            return self.store.tracer.set_register(dst, origin);
        }
        let (ty, offset) = match self.types.elements(site.result) {
            _ if count == 1 => (site.result, 0),
            Some((element, _)) => (element, index as u32 * self.types.size(element)),
            None => {
                let field = &self.types.fields(site.result, 0)[index];
                (field.ty, field.offset)
            }
        };
        let address = self.store.registers[dst] + u64::from(offset);
        self.store.write(address, self.types.size(ty), bits);
        self.store.tracer.set_memory(address, origin);
    }

    /// Makes the event of an operation whose operands are still in place. Gives its results.
    #[cold]
    fn record(&mut self, site: &Site, env: Env, results: &[Value], flags: Flags) -> Vec<Datum> {
        let recipe = &site.recipe;
        let whole = |format: Format, bits: Encoded| {
            let int = Types::own_integer(format)?;
            Some(Datum::Integer(int.value(int.wrap(bits.0[0]))))
        };
        let format = recipe.call.target();
        let datum = |&result: &Value| match result {
            Value::Bits(bits) => whole(format, bits).unwrap_or_else(|| {
                Datum::Float(Float { format, bits, origin: Some(Origin::default()) })
            }),
            Value::Natural(bits) if bits.fits(64) => Datum::Integer(bits.0[0].into()),
            Value::Natural(_) => Datum::Name(format!("0x{}", result.spelled(0))),
            Value::Count(count) => Datum::Integer(count.into()),
            Value::Truth(truth) => Datum::Bool(truth),
            Value::Ordering(_) | Value::Class(_) => Datum::Name(result.spelled(0).to_string()),
            _ => Datum::Text(result.spelled(0).to_string()),
        };
        let results: Vec<Datum> = results.iter().map(datum).collect();
        let event = Event {
            operation: recipe.operation.clone(),
            call: Some(recipe.call),
            env,
            operands: site.operands.iter().map(|&(at, ty)| self.datum_in(at, ty)).collect(),
            results: results.clone(),
            flags,
            span: self.code.spans[self.control.at],
            clause: recipe.clause,
            compile_time: self.compile_time,
        };
        self.store.tracer.push(event);
        results
    }
}
