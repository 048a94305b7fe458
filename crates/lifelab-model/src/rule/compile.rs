//! Compiling a rule for the bit-plane kernels, which any family may use. The rule's behaviour chooses the kernel,
//! and its notation does not: a MAP that only counts its neighbours is counted.

use lifelab_kernel::{BitProgram, Layers, Shape, Transition};

use super::{Family, Offset, Parity};

pub(super) const SQUARE_SHAPES: [Shape; 3] = [Shape::VonNeumann, Shape::Hexagonal, Shape::Moore];

/// The bit planes of a rule whose states above 1, if it has any, are dying.
pub(super) fn dying_layers(states: u16) -> Layers {
    if states == 2 { Layers::Plain } else { Layers::Generations(states) }
}

pub(super) fn same_cells(cells: Vec<Offset>, others: &[Offset]) -> bool {
    cells.len() == others.len() && cells.iter().all(|cell| others.contains(cell))
}

/// Whether a stored cell is next in state 1, if the cells around it are in state 1 where `alive` says, else 0.
fn lives(rule: &dyn Family, odd_generation: bool, alive: impl Fn(Offset) -> bool) -> bool {
    rule.next_state(&|dx, dy| alive((dx, dy)).into(), Parity { odd_cell: false, odd_generation }) == 1
}

/// The counts that give birth and survival, on the assumption that nothing else about `cells` matters.
fn counts(rule: &dyn Family, odd_generation: bool, cells: &[Offset]) -> [u16; 2] {
    [false, true].map(|centre| {
        let lives = |count| {
            lives(rule, odd_generation, |cell| centre && cell == (0, 0) || cells[..count].contains(&cell))
        };
        (0..=cells.len()).map(|count| u16::from(lives(count)) << count).sum()
    })
}

/// The program for a rule within the 3×3 square: a count over one of `shapes` if it is that, or else a map.
pub(super) fn square(rule: &dyn Family, layers: Layers, shapes: &[Shape]) -> BitProgram {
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
            let is_counted = tables[usize::from(odd)].iter().enumerate().all(agrees);
            is_counted.then_some(Transition::Counted { shape, birth, survival })
        };
        Some([transition(false)?, transition(true)?])
    };
    let mapped = |table: &Vec<bool>| {
        let word = |word: usize| (0..64).map(|bit| u64::from(table[64 * word + bit]) << bit).sum();
        Transition::Mapped(std::array::from_fn(word))
    };
    let transitions = shapes.iter().find_map(counted).unwrap_or_else(|| tables.each_ref().map(mapped));
    BitProgram::new(transitions, layers)
}

/// The program for a rule that counts `cells`, if they are one of the seven triangular neighbourhoods.
pub(super) fn triangular(rule: &dyn Family, layers: Layers, cells: &[Offset]) -> Option<BitProgram> {
    let mut shapes = (1..8).map(|groups| Shape::Triangular {
        edges: groups & 1 != 0,
        opposite: groups & 2 != 0,
        outer: groups & 4 != 0,
    });
    let shape = shapes.find(|shape| same_cells(shape.offsets(), cells))?;
    let transitions = [false, true].map(|odd| {
        let [birth, survival] = counts(rule, odd, cells);
        Transition::Counted { shape, birth, survival }
    });
    Some(BitProgram::new(transitions, layers))
}

#[cfg(test)]
mod tests {
    use lifelab_kernel::{
        Isa, Program,
        bytes::{Patch, Scratch},
    };
    use rand_xoshiro::{
        SplitMix64,
        rand_core::{Rng, SeedableRng},
    };

    use super::*;
    use crate::Rule;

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
