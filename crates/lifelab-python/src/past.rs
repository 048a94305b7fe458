//! An earlier state of a world, from which the looks that show ages or changes replay its run.

use std::sync::{Mutex, MutexGuard, PoisonError};

use lifelab_core::{Snapshot, World};

pub struct Past(Mutex<Kept>);

struct Kept {
    start: Option<Snapshot>,
    is_edited: bool,
}

impl Past {
    /// The longest side of a start that is kept whatever it holds, and the side of the blocks that others are counted in.
    const MOST_KEPT: u64 = 1 << 12;
    const MOST_COPIED: u64 = 64;

    pub fn new(start: &Snapshot) -> Self {
        let start = (start.pattern.block_count() <= Self::MOST_KEPT).then(|| start.clone());
        Self(Mutex::new(Kept { start, is_edited: false }))
    }

    pub fn note_edit(&self) {
        self.kept().is_edited = true;
    }

    /// Notes that a world is about to run.
    pub fn note_run(&self, world: &World) {
        let mut kept = self.kept();
        if std::mem::take(&mut kept.is_edited) {
            let small = kept.start.take().filter(|start| start.pattern.block_count() <= Self::MOST_COPIED);
            kept.start = small.map(|_| world.snapshot());
        }
    }

    /// The states from which a world follows, as a replay needs them.
    pub fn states(&self, world: &World) -> Vec<Snapshot> {
        self.kept().start.iter().cloned().chain([world.snapshot()]).collect()
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
