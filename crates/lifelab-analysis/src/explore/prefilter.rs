//! Running thousands of small soups on lanes, to pick the few that may send out a spaceship.
//!
//! In most rules a spaceship is far too rare to appear in the few soups that there is time to run on the plane. The
//! sign of one is a cell far from the soup while the population is low.

use lifelab_engines::Lanes;
use lifelab_kernel::Isa;
use lifelab_model::{
    Cancelled, Monitor, Pattern, Point, Rule, Space,
    pattern::{Fill, PlainFill},
    space::Topology,
};

use super::first_pass::amount;

/// A soup lies in the middle of a torus, and a cell is far from it in the outer rows and columns.
const SOUP_SIDE: usize = 8;
const SIDE: usize = 40;
const MARGIN: usize = (SIDE - SOUP_SIDE) / 2;
const RIM: usize = 4;

const SAMPLES: usize = 20;
const STRIDE: usize = 16;

/// How many soups are picked.
const CHOSEN: usize = 8;

/// Of the soups that reach the rim, those with the fewest cells at that time.
pub(super) fn likeliest(
    rule: &Rule,
    soups: u64,
    seed: u64,
    isa: Isa,
    monitor: &dyn Monitor,
) -> Result<Vec<Pattern>, Cancelled> {
    let torus = Space::finite(SIDE as u64, SIDE as u64, Topology::Torus).expect("it is a grid");
    let mut stack = Lanes::stack(rule, &torus, isa).expect("lanes suit it");
    let size = (SOUP_SIDE as u64, SOUP_SIDE as u64);
    let fills = [0, 1].map(|soup| PlainFill::new(amount(soup), size));
    let seed = |soup: u64| Fill::derived_seed(seed, [size.0, soup]);
    let mut chosen = Vec::new();
    for first in (0..soups).step_by(stack.capacity()) {
        monitor.check()?;
        let mut cells = vec![0; SIDE * (soups - first).min(stack.capacity() as u64) as usize];
        for (soup, rows) in (first..).zip(cells.chunks_mut(SIDE)) {
            fills[soup as usize % 2].draw(seed(soup), &mut rows[MARGIN..]);
            rows.iter_mut().for_each(|row| *row <<= MARGIN);
        }
        stack.write(&cells.chunks(SIDE).collect::<Vec<_>>());
        let mut open: Vec<usize> = (0..cells.len() / SIDE).collect();
        for _ in 0..SAMPLES {
            stack.advance(STRIDE, false);
            stack.read(&mut cells);
            let rows = |lane: usize| &cells[lane * SIDE..][..SIDE];
            for lane in open.extract_if(.., |lane| reaches_the_rim(rows(*lane))) {
                let population: u32 = rows(lane).iter().map(|row| row.count_ones()).sum();
                chosen.push((population, first + lane as u64));
            }
        }
        chosen.sort_unstable();
        chosen.truncate(CHOSEN);
    }
    let pattern =
        |(_, soup)| Fill { amount: amount(soup), seed: seed(soup) }.pattern(&Point::default(), size, None);
    Ok(chosen.into_iter().map(|soup| pattern(soup).expect("a density always fits")).collect())
}

fn reaches_the_rim(rows: &[u64]) -> bool {
    let any = |rows: &[u64]| rows.iter().fold(0, |any, row| any | row);
    let inner_columns = ((1 << (SIDE - 2 * RIM)) - 1) << RIM;
    any(&rows[..RIM]) | any(&rows[SIDE - RIM..]) | (any(rows) & !inner_columns) != 0
}
