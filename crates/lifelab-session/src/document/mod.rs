//! A document: a world with its view, its history and the record of what is saved.

mod autosave;
mod camera;
mod clipboard;
mod editing;
mod loading;
mod memory;
mod outputs;
mod replay;
mod running;
mod setting;
mod unsaved;

use std::{collections::VecDeque, rc::Rc, sync::Arc, time::Duration};

use lifelab_core::{BigUint, Error, Options, Rect, Snapshot, World, render::Drawable};

use self::{
    autosave::Autosave,
    camera::{Following, Trajectory, Viewport},
    clipboard::Paste,
    editing::Stroke,
    running::Run,
    unsaved::RevisionLog,
};
use crate::{
    Activity, Command, Event, Export, Load, Notes, Properties, RequestId, Response, Setting, Status,
    config::Shared,
    error_message,
    history::{History, UndoStep},
    period_detector::PeriodDetector,
    task::Task,
    timeline::{Keyframe, Timeline},
};

pub(crate) struct Document {
    shared: Rc<Shared>,
    world: World,
    /// The world's state, unless it has run since that was last needed.
    state: Option<Arc<Keyframe>>,
    /// The size of the last copy that was made of its cells.
    last_copy_bytes: u64,
    /// Its population and bounds. The world itself forgets them in each slice of an unfinished jump.
    statistics: Option<(BigUint, Option<Rect>)>,
    history: History,
    run: Run,
    detector: PeriodDetector,
    viewport: Viewport,
    stroke: Option<Stroke>,
    paste: Option<Paste>,
    /// The requests whose results are still being worked out, oldest first.
    tasks: VecDeque<(RequestId, Activity, Task<TaskOutput>)>,
    revisions: RevisionLog,
    autosave: Autosave,
    last_request: RequestId,
    events: Vec<Event>,
    /// What the interface was last told.
    reported: (Status, Properties),
}

enum TaskOutput {
    Respond(Response),
    Follow(Trajectory),
}

impl Document {
    /// An empty plane under Life.
    pub fn new(shared: Rc<Shared>) -> Self {
        let (empty, config) = (Keyframe::new(Snapshot::default(), 0), &shared.config);
        let timeline = Timeline::new(empty.clone(), Notes::default(), None, 0);
        Self {
            // Options that do not suit an empty plane, such as the dense engine, wait for what is opened.
            world: World::new(Snapshot::default(), config.options)
                .or_else(|_| World::new(Snapshot::default(), Options::default()))
                .expect("an empty plane runs"),
            state: Some(empty.clone()),
            last_copy_bytes: 0,
            statistics: None,
            history: History::new(timeline, config.history_bytes),
            run: Run::default(),
            detector: PeriodDetector::new(empty, &shared),
            viewport: Viewport::default(),
            stroke: None,
            paste: None,
            tasks: VecDeque::new(),
            revisions: RevisionLog::default(),
            autosave: Autosave::default(),
            last_request: RequestId::default(),
            events: Vec::new(),
            reported: Default::default(),
            shared,
        }
    }

    /// Carries out a command, or starts to.
    pub fn handle(&mut self, request: RequestId, command: Command) {
        self.last_request = request;
        if !matches!(command, Command::View(..) | Command::SaveRecovery | Command::PenTo(_)) {
            self.stroke = None;
        }
        let result = self.execute(command);
        self.put_back_if_stale();
        if self.tasks.back().is_none_or(|&(task, ..)| task != request) {
            self.respond(request, result);
        }
    }

    pub fn allow_frame(&mut self) {
        self.viewport.awaits_interface = false;
    }

    /// Takes a slice of all that is due, and says how soon there is more to do.
    pub fn work(&mut self) -> Option<Duration> {
        let pauses = [self.advance(), self.seek_verdict(), self.run_tasks(), self.autosave(), self.draw()];
        pauses.into_iter().flatten().min()
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut status = self.status();
        // A timeline that only grows can wait for a frame, which the interface rations.
        if self.run.is_moving() && self.events.is_empty() {
            status.timeline = self.reported.0.timeline.clone();
        }
        // A client changes its copy ahead of a result, so each result comes with the true one.
        if status != self.reported.0 || self.events.iter().any(|event| matches!(event, Event::Result(..))) {
            self.reported.0 = status.clone();
            self.events.insert(0, Event::Status(status.into()));
        }
        std::mem::take(&mut self.events)
    }

    fn execute(&mut self, command: Command) -> Result<Response, Error> {
        let load = |source, setting, is_paste| Load { source, setting, is_paste, readings: Vec::new() };
        let mut response = Response::Done;
        if command.copies_cells() {
            self.make_room_for_state(command.is_edit())?;
        }
        match command {
            Command::Open(source, setting) => response = self.load(load(source, setting, false))?,
            Command::Paste(source) => response = self.load(load(source, Setting::default(), true))?,
            Command::Load(load) => response = self.load(*load)?,
            Command::Recover(bytes) => response = self.recover(&bytes)?,
            Command::Close => self.cancel_tasks(|_| true),
            Command::RememberRuleFile(text) => self.remember_rule_file(text),
            Command::Change(setting) => self.change(self.request(&setting).overrides()?)?,
            Command::Play => self.play(),
            Command::Stop => self.stop(),
            Command::Pace(pace) => self.set_pace(pace),
            Command::RunLength(length) => self.set_run_length(length),
            Command::Step(generations) => self.step(&generations)?,
            Command::StepBack(generations) => self.step_back(&generations)?,
            Command::Seek(generation) => self.scrub(generation)?,
            Command::SeekDrawing => self.go_to_drawing(self.drawing_to_save().clone())?,
            Command::Reset => self.reset()?,
            Command::Finish => response = Response::Summary(self.finish()),
            Command::SkipToEnd => self.skip_to_end(),
            Command::View(view, fits_seen) => self.set_view(view, fits_seen),
            Command::Fit(area) => self.fit(area),
            Command::Follow(target) => response = self.follow(target)?,
            Command::PenDown(cell, ink) => self.pen_down(cell, ink)?,
            Command::PenTo(cell) => self.pen_to(cell)?,
            Command::PenUp => {}
            Command::Clear(area) => self.clear(area.as_ref())?,
            Command::ClearOutside(area) => self.edit(|cells| cells.within(&area))?,
            Command::Fill(area, fill) => self.fill(&area, fill)?,
            Command::Copy(area) => response = self.copy(area.as_ref())?,
            Command::Cut(area) => {
                response = self.copy(area.as_ref())?;
                self.clear(area.as_ref())?;
            }
            Command::CopyForForum(area) => response = self.copy_for_forum(area.as_ref())?,
            Command::Lift(area) => self.lift(&area)?,
            Command::TurnPaste(turn) => self.turn_paste(turn)?,
            Command::Place { at, stays_afloat } => self.place(&at, stays_afloat)?,
            Command::CancelPaste => self.set_paste(None),
            Command::Undo if self.has_unplaced_paste() => self.set_paste(None),
            Command::Undo => self.undo_or_redo(|history| [&mut history.undo, &mut history.redo])?,
            Command::Redo => self.undo_or_redo(|history| [&mut history.redo, &mut history.undo])?,
            Command::RestoreLeftOut => self.restore_left_out()?,
            Command::DiscardLeftOut => self.discard_left_out(),
            Command::Describe(notes) => self.describe(&notes),
            Command::Identify(area) => self.identify(area.as_ref())?,
            Command::Export(Export::Pattern(format), area) => {
                response = self.export(format, area.as_ref())?
            }
            Command::Export(picture, area) => self.export_picture(picture, area)?,
            Command::MarkSaved(revisions) => self.revisions.saved.extend(revisions),
            Command::Share => response = self.share()?,
            Command::SaveRecovery => response = Response::Recovery(self.save_recovery()?),
            Command::AutosaveAnyWorld => self.autosave.keeps_any_world = true,
        }
        Ok(response)
    }

    /// Leaves the result of the present request to a task.
    fn start_task(&mut self, activity: Activity, task: Task<TaskOutput>) {
        // A task runs a world of its own, which comes before the period detector but not before an older task.
        if self.tasks.is_empty() {
            self.make_room(3 * self.copy_bytes()).ok();
        }
        self.tasks.push_back((self.last_request, activity, task));
    }

    fn respond(&mut self, request: RequestId, result: Result<Response, Error>) {
        self.events.push(Event::Result(request, result.map_err(|error| error_message(&error))));
    }

    /// Takes a slice of the oldest task, and says how soon the next is due.
    fn run_tasks(&mut self) -> Option<Duration> {
        let (request, _, task) = self.tasks.front_mut()?;
        let (request, Some(output)) = (*request, task.advance()) else { return Some(task.pause()) };
        self.tasks.pop_front();
        let result = output.map(|output| match output {
            TaskOutput::Respond(response) => response,
            TaskOutput::Follow(trajectory) => self.set_following(Some(Following::Ship(trajectory))),
        });
        self.respond(request, result);
        Some(Duration::ZERO)
    }

    fn cancel_tasks(&mut self, is_cancelled: fn(Activity) -> bool) {
        let (cancelled, kept) = self.tasks.drain(..).partition(|&(_, activity, _)| is_cancelled(activity));
        self.tasks = kept;
        cancelled.into_iter().for_each(|(request, ..)| self.respond(request, Ok(Response::Cancelled)));
    }

    fn status(&self) -> Status {
        let task = self.tasks.front().map(|(_, activity, task)| match activity {
            Activity::Recording(_) => Activity::Recording((task.progress * 100.0).floor() as f32 / 100.0),
            _ => *activity,
        });
        Status {
            is_playing: self.run.is_playing(),
            pace: self.run.pace,
            activity: task.or(self.run.activity()),
            is_following: self.viewport.following.is_some(),
            can_undo: !self.history.undo.is_empty() || self.has_unplaced_paste(),
            can_redo: !self.history.redo.is_empty(),
            has_unsaved_work: !self.unsaved_revisions().is_empty(),
            generation_to_save: self.drawing_to_save().generation().clone(),
            left_out: self.left_out().map(|drawing| drawing.generation().clone()).collect(),
            timeline: self.history.span(),
            verdict: self.verdict().cloned(),
        }
    }

    fn now(&self) -> Duration {
        (self.shared.clock)()
    }

    fn generation(&self) -> &BigUint {
        self.world.generation()
    }

    fn statistics(&mut self) -> (BigUint, Option<Rect>) {
        // The extent has the marks of a History rule, but lacks its live background.
        let areas = || [self.world.bounding_box(), self.world.extent()].into_iter().flatten();
        let measure = || (self.world.population(), areas().reduce(|live, marked| live.union(&marked)));
        self.statistics.get_or_insert_with(measure).clone()
    }

    /// Makes the present something that undo leads back to.
    fn remember(&mut self) {
        let state = self.state_or_earlier();
        self.history.remember(state);
    }

    /// Puts in place a world that is in `state`, at some point of the present timeline.
    fn enter(&mut self, world: World, state: Arc<Keyframe>) {
        (self.world, self.state, self.last_copy_bytes) = (world, Some(state), 0);
        self.viewport.renderer.forget();
        self.refresh();
    }

    /// Brings everything up to date after the cells, the rule or the timeline have changed, other than by running.
    fn refresh(&mut self) {
        self.statistics = None;
        self.history.visit(self.world.generation());
        let timeline = &self.history.timeline;
        let start = timeline.edit_before(self.world.generation());
        if !Arc::ptr_eq(start, &self.detector.start) {
            self.detector = PeriodDetector::new(start.clone(), &self.shared);
        }
        let (rule, space) = (self.world.rule().clone(), *self.world.space());
        self.viewport.refresh(&rule, &space);
        let properties = Properties { rule, space, notes: timeline.notes.clone(), seed: timeline.seed };
        if properties != self.reported.1 {
            self.reported.1 = properties.clone();
            self.events.push(Event::Properties(properties.into()));
            self.show_paste();
        }
    }

    /// Goes to the last step of the first list, and adds the present to the second.
    fn undo_or_redo(&mut self, lists: fn(&mut History) -> [&mut VecDeque<UndoStep>; 2]) -> Result<(), Error> {
        let Some(UndoStep { timeline, state }) = lists(&mut self.history)[0].back().cloned() else {
            return Ok(());
        };
        // Strokes are undone before the opening is, but typed notes are not.
        let now = &self.history.timeline;
        if timeline.opening != now.opening && self.unsaved_revisions().contains(&now.notes_revision) {
            self.notice("Undo would close this pattern, whose name or comments are unsaved. Save it first.");
            return Ok(());
        }
        let world = self.world_in(&state)?;
        let present = UndoStep { timeline: self.history.timeline.clone(), state: self.state_or_earlier() };
        let [from, to] = lists(&mut self.history);
        from.pop_back();
        to.push_back(present);
        self.history.adopt(timeline);
        self.enter(world, state);
        self.reset_run();
        Ok(())
    }

    fn notice(&mut self, text: impl ToString) {
        self.events.push(Event::Notice(text.to_string()));
    }
}
