use super::*;
use crate::{
    Shape,
    circuit::Compiled,
    dense::{Border, Layout as Grid, LivePlane},
    layers::{Stepper, Surface},
    tile::Strip,
};

fn random(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    *state ^ *state >> 29
}

/// A birth/survival rule, with this many squares that are exceptions.
fn rule(state: &mut u64, exceptions: u64) -> Transition {
    let [birth, survival] = [0x1fe, 0x1ff].map(|counts| random(state) as u16 & counts);
    if exceptions == 0 {
        return Transition::Counted { shape: Shape::Moore, birth, survival };
    }
    let mut table = [0; 8];
    let lives = |square: &usize| {
        (if square & 16 == 0 { birth } else { survival }) >> (square & !16).count_ones() & 1 == 1
    };
    for square in (0..512).filter(lives).chain((0..exceptions).map(|_| 1 + random(state) as usize % 511)) {
        table[square / 64] ^= 1 << (square % 64);
    }
    Transition::Mapped(table)
}

#[test]
fn generated_loops_give_what_the_compiled_circuits_do() {
    let (state, mut generated, mut tried) = (&mut 1, 0, 0);
    for round in 0..60 {
        let program = crate::BitProgram::new(
            [rule(state, round % 2 * (1 + round / 8)), rule(state, 0)],
            crate::Layers::Plain,
        );
        for isa in Isa::available().into_iter().filter(|isa| isa.lanes() >= 4) {
            let (stepper, code) = (Stepper::new(&program, isa), OnDemand::new(&program.transitions[0]));
            let (isa, circuit) = (stepper.isa, &Compiled::new(&program.transitions[0]));
            code.words.store(OnDemand::WORDS_BEFORE, Relaxed);
            (generated, tried) =
                (generated + usize::from(code.function(isa, Layout::Strip, 0).is_some()), tried + 1);

            let mut plane =
                LivePlane::new(&stepper, Grid::new(256, 48, isa.lanes(), 1), Border::Ghosts(Vec::new()));
            plane.words.fill_with(|| random(state));
            let (mut planes, mut strips) =
                ([plane.clone(), plane], [(); 2].map(|()| vec![0; 4 * 4 * isa.lanes()]));
            strips[0].fill_with(|| random(state));
            strips[1] = strips[0].clone();
            for ((plane, words), code) in planes.iter_mut().zip(&mut strips).zip([None, Some(&code)]) {
                (0..2).for_each(|_| plane.step(circuit, code));
                Strip { isa, words, clears: &[] }.step(circuit, code);
            }
            assert_eq!(planes[0].words[..], planes[1].words[..], "{isa} {:?}", program.transitions[0]);
            assert_eq!(strips[0], strips[1], "{isa} {:?}", program.transitions[0]);
        }
    }
    assert!(10 * generated >= 9 * tried, "only {generated} of {tried} rules were generated");
}
