//! Laws that give a population in every generation.
//!
//! Take the difference between each population and the one a *lag* earlier. If the lag is a multiple of the periods of a gun's
//! products, each old product cancels, and what is left has the period of the gun. A second difference, with that lag, leaves
//! nothing. A breeder needs a third. Finding two short lags takes far fewer generations than finding their common multiple.

use num_bigint::{BigInt, BigUint};
use num_integer::lcm;

use crate::divisors::divisors;

/// A population that is a polynomial in time, if it is only looked at once a period.
pub struct Law {
    /// The first populations, from which the rest follow.
    populations: Vec<i64>,
    /// The shortest comes first.
    lags: Vec<usize>,
}

impl Law {
    /// The longest period of a product, unless that is also the source's.
    const LONGEST_SHORT_LAG: usize = 512;
    /// A law must hold for this many populations beyond those that it is made from.
    const EVIDENCE: usize = 128;
    /// The least period of a law is only looked for among the divisors of one up to this long.
    const LONGEST_REDUCED: usize = 1 << 16;

    /// The laws that these populations rise by, linear ones first and shortest first.
    pub fn all_fitting(populations: &[i64]) -> impl Iterator<Item = Self> {
        let room = populations.len().saturating_sub(Self::EVIDENCE);
        let with_repeats = move |repeats: usize| {
            (1..room / repeats).filter_map(move |long| {
                // A quiet stretch fits any law, so the evidence must show a change.
                let rises =
                    populations[long..].iter().zip(populations).any(|(later, earlier)| later > earlier);
                let mut shorts = (1..long.min(Self::LONGEST_SHORT_LAG + 1))
                    .chain([long])
                    .take_while(|short| rises && short + repeats * long <= room);
                let short = shorts.find(|&short| vanishes(populations, &[short, long, long][..=repeats]))?;
                let lags = [short, long, long][..=repeats].to_vec();
                Some(Self { populations: populations[..lags.iter().sum()].to_vec(), lags })
            })
        };
        with_repeats(1).chain(with_repeats(2))
    }

    /// What the period of the source may be, shortest first, if the law is linear. It need not be the population's: mirrored
    /// halves of a cycle have the same population.
    pub fn source_periods(&self) -> Vec<u64> {
        let &[_, long] = &self.lags[..] else { return Vec::new() };
        (1..=4).map(|times| times * long as u64).collect()
    }

    fn period(&self) -> usize {
        self.lags.iter().copied().fold(1, lcm)
    }

    /// The first so many populations, or more. Those of a false law may wrap.
    fn extended(&self, len: usize) -> Vec<i64> {
        let (mut all, known) = (self.populations.clone(), self.populations.len());
        while all.len() < len {
            all.push(0);
            let time = all.len() - 1;
            all[time] = difference(&all, &self.lags, time - known).wrapping_neg();
        }
        all
    }

    /// The population so many generations after the first.
    pub fn after(&self, generations: &BigUint) -> BigInt {
        let period = self.period();
        if let Some(time) = usize::try_from(generations).ok().filter(|&time| time < 3 * period) {
            return self.extended(time + 1)[time].into();
        }
        let (laps, phase) =
            (BigInt::from(generations / period), usize::try_from(generations % period).unwrap_or(0));
        let all = self.extended(phase + 2 * period + 1);
        let difference = |order: usize| difference(&all, &[period; 2][..order], phase);
        &laps * (&laps - 1) / 2 * difference(2) + laps * difference(1) + difference(0)
    }

    /// The least period, and the mean gain in one unless that grows too.
    pub fn least_period(&self) -> (u64, Option<f64>) {
        let (common, order) = (self.period(), self.lags.len());
        let all = self.extended((order + 1) * common);
        let shorter = if common <= Self::LONGEST_REDUCED { divisors(common as u64) } else { Vec::new() };
        let period = shorter
            .into_iter()
            .rfind(|&period| vanishes(&all, &[period as usize; 3][..order]))
            .map_or(common, |period| period as usize);
        let gain =
            (0..period).map(|time| difference(&all, &[period], time)).sum::<i64>() as f64 / period as f64;
        (period as u64, vanishes(&all, &[period; 2]).then_some(gain))
    }

    /// Whether the population rises without bound.
    pub fn grows(&self) -> bool {
        let [now, later] =
            [1u64 << 40, 1 << 41].map(|laps| self.after(&(BigUint::from(laps) * self.period())));
        later > now
    }
}

/// Whether populations, taken at equal intervals, rise by a linear or quadratic law that is seen for several whole periods.
pub fn grows_steadily(populations: &[i64]) -> bool {
    let period = |order: usize| {
        (1..=populations.len() / (order + 2)).find(|&period| vanishes(populations, &[period; 3][..order]))
    };
    period(2).or_else(|| period(3)).is_some_and(|period| populations[period] > populations[0])
}

/// The difference from `time` on, taken once with each of up to three lags.
#[inline(always)]
fn difference(populations: &[i64], lags: &[usize], time: usize) -> i64 {
    let once = |lag: usize, time: usize| populations[time + lag].wrapping_sub(populations[time]);
    let twice =
        |first: usize, second: usize, time: usize| once(first, time + second).wrapping_sub(once(first, time));
    match *lags {
        [] => populations[time],
        [lag] => once(lag, time),
        [first, second] => twice(first, second, time),
        [first, second, third, ..] => {
            twice(first, second, time + third).wrapping_sub(twice(first, second, time))
        }
    }
}

#[inline(always)]
fn vanishes(populations: &[i64], lags: &[usize]) -> bool {
    (0..populations.len() - lags.iter().sum::<usize>()).all(|time| difference(populations, lags, time) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_short_lags_give_a_law_with_a_long_period() {
        // A source of period 97 makes a product of period 7 in each of its periods.
        let products = |time: i64| (0..time / 97).map(move |made| 10 + (time - 97 * made) % 7);
        let population = |time: i64| (time % 97).pow(2) % 31 + products(time).sum::<i64>();
        let law = Law::all_fitting(&Vec::from_iter((0..300).map(population))).next().unwrap();
        assert_eq!((law.source_periods()[0], law.least_period()), (97, (679, Some(91.0))));
        assert_eq!(
            [1000, 99_999].map(|time: u32| law.after(&time.into())),
            [1000, 99_999].map(|time| population(time).into())
        );
    }
}
