//! At which generations to fingerprint a world, so that any repeat is found at a small part of its cost.
//!
//! Fingerprints at every multiple of a stride catch any period that shares most of its factors with the
//! stride. For the rest there are rare *bursts* of one fingerprint a generation, a stride long: in a cycle of
//! any length, one of those must match one of the strides'. Nothing here depends on the engine.
//!
//! On the plane, bursts have a greatest length. There the strides shrink to that length again before the limit, so
//! that the burst after it finds any period up to the square of that length, which is 9,437,184. A world that is
//! not growing then gets a longer burst, followed by strides of that length, which find any period up to 2^30.

/// Generations count from the start of the watch.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub limit: u64,
    /// The end of the burst that follows the limit, which finds any repeat that closed by then.
    end: u64,
    first_stride: u64,
    /// Whether the first stride is a burst. That pays under a wide rule, whose generations cost more than fingerprints.
    pub opens_with_burst: bool,
    /// A stride beyond this gets no burst.
    longest_burst: u64,
}

impl Schedule {
    /// A multiple of the engines' rounds, and of the periods of ordinary ash.
    const FIRST_STRIDE: u64 = 192;

    /// The stride doubles, after a burst, each time that it comes to this small a part of the run.
    const STRIDES_PER_BURST: u64 = 512;

    /// The periods of ordinary ash divide this.
    const LEAST_STRIDE: u64 = 12;

    /// Finding a period takes about twice its square root in fingerprints, so there has to be a bound.
    pub const LONGEST_PERIOD: u64 = 1 << 30;

    pub fn new(limit: u64, can_jump: bool) -> Self {
        // Beside HashLife's jumps, a long burst would be nearly all of the work.
        let longest_burst = if can_jump { 16 * Self::FIRST_STRIDE } else { u64::MAX };
        // A short run has fewest fingerprints when its last burst has about as many as its strides.
        let first_stride = Self::LEAST_STRIDE * (limit.isqrt() / Self::LEAST_STRIDE).next_power_of_two();
        let first_stride = first_stride.min(Self::FIRST_STRIDE);
        let schedule = Self { limit, end: limit, first_stride, opens_with_burst: false, longest_burst };
        Self { end: limit + schedule.stride_at(limit).min(limit), ..schedule }
    }

    pub fn stride_at(&self, generation: u64) -> u64 {
        let doublings = (generation / (Self::FIRST_STRIDE * Self::STRIDES_PER_BURST) + 1).next_power_of_two();
        let stride = self.first_stride * doublings;
        if generation >= self.approach() { stride.min(self.longest_burst) } else { stride }
    }

    /// The generation from which no stride is longer than a burst may be.
    fn approach(&self) -> u64 {
        let start = self.limit.saturating_sub(self.longest_burst.saturating_mul(self.longest_burst));
        start - start % self.longest_burst
    }

    /// The next generation to fingerprint, if there is one.
    pub fn after(&self, generation: u64) -> Option<u64> {
        let stride = self.stride_at(generation);
        if generation >= self.limit
            || (self.opens_with_burst && generation < self.first_stride)
            || (stride <= self.longest_burst && self.stride_at(generation + stride) > stride)
        {
            return Some(generation + 1).filter(|&next| next <= self.end);
        }
        let last_look = if self.limit - generation > 12 { self.limit - 12 } else { self.limit };
        let next = last_look.min((generation + 1).next_multiple_of(stride));
        Some(if generation < self.approach() { next.min(self.approach()) } else { next })
    }

    /// The generation to fingerprint once [`Self::after`] has no more, in search of a period too long for its bursts.
    pub fn beyond(&self, generation: u64) -> Option<u64> {
        let (longest, past) = (self.limit.min(Self::LONGEST_PERIOD), generation - self.limit);
        let burst = longest.isqrt();
        let next = generation + if past < burst { 1 } else { burst };
        (longest > self.longest_burst.saturating_mul(self.longest_burst) && past < longest).then_some(next)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_repeat_that_closes_at_the_limit_is_seen_twice() {
        for limit in [100, 100_000, 1_600_001, 20_000_003, 1 << 40] {
            let schedule = Schedule::new(limit, true);
            let next = |&now: &u64| schedule.after(now).or_else(|| schedule.beyond(now));
            let looks: Vec<_> = std::iter::successors(Some(0), next).collect();
            assert!(looks.is_sorted_by(|first, second| first < second) && looks.len() < 100_000);
            let periods = [1, 7, 46, 3079, 99_991, 1_000_003, 9_437_183, 20_000_003, (1 << 30) - 35];
            for period in periods.into_iter().filter(|&period| period <= limit) {
                let mut phases = HashSet::new();
                let mut in_cycle = looks.iter().filter(|&&look| look >= limit - period);
                assert!(in_cycle.any(|look| !phases.insert(look % period)), "{period} by {limit}");
            }
        }
    }
}
