//! Plots.

use std::io::Cursor;

use lifelab_core::plot::{Axis, BoxPlot, Chart, Datum, Figure, Series, Trace};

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
