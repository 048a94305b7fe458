//! The rule panel.

use egui::{Event, Key, Modifiers};

use crate::user::{User, key};

#[test]
fn a_rule_is_ticked_picked_or_typed() {
    let mut user = User::drawing(&[(0, 0)]);
    user.choose("Rule", "Born with 6");
    user.expect("B36/S23 (HighLife)");
    user.click("Survives with 2");
    assert_eq!(user.rule(), "B36/S3");
    user.choose("Presets", "Seeds");
    assert_eq!(user.rule(), "B2/S");

    user.type_in("Rule string", "Hihglife");
    user.expect("did you mean \"HighLife\"?");
    user.type_in("Rule string", "B3/S2-i34q:T30,20");
    assert_eq!(user.rule(), "B2/S");
    user.press(Key::Enter);
    assert_eq!((user.rule().as_str(), user.figures()), ("B3/S2-i34q:T30,20", (0, 1)));
    assert!(!user.client().status().is_playing, "Enter belonged to the field");
    user.click("Infinite");
    assert_eq!(user.rule(), "B3/S2-i34q");
}

#[test]
fn a_neighbourhood_is_clicked_together() {
    let mut user = User::drawing(&[]);
    user.click("Rule");
    for corner in ["-1, -1", "1, -1", "-1, 1", "1, 1"] {
        user.click(&format!("Neighbour {corner}"));
    }
    assert_eq!(user.rule(), "B3/S23V");
    user.click("Neighbour 2, 1");
    user.click("Born with 5");
    let rule = user.client().properties().rule.clone();
    assert_eq!((rule.neighbours().cells().len(), rule.neighbours().weight(2, 1)), (5, 1));
    assert!(rule.to_string().contains("B3,5"), "{rule}");
}

#[test]
fn hexagons_and_triangles_are_clicked_as_such() {
    // Where the middle of the cell below (0, 0) is drawn, in widths of a cell.
    for (lattice, rule, across) in [("Hexagons", "B2/S34H", -0.5), ("Triangles", "B4/S456L", 0.0)] {
        let mut user = User::drawing(&[]);
        user.choose("Rule", lattice);
        assert_eq!(user.rule(), rule);
        let step = user.place_of((0, 1)) - user.place_of((0, 0));
        assert!((f64::from(step.x) - across * user.camera().scale()).abs() < 0.1, "{lattice}");
        for cell in [(0, 0), (1, 0), (3, 1), (2, 2)] {
            user.click_cell(cell);
        }
        assert_eq!(user.copied(), "2o$3bo$2bo!", "{lattice}");
    }
}

#[test]
fn a_rule_file_becomes_the_rule() {
    let mut user = User::drawing(&[(0, 0)]);
    let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    user.open_file("Fade.rule", table);
    user.press(Key::Space);
    assert_eq!((user.rule().as_str(), user.copied().as_str()), ("Fade", "B!"));
}

#[test]
fn a_new_drawing_and_a_random_fill_keep_a_rule_that_came_from_a_file() {
    let mut user = User::new();
    user.open_file(
        "Fade.rule",
        "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n",
    );
    user.choose("File", "Random fill…");
    user.choose("Tiny", "Fill");
    assert_eq!((user.rule().as_str(), user.figures()), ("Fade:T12,12", (0, 50)));
    user.choose("File", "New drawing");
    assert_eq!((user.rule().as_str(), user.figures()), ("Fade:T12,12", (0, 0)));
}

#[test]
fn enter_applies_what_was_typed_in_the_same_frame() {
    let mut user = User::drawing(&[]);
    user.click("Rule");
    for (field, text, rule) in [
        ("Rule string", "B36/S23:T20,20", "B36/S23:T20,20"),
        ("Rule string", "B9", "B36/S23:T20,20"),
        ("Grid size", "30x10", "B36/S23:T30,10"),
        ("Grid size", "large", "B36/S23:T30,10"),
    ] {
        user.click(field);
        let typed = Event::Text(text.into());
        user.send_all([key(Modifiers::COMMAND, Key::A), typed, key(Modifiers::NONE, Key::Enter)]);
        assert_eq!(user.rule(), rule);
    }
}

#[test]
fn chance_is_set_in_the_panel_and_outlasts_a_change_of_rule() {
    let mut user = User::drawing(&[(0, 0)]);
    user.click("Rule");
    user.type_in("Update chance", "90%");
    user.press(Key::Enter);
    let chance = user.rule().strip_prefix("B3/S23").unwrap().to_owned();
    assert!(chance.starts_with("~update90%~seed"), "{chance}");
    user.control("Born with 6").scroll_to_me();
    user.settle();
    user.click("Born with 6");
    assert_eq!(user.rule(), format!("B36/S23{chance}"));
    user.type_in("Update chance", "100%");
    user.press(Key::Enter);
    assert_eq!(user.rule(), "B36/S23");
}
