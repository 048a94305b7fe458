//! Times the interface's own work in each frame, while a session runs at full speed on its threads.
//!
//! `frames soup` or `frames FILE` prints the median, the 99th percentile and the worst frame in milliseconds,
//! and then how many of the frames had a new picture. A frame is the events, the layout, the copy of the picture
//! and the tessellation: all but the graphics driver's part, as there is no window.

use std::{
    error::Error,
    fs, thread,
    time::{Duration, Instant},
};

use egui::{Context, Event, Pos2, RawInput, Rect, pos2, vec2};
use lifelab_app::{App, Desktop, Launch};
use lifelab_core::pattern::{Amount, Fill};
use lifelab_session::{Command, Config, Pace, Setting, Source, ThreadLink};

const FRAMES: u32 = 240;
const INTERVAL: Duration = Duration::from_micros(16_667);

fn main() -> Result<(), Box<dyn Error>> {
    let open = match std::env::args().nth(1).ok_or("name a pattern file, or soup")?.as_str() {
        "soup" => Command::Open(
            Source::Random(Fill { amount: Amount::Density("50%".parse()?), seed: 1 }),
            // A soup of Life would soon settle, and leave the engine nothing to do.
            Setting { rule: Some("B34/S34:T4096,4096".to_owned()), ..Setting::default() },
        ),
        path => Command::Open(Source::File { bytes: fs::read(path)?, path: path.into() }, Setting::default()),
    };
    let (ctx, state) = (Context::default(), tempfile::tempdir()?);
    let launch =
        Launch { commands: vec![open, Command::Pace(Pace::Full), Command::Play], ..Launch::default() };
    let link = ThreadLink::spawn(Config::default(), || {})?;
    let mut app = App::new(&ctx, Desktop::new(&ctx, state.path().into()), link, launch);

    let frame = |app: &mut App, events: Vec<Event>| {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let start = Instant::now();
        let mut output =
            ctx.run_ui(RawInput { screen_rect, events, ..RawInput::default() }, |ui| app.update(ui));
        drop(ctx.tessellate(output.shapes, output.pixels_per_point));
        output.textures_delta.clear();
        let taken = start.elapsed();
        thread::sleep(INTERVAL.saturating_sub(taken));
        taken
    };
    let has_run = |app: &App| app.client().frame().is_some_and(|frame| frame.generation.bits() > 0);
    for attempt in 0.. {
        frame(&mut app, Vec::new());
        match attempt {
            _ if has_run(&app) => break,
            1800 => return Err("the pattern does not run".into()),
            _ => {}
        }
    }
    // With the graph open, and the pointer moving over the cells.
    frame(&mut app, vec![Event::Text("i".to_owned())]);
    let pictures = app.client().frame_count();
    let moved = |index: u32| vec![Event::PointerMoved(pos2(300.0 + index as f32, 400.0))];
    let mut times: Vec<_> = (0..FRAMES).map(|index| frame(&mut app, moved(index))).collect();
    if !app.client().status().is_playing {
        return Err("the run ended before the timing did".into());
    }
    times.sort();
    let [median, high, worst] =
        [50, 99, 100].map(|share| times[(times.len() - 1) * share / 100].as_secs_f64() * 1e3);
    println!("{median:.3} {high:.3} {worst:.3} {}", app.client().frame_count() - pictures);
    Ok(())
}
