//! The bit-plane kernel's gates as data, from which a GPU's shaders are printed.
//!
//! The circuits and layers are run as they are, on a back end that records them. Only a mapped transition
//! differs: the processor looks it up, and here it becomes a decision diagram. Where a rule has a shorter circuit of its
//! [own](synthesis), that is used, both for shaders and for [machine code](crate::jit).

mod cubes;
mod formula;
mod synthesis;
mod wire;

pub(crate) use synthesis::Synthesis;
use wire::{Wire, trace};

use crate::{
    BitProgram, Isa, Layers, Transition,
    circuit::{Circuit, CircuitJob, Compiled},
    layers::{Generations, History, Pass, Pointwise, Stepper},
    vector::Vector,
};

/// A value in a [`Netlist`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    /// The same in every cell.
    Constant(bool),
    /// The input of this number.
    Input(u32),
    /// The result of the gate of this number.
    Gate(u32),
}

/// A function of one, two or three signals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    /// Bit n is the result when the inputs, least significant first, spell n.
    pub table: u8,
    /// Inputs of the netlist, or earlier gates.
    pub inputs: Vec<Signal>,
}

/// A function from bits to bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Netlist {
    /// The number of inputs.
    pub inputs: usize,
    /// Its gates, in an order in which they can be worked out. Some may be unused.
    pub gates: Vec<Gate>,
    /// Its results.
    pub outputs: Vec<Signal>,
}

/// A transition of the live cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Sums up a row, from five cells side by side.
    pub row: Netlist,
    /// From the sums of four rows, and then whether the second's cell is a triangle that points down: the next
    /// states of the second and third.
    pub next: Netlist,
}

/// The states beyond live and dead. Each netlist is from the live cells and the planes, to the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layering {
    /// Finds the live cells among the states.
    pub find_live: Netlist,
    /// Given a step's result, updates the states and gives the live cells.
    pub settle: Netlist,
    /// Finds the walls, and then the cells that touch one. Those must be kept in a last, extra plane.
    pub walls: Option<(Netlist, Step)>,
}

/// All the gates of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Netlists {
    /// The step from an even generation, and from an odd one.
    pub steps: [Step; 2],
    /// `None` if there are only two states.
    pub layering: Option<Layering>,
    /// The number of binary digits in a state.
    pub planes: usize,
    /// How many columns away a cell's farthest neighbours are. They are never more than a row away.
    pub reach: usize,
}

impl Netlists {
    /// The gates of a program.
    pub fn new(program: &BitProgram) -> Self {
        let stepper = Stepper::new(program, Isa::best());
        let steps = [0, 1].map(|parity| {
            let (transition, circuit) = (&program.transitions[parity], &stepper.circuits[parity]);
            let general =
                if let Transition::Mapped(table) = transition { mapped(table) } else { counted(circuit) };
            let own = program.code[parity]
                .as_ref()
                .and_then(|_| Synthesis::new(transition))
                .map(|own| own.step(true));
            own.filter(|own| own.next.gates.len() < general.next.gates.len()).unwrap_or(general)
        });
        let layering = (stepper.layers != Layers::Plain).then(|| Layering {
            find_live: pass(&stepper, Pass::FindLive),
            settle: pass(&stepper, Pass::Settle),
            walls: (stepper.layers == Layers::History)
                .then(|| (pass(&stepper, Pass::FindWalls), counted(&stepper.touch))),
        });
        Self { steps, layering, planes: stepper.planes(), reach: stepper.reach() }
    }
}

fn counted(circuit: &Compiled) -> Step {
    let mut step = None;
    circuit.dispatch(Isa::best(), Tracer(&mut step));
    step.expect("a circuit runs its job")
}

struct Tracer<'a>(&'a mut Option<Step>);

impl CircuitJob for Tracer<'_> {
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        self.trace(circuit);
    }
}

impl Tracer<'_> {
    /// Runs the circuit on [`Wire`], whatever the back end.
    fn trace<C: Circuit>(self, circuit: &C) {
        let row = trace(5, |cells| circuit.row(std::array::from_fn(|x| cells[x])).as_mut().to_vec());
        let width = row.outputs.len();
        let next = trace(4 * width + 1, |inputs| {
            let mut rows = [circuit.row([Wire::zero(); 5]); 4];
            for (row, sums) in rows.iter_mut().zip(inputs.chunks_exact(width)) {
                row.as_mut().copy_from_slice(sums);
            }
            circuit.next(rows, inputs[4 * width]).to_vec()
        });
        *self.0 = Some(Step { row, next });
    }
}

fn mapped(table: &[u64; 8]) -> Step {
    /// The part of the table from `first` on, as a function of `cells`, the most significant first.
    fn decide(table: &[u64; 8], first: usize, cells: &[Wire]) -> Wire {
        let Some((cell, rest)) = cells.split_first() else {
            return Wire::splat((table[first / 64] >> (first % 64) & 1).wrapping_neg());
        };
        cell.select(decide(table, first + (1 << rest.len()), rest), decide(table, first, rest))
    }
    Step {
        row: trace(5, |cells| cells[1..4].to_vec()),
        next: trace(13, |cells| vec![decide(table, 0, &cells[..9]), decide(table, 0, &cells[3..12])]),
    }
}

fn pass(stepper: &Stepper, pass: Pass) -> Netlist {
    fn pointwise<const PLANES: usize>(change: impl Pointwise<PLANES>) -> Netlist {
        trace(1 + PLANES, |inputs| {
            let mut planes = std::array::from_fn(|plane| inputs[1 + plane]);
            let live = change.apply(inputs[0], &mut planes);
            [live].into_iter().chain(planes).collect()
        })
    }
    let generations = Generations(pass, stepper.layers.states() - 1);
    match (stepper.layers, stepper.planes()) {
        (Layers::History, _) => pointwise(History(pass)),
        (_, 2) => pointwise::<2>(generations),
        (_, 3) => pointwise::<3>(generations),
        (_, 4) => pointwise::<4>(generations),
        (_, 5) => pointwise::<5>(generations),
        (_, 6) => pointwise::<6>(generations),
        (_, 7) => pointwise::<7>(generations),
        _ => pointwise::<8>(generations),
    }
}
