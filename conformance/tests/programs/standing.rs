//! Which cases another implementation is given.

use binade_conformance::programs::implementation::Job;
use binade_conformance::programs::trial::Leniency;

use crate::{StandIn, broken, like_an_outsider, passed, session, trial_in};

#[test]
fn preview_cases_run_only_when_they_are_asked_for() {
    let plain_rue =
        StandIn(|job: &Job| like_an_outsider(&Job { preview: Default::default(), ..job.clone() }));
    let (unasked, asked) =
        (Leniency::default(), Leniency { previews: true, ..Leniency::default() });
    let entries = trial_in(session(&["20.5:2"], None), &plain_rue, unasked, true);
    assert_eq!((entries.len(), broken(&entries).len(), passed(&entries).len()), (1, 0, 0));
    assert_eq!(
        broken(&trial_in(session(&["20.5:2"], None), &plain_rue, asked, false)),
        ["20.5:2"].into()
    );
    assert_eq!(
        broken(&trial_in(session(&["20.5:2/values"], None), &plain_rue, unasked, false)),
        ["20.5:2"].into()
    );
    let previewing = StandIn(like_an_outsider);
    assert_eq!(
        passed(&trial_in(session(&["20.5:2"], None), &previewing, asked, false)),
        ["20.5:2"].into()
    );
}
