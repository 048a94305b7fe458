//! The body of a loop as vector operations, each on the results of earlier ones.

use crate::netlist::{Netlist, Signal};

/// The number of an operation, which stands for its result.
pub type Value = usize;

/// A vector in memory: one of the loop's pointers, and how many vectors beyond it.
pub type Address = (usize, usize);

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// What the turn before left for this one.
    Carried,
    Zero,
    Load(Address),
    Store(Address),
    /// As in a [`Gate`](crate::netlist::Gate).
    Gate(u8),
    /// Shifts each lane by one bit.
    ShiftUp,
    ShiftDown,
    /// The high 128 bits of the first operand, then the low 128 of the second.
    Middle,
    /// Puts the second operand above the first, and shifts them down by so many halves of words. With 256 bits, each 128
    /// are shifted by themselves.
    Align(u8),
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub kind: Kind,
    pub operands: Vec<Value>,
}

#[derive(Default)]
pub struct Body {
    pub operations: Vec<Operation>,
}

impl Body {
    pub fn add(&mut self, kind: Kind, operands: &[Value]) -> Value {
        self.operations.push(Operation { kind, operands: operands.to_vec() });
        self.operations.len() - 1
    }

    /// Adds the gates of a netlist in which nothing is constantly one, and returns its outputs.
    pub fn apply(&mut self, netlist: &Netlist, inputs: &[Value]) -> Vec<Value> {
        let zero = self.add(Kind::Zero, &[]);
        let value = |signal: &Signal| match *signal {
            Signal::Constant(false) => zero,
            Signal::Constant(true) => unreachable!("in every circuit, empty space stays empty"),
            Signal::Input(input) => inputs[input as usize],
            Signal::Gate(gate) => zero + 1 + gate as usize,
        };
        for gate in &netlist.gates {
            self.add(Kind::Gate(gate.table), &Vec::from_iter(gate.inputs.iter().map(value)));
        }
        netlist.outputs.iter().map(value).collect()
    }

    /// All that `roots` need, in an order in which few results wait at once.
    pub fn order(&self, roots: &[Value]) -> Vec<Value> {
        fn visit(body: &Body, value: Value, seen: &mut [bool], order: &mut Vec<Value>) {
            if !std::mem::replace(&mut seen[value], true) {
                body.operations[value].operands.iter().for_each(|&operand| visit(body, operand, seen, order));
                order.push(value);
            }
        }
        let (mut seen, mut order) = (vec![false; self.operations.len()], Vec::new());
        roots.iter().for_each(|&root| visit(self, root, &mut seen, &mut order));
        order
    }

    /// Merges each gate that is used once into the gate that uses it, where that leaves three inputs at most.
    pub fn fuse(&mut self, roots: &[Value]) {
        for user in self.order(roots) {
            let mut index = 0;
            while let Some(&inner) = self.operations[user].operands.get(index) {
                index += 1;
                let (outer, gate) = (&self.operations[user], &self.operations[inner]);
                let (Kind::Gate(_), Kind::Gate(_)) = (outer.kind, gate.kind) else { continue };
                let mut operands = Vec::from_iter(
                    outer.operands.iter().chain(&gate.operands).copied().filter(|&value| value != inner),
                );
                operands.sort_unstable();
                operands.dedup();
                let is_used =
                    |value: &Value| *value != user && self.operations[*value].operands.contains(&inner);
                if operands.len() > 3 || roots.contains(&inner) || self.order(roots).iter().any(is_used) {
                    continue;
                }
                let table = tabulate(&operands, |is_set| {
                    outer
                        .evaluate(&|value| if value == inner { gate.evaluate(is_set) } else { is_set(value) })
                });
                (self.operations[user], index) = (Operation { kind: Kind::Gate(table), operands }, 0);
            }
        }
    }
}

impl Operation {
    /// The result of a gate, given which values are set.
    pub fn evaluate(&self, is_set: &dyn Fn(Value) -> bool) -> bool {
        let row = self.operands.iter().rev().fold(0, |row, &operand| row << 1 | u8::from(is_set(operand)));
        matches!(self.kind, Kind::Gate(table) if table >> row & 1 == 1)
    }
}

/// The table of a function of up to three values, the least significant first.
pub fn tabulate(values: &[Value], function: impl Fn(&dyn Fn(Value) -> bool) -> bool) -> u8 {
    (0..1 << values.len()).fold(0, |table, row: u8| {
        let is_set = |value: Value| {
            values.iter().position(|&known| known == value).is_some_and(|bit| row >> bit & 1 == 1)
        };
        table | u8::from(function(&is_set)) << row
    })
}
