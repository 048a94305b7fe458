//! The engine at work, behind one face whatever the size of its numbers.

use std::any::Any;

use lifelab_model::{Budget, Pattern, Point};
use num_bigint::BigUint;

use super::tally::Tally;
use crate::{
    EngineKind,
    cluster::Spread,
    engine::{Canvas, Card, FlatEngine, HashLife, OutOfMemory},
};

pub(super) enum Running {
    Flat {
        kind: EngineKind,
        engine: Box<dyn FlatEngine>,
        /// The cell that the engine calls (0, 0).
        origin: Point,
    },
    Tree(Box<HashLife>),
}

impl Running {
    pub fn kind(&self) -> EngineKind {
        match self {
            Self::Flat { kind, .. } => *kind,
            Self::Tree(_) => EngineKind::HashLife,
        }
    }

    pub fn spread(&self) -> Option<&Spread> {
        self.flat()
    }

    pub fn card(&self) -> Option<&Card> {
        self.flat()
    }

    fn flat<Engine: FlatEngine>(&self) -> Option<&Engine> {
        if let Self::Flat { engine, .. } = self { (&**engine as &dyn Any).downcast_ref() } else { None }
    }

    /// Takes up to `generations` steps within the budget, and returns how many it took.
    pub fn advance(
        &mut self,
        generations: &BigUint,
        odd: bool,
        budget: &mut Budget,
    ) -> Result<BigUint, OutOfMemory> {
        match self {
            Self::Flat { engine, .. } => {
                engine.advance(generations.try_into().unwrap_or(u64::MAX), odd, budget).map(BigUint::from)
            }
            Self::Tree(engine) => engine.advance(generations, odd, budget),
        }
    }

    pub fn unfinished_generations(&self) -> f64 {
        if let Self::Tree(engine) = self { engine.unfinished_generations() } else { 0.0 }
    }

    pub fn pattern(&self) -> Pattern {
        match self {
            Self::Flat { engine, origin, .. } => engine.pattern(origin),
            Self::Tree(engine) => engine.pattern(),
        }
    }

    /// Counts the cells not in state 0, or only those in odd states.
    pub fn tally(&self, odd_only: bool) -> Tally {
        match self {
            Self::Flat { engine, origin, .. } => match self.card().and_then(|card| card.survey(odd_only)) {
                Some(survey) => Tally::from_survey(survey, origin),
                None => Tally::of(&**engine, origin, odd_only),
            },
            Self::Tree(engine) if odd_only => engine.pattern().odd_states().into(),
            Self::Tree(engine) => Tally { population: engine.population(), bounds: engine.bounding_box() },
        }
    }

    pub fn fingerprint(&mut self) -> u64 {
        match self {
            Self::Flat { engine, .. } => engine.fingerprint(),
            Self::Tree(engine) => engine.fingerprint(),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        match self {
            Self::Flat { engine, origin, .. } => engine.draw(&mut canvas.view(origin)),
            Self::Tree(engine) => engine.draw(canvas),
        }
    }

    /// Whether the engine can hold a cell there.
    pub fn reaches(&self, cell: &Point) -> bool {
        match self {
            Self::Flat { origin, .. } => cell
                .relative_to(origin)
                .is_some_and(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) < 1 << 61),
            Self::Tree(_) => cell.x.bits().max(cell.y.bits()) <= 2 * HashLife::MOST_DOUBLINGS,
        }
    }

    /// Sets a cell that the engine reaches.
    pub fn set(&mut self, cell: &Point, state: u8) -> Result<(), OutOfMemory> {
        match self {
            Self::Flat { engine, origin, .. } => {
                let (x, y) = cell.relative_to(origin).expect("the engine reaches the cell");
                engine.set(x, y, state);
                Ok(())
            }
            Self::Tree(engine) => engine.set(cell, state),
        }
    }
}
