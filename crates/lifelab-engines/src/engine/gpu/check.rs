//! Checking a GPU against the processor, since a driver can compile a shader wrongly and report no error.

use lifelab_model::{Pattern, Point, Space};
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

use super::ALL_ROWS;
use crate::{
    engine::{Dense, Setup},
    runtime::gpu::{Gpu, GpuError, GridRequest},
};

/// Steps a small random grid with the shaders that `request` needs, and compares it with the dense engine's.
pub fn check(gpu: &dyn Gpu, request: GridRequest<'_>, setup: &Setup) -> Result<(), GpuError> {
    let size = gpu.test_size(&request)?;
    let space = Space::finite(size.0, size.1, setup.space.topology()).expect("a smaller grid is valid");
    let start = soup(size, setup.rule.states()).blocks(&Point::default()).expect("the grid is small");
    let mut dense = Dense::new(&Setup::new(setup.rule.clone(), space, setup.options, 1), &start);
    let mut grid = gpu.grid(&GridRequest { size, ..request })?;
    grid.write(&start)?;
    let mut generation = 0;
    // One step shows the rule before the soup can die out. The rest take whole passes from an odd generation.
    for target in [1, 34] {
        dense.step(target - generation, generation);
        while generation < target {
            generation += grid.advance(target - generation, generation % 2 == 1, u64::MAX)?;
        }
        let expected = dense.blocks();
        let population: u64 = expected.iter().map(|placed| placed.block.population()).sum();
        if grid.read(ALL_ROWS)? != expected || grid.statistics(false)?.population != population {
            return Err("on a test grid, the GPU gave other cells than the processor did".to_owned());
        }
    }
    Ok(())
}

/// A fill that gets denser from left to right, so that every count of neighbours occurs.
fn soup((width, height): (u64, u64), states: u16) -> Pattern {
    let mut random = SplitMix64::seed_from_u64(1);
    let mut cell = |x: u64| {
        // One number serves three draws, since this is done for up to two million cells at each start.
        let bits = random.next_u64();
        let is_filled = ((bits >> 32) * (width + 1)) >> 32 <= x;
        let state = if bits >> 16 & 7 == 0 { (((bits & 0xffff) * u64::from(states)) >> 16) as u8 } else { 1 };
        state * u8::from(is_filled)
    };
    let mut states = Vec::new();
    (0..height).for_each(|_| states.extend((0..width).map(&mut cell)));
    Pattern::from_states(&Point::default(), width as usize, &states)
}
