//! A rule with a range, in words.

use super::{Notation, WideRule};
use crate::rule::{Counts, Explanation, explain::fates};

pub(super) fn explain(rule: &WideRule) -> Explanation {
    let runs = |counts: &Counts| {
        let runs = counts.runs().iter().map(|run| (run.start(), run.end()));
        runs.map(|(low, high)| if low == high { low.to_string() } else { format!("{low} to {high}") })
            .collect()
    };
    let counted = match (rule.shape.letter, rule.weight((0, 0))) {
        ('W' | 'G', own) => format!(
            "A cell's count adds up the weights of its live neighbours, and {own} if it is alive itself."
        ),
        (_, 0) => "A cell's count is the number of its live neighbours.".to_owned(),
        _ => "A cell's count is the number of its live neighbours, and 1 more if it is alive itself."
            .to_owned(),
    };
    let by_state = rule.shape.state_weights.as_ref().map(|weights| {
        let weights: Vec<_> = weights.iter().map(u8::to_string).collect();
        format!(
            "Cells in every state take part, each multiplied by its state's weight: {}, from state 0 on.",
            weights.join(", ")
        )
    });
    let fates = fates([runs(&rule.birth), runs(&rule.survival)], |counts| format!("its count is {counts}"));
    Explanation {
        family: if rule.notation == Notation::Hrot { "HROT" } else { "Larger than Life" },
        neighbourhood: format!("{}, range {}", rule.shape.name, rule.shape.range),
        sentences: [counted].into_iter().chain(by_state).chain(fates).collect(),
    }
}
