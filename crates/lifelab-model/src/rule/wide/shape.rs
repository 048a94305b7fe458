//! The neighbourhoods of rules with a range: what follows `N`.

use std::fmt;

use crate::{Lattice, rule::Offset};

/// Each built-in shape's letter, name and lattice.
pub(in crate::rule) const BUILT_IN: [(char, &str, Lattice); 15] = [
    ('M', "Moore", Lattice::Square),
    ('N', "von Neumann", Lattice::Square),
    ('C', "circular", Lattice::Square),
    ('2', "Euclidean", Lattice::Square),
    ('B', "checkerboard", Lattice::Square),
    ('D', "aligned checkerboard", Lattice::Square),
    ('+', "cross", Lattice::Square),
    ('X', "saltire", Lattice::Square),
    ('*', "star", Lattice::Square),
    ('#', "hash", Lattice::Square),
    ('G', "Gaussian", Lattice::Square),
    ('H', "hexagonal", Lattice::Hexagonal),
    ('A', "asterisk", Lattice::Hexagonal),
    ('3', "tripod", Lattice::Hexagonal),
    ('L', "triangular", Lattice::Triangular),
];

/// Which cells around a cell count, and for how much.
#[derive(Clone)]
pub(in crate::rule) struct WideShape {
    pub letter: char,
    pub range: i64,
    pub name: &'static str,
    /// What each state counts for, if not 1 for state 1 and 0 for the others.
    pub state_weights: Option<Vec<u8>>,
    pub lattice: Lattice,
    /// The weight of each cell, in reading order, if the shape is spelt out.
    listed: Vec<i8>,
    /// What follows the letter.
    details: String,
}

impl WideShape {
    /// Reads what follows `N`, in upper case.
    pub fn parse(text: &str, range: u32, states: u16) -> Result<Self, String> {
        let letter = text.chars().next().unwrap_or(' ');
        let limit = match letter {
            'L' => 250,
            'G' => 50,
            _ => 500,
        };
        if !(1..=limit).contains(&range) {
            return Err(format!("its range must be from 1 to {limit}"));
        }
        let details = text.get(1..).unwrap_or_default();
        let (digits, lattice) = match (details.strip_suffix('H'), details.strip_suffix('L')) {
            (Some(digits), _) => (digits, Lattice::Hexagonal),
            (_, Some(digits)) => (digits, Lattice::Triangular),
            _ => (details, Lattice::Square),
        };
        let cells = (2 * range as usize + 1).pow(2);
        let (name, lattice, listed, state_weights) = match BUILT_IN.iter().find(|shape| shape.0 == letter) {
            Some(&(_, name, lattice)) if details.is_empty() => (name, lattice, Vec::new(), None),
            None if letter == '@' => ("custom", lattice, read_custom(digits, cells)?, None),
            None if letter == 'W' => {
                let (digits, by_state) = digits.split_once(',').map_or((digits, None), |(a, b)| (a, Some(b)));
                let by_state = by_state.map(|digits| read_state_weights(digits, states)).transpose()?;
                ("weighted", lattice, read_weights(digits, cells)?, by_state)
            }
            _ => {
                let letters = BUILT_IN.map(|shape| shape.0.to_string()).join(" ");
                return Err(format!("N must be followed by one of {letters}, or by @ or W and digits"));
            }
        };
        let (range, details) = (range.into(), details.to_owned());
        Ok(Self { letter, range, name, state_weights, lattice, listed, details })
    }

    /// Every offset that may have a weight, in reading order.
    pub fn offsets(&self) -> impl Iterator<Item = Offset> + use<> {
        let across = if self.letter == 'L' { 2 * self.range } else { self.range };
        (-self.range..=self.range).flat_map(move |dy| (-across..across + 1).map(move |dx| (dx, dy)))
    }

    /// The weight of a cell. The centre has the weight that continues the shape, whatever the rule makes of it.
    pub fn weight(&self, (dx, dy): Offset) -> i64 {
        let (range, x, y) = (self.range, dx.abs(), dy.abs());
        if y > range || x > range && self.letter != 'L' {
            return 0;
        }
        i64::from(match self.letter {
            'M' => true,
            'N' => x + y <= range,
            'C' => x * x + y * y <= range * range + range,
            '2' => x * x + y * y <= range * range,
            'B' => (x + y) % 2 == 1,
            'D' => (x + y) % 2 == 0,
            '+' => x == 0 || y == 0,
            'X' => x == y,
            '*' => x == 0 || y == 0 || x == y,
            '#' => x == 1 || y == 1,
            'H' => (dx - dy).abs() <= range,
            'A' => x == 0 || y == 0 || dx == dy,
            '3' => x == 0 && dy <= 0 || y == 0 && dx < 0 || dx == dy && dx > 0,
            'L' => x <= 2 * range - y + i64::from(dy < 0),
            'G' => return (range + 1 - x) * (range + 1 - y),
            _ => return self.listed[((dy + range) * (2 * range + 1) + dx + range) as usize].into(),
        })
    }
}

impl fmt::Display for WideShape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "N{}{}", self.letter, self.details)
    }
}

fn hex_digits(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|digit| digit.to_digit(16).map(|value| value as u8)).collect()
}

/// A bit for each cell but the centre.
fn read_custom(text: &str, cells: usize) -> Result<Vec<i8>, String> {
    let digits = hex_digits(text).filter(|digits| digits.len() == cells / 4);
    let digits = digits.ok_or_else(|| format!("at this range, N@ needs {} hexadecimal digits", cells / 4))?;
    let mut weights: Vec<_> =
        digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8)).collect();
    weights.insert(cells / 2, 0);
    Ok(weights)
}

/// One or two digits for each cell, whose top bit is a minus sign.
fn read_weights(text: &str, cells: usize) -> Result<Vec<i8>, String> {
    let digits = hex_digits(text).filter(|digits| [cells, 2 * cells].contains(&digits.len()));
    let digits = digits
        .ok_or_else(|| format!("at this range, NW needs {cells} or {} hexadecimal digits", 2 * cells))?;
    let weight = |digits: &[u8]| {
        let magnitude = digits[1..].iter().fold(digits[0] & 7, |high, low| high << 4 | low) as i8;
        if digits[0] < 8 { magnitude } else { -magnitude }
    };
    Ok(digits.chunks(digits.len() / cells).map(weight).collect())
}

fn read_state_weights(text: &str, states: u16) -> Result<Vec<u8>, String> {
    let weights = hex_digits(text).filter(|digits| digits.len() == usize::from(states));
    weights
        .ok_or_else(|| format!("its state weights must be {states} hexadecimal digits, one for each state"))
}
