//! Watching one window of a run, to see when what it shows repeats.
//!
//! This only decides the length and the step of an animation, whose frames are all true whatever it finds. So hashes
//! suffice, and a repeat that holds for as long as can be afforded is taken to last.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use lifelab_engines::{Viewport, World, WorldError};
use lifelab_model::{Budget, Progress, Rect};

use super::sliced_run::SlicedRun;

/// In a larger window, cells are too small for their phases to show.
const MOST_CELLS: u64 = 1 << 22;

/// Fewer generations than these are too few to judge by.
const LEAST_GENERATIONS: usize = 64;

/// From `since` steps on, a window shows the same every `period` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Repeat {
    pub since: u64,
    pub period: u64,
}

/// The view of `area`, unless that is too large to watch.
pub(super) fn window(area: &Rect) -> Option<Viewport> {
    let (width, height) =
        area.size().filter(|&(width, height)| width.saturating_mul(height) <= MOST_CELLS)?;
    Some(Viewport { corner: area.corner.clone(), width: width as usize, height: height as usize, zoom: 0 })
}

/// Looks at so many generations, or as many as `allowance` pays for. Returns the repeat, and the world at the end.
pub(super) async fn probe(
    run: &SlicedRun,
    window: Viewport,
    generations: u64,
    mut allowance: Budget,
) -> Result<(Option<Repeat>, World), WorldError> {
    let (mut world, mut hashes) = (run.new_world()?, Vec::new());
    while hashes.len() as u64 <= generations && !allowance.is_spent() {
        run.drive(|budget| {
            let spent = budget.spent();
            let progress = world.advance_within(&(&run.start.generation + hashes.len()), budget)?;
            if progress == Progress::Reached {
                let cells = world.draw(&window);
                budget.spend(5000 + 2 * cells.len() as u64);
                hashes.push(BuildHasherDefault::<DefaultHasher>::new().hash_one(cells));
            }
            allowance.spend(budget.spent() - spent);
            Ok(if allowance.is_spent() { Progress::Reached } else { progress })
        })
        .await?;
    }
    Ok((first_repeat(&hashes).filter(|_| hashes.len() >= LEAST_GENERATIONS), world))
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
