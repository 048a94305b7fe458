//! Running a world and finding its [components](super::components), a strip of cells at a time.
//!
//! The cells of each component are widened by the rule's reach. Components that then overlap are one, and the cells of the
//! next generation belong to the component that covers them. No cell is listed. A few sums tell when a component may be back
//! in its first shape.

use std::num::Wrapping;

use hashbrown::HashMap;
use lifelab_engines::World;
use lifelab_kernel::Isa;
use lifelab_model::pattern::{count_cells, occupied};

use super::{
    Automaton, Bounds, Cell, Work,
    components::DisjointSets,
    strip::{HEIGHT, Rows, Strip, any, shared},
};

pub struct Tracker<'a> {
    pub automaton: &'a Automaton,
    world: World,
    /// The cells of time 0, and the label of each.
    pub first: Vec<Cell>,
    labels: Vec<u32>,
    /// Labels that have met form a set, whose root has the record of them all.
    sets: DisjointSets,
    records: Vec<Record>,
    /// What is within reach of the present cells, and room for working that out anew.
    covers: [Cover; 2],
    time: usize,
    population: usize,
    /// The work that the generations so far have cost, and the sums that they have left.
    work: usize,
    sums: usize,
}

/// What is known of a component.
#[derive(Clone)]
pub struct Record {
    /// The box around all its generations.
    pub path: Bounds,
    /// For each generation until it died.
    moments: Vec<Moments>,
}

/// The sums of 1, y and y² over the cells of a generation, each weighted by its state. They wrap.
type Moments = [Wrapping<u16>; 3];

impl Record {
    pub const EMPTY: Self = Self { path: Bounds::EMPTY, moments: Vec::new() };

    pub fn join(&mut self, other: &Self) {
        self.path = self.path.joined(other.path);
        other.moments.iter().enumerate().for_each(|(time, &moments)| self.add_moments(time, moments));
    }

    #[inline(always)]
    fn add(&mut self, time: usize, strip: &Strip, plane: usize) {
        let (mut sums, top) = ([0u64; 3], (HEIGHT as i64 * strip.place[1]) as u64);
        for (y, row) in (0..).zip(strip.rows) {
            let count = u64::from(row.count_ones());
            sums = [sums[0] + count, sums[1] + count * y, sums[2] + count * y * y];
        }
        let ([count, sum, squares], top) =
            (sums.map(|sum| Wrapping((sum << plane) as u16)), Wrapping(top as u16));
        self.add_moments(time, [count, sum + count * top, squares + (sum + sum + count * top) * top]);
        self.path = self.path.joined(strip.bounds());
    }

    #[inline(always)]
    fn add_moments(&mut self, time: usize, moments: Moments) {
        if self.moments.len() <= time {
            self.moments.resize(time + 1, Moments::default());
        }
        self.moments[time].iter_mut().zip(moments).for_each(|(sum, more)| *sum += more);
    }

    /// The last time at which it may have had its first shape. A move changes neither the count nor the variance of y.
    pub fn last_return(&self) -> Option<usize> {
        let invariants = |&[count, sum, squares]: &Moments| (count, count * squares - sum * sum);
        let first = invariants(self.moments.first()?);
        self.moments.iter().rposition(|moments| invariants(moments) == first).filter(|&time| time > 0)
    }
}

/// Cells with labels, no two of which lie on one cell.
#[derive(Default)]
struct Cover {
    /// The first of the layers at each place.
    places: HashMap<[i64; 2], u32>,
    layers: Vec<Layer>,
}

struct Layer {
    rows: Rows,
    label: u32,
    next: u32,
}

/// The end of a list of layers.
const NONE: u32 = u32::MAX;

impl Cover {
    /// Joins the sets of labels that overlap, and tells `join` of their roots. The first is the root of both from then on.
    #[inline(always)]
    fn add(&mut self, strip: &Strip, label: u32, sets: &mut DisjointSets, join: &mut impl FnMut([u32; 2])) {
        let first = self.places.entry(strip.place).or_insert(NONE);
        let (mut index, mut before, mut own, mut label) = (*first, NONE, NONE, sets.root(label));
        while let Some(layer) = self.layers.get(index as usize) {
            let (other, next) = (sets.root(layer.label), layer.next);
            if other != label && any(&shared(&layer.rows, &strip.rows)) != 0 {
                sets.join(label, other);
                join([label.min(other), label.max(other)]);
                label = label.min(other);
            } else if other != label {
                (before, index) = (index, next);
                continue;
            }
            // The first layer of this component takes in the strip, and any later layers.
            let rows = if own == NONE { strip.rows } else { layer.rows };
            if own == NONE {
                (own, before) = (index, index);
            } else {
                self.layers[before as usize].next = next;
            }
            self.layers[own as usize].rows.iter_mut().zip(rows).for_each(|(row, more)| *row |= more);
            index = next;
        }
        if own == NONE {
            let next = std::mem::replace(first, self.layers.len() as u32);
            self.layers.push(Layer { rows: strip.rows, label, next });
        }
    }

    #[inline(always)]
    fn layers_from(&self, mut index: u32) -> impl Iterator<Item = &Layer> {
        std::iter::from_fn(move || self.layers.get(index as usize).inspect(|layer| index = layer.next))
    }

    fn clear(&mut self) {
        self.places.clear();
        self.layers.clear();
    }
}

/// Whether a reach goes farther than so many cells, along each axis.
fn beyond(reach: [i64; 2], cells: i64) -> [bool; 2] {
    reach.map(|reach| reach > cells)
}

/// Widens the first of two covers from one cell to the whole reach.
fn widen(covers: &mut [Cover; 2], reach: [i64; 2], sets: &mut DisjointSets, join: &mut impl FnMut([u32; 2])) {
    for done in 1..reach[0].max(reach[1]) {
        covers.swap(0, 1);
        let [wider, narrower] = covers;
        wider.clear();
        for (&place, &first) in &narrower.places {
            for &Layer { rows, label, .. } in narrower.layers_from(first) {
                Strip { place, rows }
                    .dilate(beyond(reach, done), |strip| wider.add(&strip, label, sets, join));
            }
        }
    }
}

impl<'a> Tracker<'a> {
    pub fn new(automaton: &'a Automaton, first: Vec<Cell>, work: &mut Work) -> Option<Self> {
        let (mut covers, mut sets, reach) =
            (<[Cover; 2]>::default(), DisjointSets::new(first.len()), automaton.reach());
        for (label, &cell) in (0..).zip(&first) {
            (label % 4096 != 0 || work.spend(0).is_some()).then_some(())?;
            Strip::of_cell(cell)
                .dilate(beyond(reach, 0), |strip| covers[0].add(&strip, label, &mut sets, &mut drop));
        }
        widen(&mut covers, reach, &mut sets, &mut drop);
        let (labels, count) = sets.numbered();
        covers[0].layers.iter_mut().for_each(|layer| layer.label = labels[layer.label as usize]);
        let mut records = vec![Record::EMPTY; count];
        for (&Cell { x, y, state }, &label) in first.iter().zip(&labels) {
            let (record, row, weight) =
                (&mut records[label as usize], Wrapping(y as u16), Wrapping(u16::from(state)));
            record.add_moments(0, [weight, weight * row, weight * row * row]);
            record.path = record.path.joined(Bounds([[x; 2], [y; 2]]));
        }
        work.spend(0)?;
        let (world, sets, population) = (automaton.world(&first, 0)?, DisjointSets::new(count), first.len());
        Some(Self {
            automaton,
            world,
            first,
            labels,
            sets,
            records,
            covers,
            time: 0,
            population,
            work: 0,
            sums: count,
        })
    }

    /// Goes on to a later time. It costs as much `work` as it would from time 0.
    pub fn run_to(&mut self, time: usize, work: &mut Work) -> Option<()> {
        work.spend(self.work)?;
        while self.time < time {
            self.work += self.population + Work::STEP;
            work.spend(self.population + Work::STEP).and_then(|()| work.hold(self.sums))?;
            self.world.step(1).ok()?;
            self.time += 1;
            self.label(work);
            work.spend(0)?;
        }
        Some(())
    }

    /// Gives the cells of a new generation their labels, unless the caller asks to stop.
    fn label(&mut self, work: &mut Work) {
        let Self { automaton, world, sets, records, covers, time, population, sums, .. } = self;
        let (reach, isa, mut joined) = (automaton.reach(), Isa::best(), Vec::new());
        covers.swap(0, 1);
        let ([now, before], join) = (&mut *covers, &mut |labels| joined.push(labels));
        now.clear();
        *population = 0;
        automaton.scan(world, &mut |x, y, planes| {
            if work.spend(0).is_none() {
                return;
            }
            *population += count_cells(isa, &occupied(planes)) as usize;
            isa.run(
                #[inline(always)]
                || {
                    for (plane, square) in planes.iter().enumerate() {
                        Strip::cut(
                            x,
                            y,
                            square,
                            #[inline(always)]
                            |Strip { place, rows }| {
                                for layer in before.layers_from(before.places[&place]) {
                                    let own = Strip { place, rows: shared(&rows, &layer.rows) };
                                    if any(&own.rows) != 0 {
                                        let record = &mut records[sets.root(layer.label) as usize];
                                        *sums += usize::from(record.moments.len() <= *time);
                                        record.add(*time, &own, plane);
                                        own.dilate(
                                            beyond(reach, 0),
                                            #[inline(always)]
                                            |strip| now.add(&strip, layer.label, sets, join),
                                        );
                                    }
                                }
                            },
                        );
                    }
                },
            );
        });
        widen(covers, reach, sets, join);
        for [root, other] in joined {
            let other = std::mem::replace(&mut records[other as usize], Record::EMPTY);
            records[root as usize].join(&other);
        }
    }

    /// The cells of time 0 and the record of each component, in the order of their first cells.
    pub fn components(&mut self) -> impl Iterator<Item = (Vec<Cell>, &Record)> {
        let mut cells = vec![Vec::new(); self.records.len()];
        for (&cell, &label) in self.first.iter().zip(&self.labels) {
            cells[self.sets.root(label) as usize].push(cell);
        }
        cells.into_iter().zip(&self.records).filter(|(cells, _)| !cells.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use lifelab_model::orbit::{Generations, Orbit};
    use rand_xoshiro::{
        SplitMix64,
        rand_core::{Rng, SeedableRng},
    };

    use super::{super::components::components, *};

    #[test]
    fn it_finds_the_components_that_lists_of_cells_give() {
        let (mut random, mut recurring, mut joined) = (SplitMix64::seed_from_u64(1), 0, 0);
        let rules = [
            "B3/S23",
            "345/2/4",
            "LifeHistory",
            "B03/S23",
            "B45/S34L",
            "B2/S34H",
            "R3,C0,M1,S9..16,B9..11,NM",
        ];
        for (round, rule) in rules.into_iter().cycle().take(70).enumerate() {
            let automaton = Automaton { rule: rule.parse().unwrap(), starts_odd: round % 2 == 1 };
            let (mut cells, mut draw) = (Vec::new(), |below: u64| (random.next_u64() % below) as i64);
            for _ in 0..30 {
                let (x, y) = (draw(180) - 90, draw(100) - 50);
                cells.extend((0..4 + draw(20)).map(|_| Cell { x: x + draw(5), y: y + draw(5), state: 1 }));
            }
            cells.sort_unstable();
            cells.dedup();
            let cells = automaton.future(&cells, 1).nth(8).unwrap();
            let (mut generations, work) = (Generations::default(), &mut Work::new(u64::MAX));
            for (time, cells) in
                [cells.clone()].into_iter().chain(automaton.future(&cells, 0)).take(25).enumerate()
            {
                generations.extend(time, cells);
            }
            let expected = components(&automaton, &generations, automaton.gap(), false, work).unwrap();

            let mut tracker = Tracker::new(&automaton, cells, work).unwrap();
            joined += tracker.components().count() - expected.len();
            [4, 24].into_iter().for_each(|time| tracker.run_to(time, work).unwrap());
            assert_eq!(tracker.components().count(), expected.len(), "{rule}");
            for ((cells, record), expected) in tracker.components().zip(expected) {
                assert!(expected.cells(0).eq(cells), "{rule}");
                assert_eq!(record.path, Bounds::of((0..25).flat_map(|time| expected.cells(time))));
                if let Ok(orbit) = Orbit::among(&automaton.rule, expected) {
                    assert!(record.last_return() >= Some(orbit.period() as usize), "{rule}");
                    recurring += 1;
                }
            }
        }
        assert!(recurring > 100 && joined > 100, "{recurring} {joined}");
    }
}
