//! Any birth/survival rule: adders count the neighbours, and a fixed tree of gates selects by the count.

mod mixed;

use super::{Circuit, Span, sum_of_three};
use crate::vector::{Aligned, MAX_LANES, Vector};

/// A function of a cell and a count below `N`, as a polynomial over the bits in which + is xor.
///
/// The rule is only in the coefficients, so there is no branch and nothing to compile.
#[derive(Clone)]
struct Selection<const N: usize, const COUNTS_CELL: bool = false> {
    /// For each product of the count's bits, its coefficient without the cell and with it: all ones or zero.
    plain: [Aligned<[u64; MAX_LANES]>; N],
    with_cell: [u64; N],
}

impl<const N: usize, const COUNTS_CELL: bool> Selection<N, COUNTS_CELL> {
    fn new(birth: u16, survival: u16) -> Self {
        let mut terms: [[u64; 2]; N] = std::array::from_fn(|count| {
            [birth, birth ^ survival].map(|set| u64::from(set >> count & 1).wrapping_neg())
        });
        for bit in [1, 2, 4, 8] {
            for count in (0..N).filter(|count| count & bit != 0) {
                terms[count] = [0, 1].map(|part| terms[count][part] ^ terms[count ^ bit][part]);
            }
        }
        Self {
            plain: terms.map(|[plain, _]| Aligned([plain; MAX_LANES])),
            with_cell: terms.map(|[_, with_cell]| with_cell),
        }
    }

    #[inline(always)]
    fn select<V: Vector, const BITS: usize>(&self, cell: V, count: [V; BITS]) -> V {
        let mut values = [V::zero(); N];
        for ((value, plain), with_cell) in values.iter_mut().zip(&self.plain).zip(self.with_cell) {
            *value = if V::TERNARY { V::reload(plain) } else { V::splat(plain.0[0]) }
                .toggle(cell, V::splat(with_cell));
        }
        if COUNTS_CELL {
            // The least count is of a dead cell in empty space, and the greatest is of a live one.
            (values[0], values[N - 1]) =
                (V::zero(), V::splat(self.plain[N - 1].0[0] ^ self.with_cell[N - 1]));
        }
        for (level, bit) in count.into_iter().enumerate() {
            for low in 0..N {
                if low % (2 << level) == 0 && low + (1 << level) < N {
                    values[low] = values[low].toggle(bit, values[low + (1 << level)]);
                }
            }
        }
        values[0]
    }
}

/// The sum of two numbers of two bits.
#[inline(always)]
fn add<V: Vector>([a_low, a_high]: [V; 2], [b_low, b_high]: [V; 2]) -> [V; 3] {
    let [twos, fours] = V::full_add(a_low & b_low, a_high, b_high);
    [a_low ^ b_low, twos, fours]
}

/// Counts the whole 3×3 square, so that each row's sum serves three rows.
#[derive(Clone)]
pub struct Moore(Selection<10, true>);

impl Moore {
    pub fn new(birth: u16, survival: u16) -> Self {
        Self(Selection::new(birth, survival << 1))
    }
}

impl Circuit for Moore {
    type Row<V: Vector> = [V; 3];

    #[inline(always)]
    fn row<V: Vector>(&self, cells: Span<V>) -> [V; 3] {
        sum_of_three(cells)
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [above, upper, lower, below]: [[V; 3]; 4], _down: V) -> [V; 2] {
        let mut next = [upper[2], lower[2]];
        let shared = add([upper[0], upper[1]], [lower[0], lower[1]]);
        for (cell, outer) in next.iter_mut().zip([above, below]) {
            let [ones, twos, carry] = add([outer[0], outer[1]], [shared[0], shared[1]]);
            *cell = self.0.select(*cell, [ones, twos, shared[2] ^ carry, shared[2] & carry]);
        }
        next
    }
}

/// Counts `N − 1` of the eight neighbours: four for von Neumann's neighbourhood, and six for a hexagon's.
#[derive(Clone)]
pub struct Partial<const N: usize>(Selection<N>);

pub type VonNeumann = Partial<5>;
pub type Hexagonal = Partial<7>;

impl<const N: usize> Partial<N> {
    pub fn new(birth: u16, survival: u16) -> Self {
        Self(Selection::new(birth, survival))
    }
}

impl<const N: usize> Circuit for Partial<N> {
    type Row<V: Vector> = [V; 3];

    #[inline(always)]
    fn row<V: Vector>(&self, [_, west, centre, east, _]: Span<V>) -> [V; 3] {
        [west, centre, east]
    }

    #[inline(always)]
    fn next<V: Vector>(&self, rows: [[V; 3]; 4], _down: V) -> [V; 2] {
        let mut next = [V::zero(); 2];
        for (y, next) in next.iter_mut().enumerate() {
            let ([north_west, north, _], [west, cell, east], [_, south, south_east]) =
                (rows[y], rows[y + 1], rows[y + 2]);
            let count = if N == 5 {
                let [ones, twos] = V::full_add(north, west, east);
                [ones ^ south, twos.toggle(ones, south), twos & (ones & south)]
            } else {
                add(V::full_add(north_west, north, west), V::full_add(east, south, south_east))
            };
            *next = self.0.select(cell, count);
        }
        next
    }
}

/// Counts the twelve neighbours in four threes, and masks out those that the neighbourhood lacks.
#[derive(Clone)]
pub struct Triangular {
    /// All ones for each of the edge, opposite and outer neighbours that count, unless all do.
    groups: Option<[u64; 3]>,
    selection: Selection<13>,
}

impl Triangular {
    pub fn new(groups: [bool; 3], birth: u16, survival: u16) -> Self {
        Self {
            groups: (groups != [true; 3]).then(|| groups.map(|counted| u64::from(counted).wrapping_neg())),
            selection: Selection::new(birth, survival),
        }
    }
}

impl Circuit for Triangular {
    const REACH: usize = 2;

    type Row<V: Vector> = Span<V>;

    #[inline(always)]
    fn row<V: Vector>(&self, cells: Span<V>) -> Span<V> {
        cells
    }

    #[inline(always)]
    fn next<V: Vector>(&self, rows: [Span<V>; 4], down: V) -> [V; 2] {
        let mut next = [V::zero(); 2];
        for (y, next) in next.iter_mut().enumerate() {
            let (above, middle, below) = (rows[y], rows[y + 1], rows[y + 2]);
            // The row along a triangle's flat side, and the row at its tip, where `down` is set.
            let (flat, tip) = if y == 0 { (above, below) } else { (below, above) };
            let mut sums = [
                V::full_add(down.select(flat[2], tip[2]), middle[1], middle[3]),
                V::full_add(
                    down.select(tip[2], flat[2]),
                    down.select(flat[0], tip[0]),
                    down.select(flat[4], tip[4]),
                ),
                V::full_add(middle[0], above[1], below[1]),
                V::full_add(middle[4], above[3], below[3]),
            ];
            if let Some(groups) = &self.groups {
                for (sum, group) in sums.iter_mut().zip([0, 1, 2, 2]) {
                    let counted = V::splat(groups[group]);
                    *sum = [sum[0] & counted, sum[1] & counted];
                }
            }
            let [low, first_carry] = V::full_add(sums[0][0], sums[1][0], sums[2][0]);
            let twos = V::full_add(sums[0][1], sums[1][1], sums[2][1]);
            let more_twos = V::full_add(sums[3][1], first_carry, low & sums[3][0]);
            let [twos, fours, eights] = add(twos, more_twos);
            *next = self.selection.select(middle[2], [low ^ sums[3][0], twos, fours, eights]);
        }
        next
    }
}
