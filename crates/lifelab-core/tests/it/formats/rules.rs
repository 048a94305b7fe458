//! What a file's rule does to its cells: grids, triangles, states and rule files.

use std::fs;

use lifelab_core::{
    Point,
    format::{self, Format, Loss, Problem, ReadOptions},
    rule::RuleSources,
};

use super::{drawn, error_of, error_with, read, read_with, text, under, write};

fn corner(file: &str) -> Point {
    read(file).snapshot.pattern.bounding_box().unwrap().corner
}

#[test]
fn a_pattern_lands_on_its_grid_where_golly_puts_it() {
    for (header, x, y) in [
        ("x = 3, y = 5, rule = B3/S23", 0, 0),
        ("x = 3, y = 5, rule = B3/S23:T10,8", -1, -2),
        ("x = 3, y = 50, rule = B3/S23:T10,0", -1, -25),
        ("x = 3, y = 9, rule = B3/S23:T10,8", -5, -4),
        ("x = 0, y = 0, rule = B3/S23:P10,8", -5, -4),
        ("#CXRLE Pos=1,2\nx = 3, y = 5, rule = B3/S23:T10,8", 1, 2),
        ("#P 1 2\nx = 3, y = 5, rule = B3/S23:T10,8", -1, -2),
        // This header is too small, and Golly would lose a cell.
        ("x = 1, y = 1, rule = B3/S23:T3,3", -1, 0),
    ] {
        assert_eq!(corner(&format!("{header}\n3o!")), Point::new(x, y), "{header}");
    }
    let board = read("#MCell 4.20\n#RULE 23/3\n#BOARD 10x7\n#WRAP 1\n#L 3AaB");
    assert_eq!((board.snapshot.rule_string(), board.names_grid), ("B3/S23:T10,7".into(), true));
    assert_eq!(board.snapshot.pattern, drawn("1111").translated(-2, 0));
}

#[test]
fn the_corner_of_a_box_of_triangles_points_down() {
    assert_eq!(corner("#CXRLE Pos=3,0\nx = 1, y = 1, rule = B4/S45L\no!"), Point::new(4, 0));
    assert_eq!(corner("x = 2, y = 1, rule = B4/S45L:T8,4\n2o!"), Point::new(0, 0));
    // Golly never moves a pattern under its own notation.
    let golly = read("#CXRLE Pos=3,0\nx = 1, y = 1, rule = R1,C0,S4-5,B4,NL\no!");
    assert_eq!(golly.snapshot.pattern, drawn("...1"));
    assert!(text(&golly, "rle").ends_with("\nbo!\n") && text(&golly, "rle").starts_with("#CXRLE Pos=2,0\n"));
    assert_eq!(
        (text(&golly, "cells"), text(&golly, "csv")),
        ("!Rule: R1,C0,S4-5,B4,NL\n.O\n".into(), "0,1\n".into())
    );
}

#[test]
fn a_given_rule_replaces_the_files() {
    let unknown = read_with("x = 2, y = 1, rule = Nonesuch:T8,8\n2o!", &under("B36/S23"));
    assert_eq!(unknown.snapshot.rule_string(), "B36/S23:T8,8");
    assert_eq!(
        read_with("x = 6, y = 1, rule = LifeHistory\nABCDEF!", &under("life")).snapshot.pattern,
        drawn("1.1.1")
    );
    assert_eq!(
        read_with("x = 3, y = 1, rule = LifeSuper\nGHpA!", &under("life")).snapshot.pattern,
        drawn("1.1")
    );
    assert_eq!(read("x = 3, y = 1, rule = LifeSuper\nGHpA!").snapshot.pattern, drawn("341"));
    assert_eq!(read_with("2A$AB!", &under("/2/3")).snapshot.pattern, drawn("11/12"));
    assert!(matches!(
        error_with("x = 2, y = 1, rule = /2/3\nAB!", &under("life")).problem,
        Problem::State { state: 2, .. }
    ));
    assert!(matches!(
        error_of("x = 1, y = 1, rule = LifeHistory\nG!").problem,
        Problem::State { state: 7, .. }
    ));
}

#[test]
fn a_rule_file_may_be_embedded_or_lie_beside_the_pattern() {
    let rule = "@RULE Fade\nTry it on\nx = 1, y = 1\no!\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\nvar x={0,1}\n1,0,0,0,0,2\n";
    let pattern = "x = 2, y = 1, rule = Fade\nAB!\n";
    assert!(matches!(error_of(pattern).problem, Problem::Rule(_)));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Fade.rule"), rule).unwrap();
    let rule_sources = RuleSources { folders: vec![folder.path().into()], embedded: None };
    let beside = read_with(pattern, &ReadOptions { rule_sources, ..ReadOptions::default() });
    for file in [
        format!("{pattern}{rule}"),
        format!("{rule}{pattern}"),
        format!("[code]{pattern}[/code] needs [code]{rule}[/code]"),
        text(&beside, "rle"),
    ] {
        assert_eq!(read(&file).snapshot, beside.snapshot, "{file}");
    }
    assert_eq!(read(write(&beside, "rle")).comments, [""; 0]);
}

#[test]
fn a_format_says_what_it_loses() {
    let losses = |file: &str, format: &str| {
        let format: Format = format.parse().unwrap();
        Loss::sentences(&format::write(&read(file), format, Vec::new()).unwrap(), format.syntax).join("\n")
    };
    let brain = "x = 2, y = 2, rule = /2/3\nAB$AB!";
    for format in Format::names() {
        assert_eq!(losses("2o$2o!", format), "");
        let message = losses(brain, format);
        assert_eq!(
            message.contains("/2/3"),
            !["rle", "mc", "lif", "life106", "cells"].contains(&format),
            "{format}"
        );
        assert_eq!(
            message.contains("two states"),
            !["rle", "mc", "csv", "xy", "npy", "apgcode"].contains(&format),
            "{format}"
        );
    }
    assert!(losses("x = 1, y = 1, rule = B3/S23:T4,4\no!", "csv").contains(":T4,4"));
    assert!(losses("#CXRLE Gen=1\nx = 1, y = 1, rule = B0/S\no!", "lif").contains("generation"));
    assert_eq!(text(&read(brain), "cells"), "!Rule: /2/3\nOO\nOO\n");
    assert_eq!(text(&read("x = 3, y = 1, rule = LifeHistory\nABCD!"), "cells"), "!Rule: LifeHistory\nO.O\n");
}
