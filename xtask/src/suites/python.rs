//! The Python package beside plain NumPy, with every conversion and check included.

use anyhow::Result;

use crate::{
    Bench,
    peers::NumPy,
    table::{Cell, Table},
};

/// A number of grids, their side, the generations, and the dtype or `World`.
type Row = (u32, u32, u32, &'static str);

const SIDES: [u32; 11] = [30, 64, 100, 128, 200, 256, 512, 1000, 1024, 2048, 4096];

const OTHERS: [Row; 13] = [
    (1, 8, 1, "uint8"),
    (1, 8, 1, "World"),
    (1, 30, 1, "bool"),
    (1, 30, 1, "int64"),
    (1, 1024, 1, "bool"),
    (1, 1024, 1, "int64"),
    (1, 1024, 1, "float64"),
    (1, 1024, 1, "int64 throughout"),
    (1, 1024, 1, "float64 throughout"),
    (1, 256, 10, "uint8"),
    (1, 4096, 2, "uint8"),
    (1000, 30, 1, "uint8"),
    (1000, 30, 1000, "uint8"),
];

pub fn run(bench: &Bench) -> Result<()> {
    let Some(numpy) = NumPy::find(bench) else { return Ok(()) };
    let of_sides = |generations| SIDES.map(|side| (1, side, generations, "uint8")).to_vec();
    let tables = [("once", of_sides(1)), ("thousand", of_sides(1000)), ("others", OTHERS.to_vec())];
    let mut package = None;
    for (name, rows) in tables {
        let mut table = Table::new(
            format!("python {name}"),
            "Microseconds for a call on a torus at 40%. NumPy takes separable sums on uint8, and converts a wider dtype unless it is used throughout.",
            &["grids, dtype, generations", "NumPy", "lifelab", "ratio"],
        );
        for (grids, side, generations, dtype) in rows {
            let label = format!(
                "{}{side}x{side}, {dtype}, {generations}",
                if grids > 1 { format!("{grids} of ") } else { String::new() }
            );
            if bench.wants(&table, &label) {
                let package = match &package {
                    Some(package) => package,
                    None => package.insert(numpy.install_package(bench)?),
                };
                let row = format!("{grids},{side},{generations},{dtype}");
                let [theirs, ours] = numpy
                    .race_step(package, bench.settings.repeats(), &row)?
                    .map(|seconds| Some(1e6 * seconds));
                table.add(&label, [Cell::Number(theirs), Cell::Number(ours), Cell::ratio(theirs, ours)]);
            }
        }
        table.print();
    }
    Ok(())
}
