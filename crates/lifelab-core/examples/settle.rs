//! Fills a dead-edged grid at random under HighLife, runs it until it repeats, and prints what is left as RLE.

use std::{error::Error, io};

use lifelab_core::{
    Budget, Options, Progress,
    analysis::Watch,
    format::{self, Syntax},
    pattern::{Amount, Fill},
    rule::RuleSpec,
    start::{Edges, Overrides},
};

fn main() -> Result<(), Box<dyn Error>> {
    let rule = RuleSpec::parse("HighLife", &Default::default())?;
    let overrides = Overrides { rule: Some(rule), size: Some((50, 30)), edges: Some(Edges::Dead) };
    let start = overrides.fill(Fill { amount: Amount::Density("30%".parse()?), seed: 7 }, None)?;

    let mut watch = Watch::new(start.snapshot, Options::default(), 100_000u32.into())?;
    while watch.advance(Budget::UNLIMITED)? == Progress::BudgetSpent {}
    let (world, outcome) = watch.finish();
    println!("#C {:?}", outcome.ok_or("it was not seen to repeat")?);
    format::write(&world.snapshot().into(), Syntax::Rle.into(), io::stdout())?;
    Ok(())
}
