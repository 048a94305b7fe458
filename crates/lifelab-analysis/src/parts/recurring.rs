//! Telling which components of a run have recurred, and working out their orbits.

use hashbrown::HashMap;

use super::{
    Automaton, Bounds, Cell, Orbit, Work,
    components::DisjointSets,
    tracker::{Record, Tracker},
};

/// What a run has shown.
pub struct Findings {
    pub found: Vec<Orbit>,
    /// The first cells of the components that have not recurred, in order, and the boxes that those went through.
    pub loose: Vec<Cell>,
    pub paths: Vec<Bounds>,
}

/// A component that has not recurred: its first cells, and its record.
type Unsettled<'a> = (Vec<Cell>, &'a Record);

/// The groups of components whose paths come within `gap`, unless there are too many to compare.
fn gathered(components: Vec<Unsettled>, gap: [i64; 2]) -> Vec<Vec<Unsettled>> {
    let mut links = DisjointSets::new(components.len());
    for (second, (_, record)) in (0..).zip(&components).filter(|_| components.len() <= 1024) {
        (0..second)
            .filter(|&first| components[first as usize].1.path.is_near(&record.path, gap))
            .for_each(|first| links.join(first, second));
    }
    links.grouped(components)
}

/// The orbit of several components, if they recur together.
fn recurring_together(automaton: &Automaton, components: &[Unsettled], work: &Work) -> Option<Orbit> {
    let mut whole = (components.len() > 1).then_some(Record::EMPTY)?;
    components.iter().for_each(|(_, record)| whole.join(record));
    let longest_period = whole.last_return()?;
    let mut cells: Vec<_> = components.iter().flat_map(|(cells, _)| cells).copied().collect();
    cells.sort_unstable();
    automaton.orbit(&cells, longest_period, &mut work.prepaid())
}

/// The orbits that have been worked out, by their cells when the first lies at the origin, as near as triangles allow.
#[derive(Default)]
pub struct KnownOrbits(HashMap<Vec<Cell>, Orbit>);

impl KnownOrbits {
    /// Sorts the components of a run into those that have recurred and the others.
    pub fn examine(&mut self, tracker: &mut Tracker, work: &mut Work) -> Option<Findings> {
        let (automaton, gap) = (tracker.automaton, tracker.automaton.gap());
        let (mut found, mut unsettled) = (Vec::new(), Vec::new());
        for (cells, record) in tracker.components() {
            match self.orbit(automaton, &cells, record, work) {
                Some(orbit) => found.push(orbit),
                None => unsettled.push((cells, record)),
            }
            work.spend(0)?;
        }
        // A spark that has already left its source dies alone, and the source only recurs together with it. The
        // nearest source is tried first, since two together may have a very long period.
        for distance in [1, 4] {
            for group in gathered(std::mem::take(&mut unsettled), gap.map(|gap| distance * gap)) {
                match recurring_together(automaton, &group, work) {
                    Some(orbit) => found.extend(automaton.independent_parts(&orbit, work)?),
                    None => unsettled.extend(group),
                }
            }
        }
        let mut loose: Vec<_> = unsettled.iter().flat_map(|(cells, _)| cells).copied().collect();
        let paths = gathered(unsettled, gap.map(|gap| 4 * gap)).into_iter();
        let paths = paths
            .map(|group| group.iter().fold(Bounds::EMPTY, |all, (_, one)| all.joined(one.path)))
            .collect();
        loose.sort_unstable();
        Some(Findings { found, loose, paths })
    }

    /// The orbit of a component, if it has recurred.
    fn orbit(
        &mut self,
        automaton: &Automaton,
        cells: &[Cell],
        record: &Record,
        work: &Work,
    ) -> Option<Orbit> {
        let (longest_period, &Cell { x, y, .. }) = (record.last_return()?, cells.first()?);
        let place = [x + i64::from(!automaton.allows([x, y])), y];
        let shape = Vec::from_iter(cells.iter().map(|cell| cell.moved(place.map(|by| -by))));
        if let Some(orbit) = self.0.get(&shape) {
            return Some(orbit.placed(place, 0));
        }
        let orbit = automaton.orbit(&shape, longest_period, &mut work.prepaid())?;
        Some(self.0.entry(shape).or_insert(orbit).placed(place, 0))
    }
}
