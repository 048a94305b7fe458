//! Mapping each rule to the fastest kernel that can run it. What decides is how a rule behaves, not how it
//! was written: a MAP that only counts its neighbours is counted.

use std::sync::Arc;

use lifelab_kernel::{
    BitProgram, Layers, Program, Shape, Transition,
    bytes::{ByteProgram, LookupRule, Outcomes, SumRule},
};

use super::{
    Family, Offset, Parity, Rule,
    diagram::{Diagram, Node, answer},
    near::Neighbourhood,
    wide::{Counts, WideRule},
};
use crate::Lattice;

const SQUARE_SHAPES: [Shape; 3] = [Shape::VonNeumann, Shape::Hexagonal, Shape::Moore];

pub(super) fn program(rule: &Rule) -> Program {
    let bits = |layers| match rule.lattice() {
        Lattice::Triangular => triangular(rule, layers),
        _ => (rule.reach() == (1, 1)).then(|| square(rule, layers, &SQUARE_SHAPES)),
    };
    let bytes = |program| Program::Bytes(Arc::new(program));
    match rule.family() {
        Family::Near(near) if near.layers == Layers::History && rule.lattice() != Lattice::Triangular => {
            // Walls act on the neighbourhood as it was written, and a mapped transition knows only Moore's.
            let shape =
                SQUARE_SHAPES.into_iter().find(|shape| same_cells(shape.offsets(), near.neighbourhood.cells));
            let program = square(rule, near.layers, shape.as_slice());
            match program.transitions[0] {
                Transition::Mapped(_) if shape != Some(Shape::Moore) => {
                    bytes(history_lookup(rule, near.neighbourhood))
                }
                _ => Program::Bits(program),
            }
        }
        Family::Near(near) => {
            Program::Bits(bits(near.layers).expect("every suffix names a shape that is counted"))
        }
        Family::Wide(wide) => {
            let layers = match wide.states {
                2 => Some(Layers::Plain),
                states => wide.shape.state_weights.is_none().then_some(Layers::Generations(states)),
            };
            layers.and_then(bits).map_or_else(|| bytes(sums(rule, wide)), Program::Bits)
        }
        Family::File(file) if file.states == 2 => Program::Bits(square(rule, Layers::Plain, &SQUARE_SHAPES)),
        Family::File(file) => Program::Bytes(file.program.clone()),
    }
}

fn same_cells(cells: Vec<Offset>, others: &[Offset]) -> bool {
    cells.len() == others.len() && cells.iter().all(|cell| others.contains(cell))
}

/// Whether a stored cell is next in state 1, if the cells around it are in state 1 where `alive` says, else 0.
fn lives(rule: &Rule, odd_generation: bool, alive: impl Fn(Offset) -> bool) -> bool {
    rule.next_state(&|dx, dy| alive((dx, dy)).into(), Parity { odd_cell: false, odd_generation }) == 1
}

/// The counts that give birth and survival, on the assumption that nothing else about `cells` matters.
fn counts(rule: &Rule, odd_generation: bool, cells: &[Offset]) -> [u16; 2] {
    [false, true].map(|centre| {
        let lives = |count| {
            lives(rule, odd_generation, |cell| centre && cell == (0, 0) || cells[..count].contains(&cell))
        };
        (0..=cells.len()).map(|count| u16::from(lives(count)) << count).sum()
    })
}

/// The program for a rule within the 3×3 square: a count over one of `shapes` if it is that, or else a map.
fn square(rule: &Rule, layers: Layers, shapes: &[Shape]) -> BitProgram {
    let alive_in = |square: usize| move |(dx, dy): Offset| square >> (4 - 3 * dy - dx) & 1 == 1;
    let tables = [false, true]
        .map(|odd| (0..512).map(|square| lives(rule, odd, alive_in(square))).collect::<Vec<_>>());
    let counted = |&shape: &Shape| {
        let cells = shape.offsets();
        let transition = |odd: bool| {
            let [birth, survival] = counts(rule, odd, &cells);
            let agrees = |(square, &lives): (usize, &bool)| {
                let count = cells.iter().filter(|&&cell| alive_in(square)(cell)).count();
                lives == (if alive_in(square)((0, 0)) { survival } else { birth } >> count & 1 == 1)
            };
            tables[usize::from(odd)].iter().enumerate().all(agrees).then_some(Transition::Counted {
                shape,
                birth,
                survival,
            })
        };
        Some([transition(false)?, transition(true)?])
    };
    let mapped = |table: &Vec<bool>| {
        let word = |word: usize| (0..64).map(|bit| u64::from(table[64 * word + bit]) << bit).sum();
        Transition::Mapped(std::array::from_fn(word))
    };
    BitProgram {
        transitions: shapes.iter().find_map(counted).unwrap_or_else(|| tables.each_ref().map(mapped)),
        layers,
    }
}

/// The program for a rule that counts one of the seven triangular neighbourhoods.
fn triangular(rule: &Rule, layers: Layers) -> Option<BitProgram> {
    let cells: Vec<Offset> = match rule.family() {
        Family::Near(near) => near.neighbourhood.cells.to_vec(),
        Family::Wide(wide) if rule.reach() == (2, 1) && wide.shape.letter != 'W' => {
            wide.shape.offsets().filter(|&cell| cell != (0, 0) && wide.weight(cell) != 0).collect()
        }
        _ => return None,
    };
    let mut shapes = (1..8).map(|groups| Shape::Triangular {
        edges: groups & 1 != 0,
        opposite: groups & 2 != 0,
        outer: groups & 4 != 0,
    });
    let shape = shapes.find(|shape| same_cells(shape.offsets(), &cells))?;
    let transitions = [false, true].map(|odd| {
        let [birth, survival] = counts(rule, odd, &cells);
        Transition::Counted { shape, birth, survival }
    });
    Some(BitProgram { transitions, layers })
}

/// A History rule as a look-up over the 3×3 square.
fn history_lookup(rule: &Rule, neighbourhood: &Neighbourhood) -> ByteProgram {
    const CELLS: &[Offset] = &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    fn node(rule: &Rule, diagram: &mut Diagram, states: &[u8]) -> Node {
        if states.len() == CELLS.len() {
            let state_at =
                |dx, dy| CELLS.iter().position(|&cell| cell == (dx, dy)).map_or(0, |place| states[place]);
            return answer(rule.next_state(&state_at, Parity::default()));
        }
        let mut branches = Vec::new();
        for state in 0..7 {
            // A neighbour matters only as dead, live or a wall.
            let like_another = !states.is_empty() && (2..6).contains(&state);
            let branch = if like_another {
                branches[state % 2]
            } else {
                node(rule, diagram, &[states, &[state as u8]].concat())
            };
            branches.push(branch);
        }
        diagram.node(states.len(), &branches).expect("a few thousand nodes fit")
    }
    debug_assert!(neighbourhood.cells.iter().all(|cell| CELLS.contains(cell)));
    let mut diagram = Diagram::new(7, CELLS.len());
    let root = node(rule, &mut diagram, &[]);
    ByteProgram::lookup(&LookupRule { states: 7, cells: CELLS, levels: diagram.levels(root) })
}

/// The program that sums stored cells. It gives the centre the weight that continues the shape, since a shape
/// without a hole is cheaper to sum, and moves the counts to match.
fn sums(rule: &Rule, wide: &WideRule) -> ByteProgram {
    let (across, down) = rule.reach();
    let span = |reach: u32| -i64::from(reach)..i64::from(reach) + 1;
    let mut weights = Vec::new();
    span(down).for_each(|dy| weights.extend(span(across).map(|dx| wide.shape.weight((dx, dy)) as i16)));

    let outcomes = [false, true].map(|odd_generation| {
        let (before, after) = wide.background.inversions(odd_generation);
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
        triangular: rule.lattice() == Lattice::Triangular,
        state_weights: wide.shape.state_weights.clone(),
        states: wide.states,
        outcomes,
    })
}

#[cfg(test)]
mod tests {
    use lifelab_kernel::{
        Isa,
        bytes::{Patch, Scratch},
    };
    use rand_xoshiro::{
        SplitMix64,
        rand_core::{Rng, SeedableRng},
    };

    use super::*;

    fn compile(text: &str) -> Program {
        text.parse::<Rule>().unwrap().program()
    }

    #[test]
    fn a_rule_in_disguise_gets_the_kernel_of_the_plain_rule() {
        let life_as_map =
            "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
        for (disguised, plain) in [
            (life_as_map, "B3/S23"),
            ("R1,C0,M1,S3..4,B3..3,NM", "B3/S23"),
            ("R1,C4,S1,B2,NH", "1/2/4H"),
            ("R1,C0,S1,B0,2,NN", "B02/S1V"),
            ("R1,C0,S4-5,B4,NL", "B4/S45L"),
            ("R2,C0,S1,B2,N@011800L", "B2/S1LE"),
            ("R2,C0,S2-3,B3,N@0399C0", "B3/S23"),
        ] {
            let (Program::Bits(first), Program::Bits(second)) = (compile(disguised), compile(plain)) else {
                panic!("{disguised} is not run on bit planes");
            };
            assert!(
                first == second && matches!(first.transitions[0], Transition::Counted { .. }),
                "{disguised}"
            );
        }
    }

    #[test]
    fn the_byte_kernels_follow_the_definition_on_every_instruction_set() {
        let many = (0..100).map(|half| (2 * half + 61).to_string()).collect::<Vec<_>>().join(",");
        let mut rules = [
            "WireWorld",
            "B2o/S2m34HHistory",
            "R1,C3,S2-9,B4-7,NW192301A23,031L",
            "R1,C0,S9-14,B8-12,NW111111111,12L",
        ]
        .map(str::to_owned)
        .to_vec();
        rules.extend([format!("R9,C0,S{many},B{many}"), "R16,C0,S9000-21000,B19000-41000,NG".to_owned()]);
        rules.push("R40,C3,M1,S2600..2900,B2700..2750,NM".to_owned());
        rules.extend((2..=8).map(|r| {
            format!("R{r},C{},M1,S{}..{},B{}..{},NM", r % 3 * 2, r * r, 2 * r * r, r * r, r * r + 4)
        }));
        for shape in "MNC2BD+X*#HA3LG".chars() {
            for range in [2, 9] {
                let most = (1..)
                    .find(|count| format!("R{range},C0,S{},B,N{shape}", count * 3).parse::<Rule>().is_err())
                    .unwrap()
                    - 1;
                let (states, zero) = if range == 2 { (256, "") } else { (0, "0,") };
                rules.push(format!(
                    "R{range},C{states},S{most}-{},B{zero}{}-{most},N{shape}",
                    2 * most,
                    most / 2
                ));
            }
        }
        let (mut random, mut scratch) = (SplitMix64::seed_from_u64(1), Scratch::default());
        for (index, text) in rules.iter().enumerate() {
            let rule: Rule = text.parse().unwrap();
            let Program::Bytes(program) = rule.program() else { panic!("{text} is not run on bytes") };
            let (across, down) = program.reach();
            for (width, height, odd) in
                [(5, 30, false), (64, 2, true), (131, 7, index % 2 == 0), (4400, 1, index % 2 == 1)]
            {
                let stride = width + 2 * across;
                let mut cell = |_| match random.next_u32() % 8 {
                    0..3 => 1,
                    3 => (random.next_u32() % u32::from(rule.states())) as u8,
                    _ => 0,
                };
                let source: Vec<u8> = (0..stride * (height + 2 * down)).map(&mut cell).collect();
                let mut expected = vec![99; stride * height];
                for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                    let centre = ((y + down) * stride + x + across) as i64;
                    let parity = Parity { odd_cell: ((x + y) % 2 == 1) != odd, odd_generation: odd };
                    expected[y * stride + x] = rule
                        .next_state(&|dx, dy| source[(centre + dy * stride as i64 + dx) as usize], parity);
                }
                for isa in Isa::available() {
                    let mut target = vec![99; stride * height];
                    let patch = Patch {
                        source: &source,
                        target: &mut target,
                        stride,
                        width,
                        height,
                        odd_corner: odd,
                        odd_generation: odd,
                    };
                    program.step(isa, patch, &mut scratch);
                    assert!(target == expected, "{text} on {isa}, {width}×{height}");
                }
            }
        }
    }
}
