//! What the app asks as it opens a file, and what the next pattern takes over from the last.

use std::{path::Path, sync::Arc};

use egui::{Key, Modifiers};

use crate::user::{GLIDER, User};

const FADE: &str = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
const FADING: &str = "x = 2, y = 1, rule = Fade\nAB!";

#[derive(Debug)]
struct Dropped(&'static str);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        Path::new(self.0)
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the platform reads it".into())
    }
}

pub fn drop_files(user: &mut User, files: &[(&'static str, &str)]) {
    for &(name, text) in files {
        user.computer.borrow_mut().files.insert(name.into(), text.into());
        user.harness.input_mut().dropped_files.push(Arc::new(Dropped(name)));
    }
    user.settle();
}

#[test]
fn dropped_files_open_with_their_rule() {
    let mut user = User::new();
    drop_files(&mut user, &[("glider.rle", GLIDER)]);
    assert_eq!(user.figures(), (0, 5));
    drop_files(&mut user, &[("fading.rle", FADING), ("Fade.rule.txt", FADE)]);
    assert_eq!((user.rule().as_str(), user.copied().as_str()), ("Fade", "AB!"));
}

#[test]
fn a_rule_file_serves_the_patterns_that_are_opened_after_it() {
    let mut user = User::new();
    for (name, text) in [("Fade.rule", FADE), ("glider.rle", GLIDER), ("fading.rle", FADING)] {
        user.open_file(name, text);
    }
    assert_eq!((user.rule().as_str(), user.copied().as_str()), ("Fade", "AB!"));
}

#[test]
fn one_of_several_patterns_is_chosen() {
    let post =
        "Look:\n[code]\n#N Pair\nx = 2, y = 1\n2o!\n[/code]\n[code]\n#N Row\nx = 3, y = 1\n3o!\n[/code]\n";
    let mut user = User::new();
    user.open_file("post.txt", post);
    user.click("Cancel");
    user.expect("Draw your own");
    user.open_file("post.txt", post);
    let row = user.words().into_iter().find(|words| words.starts_with("2. Row")).unwrap();
    assert!(row.contains("3 × 1 · 3 cells"), "{row}");
    user.click(&row);
    assert_eq!(user.copied(), "3o!");
}

#[test]
fn the_rule_of_a_matrix_is_picked_or_typed() {
    let mut user = User::new();
    user.open_file("brain.csv", "1,1,0\n2,2,0\n0,0,0\n");
    user.click("Brian's Brain");
    assert_eq!((user.rule().as_str(), user.copied().as_str()), ("/2/3", "2A$2B!"));
    user.open_file("more.csv", "1,1,0\n2,4,0\n0,0,0\n");
    user.type_in("Another rule", "345/2/4");
    user.expect("only 4 states");
    user.type_in("Another rule", "345/2/5");
    user.click("Use that");
    assert_eq!((user.rule().as_str(), user.copied().as_str()), ("345/2/5", "2A$BD!"));
}

#[test]
fn the_start_screen_begins_under_life_and_the_menu_under_the_rule_in_use() {
    let mut user = User::with_pattern("x = 3, y = 1, rule = B36/S23\n3o!");
    user.choose("File", "Random fill…");
    user.click("Fill");
    assert_eq!(user.rule(), "B36/S23:T100,100");
    user.click("Start screen");
    user.choose("Random fill", "Fill");
    assert_eq!(user.rule(), "B3/S23:T100,100");
    user.click("Start screen");
    user.press_with(Modifiers::COMMAND, Key::N);
    assert_eq!(user.rule(), "B3/S23");
}

#[test]
fn stop_after_says_that_it_has_stopped_the_next_pattern() {
    let mut user = User::with_pattern(GLIDER);
    user.type_in("Stop after", "50");
    user.press(Key::Enter);
    user.open_file("next.rle", GLIDER);
    user.click("Play");
    user.wait(60.0);
    user.expect("Stopped after 50 generations");
    user.click("Run with no end");
    user.wait(10.0);
    assert_eq!((user.figures().0, user.sees("Stopped after")), (150, false));
}
