//! Takes a pattern file, or else the Gosper gun, 10^30 generations ahead in slices that could be interrupted.

use std::{env, error::Error, fs::File};

use lifelab_core::{BigUint, Budget, Options, Progress, World, format, library};

fn main() -> Result<(), Box<dyn Error>> {
    let document = match env::args_os().nth(1) {
        Some(path) => format::read(File::open(path)?, &Default::default())?,
        None => library::find("gosper-glider-gun").ok_or("the library has no such gun")?.document(),
    };
    let mut world = World::new(document.snapshot, Options { memory: Some(1 << 30), ..Options::default() })?;
    let target = BigUint::from(10u8).pow(30);
    while world.advance(&target, Budget::milliseconds(500))? == Progress::BudgetSpent {
        eprintln!("at generation {}, on the {} engine", world.generation(), world.engine());
    }
    println!("{} cells at generation {}", world.population(), world.generation());
    Ok(())
}
