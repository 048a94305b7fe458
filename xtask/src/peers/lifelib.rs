//! Adam P. Goucher's lifelib, which is a library of C++ headers, behind a small driver.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, bail};
use lifelab_kernel::Isa;

use crate::{
    Bench,
    cargo::workspace,
    process::{self, Sample},
};

const PACKAGE: &str = "python-lifelib==2.5.6";

/// Its tile engine, `upattern`.
pub struct LifelibTiles(PathBuf);

impl LifelibTiles {
    pub fn find(bench: &Bench, rule: &str, isa: Isa) -> Option<Self> {
        bench.peer("lifelib", compile("lifelib_tiles", rule, isa).map(Self))
    }

    /// Times the stepping of an RLE file, for an even number of generations.
    pub fn run(&self, file: &Path, generations: u64) -> Result<Sample> {
        let finished = process::run(Command::new(&self.0).arg(file).arg(generations.to_string()))?;
        let last_line = finished.output.lines().last().unwrap_or_default();
        let [seconds, population, _tiles] = last_line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("lifelib gave no result:\n{}", finished.output);
        };
        let population = Some(population.to_owned());
        Ok(Sample { seconds: seconds.parse()?, population, peak_bytes: finished.peak_bytes })
    }
}

/// Its HashLife, `lifetree`, and its StreamLife, `streamtree`.
pub struct LifelibHashLife(PathBuf);

impl LifelibHashLife {
    pub fn find(bench: &Bench) -> Option<Self> {
        let built = || compile("lifelib_hashlife", "B3/S23", Isa::best());
        let driver = bench.settings.lifelib_hashlife.clone().map_or_else(built, Ok);
        bench.peer("lifelib", driver.map(Self))
    }

    /// Times the whole process that takes a macrocell file 2^`exponent` generations on, under Life.
    pub fn run(&self, file: &Path, exponent: u32, gigabytes: u32, algorithm: &str) -> Result<Sample> {
        let finished = process::run(
            Command::new(&self.0)
                .arg(file)
                .args([exponent, gigabytes << 10].map(|number| number.to_string()))
                .arg(algorithm),
        )?;
        let population = finished.output.lines().last().map(str::to_owned);
        Ok(Sample { seconds: finished.seconds, population, peak_bytes: finished.peak_bytes })
    }
}

/// Builds a driver from this folder for the present processor, with no instructions beyond `isa`. lifelib generates
/// code for each rule. Its headers are fetched once, under `target/`.
fn compile(driver: &str, rule: &str, isa: Isa) -> Result<PathBuf> {
    let folder = workspace().join("target/peers").join(PACKAGE.replace("==", "-"));
    let headers = folder.join("lifelib");
    if !fs::exists(headers.join("upattern.h"))? {
        eprintln!("fetching {PACKAGE}");
        process::run(
            Command::new("python3")
                .args(["-m", "pip", "install", "--no-deps", PACKAGE, "--target"])
                .arg(&folder),
        )?;
    }
    let rule = rule.to_lowercase().replace('/', "");
    let source = workspace().join(format!("xtask/src/peers/{driver}.cpp"));
    let program = folder.join(format!("{driver}-{rule}-{isa}"));
    let generate = format!("import lifelib.autocompile as generator; generator.set_rules('{rule}')");
    process::run(Command::new("python3").args(["-c", &generate]).current_dir(&folder))?;
    let mut compiler = Command::new("g++");
    compiler
        .args(["-std=c++11", "-O3", "-march=native"])
        .args((isa.name() == "avx2").then_some("-mno-avx512f"));
    process::run(compiler.arg("-I").arg(headers).arg(source).arg("-o").arg(&program))?;
    Ok(program)
}
