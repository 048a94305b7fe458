//! Filling a bit grid's border before each step, with the ghost cells that its topology puts beyond the edges.

use super::{Source, layout::Layout};
use crate::{
    moves::{self, Move, MoveList, Turn},
    vector::{MAX_LANES, Vector},
};

/// How the border on two opposite sides gets its ghosts.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Join {
    /// The patches fit the grid exactly and it wraps, so the first patch follows the last.
    Wrapped,
    /// The patches fit the grid exactly, and it ends in dead cells.
    Dead,
    /// Moves put the ghosts in place.
    Moved,
}

/// The same move, in several lanes, for a run of vectors: how a column of ghosts is filled.
#[derive(Clone, Debug)]
struct Sweep {
    /// The first vector's number.
    to: usize,
    from: usize,
    /// From one source vector to the next: 1 or −1.
    direction: isize,
    length: usize,
    form: Form,
}

#[derive(Clone, Debug, PartialEq)]
struct Form {
    turn: Turn,
    lanes: [u8; MAX_LANES],
    mask: [u64; MAX_LANES],
}

impl Sweep {
    /// Takes in `next` if it carries on from the end of this sweep.
    fn extend(&mut self, next: &Self) -> bool {
        let distance = next.from as isize - self.from as isize;
        let direction = if self.length == 1 { distance.signum() } else { self.direction };
        let continues = next.to == self.to + self.length
            && next.form == self.form
            && (self.form.turn == Turn::Cleared
                || (direction != 0 && distance == direction * self.length as isize));
        if continues {
            (self.direction, self.length) = (direction, self.length + 1);
        }
        continues
    }
}

pub struct Edges {
    layout: Layout,
    across: Join,
    down: Join,
    sweeps: Vec<Sweep>,
    moves: Vec<Move>,
}

impl Edges {
    pub fn new(layout: Layout, source: Source<'_>) -> Self {
        let (width, height, border) = (layout.width as i64, layout.height as i64, layout.border as i64);
        let ghost_columns = || (-border..0).chain(width..width + border);
        let sides = || ghost_columns().flat_map(|x| (-1..=height).map(move |y| (x, y)));
        let ends = || [-1, height].into_iter().flat_map(|y| (-border..width + border).map(move |x| (x, y)));
        let across =
            Join::of(layout.width == 64 * layout.columns, sides(), source, |x, y| (x.rem_euclid(width), y));
        let down = Join::of(layout.height == layout.lanes * layout.rows, ends(), source, |x, y| {
            (x, y.rem_euclid(height))
        });

        let mut edges = Self { layout, across, down, sweeps: Vec::new(), moves: Vec::new() };
        let mut moves = MoveList::new(1);
        let mut add =
            |x: i64, y: i64| moves.add(layout.place(x, y), source(x, y).map(|(x, y)| layout.place(x, y)));
        for y in [-1, height].into_iter().filter(|_| down == Join::Moved) {
            for column in 0..layout.columns as i64 {
                (column..width).step_by(layout.columns).for_each(|x| add(x, y));
            }
            ghost_columns().filter(|_| across == Join::Moved).for_each(|x| add(x, y));
        }
        edges.moves = moves.moves;
        for x in ghost_columns().filter(|_| across == Join::Moved) {
            edges.add_column(x, source);
        }
        edges
    }

    fn add_column(&mut self, x: i64, source: Source<'_>) {
        let layout = self.layout;
        let mut sweeps: Vec<Sweep> = Vec::new();
        for row in 0..layout.rows {
            let mut cells = MoveList::new(1);
            for y in (row..layout.height).step_by(layout.rows).map(|y| y as i64) {
                cells.add(layout.place(x, y), source(x, y).map(|(x, y)| layout.place(x, y)));
            }
            for sweep in self.by_vector(cells.moves) {
                if !sweeps.iter_mut().rev().take(MAX_LANES).any(|known| known.extend(&sweep)) {
                    sweeps.push(sweep);
                }
            }
        }
        for sweep in sweeps {
            if sweep.length > 1 {
                self.sweeps.push(sweep);
                continue;
            }
            // A lone vector is quicker word by word, as all are on a sphere.
            let Sweep { to, from, form: Form { turn, lanes, mask }, .. } = sweep;
            self.moves.extend((0..layout.lanes).filter(|&lane| mask[lane] != 0).map(|lane| Move {
                to: to * layout.lanes + lane,
                from: from * layout.lanes + usize::from(lanes[lane]),
                mask: mask[lane],
                turn,
            }));
        }
    }

    /// Groups moves into one vector by the vector that they come from.
    fn by_vector(&self, cells: Vec<Move>) -> Vec<Sweep> {
        let lanes = self.layout.lanes;
        let mut sweeps: Vec<Sweep> = Vec::new();
        for Move { to, from, mask, turn } in cells {
            let known = sweeps.iter().position(|sweep| (sweep.from, sweep.form.turn) == (from / lanes, turn));
            let index = known.unwrap_or_else(|| {
                let form = Form { turn, lanes: [0; MAX_LANES], mask: [0; MAX_LANES] };
                sweeps.push(Sweep { to: to / lanes, from: from / lanes, direction: 0, length: 1, form });
                sweeps.len() - 1
            });
            sweeps[index].form.lanes[to % lanes] = (from % lanes) as u8;
            sweeps[index].form.mask[to % lanes] = mask;
        }
        sweeps
    }

    /// Whether the cells above the grid and below it are dead, if they are either dead or those of its other end.
    pub fn has_dead_ends(&self) -> Option<bool> {
        (self.down != Join::Moved).then_some(self.down == Join::Dead)
    }

    /// Fills the ghosts and the border of `words`, which start with the western border. The border's rows above and below
    /// may be left out.
    #[inline(always)]
    pub fn fill<V: Vector>(&self, words: &mut [u64], fills_ends: bool) {
        moves::apply_all(&self.moves, words);
        for sweep in &self.sweeps {
            sweep.apply::<V>(words);
        }
        let Layout { columns, rows, border, .. } = self.layout;
        let stride = (rows + 2) * V::LANES;
        let (west, rest) = words.split_at_mut(border * stride);
        let (inner, east) = rest.split_at_mut(columns * stride);
        let (first, last) = (&inner[..border * stride], &inner[(columns - border) * stride..]);
        self.across.repeat_column::<V>(west, last, 1, 1);
        self.across.repeat_column::<V>(east, first, 63, 1 << 63);
        for column in words.chunks_exact_mut(stride).take(if fills_ends { columns + 2 * border } else { 0 }) {
            let (above, below) = (V::load(column, rows).previous_lanes(), V::load(column, 1).next_lanes());
            self.down.border(V::lane_mask(0), V::load(column, 0), above).store(column, 0);
            self.down
                .border(V::lane_mask(V::LANES - 1), V::load(column, rows + 1), below)
                .store(column, rows + 1);
        }
    }
}

impl Sweep {
    #[inline(always)]
    fn apply<V: Vector>(&self, words: &mut [u64]) {
        let mask = V::load(&self.form.mask, 0);
        let (mut from, direction) = (self.from, self.direction);
        let (bits, taken) =
            if let Turn::Rotated(bits) = self.form.turn { (bits, mask) } else { (0, V::zero()) };
        let lanes = self.form.lanes;
        for to in self.to..self.to + self.length {
            let moved = V::load(words, from).permute(lanes).rotate(bits);
            (V::load(words, to).without(mask) | (moved & taken)).store(words, to);
            from = from.wrapping_add_signed(direction);
        }
    }
}

impl Join {
    fn of(
        fits: bool,
        ghosts: impl Iterator<Item = (i64, i64)> + Clone,
        source: Source<'_>,
        wrap: impl Fn(i64, i64) -> (i64, i64),
    ) -> Self {
        let wraps = |(x, y): (i64, i64)| {
            let (wrapped_x, wrapped_y) = wrap(x, y);
            source(x, y) == source(wrapped_x, wrapped_y)
        };
        if fits && ghosts.clone().all(|(x, y)| source(x, y).is_none()) {
            Self::Dead
        } else if fits && { ghosts }.all(wraps) {
            Self::Wrapped
        } else {
            Self::Moved
        }
    }

    /// A vector of the border, given its ghost bits, its old value and the facing edges.
    #[inline(always)]
    fn border<V: Vector>(self, ghosts: V, old: V, facing: V) -> V {
        match self {
            Self::Wrapped => facing,
            Self::Dead => facing.without(ghosts),
            Self::Moved => ghosts.select(old, facing),
        }
    }

    #[inline(always)]
    fn repeat_column<V: Vector>(self, border: &mut [u64], facing: &[u64], rotation: u32, ghosts: u64) {
        // A loop for each kind, so that none has a branch in it.
        match self {
            Self::Wrapped => Self::Wrapped.repeat_vectors::<V>(border, facing, rotation, ghosts),
            Self::Dead => Self::Dead.repeat_vectors::<V>(border, facing, rotation, ghosts),
            Self::Moved => Self::Moved.repeat_vectors::<V>(border, facing, rotation, ghosts),
        }
    }

    #[inline(always)]
    fn repeat_vectors<V: Vector>(self, border: &mut [u64], facing: &[u64], rotation: u32, ghosts: u64) {
        for (border, facing) in border.chunks_exact_mut(2 * V::LANES).zip(facing.chunks_exact(2 * V::LANES)) {
            for row in 0..2 {
                self.border(V::splat(ghosts), V::load(border, row), V::load(facing, row).rotate(rotation))
                    .store(border, row);
            }
        }
    }
}
