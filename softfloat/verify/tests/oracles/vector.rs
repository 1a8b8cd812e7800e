//! The order of the kernels (§19) against the model. The library's own tests hold every level of the
//! vector unit to the catalogue.

use binade_softfloat::catalogue::{Call, Format};
use binade_softfloat::{Env, F32};
use binade_softfloat_verify::vector::covers;
use proptest::prelude::Just;

use crate::model::property;

#[test]
fn kernels() {
    let calls: Vec<_> = Call::all(Format::Binary(F32::FORMAT)).filter(covers).collect();
    property("kernels", 500, Just(()), |gate, generator, ()| {
        for &call in &calls {
            for env in [Env::IEEE, generator.behavior()] {
                gate.check(&generator.request(call, env));
            }
        }
    });
}
