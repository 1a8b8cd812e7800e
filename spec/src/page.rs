//! Reads one Markdown file into clauses, examples and references.

use std::fmt;
use std::ops::Range;

use include_dir::{Dir, DirEntry};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::{Category, Clause, Fault, Reference};

/// A line of a Markdown file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The file's path from the root of the checkout.
    pub path: String,
    /// The line, counted from 1.
    pub line: usize,
}

impl Origin {
    /// A fault at this line.
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { origin: self.clone(), message: message.into() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

/// A fenced block that states cases.
#[derive(Clone, Debug)]
pub struct Example {
    /// The first word after the opening fence.
    pub language: String,
    /// The other words after the opening fence.
    pub attributes: Vec<String>,
    /// The lines between the fences.
    pub code: String,
    /// The clause in which it stands, or the code of its error page.
    pub owner: Option<Reference>,
    /// Where the opening fence stands.
    pub origin: Origin,
}

impl Example {
    /// The id of the case called `name`, and the clauses that it tests: the one in which it stands,
    /// then those of the comma-separated `cites`.
    pub(crate) fn identify(&self, name: &str, cites: &str) -> Result<(String, Vec<String>), Fault> {
        let mut clauses: Vec<String> = cites.split_terminator(',').map(str::to_owned).collect();
        if let Some(Reference::Clause(own)) = &self.owner {
            clauses.retain(|id| id != own);
            clauses.insert(0, own.clone());
        }
        let main_clause = clauses
            .first()
            .ok_or_else(|| self.origin.fault("an example outside a clause needs `cites=`"))?;
        let owner = self.owner.as_ref().map_or(main_clause.clone(), Reference::to_string);
        Ok((format!("{owner}/{name}"), clauses))
    }
}

/// The languages whose blocks state cases. Other blocks are part of their clause's text.
const EXAMPLE_LANGUAGES: [&str; 2] = ["rue", "ops"];

/// A stretch of a page that is more than Markdown.
#[derive(Clone, Debug)]
pub enum Mark {
    /// The marker of the page's clause with this index.
    Clause(usize),
    /// The page's example with this index, fences included.
    Example(usize),
    /// A cross-reference.
    Reference(Reference),
}

/// One Markdown file.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// Its path from the root of the checkout.
    pub path: String,
    /// Its first heading, such as `3.12 Floating-point types`.
    pub title: String,
    /// Its text, with LF line ends.
    pub text: String,
    /// Its clauses.
    pub clauses: Vec<Clause>,
    /// Its examples.
    pub examples: Vec<Example>,
    /// The markers, examples and references in `text`, in order and not overlapping.
    pub marks: Vec<(Range<usize>, Mark)>,
    pub(crate) faults: Vec<Fault>,
    line_starts: Vec<usize>,
}

impl Page {
    /// Reads every Markdown file under an embedded folder, whose path in the checkout is `root`.
    pub fn read_all(root: &str, folder: &Dir) -> Vec<Page> {
        let read = |entry: &DirEntry| match entry {
            DirEntry::Dir(folder) => Page::read_all(root, folder),
            DirEntry::File(file)
                if file.path().extension().is_some_and(|extension| extension == "md") =>
            {
                let path = format!("{root}/{}", file.path().display());
                vec![Page::read(&path, &String::from_utf8_lossy(file.contents()))]
            }
            DirEntry::File(_) => Vec::new(),
        };
        folder.entries().iter().flat_map(read).collect()
    }

    /// Reads one file. [`crate::Spec::faults`] reports what is wrong with it.
    pub fn read(path: &str, text: &str) -> Page {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let page = Page { path: path.to_owned(), line_starts, ..Page::default() };
        let mut reader = Reader { page, text: &text, in_clause: false, depth: 0, plain_until: 0 };
        for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            reader.event(event, range);
        }
        Page { text: text.clone(), ..reader.page }
    }

    /// The section number or error code with which the title opens.
    pub fn label(&self) -> &str {
        self.title.split([' ', ':']).next().unwrap_or_default()
    }

    /// The code that this page explains, if it is an error page.
    pub fn error_code(&self) -> Option<&str> {
        matches!(Reference::new(self.label()), Reference::Error(_)).then(|| self.label())
    }

    /// A stretch of the text, with each mark for which `replace` gives something replaced.
    pub fn rewrite(
        &self,
        stretch: Range<usize>,
        mut replace: impl FnMut(&Mark) -> Option<String>,
    ) -> String {
        let mut rewritten = String::new();
        let mut copied = stretch.start;
        for (range, mark) in self.marks.iter().filter(|(range, _)| stretch.contains(&range.start)) {
            if let Some(replacement) = replace(mark) {
                rewritten += &self.text[copied..range.start];
                rewritten += &replacement;
                copied = range.end;
            }
        }
        rewritten + &self.text[copied..stretch.end]
    }

    pub(crate) fn origin(&self, offset: usize) -> Origin {
        Origin {
            path: self.path.clone(),
            line: self.line_starts.partition_point(|&start| start <= offset),
        }
    }
}

struct Reader<'a> {
    page: Page,
    text: &'a str,
    in_clause: bool,
    /// How many blocks and spans are open.
    depth: usize,
    /// The end of the marker, title, link or code block being read, where nothing is a reference.
    plain_until: usize,
}

impl Reader<'_> {
    fn event(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(tag) => {
                self.start(&tag, range);
                self.depth += 1;
            }
            Event::End(end) => {
                self.depth -= 1;
                self.in_clause &= !matches!(end, TagEnd::Heading(_));
            }
            Event::Text(_) if range.start >= self.plain_until => {
                for (found, reference) in Reference::find_all(&self.text[range.clone()]) {
                    let found = range.start + found.start..range.start + found.end;
                    self.page.marks.push((found, Mark::Reference(reference)));
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag, range: Range<usize>) {
        let source = &self.text[range.clone()];
        if matches!(tag, Tag::Heading { .. } | Tag::Link { .. } | Tag::CodeBlock(_)) {
            self.plain_until = range.end;
        }
        let clause_text = match tag {
            Tag::Heading { level, .. } => {
                if *level == HeadingLevel::H1 && self.page.title.is_empty() {
                    self.page.title = source.trim_start_matches('#').trim().to_owned();
                }
                return;
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if self.example(info, range.clone()) => "",
            Tag::BlockQuote(_) => "",
            Tag::Paragraph if self.depth == 0 => {
                self.marker(range.clone()).map_or(source, |end| &self.text[end..range.end])
            }
            _ => source,
        };
        if let Some(clause) =
            self.page.clauses.last_mut().filter(|_| self.in_clause && self.depth == 0)
        {
            clause.range.end = range.end;
            if !clause.text.is_empty() && !clause_text.is_empty() {
                clause.text += "\n\n";
            }
            clause.text += clause_text.trim();
        }
    }

    /// Opens a clause if the paragraph's first line is `[ID CATEGORY]`, and gives that line's end.
    fn marker(&mut self, paragraph: Range<usize>) -> Option<usize> {
        let line = self.text[paragraph.clone()].lines().next()?.trim_end();
        let (id, category) = line.strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
        let (section, _) = id.split_once(':')?;
        let origin = self.page.origin(paragraph.start);
        if section != self.page.label() {
            self.page
                .faults
                .push(origin.fault(format!("{id} is not in section {}", self.page.label())));
        }
        let category = Category::from_name(category).unwrap_or_else(|| {
            self.page.faults.push(origin.fault(format!("`{category}` is not a category")));
            Category::Normative
        });
        let end = paragraph.start + line.len();
        self.page.marks.push((paragraph.start..end, Mark::Clause(self.page.clauses.len())));
        self.page.clauses.push(Clause {
            id: id.to_owned(),
            category,
            text: String::new(),
            origin,
            range: end..end,
        });
        self.in_clause = true;
        self.plain_until = end;
        Some(end)
    }

    /// Records the fenced block if it is an example.
    fn example(&mut self, info: &str, range: Range<usize>) -> bool {
        let mut words = info.split_whitespace().map(str::to_owned);
        let Some(language) = words.next().filter(|word| EXAMPLE_LANGUAGES.contains(&word.as_str()))
        else {
            return false;
        };
        let lines: Vec<&str> = self.text[range.clone()].lines().collect();
        let code = lines
            .get(1..lines.len() - 1)
            .unwrap_or_default()
            .iter()
            .map(|line| format!("{line}\n"))
            .collect();
        let clause =
            self.page.clauses.last().filter(|_| self.in_clause).map(|clause| clause.id.as_str());
        let owner = clause.or(self.page.error_code()).map(Reference::new);
        let origin = self.page.origin(range.start);
        self.page.marks.push((range, Mark::Example(self.page.examples.len())));
        self.page.examples.push(Example {
            language,
            attributes: words.collect(),
            code,
            owner,
            origin,
        });
        true
    }
}
