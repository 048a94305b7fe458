//! Exports, links and recovery.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use lifelab_core::format::Format;
use lifelab_session::{Exported, Notes};

use super::*;

fn exported(lab: &mut Lab, export: Export, area: Option<Rect>) -> Exported {
    let events = lab.obey(Command::Export(export, area));
    let Some(Event::Exported(file)) = events.last() else { panic!("{events:?}") };
    file.clone()
}

fn open(source: Source) -> Command {
    Command::Open(source, Setting::default())
}

#[test]
fn files_have_safe_names_and_say_whether_they_hold_everything() {
    let mut lab = Lab::of("glider");
    lab.obey(Command::Describe(Notes { name: Some("../My ship!".into()), ..Notes::default() }));
    let file = exported(&mut lab, Export::Pattern("mc.gz".parse().unwrap()), None);
    assert_eq!((file.file_name.as_str(), file.is_complete), ("My-ship.mc.gz", true));
    assert!(!exported(&mut lab, Export::Pattern(Format::default()), Some(area(0, 0, 2, 2))).is_complete);
    let png = exported(&mut lab, Export::Png, None);
    assert!(png.bytes.starts_with(b"\x89PNG") && !png.is_complete);
    let gif = Export::Gif { generations: Some(big(4)), step: None, rate: None, follow: true };
    assert!(exported(&mut lab, gif, None).bytes.starts_with(b"GIF89a"));
    assert_eq!((lab.generation(), lab.status().task), (0, None));
    lab.step(1);
    assert!(!exported(&mut lab, Export::Pattern(Format::default()), None).is_complete);
    lab.obey(Command::Change(rule("HighLife")));
    assert!(!exported(&mut lab, Export::Pattern(Syntax::Plaintext.into()), None).is_complete);
}

#[test]
fn only_drawing_is_unsaved_work() {
    let mut lab = Lab::of("glider");
    lab.step(5);
    assert!(!lab.status().has_unsaved_work);
    lab.draw(Ink::Toggle(1), &[(9, 9)]);
    lab.step(5);
    lab.obey(Command::Change(rule("HighLife")));
    assert!(lab.status().has_unsaved_work);
    lab.obey(Command::MarkSaved);
    assert!(!lab.status().has_unsaved_work);
    lab.draw(Ink::Toggle(1), &[(9, 9)]);
    assert!(lab.status().has_unsaved_work);
    lab.obey(Command::Undo);
    assert!(!lab.status().has_unsaved_work);
}

#[test]
fn drawn_work_is_put_by_and_comes_back_with_its_start() {
    let mut lab = Lab::empty(rule("B2/S34H:T30,20"));
    assert!(lab.wait(5000).is_empty());
    lab.draw(Ink::State(1), &[(0, 0), (5, 3)]);
    let start = lab.snapshot();
    lab.step(3);
    lab.draw(Ink::State(1), &[(-9, -9)]);
    let (edited, events) = (lab.snapshot(), lab.wait(500));
    let [Event::Recovery(Some(blob))] = &events[..] else { panic!("{events:?}") };
    assert!(matches!(&lab.obey(Command::MarkSaved)[..], [Event::Recovery(None)]));

    let mut later = Lab::new();
    assert!(later.refusal(open(Source::Recovery(blob[..blob.len() - 3].to_vec()))).contains("damaged"));
    assert!(
        later.refusal(open(Source::Recovery(b"lifelab recovery 2\n".to_vec()))).contains("later version")
    );
    later.obey(open(Source::Recovery(blob.clone())));
    assert!(later.snapshot() == edited && later.status().has_unsaved_work);
    later.obey(Command::Reset);
    assert_eq!(later.snapshot(), start);
}

#[test]
fn a_link_carries_the_whole_state() {
    for generations in [big(77), big(1) << 70] {
        let (mut lab, mut other) = (Lab::of("gosper-glider-gun"), Lab::new());
        lab.obey(Command::Step(generations));
        let events = lab.obey(Command::Share);
        let [Event::Link(fragment)] = &events[..] else { panic!("{events:?}") };
        other.obey(open(Source::Link(format!("https://example.org/life/#{fragment}"))));
        assert_eq!(other.client.subject(), lab.client.subject());
        let figures =
            |frame: &Frame| (frame.generation.clone(), frame.population.clone(), frame.bounds.clone());
        assert_eq!(figures(other.frame()), figures(lab.frame()));
        assert!(
            other.refusal(open(Source::Link(fragment[..fragment.len() - 8].into()))).contains("cut short")
        );
    }
}

#[test]
fn the_first_version_of_each_format_still_opens() {
    let mut lab = Lab::new();
    lab.obey(open(Source::Link("v1=H4sIAAAAAAACA6tQsFUw1lGoBFKGXMb5igBiR4bXEAAAAA".into())));
    assert_eq!(lab.population(), 3);
    lab.obey(open(Source::Recovery(b"lifelab recovery 1\n\x10\0\0\0\0\0\0\0x = 2, y = 1\n2o!".to_vec())));
    assert_eq!(lab.population(), 2);
}

#[test]
fn links_are_limited_in_length_and_in_what_they_expand_to() {
    let mut lab = Lab::new();
    let long_run = BASE64_URL_SAFE_NO_PAD.encode("x = 50000000, y = 1\n50000000o!");
    assert!(lab.refusal(open(Source::Link(format!("v1={long_run}")))).contains("64 MiB"));
    assert!(lab.refusal(open(Source::Link("v2=AAAA".into()))).contains("later version"));
    lab.obey(Command::Open(Source::Random(fill(500_000)), grid(1000, Edges::Wrap)));
    assert!(lab.refusal(Command::Share).contains("too large for a link"));
}
