//! The session, driven through its protocol as an interface drives it.

mod camera;
mod documents;
mod editing;
mod history;
mod opening;
mod questions;
mod random_commands;
mod running;
mod saving;

use std::time::Duration;

use lifelab_core::{
    BigUint, Options, Pattern, Point, Rect, Snapshot, World,
    format::{self, ReadOptions, Syntax},
    library,
    pattern::{Amount, Fill},
    start::Edges,
};
use lifelab_session::{
    Client, Command, Config, Contents, DocumentId, Event, Export, Exported, Frame, Ink, Input, ManualLink,
    Response, Session, Setting, Source, Status,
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
        lab.run(Command::Open(Source::Library(name.into()), Setting::default()));
        lab
    }

    /// With no cells.
    fn empty(setting: Setting) -> Self {
        let mut lab = Self::new();
        lab.run(Command::Open(Source::Empty, setting));
        lab
    }

    fn poll(&mut self) -> Vec<Event> {
        (0..3).flat_map(|_| self.client.poll()).collect()
    }

    /// The result of a command, and the other events that come with it.
    #[track_caller]
    fn send(&mut self, command: Command) -> (Result<Response, String>, Vec<Event>) {
        let (request, mut events) = (self.client.send(command), self.poll());
        let results = Vec::from_iter(events.extract_if(.., |event| matches!(event, Event::Result(..))));
        let [Event::Result(id, result)] = &results[..] else { panic!("{results:?}") };
        assert_eq!(*id, request);
        (result.clone(), events)
    }

    /// The events beside the result of a command that must not fail.
    #[track_caller]
    fn run(&mut self, command: Command) -> Vec<Event> {
        let (result, events) = self.send(command);
        let has_failed = events.iter().any(|event| matches!(event, Event::RunFailed(_)));
        assert!(result.is_ok() && !has_failed, "{result:?} {events:?}");
        events
    }

    #[track_caller]
    fn response(&mut self, command: Command) -> Response {
        self.send(command).0.unwrap()
    }

    /// The message with which a command fails, having changed nothing.
    #[track_caller]
    fn error(&mut self, command: Command) -> String {
        let (state, status) = (self.snapshot(), self.status().clone());
        let (result, events) = self.send(command);
        assert!(events.is_empty(), "{events:?}");
        assert_eq!((self.status().clone(), self.snapshot()), (status, state));
        result.unwrap_err()
    }

    #[track_caller]
    fn export(&mut self, export: Export, area: Option<Rect>) -> Exported {
        let Response::Exported(file) = self.response(Command::Export(export, area)) else {
            panic!("no file")
        };
        file
    }

    #[track_caller]
    fn bytes(&mut self, export: Export, area: Option<Rect>) -> Vec<u8> {
        let Contents::Bytes(bytes) = self.export(export, area).contents else { panic!("no bytes") };
        bytes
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
        self.run(Command::Step(generations.into()));
    }

    fn draw(&mut self, ink: Ink, points: &[(i64, i64)]) {
        self.run(Command::PenDown(Point::new(points[0].0, points[0].1), ink));
        points[1..].iter().for_each(|&(x, y)| drop(self.run(Command::PenTo(Point::new(x, y)))));
        self.run(Command::PenUp);
    }

    /// The world, as its saved file holds it.
    fn snapshot(&mut self) -> Snapshot {
        let syntax = if self.frame().population.bits() > 32 { Syntax::Macrocell } else { Syntax::Rle };
        let file = self.bytes(Export::Pattern(syntax.into()), None);
        format::read(&file[..], &ReadOptions::default()).unwrap().snapshot
    }

    fn cells(&mut self) -> Vec<(i64, i64, u8)> {
        world(self.snapshot()).visible_pattern().cells(&Point::default()).unwrap()
    }

    #[track_caller]
    fn clipboard(&mut self, command: Command) -> String {
        let Response::Clipboard(text) = self.response(command) else { panic!("no text") };
        text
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
