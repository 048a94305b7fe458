//! Paces, stops and verdicts.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
    mpsc,
};

use lifelab_session::{Activity, Pace, RequestId, ThreadLink};

use super::*;

#[test]
fn a_pace_is_exact_and_changes_in_a_run() {
    let mut lab = Lab::of("gosper-glider-gun");
    lab.run(Command::Play);
    lab.wait(2999);
    assert_eq!(lab.generation(), 29);
    lab.wait(1);
    assert_eq!(lab.generation(), 30);
    lab.run(Command::Pace(lab.status().pace.slower()));
    assert_eq!(lab.status().pace.to_string(), "0.2 s a generation");
    lab.wait(1000);
    assert_eq!(lab.generation(), 35);
    lab.run(Command::Pace(Pace::Steps(3)));
    lab.wait(1000);
    assert_eq!(lab.snapshot(), after(known("gosper-glider-gun"), 35 + 60 * 8));
}

#[test]
fn a_pace_does_not_drift_when_every_call_comes_late() {
    let now = Arc::new(AtomicU64::new(0));
    let clock = now.clone();
    let mut session = Session::with_clock(Config::default(), false, move || {
        Duration::from_millis(clock.load(Ordering::Relaxed))
    });
    let request = |id, command| Input::Request(DocumentId(1), RequestId(id), command);
    session.handle(request(1, open(Source::Library("glider".into()))));
    session.handle(request(2, Command::Play));
    while now.load(Ordering::Relaxed) < 10_050 {
        let pause = session.work().unwrap().as_millis() as u64;
        now.fetch_add(if pause > 0 { pause + 17 } else { 0 }, Ordering::Relaxed);
    }
    session.handle(request(3, Command::Finish));
    let is_on_time = |event: &Event| matches!(event, Event::Result(_, Ok(Response::Summary(text))) if text.contains("generation 100 "));
    assert!(session.take_outputs().iter().any(|output| is_on_time(&output.1)));
}

#[test]
fn the_ladder_goes_from_two_seconds_to_doubling_steps() {
    let paces: Vec<_> =
        std::iter::successors(Some(Pace::at_level(0)), |pace| Some(pace.faster())).take(200).collect();
    assert_eq!(paces[0], Pace::Every(Duration::from_secs(2)));
    assert_eq!((paces[0].slower(), paces[4], paces[199].step()), (paces[0], Pace::default(), big(1) << 192));
    assert!(paces.windows(2).all(|pair| pair[1].slower() == pair[0]));
    let between = Pace::Every(Duration::from_millis(150));
    assert_eq!([between.slower(), between.faster()], paces[3..5]);
}

#[test]
fn full_speed_doubles_its_step() {
    let mut lab = Lab::of("glider");
    lab.run(Command::Pace(Pace::Full));
    lab.run(Command::Play);
    lab.wait(1500);
    assert!(lab.frame().generation.bits() > 70, "{}", lab.frame().generation);
    assert_eq!(lab.population(), 5);
}

#[test]
fn a_run_of_a_given_length_stops_there_through_pauses_and_long_steps() {
    let mut lab = Lab::of("acorn");
    lab.run(Command::RunLength(Some(big(50))));
    lab.run(Command::Play);
    lab.wait(1000);
    lab.run(Command::Stop);
    lab.run(Command::Pace(Pace::Steps(5)));
    lab.run(Command::Play);
    lab.wait(1000);
    assert_eq!((lab.generation(), lab.status().is_playing), (50, false));
    lab.run(Command::Play);
    lab.wait(1000);
    assert_eq!(lab.generation(), 100);
    lab.run(Command::Reset);
    assert_eq!(lab.generation(), 0);
    lab.run(Command::Play);
    lab.wait(60_000);
    assert_eq!(lab.generation(), 50);
}

#[test]
fn extinction_stops_a_run_on_its_generation_at_any_pace() {
    for pace in [Pace::default(), Pace::Steps(12), Pace::Full] {
        let mut lab = Lab::of("diehard");
        lab.run(Command::Pace(pace));
        lab.run(Command::Play);
        lab.wait(20_000);
        assert_eq!((lab.generation(), lab.status().is_playing), (130, false), "{pace}");
        assert_eq!(lab.status().verdict.as_ref().unwrap().text, "Died out at generation 130.");
        assert_eq!(lab.status().timeline.last, big(130));
        lab.run(Command::StepBack(big(1)));
        assert_eq!((lab.population(), &lab.status().verdict), (2, &None));
    }
}

#[test]
fn a_still_state_stops_a_run_and_a_cycle_is_only_announced() {
    let mut lab = Lab::empty(grid(12, Edges::Wrap));
    assert!(matches!(&lab.run(Command::Play)[..], [Event::Notice(hint)] if hint.contains("Draw")));
    lab.draw(Ink::State(1), &[(0, 0), (1, 0), (1, 1)]);
    lab.run(Command::Play);
    lab.wait(5000);
    let verdict = lab.status().verdict.clone().unwrap();
    assert_eq!(
        (&*verdict.text, lab.generation()),
        ("Stands still from generation 1.\nWhat is left: a block.", 2)
    );

    let mut lab = Lab::of("blinker");
    lab.run(Command::Play);
    lab.wait(1000);
    assert!(lab.status().verdict.as_ref().unwrap().text.starts_with("Repeats with period 2 "));
    assert!(lab.status().is_playing);
    lab.draw(Ink::State(1), &[(10, 10), (14, 10)]);
    assert_eq!(lab.status().verdict, None);
}

#[test]
fn a_large_world_is_watched_once_its_population_recurs() {
    let mut lab = Lab::new();
    lab.run(Command::Open(Source::Random(fill(4000)), grid(2048, Edges::Wrap)));
    lab.run(Command::Pace(Pace::Steps(4)));
    lab.run(Command::Play);
    (0..30).for_each(|_| drop(lab.wait(17)));
    assert!(!lab.status().is_playing && lab.generation() < 4, "{}", lab.generation());
    assert!(lab.status().verdict.is_some());
}

#[test]
fn skipping_to_the_end_lists_what_is_left_and_finish_sums_up() {
    let mut lab = Lab::of("r-pentomino");
    lab.run(Command::SkipToEnd);
    assert_eq!(lab.snapshot(), after(known("r-pentomino"), 1103));
    lab.run(Command::Play);
    lab.wait(100);
    let Response::Summary(text) = lab.response(Command::Finish) else { panic!("no summary") };
    assert!(
        text.starts_with("Finished at generation 1,104 with 116 live cells.\nSettled at generation 1,103"),
        "{text}"
    );
    assert!(text.contains("6 gliders escaping") && !lab.status().is_playing);
}

#[test]
fn a_paused_session_asks_for_no_calls() {
    let mut lab = Lab::of("gosper-glider-gun");
    lab.run(Command::Play);
    lab.wait(500);
    lab.run(Command::Stop);
    assert_eq!(lab.link.wait(Duration::ZERO), None);
    assert_eq!(lab.frame().speed, 0.0);
}

#[test]
fn a_stop_shows_before_it_is_answered() {
    let mut lab = Lab::of("glider");
    lab.run(Command::Play);
    lab.client.send(Command::Stop);
    assert!(!lab.status().is_playing && !lab.client.is_answered());
    lab.client.send(Command::Play);
    lab.poll();
    assert!(lab.status().is_playing && lab.client.is_answered());
}

#[test]
fn the_graph_has_every_generation_and_then_a_bounded_number() {
    let mut lab = Lab::of("r-pentomino");
    lab.run(Command::Play);
    lab.wait(300);
    assert_eq!(lab.frame().populations, [[0.0, 5.0], [1.0, 6.0], [2.0, 7.0], [3.0, 9.0]]);
    lab.wait(150_000);
    let points = &lab.frame().populations;
    assert!(points.len() <= 8192 && points[0] == [0.0, 5.0] && points.last() == Some(&[1503.0, 116.0]));
}

#[test]
fn a_thread_pans_and_stops_in_the_middle_of_an_endless_step() {
    let (sender, wakes) = mpsc::channel();
    let link = ThreadLink::spawn(Config::default(), move || sender.send(()).unwrap_or_default()).unwrap();
    let mut client = Client::new(link, 64, 48, Default::default());
    let wait_for = |client: &mut Client, is_done: &dyn Fn(&Client) -> bool| {
        while !is_done(client) {
            wakes.recv_timeout(Duration::from_secs(60)).unwrap();
            client.poll();
        }
    };
    client.send(Command::Open(Source::Random(fill(50)), rule("B2/S:P0,0")));
    client.send(Command::Step(big(1) << 40));
    wait_for(&mut client, &|client| client.frame().is_some_and(|frame| frame.generation > big(0)));
    client.view.camera.pan([9.0, 0.0]);
    client.sync_view();
    let panned = client.view.camera.clone();
    wait_for(&mut client, &|client| client.frame().unwrap().camera == panned);
    assert_eq!(client.status().activity, Some(Activity::Jumping));
    client.send(Command::Stop);
    wait_for(&mut client, &|client| client.status().activity.is_none());

    client.send(Command::Open(Source::Library("diehard".into()), Setting::default()));
    client.send(Command::SkipToEnd);
    wait_for(&mut client, &|client| client.status().verdict.is_some());
}

#[test]
fn full_speed_goes_on_beyond_the_longest_step() {
    let mut lab = Lab::of("glider");
    lab.run(Command::Step(big(1) << 999));
    lab.run(Command::Pace(Pace::Steps(999)));
    lab.run(Command::Play);
    let events = lab.wait(200);
    assert!(events.is_empty() && lab.frame().generation.bits() > 1001, "{events:?}");
    let last = lab.frame().generation.clone();
    lab.run(Command::StepBack(big(1)));
    assert_eq!((&lab.frame().generation + 1u8, lab.population()), (last, 5));
}

#[test]
fn a_run_takes_its_length_from_wherever_one_has_gone_back_to_and_says_when_it_ends() {
    let backs = [(Command::Seek(big(0)), 0), (Command::Seek(big(20)), 20), (Command::StepBack(big(3)), 57)];
    for (back, from) in backs {
        let mut lab = Lab::of("acorn");
        lab.run(Command::RunLength(Some(big(50))));
        for milliseconds in [20_000, 1000] {
            lab.run(Command::Play);
            lab.wait(milliseconds);
        }
        lab.run(back);
        lab.run(Command::Play);
        let events = lab.wait(20_000);
        assert!(
            matches!(&events[..], [Event::Stopped(text)] if text.contains("50 generations")),
            "{events:?}"
        );
        assert_eq!(lab.generation(), from + 50);
    }
}
