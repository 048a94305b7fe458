//! Matrices and lists of coordinates.

use lifelab_core::{
    Options, Snapshot, World,
    format::{Document, ReadOptions, Stagger},
};

use super::{GLIDER, at_origin, drawn, error_with, read, read_with, text, under};

#[test]
fn a_matrix_keeps_its_frame_whatever_saved_it() {
    for matrix in [
        // R: write.csv, write.csv2, write.table and print.
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,0,1,0\n\"2\",0,0,0,1\n\"3\",0,1,1,1\n",
        "\"V1\",\"V2\",\"V3\",\"V4\"\n0,0,1,0\n0,0,0,1\n0,1,1,1\n",
        ",V1,V2,V3,V4\n1,0,0,1,0\n2,0,0,0,1\n3,0,1,1,1\n",
        "\"\";\"V1\";\"V2\";\"V3\";\"V4\"\n\"1\";0;0;1,0;0\n\"2\";0;0;0;1\n\"3\";0,0;1;1;1\n",
        "\"V1\" \"V2\" \"V3\" \"V4\"\n\"1\" 0 0 1 0\n\"2\" 0 0 0 1\n\"3\" 0 1 1 1\n",
        "V1 V2 V3 V4\n1 0 0 1 0\n2 0 0 0 1\n3 0 1 1 1\n",
        "\"1\" 0 0 1 0\n\"2\" 0 0 0 1\n\"3\" 0 1 1 1\n",
        "1 0 0 1 0\n2 0 0 0 1\n3 0 1 1 1\n",
        "     [,1] [,2] [,3] [,4]\n[1,]    0    0    1    0\n[2,]    0    0    0    1\n[3,]    0    1    1    1\n",
        "FALSE,FALSE,TRUE,FALSE\nFALSE,FALSE,FALSE,TRUE\nFALSE,TRUE,TRUE,TRUE\n",
        // MATLAB and Octave: save -ascii, save, display and source.
        "   0.0000000e+00   0.0000000e+00   1.0000000e+00   0.0000000e+00\n   0.0e+00   0.0e+00   0.0e+00   1.0e+00\n   0 1 1 1\n",
        "# name: A\n# type: matrix\n# rows: 3\n 0 0 1 0\n 0 0 0 1\n 0 1 1 1\n\n\n",
        "A =\n\n     0     0     1     0\n     0     0     0     1\n     0     1     1     1\n",
        "A = [0 0 1 0; 0 0 0 1; 0 1 1 1];",
        "% a glider\nA = [\n0, 0, 1, 0\n0, 0, 0, 1;\n0, 1, 1, 1\n];\n",
        // NumPy, pandas, JSON and Python's csv module on Windows.
        "[[0. 0. 1. 0.]\n [0. 0. 0. 1.]\n [0. 1. 1. 1.]]\n",
        "array([[0, 0, 1, 0],\n       [0, 0, 0, 1],\n       [0, 1, 1, 1]], dtype=uint8)",
        "[\n [\n  0,\n  0,\n  1,\n  0\n ],\n [false, false, false, true],\n [0, 1, 1, 1]\n]",
        ",0,1,2,3\n0,0,0,1,0\n1,0,0,0,1\n2,0,1,1,1\n",
        "0,1,2,3\n0,0,1,0\n0,0,0,1\n0,1,1,1\n",
        "0,0,1,0\n\n0,0,0,1\n\n0,1,1,1\n\n",
        // Spreadsheets.
        "\t\t1\t\n\t\t\t1\n\t1\t1\t1\n",
        ",,x,\n,,,x\n,X,X,X\n",
        "sep=;\n0;0;1;0;\n0;0;0;1;\n0;1;1;1;\n;;;;\n",
        "My glider,,,,\n,,,,\n,0,0,1,0\n,0,0,0,1\n,0,1,1,1\n",
        "name,a,b,c,d\ntop,,,1,\nmiddle,,,,1\nbottom,,1,1,1\n",
        "\"0\",\"0\",\"1\",\"0\"\n\"0\",\"0\",\"0\",\"1\"\n\"0\",\"1\",\"1\",\"1\"\n",
        "\"\",\"A\",\"B\",\"C\",\"D\"\n\"1\",\"0\",\"0\",\"1\",\"0\"\n\"2\",\"0\",\"0\",\"0\",\"1\"\n\"3\",\"0\",\"1\",\"1\",\"1\"\n",
        "a,b,c,d\n-,-,-,-\n0,0,1,0\n0,0,0,1\n \n0,1,1,1\n",
        "Title;;;\n;;1;\n;;;1\n;1;1;1\n",
        // By hand.
        "Generation 5\n0 0 1 0\n0 0 0 1\n0 1 1 1\n",
        "My small glider\n0 0 1 0\n0 0 0 1\n0 1 1 1\n",
        "0, 0, 1, 0\n0, 0, 0, 1\n0, 1, 1, 1",
        "0010\n0001\n0111\n",
    ] {
        let document = read(matrix);
        assert_eq!(document.snapshot.pattern, drawn("..1./...1/.111"), "{matrix}");
        assert_eq!(text(&document, "csv"), "0,0,1,0\n0,0,0,1\n0,1,1,1\n", "{matrix}");
    }
}

#[test]
fn cells_that_look_like_headings_stay_cells() {
    for matrix in ["0,1\n1,0\n", "0,1,1\n1,0,0\n", "1,0,0\n", "0\n1\n", "1\n", "0,0\n0,0\n"] {
        assert_eq!(text(&read(matrix), "csv"), matrix);
    }
    let counting = "0,1,2\n1,0,0\n2,0,1\n";
    assert_eq!(text(&read_with(counting, &under("/2/3")), "csv"), counting);
    assert_eq!(text(&read(",1,\n1,,\n"), "csv"), "0,1,0\n1,0,0\n");
    assert_eq!(text(&read("\t\t\n\t1\t\n\t\t\n"), "csv"), "0,0,0\n0,1,0\n0,0,0\n");
    assert_eq!(text(&read("n,a,b\nr1,,\nr2,1,\n"), "csv"), "0,0\n1,0\n");
}

#[test]
fn a_finite_grid_is_written_whole_and_with_its_true_cells() {
    let grid = |rule: &str| read(format!("#CXRLE Pos=0,-1\nx = 1, y = 1, rule = {rule}\no!"));
    assert_eq!(text(&grid("B3/S23:T4,3"), "csv"), "0,0,1,0\n0,0,0,0\n0,0,0,0\n");
    assert_eq!(text(&grid("B3/S23:T0,3"), "csv"), "1\n0\n0\n");
    assert_eq!(text(&grid("AntiLife:T4,3"), "csv"), "1,1,0,1\n1,1,1,1\n1,1,1,1\n");
    assert_eq!(text(&grid("AntiLife"), "csv"), "1\n");
    let mut world = World::new(grid("B0/S:T5,3").snapshot, Options::default()).unwrap();
    world.step(1).unwrap();
    assert_eq!(text(&world.snapshot().into(), "csv"), "1,0,0,0,1\n".repeat(3));
}

#[test]
fn staggered_hexagons_keep_their_neighbours() {
    // The six neighbours of the middle cell give it a count of six.
    for (stagger, ring) in [(Stagger::Odd, "0,1,1\n1,0,1\n0,1,1\n"), (Stagger::Even, "1,1,0\n1,0,1\n1,1,0\n")]
    {
        let options = ReadOptions { stagger: Some(stagger), ..under("B6/SH") };
        let Document { snapshot, frame, .. } = read_with(ring, &options);
        assert_eq!((at_origin(&snapshot.pattern), frame), (drawn("11./1.1/.11"), None));
        let mut world = World::new(Snapshot { ..snapshot }, Options::default()).unwrap();
        world.step(1).unwrap();
        assert_eq!(world.population(), 1u8.into());
        assert!(error_with(ring, &ReadOptions { rule: None, ..options }).to_string().contains("hexagonal"));
    }
    assert_eq!(
        at_origin(&read_with("0 1 1\n 1 0 1\n0 1 1\n", &under("B6/SH")).snapshot.pattern),
        drawn("11./1.1/.11")
    );
}

#[test]
fn coordinates_are_read_by_their_header() {
    for list in [
        "x,y\n11,20\n12,21\n10,22\n11,22\n12,22\n",
        "Y;X\n20;11\n21;12\n\n22;10\n22;11\n22;12\n22;12\n",
        "\"\",\"row\",\"col\"\n\"1\",20,11\n\"2\",21,12\n\"3\",22,10\n\"4\",22,11\n\"5\",22,12\n",
        "\"row\" \"col\"\n\"1\" 20 11\n\"2\" 21 12\n\"3\" 22 10\n\"4\" 22 11\n\"5\" 22 12\n",
        "     row col\n[1,]  20  11\n[2,]  21  12\n[3,]  22  10\n[4,]  22  11\n[5,]  22  12\n",
        "# x y\n1.1e+01 2.0e+01\n1.2e+01 2.1e+01\n1.0e+01 2.2e+01\n1.1e+01 2.2e+01\n1.2e+01 2.2e+01\n",
        "My cells\n\ncolumn\trow\tstate\tnote\n11\t20\t1\ta\n12\t21\t1\tb\n10\t22\t1\t\n11\t22\t1\t\n12\t22\t1\t\n0\t0\t0\t\n",
        "Title,\n,\nx,y\n11,20\n12,21\n10,22\n11,22\n12,22\n",
        "(x, y)\n(11, 20)\n(12, 21)\n(10, 22)\n(11, 22)\n(12, 22)\n",
    ] {
        assert_eq!(read(list).snapshot.pattern, drawn(GLIDER).translated(10, 20), "{list}");
    }
}

#[test]
fn the_blocks_of_a_wide_printout_are_joined() {
    for printout in [
        "     [,1] [,2]\n[1,]    0    1\n[2,]    0    0\n[3,]    1    1\n     [,3]\n[1,]    0\n[2,]    1\n[3,]    1\n",
        "  V1 V2\n1  0  1\n2  0  0\n3  1  1\n  V3\n1  0\n2  1\n3  1\n",
        "A =\n\n Columns 1 and 2:\n\n   0   1\n   0   0\n   1   1\n\n Column 3:\n\n   0\n   1\n   1\n\n",
        "  Columns 1 through 2\r\n\r\n  0  1\r\n  0  0\r\n  1  1\r\n\r\n  Column 3\r\n\r\n  0\r\n  1\r\n  1\r\n",
    ] {
        let document = read(printout);
        assert_eq!(document.snapshot.pattern, drawn(GLIDER), "{printout}");
        assert_eq!(document.frame.unwrap().size(), Some((3, 3)));
    }
    let cut_short =
        "     [,1] [,2]\n[1,]    0    1\n [ reached getOption(\"max.print\") -- omitted 2 rows ]\n";
    assert!(error_with(cut_short, &ReadOptions::default()).to_string().contains("only part"));
    // Blocks that cannot be joined must not be taken for the titles of the last.
    for printout in
        ["  A B C\na 0 1 0\nb 0 0 1\n  D E\na 1 1\nb 0 1\n", "  A B\na 0 1\nb 0 0\n  C\na 1\nb 0\n"]
    {
        error_with(printout, &ReadOptions::default());
    }
}
