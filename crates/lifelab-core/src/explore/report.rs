//! What a search of rules has found.

use serde::Serialize;

use crate::{
    analysis::{
        Object,
        explore::{Candidate, Measures},
    },
    rule::CountedRule,
    serial::Pairs,
};

/// The classes of the rules, the best rules, and the rules that have names.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/experiments.md describes the keys")]
pub struct Report {
    pub lattice: &'static str,
    pub seed: u64,
    pub rules: u64,
    pub classes: Pairs<&'static str, u64>,
    pub searched: u64,
    pub soups: u64,
    pub sifted: u64,
    pub ranking: Vec<RuleReport>,
    pub named: Vec<RuleReport>,
    pub interrupted: bool,
    pub first_pass_seconds: f64,
}

/// One rule. Its objects are `None` unless the second pass looked for them.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/experiments.md describes the keys")]
pub struct RuleReport {
    pub rank: Option<u64>,
    pub rule: String,
    pub name: Option<String>,
    pub class: &'static str,
    #[serde(flatten)]
    pub measures: Measures,
    pub spaceships: Option<Vec<Object>>,
    pub oscillators: Option<Vec<Object>>,
    /// The rule itself.
    #[serde(skip)]
    pub counts: CountedRule,
}

impl RuleReport {
    pub(super) fn new((rank, candidate): (Option<u64>, &Candidate)) -> Self {
        let (rule, is_searched) = (candidate.rule.rule(), candidate.finds.is_some());
        Self {
            rank,
            rule: rule.to_string(),
            name: rule.name().map(str::to_owned),
            class: candidate.measures.class().name(),
            measures: candidate.measures,
            spaceships: is_searched.then(|| candidate.spaceships().cloned().collect()),
            oscillators: is_searched.then(|| candidate.oscillators().cloned().collect()),
            counts: candidate.rule,
        }
    }
}
