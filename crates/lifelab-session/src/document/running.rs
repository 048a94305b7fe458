//! Moving through the generations: playing at a pace, jumping, and stopping at a verdict.

use std::time::Duration;

use lifelab_core::{BigUint, Budget, Error, Progress, plot::float, wording::counted};

use super::{
    Document,
    editing::Change,
    setting::{difference, setting_of},
};
use crate::{Activity, Event, Pace, TimelineSpan, Verdict, error_message, summary, timeline::Keyframe};

pub(super) const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// How long the engine works before commands are looked at.
const SLICE: Duration = Duration::from_millis(8);

/// A run that has fallen this far behind its pace does not hurry to catch up.
const MAX_LAG: Duration = Duration::from_millis(100);

/// How far beyond the present the end is looked for.
const LONGEST_SKIP: u32 = 1_000_000;

#[derive(Default)]
pub(super) struct Run {
    pub pace: Pace,
    length: Option<BigUint>,
    stops_at: Option<BigUint>,
    motion: Motion,
    /// What undo takes back as one, if the present is part of it.
    undo_group: Option<UndoGroup>,
    /// When the period detector was last given its share of the time.
    paid_until: Duration,
    /// The engine's work since the last checkpoint, and what that took, or else what starting the world did.
    work_since_checkpoint: Duration,
    pub checkpoint_cost: Duration,
    /// How many times slower than a budget's model this machine has been of late.
    slowness: f64,
}

#[derive(Default)]
enum Motion {
    #[default]
    Paused,
    Playing(Playing),
    /// A jump within the timeline is a replay, and has the time at which it began.
    Jumping {
        target: BigUint,
        replayed_from: Option<Duration>,
    },
    Skipping,
}

#[derive(Default)]
struct Playing {
    from: BigUint,
    /// When the last step was due. Counting from that, and not from its end, keeps the pace from drifting.
    last_due: Duration,
    /// Where the step that is under way ends, and the work that it has taken.
    target: Option<BigUint>,
    work: Duration,
    /// The step at full speed is two to this power.
    power: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum UndoGroup {
    Run,
    Scrub,
}

impl Run {
    pub fn is_playing(&self) -> bool {
        matches!(self.motion, Motion::Playing(_))
    }

    pub fn is_moving(&self) -> bool {
        !matches!(self.motion, Motion::Paused)
    }

    /// A replay starts further back than was asked for, which is not shown unless it takes long.
    pub fn hides_frames(&self, now: Duration) -> bool {
        matches!(self.motion, Motion::Jumping { replayed_from: Some(start), .. } if now < start + 3 * MAX_LAG)
    }

    /// Whether the engine would use any time that drawing left it.
    pub fn is_at_full_load(&self) -> bool {
        match &self.motion {
            Motion::Playing(playing) => playing.target.is_some() || self.pace == Pace::Full,
            motion => matches!(motion, Motion::Jumping { .. }),
        }
    }

    pub fn activity(&self) -> Option<Activity> {
        match self.motion {
            Motion::Jumping { .. } => Some(Activity::Jumping),
            Motion::Skipping => Some(Activity::SkippingToEnd),
            _ => None,
        }
    }

    /// A run goes on through an edit, as a new step to undo. A jump does not.
    pub fn note_edit(&mut self) {
        self.undo_group = None;
        if !self.is_playing() {
            self.motion = Motion::Paused;
        }
    }
}

impl Document {
    pub(super) fn play(&mut self) {
        if self.run.is_playing() {
            return;
        }
        let rule = self.world.rule();
        if !rule.has_live_background() && !rule.fills_empty_space() && self.statistics().0 == BigUint::ZERO {
            return self.notice("There are no live cells. Draw some first, or open a pattern.");
        }
        if self.detector.proof().and_then(|proof| proof.stop()).is_some_and(|stop| stop <= self.generation())
        {
            return self.notice("The pattern no longer changes. Draw something, or reset it.");
        }
        if self.run.stops_at.as_ref().is_none_or(|end| end <= self.generation()) {
            self.count_run_from_here();
        }
        let (from, last_due) = (self.generation().clone(), self.now());
        self.start_motion(Motion::Playing(Playing { from, last_due, ..Playing::default() }));
    }

    /// Stops the world, or if that stands still, the tasks beside it.
    pub(super) fn stop(&mut self) {
        if !self.run.is_moving() {
            self.cancel_tasks(|_| true);
        }
        self.pause();
    }

    pub(super) fn pause(&mut self) {
        self.run.motion = Motion::Paused;
        self.viewport.stand_still();
    }

    /// Pauses, and counts the length of a run from here.
    pub(super) fn reset_run(&mut self) {
        self.pause();
        self.run.undo_group = None;
        self.count_run_from_here();
    }

    pub(super) fn set_pace(&mut self, pace: Pace) {
        self.run.pace = pace;
        if let Motion::Playing(playing) = &mut self.run.motion {
            (playing.target, playing.power) = (None, 0);
        }
    }

    pub(super) fn set_run_length(&mut self, length: Option<BigUint>) {
        if length != self.run.length {
            self.run.length = length;
            self.count_run_from_here();
        }
    }

    fn count_run_from_here(&mut self) {
        self.run.stops_at = self.run.length.as_ref().map(|length| self.generation() + length);
    }

    pub(super) fn step(&mut self, generations: &BigUint) -> Result<(), Error> {
        let target = self.destination() + generations;
        self.world.check_target(&target)?;
        self.start_motion(Motion::Jumping { target, replayed_from: None });
        Ok(())
    }

    pub(super) fn step_back(&mut self, generations: &BigUint) -> Result<(), Error> {
        let from = self.destination();
        let target = (from - generations.min(from)).max(self.history.span().first).min(from.clone());
        self.run.undo_group = None;
        self.go_to(target, UndoGroup::Run)
    }

    pub(super) fn scrub(&mut self, generation: BigUint) -> Result<(), Error> {
        let TimelineSpan { start, first, last } = self.history.span();
        self.go_to(if generation <= start { start } else { generation.clamp(first, last) }, UndoGroup::Scrub)
    }

    pub(super) fn reset(&mut self) -> Result<(), Error> {
        self.run.undo_group = None;
        let timeline = &self.history.timeline;
        let (origin, latest) = (timeline.origin(self.destination()).clone(), timeline.last_edit().clone());
        let chosen = difference(&origin.snapshot, &latest.snapshot);
        let has_later_work =
            self.unsaved_drawings().any(|drawing| drawing.generation() > origin.generation());
        let change = if has_later_work { Change::SettingOfPast } else { Change::Setting };
        let carried = chosen
            .map(|chosen| (chosen, self.carry_over(&origin.snapshot, setting_of(&latest.snapshot), change)));
        if !matches!(carried, Some((_, Ok(())))) {
            self.go_to(origin.generation().clone(), UndoGroup::Run)?;
        }
        if let Some((chosen, Err(error))) = carried {
            self.notice(format!("Reset could not keep {chosen}, because {error}. Undo brings it back."));
        }
        self.reset_run();
        Ok(())
    }

    /// Ends the run, and sums it up.
    pub(super) fn finish(&mut self) -> String {
        self.reset_run();
        summary(&self.statistics().0, self.generation(), self.verdict())
    }

    pub(super) fn skip_to_end(&mut self) {
        self.start_motion(Motion::Skipping);
    }

    /// The verdict, once the world has come to the generation that completes it.
    pub(super) fn verdict(&self) -> Option<&Verdict> {
        let proof = self.detector.proof()?;
        (proof.end.generation <= *self.destination()).then_some(&proof.verdict)
    }

    /// Takes a slice of the step or jump that is due, and says how soon there is more to do.
    pub(super) fn advance(&mut self) -> Option<Duration> {
        let now = self.now();
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.run.paid_until, now));
        if self.stroke.is_some() || !self.run.is_moving() {
            return None;
        }
        self.detector.earn(elapsed);
        let advanced = match &self.run.motion {
            Motion::Jumping { target, replayed_from } => self.jump(&target.clone(), replayed_from.is_some()),
            _ => self.keep_pace(now),
        };
        advanced.unwrap_or_else(|error| {
            self.pause();
            self.events.push(Event::RunFailed(error_message(&error)));
            None
        })
    }

    /// Lets the period detector work, and ends a run or a skip if it has found the end.
    pub(super) fn seek_verdict(&mut self) -> Option<Duration> {
        let is_skipping = matches!(self.run.motion, Motion::Skipping);
        let pause = self.detector.work(self.world.generation(), is_skipping);
        let (generation, proof) = (self.world.generation(), self.detector.proof());
        let end = match (&self.run.motion, proof) {
            (Motion::Skipping, Some(proof)) => (proof.end.generation > *generation).then_some(&proof.end),
            (Motion::Skipping, None) => {
                if self.detector.reach().is_some_and(|reach| reach < float(&(generation + LONGEST_SKIP))) {
                    return pause;
                }
                let searched = counted(LONGEST_SKIP, "generation");
                self.events.push(match self.detector.failure(self.shared.config.options.memory) {
                    Some(cause) => Event::RunFailed(format!("the end cannot be found: {cause}")),
                    None => Event::Notice(format!("No end was found in the next {searched}.")),
                });
                None
            }
            // If the proof came late, the run has gone past the end and is taken back.
            (Motion::Playing(playing), Some(proof))
                if proof.stop().is_some_and(|stop| stop <= generation) =>
            {
                (&playing.from..generation).contains(&&proof.end.generation).then_some(&proof.end)
            }
            _ => return pause,
        };
        let end = end.map(|end| Keyframe::new(end.clone(), 0));
        self.pause();
        self.run.stops_at = None;
        match end.map(|end| self.world_in(&end).map(|world| (world, end))) {
            Some(Ok((world, end))) => {
                self.begin(UndoGroup::Run);
                self.branch();
                self.history.end_at(end.clone());
                self.enter(world, end);
            }
            Some(Err(error)) => self.events.push(Event::RunFailed(error_message(&error))),
            None => {}
        }
        None
    }

    /// Records the population for the graph and for the period detector.
    pub(super) fn count(&mut self) {
        let sample = [float(self.generation()), float(&self.statistics().0)];
        self.history.populations.trace.add(sample);
        self.detector.observe(sample);
    }

    /// Where the world is, or is jumping to.
    fn destination(&self) -> &BigUint {
        if let Motion::Jumping { target, .. } = &self.run.motion { target } else { self.generation() }
    }

    fn start_motion(&mut self, motion: Motion) {
        (self.run.motion, self.run.undo_group, self.run.paid_until) = (motion, None, self.now());
    }

    fn begin(&mut self, undo_group: UndoGroup) {
        if self.run.undo_group.replace(undo_group) == Some(undo_group) {
            return;
        }
        // A world that is slow to copy is not held up for it: one run after another is then undone as one.
        if self.state.is_some() || self.run.checkpoint_cost < FRAME {
            self.remember();
        }
    }

    fn go_to(&mut self, target: BigUint, undo_group: UndoGroup) -> Result<(), Error> {
        let keyframe = self.history.keyframe_before(&target).clone();
        let is_on_the_way = (&keyframe.snapshot.generation..=&target).contains(&self.generation());
        let world = if is_on_the_way { None } else { Some(self.world_in(&keyframe)?) };
        self.pause();
        if target != *self.generation() {
            self.begin(undo_group);
            self.run.stops_at = None;
        }
        if let Some(world) = world {
            self.enter(world, keyframe);
        }
        if target != *self.generation() {
            self.run.motion = Motion::Jumping { target, replayed_from: Some(self.now()) };
        }
        Ok(())
    }

    fn jump(&mut self, target: &BigUint, is_replay: bool) -> Result<Option<Duration>, Error> {
        // The way back through a run at full speed may be longer than the engines go at once.
        let leg = (self.generation() + Pace::Steps(Pace::HIGHEST_POWER).step()).min(target.clone());
        if self.take_slice(&leg, is_replay)?.0 == Progress::Reached && leg == *target {
            self.pause();
        }
        Ok(Some(Duration::ZERO))
    }

    fn keep_pace(&mut self, now: Duration) -> Result<Option<Duration>, Error> {
        let Run { pace, motion: Motion::Playing(playing), stops_at, .. } = &mut self.run else {
            return Ok(None);
        };
        let pace = *pace;
        let target = match playing.target.take() {
            Some(target) => target,
            None => {
                let interval = if let Pace::Every(delay) = pace { delay } else { FRAME };
                let due = playing.last_due.saturating_add(interval);
                if now < due {
                    return Ok(Some(due - now));
                }
                playing.last_due = if now - due > MAX_LAG { now } else { due };
                playing.work = Duration::ZERO;
                let pace = if pace == Pace::Full { Pace::Steps(playing.power) } else { pace };
                self.world.generation() + pace.step()
            }
        };
        let stops = [stops_at.as_ref(), self.detector.proof().and_then(|proof| proof.stop())];
        let target = stops.into_iter().flatten().fold(&target, Ord::min).clone();
        let (progress, work) = self.take_slice(&target, false)?;
        if let Motion::Playing(playing) = &mut self.run.motion {
            playing.work += work;
            playing.power += u32::from(progress == Progress::Reached && playing.work < FRAME);
            playing.target = (progress == Progress::BudgetSpent).then_some(target);
        }
        if progress == Progress::Reached && matches!(pace, Pace::Every(delay) if delay >= FRAME) {
            self.count();
        }
        if self.run.stops_at.as_ref().is_some_and(|end| end <= self.generation()) {
            // The world may have died on the way, unnoticed as yet.
            self.seek_verdict();
            if let Some(length) = self.run.length.as_ref().filter(|_| self.run.is_playing()) {
                let length = counted(length, "generation");
                let text = format!("Stopped after {length}, the length that you set for each run.");
                self.events.push(Event::Stopped(text));
            }
            self.pause();
        }
        Ok(Some(Duration::ZERO))
    }

    /// Goes toward a generation for one slice, and returns the time that it counts for.
    fn take_slice(&mut self, target: &BigUint, is_replay: bool) -> Result<(Progress, Duration), Error> {
        if target <= self.generation() {
            return Ok((Progress::Reached, Duration::ZERO));
        }
        if !is_replay {
            self.begin(UndoGroup::Run);
            self.branch();
        }
        let (before, start) = (self.generation().clone(), self.now());
        let allowed = SLICE.div_f64(self.run.slowness.max(1.0)).as_millis().max(1) as u64;
        let progress =
            self.with_room(|this| Ok(this.world.advance(target, Budget::milliseconds(allowed))?));
        let mut work = self.now().saturating_sub(start);
        if matches!(progress, Ok(Progress::BudgetSpent)) {
            let slowness = (work.as_secs_f64() * 1000.0 / allowed as f64).min(16.0);
            self.run.slowness += (slowness - self.run.slowness) / 4.0;
            work = work.max(Duration::from_millis(allowed));
        }
        self.run.work_since_checkpoint += work;
        if *self.generation() != before {
            (self.state, self.statistics) = (None, None);
            self.history.visit(self.world.generation());
            self.viewport.is_behind = true;
            self.checkpoint_if_due();
        }
        Ok((progress?, work))
    }

    /// Checkpoints take a small share of the run, and on most worlds keep a replay to a tenth of a second.
    fn checkpoint_if_due(&mut self) {
        if self.run.work_since_checkpoint >= MAX_LAG.max(32 * self.run.checkpoint_cost) {
            let (start, state) = (self.now(), self.state_or_earlier());
            self.history.checkpoint(state);
            (self.run.work_since_checkpoint, self.run.checkpoint_cost) =
                (Duration::ZERO, self.now().saturating_sub(start));
        }
    }
}
