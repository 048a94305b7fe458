//! Which way the cells of a square are flying, and in which lanes.
//!
//! A square [moves](lifelab_kernel::leaf::motion) in a direction if four generations only shift its cells that way. By induction it
//! then goes on shifting, in all that it can see of its future. So its cells stay in their *lanes*, the lines along that
//! direction, and two squares whose lanes lie apart never meet.

use std::sync::atomic::Ordering::{Acquire, Release};

use lifelab_kernel::leaf::motion::{AXES, Directions};
use lifelab_model::pattern::{BLOCK_SIDE, set_bits};

use super::{
    lookup::{Halt, Lookup},
    store::{BLOCK_LEVEL, Square, Store},
    table::{EMPTY, Id},
};

const BACKWARD: Directions = 0xf0;

/// A bit for each lane, counted round a ring. It is as large as a leaf, and is stored as one.
type Lanes = [u64; 16];

const LANES: i64 = 1024;
const LANE_WIDTH: i64 = 8;

/// What is known of a node's motion. It is the node's note, so that threads can share it.
#[derive(Clone, Copy)]
pub struct Motion(u64);

impl Motion {
    const KNOWN: u64 = 1 << 8;
    const LOOKS_BACKWARD: u64 = 1 << 9;
    /// Where the note has an axis, and the leaf that holds the lanes along it. That is empty until they are asked for.
    const AXIS: u32 = 10;
    const LANES: u32 = 32;

    /// That of a square that moves in some directions, and whose middle moves in these and perhaps others.
    pub fn new([directions, of_middle]: [Directions; 2]) -> Self {
        // An empty middle moves every way, and then the rest decides.
        let looks_backward =
            if of_middle == Directions::MAX { directions } else { of_middle } & BACKWARD != 0;
        Self(u64::from(directions) | Self::KNOWN | (u64::from(looks_backward) * Self::LOOKS_BACKWARD))
    }

    /// A note without its lanes, whose leaf a collection frees.
    pub fn without_lanes(note: u64) -> u64 {
        note & ((1 << Self::AXIS) - 1)
    }

    pub fn is_known(self) -> bool {
        self.0 & Self::KNOWN != 0
    }

    pub fn directions(self) -> Directions {
        self.0 as Directions
    }

    /// A bit for each axis along which it moves.
    pub fn axes(self) -> u8 {
        (self.directions() | self.directions() >> 4) & 0xf
    }

    /// Whether its future belongs in the tree of what flies backward. It is a guess, and no cell depends on it.
    pub fn looks_backward(self) -> bool {
        self.0 & Self::LOOKS_BACKWARD != 0
    }
}

impl Store {
    #[inline(always)]
    pub fn motion(&self, node: Id) -> Motion {
        if node == EMPTY {
            Motion::new([Directions::MAX; 2])
        } else {
            Motion(self.nodes.note(node).load(Acquire))
        }
    }

    pub fn set_motion(&self, node: Id, motion: Motion) {
        self.nodes.note(node).store(motion.0, Release);
    }
}

impl Lookup<'_> {
    /// Whether two nodes of this level, whose motions are known, only move and are sure to pass each other.
    #[inline]
    pub fn pass_each_other(&mut self, pair: [Id; 2], level: u32) -> bool {
        let axes = self.store.motion(pair[0]).axes() & self.store.motion(pair[1]).axes();
        if axes == 0 || pair.contains(&EMPTY) {
            return axes != 0;
        }
        // To stop for a full table would lose the lanes found so far, and so might never end.
        match pair.map(|id| self.lanes(Square { id, level }, axes.trailing_zeros() as usize)) {
            [Ok(first), Ok(second)] => first.iter().zip(second).all(|(first, second)| first & second == 0),
            _ => false,
        }
    }

    /// The lanes along an axis that hold a cell, or are next to one that does.
    ///
    /// Cells with no such lane in common are at least 17 apart, counting across the axis. Within a period each strays by three
    /// cells, which is at most six by that count, and the five that remain keep them from sharing a neighbour.
    fn lanes(&mut self, square @ Square { id, .. }: Square, axis: usize) -> Result<Lanes, Halt> {
        let (Motion(note), mut lanes) = (self.store.motion(id), Lanes::default());
        let leaf = (note >> Motion::LANES) as Id;
        if id == EMPTY || leaf != EMPTY && note >> Motion::AXIS & 3 == axis as u64 {
            self.store.read_leaf(leaf, &mut lanes);
            return Ok(lanes);
        }
        lanes = self.find_lanes(square, axis)?;
        let found = (axis as u64) << Motion::AXIS | u64::from(self.leaf(&lanes)?) << Motion::LANES;
        self.store.set_motion(id, Motion(Motion::without_lanes(note) | found));
        Ok(lanes)
    }

    fn find_lanes(&mut self, Square { id, level }: Square, axis: usize) -> Result<Lanes, Halt> {
        let ([dx, dy], mut lanes) = (AXES[axis].map(i64::signum), Lanes::default());
        let across = |x: i64, y: i64| x * dy - y * dx;
        if level == BLOCK_LEVEL {
            for (y, row) in (0..).zip(self.store.block_planes(self.kernel, id)[0]) {
                let lane = |x: usize| (across(x as i64, y) + 2 * BLOCK_SIDE as i64) / LANE_WIDTH;
                lanes[0] |= set_bits(row).fold(0, |lanes, x| lanes | 0b111 << lane(x));
            }
            return Ok(lanes);
        }
        let half = 1 << (level - 1 - LANE_WIDTH.ilog2()).min(LANES.ilog2());
        for (place, id) in (0..).zip(self.store.quadrants(id)).filter(|&(_, id)| id != EMPTY) {
            let turn = (half * across(place % 2, place / 2)).rem_euclid(LANES) as usize;
            for (word, own) in (turn / 64..).zip(self.lanes(Square { id, level: level - 1 }, axis)?) {
                lanes[word % lanes.len()] |= own << (turn % 64);
                lanes[(word + 1) % lanes.len()] |= own >> 1 >> (63 - turn % 64);
            }
        }
        Ok(lanes)
    }
}
