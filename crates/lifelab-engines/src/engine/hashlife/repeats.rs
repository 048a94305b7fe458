//! Finding out whether the present state has occurred before, without visiting the generations in between.
//!
//! If it occurred some time ago and has moved by some shift since, then each of its cells, moved back by that shift, had its
//! present state at that time. A few cells serve as *witnesses*. For a box of shifts, each witness in turn is asked when it
//! last [had its state](super::history) anywhere in the matching area, which rules out all later times. A box in which they
//! agree on a time is split, until it is a single shift. The outermost cells rule out most boxes at once, and cells that have
//! changed rule out most times.

use std::{cmp::Reverse, collections::BinaryHeap};

use hashbrown::HashSet;
use lifelab_model::{
    Budget,
    orbit::Bounds,
    pattern::{BLOCK_SIDE, occupied},
};

use super::{
    HashLife,
    history::{Absences, Question},
    lookup::Halt,
    store::{BLOCK_LEVEL, Square},
    table::{EMPTY, Id},
    walk::Walker,
};
use crate::{engine::Repeat, runtime::memory::OutOfMemory};

/// A search that is under way.
pub struct Search {
    witnesses: Vec<Witness>,
    cases: BinaryHeap<Case>,
    absences: Absences,
}

#[derive(Clone, Copy, PartialEq)]
struct Witness {
    cell: [i64; 2],
    state: u8,
}

/// Some shifts that are not yet ruled out, at any time up to `until`. The latest case is taken first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Case {
    until: i64,
    /// How many witnesses in a row have agreed on that time, and how many have been asked in all.
    agreed: usize,
    asked: usize,
    shifts: [[i64; 2]; 2],
}

impl Search {
    /// A box of several shifts is only put to the four outermost cells and a few others.
    const FIRST_WITNESSES: usize = 6;
    /// Witnesses are taken from this many earlier states.
    const STATES: usize = 24;

    fn run(&mut self, engine: &HashLife, walker: &mut Walker<'_>) -> Result<Repeat, Halt> {
        let (reach, time_period) =
            (engine.kernel.reach() as i64, engine.store.setup.rule.time_period() as i64);
        while let Some(&case) = self.cases.peek() {
            let Case { until, agreed, asked, shifts } = case;
            let is_single = shifts.iter().all(|[least, most]| least == most);
            let count = if is_single { self.witnesses.len() } else { Self::FIRST_WITNESSES };
            if agreed == count && is_single {
                return Ok(Repeat::Likely(until.unsigned_abs()));
            } else if agreed == count {
                self.cases.pop();
                self.cases.extend(halves(shifts).map(|shifts| {
                    let distance = shifts.map(|[least, most]| least.max(-most)).into_iter().fold(0, i64::max);
                    Case { until: until.min(-distance / reach), agreed: 0, asked: 0, shifts }
                }));
                continue;
            }
            let Witness { cell, state } = self.witnesses[asked % count];
            let area =
                Bounds([0, 1].map(|axis| [cell[axis] - shifts[axis][1], cell[axis] - shifts[axis][0]]));
            let last =
                walker.last_time(&engine.history, Question { area, state, until }, &mut self.absences)?;
            walker.has_progressed = true;
            self.cases.pop();
            self.cases.extend(last.map(|last| {
                let time = last - last.rem_euclid(time_period);
                let agreed = if time == until { agreed + 1 } else { usize::from(time == last) };
                Case { until: time, agreed, asked: asked + 1, shifts }
            }));
        }
        Ok(Repeat::Never)
    }
}

/// A box of shifts in two parts. No shift at all is the likeliest and small ones come next, so those are split off first.
fn halves(shifts: [[i64; 2]; 2]) -> [[[i64; 2]; 2]; 2] {
    let urgency = |axis: usize| {
        let [least, most] = shifts[axis];
        (least < most && least <= 0 && 0 <= most, most - least)
    };
    let axis = usize::from(urgency(1) > urgency(0));
    let last_of_lower = |least: i64, most: i64| match least {
        0 => 0,
        _ if most >= 4 * least => least << ((most / least).ilog2() / 2),
        _ => least.midpoint(most),
    };
    let last = match shifts[axis] {
        [least, most] if least >= 0 => last_of_lower(least, most),
        [least, most] if most <= 0 => -last_of_lower(-most, -least) - 1,
        _ => -1,
    };
    let [mut lower, mut upper] = [shifts; 2];
    (lower[axis][1], upper[axis][0]) = (last, last + 1);
    [lower, upper]
}

impl HashLife {
    /// See [`World::look_back`](crate::World::look_back).
    pub fn look_back(&mut self, budget: &mut Budget) -> Result<Option<Repeat>, OutOfMemory> {
        if self.root.id == EMPTY {
            return Ok(Some(Repeat::Likely(self.store.setup.rule.time_period())));
        }
        while !self.history.jumps.is_empty() {
            let mut search = self.search.take().map_or_else(|| self.new_search(), Ok)?;
            let task = self.task(self.history.jumps[0].jump, 1, budget.left());
            let mut walker = Walker::new(&task, 0);
            let ending = search.run(self, &mut walker);
            budget.spend(walker.work);
            self.store.cursors[0] = walker.lookup.cursors;
            self.search = ending.is_err().then_some(search);
            match ending {
                Ok(repeat) => return Ok(Some(repeat)),
                Err(Halt::Paused) => return Ok(None),
                Err(Halt::Full) => self.make_room(1024)?,
            }
        }
        Ok(Some(Repeat::Never))
    }

    fn new_search(&mut self) -> Result<Search, OutOfMemory> {
        let level = self.history.jumps.iter().fold(self.root.level, |level, past| level.max(past.root.level));
        let (present, half) = (self.with_level(self.root, level)?, 1i64 << (level - 1));
        let (whole, bounds) = (Bounds([[-half, half - 1]; 2]), self.bounding_box().expect("there are cells"));
        let centre = self.corner.offset(1i64 << (self.root.level - 1), 1i64 << (self.root.level - 1));
        let ends = [(bounds.corner.x - centre.x, bounds.width), (bounds.corner.y - centre.y, bounds.height)]
            .map(|(first, length)| {
                let (first, length) = (
                    i64::try_from(first).expect("it is in the root"),
                    i64::try_from(length).expect("it fits the root"),
                );
                [first, first + length - 1]
            });
        let mut places = Vec::new();
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let mut edge = whole;
            edge.0[axis] = [ends[axis][end]; 2];
            places.push((EMPTY, edge));
        }
        places.extend([(EMPTY, whole); 8]);
        let mut earlier =
            Vec::from_iter(self.history.jumps.iter().rev().map(|past| (past.root, past.jump.exponent)));
        // The states before the longest jumps differ most, and the latest ones differ in what changes fastest.
        earlier
            .get_mut(Search::STATES / 2..)
            .unwrap_or_default()
            .sort_by_key(|&(_, exponent)| Reverse(exponent));
        for (root, _) in earlier.into_iter().take(Search::STATES) {
            places.extend([(self.with_level(root, level)?.id, whole); 2]);
        }
        let witnesses = (1..).zip(places).filter_map(|(seed, (other, area))| {
            let mut difference = Difference { engine: self, area, seed, equal: HashSet::new() };
            difference.find(present, other, [-half; 2])
        });
        let farthest = self.history.span() * self.kernel.reach() as i64;
        let until = -(self.store.setup.rule.time_period() as i64);
        let case = Case { until, agreed: 0, asked: 0, shifts: [[-farthest, farthest]; 2] };
        Ok(Search { witnesses: witnesses.collect(), cases: [case].into(), absences: Absences::new() })
    }
}

/// Looks for a cell in which two squares differ, within all of them or along one row or column.
struct Difference<'a> {
    engine: &'a HashLife,
    area: Bounds,
    /// It decides which cell is found.
    seed: u64,
    equal: HashSet<[Id; 2]>,
}

impl Difference<'_> {
    fn find(&mut self, Square { id, level }: Square, other: Id, corner: [i64; 2]) -> Option<Witness> {
        let area = self.area.shared_with(Bounds(corner.map(|at| [at, at + (1 << level) - 1])))?;
        (id != other && !self.equal.contains(&[id, other])).then_some(())?;
        self.seed = self.seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        let (HashLife { store, kernel, .. }, turn) = (self.engine, (self.seed >> 40) as usize);
        let found = if level == BLOCK_LEVEL {
            let [ours, theirs] = [id, other].map(|id| store.block_planes(kernel, id));
            let [[left, right], [top, bottom]] =
                area.moved(corner.map(|at| -at)).0.map(|ends| ends.map(|at| at as usize));
            let columns = u64::MAX >> (63 - (right - left)) << left;
            let rows =
                (0..BLOCK_SIDE).map(|row| (row + turn) % BLOCK_SIDE).filter(|y| (top..=bottom).contains(y));
            let changed =
                |y: usize| ours.iter().zip(&theirs).fold(0, |any, (a, b)| any | (a[y] ^ b[y])) & columns;
            // An empty cell says little, since most are empty most of the time.
            let live = occupied(&ours);
            let mut choices =
                rows.clone().map(|y| (y, changed(y) & live[y])).chain(rows.map(|y| (y, changed(y))));
            choices.find(|&(_, bits)| bits != 0).map(|(y, bits)| {
                let x = bits.trailing_zeros();
                let state = ours.iter().rev().fold(0, |higher, rows| higher << 1 | (rows[y] >> x & 1) as u8);
                Witness { cell: [corner[0] + i64::from(x), corner[1] + y as i64], state }
            })
        } else {
            let ([ours, theirs], level) = ([id, other].map(|id| store.quadrants(id)), level - 1);
            let mut places = [0, 1, 2, 3].map(|place| (place + turn) % 4);
            places.sort_by_key(|&place| ours[place] == EMPTY);
            places.into_iter().find_map(|place| {
                let corner =
                    [corner[0] + ((place as i64 % 2) << level), corner[1] + ((place as i64 / 2) << level)];
                self.find(Square { id: ours[place], level }, theirs[place], corner)
            })
        };
        if found.is_none() {
            self.equal.insert([id, other]);
        }
        found
    }
}
