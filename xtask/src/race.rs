//! Timing several programs on one job.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::{Bench, process::Sample};

/// A short race is repeated until it has taken this long for each required repeat.
const LEAST_TIME: Duration = Duration::from_millis(200);

/// A way to do the job once, or `None` for a peer that is absent.
pub type Contender<'a> = Option<&'a dyn Fn() -> Result<Sample>>;

/// Each contender's fastest run. They take turns, so that a slow spell of the machine hits all alike.
pub fn race<const N: usize>(bench: &Bench, contenders: [Contender<'_>; N]) -> Result<[Option<Sample>; N]> {
    let mut best = [const { None::<Sample> }; N];
    let (clock, mut rounds) = (Instant::now(), 0);
    while rounds < bench.settings.repeats() || clock.elapsed() < LEAST_TIME * bench.settings.repeats() as u32
    {
        for (contender, best) in contenders.iter().zip(&mut best) {
            let Some(sample) = contender.map(|run| run()).transpose()? else { continue };
            agree([best.as_ref(), Some(&sample)])?;
            if best.as_ref().is_none_or(|best| sample.seconds < best.seconds) {
                *best = Some(sample);
            }
        }
        rounds += 1;
    }
    Ok(best)
}

/// Fails unless all samples that have a population have the same one, and returns it.
pub fn agree<'a>(samples: impl IntoIterator<Item = Option<&'a Sample>>) -> Result<Option<&'a str>> {
    let populations: Vec<&str> =
        samples.into_iter().filter_map(|sample| sample?.population.as_deref()).collect();
    ensure!(populations.windows(2).all(|pair| pair[0] == pair[1]), "the populations differ: {populations:?}");
    Ok(populations.first().copied())
}

/// The time of a sample, if there is one.
pub fn seconds(sample: &Option<Sample>) -> Option<f64> {
    sample.as_ref().map(|sample| sample.seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn populations_that_differ_are_an_error() {
        let [five, six, silent] = [Some("5"), Some("6"), None].map(|population| Sample {
            seconds: 1.0,
            population: population.map(String::from),
            peak_bytes: 0,
        });
        assert_eq!(agree([Some(&five), None, Some(&silent), Some(&five)]).unwrap(), Some("5"));
        assert!(agree([Some(&five), Some(&silent), Some(&six)]).is_err());
    }
}
