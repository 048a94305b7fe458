//! The summary of a batch in words.

use super::{ConditionReport, Parameters, Report};
use crate::{
    analysis::batch::{Batch, Condition, Interval, RunKind, Statistics},
    columns,
    pattern::Amount,
    wording::{self, counted, fields, grouped},
};

/// What all conditions share, and the seed.
pub fn opening(Batch { conditions, replicates, limit, seed, .. }: &Batch) -> String {
    let shared = |describe: fn(&Condition) -> String| {
        Some(describe(&conditions[0]))
            .filter(|first| conditions.iter().all(|other| describe(other) == *first))
    };
    let start = |condition: &Condition| match condition.amount {
        Amount::Count(count) => counted(count, "random cell"),
        Amount::Density(density) => format!("each cell alive with a chance of {density}"),
    };
    let each = match conditions.len() {
        1 => String::new(),
        conditions => format!(" under each of {}", counted(conditions, "condition")),
    };
    let chance = shared(|condition| wording::chance(condition.rule.chance().unwrap_or_default()));
    let length = if conditions[0].is_exact { "exactly" } else { "at most" };
    fields([
        ("Rule", shared(|condition| wording::rule(&condition.rule.without_chance()))),
        ("Chance", chance.filter(|chance| !chance.is_empty())),
        ("Grid", shared(|condition| wording::grid(&condition.space))),
        ("Start", shared(start)),
        (
            "Runs",
            Some(format!("{}{each}, of {length} {}", grouped(replicates), counted(limit, "generation"))),
        ),
        ("Seed", Some(seed.to_string())),
    ])
}

/// A table for each measure, with a line for each condition.
pub fn tables(report: &Report) -> String {
    type Label = (&'static str, fn(&Parameters) -> String);
    let labels: [Label; 6] = [
        ("rule", |parameters| parameters.rule.clone()),
        ("update", |parameters| parameters.chance.update.to_string()),
        ("noise", |parameters| parameters.chance.noise.to_string()),
        ("edges", |parameters| parameters.edges.to_string()),
        ("size", |parameters| format!("{}×{}", parameters.width, parameters.height)),
        ("random", |parameters| parameters.random.clone()),
    ];
    let conditions = &report.conditions;
    let varies = |(_, label): &&Label| {
        conditions.iter().any(|other| label(&other.parameters) != label(&conditions[0].parameters))
    };
    let labels: Vec<&Label> = labels.iter().filter(varies).collect();
    let table = |title: &str, headings: &[&str], cells: &dyn Fn(&ConditionReport) -> Vec<String>| {
        let headings: Vec<_> = labels.iter().map(|(name, _)| name).chain(headings).copied().collect();
        let line = |own: &ConditionReport| {
            labels.iter().map(|(_, label)| label(&own.parameters)).chain(cells(own)).collect()
        };
        let made = conditions.iter().filter(|own| own.runs > 0);
        format!("\n{title}\n{}", columns::table(&headings, made.map(line), labels.len()))
    };
    let censored = report.count(RunKind::Running);

    let is_shown = |kind: &RunKind| {
        !matches!(kind, RunKind::Moving | RunKind::Settled | RunKind::Exact) || report.count(*kind) > 0
    };
    let kinds: Vec<RunKind> = RunKind::ALL.into_iter().filter(is_shown).collect();
    let names = kinds.iter().map(|&kind| if kind == RunKind::Running { "censored" } else { kind.name() });
    let headings: Vec<_> = ["runs"].into_iter().chain(names).chain(["% extinct", "95% interval"]).collect();
    let outcomes = table("Outcomes", &headings, &|ConditionReport { summary, extinct_interval, .. }| {
        let share = 100.0 * summary.count(RunKind::Extinct) as f64 / summary.runs() as f64;
        let chance = extinct_interval.map(|end| end.map(|end| 100.0 * end));
        let counts = [summary.runs()].into_iter().chain(kinds.iter().map(|&kind| summary.count(kind)));
        counts.map(grouped).chain([figure(Some(share)), interval(chance, figure)]).collect()
    });
    let headings = &["Q1", "median", "Q3", "95% interval", "mean", "95% interval"];
    let cells = |Statistics { quantiles, median_interval, mean, mean_interval }, figure: Figure| {
        let [_, lower, median, upper, _] = quantiles.map(figure);
        vec![
            lower,
            median,
            upper,
            interval(median_interval, figure),
            figure(mean),
            interval(mean_interval, figure),
        ]
    };
    let lifespans = table("Lifespan, in generations", headings, &|own| cells(own.lifespan, figure));
    let mut text = if report.exact { String::new() } else { outcomes + &lifespans };
    let finished = if censored > 0 { ", of the finished runs alone" } else { "" };
    text +=
        &table(&format!("Final population{finished}"), headings, &|own| cells(own.final_population, figure));
    text += &table(&format!("Final density{finished}"), headings, &|own| cells(own.final_density, share));
    let activity = format!("Activity, which is the share of cells that change in the next step{finished}");
    text += &table(&activity, headings, &|own| cells(own.activity, share));
    text += "\nQ1 and Q3 are the quartiles. A 95% interval is the confidence interval of the share, median or mean.\n";
    if censored > 0 {
        let (runs, limit) = (counted(censored, "run"), grouped(report.limit));
        text += &format!(
            "\n{runs} had not ended by generation {limit}. Such a run is called censored, and counts as longer than any other.\n\
             A figure that depends on its lifespan is shown as ?.\n"
        );
    }
    text
}

type Figure = fn(Option<f64>) -> String;

/// Three significant digits.
fn share(value: Option<f64>) -> String {
    let short = |value: f64| format!("{value:.2e}").parse().unwrap_or(value).to_string();
    value.map_or("?".to_owned(), short)
}

fn figure(value: Option<f64>) -> String {
    let short = |value: f64| format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').to_owned();
    value.map_or("?".to_owned(), short)
}

fn interval([low, high]: Interval, figure: Figure) -> String {
    if low.or(high).is_none() { "?".to_owned() } else { format!("{} to {}", figure(low), figure(high)) }
}
