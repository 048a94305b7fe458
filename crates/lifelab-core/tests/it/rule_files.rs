//! Finding and reading `.rule` files.

use std::fs;

use lifelab_core::{
    EngineKind, Options, Rule, Snapshot, World,
    rule::{RuleError, RuleSources, RuleSpec},
};

use crate::{
    golly::decode,
    random_rules::{Random, parse},
};

/// Every state moves one cell to the right.
const DRIFT: &str = "@RULE Drift
@TABLE
n_states:3
neighborhood:oneDimensional
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
a,b,c,b  # centre, west, east
@COLORS
0 0 0 250 100 0
0 1 2 3 dark
";

fn find(name: &str, sources: &RuleSources) -> Result<Rule, RuleError> {
    RuleSpec::parse(name, sources).map(|spec| spec.rule)
}

fn after(rule: Rule, cells: &str, generations: u64) -> lifelab_core::Pattern {
    let mut world =
        World::new(Snapshot { rule, ..Snapshot::new(decode(cells)) }, Options::default()).unwrap();
    world.step(generations).unwrap();
    world.pattern()
}

#[test]
fn a_table_steps_and_has_colours() {
    let rule = parse(DRIFT);
    assert_eq!(
        [0, 1, 2, 3].map(|state| rule.colour(state)),
        [Some([1, 2, 3]), Some([0, 0, 0]), Some([250, 100, 0]), None]
    );
    assert_eq!(after(rule, "AB.A", 3), decode("3.AB.A"));
}

#[test]
fn wireworld_is_built_in() {
    assert_eq!(after(parse("WireWorld"), "BA4C", 3), decode("3CBAC"));
    assert_eq!(after(parse("WireWorld"), "A$AC$A", 1), decode("B$BC$B"));
    assert_eq!(parse("WireWorld").file_text(), None);
}

#[test]
fn a_file_is_found_in_the_first_place_that_has_it_however_it_was_saved() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut sources =
        RuleSources { folders: vec![first.path().into(), second.path().into()], embedded: None };
    let utf16: Vec<u8> = format!("\u{feff}{}", DRIFT.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    fs::write(second.path().join("Drift.rule"), utf16).unwrap();
    assert_eq!(find("Drift:T9,9", &sources), Ok(parse(DRIFT)));

    fs::write(first.path().join("Drift.rule"), DRIFT.replace("n_states:3", "n_states:4")).unwrap();
    assert_eq!(find("Drift", &sources).unwrap().states(), 4);
    sources.embedded = Some(DRIFT.replace("n_states:3", "n_states:5"));
    assert_eq!(find("Drift", &sources).unwrap().states(), 5);
    assert!(matches!(find("Other", &sources), Err(RuleError::Unknown { .. })));
}

#[test]
fn a_file_beats_a_name_but_not_notation_and_stays_in_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    for name in ["Maze.rule", "W30.rule", "inner/Drift.rule"] {
        fs::write(folder.path().join(name), DRIFT).unwrap();
    }
    let sources = RuleSources { folders: vec![folder.path().into()], embedded: None };
    let maze = find("Maze", &sources).unwrap();
    assert!(maze.file_text().unwrap().starts_with("@RULE Maze\n@TABLE"));
    assert_eq!(find("W30", &sources).unwrap().file_text(), None);
    assert!(find("inner/Drift", &sources).is_err());

    for name in ["History", "Bugs", "Critters", "Conway++", "LeapLifeHistory"] {
        fs::write(folder.path().join(format!("{name}.rule")), DRIFT).unwrap();
        assert_eq!(find(name, &sources).unwrap().states(), 3, "{name}");
    }
}

#[test]
fn a_file_with_only_colours_leaves_the_rule_to_a_later_folder() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let sources = RuleSources { folders: vec![first.path().into(), second.path().into()], embedded: None };
    fs::write(first.path().join("Drift.rule"), "@RULE Drift\n@COLORS\n1 9 9 9\n").unwrap();
    assert!(find("Drift", &sources).unwrap_err().to_string().contains("neither a @TABLE nor a @TREE"));
    fs::write(second.path().join("Drift.rule"), DRIFT).unwrap();
    assert_eq!(find("Drift", &sources), Ok(parse(DRIFT)));
}

const TABLE: &str = "@RULE Odd
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
010002
var a={0,1,2}
var b={1,2}
0,2,a,0,0,1
b,0,0,a,b,0
2,1,b,0,0,b
";

/// No cell dies, and one is born below each live cell.
const TREE: &str = "@RULE Odd
@TREE
num_states=2
num_neighbors=4
num_nodes=9
1 0 1
1 1 1
2 0 0
2 1 1
3 2 2
3 3 3
4 4 4
4 5 5
5 6 7
";

/// Each tidy file, with an untidy one that Golly reads as the same rule.
pub fn untidy_files() -> impl Iterator<Item = (&'static str, String)> {
    let tables = [
        ("n_states:3", "N_States: +3; three of them"),
        ("n_states:3", "n_states:2\nn_states:3"),
        ("neighborhood:", "neighborhood:Moore\nsymmetries:rotate8\nNeighborhood: "),
        ("symmetries:rotate4", "symmetries:none\nSYMMETRIES:rotate4"),
        ("symmetries:rotate4\n010002", "symmetries:permute\n010002\nsymmetries:none\nsymmetries:rotate4"),
        ("010002", "010002;"),
        ("010002", "010002 // north: a birth"),
        ("010002", "0100029"),
        ("010002", "0,1,0,0,0,2,1,1"),
        ("var a={0,1,2}", "VAR a = 0 1 2"),
        ("var a={0,1,2}", "var a={0}\nvar a={a,1,2;}"),
        ("var b={1,2}", "var b={1,2}\nvar c:d={1}"),
        ("0,2,a,0,0,1", "0,2,a,0,0,1;"),
        ("0,2,a,0,0,1", "0,2,a,0,0,1// birth"),
        ("0,2,a,0,0,1", "0, 02,,a 0\t0x, 1 note: a, b = {a}"),
        ("@TABLE", "@TREE was the source of this\n  @TABLE\n@TABLE"),
    ];
    let trees = [
        ("num_states=2", " num_states = 3\nnum_states=2; two"),
        ("num_nodes=9", "num_nodes=9 nodes\n# leaves"),
        ("2 1 1", "21\t01"),
    ];
    let changed = |file: &'static str| move |(old, new): (&str, &str)| (file, file.replacen(old, new, 1));
    tables.into_iter().map(changed(TABLE)).chain(trees.into_iter().map(changed(TREE)))
}

#[test]
fn an_untidy_file_that_golly_runs_is_the_same_rule_as_the_tidy_one() {
    for (tidy, untidy) in untidy_files() {
        let cells = if tidy == TABLE { "2AB.A$.B2.2B$AB.BA$2.A.2B$BAB.A" } else { "obo$2bo" };
        assert_ne!(tidy, untidy);
        assert_eq!(after(parse(&untidy), cells, 6), after(parse(tidy), cells, 6), "{untidy}");
    }
}

#[test]
fn a_faulty_file_is_refused_with_the_line_and_the_cause() {
    let tree =
        "@RULE Drift\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n";
    assert_eq!(after(parse(tree), "obo", 2), decode("obo"));
    for (text, cause) in [
        (DRIFT.replace("a,b,c,b", "a,b,c,1"), "turns empty space into state 1"),
        (DRIFT.replace("a,b,c,b", "a,b,c"), "line 9: a transition needs 4 entries"),
        (DRIFT.replace("a,b,c,b", "a,b,d,b"), "line 9: \"d\" is not a variable"),
        (DRIFT.replace("a,b,c,b", "a,b,1,c"), "line 9: the result \"c\" must also appear"),
        (DRIFT.replace("{0,1,2}", "{0,1,3}"), "line 6: \"3\" is not"),
        (DRIFT.replace("{0,1,2}", "{0-2}"), "line 6: \"0-2\" is not"),
        (DRIFT.replace("a,b,c,b", "a,{1,2},c,1"), "line 9: \"{1\" is not"),
        (DRIFT.replace("@COLORS", "neighborhood:Moore\n@COLORS"), "line 10: the neighborhood cannot change"),
        (DRIFT.replace("none", "rotate4"), "line 5: \"rotate4\" is not one of none, permute, reflect"),
        (DRIFT.replace("n_states:3", ""), "no line that starts with n_states:"),
        (DRIFT.replace("@TABLE", "@NAMES"), "neither a @TABLE nor a @TREE"),
        (tree.replace("4 2 2", "4 2 1"), "line 9: \"1\" is not an earlier node"),
        (tree.replace("5 3 3\n", ""), "declares 5 nodes but lists 4"),
    ] {
        let error = find("Drift", &RuleSources { embedded: Some(text), ..Default::default() })
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_tree_too_broad_for_sixteen_bit_tables_runs_as_the_reference_does() {
    let mut random = Random::new(3);
    let rule = parse(&random.tree(256, 4, 300));
    let start = random.soup(&rule, "T70,20".parse().unwrap(), 0);
    let [reference, dense] = [EngineKind::Reference, EngineKind::Dense].map(|engine| {
        let mut world =
            World::new(start.clone(), Options { engine: Some(engine), ..Options::default() }).unwrap();
        world.step(4).unwrap();
        world.pattern()
    });
    assert_eq!(dense, reference);
}
