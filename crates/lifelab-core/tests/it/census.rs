//! The census, held to the general proof soup by soup, and to apgsearch's frequencies.

use std::collections::BTreeMap;

use lifelab_core::{
    Budget, Isa, Options, Point, World,
    analysis::census::{Census, Fate, Plan, Symmetry},
    format::apgcode,
    pattern::Orientation,
};

use crate::{
    census_checkpoints::{resumed_as, saved},
    random_rules::parse,
    verdicts::watch,
};

fn taken(plan: &Plan, options: Options, batches: &[u64]) -> Census {
    let mut census = Census::new(plan.clone(), options).unwrap();
    batches.iter().for_each(|&count| census.search(count));
    census
}

fn plan(rule: &str, symmetry: &str) -> Plan {
    let symmetry = Symmetry::ALL.into_iter().find(|known| known.name() == symmetry).unwrap();
    Plan { rule: parse(rule), seed: 5, symmetry, ..Plan::default() }
}

#[test]
fn it_counts_what_a_run_of_each_soup_leaves() {
    let cases = [
        ("B3/S23", "C1", 400),
        ("B3/S23", "D2_+1", 60),
        ("B3/S23", "D8_1", 60),
        ("B3678/S34678", "C4_4", 30),
        ("B3/S2-i34q", "C1", 40),
        ("B2/S34H", "C1", 40),
        ("B2o/S2m34H", "C1", 40),
        ("B4/S456L", "C1", 40),
        ("B01245/S0125", "C1", 30),
        ("R2,C0,S5-9,B7-8", "C1", 10),
        ("R5,C0,M1,S34..58,B34..45,NM", "C1", 5),
        ("R9,C0,M1,S90..180,B120..150,NM", "C1", 3),
    ];
    for (rule, symmetry, soups) in cases {
        let mut census = taken(&plan(rule, symmetry), Options::default(), &[]);
        let (mut expected, mut lifespans) = (BTreeMap::new(), Vec::new());
        for soup in 0..soups {
            let unfinished = |census: &Census| Fate::ALL.map(|fate| census.unfinished(fate));
            let before = unfinished(&census);
            census.search(1);
            if unfinished(&census) == before {
                let (outcome, end) =
                    watch(&census.soup(soup), Options::default(), 100_000, Budget::UNLIMITED);
                let outcome = outcome.unwrap_or_else(|| panic!("{rule}, soup {soup}"));
                for object in
                    outcome.objects_with(&World::new(end, Options::default()).unwrap(), &()).unwrap().objects
                {
                    expected.entry(object.apgcode).or_insert((0, soup)).0 += object.count;
                }
                lifespans.push((soup, u64::try_from(outcome.since()).unwrap()));
            }
        }
        let found = census.objects().into_iter().map(|row| (row.apgcode.to_owned(), (row.count, row.soup)));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "{rule} {symmetry}");
        assert!(2 * lifespans.len() as u64 >= soups, "{rule}");
        lifespans.sort_by_key(|&(soup, lifespan)| (std::cmp::Reverse(lifespan), soup));
        assert_eq!(census.longest_lived(2).unwrap(), lifespans[..2], "{rule}");
    }
}

#[test]
fn a_soup_that_dies_late_outlives_many_that_are_still_at_once() {
    let plan = Plan { seed: 1, size: (2, 2), ..plan("B3/S23", "C4_4") };
    assert_eq!(taken(&plan, Options::default(), &[500]).longest_lived(1).unwrap(), [(0, 4)]);
}

#[test]
fn soups_whose_ships_leave_slowly_do_not_crowd_out_the_longest_lived() {
    let census = taken(&Plan { seed: 7, ..plan("B4/S456L", "C1") }, Options::default(), &[2000]);
    assert_eq!(census.longest_lived(4).unwrap(), [(1591, 167), (1056, 152), (364, 150), (787, 150)]);
}

#[test]
fn frequencies_agree_with_apgsearch() {
    const SOUPS: u64 = 20_000;
    let census = taken(&Plan::default(), Options::default(), &[SOUPS]);
    // Objects per soup, measured with apgsearch 5.2 over 300,000 soups.
    #[rustfmt::skip]
    let known = [
        ("xs4_33", 6.761), ("xp2_7", 6.266), ("xs6_696", 3.564), ("xq4_153", 1.922), ("xs7_2596", 1.058),
        ("xs5_253", 0.973), ("xs6_356", 0.672), ("xs4_252", 0.214), ("xs8_6996", 0.206), ("xs7_25ac", 0.0685),
        ("xp2_7e", 0.0483), ("xs12_g8o653z11", 0.0349), ("xp2_318c", 0.0148),
    ];
    for (row, (apgcode, each)) in census.objects().into_iter().zip(known) {
        // Objects come in clusters, so their counts scatter more widely than Poisson's.
        let error = (each * (1.0 + 2.5 * each) / SOUPS as f64).sqrt();
        assert!(
            row.apgcode == apgcode && (row.count as f64 / SOUPS as f64 - each).abs() < 4.0 * error,
            "{row:?}"
        );
    }
}

#[test]
fn threads_batches_instructions_and_checkpoints_change_nothing() {
    let plan = plan("B3/S23", "C2_2");
    let whole = taken(&plan, Options { threads: Some(1), ..Options::default() }, &[600]).checkpoint();
    for (threads, isa) in (2..).zip(Isa::available()) {
        let options = Options { threads: Some(threads), isa: Some(isa), ..Options::default() };
        let saved = saved(&taken(&plan, options, &[1, 200, 0, 49]));
        let mut resumed = resumed_as(plan.clone(), options, &saved.replace('\n', "\r\n")).unwrap();
        resumed.search(350);
        assert_eq!(resumed.checkpoint(), whole, "{isa}");
    }
}

#[test]
fn soups_that_never_settle_are_counted_as_such() {
    for rule in ["B2/S", "B1/S1V", "R9,C0,M1,S1..90,B1..90,NM"] {
        let census = taken(&plan(rule, "C1"), Options::default(), &[2]);
        let unfinished: u64 = Fate::ALL.into_iter().filter_map(|fate| Some(census.unfinished(fate)?.0)).sum();
        assert_eq!((unfinished, census.objects()), (2, Vec::new()), "{rule}");
    }
}

#[test]
fn soups_have_their_symmetry_and_never_change() {
    let sizes = [(16, 16), (17, 31), (17, 32), (16, 32), (31, 31), (32, 32), (16, 31), (16, 32), (16, 16)];
    for (index, symmetry) in Symmetry::ALL.into_iter().enumerate() {
        let soup = taken(&plan("B3/S23", symmetry.name()), Options::default(), &[]).soup(3).pattern;
        let shape = |pattern: &lifelab_core::Pattern| apgcode::body(pattern, &Default::default());
        let turns = (0..8).map(|bits| Orientation {
            transpose: bits & 1 != 0,
            mirror_x: bits & 2 != 0,
            mirror_y: bits & 4 != 0,
        });
        let order = turns.filter(|&turn| shape(&soup.oriented(turn)) == shape(&soup)).count();
        assert_eq!(order.to_string(), symmetry.name()[1..2], "{}", symmetry.name());
        assert!(sizes.get(index).is_none_or(|&size| soup.bounding_box().unwrap().size() == Some(size)));
    }
    let cells =
        taken(&Plan { size: (5, 3), ..plan("B3/S23", "C1") }, Options::default(), &[]).soup(7).pattern;
    assert_eq!(cells.cells(&Point::default()).unwrap(), [(3, 0, 1), (0, 1, 1), (3, 1, 1), (3, 2, 1)]);
}
