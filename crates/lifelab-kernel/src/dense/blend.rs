//! What chance does to a step of a bit grid: some cells go back to their old states, and some are flipped.

use super::layout::Layout;
use crate::{
    chance::{Draws, draw, word_offset},
    vector::{Job, Vector},
};

pub struct Blend<'a> {
    pub layout: &'a Layout,
    pub draws: &'a Draws,
    /// The generation that the step began in.
    pub generation: u64,
    /// [`Draws::row`] for each word of a column.
    pub rows: &'a [u64],
    /// Every plane, before the step and after it. Both are left with the result.
    pub old: &'a mut [u64],
    pub new: &'a mut [u64],
}

impl Job for Blend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        // A constant lets the compiler drop the loops over planes.
        match self.old.len() / self.layout.inner_words() {
            1 => self.of_planes::<V>(1),
            planes => self.of_planes::<V>(planes),
        }
    }
}

impl Blend<'_> {
    #[inline(always)]
    fn of_planes<V: Vector>(self, planes: usize) {
        let Self { layout, draws, generation, rows, old, new } = self;
        let [(update, update_start), (noise, noise_start)] = draws.streams(generation);
        let (plane_length, swapped) =
            (layout.inner_words() / V::LANES, V::splat(u64::from(draws.alternates).wrapping_neg()));
        for column in 0..layout.columns {
            let (on_grid, offset) =
                (V::splat(layout.column_mask(column)), V::splat(word_offset(column as i64)));
            for row in (1..layout.rows).step_by(2) {
                let first = column * (layout.rows + 2) + row;
                let places = [offset.add(V::load(rows, row)), offset.add(V::load(rows, row + 1))];
                let mut changed = [V::zero(); 2];
                for (half, changed) in changed.iter_mut().enumerate() {
                    for at in (first + half..).step_by(plane_length).take(planes) {
                        *changed = *changed | (V::load(old, at) ^ swapped ^ V::load(new, at));
                    }
                    *changed = *changed & on_grid;
                }
                let (update_start, noise_start) = (V::splat(update_start), V::splat(noise_start));
                let updated =
                    draw(update, [places[0].add(update_start), places[1].add(update_start)], changed);
                let flipped =
                    draw(noise, [places[0].add(noise_start), places[1].add(noise_start)], [on_grid; 2]);
                for half in 0..2 {
                    for at in (first + half..).step_by(plane_length).take(planes) {
                        let cells = updated[half].select(V::load(new, at), V::load(old, at) ^ swapped)
                            ^ flipped[half];
                        cells.store(old, at);
                        cells.store(new, at);
                    }
                }
            }
        }
    }
}
