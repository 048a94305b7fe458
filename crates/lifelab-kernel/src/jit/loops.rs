//! The loops of [`dense`](crate::dense) and of the tiles' [strip](crate::tile), around a rule's own circuit.

use super::body::{Address, Body, Kind, Value};
use crate::netlist::Step;

/// A loop whose pointers move on together.
pub struct Loop {
    pub body: Body,
    /// What a turn works out, in order.
    pub roots: Vec<Value>,
    /// For each [`Kind::Carried`] that is used: itself, its value in the first turn, and its value in the next.
    pub carried: Vec<[Value; 3]>,
    /// How many vectors a turn moves the pointers.
    pub vectors: usize,
}

impl Loop {
    /// `first` and `next` are the values that `carried` starts with and is followed by. Memory is read before `stores`.
    fn new(body: Body, [carried, first, next]: [Vec<Value>; 3], stores: &[Value], vectors: usize) -> Self {
        let used = body.order(stores);
        let carried: Vec<_> = (0..carried.len())
            .map(|at| [carried[at], first[at], next[at]])
            .filter(|values| used.contains(&values[0]))
            .collect();
        let results = stores.iter().map(|&store| body.operations[store].operands[0]);
        let roots =
            results.chain(carried.iter().map(|values| values[2])).chain(stores.iter().copied()).collect();
        Self { body, roots, carried, vectors }
    }

    /// Steps two rows a turn. The pointers are to the top of a column, of those west and east of it, and of the target.
    pub fn column(step: &Step) -> Self {
        let mut body = Body::default();
        let [above, upper, lower, below] = [0, 1, 2, 3].map(|row| {
            let [own, west, east] = [0, 1, 2].map(|pointer| body.add(Kind::Load((pointer, row)), &[]));
            body.apply(&step.row, &[own, west, own, east, own])
        });
        let carried = carried(&mut body, 2 * above.len());
        let (first, next) = ([above, upper].concat(), [lower, below].concat());
        let cells = body.apply(&step.next, &[&carried[..], &next].concat());
        let stores = [0, 1].map(|row| body.add(Kind::Store((3, 1 + row)), &[cells[row]]));
        Self::new(body, [carried, first, next], &stores, 2)
    }

    /// Steps a vector of segments a turn. The pointers are to the four arrays.
    pub fn strip(step: &Step, is_wide: bool) -> Self {
        let mut body = Body::default();
        let [start, second, third, last, after] =
            [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1)].map(|address: Address| {
                let own = body.add(Kind::Load(address), &[]);
                let [west, east] = [Kind::ShiftUp, Kind::ShiftDown].map(|shift| body.add(shift, &[own]));
                body.apply(&step.row, &[own, west, own, east, own])
            });
        let carried = carried(&mut body, 2 * start.len());
        let (first, before) = carried.split_at(start.len());
        let mut align = |low: Value, high: Value, is_previous: bool| {
            let middle = body.add(Kind::Middle, &[low, high]);
            match (is_wide, is_previous) {
                (true, _) => body.add(Kind::Align(if is_previous { 15 } else { 1 }), &[low, high]),
                (false, true) => body.add(Kind::Align(3), &[middle, high]),
                (false, false) => body.add(Kind::Align(1), &[low, middle]),
            }
        };
        let above =
            Vec::from_iter(before.iter().zip(&last).map(|(&before, &last)| align(before, last, true)));
        let below =
            Vec::from_iter(first.iter().zip(&after).map(|(&first, &after)| align(first, after, false)));
        let mut cells = body.apply(&step.next, &[&above, first, &second, &third].concat());
        cells.extend(body.apply(&step.next, &[&second[..], &third, &last, &below].concat()));
        let stores = [0, 1, 2, 3].map(|row| body.add(Kind::Store((row, 0)), &[cells[row]]));
        Self::new(body, [carried, start.repeat(2), [after, last].concat()], &stores, 1)
    }
}

fn carried(body: &mut Body, count: usize) -> Vec<Value> {
    (0..count).map(|_| body.add(Kind::Carried, &[])).collect()
}
