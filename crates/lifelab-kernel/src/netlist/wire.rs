//! A back end that computes nothing, and writes down the gates that it is asked for.

use std::{
    cell::RefCell,
    collections::HashMap,
    ops::{BitAnd, BitOr, BitXor},
};

use super::{Gate, Netlist, Signal};
use crate::vector::{Aligned, MAX_LANES, Vector};

thread_local! {
    /// A vector's operations take no context, so the gates are written here.
    static TAPE: RefCell<Tape> = RefCell::default();
}

#[derive(Default)]
struct Tape {
    gates: Vec<Gate>,
    known: HashMap<Gate, Signal>,
}

#[derive(Clone, Copy)]
pub struct Wire(Signal);

/// The gates that `circuit` applies to this many inputs.
pub fn trace(inputs: usize, circuit: impl FnOnce(&[Wire]) -> Vec<Wire>) -> Netlist {
    let wires: Vec<Wire> = (0..inputs as u32).map(|input| Wire(Signal::Input(input))).collect();
    let outputs = circuit(&wires).into_iter().map(|wire| wire.0).collect();
    Netlist { inputs, gates: TAPE.take().gates, outputs }
}

impl Wire {
    /// A gate with its constant, repeated and idle inputs taken out. It may be one that is there already.
    fn simplified(table: u8, wires: [Self; 3]) -> Self {
        let value = |ones: &[Signal]| {
            let is_set = |wire: &Self| wire.0 == Signal::Constant(true) || ones.contains(&wire.0);
            table >> wires.iter().fold(0, |row, wire| row << 1 | u8::from(is_set(wire))) & 1
        };
        let tabulate = |inputs: &[Signal]| {
            (0..1u8 << inputs.len()).fold(0, |table, row| {
                let ones = inputs.iter().enumerate().filter(|(place, _)| row >> place & 1 == 1);
                table | value(&ones.map(|(_, &input)| input).collect::<Vec<_>>()) << row
            })
        };
        let mut inputs: Vec<Signal> =
            wires.iter().map(|wire| wire.0).filter(|signal| !matches!(signal, Signal::Constant(_))).collect();
        inputs.sort_unstable();
        inputs.dedup();
        let (full, rows) = (tabulate(&inputs), 0..1u8 << inputs.len());
        let mut matters =
            (0..).map(|place| rows.clone().any(|row| (full >> row ^ full >> (row ^ 1 << place)) & 1 == 1));
        inputs.retain(|_| matters.next() == Some(true));
        Self(match (tabulate(&inputs), &inputs[..]) {
            (table, []) => Signal::Constant(table == 1),
            (0b10, &[input]) => input,
            (table, _) => TAPE.with_borrow_mut(|Tape { gates, known }| {
                *known.entry(Gate { table, inputs }).or_insert_with_key(|gate| {
                    gates.push(gate.clone());
                    Signal::Gate(gates.len() as u32 - 1)
                })
            }),
        })
    }
}

impl BitAnd for Wire {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::gate::<0xc0>(self, other, other)
    }
}

impl BitOr for Wire {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::gate::<0xfc>(self, other, other)
    }
}

impl BitXor for Wire {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self::gate::<0x3c>(self, other, other)
    }
}

const NO_GATE: &str = "a circuit that is traced keeps each cell in its own bit";

impl Vector for Wire {
    const LANES: usize = 1;
    const TERNARY: bool = true;

    fn splat(word: u64) -> Self {
        assert!(word == 0 || word == u64::MAX, "{NO_GATE}");
        Self(Signal::Constant(word != 0))
    }

    fn reload(constant: &Aligned<[u64; MAX_LANES]>) -> Self {
        Self::splat(constant.0[0])
    }

    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self::simplified(TABLE as u8, [a, b, c])
    }

    fn without(self, other: Self) -> Self {
        Self::gate::<0x30>(self, other, other)
    }

    /// A GPU's gates overwrite nothing, and its compiler fuses the carry only when it is written thus.
    fn full_add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [Self::gate::<0x96>(a, b, c), Self::gate::<0xe8>(a, b, c)]
    }

    fn select(self, set: Self, clear: Self) -> Self {
        Self::gate::<0xca>(self, set, clear)
    }

    unsafe fn read(_: *const u64) -> Self {
        unreachable!("a wire is not cells in memory")
    }

    unsafe fn write(self, _: *mut u64) {
        unreachable!("a wire is not cells in memory")
    }

    fn shl(self, _: u32) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn shr(self, _: u32) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn add(self, _: Self) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn permute(self, _: [u8; MAX_LANES]) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn next_halves(self, _: Self) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn previous_halves(self, _: Self) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn test_halves(self, _: u32) -> u32 {
        unreachable!("{NO_GATE}")
    }

    fn select_halves(_: u32, _: u32) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn compress_halves(self, _: u32) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn expand_halves(self, _: u32) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn look_up(self, _: &[u8; 64]) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn one_hot(self) -> Self {
        unreachable!("{NO_GATE}")
    }

    fn mark(self, _: Self, _: Self, _: u8) -> Self {
        unreachable!("{NO_GATE}")
    }
}
