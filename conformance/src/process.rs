//! Starting an implementation under test, so that nothing of it outlives its turn.

use std::io;
use std::process::Command;

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A shell that runs the command line `line`.
pub fn shell(line: &str) -> Command {
    let (program, option) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(program);
    command.args([option, line]);
    command
}

/// A process in a group of its own. Dropping it kills the whole group.
pub struct Process(pub Box<dyn ChildWrapper>);

impl Process {
    /// Starts `command`.
    ///
    /// # Errors
    ///
    /// If it cannot be started.
    pub fn start(command: Command) -> io::Result<Process> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        command.spawn().map(Process)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the group is gone already.
        let _ = self.0.start_kill();
        let _ = self.0.wait();
    }
}
