//! The report of a search in words.

use std::collections::BTreeSet;

use lifelab_core::{
    analysis::explore::Exploration,
    columns::{aligned, table},
    explore::{Report, RuleReport},
    wording::{self, counted, field, grouped},
};

/// The most periods that a line lists.
const MOST_PERIODS: usize = 8;

pub fn opening(exploration: &Exploration) -> String {
    let (rules, all) = (exploration.rules(), Exploration::rules_of(exploration.lattice));
    let part = if rules < all { format!("{} drawn from the", grouped(rules)) } else { "all".to_owned() };
    let cells = exploration.lattice.name();
    field("Rules", format!("{part} {} birth/survival rules without B0 for {cells} cells", grouped(all)))
        + &field("Seed", exploration.seed)
}

pub fn closing(report: &Report) -> String {
    let percent = |count: u64| format!("{:.2}%", 100.0 * count as f64 / report.rules.max(1) as f64);
    let classes =
        report.classes.0.iter().map(|&(name, count)| vec![name.to_owned(), grouped(count), percent(count)]);
    let mut text = format!("\nRules in each class\n{}", aligned(classes, 1));

    if let Some(best) = report.ranking.first() {
        let headings = ["rank", "rule", "class", "spaceships", "commonest", "oscillator periods", "mobility"];
        let soups = counted(report.soups.saturating_add(report.sifted), "soup");
        text += &match report.searched {
            0 => "\nThe complex rules in which activity moves about the most\n".to_owned(),
            rules => format!(
                "\nThe best rules, after {soups} in each of the {} most promising ones\n",
                grouped(rules)
            ),
        };
        text += &table(&headings, report.ranking.iter().map(line), 6);
        if let Some(ship) = best.spaceships.iter().flatten().find(|ship| ship.apgcode.starts_with('x')) {
            let command = format!("lifelab run {} --rule {}", ship.apgcode, best.rule);
            text += &format!("\nTo run a spaceship of the best rule: {command}\n");
        }
    }
    let named = |entry: &RuleReport| {
        let place = entry.rank.map(|rank| format!("rank {}, in the top {}", grouped(rank), percent(rank)));
        vec![wording::rule(&entry.counts.rule()), entry.class.to_owned(), place.unwrap_or_default()]
    };
    if !report.named.is_empty() {
        text += &format!("\nRules with names\n{}", aligned(report.named.iter().map(named), 3));
    }
    if report.interrupted {
        let (measured, searched) = (counted(report.rules, "rule"), grouped(report.searched));
        text += &format!("\nInterrupted after {measured} in the first pass and {searched} in the second.\n");
    }
    text
}

fn line(entry: &RuleReport) -> Vec<String> {
    let periods: BTreeSet<u64> = entry.oscillators.iter().flatten().map(|object| object.period).collect();
    let listed = periods.iter().take(MOST_PERIODS).map(u64::to_string);
    let listed: Vec<_> = listed.chain((periods.len() > MOST_PERIODS).then(|| "…".to_owned())).collect();
    vec![
        entry.rank.unwrap_or_default().to_string(),
        wording::rule(&entry.counts.rule()),
        entry.class.to_owned(),
        entry.spaceships.as_ref().map_or("?".to_owned(), |spaceships| spaceships.len().to_string()),
        entry.spaceships.iter().flatten().next().map(|ship| ship.apgcode.clone()).unwrap_or_default(),
        listed.join(", "),
        format!("{:.2}%", 100.0 * entry.measures.mobility.unwrap_or(0.0)),
    ]
}
