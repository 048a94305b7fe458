//! The tests of the command through its binary, a module a topic.

mod analysis;
mod batch;
mod bench;
mod check;
mod checkpoints;
mod classroom;
mod convert;
mod dynamics;
mod errors;
mod experiment_plots;
mod explore;
#[cfg(target_os = "linux")]
mod file_systems;
#[cfg(feature = "gpu")]
mod gpu;
mod launchers;
mod lessons;
mod library;
mod limits;
mod manual;
#[cfg(unix)]
mod mishaps;
#[cfg(feature = "mpi")]
mod mpi;
mod outputs;
mod pictures;
#[cfg(unix)]
mod play;
#[cfg(unix)]
mod programs;
mod released;
mod rules;
mod run;
mod sandbox;
#[cfg(unix)]
mod signals;
#[cfg(all(feature = "app", target_os = "linux"))]
mod window;
