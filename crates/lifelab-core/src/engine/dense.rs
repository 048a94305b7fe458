//! The engine that steps every cell of a finite grid.
//!
//! The kernel outruns any memory beyond the second-level cache. So a large grid is cut into bands that fit
//! that cache, and each band keeps a deep *halo*: a copy of the nearest rows of the bands above and below.
//! A band then takes many generations on its own, spoiling one more reach of its halo with each, before the
//! halos are exchanged. Main memory is crossed, and threads meet, once a round and not once a generation.
//!
//! Only a torus and a dead-edged grid are cut. The other topologies join each row to a distant one, or
//! mirror it, so they stay in one band whose edges are filled before every generation.

use std::{ops::Range, sync::Arc};

use hashbrown::HashMap;
use lifelab_kernel::{Isa, Program, sheet::Sheet};

use super::{FlatEngine, OutOfMemory, Setting, View, Visitor, Workers};
use crate::{
    Budget, Pattern, Point, Space,
    pattern::{BLOCK_SIDE, Block, Placed, Plane},
    space::Topology,
};

pub(crate) struct Dense {
    bands: Vec<Band>,
    width: usize,
    planes: usize,
    /// The most generations between exchanges.
    round: u64,
    /// Roughly how long a generation takes.
    nanoseconds: u64,
    workers: Arc<Workers>,
    /// Whether cells have been loaded or set since the last exchange.
    is_edited: bool,
}

struct Band {
    sheet: Box<dyn Sheet>,
    /// The grid's rows that this band answers for.
    rows: Range<usize>,
    /// The depth of the halo above and below. There is none at a dead edge.
    halos: [usize; 2],
    /// Between rounds, the rows for those halos; during the exchange, this band's own outermost rows.
    mail: [Vec<u64>; 2],
}

impl Band {
    /// The band's own rows, as its sheet numbers them.
    fn own_rows(&self) -> Range<usize> {
        self.halos[0]..self.halos[0] + self.rows.len()
    }

    fn advance(&mut self, generations: usize, odd: bool) {
        let (own, [above, below]) = (self.own_rows(), self.halos);
        for (rows, mail) in [0..above, own.end..own.end + below].into_iter().zip(&self.mail) {
            if !mail.is_empty() {
                self.sheet.import(rows, mail);
            }
        }
        self.sheet.advance(generations, odd);
        self.post();
    }

    fn post(&mut self) {
        let (own, [above, below]) = (self.own_rows(), self.halos);
        for (rows, mail) in
            [own.start..own.start + above, own.end - below..own.end].into_iter().zip(&mut self.mail)
        {
            if !rows.is_empty() {
                self.sheet.export(rows, mail);
            }
        }
    }

    fn load(&mut self, blocks: &[Placed], planes: usize) {
        let own = self.own_rows();
        let block_row = |y: usize| (y / BLOCK_SIDE) as i64;
        let starts: Vec<usize> = (block_row(self.rows.start)..=block_row(self.rows.end - 1) + 1)
            .map(|row| blocks.partition_point(|placed| placed.row < row))
            .collect();
        for plane in (0..planes).filter(|_| starts.first() != starts.last()) {
            self.sheet.write(plane, &mut |row, words| {
                if own.contains(&row) {
                    let y = row - own.start + self.rows.start;
                    let strip = y / BLOCK_SIDE - self.rows.start / BLOCK_SIDE;
                    for Placed { column, block, .. } in &blocks[starts[strip]..starts[strip + 1]] {
                        words[*column as usize] =
                            block.planes().get(plane).map_or(0, |rows| rows[y % BLOCK_SIDE]);
                    }
                }
            });
        }
    }
}

/// How a grid is cut.
struct Plan {
    bands: usize,
    round: usize,
    halo: usize,
}

impl Plan {
    const CACHED_BYTES: u64 = 640 << 10;

    fn new(
        program: &Program,
        space: &Space,
        (width, height): (u64, u64),
        nanoseconds: u64,
        workers: &Workers,
    ) -> Self {
        let whole = Self { bands: 1, round: 1, halo: 0 };
        if !matches!(space.topology(), Topology::Torus | Topology::Dead) {
            return whole;
        }
        let (round, rows) = match program {
            // A band that spills into the third-level cache costs less than one that is mostly halo.
            Program::Bits(_) => (32, (Self::CACHED_BYTES / program.row_bytes(width)).max(1024)),
            // These kernels are slower than memory, so only threads call for bands.
            Program::Bytes(_) => (1, height),
        };
        let halo = (round as usize * program.vertical_reach()).next_multiple_of(2);
        let threads = workers.count_for(nanoseconds.saturating_mul(round)) as u64;
        let bands =
            height.div_ceil(rows).next_multiple_of(threads).min(height / (4 * halo + BLOCK_SIDE) as u64);
        if bands < 2 { whole } else { Self { bands: bands as usize, round: round as usize, halo } }
    }
}

impl Dense {
    /// The bytes that a grid needs, near enough, with the pattern that it is loaded from or saved to.
    pub fn bytes_needed(program: &Program, (width, height): (u64, u64)) -> u64 {
        let rows = height + height / 5 + 2 * program.vertical_reach() as u64 + 32;
        program.row_bytes(width).saturating_add(width / 8 * program.planes() as u64).saturating_mul(rows)
    }

    /// Roughly how long a generation takes on one thread.
    pub fn nanoseconds(program: &Program, isa: Isa, (width, height): (u64, u64)) -> u64 {
        30 + width.next_multiple_of(128).saturating_mul(height).saturating_mul(program.cost(isa)) / 1000
    }

    /// `blocks` count from the grid's corner, and lie on it.
    pub fn new(Setting { program, isa, space, workers, .. }: Setting<'_>, blocks: &[Placed]) -> Self {
        let size = space.size().expect("a dense grid is finite");
        let (width, height) = (size.0 as usize, size.1 as usize);
        let nanoseconds = Self::nanoseconds(program, isa, size);
        let plan = Plan::new(program, &space, size, nanoseconds, &workers);

        // Bands are whole blocks high, which also fills the lanes of any vector exactly.
        let boundary = |band: usize| match band {
            last if last == plan.bands => height,
            _ => (size.1 * band as u64 / plan.bands as u64) as usize / BLOCK_SIDE * BLOCK_SIDE,
        };
        // Working out a sheet's edges takes longer than copying it, and few heights occur.
        let mut first_of_height: HashMap<usize, usize> = HashMap::new();
        let mut bands: Vec<Band> = Vec::with_capacity(plan.bands);
        for band in 0..plan.bands {
            let rows = boundary(band)..boundary(band + 1);
            let at_dead_edge =
                [band == 0, band + 1 == plan.bands].map(|outer| outer && space.topology() == Topology::Dead);
            let halos = at_dead_edge.map(|dead| if dead { 0 } else { plan.halo });
            let total = rows.len() + halos[0] + halos[1];
            let sheet = match *first_of_height.entry(total).or_insert(band) {
                first if first < band => bands[first].sheet.duplicate(),
                _ if plan.bands == 1 => program.sheet(isa, width, total, &|x, y| space.source(x, y)),
                _ => program.sheet(isa, width, total, &|x, y| {
                    space.source(x, 0).map(|(x, _)| (x, y)).filter(|_| (0..total as i64).contains(&y))
                }),
            };
            bands.push(Band { sheet, rows, halos, mail: Default::default() });
        }
        let planes = program.planes();
        workers.share(50 * nanoseconds, &mut bands, |band| band.load(blocks, planes));
        Self { bands, width, planes, round: plan.round as u64, nanoseconds, workers, is_edited: true }
    }

    fn exchange(&mut self) {
        for upper in 0..self.bands.len() {
            let lower = (upper + 1) % self.bands.len();
            if let Ok([upper, lower]) = self.bands.get_disjoint_mut([upper, lower]) {
                std::mem::swap(&mut upper.mail[1], &mut lower.mail[0]);
            }
        }
    }
}

impl FlatEngine for Dense {
    fn advance(&mut self, generations: u64, odd: bool, budget: &mut Budget) -> Result<u64, OutOfMemory> {
        if std::mem::take(&mut self.is_edited) {
            self.bands.iter_mut().for_each(Band::post);
            self.exchange();
        }
        let affordable = budget.affords(self.nanoseconds).min(1 << 30).next_multiple_of(self.round);
        let generations = generations.min(affordable);
        budget.spend(generations.saturating_mul(self.nanoseconds));
        if let [band] = &mut self.bands[..] {
            band.sheet.advance(generations as usize, odd);
            return Ok(generations);
        }
        let workers = self.workers.clone();
        workers.enter(self.round.min(generations) * self.nanoseconds, || {
            for done in (0..generations).step_by(self.round as usize) {
                let (round, odd) = (self.round.min(generations - done), odd != (done % 2 == 1));
                workers.share(round * self.nanoseconds, &mut self.bands, |band| {
                    band.advance(round as usize, odd)
                });
                self.exchange();
            }
        });
        Ok(generations)
    }

    fn scan(&self, visit: Visitor<'_>) {
        let columns = self.width.div_ceil(BLOCK_SIDE);
        let mut squares: Vec<Plane> = Vec::new();
        for band in &self.bands {
            let own = band.own_rows();
            squares.clear();
            squares.resize(own.len().div_ceil(BLOCK_SIDE) * columns * self.planes, [0; BLOCK_SIDE]);
            for plane in 0..self.planes {
                band.sheet.read(plane, &mut |row, words| {
                    if own.contains(&row) {
                        let y = row - own.start;
                        let strip = squares[y / BLOCK_SIDE * columns * self.planes + plane..].iter_mut();
                        strip
                            .step_by(self.planes)
                            .zip(words)
                            .for_each(|(square, &word)| square[y % BLOCK_SIDE] = word);
                    }
                });
            }
            for (index, planes) in squares.chunks_exact(self.planes).enumerate() {
                visit(
                    (index % columns * BLOCK_SIDE) as i64,
                    (band.rows.start + index / columns * BLOCK_SIDE) as i64,
                    planes,
                );
            }
        }
    }

    /// Its squares are blocks already, so they need not be gathered first.
    fn pattern(&self, origin: &Point) -> Pattern {
        let mut blocks = Vec::new();
        self.scan(&mut |x, y, planes| {
            blocks.extend(Block::new(planes).map(|block| Placed { column: x / 64, row: y / 64, block }))
        });
        Pattern::from_blocks(origin, blocks)
    }

    /// Where reading the whole grid would cost far more than the picture, each pixel shows one of its cells.
    fn draw(&self, view: &mut View<'_>) {
        let height = self.bands[self.bands.len() - 1].rows.end;
        let ((columns, xs), (mut rows, ys)) =
            (view.across.samples(self.width as u64), view.down.samples(height as u64));
        let cells_a_pixel = if view.zoom == 0 { 16 } else { 64 };
        let affordable =
            cells_a_pixel * (xs.len() * ys.len()) as u64 + if view.zoom == 0 { 0 } else { 1 << 24 };
        if self.width as u64 * height as u64 <= affordable {
            return self.scan(&mut |x, y, planes| view.plot(x, y, planes));
        }
        for band in self.bands.iter().filter(|_| !xs.is_empty()) {
            let [first, end] = [band.rows.start, band.rows.end].map(|row| ys.partition_point(|&y| y < row));
            let own: Vec<usize> =
                ys[first..end].iter().map(|y| y - band.rows.start + band.halos[0]).collect();
            for (states, row) in band.sheet.sample(&xs, &own).chunks_exact(xs.len()).zip(&mut rows) {
                view.set_samples(columns.start, row, states);
            }
        }
    }

    fn set(&mut self, x: i64, y: i64, state: u8) {
        let index = self.bands.partition_point(|band| band.rows.end <= y as usize);
        let band = &mut self.bands[index];
        band.sheet.set(x as usize, y as usize - band.rows.start + band.halos[0], state);
        self.is_edited = true;
    }

    fn fingerprint(&mut self) -> u64 {
        let mut hashes: Vec<(&Band, u64)> = self.bands.iter().map(|band| (band, 0)).collect();
        self.workers.share(2 * self.nanoseconds, &mut hashes, |(band, hash)| {
            *hash = band.sheet.fingerprint(band.own_rows())
        });
        hashes
            .iter()
            .fold(0, |total: u64, (_, hash)| total.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(*hash))
    }
}
