//! The unit in which cells are exchanged: a 64×64 square of bit planes.

use std::sync::Arc;

use lifelab_kernel::Isa;

/// The side of a [`Block`], in cells.
pub const BLOCK_SIDE: usize = 64;

/// One bit of the state of each cell in a block. The cell (x, y) is bit x of word y.
pub type Plane = [u64; BLOCK_SIDE];

/// A square of cells, at least one of them not in state 0. Plane p holds bit p of each state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block(Arc<[Plane]>);

impl Block {
    /// The block with these planes, lowest first, or `None` if it would be empty. At most 8 are kept.
    pub fn new(planes: &[Plane]) -> Option<Self> {
        let top = planes.iter().take(8).rposition(|plane| plane.iter().any(|&row| row != 0))?;
        Some(Self(planes[..=top].into()))
    }

    /// The planes, lowest first. The last is never empty, and those above it are left out.
    pub fn planes(&self) -> &[Plane] {
        &self.0
    }

    /// The cells of row `y` that are not in state 0.
    #[inline]
    pub fn occupied(&self, y: usize) -> u64 {
        self.0.iter().fold(0, |row, plane| row | plane[y])
    }

    /// The state of a cell.
    #[inline]
    pub fn state(&self, x: usize, y: usize) -> u8 {
        self.0.iter().rev().fold(0, |state, plane| state << 1 | (plane[y] >> x & 1) as u8)
    }

    /// The number of cells not in state 0.
    pub fn population(&self) -> u64 {
        count_cells(Isa::best(), &occupied(&self.0)).into()
    }

    /// The highest state of any cell.
    pub fn highest_state(&self) -> u8 {
        if self.0.len() == 1 {
            return 1;
        }
        let mut leaders = [u64::MAX; BLOCK_SIDE];
        self.0.iter().rev().fold(0, |state, plane| {
            let ahead: Plane = std::array::from_fn(|y| leaders[y] & plane[y]);
            let any = ahead != [0; BLOCK_SIDE];
            if any {
                leaders = ahead;
            }
            state << 1 | u8::from(any)
        })
    }

    /// The column, row and state of each cell not in state 0, row by row.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, u8)> {
        (0..BLOCK_SIDE).flat_map(move |y| set_bits(self.occupied(y)).map(move |x| (x, y, self.state(x, y))))
    }

    /// Whether something else holds the cells too.
    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

/// The cells that are not in state 0.
#[inline]
pub fn occupied(planes: &[Plane]) -> Plane {
    let mut rows = [0; BLOCK_SIDE];
    planes.iter().for_each(|plane| rows.iter_mut().zip(plane).for_each(|(row, bits)| *row |= bits));
    rows
}

/// The number of set bits. Counting them takes one instruction a word only in code for a known processor.
#[inline]
pub fn count_cells(isa: Isa, words: &[u64]) -> u32 {
    isa.run(
        #[inline(always)]
        || words.iter().map(|word| word.count_ones()).sum(),
    )
}

/// The positions of the set bits of `word`, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}
