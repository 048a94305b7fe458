//! Two MPI ranks beside one process.

use std::thread;

use anyhow::Result;

use crate::{
    Bench,
    lifelab::Lifelab,
    process::Sample,
    race::{agree, race, seconds},
    table::{Cell, Table},
};

pub fn run(bench: &Bench) -> Result<()> {
    let scale = if bench.settings.quick { 1 } else { 4 };
    let jobs = [
        ("census", format!("census --soups {}", 100_000 * scale)),
        ("batch", format!("batch --size 50 --density 10%..70%:20% --replicates {}", 45_000 * scale)),
        (
            "explore",
            format!("explore --lattice triangular --sample {} --shortlist {}", 18_000 * scale, 60 * scale),
        ),
        ("run", format!("run --size 16384 --random 37% --engine dense --generations {}", 6000 * scale)),
    ];
    let mut table = Table::new(
        "cluster",
        "Seconds for the whole command, with one thread in each process and with the start of MPI. The ceiling is \
         what the machine gains by running two separate copies at once.",
        &["job", "one process", "two ranks", "ratio", "ceiling"],
    );
    let jobs: Vec<_> = jobs.into_iter().filter(|(name, _)| bench.wants(&table, name)).collect();
    let build = || bench.settings.lifelab.clone().map(Lifelab::at).map_or_else(|| Lifelab::build("mpi"), Ok);
    let Some(lifelab) = (!jobs.is_empty()).then(|| bench.peer("MPI", build())).flatten() else {
        return Ok(());
    };
    for (name, job) in jobs {
        let on = |ranks| lifelab.on_ranks(ranks, &format!("{job} --seed 1 --threads 1"));
        let copies = || {
            thread::scope(|scope| {
                let other = scope.spawn(|| on(1));
                let (own, other) = (on(1)?, other.join().expect("it does not panic")?);
                Ok(Sample { seconds: own.seconds.max(other.seconds) / 2.0, ..own })
            })
        };
        let samples = race(bench, [Some(&|| on(1)), Some(&|| on(2)), Some(&copies)])?;
        agree(samples.iter().map(Option::as_ref))?;
        let [one, two, each_copy] = samples.each_ref().map(seconds);
        table.add(
            name,
            [Cell::Number(one), Cell::Number(two), Cell::ratio(one, two), Cell::ratio(one, each_copy)],
        );
    }
    table.print();
    Ok(())
}
