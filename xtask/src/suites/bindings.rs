//! The R and Octave packages beside each language's best plain code, with every conversion and check included.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result};

use crate::{
    Bench,
    cargo::workspace,
    dist, process,
    table::{Cell, Table},
};

const SIDES: [u32; 9] = [30, 128, 200, 256, 512, 1000, 1024, 2048, 4096];

pub fn r(bench: &Bench) -> Result<()> {
    let found = process::run(Command::new("Rscript").arg("--version"));
    if bench.peer("R", found.context("install R")).is_none() {
        return Ok(());
    }
    let library = bench.scratch("r");
    fs::create_dir(&library)?;
    process::run(Command::new("R").args(["CMD", "INSTALL", "-l"]).arg(&library).arg(workspace().join("r")))?;
    race(bench, "r", "R takes separable shifted sums", &["logical", "integer", "double"], |peers| {
        let mut command = Command::new("Rscript");
        command.env("R_LIBS", &library).arg(peers.join("r_step.R"));
        command
    })
}

pub fn octave(bench: &Bench) -> Result<()> {
    let found = process::run(Command::new("mkoctfile").arg("--version"));
    if bench.peer("Octave", found.context("install Octave with its headers")).is_none() {
        return Ok(());
    }
    let package = workspace().join("matlab");
    process::run(dist::octave().current_dir(&package).args(["--eval", "lifelab_build"]))?;
    race(bench, "octave", "Octave takes one conv2 in single precision", &["logical", "double"], |peers| {
        let mut command = dist::octave();
        command.arg("--path").arg(&package).arg(peers.join("octave_step.m"));
        command
    })
}

/// `script` gives the command that times a row, from the folder of the peers' scripts.
fn race(
    bench: &Bench,
    name: &str,
    method: &str,
    types: &[&str],
    script: impl Fn(&Path) -> Command,
) -> Result<()> {
    for (length, generations) in [("once", 1), ("thousand", 1000)] {
        let mut table = Table::new(
            format!("{name} {length}"),
            format!("Microseconds for a call on a torus at 40%. {method}."),
            &["grid, type, generations", "plain code", "lifelab", "ratio"],
        );
        for (kind, side) in types.iter().flat_map(|kind| SIDES.map(|side| (kind, side))) {
            let label = format!("{side}x{side}, {kind}, {generations}");
            if bench.wants(&table, &label) {
                let numbers =
                    [bench.settings.repeats() as u32, side, generations].map(|number| number.to_string());
                let output =
                    process::run(script(&workspace().join("xtask/src/peers")).args(numbers).arg(kind))?
                        .output;
                let (theirs, ours) =
                    output.trim().split_once(' ').with_context(|| format!("no result:\n{output}"))?;
                let [theirs, ours] =
                    [theirs.parse::<f64>()?, ours.parse()?].map(|seconds| Some(1e6 * seconds));
                table.add(&label, [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours)]);
            }
        }
        table.print();
    }
    Ok(())
}
