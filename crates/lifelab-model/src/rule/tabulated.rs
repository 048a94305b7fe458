//! A rule from the results of a function for every 3×3 square.

use std::{collections::HashMap, fmt::Write};

use super::{
    Offset, Rule, RuleError, RuleSources,
    file::TREE_ORDER,
    near::{NearRule, Neighbourhood},
    spec::parse_rule,
};
use crate::Lattice;

/// The next state of a cell, for every 3×3 square around it.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct Tabulated {
    /// The number of states, from 2 to [`Self::MOST_STATES`].
    pub states: u8,
    /// The result for each square. Its states in reading order are the digits of its index, the highest first.
    pub results: Vec<u8>,
}

impl Tabulated {
    /// Five states have two million squares.
    pub const MOST_STATES: u8 = 5;

    /// The rule, in the simplest notation that can express it. With more than two states, that is a rule file. On
    /// hexagons, the results for squares with a live north-east or south-west corner are not used.
    pub fn rule(&self, lattice: Lattice) -> Result<Rule, RuleError> {
        let refuse = |reason: &str| Err(RuleError::Recipe(reason.to_owned()));
        if !(2..=Self::MOST_STATES).contains(&self.states) {
            return refuse("a table of results has from 2 to 5 states");
        } else if self.results.len() != usize::from(self.states).pow(9)
            || self.results.iter().any(|&state| state >= self.states)
        {
            return refuse("a table of results needs one of its states for each 3×3 square");
        }
        match (lattice, self.states) {
            (Lattice::Triangular, _) | (Lattice::Hexagonal, 3..) => {
                refuse("a table of results is for square cells, or for hexagons with two states")
            }
            (_, 2) => {
                let neighbourhood = Neighbourhood::usual(lattice);
                let cells = || neighbourhood.cells.iter().copied().chain([(0, 0)]);
                let lives = |alive: &dyn Fn(Offset) -> bool| {
                    self.results[cells()
                        .filter(|&cell| alive(cell))
                        .map(|cell| self.place_value(cell))
                        .sum::<usize>()]
                        == 1
                };
                Ok(Rule::new(Box::new(NearRule::tabulated(neighbourhood, &lives))))
            }
            _ if self.results[0] != 0 => {
                refuse("with more than two states, empty space must stay in state 0")
            }
            _ => {
                let sources = RuleSources { embedded: Some(self.tree()), ..RuleSources::default() };
                Ok(parse_rule("Tabulated", &sources)?.0)
            }
        }
    }

    /// What state 1 in a cell adds to the index.
    fn place_value(&self, (dx, dy): Offset) -> usize {
        usize::from(self.states).pow((4 - 3 * dy - dx) as u32)
    }

    /// The text of a rule file.
    fn tree(&self) -> String {
        let (mut numbers, mut lines) = (HashMap::new(), String::new());
        self.add_node(TREE_ORDER, 0, &mut numbers, &mut lines);
        let (states, nodes) = (self.states, numbers.len());
        format!("@RULE Tabulated\n@TREE\nnum_states={states}\nnum_neighbors=8\nnum_nodes={nodes}\n{lines}")
    }

    /// The number of the node that asks about these `cells`, or the result if none is left.
    fn add_node(
        &self,
        cells: &[Offset],
        index: usize,
        numbers: &mut HashMap<Vec<usize>, usize>,
        lines: &mut String,
    ) -> usize {
        let Some((&cell, rest)) = cells.split_first() else { return self.results[index].into() };
        let branch =
            |state: usize| self.add_node(rest, index + state * self.place_value(cell), numbers, lines);
        let node: Vec<usize> = [cells.len()].into_iter().chain((0..self.states.into()).map(branch)).collect();
        let next = numbers.len();
        *numbers.entry(node).or_insert_with_key(|node| {
            _ = writeln!(lines, "{}", Vec::from_iter(node.iter().map(usize::to_string)).join(" "));
            next
        })
    }
}
