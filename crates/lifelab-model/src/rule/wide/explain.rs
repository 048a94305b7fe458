//! A rule with a range, in words.

use super::{Notation, WideRule};
use crate::rule::{Counts, Explanation, explain::fates};

pub(super) fn explain(rule: &WideRule) -> Explanation {
    const UNWEIGHTED: &str = "A cell's count is the number of its live neighbours";
    let runs = |counts: &Counts| {
        counts.to_string().split_terminator(',').map(|run| run.replace('-', " to ")).collect()
    };
    let counted = match (rule.shape.letter, rule.weight((0, 0))) {
        ('W' | 'G', own) => format!(
            "A cell's count adds up the weights of its live neighbours, and {own} if it is alive itself."
        ),
        (_, 0) => format!("{UNWEIGHTED}."),
        _ => format!("{UNWEIGHTED}, and 1 more if it is alive itself."),
    };
    let by_state = rule.shape.state_weights.as_ref().map(|weights| {
        let weights = weights.iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
        format!("Cells in every state take part, each multiplied by its state's weight: {weights}, from state 0 on.")
    });
    let fates = fates([runs(&rule.birth), runs(&rule.survival)], |counts| format!("its count is {counts}"));
    Explanation {
        family: if rule.notation == Notation::Hrot { "HROT" } else { "Larger than Life" },
        neighbourhood: format!("{}, range {}", rule.shape.name, rule.shape.range),
        sentences: [counted].into_iter().chain(by_state).chain(fates).collect(),
    }
}
