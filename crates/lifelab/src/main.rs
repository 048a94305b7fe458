//! The `lifelab` command: it parses, calls the library and prints.

mod batch;
mod bench;
mod census;
mod check;
mod convert;
mod drawing;
mod explore;
mod failure;
mod fates;
mod identify;
mod interrupt;
mod library;
mod machine_options;
mod manual;
mod output;
mod picture_options;
mod play;
mod progress;
mod ranks;
mod remedies;
mod rule;
mod rule_options;
mod run;
mod start_options;
mod terminal;

use std::process::ExitCode;

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::Failure;
use lifelab_core::{Options, memory::CountingAllocator, numbers, wording};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const EXAMPLES: &str = "\
Examples:
  lifelab play gosper-glider-gun
  lifelab run r-pentomino --generations 1103
  lifelab run --size 100 --random 30pct --seed 7
  lifelab run gun.rle --generations 1e6 --output later.rle
  lifelab library glider

`lifelab COMMAND --help` describes each command.";

/// A laboratory for Conway's Game of Life and its relatives
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    Play(play::Play),
    Run(run::Run),
    Identify(identify::Identify),
    Census(census::Census),
    Batch(batch::Batch),
    Explore(explore::Explore),
    Bench(bench::Bench),
    Check(check::Check),
    Convert(convert::Convert),
    Library(library::Library),
    Rule(rule::Rule),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// The whole command line. `-1` after an option is its value, so that the option's own message can refuse it.
fn command() -> clap::Command {
    let take_negatives = |argument: Arg| {
        let has_value = !argument.is_positional() && argument.get_action().takes_values();
        argument.allow_negative_numbers(has_value)
    };
    let mut whole = Arguments::command();
    whole.build();
    whole.mut_subcommands(|command| command.mut_args(take_negatives))
}

/// Building every subcommand takes a tenth of a small run, so only help, errors and negative values wait for that.
fn parse() -> Result<Arguments, clap::Error> {
    Arguments::try_parse().or_else(|_| Arguments::from_arg_matches(&command().try_get_matches()?))
}

fn main() -> ExitCode {
    // Past `ulimit -f` a write then fails as on a full disk, and does not kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default()).expect("it may be caught");
    let command = || execute().map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    interrupt::end(ranks::run_once(command, claim, only_informs))
}

/// Whether the command only prints what lifelab knows, which any number of copies may do.
fn only_informs() -> bool {
    use Command::{Completions, Library, Man, Rule};
    parse().map_or_else(
        |help| !help.use_stderr(),
        |arguments| matches!(arguments.command, Some(Library(_) | Rule(_) | Completions(_) | Man(_))),
    )
}

/// How a rank that helps with the command may use its machine.
fn claim() -> Result<Options, Failure> {
    match parse().map_err(|error| Failure::from_clap(&error))?.command {
        Some(Command::Run(command)) => command.machine.claim(),
        Some(Command::Batch(command)) => command.machine.claim(),
        Some(Command::Census(command)) => command.processor.claim(),
        Some(Command::Explore(command)) => command.processor.claim(),
        _ => Err(Failure::usage("every rank must be given the same command")),
    }
}

fn execute() -> Result<(), Failure> {
    let arguments = match parse() {
        Ok(arguments) => arguments,
        // The message quotes what was typed.
        Err(error) if error.use_stderr() => return Err(Failure::from_clap(&error)),
        Err(help) => return help.print().or_else(|error| terminal::excuse("standard output", error)),
    };
    match arguments.command {
        Some(Command::Play(command)) => command.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Identify(command)) => command.execute(),
        Some(Command::Batch(command)) => command.execute(),
        Some(Command::Census(command)) => command.execute(),
        Some(Command::Explore(command)) => command.execute(),
        Some(Command::Bench(command)) => command.execute(),
        Some(Command::Check(command)) => command.execute(),
        Some(Command::Convert(command)) => command.execute(),
        Some(Command::Library(command)) => command.execute(),
        Some(Command::Rule(command)) => command.execute(),
        Some(Command::Completions(command)) => command.execute(),
        Some(Command::Man(command)) => command.execute(),
        None => {
            play::start_anywhere().unwrap_or_else(|| terminal::print(&command().render_help().to_string()))
        }
    }
}
