//! The rule, grid and options that a user asks for, and the worlds that start under them.

use std::path::PathBuf;

use lifelab_core::{
    Lattice, Options, Pattern, Point, Rect, Rule, Snapshot, Space, WorldError,
    format::{self, CountFrom, Document, PairOrder, ReadOptions, Stagger},
    library, numbers,
    pattern::{Builder, Fill},
    rule::{Counts, Neighbours, Recipe, RuleSources, RuleSpec},
    rules, start,
    start::{DEFAULT_AMOUNT, Edges, Overrides},
};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::{
    errors::{self, guarded},
    files::Source,
    pickle,
    values::{self, Shape, Word},
    waiting,
    world::Handle,
};

/// Whoever pads an array with zeros expects otherwise.
const EDGES_COME_ALIVE: &str = "under a B0 rule, the cells beyond dead edges come alive when empty space does, as in \
    Golly; for edges that stay dead, pad the array with zeros before each step, and cut them off after it";

pub fn overrides(
    py: Python<'_>,
    rule: Option<&str>,
    size: Option<(u64, u64)>,
    edges: Option<&str>,
    sources: &RuleSources,
) -> PyResult<Overrides> {
    let rule = rule.map(|text| rules::parse(text, sources)).transpose().map_err(errors::rule)?;
    errors::warn(py, rule.iter().filter_map(|spec| spec.warning))?;
    let edges = edges.map(|name| values::choice("edges", name, &Edges::ALL, Edges::name)).transpose()?;
    let has_b0 = rule.as_ref().is_some_and(|spec| spec.rule.has_live_background());
    errors::warn(py, (has_b0 && edges == Some(Edges::Dead)).then_some(EDGES_COME_ALIVE))?;
    Ok(Overrides { rule, size, edges })
}

/// Which of several patterns to take, which rows of hexagons are staggered, whether white is live, what bare
/// pairs are, and where a list counts from.
type Reading = (Option<usize>, Option<String>, bool, Option<String>, Option<String>);

/// What a user asks for beside the cells.
#[pyclass(frozen, module = "lifelab._native")]
pub struct Setting {
    overrides: Overrides,
    sources: RuleSources,
    options: Options,
}

#[pymethods]
impl Setting {
    /// Rule files are looked for beside the file `beside`.
    #[new]
    #[pyo3(signature = (rule = None, shape = None, edges = None, engine = None, threads = None, memory = None, beside = None))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python<'_>,
        rule: Option<&str>,
        shape: Option<Shape>,
        edges: Option<&str>,
        engine: Option<&str>,
        threads: Option<Word>,
        memory: Option<&str>,
        beside: Option<PathBuf>,
    ) -> PyResult<Self> {
        let sources = start::with_own_folder(RuleSources::default(), beside.as_deref());
        let overrides = guarded(|| overrides(py, rule, shape.map(|shape| shape.0), edges, &sources))?;
        Ok(Self { overrides, sources, options: values::options(engine, threads, memory)? })
    }

    /// The setting for cells that are on their way into `world`. An array keeps its frame.
    #[staticmethod]
    fn like(world: &Handle, is_array: bool) -> Self {
        let rule = Some(RuleSpec { rule: world.rule().clone(), space: None, warning: None });
        let overrides = Overrides { rule, size: None, edges: is_array.then_some(Edges::Dead) };
        Self {
            overrides,
            sources: RuleSources::default(),
            options: Options { engine: None, ..world.options },
        }
    }

    /// The rule's canonical string, and its number of states.
    #[getter]
    fn states(&self) -> (String, u16) {
        (self.rule().to_string(), self.rule().states())
    }

    /// A world from a file, a name in the library or an apgcode.
    fn open(&self, py: Python<'_>, path: PathBuf, how: Reading) -> PyResult<Handle> {
        let options = self.reading(how)?;
        let world =
            self.launch(py, &self.overrides, || start::open(&path, &options).map_err(errors::open))?;
        Ok(world.read_from(Source::new(&path, options)))
    }

    /// A world from the contents of a file.
    fn read(&self, py: Python<'_>, contents: &[u8], how: Reading) -> PyResult<Handle> {
        let read =
            || format::read(contents, &self.reading(how)?).map_err(|error| errors::read(&error, &error));
        self.launch(py, &self.overrides, read)
    }

    /// A world from rows of states.
    fn matrix(&self, py: Python<'_>, states: PyReadonlyArray2<'_, u8>) -> PyResult<Handle> {
        let size = (states.shape()[1] as u64, states.shape()[0] as u64);
        let states = states.as_slice()?;
        let pattern = || match states {
            [] => Pattern::default(),
            _ => Pattern::from_states(&Point::default(), size.0 as usize, states),
        };
        self.launch(py, &self.overrides.clone().wrapping_by_default(), || self.framed(pattern(), Some(size)))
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
                    return Err(errors::world(WorldError::Memory { needed: builder.bytes(), limit }));
                }
            }
            Ok(builder.build(&Point::default()))
        };
        if let Some(Shape(size)) = frame {
            return self.launch(py, &self.overrides.clone().wrapping_by_default(), || {
                self.framed(pattern()?, Some(size))
            });
        }
        let empty = self.launch(py, &self.overrides, || self.framed(Pattern::default(), None))?;
        empty.lay(py, &waiting::unlocked(py, pattern)?, None)?;
        Ok(empty)
    }

    /// A random fill. `amount` is a count or a percentage.
    fn fill(&self, py: Python<'_>, amount: Option<&str>, seed: Option<Word>) -> PyResult<Handle> {
        /// A smaller fill is drawn on one thread.
        const SHARED_CELLS: u64 = 1 << 22;
        let amount = amount.map_or(Ok(DEFAULT_AMOUNT), numbers::amount).map_err(errors::value)?;
        let fill = Fill { amount, seed: values::seed(seed)? };
        let draw = || self.overrides.fill(fill, self.options.memory).map_err(errors::start);
        let sides = self.overrides.rule.iter().filter_map(|spec| spec.space);
        let longest = sides.flat_map(|space| space.width().max(space.height()));
        let longest =
            longest.chain(self.overrides.size.map(|(width, height)| width.max(height))).max().unwrap_or(0);
        let document = match longest.saturating_mul(longest) < SHARED_CELLS {
            true => waiting::unlocked(py, draw)?,
            false => waiting::on_threads(py, self.options.threads, |_| draw())?,
        };
        waiting::unlocked(py, || Handle::new(document, self.options, Some(fill.seed)))
    }

    /// A world with the cells of another.
    fn adopt(&self, py: Python<'_>, other: &Handle) -> PyResult<Handle> {
        let mut document = other.document(py)?;
        let Snapshot { pattern, space, .. } = &mut document.snapshot;
        if let Some(grid) = space.area() {
            // A frame marks the cells as those that are seen, whatever the new rule's background is.
            *pattern = other.with(py, |world| Ok(world.visible_pattern()))?;
            document.frame = if self.overrides.size.is_none() { Some(grid) } else { pattern.bounding_box() };
        }
        if self.overrides.edges == Some(Edges::Infinite) {
            let Point { x, y } = std::mem::take(space).corner();
            (*pattern, document.frame) = (pattern.translated(-x, -y), None);
        }
        Ok(self.launch(py, &self.overrides, || Ok(document))?.read_from(other.source.clone()))
    }

    /// A world from what `Handle.pickled` gave.
    fn unpickle(&self, py: Python<'_>, state: pickle::State, seed: Option<u64>) -> PyResult<Handle> {
        waiting::unlocked(py, || Handle::new(pickle::restore(state)?, self.options, seed))
    }
}

impl Setting {
    fn rule(&self) -> Rule {
        self.overrides.rule.as_ref().map(|spec| spec.rule.clone()).unwrap_or_default()
    }

    fn reading(&self, (pick, stagger, invert, pairs, count_from): Reading) -> PyResult<ReadOptions> {
        let name = |rows| if rows == Stagger::Odd { "odd" } else { "even" };
        let stagger =
            stagger.map(|rows| values::choice("stagger", &rows, &[Stagger::Odd, Stagger::Even], name));
        let pairs = pairs.map(|order| values::choice("pairs", &order, &PairOrder::ALL, PairOrder::name));
        let count_from =
            count_from.map(|first| values::choice("count_from", &first, &CountFrom::ALL, CountFrom::name));
        Ok(ReadOptions {
            pairs: pairs.transpose()?,
            count_from: count_from.transpose()?,
            rule_sources: self.sources.clone(),
            rule: self.overrides.rule.as_ref().map(|spec| spec.rule.clone()),
            pick,
            stagger: stagger.transpose()?,
            invert,
            memory: self.options.memory,
            ..Default::default()
        })
    }

    fn framed(&self, pattern: Pattern, size: Option<(u64, u64)>) -> PyResult<Document> {
        let valid = |(width, height)| Space::finite(width, height, Default::default()).map_err(errors::value);
        size.map(valid).transpose()?;
        let frame = size.map(|(width, height)| Rect::new(Point::default(), width, height));
        Ok(Document { frame, ..Snapshot { rule: self.rule(), ..Snapshot::new(pattern) }.into() })
    }

    fn launch(
        &self,
        py: Python<'_>,
        overrides: &Overrides,
        source: impl FnOnce() -> PyResult<Document> + Send,
    ) -> PyResult<Handle> {
        let (handle, warnings) = waiting::unlocked(py, || {
            let mut document = overrides.apply(source()?).map_err(errors::start)?;
            let warnings = std::mem::take(&mut document.warnings);
            Ok((Handle::new(document, self.options, None)?, warnings))
        })?;
        errors::warn(py, warnings.iter().map(errors::advised)).map(|()| handle)
    }
}

/// The string of the rule that has these parts. Counts are written as in `2,3`, and `neighbourhood` is a picture.
#[pyfunction]
pub fn make_rule(
    birth: Option<&str>,
    survive: Option<&str>,
    lattice: Option<&str>,
    neighbourhood: Option<&str>,
) -> PyResult<String> {
    let counts = |text: &str| {
        if text.is_empty() { Ok(Counts::default()) } else { text.parse().map_err(errors::value) }
    };
    let picture = |text: &str| Neighbours::from_picture(text.as_bytes()).map_err(errors::rule);
    guarded(|| {
        let recipe = Recipe {
            base: None,
            lattice: lattice
                .map(|name| values::choice("lattice", name, &Lattice::ALL, Lattice::name))
                .transpose()?,
            birth: birth.map(counts).transpose()?,
            survival: survive.map(counts).transpose()?,
            neighbours: neighbourhood.map(picture).transpose()?,
        };
        Ok(recipe.rule().map_err(errors::rule)?.to_string())
    })
}

/// The built-in patterns that match every word of `query`, as JSON.
#[pyfunction]
pub fn patterns(query: &str) -> String {
    library::search(query)
        .into_iter()
        .map(lifelab_core::library::json)
        .collect::<serde_json::Value>()
        .to_string()
}
