//! The session, driven through its protocol as an interface drives it.

mod camera;
mod editing;
mod history;
mod keeping;
mod opening;
mod questions;
mod running;
mod wandering;

use std::time::Duration;

use lifelab_core::{
    BigUint, Options, Pattern, Point, Rect, Snapshot, World,
    format::{self, ReadOptions, Syntax},
    library,
    pattern::{Amount, Fill},
    start::Edges,
};
use lifelab_session::{
    Client, Command, Config, Event, Export, Frame, Ink, ManualLink, Setting, Source, Status,
};

/// An interface with a clock that the test moves.
struct Lab {
    link: ManualLink,
    client: Client,
}

impl Lab {
    fn new() -> Self {
        Self::with(Config::from(Options { threads: Some(1), memory: Some(1 << 30), ..Options::default() }))
    }

    fn with(config: Config) -> Self {
        let link = ManualLink::new(config);
        let mut lab = Self { client: Client::new(link.clone(), 64, 48, Default::default()), link };
        lab.poll();
        lab
    }

    /// With a pattern from the library.
    fn of(name: &str) -> Self {
        let mut lab = Self::new();
        lab.obey(Command::Open(Source::Library(name.into()), Setting::default()));
        lab
    }

    /// With no cells.
    fn empty(setting: Setting) -> Self {
        let mut lab = Self::new();
        lab.obey(Command::Open(Source::Empty, setting));
        lab
    }

    fn poll(&mut self) -> Vec<Event> {
        (0..3).flat_map(|_| self.client.poll()).collect()
    }

    fn send(&mut self, command: Command) -> Vec<Event> {
        self.client.send(command);
        self.poll()
    }

    #[track_caller]
    fn obey(&mut self, command: Command) -> Vec<Event> {
        let events = self.send(command);
        assert!(!events.iter().any(|event| matches!(event, Event::Failed(_))), "{events:?}");
        events
    }

    /// The message with which a command fails, having changed nothing.
    #[track_caller]
    fn refusal(&mut self, command: Command) -> String {
        let (state, status) = (self.snapshot(), self.status().clone());
        let events = self.send(command);
        let [Event::Failed(message)] = &events[..] else { panic!("{events:?}") };
        assert_eq!(Status { commands: status.commands, ..self.status().clone() }, status);
        assert_eq!(self.snapshot(), state);
        message.clone()
    }

    fn wait(&mut self, milliseconds: u64) -> Vec<Event> {
        self.link.wait(Duration::from_millis(milliseconds));
        self.poll()
    }

    fn status(&self) -> &Status {
        self.client.status()
    }

    fn frame(&self) -> &Frame {
        self.client.frame().unwrap()
    }

    fn generation(&self) -> u64 {
        (&self.frame().generation).try_into().unwrap()
    }

    fn population(&self) -> u64 {
        (&self.frame().population).try_into().unwrap()
    }

    fn step(&mut self, generations: u64) {
        self.obey(Command::Step(generations.into()));
    }

    fn draw(&mut self, ink: Ink, points: &[(i64, i64)]) {
        self.obey(Command::PenDown(Point::new(points[0].0, points[0].1), ink));
        points[1..].iter().for_each(|&(x, y)| drop(self.obey(Command::PenTo(Point::new(x, y)))));
        self.obey(Command::PenUp);
    }

    /// The world, as its saved file holds it.
    fn snapshot(&mut self) -> Snapshot {
        let syntax = if self.frame().population.bits() > 32 { Syntax::Macrocell } else { Syntax::Rle };
        let events = self.obey(Command::Export(Export::Pattern(syntax.into()), None));
        let Some(Event::Exported(file)) = events.last() else { panic!("{events:?}") };
        format::read(&file.bytes[..], &ReadOptions::default()).unwrap().snapshot
    }

    fn cells(&mut self) -> Vec<(i64, i64, u8)> {
        world(self.snapshot()).visible_pattern().cells(&Point::default()).unwrap()
    }

    #[track_caller]
    fn clipboard(&mut self, command: Command) -> String {
        let events = self.obey(command);
        let [Event::Clipboard(text)] = &events[..] else { panic!("{events:?}") };
        text.clone()
    }
}

fn open(source: Source) -> Command {
    Command::Open(source, Setting::default())
}

fn file(name: &str, text: &str) -> Source {
    Source::File { path: name.into(), bytes: text.into() }
}

#[track_caller]
fn notice(events: &[Event]) -> &str {
    let [Event::Notice(text)] = events else { panic!("{events:?}") };
    text
}

fn world(start: Snapshot) -> World {
    World::new(start, Options::default()).unwrap()
}

fn after(start: Snapshot, generations: u64) -> Snapshot {
    let mut world = world(start);
    world.step(generations).unwrap();
    world.snapshot()
}

fn known(name: &str) -> Snapshot {
    library::find(name).unwrap().document().snapshot
}

fn rule(text: &str) -> Setting {
    Setting { rule: Some(text.into()), ..Setting::default() }
}

fn grid(side: u64, edges: Edges) -> Setting {
    Setting { size: Some((side, side)), edges: Some(edges), rule: None }
}

fn area(x: i64, y: i64, width: u64, height: u64) -> Rect {
    Rect::new(Point::new(x, y), width, height)
}

fn fill(count: u64) -> Fill {
    Fill { amount: Amount::Count(count), seed: 7 }
}

fn big(number: u64) -> BigUint {
    number.into()
}

fn live(cells: &[(i64, i64)]) -> Pattern {
    Pattern::from_cells(cells.iter().map(|&(x, y)| (x, y, 1)))
}
