//! Telling one grid from a table that has a whole board in each row.

use lifelab_core::{
    Options, Pattern, Snapshot, World,
    format::{Choice, Document, Problem, ReadOptions},
    library,
};

use super::{at_origin, read, read_with, refusal, refusal_with, text, under};
use crate::random_rules::Random;

/// A seeded soup on the grid that `suffix` names, after some generations.
fn soup(seed: u64, rule: &str, suffix: &str, generations: u64) -> Snapshot {
    let mut random = Random::new(seed);
    let empty =
        Snapshot { rule: rule.parse().unwrap(), space: suffix.parse().unwrap(), ..Snapshot::default() };
    let ((width, height), states) = (empty.space.size().unwrap(), u64::from(empty.rule.states()));
    let cell = |_| if random.between(0, 99) < 40 { random.between(1, states - 1) as u8 } else { 0 };
    let cells = Vec::from_iter((0..width * height).map(cell));
    let pattern = Pattern::from_states(&empty.space.corner(), width as usize, &cells);
    let mut world = World::new(Snapshot { pattern, ..empty }, Options::default()).unwrap();
    world.step(generations).unwrap();
    world.snapshot()
}

/// The grid as CSV, as another program would write it.
fn plain_csv(Snapshot { pattern, space, .. }: &Snapshot) -> String {
    let (width, height) = space.size().unwrap();
    let mut cells = vec![0; (width * height) as usize];
    pattern.copy_states(&space.corner(), width as usize, &mut cells);
    cells
        .chunks(width as usize)
        .map(|row| Vec::from_iter(row.iter().map(u8::to_string)).join(",") + "\n")
        .collect()
}

fn flattened(boards: impl Iterator<Item = Snapshot>) -> String {
    boards.map(|board| plain_csv(&board).trim_end().replace('\n', ",") + "\n").collect()
}

#[track_caller]
fn assert_is_boards(table: &str, options: &ReadOptions, size: (u64, u64)) {
    let problem = refusal_with(table, options).problem;
    assert!(matches!(problem, Problem::FlattenedBoards(Some(found)) if found == size), "{problem}");
    assert_eq!(problem.choice(), Some(Choice::OneGrid));
    let grid = read_with(table, &ReadOptions { one_grid: true, ..options.clone() });
    assert_eq!(grid.frame.unwrap().size(), Some((size.0 * size.1, table.lines().count() as u64)));
    assert_eq!(grid.warnings, []);
}

#[test]
fn successive_generations_are_refused_whatever_their_shape() {
    for (rule, suffix, size, rows) in [
        ("B3/S23", ":T6,6", (6, 6), 3),
        ("B3/S23", ":P6,6", (6, 6), 9),
        ("B3/S23", ":T12,12", (12, 12), 200),
        ("B3/S23", ":P15,8", (15, 8), 30),
        ("B36/S125", ":T9,7", (9, 7), 20),
    ] {
        let table = flattened((0..rows).map(|generation| soup(3, rule, suffix, generation)));
        assert_is_boards(&table, &under(rule), size);
    }
}

#[test]
fn separate_boards_are_refused_if_they_clump_as_boards_or_the_table_is_thin() {
    for (side, rows, generations) in [(6, 3, 0), (8, 8, 0), (10, 12, 2), (10, 100, 3), (20, 500, 5)] {
        let suffix = format!(":T{side},{side}");
        let table = flattened((0..rows).map(|seed| soup(seed, "B3/S23", &suffix, generations)));
        assert_is_boards(&table, &ReadOptions::default(), (side, side));
    }
}

#[test]
fn a_header_that_numbers_the_cells_gives_way_to_the_option() {
    let table = "r0c0,r0c1,r1c0,r1c1\n0,1,1,0\n1,1,1,1\n";
    assert_eq!(refusal(table).problem.choice(), Some(Choice::OneGrid));
    let grid = read_with(table, &ReadOptions { one_grid: true, ..ReadOptions::default() });
    assert_eq!(grid.frame.unwrap().size(), Some((4, 2)));
}

#[test]
fn a_grid_whose_cells_clump_as_one_grid_opens_without_a_warning() {
    let mut grids = vec![soup(1, "B3/S23", ":T100,100", 0), soup(1, "B3/S23", ":P36,9", 0)];
    for suffix in [":T36,3", ":T64,8", ":P100,10", ":T400,50"] {
        grids.extend((1..4).map(|seed| soup(seed, "B3/S23", suffix, 12)));
    }
    let line = Pattern::from_cells((-8..8).map(|x| (x, 0, 1)));
    let glider = library::find("glider").unwrap().document().snapshot.pattern.translated(-1, -1);
    for (pattern, suffix) in [line, glider].iter().flat_map(|cells| [(cells, ":T36,3"), (cells, ":P64,64")]) {
        grids.push(Snapshot { space: suffix.parse().unwrap(), ..Snapshot::new(pattern.clone()) });
    }
    for grid in grids {
        let document = read(plain_csv(&grid));
        assert_eq!((document.frame.unwrap().size(), document.warnings), (grid.space.size(), vec![]));
        assert_eq!(text(&grid.clone().into(), "csv"), plain_csv(&grid));
    }
}

#[test]
fn no_pattern_of_the_library_looks_like_boards() {
    for entry in library::entries() {
        let file = text(&entry.document(), "csv");
        assert!(!file.starts_with("00") && !file.starts_with("01"), "{}", entry.name);
    }
}

#[test]
fn every_csv_that_is_written_here_reopens() {
    let mut marked = 0;
    for (seed, rule) in (0..).zip(["B3/S23", "B36/S125", "345/2/4", "345/2/30", "LifeHistory", "WireWorld"]) {
        for width in [1, 2, 3, 4, 9, 12, 16, 25, 36, 64] {
            for (height, generations) in (1..6).flat_map(|height| [(height, 0), (height, 1), (height, 3)]) {
                let grid = soup(
                    seed * 1000 + width * 10 + height,
                    rule,
                    &format!(":T{width},{height}"),
                    generations,
                );
                let file = text(&Document::from(grid.clone()), "csv");
                marked += usize::from(file == format!("0{}", plain_csv(&grid)));
                let back = read_with(&file, &under(rule));
                assert_eq!(back.frame.unwrap().size(), Some((width, height)), "{file}");
                assert_eq!(at_origin(&back.snapshot.pattern), at_origin(&grid.pattern), "{file}");
            }
        }
    }
    assert!(marked > 0);
}
