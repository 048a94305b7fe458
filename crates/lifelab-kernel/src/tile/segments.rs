//! Which parts of a tile are awake, and which a change wakes.
//!
//! A tile of the bit-plane kernel is two *strips* side by side, and a strip is a column of 30 *segments*, each as high as
//! the margin. Other kernels always step a whole tile.

/// Bit `32 × strip + 1 + segment` for each segment. The spare bit at each end of a strip stands for the nearest segment
/// of the tile above or below.
pub type Segments = u64;

/// The segments in a strip.
pub(super) const PER_STRIP: usize = 30;

pub(super) const ABOVE: Segments = 1 << 32 | 1;
pub(super) const BELOW: Segments = ABOVE << (PER_STRIP + 1);

/// The whole tile.
pub const ALL: Segments = !(ABOVE | BELOW);

/// The segments that a visit changed in their western margin, anywhere, and in their eastern margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes(pub(super) [Segments; 3]);

impl Changes {
    /// For a kernel with no segments. It is given for the tile's top margin, its whole and its bottom margin whether there
    /// are changes in their western margin, anywhere, and in their eastern margin.
    pub(super) fn of_whole_tile(found: [[bool; 3]; 3]) -> Self {
        let column = |x: usize| {
            found.iter().zip([1, 2, PER_STRIP]).map(|(row, bit)| u64::from(row[x]) << bit).sum::<u64>()
        };
        Self([column(0), column(1), column(2) << 32])
    }

    /// The segments that changed.
    #[inline(always)]
    pub fn segments(self) -> Segments {
        self.0[1]
    }

    /// The segments whose windows hold a change, in the tile at each entry of [`Links`](super::Links).
    #[inline(always)]
    pub fn by_neighbour(self) -> [[Segments; 3]; 3] {
        let [west, any, east] = self.0;
        let [west, own, east] = [west << 32, west >> 32 | any | east << 32, east >> 32];
        let [west, own, east] = [with_margins(west), with_margins(own), with_margins(east)];
        [
            [(west & ABOVE) << PER_STRIP, (own & ABOVE) << PER_STRIP, (east & ABOVE) << PER_STRIP],
            [west & ALL, own & ALL, east & ALL],
            [(west & BELOW) >> PER_STRIP, (own & BELOW) >> PER_STRIP, (east & BELOW) >> PER_STRIP],
        ]
    }
}

/// Some segments of a tile, and those above and below them.
#[inline(always)]
pub(super) fn with_margins(segments: Segments) -> Segments {
    segments | segments << 1 | segments >> 1
}
