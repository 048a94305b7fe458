//! One generation of a grid of bytes, at nearly the speed of copying it.
//!
//! Converting to and from a dense grid's layout takes as long as many steps. So here a strip of rows is only packed
//! into bits, stepped with shifts and unpacked, all within the first-level cache.
//!
//! The rows of a strip follow each other as one run of bits, each with room for two ghosts after it: its own
//! eastern one, and in the very last bit the western one of the next row. So a vector need not know where rows
//! end.

use crate::{
    Isa, Program,
    circuit::{Circuit, CircuitJob, Compiled},
    layers::Stepper,
    packing::{pack_row, unpack_row},
    vector::{Job, MAX_LANES, Vector},
};

/// Takes single steps of two-state grids of one size, on a torus or within dead edges.
#[derive(Clone)]
pub struct SingleStepper {
    isa: Isa,
    circuit: Compiled,
    strip: Strip,
}

#[derive(Clone)]
struct Strip {
    width: usize,
    height: usize,
    wraps: bool,
    /// The words in a row.
    stride: usize,
    /// The most rows that are stepped together.
    rows: usize,
    /// A word for the first ghost, the row above, the strip, the row below, and room for a vector to overrun.
    bits: Vec<u64>,
    next: Vec<u64>,
}

impl Program {
    /// The stepper for a step from an even generation, if the rule has two states and reaches one cell.
    pub fn single_stepper(&self, isa: Isa, size: (usize, usize), wraps: bool) -> Option<SingleStepper> {
        const STRIP_WORDS: usize = 256;
        let (Self::Bits(program), (width, height)) = (self, size) else { return None };
        let stepper = Stepper::new(program, isa);
        (stepper.planes() == 1 && stepper.reach() == 1).then(|| {
            let stride = (width + 2).div_ceil(64);
            let rows = (STRIP_WORDS / stride).max(4).min(height);
            let bits = vec![0; (rows + 2) * stride + MAX_LANES + 2];
            let next = vec![0; rows * stride + MAX_LANES];
            let Stepper { isa, circuits: [circuit, _], .. } = stepper;
            SingleStepper { isa, circuit, strip: Strip { width, height, wraps, stride, rows, bits, next } }
        })
    }
}

impl SingleStepper {
    /// Fills `to` with the next generation of each grid in `from`. It returns false, and leaves rubbish, if any
    /// cell is neither 0 nor 1.
    #[must_use]
    pub fn step(&mut self, from: &[u8], to: &mut [u8]) -> bool {
        let Self { isa, circuit, strip } = self;
        let cells = strip.width * strip.height;
        assert!(from.len() == to.len() && from.len().is_multiple_of(cells));
        let mut union = 0;
        for grid in (0..from.len()).step_by(cells) {
            for top in (0..strip.height).step_by(strip.rows) {
                let rows = strip.rows.min(strip.height - top);
                union |= isa.dispatch(Pack { strip, cells: &from[grid..], top, rows });
                circuit.dispatch(*isa, Step { strip, rows });
                isa.dispatch(Unpack { cells: &mut to[grid + top * strip.width..], strip, rows });
            }
        }
        union & 0xfefe_fefe_fefe_fefe == 0
    }
}

struct Pack<'a> {
    strip: &'a mut Strip,
    cells: &'a [u8],
    top: usize,
    rows: usize,
}

/// Evaluates `work` with `words` as a constant if it is small, so that a short row needs no loop.
macro_rules! unrolled {
    ($words:ident => $work:expr) => {
        unrolled!($words => $work, 1 2 3 4 5 6)
    };
    ($words:ident => $work:expr, $($few:literal)*) => {
        match $words {
            $($few => { let $words = $few; $work })*
            _ => $work,
        }
    };
}

impl Job for Pack<'_> {
    /// The union of the bytes, eight side by side.
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Self { strip, cells, top, rows } = self;
        let Strip { width, height, wraps, stride, .. } = *strip;
        // The last two rows of one strip are the first two of the next.
        let known = if top == 0 { 0 } else { 2 };
        strip.bits[0] = 0;
        if top > 0 {
            strip.bits.copy_within(strip.rows * stride..=(strip.rows + 2) * stride, 0);
        }
        let (words, mut union) = (width.div_ceil(64), V::zero());
        // The rows come in up to three runs: the one above the grid, its own, and the one below.
        let own = known.max(usize::from(top == 0))..(rows + 2).min(height + 1 - top);
        for (run, y) in
            [(known..own.start, height - 1), (own.clone(), top + own.start - 1), (own.end..rows + 2, 0)]
        {
            let bits = &mut strip.bits[run.start * stride..=run.end * stride];
            if run == own || wraps {
                let rows = Rows { width, stride, wraps, cells: &cells[y * width..] };
                unrolled!(words => rows.pack(words, run.len(), bits, &mut union));
            } else {
                bits[1..].fill(0);
            }
        }
        union.any()
    }
}

/// Rows of cells that follow each other.
struct Rows<'a> {
    width: usize,
    stride: usize,
    wraps: bool,
    cells: &'a [u8],
}

impl Rows<'_> {
    /// Packs so many rows of so many words. `bits` starts with the word before them.
    #[inline(always)]
    fn pack<V: Vector>(&self, words: usize, count: usize, mut bits: &mut [u64], union: &mut V) {
        let Self { width, stride, wraps, mut cells } = *self;
        for _ in 0..count {
            bits[stride] = 0;
            let (before, row) = bits[..=words].split_at_mut(1);
            pack_row(cells, width, 0, row, union);
            if wraps {
                before[0] |= row[words - 1] >> ((width - 1) % 64) << 63;
                let first = row[0] & 1;
                bits[1 + width / 64] |= first << (width % 64);
            }
            (bits, cells) = (&mut bits[stride..], &cells[width..]);
        }
    }
}

struct Step<'a> {
    strip: &'a mut Strip,
    rows: usize,
}

impl CircuitJob for Step<'_> {
    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        assert!(C::REACH == 1);
        let Self { strip: &mut Strip { stride, ref bits, ref mut next, .. }, rows } = self;
        let words = (rows * stride).next_multiple_of(V::LANES);
        assert!(words + 2 * stride + 2 <= bits.len());
        for (index, next) in next[..words].chunks_exact_mut(V::LANES).enumerate() {
            // SAFETY: the last word read is at `words + 2 * stride + 1`, which the assertion covers.
            let [above, own, below] = unsafe {
                let first = bits.as_ptr().add(index * V::LANES);
                [
                    sum_up::<V, C>(circuit, first),
                    sum_up::<V, C>(circuit, first.add(stride)),
                    sum_up::<V, C>(circuit, first.add(2 * stride)),
                ]
            };
            circuit.next([above, own, below, below], V::zero())[0].store(next, 0);
        }
    }
}

/// Sums up the vector that starts one word after `before`.
///
/// # Safety
/// `V::LANES + 2` words must be readable at `before`.
#[inline(always)]
unsafe fn sum_up<V: Vector, C: Circuit>(circuit: &C, before: *const u64) -> C::Row<V> {
    // SAFETY: the caller vouches for these words.
    let [west, own, east] = unsafe { [V::read(before), V::read(before.add(1)), V::read(before.add(2))] };
    circuit.row([V::zero(), own.add(own) | west.shr(63), own, own.shr(1) | east.shl(63), V::zero()])
}

struct Unpack<'a> {
    strip: &'a Strip,
    cells: &'a mut [u8],
    rows: usize,
}

impl Job for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { strip: &Strip { width, stride, ref next, .. }, cells, rows } = self;
        let words = width.div_ceil(64);
        unrolled!(words => for row in 0..rows {
            unpack_row::<V>(&next[row * stride..][..words], width, &mut cells[row * width..]);
        });
    }
}
