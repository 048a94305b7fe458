//! What comes back after a crash or a reload, and what earlier releases have stored.

use egui::{Event, Key, Modifiers};
use lifelab_app::Launch;
use lifelab_core::render::Look;
use lifelab_session::{Command, Setting, Source};

use crate::user::{BLINKER, DESKTOP, GLIDER, Memory, User};

fn acorn() -> Launch {
    Launch {
        commands: vec![Command::Open(Source::Library("acorn".into()), Setting::default())],
        ..Launch::default()
    }
}

fn with_left(bytes: &[u8]) -> Memory {
    let memory = Memory::default();
    memory.0.borrow_mut().left.push(("left".into(), bytes.into()));
    memory
}

#[test]
fn what_the_first_release_stored_opens_whole() {
    let memory = with_left(include_bytes!("../released/unsaved-0"));
    let settings = include_bytes!("../released/settings.json");
    memory.0.borrow_mut().slots.insert(lifelab_app::Slot::Settings, settings.into());
    let mut user = User::launch(DESKTOP, memory, Launch::default());
    let style = user.client().view.style.clone();
    assert_eq!((style.look, style.grid_lines, style.counts), (Look::Age, Some(false), true));
    let notes = user.client().properties().notes.clone();
    assert_eq!((notes.name.unwrap().as_str(), notes.author.unwrap().as_str()), ("Two tries", "A. Reader"));
    assert_eq!(notes.comments, ["Drawn at two generations."]);
    assert_eq!(
        (user.rule().as_str(), user.figures(), user.copied().as_str()),
        ("B36/S23:T9,9", (1, 4), "2bo$2bo$2bo$o!")
    );
    user.click("Reset");
    assert_eq!((user.figures(), user.copied().as_str()), ((0, 4), "bo3$3o!"));

    user.choose("File", "Random fill…");
    user.choose("Fill", "Discard");
    assert_eq!(user.rule(), "B36/S23:P50,50");
    assert!((1150..1350).contains(&user.figures().1));

    let link = format!("https://example.org/life/#{}", include_str!("../released/share-link.txt"));
    user.choose("Start screen", "Search");
    user.press(Key::Escape);
    user.send(Event::Paste(link));
    assert_eq!(user.client().properties().notes.name.as_deref(), Some("Acorn on a torus"));
    assert_eq!((user.rule().as_str(), user.copied().as_str()), ("B3/S23:T40,30", "bo$3bo$2o2b3o!"));
}

#[test]
fn a_drawing_survives_a_crash_and_is_offered_beside_another_pattern() {
    let mut user = User::drawing(&BLINKER);
    user.wait(5.0);
    let mut user = user.restart(Launch::default());
    assert_eq!(user.copied(), "3o!");

    let mut user = user.restart(acorn());
    assert!(user.close_window());
    let mut user = user.restart(acorn());
    assert_eq!(user.figures().1, 7);
    user.click("Open my drawing");
    user.press_with(Modifiers::COMMAND, Key::Z);
    user.wait(5.0);
    let mut user = user.restart(Launch::default());
    assert_eq!(user.copied(), "3o!", "Undo has not deleted it");

    assert!(!user.close_window());
    user.click("Discard");
    user.restart(Launch::default()).expect("Draw your own");
}

#[test]
fn every_drawing_that_is_left_is_offered_and_can_be_kept_for_later() {
    let mut user = User::drawing(&BLINKER);
    user.press_with(Modifiers::COMMAND, Key::N);
    user.click("Keep for later");
    user.click_cell((9, 9));
    assert!(!user.close_window());
    user.click("Keep for later");

    let mut user = user.restart(Launch::default());
    assert!(!user.sees("last changed"), "both were kept for later");
    user.click("Unsaved drawings…");
    user.expect("3 cells, last changed 1 minute ago");
    user.expect("1 cell, last changed a moment ago");
    user.choose("Keep for later", "Draw your own");
    user.drag_cells((0, 9), (4, 9));
    user.wait(5.0);

    let mut user = user.restart(acorn());
    user.expect("5 cells");
    user.double_click("Discard it", 5);
    assert_eq!(user.computer.borrow().left.len(), 2);
    user.click("Open my drawing");
    assert_eq!(user.figures(), (0, 1));
    user.choose("File", "Unsaved drawings…");
    user.choose("Open my drawing", "Keep for later");
    assert_eq!((user.figures(), user.computer.borrow().left.len()), ((0, 5), 1));
}

#[test]
fn a_drawing_that_was_kept_for_later_neither_reopens_nor_asks_until_it_is_opened_again() {
    let mut user = User::drawing(&BLINKER);
    assert!(!user.close_window());
    user.click("Keep for later");
    for launch in [acorn(), Launch::default()] {
        assert!(user.close_window());
        user = user.restart(launch);
        assert!(!user.sees("last changed") && !user.client().status().has_unsaved_work);
    }
    user.choose("Unsaved drawings…", "Open my drawing");
    let mut user = user.restart(Launch::default());
    assert_eq!(user.copied(), "3o!", "a crash brings it back");

    let mut user = user.restart(acorn());
    user.click("Keep for later");
    let mut user = user.restart(acorn());
    assert!(!user.sees("last changed"));
    user.choose("File", "Unsaved drawings…");
    user.expect("3 cells");
}

#[test]
fn a_drawing_that_cannot_be_kept_for_later_is_not_left() {
    let mut user = User::drawing(&BLINKER);
    user.computer.borrow_mut().is_full = true;
    user.press_with(Modifiers::COMMAND, Key::N);
    user.click("Keep for later");
    user.expect("cannot keep the drawing");
    user.click("Cancel");
    assert_eq!(user.copied(), "3o!");
}

#[test]
fn a_copy_that_cannot_be_read_is_never_overwritten() {
    for (bytes, cause) in [(&b"lifelab recovery 9\n"[..], "later version"), (b"lifelab reco", "damaged")] {
        let mut user = User::launch(DESKTOP, with_left(bytes), Launch::default());
        user.expect(cause);
        user.choose("OK", "Draw your own");
        user.click_cell((9, 9));
        user.wait(5.0);
        assert!(!user.close_window());
        user.click("Discard");
        assert_eq!(user.computer.borrow().left, [("left".into(), bytes.into())]);
        assert!(!user.restart(Launch::default()).sees(cause), "the error is shown once");
    }
}

#[test]
fn a_reload_or_a_crash_keeps_a_fill_a_file_and_a_rule() {
    let actions: [fn(&mut User); 3] = [
        |user| user.choose("Random fill", "Fill"),
        |user| user.open_file("glider.rle", GLIDER),
        |user| {
            user.click("Draw your own");
            user.choose("Rule", "Born with 6");
        },
    ];
    for action in actions {
        let mut user = User::new();
        action(&mut user);
        user.wait(1.0);
        let before =
            (user.client().properties().clone(), user.figures(), user.client().status().has_unsaved_work);
        user.computer.borrow_mut().is_browser = true;
        let user = user.restart(Launch::default());
        assert_eq!((user.client().properties().clone(), user.figures(), false), before);

        user.computer.borrow_mut().is_browser = false;
        let user = user.restart(Launch::default());
        assert_eq!((user.client().properties().clone(), user.figures(), false), before);
    }
}
