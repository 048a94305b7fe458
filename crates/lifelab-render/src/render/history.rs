//! How long each cell in and around a picture has been alive, as far as the pictures before it tell.

use lifelab_engines::Viewport;
use lifelab_model::Point;
use num_bigint::BigUint;

use super::{Drawable, counts::Surroundings, look::OLDEST};

/// The age of a cell that was alive in the picture before. One that has been dead for longer has age 0.
pub(super) const JUST_DIED: u8 = OLDEST + 1;

/// A live cell that was not seen before is not shown as a birth.
const FIRST_SEEN: u8 = 2;

/// At least this many columns and rows are remembered, so that a close view can be moved.
const LEAST_SIDE: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct History {
    window: Viewport,
    generation: BigUint,
    ages: Vec<u8>,
    /// How many generations in a row before this one were seen, wherever the view is now.
    pub generations: u64,
    /// What the cells in view see now, if their counts are wanted.
    surroundings: Option<Surroundings>,
    /// What they saw a generation ago, if that is known and they have not been edited since.
    pub causes: Option<Surroundings>,
}

impl History {
    /// Looks at the cells in and around `view`, which is at zoom 0.
    pub fn observe(before: Option<Self>, world: &dyn Drawable, view: &Viewport, is_counted: bool) -> Self {
        let [left, top] = [view.width, view.height].map(|side| LEAST_SIDE.saturating_sub(side) / 2);
        let corner = view.corner.offset(-(left as i64), -(top as i64));
        let window =
            Viewport { corner, width: view.width + 2 * left, height: view.height + 2 * top, zoom: 0 };
        let generation = world.generation().clone();
        let is_live: [bool; 256] = std::array::from_fn(|state| world.rule().is_live(state as u8));
        let mut ages = world.draw(&window);
        ages.iter_mut().for_each(|cell| *cell = u8::from(is_live[usize::from(*cell)]) * FIRST_SEEN);
        let (mut generations, mut causes) = (0, None);
        if let Some(before) = before.filter(|before| before.generation <= generation) {
            let elapsed = u8::try_from(&generation - &before.generation).unwrap_or(OLDEST).min(OLDEST);
            let mut is_edited = false;
            before.overlay(&window, &mut ages, |now, then| {
                let was_alive = then != 0 && then != JUST_DIED;
                is_edited |= elapsed == 0 && (now != 0) != was_alive;
                match (now != 0, was_alive) {
                    (true, true) => (then + elapsed).min(OLDEST),
                    // A cell that was drawn was not born.
                    (true, false) if elapsed == 0 => FIRST_SEEN,
                    (true, false) => 1,
                    (false, true) if elapsed > 0 => JUST_DIED,
                    (false, false) if elapsed == 0 => then,
                    (false, _) => 0,
                }
            });
            (generations, causes) = match elapsed {
                0 => (before.generations, before.causes.filter(|_| !is_edited)),
                1 => (before.generations + 1, before.surroundings),
                _ => (0, None),
            };
            causes.take_if(|causes| !is_counted || offset_within(view, &causes.view).is_none());
            if offset_within(view, &before.window).is_none() || is_counted && causes.is_none() {
                generations = 0;
            }
        }
        let surroundings = is_counted.then(|| Surroundings::with_margin(world, view));
        Self { window, generation, ages, generations, surroundings, causes }
    }

    /// Takes the cells that were seen last to be those of an earlier generation, at another place.
    pub fn rewind(&mut self, generation: &BigUint, moved: &Point) {
        self.generation.clone_from(generation);
        self.window.corner = self.window.corner.offset(-&moved.x, -&moved.y);
        for Surroundings { view, .. } in self.surroundings.iter_mut().chain(&mut self.causes) {
            view.corner = view.corner.offset(-&moved.x, -&moved.y);
        }
    }

    /// Changes each of the `cells` of a view, given its age if that is known.
    pub fn overlay(&self, view: &Viewport, cells: &mut [u8], mut change: impl FnMut(u8, u8) -> u8) {
        let Some((dx, dy)) = view.corner.relative_to(&self.window.corner) else { return };
        let shared = |offset: i64, own: usize, other: usize| {
            offset.max(0)..offset.saturating_add(other as i64).min(own as i64)
        };
        let columns = shared(dx, self.window.width, view.width);
        for y in shared(dy, self.window.height, view.height).filter(|_| !columns.is_empty()) {
            let ages =
                &self.ages[y as usize * self.window.width..][columns.start as usize..columns.end as usize];
            let cells = &mut cells[(y - dy) as usize * view.width + (columns.start - dx) as usize..];
            cells.iter_mut().zip(ages).for_each(|(cell, &age)| *cell = change(*cell, age));
        }
    }
}

/// The column and row of a view's corner in another, if it lies wholly within that.
pub(super) fn offset_within(view: &Viewport, outer: &Viewport) -> Option<(usize, usize)> {
    let (x, y) = view.corner.relative_to(&outer.corner)?;
    let place = |offset: i64, side: usize, room: usize| {
        usize::try_from(offset).ok().filter(|&offset| offset.saturating_add(side) <= room)
    };
    place(x, view.width, outer.width).zip(place(y, view.height, outer.height))
}

/// The generation to look at after `now`, so that a picture of `target` knows the `depth` generations before it.
pub(super) fn next_to_observe(now: &BigUint, target: &BigUint, depth: u64) -> Option<BigUint> {
    (now < target).then(|| if now + depth < *target { target - depth } else { now + 1u8 })
}
