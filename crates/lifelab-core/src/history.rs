//! The `history` operation: a start and every Nth generation after it, as a stack of grids of one size.
//!
//! ```
//! use lifelab_core::{Options, history::{Request, Stack}, library};
//!
//! let blinker = library::find("blinker").unwrap().document();
//! let request = Request { generations: 4u8.into(), ..Request::default() };
//! assert_eq!(Stack::new(&blinker, &request, Options::default(), &())?.shape(), [5, 3, 3]);
//! # Ok::<(), lifelab_core::Error>(())
//! ```

use std::{io::Write, num::NonZeroU64};

use crate::{
    BigUint, Error, GridStepper, Monitor, Options, Pattern, Progress, Rect, Remedy, Snapshot, World,
    format::{Document, write_npy_header},
    memory,
    request::request,
    run::SLICE,
    wording::{counted, grouped},
};

/// A larger stack would fill most disks.
const MOST_CELLS: u64 = 1 << 38;

request! {
    /// Which generations to keep.
    pub struct Request {
        /// How many generations to run.
        #[serde(deserialize_with = "crate::request::parsed")]
        pub generations: BigUint,
        /// Save the start and every Nth generation after it: to numbered files, as with --output
        /// "frame-{generation}.csv", or to one stack, as with --output frames.npy
        #[option(long, value_name = "N")]
        pub every: Option<NonZeroU64>,
    }
}

impl Request {
    /// The generations from one grid to the next.
    pub fn stride(&self) -> u64 {
        self.every.map_or(1, NonZeroU64::get)
    }

    /// How many grids that makes, the start included. It saturates.
    pub fn count(&self) -> u64 {
        u64::try_from(&self.generations / self.stride() + 1u8).unwrap_or(u64::MAX)
    }

    /// Refuses a stack that is too large even if its grids are of this size.
    pub fn check(&self, (width, height): (u64, u64)) -> Result<(), Error> {
        if self.count().saturating_mul(width).saturating_mul(height) <= MOST_CELLS {
            return Ok(());
        }
        let (grids, most) = (counted(&self.generations / self.stride() + 1u8, "grid"), grouped(MOST_CELLS));
        let cause = format!(
            "{grids} of {width}×{height} cells are too many for a stack, which holds at most {most} cells"
        );
        Err(Error::usage(cause, Some(Remedy::FewerFrames)))
    }
}

/// A run that has been measured, and whose grids can now be made one by one.
pub struct Stack {
    /// The cells that each grid shows: all of a finite grid, or else the start's frame and all that the run reaches.
    pub area: Rect,
    start: Snapshot,
    request: Request,
    options: Options,
}

impl Stack {
    /// On an infinite grid, this takes the run once to see how far it reaches.
    pub fn new(
        start: &Document,
        request: &Request,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let Document { snapshot: start, frame, .. } = start;
        let first = frame.clone().filter(|frame| frame.width.bits().min(frame.height.bits()) > 0);
        let first = first.or_else(|| start.pattern.bounding_box());
        let mut area =
            start.space.spanned_by(first.unwrap_or_else(|| Rect::new(start.space.corner(), 1u8, 1u8)));
        let check = |area: &Rect| request.check(area.size().unwrap_or((u64::MAX, u64::MAX)));
        check(&area)?;
        let stack = Self { area: area.clone(), start: start.clone(), request: request.clone(), options };
        if start.space.size().is_none() {
            stack.run(monitor, |world| {
                world.pattern().bounding_box().inspect(|bounds| area = area.union(bounds));
                check(&area)
            })?;
        }
        Ok(Self { area, ..stack })
    }

    /// The numbers of grids, of rows and of columns.
    pub fn shape(&self) -> [u64; 3] {
        let (width, height) = self.area.size().expect("its size has been checked");
        [self.request.count(), height, width]
    }

    /// Shows `visit` each grid in turn, as a byte for each cell, row by row.
    pub fn for_each(
        &self,
        monitor: &dyn Monitor,
        mut visit: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let ([count, height, width], stride) = (self.shape(), BigUint::from(self.request.stride()));
        memory::reserve(2 * width * height)?;
        let mut cells = vec![0; (width * height) as usize];
        let copy = |pattern: Pattern, cells: &mut [u8]| {
            pattern.copy_states(&self.area.corner, width as usize, cells)
        };
        // Stepping bytes saves converting the cells for each grid, but takes every step to be from generation 0.
        let Snapshot { rule, space, .. } = &self.start;
        let stepper = GridStepper::new(rule.clone(), *space, self.options)
            .ok()
            .filter(|stepper| rule.time_period() == 1 && stepper.nanoseconds(1, &stride) < SLICE.left());
        let Some(mut stepper) = stepper.filter(|_| self.options.engine.is_none()) else {
            return self.run(monitor, |world| {
                copy(world.visible_pattern(), &mut cells);
                visit(&cells)
            });
        };
        copy(self.start.visible_pattern(), &mut cells);
        let mut next = cells.clone();
        visit(&cells)?;
        for _ in 1..count {
            monitor.check()?;
            stepper
                .step(&cells, &mut next, &stride, &false.into())
                .map_err(|error| Error::usage(error, None))?;
            std::mem::swap(&mut cells, &mut next);
            visit(&cells)?;
        }
        Ok(())
    }

    /// Writes the stack as a NumPy file.
    pub fn write_npy(&self, monitor: &dyn Monitor, sink: &mut dyn Write) -> Result<(), Error> {
        write_npy_header(&self.shape(), sink)?;
        self.for_each(monitor, |cells| Ok(sink.write_all(cells)?))
    }

    fn run(
        &self,
        monitor: &dyn Monitor,
        mut visit: impl FnMut(&World) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut world = World::new(self.start.clone(), self.options)?;
        for number in 0..self.request.count() {
            let target = &self.start.generation + BigUint::from(number) * self.request.stride();
            monitor.check()?;
            while world.advance(&target, SLICE)? == Progress::BudgetSpent {
                monitor.check()?;
            }
            visit(&world)?;
        }
        Ok(())
    }
}
