//! Batches, censuses and marking.

use crate::{
    opening::drop_files,
    user::{BLINKER, User},
};

const START: &str = "0,0,0,0,0,0\n0,0,0,0,0,0\n1,1,1,0,0,0\n0,0,0,0,0,0\n0,0,0,0,0,0\n";
const RIGHT: &str = "0,0,0,0,0,0\n0,1,0,0,0,0\n0,1,0,0,0,0\n0,1,0,0,0,0\n0,0,0,0,0,0\n";

#[test]
fn a_batch_has_its_plot_and_its_table_and_leaves_the_drawing_unsaved() {
    let mut user = User::drawing(&BLINKER);
    user.choose("Run", "Experiments…");
    for (name, text) in [("Sizes", "8"), ("Live cells", "20%,40%"), ("Runs of each", "5"), ("Seed", "1")] {
        user.type_in(name, text);
    }
    user.click("Run the batch");
    user.expect("5 under each of 2 conditions");
    user.expect("A plot of the tables below");
    user.click("Save the runs as CSV…");
    user.click("Save the plot…");
    let table = String::from_utf8(user.file("runs.csv")).unwrap();
    assert_eq!(
        table.lines().filter(|line| line.starts_with("B3/S23,8,8,wrap,40%,0.4,")).count(),
        5,
        "{table}"
    );
    assert!(user.file("batch.png").starts_with(b"\x89PNG") && user.client().status().has_unsaved_work);

    user.click("Close");
    user.choose("Run", "Experiments…");
    user.expect("5 under each of 2 conditions");
}

#[test]
fn a_census_has_its_gallery_and_a_stopped_one_is_dropped() {
    let mut user = User::new();
    user.click("Experiments…");
    user.click("Census");
    user.type_in("Soups", "20");
    user.computer.borrow_mut().is_slow = true;
    user.click("Take the census");
    user.click("Stop");
    user.computer.borrow_mut().is_slow = false;
    user.settle();
    assert!(!user.sees("20 soups left"));

    user.click("Take the census");
    user.expect("xs4_33 (block)");
    user.expect("A gallery of the objects below");
    user.type_in("Rule", "B3/S23:T9,9");
    user.click("Take the census");
    user.expect("or run a batch");
}

#[test]
fn dropped_files_are_marked_and_not_opened() {
    let mut user = User::new();
    user.click("Check an answer…");
    drop_files(&mut user, &[("mine.csv", START), ("start.csv", START), ("theirs.csv", RIGHT)]);
    user.click("Mark");
    user.expect("mine.csv: wrong");
    user.expect("theirs.csv: right");

    drop_files(&mut user, &[("mine.csv", RIGHT)]);
    assert!(!user.sees("mine.csv: wrong"));
    user.click("Mark");
    user.expect("mine.csv: right");
    user.click("Births");
    assert!(!user.sees("mine.csv: right"));
    user.click("Close");
    user.expect("Draw your own");
}
