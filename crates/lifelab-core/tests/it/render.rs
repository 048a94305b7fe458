//! The camera and the renderer, as the app uses them.

use lifelab_core::{
    BigInt, BigUint, Pattern, Point, Rect, Rule, Snapshot, library,
    render::{Camera, Look, Renderer, Style, Tiling, thumbnail},
};

use crate::random_rules::{Random, parse};

const RULES: [&str; 3] = ["B3/S23", "B2/S34H", "B4/S456L"];

#[test]
fn a_click_finds_the_cell_that_is_painted_there() {
    let mut random = Random::new(51);
    for (rule, suffix) in RULES.into_iter().flat_map(|rule| [(rule, ""), (rule, "P10,8")]) {
        let soup = random.soup(&parse(rule), suffix.parse().unwrap(), 8);
        let shift: BigInt = if suffix.is_empty() { (BigInt::from(1) << 200) + 1 } else { 0.into() };
        let soup = Snapshot { pattern: soup.pattern.translated(shift, 0), ..soup };
        let mut camera = Camera::new(150, 100, Tiling::of(&soup.rule, &soup.space));
        let states = Look::Dark.theme(&soup.rule).states;
        for scale in [9.0, 13.7, 70.0] {
            camera.fit(&soup.pattern.bounding_box().unwrap());
            camera.set_scale(scale);
            camera.pan([3.3, -7.6]);
            let image = Renderer::default().render(&soup, &camera);
            let mut checked = 0;
            for (at, &colour) in (0..).zip(&image.pixels).step_by(7) {
                let [x, y] = [at % 150, at / 150].map(|at| f64::from(at) + 0.5);
                let cell = camera.cell_at([x, y]);
                // How far inside the cell's outline the pixel is.
                let outline = camera.outline(&cell);
                let sides = outline.iter().zip(outline.iter().cycle().skip(1));
                let depths = sides.map(|([ax, ay], [bx, by])| {
                    ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / (bx - ax).hypot(by - ay)
                });
                let depth = depths.fold(f64::MAX, f64::min);
                assert!(depth > -1e-6, "{rule}");
                assert_eq!(camera.cell_at(camera.position(&cell)), cell);
                if depth > 2.5 && soup.space.holds(&Rect::new(cell.clone(), 1u8, 1u8)) {
                    assert_eq!(colour, states[usize::from(soup.pattern.state(&cell))], "{rule} at {scale}");
                    checked += 1;
                }
            }
            assert!(checked > 10, "{rule} at {scale}");
        }
    }
}

#[test]
fn the_neighbours_of_a_hexagon_or_triangle_are_the_cells_that_touch_it() {
    for rule in RULES.map(parse) {
        let camera = Camera::new(100, 100, Tiling::of(&rule, &Default::default()));
        let own = camera.outline(&Point::default());
        let touches = |&(dx, dy): &(i64, i64)| {
            let is_shared =
                |[x, y]: &[f64; 2]| own.iter().any(|[own_x, own_y]| (x - own_x).hypot(y - own_y) < 1e-6);
            (dx, dy) != (0, 0) && camera.outline(&Point::new(dx, dy)).iter().any(is_shared)
        };
        let touching = (-3..=3).flat_map(|dy| (-3..=3).map(move |dx| (dx, dy))).filter(touches);
        assert!(touching.eq(rule.neighbours().cells().iter().map(|cell| (cell.dx, cell.dy))), "{rule}");
    }
}

#[test]
fn zooming_keeps_a_far_cell_under_the_pointer() {
    for bits in [10u32, 60, 100, 2000] {
        let cell = Point::new(BigInt::from(5) << bits, -(BigInt::from(3) << bits));
        let one = Snapshot::new(Pattern::from_cells([(0, 0, 1)]).translated(cell.x.clone(), cell.y.clone()));
        let mut camera = Camera::new(90, 70, Tiling::default());
        let side = BigUint::from(16u8) << bits;
        camera.fit(&Rect::new(Point::new(0, -BigInt::from(side.clone()) / 2), side.clone(), side));
        while camera.zoom < -1.0 {
            let (image, [x, y]) = (Renderer::default().render(&one, &camera), camera.position(&cell));
            let lit = (0..).zip(&image.pixels).filter(|(_, colour)| **colour != image.pixels[0]);
            let distances: Vec<_> =
                lit.map(|(at, _)| (f64::from(at % 90) - x).hypot(f64::from(at / 90) - y)).collect();
            assert!(!distances.is_empty() && distances.iter().all(|&distance| distance < 5.0), "{camera:?}");
            camera.zoom_about([x, y], (-camera.zoom).min(20.3).exp2());
            let [new_x, new_y] = camera.position(&cell);
            assert!((new_x - x).hypot(new_y - y) < 0.1);
        }
    }
}

#[test]
fn any_camera_gives_a_picture() {
    let mut random = Random::new(52);
    let (mut renderer, mut image) = (Renderer::default(), Default::default());
    for _ in 0..400 {
        let rule =
            parse(random.pick(&["B3/S23", "B2/S34H", "B4/S456L", "345/2/200", "LifeHistory", "WireWorld"]));
        let space = random.pick(&["", "T2,2", "P12,0", "T20,10"]).parse().unwrap();
        let soup = random.soup(&rule, space, 12);
        let [width, height] = [(); 2].map(|()| random.pick(&[0, 1, 30, 61]));
        let mut camera = Camera::new(width, height, Tiling::of(&rule, &space));
        camera.zoom = random.between(0, 120) as f64 / 10.0 - 3.0;
        camera.pan([(); 2].map(|()| random.between(0, 800) as f64 / 7.0 - 57.0));
        let (look, grid_lines) = (random.pick(&Look::ALL), random.pick(&[None, Some(true), Some(false)]));
        renderer.style = Style { look, grid_lines, counts: random.chance(30), ..Style::default() };
        renderer.forget();
        renderer.compose(&soup, &camera).paint(&mut image);
        assert!(image == renderer.render(&soup, &camera), "the last picture shows through: {camera:?}");
        assert_eq!(image.pixels.len(), (width * height) as usize);
        let mut svg = Vec::new();
        renderer.compose(&soup, &camera).write_svg(&mut svg).unwrap();
        assert!(svg.ends_with(b"</svg>\n"));
    }
}

#[test]
fn a_thumbnail_shows_its_pattern() {
    for name in ["block", "sir-robin", "hexagonal-glider", "triangular-glider", "wireworld-clock"] {
        let start = library::find(name).unwrap().document().snapshot;
        let (image, theme) = (thumbnail(&start, None, 64, 48, Look::Light), Look::Light.theme(&start.rule));
        assert!(image.pixels.iter().any(|colour| theme.states[1..].contains(colour)), "{name}");
    }
}

/// Lightness survives every kind of colour blindness.
#[test]
fn live_cells_stand_out_from_the_ground_by_lightness() {
    let lightness = |colour: [u8; 4]| {
        let linear = colour.map(|part| (f64::from(part) / 255.0).powf(2.2));
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
    };
    for look in Look::ALL {
        let theme = look.theme(&Rule::default());
        let contrast = lightness(theme.states[1]) / lightness(theme.ground);
        assert!(contrast.max(1.0 / contrast) > 4.0, "{look:?}");
    }
}
