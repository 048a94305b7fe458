//! The quick way through a soup: run it until its field repeats and its ships have left, and look up what is there.
//!
//! Soups run side by side in an [`Ensemble`]. One that grows large goes on alone, until it settles or has to be given up.

use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashMap};
use lifelab_engines::{Ensemble, Universe};
use lifelab_kernel::Isa;

use super::{ash::Ash, soups::Soups};
use crate::{
    objects::Catalogue,
    parts::{Automaton, Bounds, Cell},
};

/// A soup is given up with more tiles awake or more ships in flight than this, or after this many generations.
const MOST_AWAKE: usize = 64;
const MOST_SHIPS: usize = 256;
const LIMIT: i64 = 1 << 16;

/// A soup is also given up in the first generation, among multiples of six, in which it has a cell this far from its centre.
/// Its population is sampled from then on, and a replicator's fate depends on those samples. So changing either number would
/// change a census.
pub const RADIUS: i64 = 800;
const BORDER_STRIDE: i64 = 6;

/// The activity is hashed this often, which is a multiple of most periods, and the cells are counted this often.
const HASH_STRIDE: i64 = 48;
const COUNT_STRIDE: i64 = 240;

/// The generation by which a soup had settled, or else its cells and their generation.
pub type Result = std::result::Result<u64, (Vec<Cell>, u64)>;

pub struct Settler {
    ensemble: Ensemble,
    members: [Member; Ensemble::MEMBERS],
    /// How many tiles of each member were awake after the last step, until the member has been looked at.
    awake: [Option<usize>; Ensemble::MEMBERS],
    counter: Counter,
    hasher: DefaultHashBuilder,
}

#[derive(Default)]
struct Member {
    soup: Option<u64>,
    /// The activity at each look so far, and its time.
    hashes: Vec<(u64, i64)>,
    /// It cannot have passed [`RADIUS`] by this time.
    inside_until: i64,
}

/// Counts the objects of a universe that has settled.
struct Counter {
    automaton: Automaton,
    ash: Ash,
    /// The numbers of the objects in each shape of ship.
    ships: HashMap<usize, Vec<usize>>,
}

impl Member {
    /// When it last had this activity.
    fn note(&mut self, hash: u64, time: i64) -> Option<i64> {
        let earlier = self.hashes.iter().rfind(|(earlier, _)| *earlier == hash).map(|&(_, time)| time);
        self.hashes.push((hash, time));
        earlier
    }

    /// Whether it may pass [`RADIUS`] before it is next hashed. `room` is how many generations that takes at least.
    fn is_near_border(&mut self, time: i64, room: impl FnOnce() -> i64) -> bool {
        if time + HASH_STRIDE > self.inside_until {
            self.inside_until = time + room();
        }
        time + HASH_STRIDE > self.inside_until
    }
}

impl Settler {
    /// `None` if the rule reaches too far.
    pub fn new(automaton: &Automaton, isa: Isa) -> Option<Self> {
        let counter = Counter { automaton: automaton.clone(), ash: Ash::new(), ships: HashMap::new() };
        let (members, awake, hasher) = Default::default();
        Some(Self { ensemble: Ensemble::new(&automaton.rule, isa)?, members, awake, counter, hasher })
    }

    /// Starts soups from `numbers` until one ends, and returns its number. Its objects are added to `found`. `None` once
    /// all have ended.
    pub fn next(
        &mut self,
        soups: &Soups,
        numbers: &mut Range<u64>,
        catalogue: &mut Catalogue,
        found: &mut Vec<usize>,
    ) -> Option<(u64, Result)> {
        let Self { ensemble, members, awake, counter, hasher } = self;
        // In the middle of a tile, a small soup wakes few others. An even corner keeps triangles as they are.
        let corner = [0, 1].map(|axis| ((ensemble.tile_size()[axis] as i64 - soups.size[axis]) / 2) & !1);
        let centre = [0, 1].map(|axis| corner[axis] - ((-soups.size[axis]).div_euclid(2) & !1));
        let reach = counter.automaton.reach().into_iter().fold(1, i64::max);
        let room = |Bounds(bounds): Bounds| {
            let room = |axis: usize| (bounds[axis][0] - centre[axis]).min(centre[axis] - 1 - bounds[axis][1]);
            (RADIUS + room(0).min(room(1)).min(0)).div_euclid(reach)
        };
        loop {
            for (index, member) in members.iter_mut().enumerate() {
                let (Some(awake), Some(number)) = (awake[index].take(), member.soup) else { continue };
                let time = ensemble.time(index);
                let mut settled = (awake == 0).then_some(time);
                if settled.is_none() {
                    if time % HASH_STRIDE != 0 {
                        continue;
                    }
                    settled = member.note(ensemble.activity_hash(index, hasher), time);
                    let is_large = awake > MOST_AWAKE / 2
                        || time >= LIMIT / 2
                        || time % COUNT_STRIDE == 0
                            && ensemble.field_population(index) > soups.most_cells() / 2;
                    if settled.is_none()
                        && !is_large
                        && !member.is_near_border(time, || room(ensemble.field_bounds(index)))
                    {
                        continue;
                    }
                }
                let universe = ensemble.take(index);
                let settled =
                    settled.or_else(|| run_alone(universe, member, hasher, soups.most_cells(), room));
                member.soup = None;
                return Some((
                    number,
                    counter
                        .count(universe, settled, catalogue, found)
                        .map_err(|cells| cells.unwrap_or_else(|| (soups.list(number), 0))),
                ));
            }
            for (index, member) in members.iter_mut().enumerate().filter(|(_, member)| member.soup.is_none())
            {
                let Some(number) = numbers.next() else { break };
                soups.start(number, corner, ensemble, index);
                member.hashes.clear();
                (member.soup, member.inside_until) = (Some(number), 0);
            }
            members.iter().any(|member| member.soup.is_some()).then_some(())?;
            *awake = ensemble.step().map(Some);
        }
    }
}

/// Runs a soup until it seems to repeat, and returns since when. `None` if it is given up.
fn run_alone(
    universe: &mut Universe,
    member: &mut Member,
    hasher: &DefaultHashBuilder,
    most_cells: u64,
    room: impl Fn(Bounds) -> i64,
) -> Option<i64> {
    member.hashes.clear();
    while universe.time() < LIMIT {
        let now = universe.time();
        let is_near_border = member.is_near_border(now, || room(universe.field_bounds()));
        let has_exploded = now % COUNT_STRIDE == 0 && universe.field_population() > most_cells;
        (!has_exploded && (member.inside_until >= now || now % BORDER_STRIDE != 0)).then_some(())?;
        let stride = if is_near_border { BORDER_STRIDE } else { HASH_STRIDE };
        universe.advance_to((now / stride + 1) * stride);
        let time = universe.time();
        if let Some(settled) =
            universe.is_asleep().then_some(time).or_else(|| member.note(universe.activity_hash(hasher), time))
        {
            return Some(settled);
        }
        (universe.awake_tiles() <= MOST_AWAKE && universe.flights().len() <= MOST_SHIPS).then_some(())?;
    }
    None
}

impl Counter {
    /// Counts a universe that seems to have repeated since `settled`. Otherwise gives its cells and their generation, unless
    /// trying has spoilt them.
    fn count(
        &mut self,
        universe: &mut Universe,
        settled: Option<i64>,
        catalogue: &mut Catalogue,
        found: &mut Vec<usize>,
    ) -> std::result::Result<u64, Option<(Vec<Cell>, u64)>> {
        let Self { automaton, ash, ships } = self;
        if let Some(settled) = settled {
            ash.copy(universe, (universe.time() - settled).clamp(HASH_STRIDE, Ash::LONGEST_PERIOD))
                .ok_or(None)?;
            if ash.count(universe.tile_size()[0], automaton, catalogue, found).is_some() {
                for flight in universe.flights() {
                    let contents = || catalogue.contents(automaton, &flight.orbit).to_vec();
                    found.extend(&*ships.entry(flight.shape).or_insert_with(contents));
                }
                return Ok(settled as u64);
            }
        }
        let mut cells = universe.cells();
        cells.sort_unstable();
        Err(Some((cells, universe.time() as u64)))
    }
}
