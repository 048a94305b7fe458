//! Moving the view, by mouse, keys and fingers, and resting.

use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, TouchDeviceId, TouchId, TouchPhase, vec2,
};
use egui_kittest::kittest::{NodeT, Queryable};
use lifelab_app::Launch;

use crate::user::{GLIDER, Memory, PHONE, User, button};

#[test]
fn the_wheel_zooms_about_the_pointer_and_keys_go_far_out_and_back() {
    let mut user = User::with_pattern(GLIDER);
    user.click("Fit");
    let (fitted, place) = (user.camera(), user.place_of((4, 2)));
    let (unit, source, phase) = (MouseWheelUnit::Line, MouseWheelSource::Wheel, TouchPhase::Move);
    let wheel = Event::MouseWheel { unit, delta: vec2(0.0, -2.0), phase, source, modifiers: Modifiers::NONE };
    user.send_all([Event::PointerMoved(place), wheel]);
    assert_eq!(user.camera().scale(), fitted.scale() / 2.0);
    assert!(user.place_of((4, 2)).distance(place) < 0.1);

    user.click("Pan");
    user.drag(place, place + vec2(30.0, -20.0));
    assert!(user.place_of((4, 2)).distance(place + vec2(30.0, -20.0)) < 0.1);

    user.type_keys(&"[".repeat(80));
    assert!(user.client().frame().unwrap().camera.zoom < -70.0);
    user.type_keys("d");
    user.drag(place, place + vec2(50.0, 0.0));
    assert_eq!(user.figures().1, 5, "the pencil pans out here");
    user.type_keys("6");
    assert_eq!(user.camera().scale(), 16.0);
    user.type_keys("f");
    assert_eq!(user.camera(), fitted);
}

#[test]
fn a_spaceship_is_followed() {
    let mut user = User::with_pattern(GLIDER);
    user.click("Play");
    user.wait(20.0);
    user.expect("out of view");
    user.type_keys("t");
    user.wait(20.05);
    assert!(user.place_of((101, 101)).distance(user.control("Cells").rect().center()) < 50.0);

    user.choose("Start screen", "Glider");
    assert!(user.client().status().is_following, "a ship from the library is followed at once");
    user.press(Key::ArrowLeft);
    assert!(!user.client().status().is_following, "until the view is moved by hand");
}

#[test]
fn the_graph_has_the_peak_that_was_skipped() {
    let mut user = User::with_pattern("x = 3, y = 3\nb2o$2o$bo!");
    user.click("Details");
    user.click("Skip to the end");
    user.wait(1.0);
    user.control("Population from generation 0 to 1,103, at most 319");
}

#[test]
fn a_paused_app_asks_for_no_frames() {
    let mut user = User::with_pattern(GLIDER);
    user.click("Step");
    user.click("Stamps");
    user.click("Search");
    user.send(Event::PointerGone);
    (0..40).for_each(|_| user.step());
    let output = user.harness.output().viewport_output.values().next().unwrap();
    assert_eq!(output.repaint_delay, std::time::Duration::MAX, "{:?}", user.harness.ctx.repaint_causes());
}

#[test]
fn help_lists_the_keys_and_holds_them_back() {
    let mut user = User::with_pattern(GLIDER);
    user.type_keys("?");
    user.expect("Open the clipboard: Ctrl+Shift+O");
    user.press(Key::Space);
    user.press(Key::Escape);
    user.press(Key::Space);
    assert_eq!(user.figures().0, 1);
}

fn touch(finger: u64, phase: TouchPhase, pos: Pos2) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(finger), phase, pos, force: None }
}

#[test]
fn on_a_phone_a_tap_draws_and_a_pinch_only_zooms() {
    let mut user = User::launch(PHONE, Memory::default(), Launch::default());
    user.click("Draw your own");
    let (first, scale) = (user.place_of((0, 0)), user.camera().scale());
    let land = [touch(1, TouchPhase::Start, first), Event::PointerMoved(first), button(first, true)];
    let leave = [touch(1, TouchPhase::End, first), button(first, false), Event::PointerGone];
    user.send_all(land.clone());
    user.send(touch(2, TouchPhase::Start, first + vec2(50.0, 0.0)));
    user.send(touch(2, TouchPhase::Move, first + vec2(100.0, 0.0)));
    user.send(touch(2, TouchPhase::End, first + vec2(100.0, 0.0)));
    user.send_all(leave.clone());
    assert_eq!((user.camera().scale().round(), user.figures().1), (2.0 * scale, 0));

    user.send_all(land);
    user.send_all(leave);
    assert_eq!(user.figures().1, 1);
}

#[test]
fn the_controls_of_the_bars_never_overlap_or_leave_the_window() {
    for size in [vec2(360.0, 640.0), PHONE, vec2(844.0, 390.0), vec2(800.0, 600.0), vec2(1200.0, 700.0)] {
        let mut user = User::launch(size, Memory::default(), Launch::default());
        user.send(Event::Paste("x = 3, y = 1, rule = WireWorld\nBAC!".into()));
        let roles = [egui::Role::Button, egui::Role::Slider, egui::Role::TextInput, egui::Role::Status];
        let nodes = roles.into_iter().flat_map(|role| user.harness.query_all_by_role(role));
        let controls: Vec<_> =
            nodes.map(|node| (node.accesskit_node().label(), node.rect().shrink(0.6))).collect();
        assert!(controls.len() > 20);
        for (index, (name, rect)) in controls.iter().enumerate() {
            assert!(user.harness.ctx.content_rect().contains_rect(*rect), "{name:?} at {size}");
            let under = controls[..index].iter().find(|(_, other)| other.intersects(*rect));
            assert!(under.is_none(), "{name:?} covers {under:?} at {size}");
        }
    }
}

#[test]
fn the_box_for_grid_lines_shows_and_changes_them_in_every_look() {
    for (look, has_lines) in [("Dark", true), ("Dots", false)] {
        let mut user = User::drawing(&[]);
        user.choose("Look", look);
        for expected in [has_lines, !has_lines, has_lines] {
            let is_ticked = user.control("Grid lines").accesskit_node().toggled() == Some(true.into());
            let is_drawn = (0..100).any(|step| {
                user.colour_near((0, 0), f64::from(step) / 100.0) != user.colour_near((0, 0), 0.0)
            });
            assert_eq!((is_ticked, is_drawn), (expected, expected), "{look}");
            user.type_keys("l");
        }
    }
}

#[test]
fn the_buttons_of_a_stopped_run_stay_on_one_line() {
    for width in (360..1100).step_by(37) {
        let mut user = User::launch(vec2(width as f32, 720.0), Memory::default(), Launch::default());
        user.send(Event::Paste(GLIDER.into()));
        user.type_in("Stop after", "50");
        user.click("Play");
        user.type_keys("i");
        user.wait(10.0);
        let [run, close] = ["Run with no end", "Close"].map(|name| user.control(name).rect());
        assert!((run.center().y - close.center().y).abs() < 1.0, "{run} and {close} at {width}");
    }
}
