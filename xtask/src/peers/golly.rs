//! Golly's batch program, `bgolly`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::{
    Bench,
    process::{self, Sample},
};

pub struct Golly {
    program: PathBuf,
    /// Such as `Golly 3.3`.
    pub name: String,
}

impl Golly {
    pub fn find(bench: &Bench) -> Option<Self> {
        let program = &bench.settings.golly;
        let banner = Command::new(program).output().context("install Debian's golly, or give --golly PATH");
        let golly = banner.map(|banner| {
            let banner = String::from_utf8_lossy(&banner.stdout);
            let version = banner.split_whitespace().skip_while(|&word| word != "bgolly").nth(1);
            Self { program: program.clone(), name: format!("Golly {}", version.unwrap_or_default()) }
        });
        bench.peer("Golly", golly)
    }

    /// Times the whole process that takes `file` to a generation in one step. `options` come first, as in
    /// `&["-a", "HashLife"]`; the default is QuickLife.
    pub fn run(&self, file: &Path, generation: u64, options: &[&str]) -> Result<Sample> {
        let steps = ["-m".to_owned(), generation.to_string(), "-i".to_owned(), generation.max(1).to_string()];
        let finished = process::run(Command::new(&self.program).args(options).args(steps).arg(file))?;
        let population = finished.output.lines().rev().find_map(|line| {
            let line = line.replace(',', "");
            line.strip_prefix(&format!("{generation}: ")).map(str::to_owned)
        });
        let population =
            population.with_context(|| format!("Golly gave no population:\n{}", finished.output))?;
        Ok(Sample {
            seconds: finished.seconds,
            population: Some(population),
            peak_bytes: finished.peak_bytes,
        })
    }

    /// Times the whole process that reads `file` and writes it to `target`.
    pub fn convert(&self, file: &Path, target: &Path) -> Result<Sample> {
        // Golly would first search an old file for comments to keep.
        if target.exists() {
            fs::remove_file(target)?;
        }
        self.run(file, 0, &["-o", target.to_str().context("the path is not Unicode")?])
    }
}
