//! The set-ups that Life tutorials use.

use crate::sandbox::{Sandbox, assert_has};

/// An 8×8 torus from a chapter of an R course, beside the neighbour counts that the chapter prints for it.
const TABLE: [(&str, &str); 8] = [
    ("00011111", "42345655"),
    ("10011011", "21245644"),
    ("00001000", "31143545"),
    ("00001011", "32131323"),
    ("10100001", "45343344"),
    ("11110100", "56543146"),
    ("10110011", "46544434"),
    ("01001010", "42454656"),
];

/// The rows of the one grid that a report draws, as digits.
fn drawn_rows(report: &str) -> Vec<String> {
    let rows = report.lines().filter(|line| line.starts_with(['■', '·']));
    rows.map(|row| row.replace(' ', "").replace('■', "1").replace('·', "0")).collect()
}

#[test]
fn the_printed_torus_has_the_printed_neighbour_counts() {
    let sandbox = Sandbox::new();
    sandbox
        .write("torus.cells", TABLE.map(|(cells, _)| cells.replace('0', ".").replace('1', "O")).join("\n"));
    let step =
        |rule: &str| drawn_rows(&sandbox.text(&format!("run torus.cells --size 8 --rule {rule} -g 1")));
    let expect = |lives: &dyn Fn(char, char) -> bool| {
        TABLE.map(|(cells, counts)| {
            cells
                .chars()
                .zip(counts.chars())
                .map(|(cell, count)| if lives(cell, count) { '1' } else { '0' })
                .collect::<String>()
        })
    };
    // Under Bn/Sn, exactly the cells with n neighbours live.
    for n in '1'..='6' {
        assert_eq!(step(&format!("B{n}/S{n}")), expect(&|_, count| count == n), "{n} neighbours");
    }
    assert_eq!(step("B3/S23"), expect(&|cell, count| count == '3' || (cell, count) == ('1', '2')));
}

#[test]
fn the_default_start_is_fifty_cells_on_a_twelve_by_twelve_torus() {
    let sandbox = Sandbox::new();
    let rows = drawn_rows(&sandbox.text("run --seed 1 --generations 0"));
    assert_eq!((rows.len(), rows[0].len(), rows.concat().matches('1').count()), (12, 12, 50));
    let saved = |start: &str| sandbox.text(&format!("run {start} --seed 1 --generations 50 --output -"));
    assert_eq!(saved(""), saved("--size 12 --random 50"));
    assert_has(&saved(""), &["B3/S23:T12,12"]);
}

#[test]
fn a_ragged_text_layout_is_centred_within_a_dead_ring() {
    let sandbox = Sandbox::new();
    sandbox.write("layout.txt", ".O\n..O\nOOO\n");
    let report = sandbox.json("run layout.txt --size 68 --edges dead --generations 0");
    assert_eq!([&report["bounding_box"]["x"], &report["bounding_box"]["y"]], [-1, -1]);
    // The glider flies into the corner and becomes a block.
    let report = sandbox.json("run layout.txt --size 68 --edges dead");
    assert!(
        report["rule"] == "B3/S23:P68,68"
            && report["outcome"]["kind"] == "still"
            && report["population"] == 4
    );
}

#[test]
fn on_the_plane_a_gun_keeps_firing() {
    assert_eq!(Sandbox::new().json("run gosper-glider-gun --generations 3000")["population"], 36 + 5 * 100);
}

#[test]
fn convert_shows_the_printed_counts_and_the_masks_that_follow_from_them() {
    let sandbox = Sandbox::new();
    sandbox
        .write("torus.txt", TABLE.map(|(cells, _)| cells.replace('0', "0 ").replace('1', "1 ")).join("\n"));
    let shown = |matrix: &str| {
        sandbox.text(&format!("convert torus.txt --edges wrap --show {matrix}")).replace(' ', "")
    };
    assert_eq!(shown("counts"), TABLE.map(|(_, counts)| format!("{counts}\n")).concat());
    for (matrix, state, counts) in
        [("births", '0', "3"), ("survivals", '1', "23"), ("deaths", '1', "0145678")]
    {
        let mark =
            |(cell, count): (char, char)| if cell == state && counts.contains(count) { '1' } else { '0' };
        let rows = TABLE.map(|(cells, counts)| {
            cells.chars().zip(counts.chars()).map(mark).chain(['\n']).collect::<String>()
        });
        assert_eq!(shown(matrix), rows.concat(), "{matrix}");
    }
}

#[test]
fn a_layout_that_is_too_large_is_refused_with_both_sizes() {
    let sandbox = Sandbox::new();
    sandbox.write("layout.txt", format!("{}\nO\n", "O".repeat(69)));
    sandbox.refuses("run layout.txt --size 68 --edges dead", 1, &["69×2", "68×68"]);
}

#[test]
fn a_run_stops_when_it_dies_out_stands_still_or_repeats_and_says_when() {
    let sandbox = Sandbox::new();
    for (layout, sentence, last) in [
        ("O..\n.O.\n..O", "Died out at generation 2.", 2),
        ("OO\nO.", "Stands still from generation 1.", 2),
        ("OOO\n.O.", "Repeats with period 2 from generation 9.", 11),
    ] {
        sandbox.write("layout.txt", layout);
        let command = "run layout.txt --size 68 --edges dead --generations 100 --until-settled";
        assert_has(&sandbox.text(command), &[sentence]);
        assert_eq!(sandbox.json(command)["generation"], last);
    }
}

#[test]
fn every_method_steps_the_assignments_board_on_every_lattice() {
    let sandbox = Sandbox::new();
    sandbox.write("knight.txt", ".o.o.\no...o\n..+..\no...o\n.o.o.\n");
    for rule in [
        "",
        "--birth 3,6 --survive 2,3",
        "--lattice hexagonal",
        "--lattice triangular",
        "--neighbourhood knight.txt",
    ] {
        let last = |engine: &str| {
            sandbox.text(&format!(
                "run --size 50 --edges dead --random 50% --seed 1 -g 10 {rule} --engine {engine} -o -"
            ))
        };
        let expected = last("dense");
        for method in ["loop", "shifted", "matrix", "sparse"] {
            assert_eq!(last(method), expected, "{method} {rule}");
        }
    }
}

#[test]
fn only_the_sparse_method_takes_a_huge_and_nearly_empty_grid() {
    let sandbox = Sandbox::new();
    let command = "run --size 1e6 --random 0.0000001% --seed 1 -g 1 --engine";
    let report = sandbox.json(&format!("{command} sparse"));
    assert!(
        (800..1200).contains(&report["start"]["population"].as_u64().unwrap())
            && report["engine"] == "sparse"
    );
    sandbox.refuses(&format!("{command} loop"), 2, &["visits every cell"]);
    sandbox.refuses("run --size 3000 --memory 100M --engine matrix", 1, &["--memory"]);
    sandbox.refuses("run --rule WireWorld --engine sparse", 2, &["number of live neighbours"]);
}

#[test]
fn the_r_chapters_dots_are_steel_blue_under_the_generation() {
    let sandbox = Sandbox::new();
    sandbox.text("run --seed 1 --generations 5 --look dots --output dots.svg");
    assert_has(&sandbox.read("dots.svg").to_lowercase(), &["generation 5", "#4682b4"]);
}
