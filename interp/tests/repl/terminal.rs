//! The REPL on a pseudo-terminal, read as a terminal would show it.

use std::io::{Read, Write};
use std::path::Path;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use binade_interp::inspect::formats;
use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use vt100::{Color, Parser, Screen};

use crate::assert_has;

const COLUMNS: u16 = 80;
const CONTROL_C: &str = "\x03";
const CONTROL_D: &str = "\x04";
const CLEAR_SCREEN: &str = "\x0c";
const UP: &str = "\x1b[A";

struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    output: Receiver<Vec<u8>>,
    parser: Parser,
}

/// The text of the line that the cursor is on, up to the cursor.
fn before_cursor(screen: &Screen) -> String {
    let (row, column) = screen.cursor_position();
    screen.contents_between(row, 0, row, column)
}

/// The line editor turns bracketed paste on for as long as it reads.
fn is_at_prompt(screen: &Screen) -> bool {
    screen.bracketed_paste() && before_cursor(screen).ends_with("> ")
}

impl Terminal {
    fn start(rows: u16, home: &Path) -> Terminal {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(rows, COLUMNS)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_binade")).arg("repl").env_clear();
        let child = command.env("TERM", "xterm").env("HOME", home).spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), channel());
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = (&*reader).read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        let parser = Parser::new(rows.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
        let mut terminal = Terminal { pty, child, output, parser };
        terminal.press("", is_at_prompt);
        terminal
    }

    /// Presses keys, and gives the screen once it is as `is_ready` wants.
    fn press(&mut self, keys: &str, is_ready: impl Fn(&Screen) -> bool) -> String {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        while !is_ready(self.parser.screen()) {
            let bytes = self.output.recv_timeout(Duration::from_secs(60));
            let bytes = bytes
                .unwrap_or_else(|_| panic!("after {keys:?}:\n{}", self.parser.screen().contents()));
            self.parser.process(&bytes);
        }
        self.parser.screen().contents()
    }

    /// Presses keys again and again, until the screen has `text`.
    fn insist(&mut self, keys: &str, text: &str) {
        for _ in 0..300 {
            self.press(keys, |_| true);
            std::thread::sleep(Duration::from_millis(200));
            self.output.try_iter().for_each(|bytes| self.parser.process(&bytes));
            if self.parser.screen().contents().contains(text) {
                return;
            }
        }
        panic!("after {keys:?}:\n{}", self.parser.screen().contents());
    }

    /// Types a line at the top of a clear screen, without Enter.
    fn start_line(&mut self, line: &str) {
        self.press(CLEAR_SCREEN, |screen| is_at_prompt(screen) && screen.cursor_position().0 == 0);
        self.press(line, |screen| before_cursor(screen).ends_with(line));
    }

    /// Gives the screen once the line has been answered.
    fn enter(&mut self, line: &str) -> String {
        self.start_line(line);
        self.press("\r", is_at_prompt)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn three_puzzles_are_each_explained_on_one_screen() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(24, home.path());
    terminal.enter("let mut sum = 0.0; for _ in [0; 10_000] { sum += 0.1; }");
    let puzzles: [(&str, &[&str]); 3] = [
        (
            ":why 0.1 + 0.2 == 0.3",
            &["true answer  true", "computed     false", "+5.55e-17", "3.12:21"],
        ),
        (":why (1e16 + 1.0) - 1e16", &["true answer  1 (exact)", "Absorption:", "Cancellation:"]),
        (":why sum", &["true answer  1000 (exact)", "+1.59e-10", "Drift:", "of 10,000 rounded"]),
    ];
    for (question, parts) in puzzles {
        let screen = terminal.enter(question);
        assert!(screen.starts_with(&format!("> {question}\n")), "it has scrolled:\n{screen}");
        assert!((0..24).all(|row| !terminal.parser.screen().row_wrapped(row)), "{screen}");
        assert_has(&screen, parts);
    }
}

#[test]
fn every_format_is_listed_and_the_direction_changes_a_quotient() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(60, home.path());
    let screen = terminal.enter(":formats 0.1");
    for (name, _) in formats() {
        assert_has(&screen, &[&format!("\n{name} ")]);
    }
    assert_has(&terminal.enter("1.0 / 3.0"), &["0.3333333333333333: f64"]);
    terminal.enter(":round up");
    assert_has(&terminal.enter("1.0 / 3.0"), &["up> ", "0.33333333333333337: f64"]);
}

#[test]
fn a_trap_and_an_interrupted_loop_leave_bindings_intact() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(24, home.path());
    terminal.enter("let mut x = 1.5");
    assert_has(&terminal.enter("x = 2.0; 1 / 0"), &["error: division by zero"]);

    terminal.start_line("@dbg(6 * 7); loop { x += 1.0; }");
    terminal.press("\r", |screen| screen.contents().contains("42"));
    assert_has(&terminal.press(CONTROL_C, is_at_prompt), &["interrupted"]);

    // `:why` shows no output, so Ctrl-C is pressed until the loop has begun and is stopped.
    terminal.start_line(":why loop { x += 1.0; }");
    terminal.press("\r", |screen| !screen.bracketed_paste());
    terminal.insist(CONTROL_C, "interrupted");
    // A Ctrl-C too many discards what is typed with it.
    terminal.insist("x\r", "1.5: f64");
}

#[test]
fn lines_are_joined_completed_coloured_and_remembered() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(24, home.path());
    terminal.start_line("fn halve(x: f64) -> f64 {");
    assert_ne!(
        terminal.parser.screen().cell(0, 2).unwrap().fgcolor(),
        Color::Default,
        "`fn` has no colour"
    );
    terminal.press("\rx / 2.0\r}\r", |screen| {
        is_at_prompt(screen) && screen.contents().contains("defined halve")
    });
    terminal.press("hal\t", |screen| before_cursor(screen) == "> halve");
    terminal
        .press("(3.0)\r", |screen| is_at_prompt(screen) && screen.contents().contains("1.5: f64"));
    terminal.press("1 + 1\rhalve(3.0) + 1.0\r", |screen| {
        is_at_prompt(screen) && screen.contents().contains("2.5: f64")
    });
    terminal.press(CONTROL_D, |screen| !screen.bracketed_paste());
    assert!(terminal.child.wait().unwrap().success());

    Terminal::start(24, home.path())
        .press(UP, |screen| before_cursor(screen).ends_with("(3.0) + 1.0"));
}
