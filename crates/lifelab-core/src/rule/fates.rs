//! One step laid open: each cell's count of neighbours, and whether it is born, dies or survives.

use thiserror::Error;

use super::{Family, Neighbours, Offset, Parity, Rule};
use crate::{Lattice, Rect, Snapshot};

/// The most cells that are laid open, and the most neighbours that are looked at for them in all.
const MOST_CELLS: u64 = 1 << 22;
const MOST_NEIGHBOURS: u64 = 1 << 28;

/// What the next step does to each cell of a rectangle. Under a B0 rule these are the true cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fates {
    /// The rectangle.
    pub area: Rect,
    /// Its rows, from the top.
    pub rows: Vec<Vec<CellFate>>,
}

/// What the next step does to one cell. Under a rule file, every state but 0 is alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellFate {
    /// The number of its live neighbours or, under a rule with a range, the sum that the rule tests.
    pub count: i64,
    /// Whether it is alive now.
    pub alive: bool,
    /// Whether it is alive after the step.
    pub lives: bool,
}

/// A rectangle too large to lay open.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}×{} cells are too many to list; under this rule the limit is {limit} cells", area.width, area.height)]
pub struct TooManyCells {
    area: Rect,
    limit: u64,
}

impl CellFate {
    /// Whether it comes to life.
    pub fn is_born(self) -> bool {
        !self.alive && self.lives
    }

    /// Whether it ceases to be alive.
    pub fn dies(self) -> bool {
        self.alive && !self.lives
    }

    /// Whether it stays alive.
    pub fn survives(self) -> bool {
        self.alive && self.lives
    }
}

impl Fates {
    /// The fates on the whole of a finite grid. Along an infinite side they cover the `frame` if one is given,
    /// which must hold the pattern, and otherwise every cell within reach of the pattern.
    pub fn new(snapshot: &Snapshot, frame: Option<&Rect>) -> Result<Self, TooManyCells> {
        let Snapshot { pattern, rule, space, generation } = snapshot;
        let (area, (across, down)) = (area(snapshot, frame), rule.reach());
        let limit = MOST_CELLS.min(MOST_NEIGHBOURS / u64::from((2 * across + 1) * (2 * down + 1)));
        let size = area.size().filter(|&(width, height)| width.max(1).saturating_mul(height.max(1)) <= limit);
        let (Some((width, height)), Some(Ok(cells))) = (size, size.map(|_| pattern.cells(&area.corner)))
        else {
            return Err(TooManyCells { area, limit });
        };
        let index = |(x, y): Offset| {
            ((x as u64) < width && (y as u64) < height).then(|| (y as u64 * width + x as u64) as usize)
        };
        let mut states = vec![0; (width * height) as usize];
        cells
            .into_iter()
            .filter_map(|(x, y, state)| Some((index((x, y))?, state)))
            .for_each(|(at, state)| states[at] = state);

        let (neighbours, odd_generation) = (rule.neighbours(), generation.bit(0));
        let [before, after] =
            [odd_generation, !odd_generation].map(|odd| rule.background()[usize::from(odd)]);
        let odd_corner = area.corner.is_odd() != space.corner().is_odd();
        let fate = |x: i64, y: i64| {
            let stored =
                |dx: i64, dy: i64| space.source(x + dx, y + dy).and_then(index).map_or(0, |at| states[at]);
            let odd_cell = odd_corner != ((x + y) % 2 == 1);
            let is_alive = |state: u8, inverted: bool| rule.is_live(state) != inverted;
            let parity = Parity { odd_cell, odd_generation };
            let (count, next) = (rule.count(&neighbours, &stored, parity), rule.next_state(&stored, parity));
            CellFate { count, alive: is_alive(stored(0, 0), before), lives: is_alive(next, after) }
        };
        let rows = (0..height as i64).map(|y| (0..width as i64).map(|x| fate(x, y)).collect()).collect();
        Ok(Self { area, rows })
    }
}

impl Rule {
    /// Whether a cell in this state counts as a live neighbour.
    pub(crate) fn is_live(&self, state: u8) -> bool {
        match self.family() {
            Family::File(_) => state != 0,
            _ if self.is_history() => state % 2 == 1,
            _ => state == 1,
        }
    }

    /// A cell's [`CellFate::count`], given the rule's neighbours and the stored state at each offset.
    pub(crate) fn count(
        &self,
        neighbours: &Neighbours,
        stored: &dyn Fn(i64, i64) -> u8,
        parity: Parity,
    ) -> i64 {
        let flip = if parity.odd_cell && self.lattice() == Lattice::Triangular { -1 } else { 1 };
        let inverted = self.background()[usize::from(parity.odd_generation)];
        let seen = |(dx, dy): Offset| stored(dx, dy * flip) ^ u8::from(inverted);
        match self.family() {
            Family::Wide(wide) => wide.count(seen),
            _ => {
                neighbours.cells().iter().filter(|cell| self.is_live(seen((cell.dx, cell.dy)))).count() as i64
            }
        }
    }
}

fn area(Snapshot { pattern, rule, space, .. }: &Snapshot, frame: Option<&Rect>) -> Rect {
    let (across, down) = rule.reach();
    let within_reach = |Rect { corner, width, height }| {
        Rect::new(corner.offset(-i64::from(across), -i64::from(down)), width + 2 * across, height + 2 * down)
    };
    let area = frame.cloned().or_else(|| pattern.bounding_box().map(within_reach));
    space.spanned_by(area.unwrap_or_else(|| Rect::new(space.corner(), 0u8, 0u8)))
}
