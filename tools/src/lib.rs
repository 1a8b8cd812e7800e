//! The tools that build Binade itself. Each sits behind a feature, so that one builds without the
//! others' dependencies.

use std::path::Path;

#[cfg(feature = "book")]
pub mod book;
#[cfg(feature = "generate")]
pub mod parser;

/// The root of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("`tools` is inside the workspace")
}
