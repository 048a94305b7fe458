//! Undo, redo and the timeline.

use lifelab_core::EngineKind;

use super::*;

#[test]
fn undo_and_redo_retrace_edits_runs_changes_and_openings() {
    let mut lab = Lab::of("acorn");
    assert!(!lab.status().can_undo);
    let actions: [fn(&mut Lab); 7] = [
        |lab| lab.draw(Ink::State(1), &[(20, 0), (25, 0), (25, 5)]),
        |lab| {
            lab.run(Command::Play);
            lab.wait(2000);
            lab.run(Command::Stop);
        },
        |lab| drop(lab.run(Command::Change(rule("HighLife")))),
        |lab| lab.step(100),
        |lab| [50, 30, 10].into_iter().for_each(|at| drop(lab.run(Command::Seek(big(at))))),
        |lab| drop(lab.run(Command::Reset)),
        |lab| drop(lab.run(Command::Open(Source::Random(fill(50)), Setting::default()))),
    ];
    let mut states = vec![lab.snapshot()];
    for action in actions {
        action(&mut lab);
        states.push(lab.snapshot());
    }
    for state in states.iter().rev().skip(1) {
        lab.run(Command::Undo);
        assert_eq!(lab.snapshot(), *state);
    }
    assert!(!lab.status().can_undo && !lab.status().has_unsaved_work);
    for state in &states[1..] {
        lab.run(Command::Redo);
        assert_eq!(lab.snapshot(), *state);
    }
    lab.run(Command::Undo);
    lab.step(1);
    assert!(!lab.status().can_redo);
}

#[test]
fn the_timeline_scrubs_across_an_edit_until_the_past_is_run_again() {
    let mut lab = Lab::of("acorn");
    lab.step(100);
    lab.run(Command::Fill(area(0, 0, 9, 9), fill(40)));
    let edited = lab.snapshot();
    lab.step(100);
    for at in [99, 150, 0, 100, 200, 37] {
        lab.run(Command::Seek(big(at)));
        let expected = if at < 100 { after(known("acorn"), at) } else { after(edited.clone(), at - 100) };
        assert_eq!(lab.snapshot(), expected);
    }
    let timeline = lab.status().timeline.clone();
    assert_eq!((timeline.at(0.25), timeline.at(1.0), timeline.share(&big(150))), (big(50), big(200), 0.75));
    lab.step(120);
    lab.run(Command::StepBack(big(1)));
    assert_eq!(lab.snapshot(), after(known("acorn"), 156));
    lab.run(Command::StepBack(big(999)));
    assert_eq!((lab.generation(), &lab.status().timeline.last), (0, &big(157)));
}

#[test]
fn a_replay_from_a_checkpoint_gives_the_same_cells() {
    let options = Options { engine: Some(EngineKind::Reference), ..Options::default() };
    let mut lab = Lab::with(options.into());
    lab.run(Command::Open(Source::Random(fill(1500)), grid(64, Edges::Wrap)));
    let start = lab.snapshot();
    lab.step(300);
    lab.run(Command::StepBack(big(1)));
    assert_eq!(lab.snapshot(), after(start, 299));
}

#[test]
fn a_small_budget_forgets_the_oldest_steps_but_never_the_start() {
    let mut lab = Lab::with(Config { history_bytes: 16 << 10, ..Config::default() });
    lab.run(Command::Open(Source::Library("block".into()), Setting::default()));
    for at in 0..40 {
        lab.step(1);
        lab.draw(Ink::State(1), &[(10, at)]);
    }
    let first = lab.status().timeline.first.clone();
    assert!(first > big(1) && first < big(40));
    lab.run(Command::Seek(big(1)));
    assert_eq!((&lab.frame().generation, lab.population()), (&first, 5));
    lab.run(Command::Reset);
    assert_eq!(lab.snapshot(), known("block"));
    let undone = (0..100).take_while(|_| lab.status().can_undo && lab.run(Command::Undo).len() < 9).count();
    assert!((2..30).contains(&undone), "{undone}");
}
