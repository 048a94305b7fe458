//! The numbered random soups of a census.

use lifelab_engines::Universe;
use lifelab_kernel::SingleWindow;
use lifelab_model::pattern::set_bits;
use rand_xoshiro::{
    SplitMix64, Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::Plan;

/// A symmetry of soups, by apgsearch's name: the group, its mirrors, and the number of cells at its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    name: &'static str,
    /// How each side is doubled: not at all (0), about a cell (1) or about an edge (2).
    centre: [i64; 2],
    generators: &'static [Turn],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Turn {
    Half,
    Quarter,
    MirrorRows,
    Diagonal,
}

impl Symmetry {
    /// No symmetry.
    pub const C1: Self = Self::new("C1", [0, 0], &[]);

    /// Every symmetry.
    pub const ALL: [Self; 16] = {
        use Turn::{Diagonal, Half, MirrorRows, Quarter};
        [
            Self::C1,
            Self::new("C2_1", [1, 1], &[Half]),
            Self::new("C2_2", [1, 2], &[Half]),
            Self::new("C2_4", [2, 2], &[Half]),
            Self::new("C4_1", [1, 1], &[Quarter]),
            Self::new("C4_4", [2, 2], &[Quarter]),
            Self::new("D2_+1", [0, 1], &[MirrorRows]),
            Self::new("D2_+2", [0, 2], &[MirrorRows]),
            Self::new("D2_x", [0, 0], &[Diagonal]),
            Self::new("D4_+1", [1, 1], &[Half, MirrorRows]),
            Self::new("D4_+2", [1, 2], &[Half, MirrorRows]),
            Self::new("D4_+4", [2, 2], &[Half, MirrorRows]),
            Self::new("D4_x1", [1, 1], &[Half, Diagonal]),
            Self::new("D4_x4", [2, 2], &[Half, Diagonal]),
            Self::new("D8_1", [1, 1], &[Quarter, Diagonal]),
            Self::new("D8_4", [2, 2], &[Quarter, Diagonal]),
        ]
    };

    const fn new(name: &'static str, centre: [i64; 2], generators: &'static [Turn]) -> Self {
        Self { name, centre, generators }
    }

    /// Such as `C1` or `D4_+2`.
    pub fn name(self) -> &'static str {
        self.name
    }

    pub(super) fn needs_square(self) -> bool {
        self.generators.iter().any(|turn| matches!(turn, Turn::Quarter | Turn::Diagonal))
    }
}

impl Serialize for Symmetry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Symmetry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = Self::ALL.into_iter().find(|known| known.name == name);
        known.ok_or_else(|| Error::custom("no such symmetry"))
    }
}

/// The soups of one seed, size and symmetry. A number gives the same soup on every platform and in every release.
pub struct Soups {
    key: u64,
    pub size: [i64; 2],
    /// The sets of cells that live or die together, each on one random bit.
    orbits: Vec<Vec<[i64; 2]>>,
}

impl Soups {
    pub fn new(&Plan { seed, size: (width, height), symmetry, .. }: &Plan) -> Self {
        let sides = [width as i64, height as i64];
        let size = [0, 1].map(|axis| match symmetry.centre[axis] {
            0 => sides[axis],
            // A half turn only doubles the height, and the width just has to suit its centre.
            centre if axis == 0 && symmetry.generators == [Turn::Half] => sides[0] + (sides[0] + centre) % 2,
            centre => 2 * sides[axis] + centre - 2,
        });
        let [right, bottom] = size.map(|side| side - 1);
        let turned = |[x, y]: [i64; 2], turn: &Turn| match turn {
            Turn::Half => [right - x, bottom - y],
            Turn::Quarter => [right - y, x],
            Turn::MirrorRows => [x, bottom - y],
            Turn::Diagonal => [y, x],
        };
        let orbit = |first: [i64; 2]| {
            let (mut cells, mut done) = (vec![first], 0);
            while let Some(&cell) = cells.get(done) {
                for image in symmetry.generators.iter().map(|turn| turned(cell, turn)) {
                    if !cells.contains(&image) {
                        cells.push(image);
                    }
                }
                done += 1;
            }
            cells.iter().all(|cell| *cell >= first).then_some(cells)
        };
        let orbits = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])).filter_map(orbit).collect();
        Self { key: SplitMix64::seed_from_u64(seed).next_u64(), size, orbits }
    }

    /// Makes a soup all that a universe holds, and returns the position of its top-left cell. A small soup first takes as
    /// many generations in `window` as it can.
    pub(super) fn load(
        &self,
        number: u64,
        universe: &mut Universe,
        window: Option<SingleWindow>,
    ) -> [i64; 2] {
        // In the middle of a tile, a small soup wakes few others. An even corner keeps triangles as they are.
        let [left, top] = [0, 1].map(|axis| ((universe.tile_size()[axis] as i64 - self.size[axis]) / 2) & !1);
        let margins = self.size.map(|side| ((SingleWindow::SIDE as i64 - side) / 2) & !1);
        if let Some(window) = window.filter(|_| margins[0].min(margins[1]) > 0) {
            let mut rows = [0; SingleWindow::SIDE];
            self.cells(number).for_each(|[x, y]| rows[(y + margins[1]) as usize] |= 1 << (x + margins[0]));
            universe.clear(window.advance(&mut rows) as i64);
            universe.add_rows(left - margins[0], top - margins[1], &rows);
            return [left, top];
        }
        universe.clear(0);
        let height = self.size[1] as usize;
        let mut columns = vec![0; (self.size[0] as usize).div_ceil(64) * height];
        self.cells(number).for_each(|[x, y]| columns[x as usize / 64 * height + y as usize] |= 1 << (x % 64));
        for (column, x) in columns.chunks(height).zip((left..).step_by(64)) {
            column.chunks(64).zip((top..).step_by(64)).for_each(|(rows, y)| universe.add_rows(x, y, rows));
        }
        [left, top]
    }

    /// The live cells of a soup.
    pub fn cells(&self, number: u64) -> impl Iterator<Item = [i64; 2]> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.key.wrapping_add(number));
        self.orbits.chunks(64).flat_map(move |orbits| {
            set_bits(random.next_u64() >> (64 - orbits.len())).flat_map(|bit| &orbits[bit]).copied()
        })
    }
}
