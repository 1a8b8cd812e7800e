//! The reader follows the notation, and each gate on the text fails when it should.

use binade_spec::{Case, Coverage, Expectation, Page, Spec, is_within};

const SOUND: &str = "# 3.1 Demo\n\n[3.1:1 legality-rule]\nIt must be so,\nas 3.1:1 says.\n\n> A note.\n\nMore.\n\n\
```rue portable demo\nfn main() {\n    wrong(); //~ error E0001\n    //~ fix: right(); //=> one of: 1, 2\n}\n```\n";
const ERROR_PAGE: &str = "# E0001: demo\n\n```rue portable demo cites=3.1:1\nwrong //~ error E0001\n//~ fix: right\n```\n";

fn faults(page: &str, error_page: &str) -> Vec<String> {
    let spec = Spec::new(vec![Page::read("a.md", page), Page::read("e.md", error_page)]);
    let coverage = Coverage::new(&spec, &[]);
    [spec.faults(&[]), coverage.faults.clone(), coverage.gaps(&spec)]
        .concat()
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn a_clause_has_its_prose_and_a_rejection_has_its_twin() {
    for text in [SOUND.to_owned(), format!("\u{feff}{}", SOUND.trim_end().replace('\n', "\r\n"))] {
        let page = Page::read("a.md", &text);
        assert_eq!(page.clauses[0].text, "It must be so,\nas 3.1:1 says.\n\nMore.");
        assert_eq!(page.clauses[0].summary(), "It must be so, as 3.1:1 says.");
        let [wrong, twin] = &Case::read(&page.examples[0]).unwrap()[..] else {
            panic!("there are two cases")
        };
        assert!(
            matches!(&wrong.expectation, Expectation::Rejected { line, .. } if (line.number, line.markdown_line) == (2, 13))
        );
        assert_eq!(
            (&*twin.id, &*twin.files[0].text),
            ("3.1:1/demo-fixed", "fn main() {\n    right(); //=> one of: 1, 2\n}\n")
        );
        assert!(
            matches!(&twin.expectation, Expectation::Runs { output, .. } if output[0].answers("x86-64") == ["1", "2"])
        );
        assert_eq!(faults(&text, ERROR_PAGE), [""; 0]);
    }
}

#[test]
fn each_flaw_in_the_text_is_reported() {
    for (old, new, fault) in [
        ("More.", "[3.1:1 informative]\nAgain.", "a.md:9: 3.1:1 also stands at a.md:3"),
        ("as 3.1:1", "as 3.1:2", "a.md:5: 3.1:2 leads nowhere"),
        ("More.", "See §9 and E0001.", "a.md:9: §9 leads nowhere"),
        ("error E0001", "error E0002", "a.md:11: E0002 leads nowhere"),
        ("[3.1:1 legality-rule]", "[3.1:1 legal]", "a.md:3: `legal` is not a category"),
        ("portable demo", "demo", "a.md:11: an example opens with"),
        ("//~ fix:", "// fix:", "a.md:11: a rejected example needs"),
        ("//~ error", "//~ eror", "a.md:13: `//~ eror E0001` is no expectation"),
        ("```\n", "```\n\n[3.1:2 normative]\nUntested.\n", "a.md:18: 3.1:2 has no case"),
        (
            "```\n",
            "```\n\n[3.1:2 legality-rule]\nNever.\n\n```rue portable a\nfn main() {}\n```\n",
            "a.md:18: 3.1:2 has no rejected case",
        ),
    ] {
        let found = faults(&SOUND.replacen(old, new, 1), ERROR_PAGE);
        assert!(found.iter().any(|found| found.starts_with(fault)), "{fault} is not in {found:?}");
    }
    assert_eq!(faults(SOUND, "# E0001: demo\n"), ["e.md:1: E0001 has no example of its error"]);
}

#[test]
fn a_float_clause_needs_both_widths_and_both_times() {
    let page = "# 3.12 Floats\n\n[3.12:21 dynamic-semantics]\nSums.\n\n```rue portable a\nfn main() { let x: f32 = 1.0; } // not f64\n```\n";
    let found = faults(page, "# 1 Nothing\n");
    assert_eq!(
        found,
        ["a.md:3: 3.12:21 has no case at f64", "a.md:3: 3.12:21 has no case at compile time"]
    );
}

#[test]
fn a_scope_holds_its_sections_and_lettered_clauses() {
    assert!(
        [("3.12:7", "3"), ("3.12:7", "3.12"), ("3.12:40a", "3.12:40"), ("B.2:1", "B")]
            .iter()
            .all(|(id, scope)| is_within(id, scope))
    );
    assert!(
        ![("3.12:7", "3.1"), ("3.12:40", "3.12:4"), ("4.3a:1", "4.3"), ("E0206", "E")]
            .iter()
            .any(|(id, scope)| is_within(id, scope))
    );
}
