//! Telling one grid from a table that has a whole board in each row.

use lifelab_core::{
    Options, Pattern, Snapshot, World,
    format::{Choice, Document, Problem, ReadOptions},
    library,
    pattern::{Amount, Fill},
    start::Overrides,
};

use super::{GLIDER, at_origin, drawn, error_of, error_with, read, read_with, text, under};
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
    let problem = error_with(table, options).problem;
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
fn separate_boards_are_refused_if_they_clump_as_boards() {
    for (side, rows, generations) in
        [(6, 100, 3), (8, 64, 10), (10, 30, 5), (10, 100, 1), (20, 5, 5), (20, 500, 5)]
    {
        let suffix = format!(":T{side},{side}");
        let table = flattened((0..rows).map(|seed| soup(seed, "B3/S23", &suffix, generations)));
        assert_is_boards(&table, &ReadOptions::default(), (side, side));
    }
}

#[test]
fn a_few_boards_with_an_object_each_are_refused() {
    for (names, side) in
        [(["glider", "r-pentomino", "beehive"], 6), (["blinker", "block", "glider"], 8), (["glider"; 3], 10)]
    {
        let board = |name| {
            let cells =
                at_origin(&library::find(name).unwrap().document().snapshot.pattern).translated(-2, -2);
            Snapshot { space: format!(":P{side},{side}").parse().unwrap(), ..Snapshot::new(cells) }
        };
        assert_is_boards(&flattened(names.map(board).into_iter()), &ReadOptions::default(), (side, side));
    }
    let one_glider = Snapshot { space: ":P10,10".parse().unwrap(), ..Snapshot::new(drawn(GLIDER)) };
    assert_is_boards(&flattened([one_glider].into_iter()), &ReadOptions::default(), (10, 10));
    let still_life = "0,0,0,0,0,1,1,0,0,1,1,0,0,0,0,0\n".repeat(2);
    assert_is_boards(&still_life, &ReadOptions::default(), (4, 4));
    assert!(error_of(still_life.replace(',', " ")).to_string().contains("whole 4×4 board"));
}

#[test]
fn a_size_above_a_table_or_a_linear_rule_makes_it_one_grid() {
    let table = flattened((0..3).map(|generation| soup(3, "B3/S23", ":T6,6", generation)));
    for document in [read(format!("3 36\n{table}")), read_with(&table, &under("W30"))] {
        assert_eq!((document.frame.unwrap().size(), document.warnings), (Some((36, 3)), vec![]));
    }
}

#[test]
fn a_thin_table_of_random_boards_is_refused() {
    for (side, rows) in [(5, 2), (6, 3), (8, 8), (10, 1), (10, 12), (20, 50)] {
        let table = flattened((0..rows).map(|seed| soup(seed, "B3/S23", &format!(":T{side},{side}"), 0)));
        assert_is_boards(&table, &ReadOptions::default(), (side, side));
    }
}

#[test]
fn any_other_random_fill_is_one_grid() {
    for width in [9, 12, 16, 25, 36, 49, 50, 64, 100, 144, 400] {
        let heights = [1, 2, 3, 5, 8, 12, 50, 64, 100].into_iter();
        for height in heights.filter(|height| [12, 50].contains(&width) || height * 6 > width) {
            for (seed, percent) in (0..).zip([5, 20, 50, 80]) {
                let overrides = Overrides { size: Some((width, height)), ..Overrides::default() };
                let fill = Fill { amount: Amount::Count(width * height * percent / 100), seed };
                let document = read(plain_csv(&overrides.fill(fill, None).unwrap().snapshot));
                assert_eq!(
                    (document.frame.unwrap().size(), document.warnings),
                    (Some((width, height)), vec![])
                );
            }
        }
    }
}

#[test]
fn a_header_that_numbers_the_cells_gives_way_to_the_option() {
    let table = "r0c0,r0c1,r1c0,r1c1\n0,1,1,0\n1,1,1,1\n";
    assert_eq!(error_of(table).problem.choice(), Some(Choice::OneGrid));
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
    let run = flattened((0..3).map(|generation| soup(3, "B3/S23", ":T6,6", generation)));
    let grid = read_with(&run, &ReadOptions { one_grid: true, ..ReadOptions::default() });
    assert_eq!(text(&grid, "csv"), format!("0{run}"));
    assert_eq!(read(format!("0{run}")).snapshot, grid.snapshot);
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
                let back = read_with(&file, &under(rule));
                assert_eq!(back.frame.unwrap().size(), Some((width, height)), "{file}");
                assert_eq!(at_origin(&back.snapshot.pattern), at_origin(&grid.pattern), "{file}");
            }
        }
    }
}
