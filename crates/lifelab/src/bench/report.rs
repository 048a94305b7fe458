//! What a benchmark is about to run, in words.

use lifelab_core::{
    analysis::timing::Starts,
    bench::{Benchmark, Request},
    open::Origin,
    pattern::Amount,
    wording::{self, counted, fields, grouped},
};

const PROGRAMS: &str = "each time includes starting the program, and reading and writing its files";

/// What is about to run.
pub fn opening(request: &Request, Benchmark { workloads, generations, .. }: &Benchmark) -> String {
    let (first, last) = (&workloads[0], &workloads[workloads.len() - 1]);
    let mut grid = wording::grid(&last.grid.space);
    if let (2.., Some((width, height))) = (workloads.len(), first.size) {
        grid = format!("{} sizes, from {width}×{height} to {grid}", workloads.len());
    }
    let cells = match (&first.starts, &first.origin) {
        (Starts::Same(cells), Origin::Named(name)) => {
            format!("{} from {name}", counted(cells.pattern.population(), "cell"))
        }
        (Starts::Same(cells), _) => counted(cells.pattern.population(), "cell"),
        (Starts::Random(_, fill), _) => {
            let is_scaled = request.start.random.is_none() && workloads.len() > 1;
            let cells = match fill.amount {
                _ if is_scaled => "2 cells in 9 placed at random".to_owned(),
                Amount::Count(count) => format!("{} placed at random", counted(count, "cell")),
                Amount::Density(density) => format!("a {density} random fill"),
            };
            format!("{cells}, seed {} for the first run and the next seed for each later one", fill.seed)
        }
    };
    let generations = counted(generations, "generation");
    let runs = format!("{} of {generations}, with the engines taking turns", grouped(request.replicates));
    fields([("Rule", wording::rule(&first.grid.rule)), ("Grid", grid), ("Start", cells), ("Runs", runs)])
        + &fields([("Programs", (!request.run.programs.is_empty()).then(|| PROGRAMS.to_owned()))])
}
