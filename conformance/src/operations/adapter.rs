//! Talking to an adapter: sending ahead, and surviving whatever it does.

use std::fmt;
use std::io::{Read, Write};
use std::process::Stdio;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::protocol::excerpt;
use crate::process::{Process, shell};
use crate::session::{is_interrupted, lock};

/// The most bytes in a reply: room for a million places after the point.
const LONGEST_REPLY: usize = 2 << 20;
/// How often a wait looks out for Ctrl-C.
const TICK: Duration = Duration::from_millis(20);

/// What an adapter did in place of replying.
#[derive(Clone, Debug)]
pub enum Mishap {
    /// It ended, as described.
    Crash(String),
    Hang(Duration),
    /// It wrote a line that does not belong, or left one out.
    Stray(String),
}

impl fmt::Display for Mishap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Mishap::Crash(ending) => write!(formatter, "the adapter ended {ending}"),
            Mishap::Hang(timeout) => write!(formatter, "no reply within {timeout:?}"),
            Mishap::Stray(what) => write!(formatter, "the adapter wrote {what}"),
        }
    }
}

/// One running process. A thread serves each of its pipes, so that none can block the run.
struct Adapter {
    process: Process,
    input: Sender<String>,
    output: Receiver<Vec<u8>>,
    /// The end of what it wrote to stderr.
    complaints: Arc<Mutex<Vec<u8>>>,
    received: Vec<u8>,
    /// How much of `received` has been read.
    taken: usize,
    syncs: u64,
    timeout: Duration,
}

/// Hands each piece of `pipe` to `take`, in a thread, until the pipe ends or `take` says false.
fn drain(
    mut pipe: impl Read + Send + 'static,
    mut take: impl FnMut(&[u8]) -> bool + Send + 'static,
) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while pipe.read(&mut buffer).is_ok_and(|count| count > 0 && take(&buffer[..count])) {}
    });
}

impl Adapter {
    fn start(command: &str, timeout: Duration) -> Result<Adapter> {
        let mut line = shell(command);
        line.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process =
            Process::start(line).with_context(|| format!("cannot start `{command}`"))?;
        let (input, requests) = mpsc::channel::<String>();
        let (replies, output) = mpsc::sync_channel(16);
        let complaints = Arc::<Mutex<Vec<u8>>>::default();
        let (mut stdin, kept) = (process.0.stdin().take().expect("piped"), complaints.clone());
        thread::spawn(move || {
            requests.iter().try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        drain(process.0.stdout().take().expect("piped"), move |bytes| {
            replies.send(bytes.to_vec()).is_ok()
        });
        drain(process.0.stderr().take().expect("piped"), move |bytes| {
            let mut kept = lock(&kept);
            kept.extend(bytes);
            let excess = kept.len().saturating_sub(300);
            kept.drain(..excess);
            true
        });
        let mut adapter = Adapter {
            process,
            input,
            output,
            complaints,
            received: Vec::new(),
            taken: 0,
            syncs: 0,
            timeout,
        };
        match adapter.exchange(&[""], &mut String::new()) {
            Ok(()) => Ok(adapter),
            Err(mishap @ Mishap::Crash(_)) => bail!("`{command}` does not run: {mishap}"),
            Err(mishap) => bail!(
                "`{command}` must echo the line `sync 1` and flush its output, but got this far: {mishap}"
            ),
        }
    }

    fn ending(&mut self) -> Mishap {
        // The pipes close a moment before the status and the last of stderr can be had.
        let (deadline, mut status) = (Instant::now() + 25 * TICK, None);
        while (status.is_none() || Arc::strong_count(&self.complaints) > 1)
            && Instant::now() < deadline
        {
            thread::sleep(Duration::from_millis(1));
            status = self.process.0.try_wait().ok().flatten();
        }
        let how = status.map_or("its output".to_owned(), |status| format!("({status})"));
        let complaints = lock(&self.complaints);
        Mishap::Crash(match excerpt(String::from_utf8_lossy(&complaints).trim()) {
            said if said.is_empty() => how,
            said => format!("{how}, saying: {said}"),
        })
    }

    /// Appends the next line that is not blank to `out`, trimmed, without its end.
    fn read_line(&mut self, out: &mut String) -> Result<(), Mishap> {
        let mut waiting_since = None;
        loop {
            let unread = &self.received[self.taken..];
            if let Some(length) = memchr::memchr(b'\n', unread) {
                let line = unread[..length].trim_ascii();
                self.taken += length + 1;
                match str::from_utf8(line) {
                    Ok("") => continue,
                    Ok(line) => *out += line.trim_start_matches('\u{feff}'),
                    Err(_) => *out += &String::from_utf8_lossy(line),
                }
                return Ok(());
            } else if unread.len() > LONGEST_REPLY {
                return Err(Mishap::Stray("a line of more than 2 MiB".to_owned()));
            } else if waiting_since.get_or_insert_with(Instant::now).elapsed() > self.timeout
                || is_interrupted()
            {
                return Err(Mishap::Hang(self.timeout));
            }
            match self.output.recv_timeout(TICK) {
                Ok(bytes) => {
                    self.received.drain(..std::mem::take(&mut self.taken));
                    self.received.extend(bytes);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.ending()),
            }
        }
    }

    /// Sends each group of lines with a `sync` after it. Appends the replies of those that are answered in full.
    fn exchange(&mut self, groups: &[&str], replies: &mut String) -> Result<(), Mishap> {
        let syncs: Vec<String> =
            (1..=groups.len() as u64).map(|step| format!("sync {}", self.syncs + step)).collect();
        self.syncs += groups.len() as u64;
        // If the writer has gone, so has the process, which reading will show.
        let _ = self.input.send(
            groups
                .iter()
                .zip(&syncs)
                .flat_map(|(group, sync)| [group, sync.as_str(), "\n"])
                .collect(),
        );
        for (group, sync) in groups.iter().zip(syncs) {
            let start = replies.len();
            let count = memchr::memchr_iter(b'\n', group.as_bytes()).count();
            self.read_group(count, &sync, replies).inspect_err(|_| replies.truncate(start))?;
        }
        Ok(())
    }

    fn read_group(&mut self, count: usize, sync: &str, replies: &mut String) -> Result<(), Mishap> {
        let mut start = replies.len();
        for _ in 0..count {
            start = replies.len();
            self.read_line(replies)?;
            if replies[start..] == *sync {
                return Err(Mishap::Stray("no reply".to_owned()));
            }
            replies.push('\n');
        }
        let mut echo = String::new();
        self.read_line(&mut echo)?;
        match replies[start..].trim_end() {
            _ if echo == sync => Ok(()),
            "" => Err(Mishap::Stray(format!("`{}`", excerpt(&echo)))),
            last => {
                Err(Mishap::Stray(format!("`{}` and then `{}`", excerpt(last), excerpt(&echo))))
            }
        }
    }

    /// Ends its input, and gives it a moment to tidy up before it is killed.
    fn close(self) {
        drop(self.input);
        let _ = self.output.recv_timeout(10 * TICK);
    }
}

/// An adapter's command, and the trouble that its processes have given.
pub struct Target<'a> {
    pub command: &'a str,
    timeout: Duration,
    hangs: AtomicU32,
    restarts: AtomicU32,
    last_mishap: Mutex<Option<Mishap>>,
}

impl<'a> Target<'a> {
    pub fn new(command: &'a str, timeout: Duration) -> Target<'a> {
        Target { command, timeout, hangs: 0.into(), restarts: 0.into(), last_mishap: None.into() }
    }

    /// The last mishap, if there have been so many that going on would take hours.
    pub fn hopeless(&self) -> Option<Mishap> {
        let is_hopeless = self.hangs.load(Relaxed) >= 12 || self.restarts.load(Relaxed) >= 1000;
        is_hopeless.then(|| lock(&self.last_mishap).clone())?
    }
}

/// One worker's connection, which starts a process whenever it needs one.
pub struct Link<'a> {
    pub target: &'a Target<'a>,
    adapter: Option<Adapter>,
    /// After a mishap each request gets its own `sync`, so that the next one shows its cause.
    is_wary: bool,
    /// A mishap that did not happen again when its request was sent alone.
    pub passing_mishap: Option<Mishap>,
}

impl<'a> Link<'a> {
    pub fn new(target: &'a Target<'a>) -> Link<'a> {
        Link { target, adapter: None, is_wary: false, passing_mishap: None }
    }

    fn exchange(&mut self, groups: &[&str], replies: &mut String) -> Result<Option<Mishap>> {
        let target = self.target;
        let mut adapter = self
            .adapter
            .take()
            .map_or_else(|| Adapter::start(target.command, target.timeout), Ok)?;
        let mishap = adapter.exchange(groups, replies).err();
        ensure!(!is_interrupted(), "interrupted");
        match &mishap {
            None => self.adapter = Some(adapter),
            Some(mishap) => {
                self.is_wary = true;
                target.restarts.fetch_add(1, Relaxed);
                target.hangs.fetch_add(matches!(mishap, Mishap::Hang(_)).into(), Relaxed);
                *lock(&target.last_mishap) = Some(mishap.clone());
            }
        }
        Ok(mishap)
    }

    /// Makes the next request go to a new process.
    pub fn restart(&mut self) {
        if let Some(adapter) = self.adapter.take() {
            adapter.close();
        }
    }

    /// The reply of a new process to one request.
    pub fn ask_alone(&mut self, request: &str) -> Result<Result<String, Mishap>> {
        self.restart();
        let mut reply = String::new();
        let mishap = self.exchange(&[&format!("{request}\n")], &mut reply)?;
        Ok(mishap.map_or(Ok(reply.trim_end().to_owned()), Err))
    }

    /// The replies to `requests`, a line each. They stop short at a request that meets with a mishap
    /// even when it is sent alone, or when the target is hopeless.
    pub fn ask(&mut self, requests: &str) -> Result<(String, Option<Mishap>)> {
        let mut replies = String::new();
        if !self.is_wary {
            let Some(mishap) = self.exchange(&[requests], &mut replies)? else {
                return Ok((replies, None));
            };
            self.passing_mishap = Some(mishap);
        }
        let requests: Vec<&str> = requests.split_inclusive('\n').collect();
        while self.target.hopeless().is_none()
            && let Some(mishap) =
                self.exchange(&requests[replies.lines().count()..], &mut replies)?
        {
            match self.ask_alone(requests[replies.lines().count()].trim_end())? {
                Ok(reply) => replies.extend([&reply, "\n"]),
                Err(mishap) => {
                    self.passing_mishap = None;
                    return Ok((replies, Some(mishap)));
                }
            }
            self.passing_mishap = Some(mishap);
        }
        Ok((replies, None))
    }
}

impl Drop for Link<'_> {
    fn drop(&mut self) {
        self.restart();
    }
}
