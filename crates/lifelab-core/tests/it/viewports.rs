//! Drawing and editing a running world, on every engine.

use lifelab_core::{
    BigInt, BigUint, Budget, EngineKind, Options, Pattern, Point, Snapshot, Space, Viewport, World,
    WorldError, render::Drawable,
};

use crate::{
    engines::{fast_engines, on},
    random_rules::{Random, parse},
};

/// The states in a view at zoom 0, or the number of cells in each pixel, from a list of the cells.
fn drawn_by_hand(world: &World, viewport: &Viewport) -> Vec<u32> {
    let mut pixels = vec![0; viewport.width * viewport.height];
    for (x, y, state) in world.visible_pattern().cells(&viewport.corner).unwrap() {
        let (column, row) = ((x >> viewport.zoom) as usize, (y >> viewport.zoom) as usize);
        if column < viewport.width && row < viewport.height {
            pixels[row * viewport.width + column] += if viewport.zoom == 0 { state.into() } else { 1 };
        }
    }
    pixels
}

#[test]
fn from_afar_a_pixel_is_the_density_of_its_cells() {
    let mut random = Random::new(44);
    let cells = (0..512 * 512)
        .filter(|at| random.chance(1 + at % 512 / 6))
        .map(|at| (at as i64 % 512, at as i64 / 512, 1));
    let soup = Snapshot::new(Pattern::from_cells(cells.collect::<Vec<_>>()));
    for engine in [EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife] {
        let space = if engine == EngineKind::Dense { "P1024,1024".parse().unwrap() } else { Space::PLANE };
        let world = World::new(Snapshot { space, ..soup.clone() }, on(engine)).unwrap();
        for zoom in 1..=7 {
            let viewport =
                Viewport { corner: Point::default(), width: 512 >> zoom, height: 512 >> zoom, zoom };
            let expected = drawn_by_hand(&world, &viewport);
            for pixels in [world.draw(&viewport), Drawable::draw(&soup, &viewport)] {
                for (&share, &count) in pixels.iter().zip(&expected) {
                    let error = u32::from(share).abs_diff((count * 255) >> (2 * zoom));
                    assert!(error <= 1 && (share == 0) == (count == 0), "{engine} at {zoom}");
                }
            }
        }
    }
}

#[test]
fn every_engine_draws_the_cells_that_it_holds() {
    let mut random = Random::new(41);
    for (rule, suffix) in [
        ("B3/S23", ""),
        ("345/2/4", ""),
        ("345/2/4", "T150,90"),
        ("B3/S23", "P3000,1500"),
        ("R2,C3,S6-9,B7-8", "T70,99"),
        ("B026/S1", "T70,40"),
    ] {
        let (rule, space): (_, Space) = (parse(rule), suffix.parse().unwrap());
        let soup = random.soup(&rule, if space.width() > Some(200) { Space::PLANE } else { space }, 130);
        let start = Snapshot { space, ..soup };
        for engine in fast_engines(&start) {
            let mut world = World::new(start.clone(), on(engine)).unwrap();
            world.step(5).unwrap();
            for _ in 0..20 {
                let [x, y] = [(); 2].map(|()| random.between(0, 400) as i64 - 250);
                let [width, height] = [(); 2].map(|()| random.between(0, 200) as usize);
                let viewport = Viewport { corner: Point::new(x, y), width, height, zoom: 0 };
                let expected = drawn_by_hand(&world, &viewport);
                for pixels in [world.draw(&viewport), Drawable::draw(&world.snapshot(), &viewport)] {
                    assert!(
                        pixels.into_iter().map(u32::from).eq(expected.iter().copied()),
                        "{engine}, {viewport:?} of {}",
                        start.rule_string()
                    );
                }
            }
        }
    }
}

#[test]
fn from_afar_each_cell_lights_its_pixel_or_the_next() {
    let mut random = Random::new(42);
    for zoom in [6, 7, 13, 50, 64, 100, 900] {
        let spread = 1u64 << (zoom + 4).min(56);
        let cells: Vec<_> =
            (0..9).map(|_| (random.between(0, spread) as i64, random.between(0, spread) as i64, 1)).collect();
        let margin: BigInt = (BigInt::from(-2) << zoom) - 3;
        let viewport =
            Viewport { corner: Point::new(margin.clone(), margin.clone()), width: 22, height: 22, zoom };
        let own = |at: i64| i64::try_from((at - &margin) >> zoom).unwrap();
        for engine in [EngineKind::Tiles, EngineKind::HashLife] {
            let pixels = World::new(Snapshot::new(Pattern::from_cells(cells.clone())), on(engine))
                .unwrap()
                .draw(&viewport);
            let lit: Vec<i64> =
                (0..).zip(pixels).filter(|&(_, pixel)| pixel != 0).map(|(index, _)| index).collect();
            let is_near = |&(x, y, _): &(i64, i64, u8), pixel: i64| {
                (own(x) - pixel % 22).abs() <= 1 && (own(y) - pixel / 22).abs() <= 1
            };
            assert!(
                cells.iter().all(|cell| lit.iter().any(|&pixel| is_near(cell, pixel))),
                "{engine} at {zoom}"
            );
            assert!(
                lit.iter().all(|&pixel| cells.iter().any(|cell| is_near(cell, pixel))),
                "{engine} at {zoom}"
            );
        }
    }
}

#[test]
fn no_cell_of_a_large_grid_vanishes_from_afar() {
    let mut random = Random::new(45);
    for (rule, suffix) in
        [("B3/S23", "T5001,4999"), ("345/2/4", "K4700*,4501"), ("R2,C0,S6-9,B7-8", "P4500,4400")]
    {
        let (rule, space): (_, Space) = (parse(rule), suffix.parse().unwrap());
        let ((width, height), corner) = (space.size().unwrap(), space.corner());
        let mut cell = |x, y| (x as i64, y as i64, random.between(1, u64::from(rule.states()) - 1) as u8);
        let mut cells: Vec<_> = (0..300).map(|at| cell(at * 7919 % width, at * 104_729 % height)).collect();
        cells.push(cell(width - 1, height - 1));
        let pattern = Pattern::from_cells(cells).translated(corner.x.clone(), corner.y.clone());
        let start = Snapshot { pattern, rule, space, ..Snapshot::default() };
        let world = World::new(start, on(EngineKind::Dense)).unwrap();
        for (zoom, side) in [(1, 200), (3, 150), (5, 170), (7, 50), (13, 3), (40, 2)] {
            let viewport = Viewport { corner: corner.offset(-37, -3), width: side, height: side, zoom };
            let expected = drawn_by_hand(&world, &viewport).into_iter().map(|count| count > 0);
            assert!(
                world.draw(&viewport).into_iter().map(|share| share > 0).eq(expected),
                "{suffix} at {zoom}"
            );
        }
    }
}

#[test]
fn a_lone_cell_shows_where_the_background_is_alive() {
    let space: Space = "T3001,3001".parse().unwrap();
    let lone = Pattern::from_cells([(700, -300, 1)]).inverted(&space.area().unwrap());
    let start = Snapshot { pattern: lone, rule: parse("B0123478/S01234678"), space, ..Snapshot::default() };
    let world = World::new(start.clone(), Options::default()).unwrap();
    for zoom in [4, 7, 10] {
        let viewport =
            Viewport { corner: Point::new(-2048, -2048), width: 4096 >> zoom, height: 4096 >> zoom, zoom };
        for pixels in [Drawable::draw(&world, &viewport), Drawable::draw(&start, &viewport)] {
            assert_eq!(pixels.iter().filter(|&&share| share > 0).count(), 1, "at {zoom}");
        }
    }
}

#[test]
fn a_stream_of_a_googol_gliders_is_drawn_as_a_line() {
    let gun = lifelab_core::library::find("gosper glider gun").unwrap().document().snapshot;
    let mut world = World::new(gun, Options::default()).unwrap();
    world.advance(&(BigUint::from(1u8) << 340), Budget::UNLIMITED).unwrap();
    let pixels = world.draw(&Viewport {
        corner: world.bounding_box().unwrap().corner,
        width: 256,
        height: 256,
        zoom: 330,
    });
    assert!((256..=3 * 256).contains(&pixels.iter().filter(|&&pixel| pixel != 0).count()));
}

#[test]
fn edits_between_steps_match_the_reference() {
    let mut random = Random::new(43);
    for (rule, suffix) in [
        ("B3/S23", "T120,60"),
        ("B3/S23", "K53*,60"),
        ("B3/S23", "P4000,3000"),
        ("LifeHistory", "T60,105"),
        ("B0123478/S01234678", "T30,20"),
        ("R2,C0,S6-9,B7-8", "P70,30"),
    ] {
        let start = Snapshot { rule: parse(rule), space: suffix.parse().unwrap(), ..Snapshot::default() };
        let (width, height) = start.space.size().unwrap();
        let mut worlds = [EngineKind::Reference, EngineKind::Dense, EngineKind::Tiles]
            .map(|engine| World::new(start.clone(), on(engine)).unwrap());
        for _ in 0..12 {
            let (x, y, steps) =
                (random.between(0, width), random.between(0, height), random.pick(&[1, 4, 4, 4, 12]));
            for _ in 0..9 {
                let cell = start
                    .space
                    .corner()
                    .offset((x + random.between(0, 3)) % width, (y + random.between(0, 3)) % height);
                let state = if random.chance(85) {
                    u8::from(!start.rule.is_background_alive(&0u8.into()))
                } else {
                    random.between(0, u64::from(start.rule.states()) - 1) as u8
                };
                for world in &mut worlds {
                    world.set_state(&cell, state).unwrap();
                    assert_eq!(world.state(&cell), state);
                }
            }
            worlds.iter_mut().for_each(|world| world.step(steps).unwrap());
            assert_eq!(
                [worlds[1].pattern(), worlds[2].pattern()],
                [worlds[0].pattern(), worlds[0].pattern()],
                "{suffix}"
            );
        }
        assert!(matches!(worlds[1].set_state(&Point::new(width, 0), 1), Err(WorldError::CellOffGrid { .. })));
        assert!(matches!(worlds[1].set_state(&Point::default(), 9), Err(WorldError::State { .. })));
    }
}
