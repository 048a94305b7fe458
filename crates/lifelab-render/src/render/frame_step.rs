//! Choosing the generations from one frame to the next, so that oscillators neither stand still nor run backward.
//!
//! With a step of `s`, an oscillator of period `p` seems to advance `s mod p` phases a frame. That reads rightly if
//! it is not 0 and is less than half of `p`, and best if it is 1.

use num_bigint::BigUint;

/// An animation has about this many frames, and at most twice as many.
const USUAL_FRAMES: u64 = 300;

/// An animation of up to this many generations shows them all.
pub(super) const LONGEST_UNCUT: u64 = 2 * USUAL_FRAMES;

/// Steps beyond this are near a power of two, which HashLife takes in one jump.
const LONGEST_PLAIN: u64 = 512;

/// The periods of common objects, beside the blinker's and the pulsar's.
const COMMON: [u64; 4] = [4, 5, 15, 30];

/// The step for so many generations. `period` is that of all that is in view, or 1 if it has none. It is `None` if
/// the cells are too far off for their phases to show.
pub(super) fn usual_step(generations: &BigUint, period: Option<u64>) -> BigUint {
    if *generations <= LONGEST_UNCUT.into() {
        return 1u8.into();
    }
    let even = (generations + USUAL_FRAMES - 1u8) / USUAL_FRAMES;
    let power = BigUint::from(1u8) << (&even - 1u8).bits();
    // The candidates are `base` and some more.
    let (base, offsets, best) = match (u64::try_from(&even), period) {
        (Ok(even @ ..=LONGEST_PLAIN), _) => (BigUint::ZERO, even.div_ceil(2)..=(2 * even).max(13), even),
        (_, Some(_)) => (power.clone(), 0..=u64::try_from(power).unwrap_or(u64::MAX).min(1 << 12), 0),
        (_, None) => return power,
    };
    let period = period.unwrap_or(1);
    // The parts of a world may have any period that divides its own.
    let parts: Vec<u64> = (2..period.min(256)).filter(|&part| period.is_multiple_of(part)).collect();
    let faults = |offset: &u64| {
        let phases = |period: u64| u64::try_from((&base + offset) % period).unwrap_or_default();
        let misleads = |period: u64| {
            period > 1 && phases(period) != 1 && !(1..period.div_ceil(2)).contains(&phases(period))
        };
        let count = |periods: &[u64]| periods.iter().filter(|&&period| misleads(period)).count();
        let (is_jerky, is_long) = (period > 1 && phases(period) != 1, best > 0 && *offset > 2 * best + 1);
        // What is known to be in view comes before what is only likely to be.
        let known = (misleads(period), count(&parts));
        (known, misleads(2), is_long, misleads(3), is_jerky, count(&COMMON), offset.abs_diff(best))
    };
    let offset = offsets.min_by_key(faults).unwrap_or(best);
    base + offset
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_oscillator_moves_forward_in_a_run_of_any_length() {
        for period in [2u64, 3, 4, 5, 7, 8, 12, 14, 15, 30, 46, 177] {
            for generations in [601u64, 900, 1103, 2100, 5206, 10_000, 100_000, 1_000_000, 1 << 60] {
                let step = u64::try_from(usual_step(&generations.into(), Some(period))).unwrap();
                assert!(
                    step % period > 0 && 2 * (step % period) <= period,
                    "{period} in {generations}: {step}"
                );
                assert!(period % 3 != 0 || step % 3 == 1, "{period} in {generations}: {step}");
                assert!(period == 2 || 2 * (step % period) < period);
                assert!((40..=600).contains(&(generations / step)), "{period} in {generations}: {step}");
            }
        }
    }
}
