//! MAP rules, which list in base64 the result for every arrangement of a cell and its neighbours.

use std::fmt;

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

use super::{Form, NearRule, Neighbourhood, Parsed, Transition, parse_states};
use crate::rule::Offset;

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

// The cells that spell an index, most significant first. Golly has two orders for hexagons: one for two
// states, and one for Generations and History.
const MOORE: &[Offset] = &[(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const VON_NEUMANN: &[Offset] = &[(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)];
const PLAIN_HEXAGONAL: &[Offset] = &[(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)];
const LAYERED_HEXAGONAL: &[Offset] = &[(-1, -1), (0, -1), (-1, 0), (0, 0), (1, 0), (0, 1), (1, 1)];

pub(super) struct Map {
    order: &'static [Offset],
    /// The result for each index, the high bit of a byte first.
    results: Vec<u8>,
}

impl Map {
    /// The map of a function of squares or of hexagons.
    pub(super) fn of(neighbourhood: &Neighbourhood, lives: &Transition) -> Self {
        Self::in_order(if neighbourhood == Neighbourhood::HEXAGONAL { PLAIN_HEXAGONAL } else { MOORE }, lives)
    }

    pub(super) fn lives(&self, alive: impl Fn(Offset) -> bool) -> bool {
        let index = self.order.iter().fold(0, |index, &cell| index << 1 | usize::from(alive(cell)));
        self.results[index / 8] << (index % 8) >= 0x80
    }

    /// Reads the same digits as Golly's algorithms for more than two states do.
    pub(super) fn use_layered_order(&mut self) {
        if self.order == PLAIN_HEXAGONAL {
            self.order = LAYERED_HEXAGONAL;
        }
    }

    /// The same rule, with its digits rearranged for another order.
    fn reordered(&self, order: &'static [Offset]) -> Self {
        Self::in_order(order, &|alive| self.lives(alive))
    }

    fn in_order(order: &'static [Offset], lives: &Transition) -> Self {
        let mut results = vec![0; 1 << order.len() >> 3];
        for index in 0..1 << order.len() {
            let alive = |cell| {
                order.iter().rev().position(|&other| other == cell).is_some_and(|bit| index >> bit & 1 == 1)
            };
            results[index / 8] |= u8::from(lives(&alive)) << (7 - index % 8);
        }
        Self { order, results }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "MAP{}", BASE64.encode(&self.results))
    }
}

pub(super) fn parse(text: &str) -> Parsed<NearRule> {
    let (prefix, body) = text.split_at_checked(3)?;
    prefix.eq_ignore_ascii_case("map").then(|| read(body))
}

fn read(body: &str) -> Result<NearRule, String> {
    // The digits may hold slashes, so a state count is looked for only if they are not complete without one.
    if let Some((neighbourhood, map)) = decode(body) {
        return NearRule::new(neighbourhood, Form::Map(map), 2);
    }
    let layered = body.rsplit_once('/').and_then(|(digits, states)| Some((decode(digits)?, states)));
    let ((neighbourhood, mut map), states) = layered
        .ok_or("MAP must be followed by 86, 22 or 6 base64 digits (A to Z, a to z, 0 to 9, + and /)")?;
    let states = parse_states(states)?;
    map.use_layered_order();
    if states == 2 && map.order == LAYERED_HEXAGONAL {
        map = map.reordered(PLAIN_HEXAGONAL);
    }
    NearRule::new(neighbourhood, Form::Map(map), states)
}

fn decode(digits: &str) -> Option<(&'static Neighbourhood, Map)> {
    let results = BASE64.decode(digits.trim_end_matches('=')).ok()?;
    let (neighbourhood, order) = match results.len() * 8 {
        512 => (Neighbourhood::MOORE, MOORE),
        128 => (Neighbourhood::HEXAGONAL, PLAIN_HEXAGONAL),
        32 => (Neighbourhood::VON_NEUMANN, VON_NEUMANN),
        _ => return None,
    };
    Some((neighbourhood, Map { order, results }))
}
