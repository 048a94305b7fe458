//! The report of a census, for programs.

use lifelab_core::analysis::census::{Census, Fate, Plan};
use serde_json::{Value, json};

/// How many of the longest-lived soups a report names.
pub const LONGEST_LIVED: usize = 5;

/// What a census has found in so many seconds.
pub fn json_report(census: &Census, is_complete: bool, seconds: f64) -> Value {
    let (Plan { rule, seed, size: (width, height), symmetry }, rows) = (census.plan(), census.objects());
    let fates = Fate::ALL.into_iter().filter_map(|fate| Some((fate.name(), census.unfinished(fate)?.1)));
    let unfinished =
        Fate::ALL.map(|fate| (fate.name(), census.unfinished(fate).map_or(0, |(count, _)| count)));
    let longest = census.longest_lived(LONGEST_LIVED).into_iter();
    json!({
        "rule": rule.to_string(),
        "seed": seed,
        "size": {"width": width, "height": height},
        "symmetry": symmetry.name(),
        "soups": census.searched(),
        "stopped": if is_complete { "soups" } else { "interrupted" },
        "objects": rows.iter().map(|row| (row.apgcode, row.count)).collect::<Value>(),
        "names": rows.iter().filter_map(|row| Some((row.apgcode, row.name?))).collect::<Value>(),
        "unfinished": Value::from_iter(unfinished),
        "samples": rows.iter().map(|row| (row.apgcode, row.soup)).chain(fates).collect::<Value>(),
        "longest_lived": longest.map(|(soup, lifespan)| json!({"soup": soup, "lifespan": lifespan})).collect::<Value>(),
        "search_seconds": seconds,
    })
}
