//! `lifelab run`.

mod bands;
mod pictures;
mod report;
mod series;

use std::{mem, path::PathBuf};

use clap::Args;
use lifelab_core::{
    BigUint, World, WorldError, draw,
    open::Start,
    run::{self, Request, Stop},
    save::FileKind,
    serial::Parse,
};
use pictures::Replay;
pub use report::{RUN_LONGER, opening};
use series::Series;

use crate::{
    Failure, interrupt,
    machine_options::{MachineOptions, opened_gpu},
    numbers,
    output::{Outputs, Overwrite, Places},
    picture_options::{AnimationOptions, PictureOptions},
    plots::Plots,
    progress::Bar,
    start_options::StartOptions,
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
    /// Run exactly N generations. Write N as 1000000, 1,000,000, 1e6 or 2^20 [default: until the pattern settles,
    /// but at most 100,000]
    #[arg(short, long, value_name = "N", value_parser = numbers::whole)]
    generations: Option<BigUint>,

    /// With --generations: stop early if the pattern dies out, stands still, repeats or settles
    #[arg(long)]
    until_settled: bool,

    /// Save the last state. The ending of the name chooses the format: a pattern such as .rle, a .png or .svg
    /// picture, or a .gif of the whole run. - is standard output. May be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// The format for `--output -`, or for a single file whatever its ending: rle, cells, mc, csv, png and others
    /// [default: rle]
    #[arg(long, value_name = "NAME", value_parser = FileKind::parse)]
    format: Option<FileKind>,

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

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let outputs = Outputs::check(&self.output, self.format)?;
        let places =
            Places::default().reads_start(&self.start).writes_json(self.json).writes_outputs(&outputs);
        places.writes("--series", &self.series).writes("--plot", &self.plot).check()?;
        let picture = self.picture.request(outputs.include_picture())?;
        let mut picture = self.animation.added_to(picture, outputs.include_gif())?;
        let plots = Plots::check(&self.plot)?;
        self.generations.iter().filter(|_| !plots.is_empty()).try_for_each(draw::check_plot)?;
        let mut series = self.series()?;
        let has_standard = outputs.include_standard() || series.as_ref().is_some_and(Series::is_standard);

        let request = Request { generations: self.generations.clone(), until_settled: self.until_settled };
        let mut options = self.machine.claim()?;
        let needs_all = !outputs.is_empty() || !plots.is_empty() || request.seeks_verdict();
        let (Start { mut document, origin, .. }, unfilled) =
            bands::load(&self.start, &mut options, needs_all)?;
        self.overwrite.check(&outputs, &self.start, &document)?;
        let snapshot = mem::take(&mut document.snapshot);
        if outputs.include_picture() {
            picture.generations = self.generations.clone().filter(|_| !self.until_settled);
            picture.check(&snapshot, options)?;
        }
        // A still picture needs the start only if its look shows ages or changes.
        let replays =
            outputs.include_gif() || !plots.is_empty() || picture.look.is_some_and(|look| look.memory() > 0);
        let start = if replays { snapshot.clone() } else { Default::default() };
        // The search for a verdict skips and revisits generations, so its series comes from a replay.
        let series_start = (request.seeks_verdict() && series.is_some()).then(|| snapshot.clone());
        let run = match unfilled {
            Some(fill) => run::Run::of_world(
                World::filled_in_bands(snapshot.rule, snapshot.space, fill, options)?,
                &request,
            )?,
            None => run::Run::new(snapshot, &request, options)?,
        };

        let (bar, say) = (Bar::stepping(), |text: &str| terminal::print_beside(text, has_standard));
        if !self.json {
            say(&opening(&origin, run.world(), document.frame.as_ref()))?;
        }
        let ending = match &mut series {
            Some(series) => run.finish_by(&bar, |world, target, budget| series.follow(world, target, budget)),
            None => run.finish(&bar),
        };
        drop(bar);
        let report = run::Report { gpu: opened_gpu(), ..ending.report(origin.seed(), interrupt::flag()) };
        // Nothing may come between a long run and its files, not even a report that cannot be printed.
        let reported = match self.json {
            true => terminal::print_json(&report),
            false => say(&report::closing(&report, &ending.world)),
        };
        let (stop, steps) = (ending.stop, ending.steps());
        let mut ended = ending.check().map_err(Failure::from);
        if outputs.is_empty() && matches!(ending.failure, Some(WorldError::Memory { .. })) {
            let help = "allow more with --memory, or keep the last state that fits with --output FILE";
            ended = ended.map_err(|failure| failure.help(help));
        }
        // The engine is gone before anything is written, which leaves its memory for that.
        if outputs.is_empty() {
            drop(ending);
        } else {
            document.snapshot = ending.world.into_snapshot();
        }
        let unfinished = Work::Unfinished { start: self.start.start.as_deref() };
        let saved = outputs.save(if ended.is_ok() { Work::Finished } else { unfinished }, &document);

        // An animation that finds the ending for itself knows whether it shows a spaceship. One of a region ends when
        // what is seen there repeats, even in a world that never settles.
        let is_open =
            ended.is_ok() && (stop == Stop::Settled || stop == Stop::Limit && picture.region.is_some());
        picture.generations =
            (self.generations.is_some() && steps.bits() > 0 || !is_open).then(|| steps.clone());
        // The other outputs replay the run, so a signal can cut them short even after it has finished.
        let work = if ended.is_ok() { Work::UnlessInterrupted } else { Work::new(false) };
        let replay = Replay { start, options, is_stoppable: stop != Stop::Interrupted };
        let recorded =
            series.map_or(Ok(()), |series| series.finish(work, series_start, steps.clone(), options));
        let pictured = outputs.save_pictures(work, |format, name, sink| {
            replay.draw(&draw::Request { format, ..picture.clone() }, &document.snapshot, name, sink)
        });
        let result = pictured.and(replay.plot(work, &plots, &steps)).and(reported);
        saved.and(recorded)?;
        if replays && replay.is_stoppable && interrupt::is_requested() {
            return Err(result.map_or_else(Failure::after_interruption, |()| Failure::interrupted()));
        }
        result.and(ended)
    }

    fn series(&self) -> Result<Option<Series>, Failure> {
        let Some(path) = &self.series else { return Ok(None) };
        if !self.until_settled && self.generations > Some(series::MOST_GENERATIONS.into()) {
            return Err(Failure::usage(
                "a series has a line for every generation, and is limited to 1,000,000,000 generations",
            )
            .help("ask for fewer --generations, or leave out --series"));
        }
        Series::create(path).map(Some)
    }
}
