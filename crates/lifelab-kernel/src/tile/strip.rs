//! The bit-plane kernel on a strip of any height that is 32 cells wide, with rubbish beyond its edges.
//!
//! A strip is stored as four arrays of equal length, and array r holds row r of each segment. So a vector is the same row
//! of several segments, and only a segment's first and last rows have neighbours in other lanes. The top-left cell, if it
//! is a triangle, points down.

use crate::{
    Isa,
    circuit::{Circuit, CircuitJob, Compiled},
    jit::{Layout, OnDemand},
    layers::Surface,
    moves::{self, Move},
    vector::Vector,
    window::sum_up,
};

/// The rows in a segment.
pub const ROWS: usize = 4;

pub struct Strip<'a> {
    pub isa: Isa,
    /// Each array is a whole number of vectors, and its last is spare.
    pub words: &'a mut [u64],
    /// Moves to make after each generation.
    pub clears: &'a [Move],
}

impl Surface for Strip<'_> {
    #[inline(always)]
    fn words(&mut self) -> &mut [u64] {
        self.words
    }

    fn step(&mut self, circuit: &Compiled, code: Option<&OnDemand>) {
        self.steps(circuit, code, 1);
    }

    #[inline(always)]
    fn steps(&mut self, circuit: &Compiled, code: Option<&OnDemand>, generations: usize) {
        let words = generations * self.words.len();
        let Some(function) = code.and_then(|code| code.function(self.isa, Layout::Strip, words)) else {
            return circuit.dispatch(self.isa, Steps(self.words, self.clears, generations));
        };
        let (length, lanes) = (self.words.len() / ROWS, self.isa.lanes());
        assert!(length & (lanes - 1) == 0 && length >= 2 * lanes);
        for _ in 0..generations {
            let words = self.words.as_mut_ptr();
            // SAFETY: a turn uses a vector of each array and the next, and the last turn is at the last but one.
            unsafe { function.call([0, 1, 2, 3].map(|row| words.add(row * length)), length - lanes) };
            moves::apply_all(self.clears, self.words);
        }
    }
}

/// The words, the moves to make after each generation, and the number of generations.
struct Steps<'a>(&'a mut [u64], &'a [Move], usize);

impl CircuitJob for Steps<'_> {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self(words, clears, generations) = self;
        for _ in 0..generations {
            step::<V, C>(circuit, words);
            moves::apply_all(clears, words);
        }
    }
}

#[inline(always)]
fn step<V: Vector, C: Circuit>(circuit: &C, words: &mut [u64]) {
    let (length, down) = (words.len() / ROWS, V::splat(0x5555_5555_5555_5555));
    let mut first = sum_up::<V, C>(circuit, V::load(words, 0));
    let (mut last, words) = (first, words.as_mut_ptr());
    for at in (0..length / V::LANES - 1).map(|vector| vector * V::LANES) {
        // SAFETY: this vector of each array and the next lie within it.
        unsafe {
            let rows = [
                words.add(at),
                words.add(at + length),
                words.add(at + 2 * length),
                words.add(at + 3 * length),
            ];
            let (mut above, before) = (sum_up::<V, C>(circuit, V::read(rows[3])), last);
            last = above;
            for (above, before) in above.as_mut().iter_mut().zip({ before }.as_mut()) {
                *above = above.previous_halves(*before);
            }
            let (second, third) =
                (sum_up::<V, C>(circuit, V::read(rows[1])), sum_up::<V, C>(circuit, V::read(rows[2])));
            let next = circuit.next([above, first, second, third], down);
            next[0].write(rows[0]);
            next[1].write(rows[1]);
            let mut below = first;
            first = sum_up::<V, C>(circuit, V::read(rows[0].add(V::LANES)));
            for (below, after) in below.as_mut().iter_mut().zip({ first }.as_mut()) {
                *below = below.next_halves(*after);
            }
            let next = circuit.next([second, third, last, below], down);
            next[0].write(rows[2]);
            next[1].write(rows[3]);
        }
    }
}
