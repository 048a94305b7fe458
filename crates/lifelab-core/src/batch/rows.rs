//! The CSV rows of a batch. There may be millions, so the fields that they share are formatted once.

use std::collections::BTreeMap;

use super::Parameters;
use crate::{
    analysis::batch::{Run, RunKind},
    csv::rule_field,
};

const RUN_COLUMNS: &str = "replicate,seed,limit,outcome,censored,lifespan,period,generations,first_population,\
                           last_population,final_density,activity";
const SERIES_COLUMNS: &str = "replicate,seed,generation,population";

/// The headings of the table of runs and of the series, and how each row of each condition starts.
pub fn shared_fields(conditions: &[Parameters]) -> ([String; 2], Vec<String>) {
    let has_chance = conditions.iter().any(|condition| condition.chance.is_random());
    let if_chance = |fields: String| if has_chance { fields } else { String::new() };
    let start = |Parameters { rule, width, height, edges, random, density, update_chance, noise, .. }: &Parameters| {
        let chance = if_chance(format!("{update_chance},{noise},"));
        format!("{},{width},{height},{edges},{random},{density},{chance}", rule_field(rule))
    };
    let shared =
        format!("rule,width,height,edges,random,density,{}", if_chance("update_chance,noise,".to_owned()));
    (
        [RUN_COLUMNS, SERIES_COLUMNS].map(|own| format!("{shared}{own}")),
        conditions.iter().map(start).collect(),
    )
}

/// The lines of some runs under one condition, each of which starts with `shared`.
pub fn run_rows(shared: &str, condition: &Parameters, limit: u64, runs: &[Run]) -> Vec<u8> {
    let (mut text, mut shares) = (Vec::with_capacity(runs.len() * (shared.len() + 92)), BTreeMap::new());
    for run in runs {
        text.extend_from_slice(shared.as_bytes());
        numbers(&mut text, [run.replicate, run.seed, limit].map(Some), b',');
        text.extend_from_slice(run.kind.name().as_bytes());
        text.extend_from_slice(if run.kind == RunKind::Running { b",TRUE," } else { b",FALSE," });
        numbers(&mut text, [run.lifespan, run.period], b',');
        numbers(&mut text, [run.generations, run.first_population, run.last_population].map(Some), b',');
        for (cells, end) in [(Some(run.last_population), b','), (run.changes, b'\n')] {
            let share = || cells.map(|cells| condition.share(cells).to_string()).unwrap_or_default();
            text.extend_from_slice(shares.entry(cells).or_insert_with(share).as_bytes());
            text.push(end);
        }
    }
    text
}

/// Adds fields, of which a missing one is empty, and then `end`.
pub fn numbers<const N: usize>(text: &mut Vec<u8>, numbers: [Option<u64>; N], end: u8) {
    for (index, number) in numbers.into_iter().enumerate() {
        if let Some(number) = number {
            text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        }
        text.push(if index + 1 < N { b',' } else { end });
    }
}
