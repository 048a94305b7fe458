//! The `lifelab` command: it parses, calls the library and prints.

mod batch;
mod bench;
mod census;
mod check;
mod columns;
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
mod plots;
mod progress;
mod ranks;
mod read_options;
mod remedies;
mod rule;
mod rule_options;
mod run;
mod start_options;
mod terminal;
mod unfinished;

use std::{io::ErrorKind, process::ExitCode};

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::Failure;
use lifelab_core::{Options, memory::CountingAllocator, numbers, wording};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const EXAMPLES: &str = "\
Examples:
  lifelab play gosper-glider-gun
  lifelab run r-pentomino --generations 1103
  lifelab run --size 100 --random 30% --seed 7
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
enum Command {
    Play(play::Play),
    Run(run::Run),
    Identify(identify::Identify),
    Census(census::CensusCommand),
    Batch(batch::BatchCommand),
    Explore(explore::Explore),
    Bench(bench::Bench),
    Check(check::Check),
    Convert(convert::Convert),
    Library(library::Library),
    Rule(rule::RuleCommand),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// The whole command line. `-1` after an option is its value, so that the option's own message can refuse it.
fn command() -> clap::Command {
    let take_negatives = |argument: Arg| {
        let has_value = !argument.is_positional() && argument.get_action().takes_values();
        argument.allow_negative_numbers(has_value)
    };
    Arguments::command().mut_subcommands(|command| command.mut_args(take_negatives))
}

fn parse() -> Result<Arguments, clap::Error> {
    Arguments::from_arg_matches(&command().try_get_matches()?)
}

fn main() -> ExitCode {
    // Past `ulimit -f` a write then fails as on a full disk, and does not kill the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default()).expect("it may be caught");
    interrupt::end(ranks::run_once(execute, claim, only_informs))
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
        Some(Command::Census(command)) => command.claim(),
        Some(Command::Explore(command)) => command.claim(),
        _ => Err(Failure::usage("every rank must be given the same command")),
    }
}

fn execute() -> ExitCode {
    let arguments = match parse() {
        Ok(arguments) => arguments,
        // The message quotes what was typed.
        Err(error) if error.use_stderr() => return Failure::from_clap(&error).report(),
        Err(help) => {
            return match help.print() {
                Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                    output::cannot_write("standard output", error).report()
                }
                _ => ExitCode::SUCCESS,
            };
        }
    };
    let result = match arguments.command {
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
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
