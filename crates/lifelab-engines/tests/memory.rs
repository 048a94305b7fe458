//! Worlds share one limit on memory. The limit belongs to the process, so these tests have a program of their own.

use std::sync::{Mutex, MutexGuard, PoisonError};

use lifelab_engines::{EngineKind, Options, World, WorldError, memory};
use lifelab_model::{
    Pattern, Point, Snapshot,
    pattern::{Amount, Combine, Fill},
};

#[global_allocator]
static ALLOCATOR: memory::CountingAllocator = memory::CountingAllocator;

const LIMIT: u64 = 8 << 20;

/// Sets the limit, and keeps the other tests waiting.
fn limited() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    memory::set_baseline();
    memory::set_limit(LIMIT);
    turn
}

fn on(engine: EngineKind) -> Options {
    Options { engine: Some(engine), threads: Some(1), ..Options::default() }
}

fn soup(side: u64) -> Snapshot {
    let fill = Fill { amount: Amount::Count(side * side / 3), seed: 1 };
    Snapshot::new(fill.pattern(&Point::default(), (side, side), None).unwrap())
}

fn scattered(cells: u64) -> Pattern {
    Fill { amount: Amount::Count(cells), seed: 1 }
        .pattern(&Point::default(), (1 << 20, 1 << 20), None)
        .unwrap()
}

/// A world that takes over half of the limit.
fn large_grid() -> Result<World, WorldError> {
    World::new(Snapshot { space: "T5600,5600".parse().unwrap(), ..soup(20) }, on(EngineKind::Dense))
}

#[test]
fn the_allocator_counts_what_any_thread_allocates_and_frees() {
    let _turn = limited();
    let allocate = || (0..1000).map(|_| vec![1u8; 1000]).collect::<Vec<_>>();
    let mut pieces = std::thread::spawn(allocate).join().unwrap();
    assert!((900_000..1_200_000).contains(&memory::used()), "{}", memory::used());
    pieces[0].reserve_exact(2_000_000);
    assert!((2_900_000..3_200_000).contains(&memory::used()), "{}", memory::used());
    assert_eq!(memory::available(Some(1000)), Some(1000));
    assert!(memory::available(None).unwrap() < LIMIT - 2_900_000);
    drop(pieces);
    assert!(memory::used() < 100_000);
}

#[test]
fn worlds_that_fit_alone_are_refused_together_but_a_small_one_never_is() {
    let _turn = limited();
    let first = large_grid().unwrap();
    assert!(matches!(large_grid(), Err(WorldError::Memory(shortage)) if shortage.limit == LIMIT));
    let ballast = std::hint::black_box(vec![0u8; LIMIT as usize]);
    for engine in [EngineKind::Tiles, EngineKind::HashLife, EngineKind::Reference, EngineKind::Sparse] {
        World::new(soup(16), on(engine)).unwrap().step(20).unwrap();
    }
    drop((first, ballast));
    large_grid().unwrap();
}

#[test]
fn a_world_is_refused_if_a_copy_of_its_thin_or_scattered_cells_would_not_fit() {
    let _turn = limited();
    let start = |engine, space: &str, pattern| {
        let start = Snapshot {
            rule: "B1/S".parse().unwrap(),
            space: space.parse().unwrap(),
            ..Snapshot::new(pattern)
        };
        World::new(start, Options { memory: Some(LIMIT), ..on(engine) })
    };
    assert!(start(EngineKind::Dense, "T300000,1", Pattern::default()).is_ok());
    assert!(matches!(
        start(EngineKind::Dense, "T700000,1", Pattern::default()),
        Err(WorldError::Memory { .. })
    ));
    assert!(start(EngineKind::Tiles, "", scattered(1200)).is_ok());
    assert!(matches!(start(EngineKind::Tiles, "", scattered(2500)), Err(WorldError::Memory { .. })));
}

#[test]
fn scattered_cells_are_cut_along_other_lines_in_little_memory() {
    let _turn = limited();
    let pattern = scattered(3000);
    let (before, mut most) = (memory::used(), 0);
    let leaf = &mut |_: &_| most = memory::used().max(most);
    pattern.fold_square(&Point::new(-1001, -1001), 16, leaf, &mut |_, _| ()).unwrap();
    assert!(most < before + 500_000, "{}", most - before);
}

#[test]
fn a_world_that_fits_only_once_can_be_edited_and_rewound() {
    let _turn = limited();
    let mut world = large_grid().unwrap();
    world.edit(|cells| cells.combined(&soup(30).pattern, Combine::Or)).unwrap();
    let edited = world.pattern();
    assert!(matches!(
        world.edit(|cells| cells.combined(&edited.translated(9000, 0), Combine::Or)),
        Err(WorldError::OffGrid { .. })
    ));
    assert!(world.pattern() == edited && edited != soup(20).pattern);
    let _ballast = std::hint::black_box(vec![0u8; LIMIT as usize]);
    world.rewind(soup(20).pattern, 0u8.into()).unwrap();
    assert!(world.pattern() == soup(20).pattern && world.engine() == EngineKind::Dense);
}

#[test]
fn a_refused_world_goes_on_once_memory_is_free() {
    let _turn = limited();
    let mut world = World::new(soup(1500), on(EngineKind::Tiles)).unwrap();
    let ballast = std::hint::black_box(vec![0u8; LIMIT as usize]);
    assert!(matches!(world.step(4), Err(WorldError::Memory(shortage)) if shortage.limit == LIMIT));
    drop(ballast);
    world.step(4).unwrap();
    let mut expected = World::new(soup(1500), on(EngineKind::Tiles)).unwrap();
    expected.step(4).unwrap();
    assert!(world.pattern() == expected.pattern());
}

#[test]
fn hashlife_gives_its_cache_to_other_worlds_and_keeps_its_cells() {
    let _turn = limited();
    let after = |world: &mut World| -> Pattern {
        world.step(1000).unwrap();
        assert!(memory::used() <= LIMIT + LIMIT / 16, "{}", memory::used());
        world.pattern()
    };
    let mut tiles = World::new(soup(700), on(EngineKind::Tiles)).unwrap();
    let expected = [after(&mut tiles), after(&mut tiles)];

    let mut first = World::new(soup(700), on(EngineKind::HashLife)).unwrap();
    first.step(1000).unwrap();
    assert!(memory::left() < LIMIT / 2);
    let grid = large_grid().unwrap();
    let mut second = World::new(soup(700), on(EngineKind::HashLife)).unwrap();
    assert!(after(&mut second) == expected[0] && first.pattern() == expected[0]);
    drop(grid);
    assert!(after(&mut first) == expected[1] && after(&mut second) == expected[1]);
}

#[test]
fn the_tiles_stop_before_a_wide_rule_fills_the_memory_with_edges() {
    let _turn = limited();
    let (rule, space) = ("R190,C0,S2-3,B3,NM".parse().unwrap(), "T800,800".parse().unwrap());
    let mut world = World::new(Snapshot { rule, space, ..soup(2) }, on(EngineKind::Tiles)).unwrap();
    assert!(matches!(world.step(2), Err(WorldError::Memory(_))));
    assert!(memory::used() < LIMIT, "{}", memory::used());
}

#[test]
fn a_world_within_the_pool_runs_on_its_threads() {
    let _turn = limited();
    let options = Options { threads: Some(3), ..Options::default() };
    let inner = Options { threads: Some(2), ..options };
    assert_eq!(options.install(|| inner.install(rayon::current_num_threads)), 3);
    assert_eq!(inner.install(rayon::current_num_threads), 2);
}
