//! What the runs of one group have in common.

use lifelab_formats::start::{Overrides, StartError};
use lifelab_model::{
    Rect, Rule, Snapshot, Space,
    pattern::{Amount, Fill},
    rule::{Chance, RuleSpec},
};

/// A rule, a grid and an amount of random cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Condition {
    /// The rule. If it has chance, each run gives that its own seed.
    pub rule: Rule,
    /// The grid and its edges.
    pub space: Space,
    /// The width and height of the fill, which are those of a finite grid.
    pub size: (u64, u64),
    /// How many cells start alive.
    pub amount: Amount,
    /// Whether each run goes on to the batch's limit, with no look for an end. It must be so under noise.
    pub is_exact: bool,
}

impl Condition {
    /// The condition whose starts are those of [`Overrides::fill`].
    pub fn new(overrides: Overrides, amount: Amount) -> Result<Self, StartError> {
        let empty = overrides.fill(Fill { amount: Amount::Count(0), seed: 0 }, None)?;
        let size = empty.frame.as_ref().and_then(Rect::size).expect("a fill has a frame");
        let Snapshot { rule, space, .. } = empty.snapshot;
        let is_exact = rule.chance().is_some_and(|chance| chance.has_noise());
        let condition = Self { rule, space, size, amount, is_exact };
        Fill { amount, seed: 0 }.check(condition.filled_size())?;
        Ok(condition)
    }

    /// The width and height of the fill, without any border.
    pub fn filled_size(&self) -> (u64, u64) {
        self.space.interior().size().unwrap_or(self.size)
    }

    /// The seed of each replicate. The rule and the edges have no part in it, so they are compared on the same fills.
    pub(super) fn seeds(&self, batch_seed: u64) -> impl Fn(u64) -> u64 {
        let ((width, height), amount) = (self.size, spelling(self.amount));
        let key = Fill::derived_seed(width, [height].into_iter().chain(amount.bytes().map(u64::from)));
        move |replicate| Fill::derived_seed(batch_seed, [key, replicate])
    }

    pub(super) fn start(&self, seed: u64, memory: Option<u64>) -> Result<Snapshot, StartError> {
        let rule = self.rule.with_chance(Chance { seed, ..self.rule.chance().unwrap_or_default() })?;
        let rule = RuleSpec { rule, space: Some(self.space), warning: None };
        let overrides = Overrides { rule: Some(rule), size: Some(self.size), edges: None };
        Ok(overrides.fill(Fill { amount: self.amount, seed }, memory)?.snapshot)
    }
}

/// Seeds and checkpoints depend on this, so it must never change.
pub(super) fn spelling(amount: Amount) -> String {
    match amount {
        Amount::Count(count) => count.to_string(),
        Amount::Density(density) => density.to_string(),
    }
}

/// Conditions for serde, with each rule written once, since a rule may come with a long file.
pub(super) mod grouped_by_rule {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Amount, Condition, Rule, Space};

    type Group = (Rule, Vec<(Space, (u64, u64), Amount, bool)>);

    pub fn serialize<S: Serializer>(conditions: &[Condition], serializer: S) -> Result<S::Ok, S::Error> {
        let start =
            |condition: &Condition| (condition.space, condition.size, condition.amount, condition.is_exact);
        let group = |group: &[Condition]| (group[0].rule.clone(), group.iter().map(start).collect());
        serializer
            .collect_seq(conditions.chunk_by(|a, b| a.rule == b.rule).map(group).collect::<Vec<Group>>())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Condition>, D::Error> {
        let conditions = |(rule, starts): Group| {
            let condition = move |(space, size, amount, is_exact)| Condition {
                rule: rule.clone(),
                space,
                size,
                amount,
                is_exact,
            };
            starts.into_iter().map(condition)
        };
        Ok(Vec::deserialize(deserializer)?.into_iter().flat_map(conditions).collect())
    }
}
