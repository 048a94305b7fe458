//! Commands in random order, against a plain record of what each generation held.

use std::collections::BTreeMap;

use super::*;

/// A number below `bound`, from a linear congruential generator.
fn pick(seed: &mut u64, bound: u64) -> u64 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    (*seed >> 33) % bound
}

/// The state after the edits at each generation.
type Edits = BTreeMap<u64, Snapshot>;

fn state_at(edits: &Edits, generation: u64) -> Snapshot {
    let (edited, state) = edits.range(..=generation).next_back().unwrap();
    after(state.clone(), generation - edited)
}

/// The cells that are seen, whatever their states.
fn cells(state: &Snapshot) -> Pattern {
    world(state.clone()).visible_pattern().map_states(|state| state.min(1))
}

/// How far beyond the present a repeat is looked for.
const LOOK_AHEAD: u64 = 30;

/// Checks the verdict against the states since the last edit, and returns whether there is one.
fn check_verdict(lab: &Lab, edits: &Edits) -> bool {
    let (&edited, start) = edits.range(..=lab.generation()).next_back().unwrap();
    let mut world = world(start.clone());
    let mut states = vec![world.visible_pattern()];
    for _ in edited..lab.generation() + LOOK_AHEAD {
        world.step(1).unwrap();
        states.push(world.visible_pattern());
    }
    // Where the background flashes, the same cells lead elsewhere in a generation of the other parity.
    let [even, odd] = [0u8, 1].map(|generation| start.rule.is_background_alive(&generation.into()));
    let stride = if even == odd || start.space.size().is_some() { 1 } else { 2 };
    let repeat = (1..states.len()).find_map(|end| {
        let since = (0..end).find(|&since| (end - since) % stride == 0 && states[since] == states[end])?;
        Some((edited + since as u64, (end - since) as u64))
    });
    let Some(verdict) = &lab.status().verdict else {
        let due = repeat.filter(|(since, period)| since + period <= lab.generation());
        assert_eq!(due, None, "no verdict at generation {} on {start:?}", lab.generation());
        return false;
    };
    let number = |before: &str| -> Option<u64> {
        verdict.text.split_once(before)?.1.split(['.', ' ']).next()?.replace(',', "").parse().ok()
    };
    if verdict.is_spaceship || verdict.text.starts_with("Settled") {
        assert_eq!(repeat, None, "{verdict:?}");
        return true;
    }
    let (since, period) = (number("generation ").unwrap(), number("with period ").unwrap_or(1));
    assert_eq!(Some((since, period)), repeat, "{verdict:?}");
    assert!(since <= lab.generation(), "{verdict:?}");
    true
}

#[test]
fn cells_and_verdicts_follow_from_the_edits_whatever_the_order() {
    for (mut seed, name) in (0..).zip(["B3/S23", "B3/S23:T9,7", "B3/S23:P8,8", "B03/S23:T6,6", "/2/3:K8*,8"])
    {
        let (mut lab, seed) = (Lab::empty(rule(name)), &mut seed);
        let mut edits = Edits::from([(0, lab.snapshot())]);
        let mut verdicts = 0;
        for _ in 0..200 {
            let (before, from, action) = (lab.snapshot(), lab.generation(), pick(seed, 11));
            let mut cell = || (pick(seed, 6) as i64 - 3, pick(seed, 6) as i64 - 3);
            match action {
                0 => lab.draw(Ink::Toggle(1), &[cell(), cell()]),
                1 => drop(lab.run(Command::Fill(area(-2, -2, 4, 4), Fill { seed: *seed, ..fill(8) }))),
                2 => drop(lab.run(Command::ClearOutside(area(cell().0, cell().1, 4, 4)))),
                3 => drop(
                    lab.run(Command::Change(rule(["B3/S23", "B36/S23", "B03/S238"][pick(seed, 3) as usize]))),
                ),
                4 => lab.step(pick(seed, 12)),
                5 | 6 => {
                    lab.run(Command::Play);
                    lab.wait(pick(seed, 2000));
                    lab.run(Command::Stop);
                }
                7 => drop(lab.run(Command::Seek(big(pick(seed, from + 9))))),
                8 => drop(lab.run(Command::StepBack(big(pick(seed, 4))))),
                9 => drop(lab.run(Command::Reset)),
                _ if lab.status().can_undo => {
                    [Command::Undo, Command::Redo].into_iter().for_each(|command| drop(lab.run(command)))
                }
                _ => {}
            }
            let state = lab.snapshot();
            if action <= 6 && state != before {
                edits.split_off(&(from + 1));
            }
            if action <= 3 && state != before {
                edits.insert(from, state.clone());
            }
            if action == 9 {
                let (first, last) = (state_at(&edits, lab.generation()), edits.values().next_back().unwrap());
                assert_eq!((&state.rule, cells(&state)), (&last.rule, cells(&first)), "{name}");
                if state != first {
                    // Later edits stay if they hold unsaved work.
                    if lab.status().timeline.last == big(lab.generation()) {
                        edits.split_off(&lab.generation());
                    }
                    edits.insert(lab.generation(), state.clone());
                }
            }
            assert_eq!(state, state_at(&edits, lab.generation()), "{name}, action {action}");
            assert_eq!(lab.frame().population, world(state).population());
            verdicts += u32::from(check_verdict(&lab, &edits));
        }
        assert!(verdicts >= 5, "{name} had only {verdicts} verdicts");
    }
}
