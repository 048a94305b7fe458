//! The neighbourhoods that a suffix names.

use super::{
    COUNTS,
    hensel::{self, Letters},
};
use crate::{Lattice, rule::Offset};

#[derive(Debug, PartialEq, Eq)]
pub(in crate::rule) struct Neighbourhood {
    pub suffix: &'static str,
    pub name: &'static str,
    pub lattice: Lattice,
    /// Clockwise from N where there are letters. A triangle's are for one that points down.
    pub cells: &'static [Offset],
}

const fn square(suffix: &'static str, name: &'static str, cells: &'static [Offset]) -> Neighbourhood {
    Neighbourhood { suffix, name, lattice: Lattice::Square, cells }
}

const fn hexagonal(suffix: &'static str, name: &'static str, cells: &'static [Offset]) -> Neighbourhood {
    Neighbourhood { suffix, name, lattice: Lattice::Hexagonal, cells }
}

const fn triangular(suffix: &'static str, name: &'static str, cells: &'static [Offset]) -> Neighbourhood {
    Neighbourhood { suffix, name, lattice: Lattice::Triangular, cells }
}

impl Neighbourhood {
    pub const MOORE: &Self =
        &square("", "Moore", &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]);
    pub const VON_NEUMANN: &Self = &square("V", "von Neumann", &[(0, -1), (1, 0), (0, 1), (-1, 0)]);
    pub const HEXAGONAL: &Self =
        &hexagonal("H", "hexagonal", &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]);

    /// Every neighbourhood. The first of each lattice is its usual one.
    #[rustfmt::skip]
    pub const ALL: [&Self; 11] = [
        Self::MOORE,
        Self::VON_NEUMANN,
        Self::HEXAGONAL,
        &hexagonal("HT", "hexagonal tripod", &[(0, -1), (-1, 0), (1, 1)]),
        &triangular("L", "triangular", &[
            (-2, -1), (-1, -1), (0, -1), (1, -1), (2, -1),
            (-2, 0), (-1, 0), (1, 0), (2, 0),
            (-1, 1), (0, 1), (1, 1),
        ]),
        &triangular("LE", "triangular edges", &[(0, -1), (-1, 0), (1, 0)]),
        &triangular("LV", "triangular vertices", &[
            (-2, -1), (-1, -1), (1, -1), (2, -1), (-2, 0), (2, 0), (-1, 1), (0, 1), (1, 1),
        ]),
        &triangular("LI", "triangular inner", &[(-2, -1), (0, -1), (2, -1), (-1, 0), (1, 0), (0, 1)]),
        &triangular("LO", "triangular outer", &[(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)]),
        &triangular("LB", "triangular biohazard", &[
            (-1, -1), (0, -1), (1, -1), (-2, 0), (-1, 0), (1, 0), (2, 0), (-1, 1), (1, 1),
        ]),
        &triangular("LR", "triangular radiation", &[(-2, -1), (2, -1), (0, 1)]),
    ];

    /// All the cells that touch a cell of this lattice.
    pub fn usual(lattice: Lattice) -> &'static Self {
        Self::ALL.into_iter().find(|known| known.lattice == lattice).expect("every lattice has one")
    }

    /// The rule that counts these cells, given whether each count gives birth and whether it gives survival.
    pub fn rule_string(&self, accepts: [impl Fn(i64) -> bool; 2], states: u16) -> String {
        let [birth, survival] = accepts.map(|accepts| -> String {
            let counts = (0..=self.cells.len() as i64).zip(COUNTS.chars());
            counts.filter_map(|(count, symbol)| accepts(count).then_some(symbol)).collect()
        });
        format!("B{birth}/S{survival}/{states}{}", self.suffix)
    }

    pub(super) fn letters(&self) -> Option<&'static Letters> {
        match self.suffix {
            "" => Some(&hensel::SQUARE),
            "H" => Some(&hensel::HEXAGONAL),
            _ => None,
        }
    }

    /// The number whose bit i says whether the ith of the cells is alive.
    pub(super) fn arrangement(&self, alive: impl Fn(Offset) -> bool) -> u16 {
        self.cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u16::from(alive(cell)))
    }
}
