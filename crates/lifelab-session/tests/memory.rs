//! A session keeps to one limit on memory. The limit belongs to the process, so this test has a program of its own.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::Duration,
};

use lifelab_core::{
    Options, Point,
    format::Syntax,
    memory::{self, CountingAllocator},
    pattern::{Amount, Fill},
};
use lifelab_session::{
    Client, Command, Contents, Event, Export, Ink, ManualLink, Pace, Response, Setting, Source,
};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const LIMIT: u64 = 6 << 20;

static PEAK: AtomicU64 = AtomicU64::new(0);

struct Lab(ManualLink, Client);

impl Lab {
    fn new() -> Self {
        let link =
            ManualLink::new(Options { threads: Some(1), memory: Some(LIMIT), ..Options::default() }.into());
        Self(link.clone(), Client::new(link, 64, 48, Default::default()))
    }

    fn send(&mut self, command: Command) -> Result<Response, String> {
        self.1.send(command);
        let result = |event| match event {
            Event::RunFailed(error) => panic!("{error}"),
            Event::Result(_, result) => Some(result),
            _ => None,
        };
        (0..3).flat_map(|_| self.1.poll()).filter_map(result).last().expect("a result")
    }

    /// Checks the memory that a command takes.
    #[track_caller]
    fn measured(&mut self, command: Command) -> Result<Response, String> {
        let name = format!("{command:?}");
        PEAK.store(0, Relaxed);
        let result = self.send(command);
        self.0.wait(Duration::from_millis(100));
        let peak = PEAK.load(Relaxed).max(memory::used());
        assert!(peak <= LIMIT + LIMIT / 5, "{name} took {peak} bytes");
        result
    }

    #[track_caller]
    fn run(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            self.measured(command).unwrap();
        }
    }

    fn generation(&self) -> u64 {
        (&self.1.frame().unwrap().generation).try_into().unwrap()
    }
}

/// A soup that never settles.
fn soup(side: u64) -> Command {
    let fill = Fill { amount: Amount::Density("50%".parse().unwrap()), seed: 1 };
    Command::Open(
        Source::Random(fill),
        Setting { rule: Some(format!("B34/S34:T{side},{side}")), ..Setting::default() },
    )
}

/// A task gives way to the world on the screen, and says so once.
fn check_that_tasks_give_way() {
    let mut lab = Lab::new();
    lab.run([soup(540)]);
    let far = Some((1u64 << 40).into());
    let gif = Export::Gif { generations: far.clone(), step: far, rate: None, follow: false };
    let requests = [Command::Export(gif, None), Command::Identify(None)].map(|task| lab.1.send(task));
    let ballast = std::hint::black_box(vec![0u8; memory::left() as usize]);
    let opening = lab.1.send(soup(700));
    let events = Vec::from_iter((0..3).flat_map(|_| lab.1.poll()));
    drop(ballast);
    let results = |wanted| {
        Vec::from_iter(events.iter().filter_map(|event| match event {
            Event::Result(request, result) if *request == wanted => Some(format!("{result:?}")),
            _ => None,
        }))
    };
    assert_eq!(results(opening), ["Ok(Opened(None))"]);
    for (request, work) in requests.into_iter().zip(["making the picture", "identifying"]) {
        let cause = format!("{work} was stopped, because the pattern on the screen needed the memory");
        assert!(matches!(&results(request)[..], [only] if only.contains(&cause)), "{:?}", results(request));
    }
}

/// The pixels of a usual picture would not fit, so they are painted a band at a time.
fn check_that_a_picture_fits() {
    let mut lab = Lab::new();
    lab.run([Command::Open(Source::Library("glider".into()), Setting::default())]);
    let _ballast = std::hint::black_box(vec![0u8; memory::left() as usize - (1 << 19)]);
    lab.run([Command::Export(Export::Png, None)]);
}

#[test]
fn the_world_its_history_and_its_tasks_share_the_limit_and_saving_is_never_refused() {
    thread::spawn(|| {
        loop {
            PEAK.fetch_max(memory::used(), Relaxed);
            thread::sleep(Duration::from_micros(200));
        }
    });
    let mut lab = Lab::new();
    // The assembler's tables stay once a rule has been given machine code, so they belong to the baseline.
    lab.run([soup(1000), Command::Step(200u8.into())]);
    lab.run([Command::Open(Source::Library("glider".into()), Setting::default())]);
    memory::set_baseline();
    memory::set_limit(LIMIT);
    check_that_tasks_give_way();
    check_that_a_picture_fits();

    // There is room for this world and a few copies of its cells, but not for two such worlds.
    let step = || Command::Step(8u8.into());
    let dot = |x: i64| [Command::PenDown(Point::new(x, 0), Ink::Toggle(1)), Command::PenUp];
    lab.run([soup(3200), Command::Pace(Pace::Steps(2)), Command::Play, Command::Stop, step(), step()]);
    assert!(memory::used() > LIMIT / 2, "{}", memory::used());
    lab.run([Command::StepBack(1u8.into()), Command::Reset, Command::Undo]);
    assert!(lab.generation() > 0);
    lab.run([Command::Reset].into_iter().chain(dot(0)).chain([step(), step()]));
    let gif = Export::Gif { generations: Some(2u8.into()), step: None, rate: None, follow: false };
    for task in [Command::Identify(None), Command::Export(gif, None)] {
        assert!(lab.measured(task).unwrap_err().contains("memory"));
    }
    lab.run([step()]);
    assert_eq!(lab.generation(), 24);
    lab.1.send(Command::SkipToEnd);
    let failure = |event| if let Event::RunFailed(error) = event { Some(error) } else { None };
    assert_eq!(
        (0..3).flat_map(|_| lab.1.poll()).find_map(failure).unwrap(),
        "the end cannot be found: the memory limit of 6 MiB leaves too little room for the search; \
         use a smaller pattern or grid, or start lifelab from a terminal with a higher memory limit"
    );

    // A smaller world leaves room for its history and for the period detector.
    lab.run([soup(1000)]);
    (0..20).for_each(|x| lab.run(dot(x).into_iter().chain([step()])));
    lab.run([Command::Seek(100u8.into()), Command::Undo]);
    assert_eq!(lab.generation(), 160);

    let ballast = std::hint::black_box(vec![0u8; LIMIT as usize]);
    let population = lab.1.frame().unwrap().population.clone();
    let file = lab.send(Command::Export(Export::Pattern(Syntax::Rle.into()), None));
    let Ok(Response::Exported(file)) = file else { panic!("{file:?}") };
    assert!(matches!(file.contents, Contents::Bytes(bytes) if bytes.len() > 100_000));
    let Ok(Response::Recovery(Some(copy))) = lab.send(Command::SaveRecovery) else { panic!("no copy") };
    let mut later = Lab::new();
    later.send(Command::Recover(copy)).unwrap();
    drop((ballast, lab));
    later.run([step()]);
    assert_eq!((later.generation(), &later.1.frame().unwrap().population), (160, &population));
}
