//! `lifelab convert`, and the options for reading files.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_pattern_passes_through_every_format() {
    let sandbox = Sandbox::new();
    let mut last = "beehive".to_owned();
    for ending in ["rle", "mc.gz", "lif", "life106", "cells", "csv", "png", "pbm", "xy", "apg"] {
        let next = format!("pattern.{ending}");
        let format = if ending == "png" { "--format bitmap" } else { "" };
        sandbox.text(&format!("convert {last} {next} {format}"));
        last = next;
    }
    assert_eq!(sandbox.read(&last), "xs6_696\n");
}

#[test]
fn a_pattern_is_picked_rotated_flipped_and_trimmed() {
    let sandbox = Sandbox::new();
    sandbox.write("post.txt", "[code]x = 1, y = 1\no![/code] or [code]0,0,0,0\n0,1,1,1\n0,1,0,0[/code]");
    sandbox.refuses("convert post.txt", 1, &["post.txt", "2 patterns", "--pick", "2: line 2, matrix"]);
    let changed = |options| sandbox.text(&format!("convert post.txt --pick 2 --format csv {options}"));
    assert_eq!(changed("--rotate -90"), "0,1,0\n0,1,0\n0,1,1\n0,0,0\n");
    assert_eq!(changed("--rotate 90 --flip top-bottom --trim"), "0,1\n0,1\n1,1\n");
    sandbox.refuses("convert glider --rotate 45", 2, &["multiple of 90"]);
}

#[test]
fn errors_and_losses_name_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 3, y = 3\nbo$2b?o!");
    sandbox.refuses("convert bad.rle", 1, &["bad.rle: line 2, column 6", "bo$2b?o!"]);
    assert_has(
        &sandbox.pipe("convert glider --rule highlife out.csv", "").stderr,
        &["out.csv", "B36/S23", "drops the name, the author and the comments"],
    );
}

#[test]
fn staggered_rows_and_white_cells_are_read_on_request() {
    let sandbox = Sandbox::new();
    let convert = |options, input| sandbox.pipe(&format!("convert - --format cells {options}"), input).stdout;
    assert_eq!(convert("--rule B2/S34H --stagger odd", "1,0\n1,0\n"), "!Rule: B2/S34H\nO.\n.O\n");
    assert_eq!(convert("--invert", "P1 3 1 010"), "O.O\n");
}

#[test]
fn a_random_fill_can_be_the_start_but_never_replaces_a_file_named_as_one() {
    let sandbox = Sandbox::new();
    sandbox.text("convert --size 64 --random 50% --seed 1 soup.rle");
    let soup = sandbox.text("convert --size 64 --random=50% --seed 1 -");
    assert_eq!(sandbox.read("soup.rle"), soup);
    sandbox.refuses("convert soup.rle --random 9", 2, &["--random", "--output"]);
    sandbox.refuses("convert --random 9 soup.rle other.rle", 2, &["--random", "soup.rle"]);
    sandbox.refuses("convert --random 9 --pick 1 soup.rle", 2, &["--pick"]);
    assert_eq!(sandbox.read("soup.rle"), soup);
}

#[test]
fn a_plaintext_board_keeps_its_margins() {
    let sandbox = Sandbox::new();
    let board = "OO...\nOO...\n.....\n.....\n.....\n";
    let convert = |options, input: &str| {
        let text = sandbox.pipe(&format!("convert - --format cells {options}"), input).stdout;
        text.split_inclusive('\n').filter(|line| !line.starts_with("!Rule:")).collect::<String>()
    };
    let ragged = "OO\nOO...\n\n.\n...\n";
    for options in ["--size 5 --edges dead", "--size 5", "--edges dead", "--edges wrap --rule B0/S8"] {
        assert_eq!(convert(options, board), board, "{options}");
        assert_eq!(convert(options, ragged), board, "{options}");
        assert_eq!(convert(options, &format!("!\n\n{board}\n")), format!("!\n{board}"), "{options}");
    }
    assert_eq!(convert("", board), board);
    assert_eq!(convert("", &format!("!Rule: B3/S23:P5,5\n{board}")), board);
    assert_eq!(convert("--trim", board), "OO\nOO\n");
    // On any other grid a board is centred whole, and uneven rows by their live cells.
    assert_eq!(convert("--size 7x5", board), ".OO....\n.OO....\n.......\n.......\n.......\n");
    assert_eq!(convert("--size 2", &format!("!Rule: B3/S23:T9,9\n{board}")), "OO\nOO\n");
    assert_eq!(convert("--size 4", ragged), "....\n.OO.\n.OO.\n....\n");
}

#[test]
fn a_frame_that_the_cells_have_left_is_not_written() {
    let sandbox = Sandbox::new();
    for (format, glider) in [("cells", ".O.\n..O\nOOO\n"), ("csv", "0,1,0\n0,0,1\n1,1,1\n")] {
        let flown = sandbox.pipe(&format!("run - --generations 1e5 --output - --format {format}"), glider);
        assert_eq!(flown.stdout, glider);
    }
}

#[test]
fn a_format_that_cannot_embed_a_rule_file_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Still.rule",
        "@RULE Still\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n1000000001\n",
    );
    let warnings = |rule, file| sandbox.pipe(&format!("convert glider --rule {rule} {file}"), "").stderr;
    for file in ["out.mc", "out.lif"] {
        assert_has(&warnings("Still.rule", file), &[file, "keep Still.rule beside"]);
    }
    assert_eq!(warnings("Still.rule", "out.rle") + &warnings("wireworld", "out.mc"), "");
}

#[test]
fn what_a_list_leaves_open_is_settled_by_one_option() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.txt", "4,2\n2,3\n4,3\n3,4\n4,4\n");
    sandbox.refuses("run pairs.txt", 1, &["list of pairs", "--pairs x,y or --pairs row,col"]);
    let run = "run pairs.txt --pairs row,col --size 20 --edges dead";
    sandbox.refuses(run, 1, &["0 or 1", "--count-from"]);
    assert_has(&sandbox.text(&format!("{run} --count-from 1")), &["generation 67"]);
    for first in [0, 1] {
        sandbox.text(&format!("{run} --count-from {first} -g 9 -o answer.csv"));
        let marks = sandbox.text("check pairs.txt answer.csv --pairs row,col --size 20 --edges dead -g 9");
        assert_has(&marks, &["answer.csv: right"]);
    }
}

#[test]
fn a_file_is_not_replaced_by_one_that_holds_less() {
    let sandbox = Sandbox::new();
    let notes = "My notes.\n\n.O.\n..O\nOOO\n\nIt moves.\n";
    let two = "x = 3, y = 1\n3o!\nAnd:\nx = 1, y = 1\no!\n";
    for (name, contents, lost) in
        [("notes.txt", notes, "the text on line 1"), ("two.rle", two, "the other patterns")]
    {
        sandbox.write(name, contents);
        for arguments in
            [format!("run {name} -g 4 -o {name}"), format!("convert {name} --rotate 90 ./{name}")]
        {
            sandbox.refuses(&arguments, 2, &[lost, "--overwrite"]);
            assert_eq!(sandbox.read(name), contents);
        }
        sandbox.text(&format!("run {name} -g 4 -o {name} --overwrite"));
        assert_ne!(sandbox.read(name), contents);
        // Nothing is left to lose.
        sandbox.text(&format!("run {name} -g 4 -o {name}"));
    }
}

#[test]
fn another_file_keeps_its_prose_and_its_other_patterns() {
    let (sandbox, glider) = (Sandbox::new(), "x = 3, y = 3\nbo$2bo$3o!\n");
    let prose = format!("My notes on the first lesson.\n\n{glider}");
    let long = format!("x = 1, y = 40000\n{}o!\n", "o$\n".repeat(39_999));
    for (contents, lost) in [
        (prose, "the text on line 1"),
        (glider.repeat(2), "the other patterns"),
        (format!("#O Ada\n#C Found on Monday.\n{glider}"), "the author and the comments"),
        (format!("My notes on the first lesson.\n\n{long}"), "the text on line 1"),
        (format!("{long}It took me a whole week.\n"), "the comments"),
        ("Lesson 1\nA cell with three neighbours is born.\n".to_owned(), "the text on line 2"),
        ("#C careful notes\nx = 1, y = 1, rule = Mine\no!\n".to_owned(), "the text on line 1"),
        (format!("#O Ada\n{long}"), "the author"),
        (format!("{long}{glider}"), "the other patterns"),
        ("[M2] (lifelab 0.1.0)\n#R B3/S23\n*$\n4 1 0 0 0\nmy own notes on it\n".to_owned(), "would lose"),
    ] {
        sandbox.write("notes.txt", &contents);
        sandbox.refuses("run --size 9 --random 30% -o notes.txt", 2, &[lost, "--overwrite"]);
        assert_eq!(sandbox.read("notes.txt"), contents);
        sandbox.text("run --size 9 --random 30% -o notes.txt --overwrite");
        assert_ne!(sandbox.read("notes.txt"), contents);
    }
    for ending in
        ["rle", "cells", "mc", "csv", "xy", "lif", "life106", "apgcode", "pbm", "png", "svg", "rle.gz"]
    {
        sandbox.write("indented.rle", format!("#C A list:\n#C   one item\n{glider}"));
        for name in ["glider", "pulsar", "indented.rle", "block"] {
            sandbox.text(&format!("convert {name} again.{ending}"));
            sandbox.text(&format!("convert {name} --size 50 grid.{ending}"));
        }
    }
}

#[test]
fn a_size_above_pairs_and_edges_in_json_are_not_guessed_at() {
    let sandbox = Sandbox::new();
    for pairs in ["10 10\n1 2\n2 3\n3 1\n3 2\n3 3\n", "3 3\n1 1\n1 3\n3 1\n2 2\n"] {
        sandbox.write("pairs.txt", pairs);
        sandbox.refuses("convert pairs.txt --pairs row,col", 1, &["line 1", "size or a cell"]);
    }
    sandbox.write("pairs.txt", "2 2\n1 0\n2 1\n0 2\n1 2\n");
    assert_has(&sandbox.text("convert pairs.txt --pairs x,y -o -"), &["bo$2bo$3o!"]);
    let board = |wrap| format!(r#"{{"wrap": {wrap}, "grid": [[0,1,0],[0,0,1],[1,1,1]]}}"#);
    sandbox.write("board.json", board(true));
    sandbox.refuses("convert board.json", 1, &["edges"]);
    sandbox.write("board.json", board(false));
    sandbox.text("convert board.json");
}

#[test]
fn a_macrocell_that_golly_cannot_open_is_pointed_out() {
    let ended = Sandbox::new().pipe("convert glider --rule R2,C0,M1,S2..5,B3..4,NM out.mc", "");
    assert_has(&ended.stderr, &["out.mc", "Golly cannot open"]);
}
