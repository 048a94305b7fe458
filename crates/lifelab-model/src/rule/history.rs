//! History rules: a two-state rule, with five more states for marks, trails and walls.

use std::fmt;

use lifelab_kernel::{
    Layers, Program, Shape, Transition,
    bytes::{ByteProgram, LookupRule},
};

use super::{
    Explanation, Neighbours, Offset, Parity, StateKind,
    background::Background,
    compile::{SQUARE_SHAPES, same_cells, square},
    diagram::{Diagram, Node, answer},
    family::{Family, Parsed, Properties, Views, boxed},
    near::NearRule,
    wide,
};
use crate::Lattice;

const WALL: u8 = 6;

struct History(NearRule);

pub(super) fn parse(text: &str) -> Parsed<Box<dyn Family>> {
    let error = |reason: &str| format!("{reason}; remove the last word");
    if let Some(wide) = wide::parse(text) {
        return Some(wide.and(Err(error("a rule with a range cannot have History states"))));
    }
    boxed(Some(NearRule::parse(text)?.and_then(|rule| match rule.properties() {
        Properties { states: 3.., .. } => Err(error("only a two-state rule can have History states")),
        Properties { background: Background::Flashing, .. } => {
            Err(error("a B0 rule whose background flashes has no History"))
        }
        _ if rule.fills_empty_space() => Err(error("an odd Wolfram rule has no History")),
        _ => Ok(History(rule.with_layered_order())),
    })))
}

pub(super) fn refuse_investigator(text: &str) -> Parsed<Box<dyn Family>> {
    let base = boxed(wide::parse(text)).or_else(|| boxed(NearRule::parse(text)))?;
    Some(base.and(Err("Investigator rules are not built in; supply one as a .rule file".into())))
}

impl Family for History {
    fn properties(&self) -> Properties {
        Properties { states: 7, ..self.0.properties() }
    }

    fn state_kind(&self, state: u8) -> StateKind {
        match state {
            0 => StateKind::Dead,
            WALL => StateKind::Wall,
            _ if state % 2 == 1 => StateKind::Alive,
            _ => StateKind::Mark,
        }
    }

    fn state_names(&self) -> &[&str] {
        &["Alive", "Once alive", "Marked, alive", "Marked, dead", "Start mark", "Wall"]
    }

    fn neighbours(&self) -> Neighbours {
        self.0.neighbours()
    }

    fn with_one_row(&self, is_one_row: bool) -> Option<Box<dyn Family>> {
        Some(Box::new(Self(self.0.on_one_row(is_one_row)?)))
    }

    fn base_rule(&self) -> Option<String> {
        Some(self.0.to_string())
    }

    fn next_state(&self, state_at: &dyn Fn(i64, i64) -> u8, parity: Parity) -> u8 {
        let state = state_at(0, 0);
        let lives = self.0.stored_cell_lives(|(dx, dy)| state_at(dx, dy) % 2 == 1, parity);
        let killed =
            state % 2 == 1 && self.0.neighbourhood.cells.iter().any(|&(dx, dy)| state_at(dx, dy) == WALL);
        match (state, lives && !killed) {
            (0 | 2, true) => 1,
            (4, true) => 3,
            (1, false) => 2,
            (3 | 5, false) => 4,
            _ => state,
        }
    }

    fn compile(&self) -> Program {
        if self.0.neighbourhood.lattice == Lattice::Triangular {
            return self.0.compile_with(Layers::History);
        }
        // Walls act on the neighbourhood as it was written, and a mapped transition knows only Moore's.
        let shape =
            SQUARE_SHAPES.into_iter().find(|shape| same_cells(shape.offsets(), self.0.neighbourhood.cells));
        let program = square(self, Layers::History, shape.as_slice());
        match program.transitions[0] {
            Transition::Mapped(_) if shape != Some(Shape::Moore) => Program::Bytes(lookup(self).into()),
            _ => Program::Bits(program),
        }
    }

    fn is_symmetric_under(&self, turn: &dyn Fn(Offset) -> Offset) -> bool {
        self.0.is_symmetric_under(turn)
    }

    fn range(&self, views: Views<'_>) -> Option<[String; 2]> {
        Some(self.0.range_with(|state| self.state_kind(state), views)?.map(|end| Self(end).to_string()))
    }

    fn explain(&self) -> Explanation {
        const STATES: &str = "The odd states are alive: 1 is plain, and 3 and 5 are marked. State 2 was once alive, \
            4 is marked but dead, and 6 is a wall, which kills the live cells beside it.";
        let mut explanation = Explanation { family: "History", ..self.0.explain() };
        explanation.sentences.push(STATES.to_owned());
        explanation
    }
}

impl fmt::Display for History {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = self.0.to_string();
        write!(formatter, "{}History", if base == "B3/S23" { "Life" } else { &base })
    }
}

/// The rule as a look-up, for a neighbourhood that is part of the hexagonal one.
fn lookup(rule: &History) -> ByteProgram {
    const CELLS: &[Offset] = &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    fn node(rule: &History, diagram: &mut Diagram, states: &[u8]) -> Node {
        if states.len() == CELLS.len() {
            let state_at =
                |dx, dy| CELLS.iter().position(|&cell| cell == (dx, dy)).map_or(0, |place| states[place]);
            return answer(rule.next_state(&state_at, Parity::default()));
        }
        let mut branches = Vec::new();
        for state in 0..7 {
            // A neighbour matters only as dead, live or a wall.
            branches.push(match state {
                2..WALL if !states.is_empty() => branches[usize::from(state % 2)],
                _ => node(rule, diagram, &[states, &[state]].concat()),
            });
        }
        diagram.node(states.len(), &branches).expect("a few thousand nodes fit")
    }
    debug_assert!(rule.0.neighbourhood.cells.iter().all(|cell| CELLS.contains(cell)));
    let mut diagram = Diagram::new(7, CELLS.len());
    let root = node(rule, &mut diagram, &[]);
    ByteProgram::lookup(&LookupRule { states: 7, cells: CELLS, levels: diagram.levels(root) })
}
