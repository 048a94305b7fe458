//! A world, a camera and a style become a picture.

use std::io::{self, Write};

use lifelab_model::rule::StateKind;
use num_bigint::BigUint;

use super::{
    Align, Camera, Colour, Drawable, Image, Label, Look, RenderError,
    counts::{self, Count, LEAST_COUNTED},
    history::History,
    image::{band_height, css, write_png},
    legend::{self, Legend},
    paint::paint,
    scene::{Scene, samples},
    svg, text_width,
};

/// The height of the band that a title takes at the top of a picture.
const TITLE_HEIGHT: u32 = 44;

/// How cells are shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Style {
    /// The colours and shapes.
    pub look: Look,
    /// Whether to draw lines between cells that are large enough. `None` leaves it to the look.
    pub grid_lines: Option<bool>,
    /// Whether to write the count of neighbours on cells that are large enough. In [`Look::Changes`] it is the count
    /// of the generation before, which caused the changes.
    pub counts: bool,
    /// A heading, in which `{generation}`, `{population}` and `{rule}` are filled in. `None` leaves it to the
    /// look, and an empty one is not shown.
    pub title: Option<String>,
    /// Whether a look that shows ages or changes has a key to its colours, at the foot of the picture.
    pub legend: bool,
}

impl Style {
    /// The title that gives the generation.
    pub const GENERATION_TITLE: &str = "Generation {generation}";

    /// The pixels at the top of a picture that its title covers.
    pub fn title_height(&self) -> u32 {
        if self.title().is_some() { TITLE_HEIGHT } else { 0 }
    }

    /// The pixels at the foot of a picture of this width that its legend covers, if its cells are large enough.
    pub(super) fn legend_height(&self, width: f64) -> u32 {
        let is_shown = self.legend && self.look.history_depth() > 0 && width >= legend::LEAST_WIDTH.into();
        if is_shown { legend::HEIGHT } else { 0 }
    }

    /// Whether the counts are those that caused the last step.
    fn counts_causes(&self) -> bool {
        self.counts && self.look == Look::Changes
    }

    fn title(&self) -> Option<&str> {
        let usual = (self.look == Look::Dots).then_some(Self::GENERATION_TITLE);
        self.title.as_deref().or(usual).filter(|title| !title.is_empty())
    }
}

/// Paints pictures. It remembers the cells of the last one, from which some looks work out ages, births and deaths;
/// a cell that is alive in two pictures is taken to have lived through the generations between them.
#[derive(Clone, Debug, Default)]
pub struct Renderer {
    /// How cells are shown.
    pub style: Style,
    pub(super) history: Option<History>,
}

impl Renderer {
    /// A renderer that has seen nothing yet.
    pub fn new(style: Style) -> Self {
        Self { style, history: None }
    }

    /// Forgets the earlier pictures, as is right when the next is of another pattern.
    pub fn forget(&mut self) {
        self.history = None;
    }

    /// Takes note of the cells, as painting them would.
    pub fn observe(&mut self, world: &dyn Drawable, camera: &Camera) {
        let before = self.history.take();
        if self.history_depth(world, camera) > 0 {
            let (view, scale) = samples(camera);
            let is_counted = self.style.counts_causes() && scale >= LEAST_COUNTED;
            self.history = Some(History::observe(before, world, &view, is_counted));
        }
    }

    /// Whether its last picture, of `world`, missed any of the generations from `first` on that its look depends on.
    /// A [`Replay`](super::Replay) shows them to it.
    pub fn lacks_past(&self, world: &dyn Drawable, camera: &Camera, first: &BigUint) -> bool {
        let known = self.history.as_ref().map_or(0, |history| history.generations);
        known < self.history_depth(world, camera) && first + known < *world.generation()
    }

    /// How many earlier generations a picture would depend on.
    pub(super) fn history_depth(&self, world: &dyn Drawable, camera: &Camera) -> u64 {
        // The states of a rule file need not be degrees of life.
        let rule = world.rule();
        let has_ages = rule.state_kind(1) == StateKind::Alive;
        if has_ages && samples(camera).0.zoom == 0 { self.style.look.history_depth() } else { 0 }
    }

    /// Paints what the camera sees.
    pub fn render(&mut self, world: &dyn Drawable, camera: &Camera) -> Image {
        self.compose(world, camera).image()
    }

    /// What the camera sees, ready for any format.
    pub fn compose(&mut self, world: &dyn Drawable, camera: &Camera) -> Still {
        self.observe(world, camera);
        let causes = self.history.as_ref().and_then(|history| history.causes.as_ref());
        // Colours that the counts would contradict are left out.
        let is_unexplained =
            self.style.counts_causes() && causes.is_none() && camera.scale() >= LEAST_COUNTED;
        let scene = Scene::new(world, camera, &self.style, self.history.as_ref().filter(|_| !is_unexplained));
        let counts = if self.style.counts { counts::count(world, &scene, causes) } else { Ok(Vec::new()) };
        let title = self.style.title().map(|title| {
            let fill = |title: String, key: &str, value: &dyn Fn() -> String| {
                if title.contains(key) { title.replace(key, &value()) } else { title }
            };
            let title = fill(title.into(), "{generation}", &|| world.generation().to_string());
            let title = fill(title, "{population}", &|| world.population().to_string());
            fill(title, "{rule}", &|| format!("{}{}", world.rule(), world.space()))
        });
        let has_legend = self.history.is_some() && self.style.legend_height(camera.width.into()) > 0;
        let size = [camera.width, camera.height];
        let legend =
            has_legend.then(|| Legend::new(self.style.look, &scene.theme, band_ground(&scene), size));
        Still { scene, counts, title, legend }
    }
}

/// A picture that is ready to be written in any format.
pub struct Still {
    scene: Scene,
    counts: Result<Vec<Count>, RenderError>,
    title: Option<String>,
    legend: Option<Legend>,
}

/// The colour behind a title or a legend.
fn band_ground(scene: &Scene) -> Colour {
    if scene.shows_outside() { scene.theme.outside } else { scene.theme.ground }
}

impl Still {
    /// Refuses a picture that lacks the counts that were asked for.
    pub(super) fn complete(self) -> Result<Self, RenderError> {
        Ok(Self { counts: Ok(self.counts?), ..self })
    }

    /// Its pixels.
    pub fn image(&self) -> Image {
        let mut image = Image::default();
        self.paint(&mut image);
        image
    }

    /// Paints over an earlier picture, whose memory is used again.
    pub fn paint(&self, image: &mut Image) {
        self.paint_band(image, 0);
    }

    /// Paints the scene, whose first row is the row `top` of the picture.
    fn paint_band(&self, band: &mut Image, top: u32) {
        paint(&self.scene, band);
        counts::paint(self.counts.as_deref().unwrap_or_default(), &self.scene, band, top.into());
        if let Some(label) = self.title_label() {
            let rows = TITLE_HEIGHT.saturating_sub(top).min(band.height);
            band.pixels[..(rows * band.width) as usize].fill(band_ground(&self.scene));
            label.draw(band, top.into());
        }
        self.legend.iter().for_each(|legend| legend.paint(band, top));
    }

    /// It as a PNG file, which is empty if there are no pixels.
    pub fn png(self) -> Vec<u8> {
        let mut file = Vec::new();
        self.write_png(&mut file).map_or(Vec::new(), |()| file)
    }

    /// Writes it as a PNG file. If it would take much of the memory, it is painted a band of rows at a time.
    pub fn write_png(self, sink: &mut dyn Write) -> io::Result<()> {
        let rows = band_height(self.scene.width);
        self.write_png_in_bands(rows, sink)
    }

    fn write_png_in_bands(mut self, rows: u32, sink: &mut dyn Write) -> io::Result<()> {
        /// A grid's edge is painted with the cells beside it, which may lie in the next band.
        const OVERLAP: u32 = 2;
        let (Scene { width, height, .. }, origin) = (&self.scene, self.scene.origin[1]);
        let (width, height) = (*width, *height);
        let bands = (0..height).step_by(rows as usize).map(|top| {
            let (first, end) = (top.saturating_sub(OVERLAP), top.saturating_add(rows).min(height));
            (self.scene.origin[1], self.scene.height) =
                (origin - f64::from(first), height.min(end + OVERLAP) - first);
            let mut band = Image::default();
            self.paint_band(&mut band, first);
            band.pixels.truncate((end - first) as usize * width as usize);
            band.pixels.drain(..((top - first) * width) as usize);
            band
        });
        write_png([width, height], bands, sink)
    }

    /// Writes it as an SVG file.
    pub fn write_svg(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (Scene { width, height, .. }, mut sink) = (&self.scene, io::BufWriter::new(sink));
        let size = format!("width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\"");
        writeln!(sink, "<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>")?;
        svg::write_elements(&self.scene, &mut sink)?;
        for count in self.counts.iter().flatten() {
            write!(sink, "{}", count.label(&count.number.to_string(), &self.scene).svg())?;
        }
        if let Some(label) = self.title_label() {
            let (fill, text) = (css(band_ground(&self.scene)), label.svg());
            write!(sink, "<rect width=\"{width}\" height=\"{TITLE_HEIGHT}\" fill=\"{fill}\"/>\n{text}")?;
        }
        self.legend.iter().try_for_each(|legend| write!(sink, "{}", legend.svg(*width)))?;
        writeln!(sink, "</svg>").and_then(|()| sink.flush())
    }

    fn title_label(&self) -> Option<Label<'_>> {
        let (text, width) = (self.title.as_deref()?, f64::from(self.scene.width));
        let size = (width * 0.96 / text_width(text, 1.0)).clamp(6.0, 24.0);
        let at = [width / 2.0, f64::from(TITLE_HEIGHT) / 2.0 + 1.0];
        Some(Label { text, at, size, align: Align::Middle, colour: self.scene.theme.text, upright: false })
    }
}

#[cfg(test)]
mod tests {
    use lifelab_model::{Pattern, Snapshot, Space, space::Topology};

    use super::*;
    use crate::render::{Picture, Size};

    #[test]
    fn bands_give_the_same_picture_as_the_whole() {
        let cells = (0..60).map(|n: i64| (n * 7 % 11 - 5, n * 5 % 9 - 4, 1));
        let pattern = Pattern::from_cells(cells);
        let sizes = [Size::Cell(2.0), Size::Cell(14.0), Size::Exact(150, 333)];
        for (rule, look) in [
            ("B3/S23", Look::Light),
            ("B3/S23", Look::Dots),
            ("B3/S23", Look::Age),
            ("B2/S34H", Look::Light),
            ("B4/S456L", Look::Dots),
        ] {
            for (space, size) in [Space::PLANE, Space::finite(12, 10, Topology::Torus).unwrap()]
                .into_iter()
                .flat_map(|space| sizes.map(|size| (space, size)))
            {
                let world = Snapshot {
                    pattern: pattern.clone(),
                    rule: rule.parse().unwrap(),
                    space,
                    ..Snapshot::default()
                };
                let style = Style {
                    look,
                    counts: size == sizes[1],
                    title: Some("A title".into()),
                    legend: true,
                    ..Style::default()
                };
                let still = || Picture { style: style.clone(), size, region: None }.still(&world).unwrap();
                for rows in [1, 17] {
                    let mut file = Vec::new();
                    still().write_png_in_bands(rows, &mut file).unwrap();
                    assert!(file == still().image().png(), "{rule}{space} at {size:?} in {rows} rows");
                }
            }
        }
    }
}
