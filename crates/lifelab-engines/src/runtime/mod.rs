//! What the engines use of the machine.

pub mod memory;
