//! Running sorted lists of cells on the plane.

use lifelab_engines::{EngineKind, Options, World};
use lifelab_model::{
    Pattern, Point, Rule, Snapshot, Space,
    orbit::{Cell, pattern_of},
    pattern::Visitor,
    rule::StateKind,
};

use super::strip::{Strip, listed};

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
        let (mut world, mut strips) = (self.world(cells, time), Vec::new());
        std::iter::from_fn(move || {
            let world = world.as_mut()?;
            world.step(1).ok()?;
            strips.clear();
            self.scan(world, &mut |x, y, planes| {
                for (plane, square) in (0..).zip(planes) {
                    Strip::cut(x, y, square, |strip| strips.push((strip, plane)));
                }
            });
            Some(listed(&strips))
        })
    }

    /// A world of `cells`, which are at `time`.
    pub fn world(&self, cells: &[Cell], time: i64) -> Option<World> {
        world_of(self.snapshot(cells, time))
    }

    /// Shows those cells of a world that bear on the future.
    pub fn scan(&self, world: &World, visit: Visitor<'_>) {
        if self.rule.has_marks() {
            self.rule.without_marks(&world.pattern()).scan(visit)
        } else {
            world.scan(visit)
        }
    }

    /// The state that has `cells`, which are at `time`.
    pub fn snapshot(&self, cells: &[Cell], time: i64) -> Snapshot {
        let generation = u8::from(self.starts_odd != (time % 2 != 0)).into();
        Snapshot { pattern: pattern_of(cells), rule: self.rule.clone(), space: Space::PLANE, generation }
    }
}

/// A world on an engine that starts quickly and takes single steps well.
pub fn world_of(start: Snapshot) -> Option<World> {
    World::new(start, Options { engine: Some(EngineKind::Tiles), threads: Some(1), ..Options::default() })
        .ok()
}

/// The generations that follow a state.
pub fn future(start: Snapshot) -> impl Iterator<Item = Pattern> {
    let mut world = world_of(start);
    std::iter::from_fn(move || {
        let world = world.as_mut()?;
        world.step(1).ok().map(|()| world.pattern())
    })
}
