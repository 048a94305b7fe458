//! The two-state rules that only count their usual neighbours, as sets of counts.

use super::{
    Rule, RuleError,
    near::{COUNTS, Neighbourhood},
};
use crate::Lattice;

/// A birth/survival rule over all the cells that touch a square, a hexagon or a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CountedRule {
    /// The shape of a cell.
    pub lattice: Lattice,
    /// Bit n is set if a dead cell with n live neighbours is born.
    pub birth: u16,
    /// Bit n is set if a live cell with n live neighbours survives.
    pub survival: u16,
}

impl CountedRule {
    /// The counts of `rule`, if it is written as such a rule.
    pub fn of(rule: &Rule) -> Option<Self> {
        let text = rule.to_string();
        let (birth, survival) = text.strip_prefix('B')?.trim_end_matches(['H', 'L']).split_once("/S")?;
        let set =
            |symbols: &str| symbols.chars().try_fold(0, |set, symbol| Some(set | 1 << COUNTS.find(symbol)?));
        Some(Self { lattice: rule.lattice(), birth: set(birth)?, survival: set(survival)? })
    }

    /// The same rule, to run.
    pub fn rule(self) -> Rule {
        let accepts = [self.birth, self.survival].map(|set| move |count: i64| set >> count & 1 == 1);
        Neighbourhood::usual(self.lattice).rule_string(accepts, 2).parse().expect("counts make a rule")
    }

    /// How many neighbours a cell has.
    pub fn neighbours(lattice: Lattice) -> u32 {
        Neighbourhood::usual(lattice).cells.len() as u32
    }
}

impl Rule {
    /// Every rule that has all the counts of this one and none that `last` lacks, if there are at most `most`.
    pub fn range_to(&self, last: &Self, most: usize) -> Result<Vec<Self>, RuleError> {
        let counts = |rule: CountedRule| u32::from(rule.birth) << 16 | u32::from(rule.survival);
        let ends = CountedRule::of(self).zip(CountedRule::of(last));
        let Some((first, last)) =
            ends.filter(|&(first, last)| first.lattice == last.lattice && counts(first) & !counts(last) == 0)
        else {
            let reason = "a range goes from one birth/survival rule to another that has all of its counts";
            return Err(RuleError::Recipe(format!("{reason}, as in B3/S23..B368/S238")));
        };
        let free = counts(last) & !counts(first);
        if 1 << free.count_ones() > most {
            return Err(RuleError::Recipe(format!("this range has more than {most} rules")));
        }
        let subsets = std::iter::successors(Some(0), |&subset: &u32| {
            (subset != free).then(|| subset.wrapping_sub(free) & free)
        });
        let with = |added: u32| CountedRule {
            birth: first.birth | (added >> 16) as u16,
            survival: first.survival | added as u16,
            ..first
        };
        Ok(subsets.map(|added| with(added).rule()).collect())
    }
}
