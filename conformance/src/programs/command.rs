//! Runs one command line to its end, within limits of time and output.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::implementation::Observation;
use crate::process::{Process, shell};
use crate::session::is_interrupted;

/// The most that one command may write to either stream.
const OUTPUT_LIMIT: u64 = 4 << 20;

/// What the standard error of a compiler or interpreter holds when it has itself gone wrong.
const SIGNS_OF_A_CRASH: [&str; 6] = [
    "panicked at",
    "internal compiler error",
    "E9000",
    "Traceback (most recent call last)",
    "Segmentation fault",
    "Exception in thread",
];

/// A command that ended by itself, and did not crash.
pub struct Finished {
    pub status: u8,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// The observation of a program that ran.
    pub fn ran(self) -> Observation {
        Observation::Ran {
            stdout: self.stdout,
            stderr: self.stderr,
            status: self.status,
            trap: None,
        }
    }
}

/// `path`, as one word of a command line.
pub fn quote(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("a path has no NUL").into_owned()
}

/// Runs `line` in a shell. Nothing that it starts is left running.
pub fn run(line: &str, stdin: &str, timeout: Duration) -> Result<Finished, Observation> {
    let mut command = shell(line);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = Process::start(command)
        .map_err(|error| Observation::Missing(format!("cannot start `{line}`: {error}")))?;
    let (mut input, stdin) = (process.0.stdin().take().expect("it is piped"), stdin.to_owned());
    if !stdin.is_empty() {
        // A program need not read its input.
        thread::spawn(move || input.write_all(stdin.as_bytes()));
    } else {
        drop(input);
    }
    let (sender, receiver) = mpsc::channel();
    let streams: [Box<dyn Read + Send>; 2] = [
        Box::new(process.0.stdout().take().expect("it is piped")),
        Box::new(process.0.stderr().take().expect("it is piped")),
    ];
    for (index, stream) in streams.into_iter().enumerate() {
        let sender = sender.clone();
        thread::spawn(move || {
            let mut bytes = Vec::new();
            // What was read before an error still counts, and so does a send that nobody waits for.
            let _ = stream.take(OUTPUT_LIMIT).read_to_end(&mut bytes);
            let _ = sender.send((index, bytes));
        });
    }

    let (started, mut texts, mut status) = (Instant::now(), [None, None], None);
    while status.is_none() || texts.contains(&None) {
        let patience = Duration::from_micros(if texts.contains(&None) { 20_000 } else { 100 });
        if let Ok((index, bytes)) = receiver.recv_timeout(patience) {
            if bytes.len() as u64 == OUTPUT_LIMIT {
                return Err(Observation::Stopped(format!(
                    "stopped after {} MiB of output",
                    OUTPUT_LIMIT >> 20
                )));
            }
            texts[index] = Some(String::from_utf8_lossy(&bytes).into_owned());
        }
        if status.is_none()
            && let Ok(Some(ended)) = process.0.try_wait()
        {
            // What it left in the background may hold the streams open.
            let _ = process.0.start_kill();
            status = Some(ended);
        }
        if started.elapsed() > timeout || is_interrupted() {
            return Err(Observation::Stopped(format!("stopped after {timeout:?} with no end")));
        }
    }
    let [stdout, stderr] = texts.map(Option::unwrap_or_default);
    finished(status.expect("the loop has seen it"), stdout, stderr)
}

fn finished(status: ExitStatus, stdout: String, stderr: String) -> Result<Finished, Observation> {
    // A shell reports 127 and 126 for a command that it cannot find or run, and 128 and more for a signal.
    match status.code() {
        Some(126 | 127) if stderr.starts_with("sh:") => Err(Observation::Missing(stderr)),
        Some(code) if !SIGNS_OF_A_CRASH.iter().any(|sign| stderr.contains(sign)) => {
            Ok(Finished { status: code as u8, stdout, stderr })
        }
        _ => Err(Observation::Crashed(format!("crashed ({status}): {stderr}"))),
    }
}
