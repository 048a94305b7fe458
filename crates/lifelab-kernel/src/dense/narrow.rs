//! A narrow grid, stored with its columns as rows.
//!
//! A row of a [`BitGrid`] takes at least 128 bits, but a column only a few. So a grid that is narrow and tall is reflected in
//! its diagonal, and so is its rule.

use std::ops::Range;

use super::{
    DenseGrid, Source, bits::BitGrid, generations_from, load_rows, mix, store_rows, transpose::transpose,
};
use crate::{BitProgram, Draws, Isa, Shape, Transition, chance::advance_as_bytes};

#[derive(Clone)]
pub struct NarrowGrid {
    reflected: BitGrid,
    width: usize,
    height: usize,
}

impl NarrowGrid {
    /// Every band of a grid that is cut into bands is at least this tall, so all are stored alike.
    const LEAST_HEIGHT: u64 = 128;

    /// Whether a grid of this size is stored so. Triangles cannot be reflected.
    pub fn suits(program: &BitProgram, (width, height): (u64, u64)) -> bool {
        let has_triangles =
            matches!(program.transitions[0], Transition::Counted { shape: Shape::Triangular { .. }, .. });
        width <= 64 && height >= Self::LEAST_HEIGHT && !has_triangles
    }

    pub fn new(program: &BitProgram, isa: Isa, (width, height): (usize, usize), source: Source<'_>) -> Self {
        let transitions = program.transitions.each_ref().map(reflected);
        // Most rules are their own reflections, and then keep their generated code.
        let program = if transitions == program.transitions {
            program
        } else {
            &BitProgram::new(transitions, program.layers)
        };
        let source = |y, x| source(x, y).map(|(x, y)| (y, x));
        Self { reflected: BitGrid::new(program, isa, (height, width), &source), width, height }
    }

    fn planes(&self) -> usize {
        self.reflected.stepper.planes()
    }
}

fn reflected(transition: &Transition) -> Transition {
    let Transition::Mapped(table) = transition else { return transition.clone() };
    let mut reflected = [0; 8];
    for square in 0..512 {
        let image: usize = (0..9).map(|cell| (square >> cell & 1) << (cell % 3 * 3 + cell / 3)).sum();
        reflected[image / 64] |= (table[square / 64] >> (square % 64) & 1) << (image % 64);
    }
    Transition::Mapped(reflected)
}

impl DenseGrid for NarrowGrid {
    fn advance(&mut self, generations: usize, odd: bool) {
        self.reflected.advance(generations, odd);
    }

    fn advance_by_chance(&mut self, generations: usize, from: u64, draws: &Draws) {
        let (isa, size) = (self.reflected.live.isa, (self.width, self.height));
        advance_as_bytes(self, isa, size, draws, generations_from(from, generations));
    }

    fn write(&mut self, plane: usize, fill: &mut dyn FnMut(usize, &mut [u64])) {
        let mut squares = vec![[0; 64]; self.height.div_ceil(64)];
        squares
            .as_flattened_mut()
            .chunks_mut(1)
            .take(self.height)
            .enumerate()
            .for_each(|(y, row)| fill(y, row));
        squares.iter_mut().for_each(transpose);
        self.reflected.write(plane, &mut |x, words| {
            words.iter_mut().zip(&squares).for_each(|(word, square)| *word = square[x])
        });
    }

    fn read(&self, plane: usize, visit: &mut dyn FnMut(usize, &[u64])) {
        let mut squares = vec![[0; 64]; self.height.div_ceil(64)];
        self.reflected.read(plane, &mut |x, words| {
            words.iter().zip(&mut squares).for_each(|(&word, square)| square[x] = word)
        });
        squares.iter_mut().for_each(transpose);
        squares.as_flattened().chunks(1).take(self.height).enumerate().for_each(|(y, row)| visit(y, row));
    }

    fn load(&mut self, cells: &[u8]) {
        let (isa, size, planes) = (self.reflected.live.isa, (self.width, self.height), self.planes());
        load_rows(self, isa, size, planes, cells);
    }

    fn store(&self, cells: &mut [u8]) {
        store_rows(self, self.reflected.live.isa, (self.width, self.height), self.planes(), cells);
    }

    fn sample(&self, columns: &[usize], rows: &[usize]) -> Vec<u8> {
        let states = &self.reflected.sample(rows, columns);
        (0..rows.len()).flat_map(|y| (0..columns.len()).map(move |x| states[x * rows.len() + y])).collect()
    }

    fn set(&mut self, x: usize, y: usize, state: u8) {
        self.reflected.set(y, x, state);
    }

    /// A word for each cell. Only halos are exported, and they are small.
    fn export(&self, rows: Range<usize>, words: &mut Vec<u64>) {
        words.clear();
        words.extend(
            self.sample(&Vec::from_iter(0..self.width), &Vec::from_iter(rows)).into_iter().map(u64::from),
        );
    }

    fn import(&mut self, rows: Range<usize>, words: &[u64]) {
        for (y, states) in rows.zip(words.chunks(self.width)) {
            states.iter().enumerate().for_each(|(x, &state)| self.set(x, y, state as u8));
        }
    }

    fn fingerprint(&self, rows: Range<usize>) -> u64 {
        if rows.len() == self.height {
            return self.reflected.fingerprint(0..self.width);
        }
        let mut hash = 0;
        for plane in 0..self.planes() {
            self.read(plane, &mut |y, row| hash = if rows.contains(&y) { mix(hash, row[0]) } else { hash });
        }
        hash
    }

    fn duplicate(&self) -> Box<dyn DenseGrid> {
        Box::new(self.clone())
    }
}
