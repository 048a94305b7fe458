//! Quantiles, means and their 95% confidence intervals.

use num_traits::AsPrimitive;
use serde::{Serialize, Serializer};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// What an interval leaves out on each side.
const TAIL: f64 = 0.025;

/// The normal deviate that leaves that out.
const DEVIATE: f64 = 1.959_963_984_540_054;

/// The ends of a 95% confidence interval, as far as the data give them.
pub type Interval = [Option<f64>; 2];

/// A description of a sample. A figure is `None` if there are too few values, or it depends on a censored one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Statistics {
    /// The minimum, lower quartile, median, upper quartile and maximum, interpolated as R and NumPy do.
    #[serde(flatten, serialize_with = "by_name")]
    pub quantiles: [Option<f64>; 5],
    /// Two of the values, chosen by the binomial distribution, so that no shape is assumed.
    pub median_interval: Interval,
    /// The mean.
    pub mean: Option<f64>,
    /// Student's interval.
    pub mean_interval: Interval,
}

fn by_name<S: Serializer>(quantiles: &[Option<f64>; 5], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(["min", "q1", "median", "q3", "max"].into_iter().zip(quantiles))
}

impl Statistics {
    /// Describes values, each with how often it occurs, and `censored` more that are higher than all of them.
    pub fn of<T: AsPrimitive<f64>>(counts: impl IntoIterator<Item = (T, u64)>, censored: u64) -> Self {
        let mut counts: Vec<_> = counts.into_iter().map(|(value, count)| (value.as_(), count)).collect();
        counts.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        let size = counts.iter().map(|(_, count)| count).sum::<u64>() + censored;
        let ranked = |rank: u64| {
            let mut passed = 0;
            let reaches = |(_, count): &&(f64, u64)| {
                passed += count;
                passed > rank
            };
            counts.iter().find(reaches).map(|&(value, _)| value)
        };
        let quantile = |share: f64| {
            let place = share * size.checked_sub(1)? as f64;
            let (below, above) = (ranked(place.floor() as u64)?, ranked(place.ceil() as u64)?);
            Some(below + place.fract() * (above - below))
        };
        let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
            counts.iter().map(|&(value, count)| term(value) * count as f64).sum()
        };
        let mean = (size > 0 && censored == 0).then(|| sum(&|value| value) / size as f64);
        let margin = mean.filter(|_| size > 1).map(|mean| {
            let freedom = (size - 1) as f64;
            student(freedom) * (sum(&|value| (value - mean).powi(2)) / freedom / size as f64).sqrt()
        });
        let outside = ranks_outside_median_interval(size);
        let median_interval = [outside, outside.map(|outside| size - 1 - outside)].map(|rank| ranked(rank?));
        let mean_interval = [-1.0, 1.0].map(|side| Some(mean? + side * margin?));
        Self { quantiles: [0.0, 0.25, 0.5, 0.75, 1.0].map(quantile), median_interval, mean, mean_interval }
    }

    /// Describes measured values.
    pub fn of_values(values: &[f64]) -> Self {
        Self::of(values.iter().map(|&value| (value, 1)), 0)
    }
}

/// The greatest k for which so many tosses give at most k heads with a chance below [`TAIL`].
fn ranks_outside_median_interval(tosses: u64) -> Option<u64> {
    // Chances relative to that of the middle count, from there down, for as long as they matter.
    let next = |&(heads, weight): &(u64, f64)| {
        (heads > 0 && weight > 1e-20)
            .then(|| (heads - 1, weight * heads as f64 / (tosses - heads + 1) as f64))
    };
    let lower: Vec<_> = std::iter::successors(Some((tosses / 2, 1.0)), next).collect();
    let mut at_most: f64 = lower.iter().map(|(_, weight)| weight).sum();
    let whole = 2.0 * at_most - if tosses.is_multiple_of(2) { 1.0 } else { 0.0 };
    lower.into_iter().find_map(|(heads, weight)| {
        let is_rare = at_most < TAIL * whole;
        at_most -= weight;
        is_rare.then_some(heads)
    })
}

/// The quantile of Student's distribution at which a 95% interval ends.
pub fn student(freedom: f64) -> f64 {
    // Here the first term of the expansion about the normal is right to seven digits, and quicker.
    if freedom > 10_000.0 {
        return DEVIATE + (DEVIATE.powi(3) + DEVIATE) / (4.0 * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).expect("there is some freedom").inverse_cdf(1.0 - TAIL)
}

/// Wilson's score interval for a proportion.
pub(super) fn wilson(successes: u64, trials: u64) -> Interval {
    let (hits, size, square) = (successes as f64, trials as f64, DEVIATE * DEVIATE);
    let margin = DEVIATE * (hits * (size - hits) / size + square / 4.0).sqrt();
    let end = |side: f64| (hits + square / 2.0 + side * margin) / (size + square);
    let ends =
        [if successes == 0 { 0.0 } else { end(-1.0) }, if successes == trials { 1.0 } else { end(1.0) }];
    ends.map(|end| (trials > 0).then_some(end))
}
