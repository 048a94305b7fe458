//! The GPU engine of lifelab, on wgpu's compute shaders.
//!
//! Give a world [`SYSTEM`] as its [`Options::gpu`](lifelab_engines::Options::gpu). It then moves a long run of a
//! large grid to the GPU, or starts there if [`EngineKind::Gpu`](lifelab_engines::EngineKind::Gpu) is named.
//!
//! Reading and writing the GPU's memory takes as long as eight generations, so each *pass* over the grid takes
//! sixteen. A thread keeps a *brick* of cells in its registers, 256 wide and up to 16 high. Its cells are interleaved
//! over eight words a row, so that stepping needs hardly any shifts. A workgroup is a stack of bricks that exchange
//! their outermost rows. The sixteen cells round the stack's edge are a margin, which is wrong after the pass. The
//! neighbouring stacks compute those cells.

#![forbid(unsafe_code)]

mod device;
#[cfg(test)]
mod faults;
mod formula;
mod grid;
mod layout;
mod queue;
mod shader;

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, OnceLock},
};

use lifelab_engines::gpu::{Gpu, GpuError, GpuGrid, GridRequest};

use crate::{device::Device, grid::Grid};

/// The machine's fastest GPU.
pub static SYSTEM: Wgpu = Wgpu::new(Tuning::AUTOMATIC);

/// How a grid is laid out, where that is not to follow from the GPU. None of it changes the cells.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The height of a thread's brick: 2, 4, 8 or 16.
    pub brick_rows: Option<u32>,
    /// The most bytes in one buffer.
    pub buffer_bytes: Option<u64>,
}

impl Tuning {
    /// Whatever suits the GPU.
    pub const AUTOMATIC: Self = Self { brick_rows: None, buffer_bytes: None };
}

/// A GPU, which is opened when it is first needed.
#[derive(Debug)]
pub struct Wgpu {
    tuning: Tuning,
    device: AssertUnwindSafe<OnceLock<Result<Arc<Device>, GpuError>>>,
}

impl Wgpu {
    /// Another connection to the GPU that [`SYSTEM`] uses.
    pub const fn new(tuning: Tuning) -> Self {
        Self { tuning, device: AssertUnwindSafe(OnceLock::new()) }
    }

    /// The GPU's name, if it has been opened. It ends in "(software)" if the processor emulates it.
    pub fn name(&self) -> Option<String> {
        let device = self.device.get()?.as_ref().ok()?;
        Some(device.info.name.clone() + if device.is_software() { " (software)" } else { "" })
    }

    /// Gives up the GPU and all that is on it, as a driver's reset would.
    pub fn disconnect(&self) {
        if let Some(Ok(device)) = self.device.get() {
            device.device.destroy();
        }
    }

    fn open(&self) -> Result<Arc<Device>, GpuError> {
        self.device.get_or_init(|| Device::open().map(Arc::new)).clone()
    }
}

impl Gpu for Wgpu {
    fn is_real(&self) -> bool {
        self.open().is_ok_and(|device| !device.is_software())
    }

    fn main_memory(&self, request: &GridRequest<'_>) -> Result<u64, GpuError> {
        Grid::main_memory(&*self.open()?, request, self.tuning)
    }

    fn test_size(&self, request: &GridRequest<'_>) -> Result<(u64, u64), GpuError> {
        Grid::test_size(&*self.open()?, request, self.tuning)
    }

    fn grid(&self, request: &GridRequest<'_>) -> Result<Box<dyn GpuGrid>, GpuError> {
        Ok(Box::new(Grid::new(self.open()?, request, self.tuning)?))
    }
}
