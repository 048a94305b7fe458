//! Patterns as sorted lists of cells, and running those on the plane.

use std::borrow::Borrow;

use lifelab_engines::{EngineKind, Options, World};
use lifelab_model::{Pattern, Point, Rule, Snapshot, Space, rule::StateKind};

/// Lists of cells are kept in this type's order, which is reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub y: i64,
    pub x: i64,
    pub state: u8,
}

impl Cell {
    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }
}

/// The first and last column, and the first and last row.
#[derive(Clone, Copy, Debug)]
pub struct Bounds(pub [[i64; 2]; 2]);

impl Bounds {
    pub const EMPTY: Self = Self([[i64::MAX / 2, i64::MIN / 2]; 2]);

    pub fn of(cells: impl IntoIterator<Item = impl Borrow<Cell>>) -> Self {
        let around = |&Cell { x, y, .. }: &Cell| Self([[x; 2], [y; 2]]);
        cells.into_iter().fold(Self::EMPTY, |bounds, cell| bounds.joined(around(cell.borrow())))
    }

    pub fn joined(self, other: Self) -> Self {
        Self(
            [0, 1].map(|axis| [self.0[axis][0].min(other.0[axis][0]), self.0[axis][1].max(other.0[axis][1])]),
        )
    }

    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        let [[left, right], [top, bottom]] = self.0;
        Self([[left + dx, right + dx], [top + dy, bottom + dy]])
    }

    /// Whether at most `gap` columns and rows lead from one to the other.
    pub fn is_near(&self, other: &Self, gap: [i64; 2]) -> bool {
        (0..2).all(|axis| {
            self.0[axis][0] <= other.0[axis][1] + gap[axis] && other.0[axis][0] <= self.0[axis][1] + gap[axis]
        })
    }
}

pub fn pattern_of(cells: impl IntoIterator<Item = impl Borrow<Cell>>) -> Pattern {
    Pattern::from_cells(cells.into_iter().map(|cell| *cell.borrow()).map(|cell| (cell.x, cell.y, cell.state)))
}

/// A rule on the plane, with the parity of the generation that is called time 0.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub rule: Rule,
    pub starts_odd: bool,
}

impl Automaton {
    pub fn of(snapshot: &Snapshot) -> Self {
        Self { rule: snapshot.rule.clone(), starts_odd: snapshot.generation.bit(0) }
    }

    pub fn reach(&self) -> [i64; 2] {
        <[u32; 2]>::from(self.rule.reach()).map(i64::from)
    }

    /// Cells that are farther apart than this are within reach of no common cell.
    pub fn gap(&self) -> [i64; 2] {
        self.reach().map(|reach| 2 * reach)
    }

    /// Every period is a multiple of this: 2 where the background flashes.
    pub fn time_period(&self) -> usize {
        self.rule.time_period() as usize
    }

    /// Whether cells that are moved this far keep their shape, as triangles only do every other step.
    pub fn allows(&self, [dx, dy]: [i64; 2]) -> bool {
        self.rule.allows_shift(dx, dy)
    }

    /// Whether a cell is counted in a population.
    pub fn counts(&self, cell: &Cell) -> bool {
        self.rule.state_kind(cell.state) != StateKind::Wall
    }

    /// A point to count a pattern's cells from, unless they lie too far apart for machine words.
    pub fn origin(snapshot: &Snapshot) -> Option<Point> {
        let (space, grid) = (snapshot.space, snapshot.space.corner());
        let Some(bounds) = snapshot.pattern.bounding_box() else { return Some(grid) };
        // Even, so that triangles keep their direction.
        let along = |side: Option<u64>, grid, first| if side.is_some() { grid } else { first >> 1 << 1 };
        (bounds.width.bits().max(bounds.height.bits()) <= 58).then(|| Point {
            x: along(space.width(), grid.x, bounds.corner.x),
            y: along(space.height(), grid.y, bounds.corner.y),
        })
    }

    /// The cells that bear on the future, which leaves out marks and trails.
    pub fn cells(&self, pattern: &Pattern, origin: &Point) -> Option<Vec<Cell>> {
        let cells = self.rule.without_marks(pattern).cells(origin).ok()?;
        Some(cells.into_iter().map(|(x, y, state)| Cell { x, y, state }).collect())
    }

    /// The generations that follow `cells`, which are at `time`.
    pub fn future<'a>(&'a self, cells: &[Cell], time: i64) -> impl Iterator<Item = Vec<Cell>> + use<'a> {
        let generation = u8::from(self.starts_odd != (time % 2 != 0)).into();
        let start =
            Snapshot { pattern: pattern_of(cells), rule: self.rule.clone(), space: Space::PLANE, generation };
        future(start).map_while(|pattern| self.cells(&pattern, &Point::default()))
    }

    /// How far `before` must move to be `after`, if it can.
    pub fn displacement(
        &self,
        before: impl ExactSizeIterator<Item = Cell>,
        after: impl IntoIterator<Item = Cell, IntoIter: ExactSizeIterator>,
    ) -> Option<[i64; 2]> {
        let after = after.into_iter();
        let mut pairs = (before.len() == after.len()).then(|| before.zip(after))?.peekable();
        let (from, to) = pairs.peek()?;
        let by = [to.x - from.x, to.y - from.y];
        (self.allows(by) && pairs.all(|(from, to)| from.moved(by) == to)).then_some(by)
    }
}

/// The generations that follow a state.
pub fn future(start: Snapshot) -> impl Iterator<Item = Pattern> {
    let options = Options { engine: Some(EngineKind::Tiles), threads: Some(1), ..Options::default() };
    let mut world = World::new(start, options).ok();
    std::iter::from_fn(move || {
        let world = world.as_mut()?;
        world.step(1).ok().map(|()| world.pattern())
    })
}
