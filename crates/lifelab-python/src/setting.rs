//! The rule, grid and options that a user asks for, and the worlds that start under them.

use std::path::PathBuf;

use lifelab_core::{
    Options, Pattern, Point, Rule, Snapshot,
    memory::OutOfMemory,
    open::{self, Reading, Request, Source, Start},
    pattern::Builder,
    rule::RuleSpec,
    rules,
    start::Edges,
};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::{
    errors::{self, guarded},
    pickle,
    values::{self, Shape},
    waiting,
    world::Handle,
};

/// What a user asks for beside the cells.
#[pyclass(frozen, module = "lifelab._native")]
pub struct Setting {
    /// Its rule has been parsed.
    pub request: Request,
    pub options: Options,
}

#[pymethods]
impl Setting {
    /// `request` has the fields of a start and of the machine. The source is `path`, or else a random fill.
    #[new]
    #[pyo3(signature = (request, shape = None, path = None))]
    fn new(py: Python<'_>, request: &str, shape: Option<Shape>, path: Option<PathBuf>) -> PyResult<Self> {
        let options = values::machine(py, request)?;
        let (size, source) = (shape.map(|shape| shape.0), path.map_or(Source::Random, Source::Path));
        let mut request = Request { size, source, ..values::parsed(request)? };
        request.rule.parsed = guarded(|| request.overrides().map_err(errors::raise))?.rule;
        Ok(Self { request, options })
    }

    /// The setting for cells that are on their way into `world`. An array keeps its rows and columns.
    #[staticmethod]
    fn like(world: &Handle, is_array: bool, path: Option<PathBuf>) -> Self {
        // The cells are read on the plane, where a rule that fills empty space cannot run. It has two states, as Life has.
        let rule =
            if world.rule().fills_empty_space() { Rule::default() } else { world.rule().without_chance() };
        let parsed = Some(RuleSpec { rule, space: None, warning: None });
        let request = Request {
            source: path.map_or(Source::Empty, Source::Path),
            edges: is_array.then_some(Edges::Infinite),
            rule: rules::Request { parsed, ..Default::default() },
            ..Request::default()
        };
        Self { request, options: Options { engine: None, ..world.options } }
    }

    /// The rule's canonical string, and its number of states.
    #[getter]
    fn states(&self) -> (String, u16) {
        let rule = self.request.rule.parsed.as_ref().map_or_else(Rule::default, |spec| spec.rule.clone());
        (rule.to_string(), rule.states())
    }

    /// Whether anything has been said about how to read a file.
    #[getter]
    fn has_reading(&self) -> bool {
        self.request.reading != Reading::default()
    }

    /// A world from the contents of a file, or else from the setting's own file, name or random fill.
    #[pyo3(signature = (contents = None))]
    fn open(&self, py: Python<'_>, contents: Option<&[u8]>) -> PyResult<Handle> {
        let bytes = contents.map(|bytes| Source::Bytes { path: None, bytes: bytes.to_vec() });
        self.launch(py, || Ok(bytes.unwrap_or_else(|| self.request.source.clone())))
    }

    /// A world from rows of states.
    fn matrix(&self, py: Python<'_>, states: PyReadonlyArray2<'_, u8>) -> PyResult<Handle> {
        let size = (states.shape()[1] as u64, states.shape()[0] as u64);
        let states = states.as_slice()?;
        let pattern = || match states {
            [] => Pattern::default(),
            _ => Pattern::from_states(&Point::default(), size.0 as usize, states),
        };
        self.launch(py, || Ok(Source::Matrix(pattern(), size)))
    }

    /// A world from distinct cells. With a `frame` they are a matrix's, and otherwise they keep their places.
    fn cells(
        &self,
        py: Python<'_>,
        positions: PyReadonlyArray2<'_, i64>,
        states: PyReadonlyArray1<'_, u8>,
        frame: Option<Shape>,
    ) -> PyResult<Handle> {
        let (positions, states) = (positions.as_slice()?.as_chunks::<2>().0, states.as_slice()?);
        let pattern = || {
            let (mut builder, limit) = (Builder::default(), self.options.memory.unwrap_or(u64::MAX));
            for (&[row, column], &state) in positions.iter().zip(states) {
                builder.add_cell(column, row, state);
                if builder.bytes() > limit {
                    return Err(errors::raise(OutOfMemory { needed: builder.bytes(), limit }));
                }
            }
            Ok(builder.build(&Point::default()))
        };
        if let Some(Shape(size)) = frame {
            return self.launch(py, || Ok(Source::Matrix(pattern()?, size)));
        }
        let empty = self.launch(py, || Ok(Source::Empty))?;
        empty.lay(py, &waiting::unlocked(py, pattern)?, None)?;
        Ok(empty)
    }

    /// A world with the cells of another.
    fn adopt(&self, py: Python<'_>, other: &Handle) -> PyResult<Handle> {
        let mut document = other.document(py)?;
        let Snapshot { pattern, space, .. } = &mut document.snapshot;
        if let Some(grid) = space.area() {
            // A frame marks the cells as those that are seen, whatever the new rule's background is.
            *pattern = other.with(py, |world| Ok(world.visible_pattern()))?;
            document.frame = if self.request.size.is_none() { Some(grid) } else { pattern.bounding_box() };
        }
        if self.request.edges == Some(Edges::Infinite) {
            let Point { x, y } = std::mem::take(space).corner();
            (*pattern, document.frame) = (pattern.translated(-x, -y), None);
        }
        let mut handle = self.launch(py, || Ok(Source::Document(document.into())))?;
        handle.file.clone_from(&other.file);
        Ok(handle)
    }

    /// A world from what `Handle.pickled` gave.
    fn unpickle(&self, py: Python<'_>, state: pickle::State, seed: Option<u64>) -> PyResult<Handle> {
        waiting::unlocked(py, || Handle::new(pickle::restore(state)?, self.options, None, seed))
    }
}

impl Setting {
    fn launch(&self, py: Python<'_>, source: impl FnOnce() -> PyResult<Source> + Send) -> PyResult<Handle> {
        let (handle, notices) = waiting::unlocked(py, || {
            let start = open::open(&Request { source: source()?, ..self.request.clone() }, self.options);
            let Start { document, origin, notices, file } = start.map_err(errors::raise)?;
            let seed = origin.seed().or(document.snapshot.rule.chance().map(|chance| chance.seed));
            let mut handle = Handle::new(document, self.options, file, seed)?;
            handle.origin = origin;
            Ok((handle, notices))
        })?;
        errors::warn(py, notices).map(|()| handle)
    }
}
