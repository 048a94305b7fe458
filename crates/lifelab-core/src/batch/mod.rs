//! The conditions of a batch, and its summary for programs.

pub mod lists;
mod plot;

use std::collections::HashSet;

pub use plot::figure;
use serde_json::{Map, Value, json};
use thiserror::Error;

use crate::{
    Space,
    analysis::batch::{Batch, Condition, RunKind, Statistics, Summary},
    numbers,
    pattern::{Amount, Fill},
    rule::RuleSpec,
    start::{DEFAULT_AMOUNT, Edges, Overrides, StartError},
};

/// Each condition has a line in the summary.
const MOST_CONDITIONS: usize = 100_000;

/// The values to combine. An empty list stands for the default.
#[derive(Default)]
pub struct Sweep {
    /// The rules.
    pub rules: Vec<RuleSpec>,
    /// What lies beyond the edges.
    pub edges: Vec<Edges>,
    /// The widths and heights.
    pub sizes: Vec<(u64, u64)>,
    /// The amounts of random cells.
    pub amounts: Vec<Amount>,
}

/// A sweep that cannot be made.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum SweepError {
    #[error("a batch can have at most 100,000 combinations of rule, grid and amount")]
    TooMany,
    #[error(transparent)]
    Start(#[from] StartError),
}

impl Sweep {
    /// Every combination, once: the same one again would only repeat its runs, and narrow the intervals.
    pub fn conditions(self) -> Result<Vec<(Condition, Parameters)>, SweepError> {
        fn or_default<T>(values: Vec<T>) -> Vec<Option<T>> {
            if values.is_empty() { vec![None] } else { values.into_iter().map(Some).collect() }
        }
        let (rules, edges) = (or_default(self.rules), or_default(self.edges));
        let (sizes, amounts) = (or_default(self.sizes), or_default(self.amounts));
        if [rules.len(), edges.len(), sizes.len()].into_iter().fold(amounts.len(), usize::saturating_mul)
            > MOST_CONDITIONS
        {
            return Err(SweepError::TooMany);
        }
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for rule in &rules {
            let named_grid = rule.as_ref().and_then(|spec| spec.space).filter(|&space| space != Space::PLANE);
            for (&edges, &size) in edges.iter().flat_map(|edges| sizes.iter().map(move |size| (edges, size)))
            {
                for amount in &amounts {
                    let overrides = Overrides { rule: rule.clone(), size, edges };
                    let condition = Condition::new(overrides, amount.unwrap_or(DEFAULT_AMOUNT))?;
                    let own = Parameters::of(&condition, named_grid.is_some());
                    if seen.insert((own.rule.clone(), own.size, own.edges, own.random.clone())) {
                        all.push((condition, own));
                    }
                }
            }
        }
        Ok(all)
    }
}

/// A condition, in the terms in which a user would ask for one of its runs.
pub struct Parameters {
    /// The rule string.
    pub rule: String,
    /// The width and height.
    pub size: (u64, u64),
    /// What lies beyond the edges.
    pub edges: Edges,
    /// A count of cells, or a percentage.
    pub random: String,
    /// The expected share of live cells, from 0 to 1.
    pub density: f64,
}

impl Parameters {
    /// A grid that came with its rule stays there, since it may be one that has no other name.
    fn of(condition: &Condition, with_grid: bool) -> Self {
        let grid = if with_grid { condition.space().to_string() } else { String::new() };
        let (rule, edges) = (format!("{}{grid}", condition.rule()), Edges::of(condition.space()));
        let (width, height) = condition.size();
        let (random, density) = match condition.amount() {
            Amount::Count(count) => (count.to_string(), count as f64 / (width as f64 * height as f64)),
            Amount::Density(density) => {
                let text = density.to_string();
                (text.clone(), text.replace('%', "e-2").parse().expect("a percentage is a number"))
            }
        };
        // Six significant digits, so that no spreadsheet rounds it further.
        let density: f64 = format!("{density:.5e}").parse().expect("a number reads back");
        Self { rule, size: (width, height), edges, random, density }
    }
}

/// A number that tables can hold without rounding.
pub fn positive(text: &str) -> Result<u64, String> {
    let number = numbers::word(text)?;
    (1..=Fill::SEED_LIMIT)
        .contains(&number)
        .then_some(number)
        .ok_or("give a number from 1 to 1e15".to_owned())
}

/// Whether a batch was stopped before its last run.
pub fn is_cut_short(batch: &Batch, summaries: &[Summary]) -> bool {
    summaries.iter().any(|summary| summary.runs() < batch.replicates)
}

/// The summary of each condition.
pub fn json(batch: &Batch, parameters: &[Parameters], summaries: &[Summary]) -> Value {
    let statistics = |Statistics { quantiles, median_interval, mean, mean_interval }| {
        let [min, q1, median, q3, max] = quantiles;
        json!({
            "min": min, "q1": q1, "median": median, "q3": q3, "max": max,
            "median_interval": median_interval, "mean": mean, "mean_interval": mean_interval,
        })
    };
    let condition = |(parameters, summary): (&Parameters, &Summary)| {
        let outcomes = RunKind::ALL.map(|kind| (kind.name().to_owned(), summary.count(kind).into()));
        json!({
            "rule": parameters.rule,
            "width": parameters.size.0,
            "height": parameters.size.1,
            "edges": parameters.edges.name(),
            "random": parameters.random,
            "density": parameters.density,
            "runs": summary.runs(),
            "censored": summary.count(RunKind::Running),
            "outcomes": Map::from_iter(outcomes),
            "extinct_interval": summary.chance(RunKind::Extinct),
            "lifespan": statistics(summary.lifespan()),
            "final_population": statistics(summary.final_population()),
        })
    };
    json!({
        "seed": batch.seed,
        "replicates": batch.replicates,
        "limit": batch.limit,
        "interrupted": is_cut_short(batch, summaries),
        "conditions": parameters.iter().zip(summaries).map(condition).collect::<Vec<_>>(),
    })
}
