//! A loop over NumPy arrays, as a course would write it.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};

use crate::{
    Bench,
    cargo::workspace,
    process::{self, Sample},
};

/// A Python that has NumPy.
pub struct NumPy(PathBuf);

impl NumPy {
    pub fn find(bench: &Bench) -> Option<Self> {
        let python = PathBuf::from(&bench.settings.python);
        let imported = process::run(Command::new(&python).args(["-c", "import numpy"]));
        bench.peer("NumPy", imported.context("install NumPy, or give --python PATH").map(|_| Self(python)))
    }

    /// Builds the `lifelab` package into a folder of its own, or takes the wheel that the user gave.
    pub fn install_package(&self, bench: &Bench) -> Result<PathBuf> {
        let (folder, source) =
            (bench.scratch("package"), bench.settings.wheel.as_deref().unwrap_or(workspace()));
        let install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target"];
        process::run(Command::new(&self.0).args(install).arg(&folder).arg(source)).map(|_| folder)
    }

    /// The seconds of a call in NumPy and in that package, for a row as `numpy_step.py` takes it.
    pub fn race_step(&self, package: &Path, repeats: usize, row: &str) -> Result<[f64; 2]> {
        let mut command = Command::new(&self.0);
        command
            .arg("-B")
            .arg(workspace().join("xtask/src/peers/numpy_step.py"))
            .args([&repeats.to_string(), row]);
        let output = process::run(command.env("PYTHONPATH", package))?.output;
        let (theirs, ours) =
            output.trim().split_once(' ').with_context(|| format!("no result:\n{output}"))?;
        Ok([theirs.parse()?, ours.parse()?])
    }

    /// Times so many generations of a torus with an update chance and a noise, each from 0 to 1.
    pub fn with_chance(&self, side: u64, generations: u64, chances: [f64; 2]) -> Result<Sample> {
        let mut command = Command::new(&self.0);
        command.arg("-B").arg(workspace().join("xtask/src/peers/numpy_chance.py"));
        let finished = process::run(
            command
                .args([side, generations].map(|number| number.to_string()))
                .args(chances.map(|chance| chance.to_string())),
        )?;
        Ok(Sample {
            seconds: finished.output.trim().parse()?,
            population: None,
            peak_bytes: finished.peak_bytes,
        })
    }

    /// Times running each matrix on a torus until it repeats. In place of a population, the sample has the sums
    /// of the lifespans and of the last populations.
    pub fn settle(&self, matrices: &[PathBuf]) -> Result<Sample> {
        let script = workspace().join("xtask/src/peers/numpy_life.py");
        let finished = process::run(Command::new(&self.0).arg(script).args(matrices))?;
        let Some((seconds, sums)) = finished.output.trim().split_once(' ') else {
            bail!("NumPy gave no result:\n{}", finished.output);
        };
        Ok(Sample {
            seconds: seconds.parse()?,
            population: Some(sums.to_owned()),
            peak_bytes: finished.peak_bytes,
        })
    }
}
