//! The jumps that led to the present, and what happened in between.
//!
//! A jump shows no generation but its last. Yet its memos hold every square on the way, so the past of a small area can be
//! read by following the recursion down into that area alone.

use std::{hash::BuildHasher, ops::Range};

use hashbrown::HashSet;
use lifelab_model::{
    Point,
    orbit::Bounds,
    pattern::{BLOCK_SIDE, Plane},
};

use super::{
    HashLife,
    lookup::Halt,
    store::Square,
    table::{EMPTY, Id},
    walk::{Goal, Jump, Walker, windows},
};

/// The latest jumps, oldest first. All their roots have one centre, from which positions here are counted.
#[derive(Default)]
pub struct History {
    pub jumps: Vec<PastJump>,
    /// The latest states that were gone back from.
    pub futures: Vec<Square>,
}

pub struct PastJump {
    /// The cells before it, with room around them.
    pub root: Square,
    pub corner: Point,
    /// The node that stood for the root as a [pair](super::streams), or the empty one.
    pub pair: Id,
    pub jump: Jump,
}

impl History {
    const MOST_JUMPS: usize = 1024;
    const MOST_FUTURES: usize = 12;
    /// Up to this level, the positions and times of all the jumps fit machine words.
    const HIGHEST_LEVEL: u32 = 50;

    pub fn push(&mut self, jump: PastJump) {
        if jump.root.level > Self::HIGHEST_LEVEL {
            return self.jumps.clear();
        }
        if self.jumps.len() == Self::MOST_JUMPS {
            self.jumps.drain(..Self::MOST_JUMPS / 2);
        }
        self.jumps.push(jump);
    }

    /// The generations that it covers.
    pub fn span(&self) -> i64 {
        self.jumps.iter().map(|past| 1 << past.jump.exponent).sum()
    }
}

impl HashLife {
    /// Undoes the fewest jumps that make up at least `generations`, and returns how many generations that was. It does
    /// nothing if the history is shorter.
    pub fn go_back(&mut self, generations: u64) -> u64 {
        let (mut undone, futures) = (0, &mut self.history.futures);
        futures.push(self.root);
        futures.drain(..futures.len().saturating_sub(History::MOST_FUTURES));
        if generations > self.history.span() as u64 {
            return 0;
        }
        while undone < generations {
            let PastJump { root, corner, pair, jump } = self.history.jumps.pop().expect("it has a span");

            (self.root, self.corner, undone) = (root, corner, undone + (1 << jump.exponent));
            self.streams.iter_mut().for_each(|streams| streams.pair = Square { id: pair, ..root });
            self.forget_unfinished();
        }
        undone
    }
}

/// A square at some time. It decides its own middle half for as long as it can see ahead in its jump.
#[derive(Clone, Copy)]
struct Cone {
    /// The second is empty unless there are streams.
    pair: [Id; 2],
    level: u32,
    corner: [i64; 2],
    /// The present is time 0.
    time: i64,
}

/// A question about the past: when did some cell of an area last have a state?
#[derive(Clone, Copy)]
pub struct Question {
    pub area: Bounds,
    pub state: u8,
    /// The first and the last time that count.
    pub since: i64,
    pub until: i64,
}

/// Hashes of the cones that never have a state in an area, which is counted from their corner. There may be millions, and the
/// whole keys would take six times the memory. Like a fingerprint, a hash never proves a repeat.
pub type Absences = HashSet<u64>;

impl Walker<'_> {
    /// The time that answers a question, if there is one in the history.
    pub fn last_time(
        &mut self,
        history: &History,
        question: Question,
        absences: &mut Absences,
    ) -> Result<Option<i64>, Halt> {
        let mut time = 0;
        for &PastJump { root: Square { id, level }, pair, jump, .. } in history.jumps.iter().rev() {
            if time <= question.since {
                break;
            }
            time -= 1 << jump.exponent;
            if time > question.until {
                continue;
            }
            let (goal, pair) = if pair == EMPTY {
                (Goal::Future, [id, EMPTY])
            } else {
                (Goal::PairFuture, self.store.pair(pair))
            };
            let cone = Cone { pair, level, corner: [-1 << (level - 1); 2], time };
            if question.state == 0 && cone.within(question.area) != Some(question.area) {
                return Ok(Some(question.until));
            }
            self.jump = jump;
            if let Some(found) = self.last_in_cone(cone, goal, question, absences)? {
                return Ok(Some(found).filter(|&found| found >= question.since));
            }
        }
        Ok(None)
    }

    fn last_in_cone(
        &mut self,
        cone: Cone,
        goal: Goal,
        question: Question,
        absences: &mut Absences,
    ) -> Result<Option<i64>, Halt> {
        let Jump { exponent, odd, slowness } = self.jump;
        let exponent = exponent.min(cone.level - slowness);
        let (end, state) = (cone.time + (1 << exponent), question.state);
        let Some(area) =
            cone.within(question.area).filter(|_| cone.time <= question.until && question.since < end)
        else {
            return Ok(None);
        };
        let last = question.until.min(end - 1);
        if cone.pair == [EMPTY; 2] {
            return Ok((state == 0).then_some(last));
        }
        let own_area = area.moved(cone.corner.map(|at| -at));
        let key = absences.hasher().hash_one((cone.pair, own_area.0, state, exponent, odd));
        if absences.contains(&key) {
            return Ok(None);
        }
        self.check_pause()?;
        self.work += Self::NODE_NANOSECONDS;
        let found = if cone.level == self.base_level {
            self.last_in_leaves(cone.pair, own_area, state, 0..(last + 1 - cone.time) as usize)
                .map(|generations| cone.time + generations as i64)
        } else if goal == Goal::PairFuture
            && (state != 0 || cone.pair.contains(&EMPTY))
            && self.go_alone(cone)?
        {
            // That is how the jump went, and so where its memos are.
            let sides = cone.pair.into_iter().filter(|&side| side != EMPTY);
            let mut alone = sides.map(|side| {
                self.last_in_cone(Cone { pair: [side, EMPTY], ..cone }, Goal::Future, question, absences)
            });
            alone.try_fold(None, |latest, time| Ok(time?.max(latest)))?
        } else {
            self.last_in_parts(cone, goal, Question { area, until: last, ..question }, absences)?
        };
        if found.is_none() && last == end - 1 && cone.time >= question.since {
            absences.insert(key);
            self.has_progressed = true;
        }
        Ok(found)
    }

    fn go_alone(&mut self, Cone { pair, level, .. }: Cone) -> Result<bool, Halt> {
        self.find_motions(&pair, level)?;
        Ok(self.lookup.pass_each_other(pair, level))
    }

    /// Asks the four squares that take the second half of the way, if there is one, and then the nine that take the first.
    fn last_in_parts(
        &mut self,
        cone: Cone,
        goal: Goal,
        question: Question,
        absences: &mut Absences,
    ) -> Result<Option<i64>, Halt> {
        let (level, sides) = (cone.level - 1, if goal == Goal::PairFuture { 2 } else { 1 });
        let (mut nine, mut middles, mut four) = (self.list(), self.list(), self.list());
        self.nine_squares(&cone.pair[..sides], &mut nine, &mut middles)?;
        let halfway = cone.time + (1 << (level - self.jump.slowness));
        if cone.level - self.jump.slowness <= self.jump.exponent && halfway <= question.until {
            self.futures(&nine, level, goal, &mut middles)?;
            self.squares.clear();
            self.squares.extend(middles.as_chunks().0.iter().flat_map(windows));
            self.lookup.join(&self.squares, &mut four)?;
        }
        let mut found = None;
        for (squares, across, time) in [(&four, 2, halfway), (&nine, 3, cone.time)] {
            let count = if found.is_some() { 0 } else { squares.len() / sides };
            for place in 0..count {
                let pair = [squares[place], squares.get(count + place).copied().unwrap_or(EMPTY)];
                let offset = [place % across, place / across].map(|at| (2 * at + 3 - across) as i64);
                let corner = [0, 1].map(|axis| cone.corner[axis] + (offset[axis] << (level - 2)));
                if found < Some(question.until) {
                    found = found.max(self.last_in_cone(
                        Cone { pair, level, corner, time },
                        goal,
                        question,
                        absences,
                    )?);
                }
            }
        }
        self.spare.extend([nine, middles, four]);
        Ok(found)
    }

    /// The last of some generations after which the square of four leaves has a state in an area of its middle.
    fn last_in_leaves(
        &mut self,
        pair: [Id; 2],
        area: Bounds,
        state: u8,
        generations: Range<usize>,
    ) -> Option<usize> {
        let (kernel, odd) = (self.lookup.kernel, self.jump.odd);
        let [[left, right], [top, bottom]] =
            area.0.map(|ends| ends.map(|at| at as usize - kernel.side() / 2));
        let columns = u64::MAX >> (63 - (right - left)) << left;
        let mut planes: Vec<Plane> = vec![[0; BLOCK_SIDE]; kernel.planes()];
        self.lookup.load(pair);
        generations.rev().find(|&generations| {
            self.work += kernel.nanoseconds(generations);
            planes.iter_mut().for_each(|rows| rows[..kernel.side()].fill(0));
            kernel.paste(self.lookup.step_loaded(generations, odd), &mut planes, 0, 0);
            let digit = |(place, rows): (usize, &Plane), y: usize| {
                if state >> place & 1 == 1 { rows[y] } else { !rows[y] }
            };
            (top..=bottom)
                .any(|y| planes.iter().enumerate().fold(columns, |all, plane| all & digit(plane, y)) != 0)
        })
    }
}

impl Cone {
    /// The part of an area that lies in its middle half.
    fn within(&self, area: Bounds) -> Option<Bounds> {
        let quarter = 1 << (self.level - 2);
        area.shared_with(Bounds(self.corner.map(|at| [at + quarter, at + 3 * quarter - 1])))
    }
}
