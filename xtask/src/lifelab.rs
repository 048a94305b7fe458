//! The program under test, run as its users run it.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    baseline::Baseline,
    cargo,
    process::{self, Finished, Sample},
};

pub struct Lifelab {
    program: PathBuf,
    pub baseline: Option<Baseline>,
}

impl Lifelab {
    pub fn at(program: PathBuf) -> Self {
        Self { program, baseline: None }
    }

    /// Makes the release build, as the README says to, with these further features.
    pub fn build(features: &str) -> Result<Self> {
        release_build(&["--package", "lifelab", "--features", features]).map(Self::at)
    }

    /// Times the stepping alone in `lifelab run [FILE] OPTIONS`. Options are split at white space.
    pub fn stepping(&self, file: Option<&Path>, options: &str) -> Result<Sample> {
        let (sample, report) = self.run(file, options)?;
        Ok(Sample { seconds: report["step_seconds"].as_f64().context("no step_seconds")?, ..sample })
    }

    /// Times the whole process of `lifelab run [FILE] OPTIONS`.
    pub fn whole(&self, file: Option<&Path>, options: &str) -> Result<Sample> {
        Ok(self.run(file, options)?.0)
    }

    /// The whole process of `lifelab run [FILE] OPTIONS`, with its JSON report.
    pub fn run(&self, file: Option<&Path>, options: &str) -> Result<(Sample, Value)> {
        let finished = self.execute(self.command("run", file, options).arg("--json"))?;
        let line = finished.output.lines().find(|line| line.starts_with('{'));
        let report: Value = serde_json::from_str(line.context("lifelab printed no report")?)?;
        let population = Some(report["population"].to_string());
        Ok((Sample { seconds: finished.seconds, population, peak_bytes: finished.peak_bytes }, report))
    }

    /// The whole process of `lifelab SUBCOMMAND OPTIONS [--output TABLE]`, with its JSON report.
    pub fn report(&self, subcommand: &str, options: &str, table: Option<&Path>) -> Result<(Sample, Value)> {
        let mut command = self.command(subcommand, None, options);
        let finished = self.execute(command.arg("--json").args(table.map(|_| "--output")).args(table))?;
        let sample = Sample { seconds: finished.seconds, population: None, peak_bytes: finished.peak_bytes };
        Ok((sample, serde_json::from_str(&finished.output)?))
    }

    /// Times `lifelab ARGUMENTS`, under `mpirun` if there are several ranks. The whole report, but for its times,
    /// stands in for the population.
    pub fn on_ranks(&self, ranks: usize, arguments: &str) -> Result<Sample> {
        let mut command = Command::new(if ranks > 1 { Path::new("mpirun") } else { &self.program });
        if ranks > 1 {
            // On one machine there is no network to look for.
            command.args(["--allow-run-as-root", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]);
            command.args(["-n", &ranks.to_string()]).arg(&self.program);
        }
        let finished = process::run(command.args(arguments.split_whitespace()).arg("--json"))?;
        let line = finished.output.lines().find(|line| line.starts_with('{'));
        let mut report: serde_json::Map<_, _> =
            serde_json::from_str(line.context("lifelab printed no report")?)?;
        report.retain(|key, _| !key.ends_with("seconds"));
        let population = Some(Value::Object(report).to_string());
        Ok(Sample { seconds: finished.seconds, population, peak_bytes: finished.peak_bytes })
    }

    /// Times the whole process of `lifelab convert [FILE] OPTIONS --output TARGET`.
    pub fn convert(&self, file: Option<&Path>, options: &str, target: &Path) -> Result<Sample> {
        let finished = self.execute(self.command("convert", file, options).arg("--output").arg(target))?;
        Ok(Sample { seconds: finished.seconds, population: None, peak_bytes: finished.peak_bytes })
    }

    fn execute(&self, command: &mut Command) -> Result<Finished> {
        if let Some(baseline) = &self.baseline {
            baseline.compare(command)?;
        }
        process::run(command)
    }

    fn command(&self, subcommand: &str, file: Option<&Path>, options: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(subcommand).args(file).args(options.split_whitespace());
        command
    }
}

/// Builds the one program that these arguments to cargo select, and returns its path.
pub fn release_build(selection: &[&str]) -> Result<PathBuf> {
    cargo::build(&[&["--release"], selection].concat())
}
