//! Checking parts that recur on the plane against what really happens on a grid, with its edges and all its other cells.

use std::collections::BTreeMap;

use lifelab_model::{
    Pattern, Snapshot,
    pattern::{Builder, Combine},
    space::Topology,
};

use super::{Automaton, Cell, Orbit, Parts, Recurrence, future, pattern_of, unroll::fold, work::Work};

/// Parts that stay in place, with a period of up to this, are drawn once for each phase.
const SHORT_PERIOD: i64 = 6;

impl Parts {
    /// Runs the grid that these were unrolled from, until it recurs. A part that departs from its orbit, or that any
    /// other cell touches, joins the rest. `None` says that the work ran out.
    pub fn check_on_grid(&mut self, start: Snapshot, whole: Recurrence, work: &mut Work) -> Option<()> {
        if self.orbits.is_empty() {
            return Some(());
        }
        let (space, period) = (start.space, whole.period as i64);
        let mut disturbed = self.differences(start, period, work)?;
        let on_grid = |cell: Cell| fold(&space, cell);
        let mut times = 1..=period;
        while disturbed.block_count() > 0 {
            let is_disturbed = |orbit: &mut Orbit| {
                let phases = if orbit.moves() { usize::MAX } else { orbit.period() as usize };
                let cells = times.clone().take(phases).flat_map(|time| orbit.cells(time));
                cells.map(on_grid).any(|cell| disturbed.state(cell.x, cell.y) != 0)
            };
            let lost: Vec<_> = self.orbits.extract_if(.., is_disturbed).collect();
            if lost.is_empty() {
                break;
            }
            work.spend(self.orbits.len())?;
            // A part that ends the period in the place of one of these will share its fate, as in a stream of gliders.
            (disturbed, times, self.is_whole) = (Builder::default(), period..=period, false);
            for cell in lost.iter().flat_map(|orbit| orbit.cells(0)) {
                let Cell { x, y, .. } = on_grid(on_grid(cell).moved(whole.displacement));
                disturbed.add_cell(x, y, 1);
                self.rest.push(cell);
            }
        }
        self.rest.sort_unstable();
        Some(())
    }

    /// The cells at which, or next to which, the grid ever differs from the union of the orbits.
    fn differences(&self, start: Snapshot, period: i64, work: &mut Work) -> Option<Builder> {
        let (space, origin) = (start.space, &Automaton::origin(&start)?);
        let draw = |orbits: &[&Orbit], time: i64| {
            let cells = orbits.iter().flat_map(|orbit| orbit.cells(time)).map(|cell| fold(&space, cell));
            pattern_of(cells).translated(origin.x.clone(), origin.y.clone())
        };
        let (mut short, mut others) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for orbit in &self.orbits {
            let is_short = !orbit.moves() && orbit.period() <= SHORT_PERIOD;
            if is_short { short.entry(orbit.period()).or_default() } else { &mut others }.push(orbit);
        }
        let phases = |(&period, orbits): (_, &Vec<_>)| (0..period).map(|time| draw(orbits, time)).collect();
        let short: Vec<Vec<Pattern>> = short.iter().map(phases).collect();
        let cost = others.iter().map(|orbit| orbit.cells(0).len()).sum::<usize>()
            + 4 * start.pattern.block_count() as usize
            + 2 * Work::STEP;
        // A torus looks the same everywhere, so a fleet that is back in its first shape goes on for ever.
        let is_uniform = matches!(space.topology(), Topology::Torus | Topology::ShiftedTorus { .. });
        let enough = self.common_period().filter(|_| is_uniform && self.is_whole && !self.disperses());

        let (mut differing, mut future) = (Pattern::default(), future(start));
        for time in 1..=period {
            work.spend(cost)?;
            let expected = (short.iter().map(|phases| &phases[time as usize % phases.len()]))
                .fold(draw(&others, time), |all, phase| all.combined(phase, Combine::Or));
            let cells = difference(&self.automaton.rule.without_marks(&future.next()?), &expected);
            work.spend(cells.population().try_into().ok()?)?;
            differing = differing.combined(&cells, Combine::Or);
            if enough == Some(time) && differing.is_empty() {
                break;
            }
        }
        let mut differences = Builder::default();
        for (x, y, _) in differing.cells(origin).ok()? {
            for (x, y) in (0..9).map(|n| (x + n % 3 - 1, y + n / 3 - 1)) {
                let (x, y) = space.source(x, y).unwrap_or((x, y));
                differences.add_cell(x, y, 1);
            }
        }
        Some(differences)
    }
}

/// The cells whose states differ, in state 1.
pub fn difference(first: &Pattern, second: &Pattern) -> Pattern {
    let highest = first.highest_state().max(second.highest_state());
    if highest <= 1 {
        return first.combined(second, Combine::Xor);
    }
    (0..=highest.ilog2()).fold(Pattern::default(), |all, digit| {
        let [first, second] = [first, second].map(|pattern| pattern.map_states(|state| state >> digit & 1));
        all.combined(&first.combined(&second, Combine::Xor), Combine::Or)
    })
}
