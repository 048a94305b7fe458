//! The HashLife and StreamLife of the crate `gol_engines`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::{
    Bench,
    cargo::workspace,
    process::{self, Sample},
};

pub struct GolEngines {
    program: PathBuf,
    /// It always writes its result.
    output: PathBuf,
}

impl GolEngines {
    pub fn find(bench: &Bench) -> Option<Self> {
        let program = bench.settings.gol_engines.clone().map_or_else(install, Ok);
        bench.peer(
            "gol_engines",
            program.map(|program| Self { program, output: bench.scratch("gol_engines.mc") }),
        )
    }

    /// Times the whole process that jumps 2^`exponent` generations, with a worker for each core.
    /// `algorithm` is one of its names for `--engine`.
    pub fn run(&self, file: &Path, exponent: u32, gigabytes: u32, algorithm: &str) -> Result<Sample> {
        let workers = std::thread::available_parallelism()?;
        let options = format!(
            "--population --gens-log2 {exponent} --mem-limit-gib {gigabytes} --workers {workers} --engine {algorithm}"
        );
        let mut command = Command::new(&self.program);
        let finished = process::run(
            command.arg("update").arg(file).args(options.split(' ')).arg("--output").arg(&self.output),
        )?;
        let population = finished.output.lines().find_map(|line| line.strip_prefix("Population: "));
        let population =
            population.with_context(|| format!("gol_engines gave no population:\n{}", finished.output))?;
        Ok(Sample {
            seconds: finished.seconds,
            population: Some(population.replace('_', "")),
            peak_bytes: finished.peak_bytes,
        })
    }
}

/// Builds it once, under `target/`, for the present processor.
fn install() -> Result<PathBuf> {
    let folder = workspace().join("target/peers/gol_engines");
    let program = folder.join("bin/gol_engines_cli");
    if !fs::exists(&program)? {
        eprintln!("installing gol_engines");
        let options = "install gol_engines@0.2.0 --features cli_deps --bin gol_engines_cli --root";
        process::run(
            Command::new("cargo")
                .args(options.split(' '))
                .arg(folder)
                .env("RUSTFLAGS", "-C target-cpu=native"),
        )?;
    }
    Ok(program)
}
