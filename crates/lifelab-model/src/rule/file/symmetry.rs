//! A table's neighbourhoods, and the symmetries under which its lines also hold.

use crate::{Lattice, rule::Offset};

pub(super) struct Layout {
    pub name: &'static str,
    pub lattice: Lattice,
    /// The centre, then its neighbours clockwise from N.
    pub cells: &'static [Offset],
    /// Its symmetries besides `none` and `permute`.
    symmetries: &'static [(&'static str, Symmetry)],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// The neighbours may be turned to this many positions, and perhaps mirrored left to right.
    Rigid { rotations: usize, mirrored: bool },
    /// The neighbours may be in any order.
    Permute,
}

const fn turned(rotations: usize) -> Symmetry {
    Symmetry::Rigid { rotations, mirrored: false }
}

const fn mirrored(rotations: usize) -> Symmetry {
    Symmetry::Rigid { rotations, mirrored: true }
}

pub(super) const LAYOUTS: [Layout; 4] = [
    Layout {
        name: "vonNeumann",
        lattice: Lattice::Square,
        cells: &[(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &[
            ("rotate4", turned(4)),
            ("rotate4reflect", mirrored(4)),
            ("reflect_horizontal", mirrored(1)),
        ],
    },
    Layout {
        name: "Moore",
        lattice: Lattice::Square,
        cells: &[(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate4", turned(4)),
            ("rotate4reflect", mirrored(4)),
            ("rotate8", turned(8)),
            ("rotate8reflect", mirrored(8)),
            ("reflect_horizontal", mirrored(1)),
        ],
    },
    Layout {
        name: "hexagonal",
        lattice: Lattice::Hexagonal,
        cells: &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate2", turned(2)),
            ("rotate3", turned(3)),
            ("rotate6", turned(6)),
            ("rotate6reflect", mirrored(6)),
        ],
    },
    Layout {
        name: "oneDimensional",
        lattice: Lattice::Square,
        cells: &[(0, 0), (-1, 0), (1, 0)],
        symmetries: &[("reflect", turned(2))],
    },
];

impl Layout {
    pub fn symmetries(&self) -> impl Iterator<Item = (&'static str, Symmetry)> {
        [("none", turned(1)), ("permute", Symmetry::Permute)]
            .into_iter()
            .chain(self.symmetries.iter().copied())
    }
}

impl Symmetry {
    /// The distinct images of a centre and its ring of neighbours. Permutations are too many to list.
    pub fn images<T: Copy + Ord>(self, cells: &[T]) -> Vec<Vec<T>> {
        let Self::Rigid { rotations, mirrored } = self else { return vec![cells.to_vec()] };
        let mut images = Vec::new();
        let mut image = cells.to_vec();
        for _ in 0..=u8::from(mirrored) {
            for _ in 0..rotations {
                image[1..].rotate_left((cells.len() - 1) / rotations);
                images.push(image.clone());
            }
            image[2..].reverse();
        }
        images.sort();
        images.dedup();
        images
    }
}
