//! Tests in which the GPU drops part of its work and reports no error, as it can on Metal.

use std::cell::Cell;

use lifelab_engines::{EngineKind, Options, World, WorldError};
use lifelab_model::{Pattern, Point, Snapshot};

use crate::{Tuning, Wgpu};

/// What becomes of an upload, a dispatch or a copy.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Skipped,
    HalfDone,
    /// It is half done, and the rest of its submission is skipped.
    Aborted,
}

thread_local! {
    /// A fault, and the number of commands that are done whole before it.
    static PLANNED: Cell<Option<(Fault, u32)>> = const { Cell::new(None) };
    static IS_ABORTED: Cell<bool> = const { Cell::new(false) };
}

/// How much of a command of this size the GPU is to do.
pub fn done(size: u64) -> u64 {
    match PLANNED.take() {
        None if IS_ABORTED.get() => 0,
        None => size,
        Some((Fault::Skipped, 0)) => 0,
        Some((fault, 0)) => {
            IS_ABORTED.set(fault == Fault::Aborted);
            size / 2
        }
        Some((fault, before)) => {
            PLANNED.set(Some((fault, before - 1)));
            size
        }
    }
}

pub fn end_submission() {
    IS_ABORTED.set(false);
}

/// Steps, counts, edits and reads a world, and holds all that it says to the dense engine. `arm` is called once the
/// GPU has been checked. The GPU's error is returned, if there is one.
fn exercise(arm: impl FnOnce()) -> Result<(), WorldError> {
    static GPU: Wgpu = Wgpu::new(Tuning { brick_rows: Some(2), buffer_bytes: Some(1 << 15) });
    let cells = (0..40_000i64).map(|index| (index * index % 251 - 125, index * 7 % 499 - 250, 1));
    let start = Snapshot { space: "T252,500".parse().unwrap(), ..Snapshot::new(Pattern::from_cells(cells)) };
    let on = |engine| Options { engine: Some(engine), gpu: Some(&GPU), ..Options::default() };
    let mut world = World::new(start.clone(), on(EngineKind::Gpu))?;
    let mut dense = World::new(start, on(EngineKind::Dense))?;
    for world in [&mut world, &mut dense] {
        world.set_state(&Point::new(0, 0), 1)?;
    }
    let start = dense.snapshot();
    arm();
    // The last step brings out a loss that the reads before it met.
    for generations in [16, 1] {
        let stepped = world.step(generations);
        match stepped {
            Ok(()) => dense.step(generations)?,
            Err(_) => dense = World::new(start.clone(), on(EngineKind::Dense))?,
        }
        let state = |world: &World| (world.population(), world.bounding_box(), world.snapshot());
        assert!(state(&world) == state(&dense));
        stepped?;
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn whichever_command_is_cut_short_the_cells_are_right_and_the_gpu_is_given_up() {
    exercise(|| {}).unwrap();
    for fault in [Fault::Skipped, Fault::HalfDone, Fault::Aborted] {
        let mut noticed = 0;
        for before in 0.. {
            let ended = exercise(|| PLANNED.set(Some((fault, before))));
            if PLANNED.take().is_some() {
                ended.unwrap();
                break;
            }
            if let Err(error) = ended {
                assert!(error.to_string().contains("did not finish"), "{fault:?} after {before}: {error}");
                noticed += 1;
            }
        }
        // A fault in the last reads has no later step to report it, and half of a copy may be all that changed.
        assert!(noticed > 50, "{fault:?} was noticed {noticed} times");
    }
}
