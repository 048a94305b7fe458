//! One step in detail: each cell's count of neighbours, and whether it is born, dies or survives.

use thiserror::Error;

use crate::{
    Lattice, Rect, Snapshot,
    rule::{ByCount, Neighbour, Neighbours, Offset, Parity, Rule},
    space::Topology,
};

/// The most cells that are listed, and the most neighbours that are looked at for them in all.
const MOST_CELLS: u64 = 1 << 22;
const MOST_NEIGHBOURS: u64 = 1 << 28;

/// What the next step does to each cell of a rectangle. Under a B0 rule these are the true cells.
///
/// ```
/// use lifelab_model::{Fates, Pattern, Snapshot};
///
/// let blinker = Snapshot::new(Pattern::from_cells([(0, 0, 1), (1, 0, 1), (2, 0, 1)]));
/// let above = &Fates::new(&blinker, None)?.rows[0];
/// assert_eq!(above.iter().map(|fate| fate.count).collect::<Vec<_>>(), [1, 2, 3, 2, 1]);
/// assert!(above[2].is_born());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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

/// A rectangle too large to list.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}×{} cells are too many to list; under this rule the limit is {limit} cells", area.width, area.height)]
pub struct TooManyCells {
    area: Rect,
    limit: u64,
}

crate::named_enum! {
    /// A number that describes what a step does to a cell.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Detail {
        /// Its number of live neighbours.
        Counts = "counts",
        /// 1 if it comes to life.
        Births = "births",
        /// 1 if it dies.
        Deaths = "deaths",
        /// 1 if it stays alive.
        Survivals = "survivals",
    }
}

impl CellFate {
    /// One of the numbers that describe it.
    pub fn detail(self, detail: Detail) -> i64 {
        match detail {
            Detail::Counts => self.count,
            Detail::Births => self.is_born().into(),
            Detail::Deaths => self.dies().into(),
            Detail::Survivals => self.survives().into(),
        }
    }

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
        let snapshot = &Snapshot { rule: snapshot.rule.on(&snapshot.space), ..snapshot.clone() };
        let (area, (across, down)) = (area(snapshot, frame), snapshot.rule.reach());
        let limit = MOST_CELLS.min(MOST_NEIGHBOURS / u64::from((2 * across + 1) * (2 * down + 1)));
        let size = area.size().filter(|&(width, height)| width.max(1).saturating_mul(height.max(1)) <= limit);
        let Some((width, height)) = size else { return Err(TooManyCells { area, limit }) };
        let grid = Bordered::new(snapshot, &area, (width as i64, height as i64));
        let by_count = ByCount::of(&snapshot.rule).ok();
        let row = |y| by_count.as_ref().map_or_else(|| grid.row_by_cell(y), |rule| grid.row_by_sums(rule, y));
        let mut rows: Vec<Vec<CellFate>> = (0..height as i64).map(row).collect();
        // Nothing is counted for the cells of a border.
        for (y, row) in (0..).zip(&mut rows).filter(|_| snapshot.space.topology() == Topology::Border) {
            let stride = if y == 0 || y == height - 1 { 1 } else { row.len() - 1 };
            row.iter_mut()
                .step_by(stride)
                .for_each(|fate| *fate = CellFate { count: 0, alive: false, lives: false });
        }
        Ok(Self { rows, area })
    }
}

/// The stored states of a rectangle, within a border of what its cells see beyond it.
struct Bordered<'a> {
    rule: &'a Rule,
    neighbours: Neighbours,
    states: Vec<u8>,
    width: i64,
    border: Offset,
    odd_corner: bool,
    odd_generation: bool,
}

impl<'a> Bordered<'a> {
    fn new(snapshot: &'a Snapshot, area: &Rect, (width, height): Offset) -> Self {
        let Snapshot { pattern, rule, space, generation } = snapshot;
        let (across, down) = (i64::from(rule.reach().0), i64::from(rule.reach().1));
        let mut grid = Self {
            rule,
            neighbours: rule.neighbours(),
            states: vec![0; ((width + 2 * across) * (height + 2 * down)) as usize],
            width,
            border: (across, down),
            odd_corner: area.corner.is_odd() != space.corner().is_odd(),
            odd_generation: generation.bit(0),
        };
        let corner = area.corner.offset(-across, -down);
        pattern.within(area).copy_states(&corner, (width + 2 * across) as usize, &mut grid.states);
        let is_inside = |&(x, y): &Offset| (0..width).contains(&x) && (0..height).contains(&y);
        for y in -down..height + down {
            let gap = if (0..height).contains(&y) { width } else { 0 };
            for x in (-across..0).chain(gap..width + across) {
                let (ghost, source) = (grid.index((x, y)), space.source(x, y).filter(is_inside));
                grid.states[ghost] = source.map_or(0, |cell| grid.states[grid.index(cell)]);
            }
        }
        grid
    }

    fn index(&self, (x, y): Offset) -> usize {
        ((y + self.border.1) * (self.width + 2 * self.border.0) + x + self.border.0) as usize
    }

    fn row_by_cell(&self, y: i64) -> Vec<CellFate> {
        let (rule, [before, after]) = (self.rule, self.rule.inversions(self.odd_generation));
        let fate = |x: i64| {
            let stored = |dx: i64, dy: i64| self.states[self.index((x + dx, y + dy))];
            let odd_cell = self.odd_corner != ((x + y) % 2 == 1);
            let parity = Parity { odd_cell, odd_generation: self.odd_generation };
            CellFate {
                count: rule.count(&self.neighbours, &stored, parity),
                alive: rule.is_live(stored(0, 0)) != before,
                lives: rule.is_live(rule.next_state(&stored, parity)) != after,
            }
        };
        (0..self.width).map(fate).collect()
    }

    /// The same, many times faster, as sums of shifted rows.
    fn row_by_sums(&self, rule: &ByCount, y: i64) -> Vec<CellFate> {
        let (width, [before, after]) = (self.width as usize, self.rule.inversions(self.odd_generation));
        let row = |dx: i64, dy: i64| &self.states[self.index((dx, y + dy))..][..width];
        let sums_as = |x: i64| {
            let mut sums = vec![0; width];
            for &Neighbour { dx, dy, weight } in rule.neighbours(x + i64::from(self.odd_corner), y) {
                for (sum, &state) in sums.iter_mut().zip(row(dx, dy)) {
                    *sum += i32::from(state == 1) * weight as i32;
                }
            }
            sums
        };
        let mut sums = sums_as(0);
        if rule.lattice == Lattice::Triangular {
            sums.iter_mut().zip(sums_as(1)).skip(1).step_by(2).for_each(|(sum, other)| *sum = other);
        }
        let total: i64 = rule.neighbours(0, 0).iter().map(|cell| cell.weight).sum();
        let fate = |(sum, &state): (i32, &u8)| CellFate {
            count: if before { total - i64::from(sum) } else { sum.into() },
            alive: (state == 1) != before,
            lives: (rule.next(state, sum, self.odd_generation) == 1) != after,
        };
        sums.into_iter().zip(row(0, 0)).map(fate).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pattern, Point, rule::RuleSpec};

    #[test]
    fn sums_of_rows_agree_with_the_rule_cell_by_cell() {
        let rules = [
            "B3/S23:K9*,6",
            "B03/S23:T9,6",
            "B01/S2348:P9,6",
            "B4/S456L",
            "345/2/4:C9,6",
            "B2/S34H:T9,6",
            "R2,C0,M1,S3..9,B4..6,NM:T9,6",
            "R1,C0,S1-4,B0,2,NW123456701",
        ];
        for (text, odd) in rules.into_iter().flat_map(|text| [(text, 0u8), (text, 1)]) {
            let RuleSpec { rule, space, .. } = RuleSpec::parse(text, &Default::default()).unwrap();
            let states: Vec<u8> = (0..54).map(|at| (at * at / 7 % rule.states()) as u8).collect();
            let pattern = Pattern::from_states(&Point::new(-4, -3), 9, &states);
            let pattern = if space.is_none() { pattern.translated(odd, 0) } else { pattern };
            let snapshot =
                Snapshot { pattern, rule, space: space.unwrap_or_default(), generation: odd.into() };
            let (area, by_count) = (area(&snapshot, None), ByCount::of(&snapshot.rule).unwrap());
            let (width, height) = area.size().unwrap();
            let grid = Bordered::new(&snapshot, &area, (width as i64, height as i64));
            (0..height as i64)
                .for_each(|y| assert_eq!(grid.row_by_sums(&by_count, y), grid.row_by_cell(y), "{text}"));
        }
    }
}
