//! What cannot be read is refused, with its cause and its place.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use super::{GLIDER, drawn, error_of, gzip, read, write};
use lifelab_core::{
    Snapshot,
    format::{self, Document, PairOrder, ReadOptions},
};

#[test]
fn an_error_names_its_cause_line_and_column() {
    for (file, line, column, words) in [
        ("x = 3, y = 3\nbo$2b?o$3o!", 2, 6, "\"?\" has no meaning"),
        ("bo$2b?o$3o!", 1, 6, "\"?\" has no meaning"),
        ("#C é\r\nx = 3, y = three\r\no!", 2, 12, "three"),
        ("x = 3, y = 3, rul = B36/S23\no!", 1, 15, "\"rul\""),
        ("x = 3, y = 3, rule = B9/S23\no!", 1, 22, "B9"),
        ("x = 3, y = 3, rule = Nonesuch\no!", 1, 22, "Nonesuch"),
        ("x = 3, y = 3, rule = /2/3\nAB$\n.C!", 3, 2, "state 3"),
        ("x = 3, y = 3\no0b!", 2, 2, "cannot be 0"),
        ("x = 3, y = 3, rule = /2/256\nyP!", 2, 1, "above 255"),
        ("x = 3, y = 3\nbo$2bo\n", 2, 7, "cut short"),
        ("x = 3, y = 3\nbo$2bo$3", 2, 9, "cut short"),
        ("x = 3, y = 3\n", 1, 13, "cut short"),
        ("#CXRLE Pos=1,z\nx = 1, y = 1\no!", 1, 14, "a row"),
        ("#CXRLE Gen=-1\nx = 1, y = 1\no!", 1, 12, "a generation"),
        (".O.\n..Q\nOOO", 2, 3, "\"Q\""),
        (".O.\n..O\n000", 3, 1, "\"0\""),
        (".OO.\nO..O\n.00.", 3, 2, "\"0\""),
        (".O.\n..O\nOOO <- the last row", 3, 5, "\"<\""),
        ("Rule: Nonesuch\n.O.\n..O\nOOO", 1, 7, "Nonesuch"),
        ("OXO\nOOX\nXXX", 1, 2, "unclear"),
        ("!Rule: Nonesuch\n.O.", 1, 8, "Nonesuch"),
        ("#Life 1.06\n1 2\n3\n", 3, 1, "two numbers"),
        ("#Life 1.06\n1 2 3\n", 2, 5, "two numbers"),
        ("#Life 1.06\n1 2.5\n", 2, 3, "whole number"),
        ("#Life 1.05\n#P 0 0\n.*a\n", 3, 3, "\"a\""),
        ("[M2]\n*$\n4 0 0 0 2\n", 3, 9, "earlier"),
        ("[M2]\n*$\n5 0 1 0 0\n", 3, 5, "level 3"),
        ("[M2]\n*********$\n", 2, 9, "8 rows of 8"),
        ("[M2]\n*$\n4 0 0 0 1 1\n", 3, 11, "no meaning"),
        ("[M2]\n*$\n4 0 0", 3, 6, "cut short"),
        ("[M2]\n*$\n4 0 0 0 1\n.*$\n", 4, 4, "cut short"),
        ("[M2]\n1 0 0 2 0\n", 2, 7, "state 2"),
        ("#MCell 4.20\n#GAME Weighted Life\n#RULE 23/3\n#L A", 2, 7, "Weighted Life"),
        ("0,1,0\n0,NA,1\n", 2, 3, "\"NA\" is not a cell"),
        ("0,1,0\n#DIV/0!,1,1\n", 2, 1, "#DIV/0!"),
        ("x,y\n1,1\n#N/A,1\n", 3, 1, "#N/A"),
        (".#..\n#..q.#\n###.", 2, 4, "\"q\""),
        ("NA,NA,NA\n0,0,1\n", 1, 1, "\"NA\" is not a cell"),
        ("l,1,0\n0,0,1\n1,1,1\n", 1, 1, "\"l\" is not a cell"),
        ("0 0.5 0\n0 0 1\n", 1, 3, "\"0.5\" is not a cell"),
        ("0,1,0\n0,0,1\n1,1", 3, 1, "2 cells"),
        ("0,1,0\n,,\n1,1,1", 2, 1, "empty row"),
        ("0,1,0\n0,0,1\nTotal,1,1", 3, 1, "Total"),
        ("5,7\n6,7\n7,7\n", 1, 1, "x,y or row,col"),
        ("[[0,1],[1,0]", 1, 13, "never closed"),
        ("x,y\n1,2\n3\n", 3, 2, "whole number"),
        ("x,y\n1,2\n3,4,5\n", 3, 5, "more fields"),
        ("x;y\n1;12.000\n", 2, 3, "whole number"),
        ("x,y,step\n1,2,0\n1,2,1\n", 3, 5, "more than one generation"),
        ("xs5_33", 1, 1, "announces"),
        ("yl144_1_16_afb5", 1, 1, "no cells"),
        ("P1\n3 3\n010\n001\n", 5, 1, "2 of its 3 rows"),
        ("<html><body>Not found!</body></html>", 1, 1, "web page"),
        ("Dear Sir,\nit was 1986...\n", 1, 1, "no pattern"),
    ] {
        let error = error_of(file);
        let place = error.place.as_ref().map(|place| (place.line, place.column));
        assert!(error.to_string().contains(words) && place == Some((line, column)), "{file:?}: {error}");
    }
}

#[test]
fn what_is_no_pattern_file_is_named() {
    let utf16: Vec<u8> = "x = 1, y = 1\no!".bytes().flat_map(|byte| [byte, 0]).collect();
    for (bytes, words) in [
        (&b""[..], "empty"),
        (b"#N Glider\n#C nothing more\n", "no cells"),
        (b"PK\x03\x04rest", "zip"),
        (b"\xff\xd8\xff\xe0", "PNG"),
        (b"\x93NUMPY\x01", "damaged"),
        (b"@RULE Mine\n@TABLE\nn_states:2\n", "rule file"),
        (&utf16, "UTF-16"),
    ] {
        let message = error_of(bytes).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_offending_text_is_shown_and_harmless() {
    let message = error_of("x = 3, y = 3\nbo$\x1b[2J\u{202e}o!").to_string();
    assert_eq!(message.lines().skip(1).collect::<Vec<_>>(), ["    bo$␛[2J\u{fffd}o!", "       ^"]);
    for file in [
        "x = 1, y = 1, rule = \x1b[31m\no!",
        "0,1,0\n0,\x1b[31m,1",
        "Two:\n#N \x1b[31m\no!\no!",
        "x,y,\x07\n1,\x1b,3",
    ] {
        assert!(!error_of(file).to_string().contains(['\x1b', '\x07']), "{file:?}");
    }
    assert!(error_of(format!("x = 0, y = 0\n{}?{0}!", "bo".repeat(5000))).to_string().len() < 300);
}

#[test]
fn half_a_download_is_never_taken_for_a_whole_one() {
    let gliders = (0..9).flat_map(|index| {
        drawn(GLIDER).translated(index * 13, index * 9).cells(&Default::default()).unwrap()
    });
    let document = Document::from(Snapshot::new(lifelab_core::Pattern::from_cells(gliders)));
    for format in ["rle", "rle.gz", "png", "pbm"] {
        let whole = write(&document, format);
        let spare = if format == "rle" { "!\n".len() } else { 0 };
        assert_eq!(read(&whole[..whole.len() - spare]).snapshot.pattern, document.snapshot.pattern);
        for length in 0..whole.len() - spare {
            let cut = format::read(&whole[..length], &ReadOptions::default());
            // Cut within its last row, RLE looks like a whole file that lacks only its `!`.
            let in_last_row = format == "rle" && !whole[length..].contains(&b'$');
            assert!(
                cut.as_ref().ok().is_none_or(|cut| in_last_row && !cut.warnings.is_empty()),
                "{format} cut to {length} bytes: {cut:?}"
            );
        }
    }
    let mut damaged = gzip("x = 3, y = 3\nbo$2bo$3o!");
    *damaged.iter_mut().nth_back(5).unwrap() ^= 1;
    assert!(error_of(damaged).to_string().contains("gzip"));
}

/// Files that take the readers' less usual paths.
const UNUSUAL: &[&str] = &[
    "{\"name\": \"é\", \"meta\": {\"birth\": [3], \"survive\": [2]}, \"cells\": [{\"x\": 1, \"y\": 0}]}",
    "g <- matrix(c(0,1,\n1,0), 2, byrow = T) # note\n[['#', ' '], ['.', '#']]\n(1, 2), (3, 4)\n",
    "{\"x\": [1, 2], \"y\": [3, 4], \"size\": [5, 5]}\n[\".#\", \"#.\"]",
    "Generation 3\n2 3\n.+.\n++.\n",
    "# rule: B36/S23\n9 9\n2\n3,4\n5,6\n\nid,c1\n#,.\n",
    "#RULE B3/S23\n#G1\n#CXRLE Gen=1\nx = 1, y = 1\no!\n[[ RLE a o$o! PASTE a ]]\n[code]o!\n#C x[/code]",
    "P4\n#r 23/3 é\n1 1\na",
];

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_is_read_or_refused_and_never_a_crash(
        file in select(UNUSUAL),
        edits in prop::collection::vec((any::<Index>(), 0..4usize, "[\\[\\]{}(),:=#!%'\"\\\\ \n012é.+-]{0,2}"), 0..5),
        pick in prop::option::of(1..3usize),
        has_order: bool,
    ) {
        let mut characters: Vec<char> = file.chars().collect();
        for (index, length, new) in edits {
            let at = index.index(characters.len() + 1);
            characters.splice(at..characters.len().min(at + length), new.chars());
        }
        let file = String::from_iter(characters);
        let options = ReadOptions { pick, pairs: has_order.then_some(PairOrder::Xy), ..ReadOptions::default() };
        let lines = match format::read(file.as_bytes(), &options) {
            Ok(document) => document.warnings.iter().filter_map(|warning| warning.line).chain(document.unread_line).max(),
            Err(error) => error.place.map(|place| place.line),
        };
        prop_assert!(lines.is_none_or(|line| line <= file.lines().count() + 1));
    }
}
