//! Several documents in one session, and the results of requests.

use lifelab_session::RequestId;

use super::*;

fn results(events: &[Event]) -> Vec<RequestId> {
    Vec::from_iter(
        events.iter().filter_map(|event| if let Event::Result(id, _) = event { Some(*id) } else { None }),
    )
}

#[test]
fn each_document_has_its_own_world_view_history_and_saved_state() {
    let mut first = Lab::of("glider");
    let mut second = Lab { link: first.link.clone(), client: first.client.new_document() };
    second.run(Command::Open(Source::Empty, rule("HighLife")));
    second.draw(Ink::State(1), &[(0, 0), (2, 0)]);
    let camera = second.frame().camera.clone();
    first.client.view.camera.pan([30.0, 0.0]);
    first.run(Command::Play);
    first.wait(1000);
    assert!(matches!(second.poll()[..], [Event::Recovery(Some(_))]));
    assert_eq!((first.generation(), first.population(), first.status().has_unsaved_work), (10, 5, false));
    assert_eq!((second.generation(), second.population(), second.status().has_unsaved_work), (0, 3, true));
    assert_eq!(second.frame().camera, camera);

    first.run(Command::Undo);
    assert_eq!((first.snapshot(), second.population()), (known("glider"), 3));
    first.run(Command::Play);
    first.client.close();
    second.run(Command::Undo);
    assert_eq!((second.population(), second.link.wait(Duration::from_secs(5))), (0, None));
}

#[test]
fn a_rule_file_that_one_document_has_opened_serves_the_others() {
    let mut first = Lab::new();
    let mut second = Lab { link: first.link.clone(), client: first.client.new_document() };
    let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    first.run(Command::RememberRuleFile(table.into()));
    second.run(open(Source::Text("x = 1, y = 1, rule = Fade\nB!".into())));
    assert_eq!(second.client.properties().rule.states(), 3);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fading.rle");
    std::fs::write(&path, "x = 2, y = 1, rule = Fade\nAB!").unwrap();
    first.run(open(Source::Path(path)));
    let properties = first.client.properties();
    assert_eq!((properties.rule.states(), properties.notes.name.as_deref()), (3, Some("fading")));
}

#[test]
fn every_request_has_exactly_one_result_even_if_it_fails_or_is_cancelled() {
    let mut lab = Lab::of("gosper-glider-gun");
    let endless =
        Export::Gif { generations: Some(big(1) << 40), step: Some(big(1) << 30), rate: None, follow: false };
    let commands = [
        Command::Identify(None),
        Command::Export(endless, None),
        Command::Stop,
        Command::Change(rule("B9/S")),
        Command::Export(Export::Png, None),
        Command::Copy(None),
        open(Source::Text("x = 1, y = 1\no!\n\nx = 2, y = 1\n2o!".into())),
        Command::Share,
    ];
    let sent = commands.map(|command| lab.client.send(command));
    let mut answered = results(&lab.client.poll());
    answered.sort();
    assert_eq!(answered, sent);
    lab.link.wait(Duration::from_secs(5));
    assert!(results(&lab.client.poll()).is_empty() && lab.client.is_answered());
}

#[test]
fn stop_and_close_cancel_a_task_that_has_not_ended() {
    for last in [Command::Stop, Command::Close] {
        let mut session = Session::new(Config::default(), false);
        let commands = [open(Source::Library("acorn".into())), Command::Identify(None), last];
        (1..)
            .zip(commands)
            .for_each(|(id, command)| session.handle(Input::Request(DocumentId(1), RequestId(id), command)));
        let events = Vec::from_iter(session.take_outputs().into_iter().map(|output| output.1));
        assert_eq!(results(&events), [1, 2, 3].map(RequestId));
        assert!(
            events.iter().any(|event| matches!(event, Event::Result(RequestId(2), Ok(Response::Cancelled))))
        );
    }
}

#[test]
fn an_edit_may_be_unsaved_work_before_it_is_answered() {
    let mut lab = Lab::of("block");
    lab.client.send(Command::Clear(Some(area(50, 50, 1, 1))));
    assert!(lab.client.may_have_unsaved_work());
    lab.poll();
    assert!(!lab.client.may_have_unsaved_work());
}
