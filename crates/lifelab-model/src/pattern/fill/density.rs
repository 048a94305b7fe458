//! The share of cells that are alive, held exactly.

use std::{fmt, str::FromStr};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// The decimal places of a percentage that are kept: enough for one cell of the largest grid.
const PLACES: u32 = 36;
const WHOLE: u128 = 100 * 10u128.pow(PLACES);

/// A Windows batch file drops a `%`, so the sign can also be spelt out.
const SIGNS: [&str; 3] = ["%", "pct", "percent"];

/// A percentage from 0 to 100. `50%`, `50.0%`, `5e1%` and `50pct` are the same value, and give the same fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u128")]
pub struct Density(u128);

/// Text that is no density.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error(
    "a density is a percentage from 0 to 100 with at most 36 decimal places, such as 30pct, 30% or 0.01%"
)]
pub struct DensityError;

/// From [`Density::units`].
impl TryFrom<u128> for Density {
    type Error = DensityError;

    fn try_from(units: u128) -> Result<Self, DensityError> {
        Self::from_units(units).ok_or(DensityError)
    }
}

impl Density {
    /// Whether `text` has a percent sign, in any of its spellings.
    pub fn has_sign(text: &str) -> bool {
        SIGNS.iter().any(|sign| text.contains(sign))
    }

    /// 0%.
    pub const NONE: Self = Self(0);

    /// 100%.
    pub const ALL: Self = Self(WHOLE);

    /// The nearest float, from 0 to 1.
    pub fn share(self) -> f64 {
        self.to_string().replace('%', "e-2").parse().expect("a percentage is a number")
    }

    /// How many of the 2^64 words it amounts to.
    pub(crate) fn in_words(self) -> u128 {
        self.scaled(64).try_into().expect("it is at most 2^64")
    }

    /// The density in units of 10^-36 percent, in which sums are exact.
    pub fn units(self) -> u128 {
        self.0
    }

    /// The density of so many [`Self::units`], unless that is above 100%.
    pub fn from_units(units: u128) -> Option<Self> {
        (units <= WHOLE).then_some(Self(units))
    }

    /// This share of `cells`, rounded up.
    pub(super) fn of(self, cells: u128) -> u128 {
        ((BigUint::from(cells) * self.0 + (WHOLE - 1)) / WHOLE).try_into().unwrap_or(cells)
    }

    pub(super) fn chance(self) -> Chance {
        Chance::ratio(self.0, WHOLE)
    }

    /// The density as a binary fraction of this many places.
    pub(super) fn scaled(self, places: u32) -> BigUint {
        (BigUint::from(self.0) << places) / WHOLE
    }
}

impl FromStr for Density {
    type Err = DensityError;

    fn from_str(text: &str) -> Result<Self, DensityError> {
        let parse = || {
            let number = SIGNS.iter().find_map(|sign| text.trim().strip_suffix(sign))?.trim_end();
            let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let digits = format!("{whole}{fraction}");
            if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
                return None;
            }
            let exponent = i64::from(exponent.parse::<i32>().ok()?);
            let significant = digits.trim_end_matches('0');
            if significant.is_empty() {
                return Some(0);
            }
            let zeros = i64::from(PLACES) + exponent + whole.len() as i64 - significant.len() as i64;
            significant.parse::<u128>().ok()?.checked_mul(10u128.checked_pow(zeros.try_into().ok()?)?)
        };
        parse().and_then(Self::from_units).ok_or(DensityError)
    }
}

impl fmt::Display for Density {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = 10u128.pow(PLACES);
        let text = format!("{}.{:0places$}", self.0 / unit, self.0 % unit, places = PLACES as usize);
        write!(formatter, "{}%", text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// A probability.
#[derive(Clone, Copy)]
pub(super) enum Chance {
    /// So many in 2^64.
    Fraction(u64),
    Certain,
}

impl Chance {
    pub fn ratio(part: u128, whole: u128) -> Self {
        u64::try_from((BigUint::from(part) << 64u8) / whole).map_or(Self::Certain, Self::Fraction)
    }

    /// Whether it is less than one in 2^`bits`.
    pub fn is_rarer_than(self, bits: u32) -> bool {
        matches!(self, Self::Fraction(fraction) if fraction.leading_zeros() >= bits)
    }
}
