//! The manual's transcripts are what the REPL says today.

use binade_interp::repl::Repl;
use binade_interp::{Disk, Style, Target};

use crate::answer;

#[test]
fn each_transcript_is_what_a_new_session_gives() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../book/src/repl.md");
    let page = std::fs::read_to_string(page).unwrap();
    let transcripts = page.split("```repl\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut count = 0;
    for transcript in transcripts {
        let (mut repl, mut replayed) = (Repl::new(&Disk, Style::Plain), String::new());
        repl.settings().options.target = Target::X86_64;
        let mut lines = transcript.lines().peekable();
        while let Some(line) = lines.next() {
            let Some(mut input) = line.strip_prefix(&repl.prompt()).map(str::to_owned) else {
                continue;
            };
            while let Some(more) = lines.next_if(|line| line.starts_with("| ")) {
                input = input + "\n" + &more[2..];
            }
            replayed += &format!("{}{}\n", repl.prompt(), input.replace('\n', "\n| "));
            replayed += &answer(&mut repl, &input);
        }
        // A line of three points stands for lines that are left out.
        let mut rest = &replayed[..];
        for part in transcript.split("...\n") {
            rest = rest.split_once(part).unwrap_or_else(|| panic!("the REPL says:\n{replayed}")).1;
        }
        assert!(rest.is_empty() || transcript.ends_with("...\n"), "the REPL says:\n{replayed}");
        count += 1;
    }
    assert!(count >= 5);
}
