//! Highlighting, of files and of what is typed at a prompt.

use binade_interp::highlight::spans;
use proptest::prelude::*;

fn classified(source: &str) -> String {
    let parts = spans(source)
        .into_iter()
        .map(|(range, class)| format!("{}={}", &source[range], class.name()));
    parts.collect::<Vec<_>>().join(" ")
}

#[test]
fn files_statements_and_unfinished_text_are_classified() {
    assert_eq!(
        classified("fn half(x: f64) -> i32 { g(x, \"é\") } // fn"),
        "fn=keyword half=function f64=type i32=type g=function \"é\"=string // fn=comment"
    );
    assert_eq!(
        classified("let mut y: f32 = @sqrt(2.0); f64x == true"),
        "let=keyword mut=keyword f32=type @sqrt=intrinsic 2.0=number true=constant"
    );
    assert_eq!(classified("while x < 1.5 {"), "while=keyword 1.5=number");
    assert_eq!(classified("0.1f16 +"), "0.1f16=number");
}

/// The binding to the query engine knows no other predicate, and one to a pattern.
#[test]
fn the_queries_use_only_predicates_that_list_words() {
    for line in include_str!("../../grammar/queries/highlights.scm").lines() {
        let known = line.matches("(#any-of? ").count() + line.matches("(#eq? ").count();
        assert!(line.matches("(#").count() == known && known <= 1, "{line}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn spans_of_any_text_are_in_order_and_within_it(source in "(let |fn |[a-c0-9.@\"'/(){};é \n]){0,30}") {
        let mut end = 0;
        for (range, _) in spans(&source) {
            prop_assert!(end <= range.start && source.get(range.clone()).is_some_and(|text| !text.is_empty()));
            end = range.end;
        }
    }
}
