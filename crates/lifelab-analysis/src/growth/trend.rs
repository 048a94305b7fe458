//! How a population was measured to grow, whatever its law.

/// Generations from the start of a run, each with its population, in order.
pub type Samples<'a> = &'a [(u64, u64)];

/// A population that rose over the last seven eighths of a run, or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trend {
    /// The length of the run.
    pub generations: u64,
    /// The last population.
    pub population: u64,
    /// The power of time that the cells gained since the start follow best: 1 for a gun, and 2 for a breeder.
    pub exponent: f64,
    /// Whether every count is within a quarter of what that power gives.
    pub is_steady: bool,
}

impl Trend {
    /// `None` unless the population has clearly risen.
    pub(crate) fn of(samples: Samples) -> Option<Self> {
        let (&(_, start), &to) = (samples.first()?, samples.last()?);
        let late =
            &samples[samples.iter().rposition(|&(time, _)| time <= to.0 / 8).filter(|&index| index > 0)?..];
        let gains = late
            .iter()
            .filter(|sample| sample.1 > start)
            .map(|&(time, cells)| [time, cells - start].map(|value| (value as f64).ln()));
        let points = Vec::from_iter(gains);
        (points.len() >= 3.max(late.len() * 3 / 4) && to.1 > late[0].1 + late[0].1 / 4).then_some(())?;
        let [time, gain] =
            [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
        let moment = |axis: usize, mean: f64| {
            points.iter().map(|point| (point[0] - time) * (point[axis] - mean)).sum::<f64>()
        };
        let exponent = moment(1, gain) / moment(0, time);
        let is_steady =
            points.iter().all(|point| (point[1] - gain - exponent * (point[0] - time)).abs() < 0.25);
        Some(Self { generations: to.0, population: to.1, exponent, is_steady })
    }
}

/// If some populations, at least four, rise along a parabola: its slope in the later part, as a multiple of that in the earlier.
/// They may miss it by a `share` of their rise, and by `slack` cells.
pub fn smooth_rise(samples: Samples, share: f64, slack: f64) -> Option<f64> {
    (samples.len() >= 4).then_some(())?;
    let point = |index: usize| (samples[index].0 as f64, samples[index].1 as f64);
    let [a, b, c] = [0, samples.len() / 2, samples.len() - 1].map(point);
    let [early, late] = [(a, b), (b, c)].map(|(from, to)| (to.1 - from.1) / (to.0 - from.0));
    let curve = |time: f64| a.1 + (time - a.0) * (early + (time - b.0) * (late - early) / (c.0 - a.0));
    let is_close = |(time, cells): (f64, f64)| (curve(time) - cells).abs() <= share * (c.1 - a.1) + slack;
    (early > 0.0 && late > 0.0 && (0..samples.len()).map(point).all(is_close)).then_some(late / early)
}
