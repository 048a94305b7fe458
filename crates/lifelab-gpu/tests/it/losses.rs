//! Choosing the GPU, and losing it.

use lifelab_core::{
    BigUint, Budget, EngineKind, Options, Snapshot, World, WorldError,
    gpu::{Gpu, GpuError, GpuGrid, GridRequest},
};
use lifelab_gpu::{Tuning, Wgpu};

use crate::{
    agreement::{on, on_gpu, state},
    random_rules::{Random, parse},
};

/// It alternates, so a replay from the wrong parity would show, and it never comes to rest.
fn restless(grid: &str) -> Snapshot {
    let start = Random::new(1).soup(&parse("B026/S1"), grid.parse().unwrap(), 0);
    Snapshot { generation: 1u8.into(), ..start }
}

fn dense_at(start: &Snapshot, generation: &BigUint) -> World {
    let mut world = World::new(start.clone(), on(EngineKind::Dense)).unwrap();
    world.advance(generation, Budget::UNLIMITED).unwrap();
    world
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn a_gpu_that_was_asked_for_and_is_lost_is_an_error_at_the_last_good_state() {
    static GPU: Wgpu = Wgpu::new(Tuning::AUTOMATIC);
    let start = restless("T100,80");
    let mut world = World::new(start.clone(), on_gpu(&GPU)).unwrap();
    world.step(41).unwrap();
    GPU.disconnect();
    assert!(state(&world) == state(&dense_at(&start, &42u8.into())));
    let error = world.step(5).unwrap_err();
    assert!(matches!(&error, WorldError::Gpu(_)) && error.to_string().contains("was lost"), "{error}");
    assert_eq!(world.snapshot(), start);
    assert!(matches!(World::new(start, on_gpu(&GPU)), Err(WorldError::Gpu(_))));
}

/// Whatever adapter there is, passed off as a real GPU or as an emulated one.
#[derive(Debug)]
struct Posing(Wgpu, bool);

impl Gpu for Posing {
    fn is_real(&self) -> bool {
        self.1
    }

    fn main_memory(&self, request: &GridRequest<'_>) -> Result<u64, GpuError> {
        self.0.main_memory(request)
    }

    fn grid(&self, request: &GridRequest<'_>) -> Result<Box<dyn GpuGrid>, GpuError> {
        self.0.grid(request)
    }
}

/// Works toward a far target until the world is on the GPU, for two modelled seconds at most.
fn run_long(start: &Snapshot, gpu: &'static dyn Gpu, memory: Option<u64>) -> World {
    let options = Options { gpu: Some(gpu), threads: Some(1), memory, ..Options::default() };
    let mut world = World::new(start.clone(), options).unwrap();
    for _ in 0..200 {
        if world.engine() != EngineKind::Gpu {
            world.advance(&1_000_000_000u32.into(), Budget::milliseconds(10)).unwrap();
        }
    }
    world
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn a_long_run_moves_to_the_gpu_and_goes_on_without_it_when_it_is_lost() {
    static GPU: Posing = Posing(Wgpu::new(Tuning::AUTOMATIC), true);
    let start = restless("T1400,1400");
    let mut world = run_long(&start, &GPU, None);
    world.step(17).unwrap();
    assert_eq!(world.engine(), EngineKind::Gpu);
    GPU.0.disconnect();
    world.step(30).unwrap();
    assert_eq!(world.engine(), EngineKind::Dense);
    assert!(state(&world) == state(&dense_at(&start, world.generation())));
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn a_gpu_that_gives_wrong_cells_is_never_trusted() {
    /// It joins the edges of the wrong grids, and reports no error.
    #[derive(Debug)]
    struct Miscompiling(Wgpu);

    impl Gpu for Miscompiling {
        fn is_real(&self) -> bool {
            true
        }

        fn grid(&self, request: &GridRequest<'_>) -> Result<Box<dyn GpuGrid>, GpuError> {
            self.0.grid(&GridRequest { wraps: !request.wraps, ..*request })
        }
    }

    static GPU: Miscompiling = Miscompiling(Wgpu::new(Tuning::AUTOMATIC));
    let start = restless("T1400,1400");
    let world = run_long(&start, &GPU, None);
    assert!(GPU.0.name().is_some() && world.engine() != EngineKind::Gpu);
    assert!(state(&world) == state(&dense_at(&start, world.generation())));
    let error = World::new(start, Options { gpu: Some(&GPU), ..on(EngineKind::Gpu) }).err().unwrap();
    assert!(error.to_string().contains("other cells than the processor"), "{error}");
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn the_gpus_share_of_main_memory_counts_against_the_cap() {
    static GPU: Posing = Posing(Wgpu::new(Tuning::AUTOMATIC), true);
    let start = restless("T1400,1400");
    let needed = |options: Options| match World::new(start.clone(), Options { memory: Some(1), ..options }) {
        Err(WorldError::Memory(shortage)) => shortage.needed,
        _ => panic!("the cap was ignored"),
    };
    let (dense, with_gpu) = (needed(on(EngineKind::Dense)), needed(on_gpu(&GPU.0)));
    // Any GPU has the grid in passing twice, and one that shares main memory has it three times more.
    let copies = if GPU.0.name().unwrap().ends_with("(software)") { 5 } else { 2 };
    assert!(with_gpu >= dense + copies * 1400 * 1400 / 8, "{with_gpu} and {dense}");
    assert_ne!(run_long(&start, &GPU, Some(with_gpu - 1)).engine(), EngineKind::Gpu);
    assert_eq!(run_long(&start, &GPU, Some(with_gpu)).engine(), EngineKind::Gpu);
}

#[test]
fn an_emulated_gpu_is_never_chosen() {
    static GPU: Posing = Posing(Wgpu::new(Tuning::AUTOMATIC), false);
    assert_ne!(run_long(&restless("T1400,1400"), &GPU, None).engine(), EngineKind::Gpu);
    assert_eq!(GPU.0.name(), None);
}

#[test]
fn small_and_short_runs_never_touch_the_driver() {
    #[derive(Debug)]
    struct Untouchable;

    impl Gpu for Untouchable {
        fn is_real(&self) -> bool {
            panic!("the driver was touched")
        }

        fn grid(&self, _: &GridRequest<'_>) -> Result<Box<dyn GpuGrid>, GpuError> {
            panic!("the driver was touched")
        }
    }

    for (grid, generations) in [("T1400,1400", 2000), ("T200,200", 1_000_000)] {
        let options = Options { gpu: Some(&Untouchable), ..Options::default() };
        let mut world = World::new(restless(grid), options).unwrap();
        world.step(generations).unwrap();
        assert_eq!(*world.generation(), (generations + 1).into());
    }
}
