//! Measures a session as an interface sees it, for `cargo xtask peers app`.
//!
//! `responsiveness START MOTION SECONDS` plays a file, or a soup under a rule on a torus, in a 1920×1080 view
//! that is polled 60 times a second. MOTION is `full`, `frame` for a generation a frame, or `jump` for one
//! endless step of HashLife. It prints a name and a figure on each line.

use std::{
    env,
    error::Error,
    fs,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use lifelab_core::{
    BigUint, EngineKind,
    pattern::{Amount, Fill},
};
use lifelab_session::{Client, Command, Config, Event, Pace, Setting, Source, ThreadLink};
use num_traits::ToPrimitive;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const REPAINT: Duration = Duration::from_nanos(1_000_000_000 / 60);

struct Interface {
    client: Client,
    wakes: Receiver<()>,
}

impl Interface {
    fn poll(&mut self) -> Result<()> {
        self.client.poll().into_iter().try_for_each(|event| match event {
            Event::Result(_, Err(cause)) | Event::RunFailed(cause) => Err(cause.into()),
            _ => Ok(()),
        })
    }

    /// The milliseconds until something is so.
    fn time_until(&mut self, is_so: impl Fn(&Client) -> bool) -> Result<f64> {
        let start = Instant::now();
        self.poll()?;
        while !is_so(&self.client) {
            self.wakes.recv_timeout(Duration::from_secs(60))?;
            self.poll()?;
        }
        Ok(start.elapsed().as_secs_f64() * 1000.0)
    }

    fn repaint_for(&mut self, repaints: u32) -> Result<()> {
        let start = Instant::now();
        (1..=repaints).try_for_each(|repaint| {
            thread::sleep((start + repaint * REPAINT).saturating_duration_since(Instant::now()));
            self.poll()
        })
    }
}

fn main() -> Result<()> {
    let [_, start, motion, seconds] = <[String; 4]>::try_from(env::args().collect::<Vec<_>>())
        .map_err(|_| "usage: responsiveness FILE|RULE full|frame|jump SECONDS")?;
    let (sender, wakes) = mpsc::channel();
    let mut config = Config::default();
    config.options.engine = (motion == "jump").then_some(EngineKind::HashLife);
    let link = ThreadLink::spawn(config, move || sender.send(()).unwrap_or_default())?;
    let mut interface = Interface { client: Client::new(link, 1920, 1080, Default::default()), wakes };
    interface.client.send(if start.contains(":T") {
        let soup = Source::Random(Fill { amount: Amount::Density("50%".parse()?), seed: 1 });
        Command::Open(soup, Setting { rule: Some(start), ..Setting::default() })
    } else {
        Command::Open(Source::File { bytes: fs::read(&start)?, path: start.into() }, Setting::default())
    });
    interface.time_until(|client| client.frame().is_some_and(|frame| frame.fits > 0))?;
    interface.client.send(Command::Pace(if motion == "full" { Pace::Full } else { Pace::Steps(0) }));

    let go = if motion == "jump" { Command::Step(BigUint::from(1u8) << 40) } else { Command::Play };
    let (seconds, frames): (u32, _) = (seconds.parse()?, interface.client.frame_count());
    interface.client.send(go.clone());
    interface.repaint_for(60 * seconds)?;
    let generation = interface.client.frame().and_then(|frame| frame.generation.to_f64()).unwrap_or_default();
    println!("frames {}", (interface.client.frame_count() - frames) as f64 / f64::from(seconds));
    println!("generations {}", generation / f64::from(seconds));

    let (mut stops, mut pans) = (Vec::new(), Vec::new());
    for round in 0..5 * seconds {
        interface.client.view.camera.pan([if round % 2 == 0 { 9.0 } else { -9.0 }, 0.0]);
        let camera = interface.client.view.camera.clone();
        pans.push(interface.time_until(|client| client.frame().is_some_and(|frame| frame.camera == camera))?);
        interface.repaint_for(3 + round % 7)?;
        interface.client.send(Command::Stop);
        stops.push(interface.time_until(Client::is_answered)?);
        interface.client.send(go.clone());
        interface.repaint_for(4)?;
    }
    for (name, mut times) in [("stop", stops), ("pan", pans)] {
        times.sort_by(f64::total_cmp);
        println!("median-{name} {}\nlongest-{name} {}", times[times.len() / 2], times[times.len() - 1]);
    }

    interface.client.send(Command::Stop);
    interface.time_until(Client::is_answered)?;
    // A proof that is nearly done is finished even in a pause.
    interface.repaint_for(60)?;
    let before = processor_milliseconds()?;
    thread::sleep(Duration::from_millis(500));
    println!("paused {}", processor_milliseconds()? - before);
    Ok(())
}

fn processor_milliseconds() -> Result<u64> {
    let (mut system, pid) = (System::new(), sysinfo::get_current_pid()?);
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        true,
        ProcessRefreshKind::nothing().with_cpu(),
    );
    Ok(system.process(pid).ok_or("this process is not listed")?.accumulated_cpu_time())
}
