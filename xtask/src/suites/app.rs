//! How promptly the session under the app answers, and how long the interface takes over a frame.

use std::{collections::BTreeMap, ffi::OsString, process::Command};

use anyhow::{Context, Result};

use crate::{
    Bench,
    lifelab::release_build,
    process,
    table::{Cell, Table},
};

const FIGURES: [&str; 6] = ["frames", "generations", "median-stop", "longest-stop", "longest-pan", "paused"];

pub fn run(bench: &Bench) -> Result<()> {
    session(bench)?;
    interface(bench)
}

fn large_pattern(bench: &Bench, name: &str) -> Option<OsString> {
    let folder = bench.settings.large_patterns.as_ref().context("give --large-patterns PATH");
    bench.peer("The large patterns' folder", folder).map(|folder| folder.join(format!("{name}.mc.gz")).into())
}

fn interface(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "interface",
        "The milliseconds of the interface's own work in 240 frames of 1920x1080, with the graph open and the \
         session at full speed beside it: events, layout, the copy of the picture and tessellation, but not the \
         graphics driver. Last is how many of the frames had a new picture.",
        &["run", "median", "99th percentile", "longest", "pictures"],
    );
    for (label, start) in [("4096x4096 soup of 34 Life", "soup"), ("caterpillar", "caterpillar")] {
        if !bench.wants(&table, label) {
            continue;
        }
        let start = if start == "soup" { Some(start.into()) } else { large_pattern(bench, start) };
        let Some(start) = start else { continue };
        let program = release_build(&["--package", "lifelab-app", "--example", "frames"])?;
        let output = process::run(Command::new(program).arg(start))?.output;
        let figures = output.split_whitespace().map(|figure| Ok(Cell::Number(Some(figure.parse()?))));
        table.add(label, figures.collect::<Result<Vec<_>>>()?);
    }
    table.print();
    Ok(())
}

fn session(bench: &Bench) -> Result<()> {
    let seconds = if bench.settings.quick { 1 } else { 3 };
    let mut table = Table::new(
        "session",
        format!(
            "The session under the app, drawing 1920x1080 for an interface that repaints 60 times a second. Frames \
             and generations a second are from the first {seconds} s. The milliseconds until a stop is answered, and \
             until a panned frame comes, are from {} tries after that. Last is the processor time of half a second, \
             one second into a pause.",
            5 * seconds
        ),
        &["run", "frames", "generations", "median stop", "longest stop", "longest pan", "paused, ms"],
    );
    let rows = [
        ("4096x4096 Life soup, a generation a frame", "B3/S23:T4096,4096", "frame"),
        ("the same at full speed, which settles and is then skipped through", "B3/S23:T4096,4096", "full"),
        ("4096x4096 soup of 34 Life, which never settles, full speed", "B34/S34:T4096,4096", "full"),
        ("caterpillar, full speed", "caterpillar", "full"),
        ("gemini, within a HashLife step of 2^40", "gemini", "jump"),
    ];
    let mut program = None;
    for (label, start, motion) in rows {
        if !bench.wants(&table, label) {
            continue;
        }
        let start: Option<OsString> =
            if start.contains(':') { Some(start.into()) } else { large_pattern(bench, start) };
        let Some(start) = start else { continue };
        let program = match &mut program {
            Some(program) => program,
            None => program.insert(release_build(&[
                "--package",
                "lifelab-session",
                "--example",
                "responsiveness",
            ])?),
        };
        let output =
            process::run(Command::new(program).arg(start).args([motion, &seconds.to_string()]))?.output;
        let figures: BTreeMap<_, _> = output.lines().filter_map(|line| line.split_once(' ')).collect();
        let figure =
            |name| Ok(Cell::Number(Some(figures.get(name).context("a figure is missing")?.parse()?)));
        table.add(label, FIGURES.map(figure).into_iter().collect::<Result<Vec<_>>>()?);
    }
    table.print();
    Ok(())
}
