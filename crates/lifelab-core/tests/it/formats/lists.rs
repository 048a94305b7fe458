//! Lists of coordinates: bare pairs, and where a list lies on a grid.

use lifelab_core::{
    Options,
    analysis::marking::{Exam, Verdict},
    format::{
        Choice, CountFrom, Document, Loss, PairOrder, Problem, ReadOptions, Syntax, losses, lost_by_replacing,
    },
    start::{Edges, Overrides, StartError},
};

use super::{GLIDER, drawn, error_of, glider_in, listed, read, read_with, text, under};

#[test]
fn bare_pairs_are_refused_until_their_order_is_given() {
    let order = |order| ReadOptions { pairs: Some(order), ..ReadOptions::default() };
    for (before, cell, between, after) in [
        ("", "X Y", "\n", ""),
        ("5\n", "X,Y", "\n", ""),
        ("9 9\n5\n", "X Y", "\n", ""),
        ("Glider\n", "X\tY", "\n", ""),
        ("i,j\n", "X,Y", "\n", ""),
        ("", "X.0e+00 Y.0e+00", "\n", ""),
        ("\"\",\"V1\",\"V2\"\n", "\"7\",X,Y", "\n", ""),
        ("", "(X, Y)", "\n", ""),
        ("", "(X,Y)", " ", ""),
        ("cells = set([", "(X, Y)", ", ", "])"),
        ("[", "[X, Y]", ", ", "]"),
        ("{\"alive\": [", "[X, Y]", ", ", "]}"),
        ("{", "{X, Y}", ", ", "}"),
        ("List.of(", "new Cell(X, Y)", ", ", ")"),
        ("A = [", "X Y", "; ", "];"),
    ] {
        let file = format!("{before}{}{after}", listed(cell, between));
        assert!(matches!(error_of(&file).problem, Problem::BarePairs), "{file}");
        assert_eq!(glider_in(&file, &order(PairOrder::Xy)).snapshot.pattern, drawn(GLIDER));
        assert_eq!(read_with(&file, &order(PairOrder::RowColumn)).snapshot.pattern, drawn("..1/1.1/.11"));
    }
    let block = "0 0\n0 1\n1 0\n1 1\n";
    assert_eq!(read(block).warnings[0].choice, Some(Choice::PairOrder));
    assert_eq!(read_with(block, &order(PairOrder::Xy)).snapshot.pattern, drawn("11/11"));
}

#[test]
fn a_matrix_with_more_states_asks_for_its_rule() {
    for matrix in ["1,2\n1,2\n", "2,0,1\n0,1,0\n"] {
        assert!(
            matches!(error_of(matrix).problem, Problem::State { highest: 2, names_rule: false, .. }),
            "{matrix}"
        );
        assert_eq!(text(&read_with(matrix, &under("/2/3")), "csv"), matrix);
    }
}

fn on_grid(file: &str, count_from: Option<CountFrom>, edges: Edges) -> Result<Document, StartError> {
    let grid = Overrides { size: Some((4, 3)), edges: Some(edges), ..Overrides::default() };
    grid.apply(read_with(file, &ReadOptions { count_from, ..ReadOptions::default() }))
}

#[test]
fn a_list_counts_from_the_top_left_of_a_grid() {
    let board = |file, first| text(&on_grid(file, first, Edges::Dead).unwrap(), "csv").replace(',', "");
    assert_eq!(board("row,col\n0,1\n1,1\n", None), "0100\n0100\n0000\n");
    assert_eq!(board("row,col\n3,1\n1,2\n", None), "0100\n0000\n1000\n");
    assert_eq!(board("row,col,state\n0,0,0\n1,2,1\n", None), "0000\n0010\n0000\n");
    assert_eq!(board("x,y\n3,0\n", None), "0001\n0000\n0000\n");
    // Negative numbers count from the centre, as those that are written here do.
    assert_eq!(board("x,y\n-2,-1\n", None), "1000\n0000\n0000\n");

    let unclear = "row,col\n1,2\n";
    assert_eq!(on_grid(unclear, None, Edges::Dead), Err(StartError::UnclearCounting));
    assert_eq!(board(unclear, Some(CountFrom::Zero)), "0000\n0010\n0000\n");
    assert_eq!(board(unclear, Some(CountFrom::One)), "0100\n0000\n0000\n");
    assert_eq!(on_grid(unclear, None, Edges::Wrap).unwrap().warnings[0].choice, Some(Choice::CountFrom));
    assert!(matches!(on_grid("row,col\n0,0\n3,4\n", None, Edges::Wrap), Err(StartError::ListOffGrid { .. })));
    assert_eq!(Overrides::default().apply(read(unclear)).unwrap().snapshot.pattern, drawn("/..1"));

    let sized = read(r#"{"width": 3, "height": 2, "cells": [{"x": 0, "y": 1}]}"#);
    let torus = Overrides { edges: Some(Edges::Wrap), ..Overrides::default() }.apply(sized).unwrap();
    assert_eq!(text(&torus, "csv"), "0,0,0\n1,0,0\n");
}

#[test]
fn an_answer_is_right_whether_the_start_counts_from_zero_or_one() {
    let grid = Overrides { size: Some((5, 5)), edges: Some(Edges::Dead), ..Overrides::default() };
    let starts = grid.apply_each_way(read("row,col\n2,1\n2,2\n2,3\n")).unwrap();
    let mut exam =
        Exam::of_each_way(starts, lifelab_core::analysis::marking::Task::cells(1), Options::default(), &())
            .unwrap();
    for (answer, verdict) in [
        ("00000\n00100\n00100\n00100\n00000\n", Verdict::Right),
        ("01000\n01000\n01000\n00000\n00000\n", Verdict::Right),
        ("row,col\n1,2\n2,2\n3,2\n", Verdict::Right),
        ("00000\n00010\n00010\n00010\n00000\n", Verdict::Wrong),
        ("row,col\n2,1\n2,2\n2,3\n", Verdict::Wrong),
        // Two lists count alike, so this is a blinker that has slipped by a row and a column.
        ("row,col\n2,3\n3,3\n4,3\n", Verdict::Wrong),
    ] {
        assert_eq!(exam.mark(&read(answer)).verdict, verdict, "{answer}");
    }
}

#[test]
fn a_list_that_would_be_counted_otherwise_loses_its_position() {
    let position = Loss::Position;
    let placed = |file| on_grid(file, Some(CountFrom::One), Edges::Dead).unwrap();
    let (north_west, south_east) = (placed("x,y\n1,1\n"), placed("x,y\n4,3\n"));
    assert!(losses(&south_east, Syntax::Coordinates).contains(&position));
    assert!(!losses(&north_west, Syntax::Coordinates).contains(&position));
    assert!(lost_by_replacing(&north_west, Syntax::Coordinates).contains(&position));
}
