//! Small pieces of HTML that stand inside Markdown.

use binade_spec::{Reference, Spec};

/// Text for an element or a quoted attribute. It is one line, since a blank one would end the HTML.
pub fn escape(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(text).replace('\n', "&#10;")
}

/// A link that shows a preview. `root` leads from the page to the root of the site.
pub fn link(root: &str, reference: &Reference) -> String {
    let text = escape(&reference.to_string());
    match Spec::embedded().site_path(reference) {
        Some(path) => format!("<a class=\"reference\" href=\"{root}{path}\">{text}</a>"),
        None => text,
    }
}

/// `1 case`, or `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
