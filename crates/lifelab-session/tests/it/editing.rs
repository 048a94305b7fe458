//! Strokes, selections and the clipboard.

use lifelab_core::{Rule, format::Turn};
use lifelab_session::{Notes, Reading};

use super::*;

fn place(x: i64, y: i64) -> Command {
    Command::Place { at: Point::new(x, y), stays_afloat: false }
}

#[test]
fn a_click_toggles_and_a_drag_goes_on_as_it_began() {
    for setting in [Setting::default(), grid(20, Edges::Dead), rule("B0123478/S01234678:T20,20")] {
        let mut lab = Lab::empty(setting);
        lab.run(Command::Clear(None));
        lab.draw(Ink::Toggle(1), &[(2, 0)]);
        lab.draw(Ink::Toggle(1), &[(0, 0), (4, 0)]);
        assert_eq!(lab.population(), 5);
        lab.draw(Ink::Toggle(1), &[(1, 0), (3, 0), (3, 5)]);
        assert_eq!((lab.cells(), lab.population()), (vec![(0, 0, 1), (4, 0, 1)], 2));
    }
}

#[test]
fn a_stroke_is_unbroken_on_every_lattice() {
    for text in ["B3/S23", "B2/S34H", "B1/S12LE"] {
        let (mut lab, parsed) = (Lab::empty(rule(text)), text.parse::<Rule>().unwrap());
        for end in [(9, 0), (0, 7), (1, -8), (-7, -7), (8, -5), (-3, 9), (0, -1), (0, 1)] {
            lab.run(Command::Clear(None));
            lab.draw(Ink::State(1), &[(0, 0), end]);
            let cells: Vec<_> = lab.cells().into_iter().map(|(x, y, _)| (x, y)).collect();
            let mut reached = vec![(0, 0)];
            for index in 0..cells.len() {
                let (x, y) = *reached.get(index).unwrap_or_else(|| panic!("{text} to {end:?}: {cells:?}"));
                let flip = if text.ends_with('E') && (x + y) % 2 != 0 { -1 } else { 1 };
                for neighbour in parsed.neighbours().cells() {
                    let cell = (x + neighbour.dx, y + neighbour.dy * flip);
                    reached.extend(Some(cell).filter(|cell| cells.contains(cell) && !reached.contains(cell)));
                }
            }
            assert!(reached.contains(&end) && cells.len() <= 20, "{text} to {end:?}: {cells:?}");
        }
    }
}

#[test]
fn strokes_keep_to_the_grid_the_states_and_a_length() {
    let mut lab = Lab::empty(rule("WireWorld:P4,4"));
    lab.draw(Ink::State(3), &[(-9, 1), (9, 1)]);
    assert_eq!(lab.cells(), [-2, -1, 0, 1].map(|x| (x, 1, 3)));
    lab.error(Command::PenDown(Point::default(), Ink::State(4)));
    lab.run(Command::PenDown(Point::new(9, 9), Ink::State(1)));
    assert!(lab.send(Command::PenTo(Point::new(1i64 << 60, 0))).0.is_err());
}

#[test]
fn a_run_waits_for_the_pen_and_goes_on_with_the_new_cells() {
    let mut lab = Lab::of("glider");
    lab.run(Command::Play);
    lab.wait(400);
    lab.run(Command::PenDown(Point::new(30, 0), Ink::Toggle(1)));
    lab.wait(1000);
    lab.run(Command::PenTo(Point::new(32, 0)));
    assert_eq!(lab.generation(), 4);
    lab.run(Command::PenUp);
    lab.wait(1000);
    assert_eq!((lab.generation(), lab.population(), lab.status().is_playing), (15, 8, true));
}

#[test]
fn a_selection_is_filled_cut_and_pasted_back() {
    let mut lab = Lab::empty(grid(20, Edges::Wrap));
    lab.run(Command::Fill(area(5, 5, 50, 50), fill(25)));
    assert_eq!(lab.frame().bounds, Some(area(5, 5, 5, 5)));
    lab.run(Command::ClearOutside(area(5, 5, 3, 5)));
    let cells = lab.cells();
    let text = lab.clipboard(Command::Cut(Some(area(0, 0, 8, 7))));
    assert_eq!((text.as_str(), lab.population()), ("x = 3, y = 2, rule = B3/S23\n3o$3o!\n", 9));
    lab.run(Command::Paste(Source::Text(text)));
    assert!(lab.error(place(9, 9)).contains("off the grid"));
    lab.run(place(6, 6));
    assert_eq!((lab.cells(), lab.client.floating()), (cells, None));
}

#[test]
fn what_floats_turns_and_lands_as_it_is_shown() {
    let mut lab = Lab::empty(Setting::default());
    lab.run(Command::Paste(Source::Text("OOO\nO..".into())));
    lab.run(Command::TurnPaste(Turn::Rotate(90)));
    assert_eq!(lab.client.floating().unwrap().cells, [(-1, -1, 1), (0, -1, 1), (0, 0, 1), (0, 1, 1)]);
    lab.run(Command::TurnPaste(Turn::FlipTopBottom));
    lab.run(Command::Place { at: Point::new(10, 10), stays_afloat: true });
    assert_eq!(lab.snapshot().pattern, live(&[(10, 9), (10, 10), (10, 11), (9, 11)]));
    lab.run(place(20, 10));
    assert_eq!(lab.population(), 8);

    lab.run(Command::Lift(area(15, 0, 10, 20)));
    lab.run(place(40, 10));
    assert_eq!((lab.population(), lab.frame().bounds.clone()), (8, Some(area(9, 9, 32, 3))));
}

#[test]
fn pasted_triangles_point_as_they_did() {
    for setting in [rule("B456/S34L"), rule("B456/S34L:T42,40")] {
        let mut lab = Lab::empty(setting);
        lab.run(Command::Fill(area(-3, -2, 5, 4), fill(12)));
        let (text, start) = (lab.clipboard(Command::Copy(None)), lab.snapshot());
        for x in [0, 1] {
            lab.run(Command::Clear(None));
            lab.run(Command::Paste(Source::Text(text.clone())));
            lab.run(place(x, 0));
            let corner = |state: &Snapshot| state.pattern.bounding_box().unwrap().corner;
            assert_eq!(corner(&lab.snapshot()).is_odd(), corner(&start).is_odd());
        }
    }
}

#[test]
fn a_paste_in_another_rule_is_adopted_when_empty_and_otherwise_asked_about() {
    let replicator = || Command::Paste(Source::Text("x = 3, y = 1, rule = B36/S23\n3o!".into()));
    let mut lab = Lab::empty(Setting::default());
    lab.run(replicator());
    assert_eq!(lab.client.properties().rule.to_string(), "B36/S23");

    for (choice, expected) in [(Reading::KeepRule, "B3/S23"), (Reading::AdoptRule, "B36/S23")] {
        let mut lab = Lab::of("glider");
        let Response::Question(question) = lab.response(replicator()) else { panic!("no question") };
        assert!(question.text.contains("HighLife"));
        assert_eq!(lab.client.floating(), None);
        lab.run(question.answer(choice));
        lab.run(place(30, 30));
        assert_eq!((lab.client.properties().rule.to_string().as_str(), lab.population()), (expected, 8));
    }

    let mut lab = Lab::empty(rule("LifeHistory"));
    assert!(
        lab.run(Command::Paste(Source::Library("glider".into()))).is_empty()
            && lab.client.floating().is_some()
    );
    lab.error(Command::Paste(Source::Text("Dear all, see you on Friday".into())));
}

#[test]
fn a_forum_post_has_the_notes_and_stays_within_its_tags() {
    let mut lab = Lab::of("blinker");
    let notes = Notes { name: Some("Mine".into()), author: None, comments: vec!["[/CODE] [b]".into()] };
    lab.run(Command::Describe(notes));
    let expected = "[code]\n#N Mine\n#C [ /CODE] [b]\nx = 3, y = 1, rule = B3/S23\n3o!\n[/code]\n";
    assert_eq!(lab.clipboard(Command::CopyForForum(None)), expected);
}

#[test]
fn a_selection_is_identified_alone() {
    let mut lab = Lab::of("pulsar");
    lab.run(Command::Paste(Source::Library("glider".into())));
    lab.run(place(40, 40));
    let found = lab.response(Command::Identify(Some(area(35, 35, 10, 10))));
    let is_speed = |(label, value): &(String, String)| label == "Speed" && value.contains("c/4 diagonal");
    assert!(matches!(&found, Response::Identity(it) if it.details.iter().any(is_speed)), "{found:?}");
    lab.error(Command::Identify(Some(area(99, 99, 5, 5))));
}

#[test]
fn a_move_ends_when_the_world_changes_under_it() {
    for change in [Command::Step(big(1)), Command::Undo] {
        let mut lab = Lab::empty(Setting::default());
        lab.draw(Ink::State(1), &[(0, 0), (2, 0)]);
        lab.run(Command::Lift(area(0, 0, 3, 1)));
        lab.run(change);
        let before = lab.snapshot();
        lab.run(Command::Place { at: Point::new(20, 20), stays_afloat: false });
        assert!(lab.client.floating().is_none() && lab.snapshot() == before);
    }
}

#[test]
fn undo_takes_back_only_what_floats_until_that_has_been_put_down() {
    for float in [Command::Lift(area(0, 0, 3, 1)), Command::Paste(Source::Library("glider".into()))] {
        let mut lab = Lab::empty(Setting::default());
        lab.draw(Ink::State(1), &[(0, 0), (2, 0)]);
        let drawn = lab.snapshot();
        for command in [float.clone(), Command::TurnPaste(Turn::Rotate(90)), Command::Undo] {
            lab.run(command);
        }
        assert!(lab.client.floating().is_none() && lab.snapshot() == drawn);

        for command in [float, Command::Place { at: Point::new(9, 9), stays_afloat: true }, Command::Undo] {
            lab.run(command);
        }
        assert!(lab.client.floating().is_some() && lab.snapshot() == drawn);
    }
}

#[test]
fn marks_under_a_live_background_are_copied_moved_and_carried_over_as_they_are_seen() {
    for name in ["B0123478/S01234678History:T8,8", "B08/S8History:T8,8"] {
        for generations in [0, 1, 2] {
            let mut lab = Lab::empty(rule(name));
            lab.step(generations);
            lab.run(Command::Clear(None));
            (1..=5).for_each(|state| lab.draw(Ink::State(state), &[(i64::from(state) - 4, 0)]));
            let row = |y| Vec::from_iter((1..=5).map(|state| (i64::from(state) - 4, y, state)));
            assert_eq!(lab.cells(), row(0), "{name} at {generations}");
            assert!(lab.clipboard(Command::Copy(None)).ends_with("\nABCDE!\n"), "{name} at {generations}");
            lab.run(Command::Lift(area(-3, 0, 6, 1)));
            lab.run(place(-1, 2));
            lab.run(Command::Change(rule("LifeHistory")));
            assert_eq!(lab.cells(), row(2), "{name} at {generations}");
        }
    }
}
