//! Drawing, selecting, the clipboard, undo and the timeline.

use egui::{Event, Key, Modifiers};

use crate::user::{BLINKER, GLIDER, User};

#[test]
fn strokes_draw_and_erase_and_are_undone_whole() {
    let mut user = User::drawing(&[]);
    user.drag_cells((0, 0), (7, 0));
    user.click("Erase");
    user.drag_cells((2, 0), (4, 0));
    assert_eq!(user.copied(), "2o3b3o!");
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.copied(), "8o!");
    user.click("Redo");
    assert_eq!(user.copied(), "2o3b3o!");
}

#[test]
fn a_click_that_closes_a_menu_draws_nothing() {
    let mut user = User::drawing(&[]);
    user.click("File");
    user.click_cell((8, 8));
    assert_eq!(user.figures(), (0, 0));
}

#[test]
fn a_selection_is_cut_and_pasted_turned() {
    let mut user = User::drawing(&[(0, 0), (1, 0), (2, 0), (0, 1), (-8, -5)]);
    user.select((-1, -1), (3, 2));
    user.expect("5 × 4");
    user.click("Cut");
    assert_eq!(user.figures().1, 1);
    user.click("Select");
    user.press_with(Modifiers::COMMAND, Key::A);
    user.press(Key::Delete);

    user.choose("Edit", "Paste");
    user.click("Rotate");
    user.type_keys("x");
    assert_eq!(user.figures().1, 0, "it floats");
    user.click_cell((5, 3));
    assert_eq!(user.copied(), "2o$o$o!");
    let corner = user.client().frame().unwrap().bounds.clone().unwrap().corner;
    assert_eq!(corner, lifelab_core::Point::new(4, 2));
}

#[test]
fn a_selection_is_filled_identified_and_moved() {
    let mut user = User::drawing(&BLINKER);
    user.select((-2, -2), (2, 2));
    user.click("Identify");
    user.expect("xp2_7");
    user.click("Done");
    user.click("Pick up");
    user.click_cell((-9, -6));
    assert_eq!(
        user.client().frame().unwrap().bounds.clone().unwrap().corner,
        lifelab_core::Point::new(-10, -6)
    );

    user.drag_cells((0, -5), (9, 4));
    user.click("Fill at random");
    assert!((33..73).contains(&user.figures().1));
}

#[test]
fn a_stamp_stays_afloat() {
    let mut user = User::drawing(&[]);
    user.choose("Stamps", "Glider");
    user.click_cell((-5, 0));
    user.click_cell((5, 0));
    user.press(Key::Escape);
    user.click_cell((0, 5));
    assert_eq!(user.figures().1, 11);
}

#[test]
fn a_paste_in_another_rule_is_adopted_by_an_empty_world_and_asked_about_otherwise() {
    let mut user = User::drawing(&[]);
    user.send(Event::Paste("x = 3, y = 1, rule = B36/S23\n3o!".into()));
    user.click_cell((0, 0));
    assert_eq!(user.rule(), "B36/S23");
    for (answer, rule, population) in
        [("Cancel", "B36/S23", 3), ("Keep this rule", "B36/S23", 8), ("Switch to its rule", "B3/S23", 13)]
    {
        user.send(Event::Paste(GLIDER.into()));
        user.click(answer);
        if answer != "Cancel" {
            user.click_cell((population as i64 - 10, 5));
        }
        assert_eq!((user.rule().as_str(), user.figures().1), (rule, population));
    }
}

#[test]
fn a_forum_gets_the_name_and_comments() {
    let mut user = User::drawing(&BLINKER);
    user.click("Details");
    user.type_in("Name", "Three in a row");
    user.type_in("Comments", "It blinks.");
    user.choose("Edit", "Copy for a forum");
    let post = user.computer.borrow().clipboard.clone();
    assert!(
        post.starts_with("[code]") && post.contains("#N Three in a row") && post.contains("It blinks."),
        "{post}"
    );
}

#[test]
fn the_palette_draws_other_states() {
    let mut user = User::with_pattern("x = 1, y = 1, rule = WireWorld\nA!");
    user.choose("Palette", "Wire");
    user.drag_cells((1, 0), (3, 0));
    assert_eq!(user.copied(), "A3C!");
    user.press(Key::Space);
    assert_eq!(user.copied(), "BA2C!");
}

#[test]
fn editing_works_in_a_run_and_the_timeline_scrubs_back() {
    let mut user = User::drawing(&BLINKER);
    user.click("Play");
    user.wait(1.05);
    user.drag_cells((5, 5), (7, 5));
    user.wait(1.0);
    assert_eq!(user.figures(), (20, 6));
    user.click("Pause");
    user.click("Step back");
    assert_eq!(user.figures(), (19, 6));
    let line = user.control("Timeline").rect();
    user.click_at(line.lerp_inside([0.25, 0.5]));
    assert_eq!(user.figures(), (5, 3));
    user.click("Undo");
    assert_eq!(user.figures(), (19, 6));
    user.click("Details");
    user.expect("Population from generation 0 to 20, at most 6");
}

#[test]
fn select_all_and_fit_take_in_the_walls_and_marks_of_a_history_rule() {
    let mut user = User::with_pattern("x=5,y=3,rule=LifeHistory\n3A.F$4.F$C!");
    user.press_with(Modifiers::COMMAND, Key::A);
    user.expect("5 × 3");
    assert_eq!(user.copied(), "3A.F$4.F$C!");

    let mut user = User::with_pattern("x=300,y=1,rule=LifeHistory\nF298.D!");
    assert!(!user.sees("Draw some cells"));
    user.type_keys("6f");
    assert!([0, 299].iter().all(|&x| user.control("Cells").rect().contains(user.place_of((x, 0)))));
}
