//! Files as people save, paste and type them.

use lifelab_core::format::{Choice, Problem, ReadOptions, Syntax};

use super::{GLIDER, at_origin, drawn, error_of, error_with, gzip, read, read_with, text};

/// A glider in each text format.
const CLEAN: [(Syntax, &str); 10] = [
    (Syntax::Rle, "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"),
    (Syntax::Rle, "bo$2bo$3o!\n"),
    (Syntax::Plaintext, "!Name: Glider\n.O\n..O\nOOO\n"),
    (Syntax::Life105, "#Life 1.05\n#N\n#P -1 -1\n.*\n..*\n***\n"),
    (Syntax::Life106, "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n"),
    (Syntax::Macrocell, "[M2] (golly 4.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n"),
    (Syntax::MCell, "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..\n#L A$3A\n"),
    (Syntax::Matrix, "0,1,0\n0,0,1\n1,1,1\n"),
    (Syntax::Coordinates, "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n"),
    (Syntax::Pbm, "P1\n# a glider\n3 3\n010\n0 0 1\n111\n"),
];

#[track_caller]
fn assert_glider(bytes: impl AsRef<[u8]>, rule: &str) -> Syntax {
    let document = read(&bytes);
    let found = (at_origin(&document.snapshot.pattern), document.snapshot.rule_string());
    assert_eq!(found, (drawn(GLIDER), rule.to_owned()), "{:?}", super::opening(bytes.as_ref()));
    document.syntax.unwrap()
}

#[test]
fn encodings_line_ends_and_packing_change_nothing() {
    for (syntax, clean) in CLEAN {
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect::<Vec<_>>()
        };
        let (first, second) = clean.split_at(clean.len() / 2);
        let texts = [
            clean.to_owned(),
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\r\r\n"),
            clean.replace('\n', "  \n"),
            clean.trim_end().to_owned(),
            format!("\n \n{clean}\n\n  \n"),
        ];
        let packed = [
            gzip(clean),
            gzip(gzip(clean)),
            [gzip(first), gzip(second), vec![0; 9]].concat(),
            gzip(utf16(u16::to_le_bytes)),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain(packed).chain([utf16(u16::to_be_bytes)])
        {
            assert_eq!(assert_glider(bytes, "B3/S23"), syntax);
        }
        assert_eq!(read(clean).warnings, [], "{clean}");
    }
}

#[test]
fn a_pattern_is_found_inside_a_post() {
    for (_, clean) in &CLEAN[..9] {
        for (open, close) in [
            ("[code]", "[/code]"),
            ("[CODE]\n", "[/CODE]"),
            ("```text\n", "```"),
            ("<pre class=\"life\"><code>", "</code></pre>"),
        ] {
            let post = format!(
                "Look, only 5 cells! It moves at x = 1, y = 1 per period...\n\n{open}{}\n{close}\n\nBoo! Worth $5?\n",
                clean.trim_end()
            );
            assert_glider(post, "B3/S23");
        }
        assert_glider(clean.lines().map(|line| format!("    {line}\n")).collect::<String>(), "B3/S23");
    }
    for post in [
        "Here is one:\n\n\t.O.\n\t..O\n\tOOO\n\nIt moves.",
        "Try `bo$2bo$3o!` in your viewer.",
        "> On Monday you wrote:\n> #C a glider\n> x = 3, y = 3\n> bo$2b\n> o$3o!\n\nThanks!",
        "<p>x = 3, y = 3, rule = B3/S23<br>bo$2bo<br />$3o!</p>",
        "x = 3, y = 3\nbo$2bo$3o!\nIt looks like this:\n.O.\n..O\nOOO\n",
    ] {
        assert_glider(post, "B3/S23");
    }
    assert_eq!(read("Here:\n.O.\n..O\nOOO\n").warnings[0].line, Some(1));
}

#[test]
fn a_header_may_be_typed_in_many_ways() {
    for header in [
        "x=3,y=3,rule=B36/S23\n",
        "X = 3, Y = 3, RULE = b36/s23,\n",
        "  x = 3 y = 3 rule = B36 / S23\n",
        "y = 3; x = 3; rule = HighLife\n",
        "x = 3, y = 3, h = 0, v = 0, rule = 23/36, skip = 2\n",
        "x = 3, y = 3,\nrule = B36/S23\n",
        "x = 3, y = 3, rule =\nB36/S23\n",
        "x = 3, y = 3, rule: B36/S23 # my favourite!\n",
        "x = 3, y = 3, rule = \"B36/S23\"\n\n#C between\n",
        "x\u{a0}=\u{a0}3, y = 3, rule = B36/S23 ",
        "Try this: x = 3, y = 3, rule = B36/S23 ",
        "rule = B36/S23\n",
        "#r 23/36\nx = 3, y = 3\n",
        "#r 23/36\n",
        "#r 23/36\nx = 0, y = 0, rule = B36/S23\n",
        "#R B36/S23\n#Life is fun\nx = 3, y = 3\n",
    ] {
        assert_glider(format!("{header}bo$2bo$3o!"), "B36/S23");
    }
    assert_glider("x = 3, y = 3, rule = Day & Night bo$2bo $3o!", "B3678/S34678");
}

#[test]
fn rle_data_may_be_wrapped_anywhere() {
    let data = "12bo$2.pA3A$11$3yO!";
    let expected = read(format!("x = 0, y = 0, rule = /2/256\n{data}")).snapshot;
    assert_eq!(
        expected.pattern.cells(&Default::default()).unwrap()[..3],
        [(12, 0, 1), (2, 1, 25), (3, 1, 1)]
    );
    for cut in 1..data.len() {
        let wrapped = format!("x = 0, y = 0, rule = /2/256\n{}\r\n{}", &data[..cut], &data[cut..]);
        assert_eq!(read(wrapped).snapshot, expected, "{cut}");
    }
    for data in
        ["b o $ 2 b o $ 3 o !", "bo$02bo$3o2$!", "bx$2by$3z!", "bo$\n#C mid!\n2bo$3o!", "1b1o\n$2bo$3o!"]
    {
        assert_glider(format!("x = 3, y = 3\n{data}"), "B3/S23");
        assert_glider(data.replace(['x', 'y', 'z'], "o"), "B3/S23");
    }
}

#[test]
fn plaintext_may_be_drawn_with_other_marks() {
    for picture in [
        " *\n  *\n***",
        ".#.\n..#\n###",
        "-X-\n--X\nXXX",
        "□■□\n□□■\n■■■",
        "….o\n…..o\n…ooo",
        "#\n.O\n! note\n..O\nOOO",
        ". O .\n. . O\nO O O",
        "#P 4 4\n.*\n..*\n***",
    ] {
        assert_glider(picture, "B3/S23");
    }
    assert_glider("!Rule: B36/S23\n!Rule: keep it small\n.O\n..O\nOOO", "B36/S23");
    assert_eq!(read("!\n\nO\n\n\n.O\n").snapshot.pattern, drawn("/1///.1"));
}

#[test]
fn positions_generations_and_notes_are_kept() {
    let document = read(
        "#C first\nand wrapped\n#CXRLE Pos=-5000000000000000000000, 7 Gen=100000000000000000000\n#N Name\n#O Author\nx = 2, y = 1\nbo!\nlast\n",
    );
    assert_eq!(
        text(&document, "rle"),
        "#CXRLE Pos=-4999999999999999999999,7 Gen=100000000000000000000\n#N Name\n#O Author\n#C first\n#C and wrapped\n#C last\nx = 1, y = 1, rule = B3/S23\no!\n"
    );
    for corner in ["#P 3 -4", "#R 3 -4", "#P 3,-4"] {
        assert_eq!(
            read(format!("{corner}\nx = 1, y = 1\no!")).snapshot.pattern,
            drawn("1").translated(3, -4)
        );
    }
    assert_eq!(read("[M2]\n*$\n4 0 0 0 1\n").snapshot.pattern, drawn("/1"));
    assert_eq!(read("[M2]\n*$\n4 1 0 0 0\n").snapshot.pattern, drawn("1").translated(-8, -7));
    assert_eq!(read("[M2]\n#R /2/3\n1 0 1 0 2\n").snapshot.pattern, drawn("1/2"));
    assert_eq!(read(b"#C Latin-1 \xe9\n#N \x1b[2J\no!").name.unwrap(), "␛[2J");
}

#[test]
fn what_is_suspicious_is_read_with_a_warning_that_names_its_line() {
    for (file, line, words) in [
        ("x = 2, y = 9\no$\n3o$\n4o!", 3, "exceeds its header"),
        ("x = 9, y = 2\no$\no$\no!", 4, "exceeds its header"),
        ("x = 3, y = 3\nbo$2bo$\n3o\n\n", 3, "without a !"),
        ("x = 3, y = 3\n3o2!", 2, "count"),
        ("x = 3, y = 1, rule = LifeSuper\nAGI!", 1, "Super"),
        ("0,1,0\n0,,1\n", 2, "empty"),
    ] {
        let warnings = read(file).warnings;
        assert!(
            matches!(&warnings[..], [warning] if warning.line == Some(line) && warning.message.contains(words)),
            "{file}: {warnings:?}"
        );
    }
}

#[test]
fn several_patterns_are_listed_and_never_merged() {
    let pick = |pick| ReadOptions { pick: Some(pick), ..ReadOptions::default() };
    let blocks = [
        "x = 2, y = 2\n2o$2o!\n",
        "2o$2o!\n",
        "!Name: Block\nOO\nOO\n",
        "#Life 1.06\n0 0\n0 1\n1 0\n1 1\n",
        "[M2]\n**$**$\n",
        "1 1\n1 1\n",
    ];
    for (_, glider) in &CLEAN[..9] {
        for block in blocks {
            let post = format!("First:\n[code]{glider}[/code]\nand then\n[code]{block}[/code]\n");
            assert!(matches!(error_of(&post).problem, Problem::Several { count: 2, .. }), "{post}");
            assert_eq!(at_origin(&read_with(&post, &pick(1)).snapshot.pattern), drawn(GLIDER));
            assert_eq!(at_origin(&read_with(&post, &pick(2)).snapshot.pattern), drawn("11/11"));
        }
    }
    for joined in [2, 3, 4, 5, 6].map(|index| CLEAN[index].1.repeat(2)).into_iter().chain([
        "x = 3, y = 1\n3o\nx = 1, y = 1\no!".to_owned(),
        "Take x = 3, y = 1 3o! or x = 1, y = 1 o!".to_owned(),
        "0 1\n1 0\n\n1 1\n0 0\n".to_owned(),
        "xs4_33 xp2_7".to_owned(),
        "One:\n.O\nOO\nand two:\nOO\nO.\n".to_owned(),
        format!("{}{}", CLEAN[2].1, CLEAN[0].1),
    ]) {
        assert!(matches!(error_of(&joined).problem, Problem::Several { count: 2, .. }), "{joined}");
    }
    let two = format!("{}#N Block\n#CXRLE Pos=5,5\n{}", CLEAN[0].1, blocks[0]);
    // A file that opens with RLE is that pattern, as in Golly.
    for file in [two.clone(), CLEAN[1].1.repeat(2), format!("{}Compare:\n\n{}", CLEAN[0].1, blocks[0])] {
        let first = read(file);
        assert_eq!((first.snapshot.pattern, first.patterns.len()), (drawn(GLIDER), 2));
        assert_eq!(first.warnings[0].choice, Some(Choice::Pattern));
    }
    assert_eq!(
        error_of(format!("Both:\n{two}")).to_string(),
        "the file holds 2 patterns:\n  1: line 3, RLE: Glider\n  2: line 8, RLE: Block"
    );
    assert_eq!(read_with(&two, &pick(2)).snapshot.pattern, drawn("11/11").translated(5, 5));
    for wrong in [0, 3] {
        assert!(matches!(error_with(&two, &pick(wrong)).problem, Problem::Pick { count: 2, .. }));
    }
}

#[test]
fn blanks_between_the_marks_of_a_board_are_no_cells() {
    for (dead, live) in [(".", "O"), ("·", "■"), ("-", "X"), ("_", "#"), ("□", "■")] {
        let board = |rows: &str| read(rows.replace('0', dead).replace('1', live)).snapshot.pattern;
        assert_eq!(board("0 1 0\n0 0 1\n1 1 1\n"), drawn(GLIDER), "{dead}{live}");
        assert_eq!(board("0 1 0\n\n0 0 1\n\n1 1 1\n"), drawn(GLIDER), "{dead}{live}");
        assert_eq!(board("1 1 1\n1 0 1\n1 1 1\n"), drawn("111/1.1/111"), "{dead}{live}");
    }
    assert_eq!(read("O O\nO O\n").snapshot.pattern, drawn("1.1/1.1"));
}

#[test]
fn a_rule_that_is_noted_beside_a_pattern_is_obeyed() {
    for file in [
        "B36/S23\nbo$2bo$3o!\n",
        "Rule: HighLife\n.O.\n..O\nOOO\n",
        "Glider\n\n.O.\n..O\nOOO\n\nrule = 23/36\n",
        "#rule = B36/S23\nx = 3, y = 3\nbo$2bo$3o!\n",
        "#C Rule: B36/S23\nx = 3, y = 3\nbo$2bo$3o!\n",
        "#C Rule: B2/S\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n",
        "Rule: B36/S23\n\nx = 3, y = 3\nbo$2bo$3o!\n",
        "B36/S23\n0 1 0\n0 0 1\n1 1 1\n",
        "rule,B36/S23,\n0,1,0\n0,0,1\n1,1,1\n",
        "# rule: B36/S23\n0 1 0\n0 0 1\n1 1 1\n",
        "# Life 1.06\n#R B36/S23\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    ] {
        assert_glider(file, "B36/S23");
    }
    assert_glider("#C Rule: never mind\nx = 3, y = 3\nbo$2bo$3o!\n", "B3/S23");
    assert_eq!(read("object/xs4_33/b36s23\n").snapshot.rule_string(), "B36/S23");
}

#[test]
fn a_ruled_line_parts_dotted_pictures() {
    assert!(matches!(
        error_of(".O.\n.O.\n.O.\n-----\n...\nOOO\n...\n").problem,
        Problem::Several { count: 2, .. }
    ));
    assert_eq!(read("-O-\n---\nOOO\n").snapshot.pattern, drawn(".1./.../111"));
}
