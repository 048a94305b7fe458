//! Too little memory, and absurd values.

use serde_json::json;

use crate::sandbox::{Ended, Sandbox, assert_has};

#[cfg(target_os = "linux")]
#[test]
fn the_default_cap_keeps_within_ulimit() {
    for limit in ["-v 400000", "-d 200000"] {
        let sandbox = Sandbox::new();
        for arguments in [
            "run --size 60000 --random 50% -g 1",
            "run --size 60000 --random 50% -g 1 --memory 16G",
            "run glider -g 1 --size 9 -o a.png --pixels 9000",
            "convert /dev/zero",
        ] {
            let Ended { status, stderr, .. } = sandbox.under(limit, arguments);
            assert!(status == 1 && stderr.contains("--memory"), "ulimit {limit}; {arguments}: {stderr}");
        }
        assert_has(&sandbox.under(limit, "run diehard -o a.png").stdout, &["Died out at generation 130"]);
    }
}

#[test]
fn a_picture_keeps_to_the_cap() {
    let sandbox = Sandbox::new();
    for job in ["run glider -o a.png", "run glider -o a.gif", "convert glider a.png"] {
        sandbox.refuses(&format!("{job} --pixels 16384x16384 --memory 200M"), 1, &["--pixels", "--memory"]);
    }
    sandbox.refuses(
        "run --size 1190 --random 30% -g 1 -o a.png --pixels 1200x1200 --memory 2M",
        1,
        &["--memory"],
    );
    sandbox.text("run glider -o a.png --memory 1M");
    assert_eq!(sandbox.files(), ["a.png"]);
}

#[test]
fn a_replay_makes_no_copy_that_would_not_fit() {
    let (sandbox, run) = (Sandbox::new(), "run --size 8000 --random 30% --seed 1 -g 3 --memory 20M");
    sandbox.text(&format!("{run} --plot a.svg"));
    let ended = sandbox.pipe(&format!("{run} -o a.pbm -o a.gif --pixels 200"), "");
    assert_has(&ended.stderr, &["cannot replay the run", "--memory"]);
    assert_eq!((ended.status, sandbox.files()), (1, vec!["a.pbm".into(), "a.svg".into()]));
}

#[test]
fn a_copy_that_would_not_fit_beside_the_cells_is_refused() {
    let (sandbox, fill) = (Sandbox::new(), "convert --size 5000 --random 50% --seed 1 --memory 6M");
    sandbox.text(&format!("{fill} -o a.pbm"));
    for change in ["--rotate 90", "--flip x", "--rule B03/S238"] {
        sandbox.refuses(&format!("{fill} {change} -o b.pbm"), 1, &["--memory"]);
    }
    sandbox.refuses("convert --size 1000 --random 50% --show counts --memory 6M", 1, &["--memory"]);
}

#[test]
fn a_wide_neighbourhood_counts_toward_the_cap() {
    let (sandbox, rule) = (Sandbox::new(), "--rule R500,C0,S2-3,B3,NC");
    let show = format!("convert block --size 2 --edges dead --show counts {rule}");
    sandbox.refuses(&format!("{show} --memory 8M"), 1, &["--memory"]);
    // The tiles take 15 MiB, and the windows and running totals 14 more.
    let run = format!("run block -g 2 --engine tiles --threads 1 {rule}");
    assert_has(&sandbox.pipe(&format!("{run} --memory 28M"), "").stderr, &["at least 30 MiB"]);
    sandbox.text(&format!("{run} --memory 64M"));
}

#[test]
fn a_watch_leaves_room_for_its_checkpoints() {
    let (sandbox, run) = (Sandbox::new(), "run --size 4000 --random 50% -g 1 --engine dense --memory 6M");
    sandbox.text(run);
    sandbox.refuses(&format!("{run} --until-settled"), 1, &["the limit is 6144 KiB"]);
}

#[test]
fn objects_that_would_not_fit_are_not_listed() {
    let (sandbox, run) = (Sandbox::new(), "run --size 200 --random 20000 --rule B/S012345678 --memory 4M");
    assert_has(&sandbox.text(run), &["Stands still from generation 0", "20,000 cells, too many"]);
    assert_has(&sandbox.text(&run.replace("run", "identify")), &["a still life, or several objects"]);
    let report = sandbox.json(run);
    assert_eq!((&report["objects"], &report["other_cells"]), (&json!({}), &json!(20_000)));
}

#[test]
fn identify_does_not_take_a_fleet_for_one_spaceship_for_lack_of_memory() {
    let sandbox = Sandbox::new();
    let gliders = ["bo6b", "2bo5b", "3o5b"].map(|row| row.repeat(40) + "$").concat() + "5$";
    sandbox.write("fleet.rle", format!("x = 0, y = 0\n{}!", gliders.repeat(30)));
    assert_eq!(sandbox.json("identify fleet.rle")["kind"], "separate objects");
    sandbox.refuses("identify fleet.rle --memory 4M --json", 1, &["--memory"]);
}

#[test]
fn check_does_not_pass_a_bare_shape_for_lack_of_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("start.rle", "x = 1200, y = 1202\n3o1201$1197b3o!");
    sandbox.write("shape.rle", "x = 1198, y = 1204\no$o$o1199$1197bo$1197bo$1197bo!");
    let ended = sandbox.pipe("check start.rle shape.rle --json --memory 2M", "");
    assert_has(&ended.stdout, &[r#""verdict":"unclear""#, "too little memory"]);
}

#[test]
fn a_plot_is_the_same_when_it_is_painted_in_bands() {
    let sandbox = Sandbox::new();
    let plot = |options: &str| {
        sandbox.text(&format!("census --soups 20 --seed 1 --plot a.png {options}"));
        std::fs::read(sandbox.path("a.png")).unwrap()
    };
    assert!(plot("--memory 8M") == plot(""));
}

#[test]
fn a_proof_that_would_not_fit_ends_the_run() {
    let sandbox = Sandbox::new();
    let blocks = format!("{}$", "2o2b".repeat(70)).repeat(2) + "2$";
    sandbox.write("ash.rle", format!("x = 0, y = 0\n3o$o$bo20${}!", blocks.repeat(70)));
    let ended = sandbox.pipe("run ash.rle --memory 4M --json", "");
    assert_eq!(ended.status, 1);
    assert_has(&ended.stdout, &[r#""stopped":"memory""#]);
    assert_eq!(sandbox.json("run ash.rle --memory 40M")["outcome"]["kind"], "settled");
}

#[test]
fn what_hashlife_saves_does_not_depend_on_the_cap() {
    let (sandbox, run) = (Sandbox::new(), "run acorn -g 3000 --engine hashlife -o -");
    assert_eq!(sandbox.text(&format!("{run} --memory 300K")), sandbox.text(run));
}

#[test]
fn an_absurd_number_is_refused_by_its_own_option() {
    let sandbox = Sandbox::new();
    for (command, options) in [
        (
            "run -o a.gif",
            "--generations --threads --memory --frame-step --frame-rate --cell-size --pixels --size",
        ),
        ("convert glider", "--pick"),
        ("identify", "--generations --seed --random"),
        ("play", "--generations --delay"),
        ("census", "--soups --size"),
        ("batch", "--replicates --generations --size --density"),
        ("explore", "--sample --shortlist --soups --sift --top"),
        ("bench", "--replicates --generations --size"),
        ("check --exercises new", "--starts --generations"),
    ] {
        for (option, value) in
            options.split(' ').flat_map(|option| [(option, " -1"), (option, " NaN"), (option, "=")])
        {
            sandbox.refuses(&format!("{command} {option}{value}"), 2, &[option]);
        }
    }
    sandbox.refuses("convert glider --pick 0", 2, &["from 1"]);
    sandbox.refuses("check --exercises new --starts 1e30", 2, &["from 1 to 10,000"]);
    sandbox.refuses("bench --size 1..100000:1", 2, &["at most 1,000 sizes"]);
    sandbox.text("run glider --threads 1e30");
    assert_eq!(sandbox.files(), [""; 0]);
}
