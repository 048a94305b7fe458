//! A table's neighbourhoods, and the symmetries under which its lines also hold.

use crate::{Lattice, rule::Offset};

pub(super) struct Layout {
    pub name: &'static str,
    pub lattice: Lattice,
    /// The centre, then its neighbours clockwise from N.
    pub cells: &'static [Offset],
    /// Its symmetries besides `none` and `permute`.
    symmetries: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// The neighbours may be turned to this many positions, and perhaps mirrored left to right.
    Rigid { rotations: usize, mirrored: bool },
    /// The neighbours may be in any order.
    Permute,
}

pub(super) const LAYOUTS: [Layout; 4] = [
    Layout {
        name: "vonNeumann",
        lattice: Lattice::Square,
        cells: &[(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"],
    },
    Layout {
        name: "Moore",
        lattice: Lattice::Square,
        cells: &[(0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &["rotate4", "rotate4reflect", "rotate8", "rotate8reflect", "reflect_horizontal"],
    },
    Layout {
        name: "hexagonal",
        lattice: Lattice::Hexagonal,
        cells: &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    },
    Layout {
        name: "oneDimensional",
        lattice: Lattice::Square,
        cells: &[(0, 0), (-1, 0), (1, 0)],
        symmetries: &["reflect"],
    },
];

impl Layout {
    pub fn symmetries(&self) -> impl Iterator<Item = (&'static str, Symmetry)> {
        ["none", "permute"].iter().chain(self.symmetries).map(|&name| (name, Symmetry::named(name)))
    }
}

impl Symmetry {
    fn named(name: &str) -> Self {
        let rotations = name.trim_matches(|symbol: char| !symbol.is_ascii_digit()).parse().unwrap_or(1);
        match name {
            "permute" => Self::Permute,
            // In one dimension, this swaps the two neighbours.
            "reflect" => Self::Rigid { rotations: 2, mirrored: false },
            _ => Self::Rigid { rotations, mirrored: name.contains("reflect") },
        }
    }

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
