//! A hash of some cells that does not change when they all move.
//!
//! It is the sum of 2^x · b^y over the cells, modulo a prime. A row of cells is already such a sum when it
//! is read as a number, and moving a pattern multiplies the total by a known factor, which is divided out.

use lifelab_model::Lattice;
use lifelab_model::pattern::{Plane, set_bits};
use num_bigint::BigInt;

/// 2^57 − 13, of which 2 is a primitive root. A square of words times residues fits 128 bits.
const PRIME: u64 = (1 << 57) - 13;
const ROW_FACTOR: u64 = 0x12_3456_7890_abcd;
const ROW_INVERSE: u64 = 0x197_a959_958e_3f4f;
const _: () = assert!(times(ROW_FACTOR, ROW_INVERSE) == 1);
const PLANE_FACTOR: u64 = 0x1d_c0de_5eed_f00d;

const fn reduce(value: u128) -> u64 {
    let folded = (value >> 57) * 13 + (value & ((1 << 57) - 1));
    ((folded >> 57) as u64 * 13 + (folded as u64 & ((1 << 57) - 1))) % PRIME
}

pub const fn times(a: u64, b: u64) -> u64 {
    reduce(a as u128 * b as u128)
}

/// A number to the powers 2^0 to 2^63.
const fn squares(base: u64) -> [u64; 64] {
    let (mut squares, mut bit) = ([base; 64], 1);
    while bit < 64 {
        squares[bit] = times(squares[bit - 1], squares[bit - 1]);
        bit += 1;
    }
    squares
}

/// The [`squares`] of a step forward, and of its inverse.
static ACROSS: [[u64; 64]; 2] = [squares(2), squares(PRIME.div_ceil(2))];
static DOWN: [[u64; 64]; 2] = [squares(ROW_FACTOR), squares(ROW_INVERSE)];

fn raise(squares: &[[u64; 64]; 2], exponent: i64) -> u64 {
    let squares = &squares[usize::from(exponent < 0)];
    set_bits(exponent.unsigned_abs()).map(|bit| squares[bit]).reduce(times).unwrap_or(1)
}

static ROW_WEIGHTS: [u64; 64] = {
    let (mut weights, mut row) = ([1; 64], 1);
    while row < 64 {
        weights[row] = times(weights[row - 1], ROW_FACTOR);
        row += 1;
    }
    weights
};

/// The factor by which moving this far multiplies a sum.
pub fn weight(x: i64, y: i64) -> u64 {
    times(raise(&ACROSS, x), raise(&DOWN, y))
}

pub fn plus(a: u64, b: u64) -> u64 {
    (a + b).min((a + b).wrapping_sub(PRIME))
}

/// A distance of any length as one that has the same weight, and the same parity.
pub fn exponent(distance: &BigInt) -> i64 {
    i64::try_from(distance % (PRIME - 1)).expect("it is less than the prime")
}

/// The sum over a square whose top-left cell is at (0, 0).
pub fn of_square(planes: &[Plane]) -> u64 {
    let weighted = |(&row, &weight): (&u64, &u64)| u128::from(row) * u128::from(weight);
    let sums = planes.iter().rev().map(|rows| reduce(rows.iter().zip(&ROW_WEIGHTS).map(weighted).sum()));
    sums.reduce(|higher, sum| plus(times(higher, PLANE_FACTOR), sum)).unwrap_or(0)
}

/// The hash of cells that have this sum, counted from the position `(left, top)`.
pub fn fingerprint(sum: u64, left: i64, top: i64, lattice: Lattice) -> u64 {
    // Triangles that move an odd distance are turned over, which is no repeat.
    times(sum, weight(-left, -top)) << 1 | u64::from(lattice == Lattice::Triangular && (left + top) & 1 == 1)
}
