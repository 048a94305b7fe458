//! The first pass, with a rule in each bit of a word and a soup in each word of a vector.

use lifelab_engines::{Lanes, Options};
use lifelab_jobs::{JobError, Jobs};
use lifelab_kernel::{Isa, Shape, dense::Stack};
use lifelab_model::{
    Lattice, Monitor, Space,
    pattern::{Amount, Fill, PlainFill, Plane},
    rule::CountedRule,
    space::Topology,
};

use super::{Class, Exploration, JOB_BYTES, Measures, RULES_PER_JOB};

/// On a torus whose side is a power of two, the parity rules wipe themselves out.
const SIDE: usize = 62;
const CELLS: usize = SIDE * SIDE;

/// Of each of the two kinds.
const SOUPS: usize = 8;

/// The generations from one sample to the next, the samples in a span, and the generations before the two spans.
const STRIDE: usize = 12;
const SPAN: usize = 8;
const WARM_UP: usize = 288;

pub(super) const PATCH_SIDE: u64 = 16;

/// Rules differ in the density that suits them, so soups alternate between two.
pub(super) fn amount(soup: u64) -> Amount {
    Amount::Density(if soup.is_multiple_of(2) { "50%" } else { "25%" }.parse().expect("it is a density"))
}

impl Jobs for Exploration {
    const NAME: &str = "explore 1";
    type Output = Vec<Measures>;

    fn count(&self) -> u64 {
        self.rules().div_ceil(RULES_PER_JOB)
    }

    fn least_memory(&self) -> u64 {
        JOB_BYTES
    }

    fn run(&self, job: u64, options: Options, monitor: &dyn Monitor) -> Result<Self::Output, JobError> {
        let soups = Soups::new(self.lattice, self.seed, options.isa.unwrap_or_else(Isa::best));
        soups.measure(&self.rules_of_job(job), monitor)
    }
}

struct Soups {
    stack: Stack,
    shape: Shape,
    patches: Vec<Plane>,
    full: Vec<Plane>,
}

/// Counts of blocks and cells, summed over one rule's soups.
#[derive(Clone, Copy, Default)]
struct Tally {
    blocks: u32,
    live: u32,
    active: u32,
    /// Active in only the earlier span, and in only the later.
    moved: [u32; 2],
}

impl Soups {
    fn new(lattice: Lattice, seed: u64, isa: Isa) -> Self {
        let shape = match lattice {
            Lattice::Square => Shape::Moore,
            Lattice::Hexagonal => Shape::Hexagonal,
            Lattice::Triangular => Shape::Triangular { edges: true, opposite: true, outer: true },
        };
        let torus = Space::finite(SIDE as u64, SIDE as u64, Topology::Torus).expect("it is a grid");
        let any_rule = CountedRule { lattice, birth: 0b1000, survival: 0b1100 }.rule();
        let stack = Lanes::stack(&any_rule, &torus, isa).expect("lanes suit it");
        let [patches, full] = [PATCH_SIDE, SIDE as u64].map(|side| {
            let draw = |soup: u64| {
                let mut cells = [0; 64];
                PlainFill::new(amount(soup), (side, side))
                    .draw(Fill::derived_seed(seed, [side, soup]), &mut cells);
                cells
            };
            (0..SOUPS as u64).map(draw).collect()
        });
        Self { stack, shape, patches, full }
    }

    fn measure(&self, rules: &[CountedRule], monitor: &dyn Monitor) -> Result<Vec<Measures>, JobError> {
        let share = |count: u32, of: usize| f64::from(count) / (SOUPS * of) as f64;
        let patches = self.run(rules, &self.patches, monitor)?;
        let spread = |patches: &Tally| share(patches.blocks, SIDE.div_ceil(8).pow(2));
        let mut all: Vec<_> =
            patches.iter().map(|own| Measures { spread: spread(own), ..Measures::default() }).collect();
        let bounded: Vec<_> =
            (0..rules.len()).filter(|&index| all[index].class() != Class::Exploding).collect();
        let bounded_rules: Vec<_> = bounded.iter().map(|&index| rules[index]).collect();
        for (index, full) in bounded.into_iter().zip(self.run(&bounded_rules, &self.full, monitor)?) {
            let [earlier, later] = [0, 1].map(|span| full.moved[span] + patches[index].moved[span]);
            all[index].density = Some(share(full.live, CELLS));
            all[index].activity = Some(share(full.active, CELLS));
            all[index].mobility = Some(share(earlier.min(later), 2 * CELLS));
        }
        Ok(all)
    }

    fn run(
        &self,
        rules: &[CountedRule],
        soups: &[Plane],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Tally>, JobError> {
        let (mut stack, mut tallies) = (self.stack.clone(), vec![Tally::default(); rules.len()]);
        let blank = vec![0; SIDE * stack.capacity()];
        let [mut before, mut now, mut earlier, mut later] = [(); 4].map(|()| blank.clone());
        for (rules, tallies) in rules.chunks(64).zip(tallies.chunks_mut(64)) {
            let sets: Vec<_> = rules.iter().map(|rule| [rule.birth, rule.survival]).collect();
            stack.mix_rules(self.shape, &sets);
            for soups in soups.chunks(stack.capacity() / 64) {
                monitor.check()?;
                stack.write(&soups.iter().flat_map(|soup| [&soup[..]; 64]).collect::<Vec<_>>());
                stack.advance(WARM_UP, false);
                stack.read(&mut now);
                for active in [&mut earlier, &mut later] {
                    active.fill(0);
                    for _ in 0..SPAN {
                        std::mem::swap(&mut before, &mut now);
                        stack.advance(STRIDE, false);
                        stack.read(&mut now);
                        let changes = before.iter().zip(&now).map(|(before, now)| before ^ now);
                        active.iter_mut().zip(changes).for_each(|(active, changed)| *active |= changed);
                    }
                }
                for world in (0..stack.capacity()).filter(|world| world % 64 < rules.len()) {
                    tallies[world % 64]
                        .add([&before, &now, &earlier, &later].map(|all| &all[SIDE * world..][..SIDE]));
                }
            }
        }
        Ok(tallies)
    }
}

impl Tally {
    fn add(&mut self, [before, now, earlier, later]: [&[u64]; 4]) {
        for y in 0..SIDE {
            self.live += now[y].count_ones();
            self.active += (now[y] ^ before[y]).count_ones();
            self.moved[0] += (earlier[y] & !later[y]).count_ones();
            self.moved[1] += (later[y] & !earlier[y]).count_ones();
        }
        for band in now.chunks(8) {
            let columns = band.iter().fold(0, |any, row| any | row);
            self.blocks += columns.to_le_bytes().iter().filter(|&&block| block != 0).count() as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use lifelab_engines::World;
    use lifelab_model::{Pattern, Snapshot, pattern::set_bits};

    #[test]
    fn well_known_rules_fall_in_their_classes() {
        let (names, classes): (Vec<_>, Vec<_>) = [
            ("B45/S", Class::Dying),
            ("B5678/S45678", Class::Freezing),
            ("B3/S02456", Class::Chaotic),
            ("Seeds", Class::Exploding),
            ("Replicator", Class::Exploding),
            ("Life", Class::Complex),
            ("HighLife", Class::Complex),
        ]
        .into_iter()
        .unzip();
        let rules: Vec<_> = names.iter().filter_map(|name| CountedRule::of(&name.parse().ok()?)).collect();
        let measures = Soups::new(Lattice::Square, 1, Isa::best()).measure(&rules, &()).unwrap();
        assert_eq!(measures.iter().map(Measures::class).collect::<Vec<_>>(), classes);
    }

    #[test]
    fn mixed_rules_run_as_each_does_alone() {
        let space = Space::finite(SIDE as u64, SIDE as u64, Topology::Torus).unwrap();
        for lattice in Lattice::ALL {
            let exploration = Exploration { lattice, sample: 66, seed: 4, soups: 0, sifted: 0 };
            let rules: Vec<_> = (0..66).map(|index| exploration.rule(index)).collect();
            let alone = |rule: &CountedRule, soup: &Plane| {
                let cells =
                    (0..).zip(soup).flat_map(|(y, &row)| set_bits(row).map(move |x| (x as i64, y, 1)));
                let pattern = Pattern::from_cells(cells).translated(space.corner().x, space.corner().y);
                let start = Snapshot { rule: rule.rule(), space, ..Snapshot::new(pattern) };
                let mut world = World::new(start, Options::default()).unwrap();
                world.step((WARM_UP + 2 * SPAN * STRIDE) as u64).unwrap();
                u32::try_from(world.population()).unwrap()
            };
            let full = Soups::new(lattice, 4, Isa::best()).full;
            let expected: Vec<u32> =
                rules.iter().map(|rule| full.iter().map(|soup| alone(rule, soup)).sum()).collect();
            for isa in Isa::available() {
                let tallies = Soups::new(lattice, 4, isa).run(&rules, &full, &()).unwrap();
                let live: Vec<_> = tallies.iter().map(|tally| tally.live).collect();
                assert_eq!(live, expected, "{lattice:?}, {isa}");
            }
        }
    }
}
