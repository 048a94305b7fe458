//! Watching one window of a run, to see when what it shows repeats.
//!
//! This only times an animation, whose frames are all true whatever it finds. So hashes suffice, and a repeat that
//! holds for as long as can be afforded is taken to last.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use lifelab_engines::{Viewport, World, WorldError};
use lifelab_model::{Budget, Progress, Rect};

pub(super) struct Probe {
    world: World,
    window: Viewport,
    /// Of the window at each generation so far.
    hashes: Vec<u64>,
    generations: u64,
    allowance: Budget,
}

/// From `since` steps on, a window shows the same every `period` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Repeat {
    pub since: u64,
    pub period: u64,
}

impl Probe {
    /// In a larger window, cells are too small for their phases to show.
    const MOST_CELLS: u64 = 1 << 22;

    /// Fewer generations than these are too few to judge by.
    const LEAST_GENERATIONS: usize = 64;

    /// The view of `area`, unless that is too large to watch.
    pub fn window(area: &Rect) -> Option<Viewport> {
        let (width, height) =
            area.size().filter(|&(width, height)| width.saturating_mul(height) <= Self::MOST_CELLS)?;
        Some(Viewport {
            corner: area.corner.clone(),
            width: width as usize,
            height: height as usize,
            zoom: 0,
        })
    }

    /// It looks at so many generations, or as many as `allowance` pays for.
    pub fn new(world: World, window: Viewport, generations: u64, allowance: Budget) -> Self {
        Self { world, window, hashes: Vec::new(), generations, allowance }
    }

    pub fn advance(&mut self, budget: &mut Budget) -> Result<Progress, WorldError> {
        while self.hashes.len() as u64 <= self.generations && !self.allowance.is_spent() {
            if budget.is_spent() {
                return Ok(Progress::BudgetSpent);
            }
            let (spent, next) = (budget.spent(), self.world.generation() + u8::from(!self.hashes.is_empty()));
            if self.world.advance_within(&next, budget)? == Progress::Reached {
                let cells = self.world.draw(&self.window);
                budget.spend(5000 + 2 * cells.len() as u64);
                self.hashes.push(BuildHasherDefault::<DefaultHasher>::new().hash_one(cells));
            }
            self.allowance.spend(budget.spent() - spent);
        }
        Ok(Progress::Reached)
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn repeat(&self) -> Option<Repeat> {
        first_repeat(&self.hashes).filter(|_| self.hashes.len() >= Self::LEAST_GENERATIONS)
    }
}

/// The repeat that closes soonest, of those that go round twice and take up the second half of the values.
fn first_repeat(values: &[u64]) -> Option<Repeat> {
    // Knuth, Morris and Pratt's table, from the end backward, gives the least period of each tail.
    let backward: Vec<u64> = values.iter().rev().copied().collect();
    let mut borders = vec![0; values.len()];
    for index in 1..values.len() {
        let mut border = borders[index - 1];
        while border > 0 && backward[index] != backward[border] {
            border = borders[border - 1];
        }
        borders[index] = border + usize::from(backward[index] == backward[border]);
    }
    let tails =
        (1..).zip(borders).filter(|&(length, border)| 2 * border >= length && 2 * length >= values.len());
    tails
        .map(|(length, border)| Repeat {
            since: (values.len() - length) as u64,
            period: (length - border) as u64,
        })
        .min_by_key(|repeat| repeat.since + repeat.period)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_has_its_first_generation_and_least_period() {
        assert_eq!(first_repeat(&[7; 9]), Some(Repeat { since: 0, period: 1 }));
        assert_eq!(first_repeat(&[9, 8, 1, 1, 2, 1, 1, 2, 1, 1]), Some(Repeat { since: 2, period: 3 }));
        assert_eq!(first_repeat(&[1, 2, 3, 4, 5, 6, 7, 7, 7]), None);
    }
}
