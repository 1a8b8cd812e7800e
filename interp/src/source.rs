//! Source files, places in them, and where they come from.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::{Index, Range};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::limits;

/// Gives the bytes of a program's files.
pub trait Loader {
    /// The contents of the file at `path`.
    ///
    /// # Errors
    ///
    /// If there is no such file, or it cannot be read.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// Reads files from the file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Loader for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // One byte past the limit is enough to refuse a file, even an endless one.
        let mut bytes = Vec::new();
        File::open(path)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl<S: std::hash::BuildHasher> Loader for HashMap<PathBuf, String, S> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into_bytes())
    }
}

/// Names a file in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(crate) u32);

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    pub(crate) fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// The bytes, as an index into the file's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One file of a program.
#[derive(Debug)]
pub struct SourceFile {
    /// Its path, as the user would write it.
    pub path: PathBuf,
    /// Its text.
    pub text: Rc<str>,
    /// Whether it is part of the standard library.
    pub in_std: bool,
}

/// A line and a column, both counted from 1. A column is one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl SourceFile {
    /// Where the line that holds the byte at `offset` starts. A line ends at LF, CRLF or CR.
    pub(crate) fn line_start(&self, offset: usize) -> usize {
        let mark = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text[..offset].rfind(['\n', '\r']).map_or(mark.min(offset), |end| end + 1)
    }

    /// The position of the byte at `offset`.
    pub fn position(&self, offset: usize) -> Position {
        let before = &self.text[..offset];
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Position { line, column: 1 + before[self.line_start(offset)..].chars().count() }
    }
}

/// The files that a program was read from.
#[derive(Debug, Default)]
pub struct Sources(Vec<SourceFile>);

impl Sources {
    pub(crate) fn add(&mut self, file: SourceFile) -> FileId {
        self.0.push(file);
        FileId(self.0.len() as u32 - 1)
    }

    /// The text that `span` covers.
    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }

    /// The position at which `span` starts.
    pub fn position(&self, span: Span) -> Position {
        self[span.file].position(span.start as usize)
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.0[id.0 as usize]
    }
}
