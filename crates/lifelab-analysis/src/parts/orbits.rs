//! Finding orbits, and the times at which they meet, within a bound on work.

use lifelab_model::orbit::{Cell, Generations, Orbit, Times, displacement};

use super::{automaton::Automaton, components::components, work::Work};

impl Automaton {
    /// The orbit of some cells, if they recur alone within this many generations.
    pub fn orbit(&self, cells: &[Cell], longest_period: usize, work: &mut Work) -> Option<Orbit> {
        let (mut generations, mut held) = (Generations::default(), cells.len());
        generations.extend(0, cells.iter().copied());
        for (time, later) in (1..=longest_period).zip(self.future(cells, 0)) {
            held += later.len();
            work.spend(later.len() + Work::STEP).and_then(|()| work.hold(held))?;
            generations.extend(time, later.iter().copied());
            if time % self.time_period() == 0
                && displacement(&self.rule, cells.iter().copied(), later).is_some()
            {
                return Orbit::among(&self.rule, generations).ok();
            }
        }
        None
    }

    /// The groups of an orbit's cells that never come within reach of a common cell. Each has an orbit of its own. The
    /// orbit must not have been [placed](Orbit::placed).
    pub fn independent_parts(&self, orbit: &Orbit, work: &mut Work) -> Option<Vec<Orbit>> {
        let components = components(self, &orbit.generations(), self.gap(), true, work)?;
        components.into_iter().map(|component| Orbit::among(&self.rule, component).ok()).collect()
    }
}

/// The first of `times`, from 0 on, at which two orbits are within `gap`. The outer `None` says that the work ran out.
pub fn meeting(
    [ours, theirs]: [&Orbit; 2],
    times: Times,
    gap: [i64; 2],
    work: &mut Work,
) -> Option<Option<i64>> {
    let cost = 1 + (ours.cells(0).len() + theirs.cells(0).len()) / 64;
    for time in (*times.start()).max(0)..=*times.end() {
        work.spend(cost)?;
        if ours.is_near(theirs, time, gap) {
            return Some(Some(time));
        }
    }
    Some(None)
}

/// Shows the pairs of orbits that have an [encounter](Orbit::encounter), with its times, until `visit` returns `None`.
///
/// Two with given velocities keep their distance across the direction in which one passes the other. So each
/// is only compared with those in its own lane.
pub fn encounters(
    orbits: &[Orbit],
    gap: [i64; 2],
    work: &mut Work,
    mut visit: impl FnMut([usize; 2], Times, &mut Work) -> Option<()>,
) -> Option<()> {
    let envelopes: Vec<_> = orbits.iter().map(|orbit| orbit.envelope(0)).collect();
    let mut order: Vec<_> = orbits.iter().map(Orbit::velocity).zip(0..).collect();
    order.sort_unstable();
    let mut fleets: Vec<&[([i64; 3], usize)]> = order.chunk_by(|a, b| a.0 == b.0).collect();
    fleets.sort_by_key(|fleet| fleet.len());
    for (number, few) in fleets.iter().enumerate() {
        for many in &fleets[number..] {
            let (ours, theirs) = (few[0].0, many[0].0);
            let passing = [0, 1].map(|axis| theirs[axis] * ours[2] - ours[axis] * theirs[2]);
            let across = if ours == theirs { [1, 0] } else { [-passing[1], passing[0]] };
            let lane = |index: usize, gap: [i64; 2]| {
                (0..2).fold([0; 2], |[least, most], axis| {
                    let [first, last] = envelopes[index].0[axis];
                    let ends = [first - gap[axis], last + gap[axis]]
                        .map(|at| i128::from(at) * i128::from(across[axis]));
                    [least + ends[0].min(ends[1]), most + ends[0].max(ends[1])]
                })
            };
            let mut lanes: Vec<_> = many.iter().map(|&(_, index)| (lane(index, [0; 2]), index)).collect();
            lanes.sort_unstable();
            let widest = lanes.iter().map(|([least, most], _)| most - least).max().unwrap_or(0);
            for &(_, first) in *few {
                let [least, most] = lane(first, gap);
                let [from, to] =
                    [least - widest, most + 1].map(|at| lanes.partition_point(|(lane, _)| lane[0] < at));
                work.spend((to - from) / 64)?;
                for &(_, second) in &lanes[from..to] {
                    if ours != theirs || first < second && envelopes[first].is_near(&envelopes[second], gap) {
                        let times = orbits[first].encounter(&orbits[second], gap);
                        times.map_or(Some(()), |times| visit([first, second], times, work))?;
                    }
                }
            }
        }
    }
    Some(())
}
