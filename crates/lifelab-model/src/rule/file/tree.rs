//! The `@TREE` section: a decision diagram, listed from its leaves to its root.

use lifelab_kernel::bytes::LookupRule;

use super::{Fault, Line, last_setting, number, state_count};
use crate::rule::{
    Offset,
    diagram::{Diagram, Node, TooLarge, answer},
};

const VON_NEUMANN: &[Offset] = &[(0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];
pub const MOORE: &[Offset] = &[(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

pub(super) struct Tree {
    states: u16,
    cells: &'static [Offset],
    /// Each node's height and, for each state, an earlier node or, at height 1, the next state.
    nodes: Vec<(usize, Vec<usize>)>,
}

impl Tree {
    pub fn parse(lines: &[Line<'_>]) -> Result<Self, Fault> {
        let setting = |key: &str| {
            last_setting(lines, key, '=')
                .ok_or_else(|| Fault(None, format!("its @TREE has no line that starts with {key}=")))
        };
        let states = state_count(setting("num_states")?)?;
        let neighbours: u8 = number(setting("num_neighbors")?, |count| [4, 8].contains(count), "4 or 8")?;
        let declared: usize = number(setting("num_nodes")?, |_| true, "a number of nodes")?;
        let cells = if neighbours == 4 { VON_NEUMANN } else { MOORE };
        let mut tree = Self { states, cells, nodes: Vec::new() };
        for &line in lines.iter().filter(|(_, text)| !text.contains('=')) {
            tree.add(line)?;
        }
        let (listed, top) = (tree.nodes.len(), cells.len());
        if listed != declared {
            return Err(Fault(None, format!("its @TREE declares {declared} nodes but lists {listed}")));
        }
        if tree.nodes.last().is_none_or(|(height, _)| *height != top) {
            return Err(Fault(None, format!("the last node of its @TREE must be the root, on level {top}")));
        }
        Ok(tree)
    }

    fn add(&mut self, (line, text): Line<'_>) -> Result<(), Fault> {
        // The level is one digit, so Golly needs no blank after it.
        let (level, entries) = text.split_at_checked(1).unwrap_or((text, ""));
        let words: Vec<_> = [level].into_iter().chain(entries.split_whitespace()).collect();
        let states = usize::from(self.states);
        if words.len() != states + 1 {
            let reason = format!("a node needs its level and {states} entries, one for each state");
            return Err(Fault(Some(line), reason));
        }
        let is_level = |height: &usize| (1..=self.cells.len()).contains(height);
        let height = number((line, level), is_level, "a level of this tree")?;
        let branch = |&word: &&str| match height {
            1 => number((line, word), |&state| state < states, "a state below num_states"),
            _ => {
                let is_below =
                    |&node: &usize| self.nodes.get(node).is_some_and(|(below, _)| below + 1 == height);
                number((line, word), is_below, "an earlier node on the level below")
            }
        };
        let branches = words[1..].iter().map(branch).collect::<Result<_, _>>()?;
        self.nodes.push((height, branches));
        Ok(())
    }

    pub fn next_state(&self, states: &[u8]) -> u8 {
        states.iter().fold(self.nodes.len() - 1, |node, &state| self.nodes[node].1[usize::from(state)]) as u8
    }

    pub fn lookup(&self) -> Result<LookupRule, TooLarge> {
        let mut diagram = Diagram::new(self.states, self.cells.len());
        let mut nodes: Vec<Node> = Vec::new();
        for (height, branches) in &self.nodes {
            let below = |&entry: &usize| if *height == 1 { answer(entry as u8) } else { nodes[entry] };
            let branches: Vec<_> = branches.iter().map(below).collect();
            nodes.push(diagram.node(self.cells.len() - height, &branches)?);
        }
        let levels = diagram.levels(nodes[nodes.len() - 1]);
        Ok(LookupRule { states: self.states, cells: self.cells, levels })
    }
}
