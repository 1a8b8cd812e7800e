//! Sets the powers that the text writes with `^` as superscripts.

use pulldown_cmark::{Event, Options, Parser, Tag};

/// The exponent with which `text` opens, and its length there: what is between parentheses, a
/// variable in italics, or a number or word.
fn exponent(text: &str) -> Option<(&str, usize)> {
    if text.starts_with('(') {
        let mut depth = 0;
        let end = text.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
        return Some((&text[1..end], end + 1));
    }
    let unsigned = text.trim_start_matches(['−', '-']);
    let rest = match unsigned.strip_prefix('*') {
        Some(variable) => variable.split_once('*')?.1,
        None => unsigned.trim_start_matches(char::is_alphanumeric),
    };
    let length = text.len() - rest.len();
    (rest.len() < unsigned.len()).then_some((&text[..length], length))
}

/// `markdown` with its powers raised. Code is left as it is.
pub fn raise(markdown: &str) -> String {
    let (mut raised, mut copied, mut code_end) = (String::new(), 0, 0);
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => code_end = range.end,
            Event::Text(_) if range.start >= code_end => {
                for (place, _) in markdown[range.clone()].match_indices('^') {
                    let caret = range.start + place;
                    if caret >= copied
                        && let Some((power, length)) = exponent(&markdown[caret + 1..])
                    {
                        raised +=
                            &format!("{}<sup>{}</sup>", &markdown[copied..caret], raise(power));
                        copied = caret + 1 + length;
                    }
                }
            }
            _ => {}
        }
    }
    raised + &markdown[copied..]
}

#[test]
fn powers_rise_in_prose_only() {
    assert_eq!(
        raise(
            "(2^(*e* − (*p* + 1))) × 2^*emin*, 10^−6 or 2^(2^22). a ^ b, `2^3`\n\n```\n2^4\n```\n"
        ),
        "(2<sup>*e* − (*p* + 1)</sup>) × 2<sup>*emin*</sup>, 10<sup>−6</sup> or \
         2<sup>2<sup>22</sup></sup>. a ^ b, `2^3`\n\n```\n2^4\n```\n"
    );
}
