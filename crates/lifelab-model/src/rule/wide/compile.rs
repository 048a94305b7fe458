//! Choosing the kernel for a rule with a range.

use lifelab_kernel::{
    Program,
    bytes::{ByteProgram, Outcomes, SumRule},
};

use super::WideRule;
use crate::{
    Lattice,
    rule::{
        Counts, Family,
        compile::{SQUARE_SHAPES, dying_layers, square, triangular},
    },
};

pub(super) fn program(rule: &WideRule) -> Program {
    let layers = dying_layers(rule.states);
    let bits = match (rule.shape.lattice, rule.properties().reach) {
        _ if rule.states > 2 && rule.shape.state_weights.is_some() => None,
        (Lattice::Triangular, (2, 1)) if rule.shape.letter != 'W' => {
            let cells = rule.shape.offsets().filter(|&cell| cell != (0, 0) && rule.weight(cell) != 0);
            triangular(rule, layers, &cells.collect::<Vec<_>>())
        }
        (_, (1, 1)) => Some(square(rule, layers, &SQUARE_SHAPES)),
        _ => None,
    };
    bits.map_or_else(|| Program::Bytes(sums(rule).into()), Program::Bits)
}

/// The program that sums stored cells. It gives the centre the weight that continues the shape, since a shape
/// without a hole is cheaper to sum, and moves the counts to match.
fn sums(wide: &WideRule) -> ByteProgram {
    let (across, down) = wide.properties().reach;
    let span = |reach: u32| -i64::from(reach)..i64::from(reach) + 1;
    let mut weights = Vec::new();
    span(down).for_each(|dy| weights.extend(span(across).map(|dx| wide.shape.weight((dx, dy)) as i16)));

    let outcomes = [false, true].map(|odd_generation| {
        let [before, after] = wide.background.inversions(odd_generation);
        let [birth, survival] = [false, true].map(|stored| {
            let surplus = i64::from(stored) * (wide.shape.weight((0, 0)) - wide.weight((0, 0)));
            // Inverting every cell turns a count into what it lacks of this.
            let both =
                (wide.extent.total + wide.weight((0, 0))) * (wide.state_weight(0) + wide.state_weight(1));
            let counts = if stored != before { &wide.survival } else { &wide.birth };
            let sums = counts.runs().iter().map(|run| match before {
                false => run.start() + surplus..=run.end() + surplus,
                true => both - run.end() + surplus..=both - run.start() + surplus,
            });
            let sums: Counts = sums.collect();
            if after { sums.complement() } else { sums }.runs().to_vec()
        });
        Outcomes { birth, survival }
    });
    ByteProgram::sums(&SumRule {
        reach: (across as usize, down as usize),
        weights,
        triangular: wide.shape.lattice == Lattice::Triangular,
        state_weights: wide.shape.state_weights.clone(),
        states: wide.states,
        outcomes,
    })
}
