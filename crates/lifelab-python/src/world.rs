//! A running world, which one thread at a time may use.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, TryLockError},
    thread,
    time::Duration,
};

use lifelab_core::{
    BigUint, Options, Pattern, Point, Rect, Rule, Snapshot, Viewport, World, convert, draw,
    format::{Document, ReadOptions},
    open::Start,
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
    errors::{self, guarded},
    past::Past,
    pickle,
    values::{self, Count, Integer, Window},
    waiting::{in_slices, unlocked, until_signal},
};

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// What a `lifelab.World` holds.
#[pyclass(frozen, module = "lifelab._native")]
pub struct Handle {
    world: Mutex<World>,
    /// What never changes: the rule, the grid, and the name and comments that came with the cells.
    notes: Document,
    /// The file that the cells came from, which they must not replace at a loss.
    file: Option<(PathBuf, ReadOptions)>,
    pub options: Options,
    past: Past,
    #[pyo3(get)]
    seed: Option<u64>,
}

impl Handle {
    pub fn new(Start { document, origin, file, .. }: Start, options: Options) -> PyResult<Self> {
        let Document { snapshot, name, author, comments, .. } = document;
        let setup = Snapshot { rule: snapshot.rule.clone(), space: snapshot.space, ..Snapshot::default() };
        let past = Past::new(&snapshot);
        let world = World::new(snapshot, options).map_err(errors::raise)?.into();
        Ok(Self {
            world,
            notes: Document { name, author, comments, ..setup.into() },
            file,
            options,
            past,
            seed: origin.seed(),
        })
    }

    pub fn with_file_of(self, other: &Self) -> Self {
        Self { file: other.file.clone(), ..self }
    }

    pub fn with_seed(self, seed: Option<u64>) -> Self {
        Self { seed, ..self }
    }

    pub fn rule(&self) -> &Rule {
        &self.notes.snapshot.rule
    }

    /// Waits for any other thread to finish with the world, in such a way that Ctrl-C ends the wait.
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, World>> {
        loop {
            match self.world.try_lock() {
                Ok(world) => return Ok(world),
                Err(TryLockError::Poisoned(world)) => return Ok(world.into_inner()),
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
        unlocked_with(py, &mut *self.lock(py)?, work)
    }

    pub fn document(&self, py: Python<'_>) -> PyResult<Document> {
        self.with(py, |world| Ok(Document { snapshot: world.snapshot(), ..self.notes.clone() }))
    }

    /// A copy of the cells, for an operation.
    fn start(&self, py: Python<'_>) -> PyResult<Start> {
        Ok(Start { document: self.document(py)?, file: self.file.clone(), ..Start::default() })
    }

    /// A world that `change` makes of this one.
    fn derived(
        &self,
        py: Python<'_>,
        change: impl FnOnce(Document) -> PyResult<Document> + Send,
    ) -> PyResult<Self> {
        let start = self.start(py)?;
        unlocked(py, || Self::new(Start { document: change(start.document)?, ..start }, self.options))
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
        self.with(py, |world| {
            let cells = placed(world, cells)?;
            let cleared = cleared.map(|window| values::area(world.space(), window)).transpose()?;
            let kept = |old: &Pattern| cleared.map_or_else(|| old.clone(), |area| old.outside(&area));
            self.past.note_edit();
            world.edit(|old| kept(old).combined(&cells, Combine::Or)).map_err(errors::raise)
        })
    }

    /// Refuses to make an array of more bytes than the world itself may take.
    fn check_array_size(&self, bytes: BigUint, what: impl Fn() -> String) -> PyResult<()> {
        let limit = self.options.memory.unwrap_or(isize::MAX as u64);
        if bytes > limit.into() {
            return Err(errors::memory(format!(
                "{} would take more than the limit of {} MiB",
                what(),
                limit >> 20
            )));
        }
        Ok(())
    }
}

/// Does work with a world while other Python threads run. A world can be sent to a thread, but not shared.
fn unlocked_with<T: Send>(
    py: Python<'_>,
    world: &mut World,
    work: impl FnOnce(&mut World) -> PyResult<T> + Send,
) -> PyResult<T> {
    unlocked(py, || work(world))
}

/// Cells whose x is a column and whose y is a row, at those places in `world`.
fn placed(world: &World, cells: &Pattern) -> PyResult<Pattern> {
    let (space, Point { x, y }) = (world.space(), world.space().corner());
    let cells = cells.translated(x, y);
    match cells.bounding_box().filter(|bounds| !space.holds(bounds)) {
        None => Ok(cells),
        Some(bounds) => {
            let (top, left, rows, columns) = values::window(space, bounds);
            let [bottom, right] = [&top.0 + rows.0, &left.0 + columns.0];
            let [rows, columns] = [space.height(), space.width()]
                .map(|side| side.map_or("∞".into(), |side| side.to_string()));
            Err(PyIndexError::new_err(format!(
                "the cells in [{}:{bottom}, {}:{right}] do not lie within the grid of {rows} rows and {columns} columns",
                top.0, left.0
            )))
        }
    }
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
        Ok(self.lock(py)?.generation().clone().into())
    }

    fn engine(&self, py: Python<'_>) -> PyResult<&'static str> {
        Ok(self.lock(py)?.engine().name())
    }

    fn background(&self, py: Python<'_>) -> PyResult<bool> {
        let world = self.lock(py)?;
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
        let world = &mut *self.lock(py)?;
        self.past.note_run(world);
        let target = world.generation() + generations.0;
        in_slices(py, |budget| world.advance(&target, budget).map_err(errors::raise))
    }

    /// Runs until there is a verdict, and returns the report as JSON and in words.
    fn settle(&self, py: Python<'_>, limit: Count) -> PyResult<(String, String)> {
        let world = &mut *self.lock(py)?;
        self.past.note_run(world);
        let start = unlocked_with(py, world, |world| Ok(world.snapshot()))?;
        let request = run::Request { generations: Some(limit.0), until_settled: true };
        let (report, ending) = until_signal(py, |monitor| {
            let ending = Run::new(start, &request, self.options).map_err(errors::raise)?.finish(monitor);
            ending.check().map_err(errors::raise)?;
            Ok((ending.report(self.seed, monitor), ending))
        })?;
        *world = ending.world;
        Ok((serial::json(&report), report.text))
    }

    /// Does an operation on a copy of the cells. Returns its report as JSON and in words, and the file that it made.
    fn call(&self, py: Python<'_>, name: &str, request: &str) -> PyResult<(String, String, Vec<u8>)> {
        let start = Some(self.start(py)?);
        let reply = until_signal(py, |monitor| {
            operations::call(name, request, start, self.options, monitor).map_err(errors::raise)
        })?;
        errors::warn(py, reply.notices).map(|()| (reply.report, reply.text, reply.contents))
    }

    /// A still picture. Unless its look shows the past, it is drawn with no copy of the cells.
    fn picture(&self, py: Python<'_>, request: &str) -> PyResult<Vec<u8>> {
        let request: draw::Request = serial::request(request).map_err(errors::raise)?;
        let world = &mut *self.lock(py)?;
        until_signal(py, move |monitor| {
            let shows_past = request.look.is_some_and(|look| look.memory() > 0);
            let (history, mut file) =
                (if shows_past { self.past.states(world) } else { Vec::new() }, Vec::new());
            draw::still(history, world, &request, self.options, monitor, &mut file).map_err(errors::raise)?;
            Ok(file)
        })
    }

    fn get(&self, py: Python<'_>, row: Integer, column: Integer) -> PyResult<u8> {
        let world = self.lock(py)?;
        guarded(|| Ok(world.state(&values::point(world.space(), row, column))))
    }

    fn set(&self, py: Python<'_>, row: Integer, column: Integer, state: u8) -> PyResult<()> {
        let mut world = self.lock(py)?;
        let cell = values::point(world.space(), row, column);
        self.past.note_edit();
        guarded(|| world.set_state(&cell, state).map_err(errors::raise))
    }

    fn window<'py>(&self, py: Python<'py>, window: Window) -> PyResult<Array<'py, u8>> {
        let world = &mut *self.lock(py)?;
        let Rect { corner, width, height } = values::area(world.space(), window)?;
        let bytes = width.clone().max(1u8.into()) * height.clone().max(1u8.into());
        self.check_array_size(bytes, || format!("an array of {height} rows and {width} columns"))?;
        let [height, width] = [height, width].map(|side| usize::try_from(side).expect("it fits in memory"));
        // Copying all cells takes about a fortieth as long a cell as drawing some does.
        let is_most = world
            .space()
            .size()
            .is_some_and(|(across, down)| across.saturating_mul(down) / 16 <= (width * height) as u64);
        arrays::filled(py, &[height, width], |states| {
            unlocked_with(py, world, |world| {
                match is_most {
                    true => world.visible_pattern().copy_states(&corner, width, states),
                    false => {
                        states.copy_from_slice(&world.draw(&Viewport { corner, width, height, zoom: 0 }))
                    }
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
        self.check_array_size(&count * 48u8, || format!("a list of {count} cells"))?;
        let too_far =
            |_| errors::value("some cells lie beyond row or column 2^61, and have no 64-bit indices");
        let cells = unlocked(py, || pattern.cells(&Point::new(left.0, top.0)).map_err(too_far))?;
        arrays::filled(py, &[cells.len(), 3], |fields| {
            let rows = fields.as_chunks_mut().0.iter_mut();
            rows.zip(cells).for_each(|(row, (x, y, state))| *row = [y, x, state.into()]);
            Ok(())
        })
    }

    /// The window that is covered, its counts, and its births, deaths and survivals as a stack.
    fn fates<'py>(&self, py: Python<'py>) -> PyResult<(Window, Array<'py, i64>, Array<'py, bool>)> {
        let snapshot = self.document(py)?.snapshot;
        let Fates { area, rows } = unlocked(py, || Fates::new(&snapshot, None).map_err(errors::value))?;
        let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
        let counts = arrays::filled(py, &[height, width], |counts| {
            for (counts, row) in counts.chunks_mut(width).zip(&rows) {
                counts.iter_mut().zip(row).for_each(|(count, fate)| *count = fate.count);
            }
            Ok(())
        })?;
        let masks = arrays::filled(py, &[3, height, width], |masks| {
            let changes = [CellFate::is_born, CellFate::dies, CellFate::survives].into_iter();
            for (mask, (change, row)) in masks
                .chunks_mut(width)
                .zip(changes.flat_map(|change| rows.iter().map(move |row| (change, row))))
            {
                mask.iter_mut().zip(row).for_each(|(is_so, fate)| *is_so = change(*fate));
            }
            Ok(())
        })?;
        Ok((values::window(&snapshot.space, area), counts, masks))
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(self.derived(py, Ok)?.with_seed(self.seed))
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
        self.derived(py, |document| {
            let snapshot = document.snapshot.shifted(&columns.0, &rows.0).map_err(errors::value)?;
            Ok(Document { snapshot, ..document })
        })
    }

    fn converted(&self, py: Python<'_>, request: &str) -> PyResult<Self> {
        let request: convert::Request = serial::request(request).map_err(errors::raise)?;
        let document = self.document(py)?;
        let (document, notices) =
            unlocked(py, || convert::convert(document, &request).map_err(errors::raise))?;
        // `trimmed` is called in order to drop the grid, so that needs no warning.
        errors::warn(py, notices.into_iter().filter(|_| !request.trim))?;
        unlocked(py, || {
            Self::new(Start { document, file: self.file.clone(), ..Start::default() }, self.options)
        })
    }

    /// `how` is the operator's sign.
    fn combined(&self, py: Python<'_>, other: &Self, how: char) -> PyResult<Self> {
        let how = match how {
            '|' => Combine::Or,
            '&' => Combine::And,
            '^' => Combine::Xor,
            _ => Combine::Without,
        };
        let (cells, result) =
            (other.indexed_cells(py)?, self.derived(py, |document| Ok(document.snapshot.into()))?);
        result.with(py, |world| {
            let Point { x, y } = world.space().corner();
            let adds = matches!(how, Combine::Or | Combine::Xor);
            let cells = if adds { placed(world, &cells)? } else { cells.translated(x, y) };
            result.past.note_edit();
            world.edit(|own| own.combined(&cells, how)).map_err(errors::raise)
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
        let (format, document, mut bytes) =
            (format.parse().map_err(errors::raise)?, self.document(py)?, Vec::new());
        errors::warn(
            py,
            unlocked(py, || save::write(&document, format, &mut bytes).map_err(errors::raise))?,
        )?;
        String::from_utf8(bytes).map_err(|_| errors::value("that format is not text; use save()"))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, request: &str) -> PyResult<()> {
        let request = save::Request { path: Some(path), ..serial::request(request).map_err(errors::raise)? };
        let start = self.start(py)?;
        let (_, notices) = until_signal(py, |monitor| {
            save::save(&start, &request, self.options, monitor).map_err(errors::raise)
        })?;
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
