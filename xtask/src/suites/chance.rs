//! Asynchronous updates and noise, beside NumPy with a random mask.

use anyhow::Result;
use lifelab_kernel::Isa;

use crate::{
    Bench,
    peers::NumPy,
    race::{race, seconds},
    table::{Cell, Table},
};

/// The update chance and the noise, in percent. Under each, a soup stays busy.
const CHANCES: [[f64; 2]; 4] = [[85.0, 0.0], [50.0, 0.0], [100.0, 1.0], [90.0, 0.1]];

/// A side, and the generations.
const SIZES: [(u64, u64); 5] = [(30, 100), (100, 1000), (256, 1000), (1000, 100), (4096, 10)];

pub fn run(bench: &Bench) -> Result<()> {
    let Some(numpy) = NumPy::find(bench) else { return Ok(()) };
    for isa in Isa::available().into_iter().filter(|isa| isa.name() != "words") {
        let mut table = Table::new(
            format!("chance {isa}"),
            "Microseconds for a generation of a torus at 50%, on one thread.",
            &["side, update chance, noise", "NumPy", "lifelab", "ratio"],
        );
        for ((side, generations), [update, noise]) in
            SIZES.into_iter().flat_map(|size| CHANCES.map(|chances| (size, chances)))
        {
            let label = format!("{side}, {update}%, {noise}%");
            if bench.wants(&table, &label) {
                let start =
                    format!("--size {side} --random 50% --seed 1 --update-chance {update}% --noise {noise}%");
                let options =
                    format!("{start} --generations {generations} --threads 1 --instruction-set {isa}");
                let theirs = || numpy.with_chance(side, generations, [update / 100.0, noise / 100.0]);
                let samples = race(bench, [Some(&theirs), Some(&|| bench.lifelab.stepping(None, &options))])?;
                let [theirs, ours] =
                    samples.map(|sample| seconds(&sample).map(|seconds| 1e6 * seconds / generations as f64));
                table.add(&label, [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours)]);
            }
        }
        table.print();
    }
    Ok(())
}
