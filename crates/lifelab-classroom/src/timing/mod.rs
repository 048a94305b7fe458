//! Timing methods against each other, and saying what the timings show.
//!
//! [`Timings`] come from a [`Timer`] of engines, or from a table that was made elsewhere.
//!
//! ```
//! use lifelab_classroom::timing::{TableOptions, Timings};
//!
//! let table = "loop,vector\n0.56,0.52\n0.57,0.53\n0.58,0.51\n";
//! let (timings, _notes) = Timings::read(table.as_bytes(), "times", &TableOptions::default())?;
//! assert_eq!(timings.cases[0].winner().unwrap().method, "vector");
//! # Ok::<(), lifelab_classroom::timing::TableError>(())
//! ```

mod figure;
mod mann_whitney;
mod table;
mod timer;
mod welch;

pub use mann_whitney::MannWhitney;
pub use table::{Note, TableError, TableOptions, Unit};
pub use timer::{Measurement, Method, Starts, Timer, TimerError};
pub use welch::Welch;

use lifelab_analysis::batch::Statistics;

/// A test tells two methods apart if its p is below this.
const SIGNIFICANCE: f64 = 0.05;

/// The times of some methods, on one case or on several sizes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timings {
    /// What the sizes measure, such as `cells`.
    pub size_name: String,
    /// In the order in which they were first met.
    pub cases: Vec<Case>,
}

/// How large a case is.
#[derive(Clone, Debug, PartialEq)]
pub struct Size {
    /// As people write it, such as `30×30`.
    pub label: String,
    /// As a number, such as 900.
    pub value: f64,
}

/// The times of each method on one job.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Its size, if that is known.
    pub size: Option<Size>,
    /// In the order in which they were first met.
    pub samples: Vec<Sample>,
}

/// The times of one method on one job.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// Its name.
    pub method: String,
    /// One for each replicate. There is at least one.
    pub seconds: Vec<f64>,
}

/// Two methods, side by side.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    /// The one that is listed first.
    pub first: &'a Sample,
    /// The other.
    pub second: &'a Sample,
    /// The test of the first mean minus the second, if the times allow one.
    pub test: Option<Welch>,
    /// The test of the order of the runs, if there are enough of them.
    pub ranks: Option<MannWhitney>,
}

/// Why neither of two methods is shown to be the faster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt<'a> {
    /// The clock was too coarse to time this method.
    MostlyZero(&'a Sample),
    /// A method has only one run.
    OneRun,
    /// There are few runs, and their times never vary.
    NoScatter,
    /// Chance could give the difference, with this p.
    Chance(f64),
}

impl Size {
    /// That of a grid, in cells.
    pub fn of_grid(width: u64, height: u64) -> Self {
        Self { label: format!("{width}×{height}"), value: width as f64 * height as f64 }
    }
}

impl Timings {
    /// Adds the time of one replicate.
    pub fn record(&mut self, size: Option<&Size>, method: &str, seconds: f64) {
        let index = self.cases.iter().rposition(|case| case.size.as_ref() == size).unwrap_or_else(|| {
            self.cases.push(Case { size: size.cloned(), samples: Vec::new() });
            self.cases.len() - 1
        });
        let samples = &mut self.cases[index].samples;
        match samples.iter_mut().find(|sample| sample.method == method) {
            Some(sample) => sample.seconds.push(seconds),
            None => samples.push(Sample { method: method.to_owned(), seconds: vec![seconds] }),
        }
    }

    /// The timings of several named tables together. Methods that share a name are told apart by their table's.
    pub fn joined(tables: &[(String, Self)]) -> Self {
        let mut all = Self::default();
        for (name, table) in tables {
            all.size_name = std::mem::take(&mut all.size_name).max(table.size_name.clone());
            for case in &table.cases {
                for Sample { method, seconds } in &case.samples {
                    let holders = tables.iter().filter(|(_, other)| other.methods().contains(&&**method));
                    let method = if holders.count() > 1 { &format!("{name}: {method}") } else { method };
                    seconds.iter().for_each(|&time| all.record(case.size.as_ref(), method, time));
                }
            }
        }
        all
    }

    /// The name of every method.
    pub fn methods(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for sample in self.cases.iter().flat_map(|case| &case.samples) {
            if !names.contains(&&*sample.method) {
                names.push(&*sample.method);
            }
        }
        names
    }

    /// A method's times at each size that it has, from the smallest.
    pub fn by_size(&self, method: &str) -> Vec<(f64, &Sample)> {
        let times =
            self.cases.iter().filter_map(|case| Some((case.size.as_ref()?.value, case.sample(method)?)));
        let mut times: Vec<_> = times.collect();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        times
    }

    /// The power of the size that a method's median time follows: the slope of its line in a log-log plot.
    /// It is fitted to the larger half of the sizes, since fixed costs bend the line at the others.
    pub fn growth(&self, method: &str) -> Option<f64> {
        let points = self.by_size(method).into_iter().map(|(size, sample)| (size.ln(), sample.median().ln()));
        let points: Vec<_> = points.filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        let points = &points[(points.len() / 2).min(points.len().checked_sub(2)?)..];
        let middle = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
        let spread: f64 = points.iter().map(|(x, _)| (x - middle).powi(2)).sum();
        (spread > 1e-12).then(|| points.iter().map(|(x, y)| (x - middle) * y).sum::<f64>() / spread)
    }
}

impl Case {
    /// The times of the method of this name.
    pub fn sample(&self, method: &str) -> Option<&Sample> {
        self.samples.iter().find(|sample| sample.method == method)
    }

    /// How many times as fast as the first method `sample` is, by their means, unless the clock missed either.
    pub fn speed_up(&self, sample: &Sample) -> Option<f64> {
        let first = &self.samples[0];
        (!first.is_mostly_zero() && !sample.is_mostly_zero()).then(|| first.mean() / sample.mean())
    }

    /// Every pair of methods.
    pub fn comparisons(&self) -> impl Iterator<Item = Comparison<'_>> {
        let count = self.samples.len();
        (0..count).flat_map(move |first| (first + 1..count).map(move |second| self.compare(first, second)))
    }

    /// Each method compared with the next slower one, in the order of their medians.
    pub fn adjacent_pairs(&self) -> Vec<Comparison<'_>> {
        self.ranking().windows(2).map(|pair| self.compare(pair[0], pair[1])).collect()
    }

    /// The method that is shown to be faster than each of the others, if there are others.
    pub fn winner(&self) -> Option<&Sample> {
        match self.possibly_fastest()[..] {
            [only] if self.samples.len() > 1 => Some(only),
            _ => None,
        }
    }

    /// The method that seems fastest, and those that it is not shown to beat.
    pub fn possibly_fastest(&self) -> Vec<&Sample> {
        let ranking = self.ranking();
        let beats = |one: usize, other: usize| {
            let verdict = self.compare(one, other).verdict();
            verdict.is_ok_and(|(faster, _)| std::ptr::eq(faster, &self.samples[one]))
        };
        // Equal medians can hide a difference that the test finds.
        let best = ranking.iter().copied().reduce(|best, next| if beats(next, best) { next } else { best });
        let is_unbeaten = |&&index: &&usize| best.is_some_and(|best| best == index || !beats(best, index));
        ranking.iter().filter(is_unbeaten).map(|&index| &self.samples[index]).collect()
    }

    fn ranking(&self) -> Vec<usize> {
        let times: Vec<_> = self.samples.iter().map(|sample| (sample.median(), sample.mean())).collect();
        let mut order: Vec<usize> = (0..times.len()).collect();
        order.sort_by(|&a, &b| times[a].0.total_cmp(&times[b].0).then(times[a].1.total_cmp(&times[b].1)));
        order
    }

    fn compare(&self, one: usize, other: usize) -> Comparison<'_> {
        let (first, second) = (&self.samples[one.min(other)], &self.samples[one.max(other)]);
        let (one, other) = (&first.seconds, &second.seconds);
        Comparison { first, second, test: Welch::test(one, other), ranks: MannWhitney::test(one, other) }
    }
}

impl Sample {
    /// The mean time.
    pub fn mean(&self) -> f64 {
        welch::mean(&self.seconds)
    }

    /// The median time.
    pub fn median(&self) -> f64 {
        self.quantiles()[2]
    }

    /// Whether over half of the times are 0, as they are when runs are shorter than a tick of the clock.
    pub fn is_mostly_zero(&self) -> bool {
        2 * self.seconds.iter().filter(|&&time| time == 0.0).count() > self.seconds.len()
    }

    /// The minimum, lower quartile, median, upper quartile and maximum, as R's `quantile` gives them.
    pub fn quantiles(&self) -> [f64; 5] {
        Statistics::of_values(&self.seconds).quantiles.map(|quantile| quantile.unwrap_or(f64::NAN))
    }
}

impl<'a> Comparison<'a> {
    /// The faster and the slower method, or why they cannot be told apart.
    ///
    /// The order of the runs decides. Where they are too few for that, Welch's test does.
    pub fn verdict(&self) -> Result<(&'a Sample, &'a Sample), Doubt<'a>> {
        let Self { first, second, test, ranks } = *self;
        if let Some(untimed) = [first, second].into_iter().find(|sample| sample.is_mostly_zero()) {
            return Err(Doubt::MostlyZero(untimed));
        }
        let (p, first_is_faster) = match (ranks, test) {
            (Some(ranks), _) => (ranks.p, 2.0 * ranks.u < ranks.pairs),
            (None, Some(test)) => (test.p, test.difference < 0.0),
            _ if first.seconds.len().min(second.seconds.len()) < 2 => return Err(Doubt::OneRun),
            _ => return Err(Doubt::NoScatter),
        };
        match p < SIGNIFICANCE {
            true if first_is_faster => Ok((first, second)),
            true => Ok((second, first)),
            false => Err(Doubt::Chance(p)),
        }
    }
}
