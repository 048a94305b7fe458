//! Finite grids on which every cell is stepped: speed beside lifealg, threads, memory and the cost of watching.

use std::{fmt, path::PathBuf, thread};

use anyhow::{Result, ensure};
use lifelab_kernel::Isa;

use crate::{
    Bench,
    peers::{Golly, Lifealg},
    process::Sample,
    race::{agree, race, seconds},
    table::{Cell, Table},
};

const SQUARES: [Grid; 4] = [Grid(256, 256), Grid(1024, 1024), Grid(4096, 4096), Grid(16_384, 16_384)];
const ODD_SIZES: [Grid; 3] = [Grid(1001, 997), Grid(3000, 5000), Grid(6143, 1025)];

/// Golly is slow on a bounded grid, so it judges a short run, and only on grids up to this many cells.
const JUDGED_GENERATIONS: u64 = 40;
const JUDGED_CELLS: u64 = 1 << 24;

pub fn run(bench: &Bench) -> Result<()> {
    // Plain words are a fallback, which is timed only where there is nothing else.
    for isa in Isa::available().into_iter().filter(|&isa| isa == Isa::best() || isa.name() != "words") {
        speed(bench, isa, "squares", &SQUARES)?;
        speed(bench, isa, "odd sizes", &ODD_SIZES)?;
    }
    threads(bench)?;
    watching(bench)?;
    memory(bench)
}

#[derive(Clone, Copy)]
struct Grid(u64, u64);

impl Grid {
    fn cells(self) -> u64 {
        self.0 * self.1
    }

    fn is_wanted(self, bench: &Bench, table: &Table) -> bool {
        (self.cells() <= 1 << 24 || bench.has_patience()) && bench.wants(table, &self.to_string())
    }

    /// Enough for about a tenth of a second on the fastest path.
    fn generations(self, bench: &Bench) -> u64 {
        let updates: u64 = if bench.settings.quick { 1 << 34 } else { 1 << 35 };
        (updates / self.cells()).max(128)
    }

    fn fill(self, edges: &str) -> String {
        format!("--size {self} --edges {edges} --random 37% --seed 1")
    }

    fn options(self, edges: &str, generations: u64) -> String {
        format!("{} --engine dense --generations {generations}", self.fill(edges))
    }

    fn file(self, bench: &Bench, edges: &str) -> Result<PathBuf> {
        let file = bench.scratch(&format!("dense-{self}-{edges}.rle"));
        if !file.exists() {
            bench.lifelab.convert(None, &self.fill(edges), &file)?;
        }
        Ok(file)
    }

    /// 10^9 cell updates a second.
    fn rate(self, generations: u64, sample: &Option<Sample>) -> Option<f64> {
        seconds(sample).map(|seconds| self.cells() as f64 * generations as f64 / seconds / 1e9)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.0, self.1)
    }
}

fn speed(bench: &Bench, isa: Isa, sizes: &str, grids: &[Grid]) -> Result<()> {
    let mut table = Table::new(
        format!("dense {isa} {sizes}"),
        "10^9 cell updates a second on one thread, stepping a 37% fill. lifealg has dead edges only.",
        &["grid", "lifealg", "dead edges", "ratio", "torus", "ratio", "populations agree with"],
    );
    for &grid in grids {
        if !grid.is_wanted(bench, &table) {
            continue;
        }
        let generations = grid.generations(bench);
        let ours = |edges: &str, generations: u64| {
            let options = format!("{} --threads 1 --instruction-set {isa}", grid.options(edges, generations));
            bench.lifelab.stepping(None, &options)
        };
        let lifealg = Lifealg::find(bench, isa)
            .map(|lifealg| move || lifealg.run(&grid.file(bench, "dead")?, (grid.0, grid.1), generations));
        let [theirs, dead, torus] = race(
            bench,
            [
                lifealg.as_ref().map(|run| run as _),
                Some(&|| ours("dead", generations)),
                Some(&|| ours("wrap", generations)),
            ],
        )?;

        let mut judges = Vec::new();
        if theirs.as_ref().is_some_and(|sample| sample.population.is_some()) {
            agree([theirs.as_ref(), dead.as_ref()])?;
            judges.push("lifealg".to_owned());
        }
        let is_judged = grid.cells() <= JUDGED_CELLS >> if bench.settings.quick { 4 } else { 0 };
        if is_judged && let Some(golly) = Golly::find(bench) {
            for edges in ["dead", "wrap"] {
                let judged = golly.run(&grid.file(bench, edges)?, JUDGED_GENERATIONS, &[])?;
                agree([Some(&judged), Some(&ours(edges, JUDGED_GENERATIONS)?)])?;
            }
            judges.push(format!("{} at generation {JUDGED_GENERATIONS}", golly.name));
        }
        let [theirs, dead, torus] = [theirs, dead, torus].map(|sample| grid.rate(generations, &sample));
        let judges = if judges.is_empty() { "NOTHING".to_owned() } else { judges.join("; ") };
        let [dead, torus] = [dead, torus].map(|ours| [Cell::Number(ours), Cell::ratio(ours, theirs)]);
        table.add(
            &grid.to_string(),
            [Cell::Number(theirs)].into_iter().chain(dead).chain(torus).chain([Cell::Text(judges)]),
        );
    }
    table.print();
    Ok(())
}

fn threads(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "dense threads",
        "10^9 cell updates a second on a torus. Two separate processes show what two cores can do at best.",
        &["grid", "one thread", "two processes", "two threads", "over one thread", "over two processes"],
    );
    for grid in [SQUARES[2], ODD_SIZES[1], SQUARES[3]] {
        if !grid.is_wanted(bench, &table) {
            continue;
        }
        // Long enough that the two processes step at the same time for nearly all of it.
        let generations = 4 * grid.generations(bench);
        let (lifelab, options) = (&bench.lifelab, grid.options("wrap", generations));
        let on = |threads: usize| lifelab.stepping(None, &format!("{options} --threads {threads}"));
        let pair = || {
            let (first, second) = thread::scope(|scope| {
                let other = scope.spawn(|| on(1));
                (on(1), other.join().expect("timing does not panic"))
            });
            let (first, second) = (first?, second?);
            Ok(Sample { seconds: 1.0 / (1.0 / first.seconds + 1.0 / second.seconds), ..first })
        };
        let samples = race(bench, [Some(&|| on(1)), Some(&pair), Some(&|| on(2))])?;
        agree(samples.iter().map(Option::as_ref))?;
        let rates @ [one, pair, two] = samples.map(|sample| grid.rate(generations, &sample));
        let ratios = [Cell::ratio(two, one), Cell::ratio(two, pair)];
        table.add(&grid.to_string(), rates.map(Cell::Number).into_iter().chain(ratios));
    }
    table.print();
    Ok(())
}

fn watching(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "dense watching",
        "10^9 cell updates a second on one thread, on a torus that does not settle within the run.",
        &["grid", "generations", "plain", "--until-settled", "ratio"],
    );
    for grid in SQUARES {
        if !grid.is_wanted(bench, &table) {
            continue;
        }
        // A soup on the smallest grid may settle within a few thousand generations.
        let generations = grid.generations(bench).min(4 * grid.0);
        let options = format!("{} --threads 1", grid.options("wrap", generations));
        let watched = || {
            let (sample, report) = bench.lifelab.run(None, &format!("{options} --until-settled"))?;
            ensure!(
                report["stopped"] == "generations",
                "the {grid} soup settled, so the runs differ in length"
            );
            Ok(Sample { seconds: report["step_seconds"].as_f64().unwrap_or(f64::NAN), ..sample })
        };
        let samples = race(bench, [Some(&|| bench.lifelab.stepping(None, &options)), Some(&watched)])?;
        agree(samples.iter().map(Option::as_ref))?;
        let [plain, watched] = samples.map(|sample| grid.rate(generations, &sample));
        let cells = [
            Cell::text(generations),
            Cell::Number(plain),
            Cell::Number(watched),
            Cell::ratio(watched, plain),
        ];
        table.add(&grid.to_string(), cells);
    }
    table.print();
    Ok(())
}

fn memory(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "dense memory",
        "Peak resident memory of the whole process, in bits a cell, over 200 generations on a torus.",
        &["grid", "plain", "--until-settled"],
    );
    for grid in [SQUARES[3], Grid(32_768, 32_768)] {
        if !grid.is_wanted(bench, &table) {
            continue;
        }
        let bits = |more: &str| {
            let sample = bench.lifelab.whole(None, &format!("{} {more}", grid.options("wrap", 200)))?;
            anyhow::Ok(Cell::Number(Some(8.0 * sample.peak_bytes as f64 / grid.cells() as f64)))
        };
        table.add(&grid.to_string(), [bits("")?, bits("--until-settled")?]);
    }
    table.print();
    Ok(())
}
