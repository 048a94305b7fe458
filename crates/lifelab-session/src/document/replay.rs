//! Running again, on a copy of the world, the generations that no frame showed. They give the graph its populations,
//! and the Changes and Age looks their births, deaths and ages.

use std::{sync::Arc, time::Duration};

use lifelab_core::{
    BigUint, Snapshot,
    plot::float,
    render::{Camera, Renderer, Replay, Style},
};
use num_traits::FromPrimitive;

use super::{Document, camera::Viewport};
use crate::{TimelineSpan, populations::Recount, task::Task, timeline::Keyframe};

/// A run that has no time to spare gives the graph one slice in this long.
const GRAPH_REST: Duration = Duration::from_millis(500);

/// A larger world is not copied just for the colours on the screen.
const MAX_RECOLOURED_BYTES: u64 = 4 << 20;

/// The latest attempt to find the colours of a paused world.
pub(super) struct Recolouring {
    /// The frame that it is for.
    frame: (BigUint, Camera, Style),
    task: Option<Task<Renderer>>,
}

impl Recolouring {
    /// Frees its memory. The colours stay as they are.
    pub fn cancel(&mut self) {
        self.task.take().into_iter().for_each(Task::cancel_and_wait);
    }
}

impl Document {
    /// Takes a slice of the work on the first gap in the graph, and says how soon the next is due.
    pub(super) fn fill_graph(&mut self) -> Option<Duration> {
        let (TimelineSpan { first, last, .. }, now) = (self.history.span(), self.now());
        let populations = &self.history.populations;
        let gap = populations.next_gap(float(&first));
        if gap > float(&last) || populations.filled_until >= float(&last) {
            return None;
        }
        // A stroke would soon change what is to be counted, and a jump how far.
        if self.stroke.is_some() || self.run.activity().is_some() {
            return None;
        }
        // The gap lies after some edit, and the next edit ends what follows from that.
        let (mut edit, mut end) = (self.history.timeline.last_edit(), last);
        while *edit.generation() > first && float(edit.generation()) > gap {
            end = edit.generation() - 1u8;
            edit = self.history.timeline.edit_before(&end);
        }
        if self.history.populations.recount.as_ref().is_none_or(|recount| !Arc::ptr_eq(&recount.edit, edit)) {
            let from =
                BigUint::from_f64(gap).unwrap_or_default().min(end.clone()).max(edit.generation().clone());
            let (start, options) = (self.history.keyframe_before(&from), self.shared.config.options);
            self.history.populations.recount = Some(Recount::new(edit.clone(), start, options));
        }
        let recount = self.history.populations.recount.as_mut()?;
        let would_start_slice = recount.recorder.is_some();
        if would_start_slice && self.run.is_at_full_load() && now < recount.rested_from + GRAPH_REST {
            return Some(recount.rested_from + GRAPH_REST - now);
        }
        recount.rested_from = now;
        let (pause, has_grown) = self.history.populations.fill(&end, self.shared.has_threads);
        // A run soon draws another frame anyway.
        self.viewport.is_behind |= has_grown && !self.run.is_moving();
        Some(pause)
    }

    /// The states from which the last `memory` generations follow: one at or before them, and each edit among them.
    pub(super) fn recent_keyframes(&self, memory: u64) -> Vec<Arc<Keyframe>> {
        let (now, first) = (self.generation(), self.history.span().first);
        if *now <= first || memory == 0 {
            return Vec::new();
        }
        let from = (now - now.min(&memory.into())).max(first);
        let (mut keyframes, mut edit) = (Vec::new(), self.history.timeline.edit_before(now));
        while *edit.generation() > from {
            keyframes.push(edit.clone());
            edit = self.history.timeline.edit_before(&(edit.generation() - 1u8));
        }
        keyframes.push(self.history.keyframe_before(&from).clone());
        keyframes.reverse();
        keyframes
    }

    /// In a pause, takes a slice of the generations that the look tells of but no frame showed.
    pub(super) fn recolour(&mut self) -> Option<Duration> {
        if self.run.is_moving()
            || self.stroke.is_some()
            || self.viewport.renderer.style.look.history_depth() == 0
        {
            self.viewport.recolouring = None;
            return None;
        }
        let Viewport { camera, renderer, is_stale, is_behind, recolouring, .. } = &self.viewport;
        let frame = (self.generation().clone(), camera.clone(), renderer.style.clone());
        if recolouring.as_ref().is_none_or(|attempt| attempt.frame != frame) {
            let first = self.history.span().first;
            let lacks_past = !is_stale && !is_behind && renderer.lacks_past(&self.world, camera, &first);
            self.viewport.recolouring =
                lacks_past.then(|| Recolouring { frame, task: self.recolouring_task() });
        }
        let attempt = self.viewport.recolouring.as_mut()?;
        let task = attempt.task.as_mut()?;
        let Some(result) = task.advance() else { return Some(task.pause()) };
        attempt.task = None;
        // Short of memory, the colours stay as they are.
        (self.viewport.renderer, self.viewport.is_stale) = (result.ok()?, true);
        Some(Duration::ZERO)
    }

    fn recolouring_task(&self) -> Option<Task<Renderer>> {
        let (style, camera) = (self.viewport.renderer.style.clone(), self.viewport.camera.clone());
        let (keyframes, options) =
            (self.recent_keyframes(style.look.history_depth()), self.shared.config.options);
        keyframes.iter().all(|keyframe| keyframe.bytes() <= MAX_RECOLOURED_BYTES).then(|| {
            let replay = Replay::new(style, camera, snapshots(&keyframes), &self.world, options);
            Task::replay(self.shared.has_threads, replay, |replay| Ok(replay.renderer))
        })
    }
}

pub(super) fn snapshots(keyframes: &[Arc<Keyframe>]) -> impl Iterator<Item = Snapshot> {
    keyframes.iter().map(|keyframe| keyframe.snapshot.clone())
}
