//! `lifelab run`.

mod bands;
mod drive;
mod json;
mod pictures;
mod progress;
mod report;
mod series;

use std::{mem, path::PathBuf};

use clap::Args;
pub use drive::{Goal, Runner, Stop};
pub use lifelab_core::verdict::DEFAULT_LIMIT;
use lifelab_core::{BigUint, Snapshot, World, WorldError, render::Animation};
use pictures::Replay;
pub use report::opening;
use series::Series;

use crate::{
    Failure,
    machine_options::MachineOptions,
    numbers,
    output::{Kind, Outputs, Overwrite, Places},
    picture_options::{self, AnimationOptions, PictureOptions},
    plots::Plots,
    start_options::{self, Origin, Start, StartOptions},
    terminal,
    unfinished::Work,
};

const EXAMPLES: &str = "\
Examples:
  lifelab run                                   50 random cells on a 12×12 torus, until they settle
  lifelab run diehard
  lifelab run acorn --generations 5206 --output ash.rle
  lifelab run r-pentomino --generations 200 --output life.gif --plot population.png
  lifelab run --size 50 --edges dead --random 50% --seed 7
  lifelab run --size 4096 --random 30% --rule B36/S23 --generations 1e4 --json

Ctrl-C stops a run cleanly: the state that it reached is still reported and saved.";

/// Run a pattern or a random fill, and say what became of it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// Take exactly N steps, written as 1000000, 1,000,000, 1e6 or 2^20 [default: until it settles, at most
    /// 100,000]
    #[arg(short, long, value_name = "N", value_parser = numbers::whole)]
    generations: Option<BigUint>,

    /// Stop early if it dies out, stands still, repeats or settles
    #[arg(long)]
    until_settled: bool,

    /// Save the last state, in the format that the ending names: a pattern, a .png or .svg picture, or a .gif of
    /// the whole run. - is standard output. May be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// The format of `--output -`, or of the only file [default: rle]
    #[arg(long, value_name = "NAME")]
    format: Option<Kind>,

    #[command(flatten)]
    overwrite: Overwrite,

    /// Save the population at every generation as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,

    /// Save a plot of the population over time, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    start: StartOptions,

    #[command(flatten)]
    picture: PictureOptions,

    #[command(flatten)]
    animation: AnimationOptions,

    #[command(flatten)]
    pub machine: MachineOptions,
}

/// What is remembered of the start once its cells have been handed to a world.
pub struct Beginning {
    pub origin: Origin,
    pub generation: BigUint,
    pub population: BigUint,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let outputs = Outputs::check(&self.output, self.format)?;
        let places =
            Places::default().reads_start(&self.start).writes_json(self.json).writes_outputs(&outputs);
        places.writes("--series", &self.series).writes("--plot", &self.plot).check()?;
        let picture = self.picture.picture(outputs.include_picture())?;
        let mut animation = self.animation.animation(picture, outputs.include_gif())?;
        let plots = self.plots()?;
        let mut series = self.series()?;
        let has_standard = outputs.include_standard() || series.as_ref().is_some_and(Series::is_standard);
        let mut options = self.machine.claim()?;
        let needs_all = !outputs.is_empty() || !plots.is_empty() || self.watches();
        let (Start { mut document, origin }, unfilled) = bands::load(&self.start, &mut options, needs_all)?;
        self.overwrite.check(&outputs, &self.start, &document)?;
        let snapshot = mem::take(&mut document.snapshot);
        if outputs.include_picture() {
            self.check_pictures(&animation, &snapshot, options.memory)?;
        }
        // A still picture needs the start only if its look tells of the past.
        let replays = outputs.include_gif() || !plots.is_empty() || animation.picture.style.look.memory() > 0;
        let start = if replays { snapshot.clone() } else { Snapshot::default() };
        let generation = snapshot.generation.clone();
        let goal = self.goal(&generation);
        // A watch skips and revisits generations, so its series comes from a replay.
        let replay = (goal.watches && series.is_some()).then(|| snapshot.clone());
        let runner = match unfilled {
            Some(fill) => World::filled_in_bands(snapshot.rule, snapshot.space, fill, options)
                .and_then(|world| Runner::unwatched(world, goal)),
            None => Runner::new(snapshot, options, goal),
        };
        let runner = runner.map_err(explain)?;
        let beginning = Beginning { origin, generation, population: runner.world().population() };

        let say = |text: &str| terminal::print_beside(text, has_standard);
        if !self.json {
            say(&report::opening(&beginning, runner.world(), document.frame.as_ref()))?;
        }
        let ending = runner.run_with(series.as_mut());
        // Nothing may come between a long run and its files, not even a report that cannot be printed.
        let reported = if self.json {
            terminal::print_json(&json::report(&beginning, &ending))
        } else {
            say(&report::closing(&beginning, &ending))
        };
        let (last, stop, world) = (ending.world.generation().clone(), ending.stop, ending.world);
        // The engine is gone before anything is written, which leaves its memory for that.
        if outputs.is_empty() {
            drop(world);
        } else {
            document.snapshot = world.into_snapshot();
        }
        let is_cut_short = matches!(stop, Stop::Interrupted | Stop::Failed(_));
        let work =
            if is_cut_short { Work::Unfinished { start: self.start.start.clone() } } else { Work::Finished };
        let saved = work.saving(|| outputs.save(&document));
        let steps = &last - &beginning.generation;

        let again = Replay { start, options, was_interrupted: matches!(stop, Stop::Interrupted) };
        // Left to find the ending for itself, an animation knows whether it shows a spaceship.
        // A region is timed by what is seen in it, even in a world that never settles.
        let is_open = matches!(stop, Stop::Settled)
            || matches!(stop, Stop::Limit) && animation.picture.region.is_some();
        animation.generations =
            (self.generations.is_some() && steps.bits() > 0 || !is_open).then(|| steps.clone());
        let save_others = || {
            let recorded = series.map_or(Ok(()), |series| series.finish(replay, options, last));
            let pictured = again.save_pictures(&outputs, &animation, &document.snapshot);
            let plotted = match plots.is_empty() {
                true => Ok(()),
                false => again.plot(steps).and_then(|figure| plots.save(|| figure)),
            };
            (recorded, pictured.and(plotted))
        };
        // These take the run again, so a signal can cut them short even after it has finished.
        let (recorded, drawn) =
            if is_cut_short { Work::new(false).saving(save_others) } else { save_others() };
        saved.and(recorded)?;
        let result = drawn.and(reported);
        if replays && again.is_interrupted() {
            return Err(result.map_or_else(Failure::after_interruption, |()| Failure::interrupted()));
        }
        result?;
        match stop {
            Stop::Generations | Stop::Settled | Stop::Limit => Ok(()),
            Stop::Interrupted => Err(Failure::interrupted()),
            Stop::Failed(error @ WorldError::Memory { .. }) if outputs.is_empty() => Err(Failure::new(error)
                .help("allow more with --memory, or keep the last state that fits with --output FILE")),
            Stop::Failed(error) => Err(explain(error)),
        }
    }

    fn plots(&self) -> Result<Plots, Failure> {
        let plots = Plots::check(&self.plot)?;
        if !plots.is_empty() && self.generations > Some(BigUint::from(10u8).pow(290)) {
            return Err(Failure::usage("a plot covers at most 1e290 generations")
                .help("ask for fewer --generations, or leave out --plot"));
        }
        Ok(plots)
    }

    /// Refuses pictures that cannot be made, before any time is spent on the run.
    fn check_pictures(
        &self,
        animation: &Animation,
        start: &Snapshot,
        memory: Option<u64>,
    ) -> Result<(), Failure> {
        let generations = self.generations.clone().filter(|_| !self.until_settled);
        Animation { generations, ..animation.clone() }
            .check(&start.space)
            .map_err(picture_options::explain)?;
        picture_options::check(&animation.picture, start, memory)
    }

    fn series(&self) -> Result<Option<Series>, Failure> {
        let Some(path) = &self.series else { return Ok(None) };
        if !self.until_settled && self.generations > Some(series::MOST_GENERATIONS.into()) {
            return Err(Failure::usage(
                "a series has a line for every generation, and at most 1,000,000,000",
            )
            .help("ask for fewer --generations, or leave out --series"));
        }
        Series::create(path).map(Some)
    }

    fn goal(&self, start: &BigUint) -> Goal {
        Goal {
            generation: start + self.generations.clone().unwrap_or(DEFAULT_LIMIT.into()),
            is_default: self.generations.is_none(),
            watches: self.watches(),
        }
    }

    fn watches(&self) -> bool {
        self.until_settled || self.generations.is_none()
    }
}

pub fn explain(error: WorldError) -> Failure {
    match error {
        WorldError::UnsuitableEngine { .. } => {
            Failure::usage(error).help("leave out --engine, and one that can will be chosen")
        }
        WorldError::Fill(error) => start_options::explain(error.into()),
        WorldError::TooLong => Failure::usage(error).help("ask for fewer --generations"),
        WorldError::Memory { .. } => Failure::new(error).help("allow more with --memory, as in --memory 16G"),
        WorldError::Gpu(_) => {
            Failure::new(error).help("leave out --engine, and the processor will do the work")
        }
        _ => error.into(),
    }
}
