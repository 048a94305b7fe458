//! Files, settings and links, and that drawn work is never lost.

use egui::{Event, Key, Modifiers, ViewportCommand};
use lifelab_app::{Launch, Slot};
use lifelab_core::render::Look;

use crate::user::{BLINKER, DESKTOP, GLIDER, Memory, User, key};

#[test]
fn replacing_a_drawing_asks_first_and_a_bad_file_changes_nothing() {
    let mut user = User::drawing(&BLINKER);
    user.open_file("glider.rle", GLIDER);
    user.click("Cancel");
    user.open_file("bad.rle", "x = 3, y = 3, rule = B9/S23\n3o!");
    user.click("Discard");
    user.expect("B9/S23");
    user.click("OK");
    assert_eq!(user.copied(), "3o!");

    user.open_file("glider.rle", GLIDER);
    user.click("Discard");
    assert_eq!(user.figures(), (0, 5));
    assert!(user.close_window(), "nothing has been drawn on it");
}

#[test]
fn closing_asks_first_and_saves_what_was_drawn_even_after_it_died() {
    let mut user = User::drawing(&[(0, 0), (1, 0)]);
    user.press(Key::Space);
    assert_eq!(user.figures(), (1, 0));
    user.computer.borrow_mut().cancels_saving = true;
    assert!(!user.close_window());
    user.choose("Save…", "Save as…");
    assert!(!user.window.contains(&ViewportCommand::Close));

    assert!(!user.close_window());
    user.click("Save…");
    user.type_in("Pattern name", "../A pair");
    user.click("Save to My patterns");
    assert!(user.file("patterns/A-pair.rle").ends_with(b"2o!\n"));
    assert!(user.window.contains(&ViewportCommand::Close));
    assert!(!user.computer.borrow().slots.contains_key(&Slot::Recovery));
}

#[test]
fn a_stray_click_in_a_run_does_not_stand_in_for_the_drawing() {
    let mut user = User::drawing(&BLINKER);
    user.press(Key::Space);
    user.click_cell((5, 5));
    user.wait(5.0);
    let mut user = user.restart(Launch::default());
    user.click("Reset");
    assert_eq!(user.figures(), (0, 3));
    user.press_with(Modifiers::COMMAND, Key::Z);

    assert!(!user.close_window());
    user.expect("at generation 1 has not been saved");
    user.choose("Save…", "Save as…");
    assert!(!user.window.contains(&ViewportCommand::Close));
    user.expect("at generation 0 has not been saved");
    user.choose("Save…", "Save to My patterns");
    assert!(user.file("patterns/pattern.rle").ends_with(b"\n3o!\n"));
    assert!(user.window.contains(&ViewportCommand::Close));
}

#[test]
fn a_file_in_my_patterns_is_replaced_only_knowingly() {
    let mut user = User::drawing(&BLINKER);
    user.press_with(Modifiers::COMMAND, Key::S);
    user.click("Save to My patterns");
    assert!(!user.client().status().has_unsaved_work);
    user.press_with(Modifiers::COMMAND, Key::S);
    user.expect("Replace in My patterns");
}

#[test]
fn settings_persist_and_those_of_other_releases_are_read() {
    let mut user = User::drawing(&[]);
    user.choose("Look", "Light");
    let stored: serde_json::Value =
        serde_json::from_slice(&user.computer.borrow().slots[&Slot::Settings]).unwrap();
    assert_eq!(stored["version"].to_string(), "1");
    assert_eq!(user.restart(Launch::default()).client().view.style.look, Look::Light);

    for (text, look) in [(r#"{"version": 2, "look": "age", "new": 1}"#, Look::Age), ("{\"lo", Look::Dark)] {
        let memory = Memory::default();
        memory.0.borrow_mut().slots.insert(Slot::Settings, text.into());
        assert_eq!(User::launch(DESKTOP, memory, Launch::default()).client().view.style.look, look);
    }
}

#[test]
fn pictures_and_animations_are_exported_but_save_nothing() {
    let mut user = User::drawing(&BLINKER);
    user.choose("File", "Export a picture…");
    user.click("Save as…");
    assert!(user.file("pattern.png").starts_with(b"\x89PNG"));
    user.choose("File", "Export an animation…");
    user.click("Save as…");
    assert!(user.file("pattern.gif").starts_with(b"GIF89a"));
    assert!(!user.close_window());
}

#[test]
fn what_a_format_loses_is_still_on_show_after_saving() {
    let mut user = User::with_pattern("x = 3, y = 1, rule = B36/S23\n3o!");
    user.press_with(Modifiers::COMMAND, Key::S);
    user.choose("CSV matrix", "Save as…");
    user.expect("Saved pattern.csv");
    assert!(user.words().iter().any(|words| words.contains("B36/S23") && !words.contains("plane")));
}

#[test]
fn a_share_link_opens_from_the_clipboard() {
    let mut user = User::with_pattern(GLIDER);
    user.choose("File", "Copy a share link");
    assert!(user.computer.borrow().clipboard.starts_with("https://example.org/life/#"));
    let mut user = user.restart(Launch::default());
    user.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    assert_eq!(user.copied(), "bo$2bo$3o!");
}

#[test]
fn a_format_that_drops_typed_notes_leaves_them_unsaved_and_kept() {
    let mut user = User::drawing(&[(0, 0), (1, 0)]);
    user.click("Details");
    user.type_in("Comments", "A long story");
    assert!(!user.close_window());
    user.click("Save…");
    user.choose("CSV matrix", "Save as…");
    user.expect("drops the comments");
    user.click("OK");
    user.expect("has not been saved");
    assert!(!user.window.contains(&ViewportCommand::Close));
    user.wait(1.0);
    assert_eq!(user.restart(Launch::default()).client().properties().notes.comments, ["A long story"]);
}

#[test]
fn a_download_counts_as_saved_only_once_it_is_said_to_have_arrived() {
    let mut user = User::drawing(&BLINKER);
    user.computer.borrow_mut().is_browser = true;
    for (answer, is_unsaved) in [("Not yet", true), ("I have the file", false)] {
        user.press_with(Modifiers::COMMAND, Key::S);
        user.choose("Save as…", answer);
        assert_eq!(user.client().status().has_unsaved_work, is_unsaved);
    }
    user.press_with(Modifiers::COMMAND, Key::S);
    user.click("Save as…");
    user.expect("Sent pattern.rle to your downloads");
}

#[test]
fn saving_and_sharing_a_world_that_has_died_keep_what_was_drawn() {
    let mut user = User::drawing(&[(0, 0), (1, 0)]);
    user.press(Key::Space);
    user.choose("File", "Copy a share link");
    user.expect("the cells of generation 0");
    user.press_with(Modifiers::COMMAND, Key::S);
    user.click("As it was drawn or opened, at generation 0");
    user.expect("the file will have none");
    user.click("Cancel");
    user.press_with(Modifiers::COMMAND, Key::S);
    user.click("Save as…");
    assert!(user.file("pattern.rle").ends_with(b"\n2o!\n") && !user.client().status().has_unsaved_work);
}

#[test]
fn prose_is_written_over_only_when_the_user_says_so() {
    let mut user = User::drawing(&BLINKER);
    user.computer.borrow_mut().notebook = Some("notes.txt".into());
    for (answer, is_written) in [("Keep the file", false), ("Replace it", true)] {
        user.press_with(Modifiers::COMMAND, Key::S);
        user.click("Save as…");
        user.expect("the text on line 1");
        user.click(answer);
        assert_eq!(user.computer.borrow().files.len(), usize::from(is_written));
        assert_eq!(user.client().status().has_unsaved_work, !is_written);
    }
}

#[test]
fn each_of_two_saves_under_way_gets_its_own_result() {
    for is_reversed in [false, true] {
        let mut user = User::drawing(&BLINKER);
        user.computer.borrow_mut().is_slow = true;
        for (item, cancels) in [("Save…", false), ("Export a picture…", true)] {
            user.computer.borrow_mut().cancels_saving = cancels;
            user.choose("File", item);
            user.click("Save as…");
        }
        if is_reversed {
            user.computer.borrow_mut().replies.make_contiguous().reverse();
        }
        user.computer.borrow_mut().is_slow = false;
        user.settle();
        assert!(!user.client().status().has_unsaved_work);
    }
}

#[test]
fn what_is_drawn_while_a_file_is_written_is_asked_about_again() {
    let mut user = User::drawing(&BLINKER);
    assert!(!user.close_window());
    user.computer.borrow_mut().is_slow = true;
    user.choose("Save…", "Save as…");
    user.click_cell((9, 9));
    user.computer.borrow_mut().is_slow = false;
    user.wait(0.1);
    user.expect("has not been saved");
    assert!(!user.window.contains(&ViewportCommand::Close));
}

#[test]
fn a_drawing_that_a_run_leaves_out_is_offered_and_can_be_saved() {
    let mut user = User::with_pattern(GLIDER);
    user.press(Key::Space);
    user.click_cell((6, 6));
    user.choose("Reset", "Step");
    user.click("Go back to it");
    assert_eq!(user.figures(), (1, 6));
    user.choose("Reset", "Step");
    user.click("Decide later");
    assert_eq!((user.figures(), user.sees("not part of this run")), ((1, 5), false));
    assert!(!user.close_window());
    user.choose("Save…", "Save as…");
    assert!(user.window.contains(&ViewportCommand::Close) && user.figures() == (1, 6));
}

#[test]
fn the_key_for_saving_works_in_a_field_and_saves_what_was_typed() {
    for (field, file, line) in [("Comments", "pattern.rle", "#C sown\n"), ("Name", "sown.rle", "#N sown\n")] {
        let mut user = User::drawing(&BLINKER);
        user.choose("Details", field);
        user.send_all([key(Modifiers::NONE, Key::S), Event::Text("s".into())]);
        assert!(!user.sees("Save or export"));
        user.send_all([Event::Text("own".into()), key(Modifiers::COMMAND, Key::S)]);
        user.press(Key::Enter);
        let text = String::from_utf8(user.file(file)).unwrap();
        assert!(text.contains(line), "{text}");
        assert!(user.close_window());
    }
}
