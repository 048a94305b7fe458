//! Telling whether [StreamLife](super::streams) would pay.
//!
//! The newest nodes show what HashLife has been working on. StreamLife would need none of those that hold nothing but
//! streams in opposite directions, and would spend two or three times as long on each of the rest.

use hashbrown::HashMap;
use lifelab_kernel::leaf::{LeafKernel, motion::Directions};

use super::{
    store::{Store, is_leaf},
    table::{EMPTY, Id},
};

/// Fewer nodes than this take too little time to be worth a survey.
const LEAST_NODES: u32 = 10_000;
const SAMPLES: u32 = 256;

/// The two take about as long at this share, which then rises as the streams go on passing.
const LEAST_PERCENT: u32 = 65;

/// Whether most of the newest nodes hold only streams that pass each other.
pub fn streams_would_pay(store: &Store, kernel: &LeafKernel) -> bool {
    let nodes = store.nodes.len();
    if nodes < LEAST_NODES || !kernel.finds_directions() {
        return false;
    }
    let mut survey = Survey { store, kernel, known: HashMap::new(), leaves: vec![0; 4 * kernel.words()] };
    let (mut samples, mut passing) = (0, 0);
    for node in (nodes / 2..nodes).step_by((nodes / 2 / SAMPLES) as usize).rev() {
        let directions = survey.directions(node).unwrap_or(0);
        (samples, passing) = (samples + 1, passing + u32::from(directions & directions >> 4 != 0));
        if survey.known.len() > nodes as usize / 8 {
            break;
        }
    }
    100 * passing > LEAST_PERCENT * samples
}

struct Survey<'a> {
    store: &'a Store,
    kernel: &'a LeafKernel,
    known: HashMap<Id, Option<Directions>>,
    leaves: Vec<u64>,
}

impl Survey<'_> {
    /// The directions in which any block of a node moves, unless some block does more than move.
    fn directions(&mut self, node: Id) -> Option<Directions> {
        if let Some(&known) = if node == EMPTY { Some(&Some(0)) } else { self.known.get(&node) } {
            return known;
        }
        let quadrants = self.store.quadrants(node);
        let found = if quadrants.into_iter().any(is_leaf) {
            self.store.read_leaves(quadrants, &mut self.leaves);
            match self.kernel.directions(&self.leaves)[0] {
                0 => None,
                Directions::MAX => Some(0),
                directions => Some(directions),
            }
        } else {
            quadrants.into_iter().try_fold(0, |any, quadrant| Some(any | self.directions(quadrant)?))
        };
        self.known.insert(node, found);
        found
    }
}
