//! Keeping a document within the one limit on memory that the process has.
//!
//! The world on the screen comes first. When it or a command is refused memory, the period detector and part of the
//! history give theirs up, and it tries again. If that is not enough, the other tasks are stopped too. Copies that only
//! serve undo and the timeline are made if there is room. Saving and recovery are never refused.

use std::sync::Arc;

use lifelab_core::{Error, ErrorKind, Options, Remedy, Snapshot, World, WorldError, memory};

use super::Document;
use crate::{Activity, timeline::Keyframe};

impl Document {
    /// Calls `job`, and if it lacks memory, calls it again after freeing what can be spared.
    pub(super) fn with_room<T>(&mut self, job: impl Fn(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let lacks_memory = |error: &Error| error.kind() == ErrorKind::Memory;
        let mut result = job(self);
        if result.as_ref().is_err_and(lacks_memory) {
            self.detector.restart(&self.shared);
            self.history.shrink();
            self.viewport.recolouring.iter_mut().for_each(|recolouring| recolouring.cancel());
            result = job(self);
        }
        if self.tasks.is_empty() || !result.as_ref().is_err_and(lacks_memory) {
            return result;
        }
        for (request, activity, task) in std::mem::take(&mut self.tasks) {
            task.cancel_and_wait();
            let work = if activity == Activity::Identifying { "identifying" } else { "making the picture" };
            let cause = format!("{work} was stopped, because the pattern on the screen needed the memory");
            self.respond(request, Err(Error::new(ErrorKind::Memory, cause, Some(Remedy::MoreMemory))));
        }
        job(self)
    }

    /// Sees that so many bytes can be allocated.
    pub(super) fn make_room(&mut self, bytes: u64) -> Result<(), Error> {
        match bytes {
            ..SMALL_BYTES => Ok(()),
            _ => self.with_room(|_| Ok(memory::reserve(bytes).map_err(WorldError::from)?)),
        }
    }

    /// Sees that there is room for the world's state. An edit also needs room for its recovery copy, which is made
    /// whatever it takes, and must not go more than a fifth beyond the limit.
    pub(super) fn make_room_for_state(&mut self, is_edit: bool) -> Result<(), Error> {
        let state = if self.state.is_none() { self.copy_bytes() } else { 0 };
        let recovery = if is_edit { self.copy_bytes().saturating_sub(memory::margin()) } else { 0 };
        self.make_room(state + recovery)
    }

    /// The world's state, whatever that takes.
    pub(super) fn state(&mut self) -> Arc<Keyframe> {
        let copy = || {
            let state = Keyframe::new(self.world.snapshot(), 0);
            self.last_copy_bytes = state.bytes();
            state
        };
        self.state.get_or_insert_with(copy).clone()
    }

    /// The world's state, or if there is no room for that, the last state before it that is kept.
    pub(super) fn state_or_earlier(&mut self) -> Arc<Keyframe> {
        let bytes = self.copy_bytes();
        if self.state.is_some() || bytes < SMALL_BYTES || memory::reserve(bytes).is_ok() {
            return self.state();
        }
        self.history.keyframe_before(self.generation()).clone()
    }

    /// A world in `state`, which the caller must then enter. If there is no room for two worlds, the present one is
    /// dropped first.
    pub(super) fn world_in(&mut self, state: &Keyframe) -> Result<World, Error> {
        let options = self.shared.config.options;
        let build = |_: &mut Self| Ok(World::new(state.snapshot.clone(), options)?);
        match self.with_room(build) {
            Err(error) if error.kind() == ErrorKind::Memory && memory::limit() < u64::MAX => {}
            result => return result,
        }
        let present = self.state_or_earlier();
        let empty = Snapshot { generation: self.generation().clone(), ..Snapshot::default() };
        (self.world, self.state) = (World::new(empty, Options::default())?, Some(present.clone()));
        build(self).or_else(|error| {
            self.enter(self.world_beyond_limit(&present)?, present);
            Err(error)
        })
    }

    /// A world that must not be refused, because it holds the user's work.
    pub(super) fn world_beyond_limit(&self, state: &Keyframe) -> Result<World, Error> {
        let (options, limit) = (self.shared.config.options, memory::limit());
        memory::set_limit(u64::MAX);
        let world = World::new(state.snapshot.clone(), options).or_else(|_| {
            World::new(state.snapshot.clone(), Options { memory: None, engine: None, ..options })
        });
        memory::set_limit(limit);
        Ok(world?)
    }

    /// About how much a copy of the cells takes.
    pub(super) fn copy_bytes(&self) -> u64 {
        self.last_copy_bytes.max(self.history.keyframe_before(self.generation()).bytes())
    }
}

/// A copy that is smaller than this is always made.
const SMALL_BYTES: u64 = 256 << 10;
