//! The summary of a batch.

use serde::Serialize;

use crate::{
    analysis::batch::{Batch, Condition, Interval, RunKind, Statistics, Summary},
    pattern::Amount,
    rule::Chance,
    serial::Pairs,
    start::Edges,
};

/// The summary of a batch.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/experiments.md describes the keys")]
pub struct Report {
    pub seed: u64,
    pub replicates: u64,
    pub limit: u64,
    pub exact: bool,
    pub interrupted: bool,
    pub conditions: Vec<ConditionReport>,
}

/// The summary of the runs under one condition.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/experiments.md describes the keys")]
pub struct ConditionReport {
    #[serde(flatten)]
    pub parameters: Parameters,
    pub runs: u64,
    pub censored: u64,
    pub outcomes: Pairs<&'static str, u64>,
    pub extinct_interval: Interval,
    pub lifespan: Statistics,
    pub final_population: Statistics,
    pub final_density: Statistics,
    pub activity: Statistics,
    /// The distributions from which the figures come.
    #[serde(skip)]
    pub summary: Summary,
}

/// A condition, in the terms in which a user would ask for one of its runs.
#[derive(Clone, Debug, Serialize)]
pub struct Parameters {
    /// The rule string.
    pub rule: String,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
    /// What lies beyond the edges.
    pub edges: Edges,
    /// A count of cells, or a percentage.
    pub random: String,
    /// The expected share of live cells, from 0 to 1.
    pub density: f64,
    /// The chance that a cell is updated, from 0 to 1.
    pub update_chance: f64,
    /// The chance that a cell is flipped, from 0 to 1.
    pub noise: f64,
    /// The same two, exactly.
    #[serde(skip)]
    pub chance: Chance,
    /// The number of cells of which the densities and the activity are shares.
    #[serde(skip)]
    pub cells: f64,
}

impl Parameters {
    /// A grid that was given as the rule's suffix stays in the rule string, since it may have no other name.
    pub(super) fn of(condition: &Condition, with_grid: bool) -> Self {
        let grid = if with_grid { condition.space.to_string() } else { String::new() };
        let (rule, edges) =
            (format!("{}{grid}", condition.rule.without_chance()), Edges::of(&condition.space));
        let ((width, height), (columns, rows)) = (condition.size, condition.filled_size());
        let cells = columns as f64 * rows as f64;
        let (random, density) = match condition.amount {
            Amount::Count(count) => (count.to_string(), count as f64 / cells),
            Amount::Density(density) => (density.to_string(), density.share()),
        };
        let chance = condition.rule.chance().unwrap_or_default();
        let [density, update_chance, noise] =
            [density, chance.update.share(), chance.noise.share()].map(rounded);
        Self { rule, width, height, edges, random, density, update_chance, noise, chance, cells }
    }

    /// A number of cells as a share of the grid, as tables give it.
    pub fn share(&self, cells: u64) -> f64 {
        rounded(cells as f64 / self.cells)
    }
}

/// Six significant digits, so that no spreadsheet rounds it further.
fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().expect("a number reads back")
}

impl Report {
    pub(super) fn new(batch: &Batch, parameters: Vec<Parameters>, summaries: Vec<Summary>) -> Self {
        let exact = batch.conditions.iter().all(|condition| condition.is_exact);
        let condition = |(parameters, summary): (Parameters, Summary)| {
            let [final_density, activity] = summary.density_and_activity(parameters.cells);
            let kinds = RunKind::ALL.into_iter().filter(|&kind| exact || kind != RunKind::Exact);
            ConditionReport {
                parameters,
                runs: summary.runs(),
                censored: summary.count(RunKind::Running),
                outcomes: kinds.map(|kind| (kind.name(), summary.count(kind))).collect(),
                extinct_interval: if exact { [None; 2] } else { summary.chance(RunKind::Extinct) },
                lifespan: summary.lifespan(),
                final_population: summary.final_population(),
                final_density,
                activity,
                summary,
            }
        };
        let Batch { seed, replicates, limit, .. } = *batch;
        let interrupted = summaries.iter().any(|summary| summary.runs() < replicates);
        let conditions = parameters.into_iter().zip(summaries).map(condition).collect();
        Self { seed, replicates, limit, exact, interrupted, conditions }
    }

    /// The number of runs that were made, under all conditions together.
    pub fn runs(&self) -> u64 {
        self.conditions.iter().map(|condition| condition.runs).sum()
    }

    /// How many of all the runs ended in this way.
    pub fn count(&self, kind: RunKind) -> u64 {
        self.conditions.iter().map(|condition| condition.summary.count(kind)).sum()
    }
}
