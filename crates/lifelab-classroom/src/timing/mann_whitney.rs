//! The Mann-Whitney test: whether one sample's values tend to be lower than another's.
//!
//! It looks only at the order of the values, so one run that was held up counts no more than any other slow run.

use statrs::distribution::{ContinuousCDF, Normal};

use super::SIGNIFICANCE;

/// With fewer values than this in each sample, p is exact, as in R.
const EXACT_BELOW: usize = 50;

/// The two-sided test that R's `wilcox.test(first, second)` makes. For small samples p is exact even if values
/// are tied, where R 4.2 approximates it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MannWhitney {
    /// The number of pairs in which the first sample's value is the greater, with a half for each tie. R calls it W.
    pub u: f64,
    /// The number of pairs of one value from each sample.
    pub pairs: f64,
    /// The chance of so uneven a split of the pairs if both samples come from one distribution.
    pub p: f64,
}

/// How many values of each sample are equal to some value.
type Tie = [usize; 2];

impl MannWhitney {
    /// The test, unless the samples are too small for any order of them to be significant, as with 3 values each.
    pub fn test(first: &[f64], second: &[f64]) -> Option<Self> {
        let sizes = [first.len(), second.len()];
        let (fewer, more) = (sizes[0].min(sizes[1]), sizes[0].max(sizes[1]));
        let orders = (1..=fewer).fold(1.0, |orders, chosen| orders * (more + chosen) as f64 / chosen as f64);
        if fewer < 2 || 2.0 / orders >= SIGNIFICANCE {
            return None;
        }
        let ties = ties(first, second);
        let (mut u, mut lower) = (0.0, 0.0);
        for &[ours, theirs] in &ties {
            u += ours as f64 * (lower + theirs as f64 / 2.0);
            lower += theirs as f64;
        }
        let pairs = fewer as f64 * more as f64;
        // The upper tail of one sample's U is the lower tail of the other's.
        let (least, sizes) = if 2.0 * u <= pairs { (u, sizes) } else { (pairs - u, [sizes[1], sizes[0]]) };
        let tail = if more < EXACT_BELOW {
            exact_tail(&ties, sizes[0], least) / orders
        } else {
            normal_tail(&ties, sizes, least)
        };
        Some(Self { u, pairs, p: (2.0 * tail).min(1.0) })
    }
}

/// The groups of equal values, from the lowest.
fn ties(first: &[f64], second: &[f64]) -> Vec<Tie> {
    let mut pooled: Vec<_> =
        first.iter().map(|&value| (value, true)).chain(second.iter().map(|&value| (value, false))).collect();
    pooled.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = |group: &[(f64, bool)]| {
        [true, false].map(|side| group.iter().filter(|value| value.1 == side).count())
    };
    pooled.chunk_by(|a, b| a.0 == b.0).map(count).collect()
}

/// The number of ways to choose `size` of the values as a sample whose U is at most `u`.
fn exact_tail(ties: &[Tie], size: usize, u: f64) -> f64 {
    let most = (2.0 * u) as usize;
    // By how many are chosen from the values so far, and by twice their U, which is a whole number.
    let mut ways = vec![vec![0.0; most + 1]; size + 1];
    ways[0][0] = 1.0;
    let mut passed = 0;
    for tied in ties.iter().map(|[ours, theirs]| ours + theirs) {
        for chosen in (0..size.min(passed + 1)).rev() {
            let (before, after) = ways.split_at_mut(chosen + 1);
            let mut choices = 1.0;
            for (taken, after) in (1..=tied).zip(after) {
                choices *= (tied + 1 - taken) as f64 / taken as f64;
                let gain = taken * (2 * (passed - chosen) + tied - taken);
                let sums = after.iter_mut().skip(gain).zip(&before[chosen]);
                sums.for_each(|(sum, ways)| *sum += choices * ways);
            }
        }
        passed += tied;
    }
    ways[size].iter().sum()
}

/// The chance of a U of at most `u`, by the normal approximation with R's corrections for ties and continuity.
fn normal_tail(ties: &[Tie], sizes: [usize; 2], u: f64) -> f64 {
    let [one, other] = sizes.map(|size| size as f64);
    let all = one + other;
    let tied = ties.iter().map(|[ours, theirs]| (ours + theirs) as f64).map(|tied| tied.powi(3) - tied);
    let variance = one * other / 12.0 * (all + 1.0 - tied.sum::<f64>() / (all * (all - 1.0)));
    let shortfall = one * other / 2.0 - u - 0.5;
    if shortfall > 0.0 { Normal::standard().sf(shortfall / variance.sqrt()) } else { 0.5 }
}
