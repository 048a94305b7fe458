//! Welch's t-test: whether two samples' means differ by more than their scatter accounts for.

use lifelab_analysis::batch::student;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The two-sided test that R's `t.test(first, second)` makes. It does not assume equal variances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Welch {
    /// The first mean minus the second.
    pub difference: f64,
    /// That difference, in units of its standard error.
    pub t: f64,
    /// The degrees of freedom, by Welch and Satterthwaite's formula.
    pub freedom: f64,
    /// The chance of so large a difference if the true means are equal.
    pub p: f64,
    /// The 95% confidence interval of the difference.
    pub interval: [f64; 2],
}

impl Welch {
    /// The test, unless a sample has fewer than two values or neither has any scatter.
    pub fn test(first: &[f64], second: &[f64]) -> Option<Self> {
        if first.len().min(second.len()) < 2 {
            return None;
        }
        // The variance of each sample's mean, and its degrees of freedom.
        let [(one, one_freedom), (other, other_freedom)] = [first, second].map(|sample| {
            let (size, mean) = (sample.len() as f64, mean(sample));
            let squares: f64 = sample.iter().map(|value| (value - mean).powi(2)).sum();
            (squares / (size - 1.0) / size, size - 1.0)
        });
        let (means, error) = ([first, second].map(mean), (one + other).sqrt());
        // Equal values still scatter by the rounding of their mean.
        if error <= 1e-12 * means[0].abs().max(means[1].abs()) {
            return None;
        }
        let share = one / (one + other);
        let freedom = 1.0 / (share.powi(2) / one_freedom + (1.0 - share).powi(2) / other_freedom);
        let difference = means[0] - means[1];
        let t = difference / error;
        let p = 2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t.abs());
        let margin = student(freedom) * error;
        Some(Self { difference, t, freedom, p, interval: [difference - margin, difference + margin] })
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
