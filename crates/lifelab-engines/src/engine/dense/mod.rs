//! The engine that steps every cell of a finite grid.
//!
//! The kernel is faster than any memory beyond the second-level cache. So a large grid is cut into bands of rows that
//! fit that cache, and each band keeps a deep *halo*: a copy of the nearest rows of the bands above and below. A band
//! can then take a *round* of many generations on its own. Each generation makes the outermost rows of the halo wrong,
//! and after the round the bands exchange fresh ones. So main memory is read, and threads wait, only once a round.
//!
//! In a cluster, each rank holds some of the bands, and its first and last exchange halos with other ranks.
//!
//! Only a torus and a dead-edged grid are cut. The other topologies join each row to a distant one, or
//! mirror it, so they stay in one band whose edges are filled before every generation.

pub mod overview;

use std::{ops::Range, sync::Arc};

use hashbrown::HashMap;
use lifelab_kernel::{Draws, Isa, Program, dense::DenseGrid};
use lifelab_model::{
    Budget, Pattern, Point,
    pattern::{BLOCK_SIDE, Placed, Plane},
    space::Topology,
};

use self::overview::PixelRow;
use super::{
    Cost, Factory, Failure, Setup, Started, Status,
    distributed::{self, Neighbours},
    flat::{self, FlatEngine, Visitor},
    setup::plain_size,
    window,
};
use crate::{
    canvas::View,
    runtime::memory::{self, Quota},
};

pub struct DenseFactory;

impl Factory for DenseFactory {
    fn cost(&self, setup: &Setup) -> Result<Cost, &'static str> {
        if window::is_needed(setup) {
            return Ok(Cost::default());
        }
        let size = setup.size()?;
        let nanoseconds = Dense::nanoseconds_in(setup, size) as f64;
        Ok(Cost { nanoseconds, bytes: Dense::bytes(setup, size).1, ..Cost::default() })
    }

    fn start(&self, setup: &Arc<Setup>, pattern: Pattern, memory: Quota) -> Started {
        if window::is_needed(setup) {
            return window::start(setup, &pattern, memory);
        } else if let Some(ranks) = distributed::ranks(setup) {
            return distributed::start(setup, ranks, &pattern, memory);
        }
        Dense::start(setup, &pattern, setup.space.corner(), memory)
    }

    fn steps_every_cell(&self) -> bool {
        true
    }
}

pub(crate) struct Dense {
    setup: Arc<Setup>,
    bands: Vec<Band>,
    /// Of the whole grid.
    size: (u64, u64),
    neighbours: Option<Neighbours>,
    /// The most generations between exchanges.
    round: u64,
    /// Roughly how long a generation takes.
    nanoseconds: u64,
    bytes: u64,
    /// Whether cells have been loaded or set since the last exchange.
    is_edited: bool,
}

struct Band {
    grid: Box<dyn DenseGrid>,
    /// The grid's rows that this band answers for.
    rows: Range<usize>,
    /// The depth of the halo above and below. There is none at a dead edge.
    halos: [usize; 2],
    /// Between rounds, the rows for those halos; during the exchange, this band's own outermost rows.
    buffers: [Vec<u64>; 2],
    /// What chance does, counted from the top of the upper halo.
    draws: Option<Draws>,
}

impl Band {
    /// The band's own rows, as its dense grid numbers them.
    fn own_rows(&self) -> Range<usize> {
        self.halos[0]..self.halos[0] + self.rows.len()
    }

    fn step(&mut self, generations: usize, from: u64) {
        match &self.draws {
            Some(draws) => self.grid.advance_by_chance(generations, from, draws),
            None => self.grid.advance(generations, from % 2 == 1),
        }
    }

    fn advance(&mut self, generations: usize, from: u64) {
        let (own, [above, below]) = (self.own_rows(), self.halos);
        for (rows, buffer) in [0..above, own.end..own.end + below].into_iter().zip(&self.buffers) {
            if !buffer.is_empty() {
                self.grid.import(rows, buffer);
            }
        }
        self.step(generations, from);
        self.export_edges();
    }

    fn export_edges(&mut self) {
        let (Range { start, end }, [above, below]) = (self.own_rows(), self.halos);
        for (rows, buffer) in [start..start + above, end - below..end].into_iter().zip(&mut self.buffers) {
            if !rows.is_empty() {
                self.grid.export(rows, buffer);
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
            self.grid.write(plane, &mut |row, words| {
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

/// The generations between exchanges, and the rows of halo that they spoil.
fn round_and_halo(program: &Program) -> (usize, usize) {
    let round = if matches!(program, Program::Bits(_)) { 32 } else { 1 };
    (round, (round * program.vertical_reach()).next_multiple_of(2))
}

/// How many bands to cut these rows of a grid into, given how long a generation of them takes. `None` leaves the
/// whole grid in one band, which needs no halo.
fn band_count(setup: &Setup, (width, height): (u64, u64), nanoseconds: u64) -> Option<usize> {
    const CACHED_BYTES: u64 = 640 << 10;
    let (program, (_, whole_height)) = (&setup.program, plain_size(&setup.space)?);
    let rows = match program {
        // A band that spills into the third-level cache costs less than one that is mostly halo.
        Program::Bits(_) => (CACHED_BYTES / program.row_bytes((width, height))).max(1024),
        // These kernels are slower than memory, so only threads call for bands.
        Program::Bytes(_) => height,
    };
    let threads = setup.threads.count_for(nanoseconds.saturating_mul(round_and_halo(program).0 as u64));
    let bands =
        height.div_ceil(rows).next_multiple_of(threads as u64).min(Dense::most_bands(program, height));
    (bands > 1 || height < whole_height).then_some(bands.max(1) as usize)
}

impl Dense {
    /// The engine, with the top-left cell of its grid at `origin`.
    pub(super) fn start(setup: &Arc<Setup>, pattern: &Pattern, origin: Point, memory: Quota) -> Started {
        let (grid, total) = Self::bytes(setup, setup.size().expect("a dense grid is finite"));
        memory.check(total, grid)?;
        Self::new(setup, &pattern.blocks(&origin)?).at(origin)
    }

    /// Roughly the bytes that a grid takes: alone, and with the pattern that it is loaded from or saved to.
    pub fn bytes(setup: &Setup, size @ (width, height): (u64, u64)) -> (u64, u64) {
        let program = &setup.program;
        let rows = height + height / 5 + 2 * program.vertical_reach() as u64 + 32;
        let for_chance = setup.draws.as_ref().map_or(0, |draws| program.chance_row_bytes(size, draws));
        let mut grid = (program.row_bytes(size) + for_chance).saturating_mul(rows);
        if let Program::Bytes(bytes) = program {
            let bands = band_count(setup, size, Self::nanoseconds(program, setup.isa, size)).unwrap_or(1);
            grid = grid.saturating_add(bands as u64 * bytes.scratch_bytes(width));
        }
        // A pattern has whole blocks, and copying the cells out takes one more row of them.
        let pattern = (width.div_ceil(64) * 8 * program.planes() as u64).saturating_mul(rows + 96);
        (grid, pattern.saturating_add(grid))
    }

    /// Roughly how long a generation takes on one thread.
    pub fn nanoseconds(program: &Program, isa: Isa, (width, height): (u64, u64)) -> u64 {
        30 + program.stepped_width((width, height)).saturating_mul(height).saturating_mul(program.cost(isa))
            / 1000
    }

    /// The same, with the time that chance takes.
    fn nanoseconds_in(setup: &Setup, size: (u64, u64)) -> u64 {
        let for_chance = |draws| setup.program.chance_row_bytes(size, draws).saturating_mul(size.1) / 5;
        Self::nanoseconds(&setup.program, setup.isa, size)
            .saturating_add(setup.draws.as_ref().map_or(0, for_chance))
    }

    /// The most bands that so many rows can be cut into, if none is to be mostly halo.
    pub fn most_bands(program: &Program, height: u64) -> u64 {
        height / (4 * round_and_halo(program).1 + BLOCK_SIDE) as u64
    }

    /// One of so many bands of `rows`. They are whole blocks high, which also fills the lanes of any vector exactly.
    pub fn band_rows(rows: &Range<u64>, bands: usize, band: usize) -> Range<u64> {
        let share = |band: usize| (u128::from(rows.end - rows.start) * band as u128 / bands as u128) as u64;
        let boundary = |band| if band == bands { rows.end } else { rows.start + share(band) / 64 * 64 };
        boundary(band)..boundary(band + 1)
    }

    /// `blocks` count from the grid's corner, and lie on it.
    pub fn new(setup: &Arc<Setup>, blocks: &[Placed]) -> Self {
        let height = setup.space.height().expect("a dense grid is finite");
        Self::part(setup, 0..height, None, blocks)
    }

    /// Only the `own` rows of a grid, whose `neighbours` hold the rest.
    pub fn part(
        setup: &Arc<Setup>,
        own: Range<u64>,
        neighbours: Option<Neighbours>,
        blocks: &[Placed],
    ) -> Self {
        let (program, space, isa) = (&setup.program, setup.space, setup.isa);
        let size = space.size().expect("a dense grid is finite");
        let (width, own_size) = (size.0 as usize, (size.0, own.end - own.start));
        let nanoseconds = Self::nanoseconds_in(setup, own_size);
        let cut = band_count(setup, own_size, nanoseconds);
        let (count, (round, halo)) = cut.map_or((1, (1, 0)), |count| (count, round_and_halo(program)));

        // Working out a dense grid's edges takes longer than copying it, and few heights occur.
        let mut first_of_height: HashMap<usize, usize> = HashMap::new();
        let mut bands: Vec<Band> = Vec::with_capacity(count);
        for band in 0..count {
            let Range { start, end } = Self::band_rows(&own, count, band);
            let rows = start as usize..end as usize;
            let at_dead_edge =
                [start == 0, end == size.1].map(|outer| outer && space.topology() == Topology::Dead);
            let halos = at_dead_edge.map(|dead| if dead { 0 } else { halo });
            let total = rows.len() + halos[0] + halos[1];
            let grid = match *first_of_height.entry(total).or_insert(band) {
                first if first < band => bands[first].grid.duplicate(),
                _ if halo == 0 => program.dense_grid(isa, (width, total), &|x, y| space.source(x, y)),
                _ => program.dense_grid(isa, (width, total), &|x, y| {
                    space.source(x, 0).map(|(x, _)| (x, y)).filter(|_| (0..total as i64).contains(&y))
                }),
            };
            let lowered = |draws: Draws| {
                let [x, y] = draws.origin;
                Draws { origin: [x, y.wrapping_add(start as i64 - halos[0] as i64)], ..draws }
            };
            bands.push(Band {
                grid,
                rows,
                halos,
                buffers: Default::default(),
                draws: setup.draws.map(lowered),
            });
        }
        setup.threads.share(50 * nanoseconds, &mut bands, |band| band.load(blocks, program.planes()));
        let (round, bytes) = (round as u64, Self::bytes(setup, own_size).1);
        Self { setup: setup.clone(), bands, size, neighbours, round, nanoseconds, bytes, is_edited: true }
    }

    /// The cells, row by row.
    pub fn blocks(&self) -> Vec<Placed> {
        flat::blocks(|visit| self.scan(visit))
    }

    fn exchange(&mut self) {
        let count = self.bands.len();
        for upper in 0..count - usize::from(self.neighbours.is_some()) {
            if let Ok([upper, lower]) = self.bands.get_disjoint_mut([upper, (upper + 1) % count]) {
                std::mem::swap(&mut upper.buffers[1], &mut lower.buffers[0]);
            }
        }
        if let Some(neighbours) = &self.neighbours {
            neighbours.exchange(match &mut self.bands[..] {
                [first, .., last] => [&mut first.buffers[0], &mut last.buffers[1]],
                only => only[0].buffers.each_mut(),
            });
        }
    }

    /// How many of these generations the budget is spent on.
    pub fn afford(&self, generations: u64, budget: &mut Budget) -> u64 {
        let affordable = budget.affords(self.nanoseconds).min(1 << 30).next_multiple_of(self.round);
        budget.spend(generations.min(affordable).saturating_mul(self.nanoseconds));
        generations.min(affordable)
    }

    /// Takes exactly so many steps, as every rank with a part of the grid must.
    pub fn step(&mut self, generations: u64, from: u64) {
        if std::mem::take(&mut self.is_edited) {
            self.bands.iter_mut().for_each(Band::export_edges);
            self.exchange();
        }
        if let ([band], None) = (&mut self.bands[..], &self.neighbours) {
            return band.step(generations as usize, from);
        }
        let threads = &self.setup.clone().threads;
        threads.enter(self.round.min(generations) * self.nanoseconds, || {
            for done in (0..generations).step_by(self.round as usize) {
                let round = self.round.min(generations - done);
                threads.share(round * self.nanoseconds, &mut self.bands, |band| {
                    band.advance(round as usize, from.wrapping_add(done))
                });
                self.exchange();
            }
        });
    }

    /// What it holds of the pixels that lie between these rising columns and rows.
    pub fn sample(&self, columns: &[usize], rows: &[usize]) -> Vec<PixelRow> {
        let cells = |edges: &[usize]| (edges[edges.len() - 1] - edges[0]) as u64;
        let draw = |band: &Band| overview::draw(band, self.setup.program.planes(), columns, rows);
        let parts = self.setup.threads.map(cells(columns) * cells(rows) / 32, &self.bands, draw);
        parts.into_iter().flatten().collect()
    }

    /// Draws the `whole` grid that this is a part of. Where counting its cells would cost far more than the picture,
    /// densities are estimated, but every cell still shows.
    pub(super) fn draw_whole(
        &self,
        view: &mut View<'_>,
        whole: &impl FlatEngine,
        sample: impl FnOnce(&[usize], &[usize]) -> Vec<PixelRow>,
    ) {
        let ((columns, xs), (rows, ys)) = (view.across.edges(self.size.0), view.down.edges(self.size.1));
        let cells_a_pixel = if view.zoom == 0 { 16 } else { 64 };
        let affordable =
            cells_a_pixel * (columns.len() * rows.len()) as u64 + if view.zoom == 0 { 0 } else { 1 << 24 };
        if self.size.0 * self.size.1 <= affordable {
            whole.scan(&mut |x, y, planes| view.plot(x, y, planes));
        } else if !columns.is_empty() && !rows.is_empty() {
            for PixelRow { index, pixels } in sample(&xs, &ys) {
                view.add_to_row(columns.start, rows.start + index, &pixels);
            }
        }
    }

    /// The fingerprint of bands that have these, from the top down.
    pub fn fingerprint_of_bands(hashes: impl IntoIterator<Item = u64>) -> u64 {
        hashes.into_iter().fold(0, |total, hash| total.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(hash))
    }
}

impl FlatEngine for Dense {
    const SCANS_BLOCKS: bool = true;

    fn advance(&mut self, generations: u64, from: u64, budget: &mut Budget) -> Result<u64, Failure> {
        let generations = self.afford(generations, budget);
        self.step(generations, from);
        Ok(generations)
    }

    fn scan(&self, visit: Visitor<'_>) {
        let (columns, planes) = ((self.size.0 as usize).div_ceil(BLOCK_SIDE), self.setup.program.planes());
        // A band's squares, with its top row of blocks last, so that each row can be freed once it has been shown.
        let (mut squares, stride): (Vec<Plane>, _) = (Vec::new(), columns * planes);
        for band in &self.bands {
            let own = band.own_rows();
            let last = (own.len() - 1) / BLOCK_SIDE;
            squares.resize((last + 1) * stride, [0; BLOCK_SIDE]);
            for plane in 0..planes {
                band.grid.read(plane, &mut |row, words| {
                    if own.contains(&row) {
                        let y = row - own.start;
                        let strip = squares[(last - y / BLOCK_SIDE) * stride + plane..].iter_mut();
                        strip
                            .step_by(planes)
                            .zip(words)
                            .for_each(|(square, &word)| square[y % BLOCK_SIDE] = word);
                    }
                });
            }
            for y in band.rows.clone().step_by(BLOCK_SIDE) {
                let start = squares.len() - stride;
                for (column, square) in squares[start..].chunks_exact(planes).enumerate() {
                    visit((column * BLOCK_SIDE) as i64, y as i64, square);
                }
                squares.truncate(start);
                // A band may be the whole grid, so near the limit it makes way for the copy that `visit` builds.
                let spare = (squares.capacity() - start) * size_of::<Plane>();
                if spare as u64 > memory::left().max(1 << 20) {
                    squares.shrink_to_fit();
                }
            }
        }
    }

    fn draw(&self, view: &mut View<'_>) {
        self.draw_whole(view, self, |columns, rows| self.sample(columns, rows));
    }

    /// A cell of another rank's may be in a halo here.
    fn set(&mut self, x: i64, y: i64, state: u8) {
        let index = self.bands.partition_point(|band| band.rows.end <= y as usize);
        if let Some(band) = self.bands.get_mut(index).filter(|band| band.rows.start <= y as usize) {
            band.grid.set(x as usize, y as usize - band.rows.start + band.halos[0], state);
        }
        self.is_edited = true;
    }

    fn status(&self) -> Status {
        Status { fixed_bytes: self.bytes, ..Status::default() }
    }

    fn fingerprint(&mut self) -> u64 {
        let hash = |band: &Band| band.grid.fingerprint(band.own_rows());
        Self::fingerprint_of_bands(self.setup.threads.map(2 * self.nanoseconds, &self.bands, hash))
    }
}
