//! Telling whether a small cluster of cells is a spaceship. Each new shape is run alone once.

use lifelab_kernel::Isa;
use lifelab_model::{
    Rule, Space,
    orbit::{Bounds, Cell, Generations, Orbit, displacement},
};

use super::{
    field::Field,
    shapes::{Cluster, Shapes},
};
use crate::runtime::Threads;

/// A spaceship is recognised if it is narrower and lower than this, and has its shape again after a whole number of rounds
/// within this many generations. Others stay in the field.
pub const WIDEST: i64 = 24;
const LONGEST_TRIAL: usize = 32;

pub struct Recogniser {
    rule: Rule,
    isa: Isa,
    /// For each shape that is a spaceship, its orbit and its number.
    shapes: Shapes<Option<(Orbit, usize)>>,
    shapes_tried: usize,
    /// Where a new shape runs alone.
    trial: Option<Box<Field>>,
}

impl Recogniser {
    pub fn new(rule: &Rule, isa: Isa) -> Self {
        Self { rule: rule.clone(), isa, shapes: Shapes::default(), shapes_tried: 0, trial: None }
    }

    /// If a cluster whose window lies at `corner` is a spaceship: its orbit from `time`, and a number for its shape.
    pub fn ship(&mut self, cluster: &mut Cluster, corner: [i64; 2], time: i64) -> Option<(Orbit, usize)> {
        let shadow = cluster.shadow();
        let size = cluster.rows.len().max((shadow.ilog2() - shadow.trailing_zeros()) as usize);
        (size < WIDEST as usize).then_some(())?;
        let Self { rule, isa, shapes, shapes_tried, trial } = self;
        let (ship, place) = shapes.look_up(rule, cluster, corner, |cells| {
            let trial =
                trial.get_or_insert_with(|| Box::new(Field::new(&rule.program(), Space::PLANE, *isa)));
            *shapes_tried += 1;
            Some((orbit_alone(rule, trial, &cells).filter(Orbit::moves)?, *shapes_tried))
        });
        ship.as_ref().map(|(orbit, shape)| (orbit.placed(place, time), *shape))
    }
}

/// The orbit of some cells, if they soon recur and stay small.
fn orbit_alone(rule: &Rule, trial: &mut Field, first: &[Cell]) -> Option<Orbit> {
    let threads = Threads::new(Some(1));
    let start = |trial: &mut Field, stride: usize| {
        trial.clear();
        first.iter().for_each(|cell| trial.set(cell.x + WIDEST / 2, cell.y + WIDEST, 1));
        trial.restart(stride, &threads);
    };
    let cells = |trial: &Field| {
        let mut cells =
            Vec::from_iter(trial.cells().into_iter().map(|cell| cell.moved([-WIDEST / 2, -WIDEST])));
        cells.sort_unstable();
        cells
    };
    // Few shapes are ships, so rounds are long, and cells are not listed until their number says that they may have recurred.
    let stride = trial.store.shape.generations;
    start(trial, stride);
    let recurrence = (stride..=LONGEST_TRIAL).step_by(stride).find(|&time| {
        trial.round((time - stride) % 2 == 1, &threads);
        trial.is_asleep()
            || time % rule.time_period() as usize == 0
                && trial.population() == first.len() as u64
                && displacement(rule, first.iter().copied(), cells(trial)).is_some()
    });
    let (recurrence, mut generations) = (recurrence.filter(|_| !trial.is_asleep())?, Generations::default());
    start(trial, 1);
    for time in 0..=recurrence {
        let cells = cells(trial);
        Bounds::of(&cells).0.iter().all(|[first, last]| last - first < WIDEST).then_some(())?;
        generations.extend(time, cells);
        trial.round(time % 2 == 1, &threads);
    }
    Orbit::among(rule, generations).ok()
}
