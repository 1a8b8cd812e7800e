//! A program's standard output, handed on line by line so that a page shows it as it comes.

use std::io::{self, Write};

/// More than a page can usefully hold. A program that passes either is stopped.
const LINES: usize = 10_000;
const BYTES: usize = 1_000_000;

pub struct Output<'a> {
    show: &'a dyn Fn(&str),
    /// What has been written of the last line.
    pending: Vec<u8>,
    lines: usize,
    bytes: usize,
}

impl Output<'_> {
    /// Gives `show` all that `write` writes, in whole lines until the end.
    pub fn gather<T>(
        show: &dyn Fn(&str),
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut output = Output { show, pending: Vec::new(), lines: 0, bytes: 0 };
        let result = write(&mut output);
        output.show(output.pending.len());
        result
    }

    fn show(&mut self, length: usize) {
        if length > 0 {
            (self.show)(&String::from_utf8_lossy(self.pending.drain(..length).as_slice()));
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len();
        if self.lines >= LINES || self.bytes > BYTES {
            return Err(io::Error::other("stopped: a page shows at most 10,000 lines, or 1 MB"));
        }
        self.lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
        self.pending.extend(bytes);
        if let Some(unended) = bytes.iter().rev().position(|&byte| byte == b'\n') {
            self.show(self.pending.len() - unended);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
