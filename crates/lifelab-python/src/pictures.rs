//! Pictures and animations of a world.

use lifelab_core::{
    Space,
    render::{Animation, Film, Look, Picture, RenderError, Size, Style},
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
        let bytes = world.with(py, |world| {
            let picture = self.picture_of(world.space());
            if as_svg { picture.svg(world).map(String::into_bytes) } else { picture.png(world) }
                .map_err(failure)
        })?;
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
