//! Rules with more than two states, as layers over a two-state circuit.
//!
//! The states are kept as binary digits, a plane to each. One more plane holds the live cells, and only that
//! one is stepped with its neighbours. The rest follows cell by cell, so it is the same in every layout.

use std::sync::Arc;

use crate::{
    BitProgram, Isa, Layers, Program, Shape, Transition,
    circuit::Compiled,
    jit::OnDemand,
    vector::{Job, Vector},
};

/// A plane of live cells in some layout.
pub trait Surface {
    /// The words of the plane. Each plane of states has the same cells in the same places.
    fn words(&mut self) -> &mut [u64];

    /// Replaces the plane with its next generation. `code` does the same as the circuit.
    fn step(&mut self, circuit: &Compiled, code: Option<&OnDemand>);

    /// Takes several such steps.
    #[inline(always)]
    fn steps(&mut self, circuit: &Compiled, code: Option<&OnDemand>, generations: usize) {
        (0..generations).for_each(|_| self.step(circuit, code));
    }
}

/// A [`BitProgram`] that is ready to run.
#[derive(Clone)]
pub struct Stepper {
    /// What its circuits must be run on, which may be less than was asked for.
    pub isa: Isa,
    pub circuits: [Compiled; 2],
    pub code: [Option<Arc<OnDemand>>; 2],
    pub layers: Layers,
    /// Whether the first circuit does the whole job, so that a small window can stay in registers.
    pub is_simple: bool,
    /// Finds the cells that have a live neighbour, and so those that touch a wall.
    pub touch: Compiled,
}

impl Stepper {
    pub fn new(program: &BitProgram, isa: Isa) -> Self {
        let shape = match program.transitions[0] {
            Transition::Counted { shape, .. } => shape,
            Transition::Mapped(_) => Shape::Moore,
        };
        let looks_up =
            program.transitions.iter().any(|transition| matches!(transition, Transition::Mapped(_)));
        Self {
            isa: if looks_up { isa.for_look_up() } else { isa },
            circuits: program.transitions.each_ref().map(Compiled::new),
            code: program.code.clone(),
            layers: if program.layers.states() == 2 { Layers::Plain } else { program.layers },
            is_simple: program.layers.states() == 2 && program.transitions[0] == program.transitions[1],
            touch: Compiled::new(&Transition::Counted { shape, birth: !1, survival: !1 }),
        }
    }

    /// The number of binary digits in a state.
    pub fn planes(&self) -> usize {
        crate::planes_for(self.layers.states())
    }

    /// How many columns away a cell's farthest neighbours are. They are never more than a row away.
    pub fn reach(&self) -> usize {
        self.circuits[0].reach().max(self.circuits[1].reach())
    }

    /// Roughly how many picoseconds a cell takes.
    pub fn cost(&self) -> u64 {
        (self.circuits[0].gates() + 6 * (self.planes() as u64 - 1)) * 2 / self.isa.lanes() as u64
    }

    /// The number of planes that [`Self::advance`] works on beside the surface.
    pub fn extra_planes(&self) -> usize {
        match self.layers {
            Layers::Plain => 0,
            Layers::Generations(_) => self.planes(),
            Layers::History => self.planes() + 1,
        }
    }

    /// Takes some steps. With two states the surface holds the cells. With more, `states` holds their planes
    /// one after another, and the surface and any plane beyond the last are working space.
    #[inline(always)]
    pub fn advance(&self, surface: &mut impl Surface, states: &mut [u64], generations: usize, odd: bool) {
        if self.is_simple {
            return surface.steps(&self.circuits[0], self.code[0].as_deref(), generations);
        } else if self.layers == Layers::History {
            self.find_walls(surface, states);
        }
        self.pass(Pass::FindLive, surface.words(), states);
        for generation in 0..generations {
            let parity = (generation + usize::from(odd)) % 2;
            surface.step(&self.circuits[parity], self.code[parity].as_deref());
            self.pass(Pass::Settle, surface.words(), states);
        }
    }

    /// Walls never change, so the cells that touch one are found once, and kept in the spare plane.
    fn find_walls(&self, surface: &mut impl Surface, states: &mut [u64]) {
        let length = surface.words().len();
        self.pass(Pass::FindWalls, surface.words(), states);
        if surface.words().iter().fold(0, |any, word| any | word) != 0 {
            surface.step(&self.touch, None);
        }
        states[3 * length..][..length].copy_from_slice(surface.words());
    }

    #[inline(always)]
    fn pass(&self, pass: Pass, live: &mut [u64], states: &mut [u64]) {
        if self.layers != Layers::Plain {
            self.run_pass(pass, live, states);
        }
    }

    fn run_pass(&self, pass: Pass, live: &mut [u64], states: &mut [u64]) {
        let (isa, last_state) = (self.isa, self.layers.states() - 1);
        match (self.layers, self.planes()) {
            (Layers::History, _) => isa.dispatch(Sweep(History(pass), live, states)),
            (_, 2) => isa.dispatch(Sweep::<_, 2>(Generations(pass, last_state), live, states)),
            (_, 3) => isa.dispatch(Sweep::<_, 3>(Generations(pass, last_state), live, states)),
            (_, 4) => isa.dispatch(Sweep::<_, 4>(Generations(pass, last_state), live, states)),
            (_, 5) => isa.dispatch(Sweep::<_, 5>(Generations(pass, last_state), live, states)),
            (_, 6) => isa.dispatch(Sweep::<_, 6>(Generations(pass, last_state), live, states)),
            (_, 7) => isa.dispatch(Sweep::<_, 7>(Generations(pass, last_state), live, states)),
            _ => isa.dispatch(Sweep::<_, 8>(Generations(pass, last_state), live, states)),
        }
    }
}

impl Program {
    /// Roughly how many picoseconds a cell takes.
    pub fn cost(&self, isa: Isa) -> u64 {
        match self {
            Self::Bits(program) => Stepper::new(program, isa).cost(),
            Self::Bytes(program) => program.cost(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Puts the live cells on the surface.
    FindLive,
    /// Puts the walls on the surface.
    FindWalls,
    /// Given the circuit's result on the surface, updates the states and leaves the live cells there.
    Settle,
}

/// A change that needs no neighbours.
pub trait Pointwise<const PLANES: usize> {
    fn apply<V: Vector>(&self, surface: V, planes: &mut [V; PLANES]) -> V;
}

/// Applies a change to the surface and the planes of states.
struct Sweep<'a, P, const PLANES: usize>(P, &'a mut [u64], &'a mut [u64]);

impl<P: Pointwise<PLANES>, const PLANES: usize> Job for Sweep<'_, P, PLANES> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self(change, surface, states) = self;
        let length = surface.len() / V::LANES;
        assert!(states.len() >= PLANES * length * V::LANES);
        let states = states.as_mut_ptr();
        for (index, surface) in surface.chunks_exact_mut(V::LANES).enumerate() {
            let mut planes = [V::zero(); PLANES];
            for (plane, value) in planes.iter_mut().enumerate() {
                // SAFETY: the vector's number is below `PLANES * length`, which the assertion covers.
                *value = unsafe { V::read(states.add((plane * length + index) * V::LANES)) };
            }
            change.apply(V::load(surface, 0), &mut planes).store(surface, 0);
            for (plane, value) in planes.into_iter().enumerate() {
                // SAFETY: it is the vector that was just read.
                unsafe { value.write(states.add((plane * length + index) * V::LANES)) };
            }
        }
    }
}

/// A pass of a Generations rule, and its highest state.
pub struct Generations(pub Pass, pub u16);

impl<const PLANES: usize> Pointwise<PLANES> for Generations {
    #[inline(always)]
    fn apply<V: Vector>(&self, surface: V, planes: &mut [V; PLANES]) -> V {
        let Self(pass, last_state) = *self;
        let (mut dying, mut not_last) = (V::zero(), V::zero());
        for (digit, &plane) in planes.iter().enumerate() {
            dying = if digit == 0 { dying } else { dying | plane };
            not_last = not_last | (plane ^ V::splat(u64::from(last_state >> digit & 1).wrapping_neg()));
        }
        if pass != Pass::Settle {
            return planes[0].without(dying);
        }
        let live = surface.without(dying);
        let mut carry = (dying | planes[0]).without(live);
        for plane in planes.iter_mut() {
            (*plane, carry) = ((*plane ^ carry) & not_last, *plane & carry);
        }
        planes[0] = planes[0] | live;
        live
    }
}

pub struct History(pub Pass);

impl Pointwise<4> for History {
    #[inline(always)]
    fn apply<V: Vector>(&self, surface: V, planes: &mut [V; 4]) -> V {
        let [ones, twos, fours, by_wall] = *planes;
        let wall = fours & twos;
        match self.0 {
            Pass::FindLive => return ones,
            Pass::FindWalls => return wall,
            Pass::Settle => {}
        }
        let live = surface.without(wall | (ones & by_wall));
        let (marked, start) = ((twos & ones) | fours.without(twos), fours & ones);
        planes[0] = live;
        planes[1] = wall | live.select(marked.without(start), (ones | twos).without(marked));
        planes[2] = wall | live.select(start, marked);
        live
    }
}
