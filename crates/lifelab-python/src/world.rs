//! A running world, which one thread at a time may use.

use std::{
    io::Write,
    path::PathBuf,
    sync::{Mutex, MutexGuard, TryLockError},
    thread,
    time::Duration,
};

use lifelab_core::{
    Budget, Options, Pattern, Point, Progress, Rect, Rule, Snapshot, Viewport, World, convert, draw,
    format::{Document, ReadOptions},
    history::Stack,
    open::{Origin, Start},
    operations,
    pattern::Combine,
    rule::{CellFate, Fates},
    run::{self, Run},
    save, serial,
    start::Edges,
};
use numpy::{PyArrayDyn, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::{exceptions::PyIndexError, prelude::*};

use crate::{
    arrays,
    errors::{self, guarded, raise},
    past::Past,
    pickle,
    plots::Figure,
    values::{self, Count, Integer, Window},
    waiting::{MILLISECONDS_BETWEEN_LOOKS, unlocked, until_signal},
};

type File = Option<(PathBuf, ReadOptions)>;
type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// What a `lifelab.World` holds.
#[pyclass(frozen, module = "lifelab._native")]
pub struct Handle {
    live: Mutex<Live>,
    /// What never changes: the rule, the grid, and the name and comments that came with the cells.
    notes: Document,
    /// The file that the cells came from, which they must not replace at a loss.
    pub file: File,
    pub options: Options,
    /// Where the cells came from, which a plot says.
    pub origin: Origin,
    #[pyo3(get)]
    seed: Option<u64>,
}

struct Live {
    world: World,
    past: Past,
}

impl Handle {
    pub fn new(document: Document, options: Options, file: File, seed: Option<u64>) -> PyResult<Self> {
        let Document { snapshot, name, author, comments, .. } = document;
        let setup = Snapshot { rule: snapshot.rule.clone(), space: snapshot.space, ..Snapshot::default() };
        let (notes, past) = (Document { name, author, comments, ..setup.into() }, Past::new(&snapshot));
        let live = Live { world: World::new(snapshot, options).map_err(raise)?, past }.into();
        Ok(Self { live, notes, file, options, origin: Origin::default(), seed })
    }

    pub fn rule(&self) -> &Rule {
        &self.notes.snapshot.rule
    }

    /// Waits for any other thread to finish with the world, in such a way that Ctrl-C ends the wait.
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Live>> {
        loop {
            match self.live.try_lock() {
                Ok(live) => return Ok(live),
                Err(TryLockError::Poisoned(live)) => return Ok(live.into_inner()),
                Err(TryLockError::WouldBlock) => py.detach(|| thread::sleep(Duration::from_micros(100))),
            }
            py.check_signals()?;
        }
    }

    /// Does work that may take long with the world.
    pub fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut World) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let world = &mut self.lock(py)?.world;
        unlocked(py, || work(world))
    }

    pub fn document(&self, py: Python<'_>) -> PyResult<Document> {
        self.with(py, |world| Ok(Document { snapshot: world.snapshot(), ..self.notes.clone() }))
    }

    /// A copy of the cells, for an operation.
    fn start(&self, py: Python<'_>) -> PyResult<Start> {
        Ok(Start {
            document: self.document(py)?,
            file: self.file.clone(),
            origin: self.origin.clone(),
            ..Start::default()
        })
    }

    /// A world that has been made of this one.
    fn derived(&self, py: Python<'_>, document: Document, seed: Option<u64>) -> PyResult<Self> {
        unlocked(py, || Self::new(document, self.options, self.file.clone(), seed))
    }

    /// The visible cells, with x as the column and y as the row.
    fn indexed_cells(&self, py: Python<'_>) -> PyResult<Pattern> {
        self.with(py, |world| {
            let Point { x, y } = world.space().corner();
            Ok(world.visible_pattern().translated(-x, -y))
        })
    }

    /// Lays such cells over the world's, after clearing a window if one is given.
    pub fn lay(&self, py: Python<'_>, cells: &Pattern, cleared: Option<Window>) -> PyResult<()> {
        let Live { world, past } = &mut *self.lock(py)?;
        unlocked(py, || {
            let cells = placed(world, cells)?;
            let cleared = cleared.map(|window| values::area(world.space(), window)).transpose()?;
            let kept = |old: &Pattern| cleared.map_or_else(|| old.clone(), |area| old.outside(&area));
            past.is_edited = true;
            world.edit(|old| kept(old).combined(&cells, Combine::Or)).map_err(raise)
        })
    }
}

/// Cells whose x is a column and whose y is a row, at those places in `world`.
fn placed(world: &World, cells: &Pattern) -> PyResult<Pattern> {
    let (space, Point { x, y }) = (world.space(), world.space().corner());
    let cells = cells.translated(x, y);
    let Some(bounds) = cells.bounding_box().filter(|bounds| !space.holds(bounds)) else { return Ok(cells) };
    let (Integer(top), Integer(left), rows, columns) = values::window(space, bounds);
    let window = format!("[{top}:{}, {left}:{}]", &top + rows.0, &left + columns.0);
    let [rows, columns] =
        [space.height(), space.width()].map(|side| side.map_or("∞".into(), |side| side.to_string()));
    let grid = format!("the grid of {rows} rows and {columns} columns");
    Err(PyIndexError::new_err(format!("the cells in {window} do not lie within {grid}")))
}

#[pymethods]
impl Handle {
    /// The numbers of rows and columns, of which `None` is infinite.
    #[getter]
    fn shape(&self) -> (Option<u64>, Option<u64>) {
        (self.notes.snapshot.space.height(), self.notes.snapshot.space.width())
    }

    #[getter]
    fn edges(&self) -> &'static str {
        Edges::of(&self.notes.snapshot.space).name()
    }

    /// The rule's canonical string, and its number of states.
    #[getter]
    fn states(&self) -> (String, u16) {
        (self.rule().to_string(), self.rule().states())
    }

    fn generation(&self, py: Python<'_>) -> PyResult<Integer> {
        Ok(self.lock(py)?.world.generation().clone().into())
    }

    fn engine(&self, py: Python<'_>) -> PyResult<&'static str> {
        Ok(self.lock(py)?.world.engine().name())
    }

    fn background(&self, py: Python<'_>) -> PyResult<bool> {
        let world = &self.lock(py)?.world;
        Ok(world.space().size().is_none() && world.rule().is_background_alive(world.generation()))
    }

    fn population(&self, py: Python<'_>) -> PyResult<Integer> {
        self.with(py, |world| Ok(world.population().into()))
    }

    fn bounding_box(&self, py: Python<'_>) -> PyResult<Option<Window>> {
        self.with(py, |world| Ok(world.bounding_box().map(|bounds| values::window(world.space(), bounds))))
    }

    /// The least window that holds every cell not in state 0, and all of each finite side.
    fn extent(&self, py: Python<'_>) -> PyResult<Window> {
        self.with(py, |world| {
            let (space, nothing) = (*world.space(), || Rect::new(Point::default(), 0u8, 0u8));
            let spanned = || space.spanned_by(world.pattern().bounding_box().unwrap_or_else(nothing));
            Ok(values::window(&space, space.area().unwrap_or_else(spanned)))
        })
    }

    fn step(&self, py: Python<'_>, generations: Count) -> PyResult<()> {
        let Live { world, past } = &mut *self.lock(py)?;
        past.note_run(world);
        let target = world.generation() + generations.0;
        let slice = Budget::milliseconds(MILLISECONDS_BETWEEN_LOOKS);
        while unlocked(py, || world.advance(&target, slice).map_err(raise))? == Progress::BudgetSpent {
            py.check_signals()?;
        }
        Ok(())
    }

    /// Runs until there is a verdict, and returns the report as JSON and in words.
    fn settle(&self, py: Python<'_>, limit: Count) -> PyResult<(String, String)> {
        let Live { world, past } = &mut *self.lock(py)?;
        past.note_run(world);
        let request = run::Request { generations: Some(limit.0), until_settled: true };
        let running = &mut *world;
        let (report, ending) = until_signal(py, move |monitor| {
            let ending = Run::new(running.snapshot(), &request, self.options).map_err(raise)?.finish(monitor);
            ending.check().map_err(raise)?;
            Ok((ending.report(self.seed, monitor), ending))
        })?;
        *world = ending.world;
        Ok((serial::json(&report), report.text))
    }

    /// Does an operation on a copy of the cells. Returns its report as JSON and in words, and the file that it made.
    fn call(&self, py: Python<'_>, name: &str, request: &str) -> PyResult<(String, String, Vec<u8>)> {
        let start = Some(self.start(py)?);
        let reply = until_signal(py, |monitor| {
            operations::call(name, request, start, self.options, monitor).map_err(raise)
        })?;
        errors::warn(py, reply.notices).map(|()| (reply.report, reply.text, reply.contents))
    }

    /// A still picture. Unless its look shows the past, it is drawn with no copy of the cells.
    fn picture(&self, py: Python<'_>, request: &str) -> PyResult<Vec<u8>> {
        let request: draw::Request = values::parsed(request)?;
        let Live { world, past } = &mut *self.lock(py)?;
        until_signal(py, move |monitor| {
            let history = if request.shows_past(world.rule()) { past.states(world) } else { Vec::new() };
            let mut file = Vec::new();
            draw::still(history, world, &request, self.options, monitor, &mut file).map_err(raise)?;
            Ok(file)
        })
    }

    /// The population over the generations to come.
    fn plot(&self, py: Python<'_>, generations: Count, request: &str) -> PyResult<Figure> {
        let start = self.start(py)?;
        let request = draw::Request { subject: start.subject(), ..values::parsed(request)? };
        until_signal(py, |monitor| {
            let plot = draw::plot(&start.document.snapshot, &generations.0, &request, self.options, monitor);
            Ok(Figure(plot.map_err(raise)?.0))
        })
    }

    /// The cells now and in the generations to come.
    fn history<'py>(&self, py: Python<'py>, request: &str) -> PyResult<Array<'py, u8>> {
        let (request, start) = (values::parsed(request)?, self.document(py)?);
        let stack =
            until_signal(py, |monitor| Stack::new(&start, &request, self.options, monitor).map_err(raise))?;
        let [count, rows, columns] = stack.shape();
        let what = format_args!("{count} grids of {rows} rows and {columns} columns");
        errors::check_size(count * rows * columns, self.options, what).map_err(raise)?;
        arrays::filled(py, &stack.shape().map(|side| side as usize), |mut rest| {
            until_signal(py, move |monitor| {
                stack.for_each(monitor, |cells| Ok(rest.write_all(cells)?)).map_err(raise)
            })
        })
    }

    fn get(&self, py: Python<'_>, row: Integer, column: Integer) -> PyResult<u8> {
        let world = &self.lock(py)?.world;
        guarded(|| Ok(world.state(&values::point(world.space(), row, column))))
    }

    fn set(&self, py: Python<'_>, row: Integer, column: Integer, state: u8) -> PyResult<()> {
        let Live { world, past } = &mut *self.lock(py)?;
        let cell = values::point(world.space(), row, column);
        past.is_edited = true;
        guarded(|| world.set_state(&cell, state).map_err(raise))
    }

    fn window<'py>(&self, py: Python<'py>, window: Window) -> PyResult<Array<'py, u8>> {
        let world = &mut self.lock(py)?.world;
        let Rect { corner, width, height } = values::area(world.space(), window)?;
        let bytes = width.clone().max(1u8.into()) * height.clone().max(1u8.into());
        let what = format_args!("an array of {height} rows and {width} columns");
        errors::check_size(bytes, self.options, what).map_err(raise)?;
        let [height, width] = [height, width].map(|side| usize::try_from(side).expect("it fits in memory"));
        // Copying all cells takes about a fortieth as long a cell as drawing some does.
        let cells = world.space().size().map(|(across, down)| across.saturating_mul(down));
        let is_most = cells.is_some_and(|cells| cells / 16 <= (width * height) as u64);
        let view = Viewport { corner, width, height, zoom: 0 };
        arrays::filled(py, &[height, width], |states| {
            unlocked(py, move || {
                match is_most {
                    true => world.visible_pattern().copy_states(&view.corner, width, states),
                    false => states.copy_from_slice(&world.draw(&view)),
                }
                Ok(())
            })
        })
    }

    /// Replaces the cells of a window, of which at least one row and column is given.
    fn set_window(
        &self,
        py: Python<'_>,
        top: Integer,
        left: Integer,
        states: PyReadonlyArray2<'_, u8>,
    ) -> PyResult<()> {
        let (rows, columns, states) = (states.shape()[0], states.shape()[1], states.as_slice()?);
        let corner = Point::new(left.0.clone(), top.0.clone());
        let cells = unlocked(py, || Ok(Pattern::from_states(&corner, columns, states)))?;
        self.lay(py, &cells, Some((top, left, Integer(rows.into()), Integer(columns.into()))))
    }

    fn clear(&self, py: Python<'_>, window: Window) -> PyResult<()> {
        self.lay(py, &Pattern::default(), Some(window))
    }

    /// The row and column, counted from a corner, and the state of each cell not in state 0.
    fn cells<'py>(&self, py: Python<'py>, top: Integer, left: Integer) -> PyResult<Array<'py, i64>> {
        let pattern = self.indexed_cells(py)?;
        let count = unlocked(py, || Ok(pattern.population()))?;
        errors::check_size(&count * 48u8, self.options, format_args!("a list of {count} cells"))
            .map_err(raise)?;
        let too_far =
            |_| errors::value("some cells lie beyond row or column 2^61, and have no 64-bit indices");
        let cells = unlocked(py, || pattern.cells(&Point::new(left.0, top.0)).map_err(too_far))?;
        arrays::filled(py, &[cells.len(), 3], |fields| {
            let rows = fields.as_chunks_mut().0.iter_mut();
            rows.zip(cells).for_each(|(row, (x, y, state))| *row = [y, x, state.into()]);
            Ok(())
        })
    }

    /// The window that is covered, its counts, and its births, deaths and survivals.
    fn fates<'py>(
        &self,
        py: Python<'py>,
        wants_masks: bool,
    ) -> PyResult<(Window, Array<'py, i64>, [Array<'py, bool>; 3])> {
        let snapshot = self.document(py)?.snapshot;
        if wants_masks {
            lifelab_core::rules::refuse_chance(&snapshot.rule, "a mask").map_err(raise)?;
        }
        let Fates { area, rows } = unlocked(py, || Fates::new(&snapshot, None).map_err(errors::value))?;
        let mask = |is_so| arrays::mapped(py, &rows, is_so);
        let masks =
            [mask(CellFate::is_born as fn(_) -> _)?, mask(CellFate::dies)?, mask(CellFate::survives)?];
        Ok((values::window(&snapshot.space, area), arrays::mapped(py, &rows, |fate| fate.count)?, masks))
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self { origin: self.origin.clone(), ..self.derived(py, self.document(py)?, self.seed)? })
    }

    fn equals(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        let looks = |handle: &Self| {
            let seen = handle
                .with(py, |world| Ok((world.rule().clone(), *world.space(), world.visible_pattern())))?;
            PyResult::Ok((handle.background(py)?, seen))
        };
        let (first, second) = (looks(self)?, looks(other)?);
        unlocked(py, || Ok(first == second))
    }

    fn shifted(&self, py: Python<'_>, rows: Integer, columns: Integer) -> PyResult<Self> {
        let document = self.document(py)?;
        let snapshot =
            unlocked(py, || document.snapshot.shifted(&columns.0, &rows.0).map_err(errors::value))?;
        self.derived(py, Document { snapshot, ..document }, None)
    }

    fn converted(&self, py: Python<'_>, request: &str) -> PyResult<Self> {
        let (request, document): (convert::Request, _) = (values::parsed(request)?, self.document(py)?);
        let (document, notices) = unlocked(py, || convert::convert(document, &request).map_err(raise))?;
        // `trimmed` is called in order to drop the grid, so that needs no warning.
        errors::warn(py, notices.into_iter().filter(|_| !request.trim))?;
        self.derived(py, document, None)
    }

    /// `how` is the operator's sign.
    fn combined(&self, py: Python<'_>, other: &Self, how: char) -> PyResult<Self> {
        let how = match how {
            '|' => Combine::Or,
            '&' => Combine::And,
            '^' => Combine::Xor,
            _ => Combine::Without,
        };
        let cells = other.indexed_cells(py)?;
        let result = self.derived(py, self.document(py)?.snapshot.into(), None)?;
        result.lock(py)?.past.is_edited = true;
        result.with(py, |world| {
            let Point { x, y } = world.space().corner();
            let adds = matches!(how, Combine::Or | Combine::Xor);
            let cells = if adds { placed(world, &cells)? } else { cells.translated(x, y) };
            world.edit(|own| own.combined(&cells, how)).map_err(raise)
        })?;
        Ok(result)
    }

    /// Lays the cells of `other` over these, so many rows and columns from where they are.
    fn paste(&self, py: Python<'_>, other: &Self, rows: Integer, columns: Integer) -> PyResult<()> {
        let loose = Snapshot { rule: self.rule().clone(), ..Snapshot::new(other.indexed_cells(py)?) };
        self.lay(py, &loose.shifted(&columns.0, &rows.0).map_err(errors::value)?.pattern, None)
    }

    /// The contents of a file in the format of this name.
    fn written(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let (format, document, mut bytes) = (format.parse().map_err(raise)?, self.document(py)?, Vec::new());
        errors::warn(py, unlocked(py, || save::write(&document, format, &mut bytes).map_err(raise))?)?;
        String::from_utf8(bytes).map_err(|_| errors::value("that format is not text; use save()"))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, request: &str) -> PyResult<()> {
        let request = save::Request { path: Some(path), ..values::parsed(request)? };
        let start = self.start(py)?;
        let (_, notices) =
            until_signal(py, |monitor| save::save(&start, &request, self.options, monitor).map_err(raise))?;
        errors::warn(py, notices)
    }

    fn pickled(&self, py: Python<'_>) -> PyResult<pickle::State> {
        let document = self.document(py)?;
        unlocked(py, || pickle::state(document))
    }

    /// The engine and the threads that were asked for.
    fn choices(&self) -> (Option<&'static str>, Option<usize>) {
        (self.options.engine.map(|engine| engine.name()), self.options.threads)
    }
}
