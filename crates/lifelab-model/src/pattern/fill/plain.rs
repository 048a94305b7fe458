//! The same fills as plain rows of words, for those who need millions of small ones.

use super::{Amount, Area, Fill, SIDE, dense, density::Chance};

/// Fills of one size and amount, with all that does not depend on the seed worked out once.
pub struct PlainFill {
    area: Area,
    amount: Amount,
    /// The chance with which cells are drawn, if the fill is a single dense block.
    direct: Option<Chance>,
}

impl PlainFill {
    /// The area must be small, and a count must fit it.
    pub fn new(amount: Amount, (width, height): (u64, u64)) -> Self {
        let area = Area { width, height };
        let direct = (width.max(height) <= SIDE && !area.is_sparse(amount)).then(|| match amount {
            Amount::Count(count) => dense::chance_short_of(area, count),
            Amount::Density(density) => density.chance(),
        });
        Self { area, amount, direct }
    }

    /// Puts the cells of [`Fill::pattern`] into zeroed `words`, row by row, each row starting on a word.
    pub fn draw(&self, seed: u64, words: &mut [u64]) {
        let Some(chance) = self.direct else { return self.copy_pattern(seed, words) };
        let rows = &mut words[..self.area.height as usize];
        dense::draw_rows(self.area, chance, seed, (0, 0), rows);
        if let Amount::Count(count) = self.amount {
            let population = rows.iter().map(|row| u64::from(row.count_ones())).sum();
            dense::correct_count(self.area, seed, population, count, |x, y, live| {
                let flips = (rows[y as usize] >> x & 1 == 1) == live;
                rows[y as usize] ^= u64::from(flips) << x;
                flips
            });
        }
    }

    fn copy_pattern(&self, seed: u64, words: &mut [u64]) {
        let (Area { width, height }, fill) = (self.area, Fill { amount: self.amount, seed });
        for placed in fill.blocks((width, height), 0..self.area.rows(), |population| population) {
            for (y, &word) in (placed.row as u64 * SIDE..height).zip(&placed.block.planes()[0]) {
                words[(y * self.area.columns() + placed.column as u64) as usize] = word;
            }
        }
    }
}
