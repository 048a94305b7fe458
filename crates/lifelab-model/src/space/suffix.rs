//! Golly's notation for a grid, which follows a rule: `:T30,20`. The `B` of a border is lifelab's own.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{EdgePair, Space, SpaceError, Topology};

/// A space is serialised as its suffix.
impl Serialize for Space {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Space {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl fmt::Display for Space {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::PLANE {
            return Ok(());
        }
        let (width, height) = (self.width.unwrap_or(0), self.height.unwrap_or(0));
        let (letter, edges, mark) = match self.topology {
            Topology::Sphere => return write!(formatter, ":S{width}"),
            Topology::Dead => ('P', EdgePair::TopAndBottom, String::new()),
            Topology::Border => ('B', EdgePair::TopAndBottom, String::new()),
            Topology::Torus => ('T', EdgePair::TopAndBottom, String::new()),
            Topology::CrossSurface => ('C', EdgePair::TopAndBottom, String::new()),
            Topology::ShiftedTorus { edges, shift } => ('T', edges, format!("{shift:+}")),
            Topology::Klein { twisted, shifted } => {
                ('K', twisted, if shifted { "*+1" } else { "*" }.to_owned())
            }
        };
        match edges {
            EdgePair::TopAndBottom => write!(formatter, ":{letter}{width}{mark},{height}"),
            EdgePair::LeftAndRight => write!(formatter, ":{letter}{width},{height}{mark}"),
        }
    }
}

/// One side as it is written: its length, a `*` if its edges are twisted, and a signed shift.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (text, shift) = match text.find(['+', '-']) {
            Some(sign) => (&text[..sign], text[sign..].parse().ok()?),
            None => (text, 0),
        };
        let digits = text.strip_suffix('*');
        let length: u64 = digits.unwrap_or(text).parse().ok()?;
        let shift = i64::checked_rem(shift, length.min(Space::MAX_SIDE) as i64).unwrap_or(shift);
        Some(Self { length, twisted: digits.is_some(), shift })
    }
}

fn parse_grid(text: &str) -> Option<(Side, Side, Topology)> {
    let (letter, sides) = text.split_at_checked(1)?;
    let (width, height) = match sides.split_once(',') {
        Some((width, height)) => (Side::parse(width)?, Side::parse(height)?),
        None => Side::parse(sides).map(|side| (side, Side { twisted: false, shift: 0, ..side }))?,
    };
    let letter = letter.to_ascii_uppercase();
    let klein = |twisted, shift: i64| Topology::Klein { twisted, shifted: shift != 0 };
    let topology = match (letter.as_str(), width.twisted, height.twisted, width.shift, height.shift) {
        ("P", false, false, 0, 0) => Topology::Dead,
        ("B", false, false, 0, 0) => Topology::Border,
        ("T", false, false, 0, 0) => Topology::Torus,
        ("T", false, false, shift, 0) => Topology::ShiftedTorus { edges: EdgePair::TopAndBottom, shift },
        ("T", false, false, 0, shift) => Topology::ShiftedTorus { edges: EdgePair::LeftAndRight, shift },
        ("K", true, false, shift, 0) => klein(EdgePair::TopAndBottom, shift),
        ("K", false, _, 0, shift) => klein(EdgePair::LeftAndRight, shift),
        ("C", false, false, 0, 0) => Topology::CrossSurface,
        ("S", false, false, 0, 0) => Topology::Sphere,
        _ => return None,
    };
    Some((width, height, topology))
}

impl FromStr for Space {
    type Err = SpaceError;

    /// Reads a suffix with or without its colon. The empty string is the plane.
    fn from_str(suffix: &str) -> Result<Self, SpaceError> {
        let text = suffix.strip_prefix(':').unwrap_or(suffix).trim();
        if text.is_empty() {
            return Ok(Self::PLANE);
        }
        let (width, height, topology) =
            parse_grid(text).ok_or_else(|| SpaceError::Suffix(suffix.to_owned()))?;
        let finite = |side: Side| (side.length > 0).then_some(side.length);
        Self::new(finite(width), finite(height), topology)
    }
}
