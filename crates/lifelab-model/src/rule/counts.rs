//! Sets of neighbour counts, which may run into the millions.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use super::error::quoted;

/// A set of neighbour counts. It reads and prints as in `2,4-6`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(Vec<RangeInclusive<i64>>);

impl Counts {
    /// The runs of consecutive counts, ascending and apart.
    pub fn runs(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    /// Whether `count` is in the set.
    pub fn contains(&self, count: i64) -> bool {
        self.0.get(self.0.partition_point(|run| *run.end() < count)).is_some_and(|run| run.contains(&count))
    }

    /// Every number that is not in the set, negative ones included.
    pub(super) fn complement(&self) -> Self {
        let starts = [i64::MIN + 1].into_iter().chain(self.0.iter().map(|run| run.end() + 1));
        let ends = self.0.iter().map(|run| run.start() - 1).chain([i64::MAX]);
        starts.zip(ends).map(|(start, end)| start..=end).collect()
    }

    /// Those from `lowest` to `highest`.
    pub(super) fn within(&self, lowest: i64, highest: i64) -> Self {
        self.0.iter().map(|run| lowest.max(*run.start())..=highest.min(*run.end())).collect()
    }

    /// The highest count, unless there is none.
    pub fn highest(&self) -> Option<i64> {
        self.0.last().map(|run| *run.end())
    }
}

impl FromIterator<RangeInclusive<i64>> for Counts {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<i64>>>(runs: I) -> Self {
        let mut runs: Vec<_> = runs.into_iter().filter(|run| !run.is_empty()).collect();
        runs.sort_by_key(|run| *run.start());
        runs.dedup_by(|later, earlier| {
            let touch = later.start() - 1 <= *earlier.end();
            if touch {
                *earlier = *earlier.start()..=*earlier.end().max(later.end());
            }
            touch
        });
        Self(runs)
    }
}

impl FromIterator<i64> for Counts {
    fn from_iter<I: IntoIterator<Item = i64>>(counts: I) -> Self {
        counts.into_iter().map(|count| count..=count).collect()
    }
}

impl FromStr for Counts {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let run = |item: &str| {
            let (low, high) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
            let reason = match (low.trim().parse::<u32>(), high.trim().parse::<u32>()) {
                (Ok(low), Ok(high)) if low <= high => return Ok(i64::from(low)..=high.into()),
                (Ok(_), Ok(_)) => {
                    format!("the counts {} run backward; put the lower one first", quoted(item))
                }
                _ => format!("{} is not a count such as 3, or a run of counts such as 3-5", quoted(item)),
            };
            Err(reason)
        };
        text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(run).collect()
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelling = |run: &RangeInclusive<i64>| match (run.start(), run.end()) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low}-{high}"),
        };
        formatter.write_str(&self.0.iter().map(spelling).collect::<Vec<_>>().join(","))
    }
}
