//! Every line that declares a rule or a generation is obeyed or refused, and so is a script.

use lifelab_core::{
    Rule,
    format::{Choice, Problem, ReadOptions},
    rule::aliases,
};

use super::{error_of, glider_in, read, read_with, text, under, write};

const RLE: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

/// A glider in each format, as the text above and the text below a comment.
const FILES: [(&str, &str); 12] = [
    ("", "x = 3, y = 3\nbo$2bo$3o!\n"),
    ("", "bo$2bo$3o!\n"),
    ("[M2]\n", ".*$..*$***$\n4 0 0 0 1\n"),
    ("#Life 1.06\n", "0 -1\n1 0\n-1 1\n0 1\n1 1\n"),
    ("#Life 1.05\n", ".*.\n..*\n***\n"),
    ("#MCell 4.20\n", "#L .A$..A$3A\n"),
    ("", ".O.\n..O\nOOO\n"),
    ("", "0,1,0\n0,0,1\n1,1,1\n"),
    ("", "\n0,1,0\n0,0,1\n1,1,1\n"),
    ("", "x,y\n1,0\n2,1\n0,2\n1,2\n2,2"),
    ("", "[[0,1,0],[0,0,1],[1,1,1]]"),
    ("P1\n", "3 3\n010\n001\n111\n"),
];

#[test]
fn a_rule_is_obeyed_in_every_spelling_and_format() {
    let lines = [
        "#RULE B36/S23",
        "#RULEB36/S23",
        "#rB36/S23",
        "#RB36/S23",
        "#r23/36",
        "#RHighLife",
        "#Rule: HighLife",
        "# rule = B36/S23",
        "#GOLLY B36/S23",
        "#CXRLE Rule=B36/S23",
        "#D Rule: B36/S23 (HighLife)",
    ];
    let files = lines.iter().flat_map(|line| FILES.map(|(above, below)| format!("{above}{line}\n{below}")));
    let others = [
        "x = 3, y = 3\nbo$2bo$3o!\n#RULE B36/S23\n",
        "x = 3, y = 3\nbo$2bo$3o!\nrule = B36/S23\n",
        "{\"rule\": \"B36/S23\", \"cells\": [[0,1,0],[0,0,1],[1,1,1]]}",
        "{\"cells\": [[0,1,0],[0,0,1],[1,1,1]], \"rule\": {\"birth\": [3, 6], \"survive\": [2, 3]}}",
        "{\"rule\":\"B36/S23\",\"rle\":\"bo$2bo$3o!\"}",
        "rule = \"B36/S23\"\ngrid = [[0,1,0],[0,0,1],[1,1,1]]",
        "size=3 rule=B36/S23\n0,1,0\n0,0,1\n1,1,1\n",
        "Rules: B36/S23\n.O.\n..O\nOOO\n",
        "Rule B36/S23\n0,1,0\n0,0,1\n1,1,1\n",
        "!R B36/S23\n.O.\n..O\nOOO\n",
        "b36s23\n.O.\n..O\nOOO\n",
        "% rule: B36/S23\n0,1,0\n0,0,1\n1,1,1\n",
        "Rule: B36/S23\n\n#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
        "#Life 1.05\n#N\n#R 23/36\n.*.\n..*\n***\n",
        "Rule: B36/S23\n3 3\n.+.\n..+\n+++\n",
    ];
    for file in files.chain(others.map(str::to_owned)) {
        assert_eq!(glider_in(&file, &ReadOptions::default()).snapshot.rule_string(), "B36/S23", "{file:?}");
    }
    assert_eq!(read(b"P4\n#RULE B36/S23\n1 1\n\x80").snapshot.rule_string(), "B36/S23");
}

#[test]
fn a_rule_is_understood_as_people_spell_it() {
    for (spelt, rule) in [
        ("B3, S23", "B3/S23"),
        ("B36; S23", "B36/S23"),
        ("S23, B36", "B36/S23"),
        ("B36 / S23 (HighLife)", "B36/S23"),
        ("B36 (birth), S23 (survival)", "B36/S23"),
        ("birth 3,6; survive 2,3", "B36/S23"),
        ("B2 (Seeds)", "B2/S"),
        ("Classic Life", "B3/S23"),
        ("Standard Conway", "B3/S23"),
        ("Classic Life (B3/S23)", "B3/S23"),
        ("My Rule (B36/S23)", "B36/S23"),
        ("Life on a grid with dead edges", "B3/S23"),
        ("a live cell with 2 or 3 neighbours survives", "B3/S23"),
    ] {
        for label in ["# Rule:", "!Rule:", "# Rules:", "#C Rule:"] {
            let file = format!("{label} {spelt}\n.O.\n..O\nOOO\n");
            assert_eq!(glider_in(&file, &ReadOptions::default()).snapshot.rule_string(), rule, "{file:?}");
        }
    }
    for unclear in
        ["High Life on a torus", "highlife variant", "Life (B36/S23)", "B3, S2-4", "B36 and then S23"]
    {
        let message = error_of(format!("# Rule: {unclear}\n.O.\n..O\nOOO\n")).to_string();
        assert!(message.contains(unclear), "{message}");
    }
}

#[test]
fn a_generation_is_obeyed_in_every_spelling_and_format() {
    let lines = ["#G12", "#G 12", "#Gen=12", "#Generation 12", "#CXRLE Gen=12"];
    let files = lines.iter().flat_map(|line| FILES.map(|(above, below)| format!("{above}{line}\n{below}")));
    let others = [
        "x = 3, y = 3, gen = 12\nbo$2bo$3o!",
        "!Generation: 12\n.O.\n..O\nOOO\n",
        "Generation 12\n0,1,0\n0,0,1\n1,1,1\n",
        "Generation 12:\n\n.O.\n..O\nOOO\n",
        "Generation: 12, Population: 5\n.O.\n..O\nOOO\n",
        "{\"generation\": 12, \"grid\": [[0,1,0],[0,0,1],[1,1,1]]}",
        "gen,x,y\n12,1,0\n12,2,1\n12,0,2\n12,1,2\n12,2,2",
        "#C Generation: 12\nx = 3, y = 3\nbo$2bo$3o!\n",
    ];
    for file in files.chain(others.map(str::to_owned)) {
        let document = glider_in(&file, &ReadOptions::default());
        assert_eq!((document.snapshot.generation, document.comments), (12u8.into(), Vec::new()), "{file:?}");
    }
}

#[test]
fn every_name_of_a_rule_can_be_declared() {
    let named = aliases().filter_map(|alias| Some((alias.name, alias.name.parse::<Rule>().ok()?)));
    let mut count = 0;
    for (name, rule) in named {
        for file in [
            format!("x = 3, y = 1, rule = {name}\n3o!"),
            format!("#r {name}\n3o!"),
            format!("!Rule: {name}\nOOO"),
        ] {
            assert_eq!(read(&file).snapshot.rule, rule, "{file}");
        }
        count += 1;
    }
    assert!(count > 500);
}

#[test]
fn comments_and_scripts_that_declare_nothing_change_nothing() {
    for file in [
        "x = 3, y = 3\nbo$2bo$3o!\n[[ ZOOM 6 ]]\n[[ T 10 X 3 Y 4 ]]\n[[ GPS 15 ]]\n",
        "x = 3, y = 3\nbo$2bo$3o!\n[[ STEP 3 ]]\n\t\t\n\t\t\n",
        "x = 3, y = 3\nbo$2bo$3o!\n[[\nZOOM 6\nGPS 15\n]]\n",
        "x = 3, y = 3\nbo$2bo$3o!\n[[ LABEL 0 0 4 \"Now PASTE it\" PASTEMODE XOR ]]\nPASTE this anywhere\n",
        "#Replicator\n#README\n#R-pentomino\n#Rules are fun\n#Glider 12\n#Gen 12 is fun\nx = 3, y = 3\nbo$2bo$3o!\n",
        "#C It settles at\n#C generation 12\nx = 3, y = 3\nbo$2bo$3o!\n",
        "#r 23/3\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "#####\n.....\n..O..\n...O.\n.OOO.\n",
    ] {
        let document = glider_in(file, &ReadOptions::default());
        let found = (document.snapshot.rule, document.snapshot.generation, document.warnings);
        assert_eq!(found, (Rule::default(), 0u8.into(), Vec::new()), "{file:?}");
    }
}

#[test]
fn a_declaration_that_cannot_be_obeyed_is_refused() {
    for (file, words) in [
        ("{\"rule\": \"Nonesuch\", \"grid\": [[0,1,0],[0,0,1],[1,1,1]]}", "Nonesuch"),
        ("#RNonesuch\nx = 3, y = 3\nbo$2bo$3o!\n", "Nonesuch"),
        ("#RULE Day and Nite\n3o!", "Day and Nite"),
        ("Rule: Day and Nite\n.O\nOO\n", "Day and Nite"),
        ("[M2]\n#Rnonesuch\n.*$..*$***$\n4 0 0 0 1\n", "nonesuch"),
        ("#RULE B9/S23\nx = 3, y = 3\nbo$2bo$3o!\n", "B9"),
        ("#r B36/S23\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", "two rules"),
        ("!Rule: B36/S23\n!Rule: B2/S\n.O.\n..O\nOOO\n", "two rules"),
        ("#CXRLE Gen=3\n#G 4\nx = 3, y = 3\nbo$2bo$3o!\n", "two generations"),
        ("#G -4\nx = 3, y = 3\nbo$2bo$3o!\n", "a generation"),
        ("[M2]\n#G12 or so\n*$\n", "a generation"),
        ("#CXRLE Gen 4\nx = 3, y = 3\nbo$2bo$3o!\n", "Gen=12"),
    ] {
        let message = error_of(file).to_string();
        assert!(message.contains(words), "{file:?}: {message}");
    }
    let settled = read_with("#r B36/S23\nx = 1, y = 1, rule = B3/S23\no!", &under("B2/S"));
    assert_eq!(settled.snapshot.rule_string(), "B2/S");
}

#[test]
fn a_rule_that_is_only_spoken_of_is_pointed_out() {
    for file in ["Replicator (B36/S23)\n0 1 1\n1 1 0\n", "#C Rule: B36/S23\nx = 1, y = 1, rule = B3/S23\no!"]
    {
        let document = read(file);
        assert_eq!(
            (document.snapshot.rule, document.warnings[0].choice),
            (Rule::default(), Some(Choice::Rule))
        );
    }
}

#[test]
fn a_comment_does_not_become_the_rule_when_it_is_written() {
    for rule in ["B3/S23", "B2/S"] {
        let document = read(format!("#C Rule: B36/S23\nx = 1, y = 1, rule = {rule}\no!"));
        for format in ["rle", "mc", "cells", "lif", "life106"] {
            let back = read(write(&document, format));
            assert_eq!(
                (back.snapshot.rule_string(), &back.comments),
                (rule.to_owned(), &document.comments),
                "{format}"
            );
        }
    }
}

#[test]
fn the_titles_above_a_picked_pattern_are_its_own() {
    let film = "Rule: B36/S23\nGeneration 0\n.O.\n.O.\n\nGeneration 1\nOO.\nO..\n";
    let second = read_with(film, &ReadOptions { pick: Some(2), ..ReadOptions::default() });
    assert_eq!(text(&second, "rle"), "#CXRLE Pos=0,0 Gen=1\nx = 2, y = 2, rule = B36/S23\n2o$o!\n");
}

#[test]
fn a_script_that_places_cells_is_refused_unless_the_world_was_stored_with_it() {
    let stored = ReadOptions { ignore_scripts: true, ..ReadOptions::default() };
    for (file, command) in [
        ("x = 0, y = 0\n!\n[[ PASTE 3o! 0 0 ]]\n", "PASTE"),
        ("#C [[ ZOOM 4\n#C RANDOMIZE ]]\nx = 3, y = 3\nbo$2bo$3o!\n", "RANDOMIZE"),
        ("#N [[ RANDOMIZE2 ]]\nx = 3, y = 3\nbo$2bo$3o!\n", "RANDOMIZE2"),
        (
            "Look:\n[code]x = 3, y = 3\nbo$2bo$3o!\n#C [[ RLE g bo$2bo$3o! PASTET 5 PASTE g 9 9 ]][/code]",
            "PASTE",
        ),
        ("![[ PASTE RANDCELLS 9 9 0 0 ]]\n.O.\n..O\nOOO\n", "PASTE"),
        ("#Life 1.05\n#D [[ RANDOMIZE ]]\n.*.\n..*\n***\n", "RANDOMIZE"),
        ("x = 3, y = 3\nbo$2bo$3o!\n[[ RLE g bo$2bo$3o! ]]\n[[ PASTE g 9 9 ]]\n", "PASTE"),
    ] {
        assert!(matches!(error_of(file).problem, Problem::Script(found) if found == command), "{file:?}");
        read_with(file, &stored);
    }
    assert!(read(format!("{RLE}#C [[ KILLGLIDERS ]]")).warnings[0].message.contains("gliders"));
}

#[test]
fn comments_after_the_end_are_kept_inside_a_block_of_code() {
    for (open, close) in [("[code]", "[/code]"), ("```\n", "```"), ("<pre>Here:\n\n", "</pre>")] {
        let post = format!("Look:\n{open}{RLE}#C [[ ZOOM 4 ]]\nFound by hand.\n{close}\nThanks!\n");
        assert_eq!(read(post).comments, ["[[ ZOOM 4 ]]", "Found by hand."], "{open}");
    }
}

#[test]
fn a_script_that_is_not_run_stays_a_comment_through_saving() {
    let file = "x = 3, y = 3\nbo$2bo$3o!\n[[ PASTE 3o! 9 9 ]]\n";
    assert_eq!(error_of(file).problem.choice(), Some(Choice::IgnoreScripts));
    let options = ReadOptions { ignore_scripts: true, ..ReadOptions::default() };
    let saved = text(&super::glider_in(file, &options), "rle");
    assert_eq!(super::glider_in(&saved, &options).comments, ["[[ PASTE 3o! 9 9 ]]"]);
}
