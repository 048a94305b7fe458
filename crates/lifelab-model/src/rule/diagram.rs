//! Reduced decision diagrams: a cell's next state, found by asking for the state of one cell after another.
//! Equal nodes are shared, so a table of any number of lines costs one look-up for each neighbour.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

/// A node of one level. Below the last level, it is a next state plus one.
pub(super) type Node = u32;

/// On every level, the node that has no answer for any cells.
pub(super) const UNDECIDED: Node = 0;

/// The most branches in a diagram, counting those that are only passed through on the way to it.
const MOST_BRANCHES: usize = 1 << 26;

/// A diagram that has outgrown [`MOST_BRANCHES`].
#[derive(Debug)]
pub(super) struct TooLarge;

pub(super) fn answer(state: u8) -> Node {
    Node::from(state) + 1
}

pub(super) struct Diagram {
    states: usize,
    levels: Vec<Level>,
    hasher: DefaultHashBuilder,
    /// What has been counted toward [`MOST_BRANCHES`].
    spent: usize,
}

struct Level {
    /// For each node, the node below for each state.
    branches: Vec<Node>,
    known: HashTable<Node>,
    merged: HashMap<(Node, Node), Node>,
}

impl Diagram {
    pub fn new(states: u16, cells: usize) -> Self {
        let states = usize::from(states);
        let level =
            |_| Level { branches: vec![UNDECIDED; states], known: HashTable::new(), merged: HashMap::new() };
        Self { states, levels: (0..cells).map(level).collect(), hasher: Default::default(), spent: 0 }
    }

    /// The one node of this level that has these branches.
    pub fn node(&mut self, level: usize, wanted: &[Node]) -> Result<Node, TooLarge> {
        if wanted.iter().all(|&branch| branch == UNDECIDED) {
            return Ok(UNDECIDED);
        }
        let Level { branches, known, .. } = &mut self.levels[level];
        let branches_of = |&node: &Node| &branches[node as usize * self.states..][..self.states];
        let hash = self.hasher.hash_one(wanted);
        if let Some(&node) = known.find(hash, |node| branches_of(node) == wanted) {
            return Ok(node);
        }
        let node = (branches.len() / self.states) as Node;
        known.insert_unique(hash, node, |node| self.hasher.hash_one(branches_of(node)));
        branches.extend(wanted);
        self.spend().map(|()| node)
    }

    /// The node that answers as `first` does, and as `second` does where `first` has no answer.
    pub fn merge(&mut self, level: usize, first: Node, second: Node) -> Result<Node, TooLarge> {
        if first == UNDECIDED {
            return Ok(second);
        }
        if second == UNDECIDED || first == second || level == self.levels.len() {
            return Ok(first);
        }
        if let Some(&node) = self.levels[level].merged.get(&(first, second)) {
            return Ok(node);
        }
        let mut branches = Vec::with_capacity(self.states);
        for state in 0..self.states {
            let [first, second] =
                [first, second].map(|node| self.levels[level].branches[node as usize * self.states + state]);
            branches.push(self.merge(level + 1, first, second)?);
        }
        let node = self.node(level, &branches)?;
        self.levels[level].merged.insert((first, second), node);
        self.spend().map(|()| node)
    }

    fn spend(&mut self) -> Result<(), TooLarge> {
        // The hash tables take more room than the branches of a node with few states.
        self.spent += self.states.max(8);
        if self.spent > MOST_BRANCHES { Err(TooLarge) } else { Ok(()) }
    }

    /// The levels that can be reached from `root`, in the form that the look-up kernel takes.
    pub fn levels(&self, root: Node) -> Vec<Vec<u32>> {
        let mut reached = vec![root];
        let mut levels = Vec::new();
        for (depth, level) in (1..).zip(&self.levels) {
            let nodes = std::mem::take(&mut reached);
            let branches =
                nodes.iter().flat_map(|&node| &level.branches[node as usize * self.states..][..self.states]);
            let mut numbers = HashMap::new();
            let renumber = |&node: &Node| {
                if depth == self.levels.len() {
                    return node - 1;
                }
                *numbers.entry(node).or_insert_with(|| {
                    reached.push(node);
                    reached.len() as u32 - 1
                })
            };
            levels.push(branches.map(renumber).collect());
        }
        levels
    }
}
