//! What the engines use of the machine: its threads, its memory, a GPU, and the other ranks of a cluster.

pub mod cluster;
pub mod gpu;
pub mod memory;
mod threads;

pub(crate) use threads::Threads;
