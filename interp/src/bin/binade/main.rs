//! The `binade` command.

mod arguments;
mod terminal;

use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use arguments::{Cli, Command, ErrorFormat, Interactive, Source};
use binade_interp::repl::{Lines, Repl, Status, explanation};
use binade_interp::why::Recorder;
use binade_interp::{
    Disk, Loader, Options, Outcome, Preview, Program, Rejection, Style, Trap, limits,
};
use clap::{CommandFactory, Parser};
use rustyline::error::ReadlineError;

const REJECTED: u8 = 1;
const BAD_USAGE: u8 = 2;
/// What a shell reports for a program that a closed pipe has ended: 128 and the number of SIGPIPE.
const PIPE_CLOSED: u8 = 141;

impl Interactive {
    fn start(&self) -> Repl<'static> {
        let mut repl = Repl::new(&Disk, if has_colours() { Style::Coloured } else { Style::Plain });
        repl.settings().options = self.machine.options();
        repl.settings().preview =
            if self.strict { Preview::Off } else { self.preview.unwrap_or(Preview::Formats) };
        repl
    }
}

impl Source {
    /// What `compile` makes of the file, or the exit status after saying why there is nothing.
    fn compiled<T>(
        &self,
        compile: impl FnOnce(Vec<u8>, Preview) -> Result<T, Rejection>,
    ) -> Result<T, u8> {
        let bytes = Disk.read(&self.file).map_err(|error| {
            fail(BAD_USAGE, &format!("error: cannot read {}: {error}", self.file.display()))
        })?;
        compile(bytes, self.preview.unwrap_or_default()).map_err(|rejection| {
            match self.error_format {
                ErrorFormat::Text => fail(REJECTED, &rejection.to_text(Style::Coloured)),
                ErrorFormat::Json => fail(REJECTED, &rejection.to_json()),
            }
        })
    }

    fn program(&self) -> Result<Program, u8> {
        self.compiled(|bytes, preview| Program::compile_with(&self.file, bytes, &Disk, preview))
    }
}

/// Writes to stderr, without colours unless it is a terminal, and gives `status`.
fn fail(status: u8, message: &str) -> u8 {
    // If stderr is closed there is nobody to tell.
    let _ = writeln!(anstream::stderr(), "{}", message.trim_end());
    status
}

fn has_colours() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

fn program_output() -> impl Write {
    let stdout = io::stdout().lock();
    // With no room in the buffer, a terminal gets each line as it is printed.
    BufWriter::with_capacity(if stdout.is_terminal() { 0 } else { 1 << 16 }, stdout)
}

fn run(source: &Source, options: Options, is_traced: bool) -> io::Result<u8> {
    let (mut output, mut recorder) = (program_output(), Recorder::default());
    let ran = if is_traced {
        let observer = &mut |event| recorder.observe(&event);
        source.compiled(|bytes, preview| {
            Program::trace(&source.file, bytes, &Disk, preview, options, &mut output, observer)
        })
    } else {
        source.program().map(|program| {
            let outcome = program.run(options, &mut output);
            (program, outcome)
        })
    };
    let (program, outcome) = match ran {
        Ok((program, outcome)) => (program, outcome?),
        Err(status) => return Ok(status),
    };
    output.flush()?;
    if is_traced {
        fail(0, &format!("\n{}", recorder.to_text(program.sources(), Style::Coloured)));
    }
    Ok(match outcome {
        Outcome::Exited(status) => status,
        Outcome::Trapped(trapped) if io::stderr().is_terminal() => {
            fail(Trap::STATUS, &trapped.diagnostic().to_text(program.sources(), Style::Coloured))
        }
        // Another program gets the one line that 8.1:1 promises, byte for byte.
        Outcome::Trapped(trapped) => {
            writeln!(io::stderr(), "{}", trapped.message).map_or(Trap::STATUS, |()| Trap::STATUS)
        }
        Outcome::OutOfSteps => unreachable!("no limit was set"),
    })
}

/// Runs one entry, with its results on stdout and its errors and notes on stderr.
fn answer(repl: &mut Repl, input: &str) -> io::Result<Status> {
    let mut output = program_output();
    let (status, remarks) = repl.enter_apart(input, &mut output)?;
    output.flush()?;
    if !remarks.is_empty() {
        fail(0, &remarks);
    }
    Ok(status)
}

fn exit_status(status: Status) -> u8 {
    match status {
        Status::Done => 0,
        Status::Failed => REJECTED,
        Status::Trapped => Trap::STATUS,
        Status::Quit(status) => status,
    }
}

fn eval(mut repl: Repl, entries: &[String]) -> io::Result<u8> {
    let mut statuses = entries.iter().map(|entry| answer(&mut repl, entry));
    statuses
        .find(|status| !matches!(status, Ok(Status::Done)))
        .map_or(Ok(0), |status| status.map(exit_status))
}

/// Answers each entry on stdin, and goes on after one that fails, as at a terminal.
fn script(mut repl: Repl) -> io::Result<u8> {
    let (mut lines, mut stdin) = (Lines::default(), io::stdin().lock());
    loop {
        let mut line = Vec::new();
        if let Err(error) =
            stdin.by_ref().take(limits::SOURCE_BYTES as u64 + 1).read_until(b'\n', &mut line)
        {
            return Ok(fail(BAD_USAGE, &format!("error: cannot read standard input: {error}")));
        } else if line.len() > limits::SOURCE_BYTES {
            return Ok(fail(
                REJECTED,
                &format!("error: a line is longer than {} bytes", limits::SOURCE_BYTES),
            ));
        }
        if line.is_empty() {
            return Ok(if let Status::Quit(status) = answer(&mut repl, &lines.finish())? {
                status
            } else {
                0
            });
        }
        // A line ends at LF, CRLF or CR, as it does in a file.
        for line in String::from_utf8_lossy(&line)
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .split_inclusive('\n')
        {
            if let Some(entry) = lines.push(line, &repl)
                && let Status::Quit(status) = answer(&mut repl, &entry)?
            {
                return Ok(status);
            }
        }
    }
}

fn main() -> ExitCode {
    let status = match Cli::parse().command {
        Command::Repl(settings) if io::stdin().is_terminal() => {
            match terminal::converse(settings.start()) {
                Ok(status) => Ok(status),
                Err(ReadlineError::Io(error)) => Err(error),
                Err(error) => Ok(fail(1, &format!("error: cannot use the terminal: {error}"))),
            }
        }
        Command::Repl(settings) => script(settings.start()),
        Command::Eval { first, rest, settings } => {
            eval(settings.start(), &[vec![first], rest].concat())
        }
        Command::Run { source, machine, trace } => run(&source, machine.options(), trace),
        Command::Check(source) => Ok(source.program().err().unwrap_or(0)),
        Command::Explain { topic } => match explanation(&topic) {
            Ok(text) => io::stdout().write_all(text.as_bytes()).map(|()| 0),
            Err(message) => Ok(fail(BAD_USAGE, &format!("error: {message}"))),
        },
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it is given memory to write to.
            let mut text = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "binade", &mut text);
            io::stdout().write_all(&text).map(|()| 0)
        }
    };
    ExitCode::from(status.unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => PIPE_CLOSED,
        _ => fail(1, &format!("error: cannot write to standard output: {error}")),
    }))
}
