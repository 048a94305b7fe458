//! Taking spaceships out of the field, so that they keep no tile awake and cannot fly off its edge.
//!
//! A ship is taken out when it has a tile to itself, or shares it only with other ships. The tiles near it must be
//! empty, or hold only ships too, which leave with it. It then flies on as a formula, and is put back before any
//! cell comes near it. So no result depends on whether it was taken out.

use super::{
    field::{Field, SIDE},
    shapes::{Cluster, Shapes},
};
use crate::{
    objects::Catalogue,
    parts::{Automaton, Bounds, Cell, Orbit, Work},
};

pub struct Ships {
    /// The shapes that are ships, each with the place in `contents` of its objects' numbers.
    shapes: Shapes<Option<(Orbit, usize)>>,
    contents: Vec<Vec<usize>>,
    flights: Vec<Flight>,
    /// Each tile's population at the last look.
    populations: Vec<u32>,
    candidates: Vec<u32>,
    /// The tiles whose ships are leaving together.
    flock: Vec<u32>,
    cluster: Cluster,
}

struct Flight {
    orbit: Orbit,
    contents: usize,
    /// Nothing can come near it before this.
    safe_until: i64,
}

impl Ships {
    /// Ships are looked for this often, and those with longer periods stay in the field.
    pub const STRIDE: i64 = 16;
    const LONGEST_PERIOD: usize = 32;
    const MOST_CELLS: u32 = 48;
    const MOST_TILES: usize = 12;
    /// One that is put back beside the outermost tile in use must still lie in the field.
    const WIDEST: i64 = 24;

    pub fn new() -> Self {
        Self {
            shapes: Shapes::new(),
            contents: Vec::new(),
            flights: Vec::new(),
            populations: vec![0; SIDE * SIDE],
            candidates: Vec::new(),
            flock: Vec::new(),
            cluster: Cluster::new(),
        }
    }

    /// Forgets the soup that is in the field.
    pub fn reset(&mut self, field: &Field) {
        self.flights.clear();
        field.used.iter().for_each(|&tile| self.populations[tile as usize] = 0);
    }

    pub fn count(&self) -> usize {
        self.flights.len()
    }

    pub fn objects(&self) -> impl Iterator<Item = usize> {
        self.flights.iter().flat_map(|flight| &self.contents[flight.contents]).copied()
    }

    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.flights.iter().flat_map(move |flight| flight.orbit.cells(time))
    }

    pub fn take_out(&mut self, field: &mut Field, automaton: &Automaton, catalogue: &mut Catalogue) {
        // Learning a shape is slow, so only those are tried whose population holds steady.
        self.candidates.extend(field.changed().filter(|&tile| {
            let population = field.population(tile);
            let before = std::mem::replace(&mut self.populations[tile as usize], population);
            before == population && (1..=Self::MOST_CELLS).contains(&population)
        }));
        while let Some(tile) = self.candidates.pop() {
            let flying = self.flights.len();
            if self.board_flock(field, tile, automaton, catalogue).is_none() {
                self.flights.truncate(flying);
            }
            self.flights[flying..].iter().for_each(|flight| flight.draw(field, 0));
        }
    }

    /// Boards a tile, and in turn each tile that is in the way of its ships. `None` if any cannot leave.
    fn board_flock(
        &mut self,
        field: &Field,
        first: u32,
        automaton: &Automaton,
        catalogue: &mut Catalogue,
    ) -> Option<()> {
        self.flock.clear();
        self.flock.push(first);
        let (mut boarded, mut cleared) = (0, self.flights.len());
        while let Some(&tile) = self.flock.get(boarded) {
            self.board(field, tile, automaton, catalogue)?;
            for flight in &self.flights[cleared..] {
                for near in
                    field.tiles_near(flight.orbit.bounds(field.time), clearance(field, automaton.gap()))
                {
                    if !self.flock.contains(&near) && !field.is_empty(near) {
                        let may_fly = field.is_awake(near) && field.population(near) <= Self::MOST_CELLS;
                        (may_fly && self.flock.len() < Self::MOST_TILES).then(|| self.flock.push(near))?;
                    }
                }
            }
            (boarded, cleared) = (boarded + 1, self.flights.len());
        }
        Some(())
    }

    /// Adds a flight for each cluster of a tile. `None` if one is no ship, or would meet another.
    fn board(
        &mut self,
        field: &Field,
        tile: u32,
        automaton: &Automaton,
        catalogue: &mut Catalogue,
    ) -> Option<()> {
        let (mut rows, gap, [[left, _], [top, _]]) =
            (field.rows(tile), automaton.gap(), field.bounds(tile).0);
        while let Some(row) = rows.iter().position(|&bits| bits != 0) {
            self.cluster.flood(|row| rows[row], (rows[row].trailing_zeros(), row), gap);
            self.cluster.rows.clone().for_each(|row| rows[row] &= !self.cluster.bits[row]);
            (self.cluster.shadow() >> 63 == 0).then_some(())?;
            let (ship, place) = self.shapes.look_up(automaton, &mut self.cluster, [left, top], |cells| {
                field.seems_to_fly(&cells, Self::LONGEST_PERIOD).then_some(())?;
                let orbit = Orbit::within(automaton, &cells, Self::LONGEST_PERIOD, &mut Work::new(u64::MAX))
                    .filter(Orbit::moves)?;
                orbit.envelope(0).0.iter().all(|[first, last]| last - first < Self::WIDEST).then_some(())?;
                self.contents.push(catalogue.contents(automaton, &orbit).to_vec());
                Some((orbit, self.contents.len() - 1))
            });
            let (orbit, contents) = ship.as_ref()?;
            let flight =
                Flight { orbit: orbit.placed(place, field.time), contents: *contents, safe_until: 0 };
            let misses = |other: &Flight| {
                flight.orbit.meets_after(&other.orbit, field.time, gap, &mut Work::new(4096)) == Some(false)
            };
            self.flights.iter().all(misses).then_some(())?;
            self.flights.push(flight);
        }
        Some(())
    }

    /// Puts back the ships that a cell might come near within the next round.
    pub fn put_back(&mut self, field: &mut Field, gap: [i64; 2]) {
        let mut index = 0;
        while let Some(flight) = self.flights.get_mut(index).filter(|_| !field.is_full) {
            index += 1;
            if field.time >= flight.safe_until && !flight.is_safe(field, gap) {
                self.flights.swap_remove(index - 1).draw(field, 1);
                // That has put cells in the way of others.
                self.flights.iter_mut().for_each(|flight| flight.safe_until = 0);
                index = 0;
            }
        }
    }

    /// Whether every ship is leaving a field in which every tile sleeps.
    pub fn have_left(&self, field: &Field, gap: [i64; 2]) -> bool {
        let occupied = field.used.iter().filter(|&&tile| !field.is_empty(tile));
        let ash = occupied.fold(Bounds::EMPTY, |ash, &tile| ash.joined(field.bounds(tile))).0;
        self.flights.iter().all(|flight| {
            let (ship, velocity) = (flight.orbit.envelope(field.time).0, flight.orbit.displacement());
            (0..2).any(|axis| {
                // In its other phases, the ash may reach beyond those tiles.
                let gap = gap[axis] + 2 * field.shape.margin as i64;
                velocity[axis] >= 0 && ship[axis][0] > ash[axis][1] + gap
                    || velocity[axis] <= 0 && ship[axis][1] < ash[axis][0] - gap
            })
        })
    }
}

impl Flight {
    fn draw(&self, field: &mut Field, state: u8) {
        let cells = self.orbit.cells(field.time).map(|cell| [cell.x, cell.y]);
        field.edit(self.orbit.bounds(field.time), cells, state);
    }

    fn is_safe(&mut self, field: &Field, gap: [i64; 2]) -> bool {
        let bounds = self.orbit.bounds(field.time);
        let (ship, used) = (bounds.0, field.extent.0);
        // Two things close in by at most twice the reach a generation, and that is the gap.
        let lead = |axis: usize| (ship[axis][0] - used[axis][1]).max(used[axis][0] - ship[axis][1]) - 1;
        if let Some(axis) = (0..2).filter(|&axis| lead(axis) > 0).max_by_key(|&axis| lead(axis)) {
            self.safe_until = field.time + lead(axis) / gap[axis] - 1 - field.shape.generations as i64;
        }
        if self.safe_until > field.time {
            return true;
        }
        // One wide look saves two narrow ones.
        let (more, rounds) = (4 * field.shape.margin as i64, 3 * field.shape.generations as i64);
        if field.is_empty_near(bounds, clearance(field, gap).map(|cells| cells + more)) {
            self.safe_until = field.time + rounds;
            return true;
        }
        field.is_empty_near(bounds, clearance(field, gap))
    }
}

/// How far off cells must be not to meet a ship within a round, in which each moves by at most a tile's margin.
fn clearance(field: &Field, gap: [i64; 2]) -> [i64; 2] {
    gap.map(|gap| gap + 2 * field.shape.margin as i64)
}
