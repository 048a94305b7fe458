//! The world, and all that is done to it.

mod backup;
mod camera;
mod clipboard;
mod editing;
mod keeping;
mod loading;
mod opening;
mod outputs;
mod past;
mod pictures;
mod running;
mod setting;

use std::{collections::VecDeque, path::PathBuf, sync::Arc, time::Duration};

use lifelab_core::{BigUint, Options, Rect, Snapshot, World};
use web_time::Instant;

use self::{
    backup::Backup, camera::Screen, clipboard::Paste, editing::Stroke, keeping::Safekeeping, outputs::Answer,
    running::Run,
};
use crate::{
    Command, Event, Notes, Purpose, Setting, Status, Subject, Task,
    errand::Errand,
    history::{History, Mark, Moment, Story},
    question::Load,
    refusal::{Refusal, without_options},
    scout::Scout,
};

/// What a session may use.
#[derive(Clone, Debug)]
pub struct Config {
    /// The engine, the threads and the memory of its worlds.
    pub options: Options,
    /// The memory for undo and the timeline. Beyond it, checkpoints are thinned and the oldest steps forgotten.
    pub history_bytes: u64,
    /// Where to look for `.rule` files.
    pub rule_folders: Vec<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        #[cfg(not(target_family = "wasm"))]
        let memory = lifelab_core::machine::default_memory();
        // A browser grants 4 GiB at the very most, and a phone far less.
        #[cfg(target_family = "wasm")]
        let memory = Some(1 << 30);
        Self::from(Options { memory, ..Options::default() })
    }
}

/// With an eighth as much memory for history as for cells, up to 1 GiB.
impl From<Options> for Config {
    fn from(options: Options) -> Self {
        let history_bytes = (options.memory.unwrap_or(u64::MAX) / 8).min(1 << 30);
        Self { options, history_bytes, rule_folders: Vec::new() }
    }
}

/// A world with its history, which does nothing unless it is called.
///
/// Its owner repeats three things: [`Self::handle`] each command that has come, [`Self::work`] once, and pass on
/// [`Self::take_events`]. It then sleeps for as long as `work` said, or until the next command.
pub struct Session {
    config: Config,
    clock: Box<dyn Fn() -> Duration + Send>,
    has_threads: bool,
    world: World,
    /// The world's state, unless it has run since that was last needed.
    state: Option<Arc<Mark>>,
    /// Its population and bounding box. The world itself forgets them in each slice of an unfinished jump.
    tally: Option<(BigUint, Option<Rect>)>,
    history: History,
    run: Run,
    scout: Scout,
    screen: Screen,
    stroke: Option<Stroke>,
    paste: Option<Paste>,
    errands: VecDeque<(Task, Errand<Answer>)>,
    safekeeping: Safekeeping,
    backup: Backup,
    /// What waits for the answer to a question.
    asked_about: Option<Load>,
    /// The `.rule` files that have been opened.
    rule_files: Vec<String>,
    commands: u64,
    events: Vec<Event>,
    /// What the interface was last told.
    told: (Status, Subject),
}

impl Session {
    /// An empty plane under Life.
    pub fn new(config: Config) -> Self {
        let start = Instant::now();
        Self::with_clock(config, move || start.elapsed())
    }

    /// The same, with a clock that gives the time since any fixed moment.
    pub fn with_clock(config: Config, clock: impl Fn() -> Duration + Send + 'static) -> Self {
        let empty = Mark::new(Snapshot::default(), 0);
        Self {
            clock: Box::new(clock),
            has_threads: false,
            // Options that do not suit an empty plane, such as the dense engine, wait for what is opened.
            world: World::new(Snapshot::default(), config.options)
                .or_else(|_| World::new(Snapshot::default(), Options::default()))
                .expect("an empty plane runs"),
            state: Some(empty.clone()),
            tally: None,
            history: History::new(Story::new(empty.clone(), Notes::default(), None, 0), config.history_bytes),
            run: Run::default(),
            scout: Scout::new(empty, config.options, false),
            screen: Screen::default(),
            stroke: None,
            paste: None,
            errands: VecDeque::new(),
            safekeeping: Safekeeping::default(),
            backup: Backup::default(),
            asked_about: None,
            rule_files: Vec::new(),
            commands: 0,
            events: Vec::new(),
            told: Default::default(),
            config,
        }
    }

    /// Lets it send work beside the run to other threads.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn with_threads(self) -> Self {
        Self { has_threads: true, ..self }
    }

    /// Carries out a command, or starts to.
    pub fn handle(&mut self, command: Command) {
        self.commands += u64::from(!matches!(command, Command::FrameTaken));
        let is_aside = matches!(command, Command::View(..) | Command::FrameTaken | Command::SaveRecovery);
        if !is_aside && !matches!(command, Command::PenTo(_)) {
            self.stroke = None;
        }
        if let Err(refusal) = self.obey(command) {
            self.fail(&refusal);
        }
        self.put_back_if_stale();
    }

    /// Works for about a hundredth of a second at most. Returns how soon to call again, or `None` if there is
    /// nothing to do until the next command.
    pub fn work(&mut self) -> Option<Duration> {
        let pauses = [self.advance(), self.seek_verdict(), self.run_errands(), self.keep_safe(), self.draw()];
        pauses.into_iter().flatten().min()
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut status = self.status();
        // A timeline that only grows can wait for a frame, which the interface rations.
        if self.run.is_moving() && self.events.is_empty() && status.commands == self.told.0.commands {
            status.timeline = self.told.0.timeline.clone();
        }
        if status != self.told.0 {
            self.told.0 = status.clone();
            self.events.push(Event::Status(status.into()));
        }
        std::mem::take(&mut self.events)
    }

    fn obey(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Open(source, setting) => self.load(Load::new(source, setting, Purpose::Open))?,
            Command::Recover(bytes) => self.recover(&bytes)?,
            Command::ReadAs(reading) => self.read_as(reading)?,
            Command::RememberRuleFile(text) => self.remember_rule_file(text),
            Command::Change(setting) => self.change(self.overrides(&setting)?)?,
            Command::Play => self.play(),
            Command::Stop => self.stop(),
            Command::Pace(pace) => self.set_pace(pace),
            Command::Faster => self.set_pace(self.run.pace.faster()),
            Command::Slower => self.set_pace(self.run.pace.slower()),
            Command::RunLength(length) => self.set_run_length(length),
            Command::Step(generations) => self.step(&generations)?,
            Command::StepBack(generations) => self.step_back(&generations)?,
            Command::Seek(generation) => self.scrub(generation)?,
            Command::Reset => self.reset()?,
            Command::Finish => self.finish(),
            Command::SkipToEnd => self.skip_to_end(),
            Command::View(view, fits_seen) => self.set_view(view, fits_seen),
            Command::FrameTaken => self.screen.is_taken = true,
            Command::Fit(area) => self.fit(area),
            Command::Follow(target) => self.follow(target)?,
            Command::PenDown(cell, ink) => self.pen_down(cell, ink)?,
            Command::PenTo(cell) => self.pen_to(cell)?,
            Command::PenUp => {}
            Command::Clear(area) => self.clear(area.as_ref())?,
            Command::ClearOutside(area) => self.edit(|cells| cells.within(&area))?,
            Command::Fill(area, fill) => self.fill(&area, fill)?,
            Command::Copy(area) => self.copy(area.as_ref())?,
            Command::Cut(area) => self.copy(area.as_ref()).and_then(|()| self.clear(area.as_ref()))?,
            Command::CopyForForum(area) => self.copy_for_forum(area.as_ref())?,
            Command::Paste(source) => self.load(Load::new(source, Setting::default(), Purpose::Paste))?,
            Command::Lift(area) => self.lift(&area)?,
            Command::Answer(choice) => self.answer(choice)?,
            Command::TurnPaste(turn) => self.turn_paste(turn)?,
            Command::Place { at, stays_afloat } => self.place(&at, stays_afloat)?,
            Command::CancelPaste => self.set_paste(None),
            Command::Undo if self.has_unplaced_paste() => self.set_paste(None),
            Command::Undo => self.retrace(|history| [&mut history.undo, &mut history.redo])?,
            Command::Redo => self.retrace(|history| [&mut history.redo, &mut history.undo])?,
            Command::Describe(notes) => self.describe(&notes),
            Command::Identify(area) => self.identify(area.as_ref())?,
            Command::Export(export, area) => self.export(export, area.as_ref())?,
            Command::MarkSaved(receipt) => self.safekeeping.mark_saved(receipt),
            Command::Share => self.share()?,
            Command::SaveRecovery => self.save_recovery()?,
            Command::KeepAnyWorld => self.backup.keeps_any_world = true,
        }
        Ok(())
    }

    fn status(&self) -> Status {
        let errand = self.errands.front().map(|(task, errand)| match task {
            Task::Recording(_) => Task::Recording((errand.progress * 100.0).floor() as f32 / 100.0),
            _ => *task,
        });
        Status {
            commands: self.commands,
            is_playing: self.run.is_playing(),
            pace: self.run.pace,
            stops_at: self.run.stops_at.clone(),
            task: errand.or(self.run.task()),
            is_following: self.screen.is_following(),
            can_undo: !self.history.undo.is_empty() || self.has_unplaced_paste(),
            can_redo: !self.history.redo.is_empty(),
            has_unsaved_work: !self.unsaved_editions().is_empty(),
            generation_to_save: self.generation_to_save().clone(),
            timeline: self.history.timeline(),
            verdict: self.verdict().cloned(),
        }
    }

    fn now(&self) -> Duration {
        (self.clock)()
    }

    fn generation(&self) -> &BigUint {
        self.world.generation()
    }

    fn state(&mut self) -> Arc<Mark> {
        self.state.get_or_insert_with(|| Mark::new(self.world.snapshot(), 0)).clone()
    }

    fn tally(&mut self) -> (BigUint, Option<Rect>) {
        self.tally.get_or_insert_with(|| (self.world.population(), self.world.bounding_box())).clone()
    }

    fn world_in(&self, state: &Mark) -> Result<World, Refusal> {
        Ok(World::new(state.snapshot.clone(), self.config.options)?)
    }

    /// Makes the present something that undo leads back to.
    fn remember(&mut self) {
        let state = self.state();
        self.history.remember(state);
    }

    /// Puts in place a world that is in `state`, at some point of the present story.
    fn enter(&mut self, world: World, state: Arc<Mark>) {
        (self.world, self.state) = (world, Some(state));
        self.screen.forget_trails();
        self.take_stock();
    }

    /// Brings everything up to date after the cells, the rule or the story have changed, other than by running.
    fn take_stock(&mut self) {
        self.tally = None;
        self.history.visit(self.world.generation());
        let story = &self.history.story;
        let start = story.edit_before(self.world.generation());
        if !Arc::ptr_eq(start, &self.scout.start) {
            self.scout = Scout::new(start.clone(), self.config.options, self.has_threads);
        }
        let (rule, space) = (self.world.rule().clone(), *self.world.space());
        self.screen.refresh(&rule, &space);
        let subject = Subject { rule, space, notes: story.notes.clone(), seed: story.seed };
        if subject != self.told.1 {
            self.told.1 = subject.clone();
            self.events.push(Event::Subject(subject.into()));
            self.show_paste();
        }
    }

    /// Undoes or redoes: goes to the last moment of the first list, and adds the present to the second.
    fn retrace(&mut self, lists: fn(&mut History) -> [&mut VecDeque<Moment>; 2]) -> Result<(), Refusal> {
        let Some(Moment { story, state }) = lists(&mut self.history)[0].back().cloned() else {
            return Ok(());
        };
        // Strokes are undone before the opening is, but typed notes are not.
        let now = &self.history.story;
        if story.opening != now.opening && self.unsaved_editions().contains(&now.notes_edition) {
            self.notice("That would leave this pattern, whose name or comments are unsaved. Save it first.");
            return Ok(());
        }
        let world = self.world_in(&state)?;
        let present = Moment { story: self.history.story.clone(), state: self.state() };
        let [from, to] = lists(&mut self.history);
        from.pop_back();
        to.push_back(present);
        self.history.adopt(story);
        self.enter(world, state);
        self.start_afresh();
        Ok(())
    }

    fn fail(&mut self, refusal: &Refusal) {
        self.events.push(Event::Failed(without_options(refusal)));
    }

    fn notice(&mut self, text: impl ToString) {
        self.events.push(Event::Notice(without_options(text)));
    }
}
