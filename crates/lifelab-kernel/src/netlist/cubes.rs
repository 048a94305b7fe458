//! Telling some 3×3 squares from others with as many live cells, as a sum of products.
//!
//! A product, or *cube*, tests a few *terms*. A term is a cell, a bit of the sum of the top or bottom row, or one gate on two
//! cells. The gates pair cells that lie opposite each other, which is what most Hensel letters turn on.

use std::{
    cmp::Reverse,
    ops::{BitAnd, BitOr, BitXor},
};

use super::wire::Wire;
use crate::vector::Vector;

/// A square of cells, numbered as in [`Transition::Mapped`](crate::Transition::Mapped).
pub type Square = usize;

/// A bit for each term that must hold, and for each that must not.
pub type Cube = [u32; 2];

/// A square's cells, and the low and high bit of the sums of its top and bottom rows.
pub type Inputs<T> = ([T; 9], [T; 4]);

const TERMS: usize = 26;
/// The first terms are inputs, which take no gate.
const FREE: u32 = 0xfff;

/// Of eight neighbours, the live ones or the dead ones are at most this many, and they pick out a square.
const LONGEST: u32 = 4;

fn term<T>(number: usize, ([nw, n, ne, w, _, e, sw, s, se], sums): Inputs<T>) -> T
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    let pair = |number: usize| [(n, s), (w, e), (nw, se), (ne, sw), (n, w), (nw, ne)][number];
    match number {
        0..8 => [nw, n, ne, w, e, sw, s, se][number],
        8..12 => sums[number - 8],
        12..16 => pair(number - 12).0 & pair(number - 12).1,
        16..20 => pair(number - 16).0 | pair(number - 16).1,
        _ => pair(number - 20).0 ^ pair(number - 20).1,
    }
}

/// A bit for each term that holds.
fn terms_of(square: Square) -> u32 {
    let cells = std::array::from_fn(|cell| square as u32 >> cell & 1);
    let [top, bottom] = [square & 7, square >> 6].map(usize::count_ones);
    let sums = [top & 1, top >> 1, bottom & 1, bottom >> 1];
    (0..TERMS).map(|number| term(number, (cells, sums)) << number).sum()
}

/// Whether any cube holds for a square.
pub fn picks(cubes: &[Cube], square: Square) -> bool {
    let terms = terms_of(square);
    cubes.iter().any(|&[set, clear]| terms & set == set && terms & clear == 0)
}

/// The terms that some cubes test.
pub fn terms_in(cubes: &[Cube]) -> u32 {
    cubes.iter().fold(0, |used, [set, clear]| used | set | clear)
}

/// About the gates that some cubes take, when the terms in `paid` are there already.
pub fn cost(cubes: &[Cube], paid: u32) -> u32 {
    let tests: u32 = cubes.iter().map(|[set, clear]| (set | clear).count_ones()).sum();
    tests + (terms_in(cubes) & !paid & !FREE).count_ones()
}

/// Few short cubes that hold for all of some squares together, and for none of the `others`. There are under 128 in all.
pub fn cover(squares: &[Square], others: &[Square], paid: u32) -> Vec<Cube> {
    let all = Vec::from_iter(squares.iter().chain(others).map(|&square| terms_of(square)));
    let holding = std::array::from_fn(|term| {
        all.iter().rev().fold(0, |set, terms| set << 1 | u128::from(terms >> term & 1))
    });
    let [wanted, every] = [squares.len(), all.len()].map(|count| (1 << count) - 1);
    let with = |terms: usize| {
        let (mut search, mut cubes) =
            (Search { holding, terms, wanted, others: every ^ wanted, paid: paid | FREE }, Vec::new());
        while search.wanted != 0 {
            let seed = all[search.wanted.trailing_zeros() as usize];
            let Found { used, picked, .. } =
                search.best(seed, 0, every).expect("few cells pick out a square");
            (search.wanted, search.paid) = (search.wanted & !picked, search.paid | used);
            cubes.push([used & seed, used & !seed]);
        }
        cubes
    };
    let [plain, paired] = [FREE.count_ones() as usize, TERMS].map(with);
    if cost(&paired, paid) < cost(&plain, paid) { paired } else { plain }
}

/// Sets of squares are bits, in the order in which [`cover`] was given them.
struct Search {
    /// The squares for which each term holds.
    holding: [u128; TERMS],
    /// How many of the terms may be used.
    terms: usize,
    /// The squares that no cube has picked yet, and those that none may.
    wanted: u128,
    others: u128,
    /// The terms that take no new gate.
    paid: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    /// Squares for each gate.
    worth: u32,
    used: u32,
    picked: u128,
}

impl Search {
    /// The best cube that holds for a square with the terms `seed`, and adds later terms to those `used`, which have `picked`.
    fn best(&self, seed: u32, used: u32, picked: u128) -> Option<Found> {
        if picked & self.others == 0 {
            let gates = used.count_ones() + (used & !self.paid).count_ones();
            return Some(Found { worth: 5040 * (picked & self.wanted).count_ones() / gates, used, picked });
        }
        (used.count_ones() < LONGEST).then_some(())?;
        let longer = (32 - used.leading_zeros() as usize..self.terms).filter_map(|term| {
            let fewer = picked & if seed >> term & 1 == 1 { self.holding[term] } else { !self.holding[term] };
            ((picked ^ fewer) & self.others != 0).then(|| self.best(seed, used | 1 << term, fewer))?
        });
        longer.max()
    }
}

/// Whether any cube holds, wherever `condition` does. The term that the most cubes ask for is asked for once.
pub fn any_holds(cubes: &[Cube], inputs: Inputs<Wire>, condition: Wire) -> Wire {
    let literals = (0..2).flat_map(|side| (0..TERMS).map(move |bit| (side, bit)));
    let uses = |&(side, bit): &(usize, usize)| cubes.iter().filter(|cube| cube[side] >> bit & 1 == 1).count();
    // A term that must not hold is taken last, so that there is something for it to be taken from.
    let Some((side, bit)) = literals
        .filter(|literal| uses(literal) > 0)
        .min_by_key(|literal| (Reverse(uses(literal)), 1 - literal.0))
    else {
        return Wire::zero();
    };
    let (mut with, without): (Vec<Cube>, Vec<Cube>) =
        cubes.iter().partition(|cube| cube[side] >> bit & 1 == 1);
    with.iter_mut().for_each(|cube| cube[side] ^= 1 << bit);
    let rest = (!with.contains(&[0; 2])).then(|| any_holds(&with, inputs, condition));
    let product = match side {
        0 => rest.map_or(term(bit, inputs), |rest| rest & term(bit, inputs)),
        _ => rest.unwrap_or(condition).without(term(bit, inputs)),
    };
    product | any_holds(&without, inputs, condition)
}
