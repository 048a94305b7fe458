//! The figures by which oscillators and spaceships are compared.

use hashbrown::{HashMap, HashSet};
use lifelab_formats::format::Symmetry;
use lifelab_model::{Lattice, Point, pattern::Builder};
use num_traits::ToPrimitive;

use super::parts::{Automaton, Cell, Limits, Orbit};

/// The figures of a pattern that recurs. Under a B0 rule, they count the cells that differ from the background.
#[derive(Clone, Debug, PartialEq)]
pub struct Measures {
    /// The least and the greatest population.
    pub population: [u64; 2],
    /// How many cells change in a generation, on average.
    pub heat: f64,
    /// The share that ever changes, of the cells that are ever alive. A spaceship has none.
    pub volatility: Option<f64>,
    /// The rotations and reflections that keep a phase as it is: `C1` if there are none, `C2`, `C3`, `C4` or `C6`
    /// for rotations alone, and `D2` to `D12` with reflections. On squares, `+` or `x` says where the mirrors lie.
    pub symmetry: String,
    /// The rules with the fewest and the most births and survivals in which it runs just the same. MAP, Wolfram
    /// and file rules have none, nor has a pattern whose neighbourhoods hold over 10^8 cells in all.
    pub rules: Option<[String; 2]>,
}

type Grid = HashMap<(i64, i64), u8>;

/// The state at each offset from a cell.
type Surroundings<'a> = &'a dyn Fn((i64, i64)) -> u8;

impl Measures {
    /// `None` if the caller has asked to stop. Only two generations are unpacked at a time.
    pub(super) fn of(automaton: &Automaton, orbit: &Orbit, limits: &Limits) -> Option<Self> {
        let counted = |time| orbit.cells(time).filter(|cell| automaton.counts(cell));
        let (mut changes, mut population) = (0, [u64::MAX, 0]);
        let (mut rotor, mut ever_alive) = (Builder::default(), Builder::default());
        let mut before = grid(counted(0));
        for time in 1..=orbit.period() {
            (!limits.is_cancelled()).then_some(())?;
            let after = grid(counted(time));
            let lost = before.iter().filter(|&(at, state)| after.get(at) != Some(state)).map(|(at, _)| at);
            for &(x, y) in lost.chain(after.keys().filter(|&at| !before.contains_key(at))) {
                changes += 1;
                rotor.add_cell(x, y, 1);
            }
            after.keys().for_each(|&(x, y)| ever_alive.add_cell(x, y, 1));
            population = [population[0].min(after.len() as u64), population[1].max(after.len() as u64)];
            before = after;
        }
        let count = |cells: Builder| cells.build(&Point::default()).population().to_f64().unwrap_or(0.0);
        Some(Self {
            population,
            heat: changes as f64 / orbit.period() as f64,
            volatility: (!orbit.moves()).then(|| count(rotor) / count(ever_alive).max(1.0)),
            symmetry: symmetry(automaton, &counted(0).collect::<Vec<_>>()),
            rules: rules(automaton, orbit, limits),
        })
    }
}

fn grid(cells: impl Iterator<Item = Cell>) -> Grid {
    cells.map(|cell| ((cell.x, cell.y), cell.state)).collect()
}

fn symmetry(automaton: &Automaton, cells: &[Cell]) -> String {
    let lattice = automaton.rule.lattice();
    let keeps = |symmetry: &Symmetry| {
        // A triangle that is turned upside down must move to a cell of the other kind.
        let shift = i64::from(lattice == Lattice::Triangular && symmetry.apply((0, 1)).1 < 0);
        let turn = |cell: &Cell| {
            let (x, y) = symmetry.apply((cell.x, cell.y));
            Cell { x: x + shift, y, ..*cell }
        };
        let mut turned: Vec<_> = cells.iter().map(turn).collect();
        turned.sort_unstable();
        cells.is_empty()
            || lifelab_model::orbit::displacement(&automaton.rule, cells.iter().copied(), turned).is_some()
    };
    // Rotations and reflections come in turn.
    let kept: Vec<_> = Symmetry::all(lattice).enumerate().filter(|(_, symmetry)| keeps(symmetry)).collect();
    match kept.iter().find(|(index, _)| index % 2 == 1) {
        None => format!("C{}", kept.len()),
        Some((_, mirror)) if lattice == Lattice::Square && kept.len() < 8 => {
            format!("D{}{}", kept.len(), if mirror.apply((1, 0)).0 == 0 { 'x' } else { '+' })
        }
        Some(_) => format!("D{}", kept.len()),
    }
}

fn rules(automaton: &Automaton, orbit: &Orbit, limits: &Limits) -> Option<[String; 2]> {
    let (rule, [across, down]) = (&automaton.rule, automaton.reach());
    let square = ((2 * across + 1) * (2 * down + 1)) as usize;
    let mut work = limits.work(100_000_000);
    work.spend((0..=orbit.period()).map(|time| orbit.cells(time).len() * square).sum())?;
    let mut show_generation = |time: i64, show: &mut dyn FnMut(Surroundings)| {
        let grid = grid(orbit.cells(time));
        let around = |&(x, y): &(i64, i64)| {
            (-down..=down).flat_map(move |dy| (-across..=across).map(move |dx| (x + dx, y + dy)))
        };
        // One cell beyond the rest stands for the background.
        let beyond = (grid.keys().map(|at| at.0).max()? + across + 1, 0);
        let mut cells = HashSet::new();
        grid.keys().flat_map(around).chain([beyond]).for_each(|cell| _ = cells.insert(cell));
        work.spend(cells.len() * square)?;
        let background =
            u8::from(rule.is_background_alive(&(time as usize + usize::from(automaton.starts_odd)).into()));
        for (x, y) in cells {
            let flip = if automaton.allows([x, y]) { 1 } else { -1 };
            show(&|(dx, dy)| grid.get(&(x + dx, y + dy * flip)).copied().unwrap_or(0) ^ background);
        }
        Some(())
    };
    let mut is_complete = true;
    let range = rule.range(&mut |show| {
        is_complete &= (1..=orbit.period()).all(|time| show_generation(time, show).is_some())
    });
    range.filter(|_| is_complete)
}
