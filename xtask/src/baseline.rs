//! Timing each command beside another build of lifelab, to show what a change has cost or gained.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Command,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::Value;

use crate::{
    process,
    table::{Cell, Table},
};

/// A short command is repeated until its repeats have taken this long.
const LEAST_TIME: Duration = Duration::from_secs(1);

/// The best seconds of one build.
#[derive(Clone, Copy, Default)]
struct Times {
    whole: Option<f64>,
    stepping: Option<f64>,
}

impl Times {
    fn measure(&mut self, program: &Path, arguments: &[OsString]) -> Result<()> {
        let finished = process::run(Command::new(program).args(arguments))?;
        let report = finished.output.lines().find_map(|line| serde_json::from_str::<Value>(line).ok());
        let stepping = report.and_then(|report| report["step_seconds"].as_f64());
        let least = |old: Option<f64>, new: Option<f64>| old.into_iter().chain(new).reduce(f64::min);
        *self = Self {
            whole: least(self.whole, Some(finished.seconds)),
            stepping: least(self.stepping, stepping),
        };
        Ok(())
    }
}

pub struct Baseline {
    program: PathBuf,
    repeats: usize,
    /// The baseline's times and ours, by the command's arguments.
    times: Mutex<BTreeMap<Vec<OsString>, [Times; 2]>>,
}

impl Baseline {
    pub fn new(program: PathBuf, repeats: usize) -> Self {
        Self { program, repeats, times: Mutex::default() }
    }

    /// Runs `command` in turns with the baseline, unless that has been done already.
    pub fn compare(&self, command: &Command) -> Result<()> {
        let arguments: Vec<OsString> = command.get_args().map(Into::into).collect();
        let mut all = self.times.lock().expect("no measurement panics");
        if all.contains_key(&arguments) {
            return Ok(());
        }
        let [mut theirs, mut ours] = [Times::default(); 2];
        let (clock, mut rounds) = (Instant::now(), 0);
        while rounds < self.repeats || clock.elapsed() < LEAST_TIME {
            theirs.measure(&self.program, &arguments)?;
            ours.measure(command.get_program().as_ref(), &arguments)?;
            rounds += 1;
        }
        all.insert(arguments, [theirs, ours]);
        Ok(())
    }

    pub fn print(&self) {
        let mut table = Table::new(
            "baseline",
            "Seconds for the whole process, and for stepping alone where the command reports that. Below 1×, the \
             baseline is faster.",
            &["command", "baseline", "this build", "ratio", "stepping"],
        );
        for (arguments, [theirs, ours]) in self.times.lock().expect("no measurement panics").iter() {
            let stepping = match (theirs.stepping, ours.stepping) {
                (Some(theirs), Some(ours)) if ours > 0.0 => Cell::Ratio(Some(theirs / ours)),
                _ => Cell::text(""),
            };
            let (theirs, ours) = (theirs.whole, ours.whole);
            table.add(
                &arguments.join(OsStr::new(" ")).to_string_lossy(),
                [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours), stepping],
            );
        }
        table.print();
    }
}
