//! The named examples of the manual are as true as those of the specification.

use anyhow::Result;
use binade_conformance::operations::check;
use binade_conformance::programs::implementation::Implementation;
use binade_conformance::programs::judge::Judge;
use binade_conformance::programs::reference::Reference;
use binade_interp::Engine;
use binade_spec::{Case, OperationCase};

#[test]
fn the_manual_states_what_the_reference_does() -> Result<()> {
    let pages = binade_tools::book::read_pages("book/src")?;
    let examples = pages.iter().flat_map(|page| &page.examples);
    let named: Vec<_> = examples.filter(|example| !example.attributes.is_empty()).collect();
    assert!(named.len() >= 9);
    let reference = Reference::default();
    let judge = Judge { target: &reference.target(), any_error_code: false };
    for example in named {
        if example.language == "ops" {
            for case in OperationCase::read(example)? {
                assert_eq!(check(&case, &[Engine::Soft])?, None, "{}", case.origin);
            }
            continue;
        }
        for case in Case::read(example)? {
            let observed = reference.observe(&(&case).into());
            assert!(judge.check(&case, &observed).is_ok(), "{}: {observed:?}", case.origin);
        }
    }
    Ok(())
}
