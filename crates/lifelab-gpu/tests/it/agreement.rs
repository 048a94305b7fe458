use lifelab_core::{
    BigUint, Budget, EngineKind, Options, Pattern, Point, Rect, Rule, Snapshot, Space, World, WorldError,
    analysis::Watch, space::Topology,
};
use lifelab_gpu::{SYSTEM, Tuning, Wgpu};

use crate::random_rules::{Family, Random, parse};

pub fn on_gpu(gpu: &'static Wgpu) -> Options {
    Options { engine: Some(EngineKind::Gpu), gpu: Some(gpu), ..Options::default() }
}

pub fn on(engine: EngineKind) -> Options {
    Options { engine: Some(engine), ..Options::default() }
}

pub fn state(world: &World) -> (Pattern, BigUint, Option<Rect>) {
    (world.pattern(), world.population(), world.bounding_box())
}

fn assert_agrees(start: &Snapshot, gpu: &'static Wgpu, judge: EngineKind, steps: &[u64]) {
    let mut worlds = [on_gpu(gpu), on(judge)].map(|options| World::new(start.clone(), options).unwrap());
    for &generations in steps {
        worlds.iter_mut().for_each(|world| world.step(generations).unwrap());
        assert!(
            state(&worlds[0]) == state(&worlds[1]),
            "{} at {}",
            start.rule_string(),
            worlds[0].generation()
        );
    }
}

fn grid(rule: &Rule, (width, height): (u64, u64), topology: Topology) -> Space {
    let spaces = [(width, height), (width.next_multiple_of(2), height.next_multiple_of(2))]
        .map(|(width, height)| Space::finite(width, height, topology).unwrap());
    spaces.into_iter().find(|space| rule.check_space(space).is_ok()).unwrap()
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn random_rules_of_the_bit_plane_kernel_match_the_reference() {
    let mut random = Random::new(1);
    let families = Family::ALL.into_iter().take_while(|family| !matches!(family, Family::LargerThanLife));
    for family in families {
        for topology in [Topology::Torus, Topology::Dead] {
            let start = loop {
                let rule = random.rule(family);
                let space = grid(&rule, (random.between(3, 60), random.between(3, 40)), topology);
                let start =
                    Snapshot { generation: random.between(0, 1).into(), ..random.soup(&rule, space, 0) };
                if !matches!(
                    World::new(start.clone(), on_gpu(&SYSTEM)),
                    Err(WorldError::UnsuitableEngine { .. })
                ) {
                    break start;
                }
            };
            assert_agrees(&start, &SYSTEM, EngineKind::Reference, &[0, 1, 19]);
        }
    }
}

/// Sides that are shorter than a margin, and those at which a brick, a stack or a block is just full.
#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn awkward_sizes_match_the_dense_engine() {
    let (mut random, life) = (Random::new(2), parse("B3/S23"));
    let sides = [1, 2, 5, 15, 16, 17, 64, 191, 192, 193, 208, 209, 223, 224, 225, 240, 416, 449];
    for topology in [Topology::Torus, Topology::Dead] {
        for side in sides {
            for size in [(side, random.pick(&sides)), (random.pick(&sides), side)] {
                let start = random.soup(&life, grid(&life, size, topology), 0);
                assert_agrees(&start, &SYSTEM, EngineKind::Dense, &[3, 48]);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn grids_in_several_buffers_and_of_tall_bricks_match_the_dense_engine() {
    static SMALL_BUFFERS: Wgpu = Wgpu::new(Tuning { brick_rows: Some(4), buffer_bytes: Some(1 << 17) });
    static TALL_BRICKS: Wgpu = Wgpu::new(Tuning { brick_rows: Some(16), buffer_bytes: None });
    let mut random = Random::new(3);
    for (gpu, rule, topology, size) in [
        (&SMALL_BUFFERS, "B3/S23", Topology::Torus, (700, 2817)),
        (&SMALL_BUFFERS, "B36/S23", Topology::Dead, (700, 2817)),
        (&SMALL_BUFFERS, "LifeHistory", Topology::Torus, (500, 1001)),
        (&SMALL_BUFFERS, "B4/S345L", Topology::Dead, (700, 2000)),
        (&TALL_BRICKS, "B3/S23", Topology::Dead, (500, 4100)),
    ] {
        let rule = parse(rule);
        assert_agrees(&random.soup(&rule, grid(&rule, size, topology), 0), gpu, EngineKind::Dense, &[1, 35]);
    }
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn a_rule_of_256_states_matches_the_dense_engine() {
    let rule = parse("B2/S34/C256");
    let start = Random::new(4).soup(&rule, "T90,70".parse().unwrap(), 0);
    assert_agrees(&start, &SYSTEM, EngineKind::Dense, &[1, 300]);
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn cells_can_be_set_between_steps() {
    let start = Random::new(5).soup(&parse("B3/S23"), "T300,90".parse().unwrap(), 0);
    let [found, expected] = [on_gpu(&SYSTEM), on(EngineKind::Dense)].map(|options| {
        let mut world = World::new(start.clone(), options).unwrap();
        let edit = |round: i32| {
            (-40..40).for_each(|x| world.set_state(&Point::new(x, round), (round % 2) as u8).unwrap());
            let edited = state(&world);
            world.step(7).unwrap();
            (edited, state(&world), world.state(&Point::new(3, round)))
        };
        (0..3).map(edit).collect::<Vec<_>>()
    });
    assert!(found == expected);
}

#[test]
#[ignore = "needs a GPU, or Mesa's software Vulkan"]
fn verdicts_are_those_of_the_dense_engine() {
    for seed in 0..4 {
        let start = Random::new(seed).soup(&parse("B3/S23"), "T12,12".parse().unwrap(), 0);
        let [found, expected] = [on_gpu(&SYSTEM), on(EngineKind::Dense)].map(|options| {
            let mut watch = Watch::new(start.clone(), options, 5000u32.into()).unwrap();
            watch.advance(Budget::UNLIMITED).unwrap();
            let (world, outcome) = watch.finish();
            (state(&world), outcome.unwrap())
        });
        assert_eq!(found, expected);
    }
}
