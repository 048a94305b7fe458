//! Skipping whole periods of the cycle that every finite grid ends in.
//!
//! This is Brent's method: one state is kept, later ones are compared with it, and it is renewed each time
//! that the distance has doubled. Any multiple of the period serves for a jump, so only every 192nd
//! generation is looked at, and its cells are kept only once its fingerprint has been seen before.

use lifelab_model::Pattern;
use num_bigint::BigUint;

use super::runner::Runner;
use crate::engine::EngineKind;

#[derive(Default)]
pub(super) struct CycleFinder {
    /// The generations that have passed while it was looking.
    elapsed: u64,
    kept: Option<Kept>,
    /// A multiple of the period, once the world is known to be in its cycle.
    period: Option<u64>,
}

struct Kept {
    elapsed: u64,
    engine: EngineKind,
    fingerprint: u64,
    pattern: Option<Pattern>,
}

impl CycleFinder {
    /// It is even, since a B0 rule may alternate.
    const STRIDE: u64 = 192;

    /// Comparing states costs some hundreds of generations, so shorter runs are not looked at.
    const SHORTEST: u64 = 16 * Self::STRIDE;

    /// How far the world may go before [`Self::skip`] needs to see it.
    pub fn next_leg(&self, remaining: &BigUint) -> BigUint {
        let to_look = match self.period {
            Some(period) => period,
            None if self.elapsed < Self::SHORTEST => Self::SHORTEST - self.elapsed,
            None => Self::STRIDE - self.elapsed % Self::STRIDE,
        };
        remaining.clone().min(to_look.into())
    }

    /// Notes that `taken` generations have passed, and returns how many of the rest may be left out.
    pub fn skip(&mut self, runner: &mut Runner, taken: &BigUint, remaining: &BigUint) -> BigUint {
        if self.period.is_none() && *taken != BigUint::ZERO {
            self.elapsed += u64::try_from(taken).expect("a leg is short");
            if self.elapsed >= Self::SHORTEST
                && self.elapsed.is_multiple_of(Self::STRIDE)
                && *remaining >= Self::SHORTEST.into()
            {
                self.look(runner);
            }
        }
        self.period.map_or(BigUint::ZERO, |period| remaining - remaining % period)
    }

    fn look(&mut self, runner: &mut Runner) {
        let (engine, fingerprint) = (runner.kind, runner.engine.fingerprint());
        let elapsed = self.elapsed;
        match &self.kept {
            Some(kept) if kept.fingerprint == fingerprint => {
                let pattern = Some(runner.engine.pattern());
                self.period = (kept.pattern == pattern).then_some(elapsed - kept.elapsed);
                self.kept = self.period.is_none().then_some(Kept { elapsed, engine, fingerprint, pattern });
            }
            Some(kept) if kept.engine == engine && elapsed < 2 * kept.elapsed => {}
            _ => self.kept = Some(Kept { elapsed, engine, fingerprint, pattern: None }),
        }
    }
}
