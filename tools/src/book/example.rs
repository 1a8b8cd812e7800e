//! Examples as HTML. `book/theme/scripts/example.js` brings their buttons to life.

use std::fs;

use anyhow::Result;
use binade_playground::{Language, Piece, highlight};
use binade_softfloat::catalogue::Call;
use binade_spec::{Case, Example, Page, Reference, Spec};

use super::html::{escape, link};
use super::traces::Stated;

/// An example of `page`. One that is rejected carries its accepted twin: an error's page shows that
/// in full, and elsewhere a button brings it.
pub fn draw(example: &Example, page: &Page, root: &str) -> String {
    let language = if example.language == "ops" { Language::Ops } else { Language::Rue };
    let standing = example.attributes.first().filter(|_| language == Language::Rue);
    let is_preview = standing.is_some_and(|word| word == "preview");
    let listing = Listing { language, is_preview, root };
    // The manual's examples are not in the suite, so they have no ids.
    let stated = Stated::by(example).filter(|_| !page.path.starts_with("book/"));
    let caption = |suffix: &str| {
        let stated = stated.as_ref()?;
        let own = example.owner.as_ref().map(Reference::to_string);
        let others = stated.clauses.iter().filter(|&id| Some(id) != own.as_ref());
        let links: Vec<String> = others.map(|id| link(root, &Reference::new(id))).collect();
        let tests = links.first().map(|_| format!("tests {}", links.join(", ")));
        let remarks: Vec<String> = standing.cloned().into_iter().chain(tests).collect();
        Some((escape(&format!("{}{suffix}", stated.id)), remarks.join(" · ")))
    };
    match Case::read(example).unwrap_or_default().as_slice() {
        [wrong, twin] if page.error_code().is_some() => format!(
            "{}Corrected:\n\n{}",
            listing.figure(&wrong.listing(), caption(""), None),
            listing.figure(&twin.listing(), caption("-fixed"), None)
        ),
        cases => {
            let twin = cases.get(1).map(Case::listing);
            listing.figure(&example.code, caption(""), twin)
        }
    }
}

#[derive(Clone, Copy)]
struct Listing<'a> {
    language: Language,
    is_preview: bool,
    root: &'a str,
}

impl Listing<'_> {
    /// A piece of code. An operation leads to its clause, and an expected error to its page.
    fn piece(self, Piece { text, class, .. }: &Piece, next: Option<&Piece>) -> String {
        // Tab passes over these links, since the lines of examples would outnumber all else.
        let linked = |text: &str, reference: Reference| {
            let (root, path) = (self.root, Spec::embedded().site_path(&reference)?);
            Some(format!("<a class=\"reference\" tabindex=\"-1\" href=\"{root}{path}\">{text}</a>"))
        };
        let operation = || {
            let call = Call::new(text.trim(), next?.text.trim().parse().ok()?).ok()?;
            linked(text, Reference::new(call.operation().clause))
        };
        let error =
            |word: &str| linked(word, Reference::Error(word.into())).unwrap_or(escape(word));
        let html = match (self.language, *class, text.strip_prefix("//~ error ")) {
            (_, "", _) => return escape(text),
            (Language::Ops, "function", _) => operation().unwrap_or(escape(text)),
            (.., Some(codes)) => {
                format!("//~ error {}", Vec::from_iter(codes.split(' ').map(error)).join(" "))
            }
            _ => escape(text),
        };
        format!("<span class=\"{class}\">{html}</span>")
    }

    fn code(self, code: &str) -> String {
        let pieces = highlight(self.language, code);
        (1..).zip(&pieces).map(|(next, piece)| self.piece(piece, pieces.get(next))).collect()
    }

    /// `caption` is an id, and the HTML that follows it.
    fn figure(self, code: &str, caption: Option<(String, String)>, twin: Option<String>) -> String {
        let mut attributes = format!("data-language=\"{}\"", self.language.name());
        attributes.extend(self.is_preview.then_some(" data-preview"));
        attributes.extend(caption.iter().map(|(id, _)| format!(" id=\"{id}\"")));
        attributes.extend(twin.iter().map(|twin| format!(" data-fixed=\"{}\"", escape(twin))));
        let caption = caption.map(|(id, remarks)| format!("<a href=\"#{id}\">{id}</a> {remarks}"));
        format!(
            "<figure class=\"example\" {attributes}><figcaption><span>{}</span></figcaption>\
             <div class=\"code\"><pre>{}</pre></div></figure>\n\n",
            caption.unwrap_or_default(),
            self.code(code),
        )
    }
}

/// The program with which the playground opens.
const FIRST: &str = "fn sum(a: f64, b: f64) -> f64 { a + b }

fn main() {
    @dbg(sum(0.1, 0.2));
    @dbg(sum(0.1, 0.2) == 0.3);
}
";

/// The playground's form, whose menu offers the programs of `interp/examples`.
pub fn playground() -> Result<String> {
    let mut options = String::new();
    for path in super::files("interp/examples", "rue")? {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ");
        let source = escape(&fs::read_to_string(&path)?);
        options += &format!("<option data-language=\"rue\" value=\"{source}\">{name}</option>");
    }
    let form = fs::read_to_string(crate::workspace().join("book/theme/playground.html"))?;
    let first = Listing { language: Language::Rue, is_preview: false, root: "" }.code(FIRST);
    Ok(form.replace("<!-- first -->", &first).replace("<!-- programs -->", &options))
}
