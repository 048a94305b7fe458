//! A Life program on a matrix, which counts the neighbours and treats the edges in whatever way it is told to.

use lifelab_model::{Lattice, Pattern, Rect, Space, rule::Neighbour, space::Topology};

use super::{Layout, Mistake};

/// The matrix.
#[derive(Clone)]
pub(super) struct Board {
    pub area: Rect,
    pub width: i64,
    pub height: i64,
    pub space: Space,
    pub lattice: Lattice,
    pub layout: Layout,
}

impl Board {
    pub fn states(&self, cells: &Pattern) -> Vec<u8> {
        let mut states = vec![0; (self.width * self.height) as usize];
        cells.copy_states(&self.area.corner, self.width as usize, &mut states);
        states
    }

    pub fn pattern(&self, states: &[u8]) -> Pattern {
        Pattern::from_states(&self.area.corner, self.width as usize, states)
    }

    /// Its cells, as columns and rows, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> + Clone + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    pub fn index(&self, (x, y): (i64, i64)) -> usize {
        (y * self.width + x) as usize
    }
}

/// What a program does along one edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Dead,
    Wrapped,
    /// The cells on the edge are always dead.
    Cleared,
    /// The cells on the edge are never updated.
    Frozen,
    /// A cell beyond the edge is a copy of the cell on it.
    Repeated,
    /// A cell beyond the edge is a copy of the one as far inside it.
    Mirrored,
    Alive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edges {
    /// As the board's space has them.
    Own,
    RowsRunOn,
    /// The rows run on, and the last is joined to the first.
    Helix,
    /// Indices wrap round one row and one column too soon.
    WrappedShort,
    /// They are dead, and the first row and column are not counted. Nor are the last, if this is true.
    Inset(bool),
    /// Left, right, top and bottom.
    Sides([Side; 4]),
}

impl Edges {
    /// Those of a mistake with the edges, or the right ones.
    pub fn of(mistake: Option<Mistake>, space: &Space) -> Self {
        use Side::*;
        Self::Sides(match mistake {
            None if space.topology() == Topology::Border => [Cleared; 4],
            None => return Self::Own,
            Some(Mistake::RowsRunOn) => return Self::RowsRunOn,
            Some(Mistake::WrappedEdges) => [Wrapped; 4],
            Some(Mistake::WrapsLeftRightOnly) => [Wrapped, Wrapped, Dead, Dead],
            Some(Mistake::WrapsTopBottomOnly) => [Dead, Dead, Wrapped, Wrapped],
            Some(Mistake::WrapsBackwardOnly) => [Wrapped, Dead, Wrapped, Dead],
            Some(Mistake::EmptySlice) => [Cleared, Dead, Cleared, Dead],
            Some(Mistake::RepeatedEdges) => [Repeated; 4],
            Some(Mistake::FrozenBorder) => [Frozen; 4],
            Some(Mistake::ClearedBorder) => [Cleared; 4],
            Some(_) => [Dead; 4],
        })
    }
}

/// What a program makes of a cell's surroundings.
pub(super) enum Seen {
    Count(i32),
    /// It leaves the cell as it is.
    Frozen,
    /// It gives 0.
    Cleared,
}

#[derive(Clone)]
pub(super) struct Counter<'a> {
    board: &'a Board,
    pub edges: Edges,
    /// The offsets in the matrix, for the cells of each of two kinds: triangles and staggered hexagons alternate.
    neighbours: [Vec<Neighbour>; 2],
    /// The most rows or columns to a neighbour, and at least 1.
    pub reach: i64,
    is_corner_odd: bool,
}

impl<'a> Counter<'a> {
    /// `neighbours` are as a rule gives them.
    pub fn new(board: &'a Board, neighbours: &[Neighbour], edges: Edges) -> Self {
        let neighbours = [0, 1].map(|kind| {
            let place = |&Neighbour { dx, dy, weight }: &Neighbour| {
                let is_upside_down = board.lattice == Lattice::Triangular && kind == 1;
                let (dx, dy) = board.layout.offset((dx, if is_upside_down { -dy } else { dy }), kind);
                Neighbour { dx, dy, weight }
            };
            Vec::from_iter(neighbours.iter().map(place))
        });
        let reach =
            neighbours.iter().flatten().map(|cell| cell.dx.abs().max(cell.dy.abs())).fold(1, i64::max);
        let is_corner_odd =
            board.area.corner.x.bit(0) ^ board.area.corner.y.bit(0) ^ board.space.corner().is_odd();
        Self { board, edges, neighbours, reach, is_corner_odd }
    }

    /// The offsets that a cell counts.
    pub fn neighbours(&self, (x, y): (i64, i64)) -> &[Neighbour] {
        let kind = match self.board.layout {
            Layout::OddRows | Layout::EvenRows => y,
            Layout::OddColumns | Layout::EvenColumns => x,
            _ => x + y + i64::from(self.is_corner_odd),
        };
        &self.neighbours[(kind & 1) as usize]
    }

    /// How many rows or columns lie between a cell and the left, right, top and bottom edge.
    pub fn margins(&self, (x, y): (i64, i64)) -> [i64; 4] {
        [x, self.board.width - 1 - x, y, self.board.height - 1 - y]
    }

    /// `state` gives the state that the program finds at a column and a row.
    #[inline]
    pub fn see(&self, cell @ (x, y): (i64, i64), state: impl Fn((i64, i64)) -> u8) -> Seen {
        let (neighbours, margins) = (self.neighbours(cell).iter(), self.margins(cell));
        if margins.iter().all(|&margin| margin > self.reach) {
            let weights = neighbours
                .map(|other| other.weight as i32 * i32::from(state((x + other.dx, y + other.dy)) == 1));
            return Seen::Count(weights.sum());
        }
        if let Edges::Sides(sides) = self.edges {
            let is_on = |side| sides.iter().zip(margins).any(|(&own, margin)| own == side && margin == 0);
            if is_on(Side::Cleared) {
                return Seen::Cleared;
            } else if is_on(Side::Frozen) {
                return Seen::Frozen;
            }
        }
        let is_alive = |other: &&Neighbour| {
            self.source(x + other.dx, y + other.dy).map_or_else(|is_alive| is_alive, |cell| state(cell) == 1)
        };
        Seen::Count(neighbours.filter(is_alive).map(|other| other.weight as i32).sum())
    }

    /// The cell that is seen at a place, or else whether the place is alive.
    pub fn source(&self, x: i64, y: i64) -> Result<(i64, i64), bool> {
        let Board { width, height, space, .. } = *self.board;
        let along =
            |at: i64, length: i64, before: Side, after: Side| match if at < 0 { before } else { after } {
                _ if (0..length).contains(&at) => Ok(at),
                Side::Wrapped => Ok(at.rem_euclid(length)),
                Side::Repeated => Ok(at.clamp(0, length - 1)),
                Side::Mirrored => Ok((2 * at.clamp(0, length - 1) - at).clamp(0, length - 1)),
                side => Err(side == Side::Alive),
            };
        match self.edges {
            Edges::Own => space
                .source(x, y)
                .filter(|(x, y)| (0..width).contains(x) && (0..height).contains(y))
                .ok_or(false),
            Edges::RowsRunOn => {
                let index = y * width + x;
                (0..width * height).contains(&index).then_some((index % width, index / width)).ok_or(false)
            }
            Edges::Helix => {
                let index = (y * width + x).rem_euclid(width * height);
                Ok((index % width, index / width))
            }
            Edges::WrappedShort => Ok((x.rem_euclid((width - 1).max(1)), y.rem_euclid((height - 1).max(1)))),
            Edges::Inset(at_end) => {
                let is_inside = |at: i64, length: i64| (1..length - i64::from(at_end)).contains(&at);
                (is_inside(x, width) && is_inside(y, height)).then_some((x, y)).ok_or(false)
            }
            Edges::Sides([left, right, top, bottom]) => {
                Ok((along(x, width, left, right)?, along(y, height, top, bottom)?))
            }
        }
    }

    /// Replaces each cell with what `result` makes of its state and its count. `order` is a mistake of updating in place.
    pub fn step(&self, cells: &mut [u8], order: Option<Mistake>, result: impl Fn(u8, i32) -> u8) {
        let (board, by_columns) = (self.board, order == Some(Mistake::InPlaceByColumns));
        let old = order.is_none().then(|| cells.to_vec());
        let (lines, length) =
            if by_columns { (board.width, board.height) } else { (board.height, board.width) };
        for line in 0..lines {
            for place in 0..length {
                let cell = if by_columns { (line, place) } else { (place, line) };
                let seen = old.as_deref().unwrap_or(cells);
                let state = seen[board.index(cell)];
                cells[board.index(cell)] = match self.see(cell, |other| seen[board.index(other)]) {
                    Seen::Count(count) => result(state, count),
                    Seen::Frozen => state,
                    Seen::Cleared => 0,
                };
            }
        }
    }
}

/// `neighbours`, with the cell itself counted once more.
pub(super) fn with_itself(neighbours: &[Neighbour]) -> Vec<Neighbour> {
    [neighbours, &[Neighbour { dx: 0, dy: 0, weight: 1 }]].concat()
}
