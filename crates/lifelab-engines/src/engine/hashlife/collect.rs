//! Garbage collection: mark what is still wanted, slide it down, and renumber it.

use lifelab_model::pattern::set_bits;

use super::{
    motion::Motion,
    store::{NODE_WORDS, Store, is_leaf, leaf_entry, leaf_id, node_key},
    table::{CLAIM, EMPTY, Id, MOST_ENTRIES},
};

/// A set of entries, which also tells each one's number once the rest are gone.
struct Marks {
    bits: Vec<u64>,
    /// For each word of `bits`, how many are set in those before it.
    before: Vec<u32>,
    count: u32,
}

impl Marks {
    fn new(entries: u32) -> Self {
        Self { bits: vec![0; entries.div_ceil(64) as usize], before: Vec::new(), count: 0 }
    }

    fn contains(&self, id: Id) -> bool {
        self.bits[id as usize / 64] >> (id % 64) & 1 == 1
    }

    /// Whether it is new.
    fn insert(&mut self, id: Id) -> bool {
        let is_new = id != EMPTY && !self.contains(id);
        self.bits[id as usize / 64] |= u64::from(is_new) << (id % 64);
        self.count += u32::from(is_new);
        is_new
    }

    fn number(&mut self) {
        let count = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        self.before = self.bits.iter().scan(0, count).collect();
    }

    fn renumbered(&self, id: Id) -> Id {
        let up_to = self.bits[id as usize / 64] << (63 - id % 64);
        self.before[id as usize / 64] + up_to.count_ones()
    }

    fn ids(&self) -> impl Iterator<Item = Id> {
        (0..).zip(&self.bits).flat_map(|(word, &bits)| set_bits(bits).map(move |bit| word * 64 + bit as Id))
    }
}

struct Survivors {
    leaves: Marks,
    nodes: Marks,
}

impl Survivors {
    fn of(store: &Store, roots: &[Id], all_results: bool) -> Self {
        let mut survivors =
            Self { leaves: Marks::new(store.leaves.len()), nodes: Marks::new(store.nodes.len()) };
        for &root in roots {
            survivors.mark(store, root, all_results);
            survivors.mark(store, store.result(root), all_results);
        }
        survivors
    }

    fn mark(&mut self, store: &Store, id: Id, with_results: bool) {
        if is_leaf(id) {
            self.leaves.insert(leaf_entry(id));
        } else if self.nodes.insert(id) {
            let [nw, ne, sw, se] = store.quadrants(id);
            let parts = [nw, ne, sw, se, if with_results { store.result(id) } else { EMPTY }];
            for node in parts.into_iter().filter(|&part| !is_leaf(part)) {
                store.nodes.prefetch_entry(node, NODE_WORDS);
            }
            parts.into_iter().for_each(|part| self.mark(store, part, with_results));
        }
    }

    fn contains(&self, id: Id) -> bool {
        id == EMPTY
            || if is_leaf(id) { self.leaves.contains(leaf_entry(id)) } else { self.nodes.contains(id) }
    }

    fn renumbered(&self, id: Id) -> Id {
        if is_leaf(id) { leaf_id(self.leaves.renumbered(leaf_entry(id))) } else { self.nodes.renumbered(id) }
    }

    fn bytes(&self, store: &Store) -> u64 {
        store.bytes_for(self.nodes.count, self.leaves.count)
    }
}

impl Store {
    /// The bytes that a node and its parts take.
    pub fn bytes_of(&self, node: Id) -> u64 {
        Survivors::of(self, &[node], false).bytes(self)
    }

    /// Frees all but the nodes `roots`, their results and their parts, renumbers `roots`, and shares the rest
    /// of `bytes` between the tables, each of which gets at least `room` entries.
    ///
    /// The results of the parts are kept too while that leaves enough. If `bytes` is too few, nothing changes, and
    /// the error is the number needed.
    pub fn collect(&mut self, roots: &mut [Id], bytes: u64, room: u32) -> Result<(), u64> {
        let room = room + CLAIM * (self.cursors.len() as u32 + 2);
        let mut survivors = Survivors::of(self, roots, true);
        if survivors.bytes(self) > bytes / 8 * 5 {
            survivors = Survivors::of(self, roots, false);
        }
        let needed = (survivors.bytes(self) + self.bytes_for(room, room)) / 8 * 9;
        if needed > bytes {
            return Err(needed);
        }
        // What is free is shared as the garbage was.
        let free = (bytes - survivors.bytes(self) - self.bytes_for(room, room)) as f64;
        let Survivors { leaves, nodes } = &survivors;
        let garbage = [self.nodes.len() - nodes.count + room, self.leaves.len() - leaves.count + room];
        let scale = free / self.bytes_for(garbage[0], garbage[1]) as f64;
        let capacity = |kept: &Marks, garbage: u32| {
            ((f64::from(garbage) * scale) as u32).saturating_add(kept.count + room).min(MOST_ENTRIES)
        };
        let capacities = (capacity(nodes, garbage[0]), capacity(leaves, garbage[1]));

        survivors.leaves.number();
        survivors.nodes.number();
        self.leaves.compact(survivors.leaves.ids(), |_| {}, |note| note);
        let renumber = |entry: &mut [u64]| {
            let quadrants: [Id; 4] = bytemuck::cast([entry[0], entry[1]]);
            entry[..2].copy_from_slice(&node_key(quadrants.map(|part| survivors.renumbered(part))));
            let (kind, result) = (entry[2] >> 32, entry[2] as Id);
            let is_kept = survivors.contains(result);
            entry[2] = if is_kept { kind << 32 | u64::from(survivors.renumbered(result)) } else { 0 };
        };
        self.nodes.compact(survivors.nodes.ids(), renumber, Motion::without_lanes);
        roots.iter_mut().for_each(|root| *root = survivors.renumbered(*root));
        self.cursors.fill(Default::default());

        // The table that shrinks goes first, so that the two never exceed the cap together. If the system
        // will not let one grow, it keeps its size, which its survivors fit.
        let old_leaves = self.leaves.capacity();
        let mut nodes = || [capacities.0, self.nodes.capacity()].iter().any(|&size| self.nodes.resize(size));
        let mut leaves = || [capacities.1, old_leaves].iter().any(|&size| self.leaves.resize(size));
        #[allow(clippy::if_same_then_else, reason = "the order matters")]
        let done = if capacities.1 < old_leaves { leaves() && nodes() } else { nodes() && leaves() };
        assert!(done, "a table can always keep its size");
        Ok(())
    }
}
