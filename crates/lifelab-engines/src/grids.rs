//! Stepping grids that are held as plain bytes, as an array library holds them.
//!
//! Setting up a [`World`] takes longer than a short job does, so short jobs go straight to a kernel. A few steps go
//! to the [`SingleStepper`], many small grids to a stack, and the rest to a [`DenseGrid`] that is kept between calls.
//! Only a long job gets a world, which can use threads and skip whole cycles.

use std::sync::atomic::AtomicBool;

use lifelab_kernel::{Isa, SingleStepper, dense::DenseGrid};
use lifelab_model::{
    Budget, Cancelled, Lattice, Monitor, Pattern, Progress, Rule, Snapshot, Space, space::Topology,
};
use num_bigint::BigUint;
use thiserror::Error;

use crate::{Options, World, WorldError, engine::Dense, lanes::Lanes};

/// The most work between two checks of the flag that stops it, and so the most that a dense grid is given at once.
const SLICE_NANOSECONDS: u64 = 20_000_000;

/// A larger grid gains from being cut into bands, and is too much to keep between calls.
const MOST_GRID_BYTES: u64 = 4 << 20;

/// Steps any number of grids of one size, rule and topology. A grid is a byte for each cell, row by row, at
/// generation 0. Under a B0 rule those are the true cells.
///
/// ```
/// use lifelab_engines::{GridStepper, Options};
/// use lifelab_model::{Rule, Space, space::Topology};
///
/// let space = Space::finite(3, 3, Topology::Dead)?;
/// let mut stepper = GridStepper::new(Rule::default(), space, Options::default())?;
/// let (blinker, mut next) = ([0, 0, 0, 1, 1, 1, 0, 0, 0], [0; 9]);
/// stepper.step(&blinker, &mut next, &1u8.into(), &false.into())?;
/// assert_eq!(next, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GridStepper {
    rule: Rule,
    space: Space,
    options: Options,
    isa: Isa,
    width: usize,
    height: usize,
    /// Roughly how long a generation of one grid takes on a dense grid.
    nanoseconds: u64,
    commutes: Option<bool>,
    single: Option<SingleStepper>,
    grid: Option<Box<dyn DenseGrid>>,
    /// The stepper of the cells inside a border.
    interior: Option<Box<Self>>,
}

/// Grids that cannot be stepped.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum GridError {
    #[error("an array is a finite grid, so its width and height cannot be infinite")]
    Infinite,
    #[error("the cell number {index} is in a state that the rule does not have")]
    State { index: usize },
    #[error("the array has cells in its outer ring, which is a border that stays dead")]
    OnBorder,
    #[error("what chance does depends on the generation, which an array does not have")]
    Chance,
    #[error("the work was stopped")]
    Stopped,
    #[error(transparent)]
    World(#[from] WorldError),
}

impl From<Cancelled> for GridError {
    fn from(Cancelled: Cancelled) -> Self {
        Self::Stopped
    }
}

impl GridStepper {
    /// A stepper for grids that fill `space`. Naming an engine in `options` gives every grid a world.
    pub fn new(rule: Rule, space: Space, options: Options) -> Result<Self, GridError> {
        let size = space.size().ok_or(GridError::Infinite)?;
        if rule.chance().is_some() {
            return Err(GridError::Chance);
        }
        rule.check_space(&space).map_err(WorldError::from)?;
        let interior =
            (space != space.interior()).then(|| Self::new(rule.clone(), space.interior(), options));
        let (rule, interior) = (rule.on(&space), interior.transpose()?.map(Box::new));
        let (program, isa) = (rule.program(), options.isa.unwrap_or_else(Isa::best));
        let (width, height) = (size.0 as usize, size.1 as usize);
        let wraps = space.topology() == Topology::Torus;
        let streams = (wraps || space.topology() == Topology::Dead)
            && !rule.has_live_background()
            && !rule.needs_every_cell()
            && options.engine.is_none()
            && program.row_bytes(size) <= MOST_GRID_BYTES;
        let single = streams.then(|| program.single_stepper(isa, (width, height), wraps)).flatten();
        let nanoseconds = Dense::nanoseconds(&program, isa, size);
        Ok(Self {
            rule,
            space,
            options,
            isa,
            width,
            height,
            nanoseconds,
            commutes: None,
            single,
            grid: None,
            interior,
        })
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Whether it is known that a grid may be transposed, stepped on a grid of that shape, and transposed back.
    pub fn commutes_with_transposing(&mut self) -> bool {
        *self.commutes.get_or_insert_with(|| {
            matches!(self.space.topology(), Topology::Torus | Topology::Dead | Topology::Border)
                && self.rule.lattice() != Lattice::Triangular
                && self.rule.chance().is_none()
                && self.rule.is_symmetric_under(|(x, y)| (y, x))
        })
    }

    /// Roughly how long [`Self::step`] takes at most, for this many grids.
    pub fn nanoseconds(&self, grids: usize, generations: &BigUint) -> u64 {
        let stepping = u64::try_from(generations).unwrap_or(u64::MAX).saturating_mul(self.nanoseconds);
        stepping.saturating_add((self.width * self.height / 32) as u64).saturating_mul(grids as u64)
    }

    /// Fills `to` with the grids of `from`, so many generations later. It soon returns once `stop` is set.
    ///
    /// # Panics
    /// Unless `from` is whole grids, and `to` as long.
    pub fn step(
        &mut self,
        from: &[u8],
        to: &mut [u8],
        generations: &BigUint,
        stop: &AtomicBool,
    ) -> Result<(), GridError> {
        let cells = self.width * self.height;
        assert!(from.len() == to.len() && from.len().is_multiple_of(cells), "the cells are whole grids");
        let steps = u64::try_from(generations).unwrap_or(u64::MAX);
        if from.is_empty() || (steps == 1 && self.single.as_mut().is_some_and(|single| single.step(from, to)))
        {
            return Ok(());
        }
        self.check(from)?;
        if self.interior.is_some() {
            return self.inside_border(from, to, generations, stop);
        }
        if self.on_stack(from, to, steps, stop)? || self.singly(from, to, steps, stop)? {
            return Ok(());
        }
        let suits_grid = self.options.engine.is_none()
            && self.rule.chance().is_none()
            && steps.saturating_mul(self.nanoseconds) <= SLICE_NANOSECONDS
            && self
                .rule
                .program()
                .row_bytes((self.width as u64, self.height as u64))
                .saturating_mul(self.height as u64)
                <= MOST_GRID_BYTES;
        let [inverts_first, inverts_last] =
            [&BigUint::ZERO, generations].map(|generation| self.rule.is_background_alive(generation));
        for (from, to) in from.chunks_exact(cells).zip(to.chunks_exact_mut(cells)) {
            stop.check()?;
            if inverts_first {
                to.iter_mut().zip(from).for_each(|(to, from)| *to = from ^ 1);
            }
            let stored = if inverts_first { &*to } else { from };
            if suits_grid {
                let source = |x, y| self.space.source(x, y);
                let new = || self.rule.program().dense_grid(self.isa, (self.width, self.height), &source);
                let grid = self.grid.get_or_insert_with(new);
                grid.load(stored);
                grid.advance(steps as usize, false);
                grid.store(to);
            } else {
                let corner = self.space.corner();
                let start = Pattern::from_states(&corner, self.width, stored);
                self.in_world(start, generations, stop)?.copy_states(&corner, self.width, to);
            }
            if inverts_last {
                to.iter_mut().for_each(|cell| *cell ^= 1);
            }
        }
        Ok(())
    }

    fn inside_border(
        &mut self,
        from: &[u8],
        to: &mut [u8],
        generations: &BigUint,
        stop: &AtomicBool,
    ) -> Result<(), GridError> {
        let (width, height) = (self.width, self.height);
        let is_inner = |y: usize| (1..height - 1).contains(&(y % height));
        let mut inner = Vec::with_capacity(from.len());
        for (y, row) in from.chunks_exact(width).enumerate() {
            if row.iter().step_by(if is_inner(y) { width - 1 } else { 1 }).any(|&state| state != 0) {
                return Err(GridError::OnBorder);
            }
            inner.extend_from_slice(if is_inner(y) { &row[1..width - 1] } else { &[] });
        }
        let mut later = vec![0; inner.len()];
        self.interior.as_mut().expect("there is a border").step(&inner, &mut later, generations, stop)?;
        to.fill(0);
        let rows = to.chunks_exact_mut(width).enumerate().filter(|&(y, _)| is_inner(y));
        rows.zip(later.chunks_exact(width - 2))
            .for_each(|((_, row), cells)| row[1..width - 1].copy_from_slice(cells));
        Ok(())
    }

    /// Takes the steps one at a time, and says so, if that is quicker than loading and storing a dense grid.
    fn singly(
        &mut self,
        from: &[u8],
        to: &mut [u8],
        steps: u64,
        stop: &dyn Monitor,
    ) -> Result<bool, Cancelled> {
        let (rows, cells) = (self.height as u64, self.width * self.height);
        let (each, conversion) = (4 * rows + cells as u64 / 40, 100 * rows + cells as u64 / 16);
        // A larger spare grid comes fresh from the system, which takes longer than the dense grid would.
        let repays = cells <= 1 << 21 && (1..=conversion / each).contains(&steps);
        let Some(single) = self.single.as_mut().filter(|_| repays) else { return Ok(false) };
        let mut spare = vec![0; cells];
        for (from, to) in from.chunks_exact(cells).zip(to.chunks_exact_mut(cells)) {
            // They change places after each step, and the last must land in `to`.
            let (mut now, mut next) =
                if steps % 2 == 1 { (to, &mut spare[..]) } else { (&mut spare[..], to) };
            let _were_states = single.step(from, now);
            for _ in 1..steps {
                stop.check()?;
                let _were_states = single.step(now, next);
                std::mem::swap(&mut now, &mut next);
            }
        }
        Ok(true)
    }

    fn check(&self, cells: &[u8]) -> Result<(), GridError> {
        let is_state = |state: u8| u16::from(state) < self.rule.states();
        let highest = self.isa.run(
            #[inline(always)]
            || cells.iter().fold(0, |highest, &state| state.max(highest)),
        );
        let stray = (!is_state(highest)).then(|| cells.iter().position(|&state| !is_state(state))).flatten();
        stray.map_or(Ok(()), |index| Err(GridError::State { index }))?;
        Ok(self.rule.check_wall(highest).map_err(WorldError::from)?)
    }

    /// Steps the grids side by side, and says so, if that is quicker than one by one.
    fn on_stack(
        &self,
        from: &[u8],
        to: &mut [u8],
        steps: u64,
        stop: &dyn Monitor,
    ) -> Result<bool, Cancelled> {
        /// After this many generations most small grids repeat, and a world jumps round the cycle.
        const MOST_STEPS: u64 = 1 << 17;
        const MOST_GRIDS: usize = 512;
        let cells = self.width * self.height;
        if from.len() < 2 * cells || steps > MOST_STEPS || self.options.engine.is_some() {
            return Ok(false);
        }
        // A stack costs the same however few of its places are taken.
        let together = Dense::nanoseconds(&self.rule.program(), self.isa, (MOST_GRIDS as u64, cells as u64));
        let apart = self.nanoseconds.saturating_mul((from.len() / cells).min(MOST_GRIDS) as u64);
        let stack = (together < apart).then(|| Lanes::stack(&self.rule, &self.space, self.isa));
        let Some(mut stack) = stack.flatten() else { return Ok(false) };
        let (length, slice) =
            (stack.capacity() * cells, (SLICE_NANOSECONDS / together).next_multiple_of(2).max(2));
        for (from, to) in from.chunks(length).zip(to.chunks_mut(length)) {
            stack.load(from);
            for done in (0..steps).step_by(slice as usize) {
                stop.check()?;
                stack.advance(slice.min(steps - done) as usize, false);
            }
            stack.store(to);
        }
        Ok(true)
    }

    fn in_world(&self, pattern: Pattern, target: &BigUint, stop: &dyn Monitor) -> Result<Pattern, GridError> {
        let start = Snapshot { rule: self.rule.clone(), space: self.space, ..Snapshot::new(pattern) };
        let mut world = World::new(start, self.options)?;
        while world.advance(target, Budget::nanoseconds(SLICE_NANOSECONDS))? == Progress::BudgetSpent {
            stop.check()?;
        }
        Ok(world.pattern())
    }
}
