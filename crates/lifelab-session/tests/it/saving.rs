//! Exports, links and recovery.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use lifelab_core::format::Format;
use lifelab_session::{Notes, RecoverySummary};

use super::*;

/// Whether saving the file leaves no unsaved work.
fn saves_all(lab: &mut Lab, export: Export, area: Option<Rect>) -> bool {
    let file = lab.export(export, area);
    lab.run(Command::MarkSaved(file.revisions));
    !lab.status().has_unsaved_work
}

fn link(lab: &mut Lab) -> (String, String) {
    let Response::Link { fragment, content } = lab.response(Command::Share) else { panic!("no link") };
    (fragment, content)
}

/// Saves the present state, and returns what follows.
fn save(lab: &mut Lab) -> Vec<Event> {
    let file = lab.export(Export::Pattern(Format::default()), None);
    lab.run(Command::MarkSaved(file.revisions))
}

#[test]
fn files_have_safe_names_and_say_whether_they_hold_everything() {
    let mut lab = Lab::of("glider");
    lab.run(Command::Describe(Notes { name: Some("../My ship!".into()), ..Notes::default() }));
    let packed = Export::Pattern("mc.gz".parse().unwrap());
    assert_eq!(packed.file_name("../My ship!"), "My-ship.mc.gz");
    assert!(!saves_all(&mut lab, Export::Pattern(Format::default()), Some(area(0, 0, 2, 2))));
    assert!(lab.bytes(Export::Png, None).starts_with(b"\x89PNG") && !saves_all(&mut lab, Export::Png, None));
    assert!(saves_all(&mut lab, packed, None));
    let gif = Export::Gif { generations: Some(big(4)), step: None, rate: None, follow: true };
    assert!(lab.bytes(gif, None).starts_with(b"GIF89a"));
    assert_eq!((lab.generation(), lab.status().activity), (0, None));
    lab.draw(Ink::State(1), &[(9, 9)]);
    lab.step(1);
    assert!(!saves_all(&mut lab, Export::Pattern(Format::default()), None));
    lab.run(Command::Change(rule("HighLife")));
    assert!(!saves_all(&mut lab, Export::Pattern(Syntax::Plaintext.into()), None));
}

#[test]
fn only_drawing_is_unsaved_work() {
    let mut lab = Lab::of("glider");
    lab.step(5);
    assert!(!lab.status().has_unsaved_work);
    lab.draw(Ink::Toggle(1), &[(9, 9)]);
    lab.step(5);
    lab.run(Command::Change(rule("HighLife")));
    assert!(lab.status().has_unsaved_work);
    save(&mut lab);
    assert_eq!((lab.status().has_unsaved_work, &lab.status().generation_to_save), (true, &big(5)));
    lab.run(Command::Seek(big(5)));
    save(&mut lab);
    assert!(!lab.status().has_unsaved_work);
    lab.draw(Ink::Toggle(1), &[(9, 9)]);
    assert!(lab.status().has_unsaved_work);
    lab.run(Command::Undo);
    assert!(!lab.status().has_unsaved_work);
}

#[test]
fn drawn_work_is_autosaved_and_recovered_with_its_start() {
    let mut lab = Lab::empty(rule("B2/S34H:T30,20"));
    assert!(lab.wait(5000).is_empty());
    lab.draw(Ink::State(1), &[(0, 0), (5, 3)]);
    let start = lab.snapshot();
    lab.step(3);
    lab.draw(Ink::State(1), &[(-9, -9)]);
    let (edited, events) = (lab.snapshot(), lab.wait(500));
    let [Event::Recovery(Some(blob))] = &events[..] else { panic!("{events:?}") };
    assert!(save(&mut lab).is_empty(), "the start is still unsaved");
    lab.run(Command::Seek(big(0)));
    assert!(matches!(&save(&mut lab)[..], [Event::Recovery(None)]));

    let mut later = Lab::new();
    assert!(later.error(Command::Recover(blob[..blob.len() - 3].to_vec())).contains("damaged"));
    assert!(later.error(Command::Recover(b"lifelab recovery 4\n".to_vec())).contains("later version"));
    later.run(Command::Recover(blob.clone()));
    assert!(later.snapshot() == edited && later.status().has_unsaved_work);
    later.run(Command::Reset);
    assert_eq!(later.snapshot(), start);
}

#[test]
fn typed_notes_are_work_and_outlive_an_undo() {
    let mut lab = Lab::of("block");
    lab.run(open(Source::Library("glider".into())));
    lab.draw(Ink::State(1), &[(9, 9)]);
    let notes = Notes { comments: vec!["A long story".into()], ..Notes::default() };
    lab.run(Command::Describe(notes.clone()));
    lab.run(Command::Undo);
    assert!(lab.client.properties().notes == notes && lab.status().has_unsaved_work);
    assert!(notice(&lab.run(Command::Undo)).contains("unsaved"));
    assert_eq!(lab.client.properties().notes, notes);
    let events = lab.wait(500);
    let [Event::Recovery(Some(blob))] = &events[..] else { panic!("{events:?}") };
    lab.step(4);
    save(&mut lab);
    assert!(!lab.status().has_unsaved_work);
    lab.run(Command::Undo);
    lab.run(Command::Undo);
    assert_eq!(lab.client.properties().notes.name.as_deref(), Some("block"));
    lab.run(Command::Recover(blob.clone()));
    assert_eq!(lab.client.properties().notes, notes);
}

#[test]
fn reset_goes_to_what_was_drawn_after_a_first_try_died() {
    let mut lab = Lab::empty(Setting::default());
    lab.draw(Ink::State(1), &[(0, 0), (1, 0)]);
    lab.step(1);
    lab.draw(Ink::State(1), &[(0, 0), (9, 0)]);
    let second = lab.snapshot();
    lab.step(7);
    lab.draw(Ink::State(1), &[(30, 30)]);
    lab.step(1);
    lab.run(Command::Reset);
    assert_eq!(lab.snapshot(), second);
    lab.step(1);
    assert_eq!(lab.status().left_out, [big(8)]);
    lab.run(Command::Reset);
    lab.run(Command::Reset);
    assert_eq!((lab.generation(), lab.population()), (0, 2));
}

#[test]
fn messages_name_no_options_of_the_command() {
    let mut lab = Lab::with(Options { memory: Some(1 << 20), ..Options::default() }.into());
    let texts = [
        "x = 1, y = 1, rule = B3/S23\nC!",
        "x = 50000000, y = 1\n50000000o!",
        "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n",
        "#MCell 4.20\n#GAME Margolus\n#RULE MS,D0\n#L A\n",
    ];
    let mut messages = texts.map(|text| lab.error(open(Source::Text(text.into())))).to_vec();
    lab.run(Command::Open(Source::Library("glider".into()), rule("HighLife")));
    let losses = lab.export(Export::Pattern(Syntax::Matrix.into()), None).losses;
    assert!(losses[0].contains("B36/S23"), "{losses:?}");
    messages.extend(losses);
    assert!(!messages.iter().any(|message| message.contains("--")), "{messages:#?}");
}

#[test]
fn a_link_carries_the_whole_state() {
    for generations in [big(77), big(1) << 70] {
        let (mut lab, mut other) = (Lab::of("gosper-glider-gun"), Lab::new());
        lab.run(Command::Step(generations));
        let (fragment, _) = link(&mut lab);
        other.run(open(Source::Link(format!("https://example.org/life/#{fragment}"))));
        assert_eq!(other.client.properties(), lab.client.properties());
        let figures =
            |frame: &Frame| (frame.generation.clone(), frame.population.clone(), frame.bounds.clone());
        assert_eq!(figures(other.frame()), figures(lab.frame()));
        assert!(other.error(open(Source::Link(fragment[..fragment.len() - 8].into()))).contains("cut short"));
    }
}

#[test]
fn the_first_version_of_each_format_still_opens() {
    let mut lab = Lab::new();
    lab.run(open(Source::Link("v1=H4sIAAAAAAACA6tQsFUw1lGoBFKGXMb5igBiR4bXEAAAAA".into())));
    assert_eq!(lab.population(), 3);
    lab.run(Command::Recover(b"lifelab recovery 1\n\x10\0\0\0\0\0\0\0x = 2, y = 1\n2o!".to_vec()));
    assert_eq!(lab.population(), 2);
}

#[test]
fn the_second_version_of_a_recovery_file_still_opens() {
    let (mut lab, header) = (Lab::new(), "lifelab recovery 2\nunsaved 1\nname Two\ncells 3\nseed 7\n\n");
    let files = ["#N Two\nx = 2, y = 1\n2o!", "#CXRLE Pos=0,0 Gen=4\n#N Two\nx = 3, y = 1\n3o!"];
    let files = files.map(|file| [&(file.len() as u64).to_le_bytes(), file.as_bytes()].concat());
    lab.run(Command::Recover([header.as_bytes(), &files.concat()].concat()));
    assert_eq!((lab.generation(), lab.population(), lab.status().has_unsaved_work), (4, 3, true));
    assert_eq!(
        (lab.client.properties().notes.name.as_deref(), lab.client.properties().seed),
        (Some("Two"), Some(7))
    );
    lab.run(Command::Reset);
    assert_eq!((lab.generation(), lab.population()), (0, 2));
}

#[test]
fn a_drawing_that_a_run_or_an_edit_leaves_out_stays_unsaved_until_it_is_saved_or_discarded() {
    let cuts: [fn(&mut Lab); 2] = [|lab| lab.step(9), |lab| drop(lab.run(Command::Change(rule("HighLife"))))];
    for cut in cuts {
        let mut lab = Lab::of("glider");
        lab.step(5);
        lab.draw(Ink::State(1), &[(20, 20), (22, 20)]);
        let drawn = lab.snapshot();
        lab.run(Command::Reset);
        cut(&mut lab);
        assert_eq!((&lab.status().left_out[..], &lab.status().generation_to_save), (&[big(5)][..], &big(5)));
        assert!(!saves_all(&mut lab, Export::Pattern(Format::default()), None));

        let mut later = Lab::new();
        later.run(Command::Recover(copy(&mut lab)));
        assert!(later.status().has_unsaved_work);
        later.run(Command::RestoreLeftOut);
        assert!(
            later.snapshot() == drawn
                && later.status().left_out.is_empty()
                && later.status().has_unsaved_work
        );

        lab.run(Command::DiscardLeftOut);
        assert!(!lab.status().has_unsaved_work);
        lab.run(Command::Undo);
        lab.run(Command::SeekDrawing);
        assert!(lab.snapshot() == drawn && saves_all(&mut lab, Export::Pattern(Format::default()), None));
    }
}

#[test]
fn links_are_limited_in_length_and_in_what_they_expand_to() {
    let mut lab = Lab::new();
    let long_run = BASE64_URL_SAFE_NO_PAD.encode("x = 50000000, y = 1\n50000000o!");
    assert!(lab.error(open(Source::Link(format!("v1={long_run}")))).contains("64 MiB"));
    assert!(lab.error(open(Source::Link("v2=AAAA".into()))).contains("later version"));
    lab.run(Command::Open(Source::Random(fill(500_000)), grid(1000, Edges::Wrap)));
    assert!(lab.error(Command::Share).contains("too large for a link"));
}

/// The copy that follows a change.
fn copy(lab: &mut Lab) -> Vec<u8> {
    let events = lab.wait(500);
    let [Event::Recovery(Some(bytes))] = &events[..] else { panic!("{events:?}") };
    bytes.clone()
}

#[test]
fn a_file_saves_only_the_work_that_its_format_holds() {
    let save_as = |lab: &mut Lab, syntax: Syntax| {
        let file = lab.export(Export::Pattern(syntax.into()), None);
        lab.run(Command::MarkSaved(file.revisions));
        (!lab.status().has_unsaved_work, file.losses.concat())
    };
    let named = Notes { name: Some("Mine".into()), author: Some("Me".into()), comments: vec!["Why".into()] };
    let cases: [(_, fn(&mut Lab), _, _, _); 6] = [
        ("Life", |_| {}, named, Syntax::Matrix, "the name, the author and the comments"),
        (
            "Life",
            |lab| lab.draw(Ink::State(1), &[(-5, 0)]),
            Notes::default(),
            Syntax::Plaintext,
            "the position",
        ),
        ("HighLife", |_| {}, Notes::default(), Syntax::Matrix, "B36/S23"),
        ("Life:T9,9", |_| {}, Notes::default(), Syntax::Matrix, "T9,9"),
        ("/2/3", |lab| lab.draw(Ink::State(2), &[(1, 1)]), Notes::default(), Syntax::Life105, "two states"),
        ("Life", |lab| lab.step(3), Notes::default(), Syntax::Life105, "the generation"),
    ];
    for (text, prepare, notes, syntax, loss) in cases {
        let mut lab = Lab::empty(rule(text));
        prepare(&mut lab);
        lab.draw(Ink::State(1), &[(0, 0), (2, 0)]);
        lab.run(Command::Describe(notes));
        let (is_saved, said) = save_as(&mut lab, syntax);
        assert!(!is_saved && said.contains(loss), "{loss}: {said}");

        let mut later = Lab::new();
        later.run(Command::Recover(copy(&mut lab)));
        assert!(!save_as(&mut later, syntax).0, "{loss}, after a crash");
        assert_eq!(save_as(&mut lab, Syntax::Rle), (true, String::new()));
    }

    // The name that comes with a pattern is none of the user's work.
    let mut lab = Lab::new();
    lab.run(open(Source::Text("#N Theirs\nx = 1, y = 1\no!".into())));
    lab.draw(Ink::State(1), &[(2, 0)]);
    let (is_saved, said) = save_as(&mut lab, Syntax::Matrix);
    assert!(is_saved && said.contains("the name"), "{said}");
}

#[test]
fn recovered_work_cannot_be_undone_away() {
    let mut lab = Lab::empty(Setting::default());
    lab.draw(Ink::State(1), &[(0, 0), (2, 0)]);
    let mut later = Lab::of("acorn");
    later.run(Command::Recover(copy(&mut lab)));
    assert!(!later.status().can_undo && later.run(Command::Undo).is_empty());
    assert_eq!((later.population(), later.status().has_unsaved_work), (3, true));
}

#[test]
fn any_world_is_kept_on_request_with_its_seed_and_its_latest_rule() {
    let mut lab = Lab::new();
    lab.run(Command::AutosaveAnyWorld);
    assert!(lab.wait(5000).is_empty());
    lab.run(open(Source::Random(fill(50))));
    let start = lab.cells();
    lab.step(5);
    lab.run(Command::Change(rule("HighLife")));
    let bytes = copy(&mut lab);
    assert!(!RecoverySummary::of(&bytes).is_unsaved && RecoverySummary::of(&bytes[..20]).is_unsaved);

    let mut later = Lab::new();
    later.run(Command::Recover(bytes));
    assert_eq!((later.snapshot(), later.client.properties()), (lab.snapshot(), lab.client.properties()));
    assert!(!later.status().has_unsaved_work);
    later.run(Command::Reset);
    assert_eq!(later.cells(), start);

    lab.run(Command::Open(Source::Random(fill(20_000)), grid(20_000, Edges::Wrap)));
    assert!(later.error(Command::Recover(copy(&mut lab))).contains("give the seed 7"));
}

#[test]
fn a_link_to_a_world_that_has_died_holds_what_was_drawn() {
    let mut lab = Lab::empty(Setting::default());
    lab.draw(Ink::State(1), &[(0, 0), (1, 0)]);
    let drawn = lab.snapshot();
    lab.step(3);
    let losses = lab.export(Export::Pattern(Format::default()), None).losses;
    assert_eq!(losses, ["the file has no cells, because none is alive at generation 3"]);
    let (fragment, content) = link(&mut lab);
    assert!(content.contains("generation 0"), "{content}");
    lab.run(open(Source::Link(fragment.clone())));
    assert_eq!(lab.snapshot(), drawn);
}

#[test]
fn a_script_in_the_comments_does_not_lock_stored_work_away() {
    let mut lab = Lab::of("glider");
    let notes = Notes { comments: vec!["[[ PASTE 2o$2o! 9 9 ]]".into()], ..Notes::default() };
    lab.run(Command::Describe(notes.clone()));
    let (bytes, (fragment, _)) = (copy(&mut lab), link(&mut lab));
    for command in [Command::Recover(bytes), open(Source::Link(fragment.clone()))] {
        let mut later = Lab::new();
        later.run(command);
        assert_eq!((later.population(), &later.client.properties().notes), (5, &notes));
    }
}

#[test]
fn a_file_that_golly_cannot_open_says_so_and_still_saves() {
    let mut lab = Lab::empty(rule("Bosco"));
    lab.draw(Ink::State(1), &[(0, 0)]);
    let file = lab.export(Export::Pattern(Syntax::Macrocell.into()), None);
    assert!(!file.revisions.is_empty() && file.losses.concat().contains("Golly"), "{:?}", file.losses);
}

#[test]
fn a_session_that_shares_memory_leaves_a_pattern_to_be_encoded_as_it_is_written() {
    let (mut session, rle) = (Session::new(Config::default(), true), Export::Pattern(Format::default()));
    let commands = [open(Source::Library("acorn".into())), Command::Export(rle.clone(), None)];
    for (id, command) in (1..).zip(commands) {
        session.handle(Input::Request(DocumentId(1), lifelab_session::RequestId(id), command));
    }
    let Event::Result(_, Ok(Response::Exported(file))) = session.take_outputs().pop().unwrap().1 else {
        panic!("no file")
    };
    assert!(matches!(file.contents, Contents::Pattern(..)));
    let mut bytes = Vec::new();
    file.contents.write(&mut bytes).unwrap();
    assert_eq!(bytes, Lab::of("acorn").bytes(rle, None));
}
