//! What became of a world, in words and as JSON.

use serde::Serialize;

use crate::{
    BigInt, BigUint, World,
    analysis::{Outcome, Separation},
    objects,
    serial::Big,
    wording::{self, counted, grouped},
};

/// How many generations a run takes at most when the user names no number.
pub const DEFAULT_LIMIT: u32 = 100_000;

/// The outcome that `world` has come to, and what is `left` of it if that is known.
pub fn sentence(outcome: &Outcome, world: &World, left: Option<&Separation>) -> String {
    let since = grouped(outcome.since());
    let left = |lead: &str| {
        let ships_escape = matches!(outcome, Outcome::Settled { .. });
        left.map_or_else(String::new, |left| {
            format!("{lead}{}", objects::list(left, &world.rule().without_chance(), ships_escape))
        })
    };
    let behaviour = match outcome {
        Outcome::Extinct { .. } => return format!("Died out at generation {since}."),
        Outcome::Settled { .. } => {
            let cells = counted(world.population(), "cell");
            return format!("Settled at generation {since} with {cells}{}.", left(": "));
        }
        Outcome::Growing { growth, .. } => {
            return format!(
                "Grows for ever, as proved from generation {since}. It is {}.",
                objects::growth(growth, world.rule())
            );
        }
        Outcome::Still { .. } => "Stands still".to_owned(),
        Outcome::Periodic { period, .. } => format!("Repeats with period {}", grouped(period)),
        Outcome::Moving { period, dx, dy, .. } => {
            format!("Moves {} every {}", wording::displacement(dx, dy), counted(period, "generation"))
        }
    };
    format!("{behaviour} from generation {since}{}.", left(".\nWhat is left: "))
}

/// The kind of an outcome, its first generation, its period and its displacement.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/command.md describes the keys")]
pub struct OutcomeReport {
    pub kind: &'static str,
    pub since: Option<Big<BigUint>>,
    pub period: Option<u64>,
    pub dx: Option<Big<BigInt>>,
    pub dy: Option<Big<BigInt>>,
}

impl OutcomeReport {
    /// Without an outcome, the kind is `running`.
    pub(crate) fn new(outcome: Option<&Outcome>) -> Self {
        let (kind, period) = match outcome {
            None => ("running", None),
            Some(Outcome::Extinct { .. }) => ("extinct", None),
            Some(Outcome::Settled { .. }) => ("settled", None),
            Some(Outcome::Growing { growth, .. }) => ("growing", Some(growth.period)),
            Some(Outcome::Still { .. }) => ("still", Some(1)),
            Some(&Outcome::Periodic { period, .. }) => ("periodic", Some(period)),
            Some(&Outcome::Moving { period, .. }) => ("moving", Some(period)),
        };
        let (dx, dy) = match outcome {
            Some(Outcome::Moving { dx, dy, .. }) => (Some(Big(dx.clone())), Some(Big(dy.clone()))),
            Some(Outcome::Growing { growth, .. }) => {
                growth.source.map(|(dx, dy)| (Big(dx.into()), Big(dy.into()))).unzip()
            }
            _ => period.map(|_| Default::default()).unzip(),
        };
        Self { kind, since: outcome.map(|outcome| Big(outcome.since().clone())), period, dx, dy }
    }
}
