//! What the engines use of the machine: its threads, its memory, a GPU, and the other ranks of a cluster.

pub mod cluster;
pub mod gpu;
pub mod memory;
mod threads;

use std::sync::{Arc, OnceLock};

use lifelab_kernel::Isa;

pub(crate) use threads::Threads;

/// One world's access to the machine. The thread pool and the account of memory behind it belong to the process.
pub(crate) struct Runtime {
    pub isa: Isa,
    pub threads: Arc<Threads>,
    pub memory: memory::Quota,
    pub cluster: Option<&'static cluster::Cluster>,
    pub gpu: Option<&'static dyn gpu::Gpu>,
    /// Whether the GPU gave the processor's cells on a test grid, once that has been tried.
    pub gpu_check: OnceLock<Result<(), gpu::GpuError>>,
}
