//! Running a program to its end, and measuring it.

use std::{
    io,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Finished {
    pub output: String,
    /// The wall time of the whole process.
    pub seconds: f64,
    /// The most memory that was resident at once.
    pub peak_bytes: u64,
}

/// Runs `command`, which must succeed.
pub fn run(command: &mut Command) -> Result<Finished> {
    // One pipe for both streams cannot fill up while the other is being read.
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let clock = Instant::now();
    let child = command.spawn();
    // The command holds the writing ends, and the output does not end while it does.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let output = io::read_to_string(reader)?;
    let usage = child.wait4()?;
    let seconds = clock.elapsed().as_secs_f64();
    ensure!(usage.status.success(), "{command:?} ended with {}:\n{output}", usage.status);
    Ok(Finished { output, seconds, peak_bytes: usage.rusage.maxrss })
}

/// One run of one program.
#[derive(Clone, Debug)]
pub struct Sample {
    pub seconds: f64,
    /// The final population in plain digits, if the program gives it.
    pub population: Option<String>,
    pub peak_bytes: u64,
}
