//! What writing drops, and what replacing a file would.

use lifelab_core::{
    format::{self, Format, Loss, ReadOptions, Syntax},
    start::Overrides,
};

use super::{read, read_with, write};

#[test]
fn a_loss_is_reported_just_when_the_file_reads_back_without_it() {
    let full =
        read("#CXRLE Pos=5,7 Gen=4\n#N Name\n#O Author\n#C Note\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!");
    let on_grid = read("#CXRLE Pos=0,0\nx = 2, y = 2, rule = B3/S23:T9,9\n2o$2o!");
    for document in [full, on_grid, read("2o$2o!")] {
        for name in Format::names() {
            let format: Format = name.parse().unwrap();
            let (losses, back) =
                (format::write(&document, format, Vec::new()).unwrap(), read(write(&document, name)));
            assert_eq!(losses, format::losses(&document, format.syntax));
            let (old, new) = (&document.snapshot, &back.snapshot);
            let corner = |snapshot: &lifelab_core::Snapshot| snapshot.pattern.bounding_box().unwrap().corner;
            // A list is read where the user gives its grid again.
            let regridded = Overrides { size: old.space.size(), ..Overrides::default() };
            let placed =
                if back.list.is_some() { regridded.apply(back.clone()).unwrap() } else { back.clone() };
            for (what, is_lost) in [
                ("the name", back.name != document.name),
                ("the author", back.author != document.author),
                ("the comments", back.comments != document.comments),
                ("the generation", new.generation != old.generation),
                ("the rule", new.rule != old.rule),
                ("the grid", new.space != old.space),
                (
                    "the position",
                    old.space == placed.snapshot.space && corner(old) != corner(&placed.snapshot),
                ),
            ] {
                assert_eq!(Loss::list(&losses).contains(what), is_lost, "{name}: {what}");
            }
        }
    }
}

#[test]
fn losses_that_leave_the_future_alone_share_a_sentence() {
    let document = read("#CXRLE Gen=2\n#N Row\nx = 3, y = 1, rule = B36/S23\n3o!");
    let sentences = Loss::sentences(&format::losses(&document, Syntax::Apgcode), Syntax::Apgcode);
    assert!(sentences[0].contains("the rule B36/S23"));
    assert_eq!(
        sentences[1..],
        [
            "the apgcode format drops the name, the generation and the orientation and phase; save as .rle to keep everything"
        ]
    );
}

#[test]
fn plaintext_holds_the_rule_and_the_grid() {
    for rule in ["B36/S23", "B3/S23:T8,6", "B3/S23:P0,6", "B0/S8:T8,6", "B4/S45L:T8,6", "B2/S34H:P7,7"] {
        let document = read(format!("#CXRLE Pos=0,1\nx = 2, y = 2, rule = {rule}\n2o$o!"));
        let back = Overrides::default().apply(read(write(&document, "cells"))).unwrap();
        assert_eq!(back.snapshot.rule_string(), rule);
        assert_eq!(back.snapshot.pattern == document.snapshot.pattern, rule.contains(':'), "{rule}");
    }
}

#[test]
fn replacing_a_file_loses_all_that_was_not_read_from_it() {
    let lost = |file: &str, syntax| {
        let pick = Some(1);
        Loss::list(&format::lost_by_replacing(
            &read_with(file, &ReadOptions { pick, ..ReadOptions::default() }),
            syntax,
        ))
    };
    for (file, syntax, expected) in [
        ("#N Row\nx = 3, y = 1\n3o!\nA note.\n", Syntax::Plaintext, ""),
        ("!Rule: B36/S23\n\n.O.\nOOO\n", Syntax::Plaintext, ""),
        ("2 3\n0,1,0\n1,1,1\n", Syntax::Matrix, ""),
        ("x,y\n5,5\n", Syntax::Coordinates, ""),
        ("Dear all,\n\nx = 3, y = 1\n3o!\n", Syntax::Rle, "the text on line 1"),
        ("[code]x = 3, y = 1\n3o![/code]\nBye.\n", Syntax::Rle, "the text on line 3"),
        (".O.\nOOO\n\nIt grows.\n", Syntax::Plaintext, "the text on line 4"),
        ("My board\n0,1,0\n1,1,1\n", Syntax::Matrix, "the text on line 1"),
        ("a,0,1,0\nb,1,1,1\n", Syntax::Matrix, "the text on line 1"),
        ("0,1,0\n# the base\n1,1,1\n", Syntax::Matrix, "the comments"),
        ("x,y,note\n5,5,mine\n", Syntax::Coordinates, "the text on line 1"),
        ("board = [[0, 1, 0], [1, 1, 1]]\n", Syntax::Plaintext, "the text on line 1"),
        ("x = 3, y = 1\n3o!\nx = 1, y = 1\no!\n", Syntax::Rle, "the other patterns"),
        ("x = 3, y = 1\n3o!\n@RULE Mine\n@TABLE\n", Syntax::Rle, "the text on line 3"),
        ("#CXRLE Pos=4,4 Gen=9\nx = 3, y = 1\n3o!\n", Syntax::Plaintext, "the position and the generation"),
        ("B36/S23\n0,1,0\n1,1,1\n", Syntax::Matrix, "the rule B36/S23"),
    ] {
        assert_eq!(lost(file, syntax), expected, "{file:?}");
    }
}

#[test]
fn a_macrocell_that_golly_cannot_open_is_pointed_out() {
    for (rule, is_opened) in
        [("R2,C0,M1,S2..5,B3..4,NM", false), ("B0/S", false), ("B0/S8", true), ("/2/3", true)]
    {
        let document = read(format!("x = 1, y = 1, rule = {rule}\no!"));
        assert_eq!(format::caveat(&document, Syntax::Macrocell).is_none(), is_opened, "{rule}");
        assert_eq!(format::caveat(&document, Syntax::Rle), None);
    }
}
