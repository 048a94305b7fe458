//! Reading and printing rule strings.

use lifelab_core::{
    BigUint, Pattern, Point, Rect, Rule, Snapshot, Space,
    rule::{NAMED_RULES, RuleError, RuleSources, RuleSpec, RuleWarning, aliases, super_state_as_history},
};

use crate::random_rules::{Family, Random, parse};

fn error(text: &str) -> String {
    text.parse::<Rule>().expect_err(text).to_string()
}

fn backgrounds(rule: &Rule) -> [bool; 2] {
    [0u8, 1].map(|generation| rule.is_background_alive(&generation.into()))
}

#[test]
fn every_spelling_has_gollys_canonical_form() {
    let spellings: &[(&str, &[&str])] = &[
        ("B3/S23", &["S23/B3", "B3S23", "s23b3", "B3/23", "3/S23", "23/B3", "S23/3", "23/3", "b33/s32"]),
        ("B3/S23", &[" B3 / S23 ", "23/3/2", "life", "CONWAY", "Conway’s Life", "B3aceijknqry/S2-3"]),
        ("B36/S23", &["B3,6/S2,3", "B3, 6 / S2, 3"]),
        ("B3/S", &["B3", "B3/", "/3"]),
        ("B/S23", &["S23"]),
        ("B/S", &["/"]),
        ("B3678/S34678", &["Day & Night", "day and night", "DayAndNight"]),
        ("B2/S34H", &["b2s34h", "34/2H", "Hexagonal Life", "B2omp/S34H"]),
        ("B13/S012V", &["b31s210v"]),
        ("B2o/S2m34H", &["B2-mp/S2m43h"]),
        ("B2-a/S12", &["B2ceikn/S12", "b2-as12"]),
        ("B3/S2-i34q", &["tlife", "B3_S2-i34q", "B3/S4q32acekn"]),
        ("B2ace/S1c", &["B2-ikn/S1-e"]),
        ("B/S", &["B1-ce/S"]),
        ("B4xz/S45L", &["b4zxs54l"]),
        ("45/4/3LV", &["B4/S45/C3LV", "B4/S45LV/3"]),
        ("345/2/4", &["B2/S345/4", "S345/B2/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "star wars"]),
        ("2/2/3H", &["B2/S2/3h"]),
        ("/2/256", &["B2/S/256"]),
        ("W30", &["w030"]),
        ("MAPAQIDBA", &["MAPAQIDBA==", "mapAQIDBP"]),
        ("MAPAQ//3w/3", &["MAPAQ//3w==/3"]),
        ("MAPAQ/3/w", &["MAPAQ/3/4"]),
        ("LifeHistory", &["B3/S23History", "lifehistory", "LifeSuper", "Conway History"]),
        ("B36/S23History", &["HighLifeHistory", "b36s23super"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm", "Bosco"]),
        ("R2,C0,S1-2,4,B3-4,NN", &["R2,C1,S4,2,1,B3,4,NN"]),
        ("R2,C3,S,B7", &["R2,C3,S,B7-7,NM"]),
        ("R1,C0,S1,B2,N@C0H", &["r1,c0,s1,b2,n@c0h"]),
        ("WireWorld", &["wireworld"]),
    ];
    for (canonical, others) in spellings {
        for text in others.iter().chain([canonical]) {
            assert_eq!(parse(text).to_string(), *canonical, "{text}");
        }
    }
}

#[test]
fn a_canonical_form_reads_back_as_the_same_rule() {
    let mut random = Random::new(1);
    for family in Family::ALL {
        for _ in 0..60 {
            let rule = random.rule(family);
            let sources = RuleSources { embedded: rule.file_text().map(str::to_owned), ..Default::default() };
            let again = RuleSpec::parse(&rule.to_string(), &sources).unwrap().rule;
            assert_eq!(
                (&again, again.states(), backgrounds(&again)),
                (&rule, rule.states(), backgrounds(&rule))
            );
        }
    }
}

#[test]
fn each_name_leads_to_its_rule_and_back() {
    for entry in NAMED_RULES {
        for name in entry.names {
            let rule = parse(name);
            assert_eq!((rule.to_string().as_str(), rule.name()), (entry.rule, Some(entry.names[0])));
        }
    }
}

#[test]
fn each_of_lifeviewers_names_is_its_rule_or_is_refused_with_the_reason() {
    let (mut known, mut ambiguous, mut unsupported) = (0, Vec::new(), 0);
    for alias in aliases().filter(|alias| alias.program == "LifeViewer") {
        match RuleSpec::parse(&format!("{}:T40,40", alias.name), &RuleSources::default()) {
            Ok(spec) => {
                assert_eq!(
                    (spec.rule.to_string().as_str(), spec.space.unwrap().size()),
                    (alias.rule, Some((40, 40)))
                );
                assert!(spec.rule.names().contains(&alias.name), "{}", alias.name);
                assert!(RuleSpec::is_name(&format!("{}:T40,40", alias.name)));
                known += 1;
            }
            Err(RuleError::Ambiguous { name, .. }) => ambiguous.push(name),
            Err(RuleError::Unsupported { .. }) if alias.rule.parse::<Rule>().is_err() => unsupported += 1,
            Err(error) => panic!("{}: {error}", alias.name),
        }
    }
    assert_eq!((known, ambiguous, unsupported), (603, vec!["Bugs".to_owned(), "Majority".to_owned()], 46));
}

#[test]
fn names_that_differ_only_in_punctuation_case_or_blanks_are_told_apart() {
    for (name, rule) in [
        ("Conway++", "B3/S234c"),
        ("conway ++", "B3/S234c"),
        ("Conway--", "B3/S2-ei3"),
        ("Conway+-1", "B3/S23-inqy4aikqtwz"),
        ("Conway--History", "B3/S2-ei3History"),
        ("LeapLifeSuper", "B2n3/S23-qHistory"),
        ("History", "LifeHistory"),
        ("Life_History", "LifeHistory"),
        ("hexlife", "B3o/S234mp6H"),
        ("hex  life", "B2o3m56/S2om4oH"),
        ("olife", "B2in3/S2-in3"),
        ("brians-brain", "/2/3"),
        ("walled_cities", "B45678/S2345"),
        ("Day &amp; Night", "B3678/S34678"),
        ("Vote 4/5", "B4678/S35678"),
        ("9:43 at Knight", "237/34578/4"),
        ("Bugs R3", "R3,C0,M1,S14..23,B14..18,NM"),
    ] {
        assert_eq!(parse(name).to_string(), rule, "{name}");
    }
    assert!(parse("OLife").to_string().starts_with("MAP"));
    for name in ["Conway+", "Conway-", "Life*", "-Life", "Life!", "High+Life", "(Life)", "Life++History"] {
        assert!(matches!(name.parse::<Rule>(), Err(RuleError::Unknown { .. })), "{name}");
    }
}

#[test]
fn a_bad_rule_is_refused_with_its_cause() {
    for (text, cause) in [
        ("23", "as in B3/S23"),
        ("B3_S23", "write /"),
        ("B9/S", "only 8 neighbours"),
        ("B5/SV", "only 4 neighbours"),
        ("B4/S4LE", "only 3 neighbours"),
        ("B4/S10,11L", "x, y and z"),
        ("B4/S5612L", "x, y and z"),
        ("B3/S2,34", "','"),
        ("B3/S23LQ", "one of the neighbourhoods"),
        ("B2q/S", "its letters are aceikn"),
        ("B2a/SV", "cannot follow 2"),
        ("B2a2-c/S", "twice"),
        ("B3/B2", "as in B3/S23"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/3", "two states"),
        ("W256", "255"),
        ("MAPAAAA", "86, 22 or 6"),
        ("B0/S2History", "flashes"),
        ("345/2/4History", "two-state"),
        ("LifeInvestigator", ".rule file"),
        ("R501,C0,S1,B1", "from 1 to 500"),
        ("R51,C0,S1,B1,NG", "from 1 to 50"),
        ("R2,C0,S25,B1", "at most 24"),
        ("R2,C0,S5-3,B1", "backward"),
        ("R2,C3,S1,B0", "two states"),
        ("R1,C3,S1,B8,NW111101111,120", "two states"),
        ("R2,C0,S1,B1,NF", "N must be followed"),
        ("R2,C0,S1,B1,N@ff", "6 hexadecimal digits"),
        ("R2,C0,B1,S1", "in order"),
        (
            "Bugs",
            "Golly, \"Bugs\" means R5,C0,M1,S34..58,B34..45,NM, and in LifeViewer, \"Bugs\" means B3567/S15678",
        ),
        ("bugsHistory", "ambiguous"),
        ("majority", "R4,C0,M1,S41..81,B41..81,NM"),
        ("boatlife", "\"boatLife\" means"),
        ("hex-life", "ambiguous"),
        ("Critters", "cannot run"),
        ("PhoenixHistory", "B24/S|B35/S, which lifelab cannot run"),
        ("StateInvestigator", "cannot run"),
        ("FrogsHistory", "two-state"),
        ("LeepLife", "did you mean \"LeapLife\""),
        ("PondWeed7", "\"PondWeed7.rule\""),
        ("", "unknown"),
        ("hihglife", "did you mean \"HighLife\""),
        ("day night", "did you mean \"Day & Night\""),
    ] {
        let message = error(text);
        assert!(message.contains(cause) && message.contains("rule"), "{text}: {message}");
    }
    assert!(!error("PondWeed7").contains("did you mean"));
    assert!(!error("\u{1b}[2J").contains('\u{1b}'));
}

#[test]
fn a_mistyped_rule_is_read_or_refused_without_a_panic() {
    let mut random = Random::new(2);
    let symbols: Vec<char> = "0189/_-,.:@BSMRNWCGLHaxé ".chars().collect();
    for family in Family::ALL {
        for _ in 0..100 {
            let mut text: Vec<char> = random.rule_text(family).chars().collect();
            let place = random.between(0, text.len() as u64 - 1) as usize;
            match random.between(0, 2) {
                0 => text.insert(place, random.pick(&symbols)),
                1 => text.truncate(place),
                _ => drop(text.remove(place)),
            }
            let text: String = text.into_iter().collect();
            let name = if text.starts_with("@RULE") { "Random" } else { &text };
            let sources = RuleSources { embedded: Some(text.clone()), ..Default::default() };
            match RuleSpec::parse(name, &sources) {
                Ok(spec) => {
                    assert_eq!(RuleSpec::parse(&spec.rule.to_string(), &sources).unwrap().rule, spec.rule)
                }
                Err(error) => assert!(["rule", "grid"].iter().any(|word| error.to_string().contains(word))),
            }
        }
    }
}

#[test]
fn super_is_read_as_history_and_keeps_its_live_cells() {
    let spec = RuleSpec::parse("LifeSuper:T8,6", &RuleSources::default()).unwrap();
    assert_eq!(
        (spec.rule.to_string(), spec.warning),
        ("LifeHistory".to_owned(), Some(RuleWarning::SuperAsHistory))
    );
    assert_eq!(spec.space.unwrap().size(), Some((8, 6)));
    for state in 0..26 {
        let history = super_state_as_history(state);
        assert!(history < 7 && history % 2 == state % 2 && (history == 6) == (state == 6), "{state}");
    }
}

#[test]
fn the_background_follows_b0_and_smax() {
    for (rule, background) in [
        ("B3/S238", [false, false]),
        ("AntiLife", [true, true]),
        ("B03/S23", [false, true]),
        ("B0/S6H", [true, true]),
        ("B0/SzL", [true, true]),
        ("R2,C0,S23,B0", [false, true]),
        ("R2,C0,M1,S25..25,B0..3,NM", [true, true]),
        ("R1,C0,S1,B8,NW111101111,12", [false, true]),
    ] {
        assert_eq!(backgrounds(&parse(rule)), background, "{rule}");
    }
}

#[test]
fn a_grid_without_meaning_is_refused_with_one_that_would_work() {
    for (rule, grid, way_out) in [
        ("B4/S45L", "T10,12", None),
        ("B4/S45L", "T10+2,12", None),
        ("B4/S45L", "T0,12", None),
        ("B4/S45L", "P9,11", None),
        ("B4/S45L", "T9,12", Some("both sides even")),
        ("B4/S45L", "T0,11", Some("both sides even")),
        ("B4/S45L", "T10+1,12", Some("shift even")),
        ("B4/S45L", "K10*,12", Some("a torus with even sides")),
        ("Bosco", "T0,11", None),
        ("Bosco", "T20+2,20", Some("without a shift")),
        ("Bosco", "S20", Some("without a shift")),
        ("R1,C0,S2-3,B3", "S20", None),
        ("B2/S34H", "C9,9", None),
    ] {
        match (parse(rule).check_space(&grid.parse::<Space>().unwrap()), way_out) {
            (Ok(()), None) => {}
            (Err(error), Some(way_out)) if error.to_string().contains(way_out) => {}
            (result, _) => panic!("{rule}:{grid}: {result:?}"),
        }
    }
}

#[test]
fn a_snapshot_of_any_family_comes_back_from_its_serde_form() {
    let mut random = Random::new(16);
    for family in Family::ALL {
        let rule = random.rule(family);
        let cells =
            (0..200).map(|at: i64| (at * at % 301 - 90, at * 7 % 130, (at % i64::from(rule.states())) as u8));
        let pattern = Pattern::from_cells(cells.collect::<Vec<_>>());
        let space = if rule.states() == 2 { ":T900+2,400".parse().unwrap() } else { Space::PLANE };
        let snapshot = Snapshot { pattern, rule, space, generation: BigUint::from(7u8) << 80 };
        let json = serde_json::to_string(&snapshot).unwrap();
        assert_eq!(serde_json::from_str::<Snapshot>(&json).unwrap(), snapshot);
    }
}

#[test]
fn the_serde_form_of_a_pattern_keeps_shared_nodes_shared_and_refuses_a_broken_tree() {
    let full = Pattern::default().inverted(&Rect::new(Point::new(-3, 4), 1u64 << 50, 1u64 << 50));
    let json = serde_json::to_string(&full).unwrap();
    assert!(json.len() < 10_000 && serde_json::from_str::<Pattern>(&json).unwrap() == full);
    for broken in [json.replace("[2,2,2,2]", "[2,2,2,1]"), json.replace("[2,2,2,2]", "[2,2,2,9]")] {
        assert!(serde_json::from_str::<Pattern>(&broken).is_err());
    }
}

#[test]
fn a_rule_says_what_its_states_mean() {
    use lifelab_core::rule::StateKind::*;
    for (text, kinds, last) in [
        ("B3/S23", &[Dead, Alive][..], "Alive"),
        ("345/2/4", &[Dead, Alive, Dying, Dying], "Dying, state 3"),
        ("R2,C3,S2-4,B3,NC", &[Dead, Alive, Dying], "Dying, state 2"),
        ("B36/S23History", &[Dead, Alive, Mark, Alive, Mark, Alive, Wall], "Wall"),
        ("WireWorld", &[Dead, Other, Other, Other], "Wire"),
    ] {
        let rule = parse(text);
        assert_eq!(Vec::from_iter((0..rule.states()).map(|state| rule.state_kind(state as u8))), kinds);
        assert_eq!(rule.state_name(kinds.len() as u8 - 1), last);
        assert_eq!(rule.base_rule(), rule.has_marks().then(|| parse("HighLife")));
    }
}
