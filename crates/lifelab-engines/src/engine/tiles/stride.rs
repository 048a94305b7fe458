//! Choosing the length of a round.
//!
//! Rounds of four generations are the fastest, but only rounds of three let a pulsar sleep. So when the same work is done
//! again and again, the other length is tried, and kept if it leaves less awake.

pub struct Strides {
    longest: usize,
    /// The length for a long way.
    preferred: usize,
    /// The generations since the last look, and what a round then cost.
    since_look: usize,
    cost: u64,
    /// The work that has been done while the cost stayed the same.
    repeated: u64,
    /// During a trial, what a generation cost before it.
    rival: Option<u64>,
    failures: u32,
}

impl Strides {
    /// The generations between looks, which is a multiple of most periods.
    const LOOK: usize = 120;

    pub fn new(longest: usize) -> Self {
        Self { longest, preferred: longest, since_look: 0, cost: 0, repeated: 0, rival: None, failures: 0 }
    }

    /// Keeps the `present` stride if it leads to the target. A long way is worth the best, and a change at the end.
    pub fn choose(&self, present: Option<usize>, generations: u64) -> usize {
        let fits = |stride: &usize| generations.is_multiple_of(*stride as u64);
        match present {
            Some(stride) if stride == self.preferred && generations >= stride as u64 => stride,
            _ if generations >= 64 => self.preferred,
            _ => present.filter(fits).or_else(|| (1..=self.longest).rfind(fits)).unwrap_or(1),
        }
    }

    /// Notes what a round cost, in a field that costs `restart` to wake. Says whether to choose again.
    pub fn record(&mut self, stride: usize, cost: u64, restart: u64) -> bool {
        if self.longest != 4 || stride != self.preferred {
            return false;
        }
        (self.since_look, self.repeated) = (self.since_look + stride, self.repeated + cost);
        if self.since_look < Self::LOOK {
            return false;
        }
        self.since_look = 0;
        if std::mem::replace(&mut self.cost, cost) != cost {
            self.repeated = 0;
        }
        let rate = cost / stride as u64;
        let changes = match self.rival.take() {
            Some(rival) => {
                self.failures += u32::from(rate >= rival);
                rate >= rival
            }
            None => {
                self.rival = (self.repeated >> (2 * self.failures).min(40) > 4 * restart).then_some(rate);
                self.rival.is_some()
            }
        };
        if changes {
            (self.preferred, self.repeated) = (if self.preferred == 4 { 3 } else { 4 }, 0);
        }
        changes
    }
}
