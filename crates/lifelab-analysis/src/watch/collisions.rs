//! Signs that a spaceship is going to hit something, which spare a large world a proof that it has settled.
//!
//! That proof takes every cell apart, only to fail. Here a few spaceships are followed instead. One that belongs to an
//! oscillator, as a glider in a loop does, may vanish without harm. It cannot belong to one if it flies for longer than any
//! period, or has come to a cell that was empty for that long.

use lifelab_engines::{Viewport, World};
use lifelab_model::{
    Pattern, Point,
    pattern::{BLOCK_SIDE, Node, set_bits},
};

use crate::parts::{Automaton, Bounds, Cell, LONGEST_PERIOD, Orbit, Work, without_clusters};

/// A ship must lie within this many cells of the one that it is found by.
const WINDOW: i64 = 12;
/// What stands within this many cells of a ship counts as beside it.
const BESIDE: i64 = 96;
const LONGEST_SHIP_PERIOD: usize = 4;
const MOST_SHIPS: usize = 32;

/// What is seen at one time, to be compared with the world [`Self::GENERATIONS`] or more later.
pub struct Suspects {
    /// Ships that have come to new cells, each with that cell and the number of cells beside it.
    newcomers: Vec<(Orbit, [i64; 2], usize)>,
    /// Ships with something far ahead on their course, each with the cells around that.
    aimed: Vec<(Orbit, Vec<Cell>)>,
}

impl Suspects {
    pub const GENERATIONS: u64 = LONGEST_PERIOD as u64;

    /// `changed` are some cells that have changed, each with whether it was long without its present state.
    pub fn among(world: &World, changed: &[([i64; 2], bool)]) -> Self {
        let automaton = Automaton { rule: world.rule().clone(), starts_odd: world.generation().bit(0) };
        let (mut changed, mut ships) = (changed.to_vec(), Vec::<(Orbit, [i64; 2], bool)>::new());
        changed.sort_by_key(|&(_, is_new)| !is_new);
        for (at, is_new) in changed {
            let is_known =
                ships.iter().any(|(ship, ..)| ship.bounds(0).is_near(&Bounds(at.map(|at| [at; 2])), [0; 2]));
            if !is_known && ships.len() < MOST_SHIPS {
                ships.extend(ship_at(&automaton, world, at).map(|ship| (ship, at, is_new)));
            }
        }
        let newcomers = ships.iter().filter(|&&(.., is_new)| is_new).map(|(ship, at, _)| {
            (ship.clone(), *at, cells_around(world, *at, BESIDE).len().saturating_sub(ship.cells(0).len()))
        });
        let newcomers = newcomers.collect();
        let pattern = std::cell::LazyCell::new(|| world.pattern());
        let is_long = |bounds: Bounds| bounds.0.iter().any(|[first, last]| last - first > LONGEST_PERIOD / 4);
        let is_long = world.bounding_box().as_ref().and_then(Bounds::of_rect).is_some_and(is_long);
        let aimed = ships.into_iter().take_while(|_| is_long).filter_map(|(ship, ..)| {
            let target = farthest_ahead(&pattern, &ship)
                .filter(|cell| ship_at(&automaton, world, [cell.x, cell.y]).is_none())?;
            Some((ship, cells_around(world, [target.x, target.y], WINDOW)))
        });
        Self { newcomers, aimed: aimed.collect() }
    }

    /// Forgets the targets that have moved by the time of `soon`. In a fleet, another ship may later take the place of one.
    pub fn keep_still_targets(&mut self, soon: &World) {
        self.aimed.retain(|(_, target)| 4 * count_present(soon, target) > 3 * target.len());
    }

    pub fn has_targets(&self) -> bool {
        !self.aimed.is_empty()
    }

    /// Whether the world so many generations `later` could show anything.
    pub fn may_collide(&self, later: u64) -> bool {
        !self.newcomers.is_empty() || later == Self::GENERATIONS && self.has_targets()
    }

    /// Whether the world so many generations `later` shows that a ship has hit something, or is going to.
    pub fn collide(&self, world: &World, later: u64) -> bool {
        let is_on_course = |ship: &Orbit| ship.cells(later as i64).all(|cell| is_present(world, cell));
        // A glider inside a large spaceship vanishes too, but then that spaceship leaves the place as well.
        let has_hit = |&(ref ship, at, beside): &(Orbit, [i64; 2], usize)| {
            !is_on_course(ship) && 8 * cells_around(world, at, BESIDE).len() >= 7 * beside
        };
        let will_hit = |(ship, target): &(Orbit, Vec<Cell>)| {
            later == Self::GENERATIONS
                && is_on_course(ship)
                && 2 * count_present(world, target) > target.len()
        };
        self.newcomers.iter().any(has_hit) || self.aimed.iter().any(will_hit)
    }
}

fn is_present(world: &World, cell: Cell) -> bool {
    world.state(&Point::new(cell.x, cell.y)) == cell.state
}

fn count_present(world: &World, cells: &[Cell]) -> usize {
    cells.iter().filter(|&&cell| is_present(world, cell)).count()
}

fn cells_around(world: &World, [x, y]: [i64; 2], distance: i64) -> Vec<Cell> {
    let (side, left, top) = (2 * distance + 1, x - distance, y - distance);
    let states = world.draw(&Viewport {
        corner: Point::new(left, top),
        width: side as usize,
        height: side as usize,
        zoom: 0,
    });
    let cells = (0..).zip(states).filter(|&(_, state)| state != 0);
    cells.map(|(index, state)| Cell { x: left + index % side, y: top + index / side, state }).collect()
}

/// The small spaceship that a cell belongs to, if there is one and nothing touches it.
fn ship_at(automaton: &Automaton, world: &World, at: [i64; 2]) -> Option<Orbit> {
    let (mut cells, gap) = (cells_around(world, at, WINDOW), automaton.gap());
    let others =
        without_clusters(cells.clone(), vec![*cells.iter().find(|cell| [cell.x, cell.y] == at)?], gap);
    cells.retain(|cell| others.binary_search(cell).is_err());
    let (window, needed) =
        (Bounds(at.map(|at| [at; 2])).widened([WINDOW; 2]), Bounds::of(&cells).widened(gap));
    (window.joined(needed) == window).then_some(())?;
    automaton.orbit(&cells, LONGEST_SHIP_PERIOD, &mut Work::new(1 << 12)).filter(Orbit::moves)
}

/// The last cell that lies on the course of one of a ship's cells, if that is more than [`Suspects::GENERATIONS`] ahead.
fn farthest_ahead(pattern: &Pattern, ship: &Orbit) -> Option<Cell> {
    /// A regular pattern may have endlessly many squares beside the course.
    const MOST_SQUARES: usize = 1 << 12;
    let [dx, dy] = ship.displacement();
    let (along, across) = (|[x, y]: [i64; 2]| x * dx + y * dy, |[x, y]: [i64; 2]| x * dy - y * dx);
    let lanes = Vec::from_iter(ship.cells(0).map(|cell| across([cell.x, cell.y])));
    let nearest = ship.cells(Suspects::GENERATIONS as i64).map(|cell| along([cell.x, cell.y])).max()?;
    let (corner, height, root) = pattern.tree();
    let mut squares = vec![(
        <[i64; 2]>::from(corner.relative_to(&Point::default()).filter(|_| height < 48)?),
        (BLOCK_SIDE as i64) << height,
        root,
    )];
    for _ in 0..MOST_SQUARES {
        let ([left, top], side, node) = squares.pop()?;
        let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| [left + x * side, top + y * side]);
        let (least, most) = (corners.map(across).into_iter().min()?, corners.map(across).into_iter().max()?);
        match node {
            _ if !lanes.iter().any(|lane| (least..=most).contains(lane)) => {}
            Node::Empty => {}
            Node::Branch(quadrants) => {
                let mut parts = [0, 1, 2, 3].map(|place| {
                    (
                        [left + place % 2 * side / 2, top + place / 2 * side / 2],
                        side / 2,
                        &quadrants[place as usize],
                    )
                });
                parts.sort_by_key(|&(corner, ..)| along(corner));
                squares.extend(parts);
            }
            Node::Leaf(block) => {
                let cells = (0..BLOCK_SIDE).flat_map(|y| {
                    set_bits(block.occupied(y)).map(move |x| Cell {
                        x: left + x as i64,
                        y: top + y as i64,
                        state: block.state(x, y),
                    })
                });
                if let Some(cell) = cells
                    .filter(|cell| lanes.contains(&across([cell.x, cell.y])))
                    .max_by_key(|cell| along([cell.x, cell.y]))
                {
                    return (along([cell.x, cell.y]) > nearest).then_some(cell);
                }
            }
        }
    }
    None
}
