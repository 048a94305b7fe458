//! Double clicks.

use egui::Event::PointerMoved;

use crate::user::{BLINKER, User, button};

#[test]
fn a_double_click_on_what_vanishes_changes_no_cell() {
    for frames in [1, 2, 3, 15] {
        let mut user = User::new();
        user.type_in("Search", "r-pentomino");
        user.double_click("R-pentomino", frames);
        assert_eq!(user.figures(), (0, 5), "{frames}");

        user.choose("File", "Random fill…");
        user.click("Tiny");
        user.double_click("Fill", frames);
        assert_eq!(user.figures(), (0, 50), "{frames}");

        user.click("Start screen");
        user.double_click("Draw your own", frames);
        user.click("File");
        user.double_click("New drawing", frames);
        user.click("Help");
        user.click_at(egui::pos2(5.0, 5.0));
        user.click("Finish");
        user.double_click("Dismiss", frames);
        assert_eq!(user.figures(), (0, 0), "{frames}");
    }
}

#[test]
fn a_double_click_neither_closes_what_it_opens_nor_draws_on_what_it_places() {
    let mut user = User::new();
    user.double_click("Random fill", 5);
    user.expect("Walled in");

    let mut user = User::drawing(&BLINKER);
    user.select((-2, -2), (2, 2));
    user.choose("Copy", "Draw");
    user.choose("Edit", "Paste");
    let place = user.place_of((7, 7));
    for _ in 0..3 {
        user.harness.input_mut().events.extend([
            PointerMoved(place),
            button(place, true),
            button(place, false),
        ]);
        user.step();
    }
    user.settle();
    assert_eq!(user.figures().1, 6);
}

#[test]
fn a_later_click_in_the_same_place_draws_and_two_on_a_cell_toggle_it_twice() {
    let mut user = User::new();
    let place = user.control("Draw your own").rect().center();
    user.click_at(place);
    (0..30).for_each(|_| user.step());
    for population in [1, 0, 1] {
        user.click_at(place);
        assert_eq!(user.figures().1, population);
    }
}
