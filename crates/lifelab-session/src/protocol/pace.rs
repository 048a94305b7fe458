//! How fast a run goes.

use std::{fmt, time::Duration};

use lifelab_core::BigUint;
use serde::{Deserialize, Serialize};

/// How fast a run goes. The usual paces are numbered as levels, for a slider or for keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    /// One generation in exactly this time, whatever the calculation takes.
    Every(Duration),
    /// Two to this power generations a frame, at 60 frames a second.
    Steps(u32),
    /// As fast as the machine goes: the step doubles whenever one takes less than a frame.
    Full,
}

impl Pace {
    /// The milliseconds of the levels that take one generation at a time.
    const DELAYS: [u64; 7] = [2000, 1000, 500, 200, 100, 50, 33];

    /// The engines take fewer than 2^1000 generations at once.
    pub(crate) const HIGHEST_POWER: u32 = 999;

    /// The pace at a level. Level 0 is a generation in 2 s, 3 is 0.2 s, 4 is 0.1 s and 7 is one a
    /// frame. Each level above that doubles the step.
    pub fn at_level(level: u32) -> Self {
        match Self::DELAYS.get(level as usize) {
            Some(&delay) => Self::Every(Duration::from_millis(delay)),
            None => Self::Steps((level - Self::DELAYS.len() as u32).min(Self::HIGHEST_POWER)),
        }
    }

    /// The lowest level that is at least as fast. Full speed is above them all.
    pub fn level(self) -> u32 {
        match self {
            Self::Every(delay) => {
                Self::DELAYS.iter().filter(|&&level| Duration::from_millis(level) > delay).count() as u32
            }
            Self::Steps(power) => power.saturating_add(Self::DELAYS.len() as u32),
            Self::Full => u32::MAX,
        }
    }

    /// The next level up.
    pub fn faster(self) -> Self {
        match self {
            Self::Full => self,
            _ => Self::at_level(self.level().saturating_add((Self::at_level(self.level()) == self).into())),
        }
    }

    /// The next level down. Below full speed comes 1,024 generations a frame.
    pub fn slower(self) -> Self {
        match self {
            Self::Full => Self::Steps(10),
            _ if self.level() == 0 => self,
            _ => Self::at_level(self.level() - 1),
        }
    }

    /// The generations in one step, which at full speed is only the first.
    pub fn step(self) -> BigUint {
        BigUint::from(1u8) << if let Self::Steps(power) = self { power.min(Self::HIGHEST_POWER) } else { 0 }
    }
}

/// A generation in 0.1 s.
impl Default for Pace {
    fn default() -> Self {
        Self::Every(Duration::from_millis(100))
    }
}

/// `0.1 s a generation`, `64 generations a frame`.
impl fmt::Display for Pace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Every(delay) => write!(formatter, "{} s a generation", delay.as_nanos() as f64 / 1e9),
            Self::Steps(0) => formatter.write_str("1 generation a frame"),
            Self::Steps(..10) => write!(formatter, "{} generations a frame", self.step()),
            Self::Steps(power) => write!(formatter, "2^{power} generations a frame"),
            Self::Full => formatter.write_str("full speed"),
        }
    }
}
