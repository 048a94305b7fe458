//! The desktop's own platform, on real files.

use std::{fs, thread};

use lifelab_app::{Desktop, Platform, Reply, Request, Slot};

fn answer(desktop: &mut Desktop, request: Request) -> Reply {
    desktop.request(request);
    std::iter::repeat_with(thread::yield_now).find_map(|()| desktop.reply()).unwrap()
}

#[test]
fn each_window_has_its_own_recovery_and_a_later_one_inherits_it() {
    let folder = tempfile::tempdir().unwrap();
    let window = || Desktop::new(&egui::Context::default(), folder.path().join("state"));
    let (first, mut second) = (window(), window());
    second.store(Slot::Recovery, Some(b"work".into()));
    drop((first, second));

    let (mut heir, mut other) = (window(), window());
    assert_eq!((heir.load(Slot::Recovery), other.load(Slot::Recovery)), (Some(b"work".into()), None));
    other.store(Slot::Recovery, None);
    drop((heir, other));
    assert!(window().load(Slot::Recovery).is_some());
}

#[test]
fn the_users_folder_is_made_listed_and_never_overwritten_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let mut desktop = Desktop::new(&egui::Context::default(), folder.path().join("state"));
    let (own, path) = (folder.path().join("own"), folder.path().join("own/guns/mine.rle"));
    let write = |bytes: &str| Request::Write { path: path.clone(), bytes: bytes.into(), may_replace: false };
    assert!(matches!(answer(&mut desktop, write("o!")), Reply::Saved(_)));
    assert!(matches!(answer(&mut desktop, write("2o!")), Reply::Failed(_)));
    assert_eq!(fs::read(&path).unwrap(), b"o!");
    assert!(
        matches!(answer(&mut desktop, Request::List(own.clone())), Reply::Listing(files) if files == [path])
    );
    assert!(
        matches!(answer(&mut desktop, Request::Read(own)), Reply::Failed(error) if error.contains("not a file"))
    );
}
