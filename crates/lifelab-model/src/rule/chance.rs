//! Rules under which chance has a say: asynchronous updating, and noise.
//!
//! The chances and their seed are part of the rule, as in `B3/S23~update90%~noise0.1%~seed7`. So whatever keeps a rule
//! keeps them too, and a saved run goes on just as it would have.

use std::{fmt, str::FromStr};

use lifelab_kernel::Draws;

use super::{Rule, RuleError};
use crate::{Space, pattern::Density};

/// What is left to chance in each step. The default leaves nothing.
///
/// ```
/// # use lifelab_model::{Rule, rule::Chance};
/// let rule = Rule::default().with_chance(Chance { update: "90%".parse()?, seed: 7, ..Chance::default() })?;
/// assert_eq!(rule.to_string(), "B3/S23~update90%~seed7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance {
    /// The chance that a cell follows the rule. Otherwise it keeps its state.
    pub update: Density,
    /// The chance that a cell is then flipped.
    pub noise: Density,
    /// Equal seeds give equal runs.
    pub seed: u64,
}

impl Default for Chance {
    fn default() -> Self {
        Self { update: Density::ALL, noise: Density::NONE, seed: 0 }
    }
}

impl Chance {
    /// Whether it has any effect.
    pub fn is_random(&self) -> bool {
        self.update != Density::ALL || self.has_noise()
    }

    /// Whether it flips cells.
    pub fn has_noise(&self) -> bool {
        self.noise != Density::NONE
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.update != Density::ALL {
            write!(formatter, "~update{}", self.update)?;
        }
        if self.has_noise() {
            write!(formatter, "~noise{}", self.noise)?;
        }
        write!(formatter, "~seed{}", self.seed)
    }
}

impl FromStr for Chance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let add = |chance: Self, part: &str| {
            let (name, value) = part.split_at(part.find(|symbol: char| !symbol.is_ascii_alphabetic())?);
            Some(match &*name.to_ascii_lowercase() {
                "update" => Self { update: value.parse().ok()?, ..chance },
                "noise" => Self { noise: value.parse().ok()?, ..chance },
                "seed" => Self { seed: value.trim().parse().ok()?, ..chance },
                _ => return None,
            })
        };
        let chance = text.trim_start_matches('~').split('~').map(str::trim).try_fold(Self::default(), add);
        chance.ok_or("what follows ~ is written as in B3/S23~update90%~noise0.1%~seed7")
    }
}

impl Rule {
    /// What it leaves to chance, if anything.
    pub fn chance(&self) -> Option<Chance> {
        self.0.chance
    }

    /// This rule with `chance` in place of any that it has.
    pub fn with_chance(&self, chance: Chance) -> Result<Self, RuleError> {
        if chance.has_noise() && self.states() > 2 {
            return Err(RuleError::NoiseWithStates { rule: self.without_chance().to_string() });
        }
        Ok(Self::of(self.0.family.clone(), Some(chance).filter(Chance::is_random), self.0.program.clone()))
    }

    /// The rule that a cell follows when it is updated.
    pub fn without_chance(&self) -> Self {
        if self.chance().is_some() {
            Self::of(self.0.family.clone(), None, self.0.program.clone())
        } else {
            self.clone()
        }
    }

    /// Its random choices on a grid, counted from the grid's corner.
    pub fn draws(&self, space: &Space) -> Option<Draws> {
        let Chance { update, noise, seed } = self.chance()?;
        let [update, noise] = [update, noise].map(Density::in_words);
        let (alternates, size) = (self.background_flashes(), [space.width(), space.height()]);
        Some(Draws { update, noise, seed, alternates, size, origin: [0; 2] })
    }
}
