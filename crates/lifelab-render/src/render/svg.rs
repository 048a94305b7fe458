//! A scene as SVG: a shape for each cell or, where the cells are specks, an embedded picture.

use std::{collections::BTreeMap, fmt::Write};

use lifelab_model::Lattice;

use super::{Image, image::css, paint::paint, scene::Scene, stamp::DOT};

/// About the most bytes in one element of a large SVG. libxml2 refuses an attribute of 10 MB, and also a file of
/// that size whose elements are so long that it finds no place to empty its buffer.
pub(crate) const LONGEST_SVG_ELEMENT: usize = 32 << 10;

/// The elements that show a scene.
pub(super) fn elements(scene: &Scene) -> String {
    if !scene.is_shaped() {
        let mut image = Image::default();
        paint(scene, &mut image);
        return image.svg_elements();
    }
    let (theme, gap) = (&scene.theme, scene.gap());
    let backdrop = if scene.shows_outside() { theme.outside } else { theme.ground };
    let mut svg =
        format!("<rect width=\"{}\" height=\"{}\" fill=\"{}\"/>\n", scene.width, scene.height, css(backdrop));
    let mut add = |path: &str, fill: String, stroke: String, width: f64| {
        for path in pieces(path) {
            let _ = writeln!(
                svg,
                "<path fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"{width}\" stroke-linejoin=\"round\" d=\"{path}\"/>"
            );
        }
    };
    let (none, is_square) = (|| "none".to_owned(), scene.tiling.lattice == Lattice::Square);
    let every_cell: String = match is_square {
        true => square_lines(scene),
        false => scene.cells().map(|(column, row, _)| cell(scene, column, row)).collect(),
    };
    if scene.shows_outside() {
        let grid = if is_square { &boxed(scene, &scene.columns, &scene.rows) } else { &every_cell };
        add(grid, none(), css(theme.edge), gap + 2.0);
        add(grid, css(theme.ground), css(theme.ground), gap.max(0.5));
    }
    let mut paths: BTreeMap<u8, String> = BTreeMap::new();
    for row in scene.rows.clone() {
        let shown = scene.shown_columns(row);
        let mut column = shown.start;
        let merges = is_square && gap == 0.0 && !scene.has_dots;
        for run in scene.inks_of(row).get(shown).unwrap_or_default().chunk_by(|a, b| merges && a == b) {
            if run[0] != 0 {
                *paths.entry(run[0]).or_default() += &match (scene.has_dots, merges) {
                    (true, _) => dot(scene, column, row),
                    (_, true) => boxed(scene, &(column..column + run.len()), &(row..row + 1)),
                    _ => cell(scene, column, row),
                };
            }
            column += run.len();
        }
    }
    for (ink, path) in paths {
        let seam = if scene.has_dots || scene.has_lines || gap == 0.0 { none() } else { css(theme.ground) };
        add(&path, css(scene.palette[usize::from(ink)]), seam, gap);
    }
    if scene.has_lines {
        add(&every_cell, none(), css(theme.lines), gap);
    }
    svg
}

/// A path of closed shapes, in pieces that are short enough for one element each.
fn pieces(mut path: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let next_shape = path.get(LONGEST_SVG_ELEMENT..).and_then(|rest| rest.find('M'));
        let piece;
        (piece, path) = path.split_at(next_shape.map_or(path.len(), |at| LONGEST_SVG_ELEMENT + at));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// A length to a hundredth of a pixel, which prints with no needless digits.
fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

fn cell(scene: &Scene, column: usize, row: usize) -> String {
    if scene.tiling.lattice == Lattice::Square {
        return boxed(scene, &(column..column + 1), &(row..row + 1));
    }
    let [x, y] = scene.centre(column, row);
    let corner =
        |[dx, dy]: [f64; 2]| format!("{} {}", short(x + dx * scene.scale), short(y + dy * scene.scale));
    let corners: Vec<_> =
        scene.tiling.corners(scene.points_up(column, row)).into_iter().map(corner).collect();
    format!("M{}z", corners.join(" "))
}

fn boxed(scene: &Scene, columns: &std::ops::Range<usize>, rows: &std::ops::Range<usize>) -> String {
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

fn square_lines(scene: &Scene) -> String {
    let (columns, rows) = (&scene.columns, &scene.rows);
    let upright = (columns.start..=columns.end).map(|column| boxed(scene, &(column..column), rows));
    upright.chain((rows.start..=rows.end).map(|row| boxed(scene, columns, &(row..row)))).collect()
}
