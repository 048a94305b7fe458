//! A rule's own circuit, for any function of the 3×3 square.
//!
//! Adders count the square, and a short [formula](super::formula) of the count and the cell gives a birth/survival rule.
//! Where the arrangement of a count matters, as under a Hensel rule, a *correction* picks out the arrangements that are
//! exceptions. It only has to tell them from others of the same count, which takes few gates.

use super::{
    Step,
    cubes::{Cube, Inputs, Square, any_holds, cost, cover, picks, terms_in},
    formula::{Formula, Formulas, Table},
    wire::{Wire, trace},
};
use crate::{Shape, Transition, vector::Vector};

const CENTRE: Square = 1 << 4;

/// The number of live cells in a square, and whether the centre is one.
type Class = (u32, bool);

fn class(square: Square) -> Class {
    (square.count_ones(), square & CENTRE != 0)
}

struct Correction {
    /// Whether it brings cells to life.
    gives_life: bool,
    /// Holds for the count that it corrects, and nowhere that it would do harm.
    condition: Formula,
    cubes: Vec<Cube>,
}

/// A circuit that has been found, and can be traced.
pub struct Synthesis {
    formulas: Formulas,
    base: Formula,
    corrections: Vec<Correction>,
}

impl Synthesis {
    /// A rule with more corrections than this is looked up faster.
    const MOST_CORRECTIONS: usize = 10;

    /// `None` for another neighbourhood, or if no short circuit is found.
    pub fn new(transition: &Transition) -> Option<Self> {
        let lives: [bool; 512] = match *transition {
            Transition::Counted { shape: Shape::Moore, birth, survival } => std::array::from_fn(|square| {
                (if square & CENTRE == 0 { birth } else { survival }) >> (square & !CENTRE).count_ones() & 1
                    == 1
            }),
            Transition::Counted { .. } => return None,
            Transition::Mapped(table) => {
                std::array::from_fn(|square| table[square / 64] >> (square % 64) & 1 == 1)
            }
        };
        let outcomes = |wanted: Class| {
            (0..512).filter(|&square| class(square) == wanted).partition(|&square| lives[square])
        };
        let classes = (0..=8).flat_map(|neighbours| [(neighbours, false), (neighbours + 1, true)]);
        let classes: Vec<(Class, (Vec<_>, Vec<_>))> =
            classes.map(|wanted| (wanted, outcomes(wanted))).collect();
        let mixed = classes.iter().filter(|(_, (live, dead))| !live.is_empty() && !dead.is_empty());
        (mixed.count() <= Self::MOST_CORRECTIONS).then_some(())?;

        // Each class follows whichever of its two outcomes is harder to pick out, and the other is the exception.
        let (mut base, mut exceptions, mut paid) = (0, Vec::new(), 0);
        for (wanted, (live, dead)) in classes {
            let mut gives_life = !dead.is_empty();
            if !live.is_empty() && !dead.is_empty() {
                let covers = [(true, cover(&live, &dead, paid)), (false, cover(&dead, &live, paid))];
                let cubes;
                (gives_life, cubes) = covers.into_iter().min_by_key(|(_, cubes)| cost(cubes, paid))?;
                paid |= terms_in(&cubes);
                exceptions.push((wanted, gives_life, cubes));
            }
            base |= if gives_life { 0 } else { cases(wanted) };
        }

        let possible = (0..512).fold(0, |possible, square| possible | cases(class(square)));
        let mut formulas =
            Formulas::new(std::array::from_fn(|signal| cases_where(|case| signals(case)[signal]) & possible));
        let base = formulas.find(base, possible)?;
        let mut corrections = Vec::new();
        for (wanted, gives_life, cubes) in exceptions {
            let harmed = (0..512).filter(|&square| lives[square] != gives_life && picks(&cubes, square));
            let cares = harmed.fold(cases(wanted), |cares, square| cares | cases(class(square)));
            corrections.push(Correction {
                gives_life,
                condition: formulas.find(cases(wanted), cares)?,
                cubes,
            });
        }
        Some(Self { formulas, base, corrections })
    }

    /// The circuit. Its gates have two inputs, but for those of the adders if they may be `ternary`.
    pub fn step(&self, ternary: bool) -> Step {
        // Calls with the same `b` and `c` share work.
        let add = |a: Wire, b: Wire, c: Wire| {
            if ternary { Wire::full_add(a, b, c) } else { [a ^ (b ^ c), (b & c) | (a & (b ^ c))] }
        };
        let row = trace(5, |cells| [&add(cells[1], cells[3], cells[2])[..], &cells[1..4]].concat());
        let next = trace(4 * 5 + 1, |inputs| {
            let rows: Vec<_> = inputs.chunks_exact(5).collect();
            let next = |y: usize| {
                let [[ones, carry], [twos, fours]] =
                    [0, 1].map(|bit| add(rows[3 * y][bit], rows[1][bit], rows[2][bit]));
                let cells: [Wire; 9] = std::array::from_fn(|bit| rows[y + 2 - bit / 3][4 - bit % 3]);
                let sums = [rows[y + 2][0], rows[y + 2][1], rows[y][0], rows[y][1]];
                self.decide(&[cells[4], ones, carry ^ twos, carry & twos, fours], (cells, sums))
            };
            vec![next(0), next(1)]
        });
        Step { row, next }
    }

    /// A cell's next state, from the [`signals`] of its square and the square itself.
    fn decide(&self, signals: &[Wire; Formulas::SIGNALS], square: Inputs<Wire>) -> Wire {
        self.corrections.iter().fold(self.formulas.trace(&self.base, signals), |next, correction| {
            let condition = self.formulas.trace(&correction.condition, signals);
            let exception = condition & any_holds(&correction.cubes, square, condition);
            if correction.gives_life { next | exception } else { next.without(exception) }
        })
    }
}

/// A *case* is the cell, then the adders' outputs: one of weight 1, two of weight 2, and one of weight 4. A formula is given
/// the sum of the two in place of each.
fn signals(case: u32) -> [bool; Formulas::SIGNALS] {
    let [cell, ones, carry, twos, fours] = [0, 1, 2, 3, 4].map(|bit| case >> bit & 1 == 1);
    [cell, ones, carry ^ twos, carry & twos, fours]
}

fn cases_where(holds: impl Fn(u32) -> bool) -> Table {
    (0..32).fold(0, |table, case| table | Table::from(holds(case)) << case)
}

/// The cases in which the squares of a class may end.
fn cases((count, is_alive): Class) -> Table {
    let sum = |case: u32| (case >> 1 & 1) + 2 * (case >> 2 & 3).count_ones() + 4 * (case >> 4);
    cases_where(|case| sum(case) == count && (case & 1 == 1) == is_alive)
}
