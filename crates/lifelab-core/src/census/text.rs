//! A census in words.

use super::{LongLived, Report, Search};
use crate::{
    Space,
    analysis::census::{Fate, Plan, Row},
    columns,
    wording::{self, counted, field, fields, grouped},
};

/// The rule, and the soups that are to be searched.
pub fn opening(search: &Search) -> String {
    let Plan { rule, seed, size: (width, height), symmetry } = search.census.plan();
    let mut soups = format!("{width}×{height} cells, 50% alive, symmetry {}, seed {seed}", symmetry.name());
    if search.resumed_after() > 0 {
        soups += &format!("; going on after {}", grouped(search.resumed_after()));
    }
    fields([("Rule", wording::rule(rule)), ("Grid", wording::grid(&Space::PLANE)), ("Soups", soups)])
}

/// What the soups left.
pub fn closing(report: &Report) -> String {
    let (rows, lead) = (report.census.objects(), if report.is_complete { "" } else { "Interrupted. " });
    let (soups, objects) = (counted(report.soups, "soup"), rows.iter().map(|row| row.count).sum::<u64>());
    let mut text =
        format!("\n{lead}{soups} left {} of {}.\n", counted(objects, "object"), counted(rows.len(), "kind"));
    if report.unverified {
        text += "These counts are unverified, because some come from a checkpoint that had no checksum.\n";
    }
    let fates = ["exploded", "kept growing steadily", "did not settle within the limit"];
    for (fate, words) in Fate::ALL.into_iter().zip(fates) {
        let Some((count, first)) = report.census.unfinished(fate) else { continue };
        let soups = counted(count, "soup");
        text +=
            &format!("{soups} {words} (the first is soup {first}). Such a soup's objects are not counted.\n");
    }
    if !rows.is_empty() {
        text += &format!("\n{}\n", table(&rows, report.soups));
    }
    for (place, LongLived { soup, lifespan }) in report.longest_lived.iter().enumerate() {
        let label = if place == 0 { "Longest" } else { "" };
        text += &field(label, format!("soup {soup} takes {} to settle", counted(lifespan, "generation")));
    }
    if report.searched_now > 0 {
        let (seconds, rate) = (report.search_seconds, report.searched_now as f64 / report.search_seconds);
        text += &field("Searching", format!("{seconds:.2} s, {} a second", counted(rate.round(), "soup")));
    }
    text
}

fn table(rows: &[Row<'_>], soups: u64) -> String {
    let figures = |row: &Row<'_>| {
        let each = row.count as f64 / soups as f64;
        let each = if each < 0.001 { format!("{each:.1e}") } else { format!("{each:.4}") };
        vec![grouped(row.count), each, row.soup.to_string()]
    };
    let figures = columns::table(&["Count", "Per soup", "First soup"], rows.iter().map(figures), 0);
    // Codes can be very long, so they come last.
    let object =
        |row: &Row<'_>| row.name.map_or(row.apgcode.to_owned(), |name| format!("{} ({name})", row.apgcode));
    let objects = ["Object".to_owned()].into_iter().chain(rows.iter().map(object));
    figures.lines().zip(objects).map(|(line, object)| format!("{line}  {object}\n")).collect()
}
