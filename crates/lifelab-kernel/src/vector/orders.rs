//! The shuffles that compress and expand halves of lanes, for back ends that have no instruction for it.

/// For each set of chosen halves, where each of `N` entries comes from. A half has one entry, or one for each of its bytes.
pub struct Orders<const N: usize, const SETS: usize> {
    compress: [[u8; N]; SETS],
    expand: [[u8; N]; SETS],
}

impl<const N: usize, const SETS: usize> Orders<N, SETS> {
    pub const fn new() -> Self {
        let (mut orders, mut index) = (Self { compress: [[0; N]; SETS], expand: [[0; N]; SETS] }, 0);
        let per_half = N / SETS.ilog2() as usize;
        while index < SETS * N {
            let (chosen, entry) = (index / N, index % N);
            let chosen_before = (chosen & ((1 << (entry / per_half)) - 1)).count_ones() as usize;
            let packed = chosen_before * per_half + entry % per_half;
            // A half that is not chosen has the place of the next that is, which then overwrites it.
            (orders.compress[chosen][packed], orders.expand[chosen][entry]) = (entry as u8, packed as u8);
            index += 1;
        }
        orders
    }

    #[inline(always)]
    pub fn compress(&self, chosen: u32) -> &[u8; N] {
        &self.compress[chosen as usize % SETS]
    }

    #[inline(always)]
    pub fn expand(&self, chosen: u32) -> &[u8; N] {
        &self.expand[chosen as usize % SETS]
    }
}
