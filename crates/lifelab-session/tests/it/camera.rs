//! Fitting and following.

use lifelab_session::{Pace, Target};

use super::*;

fn is_in_the_middle(lab: &Lab, cell: &Point) -> bool {
    let camera = &lab.frame().camera;
    cell.relative_to(&camera.centre).is_some_and(|(dx, dy)| dx.abs().max(dy.abs()) <= 4)
}

#[test]
fn a_resize_that_crosses_an_opening_does_not_lose_the_pattern() {
    let mut lab = Lab::new();
    let far = Source::Text("#CXRLE Pos=9000,9000\nx = 100, y = 1\n100o!".into());
    lab.client.send(Command::Open(far, Setting::default()));
    lab.client.view.camera.width = 400;
    lab.poll();
    assert_eq!(lab.frame().camera, lab.client.view.camera);
    assert!(is_in_the_middle(&lab, &Point::new(9050, 9000)) && lab.frame().camera.scale() > 3.0);
}

#[test]
fn a_pan_is_kept_and_fit_finds_cells_at_any_distance() {
    let mut lab = Lab::of("gosper-glider-gun");
    lab.client.view.camera.pan([500.0, 0.0]);
    let panned = lab.client.view.camera.clone();
    lab.obey(Command::Step(big(1) << 80));
    assert_eq!((&lab.frame().camera, &lab.client.view.camera), (&panned, &panned));
    lab.obey(Command::Fit(None));
    assert!((-74.0..-71.0).contains(&lab.client.view.camera.zoom), "{}", lab.client.view.camera.zoom);
}

#[test]
fn the_camera_follows_everything_at_any_pace() {
    let mut lab = Lab::of("glider");
    lab.obey(Command::Follow(Some(Target::Everything)));
    lab.obey(Command::Play);
    for pace in [Pace::default(), Pace::Steps(7), Pace::Steps(40)] {
        lab.obey(Command::Pace(pace));
        lab.wait(200);
        assert!(is_in_the_middle(&lab, &lab.frame().bounds.as_ref().unwrap().corner), "{pace}");
    }
}

#[test]
fn the_camera_follows_one_ship_round_a_torus() {
    let mut lab = Lab::empty(grid(100, Edges::Wrap));
    for (name, x) in [("block", 40), ("glider", 0)] {
        lab.obey(Command::Paste(Source::Library(name.into())));
        lab.obey(Command::Place { at: Point::new(x, 0), stays_afloat: false });
    }
    assert!(
        lab.refusal(Command::Follow(Some(Target::ShipIn(area(35, -5, 10, 10))))).contains("no spaceship")
    );
    lab.obey(Command::Follow(Some(Target::ShipIn(area(-5, -5, 10, 10)))));
    lab.step(700);
    let near = lab.cells().into_iter().filter(|&(x, y, _)| is_in_the_middle(&lab, &Point::new(x, y))).count();
    assert_eq!((near, lab.status().is_following), (5, true));
}
