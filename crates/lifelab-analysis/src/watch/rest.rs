//! The only verdicts that hold under chance: a world has died out, or no cell of it can change.
//!
//! A world that the plain rule leaves as it is stays so whichever cells are updated. Once that is true it stays true,
//! so its first generation is found by halving.

use lifelab_engines::{Options, World, WorldError};
use lifelab_model::Snapshot;

use super::{Stage, Watch, proof::is_extinct};
use crate::Outcome;

impl Watch {
    /// The world was still changing before the generation `earliest`, and was at rest at `latest` if that is known.
    pub(super) fn find_rest(
        &mut self,
        earliest: u64,
        latest: Option<u64>,
    ) -> Result<(Stage, u64), WorldError> {
        let (now, limit) = (self.timeline.now(), self.schedule.limit);
        let (earliest, latest) = match is_at_rest(self.world())? {
            true => (earliest, Some(now)),
            false if now == limit => return Ok((Stage::Finish(None), now)),
            false => {
                self.timeline.checkpoint();
                (now + 1, latest)
            }
        };
        let (stage, since) = (Stage::FindRest { earliest, latest }, self.timeline.absolute(now));
        Ok(match latest {
            None => (stage, (now + now / 2 + 64).min(limit)),
            Some(latest) if earliest < latest || now != latest => (stage, earliest.midpoint(latest)),
            Some(_) if is_extinct(self.world()) => (Stage::Finish(Some(Outcome::Extinct { since })), now),
            Some(_) if now < limit => (Stage::Finish(Some(Outcome::Still { since })), now + 1),
            Some(_) => (Stage::Finish(None), now),
        })
    }
}

fn is_at_rest(world: &World) -> Result<bool, WorldError> {
    let state = Snapshot { rule: world.rule().without_chance(), ..world.snapshot() };
    let cells = state.visible_pattern();
    let mut plain = World::new(state, Options { engine: None, ..world.options() })?;
    for _ in 0..world.rule().time_period() {
        plain.step(1)?;
        if plain.visible_pattern() != cells {
            return Ok(false);
        }
    }
    Ok(true)
}
