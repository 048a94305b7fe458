//! Going over generations that were passed unseen, on a copy of the world, so that a frame tells the truth about
//! them: their populations in its graph, and their births, deaths and ages in its colours.

use std::{sync::Arc, time::Duration};

use lifelab_core::{
    BigUint, Budget, Progress, Snapshot,
    render::{Camera, Renderer, Replay, Style},
};
use num_traits::FromPrimitive;

use super::Session;
use crate::{
    Timeline,
    errand::{Errand, Stage},
    history::Mark,
    populations::Recount,
    refusal::Refusal,
    scout::float,
};

/// A run that has no time to spare gives the graph one slice in this long.
const GRAPH_REST: Duration = Duration::from_millis(125);

/// A larger world is not copied just for the colours on the screen.
const MOST_RECOLOURED_BYTES: u64 = 4 << 20;

/// The latest attempt to find the colours of a paused world.
pub(super) struct Recolouring {
    /// The frame that it is for.
    frame: (BigUint, Camera, Style),
    errand: Option<Errand<Renderer>>,
}

impl Session {
    /// Takes a slice of the work on the first gap in the graph, and says how soon the next is due.
    pub(super) fn fill_graph(&mut self) -> Option<Duration> {
        let (Timeline { first, last, .. }, now) = (self.history.timeline(), self.now());
        let populations = &self.history.populations;
        let gap = populations.next_gap(float(&first));
        if gap > float(&last) || populations.filled_until >= float(&last) {
            return None;
        }
        // A stroke would soon change what is to be counted, and a jump how far.
        if self.stroke.is_some() || self.run.task().is_some() {
            return None;
        }
        // The gap lies after some edit, and the next edit ends what follows from that.
        let (mut edit, mut end) = (self.history.story.last_edit(), last);
        while *edit.generation() > first && float(edit.generation()) > gap {
            end = edit.generation() - 1u8;
            edit = self.history.story.edit_before(&end);
        }
        if self.history.populations.recount.as_ref().is_none_or(|recount| !Arc::ptr_eq(&recount.edit, edit)) {
            let from =
                BigUint::from_f64(gap).unwrap_or_default().min(end.clone()).max(edit.generation().clone());
            let recount = Recount::new(edit.clone(), self.history.mark_before(&from), self.config.options);
            self.history.populations.recount = Some(recount);
        }
        let recount = self.history.populations.recount.as_mut()?;
        if recount.is_resting() && self.run.is_flat_out() && now < recount.rested_from + GRAPH_REST {
            return Some(recount.rested_from + GRAPH_REST - now);
        }
        recount.rested_from = now;
        let (pause, has_grown) = self.history.populations.fill(&end, self.has_threads);
        // A run soon draws another frame anyway.
        self.screen.is_behind |= has_grown && !self.run.is_moving();
        Some(pause)
    }

    /// The states from which the last `memory` generations follow: one at or before them, and each edit among them.
    pub(super) fn recent_marks(&self, memory: u64) -> Vec<Arc<Mark>> {
        let (now, first) = (self.generation(), self.history.timeline().first);
        if *now <= first {
            return Vec::new();
        }
        let from = (now - now.min(&memory.into())).max(first);
        let (mut marks, mut edit) = (Vec::new(), self.history.story.edit_before(now));
        while *edit.generation() > from {
            marks.push(edit.clone());
            edit = self.history.story.edit_before(&(edit.generation() - 1u8));
        }
        marks.push(self.history.mark_before(&from).clone());
        marks.reverse();
        marks
    }

    /// In a pause, takes a slice of the generations that the look tells of but no frame showed.
    pub(super) fn recolour(&mut self) -> Option<Duration> {
        if self.run.is_moving() || self.stroke.is_some() || self.screen.style().look.memory() == 0 {
            self.screen.recolouring = None;
            return None;
        }
        let frame = (self.generation().clone(), self.screen.camera().clone(), self.screen.style().clone());
        if self.screen.recolouring.as_ref().is_none_or(|attempt| attempt.frame != frame) {
            self.screen.recolouring = None;
            if !self.screen.lacks_past(&self.world, &self.history.timeline().first) {
                return None;
            }
            let (_, camera, style) = frame.clone();
            let marks = self.recent_marks(style.look.memory());
            let is_small = marks.iter().all(|mark| mark.bytes() <= MOST_RECOLOURED_BYTES);
            let replay = Replay::new(style, camera, snapshots(&marks), &self.world, self.config.options);
            let job = retaking(replay, |replay| Ok(replay.into_renderer()));
            let errand = is_small.then(|| Errand::new(self.has_threads, job));
            self.screen.recolouring = Some(Recolouring { frame, errand });
        }
        let attempt = self.screen.recolouring.as_mut()?;
        let errand = attempt.errand.as_mut()?;
        let Some(result) = errand.advance() else { return Some(errand.pause()) };
        attempt.errand = None;
        // Short of memory, the colours stay as they are.
        self.screen.adopt(result.ok()?);
        Some(Duration::ZERO)
    }
}

pub(super) fn snapshots(marks: &[Arc<Mark>]) -> impl Iterator<Item = Snapshot> {
    marks.iter().map(|mark| mark.snapshot.clone())
}

/// A job that takes a replay to its end, and hands it to `conclude`.
pub(super) fn retaking<T>(
    replay: Replay,
    conclude: impl Fn(Replay) -> Result<T, Refusal> + Send,
) -> impl FnMut(Budget) -> Result<Stage<T>, Refusal> + Send {
    let mut under_way = Some(replay);
    move |budget| {
        let mut replay = under_way.take().expect("a job is not called after its end");
        if replay.advance(budget)? == Progress::Reached {
            return conclude(replay).map(Stage::Done);
        }
        under_way = Some(replay);
        Ok(Stage::UnderWay(0.0))
    }
}
