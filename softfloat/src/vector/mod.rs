//! Lanes, slice kernels, views and blocks (§19).
//!
//! All of them rest on [`lane`], which computes one lane on the host's floats without a branch, and
//! says when that lane needs the engine. The loops around it are compiled for each [`VectorLevel`].

mod accumulate;
pub mod block;
mod convert;
mod element;
pub mod elementwise;
mod kernels;
mod lane;
mod lanes;
mod level;
mod pass;
mod source;
mod store;
mod term;
mod window;

pub use element::Element;
pub(crate) use kernels::Kernel;
pub use lanes::Lanes;
pub use level::VectorLevel;
pub use source::{LittleEndian, Scale, ScaledCodes, Source, Vector};
pub use store::Destination;

/// Binary32 in any mode.
type Single<M> = crate::Float<crate::Binary<8>, 32, M>;

/// Panics unless two lengths are equal. `subject` names the two things.
#[inline(always)]
#[track_caller]
fn assert_same_length(subject: &str, left: usize, right: usize) {
    #[cold]
    #[track_caller]
    fn refuse(subject: &str, left: usize, right: usize) -> ! {
        panic!("{subject} differ in length: {left} and {right}")
    }

    if left != right {
        refuse(subject, left, right);
    }
}
