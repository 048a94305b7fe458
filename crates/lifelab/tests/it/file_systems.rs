//! File systems that lack an operation or refuse one, made by having strace fail the system calls.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
};

use crate::{
    mishaps::{WRITERS, last_word},
    sandbox::{Ended, Sandbox, assert_has},
};

const CHECKPOINTS: [&str; 2] =
    ["census --soups 3 --seed 1 --checkpoint a.kept", "batch -n 9 --seed 1 --checkpoint a.kept"];

const NO_RENAME: &str = "/^rename:error=EACCES";
const NO_LINKS: &str = "/^link:error=EPERM";

/// Runs the command with these faults, each some system calls and their error. One of them must be met.
fn with_faults(sandbox: &Sandbox, faults: &[&str], arguments: &str) -> Ended {
    let log = tempfile::NamedTempFile::new().unwrap();
    let injections: Vec<_> = faults.iter().map(|fault| format!("--inject={fault}")).collect();
    let mut strace = vec!["strace", "-f", "-o", log.path().to_str().unwrap()];
    strace.extend(injections.iter().map(String::as_str));
    let ended: Ended = sandbox.wrapped(&strace, arguments).output().expect("strace is installed").into();
    assert!(
        fs::read_to_string(log).unwrap().contains("(INJECTED)"),
        "{faults:?} in {arguments}: {}",
        ended.stderr
    );
    ended
}

#[test]
#[ignore = "needs strace"]
fn results_that_cannot_take_a_files_place_are_kept_beside_it() {
    for (arguments, faults) in
        WRITERS.into_iter().zip([&[NO_RENAME][..], &[NO_RENAME, NO_LINKS]].into_iter().cycle())
    {
        let (sandbox, name) = (Sandbox::new(), last_word(arguments));
        let beside = name.replacen('.', ".new.", 1);
        sandbox.write(name, "precious");
        let Ended { status, stderr, .. } = with_faults(&sandbox, faults, arguments);
        assert_eq!((status, &*sandbox.read(name), sandbox.files().len()), (1, "precious", 2), "{arguments}");
        assert_has(&stderr, &[&format!("cannot write {name}"), &beside]);
        assert!(fs::metadata(sandbox.path(&beside)).unwrap().len() > 100, "{arguments}");
    }
}

#[test]
#[ignore = "needs strace"]
fn what_is_kept_is_whole_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.new.csv", "precious");
    for (fault, name) in [(NO_RENAME, "a.new-2.csv"), ("/^rename:error=EBUSY:when=1", "a.new-3.csv")] {
        assert_has(&with_faults(&sandbox, &[fault], "batch --seed 1 -o a.csv").stderr, &[name]);
        assert_eq!(sandbox.read(name), sandbox.text("batch --seed 1 -o -"));
    }
    assert_eq!((&*sandbox.read("a.new.csv"), sandbox.files().len()), ("precious", 3));

    let both = with_faults(&sandbox, &[NO_RENAME], "batch -n 3 -o b.csv --series c.csv");
    assert_has(&both.stderr, &["b.new.csv", "c.new.csv"]);

    // Only the first save, before the search, succeeds.
    let Ended { status, stderr, .. } =
        with_faults(&sandbox, &[&format!("{NO_RENAME}:when=2+")], CHECKPOINTS[0]);
    assert!(status == 1 && stderr.contains("a.new.kept"), "{stderr}");
    assert_has(&sandbox.text("census --soups 4 --checkpoint a.new.kept"), &["going on after 3"]);
}

#[test]
#[ignore = "needs strace"]
fn saving_needs_no_flush_permissions_locks_links_or_canonical_paths() {
    let errors = [["EINVAL", "EPERM"], ["EOPNOTSUPP"; 2], ["ENOSYS"; 2]].into_iter().cycle();
    for (arguments, [flush, permissions]) in WRITERS.into_iter().chain(CHECKPOINTS).zip(errors) {
        let (sandbox, name) = (Sandbox::new(), last_word(arguments));
        sandbox.write(name, "");
        fs::set_permissions(sandbox.path(name), Permissions::from_mode(0o600)).unwrap();
        let (flush, permissions) = (format!("/sync$:error={flush}"), format!("/chmod:error={permissions}"));
        let faults = [&flush, &permissions, "flock:error=ENOLCK", NO_LINKS, "/^readlink:error=EIO"];
        let Ended { status, stderr, .. } = with_faults(&sandbox, &faults, arguments);
        assert_eq!((status, sandbox.files()), (0, vec![name.to_owned()]), "{arguments}: {stderr}");
        let saved = fs::metadata(sandbox.path(name)).unwrap();
        assert!(saved.len() > 100 && saved.permissions().mode() & 0o777 == 0o600, "{arguments}");
    }
    let sandbox = Sandbox::new();
    assert_eq!(with_faults(&sandbox, &["/^readlink:error=EIO"], "convert glider new.rle").status, 0);
    assert_eq!(sandbox.read("new.rle"), sandbox.text("convert glider"));
}

#[test]
#[ignore = "needs strace"]
fn a_disk_that_fails_is_still_a_failure() {
    let flushes = CHECKPOINTS.map(|arguments| ("/sync$:error=EIO", arguments));
    for (fault, arguments) in flushes.into_iter().chain([("/chmod:error=EIO", "convert glider a.rle")]) {
        let (sandbox, name) = (Sandbox::new(), last_word(arguments));
        sandbox.write(name, "");
        let Ended { status, stderr, .. } = with_faults(&sandbox, &[fault], arguments);
        assert_eq!(status, 1, "{arguments}");
        assert_has(&stderr, &[name, "Input/output error"]);
    }
}
