//! `--plot` of `batch`, `census` and `explore`.

use std::fs;

use crate::sandbox::{Sandbox, assert_has};

fn svg(arguments: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{arguments} --seed 1 --plot plot.svg"));
    sandbox.read("plot.svg")
}

#[test]
fn a_batch_is_plotted_against_what_it_sweeps() {
    let by_density = svg("batch --size 8,10 --density 10%..90%:20% -n 20");
    assert_has(
        &by_density,
        &[">Density at the start<", ">Lifespan, in generations<", ">Final density<", ">8×8<"],
    );
    assert_has(
        &svg("batch --size 6..12:2 --density 20%,40% -n 20"),
        &[">Side of the grid, in cells<", ">40% alive<"],
    );
    assert_has(&svg("batch --random 20,40 -n 20"), &[">Live cells at the start<"]);
    assert_has(&svg("batch --rule Life,HighLife -n 20"), &[">Rule<", ">B36/S23<"]);
    assert_has(&svg("batch -n 20"), &[">Runs that have ended by then<"]);
    assert_has(&svg("batch --size 30,40 --density 40% -n 5 -g 3"), &["10 runs had not", "hollow"]);
}

#[test]
fn a_census_has_a_picture_of_each_object() {
    let objects = Sandbox::new().json("census --soups 20 --seed 1")["objects"].clone();
    let gallery = svg("census --soups 20");
    assert_has(&gallery, &[">What 20 soups left<", ">block<", &format!(">{} found<", objects["xs4_33"])]);
    assert_eq!(gallery.matches("<image").count(), objects.as_object().unwrap().len());
}

#[test]
fn a_search_has_a_picture_of_each_of_its_best_rules() {
    let search = "explore --sample 1000 --shortlist 0 --top 2";
    let best = Sandbox::new().json(&format!("{search} --seed 1"))["ranking"][0]["rule"].clone();
    let sheet = svg(search);
    assert_has(&sheet, &[&format!(">1. {}", best.as_str().unwrap())]);
    assert_eq!(sheet.matches("<image").count(), 2);
}

#[test]
fn the_ending_picks_the_format_and_is_checked_before_the_work() {
    let sandbox = Sandbox::new();
    for command in ["batch -n 1e15", "census --soups 1e15", "explore"] {
        sandbox.refuses(&format!("{command} --plot plot.jpg"), 2, &["PNG or SVG"]);
        sandbox.refuses(&format!("{command} --plot missing/plot.png"), 1, &["folder does not exist"]);
    }
    sandbox.refuses("census --plot a.png --checkpoint ./a.png", 2, &["same file"]);
    sandbox.text("batch -n 5 --plot plot.PNG");
    assert!(fs::read(sandbox.path("plot.PNG")).unwrap().starts_with(b"\x89PNG"));
}
