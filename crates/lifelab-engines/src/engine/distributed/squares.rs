//! Squares of cells, sent as a stream of messages.
//!
//! A message is words: for each square its x, its y, its number of planes, and those planes.

use lifelab_model::pattern::BLOCK_SIDE;

use crate::{engine::flat::Visitor, runtime::cluster::Cluster};

const MESSAGE_WORDS: usize = 1 << 16;

/// The message that ends a stream.
const END: [u8; 1] = [0];

/// Sends the squares that `scan` shows, but for the empty ones.
pub fn send(cluster: &Cluster, to: usize, scan: impl FnOnce(Visitor<'_>)) {
    let mut words: Vec<u64> = Vec::new();
    let flush = |words: &mut Vec<u64>| {
        cluster.send_bytes(to, bytemuck::cast_slice(words));
        words.clear();
    };
    scan(&mut |x, y, planes| {
        if planes.as_flattened().iter().any(|&row| row != 0) {
            words.extend([x as u64, y as u64, planes.len() as u64]);
            words.extend_from_slice(planes.as_flattened());
        }
        if words.len() >= MESSAGE_WORDS {
            flush(&mut words);
        }
    });
    if !words.is_empty() {
        flush(&mut words);
    }
    cluster.send_bytes(to, &END);
}

pub fn receive(cluster: &Cluster, from: usize, visit: Visitor<'_>) {
    while let Some(message) = Some(cluster.receive_bytes(from)).filter(|message| *message != END) {
        let mut words = &bytemuck::pod_collect_to_vec::<u8, u64>(&message)[..];
        while let [x, y, planes, rest @ ..] = words {
            let cells;
            (cells, words) = rest.split_at(*planes as usize * BLOCK_SIDE);
            visit(*x as i64, *y as i64, cells.as_chunks().0);
        }
    }
}
