//! A short formula for a function of five signals, in gates of two inputs that keep zero at zero.
//!
//! Every formula of a few gates is listed, cheapest first. A longer one is a gate on two of those, or a gate on a signal and
//! such a pair.

use hashbrown::{HashMap, HashSet};

use super::wire::Wire;
use crate::vector::Vector;

/// A function, as its results on 32 cases.
pub type Table = u32;

#[derive(Clone, Copy)]
enum Operation {
    And,
    Or,
    Xor,
    /// The first and not the second.
    Without,
}

use Operation::{And, Or, Without, Xor};

impl Operation {
    fn apply<V: Vector>(self, a: V, b: V) -> V {
        match self {
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Without => a.without(b),
        }
    }
}

#[derive(Clone)]
pub struct Formula {
    pub gates: usize,
    root: Root,
}

#[derive(Clone)]
enum Root {
    Listed(usize),
    Gate(Operation, Box<[Formula; 2]>),
}

impl Formula {
    fn gate(operation: Operation, operands: [Self; 2]) -> Self {
        Self {
            gates: 1 + operands[0].gates + operands[1].gates,
            root: Root::Gate(operation, operands.into()),
        }
    }
}

/// The formulas of a few gates. The first are the signals, and the constant zero.
pub struct Formulas {
    tables: Vec<Table>,
    definitions: Vec<(Operation, [u32; 2])>,
    /// Where those of each number of gates start, and where the last end.
    levels: Vec<usize>,
    known: HashSet<Table>,
}

impl Formulas {
    pub const SIGNALS: usize = 5;
    const MOST_LISTED_GATES: usize = 4;
    /// A pair is made from no more than this many of the cheapest formulas that could be its first, or its second.
    const MOST_CANDIDATES: usize = 400;

    pub fn new(signals: [Table; Self::SIGNALS]) -> Self {
        let tables = [&signals[..], &[0]].concat();
        let (definitions, known) = (vec![(And, [0; 2]); tables.len()], tables.iter().copied().collect());
        Self { levels: vec![0, tables.len()], tables, definitions, known }
    }

    /// Lists the formulas of one more gate.
    fn grow(&mut self) {
        let gates = self.levels.len() - 1;
        for (left, right) in (0..gates.div_ceil(2)).map(|left| (left, gates - 1 - left)) {
            for a in self.levels[left]..self.levels[left + 1] {
                for b in self.levels[right].max(a + 1)..self.levels[right + 1] {
                    for (operation, [a, b]) in
                        [(And, [a, b]), (Or, [a, b]), (Xor, [a, b]), (Without, [a, b]), (Without, [b, a])]
                    {
                        let table =
                            operation.apply(u64::from(self.tables[a]), self.tables[b].into()) as Table;
                        if self.known.insert(table) {
                            self.tables.push(table);
                            self.definitions.push((operation, [a as u32, b as u32]));
                        }
                    }
                }
            }
        }
        self.levels.push(self.tables.len());
    }

    fn listed(&self, index: usize) -> Formula {
        Formula { gates: self.levels.partition_point(|&start| start <= index) - 1, root: Root::Listed(index) }
    }

    /// A formula that is `target` in the cases that are set in `cares`. Cheap searches come first.
    pub fn find(&mut self, target: Table, cares: Table) -> Option<Formula> {
        while self.levels.len() - 1 < Self::MOST_LISTED_GATES {
            self.grow();
        }
        let found = self.pair(target, cares).or_else(|| self.signal_and_pair(target, cares));
        if found.is_some() || self.levels.len() - 1 > Self::MOST_LISTED_GATES {
            return found;
        }
        self.grow();
        self.find(target, cares)
    }

    /// The cheapest that is listed, or is one gate on two that are.
    fn pair(&self, target: Table, cares: Table) -> Option<Formula> {
        let (ones, zeros) = (target & cares, !target & cares);
        if let Some(index) = self.tables.iter().position(|table| table & cares == ones) {
            return Some(self.listed(index));
        }
        let those = |suits: &dyn Fn(Table) -> bool| {
            Vec::from_iter(
                (0..self.tables.len()).filter(|&index| suits(self.tables[index])).take(Self::MOST_CANDIDATES),
            )
        };
        let (covering, within, apart) = (
            those(&|table| table & ones == ones),
            those(&|table| table & zeros == 0),
            those(&|table| table & ones == 0),
        );
        let mut pairs = Vec::new();
        for (operation, firsts, seconds) in
            [(And, &covering, &covering), (Or, &within, &within), (Without, &covering, &apart)]
        {
            let gives = |a: usize, b: usize| {
                operation.apply(u64::from(self.tables[a]), self.tables[b].into()) as Table & cares == ones
            };
            pairs.extend(
                firsts
                    .iter()
                    .filter_map(|&a| Some((operation, [a, *seconds.iter().find(|&&b| gives(a, b))?]))),
            );
        }
        let cheapest: HashMap<_, _> =
            self.tables.iter().enumerate().rev().map(|(index, table)| (table & cares, index)).collect();
        pairs.extend(
            self.tables
                .iter()
                .enumerate()
                .filter_map(|(a, table)| Some((Xor, [a, *cheapest.get(&(table & cares ^ ones))?]))),
        );
        let (operation, pair) = pairs
            .into_iter()
            .min_by_key(|(_, pair)| pair.map(|index| self.listed(index).gates).iter().sum::<usize>())?;
        Some(Formula::gate(operation, pair.map(|index| self.listed(index))))
    }

    /// The cheapest that is a gate on a pair and a signal, or failing that a formula of one gate.
    fn signal_and_pair(&self, target: Table, cares: Table) -> Option<Formula> {
        let with = |index: usize| {
            let (table, ones, zeros) = (self.tables[index], target & cares, !target & cares);
            // Each operation, whether it is possible, and what the pair then has to be in which cases.
            let ways = [
                (And, ones & !table == 0, target, cares & table),
                (Or, zeros & table == 0, target, cares & !table),
                (Without, ones & table == 0, target, cares & !table),
                (Xor, index < Self::SIGNALS, target ^ table, cares),
            ];
            let ways = ways.into_iter().filter(|way| way.1);
            ways.filter_map(move |(operation, _, target, cares)| {
                Some(Formula::gate(operation, [self.pair(target, cares)?, self.listed(index)]))
            })
        };
        (0..2).find_map(|level| {
            (self.levels[level]..self.levels[level + 1]).flat_map(with).min_by_key(|formula| formula.gates)
        })
    }

    /// Adds a formula's gates to the netlist that is being traced.
    pub fn trace(&self, formula: &Formula, signals: &[Wire; Self::SIGNALS]) -> Wire {
        let (operation, operands) = match formula.root {
            Root::Listed(index) if formula.gates == 0 => {
                return signals.get(index).copied().unwrap_or(Wire::zero());
            }
            Root::Listed(index) => {
                let (operation, operands) = self.definitions[index];
                (operation, operands.map(|index| self.listed(index as usize)))
            }
            Root::Gate(operation, ref operands) => (operation, *operands.clone()),
        };
        operation.apply(self.trace(&operands[0], signals), self.trace(&operands[1], signals))
    }
}
