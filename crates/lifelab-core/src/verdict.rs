//! What became of a world, in words and as JSON.

use serde_json::{Value, json};

use crate::{
    BigUint, Rule, World,
    analysis::{Growth, Outcome, Separation},
    objects,
    wording::{self, counted, grouped, integer},
};

/// How many generations a run takes at most when the user names no number.
pub const DEFAULT_LIMIT: u32 = 100_000;

/// The outcome that `world` has come to, and what is `left` of it if that is known.
pub fn sentence(outcome: &Outcome, world: &World, left: Option<&Separation>) -> String {
    let since = grouped(outcome.since());
    let left = |lead: &str| {
        let ships_escape = matches!(outcome, Outcome::Settled { .. });
        left.map_or_else(String::new, |left| {
            format!("{lead}{}", objects::list(left, world.rule(), ships_escape))
        })
    };
    let behaviour = match outcome {
        Outcome::Extinct { .. } => return format!("Died out at generation {since}."),
        Outcome::Settled { .. } => {
            let cells = counted(world.population(), "cell");
            return format!("Settled at generation {since} with {cells}{}.", left(": "));
        }
        Outcome::Still { .. } => "Stands still".to_owned(),
        Outcome::Periodic { period, .. } => format!("Repeats with period {}", grouped(period)),
        Outcome::Moving { period, dx, dy, .. } => {
            format!("Moves {} every {}", wording::displacement(dx, dy), counted(period, "generation"))
        }
    };
    format!("{behaviour} from generation {since}{}.", left(".\nWhat is left: "))
}

/// What can be said of a world that has no outcome after so many steps.
pub fn unsettled(steps: &BigUint, growth: Option<&Growth>, rule: &Rule) -> String {
    let steps = counted(steps, "generation");
    match growth {
        Some(growth) => {
            format!("Still running after {steps}. It seems to be {}.", objects::growth(growth, rule))
        }
        None => format!("It was not seen to settle or repeat within {steps}."),
    }
}

/// Its kind, first generation, period and displacement. Without an outcome the kind is `running`.
pub fn json(outcome: Option<&Outcome>) -> Value {
    let in_place = Some((integer(0), integer(0)));
    let (kind, since, period, displacement) = match outcome {
        None => ("running", None, None, None),
        Some(Outcome::Extinct { since }) => ("extinct", Some(since), None, None),
        Some(Outcome::Settled { since, .. }) => ("settled", Some(since), None, None),
        Some(Outcome::Still { since }) => ("still", Some(since), Some(1), in_place),
        Some(Outcome::Periodic { since, period }) => ("periodic", Some(since), Some(*period), in_place),
        Some(Outcome::Moving { since, period, dx, dy }) => {
            ("moving", Some(since), Some(*period), Some((integer(dx), integer(dy))))
        }
    };
    let (dx, dy) = displacement.unzip();
    json!({"kind": kind, "since": since.map(integer), "period": period, "dx": dx, "dy": dy})
}
