//! The interactive rows of the three lessons.

use egui::{Key, ViewportCommand};
use lifelab_app::Launch;
use lifelab_core::render::Look;
use lifelab_session::{Command, Pace, Setting, Source};

use crate::user::{BLINKER, DESKTOP, GLIDER, Memory, User};

#[test]
fn the_hobbyist_draws_a_layout_and_runs_it_for_100_generations() {
    let mut user = User::drawing(&[]);
    user.click("Play");
    user.expect("Draw some first");
    assert!(!user.client().status().is_playing);

    user.drag_cells((-1, 0), (2, 0));
    user.click_cell((2, 0));
    user.wait(1.0);
    assert_eq!(user.figures(), (0, 3), "it starts paused");
    user.choose("Look", "Yellow");
    assert_eq!(user.colour_near((0, 0), 0.0), [0xff, 0xe0, 0x19]);

    user.type_in("Stop after", "100");
    user.click("Play");
    user.wait(1.0);
    user.click("Stop after");
    user.press(Key::Enter);
    user.wait(2.05);
    assert_eq!(user.figures(), (30, 3), "0.1 s a generation");
    user.expect("period 2");
    user.expect("blinker");
    user.wait(60.0);
    assert_eq!(user.figures(), (100, 3));
    assert!(user.window.contains(&ViewportCommand::Title("Untitled - Generation 100 - lifelab".into())));
}

#[test]
fn the_speed_changes_in_a_run_and_finish_ends_it() {
    let mut user = User::with_pattern(GLIDER);
    user.press(Key::Enter);
    user.wait(1.01);
    user.click("Slower");
    user.expect("0.2 s a generation");
    user.wait(2.0);
    assert_eq!(user.figures().0, 20);
    let slider = user.control("Speed").rect();
    user.drag(slider.center(), slider.left_center());
    user.expect("2 s a generation");
    user.type_keys(&"+".repeat(47));
    user.expect("2^40 generations a frame");
    user.type_keys(&"-".repeat(43));

    user.click("Finish");
    user.wait(1.0);
    user.expect("Finished at generation 20 with 5 live cells");
    user.click("Reset");
    assert_eq!(user.figures(), (0, 5));
}

#[test]
fn the_hobbyist_picks_a_text_file_and_walls_it_in() {
    let mut user = User::new();
    for (name, text) in [("patterns/ragged.txt", ".O\n..O\nOOO\n"), ("patterns/life.m", "x = 1;")] {
        user.computer.borrow_mut().files.insert(name.into(), text.into());
    }
    user.click("My patterns");
    assert!(!user.sees("life.m"));
    user.click("ragged.txt");
    assert_eq!(user.copied(), "bo$2bo$3o!");
    let bounds = user.client().frame().unwrap().bounds.clone().unwrap();
    assert_eq!(user.camera().centre, bounds.corner.offset(1, 1));

    user.click("Rule");
    user.type_in("Grid size", "2");
    user.click("Dead");
    user.expect("3×3 cells, too large for the 2×2 grid");
    user.click("OK");
    user.type_in("Grid size", "68");
    user.click("Dead");
    assert_eq!(user.rule(), "B3/S23:P68,68");
    user.click("Play");
    user.wait(60.0);
    user.expect("block");
    assert_eq!((user.figures().1, user.client().status().is_playing), (4, false), "a still state stops it");
}

#[test]
fn a_gun_from_the_library_runs_for_ever_on_the_plane() {
    let mut user = User::new();
    user.type_in("Search", "gosper gun");
    assert!(!user.sees("Pulsar"));
    user.click("Gosper glider gun");
    user.type_keys("g");
    user.send(egui::Event::Text("3e6".into()));
    user.press(Key::Enter);
    user.wait(0.5);
    assert_eq!(user.figures(), (3_000_000, 36 + 500_000));
}

#[test]
fn extinction_is_announced_and_stops_the_run() {
    let mut user = User::new();
    user.type_in("Search", "diehard");
    user.click("Diehard");
    user.click("Play");
    user.wait(20.0);
    assert_eq!((user.figures(), user.client().status().is_playing), ((130, 0), false));
    user.expect("generation 130");
    user.click("Dismiss");
    assert!(!user.sees("generation 130"));
}

#[test]
fn the_assignments_board_has_a_dead_border_and_shows_births_and_deaths() {
    let mut user = User::new();
    user.choose("Random fill", "Walled in");
    user.click("Fill");
    assert_eq!(user.rule(), "B3/S23:P50,50");
    assert!((1150..1350).contains(&user.figures().1));

    let mut user = User::drawing(&BLINKER);
    user.choose("Look", "Changes");
    user.press(Key::Space);
    let [born, survived, died, empty] =
        [(0, 1), (0, 0), (1, 0), (3, 3)].map(|cell| user.colour_near(cell, 0.0));
    assert_eq!(std::collections::HashSet::from([born, survived, died, empty]).len(), 4);
}

#[test]
fn a_huge_and_nearly_empty_grid_is_filled_by_density() {
    let mut user = User::new();
    user.click("Random fill");
    user.type_in("Size", "20000");
    user.type_in("Live cells: a count or %", "0.0001");
    user.expect("did you mean 0.01%?");
    user.type_in("Live cells: a count or %", "0.001%");
    user.click("Fill");
    assert!((3700..4300).contains(&user.figures().1));
}

#[test]
fn the_r_chapter_has_50_dots_on_a_torus_for_50_slow_generations() {
    let fill = |user: &mut User| {
        user.click("Tiny");
        user.type_in("Seed", "7");
        user.click("Fill");
        user.copied()
    };
    let mut user = User::new();
    user.click("Random fill");
    let first = fill(&mut user);
    assert_eq!((user.rule(), user.figures()), ("B3/S23:T12,12".to_owned(), (0, 50)));
    user.choose("File", "Random fill…");
    assert_eq!(fill(&mut user), first, "a seed gives the same cells");

    let commands = vec![
        Command::Open(Source::Text(GLIDER.into()), Setting { size: Some((12, 12)), ..Setting::default() }),
        Command::Pace(Pace::Every(std::time::Duration::from_millis(200))),
        Command::RunLength(Some(50u8.into())),
    ];
    let launch = Launch { commands, look: Some(Look::Dots), ..Launch::default() };
    let mut user = User::launch(DESKTOP, Memory::default(), launch);
    assert_eq!(user.control("Stop after").value().unwrap(), "50");
    assert_eq!([0.0, 0.45].map(|offset| user.colour_near((1, 1), offset)), [[70, 130, 180], [255; 3]]);
    user.click("Play");
    user.wait(1.1);
    assert_eq!(user.figures().0, 5);
    user.wait(60.0);
    assert_eq!(user.figures().0, 50);
}

#[test]
fn neighbour_counts_are_written_on_the_cells() {
    let mut user = User::drawing(&BLINKER);
    let face = |user: &User, cell| {
        (-6..=6).map(|step| user.colour_near(cell, f64::from(step) / 24.0)).collect::<Vec<_>>()
    };
    assert_eq!(face(&user, (0, 1)), face(&user, (2, 0)));
    user.choose("Look", "Neighbour counts");
    assert_eq!(face(&user, (0, 1)), face(&user, (0, -1)), "3 and 3");
    assert_ne!(face(&user, (0, 1)), face(&user, (2, 0)), "3 and 1");
}
