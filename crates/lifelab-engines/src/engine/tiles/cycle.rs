//! Finding that a [`Universe`] repeats, and what its cells cover as they do.

use std::hash::BuildHasher;

use lifelab_model::{
    orbit::Bounds,
    pattern::{BLOCK_SIDE, Plane},
};

use super::{field::Field, universe::Universe};
use crate::runtime::Threads;

impl Universe {
    /// A hash of the tiles that are awake.
    pub fn activity_hash(&self, hasher: &impl BuildHasher) -> u64 {
        let Field { store, current, awake, .. } = &self.field;
        let hash = |&tile: &u32| hasher.hash_one((store.corner(tile), store.words(*current, tile)));
        awake.tiles().iter().map(hash).fold(0, u64::wrapping_add)
    }

    /// From an even generation, steps the field until it is as it was, and returns that even period. Each square of the
    /// field is then shown: its position, its cells, and the cells that are alive in any phase.
    ///
    /// It is `None` if the period is over `longest`, or a ship might meet the field. The universe must then be cleared.
    pub fn cycle(&mut self, longest: i64, mut show: impl FnMut(i64, i64, [&Plane; 2])) -> Option<i64> {
        let threads = &Threads::new(Some(1));
        self.field.restart(1, threads);
        let [mut first, mut envelope] = std::mem::take(&mut self.phases);
        for words in [&mut first, &mut envelope] {
            words.clear();
            words.extend_from_slice(self.field.store.all_words(self.field.current));
        }
        let period = (1..=longest).find(|&period| {
            self.field.round(period % 2 == 0, threads);
            let words = self.field.store.all_words(self.field.current);
            first.resize(words.len(), 0);
            envelope.resize(words.len(), 0);
            let difference = self.field.isa.run(
                #[inline(always)]
                || {
                    let all = words.iter().zip(&first).zip(&mut envelope);
                    all.fold(0, |difference, ((word, first), envelope)| {
                        *envelope |= word;
                        difference | word ^ first
                    })
                },
            );
            period % 2 == 0 && difference == 0
        });
        let (store, mut extent) = (&self.field.store, Bounds::EMPTY);
        for tile in store.tiles().filter(|_| period.is_some()) {
            let words = [&first, &envelope]
                .map(|words| &words[tile as usize * store.shape.words..][..store.shape.words]);
            let Some(bounds @ [_, [top, bottom]]) = store.kernel.bounds(words[1], 0..store.shape.width)
            else {
                continue;
            };
            extent = extent.joined(store.placed(tile, bounds));
            let (left, tile_top) = store.corner(tile);
            for y in (top..=bottom).step_by(BLOCK_SIDE) {
                let mut squares = [[0; BLOCK_SIDE]; 2];
                for (square, words) in squares.iter_mut().zip(words) {
                    store.kernel.read(words, 0, 0, y, &mut square[..BLOCK_SIDE.min(bottom + 1 - y)]);
                }
                show(left, tile_top + y as i64, squares.each_ref());
            }
        }
        self.phases = [first, envelope];
        period.filter(|_| self.ships.as_ref().is_none_or(|ships| ships.have_left(self.time(), extent)))
    }
}
