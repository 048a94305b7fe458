//! Full disks, kills, closed pipes, odd files and outputs that collide, for every kind of output.

use std::{
    fs::{self, File},
    io::Read,
    os::unix::fs::symlink,
    process::{Command, Stdio},
    thread,
};

use crate::sandbox::{Ended, Sandbox, assert_has};

/// A command for each way of writing a file, which ends with the name of one that is over 1 KiB.
pub const WRITERS: [&str; 12] = [
    "run --size 200 --random 40% -g 1 -o a.rle",
    "run glider -o a.png",
    "run glider -o a.gif",
    "run glider --plot a.svg",
    "run glider -g 500 --series a.csv",
    "convert --size 200 --random 40% a.mc.gz",
    "convert pulsar a.svg",
    "batch -n 30 -g 50 -o a.csv",
    "batch -n 30 -g 50 --series a.csv",
    "census --soups 2 --seed 1 --plot a.svg",
    "explore --lattice hexagonal --sample 64 --shortlist 0 -o a.csv",
    "bench --size 4 -g 1 --engines loop -o a.csv",
];

pub fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap()
}

#[test]
fn a_full_disk_leaves_the_old_file_and_nothing_else() {
    for arguments in WRITERS {
        let (sandbox, name) = (Sandbox::new(), last_word(arguments));
        sandbox.write(name, "precious");
        let Ended { status, stderr, .. } = sandbox.under("-f 1", arguments);
        assert_eq!(status, 1, "{arguments}: {stderr}");
        assert_has(&stderr, &[&format!("cannot write {name}")]);
        assert_eq!((sandbox.files(), &*sandbox.read(name)), (vec![name.to_owned()], "precious"));
    }
}

#[test]
fn a_checkpoint_goes_on_after_a_full_disk() {
    for (blocks, job) in [(0, "batch -n 200"), (1, "batch -n 200"), (0, "census --soups 3")] {
        let (sandbox, job) = (Sandbox::new(), format!("{job} --seed 1"));
        let resumed = format!("{job} --checkpoint kept");
        let ended = sandbox.under(&format!("-f {blocks}"), &resumed);
        assert!(ended.status == 1 && ended.stderr.contains("kept"), "{job}: {}", ended.stderr);
        let [resumed, whole] = [resumed, job].map(|job| sandbox.json(&job));
        assert!(!whole["conditions"].is_null() || !whole["objects"].is_null());
        assert_eq!((&resumed["conditions"], &resumed["objects"]), (&whole["conditions"], &whole["objects"]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_a_failure() {
    let sandbox = Sandbox::new();
    for arguments in
        ["--help", "man", "completions bash", "library", "rule", "convert glider", "identify glider"]
    {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let ended: Ended = sandbox.command(arguments).stdout(full).output().unwrap().into();
        assert!(
            ended.status == 1 && ended.stderr.contains("standard output"),
            "{arguments}: {}",
            ended.stderr
        );
    }
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let sandbox = Sandbox::new();
    sandbox.text("run glider -g 1 -o answer.rle");
    for arguments in [
        "--help",
        "man run",
        "completions zsh",
        "rule life",
        "identify glider",
        "run glider -o - --format gif",
        "run glider -g 9 --series -",
        "census --soups 1",
        "batch -n 1e15 -g 9 -o -",
        "bench --size 4 -n 2 -o -",
        "check glider answer.rle -o -",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended: Ended = sandbox.command(arguments).stdout(writer).output().unwrap().into();
        assert!(ended.status == 0 && !ended.stderr.contains("error"), "{arguments}: {}", ended.stderr);
    }
}

/// Not even root can make a file there.
#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_written_is_refused_before_any_work() {
    for arguments in WRITERS {
        let arguments = arguments.replace(" a.", " /proc/a.");
        Sandbox::new().refuses(&arguments, 1, &[last_word(&arguments), "no file can be made in its folder"]);
    }
    Sandbox::new().refuses("run glider -o a.rle/", 1, &["folder does not exist"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_in_the_middle_of_a_save_leaves_the_old_file_and_nothing_else() {
    // Each waits for its pipe to be read, with the file begun.
    for arguments in
        ["convert --size 1000 --random 50% -o a.csv -o -", "batch -n 1e15 -g 9 -o a.csv --series -"]
    {
        let sandbox = Sandbox::new();
        sandbox.write("a.csv", "precious");
        let mut child =
            sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().code(), None);
        assert_eq!((sandbox.files(), &*sandbox.read("a.csv")), (vec!["a.csv".to_owned()], "precious"));
    }
}

#[test]
fn only_a_pattern_may_replace_what_is_read() {
    let sandbox = Sandbox::new();
    sandbox.text("convert glider --size 8 in.csv");
    sandbox.text("convert glider --size 8 in.png --format bitmap");
    sandbox.write("two.rle", sandbox.text("convert glider") + &sandbox.text("convert acorn"));
    sandbox.write("near.txt", "ooo\no+o\nooo\n");
    symlink("in.csv", sandbox.path("link.csv")).unwrap();
    let contents =
        || sandbox.files().iter().map(|name| fs::read(sandbox.path(name)).unwrap()).collect::<Vec<_>>();
    let before = contents();
    for arguments in [
        "run in.csv --series ./in.csv",
        "run in.csv --series link.csv",
        "run in.png --plot in.png",
        "run in.png -o in.png",
        "run glider --neighbourhood near.txt -o near.txt",
        "convert in.png in.png",
        "convert two.rle --pick 1 two.rle",
        "bench in.png --plot in.png",
        "bench in.csv -o in.csv",
        "check in.csv in.png -o in.csv",
    ] {
        sandbox.refuses(arguments, 2, &["would", last_word(arguments)]);
    }
    let start = File::open(sandbox.path("in.csv")).unwrap();
    let status = sandbox.command("run - --series in.csv").stdin(start).output().unwrap().status;
    assert_eq!(status.code(), Some(2));
    assert_eq!(contents(), before);
    sandbox.text("run in.png -g 1 -o in.png --format bitmap");
    assert_ne!(contents(), before);
}

#[test]
fn no_two_outputs_share_a_place() {
    let sandbox = Sandbox::new();
    symlink("a.png", sandbox.path("link.svg")).unwrap();
    for arguments in
        ["run -o a.rle -o ./a.rle", "run -o a.png -o link.svg", "bench --plot a.png --plot link.svg"]
    {
        sandbox.refuses(arguments, 2, &["same file"]);
    }
    for arguments in ["run -o - -o -", "run --json -o /dev/stdout", "batch -o - --series /dev/stdout"] {
        sandbox.refuses(arguments, 2, &["standard output"]);
    }
    sandbox.refuses("batch --checkpoint -", 2, &["a file of its own"]);
    sandbox.refuses("census --checkpoint -", 2, &["a file of its own"]);
    assert_eq!(sandbox.files(), ["link.svg"]);
}

#[test]
fn a_link_to_a_new_file_stays_a_link() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("far")).unwrap();
    symlink("far/new.rle", sandbox.path("link.rle")).unwrap();
    sandbox.text("convert glider link.rle");
    assert!(sandbox.path("link.rle").is_symlink());
    assert_eq!(sandbox.read("far/new.rle"), sandbox.text("convert glider"));
}

#[test]
fn a_log_behind_a_descriptor_is_added_to() {
    for name in ["/dev/stdout", "/dev/stderr"] {
        let sandbox = Sandbox::new();
        sandbox.write("log", "earlier\n");
        let log = || File::options().append(true).open(sandbox.path("log")).unwrap();
        let mut command = sandbox.command(&format!("convert glider {name} --format rle"));
        assert!(command.stdout(log()).stderr(log()).status().unwrap().success());
        assert_eq!(sandbox.read("log"), format!("earlier\n{}", sandbox.text("convert glider")));
    }
}

#[test]
fn a_named_pipe_gets_what_a_file_would() {
    for (option, ending) in [("-o", "rle"), ("-o", "svg"), ("--plot", "svg"), ("--series", "csv")] {
        let sandbox = Sandbox::new();
        let pipe = sandbox.path(&format!("pipe.{ending}"));
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = thread::spawn(|| fs::read_to_string(pipe).unwrap());
        for name in ["pipe", "file"] {
            sandbox.text(&format!("run glider {option} {name}.{ending}"));
        }
        assert_eq!(reader.join().unwrap(), sandbox.read(&format!("file.{ending}")));
    }
}

#[test]
fn a_named_pipe_among_the_answers_is_passed_over() {
    let sandbox = Sandbox::new();
    assert!(Command::new("mkfifo").arg(sandbox.path("pipe.csv")).status().unwrap().success());
    sandbox.text("run glider -g 1 -o answer.rle");
    assert_has(&sandbox.text("check glider ."), &["answer.rle: right"]);
}
