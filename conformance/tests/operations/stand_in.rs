//! Adapters for the tests. Each is this test program, run again with a role to play.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, Write};

use binade_conformance::operations::Server;

use crate::{accuracy, crates, faults, mishaps};

/// The command of the adapter that plays `role`, or several split by spaces. Its replies go around the test harness, by descriptor 3.
pub fn command(role: &str) -> String {
    let program = std::env::current_exe().unwrap();
    format!(
        "ROLE='{role}' exec '{}' --exact stand_in::play --ignored --nocapture 3>&1 >/dev/null",
        program.display()
    )
}

/// One request, and the means to answer it rightly or wrongly.
pub struct Asked<'a> {
    pub operation: &'a str,
    pub format: &'a str,
    pub behavior: &'a str,
    pub operands: &'a [&'a str],
    /// How many requests this process has had before.
    pub earlier: u64,
}

/// The library's reply.
pub fn reply(request: &str) -> String {
    let mut reply = String::new();
    Server::default().answer(request, &mut reply);
    reply
}

/// The library's result, without its flags.
pub fn result(request: &str) -> String {
    reply(request).split(' ').next().unwrap().to_owned()
}

impl Asked<'_> {
    /// The right reply under another behaviour.
    pub fn under(&self, behavior: &str) -> String {
        reply(&format!("{} {} {behavior} {}", self.operation, self.format, self.operands.join(" ")))
    }

    /// The right reply to other operands.
    pub fn with(&self, operands: &str) -> String {
        reply(&format!("{} {} {} {operands}", self.operation, self.format, self.behavior))
    }

    pub fn right(&self) -> String {
        self.under(self.behavior)
    }

    /// The right result and flags.
    pub fn parts(&self) -> Option<(u128, u8)> {
        let reply = self.right();
        let (result, flags) = reply.split_once(' ')?;
        Some((u128::from_str_radix(result, 16).ok()?, u8::from_str_radix(flags, 16).ok()?))
    }

    pub fn bits(&self, index: usize) -> u128 {
        u128::from_str_radix(self.operands[index], 16).unwrap()
    }
}

/// Gives a reply in place of the right one, or `None` to leave it.
pub type Wrapper = fn(&Asked) -> Option<String>;

/// Serves the library, but for the requests that start with the prefix of a wrapper.
fn serve_wrapped(wrappers: &[(&str, Wrapper)], output: File) -> io::Result<()> {
    let (mut output, mut server, mut reply) =
        (BufWriter::new(output), Server::default(), String::new());
    for (earlier, line) in (0..).zip(io::stdin().lock().lines()) {
        let line = line?;
        let wrapper = wrappers.iter().find(|(prefix, _)| line.starts_with(prefix));
        let wrapped =
            wrapper.and_then(|(prefix, wrapper)| match line.split(' ').collect::<Vec<_>>()[..] {
                // A planted fault is in the plain operation, and leaves the options alone.
                [_, _, behavior, ..] if behavior.contains(',') && !prefix.is_empty() => None,
                [operation, format, behavior, ref operands @ ..] => {
                    wrapper(&Asked { operation, format, behavior, operands, earlier })
                }
                _ => None,
            });
        reply.clear();
        match wrapped {
            Some(wrapped) => reply += &wrapped,
            None => server.answer(&line, &mut reply),
        }
        writeln!(output, "{reply}")?;
        if line.starts_with("sync") {
            output.flush()?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "the other tests run it, as their adapter"]
fn play() -> io::Result<()> {
    let Ok(role) = std::env::var("ROLE") else { return Ok(()) };
    let output = File::options().write(true).open("/dev/fd/3")?;
    let faults = faults::all().map(|fault| (fault.name, fault.prefix, fault.wrapper));
    let wrappers: Vec<_> = faults
        .chain([mishaps::ROLES, accuracy::ROLES].concat())
        .filter(|(name, ..)| role.split(' ').any(|role| role == *name))
        .map(|(_, prefix, wrapper)| (prefix, wrapper))
        .collect();
    match &*role {
        "half" => crates::serve(crates::half, output),
        "apfloat" => crates::serve(crates::apfloat, output),
        "pxfm" => crates::serve(crates::pxfm, output),
        _ if wrappers.is_empty() => Server::under(&role).unwrap().serve(io::stdin().lock(), output),
        _ => serve_wrapped(&wrappers, output),
    }
}
