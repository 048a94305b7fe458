//! Finding a cheap way to take a weighted sum.
//!
//! If `total` is the running total of the cells along some direction, each cell is the difference of two
//! totals, so a weighted sum of cells is a weighted sum of totals: the weights are replaced by their
//! differences along that direction. Inside a shape those are 0. After a difference along each of its edges,
//! only its corners are left: four for a square of any size, eight for a diamond. A circle keeps its outline.

use super::SumRule;

/// The room around the weights, into which their differences spread.
pub(super) const MARGIN: usize = 3;

/// A direction in which cells are totalled, as columns right and rows down.
type Direction = (isize, usize);

const RIGHT: Direction = (1, 0);

/// Straight down comes twice, for weights that rise and fall evenly.
const DIRECTIONS: [Direction; 5] = [(0, 1), RIGHT, (1, 1), (-1, 1), (0, 1)];

/// A total that is part of a sum. Its place counts from [`MARGIN`] above and left of the rectangle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tap {
    pub column: usize,
    pub row: usize,
    pub weight: i32,
}

#[derive(Debug)]
pub(super) struct Stencil {
    /// Whether cells are totalled along their row.
    pub across: bool,
    /// For each downward direction in which they are then totalled, how far right it goes with each row.
    pub slants: Vec<isize>,
    /// The taps for a cell, and for a triangle that points up if there are such.
    pub taps: Vec<Vec<[Tap; 4]>>,
}

/// The weights that are not 0 in reading order, or their differences along a direction. A wide rule has a million weights,
/// so no copy is made of them.
fn first_taps(rule: &SumRule, is_inverted: bool, along: Option<Direction>) -> impl Iterator<Item = Tap> {
    let (columns, rows) = (2 * rule.reach.0 + 1, 2 * rule.reach.1 + 1);
    let row_of = move |row: usize| match row.checked_sub(MARGIN).filter(|&row| row < rows) {
        Some(row) => &rule.weights[if is_inverted { rows - 1 - row } else { row } * columns..][..columns],
        None => &[],
    };
    let at = |weights: &[i16], column: usize| {
        weights.get(column.wrapping_sub(MARGIN)).map_or(0, |&weight| i32::from(weight))
    };
    (0..rows + MARGIN).flat_map(move |row| {
        let (right, next) = along.map_or((0, &[][..]), |(right, down)| (right, row_of(row + down)));
        let own = row_of(row);
        (0..columns + 2 * MARGIN).filter_map(move |column| {
            let weight = at(own, column) - at(next, column.wrapping_add_signed(right));
            (weight != 0).then_some(Tap { column, row, weight })
        })
    })
}

/// The differences of weights that are mostly 0 already, in reading order.
fn sparse_difference(taps: &[Tap], (right, down): Direction) -> Vec<Tap> {
    let moved = |tap: &Tap| Tap {
        column: tap.column.wrapping_add_signed(-right),
        row: tap.row - down,
        weight: -tap.weight,
    };
    let mut taps: Vec<_> = taps.iter().copied().chain(taps.iter().map(moved)).collect();
    taps.sort_by_key(|tap| (tap.row, tap.column));
    taps.dedup_by(|later, earlier| {
        let same_place = (later.row, later.column) == (earlier.row, earlier.column);
        earlier.weight += if same_place { later.weight } else { 0 };
        same_place
    });
    taps.retain(|tap| tap.weight != 0);
    taps
}

/// Groups taps so that as many as can have the weights −1, −1, 1, 1, which need no multiplication.
fn in_fours(taps: Vec<Tap>) -> Vec<[Tap; 4]> {
    let (units, mut rest): (Vec<_>, Vec<_>) = taps.into_iter().partition(|tap| tap.weight.abs() == 1);
    let (minus, plus): (Vec<_>, Vec<_>) = units.into_iter().partition(|tap| tap.weight < 0);
    let pairs = minus.chunks_exact(2).zip(plus.chunks_exact(2));
    let mut fours: Vec<_> = pairs.map(|(minus, plus)| [minus[0], minus[1], plus[0], plus[1]]).collect();
    rest.extend(minus[2 * fours.len()..].iter().chain(&plus[2 * fours.len()..]));
    rest.resize(rest.len().next_multiple_of(4), Tap::default());
    fours.extend(rest.as_chunks().0);
    fours
}

/// The work for each chunk, in loads.
fn work(directions: &[Direction], taps: usize) -> usize {
    taps.next_multiple_of(4)
        + directions.iter().map(|&direction| if direction == RIGHT { 8 } else { 2 }).sum::<usize>()
}

impl Stencil {
    /// The cheapest stencil over any choice of directions.
    pub fn new(rule: &SumRule) -> Self {
        const MOST_FIRST_TAPS: usize = 1 << 14;
        // Totals along a row are begun in bytes, which hold 64 cells only if each counts for little.
        let usable = |direction: &&Direction| **direction != RIGHT || rule.state_weights.is_none();
        let directions: Vec<_> = DIRECTIONS.iter().filter(usable).copied().collect();

        let mut best = (rule.weights.iter().filter(|&&weight| weight != 0).count(), Vec::new());
        for (index, &first) in directions.iter().enumerate().take(directions.len() - 1) {
            let taps = Vec::from_iter(first_taps(rule, false, Some(first)).take(MOST_FIRST_TAPS + 1));
            // A first difference that leaves the inside of a large shape full is a dead end, and slow to follow.
            if taps.len() <= MOST_FIRST_TAPS {
                search(&taps, vec![first], &directions[index + 1..], &mut best);
            }
        }

        let chosen = best.1;
        let taps = |is_inverted: bool| {
            let first = first_taps(rule, is_inverted, chosen.first().copied()).collect();
            in_fours(chosen.iter().skip(1).fold(first, |taps: Vec<_>, &next| sparse_difference(&taps, next)))
        };
        Self {
            across: chosen.contains(&RIGHT),
            slants: chosen.iter().filter(|&&direction| direction != RIGHT).map(|&(right, _)| right).collect(),
            taps: [false].into_iter().chain(rule.triangular.then_some(true)).map(taps).collect(),
        }
    }

    /// The work for each chunk, in loads.
    pub fn work(&self) -> usize {
        8 * usize::from(self.across)
            + 2 * self.slants.len()
            + 4 * self.taps.iter().map(Vec::len).sum::<usize>()
    }
}

fn search(taps: &[Tap], taken: Vec<Direction>, rest: &[Direction], best: &mut (usize, Vec<Direction>)) {
    // The margin has room for three steps down.
    if taken.iter().filter(|(_, down)| *down == 1).count() < MARGIN {
        for (index, &next) in rest.iter().enumerate() {
            search(&sparse_difference(taps, next), [&taken[..], &[next]].concat(), &rest[index + 1..], best);
        }
    }
    // The pass that totals across also totals down, so it cannot stand alone.
    if taken != [RIGHT] && work(&taken, taps.len()) < best.0 {
        *best = (work(&taken, taps.len()), taken);
    }
}
