//! `lifelab identify`.

use clap::Args;
use lifelab_core::{BigUint, identify::Finding};

use crate::{
    Failure, interrupt,
    machine_options::MachineOptions,
    numbers,
    run::{self, Goal, Runner, Stop},
    start_options::{Origin, Start, StartOptions},
    terminal,
};

const EXAMPLES: &str = "\
Examples:
  lifelab identify found.rle
  lifelab identify xq4_6frc
  lifelab identify gosper-glider-gun --json
  lifelab identify glider --rule B36/S23";

/// Say what a pattern is: a still life, an oscillator, a spaceship, a gun, a puffer, or several objects
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    /// Run it for at most N generations
    #[arg(short, long, value_name = "N", default_value = "100,000", value_parser = numbers::whole)]
    generations: BigUint,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    start: StartOptions,

    #[command(flatten)]
    machine: MachineOptions,
}

impl Identify {
    pub fn execute(self) -> Result<(), Failure> {
        let options = self.machine.claim()?;
        let Start { document, origin } = self.start.load(options.memory)?;
        let (start, first) = (document.snapshot.clone(), document.snapshot.generation.clone());
        let goal = Goal { generation: &first + &self.generations, is_default: false, watches: true };
        let runner = Runner::new(document.snapshot, options, goal).map_err(run::explain)?;
        let beginning = run::Beginning { origin, generation: first, population: runner.world().population() };
        let opening = run::opening(&beginning, runner.world(), document.frame.as_ref());
        let ending = runner.run();
        if let Stop::Failed(error) = ending.stop {
            return Err(run::explain(error));
        }
        // After a signal there is no answer, since "not seen to settle" could be false.
        let finding = Finding::until(&start, ending.world, ending.outcome, ending.growth, interrupt::flag())
            .ok_or_else(Failure::interrupted)?;
        if self.json {
            let seed = if let Origin::Random(fill) = beginning.origin { Some(fill.seed) } else { None };
            terminal::print_json(&finding.json(seed))
        } else {
            terminal::print(&format!("{opening}\n{}", finding.text("--generations")))
        }
    }
}
