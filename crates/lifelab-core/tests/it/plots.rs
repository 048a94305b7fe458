//! Plots.

use std::io::Cursor;

use lifelab_core::{
    BigUint, Budget, Options, Progress, Snapshot, World, library,
    plot::{Axis, BoxPlot, Chart, Datum, Figure, Gallery, GalleryItem, Recorder, Series, Trace},
};

use crate::random_rules::{Random, parse};

fn chart(name: &str, data: &[(f64, f64)]) -> Chart {
    Chart {
        title: name.to_owned(),
        subtitle: name.to_owned(),
        x: Axis::whole(name),
        y: Axis::seconds("Time"),
        series: vec![Series {
            name: name.to_owned(),
            data: data.iter().map(|&(x, y)| Datum::new(x, y)).collect(),
        }],
        note: name.to_owned(),
    }
}

/// The columns and rows of the pixels that have the first series' colour.
fn blue_pixels(figure: &Figure) -> Vec<(usize, usize)> {
    let mut reader = png::Decoder::new(Cursor::new(figure.png())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let (width, pixels) = (frame.width as usize, bytes.chunks(frame.color_type.samples()).enumerate());
    pixels
        .filter(|(_, pixel)| pixel[..3] == [0x00, 0x72, 0xb2])
        .map(|(at, _)| (at % width, at / width))
        .collect()
}

#[test]
fn a_rising_line_rises_across_the_picture() {
    let pixels = blue_pixels(&chart("", &[(0.0, 0.0), (10.0, 1.0)]).figure());
    let (left, right) = (pixels.iter().min().unwrap(), pixels.iter().max().unwrap());
    assert!(right.0 > left.0 + 1200 && left.1 > right.1 + 700, "{left:?} to {right:?}");
    assert!((4_000..12_000).contains(&pixels.len()), "{}", pixels.len());
}

#[test]
fn users_text_stays_text() {
    let svg = chart("</text><script>a & b\0\u{ffff}", &[(1.0, 1.0)]).figure().svg();
    assert_eq!(svg.matches("&lt;/text&gt;&lt;script&gt;a &amp; b").count(), 5);
    assert!(!svg.contains("<script") && !svg.contains(['\0', '\u{ffff}']));
}

#[test]
fn odd_data_still_give_a_plot() {
    let samples: [&[f64]; 7] = [
        &[],
        &[0.0],
        &[5.0, 5.0],
        &[f64::NAN, f64::INFINITY],
        &[1e-320, 1e299],
        &[-3.0, 2.0],
        &[1e18, 1e18 + 256.0],
    ];
    for values in samples {
        let plain = chart("odd", &values.iter().map(|&value| (value, value)).collect::<Vec<_>>());
        let ratios =
            Chart { x: plain.x.clone().logarithmic(), y: plain.y.clone().logarithmic(), ..plain.clone() };
        let groups = vec![("odd".to_owned(), values.to_vec())];
        let boxes = BoxPlot { title: String::new(), subtitle: String::new(), axis: plain.y.clone(), groups };
        for svg in [plain.figure(), ratios.figure(), boxes.figure()].map(|figure| figure.svg()) {
            assert!(
                svg.contains(">Time") && !svg.contains("NaN") && !svg.contains("inf"),
                "{values:?}: {svg}"
            );
        }
    }
}

#[test]
fn a_trace_counts_from_a_start_that_floats_cannot_hold() {
    let mut trace = Trace::new(10u128.pow(21).into());
    (0..=100).for_each(|steps| trace.record(steps, 5.0));
    let svg = trace.figure("").svg();
    assert!(svg.contains(">Generations after 1,000,000,000,000,000,000,000<") && svg.contains(">100<"));
}

fn known(name: &str) -> Snapshot {
    library::find(name).unwrap().document().snapshot
}

fn recorded(start: &Snapshot, steps: impl Into<BigUint>, milliseconds: u64) -> Trace {
    let mut recorder = Recorder::new(start.clone(), Options::default(), Budget::milliseconds(milliseconds));
    let steps = steps.into();
    while recorder.advance(&steps, Budget::milliseconds(1)).unwrap() == Progress::BudgetSpent {}
    recorder.take_trace()
}

fn populations(start: &Snapshot, steps: u64) -> Vec<f64> {
    let mut world = World::new(start.clone(), Options::default()).unwrap();
    let mut count = |_| {
        let population = u32::try_from(world.population()).unwrap();
        world.step(1).unwrap();
        f64::from(population)
    };
    (0..=steps).map(&mut count).collect()
}

fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, 0.0], |[low, high], value| [low.min(value), high.max(value)])
}

#[test]
fn each_column_of_a_plot_has_the_true_range() {
    const STEPS: usize = 40_000;
    let mut random = Random::new(61);
    let soups = [
        ("B3/S23", "T30,30"),
        ("B026/S1", "T9,8"),
        ("B026/S1", ""),
        ("LifeHistory", "P20,20"),
        ("345/2/4", "K12*,12"),
    ]
    .map(|(rule, grid)| {
        random.soup(&parse(rule), grid.parse().unwrap(), if grid.is_empty() { 2 } else { 20 })
    });
    for start in ["beacon", "diehard", "r-pentomino", "pentadecathlon"].map(known).iter().chain(&soups) {
        let (truth, points) = (populations(start, STEPS as u64), recorded(start, STEPS, 1000).points());
        assert!(points.iter().all(|&[step, count]| truth[step as usize] == count && !step.is_nan()));
        assert_eq!(points.last().unwrap()[0], STEPS as f64);
        for first in (0..STEPS).step_by(200) {
            let near =
                points.iter().filter(|[step, _]| (first as f64 - 80.0..first as f64 + 280.0).contains(step));
            let ([low, high], [least, most]) =
                (range(near.map(|point| point[1])), range(truth[first..first + 200].iter().copied()));
            assert!(low <= least && most <= high, "{} at {first}", start.rule_string());
        }
    }
}

#[test]
fn a_cycle_gives_every_later_generation() {
    let googol = BigUint::from(10u8).pow(100);
    for (name, whole, late) in [
        ("beacon", [6.0, 8.0], [6.0, 8.0]),
        ("diehard", [0.0, 40.0], [0.0; 2]),
        ("r-pentomino", [5.0, 319.0], [116.0; 2]),
    ] {
        let points = recorded(&known(name), googol.clone(), 1000).points();
        assert!(points.iter().all(|point| !point[0].is_nan()), "{name}");
        assert_eq!(range(points.iter().map(|point| point[1])), whole, "{name}");
        assert_eq!(
            range(points.iter().filter(|point| point[0] > 0.99e100).map(|point| point[1])),
            late,
            "{name}"
        );
    }
}

#[test]
fn what_is_too_dear_to_count_is_left_as_gaps() {
    let gun = known("gosper-glider-gun");
    let (trace, truth) = (recorded(&gun, 6000u32, 2), populations(&gun, 6000));
    let points = trace.points();
    assert!((32..=128).contains(&points.iter().filter(|point| point[0].is_nan()).count()));
    assert!(points.iter().all(|&[step, count]| step.is_nan() || truth[step as usize] == count));
    assert_eq!(points.last(), Some(&[6000.0, truth[6000]]));
    assert!(trace.figure("").svg().contains("were not counted"));
    let mut columns: Vec<_> = blue_pixels(&trace.figure("")).into_iter().map(|(x, _)| x).collect();
    columns.sort_unstable();
    assert!(columns.array_windows().filter(|[left, right]| right - left > 3).count() >= 32);
}

#[test]
fn a_gallery_shows_all_of_a_grid_wherever_its_cells_are() {
    let svg = |x: i64| {
        let pattern = known("block").pattern.translated(x, 0);
        let pictures = vec![Snapshot { pattern, space: "T48,48".parse().unwrap(), ..Snapshot::default() }];
        let (title, subtitle, note) = Default::default();
        Gallery { title, subtitle, items: vec![GalleryItem { pictures, lines: Vec::new() }], note }
            .figure()
            .svg()
    };
    assert_ne!(svg(0), svg(3), "the view does not move with the cells");
}

#[test]
fn a_long_curve_is_written_in_short_elements() {
    let data: Vec<_> = (0..50_000).map(|x| (f64::from(x), f64::from(x % 7))).collect();
    let svg = chart("", &data).figure().svg();
    assert!(svg.len() > 500_000 && svg.lines().all(|line| line.len() < 40_000));
}

#[test]
fn boxes_of_very_different_sizes_get_a_logarithmic_axis() {
    let svg = |slow: f64| {
        let groups = vec![("loop".to_owned(), vec![slow; 3]), ("dense".to_owned(), vec![1e-3; 3])];
        BoxPlot { title: String::new(), subtitle: String::new(), axis: Axis::seconds("Time"), groups }
            .figure()
            .svg()
    };
    assert!(svg(2e-3).contains(">Time<") && svg(2.0).contains(">Time (logarithmic scale)<"));
}
