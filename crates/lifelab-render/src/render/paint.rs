//! A scene as pixels.

use lifelab_model::Lattice;

use super::{
    Colour, Image,
    scene::Scene,
    stamp::{Shape, Stamp},
};

pub(super) fn paint(scene: &Scene, image: &mut Image) {
    (image.width, image.height) = (scene.width, scene.height);
    image.pixels.resize(scene.width as usize * scene.height as usize, scene.theme.ground);
    if scene.tiling.lattice == Lattice::Square || !scene.is_shaped() {
        paint_rows(scene, image);
    } else {
        paint_ground(scene, image);
        let mut cell = Stamp::new(scene, Shape::Cell(-scene.gap() / 2.0));
        for (column, row, ink) in scene.cells() {
            let ink = if scene.has_dots { 0 } else { ink };
            if ink != 0 || scene.has_lines {
                cell.press(image, column, row, scene.palette[usize::from(ink)]);
            }
        }
    }
    if scene.has_dots {
        let mut dot = Stamp::new(scene, Shape::Dot);
        for (column, row, ink) in scene.cells().filter(|&(.., ink)| ink != 0) {
            dot.press(image, column, row, scene.palette[usize::from(ink)]);
        }
    }
}

/// What shows between the cells.
fn seams(scene: &Scene) -> Colour {
    if scene.has_lines { scene.theme.lines } else { scene.theme.ground }
}

/// The first pixel whose middle is at or beyond a position, within a picture this long.
#[inline]
fn first_pixel(at: f64, length: u32) -> usize {
    ((at + 0.499) as usize).min(length as usize)
}

/// Paints each sample as a box, a row of pixels at a time. A line lies along the left and top of its cell.
fn paint_rows(scene: &Scene, image: &mut Image) {
    let (theme, width, gap) = (&scene.theme, scene.width as usize, scene.gap() as usize);
    let palette = if scene.has_dots { &[theme.ground; 256] } else { &scene.palette };
    let top = |row: usize| first_pixel(scene.pixel([0.0, row as f64])[1], scene.height);
    // Samples that start off the picture are cut short, so their lines are placed before clamping.
    let line_end = |at: f64, length: u32| first_pixel(at + gap as f64, length);
    let left = |column: usize, row: usize| scene.pixel([column as f64, row as f64 + 0.5])[0];
    let across = scene.tiling.steps()[0] * scene.scale;
    let (first, last) = (top(scene.rows.start), top(scene.rows.end));
    image.pixels[..first * width].fill(theme.outside);
    image.pixels[last * width..].fill(theme.outside);
    let (mut columns, mut columns_for) = (Vec::new(), f64::NAN);
    for row in scene.rows.clone().filter(|&row| top(row) < top(row + 1)) {
        let (origin, inks, y) = (left(0, row), scene.inks_of(row), top(row + 1) - 1);
        let [start, end] = [scene.columns.start, scene.columns.end]
            .map(|column| first_pixel(left(column, row), scene.width));
        let pixels = image.row(y);
        pixels[..start].fill(theme.outside);
        pixels[end..].fill(theme.outside);
        if across >= 4.0 {
            for column in scene.shown_columns(row) {
                let x = left(column, row);
                let (line, end) =
                    (first_pixel(x, scene.width), first_pixel(left(column + 1, row), scene.width));
                let inside = line_end(x, scene.width).min(end);
                pixels[line..inside].fill(seams(scene));
                pixels[inside..end].fill(palette[usize::from(inks[column])]);
            }
        } else {
            if columns_for != origin {
                let (column, step) = ((start as f64 + 0.501 - origin) / across, 1.0 / across);
                let [column, step] = [column, step].map(|at| (at * 2f64.powi(32)) as u64);
                columns.clear();
                columns.extend((0..(end - start) as u64).map(|x| ((column + x * step) >> 32) as u32));
                columns_for = origin;
            }
            for (pixel, &column) in pixels[start..end].iter_mut().zip(&columns) {
                *pixel = palette[usize::from(inks.get(column as usize).copied().unwrap_or(0))];
            }
        }
        for x in [start.wrapping_sub(usize::from(gap == 0)), end] {
            let is_edge = scene.columns.len() < scene.view.width && start < end && (x > 0 || x == end);
            pixels.get_mut(x).filter(|_| is_edge).into_iter().for_each(|pixel| *pixel = theme.edge);
        }
        let inside = line_end(scene.pixel([0.0, row as f64])[1], scene.height);
        for above in top(row)..=y {
            image.pixels.copy_within(y * width..(y + 1) * width, above * width);
            if above < inside {
                image.row(above)[(start + usize::from(start > 0)).min(end)..end].fill(seams(scene));
            }
        }
    }
    if first < last && !scene.columns.is_empty() {
        let above = Some(first.wrapping_sub(usize::from(gap == 0))).filter(|_| first > 0);
        for (y, row) in [(above, scene.rows.start), (Some(last), scene.rows.end - 1)] {
            if let Some(y) = y.filter(|&y| y < scene.height as usize) {
                let start = first_pixel(left(scene.columns.start, row) - f64::from(gap == 0), scene.width);
                let end = first_pixel(left(scene.columns.end, row) + 1.0, scene.width);
                image.row(y)[start..end].fill(theme.edge);
            }
        }
    }
}

/// Paints what lies under hexagons and triangles, with an edge that follows the outermost of them.
fn paint_ground(scene: &Scene, image: &mut Image) {
    if !scene.shows_outside() {
        return image.pixels.fill(seams(scene));
    }
    image.pixels.fill(scene.theme.outside);
    for (growth, colour) in [(1.5, scene.theme.edge), (0.5, seams(scene))] {
        let mut cell = Stamp::new(scene, Shape::Cell(growth));
        scene.rim().for_each(|(column, row)| cell.press(image, column, row, colour));
    }
    // Everything between the middles of the outermost cells.
    let height = scene.tiling.steps()[1] * scene.scale;
    let [top, bottom] = [scene.rows.start as f64 + 0.5, scene.rows.end as f64 - 0.5];
    let [first, last] = [top, bottom].map(|row| first_pixel(scene.pixel([0.0, row])[1], scene.height));
    for y in first..last {
        let row = (y as f64 + 0.5 - scene.origin[1]) / height;
        let inset = if scene.tiling.lattice == Lattice::Triangular { 1.0 } else { 0.5 };
        let [start, end] = [scene.columns.start as f64 + inset, scene.columns.end as f64 - inset]
            .map(|column| first_pixel(scene.pixel([column, row])[0], scene.width));
        image.row(y)[start.min(end)..end].fill(seams(scene));
    }
}
