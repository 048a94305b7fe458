//! The desktop's own platform, on real files.

use std::{fs, thread};

use lifelab_app::{Desktop, Destination, Platform, Reply, Request, SaveResult, Slot};
use lifelab_core::format::{self, Syntax};
use lifelab_session::{Contents, RequestId, Source};

fn answer(desktop: &mut Desktop, request: Request) -> Reply {
    desktop.request(request);
    std::iter::repeat_with(thread::yield_now).find_map(|()| desktop.reply()).unwrap()
}

fn save(desktop: &mut Desktop, to: Destination, text: &str) -> SaveResult {
    let document = format::read(text.as_bytes(), &Default::default()).unwrap();
    let contents = Contents::Pattern(document.into(), Syntax::Rle.into());
    let Reply::Saved(RequestId(7), result) = answer(desktop, Request::Save(RequestId(7), to, contents))
    else {
        panic!("no result")
    };
    result
}

/// The names of the recovery files that are left, and what they hold.
fn left(desktop: &mut Desktop) -> Vec<(String, String)> {
    let Reply::Copies(copies) = answer(desktop, Request::ListCopies) else { panic!("no list") };
    let mut left =
        Vec::from_iter(copies.into_iter().map(|copy| (copy.id, String::from_utf8(copy.bytes).unwrap())));
    left.sort();
    left
}

#[test]
fn a_recovery_file_is_written_only_by_the_window_that_made_or_adopted_it() {
    let folder = tempfile::tempdir().unwrap();
    let window = |work: Option<&str>| {
        let mut window = Desktop::new(&egui::Context::default(), folder.path().join("state"));
        window.request(Request::Store(Slot::Recovery, work.map(Vec::from)));
        let works = Vec::from_iter(left(&mut window).into_iter().map(|(_, work)| work));
        (window, works)
    };
    let (first, second) = (window(Some("one")), window(Some("two")));
    assert!(second.1.is_empty(), "the first is still open");
    drop((first, second));
    assert_eq!(window(Some("three")).1, ["one", "two"]);

    let ((mut adopter, _), (mut other, _)) = (window(None), window(None));
    adopter.request(Request::Adopt(Some("unsaved-0".into())));
    adopter.request(Request::Store(Slot::Recovery, Some("more".into())));
    assert_eq!(left(&mut adopter).len(), 2);
    for name in ["unsaved-0", "unsaved-1"] {
        other.request(Request::Discard(name.into()));
    }
    drop(other);
    adopter.request(Request::Adopt(None));
    adopter.request(Request::Store(Slot::Recovery, None));
    drop(adopter);
    assert_eq!(window(None).1, ["more", "three"]);
}

#[test]
fn a_file_with_prose_around_its_pattern_is_not_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let mut desktop = Desktop::new(&egui::Context::default(), folder.path().join("state"));
    let (path, notes) = (folder.path().join("notes.txt"), "Dear diary, I found this:\n\nx = 3, y = 1\n3o!\n");
    fs::write(&path, notes).unwrap();
    let mut write = |to: fn(_) -> _| save(&mut desktop, to(path.clone()), "o!");
    assert!(
        matches!(write(Destination::Replace), SaveResult::WouldLose { losses, .. } if losses.contains("line 1"))
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), notes);
    for (old, lost) in [
        ("Only prose.", "cannot read"),
        ("x = 3, y = 1, rule = Nonesuch\n3o!", "cannot read"),
        ("#O Ann\n#C Three weeks of notes\n3o!", "the author and the comments"),
    ] {
        fs::write(&path, old).unwrap();
        let reply = write(Destination::Replace);
        assert!(matches!(&reply, SaveResult::WouldLose { losses, .. } if losses.contains(lost)), "{reply:?}");
    }
    assert!(matches!(write(Destination::Overwrite), SaveResult::Written(_)));
    assert!(matches!(write(Destination::Replace), SaveResult::Written(_)));
}

#[test]
fn a_window_knows_whether_its_copy_is_stored_and_which_one_crashed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    for (name, expected) in [("file", false), ("state", true)] {
        let mut desktop = Desktop::new(&egui::Context::default(), folder.path().join(name));
        desktop.request(Request::Store(Slot::Recovery, Some("unsaved work".into())));
        desktop.request(Request::CheckRecovery(RequestId(1)));
        let replies = std::iter::repeat_with(|| (thread::yield_now(), desktop.reply()).1);
        let is_stored = replies
            .flatten()
            .find_map(|reply| if let Reply::Stored(_, is) = reply { Some(is) } else { None });
        assert_eq!(is_stored, Some(expected));
    }
    let window = || Desktop::new(&egui::Context::default(), folder.path().join("state"));
    window().request(Request::Store(
        Slot::Recovery,
        Some("lifelab recovery 2\nunsaved \nname Pulsar\n\n".into()),
    ));
    let Reply::Copies(copies) = answer(&mut window(), Request::ListCopies) else { panic!("no list") };
    assert_eq!(
        Vec::from_iter(copies.iter().filter(|copy| copy.is_last_shown).map(|copy| &*copy.id)),
        ["unsaved-1"]
    );
}

#[test]
fn the_users_folder_is_made_listed_and_never_overwritten_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let mut desktop = Desktop::new(&egui::Context::default(), folder.path().join("state"));
    let (own, path) = (folder.path().join("own"), folder.path().join("own/guns/mine.rle"));
    let mut write = |text| save(&mut desktop, Destination::New(path.clone()), text);
    assert!(matches!(write("o!"), SaveResult::Written(_)));
    assert!(matches!(write("2o!"), SaveResult::Failed(_)));
    assert_eq!(fs::read_to_string(&path).unwrap(), "#CXRLE Pos=0,0\nx = 1, y = 1, rule = B3/S23\no!\n");
    let reply = answer(&mut desktop, Request::Read(path.clone()));
    assert!(matches!(reply, Reply::Open(Source::Path(opened)) if opened == path));
    assert!(
        matches!(answer(&mut desktop, Request::List(own.clone())), Reply::Listing(files) if files == [path])
    );
    assert!(
        matches!(answer(&mut desktop, Request::Read(own)), Reply::Failed(error) if error.contains("not a file"))
    );
}

#[test]
fn a_file_is_not_given_the_ending_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    let mut desktop = Desktop::new(&egui::Context::default(), folder.path().join("state"));
    let document = format::read(&b"o!"[..], &Default::default()).unwrap();
    let rle = Contents::Pattern(document.into(), Syntax::Rle.into());
    for (contents, taken, refused) in [
        (rle, &["a.rle", "b.RLE", "a.txt", "a", "a.v2"][..], &["a.csv", "a.MC", "a.png", "a.rle.gz"][..]),
        (Contents::Bytes(b"GIF89a".into()), &["c.gif"], &["c.png", "c.rle"]),
        (Contents::Bytes(b"\x89PNG".into()), &["d.png"], &["d.gif", "d.svg"]),
    ] {
        for name in taken.iter().chain(refused) {
            let path = folder.path().join(name);
            let request = Request::Save(RequestId(1), Destination::Replace(path.clone()), contents.clone());
            let reply = format!("{:?}", answer(&mut desktop, request));
            let outcome = (path.exists(), reply.contains("another format's ending"));
            assert_eq!(outcome, (taken.contains(name), refused.contains(name)), "{reply}");
        }
    }
}

#[test]
fn the_open_dialog_offers_json() {
    assert!(lifelab_app::file_endings().any(|ending| ending == "json"));
}
