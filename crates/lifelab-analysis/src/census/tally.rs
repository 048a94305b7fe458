//! What a census has found. Adding two tallies does not depend on their order, so threads cannot change one.

use std::{cmp::Reverse, collections::BTreeMap};

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    /// The count and the first soup of each apgcode, and of each [`Fate`](super::Fate).
    pub counts: BTreeMap<String, (u64, u64)>,
    /// The soups that were seen to have settled latest, with that generation, latest first.
    pub slowest: Vec<(Reverse<u64>, u64)>,
}

impl Tally {
    /// A soup whose ship takes long to leave is seen to have settled late, and so can crowd out those that lived longer.
    pub const SLOWEST: usize = 1024;

    pub fn add(&mut self, label: &str, count: u64, first: u64) {
        let entry = self.counts.entry(label.to_owned()).or_insert((0, first));
        *entry = (entry.0.saturating_add(count), entry.1.min(first));
    }

    pub fn note_time(&mut self, time: u64, soup: u64) {
        let entry = (Reverse(time), soup);
        if self.slowest.get(Self::SLOWEST - 1).is_none_or(|last| entry < *last) {
            self.slowest.insert(self.slowest.partition_point(|other| *other < entry), entry);
            self.slowest.truncate(Self::SLOWEST);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        other.counts.iter().for_each(|(label, &(count, first))| self.add(label, count, first));
        other.slowest.into_iter().for_each(|(Reverse(time), soup)| self.note_time(time, soup));
    }

    /// Its lines in a checkpoint.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let counts =
            self.counts.iter().map(|(label, (count, first))| format!("count {label} {count} {first}"));
        counts.chain(self.slowest.iter().map(|(Reverse(time), soup)| format!("slow {time} {soup}")))
    }

    /// The tally that has these [lines](Self::lines).
    pub fn from_lines(lines: &[String]) -> Option<Self> {
        let mut tally = Self::default();
        for line in lines {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["count", label, count, first] => tally.add(label, count.parse().ok()?, first.parse().ok()?),
                ["slow", time, soup] => tally.note_time(time.parse().ok()?, soup.parse().ok()?),
                _ => return None,
            }
        }
        // No search comes near this total, and a larger one could overflow.
        let total: u128 = tally.counts.values().map(|&(count, _)| u128::from(count)).sum();
        (total <= 1 << 63).then_some(tally)
    }
}
