//! The CSV rows of a batch. There may be millions, so the fields that they share are formatted once.

use lifelab_core::{
    analysis::batch::{Run, RunKind},
    batch::Parameters,
};

use crate::output::table::rule_field;

pub const RUN_COLUMNS: &str = "rule,width,height,edges,random,density,replicate,seed,limit,outcome,censored,\
                               lifespan,period,generations,first_population,last_population";

pub const SERIES_COLUMNS: &str =
    "rule,width,height,edges,random,density,replicate,seed,generation,population";

/// How each row of one condition starts.
pub fn shared_fields(Parameters { rule, width, height, edges, random, density }: &Parameters) -> String {
    format!("{},{width},{height},{edges},{random},{density},", rule_field(rule))
}

pub fn run_rows(shared: &str, limit: u64, runs: &[Run]) -> Vec<u8> {
    let mut text = Vec::with_capacity(runs.len() * (shared.len() + 72));
    for run in runs {
        text.extend_from_slice(shared.as_bytes());
        numbers(&mut text, [run.replicate, run.seed, limit].map(Some), b',');
        text.extend_from_slice(run.kind.name().as_bytes());
        text.extend_from_slice(if run.kind == RunKind::Running { b",TRUE," } else { b",FALSE," });
        numbers(&mut text, [run.lifespan, run.period], b',');
        numbers(&mut text, [run.generations, run.first_population, run.last_population].map(Some), b'\n');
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
