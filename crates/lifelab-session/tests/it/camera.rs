//! Fitting and following, the graph, and pictures.

use lifelab_core::render::{Animation, Look, Picture, Style};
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
    lab.run(Command::Step(big(1) << 80));
    assert_eq!((&lab.frame().camera, &lab.client.view.camera), (&panned, &panned));
    lab.run(Command::Fit(None));
    assert!((-74.0..-71.0).contains(&lab.client.view.camera.zoom), "{}", lab.client.view.camera.zoom);
}

#[test]
fn the_camera_follows_everything_at_any_pace() {
    let mut lab = Lab::of("glider");
    lab.run(Command::Follow(Some(Target::Everything)));
    lab.run(Command::Play);
    for pace in [Pace::default(), Pace::Steps(7), Pace::Steps(40)] {
        lab.run(Command::Pace(pace));
        lab.wait(200);
        assert!(is_in_the_middle(&lab, &lab.frame().bounds.as_ref().unwrap().corner), "{pace}");
    }
}

#[test]
fn the_camera_follows_one_ship_round_a_torus() {
    let mut lab = Lab::empty(grid(100, Edges::Wrap));
    for (name, x) in [("block", 40), ("glider", 0)] {
        lab.run(Command::Paste(Source::Library(name.into())));
        lab.run(Command::Place { at: Point::new(x, 0), stays_afloat: false });
    }
    assert!(lab.error(Command::Follow(Some(Target::ShipIn(area(35, -5, 10, 10))))).contains("no spaceship"));
    lab.run(Command::Follow(Some(Target::ShipIn(area(-5, -5, 10, 10)))));
    lab.step(700);
    let near = lab.cells().into_iter().filter(|&(x, y, _)| is_in_the_middle(&lab, &Point::new(x, y))).count();
    assert_eq!((near, lab.status().is_following), (5, true));
}

#[test]
fn a_title_hides_no_row_of_a_fitted_grid() {
    let mut lab = Lab::new();
    (lab.client.view.camera.width, lab.client.view.camera.height) = (400, 300);
    lab.run(Command::Open(Source::Empty, grid(12, Edges::Wrap)));
    let plain = lab.frame().camera.clone();
    lab.client.view.style.look = Look::Dots;
    for command in [None, Some(Command::Fit(None))] {
        command.into_iter().for_each(|command| drop(lab.run(command)));
        lab.poll();
        let [[_, top], _, [_, bottom], _] = lab.frame().camera.outline_of(&area(-6, -6, 12, 12));
        assert!(top >= lab.client.view.style.title_height().into() && bottom <= 300.0, "{top} to {bottom}");
    }
    lab.client.view.style.look = Look::Dark;
    lab.poll();
    assert_eq!(lab.frame().camera, plain);
}

/// The least and greatest population in some generations of the graph, which must have no gap.
fn range(lab: &Lab, generations: std::ops::RangeFrom<f64>) -> [f64; 2] {
    let points = &lab.frame().populations;
    assert!(points.iter().all(|point| !point[0].is_nan()));
    let shown = points.iter().filter(|point| generations.contains(&point[0]));
    shown.fold([f64::MAX, 0.0], |[low, high], point| [low.min(point[1]), high.max(point[1])])
}

#[test]
fn the_graph_has_the_generations_that_were_skipped() {
    let mut lab = Lab::of("r-pentomino");
    lab.run(Command::SkipToEnd);
    assert!(lab.frame().populations.contains(&[821.0, 319.0]));
    assert_eq!((lab.generation(), range(&lab, 0.0..)), (1103, [5.0, 319.0]));

    let mut lab = Lab::of("beacon");
    lab.step(1 << 40);
    assert_eq!(range(&lab, 1e12..), [6.0, 8.0]);
    lab.run(Command::Clear(None));
    lab.step(1 << 40);
    assert_eq!([range(&lab, 0.0..), range(&lab, 1.2e12..)], [[0.0, 8.0], [0.0; 2]]);
    assert_eq!(lab.link.wait(Duration::from_secs(1)), None, "the session rests");
}

#[test]
fn the_graph_has_a_gap_where_it_cannot_count() {
    let mut lab = Lab::of("gosper-glider-gun");
    lab.step(1 << 40);
    (0..4).for_each(|_| drop(lab.wait(1)));
    assert!(lab.frame().populations.iter().filter(|point| point[0].is_nan()).count() > 30);
    assert_eq!(lab.link.wait(Duration::from_secs(1)), None, "the session rests");
}

#[test]
fn changes_and_ages_are_the_same_however_a_generation_was_reached() {
    for (look, counts) in [(Look::Changes, false), (Look::Changes, true), (Look::Age, false)] {
        let style = Style { look, counts, ..Style::default() };
        let [mut stepped, mut jumped] = [(); 2].map(|()| {
            let mut lab = Lab::of("r-pentomino");
            (lab.client.view.style, lab.client.view.camera.zoom) = (style.clone(), 4.0);
            lab
        });
        (0..40).for_each(|_| stepped.step(1));
        jumped.step(50);
        jumped.run(Command::StepBack(big(10)));
        assert!(stepped.frame().pixels == jumped.frame().pixels, "{look:?}");

        let (picture, start) =
            (Picture { style: Style { legend: true, ..style }, ..Picture::default() }, known("r-pentomino"));
        let last = after(start.clone(), 40);
        let mut replay = picture.replay([start], Options::default(), &last).unwrap();
        replay.advance(lifelab_core::Budget::UNLIMITED).unwrap();
        let expected = replay.still(&last).unwrap().image().png();
        assert!(expected != picture.png(&last).unwrap());
        assert!(jumped.bytes(Export::Png, None) == expected, "{look:?}");
    }
}

#[test]
fn the_gif_of_a_selection_is_that_of_the_object_in_it() {
    let gif = Export::Gif { generations: None, step: None, rate: None, follow: false };
    for (name, selected, shown, generations) in [
        ("blinker", area(0, 0, 3, 1), area(0, -1, 3, 3), 2u8),
        ("pulsar", area(-2, -2, 17, 17), area(-2, -2, 17, 17), 3),
        ("glider", area(-2, -2, 7, 7), area(-2, -2, 7, 7), 4),
    ] {
        let alone = known(name);
        let corner = alone.pattern.bounding_box().unwrap().corner;
        let alone = Snapshot::new(alone.pattern.translated(-corner.x, -corner.y));
        let mut lab = Lab::empty(Setting::default());
        for (x, y, _) in alone.pattern.cells(&Point::default()).unwrap() {
            lab.draw(Ink::State(1), &[(x, y)]);
        }
        lab.run(Command::Paste(Source::Library("gosper-glider-gun".into())));
        lab.run(Command::Place { at: Point::new(90, 0), stays_afloat: false });

        let picture = Picture { region: Some(shown), ..Picture::default() };
        let (generations, follow) = (Some(generations.into()), name == "glider");
        let animation = Animation { picture, generations, follow, ..Animation::default() };
        let expected = animation.gif(alone, Options::default(), Vec::new()).unwrap();
        assert!(lab.bytes(gif.clone(), Some(selected)) == expected, "{name}");
    }
}
