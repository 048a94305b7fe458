//! A glider as students save it, from their own programs or by hand.

use lifelab_core::format::ReadOptions;

use super::{drawn, error_of, glider_in, read, read_with, text, under};

#[test]
fn a_board_may_have_any_two_marks_that_tell_live_from_dead() {
    for board in [
        ".0.\n..0\n000\n",
        ".1.\n..1\n111\n",
        ".+.\n..+\n+++\n",
        "-+-\n--+\n+++\n",
        "-1-\n--1\n111\n",
        "_0_\n__0\n000\n",
        ".A.\n..A\nAAA\n",
        ". 0 .\n. . 0\n0 0 0\n",
        ". 1 .\n. . 1\n1 1 1\n",
        ". + .\n. . +\n+ + +\n",
        ".,0,.\n.,.,0\n0,0,0\n",
        ".,#,.\n.,.,#\n#,#,#\n",
        ".;#;.\n.;.;#\n#;#;#\n",
        "0#0\n00#\n###\n",
        "0 # 0\n0 0 #\n# # #\n",
        "0,#,0\n0,0,#\n#,#,#\n",
        ",#,\n,,#\n#,#,#\n",
        ",+,\n,,+\n+,+,+\n",
        "0*0\n00*\n***\n",
        "0X0\n00X\nXXX\n",
        "0,x,0\n0,0,x\nx,x,x\n",
        "F T F\nF F T\nT T T\n",
        "DAD\nDDA\nAAA\n",
        "bob\nbbo\nooo\n",
        "\".\",\"#\",\".\"\n\".\",\".\",\"#\"\n\"#\",\"#\",\"#\"\n",
        ".\t#\t.\n.\t.\t#\n#\t#\t#\n",
        ".🟩.\n..🟩\n🟩🟩🟩\n",
        " + \n  +\n+++\n",
        " 1 \n  1\n111\n",
        " 0 \n  0\n000\n",
        "False True False\nFalse False True\nTrue True True\n",
        "My glider\n\n.+.\n..+\n+++\n",
        "! a comment\n.0.\n..0\n000\n",
        "# a comment\n.,#,.\n.,.,#\n#,#,#\n",
        "3 3\n.1.\n..1\n111\n",
        ".+\n..+\n+++\n",
        "Glider\n======\n.+.\n..+\n+++\n",
        "Glider\n-----\n.1.\n..1\n111\n",
        "```csv\n.,#,.\n.,.,#\n#,#,#\n```\n",
    ] {
        glider_in(board, &ReadOptions::default());
    }
}

#[test]
fn a_row_that_starts_with_a_hash_is_no_comment() {
    for board in ["#,#,#\n0,0,0\n", "###\n000\n", "# # #\n0 0 0\n", "#;#;#\n.;.;.\n", "#,#,#\n,,\n"] {
        assert_eq!(text(&read(board), "csv"), "1,1,1\n0,0,0\n", "{board}");
    }
}

#[test]
fn numbers_that_look_like_marks_stay_numbers() {
    for (matrix, cells) in [
        ("0.0\n0.0\n", "0\n0\n"),
        ("1.0\n1.0\n", "1\n1\n"),
        ("0. 0.\n0. 0.\n", "0,0\n0,0\n"),
        ("000\n000\n", "0,0,0\n0,0,0\n"),
        ("-----\n0 0 0\n0 0 0\n", "0,0,0\n0,0,0\n"),
        ("#####\n0 0 0\n0 0 0\n", "0,0,0\n0,0,0\n"),
        ("11\n11\n", "1,1\n1,1\n"),
    ] {
        assert_eq!(text(&read(matrix), "csv"), cells, "{matrix}");
    }
    assert_eq!(read("x = 0, y = 0, rule = /2/3\n.A.\n..A\n$A!").snapshot.pattern, drawn(".1...1/1"));
}

#[test]
fn the_size_above_a_board_is_no_row() {
    for board in [
        "4 5\n.....\n..*..\n...*.\n.***.\n",
        "5 4\n.....\n..O..\n...O.\n.OOO.\n",
        "4x5\n.....\n..#..\n...#.\n.###.\n",
        "4 x 5\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 1 1 1 0\n",
        "4,5\n0,0,0,0,0\n0,0,1,0,0\n0,0,0,1,0\n0,1,1,1,0\n",
        "4 5\n0,0,0,0,0\n0,0,1,0,0\n0,0,0,1,0\n0,1,1,1,0\n",
        "4\n5\n00000\n00100\n00010\n01110\n",
        "4\n5\n.....\n..*..\n...*.\n.***.\n",
        "4 5\n\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 1 1 1 0\n",
        "4 5\n\n.....\n..*..\n...*.\n.***.\n",
        "4\n5\n\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 1 1 1 0\n",
        "4 5 100\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 1 1 1 0\n",
        "4 5\n100\n.....\n..*..\n...*.\n.***.\n",
        "Generation 1:\n4 5\n.....\n..*..\n...*.\n.***.\n",
        "Glider\n4 5\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 1 1 1 0\n",
        "rows=4 cols=5\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 1 1 1 0\n",
        "Size: 4x5\n.....\n..X..\n...X.\n.XXX.\n",
        "4,5,,,\n,,,,\n,,1,,\n,,,1,\n,1,1,1,\n",
        "4 5\n. . . . .\n. . + . .\n. . . + .\n. + + + .\n",
        "4 5\n00000\n00100\n00010\n01110\n",
        "# glider\n4 5\n0 0 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 1 1 1 0\n",
        "3\n010\n001\n111\n",
        "rows=3\ncols=3\n010\n001\n111\n",
        "10\n10\n0100000000\n0010000000\n1110000000\n0000000000\n0000000000\n0000000000\n0000000000\n0000000000\n0000000000\n0000000000\n",
        "\"3\",\"3\"\n0,1,0\n0,0,1\n1,1,1\n,,\n",
        "3 3\n0 1 0\n\n0 0 1\n1 1 1\n",
        "3\n0 1 0\n0 0 1\n1 1 1\n",
        "3 3\n0 1 0\n0 0 1\n1 1 1\n",
        "3 x 3\n0 1 0\n0 0 1\n1 1 1\n",
        "3\n3\n.O.\n..O\nOOO\n",
        "3 3\n.O\n..O\nOOO\n",
        "10 10\n0 1 0 0 0 0 0 0 0 0\n0 0 1 0 0 0 0 0 0 0\n1 1 1 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0 0\n",
        "10\n0100000000\n0010000000\n1110000000\n0000000000\n0000000000\n0000000000\n0000000000\n0000000000\n0000000000\n0000000000\n",
        "11\n.1.........\n..1........\n111........\n...........\n...........\n...........\n...........\n...........\n...........\n...........\n...........\n",
    ] {
        glider_in(board, &ReadOptions::default());
    }
    assert_eq!(read("2 3\n0 1 0\n0 0 0\n").frame.unwrap().size(), Some((3, 2)));
    assert_eq!(text(&read("3 2\n0 1\n0 1\n1 1\n"), "csv"), "0,1\n0,1\n1,1\n");
    assert_eq!(text(&read("1 9\n0,1,0,0,0,1,1,1,1\n"), "csv"), "00,1,0,0,0,1,1,1,1\n");
    // Under a rule with that state, it is a row.
    assert_eq!(text(&read_with("2,2\n1,1\n1,1\n", &under("/2/3")), "csv"), "2,2\n1,1\n1,1\n");
}

#[test]
fn json_and_the_literals_of_programs_are_read() {
    for literal in [
        "{\"grid\": [[0,1,0],[0,0,1],[1,1,1]]}",
        "{\"name\": \"glider\", \"width\": 3, \"height\": 3, \"cells\": [[0,1,0],[0,0,1],[1,1,1]]}",
        "{\"game\": {\"board\": [[0,1,0],[0,0,1],[1,1,1]], \"speed\": 10}}",
        "{\n  \"board\": [\n    [\n      0,\n      1,\n      0\n    ],\n    [false, false, true],\n    [1, 1, 1]\n  ]\n}\n",
        "{\"width\": 3, \"height\": 3, \"cells\": [0,1,0,0,0,1,1,1,1]}",
        "{\"size\": 3, \"data\": [0,1,0,0,0,1,1,1,1]}",
        "{\"rows\": [\".#.\", \"..#\", \"###\"]}",
        "[\"010\", \"001\", \"111\"]",
        "[\" + \", \"  +\", \"+++\"]",
        "[{\"x\": 1, \"y\": 0}, {\"x\": 2, \"y\": 1}, {\"x\": 0, \"y\": 2}, {\"x\": 1, \"y\": 2}, {\"x\": 2, \"y\": 2}]",
        "{\"cells\": [{\"row\": 0, \"col\": 1, \"alive\": true}, {\"row\": 1, \"col\": 2, \"alive\": true}, {\"row\": 2, \"col\": 0, \"alive\": true}, {\"row\": 2, \"col\": 1, \"alive\": true}, {\"row\": 2, \"col\": 2, \"alive\": true}]}",
        "{\"x\": 1, \"y\": 0}\n{\"x\": 2, \"y\": 1}\n{\"x\": 0, \"y\": 2}\n{\"x\": 1, \"y\": 2}\n{\"x\": 2, \"y\": 2}",
        "const glider = [{x: 1, y: 0}, {x: 2, y: 1}, {x: 0, y: 2}, {x: 1, y: 2}, {x: 2, y: 2}];",
        "{\"x\": [1,2,0,1,2], \"y\": [0,1,2,2,2]}",
        "{\"name\": \"glider\", \"rle\": \"bo$2bo$3o!\"}",
        "{{0, 1, 0}, {0, 0, 1}, {1, 1, 1}}",
        "int grid[3][3] = {\n    {0, 1, 0},  // top\n    {0, 0, 1},  /* middle */\n    {1, 1, 1}\n};\n",
        "boolean[][] board = new boolean[][] {\n  {false, true, false},\n  {false, false, true},\n  {true, true, true},\n};\n",
        "class Glider {\n  static int[][] CELLS = {{0,1,0},{0,0,1},{1,1,1}};\n}\n",
        "char g[3][4] = {\".*.\", \"..*\", \"***\"};",
        "{0,1,0},\n{0,0,1},\n{1,1,1}\n",
        "let g = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
        "import numpy as np\n\nglider = np.array([[0, 1, 0],   # top\n                   [0, 0, 1],\n                   [1, 1, 1]], dtype=int)\n",
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n",
        "['.', '#', '.']\n['.', '.', '#']\n['#', '#', '#']\n",
        "[[' ', 'X', ' '], [' ', ' ', 'X'], ['X', 'X', 'X']]",
        "[[., #, .], [., ., #], [#, #, #]]",
        "((0, 1, 0), (0, 0, 1), (1, 1, 1))",
        "[[False  True False]\n [False False  True]\n [ True  True  True]]",
        "glider = \"\"\"\n.O.\n..O\nOOO\n\"\"\"\n",
        "g <- matrix(c(0,1,0, 0,0,1, 1,1,1), nrow = 3, byrow = TRUE)",
        "g <- matrix(c(0,0,1,\n 1,0,1,\n 0,1,1), 3, 3)",
        "rbind(c(F,T,F), c(F,F,T), c(T,T,T))",
        "structure(c(0L, 0L, 1L, 1L, 0L, 1L, 0L, 1L, 1L), dim = c(3L, 3L))",
        "data.frame(row = c(1,2,3,3,3), col = c(2,3,1,2,3))",
        "A = logical([0 1 0 % top\n 0 0 1\n 1 1 1]);",
        "grid:\n  - [0, 1, 0]\n  - [0, 0, 1]\n  - [1, 1, 1]\n",
        "# live cells (x, y)\n[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
        "Live cells (row, col):\n0 1\n1 2\n2 0\n2 1\n2 2",
        "x,y,is_alive\n0,0,0\n1,0,1\n2,1,1\n0,2,1\n1,2,1\n2,2,1",
        "id,x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2",
        "r,c\n0,1\n1,2\n2,0\n2,1\n2,2",
    ] {
        glider_in(literal, &ReadOptions::default());
    }
    let document =
        read(r#"{"name": "Dot", "author": "Me", "description": "Small", "speed": 3, "grid": [[1, 0]]}"#);
    assert_eq!(text(&document, "cells"), "!Name: Dot\n!Author: Me\n!Small\nO.\n");
    assert_eq!(document.warnings[0].message, "\"speed\" is ignored");
}

#[test]
fn a_board_that_could_mean_two_things_is_refused() {
    for (file, words) in [
        ("o,x,o\no,o,x\nx,x,x\n", "unclear"),
        ("o x o\no o x\nx x x\n", "unclear"),
        ("o,O,o\no,o,O\nO,O,O\n", "unclear"),
        ("o#o\noo#\n###\n", "unclear"),
        ("o # o\no o #\n# # #\n", "unclear"),
        ("o,#,o\no,o,#\n#,#,#\n", "unclear"),
        ("ooo\n###\nooo\n", "unclear"),
        ("#####\n#.O.#\n#..O#\n#OOO#\n#####\n", "unclear"),
        ("o,1,o\no,o,1\n1,1,1\n", "unclear"),
        ("[['o','x'],['x','x']]", "unclear"),
        ("[\"oxo\",\"oox\",\"xxx\"]", "unclear"),
        ("5 5\n0 1 0\n0 0 1\n1 1 1\n", "size of the board"),
        ("20 20\n.O.\n..O\nOOO\n", "size of the board"),
        ("0 1 0 0 0 1 1 1 1\n", "whole 3×3 board"),
        ("010001111\n", "whole 3×3 board"),
        ("[0,1,0,0,0,1,1,1,1]", "whole 3×3 board"),
        ("r0c0,r0c1,r1c0,r1c1\n0,1,1,0\n1,1,1,1\n", "whole board"),
        ("generation,c0,c1,c2,c3,c4,c5,c6,c7,c8\n0,0,1,0,0,0,1,1,1,1\n1,0,0,0,1,0,1,0,1,1\n", "whole board"),
        ("{\"cells\": [0,1,0,0,0,1,1,1,1]}", "needs a width"),
        ("{\"width\": 4, \"height\": 3, \"cells\": [0,1,0,0,0,1,1,1,1]}", "do not fill"),
        ("np.array([[0,1,0],[0,0,1],[1,1,1]]).T", "rearrange"),
        ("A = [0 1 0; 0 0 1; 1 1 1]';", "rearrange"),
        ("cbind(c(0,0,1), c(1,0,1), c(0,1,1))", "rearrange"),
        ("data.frame(c(0,1,0), c(0,0,1), c(1,1,1))", "rearrange"),
        ("np.column_stack(([0,1,0], [0,0,1], [1,1,1]))", "rearrange"),
        ("np.array([[0,1,0],[0,0,1],[1,1,1]])[::-1]", "rearrange"),
        ("np.logical_not([[0,1,0],[0,0,1],[1,1,1]])", "rearrange"),
        ("list(zip(*[[0,1,0],[0,0,1],[1,1,1]]))", "rearrange"),
        ("Reverse[{{0,1,0},{0,0,1},{1,1,1}}]", "rearrange"),
        ("circshift([0 1 0; 0 0 1; 1 1 1], 1)", "rearrange"),
        ("A = ~[0 1 0; 0 0 1; 1 1 1];", "rearrange"),
        ("A = 1 - [0 1 0; 0 0 1; 1 1 1];", "rearrange"),
        ("x,y,on\n0,0,0\n1,0,1\n2,0,1\n", "which cells are alive"),
        (
            r#"[{"x":0,"y":0,"dead":true},{"x":1,"y":0,"dead":false},{"x":2,"y":0,"dead":false}]"#,
            "which cells",
        ),
        (r#"{"x":[0,1,2],"y":[0,0,0],"status":["dead","alive","alive"]}"#, "which cells are alive"),
        ("{{0,1,0},{0,0},{1,1,1}}", "2 cells"),
        ("{\"grid\": [[0,1,0],[0,0,1]", "never closed"),
        ("{\"start\": [[0,1,0],[0,0,1],[1,1,1]], \"end\": [[0,1,0],[0,0,1],[1,1,1]]}", "2 patterns"),
        ("[[[0,1,0],[0,0,1],[1,1,1]],[[0,1,0],[0,0,1],[1,1,1]]]", "2 patterns"),
    ] {
        let message = error_of(file).to_string();
        assert!(message.contains(words), "{file:?}: {message}");
    }
}
