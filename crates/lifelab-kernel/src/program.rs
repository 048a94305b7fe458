//! A rule as the kernels see it, with no trace of the notation that it came from.

use std::sync::Arc;

use crate::{bytes::ByteProgram, circuit::Compiled, jit::OnDemand};

/// What a kernel runs.
#[derive(Clone, Debug)]
pub enum Program {
    /// A rule for the bit-plane kernel.
    Bits(BitProgram),
    /// A rule for one of the kernels that keep a cell in a byte.
    Bytes(Arc<ByteProgram>),
}

/// A two-state rule of short reach, with any further states layered on top.
#[derive(Clone, Debug)]
pub struct BitProgram {
    /// The step from an even generation, and from an odd one. Neither may bring an empty region to life.
    pub transitions: [Transition; 2],
    /// How the states relate to the live and dead cells that the transitions see.
    pub layers: Layers,
    /// The machine code of each transition that may have a shorter circuit than the compiled one. Clones share it.
    pub(crate) code: [Option<Arc<OnDemand>>; 2],
}

impl BitProgram {
    /// See its fields.
    pub fn new(transitions: [Transition; 2], layers: Layers) -> Self {
        let code = |transition: &Transition| {
            matches!(Compiled::new(transition), Compiled::Moore(_) | Compiled::Mapped(_))
                .then(|| Arc::new(OnDemand::new(transition)))
        };
        let even = code(&transitions[0]);
        let odd = if transitions[1] == transitions[0] { even.clone() } else { code(&transitions[1]) };
        Self { transitions, layers, code: [even, odd] }
    }
}

impl PartialEq for BitProgram {
    fn eq(&self, other: &Self) -> bool {
        (&self.transitions, self.layers) == (&other.transitions, other.layers)
    }
}

impl Eq for BitProgram {}

/// Says from the live cells around it whether a cell lives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Transition {
    /// Only the number of live neighbours matters.
    Counted {
        /// Which cells are neighbours.
        shape: Shape,
        /// Bit n is set if a dead cell with n live neighbours is born.
        birth: u16,
        /// Bit n is set if a live cell with n live neighbours survives.
        survival: u16,
    },
    /// Any function of the 3×3 square. Bit `i % 64` of word `i / 64` is the result for the square whose
    /// cells NW, N, NE, W, C, E, SW, S, SE spell `i`, most significant first.
    Mapped([u64; 8]),
}

/// The neighbourhoods that the bit-plane kernel can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// The eight cells around a square.
    Moore,
    /// N, W, E and S.
    VonNeumann,
    /// Moore's without NE and SW.
    Hexagonal,
    /// Some of the twelve triangles that touch a triangle.
    Triangular {
        /// The three that share an edge with it.
        edges: bool,
        /// The three that face it across a vertex.
        opposite: bool,
        /// The other six.
        outer: bool,
    },
}

/// The states beyond live and dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layers {
    /// States 0 and 1 only.
    Plain,
    /// State 1 is live. A cell that fails to survive counts up to this number of states, then is dead.
    Generations(u16),
    /// The seven states of History rules, of which the odd ones are live.
    History,
}

impl Shape {
    /// The neighbours' offsets `(dx, dy)`. A triangle's are for one that points down; negate `dy` for the rest.
    pub fn offsets(self) -> Vec<(i64, i64)> {
        const SIDES: &[(i64, i64)] = &[(0, -1), (-1, 0), (1, 0), (0, 1)];
        const FALLING: &[(i64, i64)] = &[(-1, -1), (1, 1)];
        const RISING: &[(i64, i64)] = &[(1, -1), (-1, 1)];
        const EDGES: &[(i64, i64)] = &[(0, -1), (-1, 0), (1, 0)];
        const OPPOSITE: &[(i64, i64)] = &[(-2, -1), (2, -1), (0, 1)];
        const OUTER: &[(i64, i64)] = &[(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)];
        match self {
            Self::Moore => [SIDES, FALLING, RISING].concat(),
            Self::VonNeumann => SIDES.to_vec(),
            Self::Hexagonal => [SIDES, FALLING].concat(),
            Self::Triangular { edges, opposite, outer } => {
                [(edges, EDGES), (opposite, OPPOSITE), (outer, OUTER)]
                    .into_iter()
                    .filter(|&(counted, _)| counted)
                    .flat_map(|(_, group)| group.iter().copied())
                    .collect()
            }
        }
    }
}

impl Layers {
    /// The number of states, state 0 included.
    pub fn states(self) -> u16 {
        match self {
            Self::Plain => 2,
            Self::Generations(states) => states,
            Self::History => 7,
        }
    }
}

impl Program {
    /// The number of binary digits in a state.
    pub fn planes(&self) -> usize {
        planes_for(match self {
            Self::Bits(program) => program.layers.states(),
            Self::Bytes(program) => program.states(),
        })
    }

    /// How many rows away a cell's farthest neighbours are.
    pub fn vertical_reach(&self) -> usize {
        match self {
            Self::Bits(_) => 1,
            Self::Bytes(program) => program.reach().1.max(1),
        }
    }
}

pub(crate) fn planes_for(states: u16) -> usize {
    (states.max(2) - 1).ilog2() as usize + 1
}
