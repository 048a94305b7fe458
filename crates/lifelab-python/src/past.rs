//! An earlier state of a world, from which the looks that show ages or changes replay its run.

use lifelab_core::{Pattern, Snapshot, World, pattern::Node};

pub struct Past {
    start: Option<Snapshot>,
    pub is_edited: bool,
}

impl Past {
    /// In blocks of 64×64 cells: the largest start that is kept, and the largest world that is copied after an edit.
    const MOST_KEPT: u64 = 1 << 12;
    const MOST_COPIED: u64 = 64;

    pub fn new(start: &Snapshot) -> Self {
        let start = has_at_most(&start.pattern, Self::MOST_KEPT).then(|| start.clone());
        Self { start, is_edited: false }
    }

    /// Notes that a world is about to run.
    pub fn note_run(&mut self, world: &World) {
        if std::mem::take(&mut self.is_edited) {
            let small = self.start.take().filter(|start| has_at_most(&start.pattern, Self::MOST_COPIED));
            self.start = small.map(|_| world.snapshot());
        }
    }

    /// The states from which a world follows, as a replay needs them.
    pub fn states(&self, world: &World) -> Vec<Snapshot> {
        self.start.iter().cloned().chain([world.snapshot()]).collect()
    }
}

/// Whether `pattern` has no more than so many blocks. A small tree shows that by its height, and a walk of any other
/// ends at the first block too many.
fn has_at_most(pattern: &Pattern, mut blocks: u64) -> bool {
    fn fits(node: &Node, blocks: &mut u64) -> bool {
        match node {
            Node::Empty => true,
            Node::Leaf(_) => blocks.checked_sub(1).map(|rest| *blocks = rest).is_some(),
            Node::Branch(quadrants) => quadrants.iter().all(|node| fits(node, blocks)),
        }
    }
    let (_, height, root) = pattern.tree();
    height <= blocks.ilog(4) || fits(root, &mut blocks)
}
