//! Pictures, animations and plots, read back pixel by pixel.

use std::{fs, io::Cursor};

use lifelab_core::{
    Rule,
    render::{Image, Look},
};

use crate::sandbox::{Sandbox, assert_has};

fn png(sandbox: &Sandbox, name: &str) -> Image {
    let mut reader =
        png::Decoder::new(Cursor::new(fs::read(sandbox.path(name)).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let png::OutputInfo { width, height, .. } = reader.next_frame(&mut bytes).unwrap();
    Image { width, height, pixels: bytes.chunks(3).map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect() }
}

/// Each frame as it is seen, with its delay in hundredths of a second.
fn gif(sandbox: &Sandbox, name: &str) -> Vec<(Image, u16)> {
    let mut decoder = gif::Decoder::new(fs::File::open(sandbox.path(name)).unwrap()).unwrap();
    let (mut screen, mut frames) =
        (Image::new(decoder.width().into(), decoder.height().into(), [0; 4]), vec![]);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let (palette, width) = (frame.palette.as_ref().unwrap().as_chunks::<3>().0, i64::from(frame.width));
        for (at, &index) in (0..).zip(&*frame.buffer).filter(|&(_, &index)| Some(index) != frame.transparent)
        {
            let [red, green, blue] = palette[usize::from(index)];
            let (x, y) = (i64::from(frame.left) + at % width, i64::from(frame.top) + at / width);
            screen.blend(x, y, [red, green, blue, 255], 255);
        }
        frames.push((screen.clone(), frame.delay));
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    frames
}

fn pixel(image: &Image, x: u32, y: u32) -> [u8; 4] {
    image.pixels[(y * image.width + x) as usize]
}

/// The colours in the middles of square cells as letters, given out in the order of `colours`.
fn letters(image: &Image, side: u32, colours: &[[u8; 4]]) -> String {
    let letter = |x: u32, y: u32| {
        let colour = pixel(image, x * side + side / 2, y * side + side / 2);
        colours.iter().position(|&known| known == colour).map_or('?', |index| ['.', 'o', 'b', 'd'][index])
    };
    let rows = (0..image.height / side).map(|y| (0..image.width / side).map(|x| letter(x, y)).collect());
    rows.collect::<Vec<String>>().join("/")
}

fn states(look: Look) -> Vec<[u8; 4]> {
    look.theme(&Rule::default()).states
}

const GLIDER: &str = ".O.\n..O\nOOO\n";

#[test]
fn every_look_shows_the_cells_where_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.cells", GLIDER);
    for look in [Look::Dark, Look::Light, Look::Yellow, Look::Dots] {
        let name = look.name();
        sandbox.text(&format!(
            "run glider.cells -g 4 -o a.png --look {name} --region 0,0,5,4 --cell-size 10 --title="
        ));
        assert_eq!(letters(&png(&sandbox, "a.png"), 10, &states(look)), "...../..o../...o./.ooo.", "{name}");
    }
    let dots = png(&sandbox, "a.png");
    assert_eq!(
        (pixel(&dots, 25, 15), pixel(&dots, 20, 10)),
        ([70, 130, 180, 255], [255; 4]),
        "round, steel blue"
    );
}

#[test]
fn an_oscillator_loops_with_no_seam_on_a_live_background_with_marks() {
    let sandbox = Sandbox::new();
    // A blinker of dead cells among live ones, beside a marked cell.
    let rows = "C6A$7A$7A$2A3B2A$7A$7A$7A!";
    sandbox.write("a.rle", format!("x = 7, y = 7, rule = B0123478/S01234678History:T7,7\n{rows}"));
    sandbox.text("run a.rle -g 2 -o later.rle");
    sandbox.text("run later.rle -g 2 -o a.gif");
    assert_eq!(gif(&sandbox, "a.gif").len(), 2);
}

#[test]
fn births_deaths_and_ages_come_from_the_generations_before() {
    let sandbox = Sandbox::new();
    sandbox.write("both.cells", "OOO..OO\n.....OO\n");
    let picture = |options| {
        sandbox.text(&format!("run both.cells -o a.png --region 0,-1,7,3 --cell-size 10 {options}"));
        png(&sandbox, "a.png")
    };
    let changes = picture("-g 1001 --look changes");
    let colours = [(5, 5), (15, 15), (15, 5), (5, 15)].map(|(x, y)| pixel(&changes, x, y));
    assert_eq!(letters(&changes, 10, &colours), ".b...../dod..oo/.b...oo");
    let ages = picture("-g 1000 --look age");
    let colours = [(5, 5), (15, 15), (5, 15)].map(|(x, y)| pixel(&ages, x, y));
    assert_eq!(letters(&ages, 10, &colours), "......./bob..oo/.....oo");
}

#[test]
fn with_no_options_a_picture_is_about_800_pixels_and_holds_the_pattern() {
    let sandbox = Sandbox::new();
    for start in ["glider", "hexagonal-oscillator", "triangular-glider", "gosper-glider-gun -g 2^70"] {
        let generations = if start.contains("-g 2") { "" } else { "-g 1" };
        sandbox.text(&format!("run {start} {generations} -o a.png --no-grid-lines"));
        let (image, ground) = (png(&sandbox, "a.png"), states(Look::Dark)[0]);
        assert!((560..=1140).contains(&image.width.max(image.height)), "{start}");
        assert!(image.pixels.iter().any(|&colour| colour != ground), "{start}");
        let across = (0..image.width).flat_map(|x| [(x, 0), (x, image.height - 1)]);
        let mut border = across.chain((0..image.height).flat_map(|y| [(0, y), (image.width - 1, y)]));
        assert!(border.all(|(x, y)| pixel(&image, x, y) == ground), "{start}");
    }
}

#[test]
fn a_denser_soup_is_shaded_more_strongly() {
    let sandbox = Sandbox::new();
    let shade = |density: &str| {
        sandbox.text(&format!("convert --size 640 --random {density} --seed 1 -o a.png --pixels 20x20"));
        pixel(&png(&sandbox, "a.png"), 10, 10)[1]
    };
    assert!(
        [states(Look::Dark)[0][1], shade("1%"), shade("6%"), shade("30%")].is_sorted_by(|a, b| a + 10 < *b)
    );
}

#[test]
fn each_frame_of_a_gif_is_the_picture_of_its_generation() {
    let sandbox = Sandbox::new();
    for (start, look) in
        [("", "age"), ("--rule B2/S34H", "changes"), ("--rule B4/S345L", "dots"), ("--rule 345/2/4", "dark")]
    {
        let start = format!("run --size 16 --random 40% --seed 3 {start} --look {look} --pixels 160");
        sandbox.text(&format!("{start} -g 10 --frame-step 4 --frame-rate 30 -o a.gif"));
        sandbox.text(&format!("{start} -g 10 --frame-step 4 --frame-rate 30 -o b.gif --threads 1"));
        let frames = gif(&sandbox, "a.gif");
        assert!(frames == gif(&sandbox, "b.gif"));
        assert_eq!(Vec::from_iter(frames.iter().map(|(_, delay)| *delay)), [3, 4, 3, 3]);
        for ((frame, _), generation) in frames.iter().zip([0, 4, 8, 10]) {
            sandbox.text(&format!("{start} -g {generation} -o a.png"));
            assert!(*frame == png(&sandbox, "a.png"), "{start} at {generation}");
        }
    }
}

#[test]
fn a_gif_holds_the_whole_run_and_pauses_at_its_end() {
    let sandbox = Sandbox::new();
    sandbox.text("run glider -g 80 -o a.gif --cell-size 1");
    let frames = gif(&sandbox, "a.gif");
    let live = |frame: &Image| frame.pixels.iter().filter(|&&colour| colour == states(Look::Dark)[1]).count();
    assert!(frames.len() == 81 && frames.iter().all(|(frame, _)| live(frame) == 5));
    assert_eq!((frames[0].1, frames[80].1), (10, 160));
    assert_has(&sandbox.pipe("run r-pentomino -o a.gif --pixels 40", "").stderr, &["every 5 generations"]);
    assert_eq!(gif(&sandbox, "a.gif").len(), 222);
    assert_has(
        &sandbox.pipe("run glider -g 1e6 -o a.gif --pixels 9", "").stderr,
        &["every 4,096 generations"],
    );
}

#[test]
fn oscillators_and_followed_spaceships_loop_without_a_seam() {
    let sandbox = Sandbox::new();
    for (name, period) in [("pulsar", 3), ("glider", 4), ("hexagonal-glider", 4), ("triangular-glider", 3)] {
        let options = "--look age --cell-size 8";
        sandbox.text(&format!("run {name} {options} -o once.gif"));
        sandbox.text(&format!("run {name} {options} -o twice.gif -g {} --follow", 2 * period));
        let once = gif(&sandbox, "once.gif");
        assert!(once.len() == period && once[0] != once[1], "{name}");
        let frames = |name| gif(&sandbox, name).into_iter().map(|(frame, _)| frame).collect::<Vec<_>>();
        assert!(frames("twice.gif") == [frames("once.gif"), frames("once.gif")].concat(), "{name}");
    }
}

#[test]
fn a_world_that_has_settled_from_the_start_still_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("two.rle", "2bo4bo$2ob4ob2o$2bo4bo20$21bo$22bo$20b3o!");
    for limit in ["", "-g 1000 --until-settled"] {
        assert_has(
            &sandbox.text(&format!("run two.rle {limit} -o a.gif --pixels 60")),
            &["Settled at generation 0"],
        );
        assert_eq!(gif(&sandbox, "a.gif").len(), 61, "{limit}");
    }
}

#[test]
fn the_oscillators_of_a_long_gif_go_forward_one_phase_a_frame() {
    let sandbox = Sandbox::new();
    for (name, period, generations) in
        [("blinker", 2, "1e4"), ("pulsar", 3, "1e4"), ("pentadecathlon", 15, "1e12")]
    {
        let frames = |options: &str| {
            sandbox.text(&format!("run {name} -o a.gif --region -10,-10,30,30 --cell-size 1 {options}"));
            gif(&sandbox, "a.gif").into_iter().map(|(frame, _)| frame).collect::<Vec<_>>()
        };
        let (cycle, long) = (frames(""), frames(&format!("-g {generations}")));
        assert_eq!(cycle.len(), period, "{name}");
        assert!(long[..100].iter().eq(cycle.iter().cycle().take(100)), "{name}");
    }
}

#[test]
fn a_region_is_timed_and_followed_by_its_own_cells() {
    let sandbox = Sandbox::new();
    // A blinker, a glider and, far off, an R-pentomino.
    sandbox.write("three.rle", "#CXRLE Pos=0,0\nx = 903, y = 23\n3o898b2o$900b2o$901bo18$bo$2bo$3o!");
    let live = |options: &str| {
        sandbox.text(&format!("run three.rle -o a.gif --cell-size 1 {options}"));
        let count = |(frame, _): (Image, u16)| {
            frame.pixels.iter().filter(|&&colour| colour == states(Look::Dark)[1]).count()
        };
        gif(&sandbox, "a.gif").into_iter().map(count).collect::<Vec<_>>()
    };
    assert_eq!(live("--region -2,-2,7,5"), [3; 2]);
    assert_eq!(live("--region -2,18,7,7 --follow"), [5; 4]);
    assert_eq!(live("--region -2,18,7,7 --follow -g 40"), [5; 40]);
    let leaving = live("--region -2,18,7,7");
    assert!(leaving[0] == 5 && leaving.last() == Some(&0) && leaving.len() < 30, "{leaving:?}");
}

#[test]
fn the_counts_on_changes_are_those_that_caused_them() {
    let sandbox = Sandbox::new();
    let counts = |options: &str| {
        let svg = sandbox.text(&format!(
            "run --size 6 --random 14 --seed 1 --counts --no-legend -o - --format svg {options}"
        ));
        svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next()).collect::<String>()
    };
    for options in ["", "--edges klein", "--rule B4/S45L", "--rule B026/S1"] {
        assert_eq!(
            counts(&format!("{options} -g 3 --look changes")),
            counts(&format!("{options} -g 2")),
            "{options}"
        );
    }
    assert_ne!(counts("-g 3"), counts("-g 2"));
    assert_eq!(counts("-g 0 --look changes"), counts("-g 0"));
    // The first frame of a loop follows its last, even in a view that moves.
    sandbox.text("run glider -o once.gif --look changes --counts --cell-size 16");
    sandbox.text("run glider -o twice.gif --look changes --counts --cell-size 16 -g 8 --follow");
    assert!(gif(&sandbox, "once.gif")[0].0 == gif(&sandbox, "twice.gif")[4].0);
}

#[test]
fn a_large_svg_has_no_long_element() {
    let sandbox = Sandbox::new();
    for options in ["--size 700", "--size 120 --look dots"] {
        let svg = sandbox.text(&format!("convert --random 50% --seed 1 --format svg {options}"));
        assert!(svg.len() > 200_000 && svg.lines().all(|line| line.len() < 64_000), "{options}");
    }
}

#[test]
fn counts_and_titles_are_text_in_svg() {
    let sandbox = Sandbox::new();
    sandbox.text("convert --size 6x4 --random 10 --seed 1 soup.rle");
    for options in [
        "",
        "--edges klein",
        "--edges dead",
        "--rule B2/S34H",
        "--rule B4/S45L",
        "--rule B026/S1",
        "--rule R2,C0,S5-9,B7-8",
    ] {
        let svg = sandbox.text(&format!("convert soup.rle {options} --format svg --counts"));
        let shown = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next());
        let matrix = sandbox.text(&format!("convert soup.rle {options} --show counts"));
        assert_eq!(Vec::from_iter(shown), Vec::from_iter(matrix.split_whitespace()), "{options}");
    }
    sandbox.text("run blinker -g 12 -o a.svg --title <b>&\u{7}{generation}:{population}:{rule}");
    assert_has(&sandbox.read("a.svg"), &[">&lt;b&gt;&amp; 12:3:B3/S23</text>"]);
    assert_has(
        &sandbox.pipe("run blinker -g 12 -o - --format svg --look dots", "").stdout,
        &[">Generation 12<"],
    );
}

#[test]
fn a_rendered_picture_is_not_mistaken_for_cells() {
    let sandbox = Sandbox::new();
    sandbox.text("convert glider a.png --cell-size 1");
    sandbox.refuses("run a.png", 1, &["a.png", "pixels are not cells", "--format bitmap"]);
    // Nor is it once another program has saved it without the mark.
    for look in Look::ALL.map(Look::name) {
        sandbox.text(&format!("convert glider a.png --cell-size 3 --title= --look {look}"));
        let bytes = fs::read(sandbox.path("a.png")).unwrap();
        let mark_length = 12 + usize::from(bytes[36]);
        sandbox.write("a.png", [&bytes[..33], &bytes[33 + mark_length..]].concat());
        sandbox.refuses("run a.png", 1, &["neither black"]);
    }
}

#[test]
fn the_population_is_plotted() {
    let sandbox = Sandbox::new();
    sandbox.text("run gosper-glider-gun -g 1e12 --plot a.svg --plot a.png");
    assert_has(&sandbox.read("a.svg"), &["Population", "Generation", "B3/S23", "<polyline"]);
    assert!(png(&sandbox, "a.png").width >= 800);
    assert_has(&sandbox.read("a.svg"), &["were not counted"]);
    sandbox.text("run diehard -g 2e6 --plot a.svg");
    assert!(sandbox.read("a.svg").contains(">40<") && !sandbox.read("a.svg").contains("were not counted"));
    sandbox.refuses("run glider --plot a.png -o a.png", 2, &["same file"]);
}

#[test]
fn pictures_that_cannot_be_made_are_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for (arguments, phrase) in [
        ("run glider --look age", "no picture is written"),
        ("run glider -o a.png --follow", "for a GIF"),
        ("run glider -o a.png --look neon", "yellow"),
        ("run glider -o a.jpg", "png, svg or gif"),
        ("run glider -o a.png --region 0,0,5", "-20,-10,40,30"),
        ("run glider -o a.png --pixels 0", "from 1 to 16384"),
        ("run glider -o a.png --region 0,0,1e6,1e6 --cell-size 1", "1000000×1000000 pixels"),
        ("run --size 1000 -o a.png --counts", "too small"),
        ("run glider -o a.gif --frame-rate 60", "50 frames a second"),
        ("run glider -o a.gif --frame-step 0", "at least 1"),
        ("run glider -o a.gif -g 1e9 --frame-step 1", "at most 100000 frames"),
        ("run glider --size 9 -o a.gif --follow", "infinite plane"),
        ("convert glider a.gif", "lifelab run"),
    ] {
        sandbox.refuses(arguments, 2, &[phrase]);
    }
    assert_eq!(sandbox.files(), [""; 0]);
    // One that fails afterwards does not cost the pattern.
    assert_eq!(sandbox.pipe("run gosper-glider-gun -g 1e6 -o a.png --cell-size 1 -o a.mc", "").status, 2);
    assert_eq!(sandbox.files(), ["a.mc"]);
}

#[test]
fn the_gif_of_a_gun_is_one_period_long() {
    let sandbox = Sandbox::new();
    sandbox.text("run gosper-glider-gun -o gun.gif");
    let delays: Vec<_> = gif(&sandbox, "gun.gif").into_iter().map(|(_, delay)| delay).collect();
    assert_eq!(delays, [delays[0]; 30]);
}

#[test]
fn a_region_that_is_counted_from_the_corner_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run --size 50 -g 1 --region 0,0,50,50 -o a.png", 2, &["25%", "-25,-25"]);
    sandbox.text("run --size 50 -g 1 --region -50,-50,100,100 -o a.png");
}
