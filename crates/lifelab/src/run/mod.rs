//! `lifelab run`.

mod bands;
mod pictures;
mod report;
mod series;

use std::{mem, path::PathBuf};

use clap::Args;
use lifelab_core::{
    Error, Monitor, World, WorldError,
    draw::{self, Medium},
    open::Start,
    run::{self, Request, Stop},
    save::FileKind,
};
use pictures::Replay;
pub use report::{RUN_LONGER, opening};
use series::Series;

use crate::{
    Failure,
    failure::INTERRUPTED,
    interrupt,
    machine_options::{MachineOptions, opened_gpu},
    output::{PatternOptions, Work},
    picture_options::PictureOptions,
    progress::Bar,
    start_options::StartOptions,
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
    #[command(flatten)]
    request: Request,

    #[command(flatten)]
    files: PatternOptions,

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
    pub machine: MachineOptions,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let (request, mut outputs) = (self.request, self.start.outputs(self.json));
        let (files, plots) = (outputs.patterns(&self.files)?, outputs.plots(&self.plot)?);
        let media = files.media();
        let mut picture = self.picture.request(&media)?;
        request.generations.iter().filter(|_| !plots.is_empty()).try_for_each(draw::check_plot)?;
        let mut series = Series::begin(&mut outputs, &self.series, &request)?;

        let mut options = self.machine.claim()?;
        let needs_all = !files.is_empty() || !plots.is_empty() || request.seeks_verdict();
        let (loaded, unfilled) = bands::load(&self.start, &mut options, needs_all)?;
        files.check_losses(&loaded)?;
        let Start { mut document, origin, .. } = loaded;
        let snapshot = mem::take(&mut document.snapshot);
        if !media.is_empty() {
            picture.generations = request.generations.clone().filter(|_| !request.until_settled);
            picture.check(&snapshot, options)?;
        }
        let replays = media.contains(&Medium::Gif) || !plots.is_empty() || picture.shows_past();
        let mut start = if replays { snapshot.clone() } else { Default::default() };
        // The search for a verdict skips and revisits generations, so its series comes from a replay.
        let series_start = (request.seeks_verdict() && series.is_some()).then(|| snapshot.clone());
        let run = match unfilled {
            Some(fill) => {
                let world = World::filled_in_bands(snapshot.rule, snapshot.space, fill, options)?;
                run::Run::of_world(world, &request)?
            }
            None => run::Run::new(snapshot, &request, options)?,
        };

        let bar = Bar::stepping();
        outputs.say(|| opening(&origin, run.world(), &document))?;
        let ending = match &mut series {
            Some(series) => run.finish_by(&bar, |world, target, budget| series.follow(world, target, budget)),
            None => run.finish(&bar),
        };
        drop(bar);
        let report = run::Report { gpu: opened_gpu(), ..ending.report(origin.seed(), interrupt::flag()) };
        // Nothing may come between a long run and its files, not even a report that cannot be printed.
        let reported = outputs.report(&report, || report::closing(&report, &ending.world));
        let (stop, steps, grows) = (ending.stop, ending.steps(), ending.growth.is_some());
        let mut ended = ending.check().map_err(Failure::from);
        if files.is_empty() && matches!(ending.failure, Some(WorldError::Memory { .. })) {
            let help = "allow more with --memory, or keep the last state that fits with --output FILE";
            ended = ended.map_err(|failure| failure.help(help));
        }
        // The engine is gone before anything is written, which leaves its memory for that.
        let mut room = Ok(());
        if files.are_all_gifs() {
            drop(ending);
        } else {
            // If there is no room for both the first state and the last, saving comes before replaying.
            room = if replays { ending.world.reserve_copy() } else { room };
            start = if room.is_ok() { start } else { Default::default() };
            document.snapshot = ending.world.into_snapshot();
        }
        let unfinished = Work::Unfinished { start: self.start.start.as_deref() };
        let saved = files.save(if ended.is_ok() { Work::Finished } else { unfinished }, &document);

        // An animation that finds the ending for itself knows whether it shows a spaceship. One of a region ends when
        // what is seen there repeats, even in a world that never settles.
        let (has_ended, is_watched) =
            (stop == Stop::Settled && !grows, matches!(stop, Stop::Settled | Stop::Limit));
        let is_open = ended.is_ok() && (has_ended || is_watched && picture.region.is_some());
        picture.generations =
            (request.generations.is_some() && steps.bits() > 0 || !is_open).then(|| steps.clone());
        // The other outputs replay the run, so a signal can cut them short even after it has finished.
        let work = if ended.is_ok() { Work::UnlessInterrupted } else { Work::new(false) };
        let replay = Replay { start, options, is_stoppable: stop != Stop::Interrupted };
        let recorded =
            series.map_or(Ok(()), |series| series.finish(work, series_start, steps.clone(), options));
        if let Err(error) = room {
            return saved.and(recorded).and(Err(Error::from(error).context("cannot replay the run").into()));
        }
        let pictured = files.save_each(work, FileKind::picture, |format, name, sink| {
            replay.draw(&draw::Request { format, ..picture.clone() }, &document.snapshot, name, sink)
        });
        let result = pictured.and(replay.plot(work, &plots, &steps)).and(reported);
        saved.and(recorded)?;
        if replays && replay.is_stoppable && interrupt::flag().is_cancelled() {
            return Err(Failure {
                status: INTERRUPTED,
                ..result.err().unwrap_or(Failure::silent(INTERRUPTED))
            });
        }
        result.and(ended)
    }
}
