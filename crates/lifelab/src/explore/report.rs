//! The report of a search, for people and for programs.

use std::collections::BTreeSet;

use lifelab_core::{
    analysis::explore::{Candidate, Class, Exploration},
    explore::{Findings, named},
};

use crate::{
    columns::aligned,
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

pub fn closing(exploration: &Exploration, findings: &Findings, top: usize) -> String {
    let rules: u64 = findings.classes.iter().sum();
    let percent = |count: u64| format!("{:.2}%", 100.0 * count as f64 / rules.max(1) as f64);
    let class = |class: Class| {
        let count = findings.classes[class as usize];
        vec![class.name().to_owned(), grouped(count), percent(count)]
    };
    let mut text = format!("\n{}", aligned(&Class::ALL.map(class), 1));

    if let Some(best) = findings.ranking.first().filter(|_| top > 0) {
        let headings = ["rank", "rule", "class", "spaceships", "commonest", "oscillator periods", "mobility"];
        let lines = (1..).zip(&findings.ranking).take(top).map(|(rank, candidate)| line(rank, candidate));
        let lines: Vec<_> = [headings.map(String::from).to_vec()].into_iter().chain(lines).collect();
        text += &match findings.searched {
            0 => "\nThe most mobile complex rules\n".to_owned(),
            searched => format!(
                "\nThe best rules, from {} in each of the {} most promising\n",
                counted(exploration.soups.saturating_add(exploration.sifted), "soup"),
                grouped(searched)
            ),
        };
        text += &aligned(&lines, 6);
        if let Some(ship) = best.spaceships().find(|ship| ship.apgcode.starts_with('x')) {
            text += &format!("\nTo see a find: lifelab run {} --rule {}\n", ship.apgcode, best.rule.rule());
        }
    }
    let landmark = |(rank, candidate): (Option<usize>, &Candidate)| {
        let place = |rank| format!("rank {}, in the top {}", grouped(rank), percent(rank as u64));
        let class = candidate.measures.class().name().to_owned();
        vec![wording::rule(&candidate.rule.rule()), class, rank.map(place).unwrap_or_default()]
    };
    let landmarks: Vec<_> = named(findings).map(landmark).collect();
    if !landmarks.is_empty() {
        text += &format!("\nRules with names\n{}", aligned(&landmarks, 3));
    }
    if findings.is_interrupted {
        text += &format!(
            "\nInterrupted after {} measured and {} searched.\n",
            counted(rules, "rule"),
            grouped(findings.searched)
        );
    }
    text
}

fn line(rank: usize, candidate: &Candidate) -> Vec<String> {
    let periods: BTreeSet<u64> = candidate.oscillators().map(|object| object.period).collect();
    let listed = periods.iter().take(MOST_PERIODS).map(u64::to_string);
    let listed: Vec<_> = listed.chain((periods.len() > MOST_PERIODS).then(|| "…".to_owned())).collect();
    vec![
        rank.to_string(),
        wording::rule(&candidate.rule.rule()),
        candidate.measures.class().name().to_owned(),
        candidate.finds.as_ref().map_or("?".to_owned(), |_| candidate.spaceships().count().to_string()),
        candidate.spaceships().next().map(|ship| ship.apgcode.clone()).unwrap_or_default(),
        listed.join(", "),
        format!("{:.2}%", 100.0 * candidate.measures.mobility.unwrap_or(0.0)),
    ]
}
