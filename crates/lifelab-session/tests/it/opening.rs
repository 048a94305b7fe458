//! Opening patterns, and changing the rule and the grid.

use super::*;

#[test]
fn a_pattern_opens_paused_and_in_view() {
    let mut lab = Lab::of("glider");
    lab.run(Command::Play);
    lab.run(Command::Open(
        file("far.rle", "#CXRLE Pos=5000,-900 Gen=7\nx = 3, y = 1\n3o!"),
        Setting::default(),
    ));
    assert!(!lab.status().is_playing && !lab.status().has_unsaved_work);
    assert_eq!((lab.generation(), lab.population()), (7, 3));
    assert_eq!(lab.client.view.camera.cell_at([32.0, 24.0]), Point::new(5001, -900));
    assert_eq!(lab.client.properties().notes.name.as_deref(), Some("far"));
    assert_eq!(lab.frame().pixels.len(), 64 * 48 * 4);
}

#[test]
fn a_random_fill_has_its_count_and_seed() {
    let mut lab = Lab::new();
    lab.run(Command::Open(Source::Random(fill(50)), Setting::default()));
    assert_eq!((lab.population(), lab.client.properties().seed), (50, Some(7)));
    assert_eq!(lab.client.properties().space.to_string(), ":T12,12");
}

#[test]
fn what_cannot_be_opened_changes_nothing() {
    let mut lab = Lab::of("acorn");
    lab.run(Command::Play);
    let message =
        lab.error(Command::Open(file("bad.rle", "x = 3, y = 3, rule = Lief\nooo!"), Setting::default()));
    assert!(message.starts_with("bad.rle: ") && message.contains("Lief"), "{message}");
    assert!(
        lab.error(Command::Open(Source::Library("nonesuch".into()), Setting::default())).contains("nonesuch")
    );
    let message = lab.error(Command::Open(file("wide.txt", &"O".repeat(70)), grid(68, Edges::Dead)));
    assert!(message.contains("70×1") && message.contains("68×68"), "{message}");
    lab.error(Command::Open(Source::Random(fill(145)), Setting::default()));
}

#[test]
fn rule_lattice_edges_and_size_change_under_the_cells() {
    let mut lab = Lab::of("acorn");
    let cells = lab.cells();
    let only_size = Setting { size: Some((41, 30)), ..Setting::default() };
    let changes = [
        (rule("HighLife"), "B36/S23"),
        (grid(40, Edges::Dead), "B36/S23:P40,40"),
        (only_size, "B36/S23:P41,30"),
        (rule("B2/S34H"), "B2/S34H:P41,30"),
        (grid(40, Edges::Wrap), "B2/S34H:T40,40"),
        (rule("B0123478/S01234678"), "B0123478/S01234678:T40,40"),
        (rule("B3/S23:K20*,20"), "B3/S23:K20*,20"),
        (grid(40, Edges::Infinite), "B3/S23"),
    ];
    for (setting, expected) in changes {
        lab.run(Command::Change(setting));
        let properties = lab.client.properties();
        assert_eq!(format!("{}{}", properties.rule, properties.space), expected);
        assert_eq!(lab.cells(), cells, "{expected}");
    }
    assert!(!lab.status().has_unsaved_work);
    assert!(lab.error(Command::Change(grid(5, Edges::Wrap))).contains("7×3"));
    lab.error(Command::Change(rule("B9/S")));
}

#[test]
fn cells_beyond_a_new_grid_are_brought_onto_it() {
    let mut lab = Lab::of("glider");
    lab.step(400);
    lab.run(Command::Change(grid(10, Edges::Wrap)));
    assert_eq!((lab.generation(), lab.population()), (400, 5));
}

#[test]
fn states_that_a_rule_lacks_stay_as_cells() {
    let mut lab = Lab::empty(rule("WireWorld"));
    lab.draw(Ink::State(3), &[(0, 0), (1, 0)]);
    assert!(matches!(&lab.run(Command::Change(rule("Life")))[..], [Event::Notice(_)]));
    assert_eq!(lab.cells(), [(0, 0, 1), (1, 0, 1)]);
}

#[test]
fn a_rule_file_reaches_the_interface_and_survives_a_change_of_grid() {
    let text = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    let mut lab = Lab::empty(rule(text));
    assert_eq!(lab.client.properties().rule.states(), 3);
    lab.run(Command::Change(rule("Fade:T9,9")));
    lab.draw(Ink::Toggle(1), &[(0, 0)]);
    lab.step(1);
    assert_eq!(lab.cells(), [(0, 0, 2)]);
}

#[test]
fn leaving_history_counts_the_walls_and_marks_that_go() {
    let mut lab = Lab::new();
    lab.run(open(Source::Text("x = 7, y = 1, rule = LifeHistory\nABCD3F!".into())));
    let before = lab.snapshot();
    let events = lab.run(Command::Change(rule("Life")));
    assert!(notice(&events).contains("3 walls and 2 marks and 1 trail cell. Undo"), "{events:?}");
    assert_eq!(lab.population(), 2);
    lab.run(Command::Undo);
    assert_eq!(lab.snapshot(), before);
    assert!(lab.run(Command::Change(rule("B36/S23History"))).is_empty());
}

#[test]
fn reset_gives_up_no_later_drawing_for_a_later_rule() {
    for draws_later in [false, true] {
        let mut lab = Lab::of("r-pentomino");
        lab.draw(Ink::State(1), &[(20, 20)]);
        lab.step(3);
        if draws_later {
            lab.draw(Ink::State(1), &[(30, 30)]);
        }
        lab.run(Command::Change(rule("HighLife")));
        let (before, events) = (lab.snapshot(), lab.run(Command::Reset));
        assert_eq!((lab.generation(), &lab.snapshot().rule, events.len()), (0, &before.rule, 0));
        if draws_later {
            lab.run(Command::Seek(big(3)));
            assert_eq!(lab.snapshot(), before);
        }
        assert!(lab.status().has_unsaved_work);
    }
}

#[test]
fn reset_keeps_the_rule_and_grid_that_were_chosen_later() {
    let mut lab = Lab::of("acorn");
    let start = lab.cells();
    lab.step(5);
    lab.run(Command::Change(rule("HighLife")));
    lab.step(5);
    lab.run(Command::Change(grid(40, Edges::Dead)));
    let before = lab.snapshot();
    assert!(lab.run(Command::Reset).is_empty());
    assert_eq!(
        (lab.generation(), lab.cells(), lab.snapshot().rule_string()),
        (0, start, "B36/S23:P40,40".into())
    );
    lab.run(Command::Undo);
    assert_eq!(lab.snapshot(), before);

    lab.run(Command::Seek(big(2)));
    assert!(
        lab.export(Export::Pattern(Syntax::Rle.into()), None).losses[0].contains("before your choice of")
    );
    assert!(
        notice(&lab.run(Command::Step(big(1)))).contains("leaves out your later choice of the rule B36/S23")
    );

    let mut lab = Lab::of("diehard");
    lab.step(129);
    lab.run(Command::Change(grid(4, Edges::Wrap)));
    assert!(notice(&lab.run(Command::Reset)).contains("too large for the 4×4 grid"));
    assert_eq!(lab.snapshot(), known("diehard"));
}

#[test]
fn a_pattern_finds_the_rule_files_that_were_opened_before_it() {
    let table = |name: &str, next: u8| {
        format!(
            "@RULE {name}\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{next}\n"
        )
    };
    let pattern = |name: &str| open(file("dot.rle", &format!("x = 1, y = 1, rule = {name}\nA!")));
    let mut lab = Lab::new();
    assert!(lab.error(pattern("Fade")).contains("open its .rule file first"));
    for (name, next) in [("Fade", 1), ("Fade", 2), ("Seeds", 3), ("Other", 3)] {
        lab.run(Command::RememberRuleFile(table(name, next)));
    }
    for (name, next) in [("Fade:T9,9", 2), ("Other", 3), ("Seeds", 3)] {
        lab.run(pattern(name));
        lab.step(1);
        assert_eq!(lab.cells(), [(0, 0, next)], "{name}");
    }
}

#[test]
fn a_matrix_that_takes_another_rule_than_the_one_in_use_says_so() {
    for (name, is_told) in [("Brian's Brain", true), ("Life", false)] {
        let events = Lab::empty(rule(name)).run(open(Source::Text("0,1,1\n1,1,0\n".into())));
        let tells = |event: &Event| matches!(event, Event::Notice(words) if words.contains("names no rule"));
        assert_eq!(events.iter().any(tells), is_told, "{events:?}");
    }
}

#[test]
fn dead_edges_under_a_b0_rule_are_warned_of_when_opening_and_when_changing() {
    let setting = || Setting { rule: Some("B03/S23".into()), ..grid(9, Edges::Dead) };
    for command in [Command::Open(Source::Empty, setting()), Command::Change(setting())] {
        assert!(notice(&Lab::new().run(command)).contains("dead edges"));
    }
}
