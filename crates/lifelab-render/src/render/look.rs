//! The built-in looks. Colours that must be told apart differ in lightness or from blue to orange, which every
//! common kind of colour blindness preserves.

use lifelab_model::{Lattice, Rule, rule::StateKind};

use super::{
    Colour,
    image::{mix, rgb},
};

lifelab_model::named_enum! {
    /// A set of colours and shapes.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
    #[allow(missing_docs, reason = "`description` documents the variants")]
    pub enum Look {
        #[default]
        Dark = "dark",
        Light = "light",
        Age = "age",
        Changes = "changes",
        Yellow = "yellow",
        Dots = "dots",
    }
}

/// The colours of a look under a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theme {
    /// Empty cells.
    pub ground: Colour,
    /// What lies beyond the edges of a grid.
    pub outside: Colour,
    /// Grid lines.
    pub lines: Colour,
    /// The edges of a grid.
    pub edge: Colour,
    /// The title.
    pub text: Colour,
    /// Each state of the rule, from state 0.
    pub states: Vec<Colour>,
}

impl Look {
    /// What it shows, in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Dark => "Pale cells on a dark background",
            Self::Light => "Dark cells on white, for print",
            Self::Age => "Cells turn from yellow to violet as they grow old",
            Self::Changes => "Births in blue, survivors in white, deaths in dark orange",
            Self::Yellow => "Yellow squares on grid lines",
            Self::Dots => "Steel-blue dots on white, under the generation",
        }
    }

    /// How many generations before its own a picture in this look depends on.
    pub fn history_depth(self) -> u64 {
        match self {
            Self::Age => OLDEST.into(),
            Self::Changes => 1,
            _ => 0,
        }
    }

    /// Its colours under a rule. A rule file's own colours come first, with the ground that they were made for.
    pub fn theme(self, rule: &Rule) -> Theme {
        let states = (0..rule.states()).map(|state| state as u8);
        let own = |state: u8| rule.colour(state).map(|[red, green, blue]| [red, green, blue, 255]);
        let has_own = rule.states() > 2 && states.clone().any(|state| own(state).is_some());
        let [ground, live] = match self {
            _ if has_own => [own(0).unwrap_or(NIGHT), PALE],
            Self::Dark | Self::Changes => [NIGHT, PALE],
            Self::Light => [WHITE, rgb(0x1b2436)],
            Self::Age => [NIGHT, AGES[0]],
            Self::Yellow => [rgb(0x14183c), rgb(0xffe019)],
            Self::Dots => [WHITE, rgb(0x4682b4)],
        };
        let is_light = is_light(ground);
        let colour = |state: u8| match (state, own(state).filter(|_| has_own)) {
            (0, _) => ground,
            (_, Some(own)) => own,
            (1, _) => live,
            _ if rule.has_marks() => {
                let marks = [0x2a55b8, 0xf0e442, 0xd55e00, 0xe69f00, 0x7d8590].map(rgb);
                mix(ground, marks[usize::from(state - 2) % marks.len()], if state == 2 { 130 } else { 255 })
            }
            _ if rule.states() > 2 && rule.state_kind(state) == StateKind::Dying => {
                let dying =
                    if is_light { [0xe8761a, 0xf3b45c, 0xf8e3bd] } else { [0x3f9be8, 0x3659bd, 0x2c2a66] };
                ramp(&dying.map(rgb), f64::from(state - 2) / f64::from(rule.states() - 2).max(2.0))
            }
            _ => {
                let distinct =
                    [0xe69f00, 0x56b4e9, 0xd55e00, 0x009e73, 0xf0e442, 0x0072b2, 0xcc79a7].map(rgb);
                let (round, index) = ((state - 2) / 7, usize::from(state - 2) % 7);
                let toward = if round % 2 == 0 { live } else { ground };
                mix(distinct[index], toward, round.div_ceil(2).wrapping_mul(71) % 160)
            }
        };
        let text = if is_light { rgb(0x1b2436) } else { PALE };
        let outside = match self {
            Self::Dots => ground,
            _ if is_light => mix(ground, text, 14),
            _ => mix(ground, rgb(0), 120),
        };
        // Slanting lines are spread over two pixels, and look fainter.
        let line_strength = match (self, rule.lattice()) {
            (Self::Yellow, _) => 80,
            (_, Lattice::Square) => 26,
            _ => 46,
        };
        let [lines, edge] = [line_strength, 110].map(|strength| mix(ground, text, strength));
        Theme { ground, outside, lines, edge, text, states: states.map(colour).collect() }
    }

    /// The colour of a cell that has lived for `age` generations, counting this one, or that has just died, at 0.
    pub(super) fn colour_of_age(self, age: u8, theme: &Theme) -> Colour {
        match (self, age) {
            (Self::Changes, 0) => rgb(0x73380f),
            (Self::Changes, 1) => rgb(0x3f9be8),
            (Self::Changes, _) => PALE,
            (_, 0) => theme.ground,
            _ => ramp(&AGES, f64::from(age).ln() / f64::from(OLDEST).ln()),
        }
    }
}

/// Ages are told apart up to this one.
pub(super) const OLDEST: u8 = 32;

const NIGHT: Colour = rgb(0x11151f);
const PALE: Colour = rgb(0xd8ecff);
const WHITE: Colour = rgb(0xffffff);
const AGES: [Colour; 5] = [rgb(0xfff3a0), rgb(0xffb340), rgb(0xf0715a), rgb(0xb94fa0), rgb(0x6556d8)];

pub(super) fn is_light([red, green, blue, _]: Colour) -> bool {
    2 * u32::from(red) + 7 * u32::from(green) + u32::from(blue) > 1300
}

/// The colour that lies `along` of the way through some stops.
fn ramp(stops: &[Colour], along: f64) -> Colour {
    let at = along.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let index = (at as usize).min(stops.len() - 2);
    mix(stops[index], stops[index + 1], ((at - index as f64) * 255.0) as u8)
}
