//! Pictures: GIFs and stills through the command, and the frames that the app asks of each engine.

use std::{fs, time::Instant};

use anyhow::{Context, Result, ensure};
use lifelab_core::{
    EngineKind, Options, Snapshot, World,
    format::{self, ReadOptions},
    render::{Camera, Drawable, Image, Look, Renderer, Style, Tiling},
};

use crate::{
    Bench,
    process::Sample,
    race::{race, seconds},
    table::{Cell, Table},
};

const GIFS: [(&str, &str); 6] = [
    ("100x100 soup", "--size 100 --random 35% --seed 1"),
    ("800x800 soup", "--size 800 --random 35% --seed 1"),
    ("3200x3200 soup", "--size 3200 --random 35% --seed 1"),
    ("100x100 soup by age", "--size 100 --random 35% --seed 1 --look age --title"),
    ("80x80 triangles", "--size 160x80 --random 35% --seed 1 --rule B4/S345L"),
    ("Gosper gun", "gosper-glider-gun"),
];

const SOUP: &str = "--size 4096 --random 35% --seed 1";
const OPEN_SOUP: &str = "--size 4096 --edges infinite --random 35% --seed 1";

/// The pixels to a cell in each column of the table of frames. `None` fits the pattern.
const SCALES: [Option<f64>; 5] = [Some(16.0), Some(4.0), Some(1.0), Some(0.25), None];

pub fn run(bench: &Bench) -> Result<()> {
    gifs(bench)?;
    stills(bench)?;
    frames(bench)
}

fn megabytes(sample: &Option<Sample>) -> Cell {
    Cell::Number(sample.as_ref().map(|sample| sample.peak_bytes as f64 / 1e6))
}

fn gifs(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "pictures GIF",
        "The whole process of `lifelab run`, writing 200 frames of 800x800 pixels, and its memory for 200 and for \
         1,000 frames.",
        &["job", "seconds", "file MB", "MB for 200", "MB for 1,000"],
    );
    for (label, start) in GIFS {
        if bench.wants(&table, label) {
            let writer = |frames: u32, file: &str| {
                let options = format!("{start} --generations {} --pixels 800x800 --frame-step 1", frames - 1);
                Ok(bench.lifelab.report("run", &options, Some(&bench.scratch(file)))?.0)
            };
            let [short] = race(bench, [Some(&|| writer(200, "short.gif"))])?;
            let long = bench.has_patience().then(|| writer(1000, "long.gif")).transpose()?;
            let size = fs::metadata(bench.scratch("short.gif"))?.len() as f64 / 1e6;
            table.add(
                label,
                [
                    Cell::Number(seconds(&short)),
                    Cell::Number(Some(size)),
                    megabytes(&short),
                    megabytes(&long),
                ],
            );
        }
    }
    table.print();
    Ok(())
}

fn stills(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "pictures PNG",
        "Seconds for the whole process of `lifelab convert`: to a PNG of the whole pattern, and to one of a single \
         cell, which is the time to load it.",
        &["pattern", "load", "PNG", "PNG / load"],
    );
    let folder = bench.settings.large_patterns.as_ref().context("give its folder with --large-patterns");
    let Some(folder) = bench.peer("caterpillar", folder) else { return Ok(()) };
    for name in ["caterpillar", "gemini", "pi", "waterbear"] {
        if bench.wants(&table, name) {
            let file = folder.join(format!("{name}.mc.gz"));
            let convert = |options| bench.lifelab.convert(Some(&file), options, &bench.scratch("still.png"));
            let samples =
                race(bench, [Some(&|| convert("--region 0,0,1,1 --pixels 1")), Some(&|| convert(""))])?;
            let [load, whole] = samples.each_ref().map(seconds);
            table.add(name, [Cell::Number(load), Cell::Number(whole), Cell::ratio(whole, load)]);
        }
    }
    table.print();
    Ok(())
}

fn frames(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "pictures frames",
        "Milliseconds to paint 1920x1080 pixels of a world on one thread, by the pixels to a cell. Soups are 100 \
         generations old.",
        &["world", "16", "4", "1", "1/4", "whole"],
    );
    let large = |name: &str| Some(bench.settings.large_patterns.as_ref()?.join(name));
    let hexagons = "--size 2048 --random 35% --seed 1 --rule B24/S35H";
    let rows = [
        ("4096x4096, dense", None, SOUP, EngineKind::Dense, Look::Dark),
        ("4096x4096, dense, by age", None, SOUP, EngineKind::Dense, Look::Age),
        ("16384x16384, dense", None, "--size 16384 --random 35% --seed 1", EngineKind::Dense, Look::Dark),
        ("2048x2048 hexagons, dense", None, hexagons, EngineKind::Dense, Look::Dark),
        ("4096x4096, tiles", None, OPEN_SOUP, EngineKind::Tiles, Look::Dark),
        ("4096x4096, hashlife", None, OPEN_SOUP, EngineKind::HashLife, Look::Dark),
        ("caterpillar, hashlife", large("caterpillar.mc.gz"), "", EngineKind::HashLife, Look::Dark),
        ("caterpillar, tiles", large("caterpillar.mc.gz"), "", EngineKind::Tiles, Look::Dark),
    ];
    for (label, file, options, engine, look) in rows {
        if (file.is_none() && options.is_empty()) || !bench.wants(&table, label) {
            continue;
        }
        let file = match file {
            Some(file) => file,
            None => {
                let file = bench.scratch("soup.mc");
                bench.lifelab.report("run", &format!("{options} --generations 100"), Some(&file))?;
                file
            }
        };
        let start: Snapshot = format::read(fs::File::open(file)?, &ReadOptions::default())?.snapshot;
        let world = World::new(start, Options { engine: Some(engine), ..Options::default() })?;
        let times =
            SCALES.iter().map(|&scale| Ok(Cell::Number(Some(1e3 * time_frame(bench, &world, look, scale)?))));
        table.add(label, times.collect::<Result<Vec<_>>>()?);
    }
    table.print();
    Ok(())
}

fn time_frame(bench: &Bench, world: &World, look: Look, scale: Option<f64>) -> Result<f64> {
    let mut camera = Camera::new(1920, 1080, Tiling::of(world.rule(), world.space()));
    camera.fit(&world.extent().context("the world is empty")?);
    scale.inspect(|&scale| camera.set_scale(scale));
    let (mut renderer, mut image) = (Renderer::new(Style { look, ..Style::default() }), Image::default());
    let mut paint = || {
        let clock = Instant::now();
        renderer.compose(world, &camera).paint(&mut image);
        clock.elapsed().as_secs_f64()
    };
    let best = (0..=2 * bench.settings.repeats()).map(|_| paint()).fold(f64::MAX, f64::min);
    ensure!(
        scale.is_some() || image.pixels.iter().any(|pixel| *pixel != image.pixels[0]),
        "the frame is blank"
    );
    Ok(best)
}
