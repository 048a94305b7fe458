//! File formats other than a soup's RLE, which is in the `command` suite: macrocell and sparse RLE beside
//! Golly, and CSV beside NumPy.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result};

use crate::{
    Bench,
    peers::Golly,
    process,
    process::Sample,
    race::{agree, race, seconds},
    table::{Cell, Table},
};

const SOUP: &str = "--size 4096 --edges infinite --random 50% --seed 1";

/// Prints the seconds that reading takes, without starting Python or importing NumPy, and the population.
const LOADTXT: &str = "
import numpy, sys, time
start = time.perf_counter()
cells = numpy.loadtxt(sys.argv[1], delimiter=',', dtype=numpy.uint8)
print(time.perf_counter() - start, cells.sum())";

pub fn run(bench: &Bench) -> Result<()> {
    beside_golly(bench)?;
    beside_numpy(bench)
}

fn beside_golly(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "formats Golly",
        "Seconds for the whole process on one thread. To read is to load and count; to convert is to read and \
         write the same format.",
        &["job", "Golly", "lifelab", "ratio", "Golly MB", "lifelab MB"],
    );
    let mut sources =
        vec![bench.settings.golly_data.join("Patterns/HashLife/demonoid-c512-hashlife-friendly.mc.gz")];
    sources.extend(bench.settings.large_patterns.iter().map(|folder| folder.join("caterpillar.mc.gz")));
    let soup = [(None, "soup".to_owned(), "mc")];
    let named = sources.iter().flat_map(|source| {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        ["mc", "rle"].map(|format| {
            (Some(&**source), name.split(['.', '-']).next().unwrap_or_default().to_owned(), format)
        })
    });
    for (source, name, format) in named.chain(soup) {
        let label = format!("{name}.{format}");
        if !bench.wants(&table, &label) {
            continue;
        }
        let [input, ours, theirs] =
            &["input", "ours", "theirs"].map(|name| bench.scratch(&format!("{name}.{format}")));
        bench.lifelab.convert(source, if source.is_some() { "" } else { SOUP }, input)?;
        let golly = Golly::find(bench);
        let algorithm = if format == "mc" { "HashLife" } else { "QuickLife" };
        let golly_reads =
            golly.as_ref().map(|golly| || golly.run(input, 0, &["-a", algorithm, "-M", "2000"]));
        let golly_converts = golly.as_ref().map(|golly| {
            || {
                golly.run(
                    input,
                    0,
                    &[
                        "-a",
                        algorithm,
                        "-M",
                        "2000",
                        "-o",
                        fresh(theirs)?.to_str().context("the path is not Unicode")?,
                    ],
                )
            }
        });
        let read = |file| bench.lifelab.whole(Some(file), "--generations 0 --threads 1");
        let convert = || bench.lifelab.convert(Some(input), "--threads 1", fresh(ours)?);
        let samples = race(
            bench,
            [
                golly_reads.as_ref().map(|run| run as _),
                Some(&|| read(input)),
                golly_converts.as_ref().map(|run| run as _),
                Some(&convert),
            ],
        )?;
        agree(samples.iter().map(Option::as_ref).chain([Some(&read(ours)?)]))?;
        for (job, [theirs, ours]) in ["read", "convert"].into_iter().zip(samples.as_chunks().0) {
            let megabytes = |sample: &Option<Sample>| {
                Cell::Number(sample.as_ref().map(|sample| sample.peak_bytes as f64 / 1e6))
            };
            let (their_time, our_time) = (seconds(theirs), seconds(ours));
            let times = [Cell::Number(their_time), Cell::Number(our_time), Cell::ratio(their_time, our_time)];
            table.add(
                &format!("{job} {label}"),
                times.into_iter().chain([megabytes(theirs), megabytes(ours)]),
            );
        }
    }
    table.print();
    Ok(())
}

/// `path`, with no file there. Replacing one makes some file systems wait for the disk.
fn fresh(path: &Path) -> Result<&Path> {
    if path.exists() {
        fs::remove_file(path)?;
    }
    Ok(path)
}

fn beside_numpy(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "formats NumPy",
        "Seconds to read a 4096x4096 soup: the call of numpy.loadtxt alone, against lifelab's whole process.",
        &["job", "NumPy", "lifelab", "ratio"],
    );
    if bench.wants(&table, "read CSV") {
        let csv = &bench.scratch("soup.csv");
        bench.lifelab.convert(None, SOUP, csv)?;
        let python = || Command::new(&bench.settings.python);
        let numpy = process::run(python().args(["-c", "import numpy"]))
            .context("install NumPy, or give --python PATH");
        let loadtxt = bench.peer("NumPy", numpy).map(|_| {
            || {
                let finished = process::run(python().args(["-c", LOADTXT]).arg(csv))?;
                let (seconds, population) =
                    finished.output.trim().split_once(' ').context("NumPy gave no result")?;
                Ok(Sample {
                    seconds: seconds.parse()?,
                    population: Some(population.to_owned()),
                    peak_bytes: finished.peak_bytes,
                })
            }
        });
        let read = || bench.lifelab.whole(Some(csv), "--generations 0 --threads 1");
        let samples = race(bench, [loadtxt.as_ref().map(|run| run as _), Some(&read)])?;
        agree(samples.iter().map(Option::as_ref))?;
        let [theirs, ours] = samples.each_ref().map(seconds);
        table.add("read CSV", [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours)]);
    }
    table.print();
    Ok(())
}
