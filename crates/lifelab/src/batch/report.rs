//! The summary of a batch in words.

use lifelab_core::{
    analysis::batch::{Batch, Condition, Interval, RunKind, Statistics},
    batch::{ConditionReport, Parameters, Report},
    pattern::Amount,
    wording::{self, counted, fields, grouped},
};

use crate::columns;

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
    fields([
        ("Rule", shared(|condition| wording::rule(&condition.rule))),
        ("Grid", shared(|condition| wording::grid(&condition.space))),
        ("Start", shared(start)),
        ("Runs", Some(format!("{}{each}, of at most {}", grouped(replicates), counted(limit, "generation")))),
        ("Seed", Some(seed.to_string())),
    ])
}

pub fn closing(report: &Report, has_rows: bool) -> String {
    type Label = (&'static str, fn(&Parameters) -> String);
    let labels: [Label; 4] = [
        ("rule", |parameters| parameters.rule.clone()),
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

    let is_shown =
        |kind: &RunKind| !matches!(kind, RunKind::Moving | RunKind::Settled) || report.count(*kind) > 0;
    let kinds: Vec<RunKind> = RunKind::ALL.into_iter().filter(is_shown).collect();
    let names = kinds.iter().map(|&kind| if kind == RunKind::Running { "censored" } else { kind.name() });
    let headings: Vec<_> = ["runs"].into_iter().chain(names).chain(["% extinct", "95% interval"]).collect();
    let mut text = table("Outcomes", &headings, &|ConditionReport { summary, extinct_interval, .. }| {
        let share = 100.0 * summary.count(RunKind::Extinct) as f64 / summary.runs() as f64;
        let chance = extinct_interval.map(|end| end.map(|end| 100.0 * end));
        let counts = [summary.runs()].into_iter().chain(kinds.iter().map(|&kind| summary.count(kind)));
        counts.map(grouped).chain([figure(Some(share)), interval(chance)]).collect()
    });
    let headings = &["Q1", "median", "Q3", "95% interval", "mean", "95% interval"];
    let cells = |Statistics { quantiles, median_interval, mean, mean_interval }| {
        let [_, lower, median, upper, _] = quantiles.map(figure);
        vec![lower, median, upper, interval(median_interval), figure(mean), interval(mean_interval)]
    };
    text += &table("Lifespan, in generations", headings, &|own| cells(own.lifespan));
    let title = format!("Final population{}", if censored > 0 { ", of the finished runs alone" } else { "" });
    text += &table(&title, headings, &|own| cells(own.final_population));
    text += "\nQ1 and Q3 are the quartiles. A 95% interval is the confidence interval of the share, median or mean.\n";

    if censored > 0 {
        let (runs, limit) = (counted(censored, "run"), grouped(report.limit));
        text += &format!(
            "\n{runs} had not ended by generation {limit}. Such a run is called censored, and counts as longer than any other.\n\
             A figure that depends on its lifespan is shown as ?. Raise --generations to follow these runs further.\n"
        );
    }
    if report.interrupted {
        text += &format!("\nInterrupted after {}.\n", counted(report.runs(), "run"));
    } else if !has_rows {
        text += &format!("\nAdd --seed {} --output runs.csv to save a row for each run.\n", report.seed);
    }
    text
}

fn figure(value: Option<f64>) -> String {
    let short = |value: f64| format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').to_owned();
    value.map_or("?".to_owned(), short)
}

fn interval([low, high]: Interval) -> String {
    if low.or(high).is_none() { "?".to_owned() } else { format!("{} to {}", figure(low), figure(high)) }
}
