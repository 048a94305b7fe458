//! `lifelab run`.

mod bands;
mod frames;
mod pictures;
mod report;
mod series;

use std::{mem, path::PathBuf};

use clap::Args;
use frames::{Frames, Template};
use lifelab_core::{
    Error, Monitor, World, WorldError,
    draw::{self, Medium, PlotStyle},
    history,
    open::Start,
    rules::ChanceRequest,
    run::{self, Request, Stop},
    save::FileKind,
    verdict::DEFAULT_LIMIT,
};
use pictures::Replay;
pub use report::{RUN_LONGER, opening};
use series::Series;

use crate::{
    Failure,
    failure::INTERRUPTED,
    interrupt,
    machine_options::{MachineOptions, opened_gpu},
    output::{PatternFiles, PatternOptions, Work},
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
  lifelab run --size 50 --edges dead --random 50pct --seed 7
  lifelab run --size 50 --random 50pct --update-chance 80pct --generations 100 --every 10 --output frames.npy
  lifelab run --size 4096 --random 30pct --rule B36/S23 --generations 1e4 --json

Ctrl-C stops a run cleanly: the state that it reached is still reported and saved.";

/// Run a pattern or a random fill, and say what became of it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    request: Request,

    #[command(flatten)]
    files: PatternOptions,

    #[command(flatten)]
    kept: history::Request,

    /// Save the population at every generation as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,

    /// Save a plot of the population over time, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    #[command(flatten)]
    plot_style: PlotStyle,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    start: StartOptions,

    #[command(flatten)]
    chance: ChanceRequest,

    #[command(flatten)]
    picture: PictureOptions,

    #[command(flatten)]
    pub machine: MachineOptions,
}

impl Run {
    pub fn execute(mut self) -> Result<(), Failure> {
        self.start.request.chance = self.chance;
        let (request, mut outputs) = (self.request, self.start.outputs(self.json));
        let templates = Template::take_from(&mut self.files)?;
        let (mut files, plots) = (outputs.patterns(&self.files)?, outputs.plots(&self.plot)?);
        let stacks = if self.kept.every.is_some() { files.take_stacks()? } else { PatternFiles::default() };
        let media =
            Vec::from_iter(files.media().into_iter().chain(templates.iter().filter_map(Template::medium)));
        check_every(&self.kept, !templates.is_empty(), !stacks.is_empty() || media.contains(&Medium::Gif))?;
        let asked = &mut self.picture.request;
        if media.contains(&Medium::Gif) && asked.frame_step.is_none() {
            asked.frame_step = self.kept.every.map(|every| every.get().into());
        }
        // With no picture to head, a title is the plot's.
        let title = asked.title.take_if(|_| media.is_empty() && !plots.is_empty());
        let plot_style = PlotStyle { plot_title: self.plot_style.plot_title.or(title), ..self.plot_style };
        plots.check_style(&plot_style)?;
        let mut picture = self.picture.request(&media)?;
        request.generations.iter().filter(|_| !plots.is_empty()).try_for_each(draw::check_plot)?;
        let mut series = Series::begin(&mut outputs, &self.series, &request)?;

        let mut options = self.machine.claim()?;
        let needs_all =
            !files.is_empty() || !plots.is_empty() || request.seeks_verdict() || self.kept.every.is_some();
        let (loaded, unfilled) = bands::load(&self.start, &mut options, needs_all)?;
        files.check_losses(&loaded).and_then(|()| stacks.check_losses(&loaded))?;
        let mut kept = history::Request {
            generations: request.generations.clone().unwrap_or(DEFAULT_LIMIT.into()),
            ..self.kept
        };
        if !stacks.is_empty() && !request.seeks_verdict() {
            kept.check(loaded.document.snapshot.space.size().unwrap_or((1, 1)))?;
        }
        let mut frames = Frames::new(
            templates,
            (&kept, request.generations.is_some()),
            &loaded,
            &self.files,
            &picture,
            options,
        )?;
        let plot = draw::Request { plot_style, subject: loaded.subject(), ..Default::default() };
        let Start { mut document, origin, .. } = loaded;
        let snapshot = mem::take(&mut document.snapshot);
        if !media.is_empty() {
            picture.generations = request.generations.clone().filter(|_| !request.until_settled);
            let format = media.iter().copied().find(|&medium| medium != Medium::Gif).unwrap_or(Medium::Gif);
            draw::Request { format, ..picture.clone() }.check(&snapshot, options)?;
        }
        let replays = media.contains(&Medium::Gif)
            || !plots.is_empty()
            || !stacks.is_empty()
            || !media.is_empty() && picture.shows_past(&snapshot.rule);
        let mut start = if replays { snapshot.clone() } else { Default::default() };
        // The search for a verdict skips and revisits generations, so its series and its numbered files come from a replay.
        let is_followed = series.is_some() || frames.is_open();
        let followed_start = (request.seeks_verdict() && is_followed).then(|| snapshot.clone());
        let mut follow = |world: &mut World, target: &_, budget| {
            frames.follow(world, target, budget, |world, target, budget| match &mut series {
                Some(series) => series.follow(world, target, budget),
                None => world.advance(target, budget),
            })
        };
        let run = match unfilled {
            Some(fill) => {
                let world = World::filled_in_bands(snapshot.rule, snapshot.space, fill, options)?;
                run::Run::of_world(world, &request)?
            }
            None => run::Run::new(snapshot, &request, options)?,
        };

        let bar = Bar::stepping();
        outputs.say(|| opening(&origin, run.world(), &document))?;
        let ending = run.finish_by(&bar, &mut follow);
        drop(bar);
        let report = run::Report { gpu: opened_gpu(), ..ending.report(origin.seed(), interrupt::flag()) };
        // Nothing may come between a long run and its files, not even a report that cannot be printed.
        let reported = outputs.report(&report, || report::closing(&report, &ending.world));
        let (stop, steps) = (ending.stop, ending.steps());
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

        // An animation that finds the ending for itself knows whether it shows a spaceship or a gun. One of a region ends when
        // what is seen there repeats, even in a world that never settles.
        let (has_ended, is_watched) = (stop == Stop::Settled, matches!(stop, Stop::Settled | Stop::Limit));
        let is_open = ended.is_ok() && (has_ended || is_watched && picture.region.is_some());
        picture.generations =
            (request.generations.is_some() && steps.bits() > 0 || !is_open).then(|| steps.clone());
        // The other outputs replay the run, so a signal can cut them short even after it has finished.
        let work = if ended.is_ok() { Work::UnlessInterrupted } else { Work::new(false) };
        let replay = Replay { start, options, is_stoppable: stop != Stop::Interrupted };
        let again = Request { generations: Some(steps.clone()), until_settled: false };
        let followed = followed_start.map_or(Ok(()), |start| {
            run::Run::new(start, &again, options)?.finish_by(&Bar::stepping(), follow).check()
        });
        let recorded = series.map_or(Ok(()), |series| series.finish(work, &followed));
        let recorded = recorded.and(frames.failure.map_or(Ok(()), Err)).and(followed.map_err(Failure::from));
        if let Err(error) = room {
            return saved.and(recorded).and(Err(Error::from(error).context("cannot replay the run").into()));
        }
        let pictured = files.save_each(work, FileKind::picture, |format, name, sink| {
            replay.draw(&draw::Request { format, ..picture.clone() }, &document.snapshot, name, sink)
        });
        kept.generations.clone_from(&steps);
        let stacked = stacks
            .save_each(work, Some, |_, name, sink| replay.stack(&kept, document.frame.clone(), name, sink));
        let result = pictured.and(stacked).and(replay.plot(work, &plots, &steps, &plot)).and(reported);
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

/// Refuses `--every` without an output that it applies to, and a numbered output without it.
fn check_every(kept: &history::Request, has_numbered: bool, has_other: bool) -> Result<(), Failure> {
    match (kept.every, has_numbered) {
        (None, true) => Err(Failure::usage(
            "the name of an output has a place for a number, but only the last state is saved",
        )
        .help("add --every 1 to save every generation")),
        (Some(_), false) if !has_other => {
            Err(Failure::usage("--every needs numbered files or a stack to save to")
                .help(r#"add --output "frame-{generation}.csv", or --output frames.npy"#))
        }
        _ => Ok(()),
    }
}
