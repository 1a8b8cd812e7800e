//! Draws the blocks of EBNF, with each name linked to its production.

use std::sync::LazyLock;

use binade_spec::{Page, Spec};
use regex_lite::{Captures, Regex};

use super::html::escape;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)^```ebnf\n(.*?)^```$"));
/// A production runs on through any indented lines, and takes the blank lines after it.
static PRODUCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)(.*\n(?: .*\n|\n)*)"));
/// A terminal, a comment, a name, or any other character.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"("[^"]*"|'[^']*')|(\(\*.*?\*\))|\w+|(?s:.)"#));

/// The name of each production, and the path of its page in the site, in reading order.
static DEFINITIONS: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
    let mut definitions = Vec::new();
    for page in Spec::embedded().pages().iter().filter(|page| page.text.contains("```ebnf")) {
        let blocks = BLOCK.captures_iter(&page.text).map(|block| block.extract::<1>().1[0]);
        let productions = blocks.flat_map(|block| PRODUCTION.captures_iter(block));
        definitions.extend(productions.map(|rule| (rule.extract::<2>().1[0], page.site_path())));
    }
    definitions
});

/// The page that defines `name` for `page`. The grammar of Part II is not the language's.
fn home(name: &str, page: &str) -> Option<&'static str> {
    let is_arithmetic = |path: &str| path.starts_with("arithmetic/");
    let homes = DEFINITIONS.iter().filter(|(defined, _)| *defined == name);
    let homes = homes.map(|(_, path)| path.as_str());
    homes.filter(|path| is_arithmetic(path) == is_arithmetic(page)).min_by_key(|&path| path != page)
}

/// `markdown`, which is drawn from `page`, with its grammar as HTML.
pub fn draw(markdown: String, page: &Page, root: &str) -> String {
    if !markdown.contains("```ebnf") {
        return markdown;
    }
    let token = |token: &Captures| {
        let text = escape(&token[0]);
        match (token.get(1), token.get(2), home(&token[0], &page.site_path())) {
            (Some(_), ..) => format!("<span class=\"string\">{text}</span>"),
            (_, Some(_), _) => format!("<span class=\"comment\">{text}</span>"),
            (.., Some(path)) => {
                format!("<a class=\"reference\" href=\"{root}{path}#grammar-{text}\">{text}</a>")
            }
            _ => text,
        }
    };
    let production = |rule: &Captures| {
        let (name, body) = (&rule[1], TOKEN.replace_all(&rule[2], token));
        format!("<span class=\"production\" id=\"grammar-{name}\"><b>{name}</b>{body}</span>")
    };
    let block = |block: &Captures| {
        format!("<pre class=\"grammar\">{}</pre>\n", PRODUCTION.replace_all(&block[1], production))
    };
    BLOCK.replace_all(&markdown, block).into_owned()
}
