//! `lifelab play`: watching a pattern, in the app or in the terminal.

mod drawing;
mod half_blocks;
mod screen;
mod viewer;

use std::{
    env,
    io::{self, IsTerminal},
    path::Path,
    time::Duration,
};

use clap::Args;
use lifelab_core::{
    BigUint, Options, Remedy, Snapshot, World,
    format::Choice,
    memory,
    open::{self, Origin, Start},
    render::Look,
    request::Parse,
    rules::ChanceRequest,
};
use lifelab_session::{Command, Config, Pace, Setting, Source};

use crate::{Failure, machine_options::MachineOptions, numbers, start_options::StartOptions, terminal};

const EXAMPLES: &str = "\
Examples:
  lifelab play gosper-glider-gun
  lifelab play --size 12 --random 50 --generations 50 --look dots
  lifelab play --size 50 --edges dead --random 50pct --delay 0.1 --terminal";

/// Watch a pattern run, in the app or in the terminal
///
/// It opens paused, unless --generations or --delay is given. Without a display it uses the terminal.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// Stop after this many generations, as in 100, 1e6 or 2pow20 [default: no end]
    #[arg(short, long, value_name = "N", value_parser = numbers::whole)]
    generations: Option<BigUint>,

    /// The time from each generation to the next, including the time to compute it [default: 0.1]
    #[arg(long, value_name = "SECONDS", value_parser = delay)]
    delay: Option<Duration>,

    /// The colours and shapes of the cells [default: dark]
    #[arg(long, value_name = "NAME", value_parser = Look::parser(), ignore_case = true)]
    look: Option<Look>,

    /// Show it in this terminal, and not in a window
    #[arg(long)]
    terminal: bool,

    #[command(flatten)]
    start: StartOptions,

    #[command(flatten)]
    chance: ChanceRequest,

    #[command(flatten)]
    machine: MachineOptions,
}

impl Play {
    pub fn execute(mut self) -> Result<(), Failure> {
        self.start.request.chance = self.chance;
        let has_window = !self.terminal && has_display();
        if !has_window && !io::stdout().is_terminal() {
            let missing = if self.terminal { "no terminal" } else { "neither a window nor a terminal" };
            return Err(Failure::new(format!("there is {missing} to show the pattern in"))
                .help("`lifelab run` prints the result, and with --output run.gif saves an animation"));
        }
        let (options, request) = (self.machine.claim_for_another_thread()?, self.start.request()?);
        let config = Config { rule_folders: request.rule.rule_folders.clone(), ..options.into() };
        let source = source(request, options)?;
        // A pattern that has yet to be chosen opens paused.
        let plays =
            (self.generations.is_some() || self.delay.is_some()) && matches!(source, Source::Loaded(..));
        let mut commands = vec![Command::Open(source, Setting::default())];
        commands.extend(self.delay.map(|delay| Command::Pace(Pace::Every(delay))));
        commands.extend(self.generations.map(|generations| Command::RunLength(Some(generations))));
        commands.extend(plays.then_some(Command::Play));
        show(commands, self.look, config, has_window)
    }
}

/// Opens the start before the screen is taken, so that its errors are printed as in `run`. A file with several
/// patterns is left to the session, which asks which one to open.
fn source(request: open::Request, options: Options) -> Result<Source, Failure> {
    let start = open::open(&request, options);
    let has_several = match &start {
        Ok(start) => start.document.patterns.len() > 1,
        Err(error) => error.remedy() == Some(Remedy::Choose(Choice::Pattern)),
    };
    if has_several && request.reading.pick.is_none() && request.source.path().is_some_and(Path::is_file) {
        return Ok(Source::Request(request.into()));
    }
    let Start { mut document, origin, notices, .. } = start?;
    terminal::notify(notices);
    if let (Origin::Named(name), None) = (&origin, &document.name) {
        document.name = Path::new(name).file_stem().map(|stem| stem.to_string_lossy().into_owned());
    }
    if options.engine.is_some() {
        World::new(Snapshot { pattern: Default::default(), ..document.snapshot.clone() }, options)?;
    }
    Ok(Source::Loaded(document.into(), origin.seed()))
}

/// What `lifelab` alone does, unless it has neither a display nor a terminal.
pub fn start_anywhere() -> Option<Result<(), Failure>> {
    let has_window = has_display();
    let gun = Command::Open(Source::Library("gosper-glider-gun".into()), Setting::default());
    let commands = if has_window { Vec::new() } else { vec![gun] };
    (has_window || (io::stdout().is_terminal() && io::stdin().is_terminal()))
        .then(|| show(commands, None, Config::default(), has_window))
}

#[cfg_attr(not(feature = "app"), expect(unused_variables, reason = "there is only the terminal"))]
fn show(commands: Vec<Command>, look: Option<Look>, config: Config, has_window: bool) -> Result<(), Failure> {
    memory::set_limit(config.options.memory.unwrap_or(u64::MAX));
    #[cfg(feature = "app")]
    if has_window {
        let launch = lifelab_app::Launch { commands, look, ..Default::default() };
        return lifelab_app::run(launch, config, crate::interrupt::wait)
            .map_err(|error| Failure::new(error).help("`lifelab play --terminal` needs no window"));
    }
    viewer::run(commands, look.unwrap_or_default(), config)
}

/// Whether the app can open a window.
fn has_display() -> bool {
    let is_named =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|it| !it.is_empty()));
    cfg!(feature = "app") && (is_named || cfg!(any(windows, target_os = "macos")))
}

fn delay(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    let delay = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let delay = delay.filter(|delay| delay.as_secs() < 86_400);
    delay.ok_or_else(|| "a delay is a number of seconds from 0 up to a day, such as 0.2".to_owned())
}
