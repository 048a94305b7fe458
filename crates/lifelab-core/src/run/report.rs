//! What became of a run.

#![allow(missing_docs, reason = "docs/command.md describes the keys")]

use serde::Serialize;

use super::Ending;
use crate::{
    BigInt, BigUint, Monitor, Rect,
    analysis::Separation,
    objects::{self, GrowthReport},
    serial::{Big, Pairs},
    start::Edges,
    verdict::{self, OutcomeReport},
    wording::{counted, grouped},
};

/// The report of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub rule: String,
    pub grid: Grid,
    pub start: State,
    pub seed: Option<u64>,
    pub generation: Big<BigUint>,
    pub population: Big<BigUint>,
    pub bounding_box: Option<Pairs<&'static str, Big<BigInt>>>,
    pub background: Option<&'static str>,
    pub stopped: Stop,
    pub outcome: OutcomeReport,
    pub objects: Option<Pairs<String, u64>>,
    pub other_cells: Option<u64>,
    pub growth: Option<GrowthReport>,
    pub growth_exponent: Option<f64>,
    pub engine: &'static str,
    /// It is left for the front end that opened the GPU to fill in.
    pub gpu: Option<String>,
    pub step_seconds: f64,
    /// How the run ended, in a sentence or two.
    #[serde(skip)]
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Grid {
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub edges: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct State {
    pub generation: Big<BigUint>,
    pub population: Big<BigUint>,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Generations,
    Settled,
    Limit,
    Interrupted,
    Memory,
    Gpu,
}

impl Ending {
    /// The report, for a start that may be a random fill with this `seed`. Listing the objects may take seconds, and
    /// they are left out if `monitor` cancels that.
    pub fn report(&self, seed: Option<u64>, monitor: &dyn Monitor) -> Report {
        let (world, space, rule) = (&self.world, self.world.space(), self.world.rule());
        let left = self
            .outcome
            .as_ref()
            .filter(|_| self.growth.is_none())
            .and_then(|outcome| outcome.objects_with(world, monitor));
        let background = if rule.is_background_alive(world.generation()) { "alive" } else { "dead" };
        Report {
            rule: format!("{rule}{space}"),
            grid: Grid { width: space.width(), height: space.height(), edges: Edges::of(space).name() },
            start: self.start.clone(),
            seed: seed.or(rule.chance().map(|chance| chance.seed)),
            generation: Big(world.generation().clone()),
            population: Big(world.population()),
            bounding_box: world.bounding_box().map(|Rect { corner, width, height }| {
                let values = [corner.x, corner.y, width.into(), height.into()].map(Big);
                ["x", "y", "width", "height"].into_iter().zip(values).collect()
            }),
            background: (space.size().is_none() && rule.has_live_background()).then_some(background),
            stopped: self.stop,
            outcome: OutcomeReport::new(self.outcome.as_ref()),
            objects: left.as_ref().map(objects::counts),
            other_cells: left.as_ref().map(|left| left.other_cells),
            growth: self.growth.as_ref().map(GrowthReport::new),
            growth_exponent: self.trend.map(|trend| trend.exponent),
            engine: world.engine().name(),
            gpu: None,
            step_seconds: self.step_time.as_secs_f64(),
            text: self.sentence(left.as_ref()),
        }
    }

    fn sentence(&self, left: Option<&Separation>) -> String {
        let (now, steps) = (grouped(self.world.generation()), counted(self.steps(), "generation"));
        match (&self.outcome, &self.growth) {
            _ if self.stop == Stop::Interrupted => format!("Interrupted at generation {now}."),
            _ if self.failure.is_some() => format!("Could not go beyond generation {now}."),
            (Some(outcome), _) => verdict::sentence(outcome, &self.world, left),
            (_, Some(growth)) => {
                let growth = objects::growth(growth, self.world.rule());
                format!("Still running after {steps}. It seems to be {growth}.")
            }
            _ if self.seeks_verdict && self.world.rule().chance().is_some() => {
                format!("Still changing after {steps}. Under chance, no repeat is sure to last.")
            }
            _ if self.seeks_verdict => {
                let trend = self
                    .trend
                    .as_ref()
                    .map_or_else(String::new, |trend| format!(" Its {}.", objects::trend(trend)));
                format!("Still running after {steps}, with no repeat or settled state found.{trend}")
            }
            _ if self.world.population() == BigUint::ZERO => format!("Ran {steps}, and no cell is left."),
            _ => format!("Ran {steps}."),
        }
    }
}
