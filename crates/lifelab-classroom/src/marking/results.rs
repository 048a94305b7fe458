//! What the right program gives from a start, and what each faulty one does.

use hashbrown::HashMap;
use lifelab_engines::{Options, World, WorldError, memory};
use lifelab_formats::format::Document;
use lifelab_jobs::{JobError, drive};
use lifelab_model::{
    Monitor, Pattern, Point, Progress, Rect, Snapshot, Space, rule::ByCount, space::Topology,
};
use num_bigint::BigUint;

use super::{Mistake, faulty::FaultyProgram, mistake::Part};

/// The most neighbours that one faulty program may visit: a fraction of a second's work.
const MOST_VISITS: u64 = 100_000_000;

/// About what a faulty program takes for each cell, with its three results.
const CELL_BYTES: u64 = 4;

/// A run with other edges may take this long, plus four times as long as the right run.
const SPARE_NANOSECONDS: u64 = 1_000_000_000;

/// The visible cells one generation before the last, at the last, and one after it.
type Ending = [Pattern; 3];

/// A mistake with the edges, and one with the step.
type Faults = (Option<Mistake>, Option<Mistake>);

pub(super) struct Results {
    pub start: Snapshot,
    pub generations: u64,
    /// The finite grid, or else the frame that the start came in.
    pub board: Option<Rect>,
    pub right: Pattern,
    /// Whether a mistake has been passed over as too costly to try, or as beyond the faulty program.
    pub has_gaps: bool,
    /// Whether the cap on memory was the reason for any of those gaps.
    pub lacked_memory: bool,
    visible_start: Pattern,
    options: Options,
    work_limit: u64,
    counting: Option<ByCount>,
    endings: HashMap<Faults, Option<Ending>>,
}

impl Results {
    pub fn new(
        start: Document,
        generations: u64,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self, JobError> {
        let Document { snapshot: start, frame, .. } = start;
        let world = World::new(start.clone(), options)?;
        let visible_start = world.visible_pattern();
        let (ending, work) = run(world, generations, u64::MAX, monitor)?;
        Ok(Self {
            board: start.space.area().or(frame.filter(|_| start.space == Space::PLANE)),
            right: ending[1].clone(),
            has_gaps: false,
            lacked_memory: false,
            visible_start,
            options: Options { engine: None, ..options },
            work_limit: work.saturating_mul(4).saturating_add(SPARE_NANOSECONDS),
            // What a faulty program would do with a background that comes to life cannot be predicted.
            counting: ByCount::of(&start.rule).ok().filter(|_| !start.rule.has_live_background()),
            endings: [((None, None), Some(ending))].into(),
            start,
            generations,
        })
    }

    /// Whether the right program differs from one that makes this mistake, other than by name.
    pub fn can_be_made(&self, mistake: Mistake) -> bool {
        let topology = self.start.space.size().map(|_| self.start.space.topology());
        match mistake {
            _ if mistake.part() == Part::Edges && self.board.is_none() => false,
            Mistake::WrappedEdges => topology != Some(Topology::Torus),
            Mistake::DeadEdges => topology != Some(Topology::Dead),
            // After one step these are dead edges, and a step too few.
            Mistake::NoEdges | Mistake::Unchanged => self.generations > 1,
            Mistake::OneShort => self.generations > 0,
            _ => true,
        }
    }

    /// What a program with these mistakes computes, if that can be worked out. Mistakes in saving play no part.
    pub fn of(&mut self, mistakes: &[Mistake]) -> Option<Pattern> {
        let in_part = |part| mistakes.iter().copied().find(|mistake| mistake.part() == part);
        let index = match in_part(Part::Length) {
            Some(Mistake::Unchanged) => return Some(self.visible_start.clone()),
            Some(Mistake::OneShort) => 0,
            Some(_) => 2,
            None => 1,
        };
        let faults = (in_part(Part::Edges), in_part(Part::Step));
        if !self.endings.contains_key(&faults) {
            if memory::left() < memory::limit() / 2 {
                self.endings.retain(|&faults, _| faults == (None, None));
            }
            let ending = self.work_out(faults);
            self.has_gaps |= ending.is_none() && mistakes.len() == 1;
            self.endings.insert(faults, ending);
        }
        Some(self.endings[&faults].as_ref()?[index].clone())
    }

    /// The neighbours that a faulty program visits in `area` throughout its run, saturating.
    pub fn visits(&self, area: &Rect) -> u64 {
        let neighbours = self.counting.as_ref().map_or(8, |rule| rule.neighbours(0, 0).len());
        let visits = &area.width * &area.height * (BigUint::from(self.generations) + 1u8) * (neighbours + 1);
        visits.try_into().unwrap_or(u64::MAX)
    }

    fn work_out(&mut self, (edges, step): Faults) -> Option<Ending> {
        let is_unbounded = edges.map_or(self.start.space == Space::PLANE, |edges| edges == Mistake::NoEdges);
        let ending = match (edges, step) {
            (Some(Mistake::NoEdges), None) => self.on_other_grid(None),
            (Some(Mistake::DeadEdges), None) => self.on_other_grid(Some(Topology::Dead)),
            (Some(Mistake::WrappedEdges), None) => self.on_other_grid(Some(Topology::Torus)),
            _ if is_unbounded => self.by_faulty_program(self.ample_area()?, (Some(Mistake::DeadEdges), step)),
            _ => self.by_faulty_program(self.board.clone()?, (edges, step)),
        }?;
        let cut = self.board.as_ref().filter(|_| edges == Some(Mistake::NoEdges));
        Some(ending.map(|cells| cut.map_or_else(|| cells.clone(), |board| cells.within(board))))
    }

    /// Real edges need no faulty program, so the engines can try them on grids of any size.
    fn on_other_grid(&mut self, topology: Option<Topology>) -> Option<Ending> {
        let board = self.board.as_ref()?;
        let (width, height) = board.size()?;
        let space =
            topology.map_or(Ok(Space::PLANE), |topology| Space::finite(width, height, topology)).ok()?;
        let (dx, dy) = (space.corner().x - &board.corner.x, space.corner().y - &board.corner.y);
        let pattern = self.start.pattern.translated(dx.clone(), dy.clone());
        let world = World::new(Snapshot { pattern, space, ..self.start.clone() }, self.options);
        let ended = world
            .map_err(JobError::from)
            .and_then(|world| run(world, self.generations, self.work_limit, &()));
        self.lacked_memory |= matches!(ended, Err(JobError::World(WorldError::Memory { .. })));
        Some(ended.ok()?.0.map(|cells| cells.translated(-&dx, -&dy)))
    }

    /// An array whose edges the cells do not reach in time.
    pub fn ample_area(&self) -> Option<Rect> {
        let Rect { corner, width, height } = self.start.pattern.bounding_box()?;
        let (across, down) = self.start.rule.reach();
        let margin = (BigUint::from(self.generations) + 8u8) * across.max(down);
        let back = -num_bigint::BigInt::from(margin.clone());
        Some(Rect::new(corner.offset(back.clone(), back), width + 2u8 * &margin, height + 2u8 * margin))
    }

    fn by_faulty_program(&mut self, area: Rect, (edges, step): Faults) -> Option<Ending> {
        let (width, height) = area.size().filter(|_| self.visits(&area) <= MOST_VISITS)?;
        memory::reserve(width * height * CELL_BYTES).map_err(|_| self.lacked_memory = true).ok()?;
        let program = FaultyProgram {
            rule: self.counting.as_ref()?,
            space: self.start.space,
            size: (width as i64, height as i64),
            is_corner_odd: area.corner.is_odd() != self.start.space.corner().is_odd(),
            corner: area.corner,
            edges,
            step,
        };
        Some(program.run(&self.start.pattern, self.generations))
    }

    /// The top-left cell of the board, or else of the start.
    pub fn home(&self) -> Point {
        let area = self.board.clone().or_else(|| self.start.pattern.bounding_box());
        area.map_or_else(|| self.start.space.corner(), |area| self.start.space.spanned_by(area).corner)
    }

    /// Without the trails and marks of a History rule, which no program needs to keep.
    pub fn alive(&self, cells: Pattern) -> Pattern {
        self.start.rule.counted_cells(&cells)
    }

    /// Turns the true cells of the last generation into those that RLE holds, and back: under a B0 rule, those
    /// that differ from the background.
    pub fn against_background(&self, cells: Pattern) -> Pattern {
        let grid =
            self.start.rule.inverted_grid(&self.start.space, &(&self.start.generation + self.generations));
        grid.map_or_else(|| cells.clone(), |grid| cells.inverted(&grid))
    }
}

/// The ending, and the work that it took. A run that passes the `limit` of work counts as cancelled.
fn run(mut world: World, steps: u64, limit: u64, monitor: &dyn Monitor) -> Result<(Ending, u64), JobError> {
    let last = world.generation() + steps;
    let targets = [&last - u8::from(steps > 0), last.clone(), last + 1u8];
    let (mut ending, mut work) = (Ending::default(), 0u64);
    for (cells, target) in ending.iter_mut().zip(targets) {
        drive(monitor, |mut slice| {
            let progress = world.advance_within(&target, &mut slice);
            work = work.saturating_add(slice.spent());
            progress.map(|progress| if work > limit { Progress::Reached } else { progress })
        })?;
        if *world.generation() < target {
            return Err(JobError::Cancelled);
        }
        *cells = world.visible_pattern();
        memory::reserve(0)?;
    }
    Ok((ending, work))
}
