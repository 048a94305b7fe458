//! An empty folder in which to run the command.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    path::PathBuf,
    process::{self, Child, ChildStdout, Stdio},
};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

/// How a command ended.
pub struct Ended {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A command that is under way. It is killed if a test leaves it so.
pub struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
    printed: String,
}

impl Running {
    /// Starts a command, and waits until it has printed `cue`. A report opens only once signals are listened for.
    pub fn until(mut command: process::Command, cue: &str) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut running = Self { child, output, printed: String::new() };
        running.read_until(cue);
        running
    }

    pub fn read_until(&mut self, cue: &str) {
        let from = self.printed.len();
        while !self.printed[from..].contains(cue) {
            assert_ne!(self.output.read_line(&mut self.printed).unwrap(), 0, "{cue:?} in {}", self.printed);
        }
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: i32) {
        let kill = format!("kill -{signal} {}", self.child.id());
        assert!(process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for its end, and returns all that it printed on standard output and then on standard error.
    pub fn finish(mut self) -> (process::ExitStatus, String) {
        self.output.read_to_string(&mut self.printed).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut self.printed).unwrap();
        (self.child.wait().unwrap(), std::mem::take(&mut self.printed))
    }

    /// Sends a signal, checks that it dies of that, and returns what it printed.
    #[cfg(unix)]
    #[track_caller]
    pub fn stop(self, signal: i32) -> String {
        self.signal(signal);
        let (status, printed) = self.finish();
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&status), Some(signal), "{printed}");
        printed
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `lifelab` with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> process::Command {
        self.wrapped(&[], arguments)
    }

    /// The same, run by another program such as `nohup`.
    pub fn wrapped(&self, wrapper: &[&str], arguments: &str) -> process::Command {
        let mut words = wrapper.iter().copied().chain([env!("CARGO_BIN_EXE_lifelab")]);
        let mut command = process::Command::new(words.next().unwrap());
        command.args(words).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.current_dir(self.0.path()).args(arguments.split(' ').filter(|word| !word.is_empty()));
        command
    }

    /// Starts the command with no signal ignored, though the tests may run in the background, and waits for `cue`.
    pub fn start(&self, arguments: &str, cue: &str) -> Running {
        let wrapper: &[&str] = if cfg!(target_os = "linux") { &["env", "--default-signal"] } else { &[] };
        Running::until(self.wrapped(wrapper, arguments), cue)
    }

    /// Runs the command to its end, with `input` on its standard input.
    pub fn pipe(&self, arguments: &str, input: &str) -> Ended {
        Command::from_std(self.command(arguments)).write_stdin(input).output().unwrap().into()
    }

    /// Runs the command to its end under the shell's `ulimit` with these options.
    #[cfg(unix)]
    pub fn under(&self, limit: &str, arguments: &str) -> Ended {
        let script = format!("ulimit {limit} && exec \"$0\" {arguments}");
        let mut shell = process::Command::new("sh");
        shell.current_dir(self.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_lifelab")]);
        shell.output().unwrap().into()
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        let ended = self.pipe(arguments, "");
        assert_eq!(ended.status, 0, "lifelab {arguments}\n{}", ended.stderr);
        ended.stdout
    }

    /// What a command that must succeed prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that a command prints no result, ends with `status`, and has all these phrases in its message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, status: i32, phrases: &[&str]) {
        let Ended { status: actual, stdout, stderr } = self.pipe(arguments, "");
        assert_eq!((actual, stdout.as_str()), (status, ""), "lifelab {arguments}\n{stderr}");
        assert_has(&stderr, phrases);
    }
}

impl From<process::Output> for Ended {
    fn from(output: process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("no signal ended it"), stdout, stderr }
    }
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
