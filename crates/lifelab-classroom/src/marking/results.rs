//! What the right program gives from a start, and what each faulty one does.

use hashbrown::HashMap;
use lifelab_engines::{Options, World, WorldError, memory};
use lifelab_formats::format::Document;
use lifelab_jobs::{JobError, drive};
use lifelab_model::{
    Detail, Monitor, Pattern, Point, Progress, Rect, Snapshot, Space, rule::ByCount, space::Topology,
};
use num_bigint::BigUint;

use super::{
    Mistake, Task,
    mistake::Part,
    simulation::{Board, Counter, Edges, with_itself},
};

/// The most neighbours that one faulty program may visit: a fraction of a second's work.
pub(super) const MOST_VISITS: u64 = 100_000_000;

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
    pub task: Task,
    /// The finite grid, or else the frame that the start came in.
    pub board: Option<Rect>,
    pub right: Pattern,
    /// The cells that the last step begins with.
    pub before: Pattern,
    /// Whether a mistake has been passed over as too costly to try, or as beyond the faulty program.
    pub has_gaps: bool,
    /// Whether the cap on memory was the reason for any of those gaps.
    pub lacked_memory: bool,
    pub visible_start: Pattern,
    pub options: Options,
    work_limit: u64,
    pub counting: Option<ByCount>,
    endings: HashMap<Faults, Option<Ending>>,
}

impl Results {
    pub fn new(
        start: Document,
        task: Task,
        options: Options,
        monitor: &dyn Monitor,
    ) -> Result<Self, JobError> {
        let Document { snapshot: start, frame, .. } = start;
        let world = World::new(start.clone(), options)?;
        let visible_start = world.visible_pattern();
        let (ending, work) = run(world, task.generations, u64::MAX, monitor)?;
        let mut results = Self {
            before: ending[0].clone(),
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
            task,
        };
        if let Some(grid) = results.board.clone().filter(|_| task.is_simulated()) {
            // The task has been checked, so only memory can be short.
            let needed = results.visits(&grid);
            let lacking = || WorldError::from(memory::OutOfMemory { needed, limit: memory::limit() });
            let ending = results.by_faulty_program(grid.clone(), (None, None), task).ok_or_else(lacking)?;
            let cells = results
                .by_faulty_program(grid, (None, None), Task { detail: None, ..task })
                .ok_or_else(lacking)?;
            (results.right, results.before) = (ending[1].clone(), cells[0].clone());
            results.endings.insert((None, None), Some(ending));
        }
        Ok(results)
    }

    /// The matrix that covers `area`, unless running a program on it would take too much time or memory.
    pub fn matrix(&self, area: Rect) -> Option<Board> {
        let (width, height) = area.size().filter(|_| self.visits(&area) <= MOST_VISITS)?;
        let (space, lattice, layout) =
            (self.start.space, self.start.rule.lattice(), self.task.layout.unwrap_or_default());
        Some(Board { area, width: width as i64, height: height as i64, space, lattice, layout })
    }

    /// The matrix of the board, or else one whose edges the cells do not reach.
    pub fn own_matrix(&self) -> Option<Board> {
        self.matrix(
            self.board.clone().or_else(|| self.ample_area().filter(|_| self.start.space == Space::PLANE))?,
        )
    }

    /// Whether the right program differs from one that makes this mistake, other than by name.
    pub fn can_be_made(&self, mistake: Mistake) -> bool {
        let topology = self.start.space.size().map(|_| self.start.space.topology());
        match mistake {
            _ if mistake.part() == Part::Edges && self.board.is_none() => false,
            // A border that is never updated stays dead, so it is right.
            Mistake::DeadEdges if topology == Some(Topology::Border) => true,
            _ if mistake.part() == Part::Edges && topology == Some(Topology::Border) => {
                mistake == Mistake::WrappedEdges && self.task.generations > 1
            }
            Mistake::NoEdges if self.task.is_simulated() => false,
            Mistake::InPlaceByRows | Mistake::InPlaceByColumns | Mistake::Unchanged
                if self.task.detail.is_some() =>
            {
                false
            }
            Mistake::Inverted => self.task.detail != Some(Detail::Counts),
            Mistake::OneShort if self.task.detail.is_some() => self.task.generations > 1,
            Mistake::WrappedEdges => topology != Some(Topology::Torus),
            Mistake::DeadEdges => topology != Some(Topology::Dead),
            // After one step these are dead edges, and a step too few.
            Mistake::NoEdges | Mistake::Unchanged => self.task.generations > 1,
            Mistake::OneShort => self.task.generations > 0,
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
        let visits =
            &area.width * &area.height * (BigUint::from(self.task.generations) + 1u8) * (neighbours + 1);
        visits.try_into().unwrap_or(u64::MAX)
    }

    fn work_out(&mut self, (edges, step): Faults) -> Option<Ending> {
        let is_unbounded = edges.map_or(self.start.space == Space::PLANE, |edges| edges == Mistake::NoEdges);
        let ending = match (edges, step) {
            _ if self.task.is_simulated() => {
                self.by_faulty_program(self.board.clone()?, (edges, step), self.task)
            }
            (Some(Mistake::NoEdges), None) => self.on_other_grid(None),
            (Some(Mistake::DeadEdges), None) => self.on_other_grid(Some(Topology::Dead)),
            (Some(Mistake::WrappedEdges), None) => self.on_other_grid(Some(Topology::Torus)),
            _ if is_unbounded => {
                self.by_faulty_program(self.ample_area()?, (Some(Mistake::DeadEdges), step), self.task)
            }
            _ => self.by_faulty_program(self.board.clone()?, (edges, step), self.task),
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
            .and_then(|world| run(world, self.task.generations, self.work_limit, &()));
        self.lacked_memory |= matches!(ended, Err(JobError::World(WorldError::Memory { .. })));
        Some(ended.ok()?.0.map(|cells| cells.translated(-&dx, -&dy)))
    }

    /// An array whose edges the cells do not reach in time.
    pub fn ample_area(&self) -> Option<Rect> {
        let Rect { corner, width, height } = self.start.pattern.bounding_box()?;
        let (across, down) = self.start.rule.reach();
        let margin = (BigUint::from(self.task.generations) + 8u8) * across.max(down);
        let back = -num_bigint::BigInt::from(margin.clone());
        Some(Rect::new(corner.offset(back.clone(), back), width + 2u8 * &margin, height + 2u8 * margin))
    }

    fn by_faulty_program(&mut self, area: Rect, (edges, step): Faults, task: Task) -> Option<Ending> {
        let board = self.matrix(area)?;
        memory::reserve((board.width * board.height) as u64 * CELL_BYTES)
            .map_err(|_| self.lacked_memory = true)
            .ok()?;
        let (rule, counts_itself) = (self.counting.as_ref()?, step == Some(Mistake::CountsItself));
        let neighbours =
            if counts_itself { &with_itself(rule.neighbours(0, 0)) } else { rule.neighbours(0, 0) };
        let (counter, order) = (
            Counter::new(&board, neighbours, Edges::of(edges, &board.space)),
            step.filter(|_| !counts_itself),
        );
        let next = |state, count| rule.next(state, count, false);
        let (mut cells, mut generation) = (board.states(&self.start.pattern), 0);
        Some([task.generations.saturating_sub(1), task.generations, task.generations + 1].map(|target| {
            let steps = target.saturating_sub(task.detail.is_some().into());
            (generation..steps).for_each(|_| counter.step(&mut cells, order, next));
            generation = steps;
            let mut output = cells.clone();
            if task.detail.is_some() {
                counter.step(&mut output, None, |state, count| task.output(state, count, next(state, count)));
            }
            board.pattern(&output)
        }))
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
        let grid = self
            .start
            .rule
            .inverted_grid(&self.start.space, &(&self.start.generation + self.task.generations));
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
