//! `conformance serve`: the library, behind the line protocol.

use std::io::{self, BufRead, BufReader, Read, Write};

use anyhow::{Result, ensure};
use binade_softfloat::catalogue::{self, Value};

use super::protocol::{Head, Request};

/// The most bytes in a request.
const LONGEST_REQUEST: u64 = 64 << 20;

/// Answers requests one at a time.
#[derive(Default)]
pub struct Server {
    preset: Option<String>,
    /// The last head, and its text with the space after it. Most requests repeat it.
    last: Option<(String, Head)>,
}

impl Server {
    /// A server that takes `preset` where a request names none.
    ///
    /// # Errors
    ///
    /// If it is no preset.
    pub fn under(preset: &str) -> anyhow::Result<Server> {
        super::options::check_preset(preset)?;
        Ok(Server { preset: Some(preset.to_owned()), last: None })
    }

    /// Appends the reply to `line`, without a line end.
    pub fn answer(&mut self, line: &str, out: &mut String) {
        let start = out.len();
        let Err(error) = self.try_answer(line, out) else { return };
        out.truncate(start);
        match error.downcast_ref() {
            Some(catalogue::Error::Unsupported) => *out += "unsupported",
            _ => *out += &format!("error {error:#}"),
        }
    }

    /// Answers each line of `input` until it ends. Replies are flushed whenever it runs dry.
    ///
    /// # Errors
    ///
    /// If reading or writing fails.
    pub fn serve(&mut self, input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        let mut input = BufReader::with_capacity(1 << 16, input);
        let (mut bytes, mut replies) = (Vec::new(), String::new());
        while input.by_ref().take(LONGEST_REQUEST).read_until(b'\n', &mut bytes)? > 0 {
            if bytes.len() as u64 == LONGEST_REQUEST && !bytes.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                replies += "error a request must be shorter than 64 MiB\n";
            } else {
                match str::from_utf8(&bytes)
                    .map(|line| line.trim_start_matches('\u{feff}').trim_ascii())
                {
                    Ok("") => {}
                    Ok(line) => {
                        self.answer(line, &mut replies);
                        replies.push('\n');
                    }
                    Err(_) => replies += "error a request must be UTF-8\n",
                }
            }
            bytes.clear();
            if !input.buffer().contains(&b'\n') || replies.len() > 1 << 16 {
                output.write_all(replies.as_bytes())?;
                output.flush()?;
                replies.clear();
            }
        }
        Ok(())
    }

    fn try_answer(&mut self, line: &str, out: &mut String) -> Result<()> {
        let known =
            self.last.as_ref().and_then(|(text, head)| Some((*head, line.strip_prefix(text)?)));
        let request = match known {
            Some((head, operands)) => Request::after(head, operands.split_ascii_whitespace())?,
            None if line.split_ascii_whitespace().next() == Some("sync") => {
                *out += line;
                return Ok(());
            }
            None => self.read(line)?,
        };
        let (outcome, start) = (request.apply(request.head.env)?, out.len());
        request.head.write_reply(&outcome, out);
        // The library abbreviates text that it cannot work out.
        let is_cut =
            matches!(outcome.values(), [Value::Printed(_)]) && out[start..].contains("...");
        ensure!(!is_cut, binade_softfloat::PrintError::TooLong);
        Ok(())
    }

    fn read<'a>(&mut self, line: &'a str) -> Result<Request<'a>> {
        let mut words = line.split_ascii_whitespace();
        let named: Vec<&str> = words.clone().take(3).collect();
        let mut head = Head::read(&mut words)?;
        if let Some(preset) = self.preset.as_ref().filter(|_| !head.is_pinned) {
            head = Head::new(head.call, &format!("{},{preset}", named[2]))?;
        }
        self.last = Some((named.join(" ") + " ", head));
        Request::after(head, words)
    }
}
