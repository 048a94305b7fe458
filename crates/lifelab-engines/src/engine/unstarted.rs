//! What holds the cells of a world until its engine is needed.

use lifelab_model::{Budget, Pattern, Point};
use num_bigint::BigUint;

use super::{Counted, Engine, Failure, Status, Tally, WorldError};
use crate::canvas::Canvas;

/// It can only be read. A world starts its real engine before it does anything else.
pub(crate) struct Unstarted(pub Pattern);

impl Engine for Unstarted {
    fn pattern(&self) -> Pattern {
        self.0.clone()
    }

    fn count(&self, counted: &Counted) -> Tally {
        Tally::of_pattern(&self.0, counted)
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.draw_pattern(&self.0);
    }

    fn status(&self) -> Status {
        Status::default()
    }

    fn advance(&mut self, _: &BigUint, _: u64, _: &mut Budget) -> Result<BigUint, Failure> {
        unreachable!("the engine is started first")
    }

    fn set(&mut self, _: &Point, _: u8) -> Result<(), WorldError> {
        unreachable!("the engine is started first")
    }

    fn fingerprint(&mut self) -> u64 {
        unreachable!("the engine is started first")
    }
}
