//! What the leader can ask of its followers.

use serde::{Deserialize, Serialize};

/// What the leader tells a follower to do.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Numbered jobs of some kind, and all that is needed to make them.
    Jobs {
        /// The name of the kind.
        kind: String,
        /// Its encoded description.
        spec: Vec<u8>,
    },
    /// An encoded request for the band of the grid that has this number.
    Band(u64, Vec<u8>),
    /// There is no more work.
    Dismiss,
}
