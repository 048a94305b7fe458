//! Pictures and animations of a world.

use std::sync::{Mutex, MutexGuard, PoisonError};

use lifelab_core::{
    Snapshot, Space, World,
    render::{Animation, Film, Look, Picture, RenderError, Size, Still, Style},
};
use pyo3::{prelude::*, types::PyBytes};

use crate::{
    errors,
    values::{self, Count, Integer, Window},
    waiting::{in_slices, unlocked},
    world::Handle,
};

/// What a picture shows, and how.
#[pyclass(frozen, module = "lifelab._native")]
pub struct View {
    picture: Picture,
    /// The region as if the grid's top-left cell were at (0, 0).
    region: Option<lifelab_core::Rect>,
}

/// An earlier state of a world, from which the looks that tell of the past take its run again.
pub struct Past(Mutex<Origin>);

struct Origin {
    start: Option<Snapshot>,
    is_edited: bool,
}

impl Past {
    /// In blocks of 64×64 cells: the largest start that is kept, and the largest world that is copied after an edit.
    const MOST_KEPT: u64 = 1 << 12;
    const MOST_COPIED: u64 = 64;

    pub fn new(start: &Snapshot) -> Self {
        let start = (start.pattern.block_count() <= Self::MOST_KEPT).then(|| start.clone());
        Self(Mutex::new(Origin { start, is_edited: false }))
    }

    pub fn note_edit(&self) {
        self.origin().is_edited = true;
    }

    /// Notes that a world is about to run.
    pub fn set_out(&self, world: &World) {
        let mut origin = self.origin();
        if std::mem::take(&mut origin.is_edited) {
            let small = origin.start.take().filter(|start| start.pattern.block_count() <= Self::MOST_COPIED);
            origin.start = small.map(|_| world.snapshot());
        }
    }

    /// The states from which a world follows, as a replay needs them.
    fn states(&self, world: &Snapshot) -> Vec<Snapshot> {
        self.origin().start.iter().chain([world]).cloned().collect()
    }

    fn origin(&self) -> MutexGuard<'_, Origin> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn failure(error: RenderError) -> PyErr {
    match error {
        RenderError::World(error) => errors::world(error),
        RenderError::Memory { .. } => errors::memory(error),
        _ => errors::value(error),
    }
}

#[pymethods]
impl View {
    #[new]
    fn new(
        look: Option<&str>,
        cell_size: Option<f64>,
        width: Option<u32>,
        window: Option<Window>,
        grid_lines: Option<bool>,
        counts: bool,
        title: Option<String>,
    ) -> PyResult<Self> {
        let look = look.map(|name| values::choice("look", name, &Look::ALL, Look::name)).transpose()?;
        let size = match (cell_size, width) {
            (Some(_), Some(_)) => return Err(errors::value("give either cell_size or width")),
            (Some(pixels), None) => Size::Cell(pixels),
            (None, width) => width.map_or(Size::Auto, Size::Width),
        };
        let style = Style { look: look.unwrap_or_default(), grid_lines, counts, title };
        let region = window.map(|window| values::area(&Space::PLANE, window)).transpose()?;
        Ok(Self { picture: Picture { style, size, ..Picture::default() }, region })
    }

    fn still<'py>(&self, py: Python<'py>, world: &Handle, as_svg: bool) -> PyResult<Bound<'py, PyBytes>> {
        let encode = |still: Still| if as_svg { still.svg().into_bytes() } else { still.image().png() };
        let bytes = if self.picture.style.look.memory() == 0 {
            world
                .with(py, |world| self.picture_of(world.space()).still(world).map(encode).map_err(failure))?
        } else {
            let (mut replay, last) = world.with(py, |cells| {
                let last = cells.snapshot();
                let replay =
                    self.picture_of(&last.space).replay(world.past.states(&last), world.options, &last);
                Ok((replay.map_err(failure)?, last))
            })?;
            in_slices(py, |budget| replay.advance(budget).map_err(failure))?;
            unlocked(py, || replay.still(&last).map(encode).map_err(failure))?
        };
        Ok(PyBytes::new(py, &bytes))
    }

    fn gif<'py>(
        &self,
        py: Python<'py>,
        world: &Handle,
        generations: Option<Count>,
        every: Option<Count>,
        rate: Option<f64>,
        follow: bool,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let start = world.document(py)?.snapshot;
        let [generations, step] = [generations, every].map(|count| count.map(|count| count.0));
        let animation = Animation { picture: self.picture_of(&start.space), generations, step, rate, follow };
        let mut film =
            unlocked(py, || Film::new(&animation, start, world.options, Vec::new()).map_err(failure))?;
        in_slices(py, |budget| film.advance(budget).map_err(failure))?;
        Ok(PyBytes::new(py, &unlocked(py, || film.finish().map_err(failure))?))
    }
}

impl View {
    fn picture_of(&self, space: &Space) -> Picture {
        let region = self.region.clone().map(|mut area| {
            area.corner = values::point(space, Integer(area.corner.y), Integer(area.corner.x));
            area
        });
        Picture { region, ..self.picture.clone() }
    }
}
