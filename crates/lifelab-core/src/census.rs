//! The report of a census for programs, and its gallery.

use serde_json::{Value, json};

use crate::{
    Snapshot,
    analysis::census::{Census, Fate, Plan, Row},
    format::{self, ReadOptions, apgcode},
    plot::{Figure, Gallery, GalleryItem},
    wording::{self, counted, grouped},
};

/// How many of the longest-lived soups a report names.
pub const LONGEST_LIVED: usize = 5;

/// What a census has found in so many seconds.
pub fn json_report(census: &Census, is_complete: bool, seconds: f64) -> Value {
    let (Plan { rule, seed, size: (width, height), symmetry }, rows) = (census.plan(), census.objects());
    let fates = Fate::ALL.into_iter().filter_map(|fate| Some((fate.name(), census.unfinished(fate)?.1)));
    let unfinished =
        Fate::ALL.map(|fate| (fate.name(), census.unfinished(fate).map_or(0, |(count, _)| count)));
    let longest = census.longest_lived(LONGEST_LIVED).unwrap_or_default().into_iter();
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

/// The most objects in a gallery.
const MOST_SHOWN: usize = 96;

/// The objects, commonest first. Of a long list, the commonest and the rarest.
pub fn figure(census: &Census) -> Figure {
    let (Plan { rule, seed, size: (width, height), symmetry }, mut rows) = (census.plan(), census.objects());
    let mut note = "Each object is drawn to its own scale.".to_owned();
    if rows.len() > MOST_SHOWN {
        let hidden = rows.drain(MOST_SHOWN - 32..rows.len() - 32).count();
        note += &format!(
            " The last four rows are the rarest; the {} before them are left out.",
            counted(hidden, "kind")
        );
    }
    let options = ReadOptions { rule: Some(rule.clone()), ..ReadOptions::default() };
    let item = |row: &Row<'_>| {
        let pattern =
            apgcode::is_apgcode(row.apgcode).then(|| format::read(row.apgcode.as_bytes(), &options).ok());
        let cells = pattern.flatten().map(|read| Snapshot { rule: rule.clone(), ..read.snapshot });
        let lines = [
            row.name.unwrap_or(row.apgcode).to_owned(),
            format!("{} found", grouped(row.count)),
            format!("first in soup {}", row.soup),
        ];
        GalleryItem { pictures: cells.into_iter().collect(), lines: lines.into() }
    };
    let gallery = Gallery {
        title: format!("What {} left", counted(census.searched(), "soup")),
        subtitle: format!(
            "{}; {width}×{height} at 50%, symmetry {}; seed {seed}",
            wording::rule(rule),
            symmetry.name()
        ),
        items: rows.iter().map(item).collect(),
        note: if rows.is_empty() { "There were no objects to count.".to_owned() } else { note },
    };
    gallery.figure()
}
