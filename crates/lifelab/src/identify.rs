//! `lifelab identify`.

use clap::Args;
use lifelab_core::identify::{Report, Request};

use crate::{
    Failure, interrupt, machine_options::MachineOptions, progress::Bar, run, start_options::StartOptions,
};

const EXAMPLES: &str = "\
Examples:
  lifelab identify found.rle
  lifelab identify xq4_6frc
  lifelab identify demonoid.mc --period 438852
  lifelab identify gosper-glider-gun --json
  lifelab identify glider --rule B36/S23";

/// Say what a pattern is: a still life, an oscillator, a spaceship, a gun, a puffer, or several objects
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    #[command(flatten)]
    request: Request,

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
        let start = self.start.load(options)?;
        let cells = &start.document.snapshot;
        let run = self.request.begin(cells.clone(), options)?;
        let opening = run::opening(&start.origin, run.world(), &start.document);
        let ending = run.finish(&Bar::labelled("identifying".into(), true));
        let report = Report::new(cells, ending, start.origin.seed(), interrupt::flag())?;
        let may_run_longer = report.is_unknown() && self.request.period.is_none();
        let advice = if may_run_longer { format!("\n{}\n", run::RUN_LONGER) } else { String::new() };
        self.start.outputs(self.json).report(&report, || format!("{opening}\n{}{advice}", report.text))
    }
}
