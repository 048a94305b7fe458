//! Life's own short circuits.
//!
//! A cell lives if the 3×3 square around it holds three live cells, or four with the cell among them. The
//! gates below were found by a stochastic search that charged half for those that two rows can share. Few of
//! their intermediate values have a meaning worth naming; a test checks them on every input.

use super::{Circuit, Span, sum_of_three};
use crate::vector::Vector;

#[derive(Clone)]
pub struct Life;

impl Circuit for Life {
    type Row<V: Vector> = [V; 3];

    #[inline(always)]
    fn row<V: Vector>(&self, cells: Span<V>) -> [V; 3] {
        sum_of_three(cells)
    }

    #[inline(always)]
    fn next<V: Vector>(&self, rows: [[V; 3]; 4], _down: V) -> [V; 2] {
        if V::TERNARY { with_three_inputs(rows) } else { with_two_inputs(rows) }
    }
}

/// Eleven gates for two cells: with the row sums, seven and a half a cell.
#[inline(always)]
fn with_three_inputs<V: Vector>([above, upper, lower, below]: [[V; 3]; 4]) -> [V; 2] {
    let ([upper_low, upper_high, upper_cell], [lower_low, lower_high, lower_cell]) = (upper, lower);
    let first = V::gate::<0x2b>(lower_high, upper_high, upper_low);
    let second = V::gate::<0x81>(first, lower_low, upper_low);
    let third = V::gate::<0xe9>(first, lower_high, upper_high);
    let mut next = [upper_cell, lower_cell];
    for (cell, [outer_low, outer_high, _]) in next.iter_mut().zip([above, below]) {
        let odd = V::gate::<0x96>(outer_low, lower_low, upper_low);
        let three_or_four = V::gate::<0x61>(V::gate::<0x74>(first, second, odd), third, outer_high);
        *cell = V::gate::<0xe0>(three_or_four, odd, *cell);
    }
    next
}

/// Twenty-four gates for two cells: with the row sums, seventeen a cell.
#[inline(always)]
fn with_two_inputs<V: Vector>([above, upper, lower, below]: [[V; 3]; 4]) -> [V; 2] {
    let ([upper_low, upper_high, upper_cell], [lower_low, lower_high, lower_cell]) = (upper, lower);
    let (lows_differ, highs_differ, both_high) =
        (upper_low ^ lower_low, upper_high ^ lower_high, upper_high & lower_high);
    let mixed = highs_differ ^ upper_low;
    let mut next = [upper_cell, lower_cell];
    for (cell, [outer_low, outer_high, _]) in next.iter_mut().zip([above, below]) {
        let partial = outer_low ^ lower_low;
        let (odd, uneven) = (partial ^ upper_low, partial | lows_differ);
        *cell = ((*cell | odd) & ((uneven | mixed) ^ both_high)).without(outer_high ^ highs_differ ^ uneven);
    }
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_circuits_are_life_on_every_input() {
        for cells in 0..1u64 << 12 {
            let cell = |row: u64, column: u64| cells >> (3 * row + column) & 1;
            let rows = [0, 1, 2, 3].map(|row| sum_of_three([0, cell(row, 0), cell(row, 1), cell(row, 2), 0]));
            let expected = [1, 2].map(|row| match (cells >> (3 * row - 3) & 0o777).count_ones() {
                3 => 1,
                4 => cell(row, 1),
                _ => 0,
            });
            assert_eq!(with_three_inputs(rows).map(|word| word & 1), expected);
            assert_eq!(with_two_inputs(rows).map(|word| word & 1), expected);
        }
    }
}
