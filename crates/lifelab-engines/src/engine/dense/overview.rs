//! Drawing a dense grid from afar, where a pixel covers many cells.
//!
//! Counting every cell would take far longer than the picture is worth, and one cell a pixel would miss most
//! objects. So all the rows of a pixel are joined a word at a time, which tells whether it holds any cell, and its
//! density is estimated from its middle row.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Band;

/// What one band has in one row of pixels.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PixelRow {
    pub index: usize,
    /// A pixel's state, if it is one cell. Otherwise roughly how many of its cells are occupied, which is 0 only if
    /// none is.
    pub pixels: Vec<u32>,
}

/// The pixels between the rising `columns` and `rows` of a grid, as far as they lie in one band.
pub(super) fn draw(band: &Band, planes: usize, columns: &[usize], rows: &[usize]) -> Vec<PixelRow> {
    let &Band { ref grid, rows: ref own, halos: [first, _], .. } = band;
    let clip = |(index, &[top, bottom]): (usize, &[usize; 2])| {
        let (top, bottom) = (top.max(own.start), bottom.min(own.end));
        (top < bottom).then(|| (index, top - own.start + first..bottom - own.start + first))
    };
    let strips: Vec<(usize, Range<usize>)> = rows.array_windows().enumerate().filter_map(clip).collect();
    let (Some((_, top)), [left, .., right]) = (strips.first(), columns) else { return Vec::new() };
    if [columns, rows].iter().all(|edges| edges[edges.len() - 1] - edges[0] == edges.len() - 1) {
        let rows: Vec<usize> = strips.iter().map(|(_, rows)| rows.start).collect();
        let states = grid.sample(&columns[..columns.len() - 1], &rows);
        let row = |(states, (index, _)): (&[u8], &(usize, _))| PixelRow {
            index: *index,
            pixels: states.iter().map(|&state| state.into()).collect(),
        };
        return states.chunks_exact(right - left).zip(&strips).map(row).collect();
    }

    let words = left / 64..right.div_ceil(64);
    let strip_of_row: Vec<usize> =
        strips.iter().enumerate().flat_map(|(strip, (_, rows))| rows.clone().map(move |_| strip)).collect();
    // For each strip, all its rows joined, and then its middle row.
    let mut gathered = vec![0; 2 * words.len() * strips.len()];
    for plane in 0..planes {
        grid.read(plane, &mut |y, row| {
            let Some(&strip) = strip_of_row.get(y.wrapping_sub(top.start)) else { return };
            let rows = &strips[strip].1;
            let copies = 1 + usize::from(y == rows.start.midpoint(rows.end));
            for joined in gathered.chunks_exact_mut(words.len()).skip(2 * strip).take(copies) {
                joined.iter_mut().zip(&row[words.clone()]).for_each(|(joined, word)| *joined |= word);
            }
        });
    }
    let row = |(gathered, (index, rows)): (&[u64], &(usize, Range<usize>))| {
        let (joined, middle) = gathered.split_at(words.len());
        let pixel = |edges: &[usize; 2]| {
            let bits = edges[0] - 64 * words.start..edges[1] - 64 * words.start;
            match count(middle, bits.clone()) {
                0 => count(joined, bits),
                cells => cells.saturating_mul(rows.len() as u32),
            }
        };
        PixelRow { index: *index, pixels: columns.array_windows().map(pixel).collect() }
    };
    gathered.chunks_exact(2 * words.len()).zip(&strips).map(row).collect()
}

/// How many of some bits are set.
#[inline]
fn count(words: &[u64], bits: Range<usize>) -> u32 {
    let (first, last) = (bits.start / 64, (bits.end - 1) / 64);
    let (head, tail) = (u64::MAX << (bits.start % 64), u64::MAX >> (bits.end.wrapping_neg() % 64));
    if first == last {
        return (words[first] & head & tail).count_ones();
    }
    let between: u32 = words[first + 1..last].iter().map(|word| word.count_ones()).sum();
    (words[first] & head).count_ones() + between + (words[last] & tail).count_ones()
}
