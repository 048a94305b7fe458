//! The `@COLORS` section.

use super::Line;

/// The colour of each state. A line that is not a colour is passed over, as it cannot change any cell.
pub(super) fn parse(lines: &[Line<'_>], states: u16) -> Vec<Option<[u8; 3]>> {
    let mut colours = vec![None; states.into()];
    for (_, line) in lines {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match words.map_while(|word| word.parse::<u8>().ok()).collect::<Vec<_>>()[..] {
            [red, green, blue, last_red, last_green, last_blue, ..] => {
                let steps = i32::from(states - 2).max(1);
                for (step, colour) in (0..).zip(&mut colours[1..]) {
                    let blend = |(first, last): (u8, u8)| {
                        (i32::from(first) + (i32::from(last) - i32::from(first)) * step / steps) as u8
                    };
                    *colour = Some([(red, last_red), (green, last_green), (blue, last_blue)].map(blend));
                }
            }
            [state, red, green, blue, ..] if u16::from(state) < states => {
                colours[usize::from(state)] = Some([red, green, blue]);
            }
            _ => {}
        }
    }
    colours
}
