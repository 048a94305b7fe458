//! Tomas Rokicki's lifealg, with its fastest engine for dense grids.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use lifelab_kernel::Isa;

use crate::{
    Bench,
    process::{self, Sample},
};

pub struct Lifealg(PathBuf);

impl Lifealg {
    /// Its rows are padded to a multiple of this, so other widths give it another grid.
    const WORD: u64 = 256;

    /// The build that is the fair peer of our path for `isa`.
    pub fn find(bench: &Bench, isa: Isa) -> Option<Self> {
        let (path, option) = if isa.name() == "avx2" && isa != Isa::best() {
            (&bench.settings.lifealg_avx2, "--lifealg-avx2")
        } else {
            (&bench.settings.lifealg, "--lifealg")
        };
        let path = path.clone().with_context(|| format!("build rokicki/lifealg and give {option} PATH"));
        bench.peer(format!("lifealg for {isa}"), path.map(Self))
    }

    /// Times the stepping of an RLE file that fills a dead-edged grid of this size.
    pub fn run(&self, file: &Path, (width, height): (u64, u64), generations: u64) -> Result<Sample> {
        // It never updates its first and last rows. With one increment, it counts the population only once.
        let options = format!("-w {width} -h {} -i {generations} -m {generations}", height + 2);
        let finished =
            process::run(Command::new(&self.0).args(options.split(' ')).arg("-f").arg(file).arg("avx23"))?;
        let result = finished.output.lines().find_map(|line| line.strip_prefix("Final pop is "));
        let words: Vec<&str> = result.unwrap_or_default().split(' ').collect();
        let [population, "time", seconds, ..] = words[..] else {
            anyhow::bail!("lifealg gave no result:\n{}", finished.output);
        };
        let population = width.is_multiple_of(Self::WORD).then(|| population.to_owned());
        Ok(Sample { seconds: seconds.parse()?, population, peak_bytes: finished.peak_bytes })
    }
}
