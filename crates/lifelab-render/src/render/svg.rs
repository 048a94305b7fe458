//! A scene as SVG: a shape for each cell or, where the cells are specks, an embedded picture.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    ops::Range,
};

use lifelab_model::Lattice;

use super::{Colour, Image, image::css, paint::paint, scene::Scene, stamp::DOT};

/// About the most bytes in one element of a large SVG. libxml2 refuses an attribute of 10 MB, and also a file of
/// that size whose elements are so long that it finds no place to empty its buffer.
pub(crate) const LONGEST_SVG_ELEMENT: usize = 32 << 10;

/// Writes the elements that show a scene.
pub(super) fn write_elements(scene: &Scene, sink: &mut dyn Write) -> io::Result<()> {
    if !scene.is_shaped() {
        let mut image = Image::default();
        paint(scene, &mut image);
        return image.svg_elements().try_for_each(|element| sink.write_all(element.as_bytes()));
    }
    let (Scene { width, height, theme, columns, rows, .. }, gap) = (scene, scene.gap());
    let backdrop = css(if scene.shows_outside() { theme.outside } else { theme.ground });
    writeln!(sink, "<rect width=\"{width}\" height=\"{height}\" fill=\"{backdrop}\"/>")?;
    // Each element takes as many shapes as keep it short enough.
    let mut add = |shapes: &mut dyn Iterator<Item = String>, colours: [Option<Colour>; 2], width: f64| {
        let [fill, stroke] = colours.map(|colour| colour.map_or("none".to_owned(), css));
        while let Some(mut path) = shapes.next() {
            while path.len() < LONGEST_SVG_ELEMENT
                && let Some(shape) = shapes.next()
            {
                path += &shape;
            }
            let line = format!("stroke=\"{stroke}\" stroke-width=\"{width}\" stroke-linejoin=\"round\"");
            writeln!(sink, "<path fill=\"{fill}\" {line} d=\"{path}\"/>")?;
        }
        io::Result::Ok(())
    };
    let (ground, is_square) = (Some(theme.ground), scene.tiling.lattice == Lattice::Square);
    // Squares are drawn as one box and long lines, and other cells one by one.
    let other_cells =
        || (!is_square).then(|| scene.cells().map(|(x, y, _)| cell(scene, x, y))).into_iter().flatten();
    if scene.shows_outside() {
        let grid = || other_cells().chain(is_square.then(|| boxed(scene, columns, rows)));
        add(&mut grid(), [None, Some(theme.edge)], gap + 2.0)?;
        add(&mut grid(), [ground, ground], gap.max(0.5))?;
    }
    let mut inks = BTreeSet::new();
    inks.extend(scene.cells().map(|(.., ink)| ink).filter(|&ink| ink != 0));
    for ink in inks {
        let seam = ground.filter(|_| !scene.has_dots && !scene.has_lines && gap > 0.0);
        let mut shapes = rows.clone().flat_map(|row| shapes_in_row(scene, row, ink));
        add(&mut shapes, [Some(scene.palette[usize::from(ink)]), seam], gap)?;
    }
    if scene.has_lines {
        let upright = (columns.start..=columns.end).map(|column| boxed(scene, &(column..column), rows));
        let level = (rows.start..=rows.end).map(|row| boxed(scene, columns, &(row..row)));
        add(
            &mut other_cells().chain(upright.chain(level).filter(|_| is_square)),
            [None, Some(theme.lines)],
            gap,
        )?;
    }
    Ok(())
}

/// The cells of one ink in a row. Squares that have no gaps between them are joined.
fn shapes_in_row(scene: &Scene, row: usize, ink: u8) -> impl Iterator<Item = String> {
    let joins = scene.tiling.lattice == Lattice::Square && scene.gap() == 0.0 && !scene.has_dots;
    let shown = scene.shown_columns(row);
    let mut end = shown.start;
    scene.inks_of(row).get(shown).unwrap_or_default().chunk_by(move |a, b| joins && a == b).filter_map(
        move |run| {
            let column = end;
            end += run.len();
            (run[0] == ink).then(|| match scene.tiling.lattice {
                _ if scene.has_dots => dot(scene, column, row),
                Lattice::Square => boxed(scene, &(column..end), &(row..row + 1)),
                _ => cell(scene, column, row),
            })
        },
    )
}

/// A length to a hundredth of a pixel, which prints with no needless digits.
fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

fn cell(scene: &Scene, column: usize, row: usize) -> String {
    let [x, y] = scene.centre(column, row);
    let corner =
        |[dx, dy]: [f64; 2]| format!("{} {}", short(x + dx * scene.scale), short(y + dy * scene.scale));
    let corners: Vec<_> =
        scene.tiling.corners(scene.points_up(column, row)).into_iter().map(corner).collect();
    format!("M{}z", corners.join(" "))
}

fn boxed(scene: &Scene, columns: &Range<usize>, rows: &Range<usize>) -> String {
    let [x, y] = scene.pixel([columns.start as f64, rows.start as f64]).map(short);
    let [width, height] = [columns.len(), rows.len()].map(|cells| short(cells as f64 * scene.scale));
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

fn dot(scene: &Scene, column: usize, row: usize) -> String {
    let ([x, y], (drop, radius)) =
        (scene.centre(column, row), scene.tiling.incircle(scene.points_up(column, row)));
    let radius = short(radius * DOT * scene.scale);
    let (left, middle, across) = (short(x - radius), short(y + drop * scene.scale), 2.0 * radius);
    format!("M{left} {middle}a{radius} {radius} 0 1 0 {across} 0a{radius} {radius} 0 1 0-{across} 0z")
}
