//! The engine that holds a world's cells, and moving them to another.

use std::sync::Arc;

use lifelab_model::Pattern;

use crate::{
    engine::{Engine, EngineKind, Setup, Started, Unstarted, WorldError},
    runtime::memory::Quota,
};

pub(super) struct Runner {
    pub setup: Arc<Setup>,
    pub kind: EngineKind,
    pub engine: Box<dyn Engine>,
    /// Whether `engine` is of that kind, and does not merely hold the cells.
    pub is_started: bool,
}

impl Runner {
    pub fn new(setup: Arc<Setup>, kind: EngineKind, pattern: Pattern) -> Result<Self, WorldError> {
        Ok(Self { engine: start(&setup, kind, pattern, setup.memory)?, setup, kind, is_started: true })
    }

    pub fn unstarted(setup: Arc<Setup>, kind: EngineKind, pattern: Pattern) -> Self {
        Self { engine: Box::new(Unstarted(pattern)), setup, kind, is_started: false }
    }

    /// Starts the engine if it has not been started. After an error nothing has changed.
    pub fn start(&mut self) -> Result<(), WorldError> {
        if !self.is_started {
            *self = Self::new(self.setup.clone(), self.kind, self.engine.pattern())?;
        }
        Ok(())
    }

    /// Puts cells like the present ones on a new engine of this kind. If that cannot start, they go on the present
    /// kind or its fallback, even if that leaves no memory to step them. It is an error unless they end on `kind`.
    pub fn replace(&mut self, kind: EngineKind, pattern: Pattern) -> Result<(), WorldError> {
        self.free();
        let (setup, fallback) = (&self.setup, self.fallback());
        let error = match start(setup, kind, pattern.clone(), setup.memory) {
            Ok(engine) => {
                (self.kind, self.engine) = (kind, engine);
                return Ok(());
            }
            Err(error) => error,
        };
        (self.kind, self.engine) = (fallback, force(setup, fallback, pattern));
        if fallback == kind { Ok(()) } else { Err(error) }
    }

    /// Drops the cells, so that a grid which fills the memory is not there twice when the next engine starts.
    pub fn free(&mut self) {
        (self.engine, self.is_started) =
            (force(&self.setup, EngineKind::Reference, Pattern::default()), true);
    }

    pub fn fallback(&self) -> EngineKind {
        self.kind.factory().fallback().unwrap_or(self.kind)
    }
}

fn start(setup: &Arc<Setup>, kind: EngineKind, pattern: Pattern, memory: Quota) -> Started {
    kind.cost(setup).map_err(|reason| WorldError::UnsuitableEngine { engine: kind, reason })?;
    kind.factory().start(setup, pattern, memory)
}

fn force(setup: &Arc<Setup>, kind: EngineKind, pattern: Pattern) -> Box<dyn Engine> {
    start(setup, kind, pattern, Quota::UNLIMITED)
        .expect("an engine can hold cells like those that it has held")
}
